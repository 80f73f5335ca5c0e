/* Samples by inputs, and the few things that every learner does to them. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
  size_t rows, columns;
  double *values; /* borrowed; [row][column] */
} ingot_matrix;

static inline double *ingot_matrix_row(ingot_matrix matrix, size_t row) {
  return matrix.values + row * matrix.columns;
}

bool ingot_matrix_row_is_finite(ingot_matrix matrix, size_t row);

ingot_status ingot_matrix_create(ingot_arena *arena, size_t rows, size_t columns,
                                 ingot_matrix *matrix, ingot_error *error);

/* A list of rows or columns. Without `indices` it is the first `count`. */
typedef struct {
  size_t count;
  const size_t *indices;
} ingot_subset;

static inline size_t ingot_subset_at(ingot_subset subset, size_t i) {
  return subset.indices ? subset.indices[i] : i;
}

ingot_status ingot_matrix_select(ingot_matrix matrix, ingot_subset rows, ingot_subset columns,
                                 ingot_arena *arena, ingot_matrix *part, ingot_error *error);
ingot_status ingot_matrix_copy(ingot_matrix matrix, ingot_arena *arena, ingot_matrix *copy,
                               ingot_error *error);

/* Maps each column's x to (x - offset) / scale. A constant column has scale 1. */
typedef struct {
  double *offsets, *scales;
} ingot_scaling;

typedef enum { INGOT_MIN_MAX, INGOT_STANDARD } ingot_scaling_kind;

ingot_status ingot_scaling_fit(ingot_matrix matrix, ingot_scaling_kind kind, ingot_arena *arena,
                               ingot_scaling *scaling, ingot_error *error);
void ingot_scaling_apply(ingot_scaling scaling, ingot_matrix matrix);
