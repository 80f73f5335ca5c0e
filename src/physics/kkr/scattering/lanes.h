/* Complex numbers side by side, for *_simd.c files. */
#pragma once

#include "base/vector.h"

#include <complex.h>

enum { LANES = INGOT_DOUBLE_LANES };

/* Aligned, so that no load on the stack straddles two cache lines. */
typedef struct {
  _Alignas(INGOT_VECTOR_BYTES) ingot_doubles re, im;
} lanes;

static inline lanes lanes_of(double complex value) {
  const ingot_doubles zero = {0};
  return (lanes){creal(value) - zero, cimag(value) - zero};
}

/* By members, since a whole struct may be copied in half vectors, which stalls the next load. */
static inline lanes lanes_load(const lanes *source) {
  return (lanes){source->re, source->im};
}

static inline void lanes_store(lanes value, lanes *target) {
  target->re = value.re;
  target->im = value.im;
}

static inline double complex lanes_get(const lanes *a, int lane) {
  return __builtin_complex(a->re[lane], a->im[lane]);
}

static inline void lanes_set(lanes *a, int lane, double complex value) {
  ((double *)&a->re)[lane] = creal(value);
  ((double *)&a->im)[lane] = cimag(value);
}

static inline double complex lanes_total(lanes a) {
  double complex sum = 0;
  for (int lane = 0; lane < LANES; lane++) sum += lanes_get(&a, lane);
  return sum;
}

static inline lanes lanes_add(lanes a, lanes b) {
  return (lanes){a.re + b.re, a.im + b.im};
}

static inline lanes lanes_subtract(lanes a, lanes b) {
  return (lanes){a.re - b.re, a.im - b.im};
}

static inline lanes lanes_scale(double factor, lanes a) {
  return (lanes){factor * a.re, factor * a.im};
}

static inline lanes lanes_weigh(ingot_doubles factor, lanes a) {
  return (lanes){factor * a.re, factor * a.im};
}

static inline lanes lanes_multiply(lanes a, lanes b) {
  return (lanes){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* sum + a b and sum - a b */
static inline lanes lanes_plus_product(lanes sum, lanes a, lanes b) {
  return (lanes){sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}

static inline lanes lanes_minus_product(lanes sum, lanes a, lanes b) {
  return (lanes){sum.re - a.re * b.re + a.im * b.im, sum.im - a.re * b.im - a.im * b.re};
}

static inline lanes lanes_inverse(lanes a) {
  const ingot_doubles scale = 1 / (a.re * a.re + a.im * a.im);
  return (lanes){scale * a.re, -scale * a.im};
}
