#include "api/frame.h"

#include "base/column.h"
#include "methods/methods.h"
#include "present/export/view.h"
#include "run/part.h"
#include "run/run.h"

#include <stdlib.h>
#include <string.h>

ingot_status ingot_api_frame_create(ingot_frame **frame, ingot_error *error) {
  *frame = calloc(1, sizeof **frame);
  INGOT_REQUIRE(*frame, INGOT_FAILED, "out of memory");
  return INGOT_OK;
}

void ingot_frame_destroy(ingot_frame **frame) {
  if (!*frame) return;
  ingot_rows_free(&(*frame)->rows);
  ingot_notes_free(&(*frame)->notes);
  ingot_notes_free(&(*frame)->input);
  ingot_buffer_free(&(*frame)->texts);
  free(*frame);
  *frame = NULL;
}

ingot_status ingot_api_frame_append(void *frame, const ingot_table *rows, bool is_first,
                                    ingot_error *error) {
  ingot_table *table = &((ingot_frame *)frame)->rows.table;
  if (is_first) INGOT_TRY(ingot_table_add_columns(table, rows, error));
  const size_t first = table->row_count;
  INGOT_TRY(ingot_table_add_rows(table, rows->row_count, error));
  for (size_t i = 0; rows->row_count && i < table->column_count; i++)
    INGOT_TRY(ingot_table_copy_cells(table, i, first, rows, i, NULL, rows->row_count, error));
  return INGOT_OK;
}

ingot_status ingot_frame_read(const ingot_result *result, const ingot_options *options,
                              ingot_frame **frame, ingot_error *error) {
  *frame = NULL;
  INGOT_SCOPED(ingot_options_destroy) ingot_options *none = NULL;
  INGOT_SCOPED(ingot_frame_destroy) ingot_frame *made = NULL;
  INGOT_TRY(ingot_options_create(&none, error));
  INGOT_TRY(ingot_api_frame_create(&made, error));
  const ingot_view view = {
      .result = result, .options = options ? options : none, .derived = ingot_method_derived()};
  INGOT_TRY(ingot_view_read(&view, ingot_api_frame_append, made, error));
  INGOT_TRY(ingot_notes_merge(&made->notes, ingot_result_notes(result), error));
  return ingot_api_frame_give(&made, frame);
}

size_t ingot_frame_row_count(const ingot_frame *frame) {
  return frame->rows.table.row_count;
}

const ingot_column *ingot_frame_columns(const ingot_frame *frame, size_t *count) {
  *count = frame->rows.table.column_count;
  return frame->rows.table.columns;
}

size_t ingot_frame_failed_count(const ingot_frame *frame) {
  const ingot_table *table = &frame->rows.table;
  const int status =
      ingot_columns_find_role(table->columns, table->column_count, INGOT_ROLE_STATUS);
  size_t failed = 0;
  for (size_t row = 0; status >= 0 && row < table->row_count; row++)
    failed += strcmp(ingot_table_text(table, (size_t)status, row), "ok") != 0;
  return failed;
}

static int find(const ingot_frame *frame, const char *name, bool text) {
  const ingot_table *table = &frame->rows.table;
  const int column = ingot_table_find(table, name);
  return column >= 0 && (table->columns[column].type == INGOT_TEXT) == text ? column : -1;
}

const double *ingot_frame_numbers(const ingot_frame *frame, const char *column) {
  const int found = find(frame, column, false);
  if (found < 0 || ingot_frame_row_count(frame) == 0) return NULL;
  return ingot_table_numbers(&frame->rows.table, (size_t)found);
}

const char *ingot_frame_text(const ingot_frame *frame, const char *column, size_t row) {
  const int found = find(frame, column, true);
  if (found < 0 || row >= ingot_frame_row_count(frame)) return NULL;
  return ingot_table_text(&frame->rows.table, (size_t)found, row);
}

ingot_status ingot_frame_texts(ingot_frame *frame, const char *column, const char **cells,
                               size_t *size, ingot_error *error) {
  const int found = find(frame, column, true);
  INGOT_REQUIRE(found >= 0, INGOT_BAD_INPUT, "there is no column of text '%s'", column);
  ingot_buffer_clear(&frame->texts);
  for (size_t row = 0; row < ingot_frame_row_count(frame); row++) {
    const char *cell = ingot_table_text(&frame->rows.table, (size_t)found, row);
    INGOT_TRY(ingot_buffer_append(&frame->texts, cell, strlen(cell) + 1, error));
  }
  *cells = ingot_buffer_text(&frame->texts);
  *size = frame->texts.size;
  return INGOT_OK;
}

const char *ingot_frame_note(const ingot_frame *frame, size_t n, const char **name) {
  const ingot_note *note = frame->notes.first;
  for (; note && n > 0; n--) note = note->next;
  if (!note) return NULL;
  *name = note->name;
  return note->text;
}

static ingot_status pack_rows(void *frame, uint64_t task, const ingot_work *work,
                              ingot_buffer *part, ingot_error *error) {
  (void)task;
  (void)work;
  return ingot_part_pack(&((const ingot_frame *)frame)->rows, part, error);
}

static ingot_status make_part(void *frame, const ingot_workers *workers, ingot_notes *notes,
                              ingot_error *error) {
  INGOT_TRY(ingot_notes_merge(notes, &((const ingot_frame *)frame)->notes, error));
  const ingot_tasks tasks = {.first = {.kind = INGOT_PART, .index = 0},
                             .count = 1,
                             .make = pack_rows,
                             .context = frame,
                             .most_ranks = 1,
                             .unit = "tables",
                             .amount = 1};
  return ingot_tasks_complete(workers, &tasks, error);
}

ingot_status ingot_frame_store(const ingot_frame *frame, const char *path, ingot_result **result,
                               ingot_error *error) {
  *result = NULL;
  INGOT_REQUIRE(frame->input.first, INGOT_BAD_INPUT, "only a calculator's frame can be stored");
  const ingot_production production = {.input = &frame->input,
                                       .layout = &frame->rows.table,
                                       .remarks = "",
                                       .part_count = 1,
                                       .make_parts = make_part,
                                       .context = (void *)frame};
  const ingot_run_settings settings = {.name = ingot_notes_get(&frame->notes, "evaluator"),
                                       .command = ingot_notes_get(&frame->notes, "command"),
                                       .output = path};
  return ingot_run_production(MPI_COMM_SELF, &production, &settings, &(ingot_monitor){0}, result,
                              error);
}
