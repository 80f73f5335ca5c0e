/* What every method's description must satisfy, since all else is made from it. */
#include "base/column.h"
#include "methods/methods.h"
#include "support/check.h"

#include <string.h>

TEST(defaults_are_within_their_own_limits) {
  INGOT_SCOPED(ingot_options_destroy) ingot_options *none = NULL;
  assert_ok(ingot_options_create(&none, &test_error));
  for (const ingot_method *const *method = ingot_methods; *method; method++) {
    INGOT_SCOPED(ingot_options_destroy) ingot_options *resolved = NULL;
    assert_ok(ingot_options_resolve(none, (*method)->options, &resolved, &test_error));
    for (const ingot_option *option = (*method)->options; option->name; option++) {
      assert_non_null(option->help);
      assert_false(ingot_options_has(resolved, option->name));
      assert_int_equal(!option->fallback, !ingot_options_canonical(resolved, option->name));
    }
  }
}

TEST(columns_have_labels_and_name_what_exists) {
  for (const ingot_method *const *method = ingot_methods; *method; method++)
    assert_non_null((*method)->columns[0].name);
  for (const ingot_method *const *method = ingot_methods; *method; method++)
    for (const ingot_column *column = (*method)->columns; column && column->name; column++) {
      assert_non_null(column->label);
      assert_true(column->type == INGOT_TEXT || column->unit);
      if (column->role == INGOT_ROLE_LOW || column->role == INGOT_ROLE_HIGH)
        assert_non_null(ingot_method_column(*method, column->of));
      if (!column->surrogate_of) continue;

      /* The engine comes later, so that a plain name means the surrogate. */
      const char *name = strchr(column->surrogate_of, '.') + 1;
      bool found = false;
      for (const ingot_method *const *engine = method + 1; *engine; engine++)
        found |= strncmp((*engine)->name, column->surrogate_of, strlen((*engine)->name)) == 0 &&
                 ingot_method_column(*engine, name);
      assert_true(found);
    }
}

/* docs/guide/design.md promises this order, so a new method goes after these. */
TEST(a_search_takes_columns_in_the_stated_order) {
  static const char *const order[] = {"properties", "phases",   "hardness", "indent",
                                      "calphad",    "kkr",      "sro",      "describe",
                                      "window",     "solidify", "strength", "microstructure"};
  for (size_t i = 0; i < INGOT_COUNT(order); i++)
    assert_string_equal(ingot_methods[i]->name, order[i]);
}

TEST(an_element_stands_for_its_placeholder) {
  assert_true(ingot_column_pattern_matches("alpha1_El_El", "ALPHA1_Cr_W"));
  assert_true(ingot_column_pattern_matches("misfit_El_a3", "misfit_Ta_a3"));
  assert_false(ingot_column_pattern_matches("moment_El", "moment_total"));
  assert_false(ingot_column_pattern_matches("wt_El", "wt_"));
  assert_false(ingot_column_pattern_matches("hv", "hv_low"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(defaults_are_within_their_own_limits),
                                     cmocka_unit_test(columns_have_labels_and_name_what_exists),
                                     cmocka_unit_test(a_search_takes_columns_in_the_stated_order),
                                     cmocka_unit_test(an_element_stands_for_its_placeholder)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
