/* The kinds of space, and what they share. Each `create` completes a zeroed space. */
#pragma once

#include "space/space.h"

typedef ingot_status ingot_space_maker(const ingot_options *options, ingot_space *space,
                                       ingot_error *error);
ingot_space_maker ingot_path_create, ingot_ternary_create, ingot_grid_create, ingot_sample_create;

ingot_status ingot_list_create(const ingot_options *options, ingot_units units, ingot_space *space,
                               ingot_error *error);

/* A table of text, or a workbook. */
ingot_status ingot_sheet_space_create(const ingot_buffer *bytes,
                                      const ingot_source_request *request, ingot_space *space,
                                      ingot_error *error);

/* A result file: `image` if that is not empty, and otherwise the file at `path`. */
ingot_status ingot_result_space_create(const char *path, const ingot_buffer *image,
                                       ingot_space *space, ingot_error *error);

/* Gives the space a zeroed state of `size` bytes. `release` frees it and what it holds. */
ingot_status ingot_space_hold(ingot_space *space, size_t size, void (*release)(void *),
                              ingot_error *error);

/* The element's index among the space's, or -1. */
int ingot_space_find_element(const ingot_space *space, int element);
int ingot_space_add_element(ingot_space *space, int element);

typedef struct {
  char text[8];
} ingot_fraction_name;

/* x_El. */
ingot_fraction_name ingot_fraction_column_name(int element);

/* The element of a column named x_El in any letter case, or -1. */
int ingot_fraction_column_element(const char *name);

/* Begins the layout, once the elements are known. */
ingot_status ingot_space_lay_out(ingot_space *space, ingot_error *error);

/* Adds column `index` of an input's `columns` to the layout, under a name that is free in both. */
ingot_status ingot_space_carry(ingot_space *space, const ingot_column *columns, size_t count,
                               size_t index, ingot_error *error);

/* Sets the name and the fractions of a row. With `name` NULL, one is written. */
ingot_status ingot_space_set_alloy(const ingot_space *space, ingot_table *rows, size_t row,
                                   const char *name, const ingot_composition *alloy,
                                   ingot_error *error);

/* Marks a row as having no composition. */
ingot_status ingot_space_set_failure(ingot_table *rows, size_t row, const char *name,
                                     const ingot_error *cause, ingot_error *error);

/* Whether `text`, which gave `alloy` in `units`, gives the same with no units stated. */
bool ingot_name_stands_alone(const char *text, ingot_units units, const ingot_composition *alloy);
