/* Putting numbers in order. None may be NaN. */
#pragma once

#include "base/arena.h"

/* From the lowest. */
void ingot_sort(size_t count, double *values);

/* The places of `count` scores, from the largest; ties keep their order. */
ingot_status ingot_sort_places(size_t count, const double *scores, ingot_arena *arena,
                               size_t **order, ingot_error *error);
