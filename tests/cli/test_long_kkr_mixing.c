/* Mixing energies of 50:50 binaries against relaxed supercells (PBE), with the plain ASA beside the
 * default. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ALLOY, LATTICE, EMIX, MOST_PAIRS = 64 };

typedef struct {
  double mixing[MOST_PAIRS], relaxation[MOST_PAIRS];
} energies;

static void compute(const ingot_sheet *sheet, const char *lattice, const char *spheres,
                    energies *found) {
  INGOT_BUFFER(names);
  for (size_t row = 0; row < sheet->row_count; row++)
    if (!strcmp(ingot_sheet_text(sheet, row, LATTICE), lattice))
      assert_ok(
          ingot_buffer_print(&names, &test_error, " %s", ingot_sheet_text(sheet, row, ALLOY)));
  if (shell("ingot kkr%s --lattice %s --spheres %s --xc pbe --kmesh 16 --formation --csv",
            ingot_buffer_text(&names), lattice, spheres))
    puts(shell_err);
  for (size_t row = 0, line = 0; row < sheet->row_count; row++) {
    if (strcmp(ingot_sheet_text(sheet, row, LATTICE), lattice) != 0) continue;
    found->mixing[row] = shell_number(line, "emix_mev");
    found->relaxation[row] = shell_number(line++, "erelax_mev");
  }
}

/* Over the pairs whose cost of a common volume, four times the relaxation, is under `limit`. */
static double mean_error(const ingot_sheet *sheet, const energies *found, const energies *sizes,
                         double limit) {
  double sum = 0, count = 0;
  for (size_t row = 0; row < sheet->row_count; row++)
    if (!(-4 * sizes->relaxation[row] >= limit))
      sum += fabs(found->mixing[row] - ingot_sheet_number(sheet, row, EMIX)), count++;
  printf("%g pairs: mean absolute error %.1f meV\n", count, sum / count);
  return sum / count;
}

static energies compare(const char *spheres, ingot_sheet *sheet) {
  energies found = {0};
  assert_ok(ingot_sheet_load(test_data_path("kkr/sqs_mixing.csv"), sheet, &test_error));
  assert_in_range(sheet->row_count, 1, MOST_PAIRS);
  compute(sheet, "bcc", spheres, &found);
  compute(sheet, "fcc", spheres, &found);
  for (size_t row = 0; row < sheet->row_count; row++)
    printf("%-4s %s  supercell %6.1f  --spheres %s %6.1f  of it relaxation %6.1f\n",
           ingot_sheet_text(sheet, row, ALLOY), ingot_sheet_text(sheet, row, LATTICE),
           ingot_sheet_number(sheet, row, EMIX), spheres, found.mixing[row], found.relaxation[row]);
  return found;
}

static energies defaults;

TEST(defaults_match_supercells) {
  INGOT_SHEET(sheet);
  defaults = compare("auto", &sheet);
  const double alike = mean_error(&sheet, &defaults, &defaults, 100);
  const double all = mean_error(&sheet, &defaults, &defaults, INFINITY);
  fflush(stdout);
  assert_close(alike, 0, 30);
  assert_close(all, 0, 30);
}

TEST(the_plain_asa_is_further_off) {
  INGOT_SHEET(sheet);
  const energies plain = compare("equal", &sheet);
  mean_error(&sheet, &plain, &defaults, 100);
  const double all = mean_error(&sheet, &plain, &defaults, INFINITY);
  assert_true(all > mean_error(&sheet, &defaults, &defaults, INFINITY));
}

int main(int count, char **arguments) {
  if (count > 1) cmocka_set_test_filter(arguments[1]);
  const struct CMUnitTest tests[] = {shell_test(defaults_match_supercells),
                                     shell_test(the_plain_asa_is_further_off)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
