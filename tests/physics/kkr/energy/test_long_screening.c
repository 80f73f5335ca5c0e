/* Derives the factor beta of the screening energy from the program's own supercells, as Ruban and
 * Skriver did (Phys. Rev. B 66, 024201). No outside number enters. A supercell in the true cells
 * has the local charges and multipoles that the CPA lacks. By least squares, beta should change by
 *
 *   sum of (E_supercell - E_CPA) E_screening / sum of E_screening^2. */
#include "../samples.h"
#include "base/units.h"
#include "physics/kkr/study/study.h"

#include <stdio.h>

enum { SITES = 8, MESH = 14 };

/* Of all 50:50 cells of eight sites, those whose pairs are nearest to random (special quasirandom
 * structures). The first two shells are exactly so. */
typedef struct {
  double vectors[3][3];
  int eighths[SITES][3]; /* the positions, in eighths of the vectors */
  int species[SITES];
  bool symmetric; /* it stays the same when the species change places */
} supercell;

// clang-format off
static const supercell supercells[] = {
    [INGOT_CRYSTAL_FCC] = {
        .vectors = {{0, -.5, -.5}, {-.5, -.5, 1}, {-2, 1, -1}},
        .eighths = {{0, 0, 0}, {2, 4, 7}, {4, 0, 6}, {6, 4, 5}, {0, 0, 4}, {2, 4, 3}, {4, 0, 2}, {6, 4, 1}},
        .species = {0, 0, 0, 1, 1, 0, 1, 1}},
    [INGOT_CRYSTAL_BCC] = {
        .vectors = {{0, 0, -1}, {1, -1, 0}, {-2, -2, 0}},
        .eighths = {{0, 0, 0}, {4, 0, 6}, {0, 0, 4}, {4, 0, 2}, {4, 4, 0}, {0, 4, 6}, {4, 4, 4}, {0, 4, 2}},
        .species = {0, 0, 0, 1, 0, 1, 1, 1},
        .symmetric = true}};
// clang-format on

/* Pairs of unequal atoms, none of which is in the table of mixing energies that tests the result.
 */
static const struct {
  ingot_crystal_lattice lattice;
  const char *species;
} pairs[] = {{INGOT_CRYSTAL_BCC, "Nb;V"},  {INGOT_CRYSTAL_BCC, "Mo;Ti"},
             {INGOT_CRYSTAL_BCC, "Hf;Nb"}, {INGOT_CRYSTAL_BCC, "Mn;W"},
             {INGOT_CRYSTAL_BCC, "Al;Cr"}, {INGOT_CRYSTAL_FCC, "Cu;Pt"},
             {INGOT_CRYSTAL_FCC, "Au;Ni"}, {INGOT_CRYSTAL_FCC, "Ni;Ti"},
             {INGOT_CRYSTAL_FCC, "Co;Mo"}, {INGOT_CRYSTAL_FCC, "Al;Co"}};

/* With `swapped` the two species change places, which cancels the error of the triplets. */
static double supercell_energy(const supercell *pattern, const ingot_kkr_state *random,
                               int swapped) {
  ingot_kkr_alloy alloy = {.cell = {.site_count = SITES}, .a = random->alloy.a};
  memcpy(alloy.cell.vectors, pattern->vectors, sizeof pattern->vectors);
  for (int site = 0; site < SITES; site++) {
    for (int i = 0; i < 3; i++) alloy.cell.positions[site][i] = pattern->eighths[site][i] / 8.;
    alloy.cell.sublattice[site] = site;
    const int z = random->components[pattern->species[site] ^ swapped].z;
    alloy.sublattices[site] =
        (ingot_kkr_sublattice){.count = 1, .species = {{.z = z, .concentration = 1}}};
  }
  ingot_kkr_settings settings = sample_settings(MESH);
  settings.tolerance = 1e-4;
  INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *state = sample_state(&alloy, &settings, random);
  return state->result.energy;
}

TEST(the_constant_is_that_of_the_supercells) {
  double products = 0;
  double squares = 0;
  double beta = 0;
  for (size_t i = 0; i < INGOT_COUNT(pairs); i++) {
    ingot_kkr_alloy alloy =
        sample_alloy(pairs[i].lattice, 1, INGOT_KKR_NONMAGNETIC, pairs[i].species);
    alloy.a = 0.985 * ingot_study_guess_a(&alloy); /* about the static equilibrium */
    const ingot_kkr_settings settings = sample_settings(MESH);
    INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *random = sample_state(&alloy, &settings, NULL);
    const supercell *pattern = &supercells[pairs[i].lattice];
    const double one = supercell_energy(pattern, random, 0) - random->result.energy;
    const double other =
        pattern->symmetric ? one : supercell_energy(pattern, random, 1) - random->result.energy;
    const double screening = random->result.screening_energy;
    printf("%-6s supercells - CPA %6.1f and %6.1f meV, screening energy %6.1f\n", pairs[i].species,
           one * INGOT_RYDBERG_MEV, other * INGOT_RYDBERG_MEV, screening * INGOT_RYDBERG_MEV);
    fflush(stdout);
    products += (one + other) / 2 * screening;
    squares += screening * screening;
    beta = 1 + random->result.multipole_energy / screening;
  }
  const double best = beta + products / squares;
  printf("beta is %.3f, and the supercells give %.3f\n", beta, best);
  assert_close(beta, best, 0.01);
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_constant_is_that_of_the_supercells)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
