#include "methods/indent/model/train.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "learn/scores.h"

#include <string.h>

enum { LEAST_SYSTEMS = 2 * INGOT_INDENT_FOLDS, TUNING_STREAM = 1000 };

const char *const ingot_indent_grouping_names[INGOT_GROUPING_COUNT] = {
    "random rows", "compositions", "chemical systems"};

ingot_status ingot_indent_deal(const ingot_indent_data *data, ingot_grouping grouping,
                               uint64_t seed, uint64_t draw, ingot_arena *arena, ingot_folds *folds,
                               ingot_error *error) {
  const uint64_t *groups[INGOT_GROUPING_COUNT] = {NULL, data->composition_keys, data->system_keys};
  ingot_random random = ingot_random_stream(seed, draw);
  return ingot_folds_deal(data->count, groups[grouping], INGOT_INDENT_FOLDS, &random, arena, folds,
                          error);
}

ingot_status ingot_indent_trial(ingot_indent_process *process, const ingot_indent_data *data,
                                ingot_subset training, ingot_subset scored, uint64_t seed,
                                double *hv, double *deviations, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_random random = ingot_random_stream(seed, TUNING_STREAM);
  ingot_indent_points points;
  ingot_predictions out;
  INGOT_TRY(ingot_indent_process_tune(process, data, training, &random, error));
  if (scored.count == 0) return INGOT_OK;
  ingot_indent_process fitted = *process;
  INGOT_TRY(ingot_indent_process_fit(&fitted, data, training, &scratch, error));
  INGOT_TRY(ingot_indent_points_of(data, scored, &scratch, &points, error));
  INGOT_TRY(ingot_predictions_create(&scratch, scored.count, &out, error));
  INGOT_TRY(ingot_indent_process_predict(&fitted, &points, out.values, out.distances, error));
  for (size_t i = 0; i < scored.count; i++) {
    hv[ingot_subset_at(scored, i)] = out.values[i];
    deviations[ingot_subset_at(scored, i)] = out.distances[i];
  }
  return INGOT_OK;
}

typedef struct {
  const ingot_indent_data *data;
  const ingot_indent_settings *settings;
  ingot_folds folds;
  double *hv, *deviations, *parameters; /* in one block */
} fold_fits;

/* The job after the last fold holds nothing out, and keeps its parameters. */
static ingot_status run_fold(void *context, ingot_fold *fold, ingot_error *error) {
  const fold_fits *c = context;
  ingot_indent_process process = {.recipe = c->settings->recipe};
  INGOT_TRY(ingot_indent_trial(&process, c->data, fold->training, fold->held_out, c->settings->seed,
                               c->hv, c->deviations, error));
  if (fold->held_out.count == 0)
    memcpy(c->parameters, process.parameters, sizeof process.parameters);
  return INGOT_OK;
}

static ingot_status prepare_folds(fold_fits *c, ingot_arena *arena,
                                  ingot_indent_validation *validation, ingot_error *error) {
  const size_t count = c->data->count;
  INGOT_TRY(ingot_indent_deal(c->data, validation->grouping, c->settings->seed, 0, arena, &c->folds,
                              error));
  INGOT_TRY(ingot_predictions_create(arena, count, &validation->held_out, error));
  INGOT_ALLOCATE(arena, c->hv, 2 * count + INGOT_INDENT_PARAMETERS);
  c->deviations = c->hv + count;
  c->parameters = c->deviations + count;
  validation->folds = c->folds;
  validation->held_out.values = c->hv;
  validation->held_out.distances = c->deviations;
  return INGOT_OK;
}

static ingot_status run_folds(ingot_training *training, fold_fits *c, bool with_all,
                              ingot_arena *arena, ingot_indent_validation *validation,
                              ingot_error *error) {
  INGOT_TRY(ingot_agree(training->comm, prepare_folds(c, arena, validation, error), error));
  const size_t size = (2 * c->data->count + INGOT_INDENT_PARAMETERS) * sizeof(double);
  const ingot_cross_validation plan = {.folds = c->folds,
                                       .fit = run_fold,
                                       .context = c,
                                       .results = c->hv,
                                       .result_size = size,
                                       .folds_only = !with_all,
                                       .label = ingot_indent_grouping_names[validation->grouping]};
  return ingot_cross_validate(training, &plan, error);
}

ingot_status ingot_indent_cross_validate(ingot_training *training, const ingot_indent_data *data,
                                         const ingot_indent_settings *settings, ingot_arena *arena,
                                         ingot_indent_validation *validation, ingot_error *error) {
  return run_folds(training, &(fold_fits){.data = data, .settings = settings}, false, arena,
                   validation, error);
}

/* All but the outer hundredth of the loads at each end. The margin of 3% joins 0.49 N to 0.5 N,
 * which are one setting. */
static ingot_status find_loads(const ingot_indent_data *data, ingot_subset rows,
                               ingot_indent_loads *loads, ingot_error *error) {
  const double margin = 1.03;
  INGOT_SCRATCH(scratch);
  double *sorted;
  INGOT_ALLOCATE(&scratch, sorted, rows.count);
  for (size_t i = 0; i < rows.count; i++) sorted[i] = data->loads[ingot_subset_at(rows, i)];
  ingot_sort(rows.count, sorted);
  loads->least = sorted[rows.count / 100] / margin;
  loads->greatest = sorted[rows.count - 1 - rows.count / 100] * margin;
  return INGOT_OK;
}

static ingot_calibration calibration_of(const ingot_indent_data *data,
                                        const ingot_indent_validation *validation) {
  return (ingot_calibration){.alloys = &data->alloys,
                             .alloy_of = data->compound_of,
                             .measured = data->hv,
                             .held_out = validation->held_out};
}

ingot_status ingot_indent_judge_folds(const ingot_indent_data *data,
                                      const ingot_indent_validation *calibration,
                                      const ingot_indent_validation *validation,
                                      ingot_error *error) {
  const ingot_calibration errors = calibration_of(data, calibration);
  const ingot_predictions out = validation->held_out;
  INGOT_TRY(ingot_trust_judge_folds(&errors, validation->folds, out, error));
  for (int fold = 0; fold < validation->folds.count; fold++) {
    INGOT_SCRATCH(scratch);
    ingot_subset others, own;
    ingot_indent_loads loads;
    INGOT_TRY(ingot_folds_split(validation->folds, fold, &scratch, &others, &own, error));
    INGOT_TRY(find_loads(data, others, &loads, error));
    for (size_t i = 0; i < own.count; i++) {
      const size_t row = own.indices[i];
      out.in_domain[row] *= out.values[row] > INGOT_INDENT_FLOOR &&
                            data->loads[row] >= loads.least && data->loads[row] <= loads.greatest;
    }
  }
  return INGOT_OK;
}

static ingot_status choose_grouping(const ingot_indent_data *data, ingot_grouping *grouping,
                                    ingot_error *error) {
  INGOT_SCRATCH(scratch);
  size_t *numbers;
  size_t unlike = 0;
  ingot_subset systems;
  INGOT_REQUIRE(data->descriptors.rows >= INGOT_INDENT_LEAST_COMPOUNDS, INGOT_BAD_INPUT,
                "too few compositions to train on: there are %zu, and at least %d are needed",
                data->descriptors.rows, INGOT_INDENT_LEAST_COMPOUNDS);
  while (unlike < data->count && data->hv[unlike] == data->hv[0]) unlike++;
  INGOT_REQUIRE(unlike < data->count, INGOT_BAD_INPUT, "the hardness is the same in every row");
  INGOT_TRY(ingot_keys_number(data->count, data->system_keys, &scratch, &numbers, &systems, error));
  *grouping = systems.count >= LEAST_SYSTEMS ? INGOT_BY_SYSTEM : INGOT_BY_COMPOSITION;
  return INGOT_OK;
}

static ingot_status finish(const fold_fits *c, const ingot_indent_validation *validation,
                           ingot_indent_model *model, ingot_error *error) {
  const ingot_subset all = {.count = c->data->count};
  model->process.recipe = c->settings->recipe;
  memcpy(model->process.parameters, c->parameters, sizeof model->process.parameters);
  INGOT_TRY(ingot_notes_set(&model->notes, "recipe", error, "%s",
                            ingot_indent_recipe_names[c->settings->recipe]));
  INGOT_TRY(ingot_indent_judge_folds(c->data, validation, validation, error));
  const ingot_calibration errors = calibration_of(c->data, validation);
  INGOT_TRY(ingot_trust_calibrate(&errors, all, &model->trust, error));
  INGOT_TRY(find_loads(c->data, all, &model->loads, error));
  return ingot_indent_process_fit(&model->process, c->data, all, &model->arena, error);
}

ingot_status ingot_indent_train(ingot_training *training, const ingot_indent_data *data,
                                const ingot_indent_settings *settings, ingot_indent_model *model,
                                ingot_indent_validation *validation, ingot_error *error) {
  fold_fits c = {.data = data, .settings = settings};
  INGOT_TRY(
      ingot_agree(training->comm, choose_grouping(data, &validation->grouping, error), error));
  INGOT_TRY(run_folds(training, &c, true, &model->arena, validation, error));
  return ingot_agree(training->comm, finish(&c, validation, model, error), error);
}
