/* What started this process: mpirun, srun or nothing. None of these calls needs MPI. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* How many tasks the launcher says that it started with this one. */
long ingot_api_launcher_tasks(void);

/* Whether this process has no others to find, and so needs nothing from a launcher. */
bool ingot_api_launcher_is_alone(void);

/* Whether Open MPI's mpirun says that all ranks are on this node. Other launchers do not count. */
bool ingot_api_launcher_is_on_one_node(void);

/* Whether the launcher offers PMI or PMIx, by which tasks find each other. */
bool ingot_api_launcher_is_wired(void);

/* Waits, briefly, until a launcher has read all that was written to the stream. */
void ingot_api_launcher_drain(FILE *stream);

/* mpirun passes standard output on, and drops in silence what it cannot write. This fails if `out`
 * goes that way to a full disk, as far as that can be seen from here. */
ingot_status ingot_api_launcher_check_output(FILE *out, ingot_error *error);
