#include "run/rows.h"

#include <string.h>

ingot_status ingot_rows_create(ingot_rows *rows, const ingot_table *layout, ingot_error *error) {
  *rows = (ingot_rows){0};
  INGOT_TRY(ingot_table_add_columns(&rows->table, layout, error));
  INGOT_TRY(ingot_table_add_column(&rows->origins, (ingot_column){"point", INGOT_NUMBER}, error));
  return ingot_table_add_column(&rows->origins, (ingot_column){"failure", INGOT_TEXT}, error);
}

void ingot_rows_clear(ingot_rows *rows) {
  ingot_table_clear(&rows->table);
  ingot_table_clear(&rows->origins);
  ingot_buffer_clear(&rows->attachments);
  rows->dropped_failures = 0;
  ingot_arena_free(&rows->arena);
}

void ingot_rows_free(ingot_rows *rows) {
  ingot_table_free(&rows->table);
  ingot_table_free(&rows->origins);
  ingot_buffer_free(&rows->attachments);
  ingot_arena_free(&rows->arena);
}

static ingot_status append(ingot_rows *rows, size_t first_point, size_t count, ingot_error *error) {
  const size_t first = rows->table.row_count;
  INGOT_TRY(ingot_table_add_rows(&rows->table, count, error));
  INGOT_TRY(ingot_table_add_rows(&rows->origins, count, error));
  double *points = ingot_table_numbers(&rows->origins, INGOT_ROWS_POINT);
  for (size_t i = 0; i < count; i++) points[first + i] = (double)(first_point + i);
  return INGOT_OK;
}

ingot_status ingot_rows_add(ingot_rows *rows, size_t point, size_t *row, ingot_error *error) {
  *row = rows->table.row_count;
  return append(rows, point, 1, error);
}

ingot_status ingot_rows_add_each(ingot_rows *rows, size_t count, ingot_error *error) {
  return append(rows, 0, count, error);
}

ingot_status ingot_rows_append(ingot_rows *rows, const ingot_rows *more, size_t first_point,
                               ingot_error *error) {
  const size_t first = rows->table.row_count;
  INGOT_TRY(
      ingot_table_append_rows(&rows->table, &more->table, NULL, more->table.row_count, error));
  INGOT_TRY(ingot_table_append_rows(&rows->origins, &more->origins, NULL, more->origins.row_count,
                                    error));
  double *points = ingot_table_numbers(&rows->origins, INGOT_ROWS_POINT);
  for (size_t row = first; row < rows->table.row_count; row++) points[row] += (double)first_point;
  return INGOT_OK;
}

ingot_status ingot_rows_fail(ingot_rows *rows, size_t row, const char *reason, ingot_error *error) {
  return ingot_table_set_text(&rows->origins, INGOT_ROWS_FAILURE, row, *reason ? reason : "failed",
                              error);
}

size_t ingot_array_size(const ingot_array *array) {
  size_t size = 1;
  for (int i = 0; i < array->rank; i++) size *= array->shape[i];
  return size;
}

ingot_status ingot_rows_attach(ingot_rows *rows, size_t row, const ingot_array *array,
                               ingot_error *error) {
  ingot_attachment attachment = {.row = row, .array = *array};
  ingot_array *copy = &attachment.array;
  INGOT_TRY(ingot_arena_print(&rows->arena, &copy->name, error, "%s", array->name));
  INGOT_TRY(ingot_arena_print(&rows->arena, &copy->unit, error, "%s", array->unit));
  INGOT_TRY(ingot_arena_print(&rows->arena, &copy->axes, error, "%s", array->axes));
  double *values;
  INGOT_ALLOCATE(&rows->arena, values, ingot_array_size(array));
  copy->values = memcpy(values, array->values, ingot_array_size(array) * sizeof *values);
  return ingot_buffer_append(&rows->attachments, &attachment, sizeof attachment, error);
}
