/* ingot analyze KIND FILE.h5 */
#include "api/command.h"
#include "base/parallel.h"
#include "base/text.h"
#include "workflows/analysis/analysis.h"

static const ingot_option output_options[] = {
    {"csv", NULL, "print the whole table as CSV, in place of its summary"},
    {"plot", "FILE", "draw it as .png, .svg or .pdf"},
    {"force", NULL, "replace an existing picture"},
    {0}};

static ingot_status present(ingot_analysis *analysis, ingot_outcome *outcome, ingot_error *error) {

  FILE *stream = outcome->csv ? outcome->remarks : outcome->text;
  ingot_text_show(stream, ingot_buffer_text(&analysis->figure.caption));
  INGOT_REQUIRE(fputc('\n', stream) != EOF, INGOT_FAILED, "out of memory");
  const char *picture = ingot_options_text(analysis->options, "plot");
  if (picture) outcome->verdict = ingot_figure_write(&analysis->figure, picture, &outcome->cause);
  outcome->table = analysis->table;
  outcome->summary = analysis->summary;
  analysis->table = (ingot_table){0};
  analysis->summary = (ingot_table){0};
  return INGOT_OK;
}

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const char *picture = ingot_options_text(options, "plot");
  INGOT_REQUIRE(ingot_options_count(options, INGOT_ARGUMENT) == 2, INGOT_BAD_INPUT,
                "usage: ingot analyze %s", call->command->usage);
  INGOT_TRY(ingot_figure_check_options(options, ingot_figure_shape_options, error));
  if (picture)
    INGOT_TRY(INGOT_ON_MASTER(
        call->comm, ingot_figure_check(picture, ingot_options_has(options, "force"), error)));
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  const char *path = ingot_options_nth(options, INGOT_ARGUMENT, 1);
  INGOT_TRY(ingot_agree(call->comm, ingot_result_open(path, &result, error), error));
  INGOT_RESOLVE(resolved, options, ingot_analysis_options);
  INGOT_SCOPED(ingot_analysis_free)
  ingot_analysis analysis = {.comm = call->comm,
                             .result = result,
                             .options = resolved,
                             .log = ingot_rank(call->comm) ? NULL : call->monitor->log};
  INGOT_TRY(ingot_analysis_run(ingot_options_text(options, INGOT_ARGUMENT), &analysis, error));
  return INGOT_ON_MASTER(call->comm, present(&analysis, outcome, error));
}

const ingot_api_command ingot_api_analyze_command = {
    .name = "analyze",
    .summary = "Find what drives a result: correlations, PCA, SHAP, borders, t-SNE",
    .usage = "pearson|pca|shap|pairs|tsne|phase-triangle FILE.h5 [OPTION...]",
    .example = "shap scan.h5 --background 'fcc>0.9' --plot shap.png",
    .groups = {{"The analysis:", ingot_analysis_options},
               {"Output:", output_options},
               {"With --plot:", ingot_figure_shape_options}},
    .run = run};
