/* The sums of tails.h, with one k in each lane. */
#include "physics/kkr/scattering/structure_parts.h"
#include "physics/kkr/scattering/tails.h"
#include "physics/kkr/scattering/tiles.h"

#include <string.h>

_Static_assert((int)TILE == INGOT_KKR_TAILS_BLOCK, "the columns need room for a whole tile");

/* Each is [h][order], for the orbitals h of one site. */
typedef struct {
  lanes *outward;   /* g from h to every scatterer */
  lanes *inward;    /* g from every scatterer to h */
  lanes *scattered; /* tau outward */
} columns;

/* D_L of a block is d[2 L]. */
static const lanes *constants_of(const ingot_kkr_structure *s, int batch, int row, int column) {
  const size_t pair = (size_t)batch * s->pair_count + s->pair_of[row][column];
  return (const lanes *)s->d + pair * s->harmonic_count * 2;
}

/* Sets block[h][l] to g_lh of these constants. The terms are ordered by h and l. */
static void assemble(const ingot_kkr_tails *tails, const lanes *d, lanes *block) {
  const ingot_crystal *crystal = tails->structure->crystal;
  const ingot_crystal_term *term = tails->low_terms;
  const ingot_crystal_term *end = term + tails->low_term_count;
  for (int h = 0, e = 0; h < tails->high_count; h++)
    for (int i = 0; i < crystal->orbitals; i++, e++) {
      lanes sum = lanes_of(0);
      for (; term < end && term->to == e; term++)
        sum = lanes_add(sum, lanes_scale(term->factor, d[2 * term->from]));
      block[h * crystal->order + i] = sum;
    }
}

/* Within a block g_hl = (-1)^(l + h) g_lh. `from` may be `to`. */
static void transpose(const ingot_kkr_tails *tails, const lanes *from, lanes *to) {
  const ingot_crystal *crystal = tails->structure->crystal;
  for (int h = 0; h < tails->high_count; h++) {
    const int degree = ingot_crystal_harmonics_degree(crystal->orbitals + h);
    for (int l = 0; l <= crystal->lmax; l++)
      for (int i = h * crystal->order + l * l; i < h * crystal->order + (l + 1) * (l + 1); i++)
        to[i] = lanes_scale((degree + l) % 2 ? -1 : 1, from[i]);
  }
}

static void fill_propagators(const ingot_kkr_tails *tails, int batch, int site, const columns *x) {
  const ingot_kkr_structure *s = tails->structure;
  for (int other = 0; other < s->crystal->cell.site_count; other++) {
    lanes *outward = x->outward + other * s->crystal->orbitals;
    lanes *inward = x->inward + other * s->crystal->orbitals;
    assemble(tails, constants_of(s, batch, other, site), outward);
    if (other != site) assemble(tails, constants_of(s, batch, site, other), inward);
    transpose(tails, other == site ? outward : inward, inward);
  }
}

/* The structure's work holds -tau. With an odd order, the last tile overlaps the one before. */
static void scatter(const ingot_kkr_tails *tails, const columns *x) {
  const int order = tails->structure->crystal->order;
  const lanes_view minus_tau = {(lanes *)tails->structure->work, order + 1, 1};
  const lanes_view outward = {x->outward, 1, order};
  const lanes_view scattered = {x->scattered, 1, order};
  for (int next = 0; next < order; next += TILE) {
    const int i = next + TILE <= order ? next : order - TILE;
    for (int h = 0; h < tails->high_count; h += TILE)
      view_subtract_product(view_from(scattered, i, h), false, view_from(minus_tau, i, 0),
                            view_from(outward, 0, h), order);
  }
}

/* In several partial sums, since each addition would wait for the one before. */
static lanes dot(const lanes *left, const lanes *right, int count) {
  enum { CHAINS = 4 };
  lanes sums[CHAINS];
  int i = 0;
  for (int c = 0; c < CHAINS; c++) sums[c] = lanes_of(0);
  for (; i + CHAINS <= count; i += CHAINS)
    for (int c = 0; c < CHAINS; c++)
      sums[c] = lanes_plus_product(sums[c], left[i + c], right[i + c]);
  for (; i < count; i++) sums[0] = lanes_plus_product(sums[0], left[i], right[i]);
  return lanes_add(lanes_add(sums[0], sums[1]), lanes_add(sums[2], sums[3]));
}

static void accumulate(const ingot_kkr_tails *tails, int site, ingot_doubles weights,
                       const columns *x) {
  const int order = tails->structure->crystal->order;
  const int n = tails->structure->crystal->orbitals;
  lanes *sum = (lanes *)tails->sums + site * tails->size;
  for (int h = 0; h < tails->high_count; h++)
    for (int i = 0; i < n; i++, sum++)
      *sum = lanes_add(*sum, lanes_weigh(weights, x->scattered[h * order + site * n + i]));
  for (int p = 0; p < tails->pair_count; p++, sum++) {
    const lanes *left = x->inward + (tails->pairs[p].first - n) * order;
    const lanes *right = x->scattered + (tails->pairs[p].second - n) * order;
    *sum = lanes_add(*sum, lanes_weigh(weights, dot(left, right, order)));
  }
}

void INGOT_SIMD_NAME(ingot_kkr_tails_add)(ingot_kkr_tails *tails, const double complex *m) {
  ingot_kkr_structure *s = tails->structure;
  const int sites = s->crystal->cell.site_count;
  const int room = (tails->high_count + TILE) * s->crystal->order;
  lanes *work = (lanes *)tails->work;
  const columns x = {.outward = work, .inward = work + room, .scattered = work + 2 * room};
  lanes *constants = (lanes *)tails->sums + sites * tails->size;
  for (int first = 0, batch = 0; first < s->count; first += LANES, batch++) {
    const ingot_doubles weights = *(const ingot_doubles *)(s->weights + first);
    const lanes *d = constants_of(s, batch, 0, 0);
    for (int i = 0; i < s->harmonic_count; i++)
      constants[i] = lanes_add(constants[i], lanes_weigh(weights, d[2 * i]));
    INGOT_SIMD_NAME(ingot_kkr_invert)(s, m, batch);
    for (int site = 0; site < sites; site++) {
      fill_propagators(tails, batch, site, &x);
      scatter(tails, &x);
      accumulate(tails, site, weights, &x);
    }
  }
}

void INGOT_SIMD_NAME(ingot_kkr_tails_total)(ingot_kkr_tails *tails, double complex *sums,
                                            double complex *constants) {
  const ingot_kkr_structure *s = tails->structure;
  const int size = s->crystal->cell.site_count * tails->size;
  lanes *held = (lanes *)tails->sums;
  for (int i = 0; i < size; i++) sums[i] = lanes_total(held[i]);
  for (int i = 0; i < s->harmonic_count; i++) constants[i] = lanes_total(held[size + i]);
  memset(held, 0, (size + s->harmonic_count) * sizeof *held);
}
