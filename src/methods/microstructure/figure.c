#include "methods/microstructure/figure.h"

#include "methods/microstructure/model.h"

#include <stdio.h>

enum { MOST_NAMED = 60, MOST_ROWS = 100000 };

typedef struct {
  char text[32];
} column_name;

static column_name name_of(int label) {
  column_name name;
  snprintf(name.text, sizeof name.text, "p_%s", ingot_seen_names[label]);
  return name;
}

/* Gives a panel a line for each probability. Kinds of another phase are dashed. */
static ingot_status add_lines(ingot_figure *figure, const double *x, ingot_plot_panel *panel,
                              ingot_error *error) {
  ingot_plot_layer *layers;
  size_t count = 0;
  INGOT_ALLOCATE(&figure->arena, layers, INGOT_SEEN_COUNT + 1);
  if (panel->layer_count && panel->layers->kind == INGOT_PLOT_SPANS)
    layers[count++] = *panel->layers;
  for (int k = 0; k < INGOT_SEEN_COUNT; k++) {
    double *p;
    const bool single = k == INGOT_SEEN_SINGLE_PHASE;
    INGOT_TRY(ingot_figure_read_column(figure, name_of(k).text, &p, error));
    layers[count++] = (ingot_plot_layer){
        .kind = INGOT_PLOT_LINE,
        .label = ingot_plot_phase_label(ingot_seen_names[k]),
        .count = ingot_result_row_count(figure->result),
        .x = x,
        .y = p,
        .colour = single                          ? INGOT_PLOT_BLACK
                  : k == INGOT_SEEN_INTERMETALLIC ? INGOT_PLOT_GREY
                                                  : ingot_plot_phase_colour(ingot_seen_names[k]),
        .dashed = k >= INGOT_SEEN_SET && !single};
  }
  panel->layers = layers;
  panel->layer_count = count;
  panel->y = (ingot_plot_axis){.label = "Probability", .low = 0, .high = 1};
  return INGOT_OK;
}

/* Takes the axis and the hatching from the usual panel. */
static ingot_status draw_path(ingot_figure *figure, ingot_error *error) {
  ingot_quantity usual;
  double *percent;
  INGOT_TRY(ingot_figure_read_column(figure, "share_2", &percent, error));
  for (size_t row = 0; row < ingot_result_row_count(figure->result); row++) percent[row] *= 100;
  INGOT_TRY(ingot_figure_quantity(figure, NULL, &usual, error));
  INGOT_TRY(ingot_figure_path(figure, &usual, error));
  return add_lines(figure, percent, ingot_figure_last(figure), error);
}

static ingot_status remark_on_domain(ingot_figure *figure, const char *what, const double *values,
                                     ingot_error *error) {
  double *inside;
  INGOT_TRY(ingot_figure_read_column(figure, "in_domain", &inside, error));
  INGOT_BUFFER(list);
  for (size_t row = 0; row < ingot_result_row_count(figure->result); row++) {
    const char *name;
    if (inside[row] != 0) continue;
    INGOT_TRY(values ? ingot_arena_print(&figure->arena, &name, error, "%.0f K", values[row])
                     : ingot_figure_alloy(figure, row, &name, error));
    INGOT_TRY(ingot_buffer_print(&list, error, "%s%s", list.size ? ", " : "", name));
  }
  return list.size
             ? ingot_figure_remark(figure, error, "%s " INGOT_OUTSIDE_LABEL ": %s", what, list.data)
             : INGOT_OK;
}

/* One alloy against the temperature of annealing. Several get no panel. */
static ingot_status draw_anneals(ingot_figure *figure, ingot_error *error) {
  double *kelvin;
  INGOT_TRY(ingot_figure_read_column(figure, "annealed_k", &kelvin, error));
  for (size_t row = 1; row < ingot_result_row_count(figure->result); row++)
    if (!(kelvin[row] > kelvin[row - 1])) return INGOT_OK;
  ingot_plot_panel panel = {.x.label = "Temperature of annealing (K)"};
  INGOT_TRY(ingot_figure_alloy(figure, 0, &panel.title, error));
  INGOT_TRY(add_lines(figure, kelvin, &panel, error));
  INGOT_TRY(ingot_figure_add(figure, panel, error));
  return remark_on_domain(figure, "Anneals", kelvin, error);
}

static ingot_status draw_table(ingot_figure *figure, ingot_error *error) {
  static const double columns[INGOT_SEEN_COUNT] = {0, 1, 2, 3, 4, 5, 6, 7};
  static const char *const headings[INGOT_SEEN_COUNT] = {"fcc", "bcc",   "hcp",   "compound",
                                                         "B2",  "Laves", "sigma", "single"};
  const size_t count = ingot_result_row_count(figure->result);
  double *cells;
  INGOT_ALLOCATE(&figure->arena, cells, count * INGOT_SEEN_COUNT);
  for (int k = 0; k < INGOT_SEEN_COUNT; k++) {
    double *p;
    INGOT_TRY(ingot_figure_read_column(figure, name_of(k).text, &p, error));
    for (size_t row = 0; row < count; row++) cells[row * INGOT_SEEN_COUNT + k] = p[row];
  }
  ingot_plot_layer map = {.kind = INGOT_PLOT_HEAT_MAP,
                          .count = INGOT_SEEN_COUNT,
                          .row_count = count,
                          .x = columns,
                          .value = cells};
  ingot_plot_panel panel = {.layers = &map,
                            .layer_count = 1,
                            .x = {.name_count = INGOT_SEEN_COUNT, .names = headings},
                            .scale = {.label = "Probability", .low = 0, .high = 1},
                            .width = 340};
  INGOT_TRY(ingot_figure_name_rows(figure, &panel, &map.y, error));
  INGOT_TRY(ingot_figure_add(figure, panel, error));
  return remark_on_domain(figure, "Alloys", NULL, error);
}

/* A map or a histogram of each probability that is anywhere worth a look. */
static ingot_status draw_each(ingot_figure *figure, bool ternary, ingot_error *error) {
  const double least = .1;
  for (int k = 0; k < INGOT_SEEN_COUNT; k++) {
    ingot_quantity quantity;
    double range[2];
    INGOT_TRY(ingot_figure_range(figure, name_of(k).text, range, error));
    if (!(range[1] > least)) continue;
    INGOT_TRY(ingot_figure_quantity(figure, name_of(k).text, &quantity, error));
    INGOT_TRY((ternary ? ingot_figure_ternary : ingot_figure_histogram)(figure, &quantity, error));
    if (!ternary) continue;
    ingot_plot_panel *panel = ingot_figure_last(figure);
    panel->scale.low = 0;
    panel->scale.high = 1;
    panel->width = 200;
  }
  return INGOT_OK;
}

ingot_status ingot_microstructure_draw(ingot_figure *figure, ingot_error *error) {
  const uint64_t rows = ingot_result_row_count(figure->result);
  for (int k = 0; k < INGOT_SEEN_COUNT; k++)
    if (!ingot_figure_column(figure, name_of(k).text)) return INGOT_OK;
  if (rows == ingot_result_failed_count(figure->result)) return INGOT_OK;
  if (ingot_result_note(figure->result, "series_column"))
    return rows <= MOST_ROWS ? draw_anneals(figure, error) : INGOT_OK;
  if (ingot_figure_space_is(figure, "path") && rows <= MOST_ROWS) return draw_path(figure, error);
  const bool ternary = ingot_figure_space_is(figure, "ternary");
  return !ternary && rows <= MOST_NAMED ? draw_table(figure, error)
                                        : draw_each(figure, ternary, error);
}
