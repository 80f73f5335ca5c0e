/* Vertical sections (binary diagrams and isopleths) and isothermal sections. */
#include "methods/calphad/diagram.h"
#include "methods/calphad/words.h"
#include "physics/calphad/trace.h"

#include <math.h>
#include <string.h>

enum { TIE_LINE_TRIALS = 90 }; /* along an edge of the triangle */

static const double tie_line_gap = 0.03;  /* between their middles, in edges of the triangle */
static const double tie_line_width = 0.3; /* points */

typedef struct {
  ingot_calphad_diagram *diagram;
  double ranges[2][2]; /* of the shares and the temperature; an isothermal section has one */
  ingot_calphad_map map;
  ingot_buffer layers, name;
  double *ends[2]; /* the alloys of the line at hand */

  /* That line. */
  const double *from, *to;
  ingot_buffer *vertices;
} section;

static void release(section *s) {
  ingot_calphad_map_free(&s->map);
  ingot_buffer_free(&s->layers);
  ingot_buffer_free(&s->name);
}

/* As a diagram is labelled: the melt first, and called L. */
static ingot_status name_field(section *s, const ingot_calphad_equilibrium *equilibrium,
                               ingot_error *error) {
  const ingot_tdb *database = s->diagram->setup.database;
  ingot_buffer_clear(&s->name);
  for (int rest = 0; rest < 2; rest++)
    for (int k = 0; k < equilibrium->set_count; k++) {
      const ingot_calphad_stable_set *set = &equilibrium->sets[k];
      const bool melt = !strcmp(database->phases[set->phase].name, "LIQUID");
      if (melt && !rest)
        INGOT_TRY(ingot_buffer_print(&s->name, error, "%sL", s->name.size ? " + " : ""));
      if (!melt && rest)
        INGOT_TRY(ingot_calphad_append_name(database, set->phase, set->unordered, " + ", &s->name,
                                            error));
    }
  return INGOT_OK;
}

static ingot_status note_crossing(void *context, double position, bool crossed,
                                  const ingot_calphad_equilibrium *equilibrium,
                                  ingot_error *error) {
  section *s = context;
  if (position > 0 && !crossed) return INGOT_OK;
  ingot_calphad_vertex vertex;
  for (int axis = 0; axis < 2; axis++)
    vertex.at[axis] = s->from[axis] + position * (s->to[axis] - s->from[axis]);
  INGOT_TRY(name_field(s, equilibrium, error));
  INGOT_TRY(ingot_calphad_diagram_field(s->diagram, s->name.data, &vertex.field, error));
  return ingot_buffer_append(s->vertices, &vertex, sizeof vertex, error);
}

static double stretch(const double range[2], double share) {
  return range[0] + share * (range[1] - range[0]);
}

static ingot_status cut(void *context, const double from[2], const double to[2],
                        ingot_buffer *vertices, ingot_error *error) {
  section *s = context;
  ingot_calphad_line line = {.fractions = {s->ends[0], s->ends[1]}, .fine = s->diagram->elemental};
  for (int end = 0; end < 2; end++) {
    const double *at = end ? to : from;
    const double shares[] = {stretch(s->ranges[0], at[0]), s->map.triangle ? at[1] : 0};
    ingot_calphad_diagram_mix(s->diagram, shares, s->ends[end]);
    line.temperatures[end] = stretch(s->ranges[1], at[1]);
  }
  s->from = from;
  s->to = to;
  s->vertices = vertices;
  return ingot_calphad_trace(s->diagram->setup.engine, &line, note_crossing, s, error);
}

static ingot_status map_fields(section *s, const double axes[2][2], ingot_error *error) {
  for (int end = 0; end < 2; end++)
    INGOT_ALLOCATE(&s->diagram->figure->arena, s->ends[end],
                   s->diagram->setup.database->element_count);
  s->map.cut = cut;
  s->map.context = s;
  INGOT_TRY_AT(ingot_calphad_map_make(&s->map, error), "a boundary of the diagram");
  return ingot_calphad_diagram_add_layers(s->diagram, &s->map, axes, &s->layers, error);
}

static ingot_status add_panel(const section *s, ingot_plot_panel panel, ingot_error *error) {
  panel.layers = (const ingot_plot_layer *)s->layers.data;
  panel.layer_count = s->layers.size / sizeof *panel.layers;
  return ingot_figure_add(s->diagram->figure, panel, error);
}

ingot_status ingot_calphad_draw_isopleth(ingot_calphad_diagram *diagram,
                                         const double temperatures[2], ingot_error *error) {
  INGOT_SCOPED(release)
  section s = {.diagram = diagram, .ranges[1] = {temperatures[0], temperatures[1]}};
  INGOT_TRY(ingot_figure_range(diagram->figure, "share_2", s.ranges[0], error));
  if (!(s.ranges[0][0] < s.ranges[0][1] && temperatures[0] < temperatures[1])) return INGOT_OK;
  const double axes[2][2] = {{100 * s.ranges[0][0], 100 * s.ranges[0][1]},
                             {temperatures[0], temperatures[1]}};
  INGOT_TRY(map_fields(&s, axes, error));
  ingot_plot_panel panel = {
      .x = {.low = axes[0][0], .high = axes[0][1]},
      .y = {.label = INGOT_CALPHAD_TEMPERATURE_LABEL, .low = axes[1][0], .high = axes[1][1]},
      .width = 300,
      .height = 250};
  INGOT_TRY(ingot_figure_path_label(diagram->figure, &panel.x.label, error));
  return add_panel(&s, panel, error);
}

/* The shares of the second and the third element in a set. */
static void place_set(const ingot_calphad_diagram *diagram,
                      const ingot_calphad_equilibrium *equilibrium, int k, double *x, double *y) {
  *x = 0;
  *y = 0;
  for (int e = 0; e < equilibrium->subsystem.count; e++) {
    const int element = equilibrium->subsystem.elements[e];
    *x += diagram->components[1][element] * equilibrium->sets[k].x[e];
    *y += diagram->components[2][element] * equilibrium->sets[k].x[e];
  }
}

/* Whether the middle of the last of `count` tie lines is well away from those of the others. */
static bool stands_clear(const double *x, const double *y, size_t count) {
  const size_t last = 3 * (count - 1);
  for (size_t i = 0; i < last; i += 3) {
    const double dx = (x[i] + x[i + 1] - x[last] - x[last + 1]) / 2;
    const double dy = (y[i] + y[i + 1] - y[last] - y[last + 1]) / 2;
    if (dx * dx + dx * dy + dy * dy < tie_line_gap * tie_line_gap) return false;
  }
  return true;
}

/* Tries alloys all over the triangle, and keeps the tie lines that stand clear of earlier ones. */
static ingot_status add_tie_lines(section *s, double temperature, ingot_error *error) {
  const ingot_calphad_diagram *diagram = s->diagram;
  double *x, *y;
  INGOT_ALLOCATE(&diagram->figure->arena, x, 3 * TIE_LINE_TRIALS * TIE_LINE_TRIALS);
  INGOT_ALLOCATE(&diagram->figure->arena, y, 3 * TIE_LINE_TRIALS * TIE_LINE_TRIALS);
  size_t count = 0;
  for (int i = 0; i < TIE_LINE_TRIALS; i++)
    for (int j = 0; i + j < TIE_LINE_TRIALS; j++) {
      const double shares[] = {(i + 0.31) / TIE_LINE_TRIALS, (j + 0.37) / TIE_LINE_TRIALS};
      ingot_calphad_equilibrium equilibrium;
      ingot_calphad_diagram_mix(diagram, shares, s->ends[0]);
      INGOT_TRY(ingot_calphad_continue(diagram->setup.engine, s->ends[0], temperature, &equilibrium,
                                       error));
      if (equilibrium.set_count != 2) continue;
      for (int k = 0; k < 2; k++)
        place_set(diagram, &equilibrium, k, &x[3 * count + k], &y[3 * count + k]);
      x[3 * count + 2] = NAN;
      count += stands_clear(x, y, count + 1);
    }
  const ingot_plot_layer layer = {.kind = INGOT_PLOT_LINE,
                                  .label = "tie line",
                                  .count = 3 * count,
                                  .x = x,
                                  .y = y,
                                  .colour = INGOT_PLOT_GREY,
                                  .size = tie_line_width,
                                  .unlisted = true};
  return ingot_buffer_append(&s->layers, &layer, sizeof layer, error);
}

ingot_status ingot_calphad_draw_section(ingot_calphad_diagram *diagram, double temperature,
                                        ingot_error *error) {
  ingot_figure *figure = diagram->figure;
  INGOT_SCOPED(release)
  section s = {
      .diagram = diagram, .ranges = {{0, 1}, {temperature, temperature}}, .map.triangle = true};
  INGOT_TRY(map_fields(&s, (const double[2][2]){{0, 1}, {0, 1}}, error));
  if (diagram->elemental)
    INGOT_TRY(add_tie_lines(&s, temperature, error));
  else
    INGOT_TRY(ingot_figure_remark(figure, error, "The tie lines do not lie in this section"));
  ingot_plot_panel panel = {.width = 320};
  INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "%.9g K", temperature));
  for (int corner = 0; corner < 3; corner++)
    INGOT_TRY(ingot_figure_component(figure, corner + 1, &panel.corners[corner], error));
  return add_panel(&s, panel, error);
}
