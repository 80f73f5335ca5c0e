#include "present/export/shortlist.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
  enum { NUMBER, WORD, MISSING } kind;
  bool words_descend;
  double number; /* smaller is earlier */
  const char *word;
  size_t row;
} key;

static key key_of(const ingot_shortlist *list, const ingot_table *table, size_t row) {
  key made = {.kind = NUMBER, .words_descend = list->direction == INGOT_DESCENDING, .row = row};
  if (table->columns[list->column].type == INGOT_TEXT) {
    made.word = ingot_table_text(table, list->column, row);
    if (!ingot_text_number(made.word, &made.number)) made.kind = *made.word ? WORD : MISSING;
  } else {
    made.number = ingot_table_numbers(table, list->column)[row];
    if (isnan(made.number)) made.kind = MISSING;
  }
  if (list->direction != INGOT_ASCENDING) made.number = -made.number;
  return made;
}

static int compare_values(const key *a, const key *b) {
  if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
  if (a->kind == WORD)
    return a->words_descend ? strcmp(b->word, a->word) : strcmp(a->word, b->word);
  return a->kind == MISSING ? 0 : (a->number > b->number) - (a->number < b->number);
}

static int compare_keys(const void *left, const void *right) {
  const key *a = left;
  const key *b = right;
  const int order = compare_values(a, b);
  return order ? order : (a->row > b->row) - (a->row < b->row);
}

ingot_status ingot_shortlist_settle(ingot_shortlist *list, ingot_error *error) {
  const size_t count = list->rows.row_count;
  INGOT_SCRATCH(scratch);
  key *keys;
  INGOT_ALLOCATE(&scratch, keys, count);
  for (size_t row = 0; row < count; row++) keys[row] = key_of(list, &list->rows, row);
  qsort(keys, count, sizeof *keys, compare_keys);
  INGOT_TABLE(sorted);
  INGOT_TRY(ingot_table_add_columns(&sorted, &list->rows, error));
  for (size_t i = 0; i < count && i < list->limit; i++)
    INGOT_TRY(ingot_table_append_row(&sorted, &list->rows, keys[i].row, error));
  const ingot_table unsorted = list->rows;
  list->rows = sorted;
  sorted = unsorted; // NOLINT(clang-analyzer-deadcode.DeadStores): freed on leaving scope
  list->full = count >= list->limit;
  return INGOT_OK;
}

ingot_status ingot_shortlist_read_order(const char *text, ingot_where *where, size_t *column,
                                        ingot_direction *direction, ingot_error *error) {
  const char *colon = strrchr(text, ':');
  *direction = INGOT_NATURAL;
  if (colon && strcasecmp(colon, ":asc") == 0) *direction = INGOT_ASCENDING;
  if (colon && strcasecmp(colon, ":desc") == 0) *direction = INGOT_DESCENDING;
  INGOT_SCRATCH(scratch);
  if (*direction != INGOT_NATURAL)
    INGOT_TRY(ingot_arena_print(&scratch, &text, error, "%.*s", (int)(colon - text), text));
  return ingot_where_column(where, text, column, error);
}

bool ingot_shortlist_admits(const ingot_shortlist *list, const ingot_table *table, size_t row) {
  if (!list->full) return true;
  const key offered = key_of(list, table, row);
  const key last = key_of(list, &list->rows, list->limit - 1);
  return compare_values(&offered, &last) < 0;
}

ingot_status ingot_shortlist_offer(ingot_shortlist *list, const ingot_table *table, size_t row,
                                   ingot_error *error) {
  if (list->rows.column_count == 0) INGOT_TRY(ingot_table_add_columns(&list->rows, table, error));
  if (!ingot_shortlist_admits(list, table, row)) return INGOT_OK;
  INGOT_TRY(ingot_table_append_row(&list->rows, table, row, error));
  return list->rows.row_count / 2 >= list->limit ? ingot_shortlist_settle(list, error) : INGOT_OK;
}

void ingot_shortlist_free(ingot_shortlist *list) {
  ingot_table_free(&list->rows);
}
