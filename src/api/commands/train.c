/* ingot train KIND --data FILE -o MODEL.h5 */
#include "api/command.h"
#include "methods/methods.h"
#include "supervised/training.h"

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const char *kind;
  INGOT_TRY(ingot_api_only_argument(options, "what to train, such as hardness", &kind, error));
  const ingot_method *method = ingot_method_find(kind);
  INGOT_REQUIRE(method && method->trainer, INGOT_BAD_INPUT,
                "there is no '%s' model; `ingot train --help` lists them", kind);
  INGOT_BUFFER(report);
  const ingot_status status = ingot_training_run(call->comm, method->name, method->trainer, options,
                                                 call->monitor, &report, error);
  fputs(ingot_buffer_text(&report), outcome->text);
  /* Scores are worth showing also when the picture could not be written. */
  int has_report = report.size > 0;
  MPI_Bcast(&has_report, 1, MPI_INT, 0, call->comm);
  if (status == INGOT_OK || !has_report) return status;
  outcome->verdict = status;
  outcome->cause = *error;
  return INGOT_OK;
}

static void add_groups(ingot_api_command *command) {
  static char titles[INGOT_API_MOST_GROUPS][128];
  static char usage[256];
  size_t length = 0;
  size_t count = 0;
  command->groups[count++] =
      (ingot_option_group){.title = "Any model:", .options = ingot_training_options};
  command->groups[count++] =
      (ingot_option_group){.title = "Tables of measurements:", .options = ingot_labelled_options};
  command->groups[count++] =
      (ingot_option_group){.title = "With --plot:", .options = ingot_figure_shape_options};
  for (const ingot_method *const *method = ingot_methods; *method; method++) {
    const ingot_trainer *trainer = (*method)->trainer;
    if (!trainer) continue;
    snprintf(titles[count], sizeof titles[count], "%s, %s:", (*method)->name, trainer->summary);
    command->groups[count] =
        (ingot_option_group){.title = titles[count], .options = trainer->options};
    count++;
    length += (size_t)snprintf(usage + length, sizeof usage - length, "%s%s", length ? "|" : "",
                               (*method)->name);
  }
  snprintf(usage + length, sizeof usage - length,
           " --data FILE [--data FILE] -o MODEL.h5 [OPTION...]");
  command->usage = usage;
}

const ingot_api_command ingot_api_train_command = {
    .name = "train",
    .summary = "Make a model from tables, and score it on rows that it did not see",
    .example = "hardness --data lab.csv --hardness 'HV 0.5' -o lab.h5 --plot lab.png",
    .add_groups = add_groups,
    .stoppable = true,
    .run = run};
