#include "present/report/digest.h"

#include "present/report/finalists.h"

#include <math.h>
#include <string.h>

enum { MOST_MAP_COLUMNS = 60, MOST_FINALIST_ROWS = 200 };
enum { ALLOY, DIFFERENCE, FIRST_PAIRED };
enum { FINALIST = 1, FIRST_SAMPLED };

typedef struct {
  ingot_digest *digest;
  const ingot_report_stages *stages;
  const char *const *finalists;
  ingot_table block;
  size_t alloy, status;
  size_t sampled[MOST_MAP_COLUMNS]; /* the block's column behind each of the sample's */
  uint64_t good_count, finalist_rows;
  ingot_report_comparison pairs;
  ingot_table comparison; /* one row */
} pass;

static void end_pass(pass *self) {
  ingot_table_free(&self->block);
  ingot_table_free(&self->comparison);
}

static ingot_status has_pairs(const ingot_report_stages *stages, const ingot_report_stage *stage,
                              bool *found, ingot_error *error) {
  INGOT_TABLE(layout);
  INGOT_TRY(ingot_result_read(stage->result, 0, 0, &layout, error));
  *found = ingot_report_comparison_of(stages, &layout).count > 0;
  return INGOT_OK;
}

/* Only a stage that brought the two answers together compares them. */
static ingot_status find_pairs(pass *self, const ingot_report_stages *stages, ingot_error *error) {
  const ingot_report_stage *stage = self->digest->stage;
  const ingot_table *block = &self->block;
  const ingot_report_comparison pairs = ingot_report_comparison_of(stages, block);
  if (!pairs.count) return INGOT_OK;
  const char *checker = block->columns[pairs.checks[0]].method;
  bool inherited = false;
  if (stage->source_count) INGOT_TRY(has_pairs(stages, stage->sources[0], &inherited, error));
  if (inherited && !(checker && strcmp(checker, ingot_report_note(stage, "evaluator")) == 0))
    return INGOT_OK;
  self->pairs = pairs;
  const ingot_column difference = {"difference", INGOT_NUMBER, "1", "Largest difference"};
  INGOT_TRY(ingot_table_add_column(&self->comparison, block->columns[self->alloy], error));
  INGOT_TRY(ingot_table_add_column(&self->comparison, difference, error));
  for (size_t n = 0; n < pairs.count; n++) {
    INGOT_TRY(ingot_table_add_column(&self->comparison, block->columns[pairs.estimates[n]], error));
    INGOT_TRY(ingot_table_add_column(&self->comparison, block->columns[pairs.checks[n]], error));
  }
  return INGOT_OK;
}

static ingot_status compare(pass *self, size_t row, ingot_error *error) {
  ingot_digest *digest = self->digest;
  const ingot_report_comparison *pairs = &self->pairs;
  if (!pairs->count) return INGOT_OK;
  size_t pair;
  const double largest = ingot_report_difference(pairs, &self->block, row, &pair);
  digest->compared_count += !isnan(largest);
  digest->uncompared_count += isnan(largest);
  if (!(largest > INGOT_REPORT_TOLERANCE)) return INGOT_OK;
  digest->disagreeing_count++;
  ingot_table *comparison = &self->comparison;
  ingot_table_clear(comparison);
  INGOT_TRY(ingot_table_add_rows(comparison, 1, error));
  INGOT_TRY(ingot_table_copy_cell(comparison, ALLOY, 0, &self->block, self->alloy, row, error));
  *ingot_table_numbers(comparison, DIFFERENCE) = largest;
  for (size_t n = 0; n < pairs->count; n++) {
    const size_t column = FIRST_PAIRED + 2 * n;
    INGOT_TRY(ingot_table_copy_cell(comparison, column, 0, &self->block, pairs->estimates[n], row,
                                    error));
    INGOT_TRY(ingot_table_copy_cell(comparison, column + 1, 0, &self->block, pairs->checks[n], row,
                                    error));
  }
  return ingot_shortlist_offer(&digest->disagreements, comparison, 0, error);
}

static ingot_status note_failure(pass *self, size_t row, ingot_error *error) {
  ingot_table *failures = &self->digest->failures;
  const size_t added = failures->row_count;
  if (added == INGOT_DIGEST_FAILURES) return INGOT_OK;
  INGOT_TRY(ingot_table_add_rows(failures, 1, error));
  INGOT_TRY(ingot_table_copy_cell(failures, 0, added, &self->block, self->alloy, row, error));
  return ingot_table_copy_cell(failures, 1, added, &self->block, self->status, row, error);
}

/* From 1; NaN for an alloy that is none. */
static double finalist_number(const pass *self, size_t row) {
  const char *name = ingot_table_text(&self->block, self->alloy, row);
  for (size_t n = 0; self->finalists[n] && self->finalist_rows < MOST_FINALIST_ROWS; n++)
    if (strcmp(self->finalists[n], name) == 0) return (double)n + 1;
  return NAN;
}

static ingot_status take_row(pass *self, size_t row, ingot_error *error) {
  ingot_digest *digest = self->digest;
  const ingot_table *block = &self->block;
  if (strcmp(ingot_table_text(block, self->status, row), "ok") != 0)
    return note_failure(self, row, error);
  const double finalist = finalist_number(self, row);
  self->finalist_rows += !isnan(finalist);
  if (self->good_count++ % digest->stride == 0 || !isnan(finalist)) {
    ingot_table *sample = &digest->sample;
    const size_t added = sample->row_count;
    INGOT_TRY(ingot_table_add_rows(sample, 1, error));
    ingot_table_numbers(sample, FINALIST)[added] = finalist;
    for (size_t i = 0; i < sample->column_count; i++)
      if (i != FINALIST)
        INGOT_TRY(ingot_table_copy_cell(sample, i, added, block, self->sampled[i], row, error));
  }
  INGOT_TRY(ingot_shortlist_offer(&digest->listed, block, row, error));
  return compare(self, row, error);
}

/* A map has room for only some columns, and takes them in this order. */
typedef enum { ASKED, PLACING, ORDINARY, DETAIL, PRIORITY_COUNT } priority;

static priority priority_of(const pass *self, const ingot_report_leading *leading, size_t index) {
  const ingot_column *column = &self->block.columns[index];
  for (size_t n = 0; n < leading->count; n++)
    if (leading->columns[n] == index) return ASKED;
  if (strcmp(column->name, ingot_report_note(self->digest->stage, "main_column")) == 0)
    return ASKED;
  if (column->role == INGOT_ROLE_COMPOSITION || column->role == INGOT_ROLE_DOMAIN) return PLACING;
  return column->role == INGOT_ROLE_DETAIL ? DETAIL : ORDINARY;
}

static ingot_status lay_out_sample(pass *self, ingot_error *error) {
  const ingot_table *block = &self->block;
  ingot_table *sample = &self->digest->sample;
  const ingot_column finalist = {"finalist", INGOT_NUMBER, "1", "Finalist"};
  self->sampled[ALLOY] = self->alloy;
  INGOT_TRY(ingot_table_add_column(sample, block->columns[self->alloy], error));
  INGOT_TRY(ingot_table_add_column(sample, finalist, error));
  const ingot_report_leading leading = ingot_report_leading_columns(self->stages, block);
  for (priority wanted = ASKED; wanted < PRIORITY_COUNT; wanted++)
    for (size_t i = 0; i < block->column_count && sample->column_count < MOST_MAP_COLUMNS; i++) {
      const ingot_column *column = &block->columns[i];
      if (column->type == INGOT_TEXT || priority_of(self, &leading, i) != wanted) continue;
      self->sampled[sample->column_count] = i;
      INGOT_TRY(ingot_table_add_column(sample, *column, error));
    }
  return INGOT_OK;
}

static ingot_status begin_pass(pass *self, size_t most_listed, ingot_error *error) {
  ingot_digest *digest = self->digest;
  const ingot_report_stage *stage = digest->stage;
  const ingot_table *block = &self->block;
  INGOT_TRY(ingot_result_read(stage->result, 0, 0, &self->block, error));
  INGOT_TRY(ingot_table_require(block, "alloy", &self->alloy, error));
  INGOT_TRY(ingot_table_require(block, "status", &self->status, error));
  INGOT_TRY(ingot_table_add_column(&digest->failures, block->columns[self->alloy], error));
  INGOT_TRY(ingot_table_add_column(&digest->failures, block->columns[self->status], error));
  INGOT_TRY(lay_out_sample(self, error));

  const uint64_t good = ingot_report_good_rows(stage);
  digest->stride = good / INGOT_DIGEST_MAP_ROWS + 1;
  const int ranking = good > most_listed && !ingot_report_ranking_stage(stage)
                          ? ingot_table_find(block, ingot_report_note(stage, "main_column"))
                          : -1;
  size_t count;
  digest->ranked_by = ranking < 0 ? NULL : &ingot_result_columns(stage->result, &count)[ranking];

  /* The listed rows all have one status, so ranking by that keeps their order. */
  digest->listed = (ingot_shortlist){.column = ranking < 0 ? self->status : (size_t)ranking,
                                     .limit = most_listed};
  digest->disagreements =
      (ingot_shortlist){.column = DIFFERENCE, .limit = INGOT_DIGEST_DISAGREEMENTS};
  return INGOT_OK;
}

ingot_status ingot_digest_fill(ingot_digest *digest, const ingot_report_stages *stages,
                               size_t most_listed, const char *const *finalists,
                               ingot_error *error) {
  const ingot_result *result = digest->stage->result;
  INGOT_SCOPED(end_pass) pass self = {.stages = stages, .digest = digest, .finalists = finalists};
  INGOT_TRY(begin_pass(&self, most_listed, error));
  INGOT_TRY(find_pairs(&self, stages, error));
  for (uint64_t first = 0; first < ingot_result_row_count(result); first += self.block.row_count) {
    INGOT_TRY(ingot_result_read_block(result, first, &self.block, error));
    for (size_t row = 0; row < self.block.row_count; row++) INGOT_TRY(take_row(&self, row, error));
  }
  INGOT_TRY(ingot_shortlist_settle(&digest->listed, error));
  return ingot_shortlist_settle(&digest->disagreements, error);
}

void ingot_digest_free(ingot_digest *digest) {
  ingot_shortlist_free(&digest->listed);
  ingot_shortlist_free(&digest->disagreements);
  ingot_table_free(&digest->sample);
  ingot_table_free(&digest->failures);
}
