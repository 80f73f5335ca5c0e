#include "physics/crystal/crystal.h"

#include "base/buffer.h"
#include "physics/crystal/gaunt.h"
#include "physics/crystal/geometry.h"
#include "physics/crystal/harmonics.h"
#include "physics/crystal/threads.h"

#include <spglib.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_OPERATIONS = 48 * INGOT_CRYSTAL_MAX_SITES };
static const double symmetry_tolerance = 1e-7;
static const double negligible = 1e-11;

static ingot_status check_cell(const ingot_crystal_cell *cell, double a, ingot_error *error) {
  INGOT_REQUIRE(cell->site_count >= 1 && cell->site_count <= INGOT_CRYSTAL_MAX_SITES,
                INGOT_BAD_INPUT, "a cell has 1 to %d sites, not %d", INGOT_CRYSTAL_MAX_SITES,
                cell->site_count);
  for (int s = 0; s < cell->site_count; s++) {
    const int sublattice = cell->sublattice[s];
    INGOT_REQUIRE(sublattice == 0 ||
                      (sublattice > 0 && ingot_crystal_cell_share(cell, sublattice - 1)),
                  INGOT_BAD_INPUT, "sublattices must be numbered from 0 without gaps");
    INGOT_REQUIRE(length3(cell->positions[s]) < 100, INGOT_BAD_INPUT,
                  "site %d lies far outside the cell", s + 1);
  }
  const double radius = ingot_crystal_cell_radius(cell, a);
  INGOT_REQUIRE(radius >= 1.2 && radius <= 8, INGOT_BAD_INPUT,
                "the lattice constant gives spheres of radius %.3g bohr, outside 1.2 to 8", radius);
  for (int i = 0; i < 3; i++)
    INGOT_REQUIRE(a * length3(cell->vectors[i]) < 40 * radius, INGOT_BAD_INPUT,
                  "the cell is too long or too flat");
  return INGOT_OK;
}

static void separation(const ingot_crystal *crystal, int from, int to, double result[3]) {
  for (int i = 0; i < 3; i++) result[i] = crystal->positions[to][i] - crystal->positions[from][i];
}

static double nearest_distance(const ingot_crystal *crystal) {
  double nearest = 2 * crystal->radius;
  double offset[3];
  for (int s = 0; s < crystal->cell.site_count; s++)
    for (int t = 0; t <= s; t++) {
      separation(crystal, s, t, offset);
      for (lattice_walk w = lattice_walk_begin(crystal->vectors, offset, nearest);
           lattice_walk_next(&w);)
        if (s != t || w.length > 0) nearest = fmin(nearest, w.length);
    }
  return nearest;
}

static void map_sites(const ingot_crystal_cell *cell, const double translation[3],
                      ingot_crystal_operation *operation) {
  for (int s = 0; s < cell->site_count; s++)
    for (int t = 0; t < cell->site_count; t++) {
      double x[3];
      double miss = 0;
      for (int i = 0; i < 3; i++) {
        x[i] = translation[i] - cell->positions[t][i];
        for (int j = 0; j < 3; j++) x[i] += operation->rotation[i][j] * cell->positions[s][j];
        miss += fabs(x[i] - round(x[i]));
      }
      if (miss > 1e3 * symmetry_tolerance) continue;
      operation->image[s] = t;
      for (int i = 0; i < 3; i++) operation->shift[s][i] = (int)round(x[i]);
    }
}

static void represent(const ingot_crystal *crystal, ingot_crystal_operation *operation) {
  for (int i = 0; i < 9; i++)
    for (int p = 0; p < 3; p++)
      for (int q = 0; q < 3; q++)
        operation->cartesian[i / 3][i % 3] += crystal->vectors[p][i / 3] *
                                              operation->rotation[p][q] *
                                              crystal->reciprocal[q][i % 3] / (2 * M_PI);
  const ingot_crystal_harmonics harmonics = ingot_crystal_harmonics_up_to(crystal->lmax);
  double points[INGOT_CRYSTAL_QUADRATURE_MAX_POINTS][3],
      weights[INGOT_CRYSTAL_QUADRATURE_MAX_POINTS];
  const int count = ingot_crystal_harmonics_quadrature(crystal->lmax, points, weights);
  const int n = crystal->orbitals;
  for (int p = 0; p < count; p++) {
    double turned[3], before[INGOT_CRYSTAL_MAX_ORBITALS], after[INGOT_CRYSTAL_MAX_ORBITALS];
    for (int i = 0; i < 3; i++) turned[i] = dot3(operation->cartesian[i], points[p]);
    ingot_crystal_harmonics_at(&harmonics, points[p], before);
    ingot_crystal_harmonics_at(&harmonics, turned, after);
    for (int l = 0; l <= crystal->lmax; l++)
      for (int i = l * l; i < (l + 1) * (l + 1); i++)
        for (int j = l * l; j < (l + 1) * (l + 1); j++)
          operation->orbitals[i * n + j] += weights[p] * after[i] * before[j];
  }
  for (int i = 0; i < n * n; i++)
    if (fabs(operation->orbitals[i]) < negligible) operation->orbitals[i] = 0;
}

static ingot_status find_operations(ingot_arena *arena, ingot_crystal *crystal,
                                    ingot_error *error) {
  INGOT_CRYSTAL_ONE_THREAD;
  ingot_crystal_cell *cell = &crystal->cell;
  int rotations[MAX_OPERATIONS][3][3];
  double columns[3][3], translations[MAX_OPERATIONS][3];
  for (int i = 0; i < 9; i++) columns[i / 3][i % 3] = crystal->vectors[i % 3][i / 3];
  crystal->operation_count =
      spg_get_symmetry(rotations, translations, MAX_OPERATIONS, columns, cell->positions,
                       cell->sublattice, cell->site_count, symmetry_tolerance);
  INGOT_REQUIRE(crystal->operation_count > 0, INGOT_BAD_INPUT, "spglib finds no symmetry at all");
  INGOT_ALLOCATE(arena, crystal->operations, crystal->operation_count);
  for (int o = 0; o < crystal->operation_count; o++) {
    ingot_crystal_operation *operation = &crystal->operations[o];
    INGOT_ALLOCATE(arena, operation->orbitals, crystal->orbitals * crystal->orbitals);
    memcpy(operation->rotation, rotations[o], sizeof rotations[o]);
    map_sites(cell, translations[o], operation);
    represent(crystal, operation);
  }
  return INGOT_OK;
}

static ingot_status relate_sites(ingot_crystal *crystal, ingot_error *error) {
  const ingot_crystal_cell *cell = &crystal->cell;
  for (int s = cell->site_count - 1; s >= 0; s--) crystal->first_site[cell->sublattice[s]] = s;
  for (int s = 0; s < cell->site_count; s++) {
    const int first = crystal->first_site[cell->sublattice[s]];
    int o = 0;
    while (o < crystal->operation_count && crystal->operations[o].image[first] != s) o++;
    INGOT_REQUIRE(o < crystal->operation_count, INGOT_BAD_INPUT,
                  "sites %d and %d share a sublattice, but no symmetry relates them", first + 1,
                  s + 1);
    crystal->operation_of_site[s] = o;
  }
  return INGOT_OK;
}

static ingot_status add_term(ingot_buffer *terms, ingot_crystal_term term, ingot_error *error) {
  if (fabs(term.factor) < negligible) return INGOT_OK;
  return ingot_buffer_append(terms, &term, sizeof term, error);
}

static ingot_status keep_terms(ingot_arena *arena, const ingot_buffer *buffer,
                               ingot_crystal_term **terms, int *count, ingot_error *error) {
  *count = (int)(buffer->size / sizeof **terms);
  INGOT_ALLOCATE(arena, *terms, *count);
  memcpy(*terms, ingot_buffer_text(buffer), buffer->size);
  return INGOT_OK;
}

/* The terms of element (i, j) of a sublattice that come from one site. Time reversal adds the
 * transpose. */
static ingot_status project_element(const ingot_crystal *crystal, int site, int i, int j,
                                    ingot_buffer *terms, ingot_error *error) {
  const int n = crystal->orbitals;
  const int sublattice = crystal->cell.sublattice[site];
  const int li = ingot_crystal_harmonics_degree(i);
  const int lj = ingot_crystal_harmonics_degree(j);
  double sums[INGOT_CRYSTAL_MAX_ORBITALS * INGOT_CRYSTAL_MAX_ORBITALS] = {0};
  for (int o = 0; o < crystal->operation_count; o++) {
    if (crystal->operations[o].image[site] != crystal->first_site[sublattice]) continue;
    const double *u = crystal->operations[o].orbitals;
    for (int p = li * li; p < (li + 1) * (li + 1); p++)
      for (int q = lj * lj; u[i * n + p] != 0 && q < (lj + 1) * (lj + 1); q++) {
        const double half = u[i * n + p] * u[j * n + q] / (2 * crystal->operation_count);
        sums[p * n + q] += half;
        sums[q * n + p] += half;
      }
  }
  for (int e = 0; e < n * n; e++)
    INGOT_TRY(add_term(terms,
                       (ingot_crystal_term){.to = (sublattice * n + i) * n + j,
                                            .from = site * n * n + e,
                                            .factor = sums[e]},
                       error));
  return INGOT_OK;
}

static ingot_status build_projector(ingot_arena *arena, ingot_crystal *crystal,
                                    ingot_error *error) {
  INGOT_BUFFER(terms);
  const int n = crystal->orbitals;
  for (int site = 0; site < crystal->cell.site_count; site++)
    for (int e = 0; e < n * n; e++)
      INGOT_TRY(project_element(crystal, site, e / n, e % n, &terms, error));
  return keep_terms(arena, &terms, &crystal->projector, &crystal->projector_count, error);
}

static ingot_status build_gaunt(ingot_arena *arena, ingot_crystal *crystal, ingot_error *error) {
  INGOT_BUFFER(terms);
  INGOT_SCRATCH(scratch);
  ingot_crystal_gaunt gaunt;
  INGOT_TRY(ingot_crystal_gaunt_create(&scratch, crystal->lmax, 2 * crystal->lmax, &gaunt, error));
  const int n = crystal->orbitals;
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      ingot_crystal_term found[INGOT_CRYSTAL_GAUNT_MAX_TERMS];
      const int count = ingot_crystal_gaunt_propagator(&gaunt, i, j, i * n + j, found);
      INGOT_TRY(ingot_buffer_append(&terms, found, count * sizeof *found, error));
    }
  return keep_terms(arena, &terms, &crystal->gaunt, &crystal->gaunt_count, error);
}

static bool same_cell(const ingot_crystal_cell *one, const ingot_crystal_cell *other) {
  bool same = one->site_count == other->site_count;
  for (int i = 0; i < 9; i++) same &= one->vectors[i / 3][i % 3] == other->vectors[i / 3][i % 3];
  for (int s = 0; same && s < one->site_count; s++) {
    same = one->sublattice[s] == other->sublattice[s];
    for (int i = 0; i < 3; i++) same &= one->positions[s][i] == other->positions[s][i];
  }
  return same;
}

static ingot_status copy_operations(ingot_arena *arena, const ingot_crystal *like,
                                    ingot_crystal *crystal, ingot_error *error) {
  const int square = crystal->orbitals * crystal->orbitals;
  crystal->operation_count = like->operation_count;
  INGOT_ALLOCATE(arena, crystal->operations, crystal->operation_count);
  for (int o = 0; o < crystal->operation_count; o++) {
    ingot_crystal_operation *operation = &crystal->operations[o];
    *operation = like->operations[o];
    INGOT_ALLOCATE(arena, operation->orbitals, square);
    memcpy(operation->orbitals, like->operations[o].orbitals, square * sizeof *operation->orbitals);
  }
  return INGOT_OK;
}

ingot_status ingot_crystal_create(ingot_arena *arena, const ingot_crystal_cell *cell, double a,
                                  int lmax, ingot_crystal *crystal, ingot_error *error) {
  return ingot_crystal_create_like(arena, NULL, cell, a, lmax, crystal, error);
}

ingot_status ingot_crystal_create_like(ingot_arena *arena, const ingot_crystal *like,
                                       const ingot_crystal_cell *cell, double a, int lmax,
                                       ingot_crystal *crystal, ingot_error *error) {
  INGOT_TRY(check_cell(cell, a, error));
  INGOT_REQUIRE(lmax >= 2 && lmax <= 4, INGOT_BAD_INPUT, "lmax is 2, 3 or 4, not %d", lmax);
  *crystal = (ingot_crystal){
      .cell = *cell,
      .lmax = lmax,
      .orbitals = (lmax + 1) * (lmax + 1),
      .order = cell->site_count * (lmax + 1) * (lmax + 1),
      .sublattice_count = ingot_crystal_cell_sublattice_count(cell),
      .volume = cell->site_count * ingot_crystal_cell_site_volume(cell, a),
      .radius = ingot_crystal_cell_radius(cell, a),
  };
  const ingot_crystal *built = crystal;
  for (int i = 0; i < 9; i++) crystal->vectors[i / 3][i % 3] = a * cell->vectors[i / 3][i % 3];
  reciprocal_of(built->vectors, crystal->reciprocal);
  for (int s = 0; s < cell->site_count; s++) {
    const double *x = cell->positions[s];
    combine3(built->vectors, x[0], x[1], x[2], crystal->positions[s]);
  }
  crystal->neighbour_distance = nearest_distance(crystal);
  INGOT_REQUIRE(crystal->neighbour_distance >= 1.4 * crystal->radius, INGOT_BAD_INPUT,
                "the cell is too open for atomic spheres: its nearest sites are %.2f radii apart, "
                "and 1.4 is the least",
                crystal->neighbour_distance / crystal->radius);
  if (like && like->lmax == lmax && same_cell(&like->cell, cell))
    INGOT_TRY(copy_operations(arena, like, crystal, error));
  else
    INGOT_TRY(find_operations(arena, crystal, error));
  INGOT_TRY(relate_sites(crystal, error));
  INGOT_TRY(build_projector(arena, crystal, error));
  return build_gaunt(arena, crystal, error);
}

/* result = (U matrix)^T; U is sparse. */
static void turn(int n, const double *u, const double complex *matrix, double complex *result) {
  memset(result, 0, n * n * sizeof *result);
  for (int i = 0; i < n; i++)
    for (int p = 0; p < n; p++)
      if (u[i * n + p] != 0)
        for (int j = 0; j < n; j++) result[j * n + i] += u[i * n + p] * matrix[p * n + j];
}

void ingot_crystal_rotate(const ingot_crystal *crystal, const ingot_crystal_operation *operation,
                          const double complex *matrix, double complex *result) {
  double complex half[INGOT_CRYSTAL_MAX_ORBITALS * INGOT_CRYSTAL_MAX_ORBITALS];
  turn(crystal->orbitals, operation->orbitals, matrix, half);
  turn(crystal->orbitals, operation->orbitals, half, result);
}

/* Ewald's split of the sum of exp(i q.R) / |x|, with x = R + offset and p = q + G:
 *
 *   sum over R of exp(i q.R) erfc(eta x) / x
 *     + (4 pi / volume) sum over G of exp(-p^2 / 4 eta^2 - i p.offset) / p^2. */
static double complex coulomb_sum(const ingot_crystal *crystal, const double q[3],
                                  const double offset[3]) {
  const double eta = sqrt(M_PI) / cbrt(crystal->volume);
  const double reach = 5.5;
  const double tiny = 1e-9;
  double complex sum = 0;
  for (lattice_walk w = lattice_walk_begin(crystal->vectors, offset, reach / eta);
       lattice_walk_next(&w);)
    sum += w.length < tiny
               ? -2 * eta / sqrt(M_PI)
               : cexp(I * (dot3(q, w.x) - dot3(q, offset))) * erfc(eta * w.length) / w.length;
  for (lattice_walk w = lattice_walk_begin(crystal->reciprocal, q, 2 * eta * reach);
       lattice_walk_next(&w);) {
    const double square = w.length * w.length;
    const double term =
        w.length < tiny ? -1 / (4 * eta * eta) : exp(-square / (4 * eta * eta)) / square;
    sum += 4 * M_PI / crystal->volume * term * cexp(-I * dot3(w.x, offset));
  }
  return sum;
}

void ingot_crystal_madelung(const ingot_crystal *crystal, const double q[3],
                            double complex *matrix) {
  const int count = crystal->cell.site_count;
  for (int s = 0; s < count; s++)
    for (int t = 0; t < count; t++) {
      double offset[3];
      separation(crystal, s, t, offset);
      matrix[s * count + t] = 2 * coulomb_sum(crystal, q, offset);
    }
}
