#include "methods/describe/sets.h"
#include "methods/phases/model/descriptors.h"

#include <math.h>

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)work;
  (void)variant;
  const ingot_phases_plan *plan = state;
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  for (size_t row = 0; row < batch->count; row++) {
    const double *fractions = batch->fractions + row * batch->element_count;
    double values[INGOT_PHASES_DESCRIPTOR_COUNT];
    double sum = 0;
    ingot_phases_describe(plan, fractions, values);
    for (size_t i = 0; i < INGOT_PHASES_DESCRIPTOR_COUNT; i++)
      sum += ingot_table_numbers(&rows->table, i)[row] = values[i];
    ingot_error lack;
    if (isnan(sum) && ingot_phases_plan_check(plan, fractions, &lack) != INGOT_OK)
      INGOT_TRY(ingot_rows_fail(rows, row, lack.message, error));
  }
  return INGOT_OK;
}

ingot_status ingot_describe_phases(const ingot_options *options, const ingot_space *space,
                                   ingot_evaluator *evaluator, ingot_error *error) {
  INGOT_REQUIRE(!ingot_options_has(options, "recipe"), INGOT_BAD_INPUT,
                "the descriptors of --set phases have one definition, so drop --recipe");
  for (int i = 0; i < INGOT_PHASES_DESCRIPTOR_COUNT; i++) {
    const ingot_phases_name name = ingot_phases_descriptor_name(i);
    const ingot_phases_name label = ingot_phases_descriptor_label(i);
    const ingot_column column = {
        .name = name.text, .unit = ingot_phases_descriptor_unit(i), .label = label.text};
    INGOT_TRY(ingot_table_add_column(&evaluator->layout, column, error));
  }
  const ingot_phases_plan *plan;
  INGOT_TRY(ingot_phases_plan_create(space->element_count, space->elements, &evaluator->arena,
                                     &plan, error));
  evaluator->state = (void *)plan;
  evaluator->evaluate = evaluate;
  return ingot_notes_set(&evaluator->notes, "main_column", error, "valence_electrons_avg");
}
