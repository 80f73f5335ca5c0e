#include "learn/ensemble.h"

#include <string.h>

size_t ingot_tile_pack(ingot_matrix inputs, size_t first, float *tile) {
  const size_t count = inputs.rows - first < INGOT_TILE ? inputs.rows - first : INGOT_TILE;
  for (size_t lane = 0; lane < INGOT_TILE; lane++)
    for (size_t j = 0; j < inputs.columns; j++)
      tile[j * INGOT_TILE + lane] =
          lane < count ? (float)ingot_matrix_row(inputs, first + lane)[j] : 0;
  return count;
}

typedef struct {
  ingot_simd path;
  float *inputs, *units, *slopes;
  double *sums; /* [1 + column][INGOT_TILE]: the outputs, then their derivatives if wanted */
} workspace;

static void add_lanes(double *sums, const float *values) {
  for (int lane = 0; lane < INGOT_TILE; lane++) sums[lane] += values[lane];
}

static void add_member(const ingot_member *member, const workspace *work) {
  const ingot_network *network = &member->network;
  const size_t end = ingot_network_output_offset(network);
  for (int i = 0; i < network->widths[0]; i++)
    memcpy(work->units + i * INGOT_TILE, work->inputs + member->columns[i] * INGOT_TILE,
           INGOT_TILE * sizeof(float));
  INGOT_SIMD_SELECT(ingot_network_forward, work->path)(network, work->units);
  add_lanes(work->sums, work->units + end);
  if (!work->slopes) return;
  for (int lane = 0; lane < INGOT_TILE; lane++) work->slopes[end + lane] = 1;
  INGOT_SIMD_SELECT(ingot_network_backward, work->path)(network, work->units, work->slopes, true);
  for (int i = 0; i < network->widths[0]; i++)
    add_lanes(work->sums + (1 + member->columns[i]) * INGOT_TILE, work->slopes + i * INGOT_TILE);
}

ingot_status ingot_ensemble_predict(ingot_ensemble ensemble, ingot_simd path, ingot_matrix inputs,
                                    double *means, double *gradients, ingot_error *error) {
  INGOT_SCRATCH(arena);
  workspace work = {.path = path};
  size_t largest = 0;
  for (size_t m = 0; m < ensemble.count; m++) {
    const size_t size = ingot_network_tile_size(&ensemble.members[m].network);
    largest = size > largest ? size : largest;
  }
  const size_t sum_count = (1 + (gradients ? inputs.columns : 0)) * INGOT_TILE;
  INGOT_ALLOCATE(&arena, work.inputs, inputs.columns * INGOT_TILE);
  INGOT_ALLOCATE(&arena, work.units, largest);
  INGOT_ALLOCATE(&arena, work.sums, sum_count);
  if (gradients) INGOT_ALLOCATE(&arena, work.slopes, largest);

  for (size_t first = 0; first < inputs.rows; first += INGOT_TILE) {
    const size_t count = ingot_tile_pack(inputs, first, work.inputs);
    memset(work.sums, 0, sum_count * sizeof *work.sums);
    for (size_t m = 0; m < ensemble.count; m++) add_member(&ensemble.members[m], &work);
    for (size_t lane = 0; lane < count; lane++) {
      means[first + lane] = work.sums[lane] / (double)ensemble.count;
      for (size_t j = 0; gradients && j < inputs.columns; j++)
        gradients[(first + lane) * inputs.columns + j] =
            work.sums[(1 + j) * INGOT_TILE + lane] / (double)ensemble.count;
    }
  }
  return INGOT_OK;
}
