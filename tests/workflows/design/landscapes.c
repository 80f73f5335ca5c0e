#include "landscapes.h"

#include "base/parallel.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

landscape_meter landscape_work;

double landscape_optimum(int i, int count) {
  return (i + 1.0) / (count * (count + 1) / 2.0);
}

static double bowl(const double *x, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += pow(x[i] - landscape_optimum(i, count), 2);
  return sum;
}

static void fill_known(const double *x, int count, double values[8]) {
  double ripples = 0, valley = 0, far = 0, others = 0;
  for (int i = 0; i < count; i++) {
    const double offset = x[i] - landscape_optimum(i, count), u = 10 * offset;
    ripples += u * u + 10 * (1 - cos(2 * M_PI * u));
    far += pow(x[i] - landscape_optimum(count - 1 - i, count), 2);
    if (i > 1) others += x[i];
    if (i + 1 == count) break;
    const double a = 1 + 4 * offset, b = 1 + 4 * (x[i + 1] - landscape_optimum(i + 1, count));
    valley += 100 * pow(b - a * a, 2) + pow(1 - a, 2);
  }
  const double all[] = {bowl(x, count),           ripples,    valley, bowl(x, count), far, x[0],
                        1 - x[0] * x[0] + others, x[1] <= 0.6};
  memcpy(values, all, sizeof all);
}

static ingot_status evaluate_known(void *state, const ingot_work *work, const ingot_batch *batch,
                                   int variant, ingot_rows *rows, ingot_error *error) {
  (void)state, (void)work, (void)variant;
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  for (size_t row = 0; row < batch->count; row++) {
    double values[8];
    fill_known(batch->fractions + row * batch->element_count, batch->element_count, values);
    for (size_t i = 0; i < INGOT_COUNT(values); i++)
      ingot_table_numbers(&rows->table, i)[row] = values[i];
  }
  return INGOT_OK;
}

static void count_work(int *counter) {
  ++*counter;
  if (landscape_work.slow_alloys + landscape_work.crystal_steps == landscape_work.stop_after)
    landscape_work.stop = 1;
}

static ingot_status evaluate_slow(void *state, const ingot_work *work, const ingot_batch *batch,
                                  int variant, ingot_rows *rows, ingot_error *error) {
  (void)state, (void)work, (void)variant;
  for (size_t point = 0, row; point < batch->count; point++) {
    const double *x = batch->fractions + point * batch->element_count;
    count_work(&landscape_work.slow_alloys);
    for (int load = 2; load > 0; load--) {
      INGOT_TRY(ingot_rows_add(rows, point, &row, error));
      const double values[] = {load, bowl(x, batch->element_count), x[0] * load};
      for (size_t i = 0; i < INGOT_COUNT(values); i++)
        ingot_table_numbers(&rows->table, i)[row] = values[i];
      if (x[2] > 0.5 && load == 1) INGOT_TRY(ingot_rows_fail(rows, row, "did not converge", error));
    }
  }
  return INGOT_OK;
}

static ingot_status prepare_crystal(void *state, const ingot_work *work, size_t index,
                                    ingot_buffer *outcome, ingot_error *error) {
  (void)state, (void)work;
  const double offset = 0.25 + 0.5 * (double)index;
  return ingot_buffer_append(outcome, &offset, sizeof offset, error);
}

static ingot_status accept_crystal(void *state, size_t index, const ingot_buffer *outcome,
                                   ingot_notes *notes, ingot_error *error) {
  (void)index, (void)notes, (void)error;
  *(double *)state += *(const double *)outcome->data;
  return INGOT_OK;
}

static ingot_status evaluate_crystal(void *state, const ingot_work *work, const ingot_batch *batch,
                                     int variant, ingot_rows *rows, ingot_error *error) {
  const int ranks = ingot_rank_count(work->comm);
  if (ranks > landscape_work.largest_group) landscape_work.largest_group = ranks;
  int step = 0;
  if (work->checkpoint->size) memcpy(&step, work->checkpoint->data, sizeof step);
  while (step++ < 2) {
    INGOT_TRY(ingot_poll(&work->poller, error));
    count_work(&landscape_work.crystal_steps);
    INGOT_TRY(ingot_work_save(work, &step, sizeof step, error));
  }
  const double x = batch->fractions[0];
  INGOT_TRY(ingot_rows_add_each(rows, 1, error));
  *ingot_table_numbers(&rows->table, 1) = !variant ? x : x == 0.95 ? NAN : 0.5;
  *ingot_table_numbers(&rows->table, 2) = x + *(double *)state * (variant ? 10 : 1);
  return ingot_table_set_text(&rows->table, 0, 0, variant ? "right" : "left", error);
}

static ingot_status lay_out(ingot_evaluator *evaluator, const char *const *names,
                            ingot_error *error) {
  for (; *names; names++) {
    const bool text = strcmp(*names, "lattice") == 0;
    ingot_column column = {*names, text ? INGOT_TEXT : INGOT_NUMBER, text ? NULL : "1"};
    if (strcmp(*names, "in_domain") == 0) column.role = INGOT_ROLE_DOMAIN;
    if (strcmp(*names, "energy") == 0) column.role = INGOT_ROLE_RANK;
    INGOT_TRY(ingot_table_add_column(&evaluator->layout, column, error));
  }
  return INGOT_OK;
}

static ingot_status create_known(MPI_Comm comm, const ingot_options *options,
                                 const ingot_space *space, ingot_evaluator *evaluator,
                                 ingot_error *error) {
  (void)comm, (void)options, (void)space;
  evaluator->evaluate = evaluate_known;
  evaluator->seconds_per_point = 1e-6;
  evaluator->batch_size = 100;
  return lay_out(evaluator,
                 (const char *[]){"bowl", "ripples", "valley", "near", "far", "across", "up",
                                  "in_domain", NULL},
                 error);
}

static ingot_status create_slow(MPI_Comm comm, const ingot_options *options,
                                const ingot_space *space, ingot_evaluator *evaluator,
                                ingot_error *error) {
  (void)comm, (void)options, (void)space;
  evaluator->evaluate = evaluate_slow;
  evaluator->seconds_per_point = 2e-4;
  evaluator->batch_size = 3;
  return lay_out(evaluator, (const char *[]){"load", "bowl", "strength", NULL}, error);
}

static ingot_status create_crystal(MPI_Comm comm, const ingot_options *options,
                                   const ingot_space *space, ingot_evaluator *evaluator,
                                   ingot_error *error) {
  (void)comm, (void)options, (void)space;
  double *sum;
  INGOT_ALLOCATE(&evaluator->arena, sum, 1);
  evaluator->state = sum;
  evaluator->evaluate = evaluate_crystal;
  evaluator->prepare = prepare_crystal;
  evaluator->accept = accept_crystal;
  evaluator->prerequisite_count = 2;
  evaluator->seconds_per_point = 10;
  evaluator->variant_count = 2;
  evaluator->most_ranks = 4;
  return lay_out(evaluator, (const char *[]){"lattice", "energy", "stiffness", NULL}, error);
}

static ingot_status evaluate_share(void *state, const ingot_work *work, const ingot_batch *batch,
                                   int variant, ingot_rows *rows, ingot_error *error) {
  (void)work;
  (void)variant;
  const double bias = *(const double *)state;
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  for (size_t row = 0; row < batch->count; row++)
    ingot_table_numbers(&rows->table, 0)[row] = batch->fractions[row * batch->element_count] + bias;
  return INGOT_OK;
}

static ingot_status create_share(MPI_Comm comm, const ingot_options *options,
                                 const ingot_space *space, ingot_evaluator *evaluator,
                                 ingot_error *error) {
  (void)comm;
  const ingot_column *column = evaluator->method->columns;
  double *bias;
  INGOT_ALLOCATE(&evaluator->arena, bias, 1);
  *bias = column->surrogate_of ? 0.1 : 0;
  evaluator->state = bias;
  evaluator->evaluate = evaluate_share;
  evaluator->identity = ingot_options_has(options, "data") ? "other" : "usual";
  evaluator->seconds_per_point = column->surrogate_of ? 1e-6 : 2e-4;
  evaluator->batch_size = 50;
  return ingot_evaluator_add_columns(evaluator, space, column, 1, error);
}

static const ingot_column surrogate_columns[] = {
    {"share", INGOT_NUMBER, "1", .surrogate_of = "engine.share"}, {0}};
static const ingot_column engine_columns[] = {{"share", INGOT_NUMBER, "1"}, {0}};
static const ingot_option engine_options[] = {{"data", "FILE", .type = INGOT_OPTION_FILE}, {0}};
static const ingot_method surrogate = {"surrogate", .columns = surrogate_columns,
                                       .create = create_share};
static const ingot_method engine = {"engine", .options = engine_options, .columns = engine_columns,
                                    .create = create_share};

extern const ingot_method ingot_properties_method;

static const ingot_option slow_options[] = {{"load", "N", "ignored"}, {0}};
static const ingot_method known = {"known", .create = create_known},
                          slow = {"slow", .options = slow_options, .create = create_slow},
                          crystal = {"crystal", .create = create_crystal};
const ingot_method *const landscape_kinds[] = {
    &ingot_properties_method, &known, &slow, &crystal, &surrogate, &engine, NULL};

ingot_options *landscape_options(const char *words) {
  char copy[1024], *rest;
  snprintf(copy, sizeof copy, "%s", words);
  ingot_options *options;
  assert_ok(ingot_options_create(&options, &test_error));
  for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
    char *value = strchr(word, '=');
    if (value) *value++ = '\0';
    assert_ok(ingot_options_add(options, word, value, &test_error));
  }
  return options;
}

ingot_status landscape_search(MPI_Comm comm, ingot_table *finds, ingot_result **result,
                              const char *format, ...) {
  char words[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(words, sizeof words, format, arguments);
  va_end(arguments);
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = landscape_options(words);
  INGOT_SCOPED(ingot_result_close) ingot_result *own = NULL;
  if (!result) result = &own;
  const ingot_monitor monitor = {NULL, &landscape_work.stop};
  const ingot_status status =
      ingot_design_among(comm, landscape_kinds, options, &monitor, result, &test_error);
  ingot_table_free(finds);
  if (*result)
    assert_ok(ingot_result_read(*result, 0, ingot_result_row_count(*result), finds, &test_error));
  return status;
}

static size_t column_of(const ingot_table *finds, const char *name, size_t row) {
  size_t column;
  assert_ok(ingot_table_require(finds, name, &column, &test_error));
  assert_true(row < finds->row_count);
  return column;
}

double landscape_number(const ingot_table *finds, const char *column, size_t row) {
  return ingot_table_numbers(finds, column_of(finds, column, row))[row];
}

const char *landscape_text(const ingot_table *finds, const char *column, size_t row) {
  return ingot_table_text(finds, column_of(finds, column, row), row);
}

void assert_same_tables(const ingot_table *one, const ingot_table *other) {
  assert_int_equal(one->column_count, other->column_count);
  assert_int_equal(one->row_count, other->row_count);
  for (size_t i = 0; i < one->column_count; i++)
    for (size_t row = 0; row < one->row_count; row++)
      if (one->columns[i].type == INGOT_TEXT)
        assert_string_equal(ingot_table_text(one, i, row), ingot_table_text(other, i, row));
      else
        assert_memory_equal(ingot_table_numbers(one, i) + row, ingot_table_numbers(other, i) + row,
                            sizeof(double));
}
