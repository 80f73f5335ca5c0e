/* The energy of the true cells, by what must hold without any reference. */
#include "../samples.h"
#include "base/units.h"
#include "physics/kkr/energy/periodic.h"
#include "physics/kkr/scattering/tails.h"
#include "physics/kkr/study/elastic.h"

#define STATE(name) INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *name

/* -U S / Z^2 of point nuclei in a uniform density, by the path that every energy takes: the grid,
 * less the smooth ion in its sphere, plus the point charge in its sphere, which has 1.8. */
static double madelung_constant(const ingot_crystal_cell *cell) {
  INGOT_SCRATCH(arena);
  ingot_kkr_alloy alloy = sample_alloy(INGOT_CRYSTAL_FCC, 0, INGOT_KKR_NONMAGNETIC, "H");
  alloy.cell = *cell;
  alloy.a = ingot_crystal_cell_a(cell, 4 * M_PI / 3 * 8);
  const ingot_kkr_settings settings = ingot_kkr_defaults();
  STATE(state) = NULL;
  assert_ok(ingot_kkr_state_create(&alloy, &settings, NULL, &state, &test_error));
  const double radius = state->crystal.radius;
  const double density = 3 / (4 * M_PI * pow(radius, 3));
  const double step = state->components->mesh.step;
  const int beyond = INGOT_KKR_EXPANSION_POINTS - 1 - INGOT_KKR_EXPANSION_SURFACE;
  ingot_atom_radial mesh;
  ingot_atom_radial sphere;
  assert_ok(ingot_atom_radial_create(&arena, radius * exp(beyond * step), step,
                                     INGOT_KKR_EXPANSION_POINTS, &mesh, &test_error));
  assert_ok(ingot_atom_radial_create(&arena, radius, step, INGOT_KKR_EXPANSION_SURFACE + 1, &sphere,
                                     &test_error));
  ingot_crystal_site_harmonics harmonics;
  assert_ok(
      ingot_crystal_site_harmonics_create(&arena, &state->crystal, 0, 0, &harmonics, &test_error));
  ingot_kkr_radial_function uniform, none = {0}, charge = {0}, potential;
  for (int i = 0; i < mesh.count; i++) uniform[i] = sqrt(4 * M_PI) * density;
  ingot_kkr_smooth_site site = {.harmonics = &harmonics,
                                .density = &uniform,
                                .unscattered = &none,
                                .electrons = {1},
                                .ion = -1};
  const ingot_kkr_smooth smooth = {
      .state = state, .mesh = &mesh, .spins = 1, .core_radius = 0.76 * radius, .sites = &site};
  ingot_kkr_periodic_energy energy;
  assert_ok(ingot_kkr_periodic_evaluate(MPI_COMM_SELF, &smooth, &energy, &test_error));
  assert_close(energy.charge_error, 0, 1e-6); /* so the weights fill the cell's volume once */
  for (int i = 0; i < sphere.count; i++)
    charge[i] = density - ingot_kkr_smooth_ion_shape(&smooth, sphere.r[i]);
  return 1.8 - radius * (energy.hartree - ingot_atom_radial_hartree(&sphere, charge, potential));
}

TEST(point_charges_in_a_uniform_density_have_ewalds_energy) {
  const double d = 0.05;
  const double deformations[3][3][3] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                        {{1 + d, 0, 0}, {0, 1 - d, 0}, {0, 0, 1 / (1 - d * d)}},
                                        {{1, d, 0}, {d, 1, 0}, {0, 0, 1 / (1 - d * d)}}};
  const double constants[2][3] = {{1.791747, 1.791541, 1.789865}, {1.791859, 1.791586, 1.790038}};
  for (ingot_crystal_lattice lattice = INGOT_CRYSTAL_FCC; lattice <= INGOT_CRYSTAL_BCC; lattice++)
    for (int i = 0; i < 3; i++) {
      const ingot_crystal_cell cubic = ingot_crystal_cell_of(lattice, 0);
      const ingot_crystal_cell cell = ingot_crystal_cell_deformed(&cubic, deformations[i]);
      assert_close(madelung_constant(&cell), constants[lattice][i], 1.5e-6);
    }
  const ingot_crystal_cell hcp = ingot_crystal_cell_of(INGOT_CRYSTAL_HCP, 0);
  assert_close(madelung_constant(&hcp), 1.791676, 1.5e-6);
}

/* The spheres' waves alone lack a few hundredths of an electron. */
TEST(the_cells_hold_the_electrons_of_lloyds_formula) {
  const ingot_kkr_settings settings = sample_settings(8);
  ingot_kkr_alloy alloys[] = {sample_alloy(INGOT_CRYSTAL_BCC, 5.4, INGOT_KKR_COLLINEAR, "Fe;V"),
                              sample_alloy(INGOT_CRYSTAL_HCP, 5.7, INGOT_KKR_NONMAGNETIC, "Ti;Al"),
                              sample_alloy(INGOT_CRYSTAL_B2, 5.45, INGOT_KKR_NONMAGNETIC, "Ni")};
  alloys[2].sublattices[1] = sample_sublattice("Al");
  for (size_t i = 0; i < INGOT_COUNT(alloys); i++)
    assert_close(sample_result(&alloys[i], &settings).cell_charge_error, 0, 0.004);
}

/* Two unlike atoms on hcp have no centre of inversion, and then the tails need -k as well as k. */
TEST(a_cell_without_inversion_equals_that_with_it) {
  const ingot_kkr_settings settings = sample_settings(8);
  ingot_kkr_alloy alloy = sample_alloy(INGOT_CRYSTAL_HCP, 5.5, INGOT_KKR_NONMAGNETIC, "Ti");
  STATE(symmetric) = sample_state(&alloy, &settings, NULL);
  alloy.cell.sublattice[1] = 1;
  STATE(split) = sample_state(&alloy, &settings, symmetric);
  assert_close(split->result.energy, symmetric->result.energy, 2e-6);
}

/* bcc - fcc in meV, and c' of fcc in GPa. */
static void measure(ingot_kkr_settings settings, double found[2]) {
  const double d = 0.025;
  ingot_kkr_alloy fcc = sample_alloy(INGOT_CRYSTAL_FCC, 6.8, INGOT_KKR_NONMAGNETIC, "Cu");
  const ingot_kkr_alloy bcc = sample_alloy(INGOT_CRYSTAL_BCC, 5.4, INGOT_KKR_NONMAGNETIC, "Cu");
  ingot_crystal_cell_divisions(&fcc.cell, settings.mesh, settings.divisions);
  STATE(cubic) = sample_state(&fcc, &settings, NULL);
  STATE(other) = sample_state(&bcc, &settings, cubic);
  fcc.cell = ingot_crystal_cell_deformed(
      &fcc.cell, (const double[3][3]){{1 + d, 0, 0}, {0, 1 - d, 0}, {0, 0, 1 / (1 - d * d)}});
  STATE(sheared) = sample_state(&fcc, &settings, cubic);
  found[0] = (other->result.energy - cubic->result.energy) * INGOT_RYDBERG_MEV;
  found[1] = (sheared->result.energy - cubic->result.energy) / (2 * cubic->crystal.volume * d * d) *
             INGOT_RYDBERG_BOHR3_GPA;
}

TEST(no_cut_off_matters_and_neither_does_the_potential_zero) {
  const struct {
    ingot_kkr_resolution resolution;
    double zero, mev, gpa;
  } cases[] = {{{10, 16, 20}, -0.6, 0.2, 1},
               {{12, 20, 13.3}, -0.6, 2, 1},
               {{10, 16, 13.3, .core_radius = 0.68}, -0.6, 1, 1},
               {{10, 16, 13.3, .weight_range = 0.3}, -0.6, 0.5, 1},
               {{10, 16, 13.3}, -0.75, 10, 5}};
  ingot_kkr_settings settings = sample_settings(8);
  double usual[2];
  measure(settings, usual);
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    settings.resolution = cases[i].resolution;
    settings.potential_zero = cases[i].zero;
    double found[2];
    measure(settings, found);
    assert_close(found[0], usual[0], cases[i].mev);
    assert_close(found[1], usual[1], cases[i].gpa);
  }
}

/* A tetragonal strain exp(-e / 2, -e / 2, e) costs 3 V c' e^2 / 2, and a term in e^3. */
TEST(two_different_strains_give_one_c_prime) {
  ingot_kkr_settings settings = sample_settings(14);
  settings.broadening = 0.03;
  const ingot_kkr_alloy alloy = sample_alloy(INGOT_CRYSTAL_FCC, 7.2, INGOT_KKR_NONMAGNETIC, "Rh");
  ingot_crystal_cell_divisions(&alloy.cell, settings.mesh, settings.divisions);
  STATE(cubic) = sample_state(&alloy, &settings, NULL);
  INGOT_SCOPED(ingot_study_journal_free) ingot_study_journal journal = {.comm = MPI_COMM_SELF};
  ingot_study_shear shear;
  assert_ok(ingot_study_shear_constants(&journal, &alloy, &settings, cubic, &shear, &test_error));
  const double strain = 0.025;
  double rise = 0;
  for (int sign = -1; sign <= 1; sign += 2) {
    const double e = sign * strain;
    ingot_kkr_alloy strained = alloy;
    strained.cell = ingot_crystal_cell_deformed(
        &alloy.cell,
        (const double[3][3]){{exp(-e / 2), 0, 0}, {0, exp(-e / 2), 0}, {0, 0, exp(e)}});
    STATE(tetragonal) = sample_state(&strained, &settings, cubic);
    rise += (tetragonal->result.energy - cubic->result.energy) / 2;
  }
  const double c_prime = rise / (1.5 * cubic->crystal.volume * strain * strain);
  assert_close(c_prime * INGOT_RYDBERG_BOHR3_GPA, shear.c_prime * INGOT_RYDBERG_BOHR3_GPA, 3);
  assert_true(shear.c_prime > 0 && shear.c44 > shear.c_prime);
}

TEST(every_simd_path_sums_the_same_tails) {
  INGOT_SCRATCH(arena);
  const ingot_crystal_cell cell = ingot_crystal_cell_of(INGOT_CRYSTAL_HCP, 0);
  ingot_crystal crystal;
  ingot_crystal_gaunt gaunt;
  assert_ok(ingot_crystal_create(&arena, &cell, 5.5, 2, &crystal, &test_error));
  assert_ok(ingot_crystal_gaunt_create(&arena, 5, 10, &gaunt, &test_error));
  enum { ORBITALS = 9, SIZE = 27 * ORBITALS + 2, POINTS = 21 };
  const ingot_kkr_orbital_pair pairs[] = {{9, 9}, {12, 30}};
  double complex m[2 * ORBITALS * ORBITALS] = {0};
  for (int i = 0; i < 2 * ORBITALS; i++) m[i * ORBITALS + i % ORBITALS] = 1 + 0.3 * i + 0.9 * I;
  double k[POINTS][3];
  double weights[POINTS];
  for (int p = 0; p < POINTS; p++) {
    for (int i = 0; i < 3; i++) k[p][i] = 0.4 * sin(3 * p + i * i);
    weights[p] = 1. / POINTS;
  }
  double complex sums[INGOT_SIMD_COUNT][2 * SIZE];
  for (ingot_simd path = INGOT_PORTABLE; path < INGOT_SIMD_COUNT; path++) {
    if (!ingot_simd_supported(path)) continue;
    ingot_kkr_tails tails;
    assert_ok(
        ingot_kkr_tails_create(&arena, &crystal, &gaunt, 5, pairs, 2, path, &tails, &test_error));
    ingot_kkr_tails_sum(&tails, 0.6 + 0.1 * I, k, weights, POINTS, m, sums[path]);
    assert_true(cabs(sums[path][SIZE - 2]) > 1e-3);
    for (int i = 0; i < 2 * SIZE; i++)
      assert_complex_close(sums[path][i], sums[INGOT_PORTABLE][i],
                           1e-7 * (1 + cabs(sums[path][i])));
  }
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(point_charges_in_a_uniform_density_have_ewalds_energy),
      cmocka_unit_test(the_cells_hold_the_electrons_of_lloyds_formula),
      cmocka_unit_test(a_cell_without_inversion_equals_that_with_it),
      cmocka_unit_test(no_cut_off_matters_and_neither_does_the_potential_zero),
      cmocka_unit_test(two_different_strains_give_one_c_prime),
      cmocka_unit_test(every_simd_path_sums_the_same_tails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
