/* Products of matrices of lanes, in tiles whose sums stay in registers. For *_simd.c files. */
#pragma once

#include "physics/kkr/scattering/lanes.h"

#include <stdbool.h>

enum { TILE = 2 };

/* Part of a matrix, in any layout. */
typedef struct {
  lanes *corner;
  int down, along;
} lanes_view;

static inline lanes *view_at(lanes_view v, int row, int column) {
  return v.corner + row * v.down + column * v.along;
}

static inline lanes_view view_from(lanes_view v, int row, int column) {
  return (lanes_view){view_at(v, row, column), v.down, v.along};
}

static inline lanes_view view_transposed(lanes_view v) {
  return (lanes_view){v.corner, v.along, v.down};
}

/* A tile of result = (keeps ? result : 0) - left right, where `left` has `depth` columns. */
static inline void view_subtract_product(lanes_view result, bool keeps, lanes_view left,
                                         lanes_view right, int depth) {
  lanes sums[TILE][TILE];
  for (int i = 0; i < TILE; i++)
    for (int j = 0; j < TILE; j++)
      sums[i][j] = keeps ? lanes_load(view_at(result, i, j)) : lanes_of(0);
#pragma GCC unroll 1 /* or the factors would push the sums out of the registers */
  for (int p = 0; p < depth; p++)
    for (int i = 0; i < TILE; i++)
      for (int j = 0; j < TILE; j++)
        sums[i][j] = lanes_minus_product(sums[i][j], *view_at(left, i, p), *view_at(right, p, j));
  for (int i = 0; i < TILE; i++)
    for (int j = 0; j < TILE; j++) lanes_store(sums[i][j], view_at(result, i, j));
}

static inline void view_copy(lanes_view source, int rows, int columns, lanes_view target) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      lanes_store(lanes_load(view_at(source, i, j)), view_at(target, i, j));
}
