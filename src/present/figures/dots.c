#include "present/figures/samples.h"

#include <math.h>
#include <string.h>

typedef struct {
  ingot_figure *figure;
  ingot_buffer samples; /* with x the alloy's line in the plot */
  ingot_buffer names;   /* of const char * */
  char last_alloy[1024];
  unsigned series_on_line; /* a bit each */
} listing;

static void release(listing *list) {
  ingot_buffer_free(&list->samples);
  ingot_buffer_free(&list->names);
}

/* The series of one point share a line; an alloy that was given twice gets two. */
static ingot_status add_sample(const ingot_sample *sample, void *context, ingot_error *error) {
  listing *list = context;
  char alloy[sizeof list->last_alloy];
  INGOT_TRY(
      ingot_result_text(list->figure->result, "alloy", sample->row, alloy, sizeof alloy, error));
  if (!list->names.size || strcmp(alloy, list->last_alloy) != 0 ||
      list->series_on_line >> sample->series & 1) {
    const char *name;
    INGOT_TRY(ingot_plot_formula(alloy, &list->figure->arena, &name, error));
    INGOT_TRY(ingot_buffer_append(&list->names, &name, sizeof name, error));
    memcpy(list->last_alloy, alloy, sizeof alloy);
    list->series_on_line = 0;
  }
  list->series_on_line |= 1U << sample->series;
  ingot_sample placed = *sample;
  const size_t lines = list->names.size / sizeof(const char *);
  placed.x = (double)lines - 1;
  return ingot_buffer_append(&list->samples, &placed, sizeof placed, error);
}

/* Three layers: the intervals, the dots, and hollow dots for alloys outside the domain. */
static ingot_status make_layers(const listing *list, const ingot_samples_legend *legend,
                                size_t series, ingot_plot_layer layers[3], ingot_error *error) {
  const ingot_sample *samples = (const ingot_sample *)list->samples.data;
  const size_t total = list->samples.size / sizeof *samples;
  double *x;
  INGOT_ALLOCATE(&list->figure->arena, x, 5 * total);
  double *low = x + total;
  double *high = low + total;
  double *inside = high + total;
  double *outside = inside + total;
  const double shift = 0.7 * (((double)series + 0.5) / (double)legend->series_count - 0.5);
  size_t count = 0;
  bool any_outside = false;
  bool any_interval = false;
  for (const ingot_sample *sample = samples; sample != samples + total; sample++) {
    if (sample->series != series) continue;
    x[count] = sample->x + shift;
    low[count] = sample->low;
    high[count] = sample->high;
    inside[count] = sample->outside != 0 ? NAN : sample->value;
    outside[count++] = sample->outside != 0 ? sample->value : NAN;
    any_outside |= sample->outside != 0;
    any_interval |= !isnan(sample->low);
  }

  const bool alone = legend->series_count == 1;
  layers[0] = layers[1] = layers[2] = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                                         .count = count,
                                                         .x = x,
                                                         .colour = (int)series,
                                                         .marker = series % INGOT_PLOT_MARKER_COUNT,
                                                         .sideways = true};
  layers[0].kind = INGOT_PLOT_ERROR_BARS;
  layers[0].low = low;
  layers[0].high = high;
  layers[0].label = any_interval && alone ? INGOT_INTERVAL_LABEL : NULL;
  layers[1].y = inside;
  layers[1].label = legend->series[series];
  layers[2].y = outside;
  layers[2].hollow = true;
  layers[2].label = any_outside && alone ? INGOT_OUTSIDE_LABEL : NULL;
  if (any_interval && !alone)
    INGOT_TRY(ingot_figure_remark(list->figure, error, "Bars: %s", INGOT_INTERVAL_LABEL));
  if (any_outside && !alone)
    INGOT_TRY(ingot_figure_remark(list->figure, error, "Hollow: %s", INGOT_OUTSIDE_LABEL));
  return INGOT_OK;
}

ingot_status ingot_figure_dots(ingot_figure *figure, const ingot_quantity *quantity,
                               ingot_error *error) {
  INGOT_SCOPED(release) listing list = {.figure = figure};
  ingot_samples_legend legend = {0};
  INGOT_TRY(ingot_samples_scan(figure, quantity, &legend, add_sample, &list, error));
  ingot_plot_layer layers[3 * INGOT_MAX_SERIES];
  for (size_t k = 0; k < legend.series_count; k++)
    INGOT_TRY(make_layers(&list, &legend, k, &layers[3 * k], error));

  const char **names;
  const size_t lines = list.names.size / sizeof *names;
  INGOT_ALLOCATE(&figure->arena, names, lines);
  if (lines) memcpy(names, list.names.data, list.names.size);
  const double pitch = 8 + 5 * (double)legend.series_count;
  return ingot_figure_add(
      figure,
      (ingot_plot_panel){
          .layers = layers,
          .layer_count = 3 * legend.series_count,
          .x.label = quantity->label,
          .y = {.names = names, .name_count = lines, .reversed = true, .bare = !lines},
          .width = 220,
          .height = fmax(pitch * (double)lines, 45)},
      error);
}
