/* The few HDF5 operations that result and model files are made of. Messages name the object;
 * callers add the file. */
#pragma once

#include "base/buffer.h"
#include "base/notes.h"

#include <hdf5.h>
#include <stdbool.h>

/* Closes a handle of any kind; one below zero is left alone. */
void ingot_h5_close(hid_t *handle);

/* Declares a handle that closes itself, and returns from the caller if `call` fails. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define INGOT_H5_HANDLE(name, call, status, ...)                                                   \
  INGOT_SCOPED(ingot_h5_close) hid_t name = (call);                                                \
  INGOT_REQUIRE(name >= 0, status, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

bool ingot_h5_is_image(const void *bytes, size_t size);

/* Small files, such as models, are built and read in memory and travel as bytes. Saving seals
 * them (io/seal.h), and opening checks the seal. */
ingot_status ingot_h5_create_image(hid_t *file, ingot_error *error);
ingot_status ingot_h5_save_image(hid_t file, ingot_buffer *bytes, ingot_error *error);
ingot_status ingot_h5_open_image(const void *bytes, size_t size, hid_t *file, ingot_error *error);

/* For bytes that are part of the program, and so need no seal. */
ingot_status ingot_h5_open_embedded(const void *bytes, size_t size, hid_t *file,
                                    ingot_error *error);

/* Checks the seal of a file on disk and opens it for reading, on this rank alone. */
ingot_status ingot_h5_open(const char *path, hid_t *file, ingot_error *error);

/* Whether the file of this object, which opened, has a seal. */
bool ingot_h5_is_sealed(hid_t object);

/* Every file says what it is in the attributes `format` and `format_version`. */
ingot_status ingot_h5_write_format(hid_t file, const char *format, int version, ingot_error *error);

/* Refuses another format, or a version newer than `newest`. */
ingot_status ingot_h5_check_format(hid_t file, const char *format, int newest, int *version,
                                   ingot_error *error);

/* One byte of text. Columns of text are netCDF's character arrays: parallel HDF5 cannot write
 * variable-length strings, and fixed-length ones crash netCDF before 4.9.1, and with it xarray. */
hid_t ingot_h5_character_type(void);

/* Text attributes. Reading takes all that the object has. */
ingot_status ingot_h5_write_text(hid_t object, const char *name, const char *text,
                                 ingot_error *error);
ingot_status ingot_h5_write_notes(hid_t object, const ingot_notes *notes, ingot_error *error);
ingot_status ingot_h5_read_notes(hid_t object, ingot_notes *notes, ingot_error *error);

/* Whole datasets of a native type such as H5T_NATIVE_FLOAT. Groups on the way are created.
 * HDF5 keeps a checksum, so that damaged values cannot be read. */
ingot_status ingot_h5_write_array(hid_t place, const char *name, hid_t type, int rank,
                                  const hsize_t *shape, const void *values, ingot_error *error);

/* Without the checksum, whose index would add some kilobytes to each of many small arrays. */
ingot_status ingot_h5_write_plain_array(hid_t place, const char *name, hid_t type, int rank,
                                        const hsize_t *shape, const void *values,
                                        ingot_error *error);

/* Refuses a dataset of another rank, or of more than `limit` values. */
ingot_status ingot_h5_read_array(hid_t place, const char *name, hid_t type, int rank, size_t limit,
                                 ingot_arena *arena, hsize_t *shape, void **values,
                                 ingot_error *error);

/* `count` rows of a dataset from `first` on. False if HDF5 fails. */
bool ingot_h5_read_slab(hid_t dataset, hid_t type, hsize_t first, hsize_t count, void *values);
bool ingot_h5_write_slab(hid_t dataset, hid_t type, hsize_t first, hsize_t count,
                         const void *values);

/* Creates a file on disk, on this rank alone, if there is room for `size` bytes. It replaces any
 * file of that name, so the path is a temporary one. */
ingot_status ingot_h5_create(const char *path, uint64_t size, hid_t *file, ingot_error *error);

/* Opens such a file again for writing. */
ingot_status ingot_h5_reopen(const char *path, hid_t *file, ingot_error *error);

/* Collective: opens a file for writing through MPI-IO. */
ingot_status ingot_h5_open_parallel(MPI_Comm comm, const char *path, hid_t *file,
                                    ingot_error *error);
