/* Builds and inverts m - g(k), one k in each lane. Off the real axis no leading minor comes near
 * zero, so Gauss-Jordan elimination needs no pivoting. */
#include "physics/kkr/scattering/lanes.h"
#include "physics/kkr/scattering/structure_parts.h"
#include "physics/kkr/scattering/symmetric.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 4, ELEMENTS = INGOT_CRYSTAL_MAX_ORBITALS * (INGOT_CRYSTAL_MAX_ORBITALS + 1) / 2 };

/* An element of the upper triangle of a block, and its image g_L'L = (-1)^(l + l') g_LL'. */
typedef struct {
  int upper, lower, term_count;
  double parity;
} element;

/* Rows are one longer than the order, so that columns do not collide in the cache. */
typedef struct {
  const ingot_kkr_structure *s;
  int order, stride, element_count;
  element elements[ELEMENTS];
  lanes *a, *spare;
  ingot_kkr_symmetric symmetric;
} matrix;

static void prepare(const ingot_kkr_structure *s, matrix *x) {
  const ingot_crystal *crystal = s->crystal;
  x->s = s;
  x->a = (lanes *)s->work;
  x->order = crystal->order;
  x->stride = crystal->order + 1;
  x->spare = x->a + x->order * x->stride;
  x->element_count = 0;
  for (int t = 0; t < crystal->gaunt_count; t++) {
    const int to = crystal->gaunt[t].to;
    if (!t || to != crystal->gaunt[t - 1].to) {
      const int i = to / crystal->orbitals;
      const int j = to % crystal->orbitals;
      x->elements[x->element_count++] =
          (element){.upper = i * x->stride + j,
                    .lower = j * x->stride + i,
                    .term_count = 0,
                    .parity = ingot_crystal_harmonics_degree(crystal->gaunt[t].from) % 2 ? -1 : 1};
    }
    x->elements[x->element_count - 1].term_count++;
  }
}

/* D_L of a block is d[2 L], and its derivative d[2 L + 1]. */
static const lanes *constants_of(const ingot_kkr_structure *s, int batch, int from, int to) {
  const size_t pair = (size_t)batch * s->pair_count + s->pair_of[from][to];
  return (const lanes *)s->d + pair * s->harmonic_count * 2;
}

static inline lanes contract(const ingot_crystal_term *terms, int count, const lanes *d) {
  lanes sum = lanes_scale(terms[0].factor, d[2 * terms[0].from]);
  for (int t = 1; t < count; t++)
    sum = lanes_add(sum, lanes_scale(terms[t].factor, d[2 * terms[t].from]));
  return sum;
}

static lanes *block_of(const matrix *x, int from, int to) {
  return x->a + (from * x->stride + to) * x->s->crystal->orbitals;
}

static void assemble(const matrix *x, int batch) {
  const int sites = x->s->crystal->cell.site_count;
  for (int pair = 0; pair < sites * sites; pair++) {
    const lanes *d = constants_of(x->s, batch, pair / sites, pair % sites);
    lanes *block = block_of(x, pair / sites, pair % sites);
    const ingot_crystal_term *terms = x->s->crystal->gaunt;
    for (const element *e = x->elements; e < x->elements + x->element_count; e++) {
      const lanes g = contract(terms, e->term_count, d);
      block[e->upper] = g;
      block[e->lower] = lanes_scale(e->parity, g);
      terms += e->term_count;
    }
  }
}

/* The trace of the matrix times dg/dz. */
static lanes trace_with_slope(const matrix *x, int batch) {
  const int sites = x->s->crystal->cell.site_count;
  lanes trace = lanes_of(0);
  for (int pair = 0; pair < sites * sites; pair++) {
    const lanes *d = constants_of(x->s, batch, pair / sites, pair % sites) + 1;
    const lanes *block = block_of(x, pair % sites, pair / sites);
    const ingot_crystal_term *terms = x->s->crystal->gaunt;
    for (const element *e = x->elements; e < x->elements + x->element_count; e++) {
      const double other = e->upper == e->lower ? 0 : e->parity;
      const lanes both = lanes_add(block[e->lower], lanes_scale(other, block[e->upper]));
      trace = lanes_add(trace, lanes_multiply(both, contract(terms, e->term_count, d)));
      terms += e->term_count;
    }
  }
  return trace;
}

/* Clears `width` pivot columns from a row, and leaves there what the inverse needs. */
static inline void eliminate(const matrix *x, lanes *restrict row, int pivot, int width) {
  const lanes *restrict pivots = x->a + pivot * x->stride;
  const int order = x->order;
  const int stride = x->stride;
  lanes factors[BLOCK];
  for (int p = 0; p < width; p++) {
    factors[p] = row[pivot + p];
    row[pivot + p] = lanes_of(0);
  }
  for (int j = 0; j < order; j++) {
    lanes value = row[j];
    for (int p = 0; p < width; p++)
      value = lanes_minus_product(value, factors[p], pivots[p * stride + j]);
    row[j] = value;
  }
}

/* The same for two rows, which halves the loads where there are registers enough. */
static inline void eliminate_two(const matrix *x, lanes *restrict upper, lanes *restrict lower,
                                 int pivot) {
  const lanes *restrict pivots = x->a + pivot * x->stride;
  const int order = x->order;
  const int stride = x->stride;
  lanes factors[2][BLOCK];
  for (int p = 0; p < BLOCK; p++) {
    factors[0][p] = upper[pivot + p];
    factors[1][p] = lower[pivot + p];
    upper[pivot + p] = lower[pivot + p] = lanes_of(0);
  }
  for (int j = 0; j < order; j++) {
    lanes first = upper[j];
    lanes second = lower[j];
    for (int p = 0; p < BLOCK; p++) {
      first = lanes_minus_product(first, factors[0][p], pivots[p * stride + j]);
      second = lanes_minus_product(second, factors[1][p], pivots[p * stride + j]);
    }
    upper[j] = first;
    lower[j] = second;
  }
}

static void pivot_among(const matrix *x, int pivot, int first, int end) {
  lanes *row = x->a + pivot * x->stride;
  const lanes scale = lanes_inverse(row[pivot]);
  const int order = x->order;
  row[pivot] = lanes_of(1);
  for (int j = 0; j < order; j++) row[j] = lanes_multiply(scale, row[j]);
  for (int i = first; i < end; i++)
    if (i != pivot) eliminate(x, x->a + i * x->stride, pivot, 1);
}

static void invert(const matrix *x, int batch) {
  if (x->symmetric.inversion) {
    INGOT_SIMD_NAME(ingot_kkr_symmetric_invert)(&x->symmetric, batch, x->a, x->spare);
    return;
  }
  int first = 0;
  for (; first + BLOCK <= x->order; first += BLOCK) {
    for (int p = first; p < first + BLOCK; p++) pivot_among(x, p, first, first + BLOCK);
    for (int i = 0; i < x->order; i++) {
      lanes *row = x->a + i * x->stride;
      if (i >= first && i < first + BLOCK) continue;
      if (LANES == 8 && i + 1 < x->order) {
        eliminate_two(x, row, row + x->stride, first);
        i++;
      } else
        eliminate(x, row, first, BLOCK);
    }
  }
  for (; first < x->order; first++) pivot_among(x, first, 0, x->order);
}

/* Where element e of [site][L][L'] lies in the matrix. */
static int place_of(const matrix *x, int e) {
  const int n = x->s->crystal->orbitals;
  const int row = e / n;
  return row * x->stride + row / n * n + e % n;
}

static void copy_lane(const matrix *x, int lane, double sign, double complex *result) {
  for (int i = 0; i < x->order; i++)
    for (int j = 0; j < x->order; j++) *result++ = sign * lanes_get(&x->a[i * x->stride + j], lane);
}

/* The matrix is g - m, so its inverse is -tau. */
void INGOT_SIMD_NAME(ingot_kkr_paths)(ingot_kkr_structure *structure, const double complex *m,
                                      double complex *sums, double complex *paths) {
  const ingot_kkr_structure *s = structure;
  const int size = s->crystal->order * s->crystal->orbitals;
  matrix x;
  prepare(s, &x);
  INGOT_SIMD_NAME(ingot_kkr_symmetric_plan)(s, m, &x.symmetric);
  int places[INGOT_CRYSTAL_MAX_SITES * INGOT_CRYSTAL_MAX_ORBITALS * INGOT_CRYSTAL_MAX_ORBITALS];
  int filled[INGOT_COUNT(places)];
  int filled_count = 0;
  for (int e = 0; e < size; e++) {
    places[e] = place_of(&x, e);
    if (m[e] != 0) filled[filled_count++] = e;
  }
  lanes *kept = x.spare + x.order * x.stride;
  lanes lloyd = lanes_of(0);
  memset(kept, 0, s->kept_count * sizeof *kept);
  for (int first = 0, batch = 0; first < s->count; first += LANES, batch++) {
    assemble(&x, batch);
    for (const int *e = filled; e < filled + filled_count; e++)
      x.a[places[*e]] = lanes_subtract(x.a[places[*e]], lanes_of(m[*e]));
    invert(&x, batch);
    for (int lane = 0; paths && lane < LANES && first + lane < s->count; lane++)
      copy_lane(&x, lane, -1, paths + (size_t)(first + lane) * x.order * x.order);
    if (!sums) continue;
    const ingot_doubles weights = *(const ingot_doubles *)(s->weights + first);
    for (int i = 0; i < s->kept_count; i++)
      kept[i] = lanes_subtract(kept[i], lanes_weigh(weights, x.a[places[s->kept[i]]]));
    const lanes free_green = lanes_subtract(
        lanes_scale(sqrt(4 * M_PI), *constants_of(s, batch, 0, 0)), lanes_of(I * s->kappa));
    const lanes term = lanes_add(lanes_scale(s->crystal->volume / (4 * M_PI), free_green),
                                 trace_with_slope(&x, batch));
    lloyd = lanes_add(lloyd, lanes_weigh(weights, term));
  }
  if (!sums) return;
  memset(sums, 0, size * sizeof *sums);
  for (int i = 0; i < s->kept_count; i++) sums[s->kept[i]] = lanes_total(kept[i]);
  sums[size] = lanes_total(lloyd);
}

void INGOT_SIMD_NAME(ingot_kkr_invert)(ingot_kkr_structure *structure, const double complex *m,
                                       int batch) {
  const int size = structure->crystal->order * structure->crystal->orbitals;
  matrix x;
  prepare(structure, &x);
  assemble(&x, batch);
  for (int e = 0; e < size; e++) {
    if (m[e] == 0) continue;
    lanes *place = &x.a[place_of(&x, e)];
    *place = lanes_subtract(*place, lanes_of(m[e]));
  }
  INGOT_SIMD_NAME(ingot_kkr_symmetric_plan)(structure, m, &x.symmetric);
  invert(&x, batch);
}

void INGOT_SIMD_NAME(ingot_kkr_matrix)(const ingot_kkr_structure *structure, int index,
                                       double complex *result) {
  matrix x;
  prepare(structure, &x);
  assemble(&x, index / LANES);
  copy_lane(&x, index % LANES, 1, result);
}
