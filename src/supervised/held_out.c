#include "supervised/held_out.h"

#include "chem/elements.h"
#include "chem/formula.h"
#include "run/part.h"
#include "run/run.h"
#include "space/kinds.h"

#include <math.h>
#include <string.h>

bool ingot_held_out_wanted(const ingot_training *training) {
  return ingot_options_has(training->options, "csv") ||
         ingot_options_has(training->options, "held-out");
}

ingot_status ingot_held_out_name_folds(ingot_folds folds, ingot_arena *arena, const char ***names,
                                       ingot_error *error) {
  INGOT_ALLOCATE(arena, *names, folds.sample_count);
  for (size_t i = 0; i < folds.sample_count; i++)
    INGOT_TRY(ingot_arena_print(arena, &(*names)[i], error, "fold %d", folds.of[i] + 1));
  return INGOT_OK;
}

static ingot_status find_or_add(ingot_table *table, ingot_column column, size_t *index,
                                ingot_error *error) {
  const int found = ingot_table_find(table, column.name);
  *index = found < 0 ? table->column_count : (size_t)found;
  return found < 0 ? ingot_table_add_column(table, column, error) : INGOT_OK;
}

static ingot_status fill(ingot_table *table, size_t first, ingot_subset rows,
                         const ingot_held_out_column *given, ingot_error *error) {
  const char *unit = given->unit ? given->unit : "1";
  const ingot_column column = {.name = given->name,
                               .type = given->numbers ? INGOT_NUMBER : INGOT_TEXT,
                               .unit = given->numbers ? unit : NULL};
  size_t index;
  INGOT_TRY(find_or_add(table, column, &index, error));
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = ingot_subset_at(rows, i);
    if (given->numbers)
      ingot_table_numbers(table, index)[first + i] = given->numbers[row];
    else
      INGOT_TRY(ingot_table_set_text(table, index, first + i,
                                     given->texts ? given->texts[row] : given->text, error));
  }
  return INGOT_OK;
}

static ingot_status fill_fractions(ingot_table *table, size_t first, const ingot_batch *alloys,
                                   ingot_subset rows, ingot_error *error) {
  for (int e = 0; e < alloys->element_count; e++) {
    const ingot_fraction_name name = ingot_fraction_column_name(alloys->elements[e]);
    size_t index;
    INGOT_TRY(find_or_add(table, (ingot_column){.name = name.text, .unit = "1"}, &index, error));
    for (size_t i = 0; i < rows.count; i++)
      ingot_table_numbers(table, index)[first + i] =
          alloys->fractions[ingot_subset_at(rows, i) * alloys->element_count + e];
  }
  for (size_t c = 0; c < table->column_count; c++) {
    if (strncmp(table->columns[c].name, "x_", 2) != 0) continue;
    double *fractions = ingot_table_numbers(table, c);
    for (size_t row = 0; row < table->row_count; row++)
      if (isnan(fractions[row])) fractions[row] = 0;
  }
  return INGOT_OK;
}

ingot_status ingot_held_out_add(ingot_training *training, const ingot_batch *alloys,
                                ingot_subset rows, size_t column_count,
                                const ingot_held_out_column *columns, ingot_error *error) {
  if (!ingot_held_out_wanted(training)) return INGOT_OK;
  ingot_table *table = &training->held_out;
  const size_t first = table->row_count;
  size_t names;
  INGOT_TRY(find_or_add(table, (ingot_column){.name = "alloy", .type = INGOT_TEXT}, &names, error));
  INGOT_TRY(ingot_table_add_rows(table, rows.count, error));
  for (size_t i = 0; i < rows.count; i++) {
    char name[INGOT_NAME_MAX_LENGTH + 1];
    ingot_formula_write(alloys->element_count, alloys->elements,
                        alloys->fractions + ingot_subset_at(rows, i) * alloys->element_count, name);
    INGOT_TRY(ingot_table_set_text(table, names, first + i, name, error));
  }
  for (size_t c = 0; c < column_count; c++) INGOT_TRY(fill(table, first, rows, &columns[c], error));
  return fill_fractions(table, first, alloys, rows, error);
}

static ingot_status store_rows(void *rows, const ingot_workers *workers, ingot_notes *notes,
                               ingot_error *error) {
  (void)notes;
  INGOT_BUFFER(bytes);
  INGOT_TRY(ingot_part_pack(rows, &bytes, error));
  return ingot_store_write(workers->store, (ingot_record){.kind = INGOT_PART}, &bytes, false,
                           error);
}

ingot_status ingot_held_out_write(const ingot_training *training, ingot_error *error) {
  INGOT_SCOPED(ingot_rows_free) ingot_rows rows = {0};
  ingot_table *table = &rows.table;
  INGOT_TRY(ingot_rows_create(&rows, &training->held_out, error));
  for (size_t row = 0; row < training->held_out.row_count; row++)
    INGOT_TRY(ingot_table_append_row(table, &training->held_out, row, error));
  const ingot_held_out_column status = {.name = "status", .text = "ok"};
  INGOT_TRY(fill(table, 0, (ingot_subset){.count = table->row_count}, &status, error));

  INGOT_SCOPED(ingot_notes_free) ingot_notes input = {0};
  INGOT_TRY(ingot_notes_set(&input, "space", error, "table"));
  INGOT_TRY(ingot_notes_set(&input, "trained", error, "%s", training->name));
  INGOT_TRY(ingot_notes_set(&input, "training_sha256", error, "%s", training->identity.hex));
  const ingot_production production = {.input = &input,
                                       .layout = table,
                                       .remarks = "",
                                       .part_count = 1,
                                       .make_parts = store_rows,
                                       .context = &rows};
  const ingot_run_settings settings = {.name = "train",
                                       .command = training->command,
                                       .output = ingot_options_text(training->options, "held-out"),
                                       .force = ingot_options_has(training->options, "force")};
  const ingot_monitor silent = {0};
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  return ingot_run_production(MPI_COMM_SELF, &production, &settings, &silent, &result, error);
}
