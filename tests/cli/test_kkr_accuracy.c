/* The headline figures of `ingot kkr`, one case each, at default settings. The references are the
 * all-electron PBE values of Bosoni et al. (Nat. Rev. Phys. 6, 45), and measurements. */
#include "shell.h"
#include "support/check.h"

TEST(platinum_is_fcc_by_the_right_margin) {
  assert_shell(0, "ingot kkr Pt --lattice bcc,fcc --xc pbe --spin none --csv");
  assert_close(shell_number(0, "above_lowest_mev"), 102, 15);
  assert_close(shell_number(1, "above_lowest_mev"), 0, 0);
  assert_close(shell_number(0, "a_angstrom"), 3.1641, 0.003 * 3.1641);
  assert_close(shell_number(1, "a_angstrom"), 3.9711, 0.003 * 3.9711);
  assert_close(shell_number(1, "a_room_angstrom"), 3.924, 0.003 * 3.924);
}

/* Against supercells of Mo and Ta in PBE (Vazquez et al.), at about their lattice constant. c' is
 * 12 GPa too low here; the 10 GPa of the long test is a mean over alloys. */
TEST(shear_constants_match_supercells) {
  assert_shell(0, "ingot kkr MoTa --lattice bcc --a 3.232 --xc pbe --spin none --elastic --csv");
  assert_close((shell_number(0, "c11_gpa") - shell_number(0, "c12_gpa")) / 2, 113, 15);
  assert_close(shell_number(0, "c44_gpa"), 62, 15);
}

TEST(nickel_loses_its_order_near_628_kelvin) {
  assert_shell(0, "ingot kkr Ni --lattice fcc --a 3.463 --spin fm --curie --csv");
  assert_close(shell_number(0, "curie_k"), 628, 130);
}

/* The static lattice is too small: it favours close-packed iron. CALPHAD puts fcc about 60 meV
 * above bcc. */
TEST(iron_is_bcc_at_room_temperature) {
  assert_shell(0, "ingot kkr Fe --lattice bcc,fcc --kmesh 10 --csv");
  assert_close(shell_number(0, "above_lowest_room_mev"), 0, 0);
  assert_close(shell_number(1, "above_lowest_room_mev"), 60, 30);
  assert_close(shell_number(0, "lattice_rank"), 1, 0);
  assert_close(shell_number(1, "lattice_rank"), 2, 0);
}

/* Its static lattice alone would give half of that. */
TEST(invar_is_a_ferromagnet_up_to_about_500_kelvin) {
  assert_shell(0, "ingot kkr Fe65Ni35 --lattice fcc --spin fm --kmesh 12 --curie --csv");
  assert_close(shell_number(0, "curie_k"), 500, 130);
}

TEST(austenite_has_its_measured_size_at_1200_kelvin) {
  assert_shell(0, "ingot kkr Fe --lattice fcc --spin dlm --kmesh 10 --temperature 1200 --csv");
  assert_close(shell_number(0, "a_thermal_angstrom"), 3.65, 0.01 * 3.65);
}

int main(void) {
  const struct CMUnitTest tests[] = {shell_test(platinum_is_fcc_by_the_right_margin),
                                     shell_test(shear_constants_match_supercells),
                                     shell_test(nickel_loses_its_order_near_628_kelvin),
                                     shell_test(iron_is_bcc_at_room_temperature),
                                     shell_test(invar_is_a_ferromagnet_up_to_about_500_kelvin),
                                     shell_test(austenite_has_its_measured_size_at_1200_kelvin)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
