#include "run/inputs.h"

#include "base/option_value.h"
#include "base/parallel.h"
#include "base/text.h"
#include "run/method.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
  size_t column;              /* of the space */
  const ingot_option *option; /* NULL for a plain column of numbers */
  const ingot_unit *unit;     /* of its bare numbers; NULL for the option's own */
} binding;

size_t ingot_evaluator_input_count(const ingot_evaluator *evaluator) {
  return evaluator->inputs.size / sizeof(binding);
}

static const binding *bindings_of(const ingot_evaluator *evaluator) {
  return (const binding *)evaluator->inputs.data;
}

ingot_status ingot_evaluator_take_column(ingot_evaluator *evaluator, const ingot_space *space,
                                         const char *name, ingot_input *input, ingot_error *error) {
  const int column = ingot_space_find_carried(space, name);
  *input = -1;
  if (column < 0 || space->layout.columns[column].type == INGOT_TEXT) return INGOT_OK;
  *input = (ingot_input)ingot_evaluator_input_count(evaluator);
  const binding added = {.column = (size_t)column};
  return ingot_buffer_append(&evaluator->inputs, &added, sizeof added, error);
}

double ingot_input_value(const ingot_evaluator *evaluator, const ingot_work *work,
                         ingot_input input, size_t point) {
  if (input < 0 || !work->inputs) return NAN;
  return work->inputs[point * ingot_evaluator_input_count(evaluator) + (size_t)input];
}

ingot_row_condition ingot_evaluator_condition(const ingot_evaluator *evaluator,
                                              const char *option) {
  const binding *bindings = bindings_of(evaluator);
  for (size_t i = 0; i < ingot_evaluator_input_count(evaluator); i++)
    if (bindings[i].option && strcmp(bindings[i].option->name, option) == 0)
      return (ingot_row_condition){.evaluator = evaluator, .count = 1, .input = (ingot_input)i};
  ingot_row_condition condition = {.evaluator = evaluator, .input = -1};
  condition.values = ingot_options_values(evaluator->options, option, &condition.count);
  return condition;
}

static const ingot_unit *unit_of(const ingot_option *option, const ingot_column *column) {
  const ingot_unit *stated =
      column->unit ? ingot_unit_find(option->unit, column->unit, strlen(column->unit)) : NULL;
  return stated ? stated : ingot_unit_of_heading(option->unit, column->name);
}

static ingot_status bind(ingot_evaluator *evaluator, const ingot_space *space,
                         const ingot_option *option, const char *name, ingot_error *error) {
  binding added = {.option = option};
  INGOT_REQUIRE(space->layout.column_count > ingot_space_first_carried(space), INGOT_BAD_INPUT,
                "@%s needs a table with that column", name);
  INGOT_TRY(ingot_table_require(&space->layout, name, &added.column, error));
  const ingot_column *column = &space->layout.columns[added.column];
  added.unit = unit_of(option, column);
  if (option->unit && !added.unit)
    INGOT_TRY(ingot_buffer_print(&evaluator->remarks, error,
                                 "the heading '%s' states no unit, so a bare number is in %s\n",
                                 column->name, option->unit));
  return ingot_buffer_append(&evaluator->inputs, &added, sizeof added, error);
}

/* Its heading has the option's name, or begins like it and ends in one of its units: T (°C). */
static bool looks_like(const ingot_option *option, const ingot_column *column) {
  const size_t length = strlen(option->name);
  for (const char *at = column->name; *at; at++)
    if (strncasecmp(at, option->name, length) == 0 &&
        (at == column->name || !isalpha((unsigned char)at[-1])))
      return true;
  return tolower((unsigned char)*column->name) == *option->name && unit_of(option, column);
}

static ingot_status offer_column(ingot_evaluator *evaluator, const ingot_space *space,
                                 const ingot_option *option, ingot_error *error) {
  const ingot_table *layout = &space->layout;
  for (size_t i = ingot_space_first_carried(space); i < layout->column_count; i++) {
    const bool is_computed = layout->columns[i].method; /* such as t50_k, by an earlier stage */
    if (is_computed || !looks_like(option, &layout->columns[i])) continue;
    INGOT_BUFFER(word);
    INGOT_BUFFER(quoted);
    INGOT_TRY(ingot_buffer_print(&word, error, "@%s", layout->columns[i].name));
    INGOT_TRY(ingot_text_shell_word(&quoted, word.data, error));
    return ingot_buffer_print(&evaluator->remarks, error,
                              "the column '%s' is not used; --%s %s would give each row its own\n",
                              layout->columns[i].name, option->name, quoted.data);
  }
  return INGOT_OK;
}

ingot_status ingot_evaluator_bind_conditions(ingot_evaluator *evaluator, const ingot_space *space,
                                             ingot_error *error) {
  for (const ingot_option *option = evaluator->method->options; option && option->name; option++) {
    if (!option->per_row) continue;
    const char *text = ingot_options_text(evaluator->options, option->name);
    if (!ingot_options_has(evaluator->options, option->name))
      INGOT_TRY(offer_column(evaluator, space, option, error));
    else if (*text == '@')
      INGOT_TRY_AT(bind(evaluator, space, option, text + 1, error), "--%s", option->name);
  }
  return INGOT_OK;
}

static ingot_status read_condition(const binding *from, const ingot_table *points, size_t row,
                                   double *value, ingot_error *error) {
  if (points->columns[from->column].type == INGOT_TEXT) {
    const char *text = ingot_table_text(points, from->column, row);
    INGOT_REQUIRE(*text, INGOT_BAD_INPUT, "the cell is empty");
    return ingot_option_value_read_one(from->option, text, from->unit, value, error);
  }
  const double number = ingot_table_numbers(points, from->column)[row];
  INGOT_REQUIRE(!isnan(number), INGOT_BAD_INPUT, "the cell is empty");
  INGOT_REQUIRE(from->option->type != INGOT_OPTION_CHOICE, INGOT_BAD_INPUT, "%g is not one of %s",
                number, from->option->value);
  *value = ingot_unit_to_base(from->unit, number);
  return ingot_option_value_check(from->option, *value, error);
}

ingot_status ingot_evaluator_read_inputs(const ingot_evaluator *evaluator,
                                         const ingot_table *points, size_t row, double *inputs,
                                         ingot_error *error) {
  const binding *bindings = bindings_of(evaluator);
  for (size_t i = 0; i < ingot_evaluator_input_count(evaluator); i++) {
    const binding *from = &bindings[i];
    if (from->option)
      INGOT_TRY_AT(read_condition(from, points, row, &inputs[i], error), "%s",
                   points->columns[from->column].name);
    else
      inputs[i] = ingot_table_numbers(points, from->column)[row];
  }
  return INGOT_OK;
}

static ingot_status begin_use(ingot_evaluator *evaluator, const char *const *settings,
                              ingot_options **options, ingot_evaluator **used, ingot_error *error) {
  INGOT_ALLOCATE(&evaluator->arena, *used, 1);
  INGOT_TRY(ingot_options_create(options, error));
  for (; settings && *settings; settings += 2)
    INGOT_TRY(ingot_options_add(*options, settings[0], settings[1], error));
  return INGOT_OK;
}

ingot_status ingot_evaluator_note_as_used(const ingot_evaluator *used, ingot_notes *notes,
                                          ingot_error *error) {
  for (const ingot_note *note = used->notes.first; note; note = note->next) {
    if (strcmp(note->name, "main_column") == 0 || strcmp(note->name, "main_label") == 0) continue;
    INGOT_BUFFER(name);
    INGOT_TRY(ingot_buffer_print(&name, error, "%s.%s", used->method->name, note->name));
    INGOT_TRY(ingot_notes_set(notes, name.data, error, "%s", note->text));
  }
  return INGOT_OK;
}

ingot_status ingot_evaluator_use(MPI_Comm comm, ingot_evaluator *evaluator,
                                 const ingot_space *space, const ingot_method *method,
                                 const char *const *settings, const ingot_evaluator **used,
                                 ingot_error *error) {
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = NULL;
  ingot_evaluator *inner = NULL;
  INGOT_TRY(ingot_agree(comm, begin_use(evaluator, settings, &options, &inner, error), error));
  INGOT_REQUIRE(inner, INGOT_FAILED, "out of memory");
  const ingot_status status = ingot_evaluator_create(comm, method, options, space, inner, error);
  inner->next_used = evaluator->first_used;
  evaluator->first_used = inner;
  *used = inner;
  INGOT_TRY_AT(status, "%s", method->name);
  return ingot_agree(comm, ingot_evaluator_note_as_used(inner, &evaluator->notes, error), error);
}

ingot_status ingot_evaluator_ask(const ingot_evaluator *used, const ingot_work *work,
                                 const ingot_batch *batch, ingot_rows *rows, ingot_error *error) {
  const ingot_buffer no_checkpoint = {0};
  const ingot_work inner = {.comm = work->comm,
                            .poller = work->poller,
                            .checkpoint = &no_checkpoint,
                            .wanted = work->wanted};
  if (!rows->origins.column_count) INGOT_TRY(ingot_rows_create(rows, &used->layout, error));
  ingot_rows_clear(rows);
  if (batch->count <= used->batch_size)
    return batch->count ? used->evaluate(used->state, &inner, batch, 0, rows, error) : INGOT_OK;

  INGOT_SCOPED(ingot_rows_free) ingot_rows piece = {0};
  for (size_t first = 0; first < batch->count; first += used->batch_size) {
    const ingot_batch part = ingot_batch_part(batch, first, used->batch_size);
    INGOT_TRY(ingot_evaluator_ask(used, work, &part, &piece, error));
    INGOT_TRY(ingot_rows_append(rows, &piece, first, error));
  }
  return INGOT_OK;
}
