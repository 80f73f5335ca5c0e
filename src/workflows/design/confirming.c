#include "workflows/design/confirming.h"

#include "base/parallel.h"

#include <math.h>

/* The engine confirms an objective that it puts within this of the surrogate's value. */
static const double agreement = 0.05;

/* A refuted trial counts as missing the requirements by at least this. */
static const double least_violation = 1e-10;

/* After so many rounds of replacing refuted finds, those that are confirmed have to do. A front
 * would then lack every stretch that is still unsettled, so the engine searches for it anew. */
enum { MOST_ROUNDS = 100 };

typedef enum { CHECK_MORE, SETTLED, NONE_LEFT } round_outcome;

/* On rank 0. */
typedef struct {
  ingot_design_search *search;
  ingot_design_finds *out;
  ingot_arena arena;
  ingot_table checked;  /* every trial that the checker saw, with the checked layout */
  ingot_buffer origins; /* of size_t: the row of each in the history */
  size_t *places;       /* [row of the history]: one more than its row in `checked`, or 0 */
  ingot_design_choice choice;
  bool had_success; /* before any was refuted */
} confirmation;

static void end_confirmation(confirmation *self) {
  ingot_table_free(&self->checked);
  ingot_buffer_free(&self->origins);
  ingot_arena_free(&self->arena);
}

void ingot_design_finds_free(ingot_design_finds *finds) {
  ingot_table_free(&finds->finds);
  ingot_table_free(&finds->trials);
  ingot_buffer_free(&finds->explores);
}

bool ingot_design_trial_succeeds(const ingot_design_question *question, const ingot_table *trials,
                                 size_t row) {
  const size_t distance = question->at.target_distance;
  return ingot_design_trial_meets(question, trials, row) &&
         (question->proposal_count > 0 || !ingot_design_question_aims_at(question, distance) ||
          ingot_design_trial_value(trials, distance, row) <= question->tolerance);
}

/* The distance from the target within which the trial had to be; NaN if there is none. */
static double allowed_distance(const ingot_design_question *question, const ingot_table *table,
                               size_t row) {
  const size_t distance = question->at.target_distance;
  if (ingot_design_question_aims_at(question, distance) &&
      ingot_design_trial_succeeds(question, table, row))
    return question->tolerance;
  for (const ingot_design_term *term = question->terms;
       term < question->terms + question->term_count; term++)
    if (term->column == distance) return term->condition.number;
  return NAN;
}

/* By how much the checker's answers miss what the surrogate's promised; 0 if they do not. */
static double refutation(const ingot_design_question *question, const ingot_table *checked,
                         size_t row) {
  const ingot_design_source *checker = question->checker;
  if (*ingot_table_text(checked, question->at.failure, row)) return 1;
  double miss = 0;
  if (question->stays_in_domain && checker->domain >= 0)
    miss = ingot_design_trial_value(checked, checker->places[checker->domain], row) == 0;
  const double allowed = allowed_distance(question, checked, row);
  for (const ingot_design_term *term = question->terms;
       term < question->terms + question->term_count; term++) {
    if (term->twin < 0) continue;
    const size_t twin = checker->places[term->twin];
    if (term->kind == INGOT_DESIGN_REQUIREMENT) {
      miss += fmax(0, -ingot_design_term_margin(term, checked, twin, row));
      continue;
    }
    const double value = ingot_design_trial_value(checked, twin, row);
    const double excess =
        term->kind == INGOT_DESIGN_TARGET && !isnan(allowed)
            ? fabs(ingot_design_term_offset(term, value)) - allowed
            : fabs(value - ingot_design_trial_value(checked, term->column, row)) - agreement;
    miss += isnan(excess) ? 1 : fmax(0, excess);
  }
  return miss;
}

static void judge_checked(confirmation *self, size_t first) {
  const ingot_design_question *question = self->search->question;
  ingot_table *history = &self->search->history;
  const size_t *origins = (const size_t *)self->origins.data;
  for (size_t row = first; row < self->checked.row_count; row++) {
    if (!ingot_design_trial_meets(question, history, origins[row])) continue;
    const double miss = refutation(question, &self->checked, row);
    if (miss == 0) continue;
    ingot_table_numbers(history, question->at.violation)[origins[row]] =
        fmax(miss, least_violation);
    self->out->refuted++;
  }
}

static void rule_out_unchecked(confirmation *self) {
  const ingot_design_question *question = self->search->question;
  ingot_table *history = &self->search->history;
  for (size_t row = 0; row < history->row_count; row++)
    if (!self->places[row] && ingot_design_trial_meets(question, history, row))
      ingot_table_numbers(history, question->at.violation)[row] = 1;
}

/* Chooses the finds, and appends to `checked` those that are new to it. */
static ingot_status choose(confirmation *self, int round, bool is_last_search, int *outcome,
                           ingot_error *error) {
  const ingot_design_search *search = self->search;
  const ingot_design_question *question = search->question;
  if (round == 0) {
    INGOT_ALLOCATE(&self->arena, self->places, search->history.row_count);
    INGOT_TRY(ingot_table_add_columns(&self->checked, &question->checked_layout, error));
  }
  if (round == MOST_ROUNDS && question->aim_count > 1 && !is_last_search) {
    *outcome = NONE_LEFT;
    return INGOT_OK;
  }
  if (round == MOST_ROUNDS) rule_out_unchecked(self);
  INGOT_TRY(ingot_design_choose(question, &search->history, search->settings->rule, &self->arena,
                                &self->choice, error));
  const size_t best = self->choice.rows[0];
  const bool succeeds = ingot_design_trial_succeeds(question, &search->history, best);
  if (round == 0) self->had_success = succeeds;
  const bool is_left = ingot_design_trial_meets(question, &search->history, best);
  if (round > 0 && !is_last_search && (self->had_success ? !succeeds : !is_left)) {
    *outcome = NONE_LEFT;
    return INGOT_OK;
  }
  *outcome = SETTLED;
  for (size_t i = 0; i < self->choice.count; i++) {
    size_t *row = &self->choice.rows[i];
    if (self->places[*row]) continue;
    INGOT_TRY(ingot_design_choice_copy((ingot_design_choice){.count = 1, .rows = row},
                                       &search->history, &self->checked, error));
    INGOT_TRY(ingot_buffer_append(&self->origins, row, sizeof *row, error));
    self->places[*row] = self->checked.row_count;
    if (!question->checker) continue;
    *outcome = CHECK_MORE;
    if (!question->checker->used)
      INGOT_TRY(ingot_table_set_text(&self->checked, question->at.failure,
                                     self->checked.row_count - 1, "", error));
  }
  return INGOT_OK;
}

static ingot_status hand_over(confirmation *self, ingot_error *error) {
  const ingot_table *history = &self->search->history;
  ingot_design_finds *out = self->out;
  if (self->choice.explores)
    INGOT_TRY(ingot_buffer_append(&out->explores, self->choice.explores,
                                  self->choice.count * sizeof(bool), error));
  INGOT_TRY(ingot_table_add_columns(&out->trials, history, error));
  INGOT_TRY(ingot_design_choice_copy(self->choice, history, &out->trials, error));
  for (size_t i = 0; i < self->choice.count; i++)
    self->choice.rows[i] = self->places[self->choice.rows[i]] - 1;
  INGOT_TRY(ingot_table_add_columns(&out->finds, &self->checked, error));
  return ingot_design_choice_copy(self->choice, &self->checked, &out->finds, error);
}

/* Leaves `finds` without columns if none is left. */
static ingot_status settle(ingot_design_search *search, bool is_last_search,
                           ingot_design_finds *finds, ingot_error *error) {
  MPI_Comm comm = search->workers->comm;
  const ingot_design_question *question = search->question;
  INGOT_SCOPED(end_confirmation) confirmation self = {.search = search, .out = finds};
  for (int round = 0;; round++) {
    const size_t first = self.checked.row_count;
    int outcome = SETTLED;
    INGOT_TRY(INGOT_ON_MASTER(comm, choose(&self, round, is_last_search, &outcome, error)));
    MPI_Bcast(&outcome, 1, MPI_INT, 0, comm);
    finds->found_by_engine |= outcome == NONE_LEFT;
    if (outcome == NONE_LEFT) return INGOT_OK;
    if (outcome == SETTLED) return INGOT_ON_MASTER(comm, hand_over(&self, error));
    if (!question->checker->used)
      INGOT_TRY(ingot_design_search_consult(search, question->checker, SIZE_MAX, &self.checked,
                                            first, error));
    if (ingot_design_question_confirms(question)) judge_checked(&self, first);
  }
}

static ingot_status run_search(ingot_design_search *search, ingot_error *error) {
  const ingot_design_settings *settings = search->settings;
  const ingot_workers *workers = search->workers;
  search->progress = ingot_progress_begin(ingot_rank(workers->comm) ? NULL : workers->monitor->log,
                                          "design", "alloys", 0, (double)settings->evaluations);
  const ingot_status status =
      (settings->method == INGOT_DESIGN_PSO     ? ingot_design_search_pso
       : settings->method == INGOT_DESIGN_BAYES ? ingot_design_search_bayes
                                                : ingot_design_search_random)(search, error);
  ingot_progress_end(&search->progress, (double)search->tally.tried);
  return status;
}

static ingot_status search_with_engine(ingot_design_search *search, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_design_question asked;
  INGOT_TRY(ingot_agree(search->workers->comm,
                        ingot_design_question_of_engine(search->question, &scratch, &asked, error),
                        error));
  ingot_design_settings settings = *search->settings;
  ingot_design_settings_afford(&settings, &asked);
  ingot_design_search again = {.question = &asked,
                               .settings = &settings,
                               .workers = search->workers,
                               .next_step = search->next_step,
                               .history = search->history};
  ingot_table_clear(&again.history);
  const ingot_status status = run_search(&again, error);
  search->history = again.history;
  search->tally = again.tally;
  search->next_step = again.next_step;
  return status;
}

ingot_status ingot_design_find(ingot_design_search *search, ingot_design_finds *finds,
                               ingot_error *error) {
  INGOT_TRY(run_search(search, error));
  INGOT_TRY(settle(search, false, finds, error));
  if (!finds->found_by_engine) return INGOT_OK;
  INGOT_TRY(search_with_engine(search, error));
  return settle(search, true, finds, error);
}
