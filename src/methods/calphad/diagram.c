#include "methods/calphad/diagram.h"

#include "chem/elements.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double boundary_width = 0.7; /* points */

static ingot_status place_element(const ingot_calphad_diagram *diagram, const char *symbol,
                                  double fraction, double *fractions, ingot_error *error) {
  const int element = ingot_tdb_find_element(diagram->setup.database, symbol);
  INGOT_REQUIRE(element >= 0 || fraction == 0, INGOT_BAD_INPUT, "the database lacks the element %s",
                symbol);
  if (element >= 0) fractions[element] = fraction;
  return INGOT_OK;
}

static ingot_status read_components(ingot_calphad_diagram *diagram, ingot_error *error) {
  ingot_figure *figure = diagram->figure;
  const int count = ingot_figure_component_count(figure);
  diagram->elemental = true;
  for (int i = 0; i < 3; i++) {
    INGOT_ALLOCATE(&figure->arena, diagram->components[i], diagram->setup.database->element_count);
    if (i >= count) continue;
    ingot_composition alloy;
    INGOT_TRY(ingot_figure_component_alloy(figure, i + 1, &alloy, error));
    diagram->elemental = diagram->elemental && alloy.element_count == 1;
    for (int k = 0; k < alloy.element_count; k++)
      INGOT_TRY(place_element(diagram, ingot_element_symbol(alloy.elements[k]), alloy.fractions[k],
                              diagram->components[i], error));
  }
  return INGOT_OK;
}

static ingot_status remark_on_domain(ingot_figure *figure, ingot_error *error) {
  double range[2];
  if (!ingot_figure_column(figure, "in_domain")) return INGOT_OK;
  INGOT_TRY(ingot_figure_range(figure, "in_domain", range, error));
  if (range[0] != 0) return INGOT_OK;
  return ingot_figure_remark(figure, error, "%s of the alloys are outside the database's domain",
                             range[1] == 0 ? "All" : "Some");
}

ingot_status ingot_calphad_diagram_open(ingot_calphad_diagram *diagram, ingot_error *error) {
  ingot_figure *figure = diagram->figure;
  ingot_error why;
  if (ingot_calphad_setup_reopen(ingot_result_notes(figure->result), &diagram->setup, &why) !=
      INGOT_OK)
    return ingot_figure_remark(figure, error, "Drawn from the rows alone (%s)", why.message);
  diagram->is_open = true;
  INGOT_TRY(remark_on_domain(figure, error));
  return read_components(diagram, error);
}

void ingot_calphad_diagram_free(ingot_calphad_diagram *diagram) {
  ingot_calphad_setup_free(&diagram->setup);
  ingot_buffer_free(&diagram->names);
}

void ingot_calphad_diagram_mix(const ingot_calphad_diagram *diagram, const double shares[2],
                               double *fractions) {
  double *const *components = diagram->components;
  for (int e = 0; e < diagram->setup.database->element_count; e++)
    fractions[e] = (1 - shares[0] - shares[1]) * components[0][e] + shares[0] * components[1][e] +
                   shares[1] * components[2][e];
}

ingot_status ingot_calphad_diagram_take_row(ingot_calphad_diagram *diagram, uint64_t row,
                                            ingot_error *error) {
  const ingot_result *result = diagram->figure->result;
  double *fractions = diagram->setup.fractions;
  memset(fractions, 0, diagram->setup.database->element_count * sizeof *fractions);
  size_t count;
  const ingot_column *columns = ingot_result_columns(result, &count);
  for (const ingot_column *column = columns; column < columns + count; column++) {
    if (column->role != INGOT_ROLE_COMPOSITION || strncmp(column->name, "x_", 2) != 0) continue;
    double fraction;
    INGOT_TRY(ingot_result_numbers(result, column->name, row, 1, &fraction, error));
    INGOT_TRY(place_element(diagram, column->name + 2, fraction, fractions, error));
  }
  return INGOT_OK;
}

ingot_status ingot_calphad_diagram_field(ingot_calphad_diagram *diagram, const char *name,
                                         int *field, ingot_error *error) {
  const char *const *names = (const char *const *)diagram->names.data;
  for (*field = 0; (size_t)*field < diagram->names.size / sizeof *names; ++*field)
    if (!strcmp(names[*field], name)) return INGOT_OK;
  const char *copy;
  INGOT_TRY(ingot_arena_print(&diagram->figure->arena, &copy, error, "%s", name));
  return ingot_buffer_append(&diagram->names, &copy, sizeof copy, error);
}

/* Points under construction, stretched from the unit square. */
typedef struct {
  const double (*ranges)[2];
  double *x, *y;
  size_t count;
} pen;

/* NULL lifts the pen. */
static void put(pen *p, const double *at) {
  p->x[p->count] = at ? p->ranges[0][0] + at[0] * (p->ranges[0][1] - p->ranges[0][0]) : NAN;
  p->y[p->count] = at ? p->ranges[1][0] + at[1] * (p->ranges[1][1] - p->ranges[1][0]) : NAN;
  p->count++;
}

static ingot_status add_fields(ingot_calphad_diagram *diagram, const ingot_calphad_map *map, pen p,
                               ingot_buffer *layers, ingot_error *error) {
  ingot_arena *arena = &diagram->figure->arena;
  const ingot_calphad_vertex *vertices = (const ingot_calphad_vertex *)map->polygons.data;
  const size_t count = map->polygons.size / sizeof *vertices;
  double *fields;
  const char **names;
  INGOT_ALLOCATE(arena, p.x, count);
  INGOT_ALLOCATE(arena, p.y, count);
  INGOT_ALLOCATE(arena, fields, count);
  INGOT_ALLOCATE(arena, names, diagram->names.size / sizeof *names);
  memcpy(names, diagram->names.data, diagram->names.size);
  for (size_t i = 0; i < count; i++) {
    fields[i] = vertices[i].field < 0 ? NAN : (double)vertices[i].field;
    put(&p, vertices[i].field < 0 ? NULL : vertices[i].at);
  }
  const ingot_plot_layer layer = {.kind = INGOT_PLOT_FIELDS,
                                  .count = count,
                                  .x = p.x,
                                  .y = p.y,
                                  .value = fields,
                                  .texts = names,
                                  .text_count = diagram->names.size / sizeof *names};
  return ingot_buffer_append(layers, &layer, sizeof layer, error);
}

static int compare_segments(const void *left, const void *right) {
  const ingot_calphad_segment *a = left;
  const ingot_calphad_segment *b = right;
  if (a->left != b->left) return a->left - b->left;
  if (a->right != b->right) return a->right - b->right;
  const int axis = a->from[0] == b->from[0];
  return (a->from[axis] > b->from[axis]) - (a->from[axis] < b->from[axis]);
}

/* The first segment that begins at `place` or, if `ending`, ends there; `count` for none. */
static size_t find_segment(const ingot_calphad_segment *segments, size_t count, const double *place,
                           bool ending) {
  for (size_t i = 0; i < count; i++) {
    const double *end = ending ? segments[i].to : segments[i].from;
    if (end[0] == place[0] && end[1] == place[1]) return i;
  }
  return count;
}

/* Joins segments into lines, which start at loose ends while there are any. Uses them up. */
static void join(ingot_calphad_segment *segments, size_t count, pen *p) {
  while (count) {
    size_t next = 0;
    while (next + 1 < count && find_segment(segments, count, segments[next].from, true) < count)
      next++;
    put(p, segments[next].from);
    while (next < count) {
      const ingot_calphad_segment taken = segments[next];
      segments[next] = segments[--count];
      put(p, taken.to);
      next = find_segment(segments, count, taken.to, false);
    }
    put(p, NULL);
  }
}

ingot_status ingot_calphad_diagram_add_layers(ingot_calphad_diagram *diagram,
                                              ingot_calphad_map *map, const double ranges[2][2],
                                              ingot_buffer *layers, ingot_error *error) {
  ingot_arena *arena = &diagram->figure->arena;
  INGOT_TRY(add_fields(diagram, map, (pen){.ranges = ranges}, layers, error));
  const char *const *names = (const char *const *)diagram->names.data;
  ingot_calphad_segment *segments = (ingot_calphad_segment *)map->segments.data;
  const size_t count = map->segments.size / sizeof *segments;
  if (count) qsort(segments, count, sizeof *segments, compare_segments);
  for (size_t first = 0, end = 0; first < count; first = end) {
    const ingot_calphad_segment pair = segments[first];
    while (end < count && segments[end].left == pair.left && segments[end].right == pair.right)
      end++;
    pen p = {.ranges = ranges};
    INGOT_ALLOCATE(arena, p.x, 3 * (end - first));
    INGOT_ALLOCATE(arena, p.y, 3 * (end - first));
    join(segments + first, end - first, &p);
    ingot_plot_layer line = {.kind = INGOT_PLOT_LINE,
                             .count = p.count,
                             .x = p.x,
                             .y = p.y,
                             .colour = INGOT_PLOT_BLACK,
                             .size = boundary_width,
                             .unlisted = true};
    INGOT_TRY(ingot_arena_print(arena, &line.label, error, "%s | %s", names[pair.left],
                                names[pair.right]));
    INGOT_TRY(ingot_buffer_append(layers, &line, sizeof line, error));
  }
  return INGOT_OK;
}
