#include "base/table.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A text cell holds one more than its offset, so that zero is the empty text. */
static uint64_t *text_cells(const ingot_table *table, size_t column) {
  return (uint64_t *)table->cells[column].data;
}

static ingot_status extend(ingot_table *table, size_t column, size_t count, ingot_error *error) {
  ingot_buffer *cells = &table->cells[column];
  const size_t first = cells->size / sizeof(double);
  INGOT_TRY(ingot_buffer_append(cells, NULL, count * sizeof(double), error));
  if (table->columns[column].type == INGOT_TEXT) return INGOT_OK;
  double *added = ingot_table_numbers(table, column) + first;
  for (size_t i = 0; i < count; i++) added[i] = NAN;
  return INGOT_OK;
}

ingot_status ingot_table_add_column(ingot_table *table, ingot_column column, ingot_error *error) {
  const size_t index = table->column_count;
  const char **texts[] = {&column.name,         &column.unit,  &column.label, &column.of,
                          &column.surrogate_of, &column.phase, &column.method};
  for (size_t i = 0; i < INGOT_COUNT(texts); i++)
    if (*texts[i]) INGOT_TRY(ingot_arena_print(&table->names, texts[i], error, "%s", *texts[i]));
  ingot_column *columns = realloc(table->columns, (index + 1) * sizeof *columns);
  INGOT_REQUIRE(columns, INGOT_FAILED, "out of memory");
  table->columns = columns;
  ingot_buffer *cells = realloc(table->cells, (index + 1) * sizeof *cells);
  INGOT_REQUIRE(cells, INGOT_FAILED, "out of memory");
  table->cells = cells;
  columns[index] = column;
  cells[index] = (ingot_buffer){0};
  table->column_count++;
  return extend(table, index, table->row_count, error);
}

ingot_status ingot_table_add_columns(ingot_table *table, const ingot_table *like,
                                     ingot_error *error) {
  for (size_t i = 0; i < like->column_count; i++)
    INGOT_TRY(ingot_table_add_column(table, like->columns[i], error));
  return INGOT_OK;
}

ingot_status ingot_table_require(const ingot_table *table, const char *name, size_t *column,
                                 ingot_error *error) {
  size_t matches = 0;
  for (size_t i = 0; i < table->column_count; i++) {
    if (strcasecmp(table->columns[i].name, name) != 0) continue;
    *column = i;
    matches++;
    if (strcmp(table->columns[i].name, name) == 0) return INGOT_OK;
  }
  if (matches == 1) return INGOT_OK;
  INGOT_BUFFER(names);
  for (size_t i = 0; i < table->column_count; i++)
    INGOT_TRY(ingot_buffer_print(&names, error, "%s%s", i ? ", " : "", table->columns[i].name));
  return INGOT_ERROR(INGOT_BAD_INPUT, "no column '%s'; there are %s", name,
                     ingot_buffer_text(&names));
}

int ingot_table_find(const ingot_table *table, const char *name) {
  for (size_t i = 0; i < table->column_count; i++)
    if (strcmp(table->columns[i].name, name) == 0) return (int)i;
  return -1;
}

ingot_status ingot_table_add_rows(ingot_table *table, size_t count, ingot_error *error) {
  for (size_t i = 0; i < table->column_count; i++) INGOT_TRY(extend(table, i, count, error));
  table->row_count += count;
  return INGOT_OK;
}

ingot_status ingot_table_set_text(ingot_table *table, size_t column, size_t row, const char *text,
                                  ingot_error *error) {
  const uint64_t cell = *text ? table->texts.size + 1 : 0;
  if (cell) INGOT_TRY(ingot_buffer_append(&table->texts, text, strlen(text) + 1, error));
  text_cells(table, column)[row] = cell;
  return INGOT_OK;
}

ingot_status ingot_table_fill_text(ingot_table *table, size_t column, size_t first, size_t count,
                                   const char *text, ingot_error *error) {
  if (count == 0) return INGOT_OK;
  INGOT_TRY(ingot_table_set_text(table, column, first, text, error));
  uint64_t *cells = text_cells(table, column) + first;
  for (size_t i = 1; i < count; i++) cells[i] = cells[0];
  return INGOT_OK;
}

ingot_status ingot_table_copy_cell(ingot_table *table, size_t column, size_t row,
                                   const ingot_table *source, size_t source_column,
                                   size_t source_row, ingot_error *error) {
  if (table->columns[column].type == INGOT_TEXT)
    return ingot_table_set_text(table, column, row,
                                ingot_table_text(source, source_column, source_row), error);
  ingot_table_numbers(table, column)[row] = ingot_table_numbers(source, source_column)[source_row];
  return INGOT_OK;
}

ingot_status ingot_table_copy_cells(ingot_table *table, size_t column, size_t first,
                                    const ingot_table *source, size_t source_column,
                                    const size_t *rows, size_t count, ingot_error *error) {
  if (count == 0) return INGOT_OK;
  if (table->columns[column].type == INGOT_TEXT) {
    for (size_t i = 0; i < count; i++)
      INGOT_TRY(ingot_table_copy_cell(table, column, first + i, source, source_column,
                                      rows ? rows[i] : i, error));
    return INGOT_OK;
  }
  double *to = ingot_table_numbers(table, column) + first;
  const double *from = ingot_table_numbers(source, source_column);
  if (!rows) memcpy(to, from, count * sizeof *to);
  for (size_t i = 0; rows && i < count; i++) to[i] = from[rows[i]];
  return INGOT_OK;
}

ingot_status ingot_table_append_rows(ingot_table *table, const ingot_table *source,
                                     const size_t *rows, size_t count, ingot_error *error) {
  const size_t first = table->row_count;
  INGOT_TRY(ingot_table_add_rows(table, count, error));
  for (size_t i = 0; i < table->column_count; i++)
    INGOT_TRY(ingot_table_copy_cells(table, i, first, source, i, rows, count, error));
  return INGOT_OK;
}

ingot_status ingot_table_append_row(ingot_table *table, const ingot_table *source, size_t row,
                                    ingot_error *error) {
  return ingot_table_append_rows(table, source, &row, 1, error);
}

typedef struct {
  uint64_t row_count, text_size;
} packed_head;

ingot_status ingot_table_pack(const ingot_table *table, ingot_buffer *bytes, ingot_error *error) {
  const packed_head head = {.row_count = table->row_count, .text_size = table->texts.size};
  INGOT_TRY(ingot_buffer_append(bytes, &head, sizeof head, error));
  for (size_t i = 0; i < table->column_count; i++)
    INGOT_TRY(ingot_buffer_append(bytes, table->cells[i].data, table->cells[i].size, error));
  return ingot_buffer_append(bytes, table->texts.data, table->texts.size, error);
}

static ingot_status take(ingot_buffer *buffer, const char **cursor, size_t size,
                         ingot_error *error) {
  *cursor += size;
  return ingot_buffer_append(buffer, *cursor - size, size, error);
}

ingot_status ingot_table_unpack(ingot_table *table, const char **cursor, ingot_error *error) {
  packed_head head;
  memcpy(&head, *cursor, sizeof head);
  *cursor += sizeof head;
  for (size_t i = 0; i < table->column_count; i++) {
    INGOT_TRY(take(&table->cells[i], cursor, head.row_count * sizeof(double), error));
    if (table->columns[i].type != INGOT_TEXT) continue;
    uint64_t *added = text_cells(table, i) + table->row_count;
    for (size_t row = 0; row < head.row_count; row++)
      if (added[row]) added[row] += table->texts.size;
  }
  table->row_count += head.row_count;
  return take(&table->texts, cursor, head.text_size, error);
}

void ingot_table_clear(ingot_table *table) {
  for (size_t i = 0; i < table->column_count; i++) ingot_buffer_clear(&table->cells[i]);
  ingot_buffer_clear(&table->texts);
  table->row_count = 0;
}

void ingot_table_free(ingot_table *table) {
  for (size_t i = 0; i < table->column_count; i++) ingot_buffer_free(&table->cells[i]);
  free(table->cells);
  free(table->columns);
  ingot_buffer_free(&table->texts);
  ingot_arena_free(&table->names);
  *table = (ingot_table){0};
}
