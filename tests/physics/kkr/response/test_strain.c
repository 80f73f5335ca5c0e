/* The lattice's relaxation against elasticity, a relaxed supercell and equations of state. */
#include "base/random.h"
#include "frozen.h"
#include "physics/kkr/response/sizes.h"
#include "physics/kkr/study/eos.h"
#include "physics/order/strain.h"
#include "support/check.h"

#include <math.h>

enum { NB = 41, MO, SIDE = 4, CELLS = SIDE * SIDE * SIDE, MOST_ATOMS = 2 * CELLS };

static ingot_order_lattice lattice_of(ingot_arena *arena, ingot_crystal_lattice kind,
                                      double c_over_a) {
  ingot_order_lattice lattice;
  assert_ok(ingot_order_lattice_create(arena, kind, c_over_a, SIDE, 2, &lattice, &test_error));
  return lattice;
}

static double gain_at(const ingot_order_lattice *lattice, ingot_order_shear shear, double x,
                      double y, double z) {
  double complex gain;
  const double q[3] = {2 * M_PI * x, 2 * M_PI * y, 2 * M_PI * z};
  assert_ok(ingot_order_strain_gain(lattice, shear, q, &gain, &test_error));
  return creal(gain);
}

/* A long wave gains B / c, with the longitudinal modulus c along it. Here B = 1. */
TEST(long_waves_are_elastic_and_superstructures_gain_nothing) {
  INGOT_SCRATCH(arena);
  const ingot_order_lattice lattices[] = {lattice_of(&arena, INGOT_CRYSTAL_FCC, 0),
                                          lattice_of(&arena, INGOT_CRYSTAL_BCC, 0)};
  ingot_random random = ingot_random_stream(2, 0);
  for (int trial = 0; trial < 20; trial++) {
    const ingot_order_lattice *lattice = &lattices[trial % 2];
    const ingot_order_shear shear = {.c_prime = .05 + .8 * ingot_random_uniform(&random),
                                     .c44 = .05 + .8 * ingot_random_uniform(&random)};
    const double softest = fmin(shear.c_prime, shear.c44);
    assert_close(gain_at(lattice, shear, 0, 0, 0), 1 / (1 + 4 * softest / 3), 1e-5);
    assert_close(gain_at(lattice, shear, 1e-4, 0, 0), 1 / (1 + 4 * shear.c_prime / 3), 1e-5);
    assert_close(gain_at(lattice, shear, 1e-4, 1e-4, 1e-4), 1 / (1 + 4 * shear.c44 / 3), 1e-5);
    assert_close(gain_at(lattice, shear, 1e-4, 1e-4, 0), 1 / (1 + shear.c_prime / 3 + shear.c44),
                 1e-5);
    assert_close(gain_at(lattice, shear, 0, 0, 1) + gain_at(lattice, shear, .5, .5, .5), 0, 1e-12);
  }
}

typedef struct {
  const ingot_order_lattice *lattice;
  double strains[MOST_ATOMS], moves[MOST_ATOMS][3];
} supercell;

static int far_atom(const ingot_order_lattice *lattice, int cell, const ingot_crystal_bond *bond) {
  const int far[3] = {cell + bond->cell[0], cell / SIDE + bond->cell[1],
                      cell / SIDE / SIDE + bond->cell[2]};
  return bond->to * CELLS + ingot_crystal_mesh_index(lattice->sampled.zone.divisions, far);
}

/* The springs' energy, and a step down its gradient. Every spring is met from both ends. */
static double descend(supercell *s, double step) {
  const ingot_order_lattice *lattice = s->lattice;
  const ingot_crystal *crystal = &lattice->crystal;
  const int springs = lattice->sites * (lattice->kind == INGOT_CRYSTAL_BCC ? 14 : 12);
  double energy = 0, forces[MOST_ATOMS][3] = {{0}};
  for (int n = 0; n < springs * lattice->sampled.zone.full_count; n++) {
    const ingot_crystal_bond *bond = &lattice->bonds[lattice->sites + n % springs];
    const int i = bond->from * CELLS + n / springs, j = far_atom(lattice, n / springs, bond);
    double unit[3], stretch = -bond->length * (s->strains[i] + s->strains[j]) / 2;
    for (int x = 0; x < 3; x++) {
      unit[x] = crystal->positions[bond->to][x] - crystal->positions[bond->from][x];
      for (int axis = 0; axis < 3; axis++) unit[x] += bond->cell[axis] * crystal->vectors[axis][x];
      unit[x] /= bond->length;
      stretch += unit[x] * (s->moves[j][x] - s->moves[i][x]);
    }
    const double tension = stretch / pow(bond->length, 3);
    energy += tension * stretch / 4;
    for (int x = 0; x < 3; x++) forces[i][x] += tension * unit[x];
  }
  for (int n = 0; n < 3 * MOST_ATOMS; n++) s->moves[n / 3][n % 3] += step * forces[n / 3][n % 3];
  return energy;
}

/* Half of each site's atoms are large and half small, in a seeded order. */
static void shuffle(supercell *s, ingot_random *random) {
  const int cells = s->lattice->sampled.zone.full_count;
  for (int site = 0; site < s->lattice->sites; site++) {
    double *strains = s->strains + site * CELLS;
    for (int i = 0; i < cells; i++) {
      const int other = (int)(ingot_random_uniform(random) * (i + 1));
      strains[i] = strains[other];
      strains[other] = i % 2 ? 1 : -1;
    }
  }
}

static double pair_energy(const supercell *s, const ingot_order_interactions *pairs) {
  const ingot_order_lattice *lattice = s->lattice;
  double energy = 0;
  for (int shell = 0; shell < lattice->shell_count; shell++)
    for (int b = 0; b < lattice->shells[shell].count; b++)
      for (int cell = 0; cell < lattice->sampled.zone.full_count; cell++) {
        const ingot_crystal_bond *bond = &lattice->bonds[lattice->shells[shell].first + b];
        const int one = s->strains[bond->from * CELLS + cell] < 0;
        const int other = s->strains[far_atom(lattice, cell, bond)] < 0;
        energy += pairs->values[(shell * 2 + one) * 2 + other] / 2;
      }
  return energy;
}

TEST(pair_interactions_give_the_relaxation_of_a_random_supercell) {
  ingot_random random = ingot_random_stream(5, 0);
  for (ingot_crystal_lattice kind = INGOT_CRYSTAL_FCC; kind <= INGOT_CRYSTAL_HCP; kind++) {
    INGOT_SCRATCH(arena);
    const ingot_order_lattice lattice = lattice_of(&arena, kind, 0);
    supercell s = {&lattice};
    for (int i = 0; i < MOST_ATOMS; i++) s.strains[i] = 1;
    const double size =
        sqrt(2 * descend(&s, 0) / (lattice.sites * lattice.sampled.zone.full_count));
    shuffle(&s, &random);
    const double rigid = descend(&s, 0);
    for (int step = 0; step < 400; step++) descend(&s, .06);

    /* Of springs with the energy (stretch / r)^2 / 2 r, between 12 neighbours or the 14 of bcc. */
    const double first = 1 / sqrt(.75);
    const double bulk = (8 * first + 6) / 18;
    const ingot_order_shear shear =
        kind == INGOT_CRYSTAL_BCC
            ? (ingot_order_shear){.c_prime = .5 / bulk, .c44 = 4 * first / 9 / bulk}
            : (ingot_order_shear){.c_prime = 3. / 8, .c44 = 3. / 4};
    ingot_order_interactions pairs = {&lattice, 2, .temperature_count = 1};
    pairs.values =
        ingot_arena_allocate(&arena, ingot_order_interactions_size(&pairs), sizeof(double));
    assert_ok(ingot_order_strain_add(&pairs, shear, (double[]){size, -size}, &test_error));
    assert_close(pair_energy(&s, &pairs) / (descend(&s, 0) - rigid), 1, 1e-6);
  }
}

static ingot_study_eos eos_of(test_alloy alloy, double first_share,
                              const ingot_kkr_settings *settings) {
  double volumes[3], energies[3];
  ingot_study_eos eos;
  alloy.concentrations[0] = first_share, alloy.concentrations[1] = 1 - first_share;
  const double a = alloy.a;
  for (int i = 0; i < 3; i++) {
    alloy.a = a * (.97 + .03 * i);
    INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *state = solve_alloy(&alloy, settings);
    volumes[i] = state->crystal.volume, energies[i] = state->result.energy;
  }
  assert_true(ingot_study_eos_fit(3, volumes, energies, &eos));
  return eos;
}

TEST(sizes_follow_from_the_volumes_of_neighbouring_alloys) {
  test_alloy alloy = {INGOT_CRYSTAL_BCC, 6, INGOT_KKR_NONMAGNETIC, {NB, MO}, {.5, .5}};
  const ingot_kkr_settings settings = quick_settings(6);
  const ingot_study_eos less = eos_of(alloy, .4, &settings), more = eos_of(alloy, .6, &settings);
  const double volume = (less.volume + more.volume) / 2, bulk = (less.bulk + more.bulk) / 2;
  alloy.a = cbrt(2 * volume);
  INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *solved = solve_alloy(&alloy, &settings);
  ingot_response_sizes sizes;
  assert_ok(
      ingot_response_sizes_compute(MPI_COMM_SELF, solved, &settings, NULL, &sizes, &test_error));
  const double expected = sqrt(bulk / volume) * (more.volume - less.volume) / .2;
  assert_close((sizes.sizes[0] - sizes.sizes[1]) / expected, 1, .05);
  assert_close(sizes.bulk / bulk, 1, .05);
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(long_waves_are_elastic_and_superstructures_gain_nothing),
      cmocka_unit_test(pair_interactions_give_the_relaxation_of_a_random_supercell),
      cmocka_unit_test(sizes_follow_from_the_volumes_of_neighbouring_alloys)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
