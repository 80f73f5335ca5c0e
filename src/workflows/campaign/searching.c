/* A stage that searches, as `ingot design` does. */
#include "base/parallel.h"
#include "workflows/campaign/stage.h"
#include "workflows/design/design.h"

static void list_options(const ingot_campaign_stage *stage, const ingot_option **tables) {
  (void)stage;
  _Static_assert((int)INGOT_DESIGN_MOST_TABLES <= (int)INGOT_CAMPAIGN_STAGE_MAX_TABLES,
                 "room for every table");
  const ingot_design_tables known = ingot_design_option_tables();
  for (size_t i = 0; known.tables[i]; i++) tables[i] = known.tables[i];
}

static ingot_status plan(MPI_Comm comm, ingot_campaign_stage *stage, ingot_buffer *identity,
                         ingot_error *error) {
  INGOT_SCOPED(ingot_design_plan_free) ingot_design_plan search = {0};
  INGOT_TRY(ingot_design_check(comm, stage->options, &search, error));
  stage->points = (double)search.evaluations;
  stage->rows = (double)search.most_finds;
  stage->core_seconds = search.seconds;
  stage->megabytes = search.megabytes;
  stage->file_bytes = search.file_bytes;
  INGOT_TRY(ingot_table_add_columns(&stage->layout, &search.columns, error));
  return ingot_buffer_print(identity, error, "search %s\n", search.input_checksum.hex);
}

static ingot_status add_destination(ingot_options *options, const char *output,
                                    ingot_error *error) {
  INGOT_TRY(ingot_options_add(options, "output", output, error));
  INGOT_TRY(ingot_options_add(options, "resume", NULL, error));
  return ingot_options_add(options, "force", NULL, error);
}

static ingot_status run(MPI_Comm comm, const ingot_campaign_stage *stage,
                        const ingot_run_settings *settings, const ingot_monitor *monitor,
                        ingot_error *error) {
  INGOT_TRY(ingot_agree(comm, add_destination(stage->options, settings->output, error), error));
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  return ingot_design(comm, stage->options, monitor, &result, error);
}

const ingot_campaign_stage_kind ingot_campaign_searching_stage = {
    .name = "search", .list_options = list_options, .plan = plan, .run = run};
