/* Campaigns as users run, edit and resume them. */
#include "io/file.h"
#include "shell.h"
#include "support/check.h"

#include <math.h>

#define SCREEN "stages:\n- {name: screen, evaluate: describe, ternary: [Co, Ni, Cu], step: 5}\n"
#define CHAIN SCREEN "- {name: rich, where: VEC>=10}\n- {evaluate: hardness}\n"

TEST(stages_equal_the_commands_on_any_number_of_ranks) {
  test_write_file("c.yaml", CHAIN "- {name: best, sort: hv, top: 7}\n");
  assert_shell(0, "ingot run c.yaml --csv >one.csv");
  assert_shell(0, "$MPIRUN -n 3 ingot run c.yaml -o three.h5 --csv | cmp - one.csv");
  assert_shell(0, "ingot export c.h5 | cmp - one.csv && ingot export c.h5:hardness --sort hv --top "
                  "7 | cmp - one.csv");
  assert_shell(0, "ingot describe --ternary Co,Ni,Cu --step 5 -o alone.h5 --csv >alone.csv && "
                  "ingot export c.h5:screen | cmp - alone.csv");
  assert_shell(0, "ingot export alone.h5 --where 'VEC>=10' >rich.csv && ingot export c.h5:rich | "
                  "cmp - rich.csv");
  assert_shell(0, "ingot plot c.h5:screen -o p.png && ingot hardness --table c.h5:best --csv");
  for (size_t row = 0; row < 7; row++)
    assert_close(shell_number(row, "hv"), shell_number(row, "input_hv"), 0);
  assert_shell(2, "ingot export c.h5:bets");
  assert_contains(shell_err, "screen,rich,hardness,best");
  assert_false(ingot_file_exists("c.h5.parts"));
}

/* VEC falls by 0.01 for each at.% of Co, so the picks are known. */
TEST(distinct_picks_are_greedy_over_all_rows) {
  test_write_file("c.yaml",
                  "stages:\n- {name: fine, evaluate: describe, path: 'Ni,Co', step: 0.001}\n"
                  "- {sort: VEC, top: 9, distinct: 30}\n");
  assert_shell(0, "ingot run c.yaml --csv");
  assert_int_equal(shell_row_count(), 4);
  for (size_t row = 0; row < 4; row++)
    assert_close(shell_number(row, "x_Co"), 0.3 * (double)row, 1e-9);
}

TEST(sources_join_and_columns_and_failures_name_their_stage) {
  assert_shell(0, "mkdir in");
  test_write_file("in/t.csv", "alloy;note\nCoNi;mine\nCoQq;typo\n");
  test_write_file("in/c.yaml", "stages:\n- {name: a, evaluate: describe, table: t.csv}\n"
                               "- {name: b, evaluate: describe, alloys: [AlCu]}\n"
                               "- {evaluate: describe, recipe: paper, from: [a, b]}\n");
  assert_shell(1, "ingot run in/c.yaml --csv");
  assert_int_equal(shell_row_count(), 3);
  assert_string_equal(shell_text(0, "note"), "mine");
  assert_close(shell_number(0, "x_Al"), 0, 0);
  assert_contains(shell_text(1, "status"), "stage a: line 3");
  assert_close(shell_number(2, "a.VEC"), 7, 1e-9);
  assert_close(shell_number(2, "VEC"), 7, 1e-9);
}

TEST(an_edit_redoes_only_what_depends_on_it_and_loses_nothing) {
  test_write_file("c.yaml", CHAIN "- {name: best, sort: hv, top: 3}\n");
  assert_shell(
      0, "ingot run c.yaml && cp c.h5 first.h5 && ingot run c.yaml --resume && cmp c.h5 first.h5");
  test_write_file("d.yaml", CHAIN "- {name: best, sort: 'hv:asc', top: 2}\n");
  assert_shell(2, "ingot run d.yaml -o c.h5");
  assert_shell(0, "$MPIRUN -n 2 ingot run d.yaml -o c.h5 --resume --csv");
  assert_int_equal(shell_row_count(), 2);
  assert_contains(shell_err, "hardness, is already done\ningot: stage 4 of 4, best\n");
  assert_shell(0, "ingot run c.yaml --resume");
  assert_contains(shell_err, "best, is already done");
  test_write_file("e.yaml", "stages:\n- {evaluate: describe, alloys: Fe}\n");
  assert_shell(2, "ingot run e.yaml -o c.h5 --resume");
  assert_contains(shell_err, "other input");
}

TEST(a_late_mistake_stops_everything_before_any_work) {
  const char *const cases[][2] = {
      {CHAIN "- sort: hv\n  top: many\n", "c.yaml:6:3: stage select: --top"},
      {CHAIN "- top: 1\n  where: hw>1\n", "c.yaml:6:3: stage select: --where: no column 'hw'"},
      {CHAIN "- evaluate: hardness\n  model: absent.h5\n", "c.yaml:6:3:"},
      {CHAIN "- evaluate: hardness\n  alloys: [CoNi, CoQq]\n", "c.yaml:6:3:"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    test_write_file("c.yaml", cases[i][0]);
    assert_shell(2, "%s ingot run c.yaml", i ? "" : "$MPIRUN -n 3");
    assert_contains(shell_err, cases[i][1]);
    assert_int_equal(shell_message_count(), 1);
    assert_false(ingot_file_exists("c.h5") || ingot_file_exists("c.h5.parts"));
  }
}

TEST(a_dry_run_estimates_and_writes_nothing) {
  test_write_file("c.yaml", CHAIN "- {top: 5}\n- {evaluate: describe}\n");
  assert_shell(0, "ingot run c.yaml --dry-run --csv");
  assert_close(shell_number(0, "points"), 231, 0);
  assert_string_equal(shell_text(2, "figures"), "at most");
  assert_close(shell_number(4, "points"), 5, 0);
  assert_true(shell_number(5, "core_hours") > 0 && shell_number(5, "file_mb") > 0 &&
              shell_number(5, "memory_mb") > 0);
  assert_false(ingot_file_exists("c.h5") || ingot_file_exists("c.h5.parts"));
}

TEST(no_survivor_is_said_and_still_reported) {
  test_write_file("c.yaml", SCREEN
                  "- {name: none, where: VEC>12}\n- {evaluate: hardness}\n- {sort: hv, top: 1}\n");
  assert_shell(1, "ingot run c.yaml");
  assert_contains(shell_err, "no alloy is left after the stage none");
  assert_shell(0, "ingot report c.h5 && grep -q 'No alloy is left' c.html");
  assert_shell(2, "ingot report c.h5");
}

/* CoCrNi is molten at 2400 K and solid at 1073 K. */
TEST(joined_sources_keep_each_stages_columns_apart) {
  for (int order = 0; order < 2; order++) {
    assert_shell(0,
                 "printf 'stages:\\n- {name: a, evaluate: phases, alloys: [CoCrNi]}\\n"
                 "- {name: b, evaluate: calphad, temperature: 2400}\\n"
                 "- {from: [%s], where: x_Co>0}\\n' >c.yaml && ingot run c.yaml --force --csv",
                 order ? "b, a" : "a, b");
    const size_t unchecked = (size_t)order;
    assert_close(shell_number(unchecked, "a.temperature_k"), 1073.15, 1e-6);
    assert_true(isnan(shell_number(unchecked, "fcc")));
    assert_close(shell_number(0, "a.fcc"), shell_number(1, "a.fcc"), 0);
    assert_close(shell_number(1 - unchecked, "liquid"), 1, 1e-6);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(stages_equal_the_commands_on_any_number_of_ranks),
      shell_test(distinct_picks_are_greedy_over_all_rows),
      shell_test(sources_join_and_columns_and_failures_name_their_stage),
      shell_test(joined_sources_keep_each_stages_columns_apart),
      shell_test(an_edit_redoes_only_what_depends_on_it_and_loses_nothing),
      shell_test(a_late_mistake_stops_everything_before_any_work),
      shell_test(a_dry_run_estimates_and_writes_nothing),
      shell_test(no_survivor_is_said_and_still_reported),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
