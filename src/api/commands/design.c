/* ingot design --elements A,B,... --maximize COLUMN ... */
#include "workflows/design/design.h"

#include "api/command.h"
#include "api/presenting.h"
#include "base/parallel.h"
#include "present/figures/figures.h"

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  INGOT_TRY(INGOT_ON_MASTER(call->comm, ingot_api_check_presentation(options, error)));
  INGOT_TRY(ingot_design(call->comm, options, call->monitor, &outcome->result, error));
  return ingot_api_present(outcome, error);
}

static void add_groups(ingot_api_command *command) {
  _Static_assert(INGOT_DESIGN_MOST_TABLES + 2 <= INGOT_API_MOST_GROUPS, "room for every table");
  const ingot_design_tables known = ingot_design_option_tables();
  size_t count = 0;
  for (; known.tables[count]; count++)
    command->groups[count] =
        (ingot_option_group){.title = known.titles[count], .options = known.tables[count]};
  command->groups[count++] =
      (ingot_option_group){.title = "Output:", .options = ingot_api_presenting_options};
  command->groups[count] =
      (ingot_option_group){.title = "With --plot:", .options = ingot_figure_options};
}

const ingot_api_command ingot_api_design_command = {
    .name = "design",
    .summary = "Search for alloys that meet requirements and are best in any columns",
    .usage = "--elements A,B,... [OPTION...]",
    .example = "--elements Al,Cr,Mo,Nb,Ti,V --bounds 5-35 --maximize hv --minimize density "
               "--require 'bcc>0.97' --plot front.png",
    .add_groups = add_groups,
    .stoppable = true,
    .writes_table = true,
    .run = run};
