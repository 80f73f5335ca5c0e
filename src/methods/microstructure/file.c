/* The model file (docs/reference/models.md). */
#include "base/embedded.h"
#include "methods/microstructure/model.h"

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
  const ingot_features *features = &model->features;
  INGOT_BUFFER(names);
  INGOT_BUFFER(layers);
  for (size_t j = 0; j < features->count; j++)
    INGOT_TRY(ingot_buffer_print(&names, error, "%s%s", j ? " " : "",
                                 ingot_feature_name_of(features->variant, features->list[j]).text));
  INGOT_TRY(ingot_network_spell(&model->network, &layers, error));
  INGOT_TRY(ingot_h5_write_text(file, "features", names.data, error));
  INGOT_TRY(ingot_h5_write_text(file, "layers", layers.data, error));
  INGOT_TRY(ingot_h5_write_array(file, "parameters", H5T_NATIVE_FLOAT, 1,
                                 &(hsize_t){ingot_network_parameter_count(&model->network)},
                                 model->network.parameters, error));
  INGOT_TRY(ingot_h5_write_array(file, "surrogate", H5T_NATIVE_UCHAR, 1,
                                 &(hsize_t){model->surrogate_file.size}, model->surrogate_file.data,
                                 error));
  INGOT_TRY(ingot_h5_write_array(file, "experience", H5T_NATIVE_DOUBLE, 1,
                                 &(hsize_t){EXPERIENCE_SIZE}, &model->experience, error));
  INGOT_TRY(ingot_domain_write(&model->domain, file, error));
  return ingot_neighbours_write(&model->neighbours, file, error);
}

static ingot_status read_features(ingot_microstructure_model *model, ingot_error *error) {
  ingot_features *features = &model->features;
  const char **names;
  size_t count;
  features->variant = INGOT_DESCRIPTORS_REVISED;
  INGOT_TRY(ingot_model_file_split_note(&model->notes, "features", ' ', &model->arena, &names,
                                        &count, error));
  for (size_t j = 0; j < count; j++) {
    const int feature = ingot_feature_find(features->variant, names[j]);
    INGOT_REQUIRE(feature >= 0 && (j == 0 || feature > features->list[j - 1]), INGOT_BAD_INPUT,
                  "the feature '%.40s' is unknown or out of order", names[j]);
    features->list[features->count++] = feature;
  }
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
  ingot_network *network = &model->network;
  const char *layers = ingot_notes_get(&model->notes, "layers");
  INGOT_REQUIRE(layers, INGOT_BAD_INPUT, "'layers' is missing");
  INGOT_TRY(read_features(model, error));
  INGOT_TRY(read_surrogate(model, file, error));
  INGOT_TRY(
      ingot_network_parse(layers, (int)ingot_microstructure_input_count(model), network, error));
  INGOT_REQUIRE(network->widths[network->layer_count] == INGOT_SEEN_COUNT, INGOT_BAD_INPUT,
                "the last layer does not match the outputs");
  size_t count = ingot_network_parameter_count(network);
  INGOT_TRY(ingot_model_file_read_floats(file, (ingot_model_array){"parameters", .rows = count},
                                         &model->arena, &count, &network->parameters, error));
  const ingot_model_array experience = {"experience", .rows = EXPERIENCE_SIZE, .highest = INFINITY};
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
