#include "learn/matrix.h"

#include <math.h>

bool ingot_matrix_row_is_finite(ingot_matrix matrix, size_t row) {
  for (size_t j = 0; j < matrix.columns; j++)
    if (!isfinite(ingot_matrix_row(matrix, row)[j])) return false;
  return true;
}

ingot_status ingot_matrix_create(ingot_arena *arena, size_t rows, size_t columns,
                                 ingot_matrix *matrix, ingot_error *error) {
  *matrix = (ingot_matrix){.rows = rows, .columns = columns, .values = NULL};
  INGOT_ALLOCATE(arena, matrix->values, rows * columns);
  return INGOT_OK;
}

ingot_status ingot_matrix_select(ingot_matrix matrix, ingot_subset rows, ingot_subset columns,
                                 ingot_arena *arena, ingot_matrix *part, ingot_error *error) {
  INGOT_TRY(ingot_matrix_create(arena, rows.count, columns.count, part, error));
  for (size_t i = 0; i < rows.count; i++) {
    const double *row = ingot_matrix_row(matrix, ingot_subset_at(rows, i));
    for (size_t j = 0; j < columns.count; j++)
      ingot_matrix_row(*part, i)[j] = row[ingot_subset_at(columns, j)];
  }
  return INGOT_OK;
}

ingot_status ingot_matrix_copy(ingot_matrix matrix, ingot_arena *arena, ingot_matrix *copy,
                               ingot_error *error) {
  return ingot_matrix_select(matrix, (ingot_subset){.count = matrix.rows},
                             (ingot_subset){.count = matrix.columns}, arena, copy, error);
}

ingot_status ingot_scaling_fit(ingot_matrix matrix, ingot_scaling_kind kind, ingot_arena *arena,
                               ingot_scaling *scaling, ingot_error *error) {
  INGOT_ALLOCATE(arena, scaling->offsets, matrix.columns);
  INGOT_ALLOCATE(arena, scaling->scales, matrix.columns);
  for (size_t j = 0; j < matrix.columns; j++) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < matrix.rows; i++) {
      const double value = ingot_matrix_row(matrix, i)[j];
      lowest = fmin(lowest, value);
      highest = fmax(highest, value);
      mean += value / (double)matrix.rows;
    }
    for (size_t i = 0; i < matrix.rows; i++)
      variance += pow(ingot_matrix_row(matrix, i)[j] - mean, 2) / (double)matrix.rows;
    /* A spread that is only rounding would be blown up into a signal. */
    const bool constant = !(highest - lowest > 1e-7 * fmax(fabs(lowest), fabs(highest)));
    scaling->offsets[j] = kind == INGOT_MIN_MAX ? lowest : mean;
    scaling->scales[j] = constant ? 1 : kind == INGOT_MIN_MAX ? highest - lowest : sqrt(variance);
  }
  return INGOT_OK;
}

void ingot_scaling_apply(ingot_scaling scaling, ingot_matrix matrix) {
  for (size_t i = 0; i < matrix.rows; i++) {
    double *row = ingot_matrix_row(matrix, i);
    for (size_t j = 0; j < matrix.columns; j++)
      row[j] = (row[j] - scaling.offsets[j]) / scaling.scales[j];
  }
}
