#include "workflows/design/choice.h"

#include "workflows/design/next_melts.h"

#include "space/apart.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MISSES = 10 };

/* A trial sorts before all that it dominates. */
typedef struct {
  double keys[3];
  size_t row;
} entry;

typedef struct {
  const ingot_design_question *question;
  const ingot_table *trials;
  ingot_design_choice_rule rule;
  ingot_arena arena;
  ingot_apart taken;
  size_t count;
  entry *entries;
} chooser;

static void end_choosing(chooser *self) {
  ingot_apart_free(&self->taken);
  ingot_arena_free(&self->arena);
}

static int compare(const void *one, const void *other) {
  const entry *a = one;
  const entry *b = other;
  for (size_t i = 0; i < INGOT_COUNT(a->keys); i++)
    if (a->keys[i] != b->keys[i]) return a->keys[i] < b->keys[i] ? -1 : 1;
  return 0;
}

/* Sorts the trials that meet the requirements, or all by their violation. */
static void rank(chooser *self, bool misses) {
  const ingot_design_question *question = self->question;
  for (size_t row = 0; row < self->trials->row_count; row++) {
    if (!misses && !ingot_design_trial_meets(question, self->trials, row)) continue;
    entry *added = &self->entries[self->count++];
    *added = (entry){
        .keys = {0, 0, ingot_design_trial_value(self->trials, question->at.evaluation, row)},
        .row = row};
    if (misses)
      added->keys[0] = ingot_design_trial_value(self->trials, question->at.violation, row);
    for (size_t k = 0; k < question->aim_count; k++)
      added->keys[misses || k > 0] += ingot_design_trial_cost(question, self->trials, row, k);
    if (isnan(added->keys[1])) added->keys[1] = INFINITY;
  }
  qsort(self->entries, self->count, sizeof *self->entries, compare);
}

static ingot_status take_if_apart(chooser *self, size_t row, bool *taken, ingot_error *error) {
  double point[INGOT_DESIGN_REGION_MOST_ELEMENTS];
  ingot_design_trial_point(self->question, self->trials, row, point);
  *taken = ingot_apart_admits(&self->taken, point);
  return *taken ? ingot_apart_add(&self->taken, point, error) : INGOT_OK;
}

static ingot_status take_in_order(chooser *self, ingot_error *error) {
  const double *swarms = ingot_table_numbers(self->trials, self->question->at.swarm);
  size_t swarm_count = 1;
  size_t kept = 0;
  size_t *given;
  for (size_t i = 0; i < self->count && self->rule.per_swarm; i++)
    if (swarms[self->entries[i].row] >= (double)swarm_count)
      swarm_count = (size_t)swarms[self->entries[i].row] + 1;
  INGOT_ALLOCATE(&self->arena, given, swarm_count);
  for (size_t i = 0; i < self->count && kept < self->rule.most; i++) {
    const size_t row = self->entries[i].row;
    const size_t swarm = self->rule.per_swarm ? (size_t)swarms[row] : 0;
    if (self->rule.per_swarm && given[swarm] == self->rule.per_swarm) continue;
    bool taken;
    INGOT_TRY(take_if_apart(self, row, &taken, error));
    if (taken) {
      given[swarm]++;
      self->entries[kept++] = self->entries[i];
    }
  }
  self->count = kept;
  return INGOT_OK;
}

static bool is_no_worse(const double *one, const double *other, size_t aims) {
  for (size_t k = 0; k < aims; k++)
    if (one[k] > other[k]) return false;
  return true;
}

/* Leaves the entries that none dominates, and their costs. With two aims the last one kept decides.
 */
static void keep_front(chooser *self, double *costs) {
  const size_t aims = self->question->aim_count;
  size_t kept = 0;
  for (size_t i = 0; i < self->count; i++) {
    double *own = costs + kept * aims;
    ingot_design_trial_costs(self->question, self->trials, self->entries[i].row, own);
    bool dominated = false;
    for (size_t j = kept; j > 0 && !dominated && (aims > 2 || j == kept); j--)
      dominated = is_no_worse(costs + (j - 1) * aims, own, aims);
    if (!dominated) self->entries[kept++] = self->entries[i];
  }
  self->count = kept;
}

/* The entry that those taken so far cover worst, or the best in aim `turn` while there is one. */
static size_t next_on_front(const chooser *self, const double *costs, const double *gaps,
                            size_t turn) {
  const size_t aims = self->question->aim_count;
  size_t next = 0;
  for (size_t i = 1; i < self->count; i++)
    if (turn < aims ? costs[i * aims + turn] < costs[next * aims + turn] : gaps[i] > gaps[next])
      next = i;
  return next;
}

/* An entry's gap is by how much of an aim's range it beats the taken entry that serves best in its
 * place. Taking the widest gap each time lowers the additive epsilon indicator greedily. */
static ingot_status thin_front(chooser *self, const double *costs, ingot_error *error) {
  const size_t aims = self->question->aim_count;
  const double settled = -1;
  ingot_random unused = {0};
  ingot_design_direction scales = ingot_design_direction_create(aims, 0, 1, &unused);
  double *gaps;
  bool *taken;
  INGOT_ALLOCATE(&self->arena, gaps, self->count);
  INGOT_ALLOCATE(&self->arena, taken, self->count);
  for (size_t i = 0; i < self->count; i++) {
    gaps[i] = INFINITY;
    ingot_design_direction_see(&scales, costs + i * aims);
  }
  for (size_t turn = 0, kept = 0; kept < self->rule.most; turn++) {
    const size_t next = next_on_front(self, costs, gaps, turn);
    if (gaps[next] == settled && turn >= aims) break;
    if (gaps[next] == settled) continue;
    gaps[next] = settled;
    INGOT_TRY(take_if_apart(self, self->entries[next].row, &taken[next], error));
    kept += taken[next];
    for (size_t i = 0; i < self->count && taken[next]; i++) {
      double gap = 0;
      for (size_t k = 0; k < aims; k++)
        gap = fmax(gap, (costs[next * aims + k] - costs[i * aims + k]) /
                            (scales.highest[k] - scales.lowest[k]));
      gaps[i] = fmin(gaps[i], gap);
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < self->count; i++)
    if (taken[i]) self->entries[kept++] = self->entries[i];
  self->count = kept;
  return INGOT_OK;
}

static ingot_status narrow(chooser *self, ingot_error *error) {
  const ingot_design_question *question = self->question;
  rank(self, false);
  if (self->count == 0) {
    rank(self, true);
    while (self->count > 1 && isinf(self->entries[self->count - 1].keys[0]) &&
           !isinf(self->entries[0].keys[0]))
      self->count--;
    self->rule = (ingot_design_choice_rule){.most = self->rule.most < MOST_MISSES ? self->rule.most
                                                                                  : MOST_MISSES};
    return take_in_order(self, error);
  }
  if (question->aim_count == 1) {
    if (ingot_design_question_aims_at(question, question->at.target_distance) &&
        self->entries[0].keys[0] <= question->tolerance)
      while (self->entries[self->count - 1].keys[0] > question->tolerance) self->count--;
    return take_in_order(self, error);
  }
  double *costs;
  INGOT_ALLOCATE(&self->arena, costs, self->count * question->aim_count);
  keep_front(self, costs);
  return self->rule.whole_front ? INGOT_OK : thin_front(self, costs, error);
}

ingot_status ingot_design_choose(const ingot_design_question *question, const ingot_table *trials,
                                 ingot_design_choice_rule rule, ingot_arena *arena,
                                 ingot_design_choice *choice, ingot_error *error) {
  if (rule.proposes) {
    INGOT_TRY(ingot_design_propose(question, trials, rule, arena, choice, error));
    if (choice->count > 0) return INGOT_OK;
  }
  choice->explores = NULL;
  INGOT_SCOPED(end_choosing)
  chooser self = {.question = question,
                  .trials = trials,
                  .rule = rule,
                  .taken = {.element_count = question->region.count, .distance = rule.distance}};
  INGOT_ALLOCATE(&self.arena, self.entries, trials->row_count);
  INGOT_TRY(narrow(&self, error));
  INGOT_ALLOCATE(arena, choice->rows, self.count);
  choice->count = self.count;
  for (size_t i = 0; i < self.count; i++) choice->rows[i] = self.entries[i].row;
  return INGOT_OK;
}

ingot_status ingot_design_choice_copy(ingot_design_choice choice, const ingot_table *trials,
                                      ingot_table *chosen, ingot_error *error) {
  const size_t first = chosen->row_count;
  INGOT_TRY(ingot_table_add_rows(chosen, choice.count, error));
  for (size_t column = 0; column < trials->column_count; column++)
    INGOT_TRY(ingot_table_copy_cells(chosen, column, first, trials, column, choice.rows,
                                     choice.count, error));
  return INGOT_OK;
}
