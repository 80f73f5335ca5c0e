/* A wave exp(2 pi i theta.n) fits the supercell if H theta is a vector k of integers. H is lower
 * triangular, so theta_0 follows from k_0, theta_1 from k_0 and k_1, and so on. The transform is
 * then one along each axis in turn, after a phase that depends on the k already made. */
#include "physics/order/diffraction.h"

#include "physics/order/waves.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Peaks count as the structure's own above this share of the highest. */
static const double notable_share = .2;

static void solve_theta(const ingot_order_supercell *cell, int wave, double theta[3]) {
  for (int axis = 0; axis < 3; axis++) {
    const int *row = cell->hermite[axis];
    double rest = wave % row[axis];
    for (int x = 0; x < axis; x++) rest -= row[x] * theta[x];
    theta[axis] = rest / row[axis];
    wave /= row[axis];
  }
}

/* Before an axis is transformed, the array is [waves made so far][cells of later axes][this axis].
 */
static void tabulate_axis(const ingot_order_diffraction *pattern, int axis, int made) {
  const ingot_order_supercell *cell = pattern->cell;
  const int length = cell->hermite[axis][axis];
  for (int k = 0; k < length; k++)
    for (int n = 0; n < length; n++)
      pattern->transforms[axis][k * length + n] = cexp(2 * M_PI * I * k * n / length);
  for (int i = 0; i < cell->cells; i++) {
    double theta[3];
    solve_theta(cell, i / (cell->cells / made), theta);
    pattern->twiddles[axis][i] = cexp(2 * M_PI * I * theta[axis] * (i % length));
  }
}

ingot_status ingot_order_diffraction_create(ingot_arena *arena, const ingot_order_supercell *cell,
                                            ingot_order_diffraction *pattern, ingot_error *error) {
  *pattern = (ingot_order_diffraction){.cell = cell};
  INGOT_ALLOCATE(arena, pattern->amplitudes, cell->count);
  INGOT_ALLOCATE(arena, pattern->work, cell->cells);
  INGOT_ALLOCATE(arena, pattern->intensity, cell->cells);
  INGOT_ALLOCATE(arena, pattern->in_phase, cell->cells);
  for (int axis = 0, made = 1; axis < 3; axis++) {
    const int length = cell->hermite[axis][axis];
    INGOT_ALLOCATE(arena, pattern->transforms[axis], length * length);
    INGOT_ALLOCATE(arena, pattern->twiddles[axis], cell->cells);
    tabulate_axis(pattern, axis, made);
    made *= length;
  }
  return INGOT_OK;
}

static void transform(const ingot_order_diffraction *pattern, double complex *values) {
  const int cells = pattern->cell->cells;
  for (int axis = 0; axis < 3; axis++) {
    const int length = pattern->cell->hermite[axis][axis];
    for (int i = 0; i < cells; i++) pattern->work[i] = values[i] * pattern->twiddles[axis][i];
    /* values[k][rest] = sum over n of F[k][n] work[rest][n] */
    cblas_zgemm(CblasRowMajor, CblasNoTrans, CblasTrans, length, cells / length, length,
                &(double complex){1}, pattern->transforms[axis], length, pattern->work, length,
                &(double complex){0}, values, cells / length);
  }
}

void ingot_order_diffract(ingot_order_diffraction *pattern, const uint8_t *atoms, int species) {
  const ingot_order_supercell *cell = pattern->cell;
  const int types = cell->lattice->sites;
  double complex *amplitudes = pattern->amplitudes;
  memset(pattern->intensity, 0, cell->cells * sizeof *pattern->intensity);
  memset(pattern->in_phase, 0, cell->cells * sizeof *pattern->in_phase);
  for (int a = 0; a < species; a++) {
    double count = 0;
    for (int site = 0; site < cell->count; site++) count += atoms[site] == a;
    const double mean = count / cell->count;
    for (int site = 0; site < cell->count; site++) amplitudes[site] = (atoms[site] == a) - mean;
    for (int type = 0; type < types; type++) {
      double complex *own = amplitudes + type * cell->cells;
      transform(pattern, own);
      for (int k = 0; k < cell->cells; k++)
        pattern->intensity[k] += creal(own[k] * conj(own[k])) * types / count;
    }
    for (int k = 0; types > 1 && k < cell->cells; k++)
      pattern->in_phase[k] += creal(amplitudes[k] * conj(amplitudes[cell->cells + k])) / count;
  }
}

/* A random alloy has 1 for each mode. All but one are taken off, as they do not take part. */
double ingot_order_peak_height(const ingot_order_diffraction *pattern, int species) {
  const int background = pattern->cell->lattice->sites * (species - 1) - 1;
  double sum = 0;
  for (int k = 0; k < pattern->cell->cells; k++) {
    const double excess = pattern->intensity[k] - background;
    sum += excess > 0 ? excess * excess * excess * excess : 0;
  }
  return pow(sum, .25);
}

static ingot_order_named_wave name_of(const ingot_order_diffraction *pattern, int k) {
  const ingot_order_lattice *lattice = pattern->cell->lattice;
  ingot_order_wave wave = {.modes = 1, .mode = {1, pattern->in_phase[k] < 0 ? -1 : 1}};
  double theta[3];
  solve_theta(pattern->cell, k, theta);
  for (int axis = 0; axis < 3; axis++) theta[axis] -= round(theta[axis]);
  combine3(lattice->crystal.reciprocal, theta[0], theta[1], theta[2], wave.q);
  return ingot_order_name_wave(lattice, &wave);
}

/* How many waves of that name have more than `least` intensity. */
static int count_peaks(const ingot_order_diffraction *pattern, const char *name, double least) {
  int count = 0;
  for (int k = 0; k < pattern->cell->cells; k++)
    if (pattern->intensity[k] > least) count += strcmp(name_of(pattern, k).structure, name) == 0;
  return count;
}

/* Structures of one leading wave differ in how many arms of its star, or of a harmonic's, take part
 * (Khachaturyan, Theory of Structural Transformations in Solids, 1983). The first match counts. */
static const struct {
  const char *leading, *counted;
  int least_arms;
  const char *structure;
} structures[] = {{"L10 or L12", "D022", 2, "D022"},
                  {"L10 or L12", "L10 or L12", 3, "L12"},
                  {"L10 or L12", "L10 or L12", 0, "L10"},
                  {"D022", "L10 or L12", 1, "D022"},
                  {"D022", "D022", 0, "NbP"},
                  {"L11", "L11", 4, "D4 or D1"},
                  {"B2", "B32", 2, "D03 or L21"},
                  {"B32", "B2", 1, "D03 or L21"},
                  {"B19 or D019", "B19 or D019", 3, "D019"},
                  {"B19 or D019", "B19 or D019", 0, "B19"}};

void ingot_order_name_structure(const ingot_order_diffraction *pattern,
                                char name[INGOT_ORDER_NAME_SIZE]) {
  const int highest = (int)cblas_idamax(pattern->cell->cells, pattern->intensity, 1);
  const ingot_order_named_wave wave = name_of(pattern, highest);
  const double least = notable_share * pattern->intensity[highest];
  const char *found = strstr(wave.structure, "segregation") ? "segregation" : wave.structure;
  for (size_t i = 0; i < INGOT_COUNT(structures); i++) {
    if (strcmp(structures[i].leading, wave.structure) != 0) continue;
    if (count_peaks(pattern, structures[i].counted, least) < structures[i].least_arms) continue;
    found = structures[i].structure;
    break;
  }
  snprintf(name, INGOT_ORDER_NAME_SIZE, "%s", found);
}
