/* The figure of `ingot calphad`: a phase diagram or, from the column `phases`, the amounts of the
 * phases against temperature, along a path, or as a bar for each alloy. */
#include "methods/calphad/figure.h"
#include "methods/calphad/diagram.h"
#include "space/space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_ROWS = 150000,
  MOST_SETS = 64,
  MOST_PANELS = 12,
  MOST_BARS = 60,
  MOST_TEMPERATURES = 6
};
enum { ALLOY, STATUS, PHASES, TEMPERATURE, SHARE };

#define AMOUNT_LABEL "Phase fraction (of atoms)"

/* A composition set: a phase, and how many larger sets of it there are beside it. */
typedef struct {
  const char *name, *label;
  int rank;
  double *amounts; /* [row] */
} set;

typedef struct {
  ingot_figure *figure;
  ingot_table rows;
  int solidus; /* its column, with the liquidus after it; 0 at a single temperature */
  int set_count;
  set sets[MOST_SETS];
} equilibria;

/* The rows first, first + stride and so on. */
typedef struct {
  size_t first, stride, count;
} slice;

static void release(equilibria *all) {
  ingot_table_free(&all->rows);
}

static bool is_ok(const equilibria *all, size_t row) {
  return !strcmp(ingot_table_text(&all->rows, STATUS, row), "ok");
}

/* The sets of one phase are kept next to each other. */
static ingot_status add_amount(equilibria *all, const char *name, size_t length, size_t row,
                               ingot_error *error) {
  const double amount = strtod(name + length + 1, NULL);
  int place = all->set_count;
  int rank = 0;
  for (int k = 0; k < all->set_count; k++) {
    set *known = &all->sets[k];
    if (strncmp(known->name, name, length) != 0 || known->name[length]) continue;
    if (known->amounts[row] == 0) {
      known->amounts[row] = amount;
      return INGOT_OK;
    }
    place = k + 1;
    rank++;
  }
  INGOT_REQUIRE(all->set_count < MOST_SETS, INGOT_BAD_INPUT,
                "more than %d phases are too many to tell apart: choose a column with --show",
                MOST_SETS);
  ingot_arena *arena = &all->figure->arena;
  set *added = &all->sets[place];
  memmove(added + 1, added, (all->set_count++ - place) * sizeof *added);
  added->rank = rank;
  INGOT_TRY(ingot_arena_print(arena, &added->name, error, "%.*s", (int)length, name));
  added->label = added->name;
  if (rank)
    INGOT_TRY(ingot_arena_print(arena, &added->label, error, "%s #%d", added->name, rank + 1));
  INGOT_ALLOCATE(arena, added->amounts, all->rows.row_count);
  added->amounts[row] = amount;
  return INGOT_OK;
}

static ingot_status read_rows(equilibria *all, size_t count, ingot_error *error) {
  const ingot_figure *figure = all->figure;
  const char *names[7] = {"alloy", "status", "phases", "temperature_k"};
  int columns = SHARE;
  if (ingot_figure_space_is(figure, "path")) names[columns++] = "share_2";
  if (ingot_result_note(figure->result, "series_column")) {
    all->solidus = columns;
    names[columns++] = "solidus_k";
    names[columns++] = "liquidus_k";
  }
  for (int i = 0; i < columns; i++) {
    INGOT_TRY(ingot_result_select(figure->result, names[i], &all->rows, error));
    INGOT_REQUIRE((all->rows.columns[i].type == INGOT_TEXT) == (i < TEMPERATURE), INGOT_BAD_INPUT,
                  "the column %s has the wrong type", names[i]);
  }
  INGOT_TRY(ingot_result_read(figure->result, 0, count, &all->rows, error));
  for (size_t row = 0; row < count; row++)
    for (const char *at = ingot_table_text(&all->rows, PHASES, row); strchr(at, '=');) {
      INGOT_TRY(add_amount(all, at, strcspn(at, "="), row, error));
      at += strcspn(at, ";");
      at += *at == ';';
    }
  return INGOT_OK;
}

/* Copies a slice of a column. Failed rows are missing. */
static ingot_status extract(equilibria *all, const double *column, slice rows, double **values,
                            ingot_error *error) {
  INGOT_ALLOCATE(&all->figure->arena, *values, rows.count);
  for (size_t i = 0, row = rows.first; i < rows.count; i++, row += rows.stride)
    (*values)[i] = is_ok(all, row) ? column[row] : NAN;
  return INGOT_OK;
}

/* A line is drawn where its phase is present, and down to the zeros beside that. */
static void hide_absence(double *amounts, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!(amounts[i] > 0 || (i && amounts[i - 1] > 0) || (i + 1 < count && amounts[i + 1] > 0)))
      amounts[i] = NAN;
}

/* A layer like `pattern` for each set that occurs in the slice. */
static ingot_status add_set_layers(equilibria *all, slice rows, ingot_plot_layer pattern,
                                   ingot_plot_layer *layers, size_t *count, ingot_error *error) {
  for (const set *own = all->sets; own < all->sets + all->set_count; own++) {
    double *amounts;
    INGOT_TRY(extract(all, own->amounts, rows, &amounts, error));
    double most = 0;
    for (size_t i = 0; i < rows.count; i++) most = fmax(most, amounts[i]);
    if (most == 0) continue;
    const bool line = pattern.kind == INGOT_PLOT_LINE;
    if (line) hide_absence(amounts, rows.count);
    pattern.label = own->label;
    pattern.colour = ingot_plot_phase_colour(own->name);
    pattern.dashed = own->rank > 0;
    pattern.hatched = own->rank % 2 && !line;
    pattern.count = rows.count;
    pattern.y = amounts;
    layers[(*count)++] = pattern;
  }
  return INGOT_OK;
}

static ingot_status draw_steps(equilibria *all, slice rows, ingot_error *error) {
  ingot_figure *figure = all->figure;
  double *temperatures;
  INGOT_TRY(extract(all, ingot_table_numbers(&all->rows, TEMPERATURE), rows, &temperatures, error));
  ingot_plot_layer layers[MOST_SETS + 2];
  ingot_plot_panel panel = {.layers = layers,
                            .x.label = INGOT_CALPHAD_TEMPERATURE_LABEL,
                            .y = {.label = AMOUNT_LABEL, .low = 0, .high = 1.02}};
  const ingot_plot_layer line = {.kind = INGOT_PLOT_LINE, .x = temperatures, .size = 1.5};
  INGOT_TRY(add_set_layers(all, rows, line, layers, &panel.layer_count, error));
  if (!panel.layer_count) return INGOT_OK;
  for (int liquidus = 0; liquidus < 2; liquidus++) {
    double *at;
    INGOT_ALLOCATE(&figure->arena, at, 1);
    *at = ingot_table_numbers(&all->rows, all->solidus + liquidus)[rows.first];
    if (!(*at >= temperatures[0] && *at <= temperatures[rows.count - 1])) continue;
    ingot_plot_layer *rule = &layers[panel.layer_count++];
    *rule = (ingot_plot_layer){.kind = INGOT_PLOT_RULES,
                               .count = 1,
                               .x = at,
                               .colour = INGOT_PLOT_GREY,
                               .dashed = !liquidus};
    INGOT_TRY(ingot_arena_print(&figure->arena, &rule->label, error, "%s %.0f K",
                                liquidus ? "liquidus" : "solidus", *at));
  }
  INGOT_TRY(ingot_figure_alloy(figure, rows.first, &panel.title, error));
  return ingot_figure_add(figure, panel, error);
}

/* The rows of one alloy are those over which the temperature rises. */
static size_t count_steps(const equilibria *all, size_t first) {
  const double *temperatures = ingot_table_numbers(&all->rows, TEMPERATURE);
  size_t end = first + 1;
  while (
      end < all->rows.row_count && temperatures[end] > temperatures[end - 1] &&
      !strcmp(ingot_table_text(&all->rows, ALLOY, end), ingot_table_text(&all->rows, ALLOY, first)))
    end++;
  return end - first;
}

static ingot_status draw_alloys(equilibria *all, ingot_error *error) {
  slice rows = {.stride = 1};
  for (int panel = 0; panel < MOST_PANELS && rows.first < all->rows.row_count; panel++) {
    rows.count = count_steps(all, rows.first);
    INGOT_TRY(draw_steps(all, rows, error));
    rows.first += rows.count;
  }
  if (rows.first == ingot_result_row_count(all->figure->result)) return INGOT_OK;
  return ingot_figure_remark(all->figure, error, "Only the first %d alloys are drawn", MOST_PANELS);
}

/* Which of `count` temperatures gets panel i of `shown`. */
static size_t spread(size_t i, size_t shown, size_t count) {
  return i ? i * (count - 1) / (shown - 1) : 0;
}

static ingot_status count_panels(ingot_figure *figure, size_t count, size_t *shown,
                                 ingot_error *error) {
  *shown = count < MOST_TEMPERATURES ? count : MOST_TEMPERATURES;
  if (*shown == count) return INGOT_OK;
  return ingot_figure_remark(figure, error, "%zu of %zu temperatures are drawn", *shown, count);
}

static ingot_status draw_path(equilibria *all, size_t steps, ingot_error *error) {
  ingot_figure *figure = all->figure;
  slice rows = {.stride = steps, .count = all->rows.row_count / steps};
  double *shares;
  INGOT_ALLOCATE(&figure->arena, shares, rows.count);
  for (size_t i = 0; i < rows.count; i++)
    shares[i] = 100 * ingot_table_numbers(&all->rows, SHARE)[i * steps];
  size_t shown;
  INGOT_TRY(count_panels(figure, steps, &shown, error));
  for (size_t i = 0; i < shown; i++) {
    rows.first = spread(i, shown, steps);
    ingot_plot_layer layers[MOST_SETS];
    ingot_plot_panel panel = {.layers = layers, .y = {.label = AMOUNT_LABEL, .low = 0, .high = 1}};
    INGOT_TRY(ingot_figure_path_label(figure, &panel.x.label, error));
    INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "%.9g K",
                                ingot_table_numbers(&all->rows, TEMPERATURE)[rows.first]));
    INGOT_TRY(add_set_layers(all, rows, (ingot_plot_layer){.kind = INGOT_PLOT_STACK, .x = shares},
                             layers, &panel.layer_count, error));
    INGOT_TRY(ingot_figure_add(figure, panel, error));
  }
  return INGOT_OK;
}

static ingot_status draw_bars(equilibria *all, ingot_error *error) {
  ingot_figure *figure = all->figure;
  const size_t count = all->rows.row_count;
  ingot_plot_layer layers[MOST_SETS];
  ingot_plot_panel panel = {.layers = layers, .x = {.label = AMOUNT_LABEL, .low = 0, .high = 1}};
  ingot_plot_layer bar = {.kind = INGOT_PLOT_BARS, .size = 0.7, .sideways = true};
  INGOT_TRY(ingot_figure_name_rows(figure, &panel, &bar.x, error));
  INGOT_TRY(add_set_layers(all, (slice){.stride = 1, .count = count}, bar, layers,
                           &panel.layer_count, error));
  double *low;
  INGOT_ALLOCATE(&figure->arena, low, count);
  for (size_t k = 0; k < panel.layer_count; k++) {
    double *high;
    INGOT_ALLOCATE(&figure->arena, high, count);
    for (size_t row = 0; row < count; row++) high[row] = low[row] + layers[k].y[row];
    layers[k].low = low;
    layers[k].y = high;
    low = high;
  }
  double range[2];
  INGOT_TRY(ingot_figure_range(figure, "temperature_k", range, error));
  if (range[0] == range[1])
    INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "%.9g K", range[0]));
  return ingot_figure_add(figure, panel, error);
}

/* Adds no panel if the database is gone. `all` begins with the rows of one alloy. */
static ingot_status draw_diagrams(const equilibria *all, size_t steps, ingot_error *error) {
  ingot_figure *figure = all->figure;
  INGOT_SCOPED(ingot_calphad_diagram_free) ingot_calphad_diagram diagram = {.figure = figure};
  INGOT_TRY(ingot_calphad_diagram_open(&diagram, error));
  if (!diagram.is_open) return INGOT_OK;
  if (ingot_figure_space_is(figure, "path")) {
    double temperatures[2];
    INGOT_TRY(ingot_figure_range(figure, "temperature_k", temperatures, error));
    return ingot_calphad_draw_isopleth(&diagram, temperatures, error);
  }
  size_t shown;
  INGOT_TRY(count_panels(figure, steps, &shown, error));
  const double *temperatures = ingot_table_numbers(&all->rows, TEMPERATURE);
  for (size_t i = 0; i < shown; i++)
    INGOT_TRY(ingot_calphad_draw_section(&diagram, temperatures[spread(i, shown, steps)], error));
  return INGOT_OK;
}

ingot_status ingot_calphad_draw(ingot_figure *figure, ingot_error *error) {
  const uint64_t total = ingot_result_row_count(figure->result);
  if (total == ingot_result_failed_count(figure->result)) return INGOT_OK;
  const bool ternary = ingot_figure_space_is(figure, "ternary");
  const bool path = ingot_figure_space_is(figure, "path");
  const bool range = ingot_result_note(figure->result, "series_column");
  const bool named = ingot_space_is_listed(ingot_result_notes(figure->result));
  if (!ternary && !path && !(range && named) && total > MOST_BARS) return INGOT_OK;

  INGOT_SCOPED(release) equilibria all = {.figure = figure};
  INGOT_TRY(read_rows(&all, total < MOST_ROWS ? total : MOST_ROWS, error));
  const size_t steps = count_steps(&all, 0);
  if (ternary || (path && steps >= MOST_TEMPERATURES)) INGOT_TRY(draw_diagrams(&all, steps, error));
  if (figure->panels.size) return INGOT_OK;
  if (ternary) return ingot_calphad_draw_fields(figure, error);
  if (path) return total > MOST_ROWS || total % steps ? INGOT_OK : draw_path(&all, steps, error);
  return range ? draw_alloys(&all, error) : draw_bars(&all, error);
}
