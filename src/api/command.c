/* The table of commands, and what running any of them involves. */
#include "api/command.h"

#include "api/blas.h"
#include "api/table_output.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "methods/methods.h"

#include <string.h>

/* The commands that are not methods, in the order of --help. */
#define COMMANDS                                                                                   \
  COMMAND(supercell)                                                                               \
  COMMAND(train)                                                                                   \
  COMMAND(analyze)                                                                                 \
  COMMAND(design)                                                                                  \
  COMMAND(run)                                                                                     \
  COMMAND(report)                                                                                  \
  COMMAND(merge)                                                                                   \
  COMMAND(plot)                                                                                    \
  COMMAND(export)                                                                                  \
  COMMAND(data)

#define COMMAND(name) extern const ingot_api_command ingot_api_##name##_command;
COMMANDS
#undef COMMAND

#define COMMAND(name) &ingot_api_##name##_command,
static const ingot_api_command *const others[] = {COMMANDS};
#undef COMMAND

enum { MOST_COMMANDS = 48 };

static ingot_api_command definitions[MOST_COMMANDS];
static ingot_command descriptions[MOST_COMMANDS];
static size_t command_count;

static ingot_command *enter(ingot_api_command definition) {
  if (definition.add_groups) definition.add_groups(&definition);
  ingot_api_command *entry = &definitions[command_count];
  *entry = definition;
  memset(entry->groups, 0, sizeof entry->groups);
  size_t group_count = 0;
  for (size_t i = 0; i + 1 < INGOT_API_MOST_GROUPS; i++)
    if (definition.groups[i].options && definition.groups[i].options->name)
      entry->groups[group_count++] = definition.groups[i];
  descriptions[command_count] = (ingot_command){.name = entry->name,
                                                .summary = entry->summary,
                                                .usage = entry->usage,
                                                .example = entry->example,
                                                .groups = entry->groups,
                                                .stoppable = entry->stoppable};
  return &descriptions[command_count++];
}

static void enter_all(void) {
  for (size_t i = 0; ingot_methods[i] && i + INGOT_COUNT(others) < MOST_COMMANDS; i++) {
    ingot_command *command = enter(ingot_api_method_command(ingot_methods[i]));
    command->columns = ingot_methods[i]->columns;
  }
  for (size_t i = 0; i < INGOT_COUNT(others); i++) enter(*others[i]);
}

const ingot_command *ingot_command_nth(size_t n) {
  if (!command_count) enter_all();
  return n < command_count ? &descriptions[n] : NULL;
}

const ingot_command *ingot_command_find(const char *name) {
  const ingot_command *command;
  for (size_t n = 0; (command = ingot_command_nth(n)); n++)
    if (strcmp(command->name, name) == 0) break;
  return command;
}

static ingot_status check_options(const ingot_command *command, const ingot_options *options,
                                  ingot_error *error) {
  const ingot_option *known[INGOT_API_MOST_GROUPS] = {0};
  for (size_t i = 0; command->groups[i].options; i++) known[i] = command->groups[i].options;
  return ingot_options_check(options, known, error);
}

/* On Lustre the signal that asks for a stop can also fail a system call, anywhere. The job should
 * then be resumed, and a real failure will come again. */
static ingot_status blame_stop(const ingot_api_call *call, ingot_status status,
                               ingot_error *error) {
  if (status == INGOT_OK || status == INGOT_STOPPED) return status;
  if (!ingot_stop_is_asked_of_any(call->comm, call->monitor)) return status;
  return INGOT_ERROR(INGOT_STOPPED, "stopped on request: %.900s", error->message);
}

ingot_status ingot_command_run(MPI_Comm comm, const char *name, const ingot_options *options,
                               const ingot_monitor *monitor, ingot_outcome **outcome,
                               ingot_error *error) {
  *outcome = NULL;
  const ingot_command *command = ingot_command_find(name);
  INGOT_REQUIRE(command, INGOT_BAD_INPUT, "there is no command '%s'", name);
  const ingot_api_command *definition = &definitions[command - descriptions];
  INGOT_TRY(check_options(command, options, error));
  INGOT_TRY(INGOT_ON_MASTER(comm, ingot_api_check_outputs(definition, options, error)));

  INGOT_SCOPED(ingot_options_destroy) ingot_options *redirected = NULL;
  INGOT_TRY(ingot_api_redirect_output(comm, definition, options, &redirected, error));
  INGOT_SCOPED(ingot_outcome_destroy) ingot_outcome *made = NULL;
  INGOT_TRY(ingot_agree(comm, ingot_api_outcome_create(options, &made, error), error));
  INGOT_API_ONE_BLAS_THREAD;
  const ingot_monitor silent = {0};
  const ingot_api_call call = {.command = command,
                               .comm = comm,
                               .options = redirected ? redirected : options,
                               .monitor = monitor ? monitor : &silent};
  const bool is_master = ingot_rank(comm) == 0;
  ingot_status status = INGOT_OK;
  if (is_master || !definition->serial) status = definition->run(&call, made, error);
  if (status == INGOT_OK && is_master && redirected)
    status = ingot_api_write_table(definition, made, redirected, error);
  if (status == INGOT_OK) status = ingot_api_outcome_seal(made, error);
  INGOT_TRY(blame_stop(&call, ingot_agree(comm, status, error), error));
  if (is_master) {
    *outcome = made;
    made = NULL;
  }
  return INGOT_OK;
}

ingot_status ingot_command_run_f(const MPI_Fint *comm, const char *name,
                                 const ingot_options *options, const ingot_monitor *monitor,
                                 ingot_outcome **outcome, ingot_error *error) {
  return ingot_command_run(comm ? MPI_Comm_f2c(*comm) : MPI_COMM_SELF, name, options, monitor,
                           outcome, error);
}
