/* `ingot sro` with interactions from a file, with and without Monte Carlo. */
#include "shell.h"
#include "support/check.h"

#include <math.h>

#define SMALL " --monte-carlo --cells 8 --sweeps 128 --replicas 2"

/* V_AB = -2 J, and the bcc Ising model orders at kT = 6.354 J. */
static const double ising_kelvin = 6.354 * 10 / .08617333;

TEST(monte_carlo_answers_on_both_sides_of_the_transition) {
  test_write_file("v.csv", "shell,v_Cu_Zn\n1,-20\n");
  const char *command = "ingot sro CuZn --lattice bcc --interactions v.csv --csv" SMALL;
  assert_shell(0, "%s --temperature 200,3000 -o r.h5 --plot r.png", command);
  assert_close(shell_number(0, "transition_k"), ising_kelvin, .05 * ising_kelvin);
  assert_true(shell_number(0, "transition_error_k") < .05 * ising_kelvin);
  assert_string_equal(shell_text(0, "ordered_structure"), "B2");
  assert_close(shell_number(0, "alpha1_Cu_Zn"), -1, .01);
  assert_string_equal(shell_text(0, "alpha_laue"), "");
  assert_close(shell_number(1, "order_entropy"), 8.3145 * log(2), .1);
  const double alpha = shell_number(1, "alpha1_Cu_Zn");
  assert_close(alpha, -tanh(10 / (.08617333 * 3000)), .006);
  assert_shell(0, "$MPIRUN -n 2 %s --temperature 3000", command);
  assert_close(shell_number(0, "alpha1_Cu_Zn"), alpha, 0);
  assert_shell(0, "ingot export r.h5 --array thermodynamics && test -s r.png");
  assert_close(shell_number(0, "energy_mev"), -40, .5);
}

/* The far shells cancel the curvature of S at the wave of B2. */
TEST(a_flat_peak_is_named_and_its_row_is_resolved) {
  test_write_file("v.csv", "shell,v_Mo_Ta\n1,-20\n2,-7\n3,-2\n5,-1\n");
  assert_shell(0, "ingot sro MoTa --lattice bcc --interactions v.csv --csv");
  assert_contains(shell_text(0, "note"), "flat peak");
  assert_close(shell_number(0, "temperature_k"), 1.15 * shell_number(0, "spinodal_mf_k") / 2, .01);
  assert_true(shell_number(0, "alpha1_Mo_Ta") < 0);
}

TEST(a_row_does_not_depend_on_the_other_alloys) {
  test_write_file("v.csv", "shell,v_Cu_Zn,v_Cu_Ni\n1,-20,-80\n");
  assert_shell(0, "ingot sro CuZn CuNi --lattice bcc --interactions v.csv --csv");
  for (size_t row = 0; row < 2; row++)
    assert_close(shell_number(row, "temperature_k"), 1.15 * shell_number(row, "spinodal_k"), .01);
  assert_close(shell_number(1, "spinodal_k") / shell_number(0, "spinodal_k"), 4, .01);
}

TEST(exported_interactions_and_a_list_of_pairs_read_back) {
  test_write_file("v.csv", "Titanium aluminide\n\nShell;Species_1;Species_2;V_mRy\n"
                           "1;ti;al;-2,5\n2;Ti;Al;-2\n3;Al;Ti;0,5\n6;Ti;Al;0,1\n");
  assert_shell(0, "ingot sro Ti3Al --lattice hcp --interactions v.csv --csv -o r.h5");
  const double spinodal = shell_number(0, "spinodal_k");
  assert_string_equal(shell_text(0, "structure"), "B19 or D019");
  assert_shell(0, "ingot export r.h5 --array interactions >again.csv");
  assert_shell(0, "ingot sro Ti3Al --interactions again.csv --csv");
  assert_close(shell_number(0, "spinodal_k"), spinodal, 1e-3);
}

TEST(a_faulty_file_is_refused_with_its_line) {
  static const char *const cases[][2] = {{"v_Cu_Zn\n-20\n", "shell"},
                                         {"shell,v_Cu_Zn\n0,-20\n", "line 2"},
                                         {"shell,v_Cu_Zn\n1,-20\n2,weak\n", "line 3"},
                                         {"shell,v_Cu_Zz\n1,-20\n", "Zz"},
                                         {"shell,j\n1,-20\n", "v_Cu_Au"}};
  const char *command = "ingot sro CuZn --lattice bcc --interactions v.csv --csv";
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    test_write_file("v.csv", cases[i][0]);
    assert_shell(2, "%s", command);
    assert_contains(shell_err, cases[i][1]);
  }
  static const char *const unfit[][2] = {{"shell,v_Cu_Ni\n1,-20\n", "no interaction of Cu-Zn"},
                                         {"shell,v_Cu_Zn\n1,-20\n1,-30\n", "another value"},
                                         {"shell,neighbours,v_Cu_Zn\n1,12,-20\n", "8 neighbours"}};
  for (size_t i = 0; i < INGOT_COUNT(unfit); i++) {
    test_write_file("v.csv", unfit[i][0]);
    assert_shell(1, "%s", command);
    assert_contains(shell_text(0, "status"), unfit[i][1]);
  }
  assert_shell(2, "ingot sro CuZn --interactions v.csv");
  assert_contains(shell_err, "--lattice");
  assert_shell(2, "ingot sro CuZn --replicas 8");
  assert_contains(shell_err, "--monte-carlo");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(monte_carlo_answers_on_both_sides_of_the_transition),
      shell_test(a_flat_peak_is_named_and_its_row_is_resolved),
      shell_test(a_row_does_not_depend_on_the_other_alloys),
      shell_test(exported_interactions_and_a_list_of_pairs_read_back),
      shell_test(a_faulty_file_is_refused_with_its_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
