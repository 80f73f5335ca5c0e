#include "present/figures/samples.h"

#include <math.h>

enum { MOST_MARKED_POINTS = 15 };

ingot_status ingot_figure_path_label(ingot_figure *figure, const char **label, ingot_error *error) {
  const char *host, *added;
  INGOT_TRY(ingot_figure_component(figure, 1, &host, error));
  INGOT_TRY(ingot_figure_component(figure, 2, &added, error));
  return ingot_arena_print(&figure->arena, label, error, "%s in %s (at.%%)", added, host);
}

/* Each run of points outside the domain, reaching half way to its neighbours. */
static ingot_status hatch_outside(ingot_figure *figure, const ingot_series *line, double step,
                                  ingot_plot_layer *layer, ingot_error *error) {
  double *low, *high;
  INGOT_ALLOCATE(&figure->arena, low, line->count);
  INGOT_ALLOCATE(&figure->arena, high, line->count);
  size_t count = 0;
  for (size_t i = 0; i < line->count; i++) {
    if (line->outside[i] == 0) continue;
    if (i == 0 || line->outside[i - 1] == 0) low[count++] = line->x[i] - step / 2;
    high[count - 1] = line->x[i] + step / 2;
  }
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_SPANS,
                              .label = INGOT_OUTSIDE_LABEL,
                              .count = count,
                              .low = low,
                              .high = high,
                              .hatched = true};
  return INGOT_OK;
}

/* Among several lines, hatching could not say which is outside. That part of it is dashed. */
static ingot_status split_off_outside(ingot_figure *figure, const ingot_series *line,
                                      ingot_plot_layer *inside, ingot_plot_layer *outside,
                                      ingot_error *error) {
  double *within, *beyond;
  INGOT_ALLOCATE(&figure->arena, within, line->count);
  INGOT_ALLOCATE(&figure->arena, beyond, line->count);
  for (size_t i = 0; i < line->count; i++) {
    const double near =
        line->outside[i ? i - 1 : i] + line->outside[i + 1 < line->count ? i + 1 : i];
    within[i] = line->outside[i] != 0 ? NAN : line->value[i];
    beyond[i] = line->outside[i] + near != 0 ? line->value[i] : NAN;
  }
  *outside = *inside;
  inside->y = within;
  outside->y = beyond;
  outside->dashed = true;
  outside->label = NULL;
  return ingot_figure_remark(figure, error, "Dashed: %s", INGOT_OUTSIDE_LABEL);
}

ingot_status ingot_figure_path(ingot_figure *figure, const ingot_quantity *quantity,
                               ingot_error *error) {
  ingot_samples_legend legend = {0};
  ingot_series series[INGOT_MAX_SERIES];
  double step;
  INGOT_TRY(ingot_samples_gather(figure, quantity, &legend, series, &step, error));
  const bool alone = legend.series_count == 1;

  ingot_plot_layer layers[4 * INGOT_MAX_SERIES];
  size_t count = 0;
  for (size_t k = 0; k < legend.series_count; k++) {
    const ingot_series *line = &series[k];
    for (size_t i = 0; i < line->count; i++) line->x[i] *= 100;
    if (alone && line->any_outside)
      INGOT_TRY(hatch_outside(figure, line, 100 * step, &layers[count++], error));
    if (quantity->low)
      layers[count++] = (ingot_plot_layer){.kind = INGOT_PLOT_BAND,
                                           .label = alone ? INGOT_INTERVAL_LABEL : legend.series[k],
                                           .count = line->count,
                                           .x = line->x,
                                           .low = line->low,
                                           .high = line->high,
                                           .colour = (int)k};
  }
  if (quantity->low && !alone)
    INGOT_TRY(ingot_figure_remark(figure, error, "Bands: %s", INGOT_INTERVAL_LABEL));

  for (size_t k = 0; k < legend.series_count; k++) {
    const ingot_series *line = &series[k];
    ingot_plot_layer curve = {.kind = INGOT_PLOT_LINE,
                              .label = legend.series[k],
                              .count = line->count,
                              .x = line->x,
                              .y = line->value,
                              .colour = (int)k};
    layers[count++] = curve;
    if (!alone && line->any_outside) {
      INGOT_TRY(split_off_outside(figure, line, &layers[count - 1], &layers[count], error));
      count++;
    }
    curve.kind = INGOT_PLOT_POINTS;
    curve.marker = k % INGOT_PLOT_MARKER_COUNT;
    curve.size = 4;
    if (line->count <= MOST_MARKED_POINTS) layers[count++] = curve;
  }
  ingot_plot_panel panel = {.layers = layers, .layer_count = count, .y.label = quantity->label};
  INGOT_TRY(ingot_figure_path_label(figure, &panel.x.label, error));
  return ingot_figure_add(figure, panel, error);
}
