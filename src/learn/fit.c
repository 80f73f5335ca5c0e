#include "learn/fit.h"

#include "learn/adam.h"

#include <math.h>
#include <string.h>

double ingot_absolute_loss(int width, const float *outputs, const float *targets,
                           const float *weights, float *slopes) {
  float sum = 0;
  for (int at = 0; at < width * INGOT_TILE; at += INGOT_TILE)
    for (int lane = 0; lane < INGOT_TILE; lane++) {
      const float miss = outputs[at + lane] - targets[at + lane];
      slopes[at + lane] = copysignf(weights[lane], miss);
      sum += weights[lane] * fabsf(miss);
    }
  return sum;
}

double ingot_squared_loss(int width, const float *outputs, const float *targets,
                          const float *weights, float *slopes) {
  float sum = 0;
  for (int at = 0; at < width * INGOT_TILE; at += INGOT_TILE)
    for (int lane = 0; lane < INGOT_TILE; lane++) {
      const float miss = outputs[at + lane] - targets[at + lane];
      slopes[at + lane] = 2 * weights[lane] * miss;
      sum += weights[lane] * miss * miss;
    }
  return sum;
}

typedef struct {
  ingot_network *network;
  ingot_loss *loss;
  ingot_simd path;
  size_t tile_count, batch_tiles;
  size_t sample_size; /* floats in a tile of `samples`: inputs, targets, then the weight */
  float *samples, *units, *slopes;
} fitter;

/* Deals the samples into tiles in random order, with weights that sum to about 1 over a batch. */
static ingot_status pack(fitter *f, ingot_matrix inputs, ingot_matrix targets,
                         const double *weights, ingot_random *random, ingot_arena *arena,
                         ingot_error *error) {
  size_t *order;
  f->sample_size = (inputs.columns + targets.columns + 1) * INGOT_TILE;
  INGOT_ALLOCATE(arena, order, inputs.rows);
  INGOT_ALLOCATE(arena, f->samples, f->tile_count * f->sample_size);
  ingot_random_permutation(random, inputs.rows, order);
  double total = 0;
  for (size_t row = 0; row < inputs.rows; row++) total += weights ? weights[row] : 1;
  const double share = (double)f->tile_count / (double)f->batch_tiles / total;
  for (size_t i = 0; i < inputs.rows; i++) {
    float *cell = f->samples + i % f->tile_count * f->sample_size + i / f->tile_count;
    for (size_t j = 0; j < inputs.columns; j++, cell += INGOT_TILE)
      *cell = (float)ingot_matrix_row(inputs, order[i])[j];
    for (size_t j = 0; j < targets.columns; j++, cell += INGOT_TILE)
      *cell = (float)ingot_matrix_row(targets, order[i])[j];
    *cell = (float)(share * (weights ? weights[order[i]] : 1));
  }
  return INGOT_OK;
}

/* Takes a tile of samples forwards and backwards in the batch's place `slot`. */
static double propagate(const fitter *f, size_t tile, size_t slot) {
  const ingot_network *network = f->network;
  const size_t size = ingot_network_tile_size(network);
  const size_t end = ingot_network_output_offset(network);
  const int outputs = network->widths[network->layer_count];
  const float *inputs = f->samples + tile * f->sample_size;
  const float *targets = inputs + network->widths[0] * INGOT_TILE;
  float *units = f->units + slot * size;
  float *slopes = f->slopes + slot * size;
  memcpy(units, inputs, (size_t)(targets - inputs) * sizeof *units);
  INGOT_SIMD_SELECT(ingot_network_forward, f->path)(network, units);
  const double loss =
      f->loss(outputs, units + end, targets, targets + outputs * INGOT_TILE, slopes + end);
  INGOT_SIMD_SELECT(ingot_network_backward, f->path)(network, units, slopes, false);
  return loss;
}

static ingot_status descend(const fitter *f, const ingot_fit_schedule *schedule,
                            ingot_random *random, ingot_arena *arena, ingot_error *error) {
  const size_t count = ingot_network_parameter_count(f->network);
  ingot_adam adam;
  float *gradient;
  size_t *order;
  size_t next = 0;
  INGOT_TRY(ingot_adam_create(arena, count, schedule->amsgrad, &adam, error));
  INGOT_ALLOCATE(arena, gradient, count);
  INGOT_ALLOCATE(arena, order, f->tile_count);
  ingot_gradient_kernel *differentiate = INGOT_SIMD_SELECT(ingot_network_gradient, f->path);
  ingot_adam_kernel *move = INGOT_SIMD_SELECT(ingot_adam_step, f->path);
  for (int step = 0; step < schedule->steps; step++) {
    for (size_t slot = 0; slot < f->batch_tiles; slot++) {
      if (next == 0) ingot_random_permutation(random, f->tile_count, order);
      propagate(f, order[next], slot);
      next = (next + 1) % f->tile_count;
    }
    differentiate(f->network, f->units, f->slopes, f->batch_tiles, gradient);
    const double share = schedule->anneal ? (1 + cos(M_PI * step / schedule->steps)) / 2 : 1;
    move(&adam, f->network->parameters, gradient, (float)(share * schedule->rate),
         schedule->penalty);
  }
  return INGOT_OK;
}

ingot_status ingot_network_fit(ingot_network *network, ingot_matrix inputs, ingot_matrix targets,
                               const double *weights, const ingot_fit_schedule *schedule,
                               ingot_random *random, double *loss, ingot_error *error) {
  INGOT_SCRATCH(arena);
  fitter f = {.network = network,
              .loss = schedule->loss,
              .path = ingot_simd_best(),
              .tile_count = (inputs.rows + INGOT_TILE - 1) / INGOT_TILE,
              .batch_tiles = (size_t)schedule->batch_tiles};
  INGOT_REQUIRE(f.tile_count > 0, INGOT_FAILED, "there is nothing to fit a network to");
  if (f.batch_tiles == 0 || f.batch_tiles > f.tile_count) f.batch_tiles = f.tile_count;
  INGOT_TRY(pack(&f, inputs, targets, weights, random, &arena, error));
  INGOT_ALLOCATE(&arena, f.units, f.batch_tiles * ingot_network_tile_size(network));
  INGOT_ALLOCATE(&arena, f.slopes, f.batch_tiles * ingot_network_tile_size(network));
  INGOT_TRY(descend(&f, schedule, random, &arena, error));
  *loss = 0;
  for (size_t tile = 0; tile < f.tile_count; tile++) *loss += propagate(&f, tile, 0);
  *loss *= (double)f.batch_tiles / (double)f.tile_count;
  INGOT_REQUIRE(isfinite(*loss), INGOT_FAILED, "the fit of a network diverged");
  return INGOT_OK;
}
