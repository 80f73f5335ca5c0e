/* Many random alloys of two databases: windows against a scan in steps of 1 K, and no failure of an
 * equilibrium, a window or a path. It prints the figures of docs/validation/window.md.
 * An argument divides the numbers of alloys. */
#include "databases/catalogue.h"
#include "io/file.h"
#include "physics/calphad/paths.h"

static int divisor = 1;

static const char *const sixteen[] = {"Al", "Co", "Cr", "Cu", "Fe", "Hf", "Mn", "Mo", "Nb",
                                      "Ni", "Si", "Ta", "Ti", "V",  "W",  "Zr", NULL};
static const char *const six[] = {"Al", "Co", "Cr", "Fe", "Mn", "Ni", NULL};
static const char *const names[] = {"builtin", "mpea-02b"};

/* Returns its metals. */
static const char *const *open_database(laboratory *lab, size_t which) {
  INGOT_BUFFER(text);
  size_t size;
  const char *bytes = ingot_catalogue_built_in_text(&size);
  if (which)
    assert_ok(ingot_file_read(test_data_path("calphad/mpea-02b.tdb"), INGOT_TDB_MAX_BYTES, &text,
                              &test_error));
  else
    assert_ok(ingot_buffer_append(&text, bytes, size, &test_error));
  assert_ok(lab_open(lab, text.data, NULL, &test_error));
  return which ? six : sixteen;
}

static int count_failure(ingot_status status, const laboratory *lab, const double *x) {
  if (status == INGOT_OK) return 0;
  for (int e = 0; e < lab->database.element_count; e++)
    if (x[e] > 0) printf("%s=%.17g,", lab->database.elements[e], x[e]);
  printf(" %s\n", test_error.message);
  return 1;
}

TEST(no_equilibrium_fails) {
  LABORATORY(lab);
  const char *const *metals = open_database(&lab, 0);
  const int count = 100000 / divisor;
  int failed = 0;
  for (int alloy = 0; alloy < count; alloy++) {
    ingot_random random = ingot_random_stream(11, alloy);
    double x[LAB_MOST_ELEMENTS];
    lab_draw_alloy(&lab, metals, 3 + alloy % 6, &random, x);
    const double temperature = 600 + 2900 * ingot_random_uniform(&random);
    ingot_calphad_equilibrium found;
    failed += count_failure(ingot_calphad_solve(lab.engine, x, temperature, &found, &test_error),
                            &lab, x);
  }
  printf("builtin: %d of %d equilibria failed\n", failed, count);
  assert_int_equal(failed, 0);
}

TEST(windows_agree_with_a_scan) {
  int longest = 0;
  for (size_t which = 0; which < INGOT_COUNT(names); which++) {
    LABORATORY(lab);
    const char *const *metals = open_database(&lab, which);
    WINDOW(window);
    lab_scan scan = {0};
    const int count = 250 / divisor;
    for (int alloy = 0; alloy < count; alloy++) {
      ingot_random random = ingot_random_stream(12, alloy);
      double x[LAB_MOST_ELEMENTS];
      lab_draw_alloy(&lab, metals, 3 + alloy % 4, &random, x);
      assert_ok(ingot_calphad_window_find(lab.engine, x, NAN, NAN, &window, &test_error));
      lab_scan_window(&lab, x, &window, 1, true, &scan);
    }
    printf(
        "%s: %d alloys, %d of %d points in another field, at most %d in a row; shares exceed the "
        "most by %.1e\n",
        names[which], count, scan.wrong, scan.points, scan.longest_run, scan.excess);
    if (scan.longest_run > longest) longest = scan.longest_run;
    assert_close(scan.excess, 0, 0.005);
  }
  /* The aim is 2. One alloy has a gap of 0.8 at.% that is missed at 3 points
   * (docs/validation/window.md). */
  assert_in_range(longest, 0, 3);
}

TEST(no_window_or_path_fails) {
  int failed = 0;
  double shift = 0;
  for (size_t which = 0; which < INGOT_COUNT(names); which++) {
    LABORATORY(lab);
    const char *const *metals = open_database(&lab, which);
    WINDOW(window);
    PATH(path);
    double imbalance = 0;
    const int count = 5000 / divisor;
    for (int alloy = 0; alloy < count; alloy++) {
      ingot_random random = ingot_random_stream(13, alloy);
      double x[LAB_MOST_ELEMENTS];
      lab_draw_alloy(&lab, metals, 3 + alloy % 4, &random, x);
      failed += count_failure(
          ingot_calphad_window_find(lab.engine, x, NAN, NAN, &window, &test_error), &lab, x);
      const ingot_status status =
          ingot_calphad_scheil(lab.engine, x, (ingot_calphad_cooling){0}, &path, &test_error);
      failed += count_failure(status, &lab, x);
      if (status != INGOT_OK) continue;
      imbalance = fmax(imbalance, lab_imbalance(&path, x));
      if (alloy % 21 == 0) shift = fmax(shift, lab_halving_shift(&lab, x, &path));
    }
    printf("%s: %d windows and as many paths, %d failed so far; imbalance %.1e; halving moves %.2f "
           "K\n",
           names[which], count, failed, imbalance, shift);
    assert_close(imbalance, 0, 1e-9);
  }
  assert_int_equal(failed, 0);
  assert_close(shift, 0, 1);
}

int main(int count, char **arguments) {
  if (count > 1) divisor = (int)fmax(strtod(arguments[1], NULL), 1);
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_equilibrium_fails),
                                     cmocka_unit_test(windows_agree_with_a_scan),
                                     cmocka_unit_test(no_window_or_path_fails)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
