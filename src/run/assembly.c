#include "run/assembly.h"

#include "base/parallel.h"

#include <string.h>
#include <strings.h>

static const size_t NO_ANSWER = SIZE_MAX;

static size_t *items_of(const ingot_buffer *list) {
  return (size_t *)list->data;
}

static size_t length_of(const ingot_buffer *list) {
  return list->size / sizeof(size_t);
}

/* Empties a list, with room for `most` items. */
static ingot_status reserve(ingot_buffer *list, size_t most, ingot_error *error) {
  ingot_buffer_clear(list);
  if (list->capacity > most * sizeof(size_t)) return INGOT_OK;
  INGOT_TRY(ingot_buffer_append(list, NULL, most * sizeof(size_t), error));
  ingot_buffer_clear(list);
  return INGOT_OK;
}

static void push(ingot_buffer *list, size_t item) {
  items_of(list)[length_of(list)] = item;
  list->size += sizeof item;
}

static bool has_name(const ingot_table *table, const char *name) {
  for (size_t i = 0; i < table->column_count; i++)
    if (strcasecmp(table->columns[i].name, name) == 0) return true;
  return false;
}

/* Letter case does not tell columns apart, so a measured HV beside hv becomes input_HV. */
static ingot_status add_carried(ingot_assembly *self, ingot_column column, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  if (!column.label && column.role == INGOT_ROLE_NONE) column.role = INGOT_ROLE_CARRIED;
  if (has_name(&self->evaluator->layout, column.name)) {
    if (column.role != INGOT_ROLE_SERIES && column.role != INGOT_ROLE_VARIANT)
      column = (ingot_column){column.name, column.type, column.unit, .role = INGOT_ROLE_CARRIED};
    do INGOT_TRY(ingot_arena_print(&scratch, &column.name, error, "input_%s", column.name));
    while (has_name(&self->space->layout, column.name) || has_name(&self->unfiltered, column.name));
  }
  return ingot_table_add_column(&self->unfiltered, column, error);
}

/* The joined columns: alloy, the fractions from 1, and then the evaluator's. */
static size_t first_answer_column(const ingot_assembly *self) {
  return 1 + (size_t)self->space->element_count;
}

/* The column of the points behind a joined one before the status, or -1 for the evaluator's. */
static int point_column(const ingot_assembly *self, size_t column) {
  const size_t answer_count = self->evaluator->layout.column_count;
  if (column == 0) return INGOT_SPACE_ALLOY;
  if (column < first_answer_column(self)) return (int)(INGOT_SPACE_FIRST_FRACTION + column - 1);
  if (column < first_answer_column(self) + answer_count) return -1;
  return (int)(INGOT_SPACE_FIRST_FRACTION + column - 1 - answer_count);
}

ingot_status ingot_assembly_create(ingot_assembly *self, const ingot_space *space,
                                   const ingot_evaluator *evaluator, const ingot_options *options,
                                   const ingot_method *derived, ingot_error *error) {
  *self = (ingot_assembly){.space = space, .evaluator = evaluator};
  INGOT_TRY(ingot_rows_create(&self->answers, &evaluator->layout, error));
  ingot_table *layout = &self->unfiltered;
  const ingot_column *given = space->layout.columns;
  INGOT_TRY(ingot_table_add_column(layout, given[INGOT_SPACE_ALLOY], error));
  for (size_t i = INGOT_SPACE_FIRST_FRACTION; i < ingot_space_first_carried(space); i++)
    INGOT_TRY(ingot_table_add_column(layout, given[i], error));
  INGOT_TRY(ingot_table_add_columns(layout, &evaluator->layout, error));
  for (size_t i = ingot_space_first_carried(space); i < space->layout.column_count; i++)
    INGOT_TRY(add_carried(self, given[i], error));
  INGOT_TRY(ingot_table_add_column(layout, given[INGOT_SPACE_STATUS], error));
  INGOT_TRY(ingot_where_create(options, layout, derived, &self->where, error));
  return ingot_table_add_columns(&self->joined.table, &self->where.layout, error);
}

void ingot_assembly_free(ingot_assembly *self) {
  ingot_where_free(&self->where);
  ingot_rows_free(&self->joined);
  ingot_rows_free(&self->answers);
  ingot_table_free(&self->points);
  ingot_table_free(&self->unfiltered);
  ingot_buffer *buffers[] = {&self->fractions,  &self->inputs,     &self->evaluated,
                             &self->unreadable, &self->row_points, &self->row_answers};
  for (size_t i = 0; i < INGOT_COUNT(buffers); i++) ingot_buffer_free(buffers[i]);
}

/* A point whose conditions cannot be read counts as one without a composition. */
static ingot_status sort_points(ingot_assembly *self, ingot_error *error) {
  ingot_table *points = &self->points;
  const size_t width = ingot_evaluator_input_count(self->evaluator);
  INGOT_TRY(reserve(&self->evaluated, points->row_count, error));
  INGOT_TRY(reserve(&self->unreadable, points->row_count, error));
  ingot_buffer_clear(&self->inputs);
  INGOT_TRY(
      ingot_buffer_append(&self->inputs, NULL, points->row_count * width * sizeof(double), error));
  for (size_t point = 0; point < points->row_count; point++) {
    bool readable = !*ingot_table_text(points, INGOT_SPACE_STATUS, point);
    if (readable && width) {
      double *inputs = (double *)self->inputs.data + point * width;
      ingot_error why;
      readable =
          ingot_evaluator_read_inputs(self->evaluator, points, point, inputs, &why) == INGOT_OK;
      if (!readable)
        INGOT_TRY(ingot_table_set_text(points, INGOT_SPACE_STATUS, point, why.message, error));
    }
    push(readable ? &self->evaluated : &self->unreadable, point);
  }
  return INGOT_OK;
}

/* Spares the evaluator the points that fail a condition on what is known beforehand. */
static ingot_status screen_points(ingot_assembly *self, ingot_error *error) {
  ingot_where *where = &self->where;
  size_t *listed = items_of(&self->evaluated);
  size_t count = length_of(&self->evaluated);
  for (size_t t = 0; t < where->test_count; t++) {
    const ingot_where_test *test = &where->tests[t];
    const int column = test->column < where->first_derived ? point_column(self, test->column) : -1;
    if (column > INGOT_SPACE_ALLOY && test->picks)
      count =
          ingot_condition_narrow(&test->condition, &self->points, (size_t)column, listed, count);
  }
  INGOT_TRY(ingot_where_test_derived(where, &self->points, listed, &count, error));
  self->evaluated.size = count * sizeof *listed;
  return INGOT_OK;
}

static ingot_status read_batch(ingot_assembly *self, uint64_t first, size_t count,
                               ingot_batch *batch, ingot_error *error) {
  const ingot_space *space = self->space;
  INGOT_TRY(ingot_space_read_unnamed(space, first, count, &self->points, error));
  INGOT_TRY(sort_points(self, error));
  INGOT_TRY(screen_points(self, error));
  const size_t *points = items_of(&self->evaluated);
  const size_t width = (size_t)space->element_count;
  *batch = (ingot_batch){.count = length_of(&self->evaluated),
                         .element_count = space->element_count,
                         .elements = space->elements};
  ingot_buffer_clear(&self->fractions);
  INGOT_TRY(
      ingot_buffer_append(&self->fractions, NULL, batch->count * width * sizeof(double), error));
  double *fractions = (double *)self->fractions.data;
  for (size_t e = 0; e < width; e++) {
    const double *x = ingot_table_numbers(&self->points, INGOT_SPACE_FIRST_FRACTION + e);
    for (size_t i = 0; i < batch->count; i++) fractions[i * width + e] = x[points[i]];
  }
  batch->fractions = fractions;

  const size_t input_bytes = ingot_evaluator_input_count(self->evaluator) * sizeof(double);
  for (size_t i = 0; input_bytes && i < batch->count; i++)
    memmove(self->inputs.data + i * input_bytes, self->inputs.data + points[i] * input_bytes,
            input_bytes);
  return INGOT_OK;
}

/* Lists the answers that are worth joining. A requirement over several rows needs them all. */
static ingot_status screen_answers(ingot_assembly *self, ingot_buffer *listed, ingot_error *error) {
  const ingot_table *answers = &self->answers.table;
  const ingot_where *where = &self->where;
  INGOT_TRY(reserve(listed, answers->row_count, error));
  size_t answered = 0;
  for (size_t answer = 0; answer < answers->row_count; answer++) {
    const size_t composition = ingot_rows_point(&self->answers, answer);
    answered += composition == answered;
    INGOT_REQUIRE(composition + 1 == answered && answered <= length_of(&self->evaluated),
                  INGOT_FAILED, "the evaluator gave rows out of order");
    push(listed, answer);
  }
  INGOT_REQUIRE(answered == length_of(&self->evaluated), INGOT_FAILED,
                "the evaluator gave no row for an alloy");
  size_t count = answers->row_count;
  for (size_t t = 0; t < where->test_count; t++) {
    const ingot_where_test *test = &where->tests[t];
    if (test->column < where->first_derived && point_column(self, test->column) < 0 &&
        (test->picks || !where->over_series))
      count =
          ingot_condition_narrow(&test->condition, answers,
                                 test->column - first_answer_column(self), items_of(listed), count);
  }
  listed->size = count * sizeof(size_t);
  return INGOT_OK;
}

/* Lists the rows to join, in the order of their points. */
static ingot_status list_rows(ingot_assembly *self, int variant, ingot_error *error) {
  INGOT_BUFFER(listed);
  INGOT_TRY(screen_answers(self, &listed, error));
  const size_t unreadable_count = variant == 0 ? length_of(&self->unreadable) : 0;
  INGOT_TRY(reserve(&self->row_points, length_of(&listed) + unreadable_count, error));
  INGOT_TRY(reserve(&self->row_answers, length_of(&listed) + unreadable_count, error));
  const size_t *unreadable = items_of(&self->unreadable);
  for (size_t i = 0, u = 0; i < length_of(&listed) || u < unreadable_count;) {
    const size_t answer = i < length_of(&listed) ? items_of(&listed)[i] : NO_ANSWER;
    const size_t point = answer == NO_ANSWER
                             ? SIZE_MAX
                             : items_of(&self->evaluated)[ingot_rows_point(&self->answers, answer)];
    const bool is_answer = u == unreadable_count || point < unreadable[u];
    push(&self->row_points, is_answer ? point : unreadable[u]);
    push(&self->row_answers, is_answer ? answer : NO_ANSWER);
    i += is_answer;
    u += !is_answer;
  }
  return INGOT_OK;
}

/* Copies the answers to runs of rows between those that have none. */
static ingot_status join_answers(const ingot_assembly *self, ingot_table *table, size_t first,
                                 ingot_error *error) {
  const size_t *answers = items_of(&self->row_answers);
  const size_t count = length_of(&self->row_answers);
  for (size_t start = 0, end = 0; start < count; start = end + 1) {
    end = start;
    while (end < count && answers[end] != NO_ANSWER) end++;
    for (size_t i = 0; i < self->answers.table.column_count; i++)
      INGOT_TRY(ingot_table_copy_cells(table, first_answer_column(self) + i, first + start,
                                       &self->answers.table, i, answers + start, end - start,
                                       error));
  }
  return INGOT_OK;
}

static ingot_status join_columns(const ingot_assembly *self, ingot_table *table,
                                 ingot_error *error) {
  const size_t *points = items_of(&self->row_points);
  const size_t *answers = items_of(&self->row_answers);
  const size_t count = length_of(&self->row_points);
  const size_t first = table->row_count;
  const size_t status = table->column_count - 1;
  INGOT_TRY(ingot_table_add_rows(table, count, error));
  for (size_t column = 0; column < status; column++) {
    const int from = point_column(self, column);
    if (from > INGOT_SPACE_ALLOY || (from == INGOT_SPACE_ALLOY && !self->space->is_unnamed))
      INGOT_TRY(ingot_table_copy_cells(table, column, first, &self->points, (size_t)from, points,
                                       count, error));
  }
  INGOT_TRY(ingot_space_name_rows(self->space, table, first, 1, error));
  INGOT_TRY(join_answers(self, table, first, error));
  INGOT_TRY(ingot_table_fill_text(table, status, first, count, "ok", error));
  for (size_t i = 0; i < count; i++) {
    const char *failure = answers[i] == NO_ANSWER
                              ? ingot_table_text(&self->points, INGOT_SPACE_STATUS, points[i])
                              : ingot_rows_failure(&self->answers, answers[i]);
    if (*failure) INGOT_TRY(ingot_table_set_text(table, status, first + i, failure, error));
  }
  return INGOT_OK;
}

/* Counts the rows without a result that --where left out of this call. */
static void count_dropped(ingot_assembly *self, int variant, size_t first_kept) {
  const ingot_table *table = &self->joined.table;
  const size_t unreadable = variant == 0 ? length_of(&self->unreadable) : 0;
  size_t failed = unreadable;
  for (size_t answer = 0; answer < self->answers.table.row_count; answer++)
    failed += *ingot_rows_failure(&self->answers, answer) != '\0';
  for (size_t row = first_kept; row < table->row_count; row++)
    failed -= strcmp(ingot_table_text(table, table->column_count - 1, row), "ok") != 0;
  self->joined.dropped_failures += failed;
}

static ingot_status join(ingot_assembly *self, int variant, ingot_error *error) {
  ingot_table *table = &self->joined.table;
  const size_t first = table->row_count;
  const bool filters = self->where.test_count > 0;
  INGOT_TRY(list_rows(self, variant, error));
  ingot_table_clear(&self->unfiltered);
  INGOT_TRY(join_columns(self, filters ? &self->unfiltered : table, error));
  if (filters) {
    INGOT_TRY(ingot_where_apply(&self->where, &self->unfiltered, 0, self->unfiltered.row_count,
                                table, error));
    count_dropped(self, variant, first);
  }
  const ingot_attachment *attached = (const ingot_attachment *)self->answers.attachments.data;
  for (size_t k = 0; k < self->answers.attachments.size / sizeof *attached; k++)
    for (size_t n = 0; n < table->row_count - first; n++) {
      const size_t listed = filters ? ingot_where_passed(&self->where, n) : n;
      if (items_of(&self->row_answers)[listed] == attached[k].row)
        INGOT_TRY(ingot_rows_attach(&self->joined, first + n, &attached[k].array, error));
    }
  return INGOT_OK;
}

ingot_status ingot_assembly_add(ingot_assembly *self, const ingot_work *work, uint64_t first,
                                size_t count, int variant, ingot_error *error) {
  const ingot_evaluator *evaluator = self->evaluator;
  ingot_batch batch = {0};
  INGOT_TRY(ingot_agree(work->comm, read_batch(self, first, count, &batch, error), error));
  ingot_rows_clear(&self->answers);
  ingot_work call = *work;
  call.inputs = (const double *)self->inputs.data;
  ingot_status status = INGOT_OK;
  if (batch.count > 0)
    status = evaluator->evaluate(evaluator->state, &call, &batch, variant, &self->answers, error);
  if (status == INGOT_OK && ingot_rank(work->comm) == 0) status = join(self, variant, error);
  return ingot_agree(work->comm, status, error);
}
