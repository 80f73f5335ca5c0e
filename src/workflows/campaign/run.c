/* Each stage is a run of its own into the campaign's store, under a name made from its key. A key
 * covers the stage's settings and its sources' keys, so an edit redoes just what depends on it. */
#include "base/parallel.h"
#include "io/file.h"
#include "io/overwrite.h"
#include "run/store.h"
#include "workflows/campaign/archive.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  MPI_Comm comm;
  ingot_campaign *campaign;
  const ingot_run_settings *settings;
  const ingot_monitor *monitor;
  ingot_campaign_archive earlier; /* on rank 0 */
  ingot_store store;
  bool redid_damaged;
} runner;

static void end_run(runner *self) {
  ingot_store_close(&self->store);
  ingot_campaign_archive_free(&self->earlier);
}

static ingot_status spare_inputs(const ingot_campaign *campaign, const char *output,
                                 ingot_error *error) {
  for (const ingot_campaign_stage *stage = campaign->stages;
       stage < campaign->stages + campaign->stage_count; stage++) {
    const ingot_option *tables[INGOT_CAMPAIGN_STAGE_MAX_TABLES + 1] = {0};
    stage->kind->list_options(stage, tables);
    for (size_t i = 0; tables[i]; i++)
      INGOT_TRY_AT(ingot_overwrite_check_options(output, stage->options, tables[i], error),
                   "stage %s", stage->name);
  }
  return INGOT_OK;
}

/* A file with the same first stage is this campaign's, before an edit. */
static ingot_status inspect_output(runner *self, ingot_error *error) {
  const ingot_run_settings *settings = self->settings;
  INGOT_TRY(spare_inputs(self->campaign, settings->output, error));
  if (!settings->resume || !ingot_file_exists(settings->output))
    return ingot_file_check_output(settings->output, settings->force, error);
  ingot_status status = ingot_campaign_archive_read(settings->output, &self->earlier, error);
  if (status != INGOT_OK) ingot_campaign_archive_free(&self->earlier);
  if (status == INGOT_OK &&
      !ingot_notes_get(&self->earlier.paths, self->campaign->stages[0].key.hex))
    status = INGOT_ERROR(INGOT_BAD_INPUT, "made from other input, as its first stage differs");
  INGOT_REQUIRE(status == INGOT_OK || settings->force, status,
                "%.300s: %.600s; give --force to replace it", settings->output, error->message);
  if (ingot_campaign_archive_is_current(&self->earlier, self->campaign)) return INGOT_OK;
  return ingot_file_check_output(settings->output, true, error);
}

static ingot_status find_finished(const runner *self, const ingot_campaign_stage *stage,
                                  const char *own_path, ingot_buffer *found, ingot_error *error) {
  const char *path = ingot_notes_get(&self->earlier.paths, stage->key.hex);
  if (!path && ingot_file_exists(own_path)) path = own_path;
  FILE *log = self->monitor->log;
  if (log)
    fprintf(log, "ingot: stage %td of %zu, %s%s\n", stage - self->campaign->stages + 1,
            self->campaign->stage_count, stage->name, path ? ", is already done" : "");
  return path ? ingot_buffer_print(found, error, "%s", path) : INGOT_OK;
}

static ingot_status name_run(runner *self, const ingot_campaign_stage *stage,
                             ingot_run_settings *settings, ingot_error *error) {
  ingot_arena *arena = &self->campaign->arena;
  char name[32];
  snprintf(name, sizeof name, "stage-%.16s.h5", stage->key.hex);
  const char *spelt;
  *settings =
      (ingot_run_settings){.name = stage->evaluator ? stage->evaluator->name : stage->kind->name,
                           .resume = true,
                           .force = true};
  INGOT_TRY(ingot_options_spell(stage->options, arena, &spelt, error));
  INGOT_TRY(ingot_arena_print(arena, &settings->command, error, "%s%s", settings->name, spelt));
  return ingot_store_path(&self->store, name, arena, &settings->output, error);
}

static ingot_status complete_stage(runner *self, ingot_campaign_stage *stage, ingot_error *error) {
  ingot_run_settings settings;
  INGOT_TRY(ingot_agree(self->comm, name_run(self, stage, &settings, error), error));
  INGOT_BUFFER(found);
  INGOT_TRY(
      INGOT_ON_MASTER(self->comm, find_finished(self, stage, settings.output, &found, error)));
  INGOT_TRY(ingot_broadcast(self->comm, &found, error));
  if (found.size && ingot_check_stored(self->comm, found.data, error) != INGOT_OK) {
    if (self->monitor->log && ingot_rank(self->comm) == 0)
      fprintf(self->monitor->log, "ingot: %s; the stage is done again\n", error->message);
    ingot_buffer_clear(&found);
    self->redid_damaged = true;
  }
  if (!found.size) INGOT_TRY(stage->kind->run(self->comm, stage, &settings, self->monitor, error));
  if (ingot_rank(self->comm) == 0 && ingot_file_exists(settings.output))
    ingot_store_name(&self->store, stage->name, settings.output);
  return ingot_agree(self->comm,
                     ingot_arena_print(&self->campaign->arena, &stage->result_path, error, "%s",
                                       found.size ? found.data : settings.output),
                     error);
}

static ingot_status publish(runner *self, ingot_error *error) {
  const ingot_run_settings *settings = self->settings;
  int current =
      !self->redid_damaged && ingot_campaign_archive_is_current(&self->earlier, self->campaign);
  MPI_Bcast(&current, 1, MPI_INT, 0, self->comm);
  if (current) return INGOT_OK;
  INGOT_BUFFER(draft);
  INGOT_SCOPED(ingot_bundle_free) ingot_bundle bundle = {0};
  INGOT_TRY(ingot_store_draft(self->comm, &self->store, &draft, error));
  INGOT_TRY(INGOT_ON_MASTER(self->comm, ingot_campaign_archive_plan(self->campaign, &self->earlier,
                                                                    settings, &bundle, error)));
  const ingot_status status =
      ingot_bundle_write(self->comm, &bundle, self->monitor, draft.data, error);
  INGOT_REQUIRE(status != INGOT_STOPPED, status,
                "stopped on request; repeat the command with --resume to continue");
  INGOT_TRY(status);
  const bool replaces = settings->force || self->earlier.root.first;
  return INGOT_ON_MASTER(self->comm,
                         ingot_file_publish(draft.data, settings->output, replaces, error));
}

ingot_status ingot_campaign_run(MPI_Comm comm, ingot_campaign *campaign,
                                const ingot_run_settings *settings, const ingot_monitor *monitor,
                                ingot_error *error) {
  INGOT_SCOPED(end_run)
  runner self = {.comm = comm, .campaign = campaign, .settings = settings, .monitor = monitor};
  INGOT_TRY(INGOT_ON_MASTER(comm, inspect_output(&self, error)));
  const ingot_store_request request = {.output = settings->output,
                                       .input = campaign->stages[0].key,
                                       .command = settings->command,
                                       .resume = settings->resume,
                                       .force = settings->force};
  INGOT_TRY(ingot_store_open(comm, &request, &self.store, error));
  if (ingot_rank(comm) == 0) ingot_store_name(&self.store, NULL, NULL);
  for (size_t i = 0; i < campaign->stage_count; i++)
    INGOT_TRY_AT(complete_stage(&self, &campaign->stages[i], error), "stage %s",
                 campaign->stages[i].name);
  INGOT_TRY(publish(&self, error));
  ingot_store_remove(&self.store);
  return INGOT_OK;
}

ingot_status ingot_campaign_review(const ingot_campaign *campaign, const char *output, FILE *log,
                                   ingot_error *error) {
  const char *emptied = NULL;
  const char *flawed = NULL;
  for (const ingot_campaign_stage *stage = campaign->stages;
       stage < campaign->stages + campaign->stage_count; stage++) {
    INGOT_BUFFER(path);
    INGOT_TRY(ingot_buffer_print(&path, error, "%s:%s", output, stage->name));
    INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
    INGOT_TRY(ingot_result_open(path.data, &result, error));
    const uint64_t rows = ingot_result_row_count(result);
    const uint64_t failed = ingot_result_failed_count(result);
    fprintf(log, "ingot: %s: %" PRIu64 " row%s", stage->name, rows, rows == 1 ? "" : "s");
    fprintf(log, failed ? ", %" PRIu64 " without a result\n" : "\n", failed);
    if (failed && !flawed) flawed = stage->name;
    emptied = rows ? NULL : emptied ? emptied : stage->name;
  }
  INGOT_REQUIRE(!emptied, INGOT_FAILED, "no alloy is left after the stage %s", emptied);
  INGOT_REQUIRE(
      !flawed, INGOT_FAILED,
      "some rows have no result; `ingot export %s:%s --where 'status!=ok'` lists the first", output,
      flawed);
  return INGOT_OK;
}
