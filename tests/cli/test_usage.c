/* The command line's contract: help, exit statuses, columns, and reading results back. */
#include "io/file.h"
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

TEST(every_command_has_help_with_an_example) {
  assert_shell(0, "for name in $(ingot --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do "
                  "ingot $name --help | grep -q \"^  ingot $name \" || exit 1; echo $name; done");
  assert_contains(shell_out, "describe\n");
  assert_contains(shell_out, "export\n");
}

/* One wide option, such as --route, once left room for only a word of each meaning on a line. */
TEST(help_leaves_half_of_each_line_to_the_meanings) {
  assert_shell(0, "for name in hardness strength design kkr; do ingot help $name; done >help");
  assert_shell(0, "grep -q 'cast | annealed' help && ! grep '^ \\{46\\}' help");
}

TEST(common_slips_get_a_hint_and_common_units_are_read) {
  assert_shell(2, "ingot design --elements Co,Ni --maximize hardness");
  assert_contains(shell_err, "hv (Vickers hardness)");
  assert_shell(2, "ingot design --elements Co,Ni --maximise hv");
  assert_contains(shell_err, "the nearest is --maximize");
  assert_shell(1, "ingot properties 'Inconel 718' AlxCoCrFeNi");
  assert_contains(shell_err, "no trade names");
  assert_contains(shell_err, "--path");
  assert_shell(0, "ingot weigh CoNi --mass 1.5kg --csv");
  assert_close(shell_number(0, "total_g"), 1500, 1e-6);
  assert_shell(0, "ingot strength CoCrNi --temperature 77K,RT --csv");
  assert_close(shell_number(1, "temperature_k"), 298.15, 1e-6);
}

TEST(bad_usage_is_status_2_with_the_cause) {
  const char *const cases[][2] = {{"", "name a command"},
                                  {"descibe CoNi", "'descibe'"},
                                  {"describe CoNi --colour red", "--colour"},
                                  {"describe CoNi --set", "--set"},
                                  {"describe CoNi -o --csv", "needs a value"},
                                  {"describe CoNi --resume", "-o"},
                                  {"describe CoNi --plot map.gif", "map.gif"},
                                  {"describe --table absent.csv", "absent.csv"},
                                  {"describe CoNi --plot p.png --show colour", "colour"},
                                  {"describe CoNi -o out.png", "-o cannot write .png"},
                                  {"export", "result file"},
                                  {"export .out", "not an HDF5 file"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_shell(2, "ingot %s", cases[i][0]);
    assert_contains(shell_err, cases[i][1]);
    assert_string_equal(shell_out, "");
  }
}

TEST(a_bad_row_costs_no_other_and_columns_are_carried) {
  test_write_file("t.csv",
                  "formula,vec,a/b,row\nCoNi,1,=1+1,7\n\"Co0,25Ni0,75\",2,x,8\nCoQq,3,y,9\n");
  assert_shell(1, "$MPIRUN -n 2 ingot describe --table - --csv -o r.h5 <t.csv");
  assert_int_equal(shell_row_count(), 3);
  assert_close(shell_number(1, "x_Ni"), 0.75, 1e-9);
  assert_close(shell_number(1, "VEC"), 9.75, 1e-9);
  assert_string_equal(shell_text(1, "input_vec"), "2");
  assert_string_equal(shell_text(1, "a/b"), "x");
  assert_string_equal(shell_text(2, "row"), "9");
  assert_contains(shell_out, "'=1+1");
  assert_contains(shell_text(2, "status"), "line 4");
  assert_contains(shell_text(2, "status"), "Qq");
  assert_true(isnan(shell_number(2, "VEC")));
}

TEST(export_makes_a_shortlist_and_a_result_is_a_table) {
  assert_shell(0, "ingot describe --path Co,Ni --step 10 -o r.h5");
  assert_shell(0, "ingot export r.h5 --where 'x_Ni<=0.7' --where 'status=ok' --sort vec --top 2");
  assert_int_equal(shell_row_count(), 2);
  assert_close(shell_number(0, "VEC"), 9.7, 1e-9);
  assert_close(shell_number(1, "VEC"), 9.6, 1e-9);
  assert_shell(0, "ingot export r.h5 --where 'VEC>9' --sort VEC:asc");
  assert_int_equal(shell_row_count(), 10);
  assert_close(shell_number(0, "VEC"), 9.1, 1e-9);
  assert_shell(2, "ingot export r.h5 --where 'x_ni<20'");
  assert_contains(shell_err, "for 20 at.% write 0.2");
  assert_shell(2, "ingot export r.h5 --sort hardness");
  assert_contains(shell_err, "x_Co");
  assert_shell(0, "ingot describe --table r.h5 --csv");
  for (size_t row = 0; row < 11; row++)
    assert_close(shell_number(row, "input_VEC"), shell_number(row, "VEC"), 0);
  assert_shell(0, "ingot plot r.h5");
  assert_true(ingot_file_exists("r.png"));
  assert_shell(2, "head -c 3000 r.h5 >cut.h5; ingot export cut.h5");
  assert_contains(shell_err, "cut short");
  assert_shell(2, "mkdir early.h5.parts; ingot export early.h5");
  assert_contains(shell_err, "has not finished");
}

TEST(a_run_without_an_output_leaves_nothing_behind) {
  assert_shell(0, "mkdir tmp; TMPDIR=$PWD/tmp ingot describe MoNbTaW && ! ls -A tmp | grep ingot");
  assert_contains(shell_out, "x_Mo");
  assert_contains(shell_out, "0.2500");
}

TEST(force_never_replaces_an_input) {
  test_write_file("t.csv", "alloy,HV\nCoNi,150\n");
  test_write_file("r.yaml", "stages:\n- evaluate: describe\n  table: r.h5\n");
  assert_shell(0, "ingot describe CoNi -o r.h5 && ingot run r.yaml -o c.h5 && ln -s t.csv t.png && "
                  "sha256sum t.csv r.h5 r.yaml c.h5 >sums");
  const char *const commands[] = {"$MPIRUN -n 2 ingot describe --table t.csv -o ./t.csv",
                                  "ingot describe --table t.csv --plot t.png",
                                  "ingot describe --table c.h5:describe -o c.h5",
                                  "ingot train hardness --data t.csv -o t.csv",
                                  "ingot report r.h5 -o r.h5",
                                  "ingot run r.yaml -o r.yaml",
                                  "ingot run r.yaml"};
  for (size_t i = 0; i < INGOT_COUNT(commands); i++) {
    assert_shell(2, "%s --force", commands[i]);
    assert_contains(shell_err, "is also an input");
  }
  assert_shell(0, "sha256sum -c sums");
  assert_shell(2, "ingot describe CoNi -o new.png --plot ./new.png --force");
  assert_contains(shell_err, "both name");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(every_command_has_help_with_an_example),
      shell_test(help_leaves_half_of_each_line_to_the_meanings),
      shell_test(common_slips_get_a_hint_and_common_units_are_read),
      shell_test(bad_usage_is_status_2_with_the_cause),
      shell_test(a_bad_row_costs_no_other_and_columns_are_carried),
      shell_test(export_makes_a_shortlist_and_a_result_is_a_table),
      shell_test(force_never_replaces_an_input),
      shell_test(a_run_without_an_output_leaves_nothing_behind),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
