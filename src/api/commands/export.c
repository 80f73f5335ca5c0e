/* ingot export FILE.h5 */
#include "present/export/export.h"
#include "api/command.h"
#include "io/table_file.h"
#include "methods/methods.h"

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const char *path;
  INGOT_TRY(ingot_api_only_argument(options, "a result file", &path, error));
  const char *output = ingot_options_text(outcome->options, "output");
  INGOT_REQUIRE(!output || ingot_table_file_named(output), INGOT_BAD_INPUT,
                "-o: '%s' must end in .csv or .xlsx", output);
  outcome->csv = true;
  return ingot_result_open(path, &outcome->result, error);
}

static const ingot_option format_options[] = {
    {"csv", NULL, "print CSV, as it does anyway"},
    {"columns", "A,B", "print only these columns, in this order"},
    {"output", "FILE.csv", "write the table to a .csv or .xlsx file, in place of printing it", 'o'},
    {"force", NULL, "replace an existing file"},
    {0}};

/* The derived columns have options of their own, such as a table of prices. */
static void add_groups(ingot_api_command *command) {
  size_t count = 0;
  while (command->groups[count].title) count++;
  command->groups[count] =
      (ingot_option_group){.title = "Columns that follow from the composition:",
                           .options = ingot_method_derived()->options};
}

const ingot_api_command ingot_api_export_command = {
    .name = "export",
    .summary = "Print a result file, or a shortlist from it, as CSV",
    .usage = "FILE.h5 [OPTION...]",
    .example = "map.h5 --where 'in_domain=1' --sort hv_low --top 10",
    .groups = {{"The rows:", ingot_where_options},
               {"Their order:", ingot_view_options},
               {"Output:", format_options}},
    .add_groups = add_groups,
    .serial = true,
    .writes_table = true,
    .run = run};
