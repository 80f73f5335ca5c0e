/* Whole searches of functions whose answers are known. */
#include "landscapes.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIVE "elements=Al,Co,Cr,Fe,Ni "
#define SEARCH(...) assert_ok(landscape_search(MPI_COMM_SELF, &finds, NULL, __VA_ARGS__))

static const char *const methods[] = {"method=pso swarms=6", "method=bayes iterations=60",
                                      "method=random count=20000"};

static double distance(const ingot_table *finds, size_t one, size_t other) {
  double largest = 0;
  for (size_t i = 1; strncmp(finds->columns[i].name, "x_", 2) == 0; i++)
    largest = fmax(largest,
                   fabs(ingot_table_numbers(finds, i)[one] - ingot_table_numbers(finds, i)[other]));
  return largest;
}

TEST(finds_are_ranked_apart_and_within_every_limit) {
  INGOT_TABLE(finds);
  for (size_t m = 0; m < INGOT_COUNT(methods); m++) {
    SEARCH(FIVE "%s bounds=5-70,Ni=1-20 step=0.5 distance=3 maximize=x_Co "
                "require=bowl<0.5,density<7.9 require=entropy>1",
           methods[m]);
    assert_true(finds.row_count >= 3);
    assert_close(landscape_number(&finds, "x_Co", 0), 0.6, 0.01); /* the edge of the domain */
    for (size_t row = 0; row < finds.row_count; row++) {
      assert_string_equal(landscape_text(&finds, "status", row), "ok");
      assert_true(landscape_number(&finds, "x_Co", row) <=
                  (row ? landscape_number(&finds, "x_Co", row - 1) : 0.6));
      assert_true(landscape_number(&finds, "bowl", row) < 0.5 &&
                  landscape_number(&finds, "density", row) < 7.9);
      assert_true(landscape_number(&finds, "x_Al", row) >= 0.05 &&
                  landscape_number(&finds, "x_Ni", row) <= 0.2);
      assert_close(remainder(landscape_number(&finds, "x_Fe", row), 0.005), 0, 1e-12);
      for (size_t other = 0; other < row; other++)
        assert_true(distance(&finds, row, other) > 0.03 - 1e-9);
    }
  }
  SEARCH(FIVE "swarms=2 bounds=5-70 maximize=x_Co require=bowl<0.5 extrapolate");
  assert_close(landscape_number(&finds, "x_Co", 0), 0.7, 0.01);
  assert_close(landscape_number(&finds, "in_domain", 0), 0, 0);
}

TEST(the_columns_of_a_composition_are_right) {
  INGOT_TABLE(finds);
  SEARCH("elements=al,NI maximize=entropy swarms=2");
  assert_string_equal(landscape_text(&finds, "alloy", 0), "Al50Ni50");
  assert_close(landscape_number(&finds, "entropy", 0), log(2), 1e-12);
  assert_close(landscape_number(&finds, "wt_Al", 0), 100 * 26.9815 / (26.9815 + 58.6934), 1e-3);
  assert_close(landscape_number(&finds, "density", 0),
               (26.9815 + 58.6934) / (26.9815 / 2.70 + 58.6934 / 8.90), 0.01);
  SEARCH(FIVE "maximize=entropy max-elements=4 swarms=4");
  assert_close(landscape_number(&finds, "entropy", 0), log(4), 1e-3);
  assert_true(landscape_number(&finds, "entropy", 0) < log(4) + 1e-12);
}

/* Between two points a distance d apart, the front is sqrt(near) + sqrt(far) = d. */
TEST(fronts_are_found_convex_or_not) {
  INGOT_TABLE(finds);
  const double d = sqrt(40) / 15, slack[] = {0.004, 0.03, 0.03};
  for (size_t m = 0; m < INGOT_COUNT(methods); m++) {
    SEARCH(FIVE "%s minimize=near,far", methods[m]);
    const size_t last = finds.row_count - 1;
    assert_true(landscape_number(&finds, "near", 0) < slack[m] / 5 &&
                landscape_number(&finds, "far", last) < slack[m] / 5);
    double excess = 0;
    for (size_t row = 0; row <= last; row++) {
      const double near = landscape_number(&finds, "near", row),
                   far = landscape_number(&finds, "far", row);
      excess += (sqrt(near) + sqrt(far) - d) / (double)finds.row_count;
      if (row)
        assert_true(near > landscape_number(&finds, "near", row - 1) &&
                    far < landscape_number(&finds, "far", row - 1));
    }
    assert_close(excess, 0, 2 * slack[m]);
  }
  SEARCH(FIVE "swarms=20 minimize=across,up keep=11 extrapolate");
  assert_int_equal(finds.row_count, 11);
  for (size_t row = 0; row < finds.row_count; row++) {
    const double across = landscape_number(&finds, "across", row);
    assert_close(landscape_number(&finds, "up", row), 1 - across * across, 0.005);
    assert_close(across, (double)row / 10, 0.2);
  }
  SEARCH(FIVE "swarms=4 minimize=near,far weights=near=3");
  assert_close(sqrt(landscape_number(&finds, "near", 0)), d / 4, 0.005);
  assert_close(landscape_number(&finds, "score", 0), -0.75 * d * d, 1e-3);
}

TEST(a_target_is_reached_by_different_alloys) {
  INGOT_TABLE(finds);
  SEARCH(FIVE "method=bayes iterations=80 target=entropy=1.3,across=0.2");
  assert_true(finds.row_count >= 3);
  for (size_t row = 0; row < finds.row_count; row++) {
    assert_close(landscape_number(&finds, "entropy", row), 1.3, 0.013);
    assert_close(landscape_number(&finds, "across", row), 0.2, 0.01);
    if (row) assert_true(distance(&finds, row, 0) > 0.05 - 1e-9);
  }
}

TEST(misses_are_not_finds) {
  INGOT_TABLE(finds);
  for (size_t m = 0; m < INGOT_COUNT(methods); m++) {
    SEARCH(FIVE "%s maximize=density require=entropy>1.7", methods[m]);
    assert_close(landscape_number(&finds, "entropy", 0), log(5), 0.01);
    for (size_t row = 0; row < finds.row_count; row++)
      assert_string_equal(landscape_text(&finds, "status", row), "miss: not entropy>1.7");
  }
  SEARCH(FIVE "bounds=Co=70-80 minimize=bowl swarms=1");
  assert_string_equal(landscape_text(&finds, "status", 0), "miss: outside the domain of known");
  for (size_t m = 0; m < 2; m++) {
    SEARCH(FIVE "%s bounds=Cr=60-80 minimize=slow.bowl", methods[m]);
    assert_string_equal(landscape_text(&finds, "status", 0), "slow: did not converge");
    assert_true(isnan(landscape_number(&finds, "slow.bowl", 0)));
  }
}

TEST(a_small_region_ends_a_bayesian_search) {
  INGOT_TABLE(finds);
  SEARCH("elements=Al,Ni step=10 method=bayes maximize=entropy distance=0 keep=100");
  assert_int_equal(finds.row_count, 11);
}

TEST(of_several_rows_the_worst_or_the_ground_state_counts) {
  INGOT_TABLE(finds);
  SEARCH(FIVE "swarms=2 bounds=Al=0-40 maximize=strength");
  assert_close(landscape_number(&finds, "load", 0), 1, 0);
  assert_close(landscape_number(&finds, "strength", 0), 0.4, 1e-12);
  SEARCH(FIVE "swarms=2 maximize=x_Al require=strength<=0.5");
  assert_close(landscape_number(&finds, "x_Al", 0), 0.25, 0.005);
  SEARCH("elements=Al,Ni step=5 method=random count=100 maximize=stiffness require=lattice=LEFT");
  assert_close(landscape_number(&finds, "stiffness", 0), 1.45, 1e-12);
}

/* The second lattice has no energy at 95 at.% of the first element. */
TEST(an_alloy_has_no_answer_while_a_lattice_lacks_its_energy) {
  INGOT_TABLE(finds);
  SEARCH("elements=Al,Ni step=5 bounds=Al=95-95 method=random count=2 maximize=stiffness");
  assert_contains(landscape_text(&finds, "status", 0), "a lattice has no energy");
}

/* The surrogate's share is x_Al + 0.1, and the engine's x_Al. */
TEST(only_finds_that_the_engine_confirms_are_returned) {
  INGOT_TABLE(finds);
  SEARCH(FIVE "swarms=4 minimize=x_Al require=share>0.5");
  assert_true(finds.row_count >= 4);
  assert_close(landscape_number(&finds, "x_Al", 0), 0.51, 0.01);
  for (size_t row = 0; row < finds.row_count; row++) {
    assert_true(landscape_number(&finds, "engine.share", row) > 0.5);
    assert_close(landscape_number(&finds, "confirmed", row), 1, 0);
  }
  SEARCH(FIVE "swarms=4 minimize=x_Al require=share>0.5 confirm=off");
  assert_close(landscape_number(&finds, "x_Al", 0), 0.401, 0.002);
}

TEST(the_engine_searches_where_it_confirms_nothing) {
  INGOT_TABLE(finds);
  SEARCH(FIVE "swarms=4 minimize=bowl require=share>0.5,share<0.55");
  for (size_t row = 0; row < finds.row_count; row++) {
    assert_string_equal(landscape_text(&finds, "status", row), "ok");
    assert_close(landscape_number(&finds, "x_Al", row), 0.525, 0.025);
    assert_close(landscape_number(&finds, "share", row), landscape_number(&finds, "x_Al", row), 0);
  }
  SEARCH(FIVE "swarms=4 target=share=0.3");
  assert_string_equal(landscape_text(&finds, "status", 0), "ok");
  assert_close(landscape_number(&finds, "x_Al", 0), 0.3, 0.01);
  SEARCH(FIVE "swarms=2 bounds=Al=0-45 require=share>0.5");
  assert_contains(landscape_text(&finds, "status", 0), "miss: not share>0.5");
}

TEST(an_engine_with_other_data_takes_the_place_of_its_surrogate) {
  INGOT_TABLE(finds);
  SEARCH(FIVE "swarms=2 minimize=x_Al require=share>0.5 data=other");
  assert_close(landscape_number(&finds, "share", 0), 0.501, 0.002);
  assert_close(landscape_number(&finds, "x_Al", 0), 0.501, 0.002);
}

/* The strength is x_Al at one load and twice that at the other. */
TEST(a_required_target_holds_in_all_rows) {
  INGOT_TABLE(finds);
  SEARCH(FIVE "swarms=2 minimize=slow.bowl target=strength=0.6 require=target_distance<0.3");
  for (size_t row = 0; row < finds.row_count; row++) {
    assert_string_equal(landscape_text(&finds, "status", row), "ok");
    assert_close(landscape_number(&finds, "x_Al", row), 0.375, 0.075);
  }
}

TEST(a_costly_source_is_spared_and_may_fail) {
  INGOT_TABLE(finds);
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  landscape_work = (landscape_meter){0};
  assert_ok(landscape_search(MPI_COMM_SELF, &finds, &result,
                             FIVE
                             "method=random count=1000 minimize=slow.bowl require=across>0.5"));
  assert_in_range(landscape_work.slow_alloys, 30, 100); /* a sixteenth */
  assert_int_equal(strtol(ingot_result_note(result, "evaluations_met"), NULL, 10),
                   landscape_work.slow_alloys);
  ingot_result_close(&result);
  assert_ok(landscape_search(
      MPI_COMM_SELF, &finds, &result,
      FIVE "method=bayes iterations=60 batch=3 maximize=x_Cr require=strength>0.1"));
  assert_true(strtol(ingot_result_note(result, "evaluations_failed"), NULL, 10) > 0);
  assert_close(landscape_number(&finds, "x_Cr", 0), 0.48, 0.0201);
}

TEST(swarms_fly_alike_alone_and_together) {
  INGOT_TABLE(finds);
  INGOT_TABLE(alone);
  assert_ok(landscape_search(MPI_COMM_SELF, &alone, NULL,
                             FIVE "bounds=0-50 swarms=4 minimize=bowl maximize=entropy"));
  SEARCH(FIVE "bounds=0-50 swarms=4 minimize=slow.bowl maximize=entropy");
  assert_int_equal(finds.row_count, alone.row_count);
  for (size_t row = 0; row < finds.row_count; row++)
    assert_string_equal(landscape_text(&finds, "alloy", row), landscape_text(&alone, "alloy", row));
}

static const double *history_of(const ingot_result *result, const char *name, ingot_arena *arena,
                                size_t *count) {
  ingot_array array;
  assert_ok(ingot_result_read_array(result, INGOT_NO_ROW, name, arena, &array, &test_error));
  assert_non_null(array.values);
  *count = array.shape[0];
  return array.values;
}

TEST(the_history_is_whole_or_sifted) {
  static const char *const cases[] = {"swarms=7", "method=random count=4200",
                                      "method=random count=250000"};
  for (size_t c = 0; c < INGOT_COUNT(cases); c++) {
    INGOT_SCRATCH(scratch);
    INGOT_TABLE(finds);
    INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
    assert_ok(landscape_search(MPI_COMM_SELF, &finds, &result,
                               FIVE "%s minimize=bowl require=across<0.5", cases[c]));
    size_t count;
    const double *numbers = history_of(result, "history/evaluation", &scratch, &count);
    const double *bowl = history_of(result, "history/bowl", &scratch, &count);
    double best = INFINITY;
    for (size_t i = 0; i < count; i++) {
      assert_true(c < 2 ? numbers[i] == (double)i : i == 0 || numbers[i] > numbers[i - 1]);
      best = fmin(best, bowl[i]);
    }
    assert_close(landscape_number(&finds, "bowl", 0), best, 0);
    assert_true(c < 2 ? count == 4200 : count < 20000);
    if (c == 2)
      assert_close(strtod(ingot_result_note(result, "evaluations_met"), NULL) / 250000,
                   1 - pow(0.5, 4) - pow(0.4, 4), 0.003);
  }
}

TEST(a_plan_foretells_the_result) {
  INGOT_SCOPED(ingot_options_destroy)
  ingot_options *options =
      landscape_options(FIVE "maximize=hv minimize=density swarms=2 extrapolate");
  INGOT_SCOPED(ingot_design_plan_free) ingot_design_plan plan = {0};
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  assert_ok(ingot_design_check(MPI_COMM_SELF, options, &plan, &test_error));
  assert_ok(ingot_design(MPI_COMM_SELF, options, &(ingot_monitor){0}, &result, &test_error));
  assert_string_equal(plan.input_checksum.hex, ingot_result_note(result, "input_checksum"));
  assert_int_equal(plan.evaluations, strtol(ingot_result_note(result, "evaluations"), NULL, 10));
  size_t count;
  const ingot_column *columns = ingot_result_columns(result, &count);
  assert_int_equal(plan.columns.column_count, count);
  for (size_t i = 0; i < count; i++)
    assert_string_equal(plan.columns.columns[i].name, columns[i].name);
}

int main(void) {
  test_start_mpi();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finds_are_ranked_apart_and_within_every_limit),
      cmocka_unit_test(the_columns_of_a_composition_are_right),
      cmocka_unit_test(fronts_are_found_convex_or_not),
      cmocka_unit_test(a_target_is_reached_by_different_alloys),
      cmocka_unit_test(misses_are_not_finds),
      cmocka_unit_test(a_small_region_ends_a_bayesian_search),
      cmocka_unit_test(of_several_rows_the_worst_or_the_ground_state_counts),
      cmocka_unit_test(an_alloy_has_no_answer_while_a_lattice_lacks_its_energy),
      cmocka_unit_test(only_finds_that_the_engine_confirms_are_returned),
      cmocka_unit_test(the_engine_searches_where_it_confirms_nothing),
      cmocka_unit_test(an_engine_with_other_data_takes_the_place_of_its_surrogate),
      cmocka_unit_test(a_required_target_holds_in_all_rows),
      cmocka_unit_test(a_costly_source_is_spared_and_may_fail),
      cmocka_unit_test(swarms_fly_alike_alone_and_together),
      cmocka_unit_test(the_history_is_whole_or_sifted),
      cmocka_unit_test(a_plan_foretells_the_result)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
