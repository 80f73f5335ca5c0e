/* ingot run CAMPAIGN.yaml */
#include "api/command.h"
#include "base/parallel.h"
#include "base/path.h"
#include "present/report/report.h"
#include "workflows/campaign/campaign.h"

#include <inttypes.h>
#include <string.h>

static const ingot_option run_options[] = {
    {"output", "FILE.h5", "the file for all stages (default: the campaign's name with .h5, here)",
     'o'},
    {"resume", NULL, "continue, or redo only the stages that an edit changed"},
    {"force", NULL, "replace an existing file"},
    {"dry-run", NULL, "check the file and estimate each stage's cost, without doing it"},
    {"csv", NULL, "print the last stage, or the estimate, as CSV"},
    {"columns", "A,B", "print only these columns of the last stage, in this order"},
    {0}};

static ingot_status present(const ingot_campaign *campaign, const char *output,
                            ingot_outcome *outcome, ingot_error *error) {
  INGOT_TRY(ingot_result_open(output, &outcome->result, error));
  outcome->verdict = ingot_campaign_review(campaign, output, outcome->remarks, &outcome->cause);
  if (outcome->csv || ingot_options_has(outcome->options, "columns")) return INGOT_OK;
  INGOT_TRY(ingot_report_summary(output, &outcome->summary, error));
  if (outcome->summary.column_count)
    fprintf(outcome->text,
            "These are the main columns of %zu of %" PRIu64 " rows; `ingot export` lists all, and "
            "`ingot report` explains them\n",
            outcome->summary.row_count, ingot_result_row_count(outcome->result));
  return INGOT_OK;
}

static ingot_status read_settings(const char *path, const ingot_options *options,
                                  ingot_arena *arena, ingot_run_settings *settings,
                                  ingot_error *error) {
  *settings = (ingot_run_settings){.output = ingot_options_text(options, "output"),
                                   .resume = ingot_options_has(options, "resume"),
                                   .force = ingot_options_has(options, "force")};
  const char *name = ingot_path_name(path);
  const char *spelt;
  if (!settings->output)
    INGOT_TRY(ingot_api_change_extension(name, "h5", arena, &settings->output, error));
  INGOT_TRY(ingot_options_spell(options, arena, &spelt, error));
  return ingot_arena_print(arena, &settings->command, error, "ingot run%s", spelt);
}

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const char *path;
  INGOT_TRY(ingot_api_only_argument(options, "a campaign file", &path, error));
  INGOT_SCOPED(ingot_campaign_free) ingot_campaign campaign;
  INGOT_TRY(ingot_campaign_load(call->comm, path, &campaign, error));
  if (ingot_options_has(options, "dry-run"))
    return INGOT_ON_MASTER(call->comm, ingot_campaign_estimate(&campaign, &outcome->table, error));
  ingot_run_settings settings;
  INGOT_TRY(ingot_agree(call->comm, read_settings(path, options, &campaign.arena, &settings, error),
                        error));
  INGOT_TRY(ingot_campaign_run(call->comm, &campaign, &settings, call->monitor, error));
  return INGOT_ON_MASTER(call->comm, present(&campaign, settings.output, outcome, error));
}

const ingot_api_command ingot_api_run_command = {
    .name = "run",
    .summary = "Run a campaign: stages that evaluate, filter, search and shortlist",
    .usage = "CAMPAIGN.yaml [OPTION...]",
    .example = "inputs/demo.yaml -o demo.h5 --resume",
    .groups = {{"Options:", run_options}},
    .stoppable = true,
    .run = run};
