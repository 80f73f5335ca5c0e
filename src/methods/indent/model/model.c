#include "methods/indent/model/model.h"

#include <math.h>

void ingot_indent_model_free(ingot_indent_model *model) {
  ingot_notes_free(&model->notes);
  ingot_arena_free(&model->arena);
  *model = (ingot_indent_model){0};
}

ingot_status ingot_indent_predict(const ingot_indent_model *model, const ingot_batch *batch,
                                  size_t load_count, const double *loads,
                                  ingot_predictions predictions, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_predictions p = predictions;
  const size_t count = batch->count * load_count;
  size_t *compound_of, *level_of;
  bool *described;
  INGOT_ALLOCATE(&scratch, compound_of, count);
  INGOT_ALLOCATE(&scratch, level_of, count);
  INGOT_ALLOCATE(&scratch, described, batch->count);
  ingot_indent_points points = {
      .count = count,
      .compound_of = compound_of,
      .level_of = level_of,
      .levels = {.rows = load_count, .columns = 1, .values = (double *)loads}};
  INGOT_TRY(ingot_matrix_create(&scratch, batch->count, INGOT_INDENT_DESCRIPTORS, &points.compounds,
                                error));
  for (size_t c = 0; c < batch->count; c++)
    described[c] = ingot_indent_describe(batch, c, ingot_matrix_row(points.compounds, c),
                                         &(ingot_error){0}) == INGOT_OK;
  for (size_t i = 0; i < count; i++) {
    compound_of[i] = i / load_count;
    level_of[i] = i % load_count;
  }
  INGOT_TRY(ingot_indent_process_predict(&model->process, &points, p.values, p.distances, error));
  for (size_t i = 0; i < count; i++) {
    const double load = loads[level_of[i]];
    if (!described[compound_of[i]] || p.values[i] <= INGOT_INDENT_FLOOR) p.values[i] = NAN;
    ingot_trust_judge(&model->trust, batch, compound_of[i], p, i);
    p.in_domain[i] *= load >= model->loads.least && load <= model->loads.greatest;
  }
  return INGOT_OK;
}
