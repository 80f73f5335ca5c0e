/* Bayesian optimisation: its rounds, and what it learns from them. */
#include "base/parallel.h"
#include "workflows/design/advisor.h"

#include <math.h>
#include <string.h>

static ingot_status list_modelled(ingot_design_advisor *advisor, ingot_error *error) {
  const ingot_design_question *question = advisor->question;
  INGOT_ALLOCATE(&advisor->arena, advisor->modelled, question->aim_count + question->term_count);
  for (size_t k = 0; k < question->aim_count; k++) {
    const bool is_distance = question->aims[k].column == question->at.target_distance;
    if (!is_distance)
      advisor->modelled[advisor->modelled_count++] = (ingot_design_modelled){.aim = k};
    for (size_t t = 0; t < question->term_count && is_distance; t++)
      if (question->terms[t].kind == INGOT_DESIGN_TARGET)
        advisor->modelled[advisor->modelled_count++] =
            (ingot_design_modelled){.aim = k, .target = &question->terms[t]};
  }
  return INGOT_OK;
}

static ingot_status equip(ingot_design_advisor *advisor, ingot_error *error) {
  const ingot_design_question *question = advisor->question;
  const ingot_design_settings *settings = advisor->settings;
  advisor->tried = (ingot_apart){.element_count = question->region.count};
  advisor->answered =
      (ingot_apart){.element_count = question->region.count, .distance = settings->rule.distance};
  const size_t dimensions = (size_t)question->region.count - 1;
  INGOT_TRY(list_modelled(advisor, error));
  for (size_t m = 0; m < advisor->modelled_count; m++)
    INGOT_TRY(ingot_design_belief_create(dimensions, settings->evaluations, settings->starts,
                                         &advisor->modelled[m].belief, error));
  INGOT_TRY(ingot_design_belief_create(dimensions, settings->evaluations, settings->starts,
                                       &advisor->shortfall, error));
  return ingot_table_add_columns(&advisor->screened, &question->layout, error);
}

static void free_advisor(ingot_design_advisor *advisor) {
  for (size_t m = 0; m < advisor->modelled_count; m++)
    ingot_design_belief_free(&advisor->modelled[m].belief);
  ingot_arena_free(&advisor->arena);
  ingot_design_belief_free(&advisor->shortfall);
  ingot_apart_free(&advisor->tried);
  ingot_apart_free(&advisor->answered);
  ingot_table_free(&advisor->screened);
}

/* The cost at which a trial answers the question: a target reached, or mere requirements met. */
static double good_enough(const ingot_design_question *question) {
  if (ingot_design_question_aims_at(question, question->at.target_distance))
    return question->tolerance;
  return ingot_design_question_aims_at(question, question->at.margin) ? 0 : -INFINITY;
}

static ingot_status note_trials(ingot_design_advisor *self, const ingot_table *history,
                                ingot_error *error) {
  const ingot_design_question *question = self->question;
  for (; self->seen < history->row_count; self->seen++) {
    const size_t row = self->seen;
    double point[INGOT_DESIGN_REGION_MOST_ELEMENTS];
    ingot_design_trial_point(question, history, row, point);
    INGOT_TRY(ingot_apart_add(&self->tried, point, error));
    const bool meets = ingot_design_trial_meets(question, history, row);
    *(meets ? &self->any_met : &self->any_missed) = true;
    if (meets && ingot_design_trial_cost(question, history, row, 0) <= good_enough(question))
      INGOT_TRY(ingot_apart_add(&self->answered, point, error));
  }
  return INGOT_OK;
}

/* Each round follows another direction across a front, as in Knowles's ParEGO (2006). */
static ingot_status choose_direction(ingot_design_advisor *self, const ingot_table *history,
                                     ingot_error *error) {

  const ingot_design_question *question = self->question;
  const size_t directions = 4 * question->aim_count;
  const size_t n = ingot_random_below(&self->random, directions);
  self->direction =
      ingot_design_direction_create(question->aim_count, n, directions, &self->random);
  self->direction.tie_breaker = 0;
  if (question->aim_count == 1) return INGOT_OK;
  INGOT_SCRATCH(scratch);
  ingot_design_choice front;
  INGOT_TRY(ingot_design_choose(question, history,
                                (ingot_design_choice_rule){.most = 1, .whole_front = true},
                                &scratch, &front, error));
  const bool all = front.count <= question->aim_count;
  for (size_t i = 0; i < (all ? history->row_count : front.count); i++) {
    double costs[INGOT_DESIGN_MOST_AIMS];
    ingot_design_trial_costs(question, history, all ? i : front.rows[i], costs);
    ingot_design_direction_see(&self->direction, costs);
  }
  return INGOT_OK;
}

static double modelled_value(const ingot_design_question *question,
                             const ingot_design_modelled *modelled, const ingot_table *history,
                             size_t row) {
  if (!modelled->target) return ingot_design_trial_cost(question, history, row, modelled->aim);
  return ingot_design_term_offset(modelled->target,
                                  ingot_design_trial_value(history, modelled->target->column, row));
}

/* From the trials that have a value. The shortfall has every trial's coordinates. */
static ingot_status learn(const ingot_design_advisor *self, ingot_design_modelled *modelled,
                          const ingot_table *history, ingot_error *error) {
  ingot_design_belief *belief = &modelled->belief;
  size_t count = 0;
  for (size_t row = 0; row < history->row_count; row++) {
    const double value = modelled_value(self->question, modelled, history, row);
    if (!isfinite(value)) continue;
    memcpy(ingot_matrix_row(belief->samples, count), ingot_matrix_row(self->shortfall.samples, row),
           belief->samples.columns * sizeof(double));
    belief->values[count++] = value;
  }
  return ingot_design_belief_learn(belief, count, error);
}

/* Keeps the trials with the lowest keys, in order. */
static void offer_elite(ingot_design_advisor *self, double *keys, double key, const double *point) {
  size_t place = 0;
  while (place < self->elite_count && keys[place] <= key) place++;
  if (place == INGOT_DESIGN_ADVISOR_ELITE) return;
  if (self->elite_count < INGOT_DESIGN_ADVISOR_ELITE) self->elite_count++;
  const size_t later = self->elite_count - 1 - place;
  memmove(keys + place + 1, keys + place, later * sizeof *keys);
  memmove(self->elite + place + 1, self->elite + place, later * sizeof *self->elite);
  keys[place] = key;
  memcpy(self->elite[place], point, (size_t)self->question->region.count * sizeof *point);
}

/* The advisor then depends on the histories that it has studied alone, not on what it proposed, so
 * a resumed search need not propose again. */
static ingot_status study(ingot_design_advisor *advisor, const ingot_table *history,
                          ingot_error *error) {
  const ingot_design_question *question = advisor->question;
  ingot_design_belief *shortfall = &advisor->shortfall;
  advisor->random = ingot_random_stream(advisor->settings->seed, history->row_count);
  INGOT_TRY(note_trials(advisor, history, error));
  INGOT_TRY(choose_direction(advisor, history, error));
  double keys[INGOT_DESIGN_ADVISOR_ELITE] = {0};
  advisor->elite_count = 0;
  advisor->level = INFINITY;
  for (size_t row = 0; row < history->row_count; row++) {
    double point[INGOT_DESIGN_REGION_MOST_ELEMENTS];
    ingot_design_trial_point(question, history, row, point);
    ingot_design_log_ratios(question->region.count, point,
                            ingot_matrix_row(shortfall->samples, row));
    shortfall->values[row] = asinh(-ingot_design_trial_value(history, question->at.margin, row));
    if (advisor->any_met && !ingot_design_trial_meets(question, history, row)) continue;
    double costs[INGOT_DESIGN_MOST_AIMS];
    ingot_design_trial_costs(question, history, row, costs);
    const double key = advisor->any_met ? ingot_design_direction_cost(&advisor->direction, costs)
                                        : shortfall->values[row];
    advisor->level = fmin(advisor->level, key);
    if (ingot_apart_admits(&advisor->answered, point)) offer_elite(advisor, keys, key, point);
  }
  if (advisor->any_met) advisor->level = fmax(advisor->level, good_enough(question));
  for (size_t m = 0; m < advisor->modelled_count && advisor->any_met; m++)
    INGOT_TRY(learn(advisor, &advisor->modelled[m], history, error));
  return advisor->any_missed ? ingot_design_belief_learn(shortfall, history->row_count, error)
                             : INGOT_OK;
}

static ingot_status advise(const ingot_design_search *search, ingot_design_advisor *advisor,
                           size_t count, ingot_buffer *points, ingot_error *error) {
  INGOT_TRY(study(advisor, &search->history, error));
  INGOT_TRY(ingot_design_search_recall(search, points, error));
  return points->size ? INGOT_OK : ingot_design_advisor_propose(advisor, count, points, error);
}

ingot_status ingot_design_search_bayes(ingot_design_search *search, ingot_error *error) {
  const ingot_design_settings *settings = search->settings;
  MPI_Comm comm = search->workers->comm;
  INGOT_SCOPED(free_advisor)
  ingot_design_advisor advisor = {.question = search->question, .settings = settings};
  INGOT_BUFFER(points);
  INGOT_TRY(INGOT_ON_MASTER(comm, equip(&advisor, error)));
  for (size_t done = 0, count = settings->starts; count > 0;) {
    INGOT_TRY(INGOT_ON_MASTER(comm, advise(search, &advisor, count, &points, error)));
    INGOT_TRY(ingot_design_search_round(search, &points, error));
    done += points.size / ingot_design_search_point_size(search);
    const size_t left = points.size ? settings->evaluations - done : 0;
    count = left < settings->batch ? left : settings->batch;
  }
  return INGOT_OK;
}
