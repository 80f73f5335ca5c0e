#include "chem/features.h"
#include "methods/describe/sets.h"

#include <math.h>

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)work;
  (void)variant;
  const ingot_descriptor_plan *plan = state;
  const size_t count = rows->table.column_count;
  INGOT_SCRATCH(scratch);
  double *values;
  INGOT_ALLOCATE(&scratch, values, batch->count * count);
  ingot_descriptors_evaluate(plan, batch, values);
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  for (size_t row = 0; row < batch->count; row++) {
    bool complete = true;
    for (size_t i = 0; i < count; i++) {
      const double value = values[row * count + i];
      ingot_table_numbers(&rows->table, i)[row] = value;
      complete = complete && !isnan(value);
    }
    ingot_error lack;
    if (!complete && ingot_descriptors_check(plan, batch->fractions + row * batch->element_count,
                                             &lack) != INGOT_OK)
      INGOT_TRY(ingot_rows_fail(rows, row, lack.message, error));
  }
  return INGOT_OK;
}

/* H_avg is published, but it means nothing, and no model reads it. */
static bool is_given(ingot_descriptor_variant variant, ingot_descriptor descriptor) {
  return descriptor != INGOT_H_AVG || variant == INGOT_DESCRIPTORS_PUBLISHED;
}

static ingot_column column_of(ingot_descriptor descriptor, const char *name) {
  return (ingot_column){.name = name,
                        .type = INGOT_NUMBER,
                        .unit = ingot_descriptor_unit(descriptor),
                        .label = ingot_descriptor_label(descriptor)};
}

ingot_column ingot_describe_columns[INGOT_DESCRIPTOR_COUNT + 1];

/* Runs when the library is loaded, so that the descriptors' own table is their only description. */
__attribute__((constructor)) static void list_columns(void) {
  static ingot_feature_name names[INGOT_DESCRIPTOR_COUNT];
  ingot_column *next = ingot_describe_columns;
  for (ingot_descriptor d = 0; d < INGOT_DESCRIPTOR_COUNT; d++) {
    names[d] = ingot_feature_name_of(INGOT_DESCRIPTORS_REVISED, d);
    if (is_given(INGOT_DESCRIPTORS_REVISED, d)) *next++ = column_of(d, names[d].text);
  }
}

ingot_status ingot_describe_hardness(const ingot_options *options, const ingot_space *space,
                                     ingot_evaluator *evaluator, ingot_error *error) {
  const bool as_published = ingot_options_whole(options, "recipe") != 0;
  INGOT_TRY(ingot_notes_set(&evaluator->notes, "main_column", error, "VEC"));
  const ingot_descriptor_variant variant =
      as_published ? INGOT_DESCRIPTORS_PUBLISHED : INGOT_DESCRIPTORS_REVISED;
  ingot_descriptor descriptors[INGOT_DESCRIPTOR_COUNT];
  int count = 0;
  for (ingot_descriptor d = 0; d < INGOT_DESCRIPTOR_COUNT; d++) {
    if (!is_given(variant, d)) continue;
    const ingot_feature_name name = ingot_feature_name_of(variant, d);
    INGOT_TRY(ingot_table_add_column(&evaluator->layout, column_of(d, name.text), error));
    descriptors[count++] = d;
  }
  const ingot_descriptor_plan *plan;
  INGOT_TRY(ingot_descriptor_plan_create(variant, space->element_count, space->elements, count,
                                         descriptors, &evaluator->arena, &plan, error));
  evaluator->state = (void *)plan;
  evaluator->evaluate = evaluate;
  return INGOT_OK;
}
