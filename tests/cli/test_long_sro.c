/* `ingot sro` at its defaults against published concentration-wave results. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *cell(const ingot_sheet *sheet, size_t row, const char *column) {
  return ingot_sheet_text(sheet, row, ingot_sheet_find(sheet, column));
}

/* X and W count as one on fcc, as do the waves between them. */
static bool is_same_order(const char *published) {
  const char *ours = shell_text(0, "structure");
  if (!strcmp(published, "L12") || !strcmp(published, "D022"))
    return shell_number(0, "q_x") < .1 && shell_number(0, "q_z") > .9;
  return strstr(ours, published);
}

/* The species with the largest component of "Cr:0.722;Fe:-0.049", there and in ingot's result. */
static void find_leaders(const char *polarisation, char published[3], char ours[3]) {
  double largest = 0;
  double our_largest = 0;
  for (char *rest = strchr(polarisation, ':'); rest; rest = strchr(rest, ':')) {
    char species[3] = {rest[-2], rest[-1]};
    char column[32];
    snprintf(column, sizeof column, "polarisation_%s", species);
    const double value = fabs(strtod(rest + 1, &rest));
    const double our_value = fabs(shell_number(0, column));
    if (value > largest) memcpy(published, species, 3);
    if (our_value > our_largest) memcpy(ours, species, 3);
    largest = fmax(largest, value);
    our_largest = fmax(our_largest, our_value);
  }
}

TEST(the_ten_published_alloys_order_alike) {
  INGOT_SHEET(sheet);
  assert_ok(ingot_sheet_load(test_data_path("kkr/sro_published.csv"), &sheet, &test_error));
  int agreed = 0;
  for (size_t row = 0; row < 10; row++) {
    assert_shell(0, "ingot sro %s --lattice %s --csv", cell(&sheet, row, "alloy"),
                 cell(&sheet, row, "lattice"));
    char published[3] = "";
    char ours[3] = "";
    find_leaders(cell(&sheet, row, "polarisation"), published, ours);
    const double kelvin = strtod(cell(&sheet, row, "T_K"), NULL);
    const double onsager = shell_number(0, "spinodal_k");
    const double plain = shell_number(0, "spinodal_mf_k");
    const bool same = is_same_order(cell(&sheet, row, "ordering")) && !strcmp(published, ours);
    const bool agrees = same && kelvin >= .7 * onsager && kelvin <= 1.3 * plain;
    print_message(
        "%s %s: published %s, %s, %.0f K; ingot (%s, a = %.3f, Curie %.0f K) %s, %s, %.0f "
        "to %.0f K: %s. %s\n",
        cell(&sheet, row, "lattice"), cell(&sheet, row, "alloy"), cell(&sheet, row, "ordering"),
        published, kelvin, shell_text(0, "spin"), shell_number(0, "a_angstrom"),
        shell_number(0, "curie_k"), shell_text(0, "structure"), ours, onsager, plain,
        agrees ? "agrees" : "DIFFERS", shell_text(0, "note"));
    agreed += agrees;
  }
  assert_true(agreed >= 8);
}

TEST(well_known_alloys_order_as_they_should) {
  static const char *const cases[][3] = {{"NbMoTaW", "bcc", "B2"},
                                         {"CuZn", "bcc", "B2"},
                                         {"NbMo", "bcc", "B2"},
                                         {"CuNi", "fcc", "segregation"},
                                         {"FeNi", "fcc", "L10 or L12"}};
  int misses = 0;
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_shell(0, "ingot sro %s --lattice %s --csv", cases[i][0], cases[i][1]);
    print_message("%s (%s, Curie %.0f K): %s, %s, %.0f to %.0f K\n", cases[i][0],
                  shell_text(0, "spin"), shell_number(0, "curie_k"), shell_text(0, "structure"),
                  shell_text(0, "pair"), shell_number(0, "spinodal_k"),
                  shell_number(0, "spinodal_mf_k"));
    misses += !strstr(shell_text(0, "structure"), cases[i][2]);
  }
  assert_int_equal(misses, 0);
}

/* A pair that costs energy to mix should cluster, and one that gains should order. Nearer to zero
 * the sign says little about the waves. */
TEST(the_mode_follows_the_sign_of_supercell_mixing_energies) {
  const double clear_mev = 30;
  INGOT_SHEET(sheet);
  assert_ok(ingot_sheet_load(test_data_path("kkr/sqs_mixing.csv"), &sheet, &test_error));
  int pairs = 0;
  int right = 0;
  int right_if_rigid = 0;
  for (size_t row = 0; row < sheet.row_count; row++) {
    const char *alloy = cell(&sheet, row, "alloy");
    const char *lattice = cell(&sheet, row, "lattice");
    const double mixing = strtod(cell(&sheet, row, "emix_mev"), NULL);
    if (fabs(mixing) < clear_mev) continue;
    const char *expected = mixing > 0 ? "clustering" : "ordering";
    assert_shell(0, "ingot sro %s --lattice %s --kmesh 16 --csv --response rigid", alloy, lattice);
    right_if_rigid += !strcmp(shell_text(0, "mode"), expected);
    assert_shell(0, "ingot sro %s --lattice %s --kmesh 16 --csv", alloy, lattice);
    print_message("%s %s, %+.0f meV: %s at %.0f K\n", lattice, alloy, mixing,
                  shell_text(0, "structure"), shell_number(0, "spinodal_k"));
    pairs++;
    right += !strcmp(shell_text(0, "mode"), expected);
  }
  print_message("%d of %d, and %d on a rigid lattice\n", right, pairs, right_if_rigid);
  assert_true(right > right_if_rigid && right >= .8 * pairs);
}

/* A coherent spinodal lies below the top of its gap, and by far where sizes differ. */
TEST(binaries_order_or_cluster_as_measured) {
  INGOT_SHEET(sheet);
  assert_ok(
      ingot_sheet_load(test_data_path("kkr_properties/order_binaries.csv"), &sheet, &test_error));
  int wrong = 0;
  int too_hot = 0;
  int transitions = 0;
  double errors = 0;
  for (size_t row = 0; row < sheet.row_count; row++) {
    const bool orders = !strcmp(cell(&sheet, row, "kind"), "orders");
    const double measured = strtod(cell(&sheet, row, "temperature_k"), NULL);
    const bool simulated = orders && measured > 0;
    assert_shell(0, "ingot sro %s --lattice %s --csv%s", cell(&sheet, row, "alloy"),
                 cell(&sheet, row, "lattice"), simulated ? " --monte-carlo" : "");
    const double ours = shell_number(0, simulated ? "transition_k" : "spinodal_k");
    print_message("%s: %s, %s at %.0f K; measured %s at %.0f K\n", cell(&sheet, row, "alloy"),
                  shell_text(0, "mode"),
                  shell_text(0, simulated ? "ordered_structure" : "structure"), ours,
                  cell(&sheet, row, "structure"), measured);
    wrong += strcmp(shell_text(0, "mode"), orders ? "ordering" : "clustering") != 0;
    too_hot += !orders && measured > 0 && ours > 1.25 * measured;
    transitions += simulated;
    errors += simulated ? fabs(ours / measured - 1) : 0;
  }
  print_message("transitions are off by %.0f%% on average\n", 100 * errors / transitions);
  assert_int_equal(wrong, 0);
  assert_int_equal(too_hot, 0);
  assert_true(errors / transitions <= .2);
}

/* Iron loses its moment when this lattice is shrunk a little, which is no difference in size. */
TEST(a_fragile_ferromagnet_relaxes_on_its_own_branch) {
  assert_shell(0, "ingot sro Fe65Ni35 --lattice fcc --spin fm --a 3.48 --kmesh 8 --csv");
  assert_string_equal(shell_text(0, "mode"), "ordering");
}

/* The static energy would put the first two on hcp. */
TEST(lattices_are_compared_when_warm) {
  static const char *const cases[][2] = {
      {"CoCrFeNi", " fcc, a "}, {"Fe95Cr5", " bcc, a "}, {"TiZrHf", " hcp, a "}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_shell(0, "ingot supercell %s --kmesh 12 -o cell.xyz --force >table && head -2 cell.xyz",
                 cases[i][0]);
    assert_contains(shell_out, cases[i][1]);
  }
  assert_shell(
      0, "ingot sro Fe95Cr5 --lattice bcc,hcp --kmesh 12 --response band --thermal off --csv");
  assert_string_equal(shell_text(0, "lattice"), "bcc");
  assert_true(shell_number(0, "energy_ry") > shell_number(1, "energy_ry"));
  assert_true(shell_number(0, "ranking_energy_ry") < shell_number(1, "ranking_energy_ry"));
}

int main(int count, char **words) {
  if (count > 1) cmocka_set_test_filter(words[1]);
  const struct CMUnitTest tests[] = {
      shell_test(binaries_order_or_cluster_as_measured),
      shell_test(the_ten_published_alloys_order_alike),
      shell_test(a_fragile_ferromagnet_relaxes_on_its_own_branch),
      shell_test(lattices_are_compared_when_warm),
      shell_test(well_known_alloys_order_as_they_should),
      shell_test(the_mode_follows_the_sign_of_supercell_mixing_energies)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
