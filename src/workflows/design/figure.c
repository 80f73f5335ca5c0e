/* A search: how it converged, its front, its finds' compositions, and where they lie. */
#include "workflows/design/figure.h"
#include "base/text.h"

#include "chem/elements.h"
#include "present/figures/composition_map.h"
#include "present/figures/figure.h"

#include <math.h>
#include <string.h>

enum { MOST_OBJECTIVES = 3, MOST_TRIALS = 2500, MOST_FINDS = 1000, MOST_BARS = 60 };

static const double width = 270;
static const double height = 200;

typedef struct {
  const char *name, *label;
  double sign; /* 1 if it is maximised, and else -1 */
  const double *trials;
} objective;

typedef struct {
  ingot_figure *figure;
  ingot_table finds; /* the first rows */
  bool misses;
  const char *label; /* of the finds */
  size_t objective_count, trial_count;
  objective objectives[MOST_OBJECTIVES];
  const double *evaluations, *violations;
} search;

static void release(search *self) {
  ingot_table_free(&self->finds);
}

static ingot_status read_history(search *self, const char *column, const double **values,
                                 ingot_error *error) {
  const char *name;
  ingot_array array;
  INGOT_TRY(ingot_arena_print(&self->figure->arena, &name, error, "history/%s", column));
  INGOT_TRY(ingot_result_read_array(self->figure->result, INGOT_NO_ROW, name, &self->figure->arena,
                                    &array, error));
  INGOT_REQUIRE(array.values && (!self->trial_count || array.shape[0] == self->trial_count),
                INGOT_BAD_INPUT, "the result lacks the history of %s", column);
  self->trial_count = array.shape[0];
  *values = array.values;
  return INGOT_OK;
}

static ingot_status read_search(search *self, const char *objectives, ingot_error *error) {
  ingot_figure *figure = self->figure;
  const uint64_t rows = ingot_result_row_count(figure->result);
  INGOT_TRY(ingot_result_read(figure->result, 0, rows < MOST_FINDS ? rows : MOST_FINDS,
                              &self->finds, error));
  self->misses = ingot_result_failed_count(figure->result) > 0;
  self->label = self->misses ? "nearest misses" : "finds";
  if (rows > MOST_FINDS)
    INGOT_TRY(ingot_figure_remark(figure, error, "The first %d finds are drawn", MOST_FINDS));
  INGOT_TRY(read_history(self, "evaluation", &self->evaluations, error));
  INGOT_TRY(read_history(self, "violation", &self->violations, error));
  const char **names;
  size_t count;
  INGOT_TRY(ingot_text_split(objectives, ',', &figure->arena, &names, &count, error));
  for (size_t k = 0; k < count && k < MOST_OBJECTIVES && *names[k]; k++) {
    objective *own = &self->objectives[self->objective_count++];
    ingot_quantity quantity;
    INGOT_TRY(ingot_figure_quantity(figure, names[k] + 1, &quantity, error));
    *own = (objective){
        .name = quantity.value->name, .label = quantity.label, .sign = *names[k] == '+' ? 1 : -1};
    INGOT_TRY(read_history(self, own->name, &own->trials, error));
  }
  return INGOT_OK;
}

/* Points at an even share of the trials that meet the requirements, or of all if none does. */
static ingot_status sample_trials(const search *self, const double *all_x, const double *all_y,
                                  double shift, ingot_plot_layer *layer, ingot_error *error) {
  size_t eligible = 0;
  size_t count = 0;
  for (size_t i = 0; i < self->trial_count; i++)
    eligible += self->misses || self->violations[i] == 0;
  double *x, *y;
  INGOT_ALLOCATE(&self->figure->arena, x, MOST_TRIALS);
  INGOT_ALLOCATE(&self->figure->arena, y, MOST_TRIALS);
  for (size_t i = 0, seen = 0; i < self->trial_count; i++) {
    if (!self->misses && self->violations[i] != 0) continue;
    if (seen++ * MOST_TRIALS < count * eligible) continue;
    x[count] = all_x[i] + shift;
    y[count++] = all_y[i];
  }
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                              .label = self->misses ? "trials" : "admissible trials",
                              .count = count,
                              .x = x,
                              .y = y,
                              .colour = INGOT_PLOT_GREY,
                              .size = 2};
  return INGOT_OK;
}

/* A staircase through the trials that were the best so far. */
static ingot_status trace_best(const search *self, const objective *own, ingot_plot_layer *layer,
                               ingot_error *error) {
  double *x, *y;
  size_t count = 0;
  INGOT_ALLOCATE(&self->figure->arena, x, 2 * self->trial_count);
  INGOT_ALLOCATE(&self->figure->arena, y, 2 * self->trial_count);
  const char *total = ingot_result_note(self->figure->result, "evaluations");
  double end = (double)self->trial_count;
  if (total) ingot_text_number(total, &end);
  for (size_t i = 0; i < self->trial_count; i++) {
    const double value = own->trials[i];
    if (!isfinite(value) || (!self->misses && self->violations[i] != 0) ||
        (count && own->sign * value <= own->sign * y[count - 1]))
      continue;
    if (count) x[count - 1] = self->evaluations[i] + 1;
    x[count] = self->evaluations[i] + 1;
    x[count + 1] = end;
    y[count] = y[count + 1] = value;
    count += 2;
  }
  *layer = (ingot_plot_layer){
      .kind = INGOT_PLOT_LINE, .label = "best so far", .count = count, .x = x, .y = y};
  return INGOT_OK;
}

static ingot_status draw_convergence(const search *self, const objective *own, ingot_error *error) {
  ingot_plot_layer layers[2];
  INGOT_TRY(sample_trials(self, self->evaluations, own->trials, 1, &layers[0], error));
  INGOT_TRY(trace_best(self, own, &layers[1], error));
  const bool distance = strcmp(own->name, "target_distance") == 0 && layers[1].count &&
                        layers[1].y[layers[1].count - 1] > 0;
  const ingot_plot_panel panel = {.title = "Convergence",
                                  .layers = layers,
                                  .layer_count = INGOT_COUNT(layers),
                                  .x = {.label = "Evaluations"},
                                  .y = {.label = own->label, .log = distance},
                                  .width = width,
                                  .height = height};
  return ingot_figure_add(self->figure, panel, error);
}

/* A column of the finds, in the figure's arena; missing where `confirmed` is not as wanted. */
static ingot_status read_finds(const search *self, const char *name, bool confirmed,
                               const double **copy, ingot_error *error) {
  const ingot_table *finds = &self->finds;
  const int verdict = ingot_table_find(finds, "confirmed");
  size_t column;
  double *values;
  INGOT_TRY(ingot_table_require(finds, name, &column, error));
  INGOT_ALLOCATE(&self->figure->arena, values, finds->row_count);
  for (size_t row = 0; row < finds->row_count; row++) {
    const bool good =
        !self->misses && (verdict < 0 || ingot_table_numbers(finds, (size_t)verdict)[row] != 0);
    values[row] = good == confirmed ? ingot_table_numbers(finds, column)[row] : NAN;
  }
  *copy = values;
  return INGOT_OK;
}

/* Only a result of format version 1 can have such finds. */
static bool has_unconfirmed(const ingot_table *finds) {
  const int verdict = ingot_table_find(finds, "confirmed");
  for (size_t row = 0; verdict >= 0 && row < finds->row_count; row++)
    if (ingot_table_numbers(finds, (size_t)verdict)[row] == 0) return true;
  return false;
}

static ingot_status draw_front(const search *self, const objective *across, const objective *up,
                               ingot_error *error) {
  const bool checked = has_unconfirmed(&self->finds) && !self->misses;
  ingot_plot_layer layers[3];
  size_t count = 1;
  INGOT_TRY(sample_trials(self, across->trials, up->trials, 0, &layers[0], error));
  for (int good = !self->misses; good >= (checked || self->misses ? 0 : 1); good--) {
    const char *label = !checked ? self->label : good ? "confirmed by CALPHAD" : "not confirmed";
    ingot_plot_layer *layer = &layers[count++];
    *layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                .label = label,
                                .count = self->finds.row_count,
                                .colour = 1,
                                .size = 5,
                                .hollow = !good};
    INGOT_TRY(read_finds(self, across->name, good, &layer->x, error));
    INGOT_TRY(read_finds(self, up->name, good, &layer->y, error));
  }
  const ingot_plot_panel panel = {.title = self->misses ? "Objectives" : "Pareto front",
                                  .layers = layers,
                                  .layer_count = count,
                                  .x = {.label = across->label},
                                  .y = {.label = up->label},
                                  .width = width,
                                  .height = height};
  return ingot_figure_add(self->figure, panel, error);
}

/* The atomic fractions follow the column `alloy`. */
static size_t count_elements(const ingot_table *finds) {
  size_t count = 0;
  while (1 + count < finds->column_count && strncmp(finds->columns[1 + count].name, "x_", 2) == 0)
    count++;
  return count;
}

static ingot_status draw_compositions(const search *self, ingot_error *error) {
  ingot_arena *arena = &self->figure->arena;
  const ingot_table *finds = &self->finds;
  const size_t elements = count_elements(finds);
  const size_t count = finds->row_count;
  ingot_plot_layer *layers;
  double *places, *edges, *shares; /* [element][find]; the edges start with zeros */
  INGOT_ALLOCATE(arena, layers, elements);
  INGOT_ALLOCATE(arena, places, count);
  INGOT_ALLOCATE(arena, edges, (elements + 1) * count);
  INGOT_ALLOCATE(arena, shares, elements * count);
  for (size_t row = 0; row < count; row++) places[row] = (double)row + 1;
  for (size_t e = 0; e < elements; e++) {
    double *low = edges + e * count;
    double *high = low + count;
    double *share = shares + e * count;
    for (size_t row = 0; row < count; row++) {
      share[row] = 100 * ingot_table_numbers(finds, 1 + e)[row];
      high[row] = low[row] + share[row];
    }
    layers[e] =
        count > MOST_BARS
            ? (ingot_plot_layer){.kind = INGOT_PLOT_STACK, .y = share}
            : (ingot_plot_layer){.kind = INGOT_PLOT_BARS, .y = high, .low = low, .size = 0.85};
    layers[e].count = count;
    layers[e].x = places;
    layers[e].colour = (int)e;
    INGOT_TRY(
        ingot_arena_print(arena, &layers[e].label, error, "%s", finds->columns[1 + e].name + 2));
  }
  const ingot_plot_panel panel = {.title = "Compositions",
                                  .layers = layers,
                                  .layer_count = elements,
                                  .x = {.label = self->misses ? "Miss" : "Find",
                                        .low = 0.5,
                                        .high = (double)count + 0.5,
                                        .whole = true},
                                  .y = {.label = "Amount (at.%)", .low = 0, .high = 100},
                                  .width = width,
                                  .height = height};
  return ingot_figure_add(self->figure, panel, error);
}

/* Each find goes among its nearest neighbours on the finished map. Embedded with the rest, a dense
 * group would move out to the rim, wherever it belongs. */
static ingot_status place_finds(const search *self, const ingot_composition_map *map,
                                ingot_plot_layer *layer, ingot_error *error) {
  const ingot_table *finds = &self->finds;
  const size_t elements = (size_t)map->alloys.element_count;
  const size_t count = finds->row_count;
  double *x, *y;
  INGOT_ALLOCATE(&self->figure->arena, x, count);
  INGOT_ALLOCATE(&self->figure->arena, y, count);
  for (size_t row = 0; row < count; row++) {
    double total = 0;
    for (size_t i = 0; i < map->alloys.count; i++) {
      double square = 1e-10;
      for (size_t e = 0; e < elements; e++)
        square += pow(
            map->alloys.fractions[i * elements + e] - ingot_table_numbers(finds, 1 + e)[row], 2);
      const double weight = pow(square, -2 - (double)(elements < 8 ? elements : 8));
      x[row] += weight * map->x[i];
      y[row] += weight * map->y[i];
      total += weight;
    }
    x[row] /= total;
    y[row] /= total;
  }
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                              .label = self->label,
                              .count = count,
                              .x = x,
                              .y = y,
                              .colour = 1,
                              .size = count > MOST_BARS ? 3.5 : 5,
                              .hollow = self->misses};
  return INGOT_OK;
}

static ingot_status draw_map(const search *self, const ingot_array *background,
                             ingot_error *error) {
  const size_t count = count_elements(&self->finds);
  int elements[INGOT_ELEMENT_COUNT];
  INGOT_REQUIRE(background->rank == 2 && background->shape[1] == count &&
                    count <= INGOT_COUNT(elements),
                INGOT_BAD_INPUT, "region/fractions is damaged");
  for (size_t e = 0; e < count; e++) {
    const char *name = self->finds.columns[1 + e].name;
    elements[e] = ingot_element_find(name + 2);
    INGOT_REQUIRE(elements[e] >= 0, INGOT_BAD_INPUT, "%s names no element", name);
  }
  const ingot_alloy_set set = {.label = "random alloys within the bounds",
                               .alloys = {.count = background->shape[0],
                                          .element_count = (int)count,
                                          .elements = elements,
                                          .fractions = background->values}};
  ingot_composition_map map;
  INGOT_TRY(ingot_composition_map_create(1, &set, &(ingot_tsne_settings){0}, &self->figure->arena,
                                         &map, error));
  ingot_plot_layer layers[] = {map.layers[0], {0}, map.layers[1]};
  layers[0].size = 2;
  INGOT_TRY(place_finds(self, &map, &layers[1], error));
  const ingot_plot_panel panel = {.title = "Map of compositions",
                                  .layers = layers,
                                  .layer_count = INGOT_COUNT(layers),
                                  .x = map.panel.x,
                                  .y = map.panel.y,
                                  .width = width,
                                  .height = height};
  return ingot_figure_add(self->figure, panel, error);
}

static ingot_status write_caption(ingot_figure *figure, ingot_error *error) {
  static const char *const notes[][2] = {{"method", "Method: "},
                                         {"target", "Target: "},
                                         {"require", "Required: "},
                                         {"summary", ""},
                                         {"caveat", ""}};
  for (size_t i = 0; i < INGOT_COUNT(notes); i++) {
    const char *text = ingot_result_note(figure->result, notes[i][0]);
    if (text) INGOT_TRY(ingot_figure_remark(figure, error, "%s%s", notes[i][1], text));
  }
  return INGOT_OK;
}

ingot_status ingot_design_draw(ingot_figure *figure, ingot_error *error) {
  const char *objectives = ingot_result_note(figure->result, "objectives");
  ingot_array background;
  INGOT_TRY(ingot_result_read_array(figure->result, INGOT_NO_ROW, "region/fractions",
                                    &figure->arena, &background, error));
  if (!objectives || !background.values) return INGOT_OK;
  INGOT_SCOPED(release) search self = {.figure = figure};

  /* Misses are drawn, whatever the usual caption says of rows that are not ok. */
  ingot_buffer_clear(&figure->caption);
  INGOT_TRY(write_caption(figure, error));
  INGOT_TRY(read_search(&self, objectives, error));
  for (size_t up = 0; up < self.objective_count; up++)
    for (size_t across = up + 1; across < self.objective_count; across++)
      INGOT_TRY(draw_front(&self, &self.objectives[across], &self.objectives[up], error));
  INGOT_TRY(draw_compositions(&self, error));
  if (count_elements(&self.finds) > 2) INGOT_TRY(draw_map(&self, &background, error));
  if (self.misses)
    return draw_convergence(&self,
                            &(objective){.name = "violation",
                                         .label = "Shortfall from the requirements",
                                         .sign = -1,
                                         .trials = self.violations},
                            error);
  for (size_t k = 0; k < self.objective_count; k++)
    INGOT_TRY(draw_convergence(&self, &self.objectives[k], error));
  return INGOT_OK;
}
