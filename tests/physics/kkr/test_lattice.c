/* Cells, symmetry, meshes, contours and structure constants. */
#include "base/random.h"
#include "physics/crystal/geometry.h"
#include "physics/crystal/harmonics.h"
#include "physics/crystal/zone.h"
#include "physics/kkr/scattering/bessel.h"
#include "physics/kkr/scattering/structure.h"
#include "samples.h"

#include <spglib.h>

enum { ORDER = 50 };

static ingot_crystal crystal_of(ingot_arena *arena, ingot_crystal_lattice lattice, int lmax) {
  const ingot_crystal_cell cell = ingot_crystal_cell_of(lattice, 0);
  ingot_crystal crystal;
  assert_ok(ingot_crystal_create(arena, &cell, 2.8 / ingot_crystal_cell_radius(&cell, 1), lmax,
                                 &crystal, &test_error));
  return crystal;
}

static ingot_kkr_structure *structure_at(ingot_arena *arena, const ingot_crystal *crystal,
                                         double ewald, ingot_simd path, double complex z,
                                         const ingot_crystal_zone *zone) {
  ingot_kkr_structure *structure;
  assert_ok(ingot_kkr_structure_create(arena, crystal, zone->count, ewald, path, &structure,
                                       &test_error));
  ingot_kkr_structure_compute(structure, z, zone->k, zone->weights, zone->count);
  return structure;
}

static void matrix_at(const ingot_crystal *crystal, double ewald, double complex z, double k[3],
                      double complex *g) {
  INGOT_SCRATCH(arena);
  const ingot_crystal_zone point = {.count = 1, .k = (double(*)[3])k, .weights = (double[]){1}};
  ingot_kkr_structure_matrix(structure_at(&arena, crystal, ewald, ingot_simd_best(), z, &point), 0,
                             g);
}

TEST(meshes_have_the_known_numbers_of_points) {
  const int expected[][4] = {{24, 24, 24, 413}, {24, 24, 24, 413}, {24, 24, 12, 427}};
  for (int lattice = INGOT_CRYSTAL_FCC; lattice <= INGOT_CRYSTAL_HCP; lattice++) {
    INGOT_SCRATCH(arena);
    const ingot_crystal crystal = crystal_of(&arena, lattice, 2);
    int divisions[3];
    ingot_crystal_zone zone;
    ingot_crystal_cell_divisions(&crystal.cell, 24, divisions);
    assert_memory_equal(divisions, expected[lattice], sizeof divisions);
    assert_ok(ingot_crystal_zone_create(&arena, &crystal, divisions, &zone, &test_error));
    assert_int_equal(zone.count, expected[lattice][3]);
  }
}

TEST(stars_are_those_of_spglib) {
  for (int lattice = INGOT_CRYSTAL_FCC; lattice <= INGOT_CRYSTAL_L10; lattice++) {
    INGOT_SCRATCH(arena);
    ingot_crystal crystal = crystal_of(&arena, lattice, 2);
    int divisions[] = {6, 6, 6}, addresses[216][3], stars[216];
    double columns[3][3];
    for (int i = 0; i < 9; i++) columns[i / 3][i % 3] = crystal.vectors[i % 3][i / 3];
    ingot_crystal_zone zone;
    assert_ok(ingot_crystal_zone_create(&arena, &crystal, divisions, &zone, &test_error));
    assert_int_equal(spg_get_ir_reciprocal_mesh(addresses, stars, divisions, (int[3]){0}, 1,
                                                columns, crystal.cell.positions,
                                                crystal.cell.sublattice, crystal.cell.site_count,
                                                1e-7),
                     zone.count);
    for (int i = 0; i < zone.full_count; i++)
      assert_int_equal(zone.index[zone.irreducible[i]], stars[i]);
  }
}

TEST(madelung_sums_are_the_known_ones) {
  const double constants[] = {1.791747, 1.791859, 1.791676};
  for (int lattice = INGOT_CRYSTAL_FCC; lattice <= INGOT_CRYSTAL_HCP; lattice++) {
    INGOT_SCRATCH(arena);
    const ingot_crystal crystal = crystal_of(&arena, lattice, 2);
    double complex m[4] = {0};
    ingot_crystal_madelung(&crystal, (double[3]){0}, m);
    assert_close(-creal(m[0] + m[1]) * crystal.radius / 2, constants[lattice], 1e-6);
    if (lattice != INGOT_CRYSTAL_BCC) continue;
    ingot_crystal_madelung(&crystal, (double[3]){M_PI / crystal.vectors[0][1]}, m);
    assert_close(creal(m[0]) * crystal.neighbour_distance / 2, -1.762675, 1e-6); /* CsCl */
  }
}

TEST(impossible_cells_are_refused) {
  INGOT_SCRATCH(arena);
  ingot_crystal crystal;
  ingot_crystal_cell cell = ingot_crystal_cell_of(INGOT_CRYSTAL_B2, 0);
  assert_refused(ingot_crystal_create(&arena, &cell, NAN, 3, &crystal, &test_error),
                 INGOT_BAD_INPUT, "lattice constant");
  assert_refused(ingot_crystal_create(&arena, &cell, 6, 5, &crystal, &test_error), INGOT_BAD_INPUT,
                 "lmax");
  cell.sublattice[1] = 2;
  assert_refused(ingot_crystal_create(&arena, &cell, 6, 3, &crystal, &test_error), INGOT_BAD_INPUT,
                 "gaps");
  cell.sublattice[1] = 1, cell.positions[1][0] = cell.positions[1][1] = 0;
  assert_refused(ingot_crystal_create(&arena, &cell, 6, 3, &crystal, &test_error), INGOT_BAD_INPUT,
                 "too open");
}

TEST(the_contour_counts_the_poles_inside_it) {
  ingot_random random = ingot_random_stream(1, 0);
  ingot_kkr_point points[24];
  ingot_kkr_semicircle(-10, 1, 0, 0.0025, 24, points);
  for (int trial = 0; trial < 200; trial++) {
    const double distance = 0.02 * pow(450, ingot_random_uniform(&random));
    const double poles[] = {-distance, distance, -11 - distance};
    for (int i = 0; i < 3; i++) {
      double complex integral = 0;
      for (int p = 0; p < 24; p++) integral += points[p].weight / (points[p].z - poles[i]);
      assert_close(-cimag(integral) / M_PI, i == 0, 1e-8);
    }
  }
}

TEST(structure_constants_do_not_depend_on_the_ewald_parameter) {
  const double complex energies[] = {0.9 + 0.002 * I, 0.02 + 0.01 * I, -0.8 + 0.05 * I,
                                     0.3 + 1.5 * I, 3 + 0.1 * I};
  ingot_random random = ingot_random_stream(2, 0);
  for (int trial = 0; trial < 15; trial++) {
    INGOT_SCRATCH(arena);
    const ingot_crystal crystal = crystal_of(&arena, trial % 3, 3);
    double k[3];
    for (int i = 0; i < 3; i++) k[i] = ingot_random_normal(&random);
    double complex usual[ORDER * ORDER], other[ORDER * ORDER];
    matrix_at(&crystal, 1, energies[trial % 5], k, usual);
    matrix_at(&crystal, trial % 2 ? 0.8 : 2, energies[trial % 5], k, other);
    for (int i = 0; i < crystal.order; i++)
      for (int j = 0; j < crystal.order; j++)
        assert_complex_close(
            usual[i * crystal.order + j], other[i * crystal.order + j],
            1e-6 *
                (1 + sqrt(cabs(usual[i * (crystal.order + 1)] * usual[j * (crystal.order + 1)])) +
                 cabs(usual[i * crystal.order + j])));
  }
}

static void regular_waves(double complex z, const double r[3], double complex *waves) {
  const ingot_crystal_harmonics harmonics = ingot_crystal_harmonics_up_to(4);
  double y[25];
  double complex j[5];
  ingot_crystal_harmonics_at(&harmonics, r, y);
  ingot_kkr_bessel(z, length3(r), 4, j);
  for (int i = 0; i < 25; i++) {
    const int l = ingot_crystal_harmonics_degree(i);
    waves[i] = j[l] * y[i] * cpow(csqrt(z) / length3(r), l);
  }
}

/* Both ways of summing, and the phase convention, against the plain Bloch sum. */
TEST(structure_constants_expand_the_free_green_function) {
  INGOT_SCRATCH(arena);
  const ingot_crystal crystal = crystal_of(&arena, INGOT_CRYSTAL_HCP, 4);
  const double r[3] = {0.1, -0.15, 0.12}, r_prime[3] = {-0.13, 0.05, 0.16};
  double k[3] = {0.31, 0.12, -0.2};
  for (int trial = 0; trial < 8; trial++) {
    const int s = trial % 2, t = trial / 2 % 2;
    const double complex z = trial < 4 ? 0.3 + 1.1 * I : -2 + I;
    double complex g[ORDER * ORDER], left[25], right[25], expanded = 0, sum = 0;
    matrix_at(&crystal, 1, z, k, g);
    regular_waves(z, r, left), regular_waves(z, r_prime, right);
    for (int e = 0; e < 625; e++)
      expanded += left[e / 25] * g[(25 * s + e / 25) * ORDER + 25 * t + e % 25] * right[e % 25];
    double offset[3];
    for (int i = 0; i < 3; i++)
      offset[i] = crystal.positions[t][i] + r_prime[i] - crystal.positions[s][i] - r[i];
    for (lattice_walk w = lattice_walk_begin(crystal.vectors, offset, 35); lattice_walk_next(&w);)
      if (w.length > 1)
        sum -= cexp(I * (dot3(k, w.x) - dot3(k, offset) + csqrt(z) * w.length)) /
               (4 * M_PI * w.length);
    assert_complex_close(expanded, sum, 2e-4 * cabs(sum));
  }
}

static double complex *simple_medium(ingot_arena *arena, const ingot_crystal *crystal) {
  const int n = crystal->orbitals;
  double complex *m = ingot_arena_allocate(arena, crystal->order * n, sizeof *m);
  for (int row = 0; row < crystal->order; row++) {
    const int sublattice = crystal->cell.sublattice[row / n];
    m[row * n + row % n] = (1 + sublattice) * pow(-3, ingot_crystal_harmonics_degree(row % n)) + I;
  }
  return m;
}

static double complex *paths_of(ingot_arena *arena, ingot_kkr_structure *structure, int count,
                                const double complex *m) {
  const int order = ingot_kkr_structure_crystal(structure)->order;
  double complex *paths = ingot_arena_allocate(arena, count * order * order, sizeof *paths);
  ingot_kkr_structure_paths(structure, m, paths);
  return paths;
}

TEST(every_simd_path_inverts_the_kkr_matrix) {
  for (int trial = 0; trial < 3 * INGOT_SIMD_COUNT; trial++) {
    const ingot_simd path = trial / 3;
    if (!ingot_simd_supported(path)) {
      print_message("skipped %s\n", ingot_simd_name(path));
      continue;
    }
    INGOT_SCRATCH(arena);
    const ingot_crystal crystal = crystal_of(&arena, INGOT_CRYSTAL_HCP, 2 + trial % 3);
    const int n = crystal.orbitals, order = crystal.order;
    ingot_crystal_zone zone;
    assert_ok(ingot_crystal_zone_create(&arena, &crystal, (int[]){4, 4, 4}, &zone, &test_error));
    const double complex z = 0.7 + 0.003 * I, *m = simple_medium(&arena, &crystal);
    const double complex *tau =
        paths_of(&arena, structure_at(&arena, &crystal, 1, path, z, &zone), zone.count, m) +
        (zone.count - 2) * order * order;
    double complex g[ORDER * ORDER];
    matrix_at(&crystal, 1, z, zone.k[zone.count - 2], g);
    for (int i = 0; i < order; i++)
      for (int j = 0; j < order; j++) {
        double complex product = m[i * n + i % n] * tau[i * order + j];
        for (int p = 0; p < order; p++) product -= g[i * order + p] * tau[p * order + j];
        assert_complex_close(product, i == j, 1e-5);
      }
  }
}

/* Cells whose inversion keeps, exchanges and shifts sites, with a medium that has the symmetry and
 * one that lacks it. */
TEST(the_matrix_is_inverted_with_and_without_a_centre_of_inversion) {
  const ingot_crystal_cell hcp = ingot_crystal_cell_of(INGOT_CRYSTAL_HCP, 0);
  const ingot_crystal_cell b2 = ingot_crystal_cell_of(INGOT_CRYSTAL_B2, 0);
  const ingot_crystal_cell cells[] = {ingot_crystal_cell_of(INGOT_CRYSTAL_FCC, 0),
                                      hcp,
                                      b2,
                                      ingot_crystal_cell_doubled(&b2, 2),
                                      {.vectors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 2.5}},
                                       .site_count = 3,
                                       .positions = {{0, 0, 0}, {.5, .5, .3}, {.5, .5, .7}},
                                       .sublattice = {0, 1, 1}}};
  ingot_random random = ingot_random_stream(3, 0);
  for (size_t trial = 0; trial < 2 * INGOT_COUNT(cells) * INGOT_SIMD_COUNT; trial++) {
    const ingot_crystal_cell *cell = &cells[trial / 2 % INGOT_COUNT(cells)];
    const ingot_simd path = trial / (2 * INGOT_COUNT(cells));
    if (!ingot_simd_supported(path)) continue;
    INGOT_SCRATCH(arena);
    ingot_crystal crystal;
    assert_ok(ingot_crystal_create(&arena, cell, 2.8 / ingot_crystal_cell_radius(cell, 1), 3,
                                   &crystal, &test_error));
    const int n = crystal.orbitals;
    const int order = crystal.order;
    double k[3];
    for (int i = 0; i < 3; i++) k[i] = ingot_random_normal(&random);
    const ingot_crystal_zone point = {.count = 1, .k = &k, .weights = (double[]){1}};
    ingot_kkr_structure *structure =
        structure_at(&arena, &crystal, 1, path, 0.7 + 0.003 * I, &point);
    double complex *m = simple_medium(&arena, &crystal);
    m[2] = 0.3 * (double)(trial % 2);
    const double complex *tau = paths_of(&arena, structure, 1, m);
    double complex *g = ingot_arena_allocate(&arena, order * order, sizeof *g);
    ingot_kkr_structure_matrix(structure, 0, g);
    for (int i = 0; i < order; i++)
      for (int j = 0; j < order; j++) {
        double complex product = 0;
        for (int p = 0; p < order; p++)
          product +=
              ((p / n == i / n ? m[i * n + p % n] : 0) - g[i * order + p]) * tau[p * order + j];
        assert_complex_close(product, i == j, 1e-7);
      }
  }
}

TEST(unfolding_gives_the_paths_of_the_whole_zone) {
  for (int lattice = INGOT_CRYSTAL_FCC; lattice <= INGOT_CRYSTAL_L10; lattice++) {
    INGOT_SCRATCH(arena);
    const ingot_crystal crystal = crystal_of(&arena, lattice, 3);
    const int size = crystal.order * crystal.order;
    ingot_crystal_zone zone;
    assert_ok(ingot_crystal_zone_create(
        &arena, &crystal, (int[]){4, 4, lattice == INGOT_CRYSTAL_FCC ? 4 : 3}, &zone, &test_error));
    double k[64][3];
    for (int i = 0; i < zone.full_count; i++) {
      const div_t layer = div(i, 16), row = div(layer.rem, 4);
      combine3(crystal.reciprocal, row.rem / 4., row.quot / 4.,
               (double)layer.quot / zone.divisions[2], k[i]);
    }
    const ingot_crystal_zone whole = {.count = zone.full_count, .k = k, .weights = (double[64]){0}};
    const double complex z = 0.6 + 0.1 * I, *m = simple_medium(&arena, &crystal);
    const double complex *direct = paths_of(
        &arena, structure_at(&arena, &crystal, 1, ingot_simd_best(), z, &whole), whole.count, m);
    const double complex *irreducible = paths_of(
        &arena, structure_at(&arena, &crystal, 1, ingot_simd_best(), z, &zone), zone.count, m);
    double complex *unfolded = ingot_arena_allocate(&arena, whole.count * size, sizeof *unfolded);
    for (int i = 0; i < whole.count; i++)
      ingot_crystal_zone_unfold(&crystal, &zone, irreducible, i, unfolded + i * size);
    for (int e = 0; e < whole.count * size; e++) assert_complex_close(unfolded[e], direct[e], 1e-7);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(meshes_have_the_known_numbers_of_points),
      cmocka_unit_test(stars_are_those_of_spglib),
      cmocka_unit_test(madelung_sums_are_the_known_ones),
      cmocka_unit_test(impossible_cells_are_refused),
      cmocka_unit_test(the_contour_counts_the_poles_inside_it),
      cmocka_unit_test(structure_constants_do_not_depend_on_the_ewald_parameter),
      cmocka_unit_test(structure_constants_expand_the_free_green_function),
      cmocka_unit_test(every_simd_path_inverts_the_kkr_matrix),
      cmocka_unit_test(the_matrix_is_inverted_with_and_without_a_centre_of_inversion),
      cmocka_unit_test(unfolding_gives_the_paths_of_the_whole_zone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
