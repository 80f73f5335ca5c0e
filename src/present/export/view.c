#include "present/export/view.h"

#include "io/result.h"
#include "present/export/arrays.h"
#include "present/export/shortlist.h"

#include <inttypes.h>

enum { BLOCK_CELLS = 1 << 17 };

const ingot_option ingot_view_options[] = {
    {"sort", "COLUMN[:asc]", "order by a column, largest first; with :asc, smallest first"},
    {"top", "N", "keep only the first N rows", .type = INGOT_OPTION_INTEGER, .lowest = 1,
     .highest = INGOT_OPTION_LARGEST_WHOLE},
    {"array", "NAME", "print each row's array of that name, such as dos, in place of the table"},
    {0}};

typedef struct {
  const ingot_view *view;
  ingot_view_reader *read;
  void *context;
  ingot_where where;
  bool sorted;
  ingot_shortlist shortlist; /* its limit also holds for unsorted rows */
  uint64_t shown;
  ingot_buffer columns; /* of size_t; empty for all */
  ingot_array_lines lines;
  ingot_table kept, picked;
} reading;

static void end_reading(reading *self) {
  ingot_where_free(&self->where);
  ingot_shortlist_free(&self->shortlist);
  ingot_buffer_free(&self->columns);
  ingot_array_lines_free(&self->lines);
  ingot_table_free(&self->kept);
  ingot_table_free(&self->picked);
}

static ingot_status begin_reading(reading *self, ingot_error *error) {
  const ingot_view *view = self->view;
  const ingot_options *options = view->options;
  INGOT_TABLE(stored);
  INGOT_TRY(ingot_result_read(view->result, 0, 0, &stored, error));
  INGOT_TRY(ingot_where_create(options, &stored, view->derived, &self->where, error));

  /* The second round finds the places, which the first round's derived columns may have moved. */
  const char *order = ingot_options_text(options, "sort");
  for (int round = 0; round < 2; round++) {
    ingot_buffer_clear(&self->columns);
    INGOT_TRY(ingot_where_list_columns(&self->where, options, &self->columns, error));
    if (order)
      INGOT_TRY_AT(ingot_shortlist_read_order(order, &self->where, &self->shortlist.column,
                                              &self->shortlist.direction, error),
                   "--sort");
  }
  self->sorted = order != NULL;
  INGOT_RESOLVE(resolved, options, ingot_view_options);
  self->shortlist.limit = ingot_options_has(options, "top")
                              ? (uint64_t)ingot_options_value(resolved, "top")
                              : INT64_MAX;

  self->lines =
      (ingot_array_lines){.result = view->result, .name = ingot_options_text(options, "array")};
  INGOT_REQUIRE(!self->lines.name || !(order || self->columns.size), INGOT_BAD_INPUT,
                "--array keeps the rows' order and has its own columns: leave out --%s",
                order ? "sort" : "columns");
  const size_t *columns = (const size_t *)self->columns.data;
  for (size_t i = 0; i < self->columns.size / sizeof *columns; i++)
    INGOT_TRY(ingot_table_add_column(&self->picked, self->where.layout.columns[columns[i]], error));
  return ingot_table_add_columns(&self->kept, &self->where.layout, error);
}

/* Hands on the first `count` rows of a table with the columns of `kept`. */
static ingot_status show(reading *self, const ingot_table *rows, size_t count, bool is_first,
                         ingot_error *error) {
  self->shown += count;
  const size_t *columns = (const size_t *)self->columns.data;
  if (!self->columns.size && count == rows->row_count)
    return self->read(self->context, rows, is_first, error);
  if (!self->picked.column_count) INGOT_TRY(ingot_table_add_columns(&self->picked, rows, error));
  ingot_table_clear(&self->picked);
  INGOT_TRY(ingot_table_add_rows(&self->picked, count, error));
  for (size_t i = 0; i < self->picked.column_count; i++)
    INGOT_TRY(ingot_table_copy_cells(&self->picked, i, 0, rows, self->columns.size ? columns[i] : i,
                                     NULL, count, error));
  return self->read(self->context, &self->picked, is_first, error);
}

static ingot_status show_arrays(reading *self, uint64_t first, ingot_error *error) {
  ingot_array_lines *lines = &self->lines;
  for (size_t n = 0; n < self->kept.row_count && lines->found < self->shortlist.limit; n++) {
    const uint64_t number = first + ingot_where_passed(&self->where, n);
    INGOT_TRY(ingot_array_lines_read(lines, &self->kept, n, number, error));
    if (!lines->table.row_count) continue;
    if (lines->found == 1) {
      INGOT_TABLE(head);
      INGOT_TRY(ingot_table_add_columns(&head, &lines->table, error));
      INGOT_TRY(self->read(self->context, &head, true, error));
    }
    INGOT_TRY(self->read(self->context, &lines->table, false, error));
  }
  self->shown = lines->found;
  return INGOT_OK;
}

static ingot_status take_block(reading *self, uint64_t first, ingot_error *error) {
  const ingot_table *kept = &self->kept;
  if (self->lines.name) return show_arrays(self, first, error);
  if (!self->sorted) {
    const uint64_t room = self->shortlist.limit - self->shown;
    return show(self, kept, kept->row_count < room ? kept->row_count : room, false, error);
  }
  for (size_t row = 0; row < kept->row_count; row++)
    INGOT_TRY(ingot_shortlist_offer(&self->shortlist, kept, row, error));
  return INGOT_OK;
}

ingot_status ingot_view_read(const ingot_view *view, ingot_view_reader *read, void *context,
                             ingot_error *error) {
  INGOT_SCOPED(end_reading) reading self = {.view = view, .read = read, .context = context};
  INGOT_TRY(begin_reading(&self, error));
  if (!self.lines.name) INGOT_TRY(show(&self, &self.kept, 0, true, error));
  const ingot_row_source source = ingot_row_source_of(view->result);
  const size_t block = BLOCK_CELLS / self.kept.column_count + 1;
  for (uint64_t first = 0; first < source.count && self.shown < self.shortlist.limit;
       first += block) {
    const size_t count = source.count - first < block ? source.count - first : block;
    ingot_table_clear(&self.kept);
    INGOT_TRY(ingot_where_scan(&self.where, &source, first, count, &self.kept, error));
    INGOT_TRY(take_block(&self, first, error));
  }
  if (view->remarks && self.where.outvoted_rows)
    fprintf(view->remarks,
            "ingot: left out %" PRIu64 " row%s whose alloy fails --where at another temperature or "
            "load; --rows any keeps them\n",
            self.where.outvoted_rows, self.where.outvoted_rows == 1 ? "" : "s");
  const ingot_array_lines *lines = &self.lines;
  INGOT_REQUIRE(!lines->name || lines->found, INGOT_BAD_INPUT,
                "--array: no chosen row has an array '%s'%s%s", lines->name,
                lines->others.size ? "; the first has " : "", ingot_buffer_text(&lines->others));
  if (!self.shortlist.rows.row_count) return INGOT_OK;
  INGOT_TRY(ingot_shortlist_settle(&self.shortlist, error));
  return show(&self, &self.shortlist.rows, self.shortlist.rows.row_count, false, error);
}
