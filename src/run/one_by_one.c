#include "run/one_by_one.h"

ingot_status ingot_rows_one_by_one(const ingot_row_maker *maker, void *state,
                                   const ingot_work *work, const ingot_batch *batch,
                                   ingot_rows *rows, ingot_error *error) {
  for (size_t point = 0; point < batch->count; point++) {
    INGOT_TRY(ingot_poll(&work->poller, error));
    size_t row;
    INGOT_TRY(ingot_rows_add(rows, point, &row, error));
    ingot_error why;
    if (maker->compute(state, work, batch, point, &why) == INGOT_OK)
      INGOT_TRY(maker->write(state, batch, &rows->table, row, error));
    else
      INGOT_TRY(ingot_rows_fail(rows, row, why.message, error));
  }
  return INGOT_OK;
}
