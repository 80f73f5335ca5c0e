/* Pairs of descriptors, ranked by how well straight borders between them tell the classes apart.
 * Each class has a linear support-vector classifier against the others, and the highest wins. Half
 * of the rows fit and rank them, and the other half score them. */
#include "base/random.h"
#include "base/sort.h"
#include "learn/border.h"
#include "learn/scores.h"
#include "workflows/analysis/variables.h"

#include <math.h>
#include <string.h>

enum { MOST_CLASSES = 8, FEWEST_ROWS = 20, USUAL_TOP = 6, MOST_DRAWN_PAIRS = 12 };

typedef struct {
  size_t descriptors[2];
  ingot_border borders[MOST_CLASSES]; /* in the descriptors' own units */
  double fit_accuracy;                /* on the fitted rows, which alone may rank the pairs */
  double accuracy, precisions[MOST_CLASSES], recalls[MOST_CLASSES];
} pair;

typedef struct {
  size_t rows, fitted; /* the rows are shuffled, and the first `fitted` fit */
  size_t class_count;
  bool are_thirds; /* of one output's values, and not phases */
  const char *names[MOST_CLASSES];
  size_t *classes;                      /* [row] */
  double *sides;                        /* [class][fitted row] */
  ingot_analysis_variables descriptors; /* standardised */
  double *means, *deviations;
  size_t pair_count, *ranking;
  pair *pairs;
} study;

static ingot_status cut_into_thirds(ingot_analysis *analysis, const ingot_analysis_variable *output,
                                    study *s, ingot_error *error) {
  double *sorted;
  INGOT_ALLOCATE(&analysis->figure.arena, sorted, s->rows);
  memcpy(sorted, output->values, s->rows * sizeof *sorted);
  ingot_sort(s->rows, sorted);
  const double low = sorted[s->rows / 3];
  const double high = sorted[2 * s->rows / 3];
  for (size_t i = 0; i < s->rows; i++)
    s->classes[i] = (size_t)(output->values[i] > low) + (output->values[i] > high);
  s->class_count = 3;
  s->are_thirds = true;
  s->names[0] = "low";
  s->names[1] = "middle";
  s->names[2] = "high";
  return ingot_figure_remark(&analysis->figure, error, "The classes part at %s = %.4g and %.4g",
                             output->label, low, high);
}

/* By default the first two classes and all else: fcc, bcc and the rest for Vazquez et al. */
static ingot_status choose_outputs(ingot_analysis *analysis, const ingot_analysis_draw *draw,
                                   ingot_analysis_variables *outputs, ingot_error *error) {
  INGOT_TRY(ingot_analysis_variables_classes(analysis, draw, true, outputs, error));
  if (ingot_options_has(analysis->options, "show") || outputs->count < 3)
    return ingot_analysis_variables_shown(analysis, draw, outputs, error);
  ingot_analysis_variable *three = outputs->list;
  outputs->count = 3;
  three[2].name = three[2].label = "rest";
  for (size_t i = 0; i < draw->rows.row_count; i++)
    three[2].values[i] = 1 - three[0].values[i] - three[1].values[i];
  return ingot_figure_remark(&analysis->figure, error, "Here rest is all but %s and %s",
                             three[0].name, three[1].name);
}

static ingot_status classify(ingot_analysis *analysis, const ingot_analysis_draw *draw, study *s,
                             ingot_error *error) {
  ingot_analysis_variables outputs;
  INGOT_TRY(choose_outputs(analysis, draw, &outputs, error));
  INGOT_REQUIRE(outputs.count <= MOST_CLASSES, INGOT_BAD_INPUT,
                "choose at most %d classes with --show", MOST_CLASSES);
  INGOT_ALLOCATE(&analysis->figure.arena, s->classes, s->rows);
  for (size_t k = 0; k < outputs.count; k++)
    INGOT_REQUIRE(isfinite(ingot_mean(s->rows, outputs.list[k].values)), INGOT_BAD_INPUT,
                  "%s lacks a value in some rows", outputs.list[k].name);
  if (outputs.count == 1) return cut_into_thirds(analysis, outputs.list, s, error);
  s->class_count = outputs.count;
  for (size_t k = 0; k < outputs.count; k++) {
    s->names[k] = outputs.list[k].name;
    for (size_t i = 0; i < s->rows; i++)
      if (outputs.list[k].values[i] > outputs.list[s->classes[i]].values[i]) s->classes[i] = k;
  }
  return ingot_figure_remark(&analysis->figure, error, "An alloy's class is its largest fraction");
}

static ingot_status prepare(ingot_analysis *analysis, study *s, ingot_error *error) {
  ingot_arena *arena = &analysis->figure.arena;
  ingot_random random = ingot_random_stream(ingot_analysis_seed(analysis), 1);
  size_t *order, *classes;
  bool mixed = false;
  INGOT_ALLOCATE(arena, order, s->rows);
  INGOT_ALLOCATE(arena, classes, s->rows);
  INGOT_ALLOCATE(arena, s->sides, s->class_count * s->fitted);
  INGOT_ALLOCATE(arena, s->means, s->descriptors.count);
  INGOT_ALLOCATE(arena, s->deviations, s->descriptors.count);
  ingot_random_permutation(&random, s->rows, order);
  for (size_t i = 0; i < s->rows; i++) classes[i] = s->classes[order[i]];
  s->classes = classes;
  for (size_t i = 0; i < s->fitted; i++) {
    mixed |= classes[i] != classes[0];
    for (size_t k = 0; k < s->class_count; k++)
      s->sides[k * s->fitted + i] = classes[i] == k ? 1 : -1;
  }
  INGOT_REQUIRE(mixed, INGOT_BAD_INPUT,
                "nearly all alloys are of the class %s, so there is no border",
                s->names[classes[0]]);
  for (size_t j = 0; j < s->descriptors.count; j++) {
    double *values;
    INGOT_ALLOCATE(arena, values, s->rows);
    for (size_t i = 0; i < s->rows; i++) values[i] = s->descriptors.list[j].values[order[i]];
    s->descriptors.list[j].values = values;
    ingot_analysis_variable_standardise(s->rows, values, &s->means[j], &s->deviations[j]);
  }
  return INGOT_OK;
}

static size_t winner(const study *s, const pair *p, double x, double y) {
  size_t best = 0;
  for (size_t k = 1; k < s->class_count; k++)
    if (ingot_border_height(p->borders[k], x, y) > ingot_border_height(p->borders[best], x, y))
      best = k;
  return best;
}

static void score(const study *s, const double *x, const double *y, pair *p) {
  double named[MOST_CLASSES] = {0};
  double present[MOST_CLASSES] = {0};
  double right[MOST_CLASSES] = {0};
  for (size_t i = 0; i < s->fitted; i++)
    p->fit_accuracy += winner(s, p, x[i], y[i]) == s->classes[i];
  p->fit_accuracy /= (double)s->fitted;
  for (size_t i = s->fitted; i < s->rows; i++) {
    const size_t best = winner(s, p, x[i], y[i]);
    named[best]++;
    present[s->classes[i]]++;
    right[best] += best == s->classes[i];
  }
  for (size_t k = 0; k < s->class_count; k++) {
    p->accuracy += right[k];
    p->precisions[k] = named[k] ? right[k] / named[k] : NAN;
    p->recalls[k] = present[k] ? right[k] / present[k] : NAN;
  }
  p->accuracy /= (double)(s->rows - s->fitted);
}

static pair try_pair(const study *s, size_t a, size_t b) {
  const double *x = s->descriptors.list[a].values;
  const double *y = s->descriptors.list[b].values;
  pair p = {.descriptors = {a, b}};
  for (size_t k = 0; k < s->class_count; k++)
    p.borders[k] = ingot_border_fit(s->fitted, x, y, s->sides + k * s->fitted);
  score(s, x, y, &p);
  for (ingot_border *border = p.borders; border < p.borders + s->class_count; border++) {
    border->slope_x /= s->deviations[a];
    border->slope_y /= s->deviations[b];
    border->offset -= border->slope_x * s->means[a] + border->slope_y * s->means[b];
  }
  return p;
}

static ingot_status try_pairs(ingot_arena *arena, study *s, ingot_error *error) {
  const size_t count = s->descriptors.count;
  double *accuracies;
  INGOT_ALLOCATE(arena, s->pairs, count * (count - 1) / 2);
  INGOT_ALLOCATE(arena, accuracies, count * (count - 1) / 2);
  for (size_t a = 0; a < count; a++)
    for (size_t b = a + 1; b < count; b++, s->pair_count++) {
      s->pairs[s->pair_count] = try_pair(s, a, b);
      accuracies[s->pair_count] = s->pairs[s->pair_count].fit_accuracy;
    }
  return ingot_sort_places(s->pair_count, accuracies, arena, &s->ranking, error);
}

static const char *const class_columns[] = {"precision", "recall", "slope1", "slope2", "offset"};

/* The best `count` pairs, with the first `kinds` of columns for each class. */
static ingot_status tabulate(const study *s, size_t count, size_t kinds, ingot_table *table,
                             ingot_error *error) {
  static const ingot_column leading[] = {{"descriptor1", INGOT_TEXT},
                                         {"descriptor2", INGOT_TEXT},
                                         {"fit_accuracy", INGOT_NUMBER, "1"},
                                         {"accuracy", INGOT_NUMBER, "1"}};
  for (size_t j = 0; j < INGOT_COUNT(leading); j++)
    INGOT_TRY(ingot_table_add_column(table, leading[j], error));
  for (size_t j = 0; j < kinds * s->class_count; j++) {
    char name[128];
    snprintf(name, sizeof name, "%s_%s", class_columns[j / s->class_count],
             s->names[j % s->class_count]);
    INGOT_TRY(ingot_table_add_column(table, (ingot_column){name, INGOT_NUMBER, "1"}, error));
  }
  INGOT_TRY(ingot_table_add_rows(table, count, error));
  for (size_t row = 0; row < count; row++) {
    const pair *p = &s->pairs[s->ranking[row]];
    for (size_t j = 0; j < 2; j++)
      INGOT_TRY(
          ingot_table_set_text(table, j, row, s->descriptors.list[p->descriptors[j]].name, error));
    ingot_table_numbers(table, 2)[row] = p->fit_accuracy;
    ingot_table_numbers(table, 3)[row] = p->accuracy;
    for (size_t k = 0; k < s->class_count; k++) {
      const double cells[] = {p->precisions[k], p->recalls[k], p->borders[k].slope_x,
                              p->borders[k].slope_y, p->borders[k].offset};
      for (size_t kind = 0; kind < kinds; kind++)
        ingot_table_numbers(table, INGOT_COUNT(leading) + kind * s->class_count + k)[row] =
            cells[kind];
    }
  }
  return INGOT_OK;
}

static ingot_border difference(ingot_border a, ingot_border b) {
  return (ingot_border){a.slope_x - b.slope_x, a.slope_y - b.slope_y, a.offset - b.offset};
}

/* The part of the line on which classes a and b tie that lies in the panel and above the other
 * classes: two points, or two NaN. */
static void trace(const study *s, const pair *p, size_t a, size_t b, const ingot_plot_panel *panel,
                  double *x, double *y) {
  const ingot_border tie = difference(p->borders[a], p->borders[b]);
  const double square = tie.slope_x * tie.slope_x + tie.slope_y * tie.slope_y;
  const double x0 = -tie.offset * tie.slope_x / square;
  const double y0 = -tie.offset * tie.slope_y / square;
  ingot_border limits[MOST_CLASSES + 4] = {
      {1, 0, -panel->x.low}, {-1, 0, panel->x.high}, {0, 1, -panel->y.low}, {0, -1, panel->y.high}};
  size_t count = 4;
  for (size_t k = 0; k < s->class_count; k++)
    if (k != a && k != b) limits[count++] = difference(p->borders[a], p->borders[k]);
  double ends[] = {-INFINITY, INFINITY};
  for (const ingot_border *limit = limits; limit < limits + count; limit++) {
    const double rise = limit->slope_y * tie.slope_x - limit->slope_x * tie.slope_y;
    const double height = ingot_border_height(*limit, x0, y0);
    if (rise > 0) ends[0] = fmax(ends[0], -height / rise);
    if (rise < 0) ends[1] = fmin(ends[1], -height / rise);
    if (rise == 0 && height < 0) ends[0] = INFINITY;
  }
  for (int i = 0; i < 2; i++) {
    x[i] = ends[0] < ends[1] ? x0 - ends[i] * tie.slope_y : NAN;
    y[i] = y0 + ends[i] * tie.slope_x;
  }
}

/* The scoring rows of one class, in a descriptor's own unit. Widens the axis to hold them. */
static size_t gather(const study *s, size_t descriptor, size_t k, double *values,
                     ingot_plot_axis *axis) {
  size_t count = 0;
  for (size_t i = s->fitted; i < s->rows; i++) {
    if (s->classes[i] != k) continue;
    const double margin = .1 * s->deviations[descriptor];
    const double value = values[count++] =
        s->means[descriptor] +
        s->deviations[descriptor] * s->descriptors.list[descriptor].values[i];
    axis->low = fmin(axis->low, value - margin);
    axis->high = fmax(axis->high, value + margin);
  }
  return count;
}

static ingot_status draw_pair(ingot_figure *figure, const study *s, const pair *p,
                              ingot_error *error) {
  enum { MOST_ENDS = 3 * MOST_CLASSES * MOST_CLASSES / 2 };
  ingot_plot_layer layers[MOST_CLASSES + 1];
  ingot_plot_panel panel = {.layers = layers,
                            .layer_count = s->class_count + 1,
                            .x = {.label = s->descriptors.list[p->descriptors[0]].label,
                                  .low = INFINITY,
                                  .high = -INFINITY},
                            .y = {.label = s->descriptors.list[p->descriptors[1]].label,
                                  .low = INFINITY,
                                  .high = -INFINITY},
                            .width = 200,
                            .height = 180};
  double *x, *y;
  INGOT_ALLOCATE(&figure->arena, x, s->rows + MOST_ENDS);
  INGOT_ALLOCATE(&figure->arena, y, s->rows + MOST_ENDS);
  for (size_t k = 0; k < s->class_count; k++) {
    const size_t count = gather(s, p->descriptors[0], k, x, &panel.x);
    gather(s, p->descriptors[1], k, y, &panel.y);
    layers[k] =
        (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                           .label = ingot_plot_phase_label(s->names[k]),
                           .count = count,
                           .x = x,
                           .y = y,
                           .colour = s->are_thirds ? (int)k : ingot_plot_phase_colour(s->names[k]),
                           .size = s->rows > 600 ? 2.2 : 4};
    if (!isnan(p->precisions[k]))
      INGOT_TRY(ingot_arena_print(&figure->arena, &layers[k].label, error, "%s %.2f",
                                  layers[k].label, p->precisions[k]));
    x += count;
    y += count;
  }
  size_t ends = 0;
  for (size_t a = 0; a < s->class_count; a++)
    for (size_t b = 0; b < a; b++, ends += 3) {
      trace(s, p, a, b, &panel, x + ends, y + ends);
      x[ends + 2] = NAN;
    }
  layers[s->class_count] = (ingot_plot_layer){
      .kind = INGOT_PLOT_LINE, .count = ends, .x = x, .y = y, .colour = INGOT_PLOT_BLACK};
  INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "Accuracy %.2f", p->accuracy));
  return ingot_figure_add(figure, panel, error);
}

ingot_status ingot_analysis_run_pairs(ingot_analysis *analysis, ingot_error *error) {
  INGOT_ANALYSIS_DRAW(draw);
  const size_t top = (size_t)ingot_options_value_or(analysis->options, "top", USUAL_TOP);
  INGOT_TRY(ingot_analysis_draw_main(analysis, 5000, FEWEST_ROWS, &draw, error));
  INGOT_TRY(ingot_analysis_draw_describe(analysis, &draw, error));
  study s = {.rows = draw.rows.row_count, .fitted = draw.rows.row_count / 2};
  INGOT_TRY(ingot_analysis_variables_descriptors(analysis, &draw, 2, &s.descriptors, error));
  INGOT_TRY(classify(analysis, &draw, &s, error));
  INGOT_TRY(prepare(analysis, &s, error));
  INGOT_TRY(try_pairs(&analysis->figure.arena, &s, error));
  const size_t listed = top < s.pair_count ? top : s.pair_count;
  INGOT_TRY(tabulate(&s, s.pair_count, INGOT_COUNT(class_columns), &analysis->table, error));
  INGOT_TRY(tabulate(&s, listed, 1, &analysis->summary, error));
  for (size_t i = 0; i < listed && i < MOST_DRAWN_PAIRS; i++)
    INGOT_TRY(draw_pair(&analysis->figure, &s, &s.pairs[s.ranking[i]], error));
  return ingot_figure_remark(
      &analysis->figure, error,
      "The best of %zu pairs. Half the rows fit the borders and rank the pairs; the other half "
      "give the accuracy and each class's precision",
      s.pair_count);
}
