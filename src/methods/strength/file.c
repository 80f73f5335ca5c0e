/* The model file (docs/reference/models.md). */
#include "base/embedded.h"
#include "methods/strength/model.h"
#include "supervised/inputs.h"

#include <math.h>

static const char *const own_conditions[] = {"tension", "homologous_temperature",
                                             "log_temperature"};

static const char *const question_groups[INGOT_STRENGTH_QUESTIONS] = {"is_solution", "is_fcc"};

static ingot_status name_inputs(const ingot_strength_model *model, ingot_arena *arena,
                                const char ***names, ingot_error *error) {
  INGOT_TRY(ingot_features_names(&model->features, INGOT_STRENGTH_CONDITIONS, arena, names, error));
  for (int c = 0; c < INGOT_STRENGTH_CONDITIONS; c++)
    (*names)[model->features.count + c] =
        c < INGOT_ROUTE_INPUTS ? ingot_route_inputs[c] : own_conditions[c - INGOT_ROUTE_INPUTS];
  return INGOT_OK;
}

static ingot_status write_ductility(const ingot_strength_model *model, const char *const *names,
                                    hid_t file, ingot_error *error) {
  INGOT_H5_HANDLE(group, H5Gcreate2(file, "ductility", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                  INGOT_FAILED, "cannot make the group 'ductility'");
  INGOT_TRY(ingot_model_file_write_ensemble(group, model->ductility, names, error));
  return ingot_model_file_write_numbers(group, "logistic", 2, model->logistic, error);
}

static ingot_status write_solidus(const ingot_solidus_model *solidus, hid_t file,
                                  ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **names;
  const double errors[] = {solidus->mean_error_k, solidus->margin_k};
  INGOT_H5_HANDLE(group, H5Gcreate2(file, "solidus", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                  INGOT_FAILED, "cannot make the group 'solidus'");
  INGOT_TRY(ingot_features_names(&solidus->features, 0, &scratch, &names, error));
  INGOT_TRY(ingot_features_write(&solidus->features, file, "solidus_inputs", error));
  INGOT_TRY(ingot_model_file_write_ensemble(group, solidus->ensemble, names, error));
  return ingot_model_file_write_numbers(group, "errors", 2, errors, error);
}

static ingot_status write_model(const void *any, hid_t file, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_strength_model *model = any;
  const char **names;
  INGOT_TRY(name_inputs(model, &scratch, &names, error));
  INGOT_TRY(ingot_features_write(&model->features, file, "inputs", error));
  INGOT_TRY(ingot_model_file_write_ensemble(file, model->yield, names, error));
  if (model->ductility.count) INGOT_TRY(write_ductility(model, names, file, error));
  for (int q = 0; q < INGOT_STRENGTH_QUESTIONS; q++) {
    INGOT_H5_HANDLE(group,
                    H5Gcreate2(file, question_groups[q], H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                    INGOT_FAILED, "cannot make the group '%s'", question_groups[q]);
    INGOT_TRY(ingot_model_file_write_ensemble(group, model->questions[q], names, error));
  }
  INGOT_TRY(write_solidus(&model->solidus, file, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "coldest_k", 1, &model->coldest_k, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "melting_power", 1, &model->melting_power, error));
  INGOT_TRY(ingot_trust_write_interval(&model->trust, file, error));
  INGOT_TRY(ingot_domain_write(&model->trust.domain, file, error));
  INGOT_TRY(ingot_route_trust_write(&model->routes, file, error));
  return ingot_neighbours_write(&model->neighbours, file, error);
}

static ingot_status read_features(ingot_strength_model *model, const char *note,
                                  ingot_features *features, ingot_error *error) {
  INGOT_TRY(ingot_features_read(&model->notes, note, INGOT_DESCRIPTORS_REVISED, features, error));
  INGOT_REQUIRE(ingot_features_place(features, INGOT_TM_AVG) >= 0, INGOT_BAD_INPUT,
                "'%s' lacks Tm_avg", note);
  return INGOT_OK;
}

static ingot_status read_ductility(ingot_strength_model *model, const char *const *names,
                                   hid_t file, ingot_error *error) {
  ingot_matrix read;
  INGOT_H5_HANDLE(group, H5Gopen2(file, "ductility", H5P_DEFAULT), INGOT_BAD_INPUT,
                  "'ductility' is not a group");
  INGOT_TRY(ingot_model_file_read_ensemble(group, model->features.count + INGOT_STRENGTH_CONDITIONS,
                                           names, &model->arena, &model->ductility, error));
  INGOT_TRY(ingot_model_file_read_numbers(group, (ingot_model_array){.name = "logistic", .rows = 2},
                                          &model->arena, &read, error));
  model->logistic[0] = read.values[0];
  model->logistic[1] = read.values[1];
  return INGOT_OK;
}

static ingot_status read_solidus(ingot_strength_model *model, hid_t file, ingot_error *error) {
  static const ingot_model_array errors = {.name = "errors", .rows = 2, .highest = 1e4};
  ingot_solidus_model *solidus = &model->solidus;
  const char **names;
  ingot_matrix read;
  INGOT_H5_HANDLE(group, H5Gopen2(file, "solidus", H5P_DEFAULT), INGOT_BAD_INPUT,
                  "the group 'solidus' is missing");
  INGOT_TRY(read_features(model, "solidus_inputs", &solidus->features, error));
  INGOT_TRY(ingot_features_names(&solidus->features, 0, &model->arena, &names, error));
  INGOT_TRY(ingot_model_file_read_ensemble(group, solidus->features.count, names, &model->arena,
                                           &solidus->ensemble, error));
  INGOT_TRY(ingot_model_file_read_numbers(group, errors, &model->arena, &read, error));
  solidus->mean_error_k = read.values[0];
  solidus->margin_k = read.values[1];
  return INGOT_OK;
}

static ingot_status read_model(void *any, hid_t file, int version, ingot_error *error) {
  (void)version;
  ingot_strength_model *model = any;
  ingot_arena *arena = &model->arena;
  const char **names;
  ingot_matrix read;
  INGOT_TRY(read_features(model, "inputs", &model->features, error));
  INGOT_TRY(name_inputs(model, arena, &names, error));
  const size_t count = model->features.count;
  INGOT_TRY(ingot_model_file_read_ensemble(file, count + INGOT_STRENGTH_CONDITIONS, names, arena,
                                           &model->yield, error));
  if (H5Lexists(file, "ductility", H5P_DEFAULT) > 0)
    INGOT_TRY(read_ductility(model, names, file, error));
  for (int q = 0; q < INGOT_STRENGTH_QUESTIONS; q++) {
    INGOT_H5_HANDLE(group, H5Gopen2(file, question_groups[q], H5P_DEFAULT), INGOT_BAD_INPUT,
                    "the group '%s' is missing", question_groups[q]);
    INGOT_TRY(
        ingot_model_file_read_ensemble(group, count, names, arena, &model->questions[q], error));
  }
  INGOT_TRY(read_solidus(model, file, error));
  INGOT_TRY(ingot_model_file_read_numbers(file, (ingot_model_array){.name = "coldest_k", .rows = 1},
                                          arena, &read, error));
  model->coldest_k = *read.values;

  INGOT_TRY(ingot_model_file_read_numbers(
      file, (ingot_model_array){.name = "melting_power", .rows = 1, .lowest = -10, .highest = 10},
      arena, &read, error));
  model->melting_power = *read.values;
  INGOT_TRY(ingot_trust_read_interval(file, &model->trust, error));
  INGOT_TRY(ingot_domain_read(file, &model->trust.domain, error));
  model->trust.domain.trace = INGOT_DOMAIN_TRACE;
  INGOT_TRY(ingot_route_trust_read(file, &model->routes, error));
  INGOT_TRY(ingot_neighbours_read(file, count + 1, arena, &model->neighbours, error));
  return ingot_neighbours_reduce(&model->neighbours, arena, error);
}

static void release_model(void *model) {
  ingot_strength_model_free(model);
}

INGOT_EMBEDDED(ingot_built_in_strength);
static void *built_in;

const ingot_model_format ingot_strength_format = {.name = "ingot strength model",
                                                  .version = 1,
                                                  .model_size = sizeof(ingot_strength_model),
                                                  .notes_offset =
                                                      offsetof(ingot_strength_model, notes),
                                                  .built_in = ingot_built_in_strength,
                                                  .built_in_end = ingot_built_in_strength_end,
                                                  .write = write_model,
                                                  .read = read_model,
                                                  .release = release_model,
                                                  .kept = &built_in};
