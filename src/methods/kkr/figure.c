/* The pictures of `ingot kkr`: formation energies along a path, E(V), and densities of states. */
#include "methods/kkr/figure.h"
#include "base/units.h"
#include "present/figures/samples.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 15, MOST_ELEMENTS = 12, LATTICES = 3 };
/* The paths of the lattices are sampled alike, but one may lack its ends. */
static double value_at(const ingot_series *line, double x) {
  for (size_t i = 0; i < line->count; i++)
    if (fabs(line->x[i] - x) < 1e-9) return line->value[i];
  return NAN;
}

static double lowest_at(const ingot_series *lines, size_t count, double x) {
  double lowest = INFINITY;
  for (size_t k = 0; k < count; k++) lowest = fmin(lowest, value_at(&lines[k], x));
  return lowest;
}

typedef struct {
  const char *column, *label;
  double to_mev;
  bool relative; /* each lattice above the lowest; otherwise there are rings round the lowest */
} path_energy;

static const path_energy formation_energy = {"eform_mev", "Formation energy (meV/atom)", 1};

/* The first of these that a run has ranks its lattices. */
static const path_energy ranking_energies[] = {
    {"above_lowest_thermal_mev", "Free energy above the lowest (meV/atom)", 1, true},
    {"above_lowest_room_mev", "Above the lowest at 298 K (meV/atom)", 1, true},
    {"energy_ry", "Above the lowest at 0 K (meV/atom)", INGOT_RYDBERG_MEV, true}};

static bool has_values(const ingot_series *lines, size_t count) {
  for (size_t k = 0; k < count; k++)
    for (size_t i = 0; i < lines[k].count; i++)
      if (!isnan(lines[k].value[i])) return true;
  return false;
}

/* Adds no panel if the result has no such energies. */
static ingot_status add_path(ingot_figure *figure, const path_energy *energy, ingot_error *error) {
  if (!ingot_figure_column(figure, energy->column)) return INGOT_OK;
  const bool relative = energy->relative;
  ingot_quantity quantity;
  ingot_samples_legend legend = {0};
  ingot_series lines[INGOT_MAX_SERIES];
  double step;
  INGOT_TRY(ingot_figure_quantity(figure, energy->column, &quantity, error));
  INGOT_TRY(ingot_samples_gather(figure, &quantity, &legend, lines, &step, error));
  const size_t count = legend.series_count;
  if (!has_values(lines, count) || (relative && count == 1)) return INGOT_OK;
  const bool ringed = !relative && count > 1;
  ingot_plot_layer layers[3 * INGOT_MAX_SERIES];
  for (size_t k = 0; k < count; k++) {
    const ingot_series *line = &lines[k];
    double *x, *y, *rings;
    INGOT_ALLOCATE(&figure->arena, x, 3 * line->count);
    y = x + line->count;
    rings = y + line->count;
    for (size_t i = 0; i < line->count; i++) {
      const double above = line->value[i] - lowest_at(lines, count, line->x[i]);
      x[i] = 100 * line->x[i];
      y[i] = relative ? above * energy->to_mev : line->value[i];
      rings[i] = above == 0 ? y[i] : NAN;
    }
    const ingot_plot_layer curve = {INGOT_PLOT_LINE, legend.series[k], line->count,
                                    .x = x,          .y = y,           .colour = (int)k};
    ingot_plot_layer *dots = &layers[(ringed ? 2 : 1) * count + k];
    layers[k] = *dots = curve;
    dots->kind = INGOT_PLOT_POINTS;
    dots->marker = k % INGOT_PLOT_MARKER_COUNT;
    dots->size = 4;
    if (ringed)
      layers[count + k] = (ingot_plot_layer){
          INGOT_PLOT_POINTS,          "lowest at 0 K", line->count,   .x = x, .y = rings,
          .colour = INGOT_PLOT_BLACK, .size = 9,       .hollow = true};
  }
  ingot_plot_panel panel = {
      .layers = layers, .layer_count = (ringed ? 3 : 2) * count, .y.label = energy->label};
  INGOT_TRY(ingot_figure_path_label(figure, &panel.x.label, error));
  return ingot_figure_add(figure, panel, error);
}

static ingot_status add_paths(ingot_figure *figure, ingot_error *error) {
  INGOT_TRY(add_path(figure, &formation_energy, error));
  const size_t before = ingot_figure_panel_count(figure);
  for (size_t i = 0;
       i < INGOT_COUNT(ranking_energies) && ingot_figure_panel_count(figure) == before; i++)
    INGOT_TRY(add_path(figure, &ranking_energies[i], error));
  return INGOT_OK;
}

/* One row's words. */
typedef struct {
  uint64_t row;
  char alloy[1024];
  const char *formula, *state; /* state: the lattice and, if magnetic, the order */
} heading;

static ingot_status read_heading(ingot_figure *figure, uint64_t row, heading *h,
                                 ingot_error *error) {
  char lattice[16], spin[16];
  h->row = row;
  INGOT_TRY(ingot_result_text(figure->result, "alloy", row, h->alloy, sizeof h->alloy, error));
  INGOT_TRY(ingot_result_text(figure->result, "lattice", row, lattice, sizeof lattice, error));
  INGOT_TRY(ingot_result_text(figure->result, "spin", row, spin, sizeof spin, error));
  INGOT_TRY(ingot_plot_formula(h->alloy, &figure->arena, &h->formula, error));
  const bool magnetic = *spin && strcmp(spin, "none") != 0;
  return ingot_arena_print(&figure->arena, &h->state, error, "%s%s%s", lattice,
                           magnetic ? ", " : "", magnetic ? spin : "");
}

/* A curve from a row's array: one column against the sum of a range of columns. It has no points if
 * the row has no such array. */
static ingot_status read_curve(ingot_figure *figure, uint64_t row, const char *name,
                               size_t abscissa, size_t first, size_t end, ingot_plot_layer *layer,
                               double **y, ingot_error *error) {
  ingot_array array;
  INGOT_TRY(ingot_result_read_array(figure->result, row, name, &figure->arena, &array, error));
  layer->count = array.values && array.rank == 2 && array.shape[1] >= end ? array.shape[0] : 0;
  double *x;
  INGOT_ALLOCATE(&figure->arena, x, 2 * layer->count);
  layer->x = x;
  layer->y = *y = x + layer->count;
  for (size_t i = 0; i < layer->count; i++) {
    const double *line = array.values + i * array.shape[1];
    x[i] = line[abscissa];
    for (size_t k = first; k < end; k++) (*y)[i] += line[k];
  }
  return INGOT_OK;
}

static ingot_status add_volumes(ingot_figure *figure, const heading *rows, size_t count,
                                ingot_error *error) {
  ingot_plot_layer layers[2 * LATTICES];
  double *energies[2 * LATTICES];
  double lowest = INFINITY;
  for (size_t k = 0; k < count; k++) {
    ingot_plot_layer *fit = &layers[2 * k];
    ingot_plot_layer *points = fit + 1;
    *fit = *points = (ingot_plot_layer){INGOT_PLOT_LINE, rows[k].state, .colour = (int)k};
    points->kind = INGOT_PLOT_POINTS;
    points->marker = k;
    INGOT_TRY(read_curve(figure, rows[k].row, "eos_fit", 0, 1, 2, fit, &energies[2 * k], error));
    INGOT_TRY(read_curve(figure, rows[k].row, "eos", 1, 2, 3, points, &energies[2 * k + 1], error));
    if (!fit->count) {
      points->count = 0;
      fit->label = points->label = NULL;
    }
    for (size_t i = 0; i < points->count; i++) lowest = fmin(lowest, points->y[i]);
  }
  if (isinf(lowest)) return INGOT_OK;
  for (size_t k = 0; k < 2 * count; k++)
    for (size_t i = 0; i < layers[k].count; i++)
      energies[k][i] = (energies[k][i] - lowest) * INGOT_RYDBERG_MEV;
  INGOT_TRY(ingot_figure_remark(figure, error,
                                "E(V) at 0 K: above the lowest point, with Birch-Murnaghan fits"));
  return ingot_figure_add(
      figure,
      (ingot_plot_panel){rows->formula, layers, 2 * count,
                         .x.label = "Volume (\xc3\x85" INGOT_PLOT_SUPER("3") "/atom)",
                         .y.label = "Energy (meV/atom)"},
      error);
}

/* Spin up and, downwards, spin down, from an array with `width` columns for each. */
static ingot_status read_spins(ingot_figure *figure, uint64_t row, const char *name, size_t width,
                               double share, ingot_plot_layer pair[2], ingot_error *error) {
  pair[1] = pair[0];
  for (size_t spin = 0; spin < 2; spin++) {
    double *states;
    INGOT_TRY(read_curve(figure, row, name, 0, 1 + spin * width, 1 + (spin + 1) * width,
                         &pair[spin], &states, error));
    for (size_t i = 0; i < pair[spin].count; i++) states[i] *= spin ? -share : share;
  }
  return INGOT_OK;
}

static ingot_status add_states(ingot_figure *figure, const heading *h, ingot_error *error) {
  static const double zero = 0;
  ingot_plot_layer layers[3 + 2 * MOST_ELEMENTS] = {
      {INGOT_PLOT_RULES, .count = 1, .x = &zero, .colour = INGOT_PLOT_GREY, .dashed = true},
      {INGOT_PLOT_LINE, "total", .colour = INGOT_PLOT_BLACK}};
  INGOT_TRY(read_spins(figure, h->row, "dos", 1, 1, &layers[1], error));
  if (!layers[1].count) return INGOT_OK;
  INGOT_TABLE(cells);
  INGOT_TRY(ingot_result_read(figure->result, h->row, 1, &cells, error));
  const int vacant = ingot_table_find(&cells, "x_Va");
  const double atoms = 1 - (vacant < 0 ? 0 : *ingot_table_numbers(&cells, vacant));
  size_t count = 3;
  for (size_t c = 0; c < cells.column_count && count < INGOT_COUNT(layers); c++) {
    if (strncmp(cells.columns[c].name, "x_", 2) != 0 || cells.columns[c].type == INGOT_TEXT)
      continue;
    const char *name;
    INGOT_TRY(ingot_arena_print(&figure->arena, &name, error, "dos_%s", cells.columns[c].name + 2));
    layers[count] =
        (ingot_plot_layer){INGOT_PLOT_LINE, name + 4, .colour = (int)count / 2 - 1, .size = 0.9};
    INGOT_TRY(read_spins(figure, h->row, name, 5, *ingot_table_numbers(&cells, c) / atoms,
                         &layers[count], error));
    if (layers[count].count && *ingot_table_numbers(&cells, c) < 1) count += 2;
  }
  ingot_plot_panel panel = {NULL, layers, count,
                            .x.label = "E \xe2\x88\x92 E" INGOT_PLOT_SUB("F") " (eV)",
                            .y.label = "States/eV/atom"};
  INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "%s, %s", h->formula, h->state));
  INGOT_TRY(ingot_figure_remark(figure, error,
                                "States: spin up above zero, spin down below; each element's "
                                "curve is weighted by its fraction"));
  return ingot_figure_add(figure, panel, error);
}

static ingot_status add_rows(ingot_figure *figure, bool volumes, ingot_error *error) {
  const size_t count = ingot_result_row_count(figure->result);
  heading *rows;
  INGOT_ALLOCATE(&figure->arena, rows, count);
  for (size_t i = 0; i < count; i++) INGOT_TRY(read_heading(figure, i, &rows[i], error));
  for (size_t first = 0, end = 1; volumes && end <= count; end++) {
    if (end < count && end - first < LATTICES && !strcmp(rows[end].alloy, rows[first].alloy))
      continue;
    INGOT_TRY(add_volumes(figure, rows + first, end - first, error));
    first = end;
  }
  for (size_t i = 0; i < count; i++) INGOT_TRY(add_states(figure, &rows[i], error));
  return INGOT_OK;
}

ingot_status ingot_kkr_draw(ingot_figure *figure, ingot_error *error) {
  const bool few = ingot_result_row_count(figure->result) <= MOST_ROWS;
  const bool formation = ingot_figure_column(figure, "eform_mev");
  if (ingot_figure_space_is(figure, "ternary")) return INGOT_OK;
  const bool path = ingot_figure_space_is(figure, "path");
  if (path) INGOT_TRY(add_paths(figure, error));
  if (!few) return INGOT_OK;
  if (!path && formation) {
    ingot_quantity quantity;
    INGOT_TRY(ingot_figure_quantity(figure, NULL, &quantity, error));
    INGOT_TRY(ingot_figure_dots(figure, &quantity, error));
  }
  return add_rows(figure, !path, error);
}
