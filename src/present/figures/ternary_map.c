#include "present/figures/samples.h"

#include <math.h>

ingot_status ingot_figure_ternary(ingot_figure *figure, const ingot_quantity *quantity,
                                  ingot_error *error) {
  ingot_samples_legend legend = {0};
  ingot_series series[INGOT_MAX_SERIES];
  double step;
  INGOT_TRY(ingot_samples_gather(figure, quantity, &legend, series, &step, error));

  ingot_plot_panel panel = {
      .scale = {.label = quantity->label, .low = INFINITY, .high = -INFINITY}};
  for (int corner = 0; corner < 3; corner++)
    INGOT_TRY(ingot_figure_component(figure, corner + 1, &panel.corners[corner], error));
  for (size_t k = 0; k < legend.series_count; k++)
    for (size_t i = 0; i < series[k].count; i++) {
      if (!isfinite(series[k].value[i])) continue;
      panel.scale.low = fmin(panel.scale.low, series[k].value[i]);
      panel.scale.high = fmax(panel.scale.high, series[k].value[i]);
    }

  const bool regions = quantity->value->type == INGOT_TEXT;
  if (regions) figure->title = quantity->label;
  for (size_t k = 0; k < legend.series_count; k++) {
    const ingot_series *map = &series[k];
    const ingot_plot_layer layers[] = {{.kind = regions ? INGOT_PLOT_REGIONS : INGOT_PLOT_CONTOURS,
                                        .count = map->count,
                                        .x = map->x,
                                        .y = map->y,
                                        .value = map->value,
                                        .size = step,
                                        .texts = legend.categories,
                                        .text_count = legend.category_count},
                                       {.kind = INGOT_PLOT_MASK,
                                        .label = INGOT_OUTSIDE_LABEL,
                                        .count = map->count,
                                        .x = map->x,
                                        .y = map->y,
                                        .value = map->outside,
                                        .size = step}};
    panel.title = legend.series[k];
    panel.layers = layers;
    panel.layer_count = map->any_outside ? 2 : 1;
    INGOT_TRY(ingot_figure_add(figure, panel, error));
  }
  return INGOT_OK;
}
