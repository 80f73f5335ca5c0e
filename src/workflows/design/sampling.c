/* Random sampling. Alloy n is a function of the seed and n alone. Of a large sample, each chunk and
 * then their union keep only the trials that could be finds and those that were once the best. */
#include "base/parallel.h"
#include "workflows/design/search.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 2048, LARGEST_CHUNK = 16 * BLOCK, CHUNKS_WANTED = 256 };

typedef struct {
  ingot_design_search *search;
  uint64_t chunk;
  size_t sifted_size; /* of the history, when it was last sifted */
  ingot_table trials;
  ingot_buffer points;
} sampling;

static void end_sampling(sampling *self) {
  ingot_table_free(&self->trials);
  ingot_buffer_free(&self->points);
}

static void mark_records(const ingot_design_question *question, const ingot_table *trials,
                         bool *kept) {
  double least_violation = INFINITY;
  double lowest[INGOT_DESIGN_MOST_AIMS];
  for (size_t k = 0; k < INGOT_DESIGN_MOST_AIMS; k++) lowest[k] = INFINITY;
  for (size_t row = 0; row < trials->row_count; row++) {
    const double violation = ingot_design_trial_value(trials, question->at.violation, row);
    if (violation < least_violation) {
      least_violation = violation;
      kept[row] = true;
    }
    for (size_t k = 0; k < question->aim_count && violation == 0; k++) {
      const double cost = ingot_design_trial_cost(question, trials, row, k);
      if (cost < lowest[k]) {
        lowest[k] = cost;
        kept[row] = true;
      }
    }
  }
}

/* Appends to `sifted`, in order, the trials that are worth keeping. */
static ingot_status sift(const ingot_design_search *search, const ingot_table *trials,
                         ingot_table *sifted, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_design_choice_rule rule = search->settings->rule;
  rule.whole_front = true;
  ingot_design_choice best;
  ingot_design_choice all = {0};
  bool *kept;
  INGOT_ALLOCATE(&scratch, kept, trials->row_count);
  INGOT_ALLOCATE(&scratch, all.rows, trials->row_count);
  INGOT_TRY(ingot_design_choose(search->question, trials, rule, &scratch, &best, error));
  for (size_t i = 0; i < best.count; i++) kept[best.rows[i]] = true;
  mark_records(search->question, trials, kept);
  for (size_t row = 0; row < trials->row_count; row++)
    if (kept[row]) all.rows[all.count++] = row;
  INGOT_TRY(ingot_table_add_columns(sifted, trials, error));
  return ingot_design_choice_copy(all, trials, sifted, error);
}

static ingot_status sift_history(sampling *self, ingot_error *error) {
  ingot_table *history = &self->search->history;
  if (history->row_count <= INGOT_DESIGN_WHOLE_HISTORY + 2 * self->sifted_size) return INGOT_OK;
  INGOT_TABLE(sifted);
  INGOT_TRY(sift(self->search, history, &sifted, error));
  const ingot_table whole = *history;
  *history = sifted;
  sifted = whole;
  self->sifted_size = history->row_count;
  return INGOT_OK;
}

/* Draws `size` alloys, or what is left before `end`. */
static ingot_status draw(sampling *self, uint64_t first, size_t size, uint64_t end, size_t *count,
                         ingot_error *error) {
  const ingot_design_region *region = &self->search->question->region;
  *count = end - first < size ? end - first : size;
  ingot_buffer_clear(&self->points);
  INGOT_TRY(ingot_buffer_append(&self->points, NULL,
                                *count * ingot_design_search_point_size(self->search), error));
  for (size_t i = 0; i < *count; i++) {
    ingot_random random = ingot_random_stream(self->search->settings->seed, first + i);
    ingot_design_region_draw(region, &random,
                             (double *)self->points.data + i * (size_t)region->count);
  }
  return INGOT_OK;
}

static ingot_status sample_chunk(void *context, uint64_t task, const ingot_work *work,
                                 ingot_buffer *outcome, ingot_error *error) {
  sampling *self = context;
  const ingot_design_question *question = self->search->question;
  ingot_table *trials = &self->trials;
  const uint64_t total = self->search->settings->evaluations;
  const uint64_t first = task * self->chunk;
  const uint64_t end = first + self->chunk < total ? first + self->chunk : total;
  if (trials->column_count == 0)
    INGOT_TRY(ingot_table_add_columns(trials, &question->layout, error));
  ingot_table_clear(trials);
  for (size_t count; first + trials->row_count < end;) {
    INGOT_TRY(draw(self, first + trials->row_count, BLOCK, end, &count, error));
    INGOT_TRY(ingot_design_trials_evaluate(question, question->source_count, &work->poller,
                                           (const double *)self->points.data, count, trials,
                                           error));
    ingot_design_trials_judge(question, trials, trials->row_count - count);
  }
  for (size_t row = 0; row < trials->row_count; row++)
    ingot_table_numbers(trials, question->at.evaluation)[row] = (double)(first + row);
  ingot_design_tally tally = {0};
  ingot_design_tally_add(&tally, question, trials, 0);
  INGOT_TRY(ingot_buffer_append(outcome, &tally, sizeof tally, error));
  if (total <= INGOT_DESIGN_WHOLE_HISTORY) return ingot_table_pack(trials, outcome, error);
  INGOT_TABLE(sifted);
  INGOT_TRY(sift(self->search, trials, &sifted, error));
  return ingot_table_pack(&sifted, outcome, error);
}

static ingot_status read_chunk(void *context, uint64_t task, const char *outcome,
                               ingot_error *error) {
  (void)task;
  sampling *self = context;
  ingot_design_tally *all = &self->search->tally;
  ingot_design_tally tally;
  memcpy(&tally, outcome, sizeof tally);
  outcome += sizeof tally;
  *all = (ingot_design_tally){.tried = all->tried + tally.tried,
                              .met = all->met + tally.met,
                              .failed = all->failed + tally.failed};
  INGOT_TRY(ingot_table_unpack(&self->search->history, &outcome, error));
  return sift_history(self, error);
}

static ingot_status sample_in_rounds(sampling *self, ingot_error *error) {
  MPI_Comm comm = self->search->workers->comm;
  const uint64_t total = self->search->settings->evaluations;
  for (uint64_t first = 0; first < total; first += LARGEST_CHUNK) {
    size_t count;
    INGOT_TRY(INGOT_ON_MASTER(comm, draw(self, first, LARGEST_CHUNK, total, &count, error)));
    INGOT_TRY(ingot_design_search_round(self->search, &self->points, error));
    INGOT_TRY(INGOT_ON_MASTER(comm, sift_history(self, error)));
  }
  return INGOT_OK;
}

ingot_status ingot_design_search_random(ingot_design_search *search, ingot_error *error) {
  INGOT_SCOPED(end_sampling) sampling self = {.search = search};
  if (ingot_design_question_is_costly(search->question)) return sample_in_rounds(&self, error);
  const uint64_t total = search->settings->evaluations;
  self.chunk = (total / CHUNKS_WANTED / BLOCK + 1) * BLOCK;
  if (self.chunk > LARGEST_CHUNK) self.chunk = LARGEST_CHUNK;
  const ingot_tasks tasks = {.count = (total + self.chunk - 1) / self.chunk,
                             .make = sample_chunk,
                             .context = &self,
                             .unit = "alloys",
                             .amount = (double)total};
  return ingot_design_search_deal(search, tasks, read_chunk, error);
}
