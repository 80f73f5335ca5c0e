#include "present/export/arrays.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  int indices; /* axes that become a column of indices */
  size_t width, line_count;
  const char **axes, **entries; /* NULL where the array gives no fitting names */
  int labels[2], label_count;   /* columns of the result that say whose array it is */
} layout;

static ingot_status read_layout(const ingot_array *array, ingot_arena *arena, layout *form,
                                ingot_error *error) {
  const char *colon = strchr(array->axes, ':');
  const char *axes;
  size_t count = 0;
  if (colon)
    INGOT_TRY(ingot_text_split(colon + 1 + strspn(colon + 1, " "), ' ', arena, &form->entries,
                               &count, error));
  if (count != array->shape[array->rank - 1]) form->entries = NULL;
  form->indices = array->rank - (form->entries != NULL);
  form->width = form->entries ? count : 1;
  form->line_count = 1;
  for (int i = 0; i < form->indices; i++) form->line_count *= array->shape[i];
  INGOT_TRY(
      ingot_arena_print(arena, &axes, error, "%.*s", (int)strcspn(array->axes, ":"), array->axes));
  INGOT_TRY(ingot_text_split(axes, ',', arena, &form->axes, &count, error));
  if (count != (size_t)array->rank) form->axes = NULL;
  return INGOT_OK;
}

static ingot_status add_columns(const layout *form, const ingot_table *block, const char *name,
                                ingot_table *table, ingot_error *error) {
  INGOT_TRY(ingot_table_add_column(table, (ingot_column){"row", INGOT_PRECISE, "1"}, error));
  for (int i = 0; i < form->label_count; i++)
    INGOT_TRY(ingot_table_add_column(table, block->columns[form->labels[i]], error));
  for (int i = 0; i < form->indices; i++) {
    char index[80];
    snprintf(index, sizeof index, "index_%d", i + 1);
    if (form->axes && !strchr(form->axes[i], ' '))
      snprintf(index, sizeof index, "%.60s_index", form->axes[i]);
    INGOT_TRY(ingot_table_add_column(table, (ingot_column){index, INGOT_NUMBER, "1"}, error));
  }
  for (size_t i = 0; i < form->width; i++)
    INGOT_TRY(ingot_table_add_column(
        table, (ingot_column){form->entries ? form->entries[i] : name, INGOT_PRECISE, "1"}, error));
  return INGOT_OK;
}

static void fill_line(const layout *form, const ingot_array *array, size_t line,
                      ingot_table *table) {
  const size_t first_value = table->column_count - form->width;
  for (size_t i = 0; i < form->width; i++)
    ingot_table_numbers(table, first_value + i)[line] = array->values[line * form->width + i];
  size_t rest = line;
  for (int i = form->indices - 1; i >= 0; rest /= array->shape[i--])
    ingot_table_numbers(table, 1 + form->label_count + i)[line] = rest % array->shape[i];
}

static void find_labels(const ingot_result *result, const ingot_table *block, layout *form) {
  const char *names[] = {"alloy", ingot_result_note(result, "series_column")};
  for (size_t i = 0; i < INGOT_COUNT(names); i++) {
    const int column = names[i] ? ingot_table_find(block, names[i]) : -1;
    if (column >= 0) form->labels[form->label_count++] = column;
  }
}

ingot_status ingot_array_lines_read(ingot_array_lines *lines, const ingot_table *block, size_t row,
                                    uint64_t number, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_table *table = &lines->table;
  ingot_table_clear(table);
  ingot_array array = {0};
  if (*lines->name && !strchr(lines->name, '/'))
    INGOT_TRY(ingot_result_read_array(lines->result, number, lines->name, &scratch, &array, error));
  if (!array.values)
    return lines->others.size
               ? INGOT_OK
               : ingot_result_list_arrays(lines->result, number, &lines->others, error);
  layout form = {0};
  INGOT_TRY(read_layout(&array, &scratch, &form, error));
  find_labels(lines->result, block, &form);
  if (lines->found++ == 0) {
    INGOT_TRY(ingot_buffer_print(&lines->axes, error, "%s", array.axes));
    INGOT_TRY(add_columns(&form, block, lines->name, table, error));
  }
  INGOT_REQUIRE(!strcmp(ingot_buffer_text(&lines->axes), array.axes) &&
                    table->column_count == 1 + form.label_count + form.indices + form.width,
                INGOT_BAD_INPUT, "row %" PRIu64 ": '%s' has other columns; choose rows by --where",
                number + 1, lines->name);
  INGOT_TRY(ingot_table_add_rows(table, form.line_count, error));
  for (size_t line = 0; line < form.line_count; line++) {
    ingot_table_numbers(table, 0)[line] = (double)(number + 1);
    for (int i = 0; i < form.label_count; i++)
      INGOT_TRY(ingot_table_copy_cell(table, 1 + i, line, block, form.labels[i], row, error));
    fill_line(&form, &array, line, table);
  }
  return INGOT_OK;
}

void ingot_array_lines_free(ingot_array_lines *lines) {
  ingot_table_free(&lines->table);
  ingot_buffer_free(&lines->axes);
  ingot_buffer_free(&lines->others);
}
