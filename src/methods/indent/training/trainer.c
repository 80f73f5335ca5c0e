/* ingot train indent */
#include "base/parallel.h"
#include "learn/scores.h"
#include "methods/indent/training/parts.h"

static const ingot_option training_options[] = {
    {"recipe", "default|paper", "paper is the method of Mukherjee et al.",
     .type = INGOT_OPTION_CHOICE, .fallback = "default"},
    {"hardness", "COLUMN", "the column of Vickers hardness (default: one that says so)",
     .repeats = true},
    {"hardness-unit", "hv|gpa|mpa", "where the table does not say GPa or MPa"},
    {"load", "COLUMN", "the column of loads (default: one that says so)", .repeats = true},
    {"load-unit", "N|mN|gf|kgf", "where the table does not say"},
    {"study", NULL,
     "add random splits, learning curves and cross-validation by row and composition"},
    {"moduli", "FILE", "add to the study five formulas on these moduli, and the multi-task models",
     .repeats = true, .type = INGOT_OPTION_FILE},
    {"bulk", "COLUMN", "its column of bulk moduli, in GPa (default: K_GPa, or one that says so)"},
    {"shear", "COLUMN", "its column of shear moduli, in GPa (default: G_GPa, or one that says so)"},
    {0}};

static ingot_status deliver(ingot_training *training, ingot_indent_outcome *outcome,
                            ingot_error *error) {
  const ingot_indent_data *data = &outcome->measured;
  const ingot_indent_validation *validation = &outcome->validation;
  const ingot_predictions *out = &validation->held_out;
  const ingot_subset all = {.count = data->count};
  const ingot_scores scores = ingot_score(all, data->hv, out->values);
  ingot_notes *notes = &outcome->model.notes;
  INGOT_TRY(ingot_notes_set(notes, "validation", error, "%d folds of %s", validation->folds.count,
                            ingot_indent_grouping_names[validation->grouping]));
  INGOT_TRY(ingot_notes_set(notes, "rmse_gpa", error, "%.3f", scores.rmse));
  INGOT_TRY(ingot_notes_set(notes, "mae_gpa", error, "%.3f", scores.mae));
  INGOT_TRY(ingot_notes_set(notes, "coverage_percent", error, "%.2f",
                            ingot_cover(all, data->hv, out->low, out->high).coverage));
  INGOT_TRY(ingot_indent_report(outcome, &training->scores, error));
  INGOT_TRY(ingot_indent_list_held_out(outcome, training, error));
  INGOT_TRY(ingot_indent_draw_training(outcome, &training->figure, error));
  return ingot_training_finish(training, &outcome->model, error);
}

static bool has_one_load(const ingot_indent_data *data) {
  for (size_t i = 1; i < data->count; i++)
    if (data->loads[i] != data->loads[0]) return false;
  return true;
}

static void free_outcome(ingot_indent_outcome *outcome) {
  ingot_indent_model_free(&outcome->model);
}

static ingot_status train(ingot_training *training, ingot_error *error) {
  INGOT_SCOPED(free_outcome) ingot_indent_outcome outcome = {0};
  const ingot_options *options = training->options;
  const ingot_indent_data *data = &outcome.measured;
  const bool with_moduli = ingot_options_has(options, "moduli");
  const bool studies = with_moduli || ingot_options_has(options, "study");
  INGOT_REQUIRE(!studies || !ingot_options_has(options, "csv"), INGOT_BAD_INPUT,
                "--csv would replace the study's report; ask for one of the two");
  INGOT_RESOLVE(resolved, options, training_options);
  const ingot_indent_settings settings = {
      .recipe = (ingot_indent_recipe)ingot_options_whole(resolved, "recipe"),
      .seed = training->seed};
  INGOT_TRY(ingot_indent_tables_read(training, false, &outcome.measured, error));
  INGOT_TRY(ingot_indent_tables_read(training, true, &outcome.moduli, error));
  INGOT_REQUIRE(!with_moduli || outcome.moduli.descriptors.rows >= INGOT_INDENT_LEAST_COMPOUNDS,
                INGOT_BAD_INPUT, "--moduli: too few compositions; at least %d are needed",
                INGOT_INDENT_LEAST_COMPOUNDS);
  INGOT_TRY(ingot_training_begin(training, error));
  if (training->finished) return INGOT_OK;
  INGOT_TRY(
      ingot_indent_train(training, data, &settings, &outcome.model, &outcome.validation, error));
  if (outcome.validation.grouping != INGOT_BY_SYSTEM)
    ingot_training_remark(training,
                          "too few chemical systems to hold whole ones out: the scores and the "
                          "interval are for new compositions within these systems");
  if (has_one_load(data))
    ingot_training_remark(training,
                          "the load is constant in these data, so its effect is not learnt");
  if (studies)
    INGOT_TRY(ingot_indent_study_run(training, data, &outcome.moduli, &settings,
                                     &outcome.validation, &outcome.model.arena, &outcome.study,
                                     error));
  return INGOT_ON_MASTER(training->comm, deliver(training, &outcome, error));
}

const ingot_trainer ingot_indent_trainer = {.summary = "from compounds' hardness at known loads",
                                            .options = training_options,
                                            .reads_labelled = true,
                                            .format = &ingot_indent_format,
                                            .train = train};
