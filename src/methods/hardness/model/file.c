/* The model file (docs/reference/models.md). */
#include "base/embedded.h"
#include "methods/hardness/model/model.h"

/* Format 1 has no routes and allows for no traces. */
enum { VERSION = 2 };

static size_t first_layer_units(ingot_ensemble ensemble) {
  size_t count = 0;
  for (size_t m = 0; m < ensemble.count; m++)
    count += (size_t)ensemble.members[m].network.widths[1];
  return count;
}

static ingot_status write_biases(const ingot_hardness_model *model, hid_t file,
                                 ingot_error *error) {
  INGOT_BUFFER(biases);
  for (int r = 0; r < INGOT_ROUTE_COUNT; r++)
    for (size_t m = 0; m < model->ensemble.count; m++) {
      const ingot_network *network = &model->ensembles[r].members[m].network;
      const size_t width = (size_t)network->widths[1];
      INGOT_TRY(ingot_buffer_append(&biases, network->parameters + width * network->widths[0],
                                    width * sizeof(float), error));
    }
  const hsize_t shape[] = {INGOT_ROUTE_COUNT, first_layer_units(model->ensemble)};
  return ingot_h5_write_array(file, "biases_by_route", H5T_NATIVE_FLOAT, 2, shape, biases.data,
                              error);
}

static ingot_status write_model(const void *any, hid_t file, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_hardness_model *model = any;
  const char **names;
  INGOT_TRY(ingot_features_names(&model->inputs, 0, &scratch, &names, error));
  INGOT_TRY(ingot_h5_write_text(file, "descriptors",
                                ingot_descriptor_variant_name(model->inputs.variant), error));
  INGOT_TRY(ingot_features_write(&model->inputs, file, "inputs", error));
  INGOT_TRY(ingot_model_file_write_ensemble(file, model->ensemble, names, error));
  if (ingot_hardness_model_has_routes(model)) INGOT_TRY(write_biases(model, file, error));
  INGOT_TRY(ingot_route_trust_write(&model->routes, file, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "base", model->inputs.count, model->base, error));
  INGOT_TRY(ingot_trust_write_interval(&model->trust, file, error));
  INGOT_TRY(ingot_domain_write(&model->trust.domain, file, error));
  return ingot_neighbours_write(&model->neighbours, file, error);
}

static ingot_status read_inputs(ingot_hardness_model *model, ingot_error *error) {
  const char *variants[INGOT_DESCRIPTOR_VARIANTS + 1] = {NULL};
  int variant;
  for (int v = 0; v < INGOT_DESCRIPTOR_VARIANTS; v++)
    variants[v] = ingot_descriptor_variant_name(v);
  INGOT_TRY(ingot_model_file_choose(&model->notes, "descriptors", variants, &variant, error));
  return ingot_features_read(&model->notes, "inputs", variant, &model->inputs, error);
}

static ingot_status read_routes(ingot_hardness_model *model, hid_t file, int version,
                                ingot_error *error) {
  INGOT_SCRATCH(scratch);
  float *biases = NULL;
  if (version < VERSION) {
    model->routes.row_counts[INGOT_CAST] = (double)model->neighbours.count;
    model->routes.widths[INGOT_CAST] = 1;
    return ingot_hardness_model_set_routes(model, NULL, error);
  }
  model->trust.domain.trace = INGOT_DOMAIN_TRACE;
  INGOT_TRY(ingot_route_trust_read(file, &model->routes, error));
  if (H5Lexists(file, "biases_by_route", H5P_DEFAULT) > 0) {
    const ingot_model_array wanted = {.name = "biases_by_route",
                                      .rows = INGOT_ROUTE_COUNT,
                                      .columns = first_layer_units(model->ensemble)};
    size_t rows;
    INGOT_TRY(ingot_model_file_read_floats(file, wanted, &scratch, &rows, &biases, error));
  }
  return ingot_hardness_model_set_routes(model, biases, error);
}

static ingot_status read_model(void *any, hid_t file, int version, ingot_error *error) {
  ingot_hardness_model *model = any;
  ingot_arena *arena = &model->arena;
  const char **names;
  ingot_matrix base;
  INGOT_TRY(read_inputs(model, error));
  const size_t count = model->inputs.count;
  INGOT_TRY(ingot_features_names(&model->inputs, 0, arena, &names, error));
  INGOT_TRY(ingot_model_file_read_ensemble(file, count, names, arena, &model->ensemble, error));
  INGOT_TRY(ingot_domain_read(file, &model->trust.domain, error));
  INGOT_TRY(ingot_neighbours_read(file, count, arena, &model->neighbours, error));
  if (model->inputs.variant == INGOT_DESCRIPTORS_REVISED)
    INGOT_TRY(ingot_neighbours_reduce(&model->neighbours, arena, error));
  INGOT_TRY(ingot_model_file_read_numbers(file, (ingot_model_array){.name = "base", .rows = count},
                                          arena, &base, error));
  model->base = base.values;
  INGOT_TRY(ingot_trust_read_interval(file, &model->trust, error));
  return read_routes(model, file, version, error);
}

static void release_model(void *model) {
  ingot_hardness_model_free(model);
}

INGOT_EMBEDDED(ingot_built_in_hardness);
static void *built_in;

const ingot_model_format ingot_hardness_format = {.name = "ingot hardness model",
                                                  .version = VERSION,
                                                  .model_size = sizeof(ingot_hardness_model),
                                                  .notes_offset =
                                                      offsetof(ingot_hardness_model, notes),
                                                  .built_in = ingot_built_in_hardness,
                                                  .built_in_end = ingot_built_in_hardness_end,
                                                  .write = write_model,
                                                  .read = read_model,
                                                  .release = release_model,
                                                  .kept = &built_in};
