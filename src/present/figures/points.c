/* Measured points from a table, drawn on top of a figure (docs/guide/plots.md). */
#include "base/amount.h"
#include "base/text.h"
#include "base/units.h"
#include "chem/formula.h"
#include "io/sheet.h"
#include "present/figures/adjust.h"
#include "present/figures/plane.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_AXES = 3, MOST_GROUPS = 10, MOST_POINTS = 100000 };

typedef struct {
  ingot_figure *figure;
  ingot_sheet sheet;
  int alloy, group;       /* columns, or -1 */
  bool *is_free;          /* [column]: holds numbers, and has no axis yet */
  int numbers[MOST_AXES]; /* the column for each axis, or -1 */
  ingot_figure_plane plane;
  size_t left_out;
} source;

static void release(source *s) {
  ingot_sheet_free(&s->sheet);
}

static bool is_alloy(const char *text) {
  ingot_composition alloy;
  ingot_error unused;
  return ingot_formula_read(text, INGOT_UNITS_UNSTATED, &alloy, &unused) == INGOT_OK;
}

/* The first row with a cell in that column, and whether at least half of its cells are numbers. */
static bool holds_numbers(const ingot_sheet *sheet, size_t column, size_t *first) {
  size_t filled = 0;
  size_t numbers = 0;
  *first = sheet->row_count;
  for (size_t row = 0; row < sheet->row_count; row++) {
    const char *text = ingot_sheet_text(sheet, row, column);
    double unused;
    if (!*text) continue;
    if (!filled++) *first = row;
    numbers += !isnan(ingot_sheet_number(sheet, row, column)) || ingot_sheet_decimal(text, &unused);
  }
  return filled && 2 * numbers >= filled;
}

static ingot_status find_columns(source *s, ingot_error *error) {
  const ingot_sheet *sheet = &s->sheet;
  INGOT_REQUIRE(sheet->row_count && sheet->row_count <= MOST_POINTS, INGOT_BAD_INPUT,
                "the table must have a header and 1 to %d rows", MOST_POINTS);
  s->alloy = ingot_sheet_find(sheet, "alloy");
  s->group = -1;
  INGOT_ALLOCATE(&s->figure->arena, s->is_free, sheet->column_count);
  for (size_t column = 0; column < sheet->column_count; column++) {
    if ((int)column == s->alloy) continue;
    size_t row;
    s->is_free[column] = holds_numbers(sheet, column, &row);
    if (s->is_free[column] || row == sheet->row_count) continue;
    if (s->alloy < 0 && !column && is_alloy(ingot_sheet_text(sheet, row, column)))
      s->alloy = 0;
    else if (s->group < 0)
      s->group = (int)column;
  }
  return INGOT_OK;
}

/* Whether a heading has the unit that ends an axis's label, or without one all of the label. */
static bool suits(const char *heading, const char *label) {
  if (ingot_unit_of_heading("K", label)) return ingot_unit_of_heading("K", heading);
  const char *open = strrchr(label, '(');
  const char *word = open ? open + 1 : label;
  return ingot_text_holds_word(heading, word, strcspn(word, ")"));
}

/* The only free column that suits the label, or -1. */
static int find_suitable(const source *s, const char *label) {
  int found = -1;
  for (size_t column = 0; label && column < s->sheet.column_count; column++) {
    if (!s->is_free[column] || !suits(s->sheet.names[column], label)) continue;
    if (found >= 0) return -1;
    found = (int)column;
  }
  return found;
}

/* An axis takes the column that its heading gives it. The others take what is left, in order. */
static ingot_status choose_numbers(source *s, const char *const *labels, int count,
                                   ingot_error *error) {
  bool guessed = false;
  for (int n = 0; n < MOST_AXES; n++) {
    s->numbers[n] = n < count ? find_suitable(s, labels[n]) : -1;
    if (s->numbers[n] >= 0) s->is_free[s->numbers[n]] = false;
  }
  int n = 0;
  for (size_t column = 0; column < s->sheet.column_count; column++) {
    if (!s->is_free[column]) continue;
    while (n < count && s->numbers[n] >= 0) n++;
    INGOT_REQUIRE(n < count || !guessed, INGOT_BAD_INPUT,
                  "'%.40s' is one column of numbers too many; remove those that are not drawn, or "
                  "give the others their axes' units",
                  s->sheet.names[column]);
    if (n == count) break;
    s->numbers[n] = (int)column;
    guessed = true;
  }
  return INGOT_OK;
}

static ingot_status assign_axes(source *s, const ingot_plot_panel *panel, ingot_error *error) {
  const char *const axes[] = {panel->x.label, panel->y.label};
  if (s->alloy < 0)
    return panel->corners[0] ? choose_numbers(s, panel->corners, 3, error)
                             : choose_numbers(s, axes, 2, error);
  if (!panel->corners[0]) return choose_numbers(s, &panel->y.label, 1, error);
  return choose_numbers(s, &panel->scale.label, panel->scale.label ? 1 : 0, error);
}

static ingot_status read_components(source *s, ingot_error *error) {
  INGOT_REQUIRE(ingot_figure_component_count(s->figure), INGOT_BAD_INPUT,
                "alloys have a place only on a path or a ternary; give two columns of numbers");
  return ingot_figure_plane_read(s->figure, &s->plane, error);
}

/* The row's n-th number, for the axis with that label. A temperature whose heading has a unit is
 * converted to the axis's. */
static ingot_status read_number(const source *s, size_t row, int n, const char *label,
                                double *value, ingot_error *error) {
  INGOT_REQUIRE(s->numbers[n] >= 0, INGOT_BAD_INPUT, "no column of numbers is left for %s",
                label ? label : "the third component");
  const size_t column = (size_t)s->numbers[n];
  const char *text = ingot_sheet_text(&s->sheet, row, column);
  *value = ingot_sheet_number(&s->sheet, row, column);
  INGOT_REQUIRE(!isnan(*value) || !*text, INGOT_BAD_INPUT, "'%s' cannot be read as a number", text);
  const ingot_unit *given = ingot_unit_of_heading("K", s->sheet.names[column]);
  const ingot_unit *drawn = label ? ingot_unit_of_heading("K", label) : NULL;
  if (given && drawn) *value = ingot_unit_to_base(given, *value) - drawn->offset;
  return INGOT_OK;
}

/* Sets the row's x, y and the value that colours it. */
static ingot_status place_row(source *s, const ingot_plot_panel *panel, size_t row, double point[3],
                              ingot_error *error) {
  const bool ternary = panel->corners[0];
  point[2] = NAN;
  if (s->alloy < 0) {
    INGOT_TRY(read_number(s, row, 1, panel->y.label, &point[1], error));
    INGOT_TRY(read_number(s, row, 0, panel->x.label, &point[0], error));
    if (!ternary) return INGOT_OK;
    double third;
    INGOT_TRY(read_number(s, row, 2, NULL, &third, error));
    const double total = point[0] + point[1] + third;
    point[0] = point[1] / total;
    point[1] = third / total;
    return INGOT_OK;
  }
  ingot_composition alloy;
  INGOT_TRY(ingot_formula_read(ingot_sheet_text(&s->sheet, row, (size_t)s->alloy),
                               INGOT_UNITS_UNSTATED, &alloy, error));
  if (!ingot_figure_plane_place(&s->plane, &alloy, &point[0], &point[1])) {
    point[0] = NAN;
    s->left_out++;
  }
  if (!ternary) {
    point[0] *= 100;
    return read_number(s, row, 0, panel->y.label, &point[1], error);
  }
  if (s->numbers[0] < 0 || !panel->scale.label) return INGOT_OK;
  return read_number(s, row, 0, panel->scale.label, &point[2], error);
}

/* The layer of the row's group, which is added if it is new. */
static ingot_status find_layer(const source *s, size_t row, ingot_plot_layer *layers, size_t *count,
                               ingot_plot_layer **layer, ingot_error *error) {
  const char *name = s->group < 0 ? "" : ingot_sheet_text(&s->sheet, row, (size_t)s->group);
  if (!*name) name = "measured";
  for (*layer = layers; *layer < layers + *count; ++*layer)
    if (!strcasecmp((*layer)->label, name)) return INGOT_OK;
  INGOT_REQUIRE(*count < MOST_GROUPS, INGOT_BAD_INPUT,
                "the column %s has more groups than the %d markers", s->sheet.names[s->group],
                MOST_GROUPS);
  ingot_arena *arena = &s->figure->arena;
  double *values;
  INGOT_ALLOCATE(arena, values, 3 * s->sheet.row_count);
  **layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                               .x = values,
                               .y = values + s->sheet.row_count,
                               .value = values + 2 * s->sheet.row_count,
                               .colour = INGOT_PLOT_BLACK,
                               .marker = *count % INGOT_PLOT_MARKER_COUNT,
                               .size = 5,
                               .hollow = *count >= INGOT_PLOT_MARKER_COUNT};
  ++*count;
  return ingot_arena_print(arena, &(*layer)->label, error, "%s", name);
}

static ingot_status add_to_panel(source *s, ingot_plot_panel *panel, ingot_error *error) {
  ingot_plot_layer *layers;
  INGOT_ALLOCATE(&s->figure->arena, layers, panel->layer_count + MOST_GROUPS);
  for (size_t k = 0; k < panel->layer_count; k++) layers[k] = panel->layers[k];
  ingot_plot_layer *added = layers + panel->layer_count;
  size_t count = 0;
  bool coloured = false;
  s->left_out = 0;
  for (size_t row = 0; row < s->sheet.row_count; row++) {
    double point[3];
    ingot_plot_layer *layer;
    INGOT_TRY_AT(place_row(s, panel, row, point, error), "line %zu",
                 ingot_sheet_line(&s->sheet, row));
    if (isnan(point[0] + point[1])) continue;
    INGOT_TRY(find_layer(s, row, added, &count, &layer, error));
    for (size_t i = 0; i < 3; i++)
      ((double *)layer->x)[i * s->sheet.row_count + layer->count] = point[i];
    layer->count++;
    coloured = coloured || !isnan(point[2]);
  }
  for (size_t k = 0; k < count && !coloured; k++) added[k].value = NULL;
  panel->layers = layers;
  panel->layer_count += count;
  return INGOT_OK;
}

static bool same_label(const char *a, const char *b) {
  return a && b ? !strcmp(a, b) : a == b;
}

/* The points go into the first panel, and into the others that have its axes. */
ingot_status ingot_figure_add_points(ingot_figure *figure, const char *path, ingot_error *error) {
  INGOT_SCOPED(release) source s = {.figure = figure};
  INGOT_TRY(ingot_sheet_load(path, &s.sheet, error));
  INGOT_TRY_AT(find_columns(&s, error), "%s", path);
  if (s.alloy >= 0) INGOT_TRY_AT(read_components(&s, error), "%s", path);
  ingot_plot_panel *panels = ingot_figure_panels(figure);
  INGOT_TRY_AT(assign_axes(&s, panels, error), "%s", path);
  for (size_t i = 0; i < ingot_figure_panel_count(figure); i++)
    if (same_label(panels[i].x.label, panels[0].x.label) &&
        same_label(panels[i].y.label, panels[0].y.label) &&
        same_label(panels[i].scale.label, panels[0].scale.label))
      INGOT_TRY_AT(add_to_panel(&s, &panels[i], error), "%s", path);
  INGOT_REQUIRE(s.left_out < s.sheet.row_count, INGOT_BAD_INPUT,
                "%s: none of its alloys is within 1 at.%% of what the picture shows", path);
  if (!s.left_out) return INGOT_OK;
  return ingot_figure_remark(figure, error,
                             "Not drawn: %zu of %zu measured alloys, of other compositions",
                             s.left_out, s.sheet.row_count);
}
