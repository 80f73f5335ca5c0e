#include "base/sort.h"
#include "learn/scores.h"
#include "methods/hardness/training/parts.h"
#include "supervised/held_out.h"
#include "supervised/scores.h"

#include <math.h>
#include <stdlib.h>

static ingot_status print_validation(const ingot_hardness_outcome *outcome, ingot_buffer *text,
                                     ingot_error *error) {
  const ingot_hardness_validation *validation = &outcome->validation;
  const ingot_subset all = {.count = outcome->data.alloys.count};
  ingot_regression_scores scores = {.measured = outcome->data.numbers[INGOT_HARDNESS_HV],
                                    .predicted = validation->held_out,
                                    .decimals = 1};
  INGOT_TRY(ingot_buffer_print(text, error, "\nOut of fold (%s), in HV, with the 90%% interval:\n",
                               ingot_notes_get(&outcome->model.notes, "validation")));
  INGOT_TRY(ingot_scores_print_header(text, error));
  INGOT_TRY(ingot_scores_print("model", all, &scores, text, error));
  for (int route = 0; ingot_hardness_model_has_routes(&outcome->model) && route < INGOT_ROUTE_COUNT;
       route++) {
    INGOT_SCRATCH(scratch);
    ingot_subset rows;
    INGOT_TRY(ingot_rows_between(all.count, outcome->data.numbers[INGOT_SPECIMEN_ROUTE], route - 1,
                                 route, &scratch, &rows, error));
    INGOT_TRY(ingot_scores_print(ingot_route_names[route], rows, &scores, text, error));
  }
  INGOT_TRY(ingot_scores_print_domain(all.count, &scores, text, error));
  for (size_t i = 0; i < validation->rival_count; i++) {
    scores.predicted = (ingot_predictions){.values = (double *)validation->rivals[i].hv};
    INGOT_TRY(ingot_scores_print(validation->rivals[i].name, all, &scores, text, error));
  }
  return INGOT_OK;
}

static ingot_status print_tests(const ingot_hardness_outcome *outcome, ingot_buffer *text,
                                ingot_error *error) {
  if (outcome->group_count == 0) return INGOT_OK;
  size_t trained = 0;
  for (size_t i = 0; i < outcome->test.alloys.count; i++) trained += outcome->trained[i] != 0;
  INGOT_TRY(ingot_buffer_print(text, error,
                               "\nTest rows, but for %zu of %zu whose composition training held:\n",
                               trained, outcome->test.alloys.count));
  INGOT_TRY(ingot_scores_print_header(text, error));
  const ingot_regression_scores scores = {.measured = outcome->test.numbers[INGOT_HARDNESS_HV],
                                          .predicted = outcome->tested,
                                          .decimals = 1};
  for (const ingot_hardness_group *g = outcome->groups; g < outcome->groups + outcome->group_count;
       g++)
    INGOT_TRY(ingot_scores_print(g->name, g->unseen, &scores, text, error));
  return INGOT_OK;
}

static ingot_status print_correlations(const ingot_hardness_outcome *outcome, ingot_buffer *text,
                                       ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_features descriptors = outcome->model.inputs;
  ingot_features *inputs = &descriptors;
  while (inputs->list[inputs->count - 1] >= INGOT_ALL_DESCRIPTORS) inputs->count--;
  double correlations[INGOT_FEATURE_COUNT];
  double strengths[INGOT_FEATURE_COUNT];
  size_t *order;
  ingot_matrix values;
  INGOT_TRY(ingot_features_matrix(inputs, &outcome->data.alloys, 0, &scratch, &values, error));
  for (size_t j = 0; j < inputs->count; j++) {
    correlations[j] = ingot_correlation(values, j, outcome->data.numbers[INGOT_HARDNESS_HV]);
    strengths[j] = fabs(correlations[j]);
  }
  INGOT_TRY(ingot_sort_places(inputs->count, strengths, &scratch, &order, error));
  INGOT_TRY(ingot_buffer_print(text, error, "\nDescriptors, by their correlation with hardness:"));
  for (size_t j = 0; j < inputs->count; j++)
    INGOT_TRY(
        ingot_buffer_print(text, error, "%s  %-15s %+.2f", j % 4 ? "" : "\n",
                           ingot_feature_name_of(inputs->variant, inputs->list[order[j]]).text,
                           correlations[order[j]]));
  return ingot_buffer_print(text, error, "\n");
}

static ingot_status print_trials(const ingot_hardness_validation *validation, ingot_buffer *text,
                                 ingot_error *error) {
  if (validation->trial_count == 0) return INGOT_OK;
  INGOT_TRY(ingot_buffer_print(text, error,
                               "\nConfigurations, by cross-validated MAE in HV (* kept; core is "
                               "VEC E_delta H_chem H_el):\n"));
  for (size_t i = 0; i < validation->trial_count; i++) {
    const ingot_hardness_trial *trial = &validation->trials[i];
    INGOT_TRY(ingot_buffer_print(text, error, "  %c %6.1f  %-26s %s\n", trial->kept ? '*' : ' ',
                                 trial->mae, trial->layers, trial->descriptors));
  }
  return INGOT_OK;
}

ingot_status ingot_hardness_report(const ingot_hardness_outcome *outcome, ingot_buffer *text,
                                   ingot_error *error) {
  INGOT_TRY(ingot_buffer_print(
      text, error, "Recipe %s: %zu networks, from %zu alloys of %d elements\n",
      ingot_notes_get(&outcome->model.notes, "recipe"), outcome->model.ensemble.count,
      outcome->data.alloys.count, outcome->data.alloys.element_count));
  INGOT_TRY(print_correlations(outcome, text, error));
  INGOT_TRY(print_trials(&outcome->validation, text, error));
  INGOT_TRY(print_validation(outcome, text, error));
  return print_tests(outcome, text, error);
}

static ingot_status list_rows(ingot_training *training, const ingot_labelled *rows,
                              const char *const *sets, const ingot_predictions *p,
                              const double *trained, ingot_error *error) {
  const ingot_held_out_column columns[] = {
      {"alloy", .texts = rows->names},
      {"set", .texts = sets},
      {"route", .texts = rows->texts[INGOT_SPECIMEN_ROUTE]},
      {"hv_measured", .unit = "HV", .numbers = rows->numbers[INGOT_HARDNESS_HV]},
      {"hv", .unit = "HV", .numbers = p->values},
      {"hv_low", .unit = "HV", .numbers = p->low},
      {"hv_high", .unit = "HV", .numbers = p->high},
      {"in_domain", .numbers = p->in_domain},
      {"trained", .numbers = trained}};
  return ingot_held_out_add(training, &rows->alloys, (ingot_subset){.count = rows->alloys.count},
                            INGOT_COUNT(columns), columns, error);
}

ingot_status ingot_hardness_list_held_out(const ingot_hardness_outcome *outcome,
                                          ingot_training *training, ingot_error *error) {
  const char **folds;
  double *zeros;
  INGOT_ALLOCATE(&training->arena, zeros, outcome->data.alloys.count);
  INGOT_TRY(ingot_held_out_name_folds(outcome->validation.folds, &training->arena, &folds, error));
  INGOT_TRY(
      list_rows(training, &outcome->data, folds, &outcome->validation.held_out, zeros, error));
  if (outcome->test.alloys.count == 0) return INGOT_OK;
  return list_rows(training, &outcome->test, outcome->test.texts[INGOT_HARDNESS_GROUP],
                   &outcome->tested, outcome->trained, error);
}
