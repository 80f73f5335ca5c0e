/* The picture of `ingot indent` for a few compounds: hardness against load. */
#include "methods/indent/figure.h"
#include "methods/indent/model/data.h"
#include "present/figures/samples.h"
#include "space/space.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_COMPOUNDS = 8, LAYERS_A_COMPOUND = 4 };

static ingot_status keep(const ingot_sample *sample, void *samples, ingot_error *error) {
  return ingot_buffer_append(samples, sample, sizeof *sample, error);
}

static int by_load(const void *a, const void *b) {
  const double left = ((const ingot_sample *)a)->x;
  const double right = ((const ingot_sample *)b)->x;
  return (left > right) - (left < right);
}

/* The band, the line, and its points inside and outside the domain. */
static ingot_status make_layers(ingot_figure *figure, const ingot_sample *samples, size_t total,
                                const ingot_samples_legend *legend, size_t series,
                                ingot_plot_layer *layers, ingot_error *error) {
  double *x;
  const char *name;
  INGOT_TRY(ingot_plot_formula(legend->series[series], &figure->arena, &name, error));
  INGOT_ALLOCATE(&figure->arena, x, 6 * total);
  double *y = x + total;
  double *low = y + total;
  double *high = low + total;
  double *in = high + total;
  double *out = in + total;
  size_t count = 0;
  for (const ingot_sample *s = samples; s < samples + total; s++) {
    if (s->series != series) continue;
    x[count] = s->x;
    y[count] = s->value;
    low[count] = s->low;
    high[count] = s->high;
    in[count] = s->outside != 0 ? NAN : s->value;
    out[count++] = s->outside != 0 ? s->value : NAN;
    if (s->outside != 0)
      INGOT_TRY(ingot_figure_remark(figure, error, "Hollow: %s", INGOT_OUTSIDE_LABEL));
  }
  for (int i = 0; i < LAYERS_A_COMPOUND; i++)
    layers[i] = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                   .label = name,
                                   .count = count,
                                   .x = x,
                                   .y = y,
                                   .low = low,
                                   .high = high,
                                   .colour = (int)series,
                                   .marker = series % INGOT_PLOT_MARKER_COUNT};
  layers[0].kind = INGOT_PLOT_BAND;
  layers[1].kind = INGOT_PLOT_LINE;
  layers[2].y = in;
  layers[3].y = out;
  layers[3].hollow = true;
  layers[3].label = NULL;
  return INGOT_OK;
}

/* Every compound has the same. */
static ingot_status count_loads(const ingot_figure *figure, const ingot_column *column,
                                size_t *count, ingot_error *error) {
  double loads[INGOT_INDENT_MOST_LOADS];
  const uint64_t rows = ingot_result_row_count(figure->result);
  const size_t read = rows < INGOT_COUNT(loads) ? rows : INGOT_COUNT(loads);
  INGOT_TRY(ingot_result_numbers(figure->result, column->name, 0, read, loads, error));
  size_t first = 0;
  *count = ingot_figure_series_length(loads, read, &first);
  return INGOT_OK;
}

ingot_status ingot_indent_draw(ingot_figure *figure, ingot_error *error) {
  INGOT_BUFFER(kept);
  const uint64_t rows =
      ingot_result_row_count(figure->result) - ingot_result_failed_count(figure->result);
  if (rows == 0 || !ingot_space_is_listed(ingot_result_notes(figure->result))) return INGOT_OK;
  ingot_quantity quantity;
  ingot_samples_legend legend = {0};
  INGOT_TRY(ingot_figure_quantity(figure, NULL, &quantity, error));
  quantity.abscissa = quantity.series;
  quantity.series = ingot_figure_column(figure, "alloy");
  if (!quantity.abscissa || !quantity.series) return INGOT_OK;
  size_t load_count;
  INGOT_TRY(count_loads(figure, quantity.abscissa, &load_count, error));
  if (load_count < 2 || rows > MOST_COMPOUNDS * load_count) return INGOT_OK;
  INGOT_TRY(ingot_samples_scan(figure, &quantity, &legend, keep, &kept, error));
  const size_t count = kept.size / sizeof(ingot_sample);
  if (count == 0) return INGOT_OK;
  qsort(kept.data, count, sizeof(ingot_sample), by_load);

  ingot_plot_layer layers[LAYERS_A_COMPOUND * INGOT_MAX_SERIES];
  INGOT_TRY(ingot_figure_remark(figure, error, "Bands: %s", INGOT_INTERVAL_LABEL));
  for (size_t k = 0; k < legend.series_count; k++)
    INGOT_TRY(make_layers(figure, (const ingot_sample *)kept.data, count, &legend, k,
                          layers + LAYERS_A_COMPOUND * k, error));
  const ingot_plot_panel panel = {.layers = layers,
                                  .layer_count = LAYERS_A_COMPOUND * legend.series_count,
                                  .x = {.label = "Load (N)", .log = true},
                                  .y = {.label = quantity.label}};
  return ingot_figure_add(figure, panel, error);
}
