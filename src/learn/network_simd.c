/* A layer's products, bias and activation are fused: a block of ROWS units by VECTORS vectors of
 * samples stays in registers from its first product to its only store. */
#include "learn/network.h"

#include "base/vector.h"

#include <math.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum {
  TILE_VECTORS = INGOT_TILE / INGOT_FLOAT_LANES,
  ROWS = 5,
  VECTORS = INGOT_VECTOR_BYTES == 64 ? 4 : 2, /* AVX-512 has 32 registers, the others 16 */
  SQUARE = INGOT_VECTOR_BYTES == 64 ? 4 : 3
};

INLINE ingot_floats broadcast(float value) {
  return value - (ingot_floats){0};
}

#if defined(__AVX512F__)
#define larger _mm512_max_ps
#define smaller _mm512_min_ps
#define square_root _mm512_sqrt_ps
#elif defined(__AVX2__)
#define larger _mm256_max_ps
#define smaller _mm256_min_ps
#define square_root _mm256_sqrt_ps
#else
INLINE ingot_floats choose(ingot_ints mask, ingot_floats yes, ingot_floats no) {
  return (ingot_floats)((mask & (ingot_ints)yes) | (~mask & (ingot_ints)no));
}
INLINE ingot_floats larger(ingot_floats a, ingot_floats b) {
  return choose(a > b, a, b);
}
INLINE ingot_floats smaller(ingot_floats a, ingot_floats b) {
  return choose(a < b, a, b);
}
INLINE ingot_floats square_root(ingot_floats a) {
  return (ingot_floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}
#endif

/* 1 / (1 + 2^t) with t = -z log2(e) = n + f. Adding 1.5 * 2^23 rounds t to n and leaves n in the
 * low bits; a quintic gives 2^f to 2e-7, and n goes into its exponent. */
INLINE ingot_floats sigmoid(ingot_floats z) {
  typedef uint32_t bits __attribute__((vector_size(INGOT_VECTOR_BYTES)));
  const float rounder = 0x1.8p23f;
  const float limit = 30;
  const ingot_floats t = smaller(larger(z * -(float)M_LOG2E, broadcast(-limit)), broadcast(limit));
  const ingot_floats shifted = t + rounder;
  const ingot_floats f = t - (shifted - rounder);
  ingot_floats power = f * .00132647272f + .00967151299f;
  power = power * f + .0555073374f;
  power = power * f + .240222420f;
  power = power * f + .693147003f;
  power = power * f + 1;
  return 1 / (1 + (ingot_floats)((bits)power + ((bits)shifted << 23)));
}

INLINE ingot_floats activate(ingot_activation activation, ingot_floats z) {
  switch (activation) {
  case INGOT_SIGMOID:
    return sigmoid(z);
  case INGOT_RELU:
    return larger(z, broadcast(0));
  case INGOT_SQUAREPLUS:
    return .5f * (z + square_root(z * z + .25f));
  default:
    return z;
  }
}

/* `slope` times the activation's derivative, which follows from its value `a`. */
INLINE ingot_floats chain(ingot_activation activation, ingot_floats a, ingot_floats slope) {
  switch (activation) {
  case INGOT_SIGMOID:
    return slope * a * (1 - a);
  case INGOT_RELU:
    return (ingot_floats)((a > 0) & (ingot_ints)slope);
  case INGOT_SQUAREPLUS:
    return slope * a * a / (a * a + .0625f);
  default:
    return slope;
  }
}

/* to[row] = sum over k of weights[row * row_stride + k * stride] from[k], and then the activation
 * (forwards, with biases) or its derivative at `values` (backwards). */
typedef struct {
  const float *weights, *biases;
  int rows, depth, row_stride, stride;
  const ingot_floats *from, *values;
  ingot_floats *to;
} product;

INLINE void multiply_block(const product *p, ingot_activation activation, bool forwards, int first,
                           int rows, int column) {
  ingot_floats sums[ROWS][VECTORS];
  UNROLLED for (int row = 0; row < rows; row++) {
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      sums[row][v] = broadcast(forwards ? p->biases[first + row] : 0);
    }
  }
  const float *weights = p->weights + first * p->row_stride;
  const ingot_floats *from = p->from + column;
  for (int k = 0; k < p->depth; k++, weights += p->stride, from += TILE_VECTORS) {
    UNROLLED for (int row = 0; row < rows; row++) {
      const float weight = weights[row * p->row_stride];
      UNROLLED for (int v = 0; v < VECTORS; v++) sums[row][v] += weight * from[v];
    }
  }
  UNROLLED for (int row = 0; row < rows; row++) {
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      const int at = (first + row) * TILE_VECTORS + column + v;
      p->to[at] = forwards ? activate(activation, sums[row][v])
                           : chain(activation, p->values[at], sums[row][v]);
    }
  }
}

INLINE void multiply_with(const product *p, ingot_activation activation, bool forwards) {
  for (int column = 0; column < TILE_VECTORS; column += VECTORS) {
    int row = 0;
    for (; row + ROWS <= p->rows; row += ROWS)
      multiply_block(p, activation, forwards, row, ROWS, column);
    for (; row < p->rows; row++) multiply_block(p, activation, forwards, row, 1, column);
  }
}

/* Gives each activation its own copy of the loops. */
INLINE void multiply(const product *p, ingot_activation activation, bool forwards) {
  if (activation == INGOT_SIGMOID)
    multiply_with(p, INGOT_SIGMOID, forwards);
  else if (activation == INGOT_RELU)
    multiply_with(p, INGOT_RELU, forwards);
  else if (activation == INGOT_SQUAREPLUS)
    multiply_with(p, INGOT_SQUAREPLUS, forwards);
  else
    multiply_with(p, INGOT_LINEAR, forwards);
}

void INGOT_SIMD_NAME(ingot_network_forward)(const ingot_network *network, float *units) {
  const float *weights = network->parameters;
  ingot_floats *from = (ingot_floats *)units;
  for (int layer = 0; layer < network->layer_count; layer++) {
    const int inputs = network->widths[layer];
    const int outputs = network->widths[layer + 1];
    ingot_floats *to = from + inputs * TILE_VECTORS;
    const product p = {.weights = weights,
                       .biases = weights + inputs * outputs,
                       .rows = outputs,
                       .depth = inputs,
                       .row_stride = inputs,
                       .stride = 1,
                       .from = from,
                       .values = NULL,
                       .to = to};
    multiply(&p, network->activations[layer], true);
    weights += (inputs + 1) * outputs;
    from = to;
  }
}

void INGOT_SIMD_NAME(ingot_network_backward)(const ingot_network *network, const float *units,
                                             float *slopes, bool to_inputs) {
  const int last = network->layer_count - 1;
  const size_t offset = ingot_network_output_offset(network);
  const ingot_floats *values = (const ingot_floats *)(units + offset);
  ingot_floats *from = (ingot_floats *)(slopes + offset);
  for (int i = 0; i < network->widths[last + 1] * TILE_VECTORS; i++)
    from[i] = chain(network->activations[last], values[i], from[i]);

  const float *weights = network->parameters + ingot_network_parameter_count(network);
  for (int layer = last; layer >= (to_inputs ? 0 : 1); layer--) {
    const int inputs = network->widths[layer];
    const int outputs = network->widths[layer + 1];
    ingot_floats *to = from - inputs * TILE_VECTORS;
    weights -= (inputs + 1) * outputs;
    values -= inputs * TILE_VECTORS;
    const product p = {.weights = weights,
                       .biases = NULL,
                       .rows = inputs,
                       .depth = outputs,
                       .row_stride = 1,
                       .stride = inputs,
                       .from = from,
                       .values = values,
                       .to = to};
    multiply(&p, layer ? network->activations[layer - 1] : INGOT_LINEAR, false);
    from = to;
  }
}

INLINE float sum_of_lanes(ingot_floats vector) {
  typedef float quad __attribute__((vector_size(16)));
  quad quads[INGOT_FLOAT_LANES / 4];
  memcpy(quads, &vector, sizeof quads);
  for (int half = INGOT_FLOAT_LANES / 8; half; half /= 2)
    for (int i = 0; i < half; i++) quads[i] += quads[i + half];
  const quad pairs = quads[0] + (quad){quads[0][2], quads[0][3], quads[0][2], quads[0][3]};
  return pairs[0] + pairs[1];
}

/* One layer's inputs and slopes in tiles that lie `stride` vectors apart. */
typedef struct {
  const ingot_floats *values, *slopes;
  int inputs, outputs;
  size_t stride, tile_count;
} layer_tiles;

/* A square of the weights' gradient. At the edges the last row or column is done again. */
INLINE void correlate_block(const layer_tiles *l, int output, int input, float *gradient) {
  ingot_floats sums[SQUARE][SQUARE] = {0};
  int rows[SQUARE], columns[SQUARE];
  UNROLLED for (int i = 0; i < SQUARE; i++) {
    rows[i] = output + i < l->outputs ? output + i : l->outputs - 1;
    columns[i] = input + i < l->inputs ? input + i : l->inputs - 1;
  }
  for (size_t tile = 0; tile < l->tile_count; tile++)
    for (size_t at = tile * l->stride; at < tile * l->stride + TILE_VECTORS; at++) {
      UNROLLED for (int i = 0; i < SQUARE; i++) {
        const ingot_floats slope = l->slopes[at + rows[i] * TILE_VECTORS];
        UNROLLED for (int j = 0; j < SQUARE; j++) {
          sums[i][j] += slope * l->values[at + columns[j] * TILE_VECTORS];
        }
      }
    }
  UNROLLED for (int i = 0; i < SQUARE; i++) {
    UNROLLED for (int j = 0; j < SQUARE; j++) {
      gradient[rows[i] * l->inputs + columns[j]] = sum_of_lanes(sums[i][j]);
    }
  }
}

void INGOT_SIMD_NAME(ingot_network_gradient)(const ingot_network *network, const float *units,
                                             const float *slopes, size_t tile_count,
                                             float *gradient) {
  layer_tiles l = {.values = (const ingot_floats *)units,
                   .slopes = (const ingot_floats *)slopes,
                   .stride = ingot_network_tile_size(network) / INGOT_FLOAT_LANES,
                   .tile_count = tile_count};
  for (int layer = 0; layer < network->layer_count; layer++) {
    l.inputs = network->widths[layer];
    l.outputs = network->widths[layer + 1];
    l.slopes += l.inputs * TILE_VECTORS;
    for (int output = 0; output < l.outputs; output += SQUARE)
      for (int input = 0; input < l.inputs; input += SQUARE)
        correlate_block(&l, output, input, gradient);
    gradient += l.inputs * l.outputs;
    for (int output = 0; output < l.outputs; output++) {
      ingot_floats sum = {0};
      for (size_t tile = 0; tile < tile_count; tile++)
        for (int v = 0; v < TILE_VECTORS; v++)
          sum += l.slopes[tile * l.stride + output * TILE_VECTORS + v];
      *gradient++ = sum_of_lanes(sum);
    }
    l.values += l.inputs * TILE_VECTORS;
  }
}
