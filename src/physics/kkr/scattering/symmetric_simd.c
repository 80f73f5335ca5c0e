/* The sweep operator (Goodnight, Am. Stat. 33, 149) on the lower triangle of a symmetric S. With
 * the pivot block B and the rest C of its columns, a step is
 *
 *   S -= C B^-1 C^T,     C = C B^-1,     B = -B^-1,
 *
 * and all steps together leave -1 / S. An orbital and its image share a pivot block, so its minors
 * are those of A, which do not come near zero. */
#include "physics/kkr/scattering/symmetric.h"

#include "physics/crystal/geometry.h"
#include "physics/kkr/scattering/tiles.h"

#include <math.h>

enum { BLOCK = 2 * TILE };

/* Of an element of m, as a share of the diagonal ones in its row and column. */
static const double asymmetry_tolerance = 1e-10;

static const ingot_crystal_operation *find_inversion(const ingot_crystal *crystal) {
  for (int i = 0; i < crystal->operation_count; i++) {
    const ingot_crystal_operation *operation = &crystal->operations[i];
    if (operation->rotation[0][0] + operation->rotation[1][1] + operation->rotation[2][2] == -3)
      return operation;
  }
  return NULL;
}

static double size_of(double complex x) {
  return fabs(creal(x)) + fabs(cimag(x));
}

/* Whether K m is symmetric. */
static bool shares_symmetry(const ingot_crystal *crystal, const ingot_crystal_operation *inversion,
                            const double *parities, const double complex *m) {
  const int n = crystal->orbitals;
  for (int s = 0; s < crystal->cell.site_count; s++) {
    const double complex *own = m + s * n * n;
    const double complex *image = m + inversion->image[s] * n * n;
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++) {
        const double miss = size_of(own[i * n + j] - parities[i] * parities[j] * image[j * n + i]);
        const double scale = size_of(own[i * n + i]) * size_of(own[j * n + j]);
        if (miss * miss > asymmetry_tolerance * asymmetry_tolerance * scale) return false;
      }
  }
  return true;
}

/* Lists the sites that the inversion exchanges, or else those that it keeps. */
static int list_rows(ingot_kkr_symmetric *plan, const double *parities, bool exchanged, int row) {
  const ingot_crystal *crystal = plan->structure->crystal;
  const int n = crystal->orbitals;
  for (int s = 0; s < crystal->cell.site_count; s++) {
    const int sites[] = {s, plan->inversion->image[s]};
    if (exchanged ? sites[1] <= s : sites[1] != s) continue;
    for (int orbital = 0; orbital < n; orbital++)
      for (int side = 0; side <= exchanged; side++, row++) {
        plan->site[row] = sites[side];
        plan->orbital[row] = sites[side] * n + orbital;
        plan->image[row] = sites[!side] * n + orbital;
        plan->parity[row] = parities[orbital];
      }
  }
  return row;
}

void INGOT_SIMD_NAME(ingot_kkr_symmetric_plan)(const ingot_kkr_structure *structure,
                                               const double complex *m, ingot_kkr_symmetric *plan) {
  const ingot_crystal *crystal = structure->crystal;
  const ingot_crystal_operation *inversion = find_inversion(crystal);
  double parities[INGOT_CRYSTAL_MAX_ORBITALS] = {0};
  for (int l = 0; l <= crystal->lmax; l++)
    for (int i = l * l; i < (l + 1) * (l + 1); i++) parities[i] = l % 2 ? -1 : 1;
  const bool applies =
      inversion && crystal->order % BLOCK == 0 && shares_symmetry(crystal, inversion, parities, m);
  plan->structure = structure;
  plan->inversion = applies ? inversion : NULL;
  plan->has_phases = false;
  if (!applies) return;
  list_rows(plan, parities, false, list_rows(plan, parities, true, 0));
  for (int s = 1; s < crystal->cell.site_count; s++)
    for (int x = 0; x < 3; x++)
      plan->has_phases |= inversion->shift[s][x] != inversion->shift[0][x];
}

/* Minus the inverse of a symmetric tile. */
static inline void sweep_tile(lanes_view t) {
  const lanes first = lanes_load(view_at(t, 0, 0));
  const lanes across = lanes_load(view_at(t, 1, 0));
  const lanes last = lanes_load(view_at(t, 1, 1));
  const lanes scale =
      lanes_inverse(lanes_minus_product(lanes_multiply(across, across), first, last));
  const lanes off = lanes_minus_product(lanes_of(0), scale, across);
  lanes_store(lanes_multiply(scale, last), view_at(t, 0, 0));
  lanes_store(off, view_at(t, 0, 1));
  lanes_store(off, view_at(t, 1, 0));
  lanes_store(lanes_multiply(scale, first), view_at(t, 1, 1));
}

/* The same for a block, by a step on each of its two diagonal tiles. */
static void sweep_block(lanes_view block) {
  lanes held[TILE * TILE];
  const lanes_view column = {held, TILE, 1};
  for (int pivot = 0; pivot < BLOCK; pivot += TILE) {
    const int other = TILE - pivot;
    const lanes_view own = view_from(block, other, pivot);
    sweep_tile(view_from(block, pivot, pivot));
    view_copy(own, TILE, TILE, column);
    view_subtract_product(own, false, column, view_from(block, pivot, pivot), TILE);
    view_subtract_product(view_from(block, other, other), true, own, view_transposed(column), TILE);
    view_copy(own, TILE, TILE, view_transposed(view_from(block, pivot, other)));
  }
}

static inline bool is_pivot(int row, int first) {
  return row >= first && row < first + BLOCK;
}

static void sweep(lanes *elements, int order, int first) {
  lanes held[INGOT_KKR_MAX_ORDER * BLOCK];
  lanes scaled_rows[TILE * BLOCK];
  const lanes_view s = {elements, order + 1, 1};
  const lanes_view columns = {held, BLOCK, 1};
  const lanes_view scaled = {scaled_rows, BLOCK, 1};
  sweep_block(view_from(s, first, first));
  for (int i = 0; i < order; i += TILE) {
    if (is_pivot(i, first)) continue;
    /* Above the block, the lower triangle has its columns as rows. */
    const lanes_view own = view_from(i < first ? view_transposed(s) : s, i, first);
    view_copy(own, TILE, BLOCK, view_from(columns, i, 0));
    for (int p = 0; p < BLOCK; p += TILE)
      view_subtract_product(view_from(scaled, 0, p), false, view_from(columns, i, 0),
                            view_from(s, first, first + p), BLOCK);
    view_copy(scaled, TILE, BLOCK, own);
    for (int j = 0; j <= i; j += TILE)
      if (!is_pivot(j, first))
        view_subtract_product(view_from(s, i, j), true, scaled,
                              view_transposed(view_from(columns, j, 0)), BLOCK);
  }
}

/* exp(i k.h_s) of each site. */
static void fill_phases(const ingot_kkr_symmetric *plan, int batch, lanes *phases) {
  const ingot_crystal *crystal = plan->structure->crystal;
  for (int s = 0; s < crystal->cell.site_count; s++) {
    const int *cell = plan->inversion->shift[s];
    double shift[3];
    combine3(crystal->vectors, cell[0], cell[1], cell[2], shift);
    for (int lane = 0; lane < LANES; lane++)
      lanes_set(&phases[s], lane, cexp(I * dot3(plan->structure->k[batch * LANES + lane], shift)));
  }
}

void INGOT_SIMD_NAME(ingot_kkr_symmetric_invert)(const ingot_kkr_symmetric *plan, int batch,
                                                 lanes *a, lanes *spare) {
  const int order = plan->structure->crystal->order;
  const int stride = order + 1;
  lanes phases[INGOT_CRYSTAL_MAX_SITES];
  if (plan->has_phases) fill_phases(plan, batch, phases);
  for (int i = 0; i < order; i++) {
    const lanes *row = a + plan->image[i] * stride;
    lanes *own = spare + i * stride;
    for (int j = 0; j <= (i | 1); j++) own[j] = lanes_scale(plan->parity[i], row[plan->orbital[j]]);
    for (int j = 0; plan->has_phases && j <= (i | 1); j++)
      own[j] = lanes_multiply(phases[plan->site[i]], own[j]);
  }
  for (int first = 0; first < order; first += BLOCK) sweep(spare, order, first);
  for (int i = 0; i < order; i++)
    for (int j = 0; j <= i; j++) {
      const lanes value = spare[i * stride + j];
      a[plan->orbital[i] * stride + plan->image[j]] = lanes_scale(-plan->parity[j], value);
      a[plan->orbital[j] * stride + plan->image[i]] = lanes_scale(-plan->parity[i], value);
    }
  for (int j = 0; plan->has_phases && j < order; j++)
    for (lanes *value = a + plan->image[j]; value < a + order * stride; value += stride)
      *value = lanes_multiply(phases[plan->site[j]], *value);
}
