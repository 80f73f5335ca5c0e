#include "present/report/finalists.h"

#include "base/column.h"
#include "present/export/shortlist.h"

#include <math.h>
#include <string.h>

/* Enough for an alloy at every temperature that a method takes. */
enum { MOST_ROWS_OF_ONE = 30003 };

static bool is_ok(const ingot_table *block, size_t row) {
  return strcmp(ingot_table_text(block, (size_t)ingot_table_find(block, "status"), row), "ok") == 0;
}

static const char *name_of(const ingot_table *block, size_t row) {
  return ingot_table_text(block, (size_t)ingot_table_find(block, "alloy"), row);
}

static int place_of(const ingot_report_finalists *self, const char *name) {
  for (size_t n = 0; n < self->count; n++)
    if (strcmp(self->names[n], name) == 0) return (int)n;
  return -1;
}

static ingot_status admit(ingot_report_finalists *self, const ingot_table *rows,
                          ingot_error *error) {
  for (size_t row = 0; row < rows->row_count && !self->has_more; row++) {
    if (!is_ok(rows, row) || place_of(self, name_of(rows, row)) >= 0) continue;
    self->has_more = self->count == INGOT_REPORT_MOST_FINALISTS;
    if (self->has_more) break;
    INGOT_TRY(ingot_arena_print(&self->arena, &self->names[self->count], error, "%s",
                                name_of(rows, row)));
    self->count++;
  }
  return INGOT_OK;
}

/* Where nothing has ranked more alloys than are shown, the highest in the main column lead. */
static ingot_status rank_by_main_column(ingot_report_finalists *self, ingot_error *error) {
  enum { POOL = 1000 };
  const ingot_report_stage *last = ingot_report_last(self->stages);
  INGOT_TABLE(block);
  INGOT_TRY(ingot_result_read(last->result, 0, 0, &block, error));
  const int column = ingot_table_find(&block, ingot_report_note(last, "main_column"));
  if (column < 0) return INGOT_OK;
  INGOT_SCOPED(ingot_shortlist_free)
  ingot_shortlist best = {.column = (size_t)column, .limit = POOL};
  for (uint64_t first = 0; first < ingot_result_row_count(last->result); first += block.row_count) {
    INGOT_TRY(ingot_result_read_block(last->result, first, &block, error));
    for (size_t row = 0; row < block.row_count; row++)
      if (ingot_shortlist_admits(&best, &block, row) && is_ok(&block, row))
        INGOT_TRY(ingot_shortlist_offer(&best, &block, row, error));
  }
  INGOT_TRY(ingot_shortlist_settle(&best, error));
  size_t count;
  self->ranked_by = &ingot_result_columns(last->result, &count)[column];
  self->count = 0;
  self->has_more = false;
  INGOT_TRY(admit(self, &best.rows, error));
  self->names[self->count] = NULL;
  self->has_more = true;
  return INGOT_OK;
}

static bool is_front(const ingot_report_stage *stage) {
  return strchr(ingot_report_note(stage, "objectives"), ',') &&
         !*ingot_report_note(stage, "sort") && !*ingot_report_note(stage, "propose");
}

/* The first alloys of a long front are near twins at one of its ends, and show no choice. */
static ingot_status spread_along_front(ingot_report_finalists *self, ingot_error *error) {
  const ingot_report_stage *last = ingot_report_last(self->stages);
  const uint64_t final_row = ingot_result_row_count(last->result) - 1;
  INGOT_TABLE(row);
  self->count = 0;
  self->has_more = false;
  for (uint64_t n = 0; n < INGOT_REPORT_MOST_FINALISTS; n++) {
    const uint64_t place = n * final_row / (INGOT_REPORT_MOST_FINALISTS - 1);
    INGOT_TRY(ingot_result_read(last->result, place, 1, &row, error));
    INGOT_TRY(admit(self, &row, error));
  }
  self->names[self->count] = NULL;
  self->has_more = true;
  self->spread = true;
  return INGOT_OK;
}

static ingot_status take_row(ingot_report_finalist *finalist, const ingot_table *block, size_t row,
                             ingot_error *error) {
  if (!finalist->rows.column_count)
    INGOT_TRY(ingot_table_add_columns(&finalist->rows, block, error));
  if (is_ok(block, row))
    return finalist->rows.row_count < MOST_ROWS_OF_ONE
               ? ingot_table_append_row(&finalist->rows, block, row, error)
               : INGOT_OK;
  if (finalist->failure.size) return INGOT_OK;
  return ingot_buffer_print(
      &finalist->failure, error, "%s",
      ingot_table_text(block, (size_t)ingot_table_find(block, "status"), row));
}

/* Keeps the rows with the lowest rank, of the first method that has several. */
static ingot_status keep_formed(ingot_report_finalist *finalist, ingot_error *error) {
  const ingot_table *rows = &finalist->rows;
  const double *ranks = NULL;
  double lowest = NAN;
  for (size_t i = 0; i < rows->column_count && finalist->variant_count < 2; i++) {
    if (rows->columns[i].role != INGOT_ROLE_RANK) continue;
    ranks = ingot_table_numbers(rows, i);
    lowest = ranks[0];
    finalist->variant_count = 1;
    for (size_t row = 1; row < rows->row_count; row++) {
      finalist->variant_count += fabs(ranks[row] - ranks[row - 1]) > 0;
      lowest = fmin(lowest, ranks[row]);
    }
  }
  INGOT_TRY(ingot_table_add_columns(&finalist->formed, rows, error));
  for (size_t row = 0; row < rows->row_count; row++)
    if (!ranks || !(ranks[row] > lowest))
      INGOT_TRY(ingot_table_append_row(&finalist->formed, rows, row, error));
  return INGOT_OK;
}

ingot_status ingot_report_finalists_find(const ingot_report_stages *stages,
                                         ingot_report_finalists *self, ingot_error *error) {
  self->stages = stages;
  const ingot_report_stage *last = ingot_report_last(stages);
  const uint64_t total = ingot_result_row_count(last->result);
  INGOT_TABLE(block);
  for (uint64_t first = 0; first < total && !self->has_more; first += block.row_count) {
    INGOT_TRY(ingot_result_read_block(last->result, first, &block, error));
    INGOT_TRY(admit(self, &block, error));
  }
  if (self->has_more && !ingot_report_ranking_stage(last))
    INGOT_TRY(rank_by_main_column(self, error));
  if (self->has_more && is_front(last)) INGOT_TRY(spread_along_front(self, error));
  for (uint64_t first = 0; first < total; first += block.row_count) {
    INGOT_TRY(ingot_result_read_block(last->result, first, &block, error));
    const size_t alloy = (size_t)ingot_table_find(&block, "alloy");
    for (size_t row = 0; row < block.row_count; row++) {
      const int place = place_of(self, ingot_table_text(&block, alloy, row));
      if (place >= 0) INGOT_TRY(take_row(&self->all[place], &block, row, error));
    }
  }
  for (size_t n = 0; n < self->count; n++) INGOT_TRY(keep_formed(&self->all[n], error));
  return INGOT_OK;
}

void ingot_report_finalists_free(ingot_report_finalists *self) {
  for (size_t n = 0; n < INGOT_REPORT_MOST_FINALISTS; n++) {
    ingot_table_free(&self->all[n].rows);
    ingot_table_free(&self->all[n].formed);
    ingot_buffer_free(&self->all[n].failure);
  }
  ingot_arena_free(&self->arena);
}
