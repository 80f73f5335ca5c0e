/* The pictures of `ingot strength`: against temperature, or against ductility and density. */
#include "methods/strength/job.h"
#include "present/figures/plane.h"
#include "space/kinds.h"
#include "supervised/measured_figure.h"

#include <math.h>
#include <stdio.h>

enum {
  MOST_CURVES = 8,
  MOST_CURVE_ROWS = 16000,
  MOST_POINTS = 4000,
  MOST_NAMED = 12,
  LEAST_SCATTERED = 4
};

static const char strength_label[] = "Yield strength (MPa)";

/* Evenly spaced rows of the result. */
typedef struct {
  size_t count;
  uint64_t stride;
  double *temperature, *yield, *low, *high, *specific, *ductile, *ductile_room, *theory, *in_domain;
} rows;

static ingot_status read_column(ingot_figure *figure, const rows *r, const char *name,
                                double **values, ingot_error *error) {
  INGOT_ALLOCATE(&figure->arena, *values, r->count);
  if (r->stride == 1)
    return ingot_result_numbers(figure->result, name, 0, r->count, *values, error);
  for (size_t i = 0; i < r->count; i++)
    INGOT_TRY(ingot_result_numbers(figure->result, name, i * r->stride, 1, *values + i, error));
  return INGOT_OK;
}

/* `whole` is false if the result was stored without one of the columns. */
static ingot_status read_rows(ingot_figure *figure, size_t most, rows *r, bool *whole,
                              ingot_error *error) {
  const uint64_t total = ingot_result_row_count(figure->result);
  *r = (rows){.stride = (total + most - 1) / most};
  r->count = (total + r->stride - 1) / r->stride;
  const struct {
    const char *name;
    double **values;
  } columns[] = {{"temperature_k", &r->temperature},   {"yield_mpa", &r->yield},
                 {"yield_mpa_low", &r->low},           {"yield_mpa_high", &r->high},
                 {"specific_yield", &r->specific},     {"p_ductile", &r->ductile},
                 {"p_ductile_room", &r->ductile_room}, {"theory_mpa", &r->theory},
                 {"in_domain", &r->in_domain}};
  *whole = true;
  for (size_t c = 0; c < INGOT_COUNT(columns); c++)
    *whole &= ingot_figure_column(figure, columns[c].name) != NULL;
  for (size_t c = 0; *whole && c < INGOT_COUNT(columns); c++)
    INGOT_TRY(read_column(figure, r, columns[c].name, columns[c].values, error));
  return INGOT_OK;
}

static ingot_status is_alloy_of_row(const ingot_figure *figure, uint64_t row,
                                    const ingot_composition *alloy, bool *same,
                                    ingot_error *error) {
  *same = true;
  for (int e = 0; e < alloy->element_count && *same; e++) {
    const ingot_fraction_name name = ingot_fraction_column_name(alloy->elements[e]);
    double fraction = 0;
    if (ingot_figure_column(figure, name.text))
      INGOT_TRY(ingot_result_numbers(figure->result, name.text, row, 1, &fraction, error));
    *same = fabs(fraction - alloy->fractions[e]) <= INGOT_FIGURE_SAME_ALLOY;
  }
  return INGOT_OK;
}

/* The user's measurements of the alloy in that row. */
static ingot_status mark_measured(ingot_figure *figure, uint64_t row,
                                  const ingot_measured_point *points, size_t count,
                                  ingot_plot_layer *layer, ingot_error *error) {
  double *x;
  double *y;
  INGOT_ALLOCATE(&figure->arena, x, count);
  INGOT_ALLOCATE(&figure->arena, y, count);
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                              .x = x,
                              .y = y,
                              .colour = layer->colour,
                              .marker = INGOT_PLOT_DIAMOND};
  for (size_t i = 0; i < count; i++) {
    bool same;
    INGOT_TRY(is_alloy_of_row(figure, row, &points[i].alloy, &same, error));
    x[layer->count] = points[i].temperature_k;
    y[layer->count] = points[i].value;
    layer->count += same;
  }
  return layer->count ? ingot_figure_remark(figure, error, "Diamonds: " INGOT_MEASURED_LABEL)
                      : INGOT_OK;
}

/* A solid line inside the domain, over a dashed one. */
static ingot_status split_line(ingot_figure *figure, ingot_plot_layer line, const double *in_domain,
                               ingot_plot_layer *layers, ingot_error *error) {
  double *inside;
  INGOT_ALLOCATE(&figure->arena, inside, line.count);
  for (size_t i = 0; i < line.count; i++) {
    inside[i] = in_domain[i] == 1 ? line.y[i] : NAN;
    if (in_domain[i] == 0)
      INGOT_TRY(ingot_figure_remark(figure, error, "Dashed: " INGOT_OUTSIDE_LABEL));
  }
  layers[0] = line;
  layers[0].dashed = true;
  layers[0].label = NULL;
  layers[1] = line;
  layers[1].y = inside;
  return INGOT_OK;
}

/* Each alloy that could be read has `each` rows. */
static ingot_status draw_curves(ingot_figure *figure, const rows *r, size_t each,
                                ingot_error *error) {
  enum { BAND, THEORY, DASHED, SOLID, MEASURED, LAYERS };
  const double thin = 0.6;
  size_t curves = 0;
  ingot_plot_layer strengths[MOST_CURVES][LAYERS];
  ingot_plot_layer chances[MOST_CURVES][2];
  ingot_measured_point *points;
  size_t point_count;
  INGOT_TRY(ingot_measured_points(figure, &points, &point_count, error));
  INGOT_TRY(ingot_figure_remark(figure, error, "Bands: %s", INGOT_INTERVAL_LABEL));
  for (size_t first = 0; ingot_figure_series_length(r->temperature, r->count, &first);
       first += each) {
    const size_t k = curves++;
    ingot_plot_layer line = {.kind = INGOT_PLOT_LINE,
                             .count = each,
                             .x = r->temperature + first,
                             .y = r->yield + first,
                             .colour = (int)k};
    ingot_plot_layer *own = strengths[k];
    for (int l = 0; l < LAYERS; l++) own[l] = line;
    own[BAND].kind = INGOT_PLOT_BAND;
    own[BAND].low = r->low + first;
    own[BAND].high = r->high + first;
    own[THEORY].y = r->theory + first;
    own[THEORY].size = thin;
    if (!isnan(r->theory[first]))
      INGOT_TRY(ingot_figure_remark(figure, error, "Thin lines: solute theory"));
    INGOT_TRY(mark_measured(figure, first, points, point_count, &own[MEASURED], error));
    INGOT_TRY(ingot_figure_alloy(figure, first, &line.label, error));
    INGOT_TRY(split_line(figure, line, r->in_domain + first, &own[DASHED], error));
    line.y = r->ductile + first;
    line.label = NULL;
    INGOT_TRY(split_line(figure, line, r->in_domain + first, chances[k], error));
  }
  const ingot_plot_axis x = {.label = "Temperature (K)"};
  INGOT_TRY(ingot_figure_add(figure,
                             (ingot_plot_panel){.layers = strengths[0],
                                                .layer_count = curves * LAYERS,
                                                .x = x,
                                                .y.label = strength_label},
                             error));
  const ingot_plot_axis y = {.label = "Chance of being ductile", .low = 0, .high = 1};
  return ingot_figure_add(
      figure, (ingot_plot_panel){.layers = chances[0], .layer_count = curves * 2, .x = x, .y = y},
      error);
}

static ingot_status scatter(ingot_figure *figure, const rows *r, const double *x,
                            ingot_plot_axis axis, ingot_error *error) {
  enum { OUTSIDE, INSIDE, NAMES, LAYERS };
  ingot_plot_layer layers[LAYERS];
  for (int l = OUTSIDE; l <= INSIDE; l++) {
    double *y;
    bool any = false;
    INGOT_ALLOCATE(&figure->arena, y, r->count);
    for (size_t i = 0; i < r->count; i++) {
      y[i] = r->in_domain[i] == l ? r->yield[i] : NAN;
      any |= r->in_domain[i] == l;
    }
    layers[l] = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                   .label = l == OUTSIDE && any ? INGOT_OUTSIDE_LABEL : NULL,
                                   .count = r->count,
                                   .x = x,
                                   .y = y,
                                   .colour = l == OUTSIDE ? INGOT_PLOT_GREY : 0,
                                   .hollow = l == OUTSIDE,
                                   .size = r->count > MOST_NAMED ? 2.5 : 0};
  }
  const char **names;
  const size_t named = r->count <= MOST_NAMED ? r->count : 0;
  INGOT_ALLOCATE(&figure->arena, names, named);
  for (size_t i = 0; i < named; i++) INGOT_TRY(ingot_figure_alloy(figure, i, &names[i], error));
  layers[NAMES] = (ingot_plot_layer){.kind = INGOT_PLOT_TEXTS,
                                     .count = named,
                                     .x = x,
                                     .y = r->yield,
                                     .texts = names,
                                     .colour = INGOT_PLOT_BLACK};
  return ingot_figure_add(
      figure,
      (ingot_plot_panel){
          .layers = layers, .layer_count = LAYERS, .x = axis, .y.label = strength_label},
      error);
}

static ingot_status draw_trade_offs(ingot_figure *figure, const rows *r, ingot_error *error) {
  double *densities;
  INGOT_ALLOCATE(&figure->arena, densities, r->count);
  for (size_t i = 0; i < r->count; i++) densities[i] = r->yield[i] / r->specific[i];
  const char *temperature = ingot_result_note(figure->result, "option_temperature");
  if (temperature && *temperature != '@')
    INGOT_TRY(ingot_figure_remark(figure, error, "Strength at %g K", r->temperature[0]));
  if (r->stride > 1)
    INGOT_TRY(ingot_figure_remark(figure, error, "One alloy in %g is drawn", (double)r->stride));
  INGOT_TRY(scatter(figure, r, r->ductile_room,
                    (ingot_plot_axis){.label = "Chance of being ductile at room temperature",
                                      .low = 0,
                                      .high = 1},
                    error));
  return scatter(figure, r, densities,
                 (ingot_plot_axis){.label = "Density (g/cm" INGOT_PLOT_SUPER("3") ")"}, error);
}

ingot_status ingot_strength_draw(ingot_figure *figure, ingot_error *error) {
  if (ingot_figure_space_is(figure, "path") || ingot_figure_space_is(figure, "ternary"))
    return ingot_measured_draw(figure, error);
  const uint64_t total = ingot_result_row_count(figure->result);
  const bool has_series = ingot_result_note(figure->result, "series_column") != NULL;
  if (has_series ? total == 0 || total > MOST_CURVE_ROWS : total < LEAST_SCATTERED) return INGOT_OK;
  rows r;
  bool whole;
  INGOT_TRY(read_rows(figure, has_series ? MOST_CURVE_ROWS : MOST_POINTS, &r, &whole, error));
  if (!whole) return INGOT_OK;
  if (!has_series) return draw_trade_offs(figure, &r, error);
  size_t first = 0;
  const size_t each = ingot_figure_series_length(r.temperature, r.count, &first);
  if (each < 2 || r.count / each > MOST_CURVES) return INGOT_OK;
  for (size_t length; (length = ingot_figure_series_length(r.temperature, r.count, &first));
       first += length)
    if (length != each) return INGOT_OK; /* a filter has left some out */
  return draw_curves(figure, &r, each, error);
}
