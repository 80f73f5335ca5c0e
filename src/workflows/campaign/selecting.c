/* A stage that filters the rows of earlier stages, or keeps the best few distinct ones. */
#include "base/parallel.h"
#include "workflows/campaign/best.h"

#include <math.h>

enum { MOST_KEPT = 10000 };

/* Reading a row from a result file and writing it to another. */
static const double seconds_per_row = 1e-6;

static const ingot_option choosing_options[] = {
    {"sort", "COLUMN[:asc]"},
    {"top", "N", .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = MOST_KEPT},
    {"distinct", "AT%", .type = INGOT_OPTION_NUMBER, .lowest = 0, .highest = 100},
    {0}};

typedef struct {
  ingot_space *space;
  ingot_evaluator evaluator;
  ingot_campaign_best_request request; /* count 0: keep all that pass */
  ingot_buffer chosen;
} job;

static void end_job(job *self) {
  ingot_evaluator_free(&self->evaluator);
  ingot_space_destroy(&self->space);
  ingot_buffer_free(&self->chosen);
}

static void list_options(const ingot_campaign_stage *stage, const ingot_option **tables) {
  (void)stage;
  tables[0] = ingot_where_options;
  tables[1] = choosing_options;
  tables[2] = ingot_method_derived()->options;
}

static ingot_status pass_through(void *state, const ingot_work *work, const ingot_batch *batch,
                                 int variant, ingot_rows *rows, ingot_error *error) {
  (void)state;
  (void)work;
  (void)variant;
  return ingot_rows_add_each(rows, batch->count, error);
}

static ingot_status read_request(const ingot_options *options, ingot_where *where,
                                 ingot_campaign_best_request *request, ingot_error *error) {
  const char *order = ingot_options_text(options, "sort");
  request->sorted = order != NULL;
  if (order)
    INGOT_TRY_AT(
        ingot_shortlist_read_order(order, where, &request->column, &request->direction, error),
        "--sort");
  INGOT_RESOLVE(resolved, options, choosing_options);
  const size_t count = (size_t)ingot_options_value_or(resolved, "top", 0);
  const double percent = ingot_options_value_or(resolved, "distinct", -1);
  INGOT_REQUIRE(count || (!order && percent < 0), INGOT_BAD_INPUT,
                "--%s needs `top`, the number of alloys to keep", order ? "sort" : "distinct");
  request->count = count;
  request->distance = percent / 100;
  return INGOT_OK;
}

static ingot_status begin_job(const ingot_campaign_stage *stage, job *self, ingot_error *error) {
  INGOT_TRY(ingot_campaign_rows_space_create(stage, &self->space, error));
  INGOT_TRY(ingot_campaign_rows_space_filter(self->space, &self->request.where, error));
  INGOT_TRY(read_request(stage->options, self->request.where, &self->request, error));
  INGOT_TRY(ingot_campaign_rows_space_add_derived(self->space, error));
  self->evaluator = (ingot_evaluator){.seconds_per_point = seconds_per_row,
                                      .batch_size = 2048,
                                      .variant_count = 1,
                                      .most_ranks = 1,
                                      .evaluate = pass_through};
  static const char *const inherited[] = {"main_column", "main_label", "series_column", "caveat"};
  for (size_t i = 0; i < INGOT_COUNT(inherited); i++) {
    const char *text = ingot_campaign_rows_space_source_note(self->space, inherited[i]);
    if (text) INGOT_TRY(ingot_notes_set(&self->evaluator.notes, inherited[i], error, "%s", text));
  }
  static const char *const recorded[] = {"sort", "top", "distinct"};
  for (size_t i = 0; i < INGOT_COUNT(recorded); i++) {
    const char *text = ingot_options_text(stage->options, recorded[i]);
    if (text) INGOT_TRY(ingot_notes_set(&self->evaluator.notes, recorded[i], error, "%s", text));
  }
  return ingot_where_describe(self->request.where, &self->evaluator.notes, error);
}

static ingot_status plan(MPI_Comm comm, ingot_campaign_stage *stage, ingot_buffer *identity,
                         ingot_error *error) {
  (void)comm;
  INGOT_SCOPED(end_job) job self = {0};
  INGOT_TRY(begin_job(stage, &self, error));
  const ingot_campaign_best_request *request = &self.request;
  stage->points = ingot_campaign_stage_source_rows(stage);
  stage->rows = request->count ? fmin(stage->points, (double)request->count) : stage->points;
  stage->core_seconds = stage->points * seconds_per_row;
  return ingot_campaign_stage_plan_run(stage, self.space, &self.evaluator, identity, error);
}

static ingot_status run(MPI_Comm comm, const ingot_campaign_stage *stage,
                        const ingot_run_settings *settings, const ingot_monitor *monitor,
                        ingot_error *error) {
  INGOT_SCOPED(end_job) job self = {0};
  INGOT_TRY(ingot_agree(comm, begin_job(stage, &self, error), error));
  if (self.request.count) {
    INGOT_TRY(
        ingot_campaign_best_points(comm, self.space, &self.request, monitor, &self.chosen, error));
    ingot_campaign_rows_space_choose(self.space, (const uint64_t *)self.chosen.data,
                                     self.chosen.size / sizeof(uint64_t));
  }
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  return ingot_run(comm, self.space, &self.evaluator, settings, monitor, &result, error);
}

const ingot_campaign_stage_kind ingot_campaign_selecting_stage = {
    .name = "select", .list_options = list_options, .plan = plan, .run = run};
