/* The tables of scores in a training's report. */
#pragma once

#include "supervised/validation.h"

/* A quantity, measured and predicted. Without `predicted.low` there is no interval to score. */
typedef struct {
  const double *measured;
  ingot_predictions predicted;
  int decimals; /* of the errors */
} ingot_regression_scores;

ingot_status ingot_scores_print_header(ingot_buffer *text, ingot_error *error);

/* One line; none for no rows. */
ingot_status ingot_scores_print(const char *label, ingot_subset rows,
                                const ingot_regression_scores *scores, ingot_buffer *text,
                                ingot_error *error);

/* Lines for the first `count` rows: inside and outside the domain, and in thirds by distance. */
ingot_status ingot_scores_print_domain(size_t count, const ingot_regression_scores *scores,
                                       ingot_buffer *text, ingot_error *error);

/* Probabilities against labels of 1 or 0. Rows where either is NaN do not count. */

ingot_status ingot_class_scores_print_header(ingot_buffer *text, ingot_error *error);
ingot_status ingot_class_scores_print(const char *label, ingot_subset rows, const double *labels,
                                      const double *probabilities, ingot_buffer *text,
                                      ingot_error *error);

/* Those of the first `count` rows whose `values` lie above `low` and not above `high`. */
ingot_status ingot_rows_between(size_t count, const double *values, double low, double high,
                                ingot_arena *arena, ingot_subset *rows, ingot_error *error);
