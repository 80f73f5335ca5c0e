/* The `evaluate` of a method whose alloys each take milliseconds, may fail, and give one row. */
#pragma once

#include "run/evaluator.h"

typedef struct {
  /* Leaves the answer in the state. An error is the reason why this alloy has no result. */
  ingot_status (*compute)(void *state, const ingot_work *work, const ingot_batch *batch,
                          size_t point, ingot_error *error);
  /* Puts that answer into a new row. An error ends the run. */
  ingot_status (*write)(void *state, const ingot_batch *batch, ingot_table *table, size_t row,
                        ingot_error *error);
} ingot_row_maker;

/* Polls before each alloy. */
ingot_status ingot_rows_one_by_one(const ingot_row_maker *maker, void *state,
                                   const ingot_work *work, const ingot_batch *batch,
                                   ingot_rows *rows, ingot_error *error);
