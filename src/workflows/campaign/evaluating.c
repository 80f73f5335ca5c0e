/* A stage that runs an evaluator over a space, or over the rows of earlier stages. */
#include "base/parallel.h"
#include "run/items.h"
#include "workflows/campaign/rows_space.h"

#include <math.h>

typedef struct {
  ingot_space *space;
  ingot_evaluator evaluator;
  ingot_run_settings settings;
} job;

static void end_job(job *self) {
  ingot_evaluator_free(&self->evaluator);
  ingot_space_destroy(&self->space);
}

static void list_options(const ingot_campaign_stage *stage, const ingot_option **tables) {
  tables[0] = stage->evaluator->options;
  tables[1] = ingot_space_options;
  tables[2] = ingot_run_options;
  tables[3] = ingot_where_options;
  tables[4] = ingot_method_derived()->options;
}

static ingot_status begin_job(MPI_Comm comm, const ingot_campaign_stage *stage, job *self,
                              ingot_error *error) {
  INGOT_TRY(ingot_run_read_options(stage->options, &self->settings, error));
  INGOT_TRY(
      stage->source_count
          ? ingot_agree(comm, ingot_campaign_rows_space_create(stage, &self->space, error), error)
          : ingot_space_create(comm, stage->options, &self->space, error));
  INGOT_TRY(ingot_evaluator_create(comm, stage->evaluator, stage->options, self->space,
                                   &self->evaluator, error));
  if (!stage->source_count) return INGOT_OK;
  return ingot_agree(
      comm, ingot_campaign_rows_space_give_way(self->space, &self->evaluator.layout, error), error);
}

/* A name in the file is part of the file, so it is checked with the rest. */
static ingot_status check_names(const ingot_campaign_stage *stage, const ingot_space *space,
                                ingot_error *error) {
  if (!ingot_options_has(stage->options, INGOT_ARGUMENT)) return INGOT_OK;
  INGOT_TABLE(rows);
  INGOT_TRY(ingot_space_read(space, 0, space->size, &rows, error));
  for (size_t row = 0; row < rows.row_count; row++) {
    const char *problem = ingot_table_text(&rows, INGOT_SPACE_STATUS, row);
    INGOT_REQUIRE(!*problem, INGOT_BAD_INPUT, "--alloys: %s", problem);
  }
  return INGOT_OK;
}

static ingot_status plan(MPI_Comm comm, ingot_campaign_stage *stage, ingot_buffer *identity,
                         ingot_error *error) {
  INGOT_SCOPED(end_job) job self = {0};
  INGOT_TRY(begin_job(comm, stage, &self, error));
  const ingot_evaluator *evaluator = &self.evaluator;
  INGOT_TRY(check_names(stage, self.space, error));
  INGOT_TRY(ingot_items_cut(self.space, evaluator, &(ingot_cut){0}, error));
  INGOT_TRY(ingot_run_check_group_size(self.settings.group_size, evaluator->most_ranks, error));

  const double seen = (double)self.space->size;
  stage->points = stage->source_count ? ingot_campaign_stage_source_rows(stage) : seen;
  const double calls = stage->points * evaluator->variant_count;
  stage->rows = calls * fmax(evaluator->rows_per_call, 1);
  stage->core_seconds = calls * evaluator->seconds_per_point + evaluator->prerequisite_seconds;
  stage->megabytes = evaluator->megabytes;
  INGOT_TRY(ingot_buffer_print(identity, error, "%s\n", stage->evaluator->name));
  return ingot_campaign_stage_plan_run(stage, self.space, evaluator, identity, error);
}

static ingot_status run(MPI_Comm comm, const ingot_campaign_stage *stage,
                        const ingot_run_settings *settings, const ingot_monitor *monitor,
                        ingot_error *error) {
  INGOT_SCOPED(end_job) job self = {0};
  INGOT_TRY(begin_job(comm, stage, &self, error));
  ingot_run_settings own = *settings;
  own.options = stage->options;
  own.derived = ingot_method_derived();
  own.group_size = self.settings.group_size;
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  return ingot_run(comm, self.space, &self.evaluator, &own, monitor, &result, error);
}

const ingot_campaign_stage_kind ingot_campaign_evaluating_stage = {
    .name = "evaluate", .list_options = list_options, .plan = plan, .run = run};
