/* The search for the most promising alloy: candidates all over the region and around the best
 * trials, and then ever nearer to the best candidates. */
#include "workflows/design/advisor.h"

#include <math.h>

enum {
  FIRST_CANDIDATES = 160,
  LATER_CANDIDATES = 40,
  NARROWINGS = 3,
  PARENTS = 3,
  MOST_CANDIDATES = FIRST_CANDIDATES + NARROWINGS * LATER_CANDIDATES
};

/* The chance of meeting the requirements counts to this power. With 1, nine trials in ten miss a
 * requirement that the best alloys only just meet. */
static const double caution = 3;

/* Steps in atomic fraction. Those around a good trial span two decades below the first, and those
 * around a candidate shrink by the factor with each narrowing. */
static const double widest_first_step = 0.15;
static const double first_step_range = 0.01;
static const double widest_later_step = 0.06;
static const double narrowing_factor = 0.4;

/* Candidates are ranked by these in turn, the lowest first. */
typedef struct {
  double violation; /* of what is known without trying; infinite if it has been tried */
  bool answered;
  double minus_log_promise; /* the promise is the expected improvement times a chance */
} rank;

typedef struct {
  ingot_design_advisor *advisor;
  ingot_arena arena;
  ingot_apart proposed;
  size_t count;
  ingot_matrix points, coordinates;
  ingot_matrix means, deviations; /* [modelled column][candidate] */
  rank ranks[MOST_CANDIDATES];
} pool;

static void free_pool(pool *self) {
  ingot_apart_free(&self->proposed);
  ingot_arena_free(&self->arena);
}

static bool ranks_before(const rank *one, const rank *other) {
  if (one->violation != other->violation) return one->violation < other->violation;
  return one->answered != other->answered ? other->answered
                                          : one->minus_log_promise < other->minus_log_promise;
}

/* Beside a costly source the cheap ones are simply asked. So is the derived one, always. */
static ingot_status screen(pool *self, size_t first, ingot_error *error) {
  ingot_design_advisor *advisor = self->advisor;
  const ingot_design_question *question = advisor->question;
  size_t asked = ingot_design_question_is_costly(question) ? question->cheap_count : 0;
  while (asked < question->source_count && question->sources[asked]->kind->is_derived) asked++;
  ingot_table_clear(&advisor->screened);
  INGOT_TRY(ingot_design_trials_evaluate(question, asked, NULL,
                                         ingot_matrix_row(self->points, first), self->count - first,
                                         &advisor->screened, error));
  for (size_t i = first; i < self->count; i++) {
    const double *point = ingot_matrix_row(self->points, i);
    const double failed = 1e300;
    const bool fresh =
        ingot_apart_admits(&advisor->tried, point) && ingot_apart_admits(&self->proposed, point);
    const double violation =
        fmin(ingot_design_trial_violation(question, &advisor->screened, i - first, asked), failed);
    self->ranks[i] = (rank){.violation = fresh ? violation : INFINITY,
                            .answered = !ingot_apart_admits(&advisor->answered, point)};
    ingot_design_log_ratios(question->region.count, point, ingot_matrix_row(self->coordinates, i));
  }
  return INGOT_OK;
}

static ingot_status predict(const pool *self, size_t first, const ingot_design_belief *belief,
                            size_t slot, ingot_error *error) {
  const ingot_matrix points = {.rows = self->count - first,
                               .columns = self->coordinates.columns,
                               .values = ingot_matrix_row(self->coordinates, first)};
  return ingot_design_belief_predict(belief, points, ingot_matrix_row(self->means, slot) + first,
                                     ingot_matrix_row(self->deviations, slot) + first, error);
}

/* Of the chance that a candidate's cost is below `level`, which bounds each modelled column. */
static double log_chance_of_cost(const pool *self, size_t candidate, double level) {
  const ingot_design_advisor *advisor = self->advisor;
  double sum = 0;
  for (size_t m = 0; m < advisor->modelled_count; m++) {
    const ingot_design_modelled *modelled = &advisor->modelled[m];
    sum += (modelled->target ? ingot_design_log_chance_within : ingot_design_log_chance_below)(
        ingot_matrix_row(self->means, m)[candidate],
        ingot_matrix_row(self->deviations, m)[candidate],
        ingot_design_direction_limit(&advisor->direction, modelled->aim, level));
  }
  return sum;
}

/* The expected improvement is the integral of that chance up to the level. It has a closed form for
 * one plain aim. The trapezoids reach down to no distance, or by the width of a front. */
static double log_expected_improvement(const pool *self, size_t candidate) {
  static const double depths[] = {0, 1 / 243., 1 / 81., 1 / 27., 1 / 9., 1 / 3., 2 / 3., 1};
  const ingot_design_advisor *advisor = self->advisor;
  const bool front = advisor->question->aim_count > 1;
  if (!front && !advisor->modelled->target)
    return ingot_design_log_expected_improvement(
        self->means.values[candidate], self->deviations.values[candidate], advisor->level);
  const double span = front ? 1 : advisor->level;
  const double at_level = log_chance_of_cost(self, candidate, advisor->level);
  double area = 0;
  double last = 1;
  for (size_t j = 1; j < INGOT_COUNT(depths) && last > 1e-4; j++) {
    const double height =
        exp(log_chance_of_cost(self, candidate, advisor->level - span * depths[j]) - at_level);
    area += (depths[j] - depths[j - 1]) * (last + height) / 2;
    last = height;
  }
  return at_level + log(area);
}

/* Until the requirements have been met once, the search is for that. */
static ingot_status assess(pool *self, size_t first, ingot_error *error) {
  const ingot_design_advisor *advisor = self->advisor;
  INGOT_TRY(screen(self, first, error));
  for (size_t m = 0; m < advisor->modelled_count && advisor->any_met; m++)
    INGOT_TRY(predict(self, first, &advisor->modelled[m].belief, m, error));
  for (size_t i = first; i < self->count && advisor->any_met; i++)
    self->ranks[i].minus_log_promise -= log_expected_improvement(self, i);
  if (!advisor->any_missed) return INGOT_OK;
  INGOT_TRY(predict(self, first, &advisor->shortfall, 0, error));
  for (size_t i = first; i < self->count; i++) {
    const double mean = self->means.values[i];
    const double deviation = self->deviations.values[i];
    self->ranks[i].minus_log_promise -=
        advisor->any_met ? caution * ingot_design_log_chance_below(mean, deviation, 0)
                         : ingot_design_log_expected_improvement(mean, deviation, advisor->level);
  }
  return INGOT_OK;
}

static void find_parents(const pool *self, size_t parents[PARENTS]) {
  bool taken[MOST_CANDIDATES] = {false};
  for (size_t k = 0; k < PARENTS; k++) {
    size_t best = 0;
    while (taken[best]) best++;
    for (size_t i = best + 1; i < self->count; i++)
      if (!taken[i] && ranks_before(&self->ranks[i], &self->ranks[best])) best = i;
    parents[k] = best;
    taken[best] = true;
  }
}

static ingot_status find_best(pool *self, size_t *best, ingot_error *error) {
  ingot_design_advisor *advisor = self->advisor;
  const ingot_design_region *region = &advisor->question->region;
  ingot_random *random = &advisor->random;
  for (self->count = 0; self->count < FIRST_CANDIDATES; self->count++) {
    double *point = ingot_matrix_row(self->points, self->count);
    if (self->count % 2 == 0 || advisor->elite_count == 0) {
      ingot_design_region_draw(region, random, point);
      continue;
    }
    const size_t parent =
        (size_t)(pow(ingot_random_uniform(random), 2) * (double)advisor->elite_count);
    ingot_design_region_nudge(
        region, random, advisor->elite[parent],
        widest_first_step * pow(first_step_range, ingot_random_uniform(random)), point);
  }
  INGOT_TRY(assess(self, 0, error));
  size_t parents[PARENTS];
  find_parents(self, parents);
  for (int narrowing = 0; narrowing < NARROWINGS && advisor->seen > 0; narrowing++) {
    for (size_t i = 0; i < LATER_CANDIDATES; i++) {
      const double width =
          widest_later_step * pow(narrowing_factor, narrowing + 2 * ingot_random_uniform(random));
      ingot_design_region_nudge(region, random,
                                ingot_matrix_row(self->points, parents[i % PARENTS]), width,
                                ingot_matrix_row(self->points, self->count++));
    }
    INGOT_TRY(assess(self, self->count - LATER_CANDIDATES, error));
    find_parents(self, parents);
  }
  *best = parents[0];
  return INGOT_OK;
}

ingot_status ingot_design_advisor_propose(ingot_design_advisor *advisor, size_t count,
                                          ingot_buffer *points, ingot_error *error) {
  const ingot_design_region *region = &advisor->question->region;
  const size_t width = (size_t)region->count;
  INGOT_SCOPED(free_pool)
  pool self = {.advisor = advisor, .proposed = {.element_count = region->count}};
  INGOT_TRY(ingot_matrix_create(&self.arena, MOST_CANDIDATES, width, &self.points, error));
  INGOT_TRY(ingot_matrix_create(&self.arena, MOST_CANDIDATES, width - 1, &self.coordinates, error));
  INGOT_TRY(ingot_matrix_create(&self.arena, advisor->modelled_count, MOST_CANDIDATES, &self.means,
                                error));
  INGOT_TRY(ingot_matrix_create(&self.arena, advisor->modelled_count, MOST_CANDIDATES,
                                &self.deviations, error));
  for (size_t n = 0, best; n < count; n++) {
    INGOT_TRY(find_best(&self, &best, error));
    if (isinf(self.ranks[best].violation)) break;
    const double *point = ingot_matrix_row(self.points, best);
    INGOT_TRY(ingot_buffer_append(points, point, width * sizeof *point, error));
    INGOT_TRY(ingot_apart_add(&self.proposed, point, error));
    if (n + 1 == count) break;
    const double *coordinates = ingot_matrix_row(self.coordinates, best);
    for (size_t m = 0; m < advisor->modelled_count; m++)
      INGOT_TRY(ingot_design_belief_suppose(&advisor->modelled[m].belief, coordinates, error));
    INGOT_TRY(ingot_design_belief_suppose(&advisor->shortfall, coordinates, error));
  }
  return INGOT_OK;
}
