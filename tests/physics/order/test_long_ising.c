/* Monte Carlo at its defaults against the known transitions of Ising models with nearest
 * neighbours. */
#include "models.h"
#include "physics/order/monte_carlo.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const double coupling = 1e-3; /* J, in Ry */

/* H = -J sum of s s' over bonds, and V_AB = 2 J. */
static void check(ingot_crystal_lattice kind, double share, double sign, double known,
                  const char *structure) {
  INGOT_SCRATCH(arena);
  ingot_order_interactions model =
      model_empty(&arena, model_lattice(kind), 2, (double[]){share, 1 - share});
  for (int shell = 1; shell <= (kind == INGOT_CRYSTAL_HCP ? 2 : 1); shell++)
    model_set(&model, shell, 0, 1, 2 * sign * coupling);
  const ingot_order_sampling sampling = {.seed = 1,
                                         .replicas = INGOT_ORDER_USUAL_REPLICAS,
                                         .cells = INGOT_ORDER_USUAL_CELLS,
                                         .sweeps = INGOT_ORDER_USUAL_SWEEPS};
  ingot_order_monte_carlo result;
  const clock_t start = clock();
  assert_ok(ingot_order_monte_carlo_run(MPI_COMM_WORLD, &arena, &model, &sampling, INFINITY, NULL,
                                        &result, &test_error));
  const double unit = coupling / INGOT_BOLTZMANN_RY;
  printf("%s at kT = %.3f +- %.3f J, against %.3f (%.1f s)\n", result.structure,
         result.transition.value / unit, result.transition.error / unit, known,
         (double)(clock() - start) / CLOCKS_PER_SEC);
  const double tolerance = kind == INGOT_CRYSTAL_HCP ? .03 : .02; /* hcp has the smallest cells */
  assert_close(result.transition.value / unit, known, tolerance * known);
  if (structure) assert_string_equal(result.structure, structure);
}

TEST(bcc_orders) {
  check(INGOT_CRYSTAL_BCC, .5, -1, 6.354, "B2");
}

TEST(bcc_unmixes) {
  check(INGOT_CRYSTAL_BCC, .5, 1, 6.354, "segregation");
}

TEST(fcc_unmixes) {
  check(INGOT_CRYSTAL_FCC, .5, 1, 9.794, "segregation");
}

TEST(hcp_unmixes_as_fcc_does) {
  check(INGOT_CRYSTAL_HCP, .5, 1, 9.794, "segregation");
}

/* Every stacking of its ordered planes has one energy, so no one structure forms. */
TEST(fcc_orders_by_a_jump) {
  check(INGOT_CRYSTAL_FCC, .5, -1, 1.74, NULL);
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bcc_orders), cmocka_unit_test(bcc_unmixes), cmocka_unit_test(fcc_unmixes),
      cmocka_unit_test(hcp_unmixes_as_fcc_does), cmocka_unit_test(fcc_orders_by_a_jump)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
