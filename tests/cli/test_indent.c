/* `ingot indent` and `ingot train indent`, as a user runs them. */
#include "shell.h"
#include "support/check.h"

#include <stdio.h>

static const char *const metals[] = {"Ti", "V", "Cr", "Zr", "Mo", "Y"};

/* 24 compounds at 100 and 1000 gf, below `head` and above `tail`. */
static void write_table(const char *path, const char *head, char separator, double per_gf,
                        double per_gpa, const char *tail) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fprintf(file, "%s\n", head);
  for (int i = 0; i < 48; i++) {
    const int compound = i / 2, count = 2 + compound / 12;
    const double gpa = (8 + 4 * count + compound % 6) * (i % 2 ? .8 : 1);
    fprintf(file, "%s%c%d%c%.12g%c%.12g\n", metals[compound % 6], "BC"[compound / 6 % 2], count,
            separator, per_gf * (i % 2 ? 1000 : 100), separator, per_gpa * gpa);
  }
  fputs(tail, file);
  fclose(file);
}

TEST(each_load_gets_a_row_with_its_interval_and_domain) {
  assert_shell(1, "ingot indent ReB2 PuO2 --load 0.49,500gf,100N --csv --plot load.png");
  assert_int_equal(shell_row_count(), 6);
  assert_close(shell_number(1, "load_n"), 4.903325, 1e-9);
  assert_true(shell_number(0, "hv_gpa") > shell_number(1, "hv_gpa"));
  assert_true(shell_number(1, "hv_gpa_high") > shell_number(1, "hv_gpa"));
  assert_true(shell_number(2, "hv_gpa_low") > 0);
  assert_close(shell_number(1, "in_domain"), 1, 0);
  assert_close(shell_number(2, "in_domain"), 0, 0);
  assert_string_equal(shell_text(3, "hv_gpa"), "");
  assert_contains(shell_text(3, "status"), "no data for Pu");
  assert_shell(2, "test -s load.png && ingot indent ReB2 --load 0");
  assert_contains(shell_err, "--load: 0 N is not between");
  assert_shell(0, "ingot describe --set indent ReB2 --csv");
  assert_close(shell_number(0, "atomic_number_range"), 70, 1e-9);
}

TEST(a_few_compounds_are_drawn_against_the_load) {
  assert_shell(1, "ingot indent Xx ReB2 WC --load 0.49,4.9 --plot drawn.csv");
  assert_shell(0, "cat drawn.csv");
  assert_string_equal(shell_text(0, "x_axis"), "Load (N)");
  assert_string_equal(shell_text(0, "series"), "ReB2");
  assert_close(shell_number(1, "x"), 4.9, 0);
}

TEST(a_map_is_the_same_on_any_number_of_ranks) {
  assert_shell(0, "ingot indent --ternary W,Ta,B --step 4 --csv --plot map.png >1.csv && "
                  "$MPIRUN -n 2 ingot indent --ternary W,Ta,B --step 4 --csv >2.csv && cmp 1.csv "
                  "2.csv && test -s map.png");
}

TEST(a_table_in_other_units_gives_the_same_model) {
  write_table("si.csv", "formula,load,HV\n,(N),GPa", ',', .00980665, 1, "");
  write_table("lab.csv", "Spring series\nCompound;Test force (gf), n = 5;Vickers hardness", ';', 1,
              1000 / 9.80665, "\nYB2C2;50;\nPuC;50;900\n");
  assert_shell(0, "ingot train indent --data si.csv -o si.h5 --plot si.svg --size 9 --panel b && "
                  "grep -q 'width=.255' si.svg && ingot indent MoB2.5 "
                  "--load 2 --model si.h5 --csv >out.csv");
  assert_contains(shell_out, "48 rows of 24 compositions");
  assert_shell(0, "cat out.csv");
  const double hv = shell_number(0, "hv_gpa");
  assert_close(hv, 20.6, 1.5);
  assert_shell(0, "ingot train indent --data lab.csv --column Compound -o lab.h5 --csv");
  assert_int_equal(shell_row_count(), 48);
  assert_contains(shell_err, "its hardness is missing");
  assert_contains(shell_err, "counts of atoms, such as YB2C2");
  assert_shell(0, "ingot indent MoB2.5 --load 2 --model lab.h5 --csv");
  assert_close(shell_number(0, "hv_gpa"), hv, 1e-3);
  assert_shell(2, "ingot hardness CoNi --model lab.h5");
}

TEST(a_constant_load_is_pointed_out) {
  write_table("both.csv", "formula,load_gf,HV_GPa", ',', 1, 1, "* as sintered\n");
  assert_shell(0, "grep -v ,1000, both.csv >one.csv && ingot train indent --data one.csv -o m.h5");
  assert_contains(shell_err, "the load is constant");
  assert_contains(shell_err, "line 26 is left out");
}

TEST(doubtful_tables_are_refused_with_the_cause) {
  static const char *const cases[][3] = {
      {"formula,load,HV_GPa", "", "give --load-unit"},
      {"formula,load_N,HV", "", "in HV or in another unit"},
      {"formula,load_N,HV", "TiB,1,305\n", "in HV or in another unit"},
      {"formula,time,HV_GPa", "", "which column holds the load"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    write_table("bad.csv", cases[i][0], ',', .01, 1, cases[i][1]);
    assert_shell(2, "ingot train indent --data bad.csv -o m.h5");
    assert_contains(shell_err, cases[i][2]);
  }
  write_table("bad.csv", "formula,load_N,HV_GPa", ',', .01, 1, "TiB,0,20\nTiB,1,2000\n");
  assert_shell(0, "ingot train indent --data bad.csv -o good.h5");
  assert_contains(shell_err, "line 50 is left out: a load of 0 N");
  assert_contains(shell_err, "line 51 is left out: a hardness of 2000 GPa");
  assert_shell(2, "head -9 bad.csv >few.csv && ingot train indent --data few.csv -o m.h5");
  assert_contains(shell_err, "too few compositions");
  assert_shell(0, "test ! -e m.h5");
}

TEST(a_name_in_weight_percent_is_never_taken_as_a_formula) {
  test_write_file("wt.csv", "formula,load_N,HV_GPa\nAl7Cr,1,5\n");
  assert_shell(2, "ingot train indent --data wt.csv --units wt -o m.h5");
  assert_contains(shell_err, "the percentages total 8");
}

TEST(the_study_is_the_same_on_any_number_of_ranks) {
  write_table("data.csv", "formula,load,HV", ',', 1, 1, "");
  write_table("moduli.csv", "formula,K_GPa,G_GPa", ',', .5, 6, "");
#define STUDY                                                                                      \
  "ingot train indent --data data.csv --load-unit gf --hardness-unit gpa --moduli moduli.csv"
  assert_shell(0, STUDY " -o 1.h5 --plot study.png >1.txt && $MPIRUN -n 3 " STUDY
                        " -o 3.h5 >3.txt && cmp 1.txt 3.txt && test -s study.png && cat 1.txt");
  assert_contains(shell_out, "the 48 measurements at 10 N or less, of 24 compositions");
  assert_contains(shell_out, "With 48 computed values");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(each_load_gets_a_row_with_its_interval_and_domain),
      shell_test(a_few_compounds_are_drawn_against_the_load),
      shell_test(a_map_is_the_same_on_any_number_of_ranks),
      shell_test(a_table_in_other_units_gives_the_same_model),
      shell_test(a_constant_load_is_pointed_out),
      shell_test(doubtful_tables_are_refused_with_the_cause),
      shell_test(a_name_in_weight_percent_is_never_taken_as_a_formula),
      shell_test(the_study_is_the_same_on_any_number_of_ranks)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
