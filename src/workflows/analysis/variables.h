/* Choosing columns of a draw, and the pieces of tables and pictures that analyses share. */
#pragma once

#include "workflows/analysis/draw.h"

/* The values are a copy in the figure's arena. */
typedef struct {
  const char *name, *unit;
  const char *title, *label; /* in words: without the unit, and with it */
  double *values;
} ingot_analysis_variable;

typedef struct {
  size_t count;
  ingot_analysis_variable *list;
} ingot_analysis_variables;

/* The columns of numbers in a list such as "fcc,bcc". */
ingot_status ingot_analysis_variables_named(ingot_analysis *analysis,
                                            const ingot_analysis_draw *draw, const char *names,
                                            ingot_analysis_variables *variables,
                                            ingot_error *error);

/* Those of --show; by default the classes of phases, or else the result's main column. */
ingot_status ingot_analysis_variables_shown(ingot_analysis *analysis,
                                            const ingot_analysis_draw *draw,
                                            ingot_analysis_variables *variables,
                                            ingot_error *error);

/* Those of --descriptors, or all descriptors, but for any that is constant or lacks a value. There
 * are at least `fewest`. */
ingot_status ingot_analysis_variables_descriptors(ingot_analysis *analysis,
                                                  const ingot_analysis_draw *draw, size_t fewest,
                                                  ingot_analysis_variables *variables,
                                                  ingot_error *error);

/* Whether all values are finite, and differ by more than rounding. */
bool ingot_analysis_variable_varies(size_t count, const double *values);

/* Gives a variable mean 0 and standard deviation 1, and says what they were. */
void ingot_analysis_variable_standardise(size_t count, double *values, double *mean,
                                         double *deviation);

/* A colour scale from the first to the 99th percentile, so that outliers leave it its contrast. */
ingot_status ingot_analysis_variable_scale(const ingot_analysis_variable *variable, size_t count,
                                           ingot_plot_scale *scale, ingot_error *error);

/* The classes of phases whose shares total 1, such as fcc, bcc and the rest; there may be none. The
 * list has room for one more. `with_carried` admits those that came with the user's table. */
ingot_status ingot_analysis_variables_classes(ingot_analysis *analysis,
                                              const ingot_analysis_draw *draw, bool with_carried,
                                              ingot_analysis_variables *classes,
                                              ingot_error *error);
