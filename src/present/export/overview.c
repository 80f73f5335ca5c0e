#include "present/export/export.h"

#include "base/column.h"
#include "base/text.h"
#include "io/result.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>

enum { MOST_ROWS_SHOWN = 120, RANKED_ROWS_SHOWN = 20, EXAMPLES = 5 };

static size_t terminal_width(FILE *out) {
  struct winsize size;
  return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 132;
}

typedef struct {
  ingot_table rows;
  size_t most;
} first_rows;

static void free_first_rows(first_rows *self) {
  ingot_table_free(&self->rows);
}

static ingot_status collect(void *context, const ingot_table *rows, bool is_first,
                            ingot_error *error) {
  first_rows *self = context;
  if (is_first) return ingot_table_add_columns(&self->rows, rows, error);
  const size_t room = self->most - self->rows.row_count;
  return ingot_table_append_rows(&self->rows, rows, NULL,
                                 rows->row_count < room ? rows->row_count : room, error);
}

static ingot_status print_rows(const ingot_view *view, size_t count, FILE *out,
                               ingot_error *error) {
  INGOT_SCOPED(free_first_rows) first_rows first = {.most = count};
  INGOT_TRY(ingot_view_read(view, collect, &first, error));
  return ingot_export_aligned(&first.rows, terminal_width(out), out, error);
}

static bool is_summarised(const ingot_column *column) {
  return column->type != INGOT_TEXT && column->role != INGOT_ROLE_COMPOSITION;
}

/* Of the values that a numeric column has. */
typedef struct {
  double lowest, highest, sum, count;
} statistics;

typedef struct {
  ingot_arena arena;
  ingot_table layout;
  statistics *columns;
} summary;

static void free_summary(summary *self) {
  ingot_table_free(&self->layout);
  ingot_arena_free(&self->arena);
}

static ingot_status tally(void *context, const ingot_table *block, bool is_first,
                          ingot_error *error) {
  summary *self = context;
  if (is_first) {
    INGOT_ALLOCATE(&self->arena, self->columns, block->column_count);
    return ingot_table_add_columns(&self->layout, block, error);
  }
  for (size_t i = 0; i < block->column_count; i++) {
    if (!is_summarised(&block->columns[i])) continue;
    statistics s = self->columns[i];
    const double *values = ingot_table_numbers(block, i);
    for (size_t row = 0; row < block->row_count; row++) {
      if (isnan(values[row])) continue;
      if (s.count == 0 || values[row] < s.lowest) s.lowest = values[row];
      if (s.count == 0 || values[row] > s.highest) s.highest = values[row];
      s.sum += values[row];
      s.count++;
    }
    self->columns[i] = s;
  }
  return INGOT_OK;
}

/* Without --columns, only those of the stored columns are read that are summarised. */
static ingot_status summarise(const ingot_view *view, summary *self, ingot_error *error) {
  if (ingot_options_has(view->options, "columns")) return ingot_view_read(view, tally, self, error);
  size_t count;
  const ingot_column *columns = ingot_result_columns(view->result, &count);
  INGOT_TABLE(block);
  for (size_t i = 0; i < count; i++)
    if (is_summarised(&columns[i])) INGOT_TRY(ingot_table_add_column(&block, columns[i], error));
  if (block.column_count == 0) return INGOT_OK;
  INGOT_TRY(tally(self, &block, true, error));
  for (uint64_t first = 0; first < ingot_result_row_count(view->result); first += block.row_count) {
    INGOT_TRY(ingot_result_read_block(view->result, first, &block, error));
    INGOT_TRY(tally(self, &block, false, error));
  }
  return INGOT_OK;
}

static ingot_status print_statistics(const ingot_view *view, FILE *out, ingot_error *error) {
  INGOT_SCOPED(free_summary) summary all = {0};
  INGOT_TRY(summarise(view, &all, error));
  if (!all.columns) return INGOT_OK;
  const statistics *found = all.columns;
  fprintf(out, "%-24s %12s %12s %12s\n", "", "lowest", "mean", "highest");
  for (size_t i = 0; i < all.layout.column_count; i++) {
    if (found[i].count == 0) continue;
    const ingot_column *column = &all.layout.columns[i];
    char label[25];
    snprintf(label, sizeof label, "%-24s", column->name);
    ingot_text_show(out, label);
    fprintf(out, " %12.5g %12.5g %12.5g", found[i].lowest, found[i].sum / found[i].count,
            found[i].highest);
    if (*ingot_column_shown_unit(column)) {
      fputs("  ", out);
      ingot_text_show(out, column->unit);
    }
    fputc('\n', out);
  }
  return INGOT_OK;
}

ingot_status ingot_export_failures(const ingot_result *result, FILE *out, ingot_error *error) {
  const uint64_t failed = ingot_result_failed_count(result);
  INGOT_TABLE(block);
  INGOT_TRY(ingot_result_select(result, "alloy", &block, error));
  INGOT_TRY(ingot_result_select(result, "status", &block, error));
  uint64_t shown = 0;
  const uint64_t wanted = failed < EXAMPLES ? failed : EXAMPLES;
  for (uint64_t first = 0; first < ingot_result_row_count(result) && shown < wanted;
       first += block.row_count) {
    INGOT_TRY(ingot_result_read_block(result, first, &block, error));
    for (size_t row = 0; row < block.row_count && shown < wanted; row++) {
      if (strcmp(ingot_table_text(&block, 1, row), "ok") == 0) continue;
      fprintf(out, "ingot: row %" PRIu64 ", ", first + row + 1);
      ingot_text_show(out, ingot_table_text(&block, 0, row));
      fputs(": ", out);
      ingot_text_show(out, ingot_table_text(&block, 1, row));
      fputc('\n', out);
      shown++;
    }
  }
  return INGOT_OK;
}

ingot_status ingot_export_overview(const ingot_view *view, FILE *out, ingot_error *error) {
  const ingot_result *result = view->result;
  const uint64_t rows = ingot_result_row_count(result);
  if (rows <= MOST_ROWS_SHOWN) {
    INGOT_TRY(print_rows(view, rows, out, error));
  } else {
    if (ingot_result_note(result, "objectives")) {
      INGOT_TRY(print_rows(view, RANKED_ROWS_SHOWN, out, error));
      fprintf(out, "\nThe best %d of ", RANKED_ROWS_SHOWN);
    }
    fprintf(out, "%" PRIu64 " rows, %" PRIu64 " ok; --csv or `ingot export` lists them\n", rows,
            rows - ingot_result_failed_count(result));
    INGOT_TRY(print_statistics(view, out, error));
  }
  const char *caveat = ingot_result_note(result, "caveat");
  if (!caveat) return INGOT_OK;
  INGOT_SCRATCH(scratch);
  const char **lines;
  size_t count;
  INGOT_TRY(ingot_text_split(caveat, '\n', &scratch, &lines, &count, error));
  for (size_t i = 0; i < count; i++) {
    ingot_text_show(out, lines[i]);
    fputc('\n', out);
  }
  return INGOT_OK;
}
