/* The picture of `ingot phases`: every phase at once. */
#include "methods/phases/figure.h"

#include "base/text.h"
#include "present/figures/figure.h"

#include <math.h>
#include <string.h>

enum { MOST_OUTPUTS = 18, MOST_BARS = 60, MOST_STEPPED_ALLOYS = 6, MOST_ROWS = 100000 };
static const ingot_plot_axis fraction_axis = {.label = "Phase fraction", .low = 0, .high = 1};

/* An output that never exceeds this is left out. */
static const double visible = .005;

typedef struct {
  const char *name;
  double *values; /* [row]; of a class, without the parts that are drawn on their own */
  bool overlaps;  /* the others, and so is not stacked */
} output;

typedef struct {
  size_t count, row_count;
  output list[MOST_OUTPUTS];
  double *outside; /* [row]: 1 outside the domain, else NaN */
} outputs;

static output *find(outputs *all, const char *name) {
  for (size_t k = 0; k < all->count; k++)
    if (strcmp(all->list[k].name, name) == 0) return &all->list[k];
  return NULL;
}

/* `ordered` says nothing that b2 and l12 do not. */
static ingot_status name_outputs(ingot_figure *figure, const char *note, bool overlap, outputs *all,
                                 ingot_error *error) {
  const char *text = ingot_result_note(figure->result, note);
  const char **names = NULL;
  size_t count = 0;
  if (text) INGOT_TRY(ingot_text_split(text, ',', &figure->arena, &names, &count, error));
  for (size_t k = 0; k < count; k++) {
    if (overlap && strcmp(names[k], "ordered") == 0 && strstr(text, "b2,l12")) continue;
    if (!ingot_figure_column(figure, names[k])) continue;
    INGOT_REQUIRE(all->count < MOST_OUTPUTS, INGOT_BAD_INPUT,
                  "there are too many classes for one picture: choose one with --show");
    all->list[all->count++] = (output){.name = names[k], .overlaps = overlap};
  }
  return INGOT_OK;
}

static ingot_status read_outputs(ingot_figure *figure, outputs *all, ingot_error *error) {
  static const char *const parts[][2] = {
      {"l12", "fcc"}, {"b2", "bcc"}, {"hcp", "rest"}, {"liquid", "rest"}};
  for (size_t k = 0; k < all->count; k++)
    INGOT_TRY(ingot_figure_read_column(figure, all->list[k].name, &all->list[k].values, error));
  for (size_t p = 0; p < INGOT_COUNT(parts); p++) {
    output *part = find(all, parts[p][0]);
    const output *whole = find(all, parts[p][1]);
    if (!part || !whole || !part->overlaps) continue;
    part->overlaps = false;
    for (size_t row = 0; row < all->row_count; row++) whole->values[row] -= part->values[row];
  }
  size_t kept = 0;
  for (size_t k = 0; k < all->count; k++) {
    size_t row = 0;
    while (row < all->row_count && !(all->list[k].values[row] > visible)) row++;
    if (row < all->row_count) all->list[kept++] = all->list[k];
  }
  all->count = kept;
  INGOT_TRY(ingot_figure_read_column(figure, "in_domain", &all->outside, error));
  for (size_t row = 0; row < all->row_count; row++)
    all->outside[row] = all->outside[row] == 0 ? 1 : NAN;
  return INGOT_OK;
}

/* Fills a layer for each output, of `count` rows from `first` on, against `x`. */
static void stack(const outputs *all, const double *x, size_t first, size_t count,
                  ingot_plot_layer *layers) {
  for (size_t k = 0; k < all->count; k++) {
    const output *o = &all->list[k];
    layers[k] = (ingot_plot_layer){.kind = o->overlaps ? INGOT_PLOT_LINE : INGOT_PLOT_STACK,
                                   .label = ingot_plot_phase_label(o->name),
                                   .count = count,
                                   .x = x + first,
                                   .y = o->values + first,
                                   .colour = o->overlaps ? INGOT_PLOT_BLACK
                                                         : ingot_plot_phase_colour(o->name)};
  }
}

/* Takes the axis and the hatching from the usual panel, and stacks the phases under them. */
static ingot_status draw_path(ingot_figure *figure, const outputs *all, ingot_error *error) {
  ingot_plot_layer *layers;
  ingot_quantity usual;
  double *percent;
  INGOT_ALLOCATE(&figure->arena, layers, all->count + 1);
  INGOT_TRY(ingot_figure_read_column(figure, "share_2", &percent, error));
  for (size_t row = 0; row < all->row_count; row++) percent[row] *= 100;
  stack(all, percent, 0, all->row_count, layers);
  INGOT_TRY(ingot_figure_quantity(figure, NULL, &usual, error));
  INGOT_TRY(ingot_figure_path(figure, &usual, error));
  ingot_plot_panel *panel = ingot_figure_last(figure);
  size_t count = all->count;
  if (panel->layers->kind == INGOT_PLOT_SPANS) layers[count++] = *panel->layers;
  panel->layers = layers;
  panel->layer_count = count;
  panel->y = fraction_axis;
  return INGOT_OK;
}

/* A panel for each alloy, against temperature. Many alloys get none. */
static ingot_status draw_steps(ingot_figure *figure, const outputs *all, ingot_error *error) {
  double *kelvin;
  INGOT_TRY(ingot_figure_read_column(figure, "temperature_k", &kelvin, error));
  size_t first = 0;
  size_t each = ingot_figure_series_length(kelvin, all->row_count, &first);
  if (each < 2 || all->row_count / each > MOST_STEPPED_ALLOYS) return INGOT_OK;
  for (; each > 0;
       first += each, each = ingot_figure_series_length(kelvin, all->row_count, &first)) {
    ingot_plot_layer layers[MOST_OUTPUTS];
    ingot_plot_panel panel = {.layers = layers,
                              .layer_count = all->count,
                              .x.label = "Temperature (K)",
                              .y = fraction_axis};
    stack(all, kelvin, first, each, layers);
    INGOT_TRY(ingot_figure_alloy(figure, first, &panel.title, error));
    INGOT_TRY(ingot_figure_add(figure, panel, error));
    if (all->outside[first] == 1)
      INGOT_TRY(ingot_figure_remark(figure, error, "%s is " INGOT_OUTSIDE_LABEL, panel.title));
  }
  return INGOT_OK;
}

static ingot_status draw_bars(ingot_figure *figure, const outputs *all, ingot_error *error) {
  const size_t count = all->row_count;
  ingot_plot_layer layers[MOST_OUTPUTS + 1];
  ingot_plot_panel panel = {.layers = layers, .layer_count = all->count, .x = fraction_axis};
  const double *places;
  double *low;
  INGOT_TRY(ingot_figure_name_rows(figure, &panel, &places, error));
  INGOT_ALLOCATE(&figure->arena, low, count);
  for (size_t k = 0; k < all->count; k++) {
    const output *o = &all->list[k];
    layers[k] = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                   .label = ingot_plot_phase_label(o->name),
                                   .count = count,
                                   .x = places,
                                   .y = o->values,
                                   .colour = INGOT_PLOT_BLACK,
                                   .size = 5,
                                   .hollow = true,
                                   .sideways = true};
    if (o->overlaps) continue;
    for (size_t row = 0; row < count; row++) o->values[row] += low[row];
    layers[k].kind = INGOT_PLOT_BARS;
    layers[k].low = low;
    layers[k].colour = ingot_plot_phase_colour(o->name);
    layers[k].size = .7;
    low = o->values;
  }
  bool outside = false;
  for (size_t row = 0; row < count; row++) outside |= all->outside[row] == 1;
  if (outside)
    layers[panel.layer_count++] = (ingot_plot_layer){.kind = INGOT_PLOT_BARS,
                                                     .label = INGOT_OUTSIDE_LABEL,
                                                     .count = count,
                                                     .x = places,
                                                     .y = all->outside,
                                                     .colour = INGOT_PLOT_GREY,
                                                     .size = .7,
                                                     .hatched = true,
                                                     .sideways = true};
  return ingot_figure_add(figure, panel, error);
}

/* A map or a histogram of each output. */
static ingot_status draw_each(ingot_figure *figure, const outputs *all, bool ternary,
                              ingot_error *error) {
  for (size_t k = 0; k < all->count; k++) {
    ingot_quantity quantity;
    double range[2];
    INGOT_TRY(ingot_figure_range(figure, all->list[k].name, range, error));
    if (!(range[1] > visible)) continue;
    INGOT_TRY(ingot_figure_quantity(figure, all->list[k].name, &quantity, error));
    INGOT_TRY((ternary ? ingot_figure_ternary : ingot_figure_histogram)(figure, &quantity, error));
    if (!ternary) continue;
    ingot_plot_panel *panel = ingot_figure_last(figure);
    panel->scale.low = 0;
    panel->scale.high = 1;
    panel->width = 200;
  }
  return INGOT_OK;
}

ingot_status ingot_phases_draw(ingot_figure *figure, ingot_error *error) {
  outputs all = {.row_count = ingot_result_row_count(figure->result)};
  INGOT_TRY(name_outputs(figure, "model_classes", false, &all, error));
  INGOT_TRY(name_outputs(figure, "model_shares", true, &all, error));
  if (!all.count || all.row_count == ingot_result_failed_count(figure->result)) return INGOT_OK;
  const bool ternary = ingot_figure_space_is(figure, "ternary");
  const bool path = ingot_figure_space_is(figure, "path");
  const bool stepped = ingot_result_note(figure->result, "series_column");
  if (stepped && (ternary || path || all.row_count > MOST_ROWS)) return INGOT_OK;
  if (ternary || all.row_count > (path || stepped ? MOST_ROWS : MOST_BARS))
    return draw_each(figure, &all, ternary, error);
  INGOT_TRY(read_outputs(figure, &all, error));
  return (stepped ? draw_steps : path ? draw_path : draw_bars)(figure, &all, error);
}
