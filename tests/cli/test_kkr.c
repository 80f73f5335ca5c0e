/* `ingot kkr` as users run it, on meshes too small for physics. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <signal.h>

#define KKR "ingot kkr --kmesh 8 --lmax 2 --contour 16 "

TEST(bad_options_are_refused_before_any_work) {
  const char *const cases[][2] = {{"Cu --lattice fcc,sc", "'sc' is none of"},
                                  {"Cu --lattice fcc,FCC", "twice"},
                                  {"Cu --a 361", "--a"},
                                  {"Cu --lattice bcc --c-over-a 1.6", "needs hcp"},
                                  {"Cu --scan 3.5:3.1:7", "LOW:HIGH:COUNT"},
                                  {"Fe --moments Fe=2", "--spin fm"},
                                  {"Cu --lattice bcc --faults", "needs the fcc"},
                                  {"Cu --lattice hcp --elastic", "cubic"},
                                  {"Cu --elastic --spheres equal", "change of shape"},
                                  {"Fe --curie --spin dlm", "ordered moments"},
                                  {"Ti --relax-c-over-a --a 3", "leave out"},
                                  {"--sublattices Ni,Al --misfit", "random alloys"},
                                  {"--sublattices Ni,Al,Co", "two or four"},
                                  {"--sublattices Ni,Qq", "--sublattices"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_shell(2, "ingot kkr %s", cases[i][0]);
    assert_contains(shell_err, cases[i][1]);
  }
  assert_shell(1, KKR "AlTiVCrMnFeCoNiCuZrNbMoHf Va --lattice fcc --csv");
  assert_contains(shell_text(0, "status"), "at most 12");
  assert_contains(shell_text(1, "status"), "vacant");
}

TEST(a_length_in_bohr_is_recognised) {
  assert_shell(1, "ingot kkr Cu --lattice fcc --a 6.8 --csv");
  assert_contains(shell_text(0, "status"), "6.8 bohr would be 3.598 angstrom");
  assert_string_equal(shell_text(0, "density_g_cm3"), "");
  assert_shell(1, "ingot kkr W --lattice bcc --scan 5.8:6.2:5 --csv");
  assert_contains(shell_text(0, "status"), "--scan is in angstrom");
}

TEST(a_warm_alloy_has_all_its_properties) {
  assert_shell(0,
               KKR "Al3Cu --lattice fcc --spin none --elastic --misfit --temperature 200C --csv");
  assert_close(shell_number(0, "temperature_k"), 473.15, 1e-6);
  assert_true(shell_number(0, "a_thermal_angstrom") > shell_number(0, "a_room_angstrom"));
  assert_true(shell_number(0, "a_room_angstrom") > shell_number(0, "a_angstrom"));
  assert_close(shell_number(0, "density_room_g_cm3") * pow(shell_number(0, "a_room_angstrom"), 3),
               shell_number(0, "density_g_cm3") * pow(shell_number(0, "a_angstrom"), 3), 1e-3);
  assert_close(3 * shell_number(0, "misfit_Al_a3") + shell_number(0, "misfit_Cu_a3"), 0, 1e-5);
  assert_close(shell_number(0, "misfit_Cu_a3"), -4.5, 1.5);
  assert_close(shell_number(0, "cauchy_gpa"),
               shell_number(0, "c12_gpa") - shell_number(0, "c44_gpa"), 1e-4);
  assert_close(shell_number(0, "above_lowest_mev"), 0, 0);
}

TEST(an_unstable_lattice_is_called_so) {
  assert_shell(0, KKR "MoW --lattice fcc --a 4 --spin none --elastic --csv");
  assert_string_equal(shell_text(0, "stability"), "unstable");
  assert_contains(shell_text(0, "note"), "c11 - c12 is negative");
  assert_string_equal(shell_text(0, "shear_gpa"), "");
}

/* The potential zero of a transition metal would make its lattice constant 6% too large. */
TEST(caesium_has_its_all_electron_volume) {
  assert_shell(0, KKR "Cs --lattice bcc --xc pbe --spin none --csv");
  assert_close(shell_number(0, "a_angstrom"), 6.16, 0.06);
  assert_contains(shell_text(0, "note"), "Cs keeps its static size");
}

TEST(a_cpa_loop_that_fails_spoils_only_its_row) {
  assert_shell(1, KKR "CuNi Cu --lattice fcc --a 3.55 --spin none --cpa-iterations 1 --csv");
  assert_contains(shell_text(0, "status"), "CPA not converged");
  assert_contains(shell_text(0, "status"), "residual");
  assert_string_equal(shell_text(0, "energy_ry"), "");
  assert_string_equal(shell_text(1, "status"), "ok");
  assert_close(shell_number(1, "density_g_cm3"), 4 * 63.546 / (0.602214 * pow(3.55, 3)), 1e-3);
}

TEST(a_scan_is_smooth_and_needs_a_minimum) {
  assert_shell(0, KKR "NbTi --lattice bcc --spin none --scan 3.1:3.5:7 -o r.h5 --plot r.svg --csv");
  assert_close(shell_number(0, "a_angstrom"), 3.28, 0.1);
  assert_close(shell_number(0, "bulk_gpa"), 140, 40);
  assert_shell(0, "ingot export r.h5 --array eos");
  assert_int_equal(shell_row_count(), 8);
  double slope = -INFINITY;
  for (size_t i = 1; i < 8; i++) {
    const double next = (shell_number(i, "energy_ry") - shell_number(i - 1, "energy_ry")) /
                        (shell_number(i, "a_angstrom") - shell_number(i - 1, "a_angstrom"));
    assert_true(next > slope);
    slope = next;
  }
  assert_shell(2, "ingot export r.h5 --array dos");
  assert_contains(shell_err, "eos, eos_fit, species");
  assert_shell(1, KKR "Al --lattice fcc --spin none --scan 4.3:4.6:4 --csv");
  assert_contains(shell_text(0, "status"), "no minimum");
  assert_string_equal(shell_text(0, "a_angstrom"), "");
}

TEST(any_element_starts_from_its_atom_and_vacancies_weigh_nothing) {
  assert_shell(0, KKR "Al0.9Y0.1 Al0.95Va0.05 --lattice fcc --a 4.2 --csv");
  assert_string_equal(shell_text(0, "spin"), "none");
  assert_close(9 * shell_number(0, "charge_Al") + shell_number(0, "charge_Y"), 0, 1e-4);
  assert_close(shell_number(1, "volume_a3"), pow(4.2, 3) / 4 / 0.95, 1e-5);
  assert_close(shell_number(1, "density_g_cm3"), 3.8 * 26.9815 / (0.602214 * pow(4.2, 3)), 1e-3);
  assert_close(shell_number(1, "energy_ry"), -484.5, 1.5);
}

TEST(iron_is_found_magnetic_and_disordered_moments_cancel) {
  assert_shell(0, KKR "Fe --lattice bcc --a 2.87 --dos -o fm.h5 --plot fm.png --csv");
  assert_string_equal(shell_text(0, "spin"), "fm");
  const double energy = shell_number(0, "energy_ry"), moment = shell_number(0, "moment_ub");
  assert_close(moment, 2.25, 0.25);
  assert_shell(0, "ingot export fm.h5 --array dos");
  double up = 0, down = 0;
  for (size_t i = 0; shell_number(i, "energy_ev") < -0.01; i++)
    up += 0.05 * shell_number(i, "up"), down += 0.05 * shell_number(i, "down");
  assert_close(up + down, 8, 0.4);
  assert_close(up - down, moment, 0.3);

  assert_shell(0, KKR "Fe --lattice bcc --a 2.87 --spin dlm -o dlm.h5 --csv");
  assert_close(shell_number(0, "moment_ub"), 0, 1e-9);
  assert_true(shell_number(0, "energy_ry") > energy + 0.005);
  assert_shell(0, "ingot export dlm.h5 --array species");
  assert_int_equal(shell_row_count(), 2);
  assert_close(shell_number(1, "concentration"), 0.5, 0);
  assert_close(shell_number(0, "moment_ub"), 2.1, 0.3);
  assert_close(shell_number(1, "moment_ub"), -shell_number(0, "moment_ub"), 0);
}

TEST(mixing_energies_vanish_at_the_ends_of_a_path) {
  assert_shell(0, KKR "--path Al,Si --step 50 --lattice fcc --formation --csv --plot r.pdf");
  for (size_t end = 0; end <= 2; end += 2) assert_close(shell_number(end, "emix_mev"), 0, 0.02);
  assert_close(shell_number(0, "eform_mev"), 0, 0.02);
  assert_true(shell_number(1, "erelax_mev") < 0);
  assert_true(shell_number(1, "eform_mev") >= shell_number(1, "emix_mev"));
  assert_contains(shell_text(1, "references"), "Al fcc none; Si");
  assert_contains(shell_text(1, "references"), "not its true ground state");
}

TEST(a_path_draws_the_energies_that_rank_its_lattices) {
  assert_shell(0, KKR "--path Nb,Mo --step 100 --lattice fcc,bcc --spin none -o path.h5 --csv");
  const double above = shell_number(0, "above_lowest_room_mev");
  assert_shell(0, "ingot plot path.h5 -o path.csv >/dev/null && cat path.csv");
  assert_contains(shell_text(0, "y_axis"), "298 K");
  assert_close(shell_number(0, "y"), above, 0.01);
}

TEST(order_lowers_the_energy_of_nial) {
  assert_shell(0, KKR "NiAl --lattice bcc --a 2.88 --spin none --csv");
  const double disordered = shell_number(0, "energy_ry");
  assert_shell(0, KKR "--sublattices Ni,Al --lattice bcc --a 2.88 --spin none --csv");
  assert_close(shell_number(0, "x_Al"), 0.5, 0);
  assert_close(shell_number(0, "energy_ry") - disordered, -0.025, 0.02);
  assert_shell(0, KKR "--sublattices Ni,Al,Ni,Ni --lattice fcc --a 3.55 --spin none -o l12.h5");
  assert_shell(0, "ingot export l12.h5 --array species");
  for (size_t site = 0; site < 4; site++)
    assert_close(shell_number(site, "z"), site == 1 ? 13 : 28, 0);
  assert_shell(1, KKR "Ni3Al --sublattices Ni,Al --lattice bcc --csv");
  assert_contains(shell_text(0, "status"), "not the mean");
}

#define SEARCH KKR "AlCu --lattice fcc --spin none --csv"

TEST(ranks_and_resuming_change_nothing) {
  assert_shell(0, SEARCH " -log_view");
  assert_int_equal(shell_row_count(), 1);
  assert_contains(shell_err, "KKR SCF");
  const double energy = shell_number(0, "energy_ry"), a = shell_number(0, "a_angstrom");
  const pid_t run = shell_start("exec " SEARCH " -o r.h5");
  assert_true(shell_await_file(run, "r.h5.parts/*part-state*"));
  kill(run, SIGUSR1);
  assert_int_equal(shell_finish(run), 75);
  assert_shell(2, SEARCH " -o r.h5 --resume --xc lda");
  assert_shell(0, "$MPIRUN -n 2 " SEARCH " -o r.h5 --resume");
  assert_close(shell_number(0, "energy_ry"), energy, 1e-6);
  assert_close(shell_number(0, "a_angstrom"), a, 2e-4);
  assert_shell(0, SEARCH " --a %.8f", a);
  const double from_atoms = shell_number(0, "energy_ry");
  assert_close(from_atoms, energy, 3e-6);
  for (int ranks = 3; ranks <= 5; ranks += 2) {
    assert_shell(0, "$MPIRUN -n %d " SEARCH " --a %.8f", ranks, a);
    assert_close(shell_number(0, "energy_ry"), from_atoms, 1e-6);
  }
}

int main(int count, char **arguments) {
  if (count > 1) cmocka_set_test_filter(arguments[1]);
  const struct CMUnitTest tests[] = {
      shell_test(bad_options_are_refused_before_any_work),
      shell_test(a_length_in_bohr_is_recognised),
      shell_test(a_warm_alloy_has_all_its_properties),
      shell_test(an_unstable_lattice_is_called_so),
      shell_test(caesium_has_its_all_electron_volume),
      shell_test(a_cpa_loop_that_fails_spoils_only_its_row),
      shell_test(a_scan_is_smooth_and_needs_a_minimum),
      shell_test(any_element_starts_from_its_atom_and_vacancies_weigh_nothing),
      shell_test(iron_is_found_magnetic_and_disordered_moments_cancel),
      shell_test(mixing_energies_vanish_at_the_ends_of_a_path),
      shell_test(a_path_draws_the_energies_that_rank_its_lattices),
      shell_test(order_lowers_the_energy_of_nial),
      shell_test(ranks_and_resuming_change_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
