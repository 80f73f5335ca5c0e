/* The search, on a model with a known answer in place of the solver. */
#include "physics/kkr/study/mixing.h"
#include "physics/kkr/study/study.h"
#include "support/check.h"

#include <math.h>

enum { CR = 24, MN, FE, CO, NB = 41 };

/* A Birch-Murnaghan lattice. Moments appear above `onset` times its volume and gain energy in
 * proportion to the excess squared, which stays convex. */
static struct {
  ingot_study_eos lattice;
  double onset, gains[3]; /* by ingot_kkr_spin */
  double bonus;           /* for Mn along Fe */
  double ripple;          /* as from a poor k-mesh */
  double fails_from, fails_to;
  int calls;
} world;

static double model_energy(ingot_kkr_spin spin, double volume) {
  const double excess = fmax(volume / world.lattice.volume - world.onset, 0);
  return ingot_study_eos_energy(&world.lattice, volume) - world.gains[spin] * excess * excess;
}

static ingot_status model(const ingot_kkr_alloy *alloy, ingot_kkr_result *result,
                          ingot_error *error) {
  world.calls++;
  INGOT_REQUIRE(alloy->a < world.fails_from || alloy->a > world.fails_to, INGOT_FAILED,
                "SCF not converged");
  const double volume = ingot_crystal_cell_site_volume(&alloy->cell, alloy->a);
  const ingot_kkr_species *species = alloy->sublattices[0].species;
  *result = (ingot_kkr_result){model_energy(alloy->spin, volume), .iterations = 1};
  result->energy += world.ripple * cos(300 * log(alloy->a));
  if (world.gains[alloy->spin] == 0 || volume < world.onset * world.lattice.volume) return INGOT_OK;
  for (int i = 0; i < alloy->sublattices[0].count; i++) {
    result->species[0][i].moment = species[i].moment;
    result->moment += species[i].concentration * species[i].moment;
  }
  if (species[0].moment * species[1].moment > 0 && species[0].moment * species[2].moment < 0)
    result->energy -= world.bonus;
  return INGOT_OK;
}

static ingot_study set_up(int z, double size) {
  ingot_study study = {
      .alloy = {ingot_crystal_cell_of(INGOT_CRYSTAL_BCC, 0), .sublattices = {{1, {{z, 1}}}}},
      ingot_kkr_defaults()};
  const double a = size * ingot_study_guess_a(&study.alloy);
  world = (__typeof__(world)){
      {ingot_crystal_cell_site_volume(&study.alloy.cell, a), -2000, 0.012, 4.6}};
  return study;
}

static ingot_study_outcome run(const ingot_study *study) {
  INGOT_SCOPED(ingot_study_journal_free) ingot_study_journal journal = {.model = model};
  ingot_study_outcome outcome;
  assert_ok(ingot_study_run(study, &journal, &outcome, &test_error));
  return outcome;
}

TEST(the_fit_recovers_a_curve_and_refuses_a_slope) {
  const ingot_study_eos truth = {100, -3e4, 0.01, 5.2};
  double volumes[6], energies[6];
  for (int i = 0; i < 6; i++) energies[i] = ingot_study_eos_energy(&truth, volumes[i] = 85 + 4 * i);
  ingot_study_eos eos;
  assert_true(ingot_study_eos_fit(6, volumes, energies, &eos));
  assert_close(eos.volume, 100, 1e-6);
  assert_close(eos.bulk_slope, 5.2, 1e-5);
  const double bend =
      ingot_study_eos_energy(&eos, 99.5) + ingot_study_eos_energy(&eos, 100.5) - 2 * eos.energy;
  assert_close(100 * bend / 0.25, truth.bulk, 1e-5);
  assert_false(ingot_study_eos_fit(4, volumes, energies, &eos));
}

TEST(the_minimum_is_found_from_any_guess) {
  for (int i = 0; i < 40; i++) {
    const ingot_study study = set_up(NB, 0.5 + 0.025 * i);
    const ingot_study_outcome outcome = run(&study);
    assert_string_equal(outcome.failure, "");
    assert_int_equal(outcome.order, INGOT_STUDY_ORDER_NONE);
    assert_close(outcome.eos.volume / world.lattice.volume, 1, 1e-6);
    assert_close(outcome.eos.bulk, world.lattice.bulk, 1e-6);
    assert_close(outcome.result.energy, world.lattice.energy, 1e-9);
    assert_int_equal(outcome.point_count, 5);
    if (i == 20) assert_in_range(world.calls, 1, 9);
  }
}

TEST(the_lowest_magnetic_state_wins) {
  for (int i = 0; i < 30; i++) {
    const ingot_study study = set_up(FE, 0.97);
    world.onset = 0.6 + 0.012 * i;
    world.gains[1] = 0.04 * (1 + i * 7 % 5) / 5, world.gains[2] = 0.021;
    double lowest = INFINITY;
    for (int k = 0; k < 2000; k++)
      for (int spin = 0; spin < 3; spin++)
        lowest = fmin(lowest, model_energy(spin, world.lattice.volume * (0.9 + 2e-4 * k)));
    const ingot_study_outcome outcome = run(&study);
    assert_close(outcome.result.energy, lowest, 1e-5);
    if (lowest < world.lattice.energy - 1e-4)
      assert_int_equal(outcome.order,
                       world.gains[1] > 0.021 ? INGOT_STUDY_ORDER_FERRO : INGOT_STUDY_ORDER_DLM);
  }
}

TEST(moments_beyond_the_minimum_leave_the_modulus_alone) {
  for (int i = 0; i < 30; i++) {
    const ingot_study study = set_up(FE, 1);
    world.onset = 1.001 + 0.001 * i, world.gains[1] = 0.3;
    const ingot_study_outcome outcome = run(&study);
    assert_int_equal(outcome.order, INGOT_STUDY_ORDER_NONE);
    assert_close(outcome.eos.bulk, world.lattice.bulk, 1e-6);
  }
}

TEST(manganese_is_tried_both_ways) {
  ingot_study study = set_up(FE, 1);
  study.alloy.sublattices[0] = (ingot_kkr_sublattice){3, {{FE, 0.8}, {MN, 0.1}, {CR, 0.1}}};
  world.onset = 0.7, world.gains[1] = 0.02, world.bonus = 2e-4;
  const ingot_study_outcome outcome = run(&study);
  assert_int_equal(outcome.order, INGOT_STUDY_ORDER_FERRI);
  assert_true(outcome.result.species[0][1].moment > 0 && outcome.result.species[0][2].moment < 0);
}

TEST(a_start_that_meets_an_earlier_one_is_not_followed_further) {
  ingot_study study = set_up(FE, 1);
  world.onset = 0.7;
  world.gains[1] = 0.02;
  study.alloy.sublattices[0] = (ingot_kkr_sublattice){2, {{FE, 0.8}, {CO, 0.2}}};
  const double energy = run(&study).result.energy;
  const int with_one_start = world.calls;
  world.calls = 0;
  study.alloy.sublattices[0].species[1].z = MN;
  assert_close(run(&study).result.energy, energy, 1e-7);
  assert_in_range(world.calls, with_one_start + 1, with_one_start + 2);
}

/* Mn turns parallel to Fe under compression, which is the lower state, and never turns back. */
static ingot_status model_with_memory(const ingot_kkr_alloy *alloy, ingot_kkr_result *result,
                                      ingot_error *error) {
  (void)error;
  const double volume = ingot_crystal_cell_site_volume(&alloy->cell, alloy->a);
  const bool parallel =
      volume < 1.03 * world.lattice.volume || alloy->sublattices[0].species[1].moment > 0;
  *result = (ingot_kkr_result){.energy = ingot_study_eos_energy(&world.lattice, volume) +
                                         (parallel ? 0 : 0.003),
                               .species = {{{.moment = 2}, {.moment = parallel ? 2 : -2}}}};
  return INGOT_OK;
}

TEST(a_curve_keeps_to_one_pattern_of_moments) {
  ingot_study study = set_up(FE, 1);
  study.alloy.sublattices[0] = (ingot_kkr_sublattice){2, {{FE, 0.9}, {MN, 0.1}}};
  study.spin = INGOT_STUDY_SPIN_FM;
  INGOT_SCOPED(ingot_study_journal_free) ingot_study_journal journal = {.model = model_with_memory};
  ingot_study_outcome outcome;
  assert_ok(ingot_study_run(&study, &journal, &outcome, &test_error));
  assert_close(outcome.eos.bulk, world.lattice.bulk, 1e-6);
}

TEST(a_failed_volume_is_named_and_left_out) {
  ingot_study study = set_up(NB, 1);
  const double a = ingot_study_guess_a(&study.alloy);
  world.fails_from = 1.025 * a, world.fails_to = 1.03 * a;
  ingot_study_outcome outcome = run(&study);
  assert_string_equal(outcome.failure, "");
  assert_contains(outcome.note, "is left out: SCF not converged");
  assert_close(outcome.alloy.a, a, 1e-5);

  world.fails_from = 0, world.fails_to = 1.001 * a;
  assert_contains(run(&study).failure, "SCF not converged");
  study = set_up(NB, 4);
  assert_contains(run(&study).failure, "no minimum");
}

TEST(a_rippled_curve_gives_no_wrong_modulus) {
  int refused = 0;
  for (int i = 0; i < 40; i++) {
    const ingot_study study = set_up(NB, 0.98 + 0.001 * i);
    world.ripple = 2e-3;
    const ingot_study_outcome outcome = run(&study);
    refused += *outcome.failure != 0;
    if (!*outcome.failure) assert_close(outcome.eos.bulk / world.lattice.bulk, 1, 0.5);
  }
  assert_in_range(refused, 21, 40);
}

static ingot_status save_and_stop(void *context, const void *bytes, size_t size,
                                  ingot_error *error) {
  INGOT_TRY(ingot_buffer_append(context, bytes, size, error));
  return INGOT_ERROR(INGOT_STOPPED, "stopped");
}

TEST(a_resumed_search_repeats_no_volume) {
  const ingot_study study = set_up(FE, 0.97);
  world.onset = 0.7, world.gains[1] = 0.03, world.gains[2] = 0.02;
  const ingot_study_outcome whole = run(&study);
  const int calls = world.calls;
  world.calls = 0;
  INGOT_BUFFER(checkpoint);
  ingot_study_outcome outcome;
  for (ingot_status status = INGOT_STOPPED; status == INGOT_STOPPED;) {
    ingot_buffer saved = {0};
    ingot_study_journal journal = {.checkpoint = &checkpoint, save_and_stop, &saved, model};
    status = ingot_study_run(&study, &journal, &outcome, &test_error);
    ingot_study_journal_free(&journal);
    ingot_buffer_free(&checkpoint);
    checkpoint = saved;
  }
  assert_int_equal(world.calls, calls);
  assert_close(outcome.result.energy, whole.result.energy, 0);
  assert_int_equal(outcome.iterations, whole.iterations);
}

/* The least of x E_Fe + (1 - x) E_Cr, by brute force. */
static double common_volume_cost(const ingot_study_eos *elements, double x) {
  double least = INFINITY;
  for (int k = 0; k < 5000; k++)
    least = fmin(least, x * ingot_study_eos_energy(&elements[FE], 75 + 0.01 * k) +
                            (1 - x) * ingot_study_eos_energy(&elements[CR], 75 + 0.01 * k));
  return least;
}

TEST(tetrahedra_relax_and_ordered_alloys_do_not) {
  const ingot_study_eos elements[FE + 1] = {[CR] = {120, 0, 0.008, 4}, [FE] = {80, 0, 0.015, 4}};
  const double c = 0.3, ways[] = {1, 4, 6, 4, 1};
  ingot_kkr_alloy alloy = {ingot_crystal_cell_of(INGOT_CRYSTAL_FCC, 0),
                           .sublattices = {{3, {{FE, 0.9 * c}, {CR, 0.9 * (1 - c)}, {0, 0.1}}}}};
  double expected = -common_volume_cost(elements, c);
  for (int n = 0; n <= 4; n++)
    expected += ways[n] * pow(c, n) * pow(1 - c, 4 - n) * common_volume_cost(elements, n / 4.);
  assert_close(ingot_study_relaxation_energy(&alloy, elements), expected, 1e-8);
  assert_close(expected / common_volume_cost(elements, c), -0.25, 0.05);
  alloy = (ingot_kkr_alloy){ingot_crystal_cell_of(INGOT_CRYSTAL_B2, 0),
                            .sublattices = {{1, {{FE, 1}}}, {1, {{CR, 1}}}}};
  assert_close(ingot_study_relaxation_energy(&alloy, elements), 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_fit_recovers_a_curve_and_refuses_a_slope),
      cmocka_unit_test(the_minimum_is_found_from_any_guess),
      cmocka_unit_test(the_lowest_magnetic_state_wins),
      cmocka_unit_test(moments_beyond_the_minimum_leave_the_modulus_alone),
      cmocka_unit_test(manganese_is_tried_both_ways),
      cmocka_unit_test(a_start_that_meets_an_earlier_one_is_not_followed_further),
      cmocka_unit_test(a_curve_keeps_to_one_pattern_of_moments),
      cmocka_unit_test(a_failed_volume_is_named_and_left_out),
      cmocka_unit_test(a_rippled_curve_gives_no_wrong_modulus),
      cmocka_unit_test(a_resumed_search_repeats_no_volume),
      cmocka_unit_test(tetrahedra_relax_and_ordered_alloys_do_not),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
