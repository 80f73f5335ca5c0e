/* The model file (docs/reference/models.md). */

#include "base/embedded.h"

#include "methods/indent/model/model.h"

#include <math.h>
#include <string.h>

static ingot_status save_samples(hid_t file, const ingot_indent_points *samples,
                                 ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_matrix compounds = samples->compounds;
  float *descriptors;
  int *indices;
  INGOT_ALLOCATE(&scratch, descriptors, compounds.rows * compounds.columns);
  INGOT_ALLOCATE(&scratch, indices, 2 * samples->count);
  for (size_t i = 0; i < compounds.rows * compounds.columns; i++)
    descriptors[i] = (float)compounds.values[i];
  for (size_t i = 0; i < samples->count; i++) {
    indices[2 * i] = (int)samples->compound_of[i];
    indices[2 * i + 1] = (int)samples->level_of[i];
  }
  INGOT_TRY(ingot_h5_write_array(file, "descriptors", H5T_NATIVE_FLOAT, 2,
                                 (hsize_t[]){compounds.rows, compounds.columns}, descriptors,
                                 error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "loads", samples->levels.rows,
                                           samples->levels.values, error));
  return ingot_h5_write_array(file, "samples", H5T_NATIVE_INT, 2, (hsize_t[]){samples->count, 2},
                              indices, error);
}

static ingot_status write_model(const void *any, hid_t file, ingot_error *error) {
  const ingot_indent_model *model = any;
  const ingot_indent_process *process = &model->process;
  const double target[] = {*process->target.offsets, *process->target.scales};
  const double domain[] = {model->trust.domain.limit, model->loads.least, model->loads.greatest};
  INGOT_TRY(save_samples(file, &process->samples, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "weights", process->samples.count,
                                           process->posterior.coefficients, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "parameters", INGOT_INDENT_PARAMETERS,
                                           process->parameters, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "target", INGOT_COUNT(target), target, error));
  INGOT_TRY(ingot_trust_write_interval(&model->trust, file, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "domain", INGOT_COUNT(domain), domain, error));
  return ingot_h5_write_array(file, "compounds_by_element", H5T_NATIVE_INT, 1,
                              &(hsize_t){INGOT_ELEMENT_COUNT}, model->trust.domain.alloy_counts,
                              error);
}

static ingot_status read_samples(hid_t file, ingot_arena *arena, ingot_indent_points *samples,
                                 ingot_error *error) {
  static const ingot_model_array descriptors = {
      .name = "descriptors", .columns = INGOT_INDENT_DESCRIPTORS, .lowest = -1e6, .highest = 1e6};
  static const ingot_model_array loads = {
      .name = "loads", .lowest = INGOT_INDENT_LEAST_LOAD, .highest = INGOT_INDENT_GREATEST_LOAD};
  static const ingot_model_array indices = {
      .name = "samples", .columns = 2, .highest = INGOT_INDENT_MOST_ROWS};
  ingot_matrix pairs;
  size_t *compound_of, *level_of;
  INGOT_TRY(ingot_model_file_read_numbers(file, descriptors, arena, &samples->compounds, error));
  INGOT_TRY(ingot_model_file_read_numbers(file, loads, arena, &samples->levels, error));
  INGOT_TRY(ingot_model_file_read_numbers(file, indices, arena, &pairs, error));
  INGOT_REQUIRE(pairs.rows <= INGOT_INDENT_MOST_ROWS && samples->compounds.rows <= pairs.rows &&
                    samples->levels.rows <= pairs.rows,
                INGOT_BAD_INPUT, "'samples' has the wrong shape");
  INGOT_ALLOCATE(arena, compound_of, pairs.rows);
  INGOT_ALLOCATE(arena, level_of, pairs.rows);
  for (size_t i = 0; i < pairs.rows; i++) {
    compound_of[i] = (size_t)pairs.values[2 * i];
    level_of[i] = (size_t)pairs.values[2 * i + 1];
    INGOT_REQUIRE(compound_of[i] < samples->compounds.rows && level_of[i] < samples->levels.rows,
                  INGOT_BAD_INPUT, "'samples' names a compound or a load that is not there");
  }
  samples->count = pairs.rows;
  samples->compound_of = compound_of;
  samples->level_of = level_of;
  return INGOT_OK;
}

static ingot_status read_process(hid_t file, ingot_indent_model *model, ingot_error *error) {
  static const ingot_model_array parameters = {
      .name = "parameters", .rows = INGOT_INDENT_PARAMETERS, .lowest = -100, .highest = 100};
  static const ingot_model_array target = {.name = "target", .rows = 2, .highest = 1e6};
  ingot_indent_process *process = &model->process;
  ingot_arena *arena = &model->arena;
  ingot_matrix read;
  int recipe;
  INGOT_TRY(
      ingot_model_file_choose(&model->notes, "recipe", ingot_indent_recipe_names, &recipe, error));
  process->recipe = (ingot_indent_recipe)recipe;
  INGOT_TRY(read_samples(file, arena, &process->samples, error));
  const ingot_model_array weights = {
      .name = "weights", .rows = process->samples.count, .lowest = -1e30, .highest = 1e30};
  INGOT_TRY(ingot_model_file_read_numbers(file, weights, arena, &read, error));
  process->posterior.coefficients = read.values;
  INGOT_TRY(ingot_model_file_read_numbers(file, parameters, arena, &read, error));
  memcpy(process->parameters, read.values, sizeof process->parameters);
  INGOT_TRY(ingot_model_file_read_numbers(file, target, arena, &read, error));
  process->target = (ingot_scaling){.offsets = read.values, .scales = read.values + 1};
  return ingot_indent_process_restore(process, arena, error);
}

static ingot_status read_model(void *any, hid_t file, int version, ingot_error *error) {
  (void)version;
  static const ingot_model_array domain = {.name = "domain", .rows = 3, .highest = 1e30};
  static const ingot_model_array counts = {.name = "compounds_by_element",
                                           .rows = INGOT_ELEMENT_COUNT,
                                           .highest = INGOT_INDENT_MOST_ROWS};
  ingot_indent_model *model = any;
  ingot_matrix read;
  INGOT_TRY(ingot_trust_read_interval(file, &model->trust, error));
  INGOT_TRY(ingot_model_file_read_numbers(file, domain, &model->arena, &read, error));
  model->trust.domain.limit = read.values[0];
  model->loads = (ingot_indent_loads){.least = read.values[1], .greatest = read.values[2]};
  INGOT_TRY(ingot_model_file_read_numbers(file, counts, &model->arena, &read, error));
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++)
    model->trust.domain.alloy_counts[z] = (int)read.values[z];
  return read_process(file, model, error);
}

static void release_model(void *model) {
  ingot_indent_model_free(model);
}

INGOT_EMBEDDED(ingot_built_in_indent);
static void *built_in;

const ingot_model_format ingot_indent_format = {.name = "ingot indent model",
                                                .version = 1,
                                                .model_size = sizeof(ingot_indent_model),
                                                .notes_offset = offsetof(ingot_indent_model, notes),
                                                .built_in = ingot_built_in_indent,
                                                .built_in_end = ingot_built_in_indent_end,
                                                .write = write_model,
                                                .read = read_model,
                                                .release = release_model,
                                                .kept = &built_in};
