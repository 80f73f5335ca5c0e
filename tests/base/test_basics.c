/* Arenas, buffers, tables, text, options and random numbers. */
#include "base/checksum.h"
#include "base/options.h"
#include "base/random.h"
#include "base/table.h"
#include "base/text.h"
#include "support/check.h"

#include <math.h>

TEST(arena_gives_zeroed_aligned_memory_and_refuses_overflow) {
  INGOT_SCRATCH(arena);
  for (size_t count = 0; count < 300; count++) {
    double *values = ingot_arena_allocate(&arena, count, sizeof *values);
    assert_int_equal((uintptr_t)values % (count >= 8 ? 64 : 16), 0);
    for (size_t i = 0; i < count; i++) {
      assert_true(values[i] == 0);
      values[i] = 1;
    }
  }
  assert_null(ingot_arena_allocate(&arena, SIZE_MAX / 2, 4));
}

TEST(table_starts_cells_as_missing) {
  INGOT_TABLE(table);
  assert_ok(ingot_table_add_column(&table, (ingot_column){"name", INGOT_TEXT}, &test_error));
  assert_ok(ingot_table_add_rows(&table, 3, &test_error));
  assert_ok(ingot_table_add_column(&table, (ingot_column){"hv", INGOT_NUMBER, "HV"}, &test_error));
  assert_ok(ingot_table_set_text(&table, 0, 1, "CoNi", &test_error));
  assert_string_equal(ingot_table_text(&table, 0, 0), "");
  assert_string_equal(ingot_table_text(&table, 0, 1), "CoNi");
  assert_true(isnan(ingot_table_numbers(&table, 1)[2]));
  assert_int_equal(ingot_table_find(&table, "hv"), 1);
}

TEST(numbers_are_plain_decimals) {
  double value;
  assert_true(ingot_text_number("-1.5e2", &value) && value == -150);
  const char *refused[] = {"", "nan", "inf", "0x10", "1e999", "1 ", "1,5", "-", "1e"};
  for (size_t i = 0; i < INGOT_COUNT(refused); i++)
    assert_false(ingot_text_number(refused[i], &value));
}

TEST(options_are_checked_and_spelt_for_a_shell) {
  static const ingot_option known[] = {
      {"count", "N", .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = 1e9}, {"force"}, {0}};
  const ingot_option *const tables[] = {known, NULL};
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = NULL;
  assert_ok(ingot_options_create(&options, &test_error));
  assert_ok(ingot_options_add(options, "count", "1e6", &test_error));
  assert_ok(ingot_options_add(options, INGOT_ARGUMENT, "$(it's)", &test_error));
  assert_ok(ingot_options_check(options, tables, &test_error));
  INGOT_SCOPED(ingot_options_destroy) ingot_options *resolved = NULL;
  assert_ok(ingot_options_resolve(options, known, &resolved, &test_error));
  assert_int_equal(ingot_options_whole(resolved, "count"), 1000000);
  assert_true(ingot_options_value_or(resolved, "absent", 7) == 7);
  ingot_options_destroy(&resolved);
  static const ingot_option narrow[] = {
      {"count", "N", .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = 9}, {0}};
  assert_refused(ingot_options_resolve(options, narrow, &resolved, &test_error), INGOT_BAD_INPUT,
                 "--count");
  INGOT_SCRATCH(arena);
  const char *line;
  assert_ok(ingot_options_spell(options, &arena, &line, &test_error));
  assert_string_equal(line, " '$(it'\\''s)' --count 1e6");
  assert_ok(ingot_options_add(options, "count", "2", &test_error));
  assert_refused(ingot_options_check(options, tables, &test_error), INGOT_BAD_INPUT,
                 "more than once");
}

TEST(neighbouring_streams_are_uniform_and_uncorrelated) {
  const int count = 100000;
  double mean = 0, product = 0, square = 0;
  for (int i = 0; i < count; i++) {
    ingot_random one = ingot_random_stream(7, i), next = ingot_random_stream(7, i + 1);
    const double u = ingot_random_uniform(&one) - 0.5, normal = ingot_random_normal(&one);
    mean += u / count;
    product += u * (ingot_random_uniform(&next) - 0.5) / count;
    square += normal * normal / count;
  }
  assert_close(mean, 0, 4 / sqrt(12.0 * count));
  assert_close(product, 0, 4 / (12 * sqrt(count)));
  assert_close(square, 1, 4 * sqrt(2.0 / count));
}

TEST(checksum_matches_the_fips_180_example) {
  assert_string_equal(ingot_checksum_of("abc", 3).hex,
                      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arena_gives_zeroed_aligned_memory_and_refuses_overflow),
      cmocka_unit_test(table_starts_cells_as_missing),
      cmocka_unit_test(numbers_are_plain_decimals),
      cmocka_unit_test(options_are_checked_and_spelt_for_a_shell),
      cmocka_unit_test(neighbouring_streams_are_uniform_and_uncorrelated),
      cmocka_unit_test(checksum_matches_the_fips_180_example),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
