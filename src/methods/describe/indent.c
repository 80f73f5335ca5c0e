#include "methods/describe/sets.h"
#include "methods/indent/model/descriptors.h"

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)state;
  (void)work;
  (void)variant;
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  for (size_t row = 0; row < batch->count; row++) {
    double values[INGOT_INDENT_DESCRIPTORS];
    ingot_error lack;
    if (ingot_indent_describe(batch, row, values, &lack) != INGOT_OK) {
      INGOT_TRY(ingot_rows_fail(rows, row, lack.message, error));
      continue;
    }
    for (size_t i = 0; i < INGOT_INDENT_DESCRIPTORS; i++)
      ingot_table_numbers(&rows->table, i)[row] = values[i];
  }
  return INGOT_OK;
}

ingot_status ingot_describe_indent(const ingot_options *options, const ingot_space *space,
                                   ingot_evaluator *evaluator, ingot_error *error) {
  (void)space;
  INGOT_REQUIRE(!ingot_options_has(options, "recipe"), INGOT_BAD_INPUT,
                "--recipe does not apply to --set indent");
  for (int i = 0; i < INGOT_INDENT_DESCRIPTORS; i++) {
    const ingot_indent_label label = ingot_indent_descriptor_label(i);
    INGOT_TRY(ingot_table_add_column(
        &evaluator->layout,
        (ingot_column){.name = label.name, .unit = label.unit, .label = label.words}, error));
  }
  evaluator->evaluate = evaluate;
  return ingot_notes_set(&evaluator->notes, "main_column", error, "cohesive_energy_mean");
}
