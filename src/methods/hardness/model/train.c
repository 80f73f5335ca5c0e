#include "base/parallel.h"
#include "learn/linear.h"
#include "learn/scores.h"
#include "methods/hardness/model/recipes.h"

#include <string.h>

static ingot_status prepare(ingot_hardness_study *study, ingot_error *error) {
  const size_t count = study->alloys->count;
  ingot_hardness_model *model = study->model;
  INGOT_REQUIRE(count >= INGOT_HARDNESS_LEAST_ROWS, INGOT_BAD_INPUT,
                "too few rows: %zu can be used, and a model with an interval needs at least %d",
                count, INGOT_HARDNESS_LEAST_ROWS);
  INGOT_REQUIRE(count <= INGOT_HARDNESS_MOST_ROWS, INGOT_BAD_INPUT,
                "too many rows: %zu, where the limit is %d", count, INGOT_HARDNESS_MOST_ROWS);
  bool varies = false;
  for (size_t i = 1; i < count; i++) varies |= study->hv[i] != study->hv[0];
  INGOT_REQUIRE(varies, INGOT_BAD_INPUT,
                "the hardness column is constant, at %g HV, so there is nothing to learn",
                study->hv[0]);
  ingot_grouping grouping = study->settings->by_system ? INGOT_BY_SYSTEM : INGOT_BY_COMPOSITION;
  INGOT_TRY(ingot_validation_deal(study->alloys, study->settings->fold_count, study->settings->seed,
                                  &grouping, &model->arena, &study->validation->folds, error));
  study->validation->by_system = grouping == INGOT_BY_SYSTEM;
  model->inputs = ingot_hardness_recipe_inputs(study->settings->recipe, study->alloys);
  INGOT_TRY(ingot_features_matrix(&model->inputs, study->alloys, 0, &model->arena, &study->inputs,
                                  error));
  for (size_t i = 0; i < count; i++)
    INGOT_REQUIRE(ingot_matrix_row_is_finite(study->inputs, i) && study->hv[i] > 0, INGOT_BAD_INPUT,
                  "alloy %zu lacks an input or a positive hardness", i + 1);
  return ingot_predictions_create(&model->arena, count, &study->validation->held_out, error);
}

static ingot_status fit_line(const ingot_hardness_study *study, int fold, double *linear,
                             ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_subset columns = {.count = study->inputs.columns};
  ingot_subset training;
  ingot_subset held_out;
  ingot_scaling scaling;
  ingot_matrix seen;
  ingot_matrix unseen;
  ingot_matrix hv;
  double coefficients[INGOT_FEATURE_COUNT + 1];
  INGOT_TRY(
      ingot_folds_split(study->validation->folds, fold, &scratch, &training, &held_out, error));
  INGOT_TRY(ingot_matrix_select(study->inputs, training, columns, &scratch, &seen, error));
  INGOT_TRY(ingot_matrix_select(study->inputs, held_out, columns, &scratch, &unseen, error));
  INGOT_TRY(ingot_hardness_measured(study, training, &scratch, &hv, error));
  INGOT_TRY(ingot_features_scale(&study->model->inputs, NULL, seen, &scratch, &scaling, error));
  ingot_scaling_apply(scaling, seen);
  ingot_scaling_apply(scaling, unseen);
  INGOT_TRY(ingot_linear_fit(seen, hv.values, 1, coefficients, error));
  for (size_t i = 0; i < held_out.count; i++)
    linear[held_out.indices[i]] =
        ingot_linear_predict(columns.count, coefficients, ingot_matrix_row(unseen, i));
  return INGOT_OK;
}

/* A curved model does not give the mean hardness at the mean inputs. Newton's steps along the
 * gradient, in standard deviations, find the point close by where it does. */
static ingot_status find_base(const ingot_hardness_study *study, ingot_error *error) {
  ingot_hardness_model *model = study->model;
  const size_t count = model->inputs.count;
  const double *scales = model->neighbours.scaling.scales;
  const double longest = .2;
  double mean = 0;
  for (size_t i = 0; i < study->alloys->count; i++)
    if (study->routes[i] == model->route)
      mean += study->hv[i] / model->routes.row_counts[model->route];
  INGOT_ALLOCATE(&model->arena, model->base, count);
  memcpy(model->base, model->neighbours.scaling.offsets, count * sizeof *model->base);
  for (int step = 0; step < 50; step++) {
    double hv;
    double gradient[INGOT_FEATURE_COUNT];
    double square = 0;
    INGOT_TRY(ingot_hardness_from_inputs(
        model->ensemble, (ingot_matrix){.rows = 1, .columns = count, .values = model->base}, &hv,
        gradient, error));
    for (size_t j = 0; j < count; j++) square += pow(gradient[j] * scales[j], 2);
    if (fabs(mean - hv) < 1e-3 || square == 0) break;
    const double length = fmax(-longest, fmin(longest, (mean - hv) / sqrt(square)));
    for (size_t j = 0; j < count; j++)
      model->base[j] += length * gradient[j] * scales[j] * scales[j] / sqrt(square);
  }
  return INGOT_OK;
}

static ingot_status conclude(const ingot_hardness_study *study, ingot_error *error) {
  ingot_hardness_model *model = study->model;
  ingot_hardness_validation *validation = study->validation;
  const ingot_subset all = {.count = study->alloys->count};
  double *linear;
  INGOT_ALLOCATE(&model->arena, linear, all.count);
  validation->rivals[validation->rival_count++] =
      (ingot_hardness_rival){.name = "linear baseline", .hv = linear};
  for (int fold = 0; fold < validation->folds.count; fold++)
    INGOT_TRY(fit_line(study, fold, linear, error));
  INGOT_TRY(ingot_features_survey(&model->inputs, NULL, study->inputs, validation->folds,
                                  &model->arena, &model->neighbours, validation->held_out.distances,
                                  error));
  size_t *alloy_of;
  INGOT_TRY(ingot_specimens_number_alloys(study->alloys, &model->arena, &alloy_of, error));
  const ingot_calibration calibration = {.alloys = study->alloys,
                                         .alloy_of = alloy_of,
                                         .measured = study->hv,
                                         .held_out = validation->held_out,
                                         .even = true,
                                         .trace = INGOT_DOMAIN_TRACE};
  INGOT_TRY(ingot_route_calibrate(&calibration, study->routes, NULL, validation->folds,
                                  &model->trust, &model->routes, error));
  INGOT_TRY(ingot_hardness_model_set_routes(model, study->biases, error));
  return find_base(study, error);
}

/* The published recipes know no routes, so to them rows of several are all of an unknown one. */
static ingot_status list_routes(const ingot_route *given, ingot_hardness_study *study,
                                ingot_error *error) {
  const size_t count = study->alloys->count;
  bool several = false;
  INGOT_ALLOCATE(&study->model->arena, study->routes, count);
  for (size_t i = 0; given && i < count; i++) several |= given[i] != given[0];
  const bool lumped = several && study->settings->recipe != INGOT_HARDNESS_RECIPE_DEFAULT;
  for (size_t i = 0; given && i < count; i++)
    study->routes[i] = lumped ? INGOT_ROUTE_UNKNOWN : given[i];
  return INGOT_OK;
}

ingot_status ingot_hardness_train(ingot_training *training, const ingot_hardness_data *data,
                                  const ingot_hardness_settings *settings,
                                  ingot_hardness_model *model,
                                  ingot_hardness_validation *validation, ingot_error *error) {
  ingot_hardness_study study = {.training = training,
                                .settings = settings,
                                .alloys = &data->alloys,
                                .hv = data->hv,
                                .yields = data->yields,
                                .model = model,
                                .validation = validation};
  INGOT_TRY(ingot_agree(training->comm, list_routes(data->routes, &study, error), error));
  *validation = (ingot_hardness_validation){0};
  INGOT_TRY(ingot_agree(training->comm, prepare(&study, error), error));
  INGOT_TRY(settings->recipe == INGOT_HARDNESS_RECIPE_DEFAULT
                ? ingot_hardness_fit_blend(&study, error)
                : ingot_hardness_fit_configurations(&study, error));
  return ingot_agree(training->comm, conclude(&study, error), error);
}
