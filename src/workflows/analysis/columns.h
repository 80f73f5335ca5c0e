/* Building the table that an analysis gives. */
#pragma once

#include "workflows/analysis/variables.h"

/* Append a column. A table without columns takes its number of rows from `count`. */
ingot_status ingot_analysis_put_numbers(ingot_table *table, const char *name, const char *unit,
                                        size_t count, const double *values, ingot_error *error);
ingot_status ingot_analysis_put_texts(ingot_table *table, const char *name, size_t count,
                                      const char *const *texts, ingot_error *error);
ingot_status ingot_analysis_put_names(ingot_table *table, const char *name,
                                      ingot_analysis_variables variables, ingot_error *error);

/* `alloy` and the atomic fractions; and variables that the table lacks so far. */
ingot_status ingot_analysis_put_alloys(ingot_table *table, const ingot_analysis_draw *draw,
                                       ingot_error *error);
ingot_status ingot_analysis_put_variables(ingot_table *table, ingot_analysis_variables variables,
                                          ingot_error *error);
