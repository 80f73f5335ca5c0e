/* The figure of `ingot solidify`: for a few alloys, their paths and segregation, computed again
 * from the database; along a path, the temperatures of freezing. */
#include "methods/solidify/figure.h"

#include "methods/calphad/diagram.h"
#include "methods/calphad/words.h"
#include "physics/calphad/scheil.h"
#include "physics/calphad/trace.h"
#include "present/figures/samples.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALLOYS = 4, MOST_STAGES = 40 };

#define SOLID_LABEL "Solid fraction"

typedef struct {
  ingot_calphad_diagram diagram;
  ingot_calphad_scheil_path path;
  ingot_buffer name, lever; /* the second has pairs of a solid fraction and a temperature */
} casting;

static void release(casting *c) {
  ingot_calphad_diagram_free(&c->diagram);
  ingot_calphad_scheil_free(&c->path);
  ingot_buffer_free(&c->name);
  ingot_buffer_free(&c->lever);
}

static ingot_status note_solid(void *context, double position, bool crossed,
                               const ingot_calphad_equilibrium *equilibrium, ingot_error *error) {
  (void)position;
  (void)crossed;
  const double pair[] = {ingot_calphad_equilibrium_solid(equilibrium), equilibrium->temperature};
  return ingot_buffer_append(context, pair, sizeof pair, error);
}

/* The equilibrium path, in stretches so that a narrow range is smooth too. */
static ingot_status make_lever_line(casting *c, ingot_plot_layer *layer, ingot_error *error) {
  enum { STRETCHES = 30 };
  const double margin = 0.002; /* K beyond the liquidus and the solidus */
  const ingot_calphad_setup *setup = &c->diagram.setup;
  const double step = (c->path.liquidus - c->path.solidus + 2 * margin) / STRETCHES;
  ingot_buffer_clear(&c->lever);
  for (int i = 0; i < STRETCHES; i++) {
    const double hot = c->path.liquidus + margin - i * step;
    const ingot_calphad_line line = {.fractions = {setup->fractions, setup->fractions},
                                     .temperatures = {hot, hot - step}};
    INGOT_TRY(ingot_calphad_trace(setup->engine, &line, note_solid, &c->lever, error));
  }
  const double *pairs = (const double *)c->lever.data;
  const size_t count = c->lever.size / (2 * sizeof *pairs);
  double *x;
  INGOT_ALLOCATE(&c->diagram.figure->arena, x, 2 * count);
  for (size_t i = 0; i < count; i++) {
    x[i] = pairs[2 * i];
    x[count + i] = pairs[2 * i + 1];
  }
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_LINE,
                              .label = "equilibrium",
                              .count = count,
                              .x = x,
                              .y = x + count,
                              .colour = INGOT_PLOT_BLACK,
                              .size = 0.8,
                              .dashed = true};
  return INGOT_OK;
}

static ingot_status name_solids(casting *c, const ingot_calphad_scheil_step *step,
                                ingot_error *error) {
  ingot_buffer_clear(&c->name);
  for (int k = 0; k < step->solid_count; k++)
    INGOT_TRY(ingot_calphad_append_name(c->diagram.setup.database, step->solids[k].phase,
                                        step->solids[k].unordered, " + ", &c->name, error));
  return INGOT_OK;
}

static bool freeze_alike(const ingot_calphad_scheil_step *a, const ingot_calphad_scheil_step *b) {
  for (int k = 0; k < a->solid_count && k < b->solid_count; k++)
    if (a->solids[k].phase != b->solids[k].phase) return false;
  return a->solid_count == b->solid_count;
}

/* A solid that freezes alone has its own colour. Mixtures take turns with darker ones. */
static ingot_status make_stage_lines(casting *c, const double *solid, const double *temperatures,
                                     ingot_plot_layer *layers, size_t *count, ingot_error *error) {
  static const int mixtures[] = {INGOT_PLOT_BLACK, 16, 8, 14, INGOT_PLOT_GREY, 13, 15, 12};
  const ingot_calphad_scheil_path *path = &c->path;
  size_t mixture_count = 0;
  for (size_t first = 1, end = 1; first < path->count && *count < MOST_STAGES; first = end) {
    const ingot_calphad_scheil_step *step = &path->steps[first];
    while (end < path->count && freeze_alike(step, &path->steps[end])) end++;
    INGOT_TRY(name_solids(c, step, error));
    ingot_plot_layer line = {.kind = INGOT_PLOT_LINE,
                             .count = end - first + 1,
                             .x = solid + first - 1,
                             .y = temperatures + first - 1,
                             .size = 2};
    INGOT_TRY(ingot_arena_print(&c->diagram.figure->arena, &line.label, error, "%s",
                                c->name.size ? c->name.data : "no solid"));
    size_t twin = 0;
    while (twin < *count && strcmp(layers[twin].label, line.label) != 0) twin++;
    line.colour = twin < *count            ? layers[twin].colour
                  : step->solid_count == 1 ? ingot_plot_phase_colour(line.label)
                                           : mixtures[mixture_count++ % INGOT_COUNT(mixtures)];
    layers[(*count)++] = line;
  }
  return INGOT_OK;
}

static ingot_status draw_segregation(casting *c, const double *solid, const char *title,
                                     ingot_error *error) {
  ingot_arena *arena = &c->diagram.figure->arena;
  const ingot_calphad_scheil_path *path = &c->path;
  ingot_plot_layer layers[INGOT_CALPHAD_MAX_ELEMENTS];
  /* A step's solid lies between the fractions before and after it. */
  const size_t count = path->count + 1;
  double *middles;
  INGOT_ALLOCATE(arena, middles, count);
  for (size_t i = 1; i < count; i++)
    middles[i] = (solid[i - 1] + solid[i < path->count ? i : i - 1]) / 2;
  for (int e = 0; e < path->subsystem.count; e++) {
    double *percent;
    INGOT_ALLOCATE(arena, percent, count);
    for (size_t i = 0; i < count; i++)
      percent[i] = 100 * path->steps[i < path->count ? i : i - 1].solid_x[e];
    layers[e] = (ingot_plot_layer){
        .kind = INGOT_PLOT_LINE, .count = count, .x = middles, .y = percent, .colour = e};
    const char *name = c->diagram.setup.database->elements[path->subsystem.elements[e]];
    INGOT_TRY(ingot_arena_print(arena, &layers[e].label, error, "%c%c", name[0],
                                tolower((unsigned char)name[1])));
  }
  const ingot_plot_panel panel = {.title = title,
                                  .layers = layers,
                                  .layer_count = (size_t)path->subsystem.count,
                                  .x = {.label = SOLID_LABEL, .low = 0, .high = 1},
                                  .y.label = "Solid that freezes (at.%)",
                                  .height = 160};
  return ingot_figure_add(c->diagram.figure, panel, error);
}

static ingot_status draw_alloy(casting *c, uint64_t row, ingot_error *error) {
  ingot_figure *figure = c->diagram.figure;
  const ingot_calphad_setup *setup = &c->diagram.setup;
  const char *step = ingot_result_note(figure->result, "option_cooling-step");
  const ingot_calphad_cooling cooling = {.step = step ? strtod(step, NULL) : 0};
  INGOT_TRY(ingot_calphad_diagram_take_row(&c->diagram, row, error));
  INGOT_TRY(ingot_calphad_scheil(setup->engine, setup->fractions, cooling, &c->path, error));
  double *solid, *temperatures;
  INGOT_ALLOCATE(&figure->arena, solid, c->path.count);
  INGOT_ALLOCATE(&figure->arena, temperatures, c->path.count);
  for (size_t i = 0; i < c->path.count; i++) {
    solid[i] = 1 - c->path.steps[i].melt;
    temperatures[i] = c->path.steps[i].temperature;
  }
  ingot_plot_layer layers[MOST_STAGES + 1];
  ingot_plot_panel panel = {.layers = layers,
                            .x = {.label = SOLID_LABEL, .low = 0, .high = 1},
                            .y.label = INGOT_CALPHAD_TEMPERATURE_LABEL,
                            .height = 160};
  INGOT_TRY(ingot_figure_alloy(figure, row, &panel.title, error));
  INGOT_TRY(make_stage_lines(c, solid, temperatures, layers, &panel.layer_count, error));
  INGOT_TRY(make_lever_line(c, &layers[panel.layer_count++], error));
  INGOT_TRY(ingot_figure_add(figure, panel, error));
  return draw_segregation(c, solid, panel.title, error);
}

static ingot_status draw_path(ingot_figure *figure, ingot_error *error) {
  static const char *const columns[] = {"liquidus_k", "t50_k", "t90_k", "t99_k", "solidus_k"};
  ingot_plot_layer layers[INGOT_COUNT(columns)];
  for (size_t k = 0; k < INGOT_COUNT(columns); k++) {
    ingot_quantity quantity;
    ingot_samples_legend legend = {0};
    ingot_series line[INGOT_MAX_SERIES];
    double step;
    INGOT_TRY(ingot_figure_quantity(figure, columns[k], &quantity, error));
    INGOT_TRY(ingot_samples_gather(figure, &quantity, &legend, line, &step, error));
    for (size_t i = 0; i < line->count; i++) line->x[i] *= 100;
    const bool last = k + 1 == INGOT_COUNT(columns);
    layers[k] = (ingot_plot_layer){.kind = INGOT_PLOT_LINE,
                                   .label = quantity.value->label,
                                   .count = line->count,
                                   .x = line->x,
                                   .y = line->value,
                                   .colour = last ? INGOT_PLOT_BLACK : (int)k,
                                   .dashed = last};
  }
  ingot_plot_panel panel = {.layers = layers,
                            .layer_count = INGOT_COUNT(layers),
                            .y.label = INGOT_CALPHAD_TEMPERATURE_LABEL};
  INGOT_TRY(ingot_figure_path_label(figure, &panel.x.label, error));
  return ingot_figure_add(figure, panel, error);
}

ingot_status ingot_solidify_draw(ingot_figure *figure, ingot_error *error) {
  const uint64_t rows = ingot_result_row_count(figure->result);
  if (rows == ingot_result_failed_count(figure->result)) return INGOT_OK;
  if (ingot_figure_space_is(figure, "ternary")) return ingot_solidify_draw_surface(figure, error);
  if (ingot_figure_space_is(figure, "path")) return draw_path(figure, error);
  if (rows > MOST_ALLOYS) return INGOT_OK;
  INGOT_SCOPED(release) casting c = {.diagram.figure = figure};
  INGOT_TRY(ingot_calphad_diagram_open(&c.diagram, error));
  for (uint64_t row = 0; row < rows && c.diagram.is_open; row++) {
    double liquidus;
    INGOT_TRY(ingot_result_numbers(figure->result, "liquidus_k", row, 1, &liquidus, error));
    if (!isnan(liquidus)) INGOT_TRY(draw_alloy(&c, row, error));
    figure->columns = 2;
  }
  return INGOT_OK;
}
