#include "run/tasks.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "run/scheduler.h"

/* Work that took longer than this is worth a wait for the disk. */
static const double flush_after_seconds = 2;

typedef struct {
  const ingot_store *store;
  const ingot_tasks *tasks;
  ingot_buffer outcome; /* kept from task to task, since new memory costs more than filling it */
} assignment;

static void end_assignment(assignment *self) {
  ingot_buffer_free(&self->outcome);
}

/* One group's attempt at one task. */
typedef struct {
  const ingot_store *store;
  ingot_record state;
  ingot_buffer checkpoint;
  ingot_work work;
} attempt;

static void end_attempt(attempt *self) {
  ingot_buffer_free(&self->checkpoint);
}

static ingot_status write_checkpoint(const attempt *self, const void *bytes, size_t size,
                                     ingot_error *error) {
  INGOT_BUFFER(copy);
  INGOT_TRY(ingot_buffer_append(&copy, bytes, size, error));
  return ingot_store_write(self->store, self->state, &copy, true, error);
}

static ingot_status save(void *context, const void *bytes, size_t size, ingot_error *error) {
  const attempt *self = context;
  return INGOT_ON_MASTER(self->work.comm, write_checkpoint(self, bytes, size, error));
}

static ingot_status restore(attempt *self, ingot_error *error) {
  self->work.save = save;
  self->work.save_context = self;
  INGOT_TRY(INGOT_ON_MASTER(
      self->work.comm, ingot_store_read(self->store, self->state, true, &self->checkpoint, error)));
  return ingot_broadcast(self->work.comm, &self->checkpoint, error);
}

static ingot_status work_on(void *context, uint64_t task, MPI_Comm group,
                            const ingot_poller *poller, ingot_error *error) {
  assignment *given = context;
  const ingot_tasks *tasks = given->tasks;
  const ingot_record record = {.kind = tasks->first.kind, .index = tasks->first.index + task};
  const double start = ingot_seconds();
  INGOT_SCOPED(end_attempt)
  attempt self = {.store = given->store, .state = ingot_record_checkpoint(record)};
  self.work = (ingot_work){.comm = group, .poller = *poller, .checkpoint = &self.checkpoint};
  if (tasks->keeps_checkpoints && !self.store->temporary) INGOT_TRY(restore(&self, error));
  ingot_buffer_clear(&given->outcome);
  INGOT_TRY(tasks->make(tasks->context, task, &self.work, &given->outcome, error));
  if (ingot_rank(group) != 0) return INGOT_OK;
  const bool flush = ingot_seconds() - start > flush_after_seconds;
  INGOT_TRY(ingot_store_write(self.store, record, &given->outcome, flush, error));
  if (self.work.save) ingot_store_drop(self.store, self.state);
  return INGOT_OK;
}

ingot_status ingot_tasks_complete(const ingot_workers *workers, const ingot_tasks *tasks,
                                  ingot_error *error) {
  INGOT_BUFFER(finished);
  INGOT_TRY(ingot_store_list(workers->comm, workers->store, tasks->first, tasks->count, &finished,
                             error));
  INGOT_SCOPED(end_assignment) assignment given = {.store = workers->store, .tasks = tasks};
  ingot_job job = {.item_count = tasks->count,
                   .finished = (const bool *)finished.data,
                   .work = work_on,
                   .context = &given,
                   .most_ranks = tasks->most_ranks,
                   .group_size = workers->group_size,
                   .label = workers->label,
                   .unit = tasks->unit,
                   .amount = tasks->amount};
  return ingot_schedule(workers->comm, &job, workers->monitor, error);
}

static ingot_status make_prerequisite(void *context, uint64_t task, const ingot_work *work,
                                      ingot_buffer *outcome, ingot_error *error) {
  const ingot_evaluator *evaluator = context;
  return evaluator->prepare(evaluator->state, work, task, outcome, error);
}

ingot_status ingot_tasks_prepare(const ingot_workers *workers, const ingot_evaluator *evaluator,
                                 uint64_t first, ingot_notes *notes, ingot_error *error) {
  const size_t count = evaluator->prerequisite_count;
  if (count == 0) return INGOT_OK;
  const ingot_tasks tasks = {.first = {.kind = INGOT_PREREQUISITE, .index = first},
                             .count = count,
                             .make = make_prerequisite,
                             .context = (void *)evaluator,
                             .keeps_checkpoints = true,
                             .most_ranks = evaluator->most_ranks,
                             .unit = "prerequisites",
                             .amount = (double)count};
  INGOT_TRY(ingot_tasks_complete(workers, &tasks, error));
  INGOT_BUFFER(outcome);
  for (size_t i = 0; i < count; i++) {
    const ingot_record record = {.kind = INGOT_PREREQUISITE, .index = first + i};
    INGOT_TRY(INGOT_ON_MASTER(workers->comm,
                              ingot_store_read(workers->store, record, false, &outcome, error)));
    INGOT_TRY(ingot_broadcast(workers->comm, &outcome, error));
    INGOT_TRY(ingot_agree(workers->comm,
                          evaluator->accept(evaluator->state, i, &outcome, notes, error), error));
  }
  return INGOT_OK;
}
