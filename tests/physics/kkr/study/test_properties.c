/* Curie points, misfit volumes, moduli, thermal expansion and c/a, against exact cases. */
#include "../samples.h"
#include "physics/kkr/study/axial.h"
#include "physics/kkr/study/elastic.h"
#include "physics/kkr/study/faults.h"
#include "physics/kkr/study/free_energy.h"
#include "physics/kkr/study/misfit.h"
#include "physics/kkr/study/pressures.h"

#define STATE(name) INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *name
#define JOURNAL(name) INGOT_SCOPED(ingot_study_journal_free) ingot_study_journal name

static ingot_kkr_exchange exchange_of(ingot_arena *arena, const ingot_kkr_state *state) {
  ingot_kkr_exchange exchange;
  assert_ok(ingot_kkr_exchange_compute(MPI_COMM_SELF, arena, state, &exchange, &test_error));
  return exchange;
}

static double nearest_coupling(const ingot_kkr_state *state, const ingot_kkr_exchange *exchange) {
  for (int p = 0; p < exchange->pair_count; p++)
    if (exchange->pairs[p].distance < 1.001 * state->crystal.neighbour_distance)
      return exchange->couplings[exchange->pairs[p].shell][0][0];
  return NAN;
}

/* With nearest neighbours alone, the spherical model divides mean field by Watson's integral. */
TEST(the_curie_point_is_that_of_the_spherical_model_in_any_cell) {
  INGOT_SCRATCH(arena);
  ingot_kkr_settings settings = sample_settings(8);
  settings.cell_energy = false;
  settings.broadening = 0.03;
  const ingot_kkr_alloy pure = sample_alloy(INGOT_CRYSTAL_BCC, 5.3, INGOT_KKR_COLLINEAR, "Fe");
  STATE(primitive) = sample_state(&pure, &settings, NULL);
  const ingot_kkr_exchange exchange = exchange_of(&arena, primitive);
  const double coupling = nearest_coupling(primitive, &exchange);
  assert_close(coupling, 1.2e-3, 0.5e-3);

  ingot_kkr_alloy split = sample_alloy(INGOT_CRYSTAL_BCC, 5.3, INGOT_KKR_COLLINEAR, "Fe:1;Fe:3");
  split.cell = ingot_crystal_cell_doubled(&split.cell, 0);
  memcpy(settings.divisions, (int[]){4, 8, 8}, sizeof settings.divisions);
  STATE(doubled) = sample_state(&split, &settings, primitive);
  const ingot_kkr_exchange again = exchange_of(&arena, doubled);
  assert_close(nearest_coupling(doubled, &again), coupling, 1e-3 * coupling);

  for (int p = 0; p < again.pair_count; p++)
    for (int e = 0; e < 4; e++)
      again.couplings[again.pairs[p].shell][e / 2][e % 2] =
          again.pairs[p].distance < 1.001 * doubled->crystal.neighbour_distance ? 1e-3 : 0;
  ingot_kkr_curie curie;
  assert_ok(ingot_kkr_curie_of_couplings(doubled, &again, &curie, &test_error));
  assert_close(curie.mean_field_kt, 2. / 3 * 8e-3, 1e-12);
  assert_close(curie.mean_field_kt / curie.rigid_kt, 1.393204, 2e-3);

  for (int p = 0; p < exchange.pair_count; p++)
    exchange.couplings[exchange.pairs[p].shell][0][0] = -1e-3 / exchange.pairs[p].distance;
  assert_ok(ingot_kkr_curie_of_couplings(primitive, &exchange, &curie, &test_error));
  assert_close(curie.kt, 0, 0);
}

static const double model_bulk = 0.012;
static const double model_ratio = 1.52;

static double model_volume(int z) {
  return 4 * z;
}

/* Vegard's law, a least energy at one c/a, and 1 mRy for each hexagonal plane. */
static ingot_status model(const ingot_kkr_alloy *alloy, ingot_kkr_result *result,
                          ingot_error *error) {
  (void)error;
  ingot_study_eos eos = {.bulk = model_bulk, .bulk_slope = 5};
  const ingot_kkr_sublattice *site = alloy->sublattices;
  for (int i = 0; i < site->count; i++)
    eos.volume += site->species[i].concentration * model_volume(site->species[i].z);
  if (alloy->cell.site_count == 4) eos.energy = 0.5e-3;
  if (alloy->cell.site_count == 2)
    eos.energy = 1e-3 + 0.1 * (pow(log(ingot_study_axial_ratio(&alloy->cell) / model_ratio), 2) -
                               pow(log(sqrt(8. / 3) / model_ratio), 2));
  result->energy =
      ingot_study_eos_energy(&eos, ingot_crystal_cell_site_volume(&alloy->cell, alloy->a));
  return INGOT_OK;
}

static ingot_study model_study(ingot_crystal_lattice lattice, const char *species) {
  return (ingot_study){.alloy = sample_alloy(lattice, 0, INGOT_KKR_NONMAGNETIC, species),
                       .settings = ingot_kkr_defaults(),
                       .spin = INGOT_STUDY_SPIN_NONE};
}

TEST(misfits_and_faults_of_a_model_are_recovered) {
  JOURNAL(journal) = {.comm = MPI_COMM_SELF, .model = model};
  const ingot_study study = model_study(INGOT_CRYSTAL_FCC, "Ti:1;V:2;Cu:1");
  ingot_study_outcome ground;
  assert_ok(ingot_study_run(&study, &journal, &ground, &test_error));
  const ingot_study_solid solid = ingot_study_static_solid(&study, &ground);
  ingot_study_misfit misfit;
  assert_ok(ingot_study_misfit_volumes(&journal, &solid, &misfit, &test_error));
  for (int i = 0; i < 3; i++)
    assert_close(misfit.volumes[i], model_volume(study.alloy.sublattices->species[i].z) - 97, 0.1);
  ingot_study_fault fault;
  assert_ok(ingot_study_fault_energy(&journal, &solid, &fault, &test_error));
  assert_close(fault.energy * sqrt(3) / 4 * pow(ground.alloy.a, 2), 2e-3, 1e-9);
}

/* Far above the Debye temperature, dV/dT = 3 k gamma / B. */
TEST(a_warm_lattice_stands_under_its_pressure_and_expands_by_gruneisens_law) {
  JOURNAL(journal) = {.comm = MPI_COMM_SELF, .model = model};
  const ingot_study study = model_study(INGOT_CRYSTAL_BCC, "Cu");
  ingot_study_outcome ground;
  assert_ok(ingot_study_run(&study, &journal, &ground, &test_error));
  const double kelvins[] = {INGOT_STUDY_ROOM_KELVIN, 1200, 1220};
  ingot_study_solid solids[3];
  double volumes[3];
  for (int i = 0; i < 3; i++) {
    assert_ok(ingot_study_heated_solid(&study, &ground, kelvins[i], false, &journal, &solids[i],
                                       &test_error));
    volumes[i] = ingot_crystal_cell_site_volume(&study.alloy.cell, solids[i].alloy.a);
  }
  ingot_study_slope slope;
  assert_ok(ingot_study_solid_slope(&journal, &solids[0], true, &slope, &test_error));
  assert_close(slope.tension, ingot_study_room_pressure(study.settings.xc, INGOT_Z_CU), 1e-5);
  assert_close(slope.bulk, solids[0].bulk, 1e-4);
  const double expected =
      3 * INGOT_BOLTZMANN_RY * 2 / solids[1].bulk * volumes[1] / ground.eos.volume;
  assert_close((volumes[2] - volumes[1]) / 20, expected, 0.02 * expected);
  ingot_study_solid precise;
  assert_ok(
      ingot_study_heated_solid(&study, &ground, kelvins[1], true, &journal, &precise, &test_error));
  assert_close(precise.alloy.a, solids[1].alloy.a, 1e-3);
}

static const double model_moment = 2;
static const double model_ordering = 4e-3;

/* Rigid moments, which gain `model_ordering` by ordering on bcc alone. */
static ingot_status magnet_model(const ingot_kkr_alloy *alloy, ingot_kkr_result *result,
                                 ingot_error *error) {
  INGOT_TRY(model(alloy, result, error));
  if (alloy->spin == INGOT_KKR_NONMAGNETIC) result->energy += 0.1;
  if (alloy->spin != INGOT_KKR_NONMAGNETIC) result->species[0][0].moment = model_moment;
  const bool bcc =
      ingot_crystal_cell_site_volume(&alloy->cell, 1) > 0.4 && alloy->cell.site_count == 1;
  if (alloy->spin == INGOT_KKR_COLLINEAR) result->energy -= bcc ? model_ordering : -1e-3;
  return INGOT_OK;
}

static double free_energy_at(ingot_crystal_lattice lattice, double kelvin) {
  JOURNAL(journal) = {.comm = MPI_COMM_SELF, .model = magnet_model};
  ingot_study study = model_study(lattice, "Fe");
  study.spin = INGOT_STUDY_SPIN_AUTO;
  ingot_study_outcome ground;
  assert_ok(ingot_study_run(&study, &journal, &ground, &test_error));
  ingot_study_solid solid;
  assert_ok(ingot_study_heated_solid(&study, &ground, kelvin, true, &journal, &solid, &test_error));
  ingot_study_free_energy found;
  assert_ok(
      ingot_study_free_energy_of(&study, &ground, &solid, true, &journal, &found, &test_error));
  assert_string_equal(found.failure, "");
  return found.energy;
}

/* Cold classical moments have the free energy of their two harmonic modes, and Weiss's Curie point
 * is 2/3 of the gain. */
TEST(heat_takes_away_what_a_lattice_gains_by_ordering_its_moments) {
  const double curie_kt = 2 * model_ordering / 3;
  const double kts[] = {0.03 * curie_kt, 0.9 * curie_kt, 1.01 * curie_kt};
  double gains[3];
  for (int i = 0; i < 3; i++)
    gains[i] = free_energy_at(INGOT_CRYSTAL_FCC, kts[i] / INGOT_BOLTZMANN_RY) -
               free_energy_at(INGOT_CRYSTAL_BCC, kts[i] / INGOT_BOLTZMANN_RY);
  assert_close(gains[0], model_ordering - kts[0] * log(4 * model_ordering / kts[0]), 2e-6);
  assert_close(gains[1], 5. / 4 * curie_kt * 0.1 * 0.1, 2e-6); /* Landau's expansion */
  assert_close(gains[2], 0, 1e-7);
}

TEST(an_axial_ratio_far_from_the_ideal_one_is_found) {
  JOURNAL(journal) = {.comm = MPI_COMM_SELF, .model = model};
  const ingot_study study = model_study(INGOT_CRYSTAL_HCP, "Ti");
  INGOT_SCOPED(ingot_study_outcome_free) ingot_study_outcome outcome = {0};
  assert_ok(ingot_study_run_axial(&study, &journal, &outcome, &test_error));
  assert_close(ingot_study_axial_ratio(&outcome.alloy.cell), model_ratio, 1e-6);
  assert_close(outcome.eos.volume, model_volume(INGOT_Z_TI), 1e-3);
}

TEST(an_isotropic_crystal_keeps_its_moduli_and_an_unstable_one_has_none) {
  const ingot_study_moduli moduli = ingot_study_moduli_of(5, 3, 3);
  assert_close(moduli.shear, 3, 1e-12);
  assert_close(moduli.poisson, 0.25, 1e-12);
  assert_close(moduli.young, 7.5, 1e-12);
  assert_close(moduli.c11 - moduli.c12, 6, 1e-12);
  const ingot_study_moduli unstable = ingot_study_moduli_of(5, -0.1, 3);
  assert_true(!unstable.stable && isnan(unstable.shear) && isnan(unstable.young));
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_curie_point_is_that_of_the_spherical_model_in_any_cell),
      cmocka_unit_test(misfits_and_faults_of_a_model_are_recovered),
      cmocka_unit_test(a_warm_lattice_stands_under_its_pressure_and_expands_by_gruneisens_law),
      cmocka_unit_test(heat_takes_away_what_a_lattice_gains_by_ordering_its_moments),
      cmocka_unit_test(an_axial_ratio_far_from_the_ideal_one_is_found),
      cmocka_unit_test(an_isotropic_crystal_keeps_its_moduli_and_an_unstable_one_has_none),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
