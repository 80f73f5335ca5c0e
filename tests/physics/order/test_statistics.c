/* Spinodals and Warren-Cowley parameters of pair models whose answers are known. */
#include "models.h"
#include "physics/order/correlations.h"
#include "physics/order/multipoles.h"
#include "physics/order/spinodal.h"
#include "physics/order/waves.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

enum { AREA = INGOT_ORDER_MAX_SPECIES * INGOT_ORDER_MAX_SPECIES };
static const double half[] = {.5, .5}, unit_kelvin = 1e-3 / INGOT_BOLTZMANN_RY;

static ingot_order_spinodal onsager(const ingot_order_interactions *model) {
  ingot_order_spinodal spinodal;
  assert_ok(ingot_order_spinodal_onsager(model, &spinodal, &test_error));
  return spinodal;
}

static ingot_order_spinodal mean_field(const ingot_order_interactions *model) {
  ingot_order_spinodal spinodal;
  assert_ok(ingot_order_spinodal_mean_field(model, &spinodal, &test_error));
  return spinodal;
}

static ingot_order_correlations correlate(ingot_arena *arena, const ingot_order_interactions *model,
                                          double kelvin) {
  ingot_order_correlations correlations;
  assert_ok(ingot_order_correlations_create(arena, model, kelvin, &correlations, &test_error));
  return correlations;
}

/* An Ising model: positive couplings, in mRy, favour unlike neighbours. */
static ingot_order_interactions ising(ingot_arena *arena, const ingot_order_lattice *lattice,
                                      double first, double second) {
  ingot_order_interactions model = model_empty(arena, lattice, 2, half);
  model_set(&model, 1, 0, 0, 4e-3 * first);
  model_set(&model, 2, 0, 0, 4e-3 * second);
  return model;
}

TEST(shells_hold_the_known_neighbours) {
  static const int neighbours[3][5] = {{1, 12, 6, 24, 12}, {1, 8, 6, 12, 24}, {1, 6, 6, 6, 2}};
  for (int kind = 0; kind < 3; kind++)
    for (int i = 0; i < 5; i++)
      assert_int_equal(model_lattice(kind)->shells[i].neighbours, neighbours[kind][i]);
  assert_close(model_lattice(INGOT_CRYSTAL_HCP)->shells[3].length, sqrt(2), 1e-12);
}

TEST(waves_and_shells_transform_into_each_other) {
  INGOT_SCRATCH(arena);
  for (int kind = 0; kind < 3; kind++) {
    const ingot_order_interactions model = model_random(&arena, kind, 3, 1);
    const ingot_crystal_zone *zone = &model.lattice->sampled.zone;
    double back[5 * 9] = {0};
    for (int q = 0; q < zone->count; q++) {
      double complex wave[36];
      ingot_order_to_wave(model.lattice, model.values, 3, zone->k[q], wave);
      ingot_order_add_to_shells(model.lattice, wave, 3, zone->k[q], zone->weights[q], 5, back);
    }
    for (int i = 0; i < 5 * 9; i++) assert_close(back[i], model.values[i], 1e-14);
  }
}

/* With Onsager's field a binary is the spherical model, whose critical point is that of mean field
 * over Watson's integral. */
TEST(nearest_neighbours_give_watsons_integrals) {
  INGOT_SCRATCH(arena);
  static const struct {
    ingot_crystal_lattice kind;
    double first, second, neighbours, watson;
    const char *structure;
  } cases[] = {{INGOT_CRYSTAL_BCC, 1, 0, 8, 1.393203930, "B2"},
               {INGOT_CRYSTAL_BCC, -1, 0, 8, 1.393203930, "segregation"},
               {INGOT_CRYSTAL_BCC, 0, 1, 6, 1.516386059, "B32"},
               {INGOT_CRYSTAL_FCC, -1, 0, 12, 1.344661183, "segregation"},
               {INGOT_CRYSTAL_FCC, 0, 1, 6, 1.516386059, "L11"},
               {INGOT_CRYSTAL_HCP, -1, -1, 12, 1.344661183, "segregation"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    const ingot_order_interactions model =
        ising(&arena, model_lattice(cases[i].kind), cases[i].first, cases[i].second);
    const double plain = cases[i].neighbours * unit_kelvin;
    const ingot_order_spinodal found = onsager(&model);
    assert_close(mean_field(&model).kelvin, plain, 1e-6);
    assert_close(found.kelvin * cases[i].watson / plain, 1, 3e-3);
    const ingot_order_named_wave wave = ingot_order_name_wave(model.lattice, &found.wave);
    assert_string_equal(wave.structure, cases[i].structure);
    assert_int_equal(wave.clusters, cases[i].first < 0);
  }
}

TEST(waves_are_named) {
  INGOT_SCRATCH(arena);
  static const struct {
    ingot_crystal_lattice kind;
    double first, second, q[3];
    const char *structure;
  } cases[] = {{INGOT_CRYSTAL_FCC, 1, -.3, {0, 0, 1}, "L10 or L12"},
               {INGOT_CRYSTAL_FCC, 1, .2, {0, .5, 1}, "D022"},
               {INGOT_CRYSTAL_BCC, 1, 0, {0, 0, 1}, "B2"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    const ingot_order_interactions model =
        ising(&arena, model_lattice(cases[i].kind), cases[i].first, cases[i].second);
    const ingot_order_spinodal found = mean_field(&model);
    const ingot_order_named_wave wave = ingot_order_name_wave(model.lattice, &found.wave);
    assert_string_equal(wave.structure, cases[i].structure);
    for (int x = 0; x < 3; x++) assert_close(wave.q[x], cases[i].q[x], 1e-8);
  }
}

/* Plates of like atoms that are two (1 1 1) planes thick are clusters, and single planes are not.
 */
TEST(a_wave_of_plates_clusters) {
  const ingot_order_lattice *lattice = model_lattice(INGOT_CRYSTAL_FCC);
  const ingot_order_wave plates = {.q = {M_PI / 2, M_PI / 2, M_PI / 2}, .modes = 1};
  const ingot_order_wave planes = {.q = {M_PI, M_PI, M_PI}, .modes = 1};
  assert_string_equal(ingot_order_name_wave(lattice, &plates).structure, "long period");
  assert_true(ingot_order_name_wave(lattice, &plates).clusters);
  assert_false(ingot_order_name_wave(lattice, &planes).clusters);
}

/* A Gaussian in the distance, whichever sites a bond joins. */
TEST(the_form_of_long_waves_depends_on_the_distance_alone) {
  for (int kind = 0; kind < 3; kind++) {
    INGOT_SCRATCH(arena);
    const ingot_order_lattice *lattice = model_lattice(kind);
    ingot_order_interactions model = model_empty(&arena, lattice, 2, half);
    const ingot_order_multipoles form = {.strengths[INGOT_ORDER_FORMS - 1] = {{1, -1}, {-1, 1}}};
    assert_ok(ingot_order_multipoles_add(&model, &form, &test_error));
    for (int shell = 1; shell < 4; shell++) {
      const double widths = lattice->shells[shell].length / (1.5 * lattice->crystal.radius);
      assert_close(model.values[4 * shell] / model.values[0], exp(-widths * widths / 2), 1e-3);
    }
  }
}

/* The shell between the layers of hcp alone makes alternate layers differ. */
TEST(opposed_layers_of_hcp_are_order_not_segregation) {
  INGOT_SCRATCH(arena);
  const ingot_order_lattice *lattice = model_lattice(INGOT_CRYSTAL_HCP);
  const bool first_in_plane = lattice->shells[1].vector[2] == 0;
  const ingot_order_interactions model = ising(&arena, lattice, !first_in_plane, first_in_plane);
  const ingot_order_spinodal found = onsager(&model);
  const ingot_order_named_wave wave = ingot_order_name_wave(lattice, &found.wave);
  assert_string_equal(wave.structure, "Bh");
  assert_close(wave.q[2], sqrt(3. / 8), 1e-8);

  const ingot_order_correlations correlations = correlate(&arena, &model, 1.3 * found.kelvin);
  const double peak = ingot_order_dominant_pair(&correlations, found.wave.q).alpha;
  double alpha[4];
  ingot_order_alpha_scattered(&correlations, (double[]){0, 0, 2 * M_PI * wave.q[2]}, alpha);
  assert_close(alpha[1], peak, 1e-9);
  ingot_order_alpha_scattered(&correlations, (double[]){0, 0, 0}, alpha);
  assert_true(alpha[1] < 1 && peak > 2);
}

/* Three shells compete, and put the peak on no mesh. */
TEST(a_peak_between_mesh_points_is_found_and_converges) {
  INGOT_SCRATCH(arena);
  ingot_order_lattice finer;
  assert_ok(ingot_order_lattice_create(&arena, INGOT_CRYSTAL_BCC, 0, 6, 48, &finer, &test_error));
  ingot_order_interactions model = ising(&arena, model_lattice(INGOT_CRYSTAL_BCC), 1, -.5);
  model_set(&model, 3, 0, 0, 4e-3 * .4);
  const ingot_order_spinodal coarse = onsager(&model);
  const ingot_order_named_wave wave = ingot_order_name_wave(model.lattice, &coarse.wave);
  assert_string_equal(wave.structure, "near B2");
  model.lattice = &finer;
  assert_close(coarse.kelvin / onsager(&model).kelvin, 1, .03);
}

TEST(the_sum_rule_holds_and_order_fades_as_one_over_t) {
  INGOT_SCRATCH(arena);
  for (int seed = 0; seed < 6; seed++) {
    const int n = 2 + seed / 2;
    const ingot_order_interactions model = model_random(&arena, seed % 3, n, seed);
    double alpha[2 * AREA];
    const ingot_order_correlations warm = correlate(&arena, &model, 1.15 * onsager(&model).kelvin);
    ingot_order_alpha_shells(&warm, 2, alpha);
    for (int ab = 0; ab < n * n; ab++) assert_close(alpha[ab], 1, 1e-6);

    /* To first order alpha = (V_ab - V_a. - V_.b + V_..) / kT, with means over the species. */
    const double kelvin = 1e8, *v = model.values + n * n, *c = model.concentrations;
    const ingot_order_correlations hot = correlate(&arena, &model, kelvin);
    double expected = v[1];
    for (int a = 0; a < n; a++) {
      expected -= c[a] * (v[a] + v[n + a]);
      for (int b = 0; b < n; b++) expected += c[a] * c[b] * v[a * n + b];
    }
    ingot_order_alpha_shells(&hot, 2, alpha);
    assert_close(alpha[n * n + 1] * INGOT_BOLTZMANN_RY * kelvin, expected, 1e-6);
  }
}

/* The copy lists the species backwards, and has species 0 twice. */
TEST(neither_the_order_of_species_nor_splitting_one_matters) {
  INGOT_SCRATCH(arena);
  for (int kind = 0; kind < 3; kind++) {
    const ingot_order_interactions model = model_random(&arena, kind, 3, 7);
    const double *c = model.concentrations;
    const int source[] = {2, 1, 0, 0};
    ingot_order_interactions copy =
        model_empty(&arena, model.lattice, 4, (double[]){c[2], c[1], .3 * c[0], .7 * c[0]});
    for (int shell = 1; shell <= 3; shell++)
      for (int ab = 0; ab < 16; ab++)
        copy.values[shell * 16 + ab] =
            model.values[shell * 9 + source[ab / 4] * 3 + source[ab % 4]];
    const double kelvin = onsager(&model).kelvin;
    assert_close(onsager(&copy).kelvin / kelvin, 1, 1e-4);
    assert_close(mean_field(&copy).kelvin, mean_field(&model).kelvin, 1e-6);
    double alpha[2 * 9], split[2 * 16];
    const ingot_order_correlations one = correlate(&arena, &model, 1.5 * kelvin);
    const ingot_order_correlations other = correlate(&arena, &copy, 1.5 * kelvin);
    ingot_order_alpha_shells(&one, 2, alpha);
    ingot_order_alpha_shells(&other, 2, split);
    assert_close(split[16 + 1], alpha[9 + 2 * 3 + 1], 1e-7);
    assert_close(split[16 + 3], alpha[9 + 2 * 3 + 0], 1e-7);
  }
}

TEST(the_spinodal_is_at_the_electrons_own_temperature) {
  INGOT_SCRATCH(arena);
  ingot_order_interactions model = ising(&arena, model_lattice(INGOT_CRYSTAL_BCC), 1, 0);
  const size_t size = ingot_order_interactions_size(&model);
  model.temperature_count = INGOT_ORDER_TEMPERATURES;
  model.values = ingot_arena_allocate(&arena, INGOT_ORDER_TEMPERATURES * size, sizeof(double));
  assert_non_null(model.values);
  for (int t = 0; t < INGOT_ORDER_TEMPERATURES; t++)
    model.values[t * size + 4] = 4e-3 * sqrt(2000 / ingot_order_tabulated_temperature(t));
  assert_close(mean_field(&model).kelvin, pow(8 * unit_kelvin * sqrt(2000), 2. / 3), 1);
  assert_close(onsager(&model).kelvin, pow(8 * unit_kelvin / 1.3932 * sqrt(2000), 2. / 3), 4);
}

TEST(a_peak_too_sharp_for_the_mesh_is_marked) {
  INGOT_SCRATCH(arena);
  const ingot_order_interactions model = ising(&arena, model_lattice(INGOT_CRYSTAL_BCC), 1, 0);
  assert_false(correlate(&arena, &model, 907).resolved);
  assert_true(correlate(&arena, &model, 1000).resolved);
}

/* Only aligned moments order this alloy, so in mean field kT is 8 J times their correlation. */
TEST(order_that_needs_aligned_moments_waits_for_the_curie_point) {
  INGOT_SCRATCH(arena);
  const ingot_order_lattice *lattice = model_lattice(INGOT_CRYSTAL_BCC);
  const ingot_order_interactions aligned = ising(&arena, lattice, 1, 0);
  const size_t size = ingot_order_interactions_size(&aligned);
  ingot_order_interactions magnet = aligned;
  magnet.temperature_count = INGOT_ORDER_TEMPERATURES;
  magnet.values = test_calloc((size_t)2 * INGOT_ORDER_TEMPERATURES * size, sizeof(double));
  for (size_t i = 0; i < INGOT_ORDER_TEMPERATURES * size; i++)
    magnet.values[INGOT_ORDER_TEMPERATURES * size + i] = aligned.values[i % size];
  const double plain = 8 * unit_kelvin;
  const double watson = 1.3932;
  for (int doublings = -2; doublings <= 3; doublings++) {
    magnet.curie = ldexp(plain, doublings);
    const double kelvin = mean_field(&magnet).kelvin;
    assert_close(kelvin / plain, ingot_order_alignment(&magnet, kelvin), 2e-3);
    const double fluctuating = onsager(&magnet).kelvin;
    assert_close(watson * fluctuating / plain, ingot_order_alignment(&magnet, fluctuating), .03);
    assert_close(ingot_order_alignment(&magnet, 0), 1, 0);
    assert_close(ingot_order_alignment(&magnet, magnet.curie), 1 - 1 / watson, .03);
  }
  test_free(magnet.values);
}

TEST(an_ideal_solution_has_no_spinodal) {
  INGOT_SCRATCH(arena);
  const ingot_order_interactions model = ising(&arena, model_lattice(INGOT_CRYSTAL_FCC), 0, 0);
  assert_close(onsager(&model).kelvin, 0, 0);
  const ingot_order_correlations correlations = correlate(&arena, &model, 300);
  assert_close(ingot_order_dominant_pair(&correlations, (double[]){1, 2, 3}).alpha, 1, 1e-9);
}

/* With no interactions Onsager's field is kT, and regions unmix where that is c (1 - c) misfit^2.
 */
TEST(incoherent_regions_unmix_by_their_misfit) {
  for (int kind = 0; kind < 3; kind++) {
    INGOT_SCRATCH(arena);
    const ingot_order_interactions model =
        model_empty(&arena, model_lattice(kind), 2, (double[]){.3, .7});
    const double misfits[] = {.25, .05};
    const double expected = .21 * .04 / INGOT_BOLTZMANN_RY;
    double kelvin;
    assert_ok(ingot_order_spinodal_incoherent(&model, misfits, 0, &kelvin, &test_error));
    assert_close(kelvin, expected, 2e-3 * expected);
    assert_ok(
        ingot_order_spinodal_incoherent(&model, misfits, 1.1 * expected, &kelvin, &test_error));
    assert_close(kelvin, 0, 0);
  }
}

/* A site at a centre of inversion has no dipole, and a cubic one no quadrupole either. In a random
 * alloy each neighbour polarises on its own. */
TEST(multipoles_follow_the_symmetry_of_the_wave) {
  enum { DIPOLE = 2, QUADRUPOLE };
  double complex forms[INGOT_ORDER_FORMS];
  ingot_order_forms_at(model_lattice(INGOT_CRYSTAL_FCC), (double[]){0, 0, 2 * M_PI}, forms);
  assert_close(cabs(forms[DIPOLE]), 0, 1e-12);
  assert_true(creal(forms[QUADRUPOLE]) > 1);
  ingot_order_forms_at(model_lattice(INGOT_CRYSTAL_BCC), (double[]){0, 0, 2 * M_PI}, forms);
  assert_close(cabs(forms[DIPOLE]) + cabs(forms[QUADRUPOLE]), 0, 1e-12);
  ingot_order_forms_at(model_lattice(INGOT_CRYSTAL_BCC), (double[]){0, 0, M_PI}, forms);
  assert_close(creal(forms[DIPOLE]), 64. / 3, 1e-12);
  for (int kind = 0; kind < 3; kind++) {
    INGOT_SCRATCH(arena);
    ingot_order_interactions model = model_empty(&arena, model_lattice(kind), 2, half);
    const ingot_order_multipoles dipoles = {.strengths[DIPOLE] = {{1, -1}, {-1, 1}}};
    assert_ok(ingot_order_multipoles_add(&model, &dipoles, &test_error));
    assert_close(model.values[0], kind == INGOT_CRYSTAL_BCC ? -8 : -12, 1e-9);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(shells_hold_the_known_neighbours),
      cmocka_unit_test(waves_and_shells_transform_into_each_other),
      cmocka_unit_test(nearest_neighbours_give_watsons_integrals),
      cmocka_unit_test(waves_are_named),
      cmocka_unit_test(a_wave_of_plates_clusters),
      cmocka_unit_test(the_form_of_long_waves_depends_on_the_distance_alone),
      cmocka_unit_test(incoherent_regions_unmix_by_their_misfit),
      cmocka_unit_test(multipoles_follow_the_symmetry_of_the_wave),
      cmocka_unit_test(opposed_layers_of_hcp_are_order_not_segregation),
      cmocka_unit_test(a_peak_between_mesh_points_is_found_and_converges),
      cmocka_unit_test(the_sum_rule_holds_and_order_fades_as_one_over_t),
      cmocka_unit_test(neither_the_order_of_species_nor_splitting_one_matters),
      cmocka_unit_test(the_spinodal_is_at_the_electrons_own_temperature),
      cmocka_unit_test(a_peak_too_sharp_for_the_mesh_is_marked),
      cmocka_unit_test(order_that_needs_aligned_moments_waits_for_the_curie_point),
      cmocka_unit_test(an_ideal_solution_has_no_spinodal)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
