#include "run/where.h"

#include "base/column.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { ALL_ROWS, ANY_ROW };
enum { MOST_TESTS = 256, FIRST_MARGIN = 64 };

const ingot_option ingot_where_options[] = {
    {"where", "CONDITION", "keep rows that meet it, such as 'hv>500'; may be repeated",
     .repeats = true},
    {"rows", "all|any", "whether it must hold at all of an alloy's temperatures or loads",
     .type = INGOT_OPTION_CHOICE, .fallback = "all"},
    {0}};

static ingot_status add_derived(ingot_where *self, size_t place, size_t *column,
                                ingot_error *error) {
  const size_t *places = (const size_t *)self->derived_places.data;
  for (size_t k = 0; k < self->derived_count; k++) {
    *column = self->first_derived + k;
    if (places[k] == place) return INGOT_OK;
  }
  ingot_table *layout = &self->layout;
  ingot_column added = self->derived.rows.table.columns[place];
  size_t namesake;
  ingot_error absent;
  if (ingot_table_require(layout, added.name, &namesake, &absent) == INGOT_OK)
    INGOT_TRY(ingot_arena_print(&self->arena, &added.name, error, "%s.%s",
                                self->derived.method->name, added.name));
  INGOT_TRY(ingot_table_add_column(layout, added, error));
  INGOT_TRY(ingot_buffer_append(&self->derived_places, &place, sizeof place, error));
  *column = self->first_derived + self->derived_count++;
  const size_t last = layout->column_count - 1;
  if (*column == last) return INGOT_OK;

  const ingot_column status = layout->columns[*column];
  layout->columns[*column] = layout->columns[last];
  layout->columns[last] = status;
  for (size_t t = 0; t < self->test_count; t++)
    if (self->tests[t].column == *column) self->tests[t].column = last;
  return INGOT_OK;
}

ingot_status ingot_where_column(ingot_where *self, const char *name, size_t *column,
                                ingot_error *error) {
  ingot_error absent;
  if (ingot_table_require(&self->layout, name, column, &absent) == INGOT_OK) return INGOT_OK;
  int place;
  INGOT_TRY(ingot_derived_find(&self->derived, name, &place, error));
  INGOT_REQUIRE(place >= 0, INGOT_BAD_INPUT, "%s", absent.message);
  return add_derived(self, (size_t)place, column, error);
}

ingot_status ingot_where_list_columns(ingot_where *self, const ingot_options *options,
                                      ingot_buffer *columns, ingot_error *error) {
  const char *text = ingot_options_text(options, "columns");
  if (!text) return INGOT_OK;
  const char **names;
  size_t count;
  size_t column;
  INGOT_TRY(ingot_text_split(text, ',', &self->arena, &names, &count, error));

  /* Places are final only once every derived column is there. */
  for (size_t i = 0; i < count; i++)
    INGOT_TRY_AT(ingot_where_column(self, names[i], &column, error), "--columns");
  for (size_t i = 0; i < count; i++) {
    INGOT_TRY(ingot_where_column(self, names[i], &column, error));
    INGOT_TRY(ingot_buffer_append(columns, &column, sizeof column, error));
  }
  return INGOT_OK;
}

/* For a column of `layout`: its place among the derived method's, or else -1. */
static int derived_place(const ingot_where *self, size_t column) {
  if (column < self->first_derived || column >= self->first_derived + self->derived_count)
    return -1;
  return (int)((const size_t *)self->derived_places.data)[column - self->first_derived];
}

static size_t given_column(const ingot_where *self, size_t column) {
  return column < self->first_derived ? column : column - self->derived_count;
}

static bool picks(const ingot_column *column) {
  return column->role == INGOT_ROLE_SERIES || column->role == INGOT_ROLE_VARIANT ||
         column->role == INGOT_ROLE_CONDITION || column->role == INGOT_ROLE_STATUS ||
         column->role == INGOT_ROLE_CARRIED || column->role == INGOT_ROLE_COMPOSITION;
}

static ingot_status add_test(ingot_where *self, const char *text, ingot_error *error) {
  INGOT_REQUIRE(self->test_count < MOST_TESTS, INGOT_BAD_INPUT,
                "more conditions than the limit of %d", MOST_TESTS);
  ingot_where_test test = {0};
  INGOT_TRY(ingot_condition_read(text, &self->arena, &test.condition, error));
  INGOT_TRY(ingot_where_column(self, test.condition.column, &test.column, error));
  const ingot_column *column = &self->layout.columns[test.column];
  INGOT_TRY(ingot_condition_check(&test.condition, column, error));
  test.picks = picks(column) || derived_place(self, test.column) >= 0;
  self->tests[self->test_count++] = test;
  return INGOT_OK;
}

/* Commas separate conditions only if each piece is one, since a text may hold them too. */
static ingot_status add_tests(ingot_where *self, const char *text, ingot_error *error) {
  const char **pieces;
  size_t count;
  INGOT_TRY(ingot_text_split(text, ',', &self->arena, &pieces, &count, error));
  for (size_t i = 0; i < count; i++)
    if (!strpbrk(pieces[i], "<>=")) return add_test(self, text, error);
  for (size_t i = 0; i < count; i++) INGOT_TRY(add_test(self, pieces[i], error));
  return INGOT_OK;
}

ingot_status ingot_where_create(const ingot_options *options, const ingot_table *given,
                                const ingot_method *derived, ingot_where *self,
                                ingot_error *error) {
  *self = (ingot_where){.first_derived = given->column_count};
  if (given->column_count > INGOT_SPACE_FIRST_FRACTION &&
      given->columns[given->column_count - 1].role == INGOT_ROLE_STATUS)
    self->first_derived--;
  ingot_derived_begin(&self->derived, derived, options, given);
  INGOT_TRY(ingot_table_add_columns(&self->layout, given, error));
  if (!options) return INGOT_OK;
  INGOT_ALLOCATE(&self->arena, self->tests, MOST_TESTS + 1);
  for (size_t n = 0; n < ingot_options_count(options, "where"); n++)
    INGOT_TRY_AT(add_tests(self, ingot_options_nth(options, "where", n), error), "--where");

  INGOT_RESOLVE(resolved, options, ingot_where_options);
  if (ingot_options_whole(resolved, "rows") == ANY_ROW ||
      ingot_columns_find_role(given->columns, given->column_count, INGOT_ROLE_SERIES) < 0)
    return INGOT_OK;
  for (size_t t = 0; t < self->test_count; t++) self->over_series |= !self->tests[t].picks;
  return INGOT_OK;
}

void ingot_where_require_text(ingot_where *self, size_t column, const char *text) {
  const ingot_condition equal = {.text = text, .comparison = INGOT_EQUAL, .number = NAN};
  self->tests[self->test_count++] =
      (ingot_where_test){.condition = equal, .column = column, .is_implied = true};
}

void ingot_where_free(ingot_where *self) {
  ingot_table_free(&self->layout);
  ingot_derived_free(&self->derived);
  ingot_buffer_free(&self->derived_places);
  ingot_buffer_free(&self->derived_rows);
  ingot_buffer_free(&self->passed);
  ingot_arena_free(&self->arena);
}

static bool agree_in(const ingot_table *rows, ingot_column_role role, size_t one, size_t other) {
  for (size_t i = 0; i < rows->column_count; i++) {
    if (rows->columns[i].role != role) continue;
    if (rows->columns[i].type == INGOT_TEXT) {
      if (strcmp(ingot_table_text(rows, i, one), ingot_table_text(rows, i, other)) != 0)
        return false;
      continue;
    }
    const double *values = ingot_table_numbers(rows, i);
    /* Rows without a composition belong to no alloy, and two missing conditions are alike. */
    const bool both_missing = isnan(values[one]) && isnan(values[other]);
    if (values[one] != values[other] && (role == INGOT_ROLE_COMPOSITION || !both_missing))
      return false;
  }
  return true;
}

static bool are_one_alloy(const ingot_table *rows, size_t one, size_t other) {
  return agree_in(rows, INGOT_ROLE_COMPOSITION, one, other);
}

static bool meets_requirements(const ingot_where *self, const ingot_table *rows, size_t row) {
  for (const ingot_where_test *test = self->tests; test < self->tests + self->test_count; test++)
    if (!test->picks &&
        !ingot_condition_holds(&test->condition, rows, given_column(self, test->column), row))
      return false;
  return true;
}

/* Marks, among the listed rows of one alloy, all of each variant that misses a requirement. */
static void mark_misses(const ingot_where *self, const ingot_table *rows, const size_t *listed,
                        size_t count, bool *misses) {
  for (size_t i = 0; i < count; i++) {
    if (misses[i] || meets_requirements(self, rows, listed[i])) continue;
    for (size_t k = 0; k < count; k++)
      misses[k] = misses[k] || (agree_in(rows, INGOT_ROLE_VARIANT, listed[i], listed[k]) &&
                                agree_in(rows, INGOT_ROLE_CONDITION, listed[i], listed[k]));
  }
}

static ingot_status require_in_all(ingot_where *self, const ingot_table *rows, size_t first,
                                   size_t end, size_t *listed, size_t *count, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  bool *misses;
  INGOT_ALLOCATE(&scratch, misses, *count);
  for (size_t start = 0, stop = 0; start < *count; start = stop) {
    stop = start + 1;
    while (stop < *count && are_one_alloy(rows, listed[start], listed[stop])) stop++;
    mark_misses(self, rows, listed + start, stop - start, misses + start);
  }
  size_t kept = 0;
  for (size_t i = 0; i < *count; i++) {
    if (listed[i] < first || listed[i] >= end) continue;
    if (misses[i])
      self->outvoted_rows += meets_requirements(self, rows, listed[i]);
    else
      listed[kept++] = listed[i];
  }
  *count = kept;
  return INGOT_OK;
}

ingot_status ingot_where_test_derived(ingot_where *self, const ingot_table *rows, size_t *listed,
                                      size_t *count, ingot_error *error) {
  if (!self->derived_count) return INGOT_OK;
  INGOT_TRY(ingot_derived_compute(&self->derived, rows, listed, *count, error));
  ingot_buffer_clear(&self->derived_rows);
  INGOT_TRY(ingot_buffer_append(&self->derived_rows, NULL, *count * sizeof(size_t), error));
  size_t *places = (size_t *)self->derived_rows.data;
  for (size_t i = 0; i < *count; i++) places[i] = i;
  for (const ingot_where_test *test = self->tests; test < self->tests + self->test_count; test++) {
    const int place = derived_place(self, test->column);
    if (place >= 0)
      *count = ingot_condition_narrow(&test->condition, &self->derived.rows.table, (size_t)place,
                                      places, *count);
  }
  for (size_t i = 0; i < *count; i++) listed[i] = listed[places[i]];
  return INGOT_OK;
}

ingot_status ingot_where_apply(ingot_where *self, const ingot_table *rows, size_t first, size_t end,
                               ingot_table *kept, ingot_error *error) {
  const size_t start = self->over_series ? 0 : first;
  size_t count = (self->over_series ? rows->row_count : end) - start;
  ingot_buffer_clear(&self->passed);
  INGOT_TRY(ingot_buffer_append(&self->passed, NULL, count * sizeof(size_t), error));
  size_t *listed = (size_t *)self->passed.data;
  for (size_t i = 0; i < count; i++) listed[i] = start + i;
  for (const ingot_where_test *test = self->tests; test < self->tests + self->test_count; test++)
    if ((test->picks || !self->over_series) && derived_place(self, test->column) < 0)
      count = ingot_condition_narrow(&test->condition, rows, given_column(self, test->column),
                                     listed, count);
  if (self->over_series) INGOT_TRY(require_in_all(self, rows, first, end, listed, &count, error));
  INGOT_TRY(ingot_where_test_derived(self, rows, listed, &count, error));
  const size_t *places = (const size_t *)self->derived_rows.data;

  const size_t first_kept = kept->row_count;
  INGOT_TRY(ingot_table_add_rows(kept, count, error));
  for (size_t column = 0; column < kept->column_count; column++) {
    const int place = derived_place(self, column);
    INGOT_TRY(place >= 0
                  ? ingot_table_copy_cells(kept, column, first_kept, &self->derived.rows.table,
                                           (size_t)place, places, count, error)
                  : ingot_table_copy_cells(kept, column, first_kept, rows,
                                           given_column(self, column), listed, count, error));
  }
  self->passed.size = count * sizeof(size_t);
  return INGOT_OK;
}

static ingot_status read_stored(const void *result, uint64_t first, size_t count, ingot_table *rows,
                                ingot_error *error) {
  return ingot_result_read(result, first, count, rows, error);
}

ingot_row_source ingot_row_source_of(const ingot_result *result) {
  return (ingot_row_source){
      .count = ingot_result_row_count(result), .read = read_stored, .context = result};
}

ingot_status ingot_where_scan(ingot_where *self, const ingot_row_source *source, uint64_t first,
                              size_t count, ingot_table *kept, ingot_error *error) {
  INGOT_TABLE(rows);
  size_t before = 0;
  for (size_t margin = self->over_series && count ? FIRST_MARGIN : 0;; margin *= 4) {
    const uint64_t left = source->count - first - count;
    const size_t after = left < margin ? left : margin;
    before = first < margin ? first : margin;
    INGOT_TRY(source->read(source->context, first - before, before + count + after, &rows, error));
    if (margin == 0) break;
    const bool has_start = before == first || !are_one_alloy(&rows, 0, before);
    const bool has_end =
        after == left || !are_one_alloy(&rows, before + count - 1, rows.row_count - 1);
    if (has_start && has_end) break;
  }
  INGOT_TRY(ingot_where_apply(self, &rows, before, before + count, kept, error));
  size_t *passed = (size_t *)self->passed.data;
  for (size_t n = 0; n < self->passed.size / sizeof *passed; n++) passed[n] -= before;
  return INGOT_OK;
}

ingot_status ingot_where_describe(const ingot_where *self, ingot_notes *notes, ingot_error *error) {
  INGOT_BUFFER(text);
  for (const ingot_where_test *test = self->tests; test < self->tests + self->test_count; test++)
    if (!test->is_implied)
      INGOT_TRY(ingot_buffer_print(
          &text, error, "%s%s%s%s", text.size ? "," : "", self->layout.columns[test->column].name,
          ingot_comparison_sign(test->condition.comparison), test->condition.text));
  if (text.size) INGOT_TRY(ingot_notes_set(notes, "where", error, "%s", text.data));
  if (self->over_series) INGOT_TRY(ingot_notes_set(notes, "where_rows", error, "all"));
  if (!self->derived_count) return INGOT_OK;
  return ingot_evaluator_note_as_used(&self->derived.evaluator, notes, error);
}
