/* The parts of a file's path. What these return points into it. */
#pragma once

#include <stdbool.h>

/* Without the folders. */
const char *ingot_path_name(const char *path);

/* From the last dot of the name on; empty if it has none. */
const char *ingot_path_ending(const char *path);

/* Whether that is `ending`, such as ".csv", in any letter case. */
bool ingot_path_ends_in(const char *path, const char *ending);
