/* Both optimisers against random sampling at equal cost, over 20 seeds. It prints the table of
 * docs/validation/design.md. */
#include "base/sort.h"
#include "landscapes.h"
#include "learn/scores.h"
#include "support/check.h"

#include <stdio.h>

enum { SEEDS = 20 };

static double best_of(const char *method, const char *function, int seed) {
  INGOT_TABLE(finds);
  assert_ok(landscape_search(MPI_COMM_SELF, &finds, NULL,
                             "elements=Al,Co,Cr,Fe,Ni keep=1 %s minimize=%s seed=%d", method,
                             function, seed));
  return landscape_number(&finds, function, 0);
}

/* Chance alone wins 45 of 60 once in 15,000 times. */
static void compare(const char *method, const char *random) {
  static const char *const functions[] = {"bowl", "valley", "ripples"};
  int all_wins = 0;
  for (size_t f = 0; f < INGOT_COUNT(functions); f++) {
    double own[SEEDS], chance[SEEDS];
    int wins = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      own[seed] = best_of(method, functions[f], seed);
      chance[seed] = best_of(random, functions[f], seed);
      wins += own[seed] < chance[seed];
    }
    ingot_sort(SEEDS, own);
    ingot_sort(SEEDS, chance);
    printf("%-28s %-8s median %-9.2g random %-9.2g wins %d of %d\n", method, functions[f],
           (own[SEEDS / 2 - 1] + own[SEEDS / 2]) / 2,
           (chance[SEEDS / 2 - 1] + chance[SEEDS / 2]) / 2, wins, SEEDS);
    assert_true(own[SEEDS / 2] < chance[SEEDS / 2]);
    all_wins += wins;
  }
  assert_true(all_wins >= 45);
}

TEST(a_swarm_beats_random) {
  compare("swarms=1", "method=random count=600");
}

TEST(bayes_beats_random) {
  compare("method=bayes iterations=80", "method=random count=100");
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_swarm_beats_random),
                                     cmocka_unit_test(bayes_beats_random)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
