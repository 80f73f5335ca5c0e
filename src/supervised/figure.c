#include "supervised/figure.h"

#include "learn/scores.h"

#include <math.h>

static const double panel_points = 170;

ingot_status ingot_training_figure_panel(ingot_figure *figure, ingot_plot_panel panel,
                                         ingot_error *error) {
  if (panel.width == 0) {
    panel.width = panel_points;
    panel.height = panel_points;
  }
  return ingot_figure_add(figure, panel, error);
}

ingot_status ingot_training_figure_points(ingot_figure *figure, ingot_plot_layer layer,
                                          ingot_subset rows, const double *marks, double mark,
                                          ingot_error *error) {
  const size_t most =
      rows.count < INGOT_TRAINING_MOST_POINTS ? rows.count : INGOT_TRAINING_MOST_POINTS;
  double *x, *y;
  INGOT_ALLOCATE(&figure->arena, x, most);
  INGOT_ALLOCATE(&figure->arena, y, most);
  layer.count = 0;
  for (size_t i = 0; i < most; i++) {
    const size_t row = ingot_subset_at(rows, i * rows.count / most);
    if (marks && marks[row] != mark) continue;
    x[layer.count] = layer.x[row];
    y[layer.count++] = layer.y[row];
  }
  layer.kind = INGOT_PLOT_POINTS;
  layer.x = x;
  layer.y = y;
  layer.size = most > 2000 ? 1.5 : most > 300 ? 2.5 : 3.5;
  return layer.count ? ingot_figure_add_layer(figure, ingot_figure_last(figure), layer, error)
                     : INGOT_OK;
}

static ingot_status add_by_domain(ingot_figure *figure, const ingot_parity *parity, const double *x,
                                  const double *y, ingot_error *error) {
  const ingot_subset all = {.count = parity->count};
  const ingot_plot_layer inside = {.label = "in domain", .x = x, .y = y};
  const ingot_plot_layer outside = {
      .label = "outside", .x = x, .y = y, .colour = 1, .marker = INGOT_PLOT_TRIANGLE};
  INGOT_TRY(ingot_training_figure_points(figure, inside, all, parity->in_domain, 1, error));
  return ingot_training_figure_points(figure, outside, all, parity->in_domain, 0, error);
}

static ingot_status label_axis(ingot_figure *figure, const char *kind, const ingot_parity *parity,
                               ingot_plot_axis *axis, ingot_error *error) {
  const char *name;
  INGOT_TRY(ingot_arena_print(&figure->arena, &name, error, "%s %s", kind, parity->quantity));
  return ingot_figure_label(figure, name, parity->unit, &axis->label, error);
}

static double largest_of(size_t count, const double *values) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) largest = fmax(largest, values[i]);
  return largest;
}

ingot_status ingot_training_figure_parity(ingot_figure *figure, const char *title,
                                          const ingot_parity *parity, ingot_error *error) {
  double *band; /* x, low and high, at zero and at the largest measurement */
  INGOT_ALLOCATE(&figure->arena, band, 6);
  band[1] = largest_of(parity->count, parity->measured);
  band[3] = .8 * band[1];
  band[5] = 1.2 * band[1];
  const ingot_plot_layer layers[] = {{.kind = INGOT_PLOT_BAND,
                                      .label = "within 20%",
                                      .count = 2,
                                      .x = band,
                                      .low = band + 2,
                                      .high = band + 4,
                                      .colour = INGOT_PLOT_GREY},
                                     {.kind = INGOT_PLOT_RULES, .colour = INGOT_PLOT_GREY}};
  ingot_plot_panel panel = {.title = title, .layers = layers, .layer_count = 2, .equal = true};
  if (parity->of_shares) {
    panel.layers++;
    panel.layer_count--;
    panel.x = panel.y = (ingot_plot_axis){.low = -.02, .high = 1.02};
  }
  INGOT_TRY(
      label_axis(figure, parity->of_shares ? "Calculated" : "Measured", parity, &panel.x, error));
  INGOT_TRY(label_axis(figure, "Predicted", parity, &panel.y, error));
  INGOT_TRY(ingot_training_figure_panel(figure, panel, error));
  if (!parity->in_domain) return INGOT_OK;
  return add_by_domain(figure, parity, parity->measured, parity->predicted, error);
}

ingot_status ingot_training_figure_errors(ingot_figure *figure, const ingot_parity *parity,
                                          const double *distances, const ingot_interval *interval,
                                          ingot_error *error) {
  enum { NODES = 50 };
  const double mean = ingot_mean(parity->count, parity->measured);
  const double farthest = largest_of(parity->count, distances);
  double *errors, *x, *low, *high;
  INGOT_ALLOCATE(&figure->arena, errors, parity->count);
  INGOT_ALLOCATE(&figure->arena, x, NODES);
  INGOT_ALLOCATE(&figure->arena, low, NODES);
  INGOT_ALLOCATE(&figure->arena, high, NODES);
  for (size_t i = 0; i < parity->count; i++) errors[i] = parity->measured[i] - parity->predicted[i];
  for (int i = 0; i < NODES; i++) {
    x[i] = farthest * i / (NODES - 1);
    ingot_interval_apply(interval, mean, x[i], &low[i], &high[i]);
    low[i] -= mean;
    high[i] -= mean;
  }
  const ingot_plot_layer band = {.kind = INGOT_PLOT_BAND,
                                 .label = "90% interval at the mean",
                                 .count = NODES,
                                 .x = x,
                                 .low = low,
                                 .high = high,
                                 .colour = INGOT_PLOT_GREY};
  ingot_plot_panel panel = {.title = "Error away from the data",
                            .layers = &band,
                            .layer_count = 1,
                            .x.label = "Distance to the training alloys"};
  INGOT_TRY(ingot_arena_print(&figure->arena, &panel.y.label, error,
                              "Measured minus predicted (%s)", parity->unit));
  INGOT_TRY(ingot_training_figure_panel(figure, panel, error));
  return add_by_domain(figure, parity, distances, errors, error);
}

ingot_status ingot_training_figure_histogram(ingot_figure *figure, const ingot_parity *parity,
                                             ingot_error *error) {
  enum { MOST_BINS = 30 };
  const double largest = largest_of(parity->count, parity->measured);
  const double width = ingot_plot_round_step(largest / MOST_BINS);
  const size_t bin_count = (size_t)(largest / width) + 1;
  double *centres, *counts;
  INGOT_ALLOCATE(&figure->arena, centres, bin_count);
  INGOT_ALLOCATE(&figure->arena, counts, bin_count);
  for (size_t i = 0; i < parity->count; i++) counts[(size_t)(parity->measured[i] / width)]++;
  for (size_t bin = 0; bin < bin_count; bin++) centres[bin] = ((double)bin + .5) * width;
  const ingot_plot_layer bars = {
      .kind = INGOT_PLOT_BARS, .count = bin_count, .x = centres, .y = counts, .size = width};
  ingot_plot_panel panel = {.title = "Training data",
                            .layers = &bars,
                            .layer_count = 1,
                            .y = {.label = "Rows", .whole = true}};
  INGOT_TRY(label_axis(figure, "Measured", parity, &panel.x, error));
  return ingot_training_figure_panel(figure, panel, error);
}

/* The bars are Wilson's score interval (J. Am. Stat. Assoc. 22, 209 (1927)) of k in n:
 * (k + z^2 / 2 +- z sqrt(k (n - k) / n + z^2 / 4)) / (n + z^2). */
ingot_status ingot_training_figure_reliability(ingot_figure *figure, const char *title,
                                               size_t count, const double *labels,
                                               const double *probabilities, ingot_error *error) {
  enum { BINS = 7 };
  const double z = 1.645;
  struct {
    double rows[BINS], x[BINS], y[BINS], low[BINS], high[BINS];
  } * bins;
  INGOT_ALLOCATE(&figure->arena, bins, 1);
  for (size_t i = 0; i < count; i++) {
    if (isnan(labels[i] + probabilities[i])) continue;
    const int bin = (int)fmin(probabilities[i] * BINS, BINS - 1);
    bins->rows[bin]++;
    bins->x[bin] += probabilities[i];
    bins->y[bin] += labels[i];
  }
  for (int bin = 0; bin < BINS; bin++) {
    const double n = bins->rows[bin] > 0 ? bins->rows[bin] : NAN;
    const double k = bins->y[bin];
    const double reach = z * sqrt(k * (n - k) / n + z * z / 4);
    bins->x[bin] /= n;
    bins->y[bin] /= n;
    bins->low[bin] = (k + z * z / 2 - reach) / (n + z * z);
    bins->high[bin] = (k + z * z / 2 + reach) / (n + z * z);
  }
  const ingot_plot_layer layers[] = {
      {.kind = INGOT_PLOT_RULES, .colour = INGOT_PLOT_GREY},
      {.kind = INGOT_PLOT_ERROR_BARS,
       .count = BINS,
       .x = bins->x,
       .low = bins->low,
       .high = bins->high},
      {.kind = INGOT_PLOT_POINTS, .count = BINS, .x = bins->x, .y = bins->y}};
  const ingot_plot_panel panel = {
      .title = title,
      .layers = layers,
      .layer_count = INGOT_COUNT(layers),
      .x = {.label = "Predicted probability", .low = -.03, .high = 1.03},
      .y = {.label = "Observed share", .low = -.03, .high = 1.03},
      .equal = true,
      .width = 110,
      .height = 110};
  return ingot_training_figure_panel(figure, panel, error);
}
