/* The laboratory's loop, replayed on published measurements. The models' predictions are those of
 * their cross-validation, so no model has seen the element system that it predicts.
 *
 * The two trainings take some minutes. With INGOT_HELD_OUT set, their rows are read from
 * hardness.csv and strength.csv in that folder instead. */
#include "base/sort.h"
#include "chem/formula.h"
#include "io/sheet.h"
#include "learn/scores.h"
#include "supervised/measured.h"
#include "support/check.h"
#include "workflows/design/next_melts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  SEEDS = 20,
  LEAST_IN_SYSTEM = 6,
  STARTS = 3,
  TOP = 5,
  CONDITIONS = INGOT_MEASURED_ROUTE_COORDINATES + 2
};
enum { MEASURED, VALUE, LOW, HIGH, NUMBERS };

typedef struct {
  ingot_batch alloys;
  double *numbers[NUMBERS];
  ingot_matrix conditions;
} specimens;

static ingot_arena arena;

static void *allocate(ingot_arena *owner, size_t count, size_t size) {
  void *memory = ingot_arena_allocate(owner, count, size);
  assert_non_null(memory);
  return memory;
}

static void load_held_out(const char *method, ingot_sheet *sheet) {
  const char *folder = getenv("INGOT_HELD_OUT");
  const char *text;
  assert_ok(ingot_arena_print(&arena, &text, &test_error,
                              "test -e %s.csv || INGOT='" TEST_BINARY_DIR
                              "/ingot' '" TEST_SOURCE_DIR
                              "/inputs/train_mechanics.sh' %s -o %s.h5 --csv >%s.csv",
                              method, method, method, method));
  if (!folder) assert_int_equal(system(text), 0); // NOLINT(cert-env33-c): the project's own script
  assert_ok(
      ingot_arena_print(&arena, &text, &test_error, "%s/%s.csv", folder ? folder : ".", method));
  assert_ok(ingot_sheet_load(text, sheet, &test_error));
}

static const char *cell(const ingot_sheet *sheet, size_t row, const char *name) {
  const int column = ingot_sheet_find(sheet, name);
  return column < 0 ? "" : ingot_sheet_text(sheet, row, column);
}

/* As methods/strength/measured.c places them, with a melting point of 2,000 K for all. */
static ingot_route locate(const ingot_sheet *sheet, size_t row, double *conditions) {
  ingot_route route = INGOT_CAST;
  for (int r = 0; r < INGOT_ROUTE_COUNT; r++)
    if (strcmp(cell(sheet, row, "route"), ingot_route_names[r]) == 0) route = r;
  ingot_measured_locate_route(route, conditions);
  conditions[CONDITIONS - 2] = strcmp(cell(sheet, row, "test"), "tension") == 0 ? 0.5 : 0;
  conditions[CONDITIONS - 1] = strtod(cell(sheet, row, "temperature_k"), NULL) / 500;
  return route;
}

/* With `plain`, only those as cast and at room temperature. */
static specimens load(const char *method, const char *quantity, bool plain) {
  static const char *const endings[NUMBERS] = {"_measured", "", "_low", "_high"};
  INGOT_SHEET(sheet);
  load_held_out(method, &sheet);
  specimens s = {.conditions = {0, CONDITIONS,
                                allocate(&arena, sheet.row_count, CONDITIONS * sizeof(double))}};
  ingot_composition *alloys = allocate(&arena, sheet.row_count, sizeof *alloys);
  for (int k = 0; k < NUMBERS; k++)
    s.numbers[k] = allocate(&arena, sheet.row_count, sizeof(double));
  for (size_t row = 0; row < sheet.row_count; row++) {
    const size_t at = s.conditions.rows;
    const char *kelvin = cell(&sheet, row, "temperature_k");
    const ingot_route route = locate(&sheet, row, ingot_matrix_row(s.conditions, at));
    assert_ok(ingot_formula_read(cell(&sheet, row, "alloy"), INGOT_UNITS_UNSTATED, &alloys[at],
                                 &test_error));
    for (int k = 0; k < NUMBERS; k++) {
      char name[32];
      snprintf(name, sizeof name, "%s%s", quantity, endings[k]);
      s.numbers[k][at] = strtod(cell(&sheet, row, name), NULL);
    }
    s.conditions.rows +=
        s.numbers[VALUE][at] > 0 &&
        (!plain || (route == INGOT_CAST && (!*kelvin || strcmp(kelvin, "298") == 0)));
  }
  assert_ok(ingot_labelled_batch(s.conditions.rows, alloys, &arena, &s.alloys, &test_error));
  return s;
}

static specimens part_of(const specimens *all, ingot_subset rows, ingot_arena *owner) {
  specimens part = *all;
  ingot_matrix chosen;
  const ingot_matrix fractions = {all->alloys.count, all->alloys.element_count,
                                  (double *)all->alloys.fractions};
  assert_ok(ingot_matrix_select(fractions, rows, (ingot_subset){fractions.columns}, owner, &chosen,
                                &test_error));
  part.alloys.count = rows.count;
  part.alloys.fractions = chosen.values;
  assert_ok(ingot_matrix_select(all->conditions, rows, (ingot_subset){CONDITIONS}, owner,
                                &part.conditions, &test_error));
  for (int k = 0; k < NUMBERS; k++) {
    assert_ok(ingot_matrix_select((ingot_matrix){all->alloys.count, 1, all->numbers[k]}, rows,
                                  (ingot_subset){1}, owner, &chosen, &test_error));
    part.numbers[k] = chosen.values;
  }
  return part;
}

static ingot_correction_rows rows_of(const specimens *s) {
  return (ingot_correction_rows){.alloys = s->alloys,
                                 .rows_per_alloy = 1,
                                 .conditions = s->conditions,
                                 .predictions = {.values = s->numbers[VALUE],
                                                 .low = s->numbers[LOW],
                                                 .high = s->numbers[HIGH]}};
}

/* Corrects the predictions of `asked`. False if the measurements are all equal. */
static bool correct(const specimens *known, bool has_model, const specimens *asked,
                    ingot_arena *owner) {
  ingot_correction_rows rows = rows_of(known);
  ingot_correction correction;
  if (!has_model) rows.predictions.values = NULL;
  if (ingot_correction_fit(&rows, known->numbers[MEASURED], owner, &correction, &test_error) !=
      INGOT_OK)
    return false;
  rows = rows_of(asked);
  assert_ok(ingot_correction_apply(&correction, &rows, &test_error));
  return true;
}

/* The rows of the system that row `first` is the first of; otherwise none. */
static ingot_subset system_at(const specimens *all, size_t first) {
  size_t *rows = allocate(&arena, all->alloys.count, sizeof *rows);
  size_t count = 0;
  const uint64_t key = ingot_alloy_key(&all->alloys, first, 0);
  for (size_t i = 0; i < all->alloys.count; i++)
    if (ingot_alloy_key(&all->alloys, i, 0) == key) rows[count++] = i;
  return (ingot_subset){rows[0] == first ? count : 0, rows};
}

typedef struct {
  double count, before, after, covered, width_before, width_after;
} tally;

static void add_errors(const specimens *s, double *error, double *width) {
  for (size_t i = 0; i < s->alloys.count; i++) {
    *error += fabs(s->numbers[VALUE][i] - s->numbers[MEASURED][i]);
    *width += s->numbers[HIGH][i] - s->numbers[LOW][i];
  }
}

static void halve(const specimens *system, uint64_t seed, tally *t) {
  INGOT_SCRATCH(scratch);
  const size_t count = system->alloys.count;
  size_t *alloy_of;
  size_t alloys = 0;
  assert_ok(ingot_specimens_number_alloys(&system->alloys, &scratch, &alloy_of, &test_error));
  for (size_t i = 0; i < count; i++) alloys = alloy_of[i] >= alloys ? alloy_of[i] + 1 : alloys;
  if (alloys < LEAST_IN_SYSTEM) return;
  size_t *order = allocate(&scratch, alloys, sizeof *order);
  ingot_folds halves = {
      .sample_count = count, .count = 2, .of = allocate(&scratch, count, sizeof(int))};
  ingot_random random = ingot_random_stream(seed, 0);
  ingot_random_permutation(&random, alloys, order);
  for (size_t i = 0; i < count; i++) halves.of[i] = order[alloy_of[i]] >= alloys / 2;
  ingot_subset first;
  ingot_subset second;
  assert_ok(ingot_folds_split(halves, 1, &scratch, &first, &second, &test_error));
  const specimens known = part_of(system, first, &scratch);
  const specimens asked = part_of(system, second, &scratch);
  add_errors(&asked, &t->before, &t->width_before);
  assert_true(correct(&known, true, &asked, &scratch));
  add_errors(&asked, &t->after, &t->width_after);
  const ingot_coverage coverage = ingot_cover((ingot_subset){second.count}, asked.numbers[MEASURED],
                                              asked.numbers[LOW], asked.numbers[HIGH]);
  t->covered += coverage.coverage * (double)second.count;
  t->count += (double)second.count;
}

/* The error after over that before. */
static double halve_systems(const char *label, specimens all) {
  tally t = {0};
  for (size_t first = 0; first < all.alloys.count; first++) {
    const ingot_subset rows = system_at(&all, first);
    if (rows.count < LEAST_IN_SYSTEM) continue;
    const specimens system = part_of(&all, rows, &arena);
    for (uint64_t seed = 0; seed < SEEDS; seed++) halve(&system, seed, &t);
  }
  print_message("%s: MAE %.1f to %.1f; width %.0f to %.0f, covering %.0f%%\n", label,
                t.before / t.count, t.after / t.count, t.width_before / t.count,
                t.width_after / t.count, t.covered / t.count);
  assert_true(t.covered / t.count > 80 && t.width_after < t.width_before);
  return t.after / t.before;
}

static double mean_error(const specimens *s) {
  return ingot_score((ingot_subset){s->alloys.count}, s->numbers[MEASURED], s->numbers[VALUE]).mae;
}

TEST(the_built_in_recipes_reach_their_documented_accuracy) {
  const specimens cast = load("hardness", "hv", true);
  const specimens all[] = {load("hardness", "hv", false), load("strength", "yield_mpa", false)};
  assert_true(mean_error(&cast) < 68.1 && mean_error(&all[0]) < 79 && mean_error(&all[1]) < 215);
  for (size_t k = 0; k < INGOT_COUNT(all); k++) {
    double *const *numbers = all[k].numbers;
    assert_close(ingot_cover((ingot_subset){all[k].alloys.count}, numbers[MEASURED], numbers[LOW],
                             numbers[HIGH])
                     .coverage,
                 90, 3);
  }
}

TEST(half_of_a_system_corrects_the_other_half) {
  assert_true(halve_systems("as-cast hardness", load("hardness", "hv", true)) < 0.75);
  assert_true(halve_systems("yield strength", load("strength", "yield_mpa", false)) < 0.97);
}

/* Of the rows from `made` on, the one that is proposed. */
static size_t propose(const specimens *pool, const size_t *order, size_t made, bool has_model) {
  INGOT_SCRATCH(scratch);
  const size_t left = pool->alloys.count - made;
  const size_t width = (size_t)pool->alloys.element_count;
  const specimens known = part_of(pool, (ingot_subset){made, order}, &scratch);
  const specimens asked = part_of(pool, (ingot_subset){left, order + made}, &scratch);
  if (!correct(&known, has_model, &asked, &scratch)) return made;
  for (size_t i = 0; i < left; i++) {
    asked.numbers[VALUE][i] *= -1;
    asked.numbers[HIGH][i] = (asked.numbers[HIGH][i] - asked.numbers[LOW][i]) / 3.29;
  }
  const ingot_design_candidates candidates = {
      .alloys = {left, width, (double *)asked.alloys.fractions},
      .costs = {left, 1, asked.numbers[VALUE]},
      .deviations = {left, 1, asked.numbers[HIGH]},
      .made = {0, width}};
  ingot_design_choice choice;
  assert_ok(ingot_design_next_melts(&candidates, 1, &scratch, &choice, &test_error));
  return made + choice.rows[0];
}

/* The mean number of melts, the random first ones included, over that of random choice. */
static double replay(const char *label, const specimens *pool, bool has_model) {
  const size_t count = pool->alloys.count;
  double *sorted = allocate(&arena, count, sizeof *sorted);
  size_t *order = allocate(&arena, count, sizeof *order);
  memcpy(sorted, pool->numbers[MEASURED], count * sizeof *sorted);
  ingot_sort(count, sorted);
  double melts = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    ingot_random random = ingot_random_stream(seed, 1);
    ingot_random_permutation(&random, count, order);
    for (size_t made = 0;; made++) {
      const size_t place = made < STARTS ? made : propose(pool, order, made, has_model);
      const size_t next = order[place];
      order[place] = order[made];
      order[made] = next;
      melts += 1.0 / SEEDS;
      if (pool->numbers[MEASURED][next] >= sorted[count - TOP]) break;
    }
  }
  const double by_chance = (double)(count + 1) / (TOP + 1);
  print_message("%s, %zu alloys, %s: %.1f melts, and %.1f by chance\n", label, count,
                has_model ? "with the model" : "no model", melts, by_chance);
  return melts / by_chance;
}

TEST(proposals_reach_a_top_five_alloy_in_half_the_melts) {
  const specimens hardness = load("hardness", "hv", true);
  const specimens strength = load("strength", "yield_mpa", true);
  assert_true(replay("hardness", &hardness, true) < 0.5);
  assert_true(replay("yield strength", &strength, true) < 0.5);
  assert_true(replay("hardness", &hardness, false) < 0.5);
  replay("yield strength", &strength,
         false); /* little better than chance, as docs/validation/laboratory.md says */
}

int main(void) {
  test_data_path("");
  test_enter_scratch_folder();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_built_in_recipes_reach_their_documented_accuracy),
      cmocka_unit_test(half_of_a_system_corrects_the_other_half),
      cmocka_unit_test(proposals_reach_a_top_five_alloy_in_half_the_melts)};
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  ingot_arena_free(&arena);
  return failed;
}
