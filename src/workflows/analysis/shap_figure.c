#include "base/sort.h"
#include "workflows/analysis/shap.h"

#include <math.h>
#include <string.h>

enum { BINS = 80 };
static const double row_height = 17; /* in points, for a name of two lines */

/* A panel with a row for each of the largest features, by one row of the sizes. */
static ingot_status list_features(const ingot_analysis_shap *shap, size_t s, ingot_figure *figure,
                                  size_t **order, ingot_plot_panel *panel, ingot_error *error) {
  ingot_arena *arena = &figure->arena;
  const size_t features = shap->model.names.feature_count;
  const char **names;
  INGOT_TRY(ingot_sort_places(features, shap->sizes + s * features, arena, order, error));
  INGOT_ALLOCATE(arena, names, shap->top);
  for (size_t j = 0; j < shap->top; j++)
    INGOT_TRY(
        ingot_arena_print(arena, &names[j], error, "%s", shap->model.names.labels[(*order)[j]]));
  *panel = (ingot_plot_panel){.y = {.label = NULL,
                                    .low = -.6,
                                    .high = (double)shap->top - .4,
                                    .reversed = true,
                                    .name_count = shap->top,
                                    .names = names},
                              .width = 200,
                              .height = fmax(160, row_height * (double)shap->top)};
  return ingot_figure_label(figure, s < shap->shown_count ? "SHAP value" : "Mean |SHAP value|",
                            shap->model.names.unit, &panel->x.label, error);
}

static ingot_status draw_bars(const ingot_analysis_shap *shap, ingot_figure *figure,
                              ingot_error *error) {
  ingot_plot_layer layers[INGOT_EXPLAINED_MOST_OUTPUTS];
  ingot_plot_panel panel;
  size_t *order;
  double *places, *edges;
  INGOT_TRY(list_features(shap, shap->shown_count, figure, &order, &panel, error));
  INGOT_ALLOCATE(&figure->arena, places, shap->top);
  INGOT_ALLOCATE(&figure->arena, edges, (shap->shown_count + 1) * shap->top);
  for (size_t s = 0; s < shap->shown_count; s++, edges += shap->top) {
    for (size_t j = 0; j < shap->top; j++) {
      places[j] = (double)j;
      edges[shap->top + j] = edges[j] + shap->sizes[s * shap->model.names.feature_count + order[j]];
    }
    layers[s] = (ingot_plot_layer){
        .kind = INGOT_PLOT_BARS,
        .count = shap->top,
        .x = places,
        .y = edges + shap->top,
        .low = edges,
        .colour = shap->shown_count > 1
                      ? ingot_plot_phase_colour(shap->model.names.outputs[shap->shown[s]])
                      : 0,
        .size = .7,
        .sideways = true};
    layers[s].label = shap->titles[s];
  }
  panel.layers = layers;
  panel.layer_count = shap->shown_count;
  return ingot_figure_add(figure, panel, error);
}

/* Spreads the points about their row, the wider the more share a bin of x. */
static void swarm(size_t count, const double *x, double row, double *y) {
  double lowest = INFINITY;
  double highest = -INFINITY;
  double filled[BINS + 1] = {0};
  double fullest = 4;
  for (size_t i = 0; i < count; i++) {
    lowest = fmin(lowest, x[i]);
    highest = fmax(highest, x[i]);
  }
  for (size_t i = 0; i < count; i++) {
    y[i] =
        highest > lowest && !isnan(x[i]) ? floor(BINS * (x[i] - lowest) / (highest - lowest)) : 0;
    fullest = fmax(fullest, ++filled[(size_t)y[i]]);
  }
  ingot_random random = ingot_random_stream(0, 0);
  for (size_t i = 0; i < count; i++)
    y[i] = row +
           .8 * (ingot_random_uniform(&random) - .5) * sqrt((filled[(size_t)y[i]] - 1) / fullest);
}

/* The share of alloys with a smaller feature, counting half of those with an equal one. */
static ingot_status find_percentiles(ingot_matrix features, size_t feature, double *percentiles,
                                     ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = features.rows;
  double *values;
  size_t *order;
  INGOT_ALLOCATE(&scratch, values, count);
  for (size_t i = 0; i < count; i++) values[i] = -ingot_matrix_row(features, i)[feature];
  INGOT_TRY(ingot_sort_places(count, values, &scratch, &order, error));
  for (size_t first = 0, end; first < count; first = end) {
    for (end = first + 1; end < count && values[order[end]] == values[order[first]];) end++;
    for (size_t i = first; i < end; i++)
      percentiles[order[i]] = 50 * (double)(first + end) / (double)count;
  }
  return INGOT_OK;
}

static ingot_status draw_swarms(const ingot_analysis_shap *shap, size_t s, ingot_figure *figure,
                                ingot_error *error) {
  static const double zero = 0;
  const size_t alloys = shap->features.rows;
  const size_t count = alloys * shap->top;
  const size_t output = shap->shown[s];
  ingot_plot_panel panel;
  size_t *order;
  double *x;
  INGOT_TRY(list_features(shap, s, figure, &order, &panel, error));
  INGOT_ALLOCATE(&figure->arena, x, 3 * count);
  double *y = x + count;
  double *percentiles = y + count;
  for (size_t j = 0; j < shap->top; j++) {
    for (size_t i = 0; i < alloys; i++)
      x[j * alloys + i] = ingot_analysis_shap_value(shap, i, order[j], output);
    swarm(alloys, x + j * alloys, (double)j, y + j * alloys);
    INGOT_TRY(find_percentiles(shap->features, order[j], percentiles + j * alloys, error));
  }
  const ingot_plot_layer layers[] = {
      {.kind = INGOT_PLOT_RULES, .count = 1, .x = &zero, .colour = INGOT_PLOT_GREY},
      {.kind = INGOT_PLOT_POINTS, .count = count, .x = x, .y = y, .value = percentiles}};
  panel.layers = layers;
  panel.layer_count = INGOT_COUNT(layers);
  panel.scale = (ingot_plot_scale){.label = "Percentile of the feature", .low = 0, .high = 100};
  INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "%s, from a base of %.3g",
                              shap->titles[s], shap->bases[output]));
  return ingot_figure_add(figure, panel, error);
}

ingot_status ingot_analysis_shap_draw(const ingot_analysis_shap *shap, ingot_figure *figure,
                                      ingot_error *error) {
  INGOT_TRY(draw_bars(shap, figure, error));
  for (size_t s = 0; s < shap->shown_count && s + 1 < INGOT_PLOT_MAX_PANELS; s++)
    INGOT_TRY(draw_swarms(shap, s, figure, error));
  return INGOT_OK;
}
