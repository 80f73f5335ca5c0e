#include "methods/indent/model/data.h"

#include "supervised/validation.h"

#include <math.h>

static const double composition_steps = 1e4; /* fractions that round alike are one compound */

ingot_status ingot_indent_data_create(size_t count, const ingot_indent_record *records,
                                      ingot_arena *arena, ingot_indent_data *data,
                                      ingot_error *error) {
  *data = (ingot_indent_data){.count = count, .records = records};
  INGOT_ALLOCATE(arena, data->loads, count);
  INGOT_ALLOCATE(arena, data->hv, count);
  INGOT_ALLOCATE(arena, data->composition_keys, count);
  INGOT_ALLOCATE(arena, data->system_keys, count);
  INGOT_SCRATCH(scratch);
  ingot_composition *compositions;
  INGOT_ALLOCATE(&scratch, compositions, count);
  for (size_t i = 0; i < count; i++) compositions[i] = records[i].composition;
  INGOT_TRY(ingot_labelled_batch(count, compositions, arena, &data->alloys, error));
  for (size_t i = 0; i < count; i++) {
    data->loads[i] = records[i].load;
    data->hv[i] = records[i].hv;
    data->composition_keys[i] = ingot_alloy_key(&data->alloys, i, composition_steps);
    data->system_keys[i] = ingot_alloy_key(&data->alloys, i, 0);
  }
  INGOT_TRY(ingot_keys_number(count, data->composition_keys, arena, &data->compound_of,
                              &data->first_rows, error));
  INGOT_TRY(ingot_matrix_create(arena, data->first_rows.count, INGOT_INDENT_DESCRIPTORS,
                                &data->descriptors, error));
  for (size_t c = 0; c < data->first_rows.count; c++) {
    const ingot_batch one =
        ingot_composition_batch(&records[data->first_rows.indices[c]].composition);
    double *values = ingot_matrix_row(data->descriptors, c);
    INGOT_TRY(ingot_indent_describe(&one, 0, values, error));
    /* As the model file keeps them, so that its weights fit them exactly. */
    for (int j = 0; j < INGOT_INDENT_DESCRIPTORS; j++) values[j] = (float)values[j];
  }
  return INGOT_OK;
}
