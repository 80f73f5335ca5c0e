/* The full response at default settings against self-consistent frozen waves: ingot's own, and
 * AkaiKKR's with like settings. An argument runs only the cases whose name begins with it. */
#include "frozen.h"
#include "physics/kkr/response/frozen_waves.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AL = 13, TI = 22, V, CR, FE = 26, CO, NI, CU, ZN, ZR = 40, NB, MO, HF = 72, TA, W, AU = 79 };
#define NONE INGOT_KKR_NONMAGNETIC

static const char *chosen = "";
static const frozen_wave h_point = {{1, 1, 1}, {1}, {1, -1}};
static const frozen_wave x_point = {{1, 1, 0}, {1}, {1, -1}};

static double linear_response(const ingot_kkr_state *solved, ingot_crystal_lattice kind, int shapes,
                              const frozen_wave *wave) {
  wave_response response;
  respond(MPI_COMM_SELF, solved, kind, 2, shapes, NULL, 0, &response);
  const double value = 1000 * response_to(&response, wave);
  ingot_arena_free(&response.arena);
  return value;
}

static bool agrees(double ours, double reference) {
  return fabs(ours - reference) <= fmax(3, .15 * fabs(reference));
}

TEST(the_response_matches_our_own_frozen_waves) {
  const struct {
    const char *name;
    test_alloy alloy;
    frozen_wave wave;
    double kelvin; /* of the moments */
  } cases[] = {
      {"NbMo bcc H", {INGOT_CRYSTAL_BCC, 6.15, NONE, {NB, MO}, {.5, .5}}, h_point},
      {"CuNi fcc X", {INGOT_CRYSTAL_FCC, 6.7, NONE, {CU, NI}, {.5, .5}}, x_point},
      {"CuNi fcc L", {INGOT_CRYSTAL_FCC, 6.7, NONE, {CU, NI}, {.5, .5}}, {{1, 0, 0}, {1}, {1, -1}}},
      {"CuNi fcc 0", {INGOT_CRYSTAL_FCC, 6.7, NONE, {CU, NI}, {.5, .5}}, {{0}, {1}, {1, -1}}},
      {"AlNi bcc H", {INGOT_CRYSTAL_BCC, 5.45, NONE, {AL, NI}, {.5, .5}}, h_point},
      {"AlNi3 fcc X", {INGOT_CRYSTAL_FCC, 6.7, NONE, {AL, NI}, {.25, .75}}, x_point},
      {"CuZn bcc H", {INGOT_CRYSTAL_BCC, 5.55, NONE, {CU, ZN}, {.5, .5}}, h_point},
      {"HfNi bcc H", {INGOT_CRYSTAL_BCC, 6, NONE, {HF, NI}, {.5, .5}}, h_point},
      {"FeNi fcc FM X", {INGOT_CRYSTAL_FCC, 6.7, INGOT_KKR_COLLINEAR, {FE, NI}, {.5, .5}}, x_point},
      {"FeCo bcc FM H",
       {INGOT_CRYSTAL_BCC, 5.38, INGOT_KKR_COLLINEAR, {FE, CO}, {.5, .5}},
       h_point},
      {"Fe3Al bcc DLM H", {INGOT_CRYSTAL_BCC, 5.5, INGOT_KKR_DLM, {FE, AL}, {.75, .25}}, h_point},
      {"CrFeCoNi bcc DLM 0",
       {INGOT_CRYSTAL_BCC, 5.29, INGOT_KKR_DLM, {CR, FE, CO, NI}, {.25, .25, .25, .25}},
       {{0}, {1}, {1, 0, 0, -1}}},
      {"CrFeCoNi fcc DLM X",
       {INGOT_CRYSTAL_FCC, 6.75, INGOT_KKR_DLM, {CR, FE, CO, NI}, {.25, .25, .25, .25}},
       {{1, 1, 0}, {1}, {1, 0, -1, 0}}},
      {"CrFeCoNi fcc hot X",
       {INGOT_CRYSTAL_FCC, 6.75, INGOT_KKR_DLM, {CR, FE, CO, NI}, {.25, .25, .25, .25}},
       {{1, 1, 0}, {1}, {1, 0, -1, 0}},
       800},
      {"CuNi fcc hot 0",
       {INGOT_CRYSTAL_FCC, 6.7, INGOT_KKR_DLM, {CU, NI}, {.5, .5}},
       {{0}, {1}, {1, -1}},
       300},
      {"CuNi fcc hot L",
       {INGOT_CRYSTAL_FCC, 6.7, INGOT_KKR_DLM, {CU, NI}, {.5, .5}},
       {{1, 0, 0}, {1}, {1, -1}},
       300},
      {"AlNi bcc hot H",
       {INGOT_CRYSTAL_BCC, 5.45, INGOT_KKR_DLM, {AL, NI}, {.5, .5}},
       h_point,
       2000},
      {"Ti3Al hcp layers",
       {INGOT_CRYSTAL_HCP, 5.4, NONE, {TI, AL}, {.75, .25}},
       {{0}, {1, -1}, {1, -1}}}};
  int misses = 0;
  print_message("u.S.u in mRy      screening    band  1 shape     full   frozen\n");
  for (size_t i = 0; i < 2 * INGOT_COUNT(cases); i++) {
    if (strncmp(cases[i / 2].name, chosen, strlen(chosen)) != 0) continue;
    const ingot_crystal_lattice kind = cases[i / 2].alloy.kind;
    const frozen_wave *wave = &cases[i / 2].wave;
    ingot_kkr_settings settings = ingot_kkr_defaults();
    settings.screening = i % 2 == 0;
    settings.cell_energy = false;
    settings.fluctuation_kt = INGOT_BOLTZMANN_RY * cases[i / 2].kelvin;
    settings.mesh = 12;
    settings.one_mesh = true;
    /* A uniform wave moves the Fermi level, and feels how differently the two smear it. */
    if (!wave->parity[0] && !wave->on_site[1]) {
      settings.mesh = 32;
      settings.one_mesh = false;
      settings.broadening = .006;
    }
    INGOT_SCOPED(ingot_kkr_destroy)
    ingot_kkr_state *solved = solve_alloy(&cases[i / 2].alloy, &settings);
    const double full = linear_response(solved, kind, INGOT_RESPONSE_SHAPES, wave);
    const double frozen = 1000 * total_difference(solved, wave, .05);
    print_message("%-20s %3s %10.2f %8.2f %8.2f %8.2f\n", cases[i / 2].name, i % 2 ? "off" : "on",
                  linear_response(solved, kind, 0, wave), linear_response(solved, kind, 1, wave),
                  full, frozen);
    misses += !agrees(full, frozen);
  }
  assert_int_equal(misses, 0);
}

/* The third case is no direction that the correction was found in, and one species is rare. */
TEST(the_corrected_response_matches_frozen_waves_of_the_true_cells) {
  if (strncmp("cells", chosen, strlen(chosen)) != 0) skip();
  const struct {
    test_alloy alloy;
    double sizes[4];
    frozen_wave wave;
  } cases[] = {{{INGOT_CRYSTAL_FCC, 7.1, NONE, {CU, AU}, {.75, .25}}, {0, 1}, x_point},
               {{INGOT_CRYSTAL_FCC, 7.1, NONE, {CU, AU}, {.75, .25}}, {0, 1}, {{0}, {1}, {1, -1}}},
               {{INGOT_CRYSTAL_BCC, 6, NONE, {V, MO, TA, W}, {.3, .3, .3, .1}},
                {13, 15.4, 17.6, 15.7},
                {{1, 0, 0}, {1}, {1, 0, -1, 0}}}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    ingot_kkr_settings settings = ingot_kkr_defaults();
    settings.mesh = 12;
    settings.one_mesh = true;
    INGOT_SCOPED(ingot_kkr_destroy)
    ingot_kkr_state *solved = solve_alloy(&cases[i].alloy, &settings);
    const ingot_response_frozen_waves request = {.state = solved,
                                                 .kind = cases[i].alloy.kind,
                                                 .sizes = cases[i].sizes,
                                                 .settings = &settings};
    ingot_order_multipoles correction;
    assert_ok(
        ingot_response_correction_compute(MPI_COMM_SELF, &request, NULL, &correction, &test_error));
    wave_response response;
    respond(MPI_COMM_SELF, solved, request.kind, 4, INGOT_RESPONSE_SHAPES, NULL, 0, &response);
    const double spheres = 1000 * response_to(&response, &cases[i].wave);
    const int n = response.species;
    for (int q = 0; q < response.lattice.sampled.zone.count; q++) {
      double complex forms[INGOT_ORDER_FORMS];
      ingot_order_forms_at(&response.lattice, response.lattice.sampled.zone.k[q], forms);
      for (int k = 0; k < INGOT_ORDER_FORMS * n * n; k++)
        response.s2[q * n * n + k % (n * n)] +=
            forms[k / (n * n)] * correction.strengths[k / (n * n)][k / n % n][k % n];
    }
    const double corrected = 1000 * response_to(&response, &cases[i].wave);
    const double frozen = 1000 * total_difference(solved, &cases[i].wave, .1);
    ingot_arena_free(&response.arena);
    print_message("spheres %.1f, corrected %.1f, frozen %.1f mRy\n", spheres, corrected, frozen);
    assert_true(agrees(corrected, frozen));
  }
}

/* E_cells - E_spheres of a binary whose planes have the concentrations c + u (1, -1/2, -1/2). */
static double cells_less_spheres(const ingot_kkr_state *random, double u) {
  ingot_kkr_alloy alloy = random->alloy;
  alloy.cell.site_count = 3;
  for (int i = 0; i < 3; i++) {
    alloy.cell.vectors[0][i] *= 3;
    alloy.cell.positions[i][0] = i / 3.;
    alloy.cell.sublattice[i] = i > 0;
  }
  for (int s = 0; s < 2; s++) {
    alloy.sublattices[s] = random->alloy.sublattices[0];
    alloy.sublattices[s].species[0].concentration += s ? -u / 2 : u;
    alloy.sublattices[s].species[1].concentration -= s ? -u / 2 : u;
  }
  ingot_kkr_settings settings = ingot_kkr_defaults();
  settings.mesh = 18;
  settings.broadening = .01;
  INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *state = NULL;
  assert_ok(ingot_kkr_solve(MPI_COMM_SELF, &alloy, &settings, random, NULL, &state, &test_error));
  const ingot_kkr_result *result = &state->result;
  return result->energy - result->sphere_energy + result->shape_energy;
}

/* A period of three close-packed planes is none of the waves that fix the correction. */
TEST(the_correction_holds_between_its_own_waves) {
  if (strncmp("between", chosen, strlen(chosen)) != 0) skip();
  const test_alloy alloys[] = {{INGOT_CRYSTAL_BCC, 6.07, NONE, {MO, TA}, {.5, .5}},
                               {INGOT_CRYSTAL_BCC, 5.85, NONE, {V, W}, {.5, .5}},
                               {INGOT_CRYSTAL_FCC, 7.33, NONE, {CU, AU}, {.5, .5}},
                               {INGOT_CRYSTAL_FCC, 6.9, NONE, {AL, NI}, {.5, .5}}};
  const double u = .2;
  const double tolerance = 6; /* mRy; not a share, since dS holds a constant that no atom feels */
  int misses = 0;
  for (size_t i = 0; i < INGOT_COUNT(alloys); i++) {
    INGOT_SCRATCH(arena);
    const ingot_kkr_settings settings = ingot_kkr_defaults();
    INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *solved = solve_alloy(&alloys[i], &settings);
    const ingot_response_frozen_waves request = {
        .state = solved, .kind = alloys[i].kind, .sizes = (double[]){0, 1}, .settings = &settings};
    ingot_order_multipoles correction;
    ingot_order_lattice lattice;
    assert_ok(
        ingot_response_correction_compute(MPI_COMM_SELF, &request, NULL, &correction, &test_error));
    assert_ok(ingot_order_lattice_create(&arena, request.kind, 0, 4, 2, &lattice, &test_error));
    double q[3];
    double complex forms[INGOT_ORDER_FORMS];
    for (int x = 0; x < 3; x++) q[x] = lattice.crystal.reciprocal[0][x] / 3;
    ingot_order_forms_at(&lattice, q, forms);
    double interpolated = 0;
    for (int f = 0; f < INGOT_ORDER_FORMS; f++)
      for (int ab = 0; ab < 4; ab++)
        interpolated += (ab / 2 == ab % 2 ? 1000 : -1000) * creal(forms[f]) *
                        correction.strengths[f][ab / 2][ab % 2];
    const double second_difference = cells_less_spheres(solved, u) +
                                     cells_less_spheres(solved, -u) -
                                     2 * cells_less_spheres(solved, 0);
    const double frozen = -1000 * second_difference / (u * u / 2);
    print_message("interpolated %.1f, frozen %.1f mRy\n", interpolated, frozen);
    misses += fabs(interpolated - frozen) > tolerance;
  }
  assert_int_equal(misses, 0);
}

/* Its rows of step 0.1, which are nearest to the limit. */
TEST(the_response_matches_the_frozen_waves_of_akaikkr) {
  if (strncmp("AkaiKKR", chosen, strlen(chosen)) != 0) skip();
  FILE *file = fopen(test_data_path("kkr/akaikkr_frozen_wave.csv"), "r");
  assert_non_null(file);
  int rows = 0;
  int misses = 0;
  for (char line[256]; fgets(line, sizeof line, file);) {
    const char *cells[10] = {0};
    for (int i = 0; i < 10; i++) cells[i] = strtok(i ? NULL : line, ",");
    if (!cells[9] || strtod(cells[6], NULL) != .1) continue;
    const bool bcc = strcmp(cells[0], "NbMo") == 0;
    const test_alloy alloy = {bcc ? INGOT_CRYSTAL_BCC : INGOT_CRYSTAL_FCC,
                              strtod(cells[3], NULL),
                              NONE,
                              {bcc ? NB : CU, bcc ? MO : NI},
                              {.5, .5}};
    ingot_kkr_settings settings = ingot_kkr_defaults();
    settings.spheres = INGOT_KKR_SPHERES_EQUAL;
    settings.screening = strcmp(cells[4], "none") != 0;
    settings.xc = INGOT_XC_PBE;
    settings.semicore = false;
    INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *solved = solve_alloy(&alloy, &settings);
    const double ours =
        linear_response(solved, alloy.kind, INGOT_RESPONSE_SHAPES, bcc ? &h_point : &x_point);
    print_message("%s, screening %s: %.2f mRy; AkaiKKR %s\n", cells[0], cells[4], ours, cells[9]);
    rows++;
    misses += !agrees(ours, strtod(cells[9], NULL));
  }
  fclose(file);
  assert_int_equal(rows, 4);
  assert_int_equal(misses, 0);
}

int main(int argc, char **argv) {
  if (argc > 1) chosen = argv[1];
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_response_matches_our_own_frozen_waves),
      cmocka_unit_test(the_corrected_response_matches_frozen_waves_of_the_true_cells),
      cmocka_unit_test(the_correction_holds_between_its_own_waves),
      cmocka_unit_test(the_response_matches_the_frozen_waves_of_akaikkr)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
