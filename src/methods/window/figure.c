/* The figure of `ingot window`: the ranges of each alloy as bars or, along a path, the isopleth. */
#include "methods/window/figure.h"

#include "methods/calphad/diagram.h"

#include <math.h>
#include <string.h>

enum { MOST_BARS = 60, MOST_PHASES = 16 };

static const double usual_floor = 600; /* K */
static const double headroom = 60;     /* K above the highest liquidus */

/* A layer like `bar` for each phase that some alloy has alone. */
static ingot_status add_single_ranges(ingot_figure *figure, ingot_plot_layer bar,
                                      ingot_plot_layer *layers, size_t *count, ingot_error *error) {
  double *low, *high;
  INGOT_TRY(ingot_figure_read_column(figure, "single_low_k", &low, error));
  bar.low = low;
  INGOT_TRY(ingot_figure_read_column(figure, "single_high_k", &high, error));
  double *ends; /* [layer][row] */
  INGOT_ALLOCATE(&figure->arena, ends, MOST_PHASES * bar.count);
  for (size_t i = 0; i < MOST_PHASES * bar.count; i++) ends[i] = NAN;
  for (size_t row = 0; row < bar.count; row++) {
    if (isnan(high[row])) continue;
    char name[256];
    const char *label;
    INGOT_TRY(ingot_result_text(figure->result, "single_phase", row, name, sizeof name, error));
    INGOT_TRY(ingot_arena_print(&figure->arena, &label, error, "%s alone", name));
    size_t k = 0;
    while (k < *count && strcmp(layers[k].label, label) != 0) k++;
    INGOT_REQUIRE(k < MOST_PHASES, INGOT_BAD_INPUT,
                  "more than %d phases are too many to tell apart: choose a column with --show",
                  MOST_PHASES);
    if (k == *count) {
      bar.label = label;
      bar.colour = ingot_plot_phase_colour(name);
      bar.y = ends + k * bar.count;
      layers[(*count)++] = bar;
    }
    ends[k * bar.count + row] = high[row];
  }
  return INGOT_OK;
}

static ingot_status draw_bars(ingot_figure *figure, ingot_error *error) {
  static const struct {
    const char *column, *label, *phase;
  } marks[] = {{"sigma_solvus_k", "sigma solvus", "sigma"},
               {"laves_solvus_k", "Laves solvus", "laves"}};
  ingot_plot_layer layers[MOST_PHASES + 1 + INGOT_COUNT(marks)];
  ingot_plot_panel panel = {.layers = layers, .x.label = INGOT_CALPHAD_TEMPERATURE_LABEL};
  ingot_plot_layer bar = {.kind = INGOT_PLOT_BARS,
                          .count = ingot_result_row_count(figure->result),
                          .size = 0.6,
                          .sideways = true};
  INGOT_TRY(ingot_figure_name_rows(figure, &panel, &bar.x, error));
  INGOT_TRY(add_single_ranges(figure, bar, layers, &panel.layer_count, error));
  bar.label = "melting";
  bar.colour = ingot_plot_phase_colour("liquid");
  double *solidus, *liquidus;
  INGOT_TRY(ingot_figure_read_column(figure, "solidus_k", &solidus, error));
  INGOT_TRY(ingot_figure_read_column(figure, "liquidus_k", &liquidus, error));
  bar.low = solidus;
  bar.y = liquidus;
  layers[panel.layer_count++] = bar;
  for (size_t i = 0; i < INGOT_COUNT(marks); i++) {
    double range[2];
    INGOT_TRY(ingot_figure_range(figure, marks[i].column, range, error));
    if (isnan(range[0])) continue;
    ingot_plot_layer *points = &layers[panel.layer_count++];
    *points = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                 .label = marks[i].label,
                                 .count = bar.count,
                                 .x = bar.x,
                                 .colour = ingot_plot_phase_colour(marks[i].phase),
                                 .marker = i ? INGOT_PLOT_TRIANGLE : INGOT_PLOT_DIAMOND,
                                 .size = 6,
                                 .sideways = true};
    double *solvus;
    INGOT_TRY(ingot_figure_read_column(figure, marks[i].column, &solvus, error));
    points->y = solvus;
  }
  return ingot_figure_add(figure, panel, error);
}

static ingot_status draw_path(ingot_figure *figure, ingot_error *error) {
  INGOT_SCOPED(ingot_calphad_diagram_free) ingot_calphad_diagram diagram = {.figure = figure};
  INGOT_TRY(ingot_calphad_diagram_open(&diagram, error));
  if (!diagram.is_open) return INGOT_OK;
  double solidus[2], liquidus[2];
  INGOT_TRY(ingot_figure_range(figure, "solidus_k", solidus, error));
  INGOT_TRY(ingot_figure_range(figure, "liquidus_k", liquidus, error));
  const double temperatures[] = {fmin(usual_floor, 0.6 * solidus[0]), liquidus[1] + headroom};
  return ingot_calphad_draw_isopleth(&diagram, temperatures, error);
}

ingot_status ingot_window_draw(ingot_figure *figure, ingot_error *error) {
  const uint64_t rows = ingot_result_row_count(figure->result);
  if (rows == ingot_result_failed_count(figure->result) || ingot_figure_space_is(figure, "ternary"))
    return INGOT_OK;
  if (ingot_figure_space_is(figure, "path")) return draw_path(figure, error);
  return rows <= MOST_BARS ? draw_bars(figure, error) : INGOT_OK;
}
