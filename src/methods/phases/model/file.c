/* The model file (docs/reference/models.md). */

#include "base/embedded.h"
#include "base/text.h"
#include "chem/elements.h"

#include "methods/phases/model/model.h"

#include <math.h>
#include <string.h>

static ingot_status save_list(hid_t file, const char *name, int count, const char *const *items,
                              ingot_error *error) {
  INGOT_BUFFER(text);
  for (int i = 0; i < count; i++)
    INGOT_TRY(ingot_buffer_print(&text, error, "%s%s", i ? "," : "", items[i]));
  return count ? ingot_h5_write_text(file, name, text.data, error) : INGOT_OK;
}

static ingot_status save_system(const ingot_phases_system *system, hid_t file, ingot_error *error) {
  const char *symbols[INGOT_PHASES_MAX_ELEMENTS];
  for (int e = 0; e < system->element_count; e++)
    symbols[e] = ingot_element_symbol(system->elements[e]);
  INGOT_TRY(save_list(file, "elements", system->element_count, symbols, error));
  INGOT_TRY(save_list(file, "classes", system->class_count, system->outputs, error));
  return save_list(file, "shares", system->output_count - system->class_count,
                   system->outputs + system->class_count, error);
}

static ingot_status write_model(const void *any, hid_t file, ingot_error *error) {
  const ingot_phases_model *model = any;

  const hsize_t elements = model->system.element_count;
  const hsize_t outputs = model->system.output_count;

  const double temperatures[] = {model->system.coldest, model->system.hottest};
  INGOT_TRY(ingot_h5_write_text(file, "recipe", ingot_phases_recipes[model->recipe], error));
  INGOT_TRY(save_system(&model->system, file, error));
  INGOT_TRY(ingot_model_file_write_network(file, &model->network, error));
  INGOT_TRY(
      ingot_h5_write_array(file, "within", H5T_NATIVE_INT, 1, &outputs, model->within, error));
  INGOT_TRY(ingot_h5_write_array(file, "ranges", H5T_NATIVE_DOUBLE, 2, (hsize_t[]){elements, 2},
                                 model->ranges, error));
  INGOT_TRY(ingot_h5_write_array(file, "together", H5T_NATIVE_INT, 2,
                                 (hsize_t[]){elements, elements}, model->together, error));
  INGOT_TRY(ingot_h5_write_array(file, "highest_order", H5T_NATIVE_INT, 1, &(hsize_t){1},
                                 &model->highest_order, error));
  INGOT_TRY(ingot_h5_write_array(file, "learning_curve", H5T_NATIVE_DOUBLE, 2,
                                 (hsize_t[]){model->curve.rows, 2}, model->curve.values, error));
  return ingot_model_file_write_numbers(file, "temperatures", 2, temperatures, error);
}

/* Appends the items of an attribute, if there is one, to `list`. */
static ingot_status load_list(ingot_phases_model *model, const char *name, int most,
                              const char **list, int *count, ingot_error *error) {
  const char *text = ingot_notes_get(&model->notes, name);
  const char **items;
  size_t found;
  if (!text) return INGOT_OK;
  INGOT_TRY(ingot_text_split(text, ',', &model->arena, &items, &found, error));
  INGOT_REQUIRE(*count + found <= (size_t)most, INGOT_BAD_INPUT, "'%s' is too long", name);
  for (size_t i = 0; i < found; i++) list[(*count)++] = items[i];
  return INGOT_OK;
}

static ingot_status load_system(ingot_phases_model *model, ingot_error *error) {
  ingot_phases_system *s = &model->system;
  const char *symbols[INGOT_PHASES_MAX_ELEMENTS] = {0};
  INGOT_TRY(
      load_list(model, "elements", INGOT_PHASES_MAX_ELEMENTS, symbols, &s->element_count, error));
  INGOT_TRY(
      load_list(model, "classes", INGOT_PHASES_MAX_OUTPUTS, s->outputs, &s->output_count, error));
  s->class_count = s->output_count;
  INGOT_TRY(
      load_list(model, "shares", INGOT_PHASES_MAX_OUTPUTS, s->outputs, &s->output_count, error));
  INGOT_REQUIRE(s->element_count && s->class_count, INGOT_BAD_INPUT,
                "'elements' or 'classes' is missing");
  for (int e = 0; e < s->element_count; e++) {
    s->elements[e] = ingot_element_find(symbols[e]);
    INGOT_REQUIRE(s->elements[e] >= 0, INGOT_BAD_INPUT, "'%.20s' is no element", symbols[e]);
  }
  INGOT_TRY(ingot_phases_check_outputs(s, error));
  return ingot_phases_plan_create(s->element_count, s->elements, &model->arena, &model->plan,
                                  error);
}

/* Version 1 is for one temperature, which an attribute may give. */
static ingot_status load_temperatures(hid_t file, int version, ingot_phases_model *model,
                                      ingot_error *error) {
  ingot_phases_system *system = &model->system;
  if (version == 1) {
    const char *text = ingot_notes_get(&model->notes, "temperature_k");
    if (text && ingot_text_number(text, &system->coldest)) system->hottest = system->coldest;
    return INGOT_OK;
  }
  ingot_matrix read;
  INGOT_TRY(ingot_model_file_read_numbers(
      file, (ingot_model_array){.name = "temperatures", .rows = 2, .highest = 1e5}, &model->arena,
      &read, error));
  system->coldest = read.values[0];
  system->hottest = read.values[1];
  return INGOT_OK;
}

static ingot_status load_network(hid_t file, ingot_phases_model *model, ingot_error *error) {
  const ingot_phases_system *system = &model->system;
  int recipe;
  INGOT_TRY(ingot_model_file_choose(&model->notes, "recipe", ingot_phases_recipes, &recipe, error));
  model->recipe = (ingot_phases_recipe)recipe;
  INGOT_REQUIRE(model->recipe != INGOT_PHASES_PAPER || system->class_count == system->output_count,
                INGOT_BAD_INPUT, "the recipe `paper` has no shares");
  return ingot_model_file_read_network(file, &model->notes, ingot_phases_input_count(model),
                                       system->output_count, &model->arena, &model->network, error);
}

static ingot_status load_integers(hid_t file, ingot_model_array wanted, int *values,
                                  ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_matrix read;
  wanted.highest = INGOT_ELEMENT_COUNT;
  INGOT_TRY(ingot_model_file_read_numbers(file, wanted, &scratch, &read, error));
  for (size_t i = 0; i < read.rows * read.columns; i++) values[i] = (int)read.values[i];
  return INGOT_OK;
}

static ingot_status load_limits(hid_t file, ingot_phases_model *model, ingot_error *error) {
  const size_t elements = model->system.element_count;
  const size_t outputs = model->system.output_count;
  ingot_matrix ranges;
  INGOT_TRY(ingot_model_file_read_numbers(
      file, (ingot_model_array){.name = "ranges", .rows = elements, .columns = 2}, &model->arena,
      &ranges, error));
  memcpy(model->ranges, ranges.values, elements * sizeof *model->ranges);
  INGOT_TRY(load_integers(file, (ingot_model_array){.name = "within", .rows = outputs},
                          model->within, error));
  for (size_t k = 0; k < outputs; k++)
    INGOT_REQUIRE((size_t)model->within[k] <= k, INGOT_BAD_INPUT, "'within' names no class");
  INGOT_TRY(load_integers(file, (ingot_model_array){.name = "highest_order", .rows = 1},
                          &model->highest_order, error));
  INGOT_ALLOCATE(&model->arena, model->together, elements * elements);
  return load_integers(
      file, (ingot_model_array){.name = "together", .rows = elements, .columns = elements},
      model->together, error);
}

static ingot_status read_model(void *model, hid_t file, int version, ingot_error *error) {
  INGOT_TRY(load_system(model, error));
  INGOT_TRY(load_temperatures(file, version, model, error));
  INGOT_TRY(load_network(file, model, error));
  return load_limits(file, model, error);
}

static void release_model(void *model) {
  ingot_phases_model_free(model);
}

INGOT_EMBEDDED(ingot_built_in_phases);
static void *built_in;

const ingot_model_format ingot_phases_format = {.name = "ingot phases model",
                                                .version = 2,
                                                .model_size = sizeof(ingot_phases_model),
                                                .notes_offset = offsetof(ingot_phases_model, notes),
                                                .built_in = ingot_built_in_phases,
                                                .built_in_end = ingot_built_in_phases_end,
                                                .write = write_model,
                                                .read = read_model,
                                                .release = release_model,
                                                .kept = &built_in};
