/* `ingot sro` as a user meets it, at settings that take a second an alloy. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

#define QUICK " --kmesh 8 --semicore off --contour 16"
#define RIGID " --response rigid"
#define REFRACTORY " --lattice bcc --a 3.22 --spin none --lmax 2" RIGID QUICK

TEST(a_path_shares_one_temperature_and_is_drawn) {
  assert_shell(1, "ingot sro --path NbMo,Ta --to 100 --step 50" REFRACTORY
                  " --csv -o path.h5 --plot path.png");
  assert_int_equal(shell_row_count(), 3);
  const double highest = fmax(shell_number(0, "spinodal_k"), shell_number(1, "spinodal_k"));
  for (size_t row = 0; row < 2; row++) {
    assert_string_equal(shell_text(row, "status"), "ok");
    assert_string_equal(shell_text(row, "mode"), "ordering");
    assert_close(shell_number(row, "temperature_k"), 1.15 * highest, .01);
    assert_true(shell_number(row, "spinodal_k") < shell_number(row, "spinodal_mf_k"));
    assert_true(shell_number(row, "alpha_laue") > 1);
  }
  assert_string_equal(shell_text(0, "structure"), "B2");
  assert_close(shell_number(0, "q_z"), 1, 1e-9);
  assert_true(shell_number(0, "alpha1_Nb_Mo") < 0);
  assert_string_equal(shell_text(0, "alpha1_Nb_Ta"), "");
  assert_string_equal(shell_text(1, "pair"), "Mo-Ta");
  assert_contains(shell_text(2, "status"), "one species");

  shell("ingot export path.h5 --array interactions");
  assert_close(shell_number(0, "neighbours"), 8, 0);
  assert_close(shell_number(0, "distance_angstrom"), 3.22 * sqrt(.75), 1e-6);
  assert_true(shell_number(0, "v_Nb_Mo") < 0);
  assert_close(shell_number(0, "v_Nb_Nb"), -shell_number(0, "v_Nb_Mo"), 1e-6);
  assert_shell(0, "test -s path.png");
}

TEST(a_temperature_below_the_spinodal_gets_no_number) {
  assert_shell(1, "ingot sro NbMo --temperature 50,2000:3000:1000" REFRACTORY
                  " --csv --plot alloy.svg");
  assert_int_equal(shell_row_count(), 3);
  assert_contains(shell_text(0, "status"), "below the spinodal");
  assert_string_equal(shell_text(0, "alpha_laue"), "");
  assert_string_equal(shell_text(0, "alpha1_Nb_Mo"), "");
  assert_true(shell_number(0, "spinodal_k") > 50);
  assert_true(shell_number(1, "alpha1_Nb_Mo") < shell_number(2, "alpha1_Nb_Mo"));
  const double alone = shell_number(1, "alpha_laue");
  assert_shell(0, "test -s alloy.svg");
  assert_shell(0, "$MPIRUN -n 2 ingot sro NbMo --temperature 2000" REFRACTORY " --csv");
  assert_close(shell_number(0, "alpha_laue"), alone, 1e-3);
}

TEST(order_below_the_curie_point_is_that_of_the_ferromagnet) {
  assert_shell(0, "ingot sro FeNi --lattice fcc --a 3.56 --lmax 2" RIGID QUICK " --csv");
  assert_string_equal(shell_text(0, "spin"), "fm");
  assert_true(shell_number(0, "curie_k") > 400 && shell_number(0, "curie_k") < 1200);
  assert_string_equal(shell_text(0, "structure"), "L10 or L12");
  assert_shell(0, "ingot sro Fe3Al2 --lattice bcc --a 2.9 --lmax 2" RIGID QUICK " --csv");
  assert_string_equal(shell_text(0, "spin"), "dlm");
  assert_true(shell_number(0, "curie_k") < shell_number(0, "spinodal_k"));
}

TEST(hcp_runs_and_frozen_potentials_give_another_answer) {
  const char *command = "ingot sro Ti3Al --lattice hcp --a 2.88 --spin none --lmax 2" QUICK;
  assert_shell(0, "%s --temperature 5000 --csv --plot hcp.pdf", command);
  assert_string_equal(shell_text(0, "structure"), "B19 or D019");
  assert_true(shell_number(0, "alpha1_Ti_Al") < 0);
  assert_shell(0, "%s --temperature 5000 --csv" RIGID, command);
  const double responding = shell_number(0, "spinodal_mf_k");
  assert_shell(0, "%s --temperature 5000 --csv --response band", command);
  assert_true(fabs(shell_number(0, "spinodal_mf_k") / responding - 1) > .01);
}

/* Silver and copper hardly mix, though on a rigid lattice they would order. */
TEST(atoms_of_unequal_size_segregate_once_they_may_move) {
  const char *command = "ingot sro AgCu --lattice fcc --a 3.9 --spin none --lmax 2" QUICK " --csv";
  assert_shell(0, "%s", command);
  assert_string_equal(shell_text(0, "mode"), "clustering");
  assert_true(shell_number(0, "demixing_k") > shell_number(0, "spinodal_k"));
  const double alone = shell_number(0, "spinodal_k");
  assert_shell(0, "$MPIRUN -n 2 %s", command);
  assert_close(shell_number(0, "spinodal_k") / alone, 1, 1e-3);
  assert_shell(0, "%s --response rigid", command);
  assert_string_equal(shell_text(0, "mode"), "ordering");
}

TEST(a_paramagnet_expands_and_orders_less_when_hot) {
  const char *command = "ingot sro CrCoNi --lattice fcc --spin dlm --lmax 2" RIGID QUICK " --csv";
  assert_shell(0, "%s --thermal off", command);
  assert_string_equal(shell_text(0, "spin"), "none");
  const double a = shell_number(0, "a_angstrom");
  const double spinodal = shell_number(0, "spinodal_k");
  assert_shell(0, "%s", command);
  assert_string_equal(shell_text(0, "spin"), "dlm");
  assert_close(shell_number(0, "a_angstrom") / a, 1.02, .015);
  assert_true(shell_number(0, "spinodal_k") < .9 * spinodal);
}

TEST(a_ferromagnet_that_has_no_moment_is_called_so) {
  assert_shell(0, "ingot sro Ni3Cr --lattice fcc --spin fm --a 3.45 --lmax 2" RIGID QUICK " --csv");
  assert_string_equal(shell_text(0, "spin"), "none");
}

/* Atomic spheres alone make it segregate. */
TEST(the_true_cells_order_cu3au) {
  assert_shell(0, "ingot sro Cu3Au --lattice fcc --a 3.77 --spin none --kmesh 12 --csv");
  assert_string_equal(shell_text(0, "mode"), "ordering");
  assert_string_equal(shell_text(0, "structure"), "L10 or L12");
  assert_true(shell_number(0, "spinodal_k") < 663 && shell_number(0, "spinodal_mf_k") > 663);
}

TEST(bad_temperatures_are_refused) {
  const char *const bad[] = {"0", "warm", "500,", "300:900", "1:1000:1"};
  for (size_t i = 0; i < INGOT_COUNT(bad); i++) {
    assert_shell(2, "ingot sro NbMo --temperature %s", bad[i]);
    assert_contains(shell_err, "--temperature");
  }
}

TEST(a_nearly_ideal_solution_names_no_structure) {
  assert_shell(0, "ingot sro NbTa --lattice bcc --a 3.3 --spin none --kmesh 12 --csv");
  assert_string_equal(shell_text(0, "structure"), "unresolved");
}

int main(int count, char **words) {
  if (count > 1) cmocka_set_test_filter(words[1]);
  const struct CMUnitTest tests[] = {
      shell_test(a_path_shares_one_temperature_and_is_drawn),
      shell_test(a_temperature_below_the_spinodal_gets_no_number),
      shell_test(order_below_the_curie_point_is_that_of_the_ferromagnet),
      shell_test(hcp_runs_and_frozen_potentials_give_another_answer),
      shell_test(a_nearly_ideal_solution_names_no_structure),
      shell_test(atoms_of_unequal_size_segregate_once_they_may_move),
      shell_test(a_paramagnet_expands_and_orders_less_when_hot),
      shell_test(a_ferromagnet_that_has_no_moment_is_called_so),
      shell_test(the_true_cells_order_cu3au),
      shell_test(bad_temperatures_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
