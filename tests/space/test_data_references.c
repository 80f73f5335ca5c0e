/* Names, element data and descriptors against outside references. These tests need both the
 * chemistry and the table reader, which meet in this layer. */
#include "base/text.h"
#include "chem/descriptors.h"
#include "io/sheet.h"
#include "spaces.h"

#include <math.h>

#include <string.h>

static void load(const char *name, ingot_sheet *sheet) {
  assert_ok(ingot_sheet_load(test_data_path(name), sheet, &test_error));
}

static double number(const ingot_sheet *sheet, size_t row, const char *name) {
  const int column = ingot_sheet_find(sheet, name);
  assert_true(column >= 0);
  return ingot_sheet_number(sheet, row, (size_t)column);
}

/* `expected` is as "Al=0.25;Co=0.75". */
static void check_fractions(const ingot_composition *alloy, const char *expected) {
  INGOT_SCRATCH(scratch);
  const char **terms, **sides;
  size_t count, two;
  assert_ok(ingot_text_split(expected, ';', &scratch, &terms, &count, &test_error));
  assert_int_equal(alloy->element_count, count);
  for (size_t i = 0; i < count; i++) {
    double fraction;
    assert_ok(ingot_text_split(terms[i], '=', &scratch, &sides, &two, &test_error));
    assert_true(ingot_text_number(sides[1], &fraction));
    assert_close(ingot_composition_fraction(alloy, ingot_element_find(sides[0])), fraction, 1e-6);
  }
}

TEST(reference_names_are_read_or_refused) {
  INGOT_SHEET(sheet);
  load("../reference/formulas.csv", &sheet);
  assert_true(sheet.row_count > 60);
  for (size_t row = 0; row < sheet.row_count; row++) {
    const char *text = ingot_sheet_text(&sheet, row, 0),
               *expected = ingot_sheet_text(&sheet, row, 1);
    ingot_composition alloy;
    const bool read =
        ingot_formula_read(text, INGOT_UNITS_UNSTATED, &alloy, &test_error) == INGOT_OK;
    if (read == (strcmp(expected, "ERROR") == 0))
      fail_msg("'%s': %s", text, read ? "accepted" : test_error.message);
    if (read) check_fractions(&alloy, expected);
  }
}

static void describe(const ingot_composition *alloy, ingot_descriptor_variant variant,
                     double *values) {
  INGOT_SCRATCH(arena);
  const ingot_descriptor_plan *plan;
  assert_ok(ingot_descriptor_plan_create(variant, alloy->element_count, alloy->elements,
                                         INGOT_DESCRIPTOR_COUNT, NULL, &arena, &plan, &test_error));
  const ingot_batch batch = ingot_composition_batch(alloy);
  ingot_descriptors_evaluate(plan, &batch, values);
}

static void check_digits(double value, double expected) {
  assert_close(value, expected, 1e-9 * fabs(expected));
}

TEST(descriptors_match_the_reference) {
  INGOT_SHEET(sheet);
  load("descriptor_reference.csv", &sheet);
  assert_int_equal(sheet.row_count, 42);
  for (size_t row = 0; row < sheet.row_count; row++) {
    ingot_composition alloy;
    assert_ok(ingot_formula_read(ingot_sheet_text(&sheet, row, 0), 0, &alloy, &test_error));
    double published[INGOT_DESCRIPTOR_COUNT], corrected[INGOT_DESCRIPTOR_COUNT];
    describe(&alloy, INGOT_DESCRIPTORS_PUBLISHED, published);
    describe(&alloy, INGOT_DESCRIPTORS_CORRECTED, corrected);
    /* The reference keeps the zeros that stand for boron's shear modulus and lithium's hardness. */
    const bool boron = ingot_composition_find(&alloy, 5) >= 0,
               lithium = ingot_composition_find(&alloy, 3) >= 0;
    for (int d = 0; d < INGOT_DESCRIPTOR_COUNT; d++) {
      check_digits(published[d], number(&sheet, row, ingot_descriptor_name(d)));
      const bool repaired =
          (boron && (d == INGOT_G_AVG || d == INGOT_G_DELTA)) || (lithium && d == INGOT_H_AVG);
      if (d < INGOT_SENKOV_PARAM) assert_int_equal(corrected[d] != published[d], repaired);
    }
    check_digits(corrected[INGOT_H_CHEM], number(&sheet, row, "H_chem_corrected"));
    if (!boron) check_digits(corrected[INGOT_H_EL], number(&sheet, row, "H_el_corrected"));
  }
}

TEST(element_data_agree_with_a_second_source) {
  static const struct {
    const char *column;
    ingot_property property;
    double tolerance;
    const char *exception; /* named in docs/theory/descriptors.md */
  } checks[] = {{"Atomic_Weight", INGOT_ATOMIC_WEIGHT, 0.001, ""},
                {"number_of_valence_electrons", INGOT_VALENCE, 0, "Th"},
                {"Melting_point_(K)", INGOT_MELTING_POINT, 0.03, "C"},
                {"Density_(g/mL)", INGOT_DENSITY, 0.05, ""},
                {"Cohesive_energy", INGOT_COHESIVE_ENERGY, 0.03, ""},
                {"Covalent_Radius", INGOT_COVALENT_RADIUS, 0.2, "U"}};
  INGOT_SHEET(sheet);
  load("elements_oliynyk.csv", &sheet);
  for (size_t i = 0; i < INGOT_COUNT(checks); i++) {
    int compared = 0;
    for (size_t row = 0; row < sheet.row_count; row++) {
      const char *symbol = ingot_sheet_text(&sheet, row, 0);
      const double ours = ingot_element_property(ingot_element_find(symbol), checks[i].property);
      const double theirs = number(&sheet, row, checks[i].column);
      if (isnan(ours + theirs) || strcmp(symbol, checks[i].exception) == 0) continue;
      assert_close(ours, theirs, checks[i].tolerance * ours);
      compared++;
    }
    assert_true(compared > 60);
  }
}

TEST(every_measured_alloy_is_read) {
  const char *files[] = {"hardness_218.csv",  "hardness_extra.csv", "hardness_processed.csv",
                         "hardness_load.csv", "moduli.csv",         "phases_experimental.csv"};
  for (size_t i = 0; i < INGOT_COUNT(files); i++) {
    INGOT_SCOPED(test_space_free) test_space read = {0};
    assert_ok(ingot_space_from_table(MPI_COMM_WORLD, test_data_path(files[i]),
                                     &(ingot_source_request){.units = INGOT_MOLAR}, &read.space,
                                     &test_error));
    assert_ok(ingot_space_read(read.space, 0, read.space->size, &read.rows, &test_error));
    size_t refused = 0;
    for (size_t row = 0; row < read.rows.row_count; row++) {
      const char *status = test_space_text(&read, "status", row);
      /* Only names such as YB2C2, which may hold Yb, and C16. */
      if (*status && !strstr(status, "grade")) assert_contains(status, "several ways");
      refused += *status != '\0';
    }
    print_message("%s: %zu of %zu names refused\n", files[i], refused, read.rows.row_count);
    assert_true(20 * refused < read.rows.row_count);
    assert_names_read_back(&read, 1e-8);
  }
}

int main(void) {
  test_data_path("");
  test_start_mpi();
  const struct CMUnitTest tests[] = {cmocka_unit_test(reference_names_are_read_or_refused),
                                     cmocka_unit_test(descriptors_match_the_reference),
                                     cmocka_unit_test(element_data_agree_with_a_second_source),
                                     cmocka_unit_test(every_measured_alloy_is_read)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
