#include "workflows/design/search.h"

#include "base/parallel.h"
#include "base/stop.h"

#include <math.h>

/* A round is cut into this many tasks, unless they would take too little or too long. */
static const double tasks_wanted = 1024;
static const double shortest_task_seconds = 0.002;
static const double longest_task_seconds = 0.25;

void ingot_design_tally_add(ingot_design_tally *tally, const ingot_design_question *question,
                            const ingot_table *trials, size_t first) {
  for (size_t row = first; row < trials->row_count; row++) {
    tally->tried++;
    tally->met += ingot_design_trial_meets(question, trials, row);
    tally->failed += *ingot_table_text(trials, question->at.failure, row) != '\0';
  }
}

static ingot_status read_outcomes(const ingot_workers *workers, const ingot_tasks *tasks,
                                  ingot_design_outcome_reader *read, ingot_error *error) {
  INGOT_BUFFER(outcome);
  for (uint64_t task = 0; task < tasks->count; task++) {
    const ingot_record record = {.kind = INGOT_STEP, .index = tasks->first.index + task};
    INGOT_TRY(ingot_stop_check(workers->monitor, error));
    INGOT_TRY(ingot_store_read(workers->store, record, false, &outcome, error));
    INGOT_TRY(read(tasks->context, task, outcome.data, error));
  }
  return INGOT_OK;
}

static ingot_status complete(ingot_design_search *search, const ingot_workers *workers,
                             ingot_tasks tasks, ingot_design_outcome_reader *read,
                             ingot_error *error) {
  tasks.first = (ingot_record){.kind = INGOT_STEP, .index = search->next_step};
  search->next_step += tasks.count;
  INGOT_TRY(ingot_tasks_complete(workers, &tasks, error));
  return INGOT_ON_MASTER(workers->comm, read_outcomes(workers, &tasks, read, error));
}

ingot_status ingot_design_search_deal(ingot_design_search *search, ingot_tasks tasks,
                                      ingot_design_outcome_reader *read, ingot_error *error) {
  tasks.most_ranks = 1;
  return complete(search, search->workers, tasks, read, error);
}

/* One source's work on some trials. Task t is chunk t / variants with variant t % variants, and its
 * outcome is the packed answers of each of its calls. */
typedef struct {
  const ingot_design_question *question;
  const ingot_design_source *source;
  ingot_table *trials;
  ingot_buffer points, rows; /* the rows on rank 0 only */
  size_t count, chunk;
  ingot_rows answers;
} consultation;

static void end_consultation(consultation *self) {
  ingot_buffer_free(&self->points);
  ingot_buffer_free(&self->rows);
  ingot_rows_free(&self->answers);
}

/* The size of a task's call that starts at point `at`; 0 past its last. */
static size_t call_size(const consultation *self, uint64_t task, size_t at) {
  const ingot_evaluator *evaluator = &self->source->evaluator;
  const size_t limit = (task / (uint64_t)evaluator->variant_count + 1) * self->chunk;
  const size_t left = (limit < self->count ? limit : self->count) - at;
  return left < evaluator->batch_size ? left : evaluator->batch_size;
}

static ingot_status call(consultation *self, const ingot_work *work, const ingot_batch *batch,
                         int variant, ingot_buffer *outcome, ingot_error *error) {
  const ingot_evaluator *evaluator = &self->source->evaluator;
  ingot_rows_clear(&self->answers);
  INGOT_TRY(evaluator->evaluate(evaluator->state, work, batch, variant, &self->answers, error));
  INGOT_TRY(ingot_table_pack(&self->answers.table, outcome, error));
  return ingot_table_pack(&self->answers.origins, outcome, error);
}

static ingot_status answer(void *context, uint64_t task, const ingot_work *work,
                           ingot_buffer *outcome, ingot_error *error) {
  consultation *self = context;
  const ingot_design_region *region = &self->question->region;
  const uint64_t variants = (uint64_t)self->source->evaluator.variant_count;
  for (size_t at = task / variants * self->chunk, size; (size = call_size(self, task, at));
       at += size) {
    const ingot_batch batch = {.count = size,
                               .element_count = region->count,
                               .elements = region->space->elements,
                               .fractions =
                                   (const double *)self->points.data + at * (size_t)region->count};
    INGOT_TRY(ingot_poll(&work->poller, error));
    INGOT_TRY(ingot_agree(work->comm,
                          call(self, work, &batch, (int)(task % variants), outcome, error), error));
  }
  return INGOT_OK;
}

static ingot_status read_answers(void *context, uint64_t task, const char *outcome,
                                 ingot_error *error) {
  consultation *self = context;
  const uint64_t variants = (uint64_t)self->source->evaluator.variant_count;
  for (size_t at = task / variants * self->chunk, size; (size = call_size(self, task, at));
       at += size) {
    ingot_rows_clear(&self->answers);
    INGOT_TRY(ingot_table_unpack(&self->answers.table, &outcome, error));
    INGOT_TRY(ingot_table_unpack(&self->answers.origins, &outcome, error));
    INGOT_TRY(ingot_design_trials_absorb(
        self->question, self->source, &self->answers, (int)(task % variants),
        (const size_t *)self->rows.data + at, size, self->trials, error));
  }
  return INGOT_OK;
}

static ingot_status list_trials(consultation *self, size_t answered, size_t first,
                                ingot_error *error) {
  const ingot_design_question *question = self->question;
  INGOT_TRY(ingot_rows_create(&self->answers, &self->source->evaluator.layout, error));
  for (size_t row = first; row < self->trials->row_count; row++) {
    if (answered != SIZE_MAX &&
        ingot_design_trial_violation(question, self->trials, row, answered) > 0)
      continue;
    double point[INGOT_DESIGN_REGION_MOST_ELEMENTS];
    ingot_design_trial_point(question, self->trials, row, point);
    INGOT_TRY(ingot_buffer_append(&self->points, point,
                                  (size_t)question->region.count * sizeof *point, error));
    INGOT_TRY(ingot_buffer_append(&self->rows, &row, sizeof row, error));
  }
  return INGOT_OK;
}

ingot_status ingot_design_search_consult(ingot_design_search *search,
                                         const ingot_design_source *source, size_t answered,
                                         ingot_table *trials, size_t first, ingot_error *error) {
  const ingot_evaluator *evaluator = &source->evaluator;
  ingot_workers workers = *search->workers;
  INGOT_SCOPED(end_consultation)
  consultation self = {.question = search->question, .source = source, .trials = trials};
  INGOT_TRY(ingot_agree(workers.comm, list_trials(&self, answered, first, error), error));
  INGOT_TRY(ingot_broadcast(workers.comm, &self.points, error));
  self.count = self.points.size / ingot_design_search_point_size(search);
  const double cost = evaluator->seconds_per_point;
  const double seconds = cost * (double)self.count;
  const double task_seconds =
      fmin(fmax(seconds / tasks_wanted, shortest_task_seconds), longest_task_seconds);
  self.chunk = (size_t)fmax(1, task_seconds / cost);
  workers.label = source->kind->name;
  const size_t variants = (size_t)evaluator->variant_count;
  const ingot_tasks tasks = {.count = (self.count + self.chunk - 1) / self.chunk * variants,
                             .make = answer,
                             .context = &self,
                             .keeps_checkpoints = self.chunk == 1 && evaluator->batch_size == 1,
                             .most_ranks = evaluator->most_ranks,
                             .unit = variants > 1 ? "calculations" : "alloys",
                             .amount = (double)(self.count * variants)};
  return complete(search, &workers, tasks, read_answers, error);
}

ingot_status ingot_design_search_recall(const ingot_design_search *search, ingot_buffer *points,
                                        ingot_error *error) {
  return ingot_store_read(search->workers->store,
                          (ingot_record){.kind = INGOT_STEP, .index = search->next_step}, true,
                          points, error);
}

/* The points are recorded, since another processor might round its way to other ones. */
static ingot_status begin_round(ingot_design_search *search, ingot_buffer *points,
                                ingot_error *error) {
  const ingot_design_question *question = search->question;
  INGOT_BUFFER(record);
  INGOT_TRY(ingot_design_search_recall(search, &record, error));
  if (record.size) {
    ingot_buffer_clear(points);
    INGOT_TRY(ingot_buffer_append(points, record.data, record.size, error));
  } else {
    const bool flush = ingot_design_question_seconds(question) > 1;
    INGOT_TRY(ingot_buffer_append(&record, points->data, points->size, error));
    INGOT_TRY(ingot_store_write(search->workers->store,
                                (ingot_record){.kind = INGOT_STEP, .index = search->next_step},
                                &record, flush, error));
  }
  return ingot_design_trials_evaluate(
      question, question->cheap_count, NULL, (const double *)points->data,
      points->size / ingot_design_search_point_size(search), &search->history, error);
}

ingot_status ingot_design_search_round(ingot_design_search *search, ingot_buffer *points,
                                       ingot_error *error) {
  const ingot_design_question *question = search->question;
  MPI_Comm comm = search->workers->comm;
  ingot_table *history = &search->history;
  const size_t first = history->row_count;
  ingot_status status = ingot_stop_check(search->workers->monitor, error);
  if (status == INGOT_OK && ingot_rank(comm) == 0) status = begin_round(search, points, error);
  INGOT_TRY(ingot_agree(comm, status, error));
  search->next_step++;
  INGOT_TRY(ingot_broadcast(comm, points, error));
  for (size_t s = question->cheap_count; s < question->source_count; s++)
    INGOT_TRY(ingot_design_search_consult(search, question->sources[s], s, history, first, error));
  ingot_design_trials_judge(question, history, first);
  for (size_t row = first; row < history->row_count; row++)
    ingot_table_numbers(history, question->at.evaluation)[row] =
        (double)(search->tally.tried + row - first);
  ingot_design_tally_add(&search->tally, question, history, first);
  ingot_progress_update(&search->progress, (double)search->tally.tried);
  return INGOT_OK;
}
