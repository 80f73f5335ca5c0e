/* Published databases as their authors ship them, and the built-in one against observed alloys. */
#include "shell.h"
#include "support/check.h"

#include <stdbool.h>
#include <string.h>

#define THERMO "\"$INGOT_DATA\"/thermo/"

TEST(published_files_load_unedited) {
  const char *const steels[] = {"mc_fe_v2.059.pycalphad.tdb", "mc_fe_v2.060.tdb",
                                "mf-steel.tdb --without BCC_B2,FCC_L12", "iron4cd.TDB"};
  for (size_t i = 0; i < sizeof steels / sizeof *steels; i++) {
    assert_shell(0, "ingot calphad --tdb " THERMO "%s Fe70Cr19Ni11 --temperature 1323 --csv",
                 steels[i]);
    assert_close(shell_number(0, "fcc"), 1, 1e-9);
    assert_close(shell_number(0, "in_domain"), 1, 0);
  }
  assert_shell(0, "ingot calphad --tdb " THERMO
                  "mc_al_v2.035.tdb Al97Cu3 AlCu --temperature 600 --csv");
  assert_contains(shell_text(0, "phase_field"), "THETA_AL2CU");
  assert_close(shell_number(0, "in_domain") - shell_number(1, "in_domain"), 1, 0);
  assert_shell(0, "ingot calphad --tdb " THERMO "COST507.tdb Ti52Al48 --csv");
  assert_close(shell_number(0, "bcc"), 0, 0);
  assert_contains(shell_err, "ALTI (a guess)");
}

TEST(only_the_alloy_that_needs_a_flawed_statement_fails) {
  assert_shell(1, "ingot calphad --tdb " THERMO "mf-steel.tdb Fe98C2 Fe90Al10 --csv");
  assert_string_equal(shell_text(0, "status"), "ok");
  assert_contains(shell_text(1, "status"), "--without FCC2_L10,FCC_L12,KAPPA_E21,LAVES_C14");
  assert_shell(0, "ingot calphad --tdb " THERMO
                  "mf-steel.tdb Fe90Al10 --without FCC2_L10,FCC_L12,KAPPA_E21,LAVES_C14 --csv");
  assert_string_equal(shell_text(0, "status"), "ok");
}

TEST(a_steel_is_not_split_by_whole_energies_among_ordering_energies) {
  assert_shell(2, "ingot calphad --tdb " THERMO "mf-steel.tdb Fe70Cr19Ni11");
  assert_contains(shell_err, "--without BCC_B2,FCC_L12");
}

TEST(the_nickel_database_owns_up_to_refractory_alloys) {
  assert_shell(0, "ingot calphad --tdb mc_ni HfNbTiZr Ni80Cr20 CoCrFeNi --csv");
  assert_close(shell_number(0, "in_domain"), 0, 0);
  assert_contains(shell_text(0, "unassessed"), "Hf-Zr");
  assert_close(shell_number(1, "in_domain"), 1, 0);
  assert_close(shell_number(2, "in_domain"), 0, 0); /* beyond its authors' 20 wt% of cobalt */
  assert_string_equal(shell_text(2, "unassessed"), "");
}

static bool shows(size_t row, const char *label) {
  const double lattices = shell_number(row, "fcc") + shell_number(row, "bcc") +
                          shell_number(row, "hcp") + shell_number(row, "liquid");
  return (strcmp(label, "intermetallic") != 0 ? shell_number(row, label) : 1 - lattices) > 0.02;
}

/* These alloys were in the fit, so this guards the file and does not score it. */
TEST(castings_have_the_phases_of_the_solid_below_the_solidus) {
  static const char *const labels[] = {"fcc", "bcc", "hcp", "intermetallic"};
  static const char *const seen[] = {"seen_fcc", "seen_bcc", "seen_hcp", "seen_intermetallic"};
  assert_shell(0,
               "(echo formula,seen_fcc,seen_bcc,seen_hcp,seen_intermetallic && "
               "grep -E '^[^,]*,((Al|Co|Cr|Cu|Fe|Hf|Mn|Mo|Nb|Ni|Si|Ta|Ti|V|W|Zr)-?)+(,[01]){4},' "
               "\"$INGOT_DATA\"/phases_measured/cast.csv | cut -d, -f1,3-6) >cast.csv && "
               "ingot calphad --table cast.csv --temperature 3600,3700 --columns solidus_k --csv "
               ">melting.csv && awk -F, 'NR == 1 { print \"kelvin\" } "
               "NR %% 2 == 0 { print 50 * int($NF / 50) }' melting.csv | paste -d, cast.csv - "
               ">solid.csv && ingot calphad --table solid.csv --temperature @kelvin --csv");
  size_t right = 0;
  for (size_t row = 0; row < shell_row_count(); row++) {
    bool all = true;
    for (size_t i = 0; i < 4; i++) all = all && shows(row, labels[i]) == shell_number(row, seen[i]);
    right += all;
  }
  assert_int_equal(shell_row_count(), 700);
  assert_in_range(right, 560, 700);
}

int main(void) {
  test_data_path("thermo");
  const struct CMUnitTest tests[] = {
      shell_test(published_files_load_unedited),
      shell_test(only_the_alloy_that_needs_a_flawed_statement_fails),
      shell_test(a_steel_is_not_split_by_whole_energies_among_ordering_energies),
      shell_test(the_nickel_database_owns_up_to_refractory_alloys),
      shell_test(castings_have_the_phases_of_the_solid_below_the_solidus)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
