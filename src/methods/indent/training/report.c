#include "chem/formula.h"
#include "learn/scores.h"
#include "methods/indent/training/parts.h"
#include "supervised/held_out.h"
#include "supervised/scores.h"

static ingot_status print_validations(const ingot_indent_outcome *outcome, ingot_buffer *text,
                                      ingot_error *error) {
  const ingot_indent_data *data = &outcome->measured;
  const ingot_indent_validation *own = &outcome->validation;
  ingot_regression_scores scores = {.measured = data->hv, .decimals = 2};
  INGOT_TRY(ingot_buffer_print(
      text, error,
      "\nOut of fold, in GPa, with the 90%% interval, by what the folds keep together:\n"));
  INGOT_TRY(ingot_scores_print_header(text, error));
  for (ingot_grouping g = 0; g <= own->grouping; g++) {
    const ingot_indent_validation *v = g == own->grouping ? own : &outcome->study.validations[g];
    if (v->folds.count == 0) continue;
    scores.predicted = v->held_out;
    INGOT_TRY(ingot_scores_print(ingot_indent_grouping_names[g],
                                 (ingot_subset){.count = data->count}, &scores, text, error));
  }
  return ingot_scores_print_domain(data->count, &scores, text, error);
}

static ingot_status print_curve(const ingot_indent_study *study, ingot_buffer *text,
                                ingot_error *error) {
  INGOT_TRY(ingot_buffer_print(
      text, error,
      "\nFive random splits that each test on a fifth; mean and standard deviation:\n"
      "  training rows   training RMSE      test RMSE          test R2\n"));
  for (size_t size = 0; size < INGOT_INDENT_SIZES; size++) {
    ingot_indent_fit_scores sd;
    const ingot_indent_fit_scores mean =
        ingot_indent_fits_mean(study->curve + size * INGOT_INDENT_SPLITS, &sd);
    INGOT_TRY(ingot_buffer_print(
        text, error, "  %13.0f %7.2f +- %.2f %6.2f +- %.2f %7.3f +- %.3f\n", mean.rows,
        mean.training_rmse, sd.training_rmse, mean.rmse, sd.rmse, mean.r2, sd.r2));
  }
  return INGOT_OK;
}

static ingot_status print_formulas(const ingot_indent_overlap *overlap, ingot_buffer *text,
                                   ingot_error *error) {
  const size_t count = overlap->count;
  INGOT_TRY(ingot_buffer_print(text, error,
                               "\nFormulas against the %zu measurements at 10 N or less, of %zu "
                               "compositions, that have moduli:\n",
                               count, overlap->compound_count));
  if (overlap->compound_count < 3) return ingot_buffer_print(text, error, "  too few to compare\n");
  INGOT_TRY(ingot_buffer_print(text, error, "  %-12s Pearson r   RMSE   bias\n", ""));
  for (int f = 0; f < INGOT_INDENT_HARDNESS_FORMULAS; f++) {
    const ingot_scores s =
        ingot_score((ingot_subset){.count = count}, overlap->measured, overlap->computed[f]);
    const double r = ingot_correlation(
        (ingot_matrix){.rows = count, .columns = 1, .values = overlap->computed[f]}, 0,
        overlap->measured);
    INGOT_TRY(ingot_buffer_print(text, error, "  %-12s %9.3f %6.1f %6.1f\n",
                                 ingot_indent_hardness_formula_names[f], r, s.rmse, s.bias));
  }
  return INGOT_OK;
}

/* The change is paired: both models are scored on the same rows of each split. */
static ingot_status print_rivals(const ingot_indent_outcome *outcome, ingot_buffer *text,
                                 ingot_error *error) {
  const ingot_indent_data *data = &outcome->measured;
  const ingot_indent_fit_scores *alone =
      outcome->study.curve + (INGOT_INDENT_SIZES - 1) * INGOT_INDENT_SPLITS;
  const ingot_indent_fit_scores base = ingot_indent_fits_mean(alone, NULL);
  const ingot_scores grouped = ingot_score((ingot_subset){.count = data->count}, data->hv,
                                           outcome->validation.held_out.values);
  INGOT_TRY(ingot_buffer_print(
      text, error,
      "\nWith %zu computed values as a second task (a negative change is a gain):\n"
      "                      random splits                     folds of %s\n"
      "  task         weight   RMSE     R2          change       RMSE     R2 change\n"
      "  none                %6.2f %6.3f %26.2f %6.3f\n",
      outcome->moduli.count, ingot_indent_grouping_names[outcome->validation.grouping], base.rmse,
      base.r2, grouped.rmse, grouped.r2));
  for (int f = 0; f < INGOT_INDENT_HARDNESS_FORMULAS; f++) {
    const ingot_indent_rival *rival = &outcome->study.rivals[f];
    ingot_indent_fit_scores changes[INGOT_INDENT_SPLITS] = {0};
    ingot_indent_fit_scores sd;
    for (int s = 0; s < INGOT_INDENT_SPLITS; s++)
      changes[s].rmse = rival->splits[s].rmse - alone[s].rmse;
    const ingot_indent_fit_scores change = ingot_indent_fits_mean(changes, &sd);
    const ingot_indent_fit_scores mean = ingot_indent_fits_mean(rival->splits, NULL);
    INGOT_TRY(ingot_buffer_print(
        text, error, "  %-12s %6.2f %6.2f %6.3f %+7.2f +- %.2f %10.2f %6.3f %+6.2f\n",
        ingot_indent_hardness_formula_names[f], rival->weight, mean.rmse, mean.r2, change.rmse,
        sd.rmse, rival->grouped_rmse, rival->grouped_r2, rival->grouped_rmse - grouped.rmse));
  }
  return INGOT_OK;
}

ingot_status ingot_indent_report(const ingot_indent_outcome *outcome, ingot_buffer *text,
                                 ingot_error *error) {
  const ingot_indent_data *data = &outcome->measured;
  const ingot_indent_model *model = &outcome->model;
  INGOT_TRY(ingot_buffer_print(
      text, error, "Recipe %s: %zu rows of %zu compositions; in domain from %.3g to %.3g N\n",
      ingot_indent_recipe_names[model->process.recipe], data->count, data->descriptors.rows,
      model->loads.least, model->loads.greatest));
  INGOT_TRY(print_validations(outcome, text, error));
  if (!outcome->study.curve) return INGOT_OK;
  INGOT_TRY(print_curve(&outcome->study, text, error));
  if (!outcome->study.rivals) return INGOT_OK;
  INGOT_TRY(print_formulas(&outcome->study.overlap, text, error));
  return print_rivals(outcome, text, error);
}

ingot_status ingot_indent_list_held_out(const ingot_indent_outcome *outcome,
                                        ingot_training *training, ingot_error *error) {
  const ingot_indent_data *data = &outcome->measured;
  const ingot_predictions *p = &outcome->validation.held_out;
  double *folds;
  INGOT_ALLOCATE(&training->arena, folds, data->count);
  const char **names;
  INGOT_ALLOCATE(&training->arena, names, data->count);
  for (size_t i = 0; i < data->count; i++) {
    const ingot_composition *compound = &data->records[i].composition;
    char name[INGOT_NAME_MAX_LENGTH + 1];
    ingot_formula_write(compound->element_count, compound->elements, compound->fractions, name);
    INGOT_TRY(ingot_arena_print(&training->arena, &names[i], error, "%s", name));
    folds[i] = outcome->validation.folds.of[i] + 1;
  }
  const ingot_held_out_column columns[] = {{"alloy", .texts = names},
                                           {"fold", .numbers = folds},
                                           {"load_n", .unit = "N", .numbers = data->loads},
                                           {"hv_gpa_measured", .unit = "GPa", .numbers = data->hv},
                                           {"hv_gpa", .unit = "GPa", .numbers = p->values},
                                           {"hv_gpa_low", .unit = "GPa", .numbers = p->low},
                                           {"hv_gpa_high", .unit = "GPa", .numbers = p->high},
                                           {"in_domain", .numbers = p->in_domain}};
  return ingot_held_out_add(training, &data->alloys, (ingot_subset){.count = data->count},
                            INGOT_COUNT(columns), columns, error);
}
