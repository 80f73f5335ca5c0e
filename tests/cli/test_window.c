/* `ingot window`, `ingot solidify` and their diagrams, as a user runs them. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

#define EXAMPLE "--tdb \"$SOURCE/inputs/example.tdb\" "

/* Pure solids that melt at 1000 and 1200 K, and an ideal melt. */
static void write_eutectic(void) {
  test_write_file("e.tdb", "ELEMENT AG X 1 0 0 !ELEMENT CU X 1 0 0 !\n"
                           "PHASE LIQUID % 1 1!CONST LIQUID :AG,CU:!\n"
                           "PHASE SA % 1 1!CONST SA :AG:!PHASE SIGMA % 1 1!CONST SIGMA :CU:!\n"
                           "PAR G(LIQUID,AG),, +1E4-10*T; N!PAR G(LIQUID,CU),, +1.2E4-10*T; N!\n");
}

/* The fraction of an element in the melt that is saturated with it. */
static double saturation(double heat, double temperature) {
  return exp(-(heat - 10 * temperature) / (8.3145 * temperature));
}

TEST(a_eutectic_has_its_rows) {
  write_eutectic();
  assert_shell(
      0, "ingot window --tdb e.tdb Ag90Cu10 Ag --driving-force liquid --temperature 500C --csv");
  const double eutectic = shell_number(0, "solidus_k");
  assert_close(saturation(1e4, eutectic) + saturation(1.2e4, eutectic), 1, 1e-5);
  assert_close(shell_number(0, "max_sigma"), 0.1, 1e-9);
  assert_close(shell_number(0, "sigma_solvus_k"), eutectic, 0.011);
  assert_close(shell_number(0, "single_range_k"), 0, 0);
  assert_string_equal(shell_text(0, "single_phase"), "");
  assert_string_equal(shell_text(1, "fields"), "SA=600:1000");
  assert_close(shell_number(1, "single_range_k"), 400, 0.002);
  assert_close(shell_number(1, "driving_force_j_mol"), 10 * 773.15 - 1e4, 1e-3);
  assert_string_equal(shell_text(1, "sigma_solvus_k"), "");

  assert_shell(0, "ingot window --tdb e.tdb Ag90Cu10 --between 500C:800K --csv");
  assert_close(shell_number(0, "max_sigma"), 0, 0);
  assert_close(shell_number(0, "max_liquid"), 0.1 / (1 - saturation(1e4, 800)), 1e-6);

  assert_shell(0, "ingot solidify --tdb e.tdb Ag90Cu10 --csv");
  assert_close(shell_number(0, "t99_k"), eutectic, 0.01);
  assert_close(shell_number(0, "freezing_range_k"), shell_number(0, "liquidus_k") - eutectic, 0.01);
  assert_close(shell_number(0, "eutectic"), 0.1 / saturation(1.2e4, eutectic), 1e-4);
  assert_string_equal(shell_text(0, "primary"), "SA");
  assert_close(shell_number(0, "partition_Ag"), 1 / 0.9, 1e-6);
  assert_close(shell_number(0, "partition_Cu"), 0, 0);
}

TEST(exported_boundaries_lie_on_the_liquidus) {
  write_eutectic();
  assert_shell(
      0, "ingot calphad --tdb e.tdb --path Ag,Cu --step 50 --temperature 500:1300:100 -o d.h5 "
         "--plot d.csv --celsius >log && cat d.csv");
  size_t on_liquidus = 0;
  for (size_t row = 0; row < shell_row_count(); row++) {
    const char *series = shell_text(row, "series");
    if (strcmp(series, "L + SA | L") != 0 && strcmp(series, "L | L + SA") != 0) continue;
    assert_close(saturation(1e4, shell_number(row, "y") + 273.15), 1 - shell_number(row, "x") / 100,
                 2e-3);
    on_liquidus++;
  }
  assert_true(on_liquidus > 20);
  assert_string_equal(shell_text(0, "y_axis"), "Temperature (°C)");

  /* Without its database the result is still drawn. */
  assert_shell(0, "rm e.tdb && ingot plot d.h5 -o rows.csv >log && cat rows.csv");
  assert_string_equal(shell_text(0, "y_axis"), "Phase fraction (of atoms)");
}

TEST(rows_do_not_depend_on_their_neighbours) {
  for (int i = 0; i < 2; i++) {
    const char *method = i ? "window" : "solidify";
    assert_shell(
        0,
        "ingot %s " EXAMPLE
        "Cr7Ni2Al1 Al2Ni7Cr1 Al1Ni6Cr3 --columns alloy,solidus_k,%s --csv | sort >a && "
        "ingot %s " EXAMPLE
        "Al1Ni6Cr3 Al2Ni7Cr1 Cr7Ni2Al1 --columns alloy,solidus_k,%s --csv | sort >b && cmp a b",
        method, i ? "fields" : "solids", method, i ? "fields" : "solids");
  }
}

TEST(every_space_has_a_picture) {
  static const char *const commands[] = {"solidify Al2Ni7Cr1 Ni",
                                         "solidify --path Ni,Al --step 25",
                                         "solidify --ternary Al,Cr,Ni --step 25",
                                         "window Al2Ni7Cr1 Ni",
                                         "window --path Ni,Cr --step 25",
                                         "window --ternary Al,Cr,Ni --step 25"};
  for (size_t i = 0; i < INGOT_COUNT(commands); i++)
    assert_shell(0, "ingot %s " EXAMPLE "--plot p%zu.svg && test -s p%zu.svg", commands[i], i, i);
  assert_shell(0, "ingot calphad " EXAMPLE
                  "--ternary Al,Cr,Ni --step 50 --plot t.csv >log && grep -c 'tie line' t.csv");
}

TEST(a_picture_takes_a_size_a_panel_and_measured_points) {
  assert_shell(0, "ingot solidify " EXAMPLE
                  "Al2Ni7Cr1 -o s.h5 --plot s.svg --size 18x7 && head -2 s.svg");
  assert_contains(shell_out, "width=\"510.2");
  assert_contains(shell_out, "height=\"198.4");
  assert_shell(0, "ingot plot s.h5 -o b.csv --panel b --no-caption >log && cat b.csv");
  assert_string_equal(shell_text(0, "series"), "Al");

  test_write_file("m.csv", "Alloy;T (°C);Source\nNi90Cr10;1430,5;Smith\nNi50Al50;1638;Smith\n");
  assert_shell(0, "ingot solidify " EXAMPLE
                  "--path Ni,Cr --step 50 --plot m.out.csv --points m.csv >log && "
                  "grep -e series -e Smith m.out.csv");
  assert_int_equal(shell_row_count(), 1);
  assert_close(shell_number(0, "x"), 10, 1e-6);
  assert_close(shell_number(0, "y"), 1703.65, 1e-6);

  test_write_file("m.csv", "No.,T (K),Cr (at.%)\n1,1700,10\n");
  assert_shell(0, "ingot solidify " EXAMPLE "--path Ni,Cr --step 50 -o p.h5 --plot n.csv --points "
                  "m.csv >log && grep -e series -e measured n.csv");
  assert_close(shell_number(0, "x"), 10, 0);
  assert_close(shell_number(0, "y"), 1700, 0);
  test_write_file("m.csv", "No.,a,b\n1,10,1700\n");
  assert_shell(2, "ingot plot p.h5 --points m.csv");
  assert_contains(shell_err, "'b' is one column of numbers too many");
}

TEST(bad_usage_names_the_cause) {
  static const char *const cases[][2] = {
      {"window Ni --t0 FCC_A1", "two phases"},
      {"window Ni --driving-force NONE", "has no phase NONE"},
      {"window Ni --between 900:900", "--between"},
      {"solidify Ni --cooling-step 0", "--cooling-step"},
      {"solidify Ni --plot a.png --size 9in", "centimetres"},
      {"solidify Ni --plot a.png --x-range 5", "LOW:HIGH"},
      {"solidify Ni --plot a.png --panel c", "the picture has 2"},
      {"solidify Ni --plot a.png --size 4x3", "does not fit"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_int_not_equal(shell("ingot %s " EXAMPLE, cases[i][0]), 0);
    assert_contains(shell_err, cases[i][1]);
  }
  assert_shell(1, "ingot solidify Ni " EXAMPLE "--without LIQUID --csv");
  assert_contains(shell_text(0, "status"), "no liquidus");
}

int main(void) {
  const struct CMUnitTest tests[] = {shell_test(a_eutectic_has_its_rows),
                                     shell_test(exported_boundaries_lie_on_the_liquidus),
                                     shell_test(rows_do_not_depend_on_their_neighbours),
                                     shell_test(every_space_has_a_picture),
                                     shell_test(a_picture_takes_a_size_a_panel_and_measured_points),
                                     shell_test(bad_usage_names_the_cause)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
