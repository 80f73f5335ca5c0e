/* `ingot solidify` against eight reference paths, and the first melting of an alloy that melts
 * twice. It prints the table of docs/validation/window.md. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *cell(const ingot_sheet *sheet, size_t row, const char *name) {
  return ingot_sheet_text(sheet, row, (size_t)ingot_sheet_find(sheet, name));
}

/* The share of the phase whose name is the first `length` bytes of `name`, in NAME=share;… */
static double share_of(const char *list, const char *name, size_t length) {
  for (; *list; list += strspn(list, ";")) {
    if (!strncmp(list, name, length) && list[length] == '=') return strtod(list + length + 1, NULL);
    list += strcspn(list, ";");
  }
  return 0;
}

static double difference_in_solids(const char *ours, const char *theirs) {
  double worst = 0;
  for (int turn = 0; turn < 2; turn++)
    for (const char *at = turn ? ours : theirs; *at; at += strspn(at, ";")) {
      const size_t length = strcspn(at, "=");
      worst = fmax(worst, fabs(share_of(ours, at, length) - share_of(theirs, at, length)));
      at += strcspn(at, ";");
    }
  return worst;
}

static void solidify(const ingot_sheet *paths, size_t row, const char *options) {
  const char *name = cell(paths, row, "tdb");
  char file[256], phases[256];
  snprintf(file, sizeof file, "calphad/small/%s.tdb", name);
  snprintf(phases, sizeof phases, "%s", cell(paths, row, "phases_entered"));
  for (char *space = phases; (space = strchr(space, ' '));) *space = ',';
  const bool fetched = !strcmp(name, "mc_ni") || !strcmp(name, "mpea-02b");
  assert_shell(0, "ingot solidify --tdb '%s' --phases %s %s %s --csv",
               fetched ? name : test_data_path(file), phases, cell(paths, row, "alloy"), options);
}

static const char *const temperatures[] = {"liquidus_k", "t50_k", "t90_k", "t99_k"};
enum { TEMPERATURES = INGOT_COUNT(temperatures) };

/* Compares the last command's row with these, and keeps the largest differences. */
static void compare(const double *expected, const char *solids, double worst[TEMPERATURES + 1]) {
  for (size_t k = 0; k < TEMPERATURES; k++) {
    assert_false(isnan(shell_number(0, temperatures[k])));
    worst[k] = fmax(worst[k], fabs(shell_number(0, temperatures[k]) - expected[k]));
  }
  worst[TEMPERATURES] =
      fmax(worst[TEMPERATURES], difference_in_solids(shell_text(0, "solids"), solids));
}

static void judge(const char *name, const double *worst, const double *tolerances) {
  printf("%s: liquidus %.2f K, t50 %.2f K, t90 %.2f K, t99 %.2f K, solids %.4f\n", name, worst[0],
         worst[1], worst[2], worst[3], worst[4]);
  for (size_t k = 0; k <= TEMPERATURES; k++) assert_close(worst[k], 0, tolerances[k]);
}

/* The references take steps of 1 K, which are far from converged in places. So the steps that adapt
 * are compared with plain ones that are twenty times shorter. */
TEST(paths_agree_with_the_references) {
  static const char *const references[] = {"liquidus_k", "loop_t50_k", "loop_t90_k", "loop_t99_k"};
  INGOT_SHEET(paths);
  assert_ok(ingot_sheet_load(test_data_path("calphad_scheil/paths.csv"), &paths, &test_error));
  assert_int_equal(paths.row_count, 8);
  double plain[TEMPERATURES + 1] = {0};
  double adapting[TEMPERATURES + 1] = {0};
  for (size_t row = 0; row < paths.row_count; row++) {
    double expected[TEMPERATURES];
    for (size_t k = 0; k < TEMPERATURES; k++)
      expected[k] = strtod(cell(&paths, row, references[k]), NULL);
    solidify(&paths, row, "--cooling-step 1");
    compare(expected, cell(&paths, row, "loop_solids"), plain);

    char solids[1024];
    solidify(&paths, row, "--cooling-step 0.05");
    for (size_t k = 0; k < TEMPERATURES; k++) expected[k] = shell_number(0, temperatures[k]);
    snprintf(solids, sizeof solids, "%s", shell_text(0, "solids"));
    solidify(&paths, row, "");
    compare(expected, solids, adapting);
  }
  judge("steps of 1 K against the references", plain, (double[]){0.1, 1.5, 1.5, 3, 0.01});
  /* A path may end with up to 0.005 of melt, which is in no solid. */
  judge("steps that adapt against 0.05 K", adapting, (double[]){0, 0.3, 0.3, 1, 0.005});
}

/* A copper-rich melt appears at 1246 K, is gone from 1332 K, and the matrix melts at 1542 K. */
TEST(the_solidus_is_the_first_melting_whatever_the_range) {
  static const char *const commands[] = {"calphad --temperature 873:1773:10",
                                         "calphad --temperature 1400,1500", "window", "solidify"};
  test_data_path("calphad");
  for (size_t i = 0; i < INGOT_COUNT(commands); i++) {
    assert_shell(0, "ingot %s --tdb mc_ni Al0.3Cr10Fe60Mn15.6Ni9.1Cu5 --csv", commands[i]);
    assert_close(shell_number(0, "solidus_k"), 1246.0, 0.05);
  }
}

/* One B2 phase gives way to another through a field 14 K wide, with one name on both sides. */
TEST(a_gap_between_fields_of_one_name_is_found) {
  test_data_path("calphad");
  assert_shell(0, "ingot window --tdb mpea-02b Al6.6Co23.4Cr23.4Fe23.4Ni23.4 --csv");
  assert_contains(shell_text(0, "fields"), "A1_FCC + B2_BCC + B2_BCC + FCC_4SL + SIGMA_D8B=911.");
}

/* Bisection of the ordering of bcc comes within a millikelvin of its critical point. */
TEST(a_critical_point_is_passed) {
  test_data_path("calphad");
  assert_shell(
      0, "ingot calphad --tdb mpea-02b Al4.9563283Co12.1852538Cr10.7392831Fe65.7720058Ni6.3471291 "
         "--temperature 987.24:987.26:0.0005 --csv");
  for (size_t row = 0; row < shell_row_count(); row++)
    assert_close(shell_number(row, "phase_count"), 3, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(a_critical_point_is_passed), shell_test(paths_agree_with_the_references),
      shell_test(the_solidus_is_the_first_melting_whatever_the_range),
      shell_test(a_gap_between_fields_of_one_name_is_found)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
