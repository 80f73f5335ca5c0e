#include "supervised/model_file.h"

#include "base/checksum.h"
#include "base/text.h"
#include "io/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = INGOT_MODEL_FILE_MAX_BYTES / sizeof(double), MOST_NETWORKS = 10000 };

/* A model that was loaded has among its notes the attributes that `write` has just set. */
static ingot_status write_notes(hid_t file, const ingot_notes *notes, ingot_error *error) {
  for (const ingot_note *note = notes->first; note; note = note->next)
    if (strcmp(note->name, "sha256") != 0 && H5Aexists(file, note->name) == 0)
      INGOT_TRY(ingot_h5_write_text(file, note->name, note->text, error));
  return INGOT_OK;
}

ingot_status ingot_model_file_save(const ingot_model_format *format, const void *model,
                                   ingot_buffer *bytes, ingot_error *error) {
  INGOT_SCOPED(ingot_h5_close) hid_t file = H5I_INVALID_HID;
  INGOT_TRY(ingot_h5_create_image(&file, error));
  INGOT_TRY(ingot_h5_write_format(file, format->name, format->version, error));
  INGOT_TRY(format->write(model, file, error));
  INGOT_TRY(write_notes(file, ingot_model_file_notes(format, model), error));
  return ingot_h5_save_image(file, bytes, error);
}

static ingot_status open_image(const ingot_model_format *format, const void *bytes, size_t size,
                               hid_t *file, int *version, ingot_notes *notes, ingot_error *error) {
  INGOT_TRY(bytes == format->built_in ? ingot_h5_open_embedded(bytes, size, file, error)
                                      : ingot_h5_open_image(bytes, size, file, error));
  INGOT_TRY(ingot_h5_check_format(*file, format->name, format->version, version, error));
  return ingot_h5_read_notes(*file, notes, error);
}

ingot_status ingot_model_file_load(const ingot_model_format *format, const void *bytes, size_t size,
                                   void *model, ingot_error *error) {
  INGOT_SCOPED(ingot_h5_close) hid_t file = H5I_INVALID_HID;
  ingot_notes *notes = ingot_model_file_notes(format, model);
  int version;
  INGOT_TRY(open_image(format, bytes, size, &file, &version, notes, error));
  INGOT_TRY(format->read(model, file, version, error));
  return ingot_notes_set(notes, "sha256", error, "%s", ingot_checksum_of(bytes, size).hex);
}

ingot_status ingot_model_file_built_in(const ingot_model_format *format, void *model,
                                       ingot_error *error) {
  const size_t size = (uintptr_t)format->built_in_end - (uintptr_t)format->built_in;
  return ingot_model_file_load(format, format->built_in, size, model, error);
}

ingot_status ingot_model_file_open(MPI_Comm comm, const ingot_model_format *format,
                                   const char *path, ingot_model_handle *handle,
                                   ingot_error *error) {
  *handle = (ingot_model_handle){.format = format, .model = *format->kept};
  if (!path && handle->model) return INGOT_OK;
  INGOT_BUFFER(bytes);
  if (path) INGOT_TRY(ingot_file_share(comm, path, INGOT_MODEL_FILE_MAX_BYTES, &bytes, error));
  handle->model = handle->owned = calloc(1, format->model_size);
  INGOT_REQUIRE(handle->owned, INGOT_FAILED, "out of memory");
  if (path) {
    INGOT_TRY_AT(ingot_model_file_load(format, bytes.data, bytes.size, handle->owned, error), "%s",
                 path);
    return INGOT_OK;
  }
  INGOT_TRY(ingot_model_file_built_in(format, handle->owned, error));
  *format->kept = handle->owned;
  handle->owned = NULL;
  return INGOT_OK;
}

void ingot_model_file_close(ingot_model_handle *handle) {
  if (handle->owned) handle->format->release(handle->owned);
  free(handle->owned);
  *handle = (ingot_model_handle){0};
}

ingot_status ingot_model_file_read_notes(const ingot_model_format *format, const char *path,
                                         ingot_notes *notes, ingot_error *error) {
  INGOT_BUFFER(bytes);
  INGOT_SCOPED(ingot_h5_close) hid_t file = H5I_INVALID_HID;
  int version;
  INGOT_TRY(ingot_file_read(path, INGOT_MODEL_FILE_MAX_BYTES, &bytes, error));
  INGOT_TRY_AT(open_image(format, bytes.data, bytes.size, &file, &version, notes, error), "%s",
               path);
  return INGOT_OK;
}

ingot_status ingot_model_file_write_numbers(hid_t file, const char *name, size_t count,
                                            const double *values, ingot_error *error) {
  return ingot_h5_write_array(file, name, H5T_NATIVE_DOUBLE, 1, &(hsize_t){count}, values, error);
}

static ingot_status read_array(hid_t file, ingot_model_array wanted, bool single,
                               ingot_arena *arena, size_t *rows, void **values,
                               ingot_error *error) {
  const size_t columns = wanted.columns ? wanted.columns : 1;
  hsize_t shape[2] = {0, 1};
  INGOT_TRY(ingot_h5_read_array(file, wanted.name, single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                                wanted.columns ? 2 : 1, MOST_VALUES, arena, shape, values, error));
  INGOT_REQUIRE(shape[0] > 0 && (!wanted.rows || shape[0] == wanted.rows) && shape[1] == columns,
                INGOT_BAD_INPUT, "'%s' has the wrong shape", wanted.name);
  *rows = shape[0];
  for (size_t i = 0; i < *rows * columns; i++) {
    const double value = single ? ((const float *)*values)[i] : ((const double *)*values)[i];
    const bool inside =
        wanted.lowest == wanted.highest || (value >= wanted.lowest && value <= wanted.highest);
    INGOT_REQUIRE(isfinite(value) && inside, INGOT_BAD_INPUT, "'%s' holds an impossible value",
                  wanted.name);
  }
  return INGOT_OK;
}

ingot_status ingot_model_file_read_numbers(hid_t file, ingot_model_array wanted, ingot_arena *arena,
                                           ingot_matrix *array, ingot_error *error) {
  array->columns = wanted.columns ? wanted.columns : 1;
  return read_array(file, wanted, false, arena, &array->rows, (void **)&array->values, error);
}

ingot_status ingot_model_file_read_floats(hid_t file, ingot_model_array wanted, ingot_arena *arena,
                                          size_t *rows, float **values, ingot_error *error) {
  return read_array(file, wanted, true, arena, rows, (void **)values, error);
}

ingot_status ingot_model_file_split_note(const ingot_notes *notes, const char *name, char separator,
                                         ingot_arena *arena, const char ***items, size_t *count,
                                         ingot_error *error) {
  const char *text = ingot_notes_get(notes, name);
  INGOT_REQUIRE(text && *text, INGOT_BAD_INPUT, "'%s' is missing", name);
  return ingot_text_split(text, separator, arena, items, count, error);
}

ingot_status ingot_model_file_choose(const ingot_notes *notes, const char *name,
                                     const char *const *choices, int *choice, ingot_error *error) {
  const char *text = ingot_notes_get(notes, name);
  for (*choice = 0; text && choices[*choice]; ++*choice)
    if (strcmp(text, choices[*choice]) == 0) return INGOT_OK;
  return INGOT_ERROR(INGOT_BAD_INPUT, "'%s' is missing or unknown: '%.40s'", name,
                     text ? text : "");
}

ingot_status ingot_model_file_write_network(hid_t file, const ingot_network *network,
                                            ingot_error *error) {
  INGOT_BUFFER(layers);
  const hsize_t count = ingot_network_parameter_count(network);
  INGOT_TRY(ingot_network_spell(network, &layers, error));
  INGOT_TRY(ingot_h5_write_text(file, "layers", layers.data, error));
  return ingot_h5_write_array(file, "parameters", H5T_NATIVE_FLOAT, 1, &count, network->parameters,
                              error);
}

ingot_status ingot_model_file_read_network(hid_t file, const ingot_notes *notes, size_t input_count,
                                           int output_count, ingot_arena *arena,
                                           ingot_network *network, ingot_error *error) {
  const char *layers = ingot_notes_get(notes, "layers");
  INGOT_REQUIRE(layers, INGOT_BAD_INPUT, "'layers' is missing");
  INGOT_TRY(ingot_network_parse(layers, (int)input_count, network, error));
  INGOT_REQUIRE(network->widths[network->layer_count] == output_count, INGOT_BAD_INPUT,
                "the last layer does not match the outputs");
  size_t count = ingot_network_parameter_count(network);
  return ingot_model_file_read_floats(file,
                                      (ingot_model_array){.name = "parameters", .rows = count},
                                      arena, &count, &network->parameters, error);
}

ingot_status ingot_model_file_write_ensemble(hid_t place, ingot_ensemble ensemble,
                                             const char *const *inputs, ingot_error *error) {
  INGOT_BUFFER(lines);
  INGOT_BUFFER(parameters);
  for (size_t m = 0; m < ensemble.count; m++) {
    const ingot_member *member = &ensemble.members[m];
    const ingot_network *network = &member->network;
    INGOT_TRY(ingot_buffer_print(&lines, error, "%s", m ? "\n" : ""));
    INGOT_TRY(ingot_network_spell(network, &lines, error));
    for (int i = 0; i < network->widths[0]; i++)
      INGOT_TRY(ingot_buffer_print(&lines, error, " %s", inputs[member->columns[i]]));
    INGOT_TRY(ingot_buffer_append(&parameters, network->parameters,
                                  ingot_network_parameter_count(network) * sizeof(float), error));
  }
  INGOT_TRY(ingot_h5_write_text(place, "networks", ingot_buffer_text(&lines), error));
  return ingot_h5_write_array(place, "parameters", H5T_NATIVE_FLOAT, 1,
                              &(hsize_t){parameters.size / sizeof(float)}, parameters.data, error);
}

/* "20s-10r-1r VEC H_chem" */
static ingot_status read_member(const char *line, size_t input_count, const char *const *inputs,
                                ingot_arena *arena, ingot_member *member, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **words;
  size_t count, *columns;
  INGOT_TRY(ingot_text_split(line, ' ', &scratch, &words, &count, error));
  INGOT_TRY(ingot_network_parse(words[0], (int)count - 1, &member->network, error));
  INGOT_REQUIRE(member->network.widths[member->network.layer_count] == 1, INGOT_BAD_INPUT,
                "it has more than one output");
  INGOT_ALLOCATE(arena, columns, count - 1);
  member->columns = columns;
  for (size_t i = 1; i < count; i++) {
    size_t place = 0;
    while (place < input_count && strcmp(inputs[place], words[i]) != 0) place++;
    INGOT_REQUIRE(place < input_count, INGOT_BAD_INPUT, "'%.40s' is not among the inputs",
                  words[i]);
    columns[i - 1] = place;
  }
  return INGOT_OK;
}

ingot_status ingot_model_file_read_ensemble(hid_t place, size_t input_count,
                                            const char *const *inputs, ingot_arena *arena,
                                            ingot_ensemble *ensemble, ingot_error *error) {
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  const char **lines;
  float *parameters;
  size_t stored;
  INGOT_TRY(ingot_h5_read_notes(place, &notes, error));
  INGOT_TRY(ingot_model_file_split_note(&notes, "networks", '\n', &notes.arena, &lines,
                                        &ensemble->count, error));
  INGOT_REQUIRE(ensemble->count <= MOST_NETWORKS, INGOT_BAD_INPUT, "it has over %d networks",
                MOST_NETWORKS);
  INGOT_TRY(ingot_model_file_read_floats(place, (ingot_model_array){.name = "parameters"}, arena,
                                         &stored, &parameters, error));
  INGOT_ALLOCATE(arena, ensemble->members, ensemble->count);
  size_t used = 0;
  for (size_t m = 0; m < ensemble->count && used <= stored; m++) {
    ingot_member *member = &ensemble->members[m];
    INGOT_TRY_AT(read_member(lines[m], input_count, inputs, arena, member, error), "network %zu",
                 m + 1);
    member->network.parameters = parameters + used;
    used += ingot_network_parameter_count(&member->network);
  }
  INGOT_REQUIRE(used == stored, INGOT_BAD_INPUT, "'parameters' does not fit the networks");
  return INGOT_OK;
}
