/* The studies of inputs/design with the built-in models. It prints the tables of
 * docs/validation/design.md. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const fractions[] = {"x_Al", "x_Co", "x_Cr", "x_Fe", "x_Mn", "x_Nb", "x_Ni"};

static double distance(size_t one, size_t other) {
  double largest = 0;
  for (size_t i = 0; i < INGOT_COUNT(fractions); i++)
    largest =
        fmax(largest, fabs(shell_number(one, fractions[i]) - shell_number(other, fractions[i])));
  return largest;
}

static size_t count_over(const char *column, double limit) {
  size_t count = 0;
  for (size_t row = 0; row < shell_row_count(); row++) count += shell_number(row, column) > limit;
  return count;
}

static double mean_of(const char *column) {
  double sum = 0;
  for (size_t row = 0; row < shell_row_count(); row++) sum += shell_number(row, column);
  return sum / (double)shell_row_count();
}

TEST(bayes_reaches_each_mixture_three_ways) {
  static const struct {
    const char *name;
    double fcc, bcc;
  } cases[] = {{"fcc", 1, 0}, {"bcc", 0, 1}, {"half", 0.5, 0.5}};
  assert_shell(0, "\"$SOURCE/inputs/design/bayes.sh\"");
  for (size_t c = 0; c < INGOT_COUNT(cases); c++) {
    assert_shell(0, "ingot export bayes_%s.h5", cases[c].name);
    assert_int_equal(shell_row_count(), 3);
    for (size_t row = 0; row < 3; row++) {
      printf("%-5s %-44s fcc %.3f bcc %.3f ordered %.2f; engine %.3f %.3f\n", cases[c].name,
             shell_text(row, "alloy"), shell_number(row, "fcc"), shell_number(row, "bcc"),
             shell_number(row, "ordered"), shell_number(row, "calphad.fcc"),
             shell_number(row, "calphad.bcc"));
      assert_close(shell_number(row, "fcc"), cases[c].fcc, 0.01);
      assert_close(shell_number(row, "bcc"), cases[c].bcc, 0.01);
      assert_true(distance(row, (row + 1) % 3) > 0.1999);
    }
  }
}

TEST(the_filter_agrees_with_a_scan) {
  assert_shell(0, "\"$SOURCE/inputs/design/exhaustive.sh\" --csv");
  printf("exhaustive: %zu confirmed; entropy %.2f, Ni %.2f\n", shell_row_count(),
         mean_of("entropy"), mean_of("x_Ni"));
  assert_int_equal(count_over("fcc", 0.97), shell_row_count());
  assert_int_equal(count_over("calphad.fcc", 0.97), shell_row_count());
  assert_shell(0, "\"$SOURCE/inputs/design/exhaustive.sh\" --confirm off --force --csv");
  const double found = (double)shell_row_count();
  assert_shell(0, "ingot phases --random Al,Co,Cr,Fe,Mn,Nb,Ni --bounds 0.05-100 --count 500000 "
                  "--seed 1 -o scan.h5 >/dev/null && "
                  "ingot export scan.h5 --where 'fcc>0.97' --where in_domain=1");
  assert_close(found, (double)shell_row_count(), 4 * sqrt(2 * found));
}

TEST(the_swarms_finds_are_fcc) {
  assert_shell(0, "\"$SOURCE/inputs/design/swarms.sh\"");
  double entropy[2];
  for (int with = 0; with < 2; with++) {
    assert_shell(0, "ingot export swarms_%s.h5", with ? "entropy" : "fcc");
    entropy[with] = mean_of("entropy");
    printf("swarms %s entropy: %zu finds, %zu over 0.97, %zu over 0.95 by the engine; entropy "
           "%.2f, Ni %.2f, %zu with Ni over half\n",
           with ? "with" : "without", shell_row_count(), count_over("fcc", 0.97),
           count_over("calphad.fcc", 0.95), entropy[with], mean_of("x_Ni"),
           count_over("x_Ni", 0.5));
    assert_int_equal(shell_row_count(), 500);
    assert_true(count_over("fcc", 0.97) >= 475 && count_over("calphad.fcc", 0.95) >= 450);
  }
  assert_true(entropy[1] > entropy[0]);
}

/* The area that the front dominates, up to 200 HV and 8.5 g/cm3. Its hardest alloy comes first. */
static double hypervolume(void) {
  double area = 0, edge = 8.5;
  for (size_t row = 0; row < shell_row_count(); row++) {
    const double density = shell_number(row, "density");
    if (density >= edge) continue;
    area += fmax(0, shell_number(row, "hv") - 200) * (edge - density);
    edge = density;
  }
  return area;
}

TEST(the_front_beats_ten_million_random_points) {
  assert_shell(0, "\"$SOURCE/inputs/design/hard_light_bcc.sh\" --method random --count 1e7 "
                  "--distance 0 --keep 1e5 --csv");
  const double sampled = hypervolume();
  printf("random: hypervolume %.1f; %s", sampled, strstr(shell_err, "ingot: 10000000"));
  assert_true(sampled > 0);
  for (int seed = 0; seed < 5; seed++) {
    assert_shell(0, "\"$SOURCE/inputs/design/hard_light_bcc.sh\" --seed %d --csv", seed);
    printf("swarms, seed %d: hypervolume %.1f, %zu finds\n", seed, hypervolume(),
           shell_row_count());
    assert_contains(shell_err, "90000 alloys tried");
    assert_true(hypervolume() >= sampled);
  }
}

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  const struct CMUnitTest tests[] = {
      shell_test(bayes_reaches_each_mixture_three_ways), shell_test(the_filter_agrees_with_a_scan),
      shell_test(the_swarms_finds_are_fcc), shell_test(the_front_beats_ten_million_random_points)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
