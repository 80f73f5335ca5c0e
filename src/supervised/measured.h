/* The option --measured of a method (docs/guide/laboratory.md). */
#pragma once

#include "run/method.h"
#include "supervised/correction.h"
#include "supervised/specimens.h"

/* A search gives every method all its tables, and so this switch too. */
#define INGOT_MEASURED_SKIPPING "skip-unmeasured"

// clang-format off
#define INGOT_MEASURED_OPTIONS(what)                                                               \
  {"measured", "FILE", "correct the model with your own " what "; may be given again",             \
   .repeats = true, .type = INGOT_OPTION_FILE},                                                    \
  {INGOT_MEASURED_SKIPPING, NULL, "pass over the tables of --measured that have no " what}
// clang-format on

/* The files of --measured, without the options that describe the run's own table. */
ingot_status ingot_measured_files(const ingot_options *options, ingot_options **files,
                                  ingot_error *error);

/* Collective. Reads those files. The table has no `sources` if there are none, or all were skipped.
 */
ingot_status ingot_measured_read(MPI_Comm comm, const ingot_options *options,
                                 ingot_specimen_request request, ingot_labelled *table,
                                 ingot_error *error);

/* Tells the user what was read and how well the correction does, and notes all that in the result,
 * with the measurements for its figures. `column` is what was corrected. `temperatures` may be
 * NULL. */
ingot_status ingot_measured_describe(const ingot_labelled *table, const ingot_column *column,
                                     const double *values, const double *temperatures,
                                     const ingot_correction *correction, ingot_evaluator *evaluator,
                                     ingot_error *error);

/* The note that lists the measurements, and the one that lists their tables. */
#define INGOT_MEASURED_POINTS_NOTE "measured_points"
#define INGOT_MEASURED_TABLES_NOTE "measured_tables"

typedef struct {
  ingot_composition alloy;
  double value, temperature_k; /* the second may be NaN */
} ingot_measured_point;

/* From the text of the first, which may be NULL. */
ingot_status ingot_measured_points_read(const char *note, ingot_arena *arena,
                                        ingot_measured_point **points, size_t *count,
                                        ingot_error *error);

/* A correction's coordinates for a route. */
enum { INGOT_MEASURED_ROUTE_COORDINATES = INGOT_ROUTE_INPUTS };
void ingot_measured_locate_route(ingot_route route, double *coordinates);
