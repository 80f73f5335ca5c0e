/* The labelled table: one odd row neither stops a training nor gets into it unnoticed. */
#include "support/check.h"

#include "base/units.h"
#include "supervised/labelled.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOUND_ROWS = 40 };

static ingot_labelled rows;

/* Forty alloys from 200 to 590 HV between `head` and `tail`; `rest` ends each of them. */
static ingot_status read_table(const ingot_field *second, const char *head, char separator,
                               const char *rest, const char *tail) {
  char path[] = "/tmp/ingot-labelled-XXXXXX";
  FILE *file = fdopen(mkstemp(path), "w");
  assert_non_null(file);
  fprintf(file, "%s\n", head);
  for (int i = 0; i < SOUND_ROWS; i++)
    fprintf(file, "Al%dCo30Ni%d%c%d%s\n", i + 1, 69 - i, separator, 200 + 10 * i, rest);
  fputs(tail, file);
  fclose(file);
  const ingot_field fields[] = {ingot_field_hardness(), second ? *second : (ingot_field){0}};
  const ingot_labelled_request request = {
      .option = "data", .field_count = second ? 2 : 1, .fields = fields, .most_rows = 100};
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = NULL;
  assert_ok(ingot_options_create(&options, &test_error));
  assert_ok(ingot_options_add(options, "data", path, &test_error));
  ingot_labelled_free(&rows);
  rows = (ingot_labelled){0};
  const ingot_status status =
      ingot_labelled_read(MPI_COMM_SELF, options, &request, &rows, &test_error);
  unlink(path);
  return status;
}

TEST(an_odd_row_is_named_and_left_out) {
  static const char *const cases[][2] = {{"Al20Co31Ni49,3.9\n", "looks like a value in GPa"},
                                         {"Al20Co31Ni49,3900\n", "looks like a value in MPa"},
                                         {"Al2Co31Ni67,2050\n", "looks like a value in MPa"},
                                         {"Al39Co31Ni30,1.05\n", "is out of all proportion"},
                                         {"Al0.45CoCrFeNi[7,300\n", "Al0.45"},
                                         {"CoQq,300\n", "Qq"},
                                         {"CoNi,200-250\n", "'200-250' is not one clear number"},
                                         {"CoNi,>900\n", "'>900' is not one clear number"},
                                         {"CoNi,300 HV - 350 HV\n", "is not one clear number"},
                                         {"CoNi,45 HRC\n", "not on the Vickers scale"},
                                         {"CoNi,-3\n", "a hardness of -3"},
                                         {"CoNi,0\n", "a hardness of 0"},
                                         {"CoNi,n.d.\n", "its hardness is missing"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_ok(read_table(NULL, "alloy,HV", ',', "", cases[i][0]));
    assert_int_equal(rows.alloys.count, SOUND_ROWS);
    assert_contains(rows.remarks.data, "line 42 is left out");
    assert_contains(rows.remarks.data, cases[i][1]);
  }
}

TEST(a_row_that_can_be_read_is_kept) {
  static const struct {
    char separator;
    const char *head, *tail;
    double hv;
  } cases[] = {{';', "alloy;HV", "Al39Co31Ni30;1.050\n", 1050},
               {';', "alloy;HV", "Al39Co31Ni30;1.050 ± 20\n", 1050},
               {',', "alloy,HV", "Al39Co31Ni30,\"1,050\"\n", 1050},
               {',', "alloy,HV", "Al20Co31Ni49,3.9 GPa\n", 3.9 * INGOT_HV_PER_GPA},
               {',', "alloy,HV", "Al20Co31Ni49,3900 ± 50 MPa\n", 3.9 * INGOT_HV_PER_GPA},
               {',', "alloy,HV", "Al20Co31Ni49,3900 HV\n", 3900},
               {',', "alloy,HV", "Al20Co31Ni49,410 HV0.5\n", 410},
               {',', "alloy,HV", "Al99Co1,35\n", 35},
               {',', "alloy,Hardness,Scale", "Al20Co31Ni49,3.9,GPa\n", 3.9 * INGOT_HV_PER_GPA}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_ok(read_table(NULL, cases[i].head, cases[i].separator, "", cases[i].tail));
    assert_int_equal(rows.alloys.count, SOUND_ROWS + 1);
    assert_close(rows.numbers[0][SOUND_ROWS], cases[i].hv, 1e-9);
    assert_int_equal(rows.lines[SOUND_ROWS], 42);
  }
}

TEST(a_measurement_is_preferred_to_a_calculation) {
  static const char *const heads[] = {"alloy,hardness,HV_ROM", "alloy,Measured hardness,HV_ROM",
                                      "alloy,Vickers hardness (HV),HV predicted"};
  for (size_t i = 0; i < INGOT_COUNT(heads); i++) {
    assert_ok(read_table(NULL, heads[i], ',', ",150", ""));
    assert_close(rows.numbers[0][0], 200, 0);
  }
  assert_refused(read_table(NULL, "alloy,HV_ROM", ',', "", ""), INGOT_BAD_INPUT,
                 "--hardness COLUMN");
}

TEST(faults_in_many_rows_are_the_tables) {
  INGOT_BUFFER(tail);
  for (int i = 0; i < SOUND_ROWS / 2; i++)
    assert_ok(ingot_buffer_print(&tail, &test_error, "CoNi,200-250\n"));
  assert_refused(read_table(NULL, "alloy,HV", ',', "", tail.data), INGOT_BAD_INPUT, "line 42");
}

TEST(a_condition_comes_in_any_unit) {
  const ingot_field temperature = ingot_field_temperature();
  assert_ok(read_table(&temperature, "alloy,HV,Test temperature (°C)", ',', ",600",
                       "CoNi,200,300 K\nCoNi,200,\nCoNi,200,RT\n"));
  assert_int_equal(rows.alloys.count, SOUND_ROWS + 3);
  assert_close(rows.numbers[1][0], 873.15, 1e-9);
  assert_close(rows.numbers[1][SOUND_ROWS + 2], 298.15, 1e-9);
  assert_close(rows.numbers[1][SOUND_ROWS], 300, 0);
  assert_true(isnan(rows.numbers[1][SOUND_ROWS + 1]));
  assert_refused(read_table(&temperature, "alloy,HV,T", ',', ",600", ""), INGOT_BAD_INPUT,
                 "has a unit");

  const ingot_field load = {.what = "load", .names = "load", .base = "N"};
  assert_ok(read_table(&load, "alloy,HV,load", ',', ",HV0.5", "CoNi,200,500 gf\n"));
  assert_close(rows.numbers[1][0], 4.903325, 1e-9);
  assert_close(rows.numbers[1][SOUND_ROWS], 4.903325, 1e-9);
}

TEST(a_heading_may_have_other_punctuation_and_any_unit) {
  static const struct {
    const char *head;
    double kelvin;
  } cases[] = {{"alloy,HV,Temperature (°C)", 873.15},
               {"alloy,HV,T K", 600},
               {"alloy,HV,T/K", 600},
               {"alloy,HV,Temp. [deg C]", 873.15},
               {"alloy,HV,temperature in kelvin", 600},
               {"alloy,HV,T anneal (K)", NAN}};
  ingot_field temperature = ingot_field_temperature();
  temperature.signs = NULL; /* as for specimens, whose tables have other temperatures too */
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_ok(read_table(&temperature, cases[i].head, ',', ",600", ""));
    if (isnan(cases[i].kelvin))
      assert_true(isnan(rows.numbers[1][0]));
    else
      assert_close(rows.numbers[1][0], cases[i].kelvin, 1e-9);
  }
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_odd_row_is_named_and_left_out),
      cmocka_unit_test(a_row_that_can_be_read_is_kept),
      cmocka_unit_test(a_measurement_is_preferred_to_a_calculation),
      cmocka_unit_test(faults_in_many_rows_are_the_tables),
      cmocka_unit_test(a_heading_may_have_other_punctuation_and_any_unit),
      cmocka_unit_test(a_condition_comes_in_any_unit)};
  const int failed = cmocka_run_group_tests(tests, NULL, NULL);
  ingot_labelled_free(&rows);
  return failed;
}
