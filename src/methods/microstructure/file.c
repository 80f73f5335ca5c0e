/* The model file (docs/reference/models.md). */
#include "base/embedded.h"
#include "methods/microstructure/model.h"
#include "supervised/inputs.h"

#include <math.h>
#include <string.h>

enum { EXPERIENCE_SIZE = sizeof(ingot_microstructure_experience) / sizeof(double) };

void ingot_microstructure_model_free(ingot_microstructure_model *model) {
  ingot_phases_model_free(&model->surrogate);
  ingot_buffer_free(&model->surrogate_file);
  ingot_notes_free(&model->notes);
  ingot_arena_free(&model->arena);
}

static ingot_status write_model(const void *any, hid_t file, ingot_error *error) {
  const ingot_microstructure_model *model = any;
  INGOT_TRY(ingot_features_write(&model->features, file, "features", error));
  INGOT_TRY(ingot_model_file_write_network(file, &model->network, error));
  INGOT_TRY(ingot_h5_write_array(file, "surrogate", H5T_NATIVE_UCHAR, 1,
                                 &(hsize_t){model->surrogate_file.size}, model->surrogate_file.data,
                                 error));
  INGOT_TRY(ingot_h5_write_array(file, "experience", H5T_NATIVE_DOUBLE, 1,
                                 &(hsize_t){EXPERIENCE_SIZE}, &model->experience, error));
  INGOT_TRY(ingot_domain_write(&model->domain, file, error));
  return ingot_neighbours_write(&model->neighbours, file, error);
}

/* The inputs rely on the order: the fractions come last. */
static ingot_status read_features(ingot_microstructure_model *model, ingot_error *error) {
  ingot_features *features = &model->features;
  INGOT_TRY(
      ingot_features_read(&model->notes, "features", INGOT_DESCRIPTORS_REVISED, features, error));
  for (size_t j = 1; j < features->count; j++)
    INGOT_REQUIRE(features->list[j] > features->list[j - 1], INGOT_BAD_INPUT,
                  "the features are out of order");
  return INGOT_OK;
}

static ingot_status read_surrogate(ingot_microstructure_model *model, hid_t file,
                                   ingot_error *error) {
  INGOT_SCRATCH(scratch);
  hsize_t size;
  void *bytes;
  INGOT_TRY(ingot_h5_read_array(file, "surrogate", H5T_NATIVE_UCHAR, 1, INGOT_MODEL_FILE_MAX_BYTES,
                                &scratch, &size, &bytes, error));
  INGOT_TRY(ingot_buffer_append(&model->surrogate_file, bytes, size, error));
  INGOT_TRY_AT(ingot_model_file_load(&ingot_phases_format, bytes, size, &model->surrogate, error),
               "'surrogate'");
  return INGOT_OK;
}

static ingot_status read_model(void *any, hid_t file, int version, ingot_error *error) {
  (void)version;
  ingot_microstructure_model *model = any;

  INGOT_TRY(read_features(model, error));
  INGOT_TRY(read_surrogate(model, file, error));
  INGOT_TRY(ingot_model_file_read_network(file, &model->notes,
                                          ingot_microstructure_input_count(model), INGOT_SEEN_COUNT,
                                          &model->arena, &model->network, error));
  const ingot_model_array experience = {
      .name = "experience", .rows = EXPERIENCE_SIZE, .highest = INFINITY};
  ingot_matrix read;
  INGOT_TRY(ingot_model_file_read_numbers(file, experience, &model->arena, &read, error));
  memcpy(&model->experience, read.values, sizeof model->experience);
  INGOT_TRY(ingot_domain_read(file, &model->domain, error));
  return ingot_neighbours_read(file, model->features.count, &model->arena, &model->neighbours,
                               error);
}

static void release_model(void *model) {
  ingot_microstructure_model_free(model);
}

INGOT_EMBEDDED(ingot_built_in_microstructure);
static void *built_in;

const ingot_model_format ingot_microstructure_format = {
    .name = "ingot microstructure model",
    .version = 1,
    .model_size = sizeof(ingot_microstructure_model),
    .notes_offset = offsetof(ingot_microstructure_model, notes),
    .built_in = ingot_built_in_microstructure,
    .built_in_end = ingot_built_in_microstructure_end,
    .write = write_model,
    .read = read_model,
    .release = release_model,
    .kept = &built_in};
