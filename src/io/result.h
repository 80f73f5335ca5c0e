/* Reading result files (docs/reference/formats.md), on one rank. */
#pragma once

#include "base/notes.h"
#include "base/table.h"

#include <ingot/array.h>

#define INGOT_RESULT_FORMAT "ingot result"
enum { INGOT_RESULT_VERSION = 2 };

/* Where the file keeps an array. */
ingot_status ingot_result_array_path(uint64_t row, const char *name, ingot_arena *arena,
                                     const char **path, ingot_error *error);

/* A result file that is already in memory, as when it came through a pipe. Copies the bytes. */
ingot_status ingot_result_open_image(const void *bytes, size_t size, ingot_result **result,
                                     ingot_error *error);

/* Every read checks what it reads. This checks one of `shares` equal shares of all the cells. */
ingot_status ingot_result_check(const ingot_result *result, int share, int shares,
                                ingot_error *error);

const ingot_notes *ingot_result_notes(const ingot_result *result);

/* Replaces the rows of `rows` with `count` rows from `first` on, for the columns that `rows` has,
 * by name. A table with no columns gets all of the file's. */
ingot_status ingot_result_read(const ingot_result *result, uint64_t first, size_t count,
                               ingot_table *rows, ingot_error *error);

/* ingot_result_read of as many rows from `first` on as suit one step of a pass over the file. */
ingot_status ingot_result_read_block(const ingot_result *result, uint64_t first, ingot_table *rows,
                                     ingot_error *error);

/* Adds the file's column of that name to `rows`, or says which columns there are. */
ingot_status ingot_result_select(const ingot_result *result, const char *name, ingot_table *rows,
                                 ingot_error *error);

/* `array->values` is NULL if the row has no array of that name. */
ingot_status ingot_result_read_array(const ingot_result *result, uint64_t row, const char *name,
                                     ingot_arena *arena, ingot_array *array, ingot_error *error);

/* Appends the names of the row's arrays, with ", " between them. */
ingot_status ingot_result_list_arrays(const ingot_result *result, uint64_t row, ingot_buffer *names,
                                      ingot_error *error);

/* The name of the dataset that stores a column: its own, where HDF5 and netCDF allow that. */
ingot_status ingot_result_dataset_name(const char *column, ingot_arena *arena, const char **name,
                                       ingot_error *error);
