/* ingot report FILE.h5 -o REPORT.html */
#include "present/report/report.h"
#include "api/command.h"
#include "api/presenting.h"
#include "io/file.h"
#include "methods/methods.h"

static const ingot_option report_options[] = {
    {"output", "REPORT.html", "the page (default: the file's name with .html)", 'o'},
    {"force", NULL, "replace an existing page"},
    {0}};

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const char *path;
  const char *page = ingot_options_text(options, "output");
  const bool force = ingot_options_has(options, "force");
  INGOT_TRY(ingot_api_only_argument(options, "a campaign's file or a result file", &path, error));
  INGOT_SCRATCH(scratch);
  if (!page) INGOT_TRY(ingot_api_change_extension(path, "html", &scratch, &page, error));
  INGOT_TRY(ingot_file_check_output(page, force, error));
  INGOT_BUFFER(html);
  INGOT_TRY(ingot_report(path, ingot_api_drawer_of, ingot_method_derived(), &html, error));
  INGOT_TRY(ingot_file_write(page, html.data, html.size, force, error));
  fprintf(outcome->text, "wrote %s\n", page);
  return INGOT_OK;
}

const ingot_api_command ingot_api_report_command = {
    .name = "report",
    .summary = "Write one HTML page about a campaign or a result",
    .usage = "FILE.h5 [OPTION...]",
    .example = "demo.h5 -o demo.html",
    .groups = {{"Output:", report_options}},
    .serial = true,
    .run = run};
