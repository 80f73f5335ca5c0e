/* Two passes over the file: one for the range, one for the counts. */
#include "present/figures/samples.h"

#include <math.h>

enum { MOST_BINS = 100 };

typedef struct {
  double lowest, highest, total;
  double first, width; /* bin k starts at (first + k) width */
  size_t count;
  double centres[MOST_BINS + 2];
  double inside[INGOT_MAX_SERIES][MOST_BINS + 2], all[INGOT_MAX_SERIES][MOST_BINS + 2];
  bool any_outside;
} histogram;

static bool can_be_binned(double value) {
  return fabs(value) < 1e300;
}

static ingot_status widen(const ingot_sample *sample, void *context,
                          __attribute__((unused)) ingot_error *error) {
  histogram *bins = context;
  if (!can_be_binned(sample->value)) return INGOT_OK;
  if (sample->value < bins->lowest) bins->lowest = sample->value;
  if (sample->value > bins->highest) bins->highest = sample->value;
  bins->total++;
  return INGOT_OK;
}

/* Values of a grid lie on edges, and rounding must not scatter them to both sides. */
static const double edge_slack = 1e-6;

static ingot_status tally(const ingot_sample *sample, void *context,
                          __attribute__((unused)) ingot_error *error) {
  histogram *bins = context;
  if (!can_be_binned(sample->value)) return INGOT_OK;
  const double place = sample->value / bins->width + edge_slack - bins->first;
  const size_t bin = place < 0 ? 0 : place < (double)bins->count ? (size_t)place : bins->count - 1;
  bins->all[sample->series][bin]++;
  bins->inside[sample->series][bin] += 1 - sample->outside;
  bins->any_outside |= sample->outside != 0;
  return INGOT_OK;
}

/* The width of the one bin of a fraction that is constant. */
static const double share_bin = 0.02;

static bool is_fraction(const ingot_quantity *quantity) {
  const ingot_column_role role = quantity->value->role;
  return role == INGOT_ROLE_PHASE_SHARE || role == INGOT_ROLE_PROBABILITY ||
         role == INGOT_ROLE_DOMAIN || role == INGOT_ROLE_COMPOSITION;
}

static void choose_bins(histogram *bins, bool fraction) {
  const double span = bins->highest - bins->lowest;
  const double size = fabs(bins->highest);
  if (span <= fmax(1e-9 * size, 1e-280)) {
    bins->width = fraction || size <= 1e-280 ? share_bin : size / 100;
    bins->first = bins->lowest / bins->width - 0.5;
    bins->count = 1;
  } else {
    bins->width = ingot_plot_round_step(span / fmin(5 * cbrt(bins->total), MOST_BINS));
    bins->first = floor(bins->lowest / bins->width + edge_slack);
    bins->count = (size_t)fmax(ceil(bins->highest / bins->width - edge_slack) - bins->first, 1);
  }
  for (size_t k = 0; k < bins->count; k++)
    bins->centres[k] = (bins->first + (double)k + 0.5) * bins->width;
}

ingot_status ingot_figure_histogram(ingot_figure *figure, const ingot_quantity *quantity,
                                    ingot_error *error) {
  ingot_quantity values = *quantity;
  values.low = values.high = NULL;
  ingot_samples_legend legend = {0};
  histogram *bins;
  INGOT_ALLOCATE(&figure->arena, bins, 1);
  bins->lowest = INFINITY;
  bins->highest = -INFINITY;
  INGOT_TRY(ingot_samples_scan(figure, &values, &legend, widen, bins, error));
  if (bins->total > 0) {
    choose_bins(bins, is_fraction(quantity));
    INGOT_TRY(ingot_samples_scan(figure, &values, &legend, tally, bins, error));
  }

  for (size_t k = 0; k < legend.series_count; k++) {
    const ingot_plot_layer layers[] = {{.kind = INGOT_PLOT_BARS,
                                        .count = bins->count,
                                        .x = bins->centres,
                                        .y = bins->inside[k],
                                        .size = bins->width},
                                       {.kind = INGOT_PLOT_BARS,
                                        .label = INGOT_OUTSIDE_LABEL,
                                        .count = bins->count,
                                        .x = bins->centres,
                                        .low = bins->inside[k],
                                        .y = bins->all[k],
                                        .size = bins->width,
                                        .hatched = true}};
    ingot_plot_panel panel = {.title = legend.series[k],
                              .layers = layers,
                              .layer_count = bins->any_outside ? 2 : 1,
                              .x.label = quantity->label,
                              .y = {.label = "Alloys", .whole = true}};
    if (bins->count == 1 && bins->width == share_bin) {
      panel.x.low = -share_bin;
      panel.x.high = 1 + share_bin;
    } else if (bins->count == 1) {
      panel.x.low = bins->centres[0] - 5 * bins->width;
      panel.x.high = bins->centres[0] + 5 * bins->width;
    }
    INGOT_TRY(ingot_figure_add(figure, panel, error));
  }
  return INGOT_OK;
}
