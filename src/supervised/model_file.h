/* Model files (docs/guide/training.md): HDF5 with the attributes `format` and `format_version`, a
 * model's notes as further attributes, and its arrays. Loading checks all that it reads. */
#pragma once

#include "io/hdf5.h"
#include "learn/ensemble.h"

enum { INGOT_MODEL_FILE_MAX_BYTES = 1 << 28 };

/* One kind of model. A model is a struct that is empty when zeroed, and has an ingot_notes. */
typedef struct {
  const char *name; /* such as "ingot hardness model" */
  int version;      /* the newest */
  size_t model_size, notes_offset;
  const unsigned char *built_in, *built_in_end; /* base/embedded.h */

  ingot_status (*write)(const void *model, hid_t file, ingot_error *error);
  /* The model already has the file's attributes as its notes. */
  ingot_status (*read)(void *model, hid_t file, int version, ingot_error *error);
  void (*release)(void *model);
  void **kept; /* a static pointer, for the built-in model once it is loaded */
} ingot_model_format;

static inline ingot_notes *ingot_model_file_notes(const ingot_model_format *format,
                                                  const void *model) {
  return (ingot_notes *)((const char *)model + format->notes_offset);
}

ingot_status ingot_model_file_save(const ingot_model_format *format, const void *model,
                                   ingot_buffer *bytes, ingot_error *error);

/* Into a zeroed model, which the caller frees also after a failure. Adds the note `sha256`. */
ingot_status ingot_model_file_load(const ingot_model_format *format, const void *bytes, size_t size,
                                   void *model, ingot_error *error);

/* A model in use. A zeroed handle is empty. */
typedef struct {
  const ingot_model_format *format;
  const void *model;
  void *owned; /* NULL for the built-in model, which a process loads once and keeps */
} ingot_model_handle;

/* Loads the file at `path`, collectively, or with NULL gives the built-in model. Close the handle
 * also after a failure. */
ingot_status ingot_model_file_open(MPI_Comm comm, const ingot_model_format *format,
                                   const char *path, ingot_model_handle *handle,
                                   ingot_error *error);
void ingot_model_file_close(ingot_model_handle *handle);

/* A copy of the built-in model that is the caller's own. */
ingot_status ingot_model_file_built_in(const ingot_model_format *format, void *model,
                                       ingot_error *error);

/* The attributes alone, on this rank. */
ingot_status ingot_model_file_read_notes(const ingot_model_format *format, const char *path,
                                         ingot_notes *notes, ingot_error *error);

/* What a dataset must be. */
typedef struct {
  const char *name;
  size_t rows;            /* 0: any number but none */
  size_t columns;         /* 0: it has one dimension */
  double lowest, highest; /* of its values; equal for any finite ones */
} ingot_model_array;

ingot_status ingot_model_file_write_numbers(hid_t file, const char *name, size_t count,
                                            const double *values, ingot_error *error);
ingot_status ingot_model_file_read_numbers(hid_t file, ingot_model_array wanted, ingot_arena *arena,
                                           ingot_matrix *array, ingot_error *error);
ingot_status ingot_model_file_read_floats(hid_t file, ingot_model_array wanted, ingot_arena *arena,
                                          size_t *rows, float **values, ingot_error *error);

/* Splits a note that must be there. */
ingot_status ingot_model_file_split_note(const ingot_notes *notes, const char *name, char separator,
                                         ingot_arena *arena, const char ***items, size_t *count,
                                         ingot_error *error);

/* The index in `choices` (ended by NULL) of a note that must be one of them. */
ingot_status ingot_model_file_choose(const ingot_notes *notes, const char *name,
                                     const char *const *choices, int *choice, ingot_error *error);

/* One network, as the attribute `layers` and the dataset `parameters`. `notes` are the file's. */
ingot_status ingot_model_file_write_network(hid_t file, const ingot_network *network,
                                            ingot_error *error);
ingot_status ingot_model_file_read_network(hid_t file, const ingot_notes *notes, size_t input_count,
                                           int output_count, ingot_arena *arena,
                                           ingot_network *network, ingot_error *error);

/* Networks with one output each, as the attribute `networks` and the dataset `parameters` of
 * `place`, which is the file or a group of it. `inputs` name the columns that members read. */
ingot_status ingot_model_file_write_ensemble(hid_t place, ingot_ensemble ensemble,
                                             const char *const *inputs, ingot_error *error);
ingot_status ingot_model_file_read_ensemble(hid_t place, size_t input_count,
                                            const char *const *inputs, ingot_arena *arena,
                                            ingot_ensemble *ensemble, ingot_error *error);
