/* Many swarms. Cheap ones are each a task. Costly ones advance together on rank 0, and the alloys
 * of each iteration are dealt. Both ways give the same trials. */
#include "base/parallel.h"
#include "workflows/design/search.h"
#include "workflows/design/swarm.h"

enum { MOST_ON_FRONT = 500 }; /* of the trials from which a later wave starts */

/* Swarms that know nothing of each other. */
typedef struct {
  ingot_design_search *search;
  size_t first, count; /* the swarms' numbers */
  ingot_table front;   /* from which they start; no rows for the first wave */
} wave;

static void end_wave(wave *self) {
  ingot_table_free(&self->front);
}

static ingot_status create_swarm(const wave *self, size_t n, ingot_arena *arena,
                                 ingot_design_swarm *swarm, ingot_error *error) {
  const ingot_design_settings *settings = self->search->settings;
  return ingot_design_swarm_create(self->search->question, settings->particles, n, self->count,
                                   ingot_random_stream(settings->seed, self->first + n),
                                   &self->front, arena, swarm, error);
}

/* Evaluations are numbered as if all swarms of a wave advanced together. */
static void conclude_iteration(const wave *self, size_t n, size_t iteration,
                               ingot_design_swarm *swarm, ingot_table *trials, size_t first) {
  const ingot_design_trial_columns *at = &self->search->question->at;
  const size_t before =
      (self->first * self->search->settings->iterations + iteration * self->count + n) *
      swarm->size;
  for (size_t p = 0; p < swarm->size; p++) {
    ingot_table_numbers(trials, at->evaluation)[first + p] = (double)(before + p);
    ingot_table_numbers(trials, at->swarm)[first + p] = (double)(self->first + n);
  }
  ingot_design_swarm_advance(swarm, trials, first);
}

static ingot_status fly_alone(void *context, uint64_t n, const ingot_work *work,
                              ingot_buffer *outcome, ingot_error *error) {
  const wave *self = context;
  const ingot_design_question *question = self->search->question;
  INGOT_SCRATCH(scratch);
  INGOT_TABLE(trials);
  ingot_design_swarm swarm;
  INGOT_TRY(ingot_table_add_columns(&trials, &question->layout, error));
  INGOT_TRY(create_swarm(self, n, &scratch, &swarm, error));
  for (size_t iteration = 0; iteration < self->search->settings->iterations; iteration++) {
    const size_t first = trials.row_count;
    INGOT_TRY(ingot_design_trials_evaluate(question, question->source_count, &work->poller,
                                           swarm.points, swarm.size, &trials, error));
    ingot_design_trials_judge(question, &trials, first);
    conclude_iteration(self, n, iteration, &swarm, &trials, first);
  }
  return ingot_table_pack(&trials, outcome, error);
}

static ingot_status read_flight(void *context, uint64_t n, const char *outcome,
                                ingot_error *error) {
  (void)n;
  ingot_design_search *search = ((wave *)context)->search;
  const size_t first = search->history.row_count;
  INGOT_TRY(ingot_table_unpack(&search->history, &outcome, error));
  ingot_design_tally_add(&search->tally, search->question, &search->history, first);
  return INGOT_OK;
}

static ingot_status create_swarms(const wave *self, ingot_arena *arena, ingot_design_swarm **swarms,
                                  ingot_error *error) {
  INGOT_ALLOCATE(arena, *swarms, self->count);
  for (size_t n = 0; n < self->count; n++)
    INGOT_TRY(create_swarm(self, n, arena, &(*swarms)[n], error));
  return INGOT_OK;
}

static ingot_status list_points(const wave *self, const ingot_design_swarm *swarms,
                                ingot_buffer *points, ingot_error *error) {
  ingot_buffer_clear(points);
  for (size_t n = 0; swarms && n < self->count; n++)
    INGOT_TRY(ingot_buffer_append(points, swarms[n].points,
                                  swarms[n].size * ingot_design_search_point_size(self->search),
                                  error));
  return INGOT_OK;
}

static ingot_status fly_together(const wave *self, ingot_error *error) {
  ingot_design_search *search = self->search;
  MPI_Comm comm = search->workers->comm;
  INGOT_SCRATCH(scratch);
  INGOT_BUFFER(points);
  ingot_design_swarm *swarms = NULL;
  INGOT_TRY(INGOT_ON_MASTER(comm, create_swarms(self, &scratch, &swarms, error)));
  for (size_t iteration = 0; iteration < search->settings->iterations; iteration++) {
    const size_t first = search->history.row_count;
    INGOT_TRY(ingot_agree(comm, list_points(self, swarms, &points, error), error));
    INGOT_TRY(ingot_design_search_round(search, &points, error));
    for (size_t n = 0; swarms && n < self->count; n++)
      conclude_iteration(self, n, iteration, &swarms[n], &search->history,
                         first + n * swarms[n].size);
  }
  return INGOT_OK;
}

static ingot_status fly(wave *self, ingot_error *error) {
  if (ingot_design_question_is_costly(self->search->question)) return fly_together(self, error);
  const ingot_tasks tasks = {.count = self->count,
                             .make = fly_alone,
                             .context = self,
                             .unit = "swarms",
                             .amount = (double)self->count};
  return ingot_design_search_deal(self->search, tasks, read_flight, error);
}

static ingot_status pack_front(const ingot_design_search *search, ingot_buffer *bytes,
                               ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_TABLE(front);
  ingot_design_choice choice;
  INGOT_TRY(ingot_design_choose(search->question, &search->history,
                                (ingot_design_choice_rule){.most = MOST_ON_FRONT}, &scratch,
                                &choice, error));
  INGOT_TRY(ingot_table_add_columns(&front, &search->question->layout, error));
  INGOT_TRY(ingot_design_choice_copy(choice, &search->history, &front, error));
  return ingot_table_pack(&front, bytes, error);
}

static ingot_status unpack_front(wave *self, const char *bytes, ingot_error *error) {
  INGOT_TRY(ingot_table_add_columns(&self->front, &self->search->question->layout, error));
  return ingot_table_unpack(&self->front, &bytes, error);
}

static ingot_status refine(ingot_design_search *search, size_t first, size_t count,
                           ingot_error *error) {
  MPI_Comm comm = search->workers->comm;
  INGOT_SCOPED(end_wave) wave self = {.search = search, .first = first, .count = count};
  INGOT_BUFFER(bytes);
  INGOT_TRY(INGOT_ON_MASTER(comm, pack_front(search, &bytes, error)));
  INGOT_TRY(ingot_broadcast(comm, &bytes, error));
  INGOT_TRY(ingot_agree(comm, unpack_front(&self, bytes.data, error), error));
  return fly(&self, error);
}

ingot_status ingot_design_search_pso(ingot_design_search *search, ingot_error *error) {
  const size_t swarms = search->settings->swarms;
  const size_t refining = ingot_design_refining_swarms(search->question, swarms);
  INGOT_TRY(fly(&(wave){search, 0, swarms}, error));
  const size_t early = refining / 2;
  if (early > 0) INGOT_TRY(refine(search, swarms, early, error));
  return refining > 0 ? refine(search, swarms + early, refining - early, error) : INGOT_OK;
}
