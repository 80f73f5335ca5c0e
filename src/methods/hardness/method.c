#include "methods/hardness/job.h"

#include "base/parallel.h"
#include "methods/hardness/figure.h"
#include "methods/hardness/training/parts.h"
#include "supervised/explanation.h"
#include "supervised/measured.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ingot_option hardness_options[] = {
    INGOT_ROUTE_OPTION,
    INGOT_MEASURED_OPTIONS("hardnesses"),
    {"model", "FILE", "a model from `ingot train hardness`, in place of the built-in one",
     .type = INGOT_OPTION_FILE},
    {"explain", NULL, "add the contribution of each cause, such as size misfit"},
    {"explain-descriptors", NULL, "add the contribution of each descriptor instead"},
    {0}};

static const ingot_column hardness_columns[] = {
    INGOT_INTERVAL_COLUMNS("hv", "HV", "Vickers hardness"),
    INGOT_DOMAIN_COLUMN,
    {"hv_base", INGOT_NUMBER, "HV", "Hardness before the contributions", INGOT_ROLE_DETAIL},
    {0}};

static void release(void *state) {
  ingot_hardness_job *job = state;
  ingot_labelled_free(&job->measured);
  ingot_model_file_close(&job->handle);
  free(job);
}

/* The specimens as the correction sees them. */
static ingot_status locate(const ingot_batch *alloys, const ingot_route *routes,
                           ingot_predictions predictions, ingot_arena *arena,
                           ingot_correction_rows *rows, ingot_error *error) {
  *rows =
      (ingot_correction_rows){.alloys = *alloys, .rows_per_alloy = 1, .predictions = predictions};
  INGOT_TRY(ingot_matrix_create(arena, alloys->count, INGOT_MEASURED_ROUTE_COORDINATES,
                                &rows->conditions, error));
  for (size_t i = 0; i < alloys->count; i++)
    ingot_measured_locate_route(routes[i], ingot_matrix_row(rows->conditions, i));
  return INGOT_OK;
}

static ingot_status fail(const ingot_hardness_job *job, const ingot_batch *batch, size_t i,
                         ingot_rows *rows, ingot_error *error) {
  ingot_error why = {"the model gives no positive hardness here"};
  ingot_features_check(job->plan, batch->fractions + i * batch->element_count, &why);
  return ingot_rows_fail(rows, i, why.message, error);
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  INGOT_SCRATCH(scratch);
  const ingot_hardness_job *job = state;
  const ingot_table *table = &rows->table;
  const bool per_row = job->route.input >= 0;
  ingot_matrix inputs;
  ingot_route *routes;
  double *uncorrected;
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  ingot_predictions out = {.values = ingot_table_numbers(table, INGOT_HARDNESS_VALUE),
                           .low = ingot_table_numbers(table, INGOT_HARDNESS_LOW),
                           .high = ingot_table_numbers(table, INGOT_HARDNESS_HIGH),
                           .in_domain = ingot_table_numbers(table, INGOT_HARDNESS_IN_DOMAIN)};
  INGOT_ALLOCATE(&scratch, out.distances, batch->count);
  INGOT_ALLOCATE(&scratch, routes, batch->count);
  INGOT_ALLOCATE(&scratch, uncorrected, batch->count);
  for (size_t i = 0; i < batch->count; i++)
    routes[i] =
        per_row ? (ingot_route)ingot_row_condition_at(&job->route, work, i, 0) : job->model.route;
  INGOT_TRY(ingot_features_tabulate(job->plan, batch, &scratch, &inputs, error));
  INGOT_TRY(per_row ? ingot_hardness_predict_routes(&job->model, batch, routes, inputs, out, error)
                    : ingot_hardness_predict(&job->model, batch, inputs, out, error));
  memcpy(uncorrected, out.values, batch->count * sizeof *uncorrected);
  if (job->is_corrected) {
    ingot_correction_rows located;
    INGOT_TRY(locate(batch, routes, out, &scratch, &located, error));
    INGOT_TRY(ingot_correction_apply(&job->correction, &located, error));
  }
  for (size_t i = 0; i < batch->count; i++) {
    if (isnan(out.values[i])) {
      INGOT_TRY(fail(job, batch, i, rows, error));
    } else if (job->explains) {
      INGOT_TRY(ingot_poll(&work->poller, error));
      INGOT_TRY(ingot_hardness_explainer_fill(job, routes[i], batch, i, ingot_matrix_row(inputs, i),
                                              uncorrected[i], rows, error));
    }
  }
  return INGOT_OK;
}

static ingot_status fit_correction(ingot_hardness_job *job, ingot_evaluator *evaluator,
                                   ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_labelled *table = &job->measured;
  const double *hv = table->numbers[INGOT_SPECIMEN_VALUE];
  const ingot_route *routes;
  ingot_matrix inputs;
  ingot_predictions predictions;
  ingot_correction_rows located;
  INGOT_TRY(ingot_specimens_list_routes(table, &scratch, &routes, error));
  INGOT_TRY(ingot_features_matrix(&job->model.inputs, &table->alloys, 0, &scratch, &inputs, error));
  INGOT_TRY(ingot_predictions_create(&scratch, table->alloys.count, &predictions, error));
  INGOT_TRY(ingot_hardness_predict_routes(&job->model, &table->alloys, routes, inputs, predictions,
                                          error));
  INGOT_TRY(locate(&table->alloys, routes, predictions, &scratch, &located, error));
  INGOT_TRY_AT(ingot_correction_fit(&located, hv, &evaluator->arena, &job->correction, error),
               "--measured");
  job->is_corrected = true;
  evaluator->seconds_per_point += ingot_correction_seconds(&job->correction);
  return ingot_measured_describe(table, &hardness_columns[INGOT_HARDNESS_VALUE], hv, NULL,
                                 &job->correction, evaluator, error);
}

static ingot_status learn_from_measured(MPI_Comm comm, const ingot_options *options,
                                        ingot_hardness_job *job, ingot_evaluator *evaluator,
                                        ingot_error *error) {
  const ingot_specimen_request request = {.value = ingot_field_hardness(),
                                          .features = &job->model.inputs,
                                          .usual = {.route = job->model.route,
                                                    .test = INGOT_COMPRESSION,
                                                    .temperature_k = INGOT_ROOM_K},
                                          .room_only = true};
  INGOT_TRY(ingot_measured_read(comm, options, request, &job->measured, error));
  if (job->measured.sources.size == 0) return INGOT_OK;
  return ingot_agree(comm, fit_correction(job, evaluator, error), error);
}

static ingot_status choose_route(const ingot_hardness_model *model, ingot_hardness_job *job,
                                 ingot_error *error) {
  const ingot_row_condition *route = &job->route;
  job->model = ingot_hardness_model_for(
      model, route->count && route->values ? (ingot_route)*route->values : model->route);
  INGOT_REQUIRE(ingot_hardness_model_has_routes(model) ||
                    (route->input < 0 && job->model.route == model->route),
                INGOT_BAD_INPUT, "--route: this model was trained on one route, %s",
                ingot_route_names[model->route]);
  return INGOT_OK;
}

static ingot_status describe_model(const ingot_hardness_job *job, ingot_notes *notes,
                                   ingot_error *error) {
  static const char *const made[INGOT_ROUTE_COUNT] = {
      "as-cast", "annealed", "wrought", "worked", "sintered", "printed", "variously made"};
  const char *scope = ingot_notes_get(&job->model.notes, "scope");
  INGOT_TRY(ingot_evaluator_note_model(&job->model.notes, notes, error));
  if (!scope) return INGOT_OK;
  if (!ingot_hardness_model_has_routes(&job->model) || job->route.input >= 0)
    return ingot_notes_set(notes, "caveat", error, "The model is for %s", scope);
  return ingot_notes_set(notes, "caveat", error, "The values are for %s %s", made[job->model.route],
                         scope);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  ingot_hardness_job *job = calloc(1, sizeof *job);
  INGOT_REQUIRE(job, INGOT_FAILED, "out of memory");
  evaluator->state = job;
  evaluator->release = release;
  evaluator->evaluate = evaluate;
  evaluator->seconds_per_point = 3e-6;
  evaluator->batch_size = (size_t)4 * INGOT_TILE;
  job->route = ingot_evaluator_condition(evaluator, "route");
  INGOT_TRY(ingot_model_file_open(comm, &ingot_hardness_format,
                                  ingot_options_text(options, "model"), &job->handle, error));
  INGOT_TRY(choose_route(job->handle.model, job, error));
  INGOT_TRY(ingot_feature_plan_create(&job->model.inputs, space->element_count, space->elements,
                                      &evaluator->arena, &job->plan, error));
  ingot_features_find_lacks(job->plan, space->elements, evaluator->lacks);
  INGOT_TRY(
      ingot_evaluator_add_columns(evaluator, space, hardness_columns, INGOT_HARDNESS_BASE, error));
  INGOT_TRY(describe_model(job, &evaluator->notes, error));
  INGOT_TRY(learn_from_measured(comm, options, job, evaluator, error));

  const bool asks_descriptors = ingot_options_has(options, "explain-descriptors");
  if (!asks_descriptors && !ingot_options_has(options, "explain")) return INGOT_OK;
  const bool by_descriptor =
      asks_descriptors || job->model.inputs.variant != INGOT_DESCRIPTORS_REVISED;
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, &hardness_columns[INGOT_HARDNESS_BASE], 1,
                                        error));
  return ingot_hardness_explainer_create(space, by_descriptor, job, evaluator, error);
}

static ingot_status name_features(const void *any, ingot_arena *arena, ingot_explained_names *names,
                                  ingot_error *error) {
  static const char *const outputs[] = {"hv"};
  const ingot_hardness_model *model = any;
  *names = (ingot_explained_names){
      .feature_count = model->inputs.count, .output_count = 1, .outputs = outputs, .unit = "HV"};
  INGOT_TRY(ingot_features_labels(&model->inputs, 0, arena, &names->labels, error));
  return ingot_features_names(&model->inputs, 0, arena, &names->features, error);
}

static ingot_status find_features(const void *any, const ingot_batch *alloys,
                                  const ingot_table *rows, ingot_arena *arena,
                                  ingot_matrix *features, ingot_error *error) {
  (void)rows;
  const ingot_hardness_model *model = any;
  return ingot_features_matrix(&model->inputs, alloys, 0, arena, features, error);
}

static ingot_status from_features(const void *any, ingot_matrix features, double *outputs,
                                  ingot_error *error) {
  const ingot_hardness_model *model = any;
  return ingot_hardness_from_inputs(model->ensemble, features, outputs, NULL, error);
}

static const ingot_explanation by_features = {.format = &ingot_hardness_format,
                                              .descriptor_set = "hardness",
                                              .name = name_features,
                                              .describe = find_features,
                                              .predict = from_features};

const ingot_method ingot_hardness_method = {
    .name = "hardness",
    .summary = "Predict Vickers hardness, with a 90% interval",
    .example = "--ternary Al,Ti,CrFeNi -o map.h5 --plot map.png",
    .options = hardness_options,
    .columns = hardness_columns,
    .main_column = "hv",
    .create = create,
    .draw = ingot_hardness_draw,
    .trainer = &ingot_hardness_trainer,
    .explanation = &by_features};
