/* The picture of a training, and the panels that suit any model. */
#pragma once

#include "learn/interval.h"
#include "present/figures/figure.h"

/* ingot_figure_add, for a panel that is square unless it has a width. */
ingot_status ingot_training_figure_panel(ingot_figure *figure, ingot_plot_panel panel,
                                         ingot_error *error);

/* Adds to the last panel, as points, those `rows` of the layer's x and y whose `marks` equal
 * `mark`, or without `marks` all. Of very many, an even sample is drawn. */
enum { INGOT_TRAINING_MOST_POINTS = 6000 };
ingot_status ingot_training_figure_points(ingot_figure *figure, ingot_plot_layer layer,
                                          ingot_subset rows, const double *marks, double mark,
                                          ingot_error *error);

/* What was measured, and what was predicted for it out of fold. */
typedef struct {
  const char *quantity, *unit; /* "hardness", "HV" */
  size_t count;
  const double *measured, *predicted;
  const double *in_domain; /* NULL: the parity plot's caller adds the points */
  bool of_shares;          /* calculated values from 0 to 1, which get no band */
} ingot_parity;

/* Predicted against measured, with the band within 20%. */
ingot_status ingot_training_figure_parity(ingot_figure *figure, const char *title,
                                          const ingot_parity *parity, ingot_error *error);

/* The errors against the distance from the data, with the interval at the mean value. */
ingot_status ingot_training_figure_errors(ingot_figure *figure, const ingot_parity *parity,
                                          const double *distances, const ingot_interval *interval,
                                          ingot_error *error);

/* The distribution of the measurements, which are positive. */
ingot_status ingot_training_figure_histogram(ingot_figure *figure, const ingot_parity *parity,
                                             ingot_error *error);

/* The share of 1s against the predicted probability, in bins, with 90% bars. Rows where the label
 * or the probability is NaN do not count. */
ingot_status ingot_training_figure_reliability(ingot_figure *figure, const char *title,
                                               size_t count, const double *labels,
                                               const double *probabilities, ingot_error *error);
