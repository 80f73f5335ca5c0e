/* `ingot analyze`, as a user runs it. */
#include "shell.h"
#include "support/check.h"

#include <math.h>

#define SCAN "ingot phases --random Al,Co,Cr,Ni --count 300 -o scan.h5 >/dev/null"
#define HARD "ingot hardness --random Al,Co,Cr,Fe,Ni --bounds 5-35 --count 60 -o hv.h5 >/dev/null"

/* The columns after `base` must total the prediction less the base, in every row. */
static void check_sums(const char *command, double tolerance) {
  assert_shell(
      0,
      "%s --csv >shap.csv && awk -F, 'NR == 1 { while ($++b != \"base\"); print \"gap,size\"; next "
      "} "
      "{ s = 0; for (j = b + 1; j <= NF; j++) s += $j; print s - $(b - 1) + $b \",\" s }' shap.csv",
      command);
  double largest = 0;
  for (size_t row = 0; row < shell_row_count(); row++) {
    assert_close(shell_number(row, "gap"), 0, tolerance);
    largest = fmax(largest, fabs(shell_number(row, "size")));
  }
  assert_true(largest > 1000 * tolerance);
}

TEST(shap_values_add_up_for_every_kind_of_model) {
  assert_shell(0, SCAN " && " HARD " && ingot indent ReB2 TiC WB4 --load 0.49,4.9 -o gpa.h5");
  check_sums("ingot analyze shap scan.h5 --count 40 --plot shap.svg", 1e-7);
  check_sums("ingot analyze shap hv.h5 --count 5 --background-count 4 --keep-outside", 1e-4);
  check_sums("ingot analyze shap gpa.h5 --count 2 --background-count 2 --keep-outside", 1e-5);
}

TEST(shap_explains_the_file_against_the_chosen_background) {
  assert_shell(
      0,
      SCAN " && ingot analyze shap scan.h5 --where 'bcc>0.5' --count 20 --show fcc "
           "--background 'fcc>0.9' --csv >1.csv && $MPIRUN -n 2 ingot analyze shap scan.h5 "
           "--where 'bcc>0.5' --count 20 --show fcc --background 'fcc>0.9' --csv | cmp - 1.csv && "
           "ingot phases --table 1.csv --csv");
  assert_int_equal(shell_row_count(), 20);
  for (size_t row = 0; row < 20; row++) {
    assert_true(shell_number(row, "base") > .9 && shell_number(row, "bcc") > .5);
    assert_close(shell_number(row, "prediction"), shell_number(row, "fcc"), 1e-5);
    assert_close(shell_number(row, "shap_x_Nb"), 0, 0);
  }
  assert_shell(2, "ingot analyze shap scan.h5 --background 'fcc>1'");
  assert_contains(shell_err, "no row meets --background");
}

TEST(shap_needs_the_very_model_that_made_the_file) {
  assert_shell(
      0, SCAN
      " && ingot train phases --data scan.h5 --recipe paper --epochs 30 --layers 20r -o m.h5 && "
      "ingot phases --model m.h5 --table scan.h5 -o own.h5");
  assert_shell(2, "ingot analyze shap own.h5");
  assert_contains(shell_err, "not made with the built-in model");
  assert_shell(2, "ingot analyze shap scan.h5 --model m.h5");
  assert_contains(shell_err, "not made with m.h5");
  check_sums("ingot analyze shap own.h5 --model m.h5 --count 5", 1e-7);
  assert_shell(2, "ingot describe CoNi -o d.h5 && ingot analyze shap d.h5");
  assert_contains(shell_err, "learned model");
}

TEST(correlations_and_components_of_a_line_are_known) {
  assert_shell(0, "ingot phases --path Ni,Cr --to 100 --step 5 -o line.h5 >/dev/null && "
                  "ingot analyze pearson line.h5 --show x_Cr,x_Ni --descriptors "
                  "valence_electrons_avg,S_id --csv --plot r.svg");
  assert_close(shell_number(0, "x_Cr"), -1, 1e-9);
  assert_close(shell_number(0, "x_Ni"), 1, 1e-9);
  assert_close(shell_number(1, "x_Cr"), 0, 1e-9);
  assert_shell(0,
               "ingot analyze pca line.h5 --descriptors x_Cr,rho_elements_avg,S_id --plot pca.svg");
  assert_contains(shell_out, "0.6667");
  assert_contains(shell_out, "0.3333");
  assert_shell(
      0, "ingot analyze phase-triangle line.h5 --show pauling_negativity_std --csv --plot t.svg");
  assert_close(shell_number(10, "pauling_negativity_std"), (1.91 - 1.66) / 2, 1e-6);
  assert_close(shell_number(10, "fcc") + shell_number(10, "bcc") + shell_number(10, "all_else"), 1,
               1e-8);
}

TEST(the_pair_that_decides_the_class_ranks_first) {
  assert_shell(0, SCAN " && ingot analyze pairs scan.h5 --keep-outside --show x_Co,x_Ni "
                       "--descriptors S_id,x_Co,x_Al,x_Ni --csv --plot pairs.svg");
  assert_int_equal(shell_row_count(), 6);
  assert_string_equal(shell_text(0, "descriptor1"), "x_Co");
  assert_string_equal(shell_text(0, "descriptor2"), "x_Ni");
  assert_true(shell_number(0, "precision_x_Co") > .95 && shell_number(0, "accuracy") > .95);
  assert_close(shell_number(0, "slope1_x_Co") / shell_number(0, "slope2_x_Co"), -1, .15);
  assert_shell(0, HARD " && ingot analyze pairs hv.h5 --keep-outside --csv");
  assert_true(shell_number(0, "recall_high") > .5);
  bool scores_rank = true;
  for (size_t row = 1; row < shell_row_count(); row++) {
    assert_true(shell_number(row, "fit_accuracy") <= shell_number(row - 1, "fit_accuracy"));
    scores_rank = scores_rank && shell_number(row, "accuracy") <= shell_number(row - 1, "accuracy");
  }
  assert_false(scores_rank);
}

TEST(tsne_marks_conditions_tables_and_alloys) {
  test_write_file("mine.csv", "alloy\nCoNi\nCuNi\n");
  assert_shell(0, SCAN " && ingot analyze tsne scan.h5 --count 100 --mark mine.csv --mark "
                       "Al0.5CoCrNi --mark 'x_Ni>0.7' --show fcc --csv --plot map.svg");
  assert_string_equal(shell_text(99, "mark"), "");
  assert_string_equal(shell_text(101, "mark"), "mine.csv");
  assert_close(shell_number(101, "x_Cu"), .5, 0);
  assert_string_equal(shell_text(102, "mark"), "Al0.5CoCrNi");
  assert_true(shell_number(103, "x_Ni") > .7 && isfinite(shell_number(103, "tsne1")));
}

TEST(mistakes_are_named_and_nothing_is_replaced) {
  static const char *const cases[][2] = {
      {"umap scan.h5", "none of pearson"},
      {"scan.h5", "usage"},
      {"pca none.h5", "none.h5"},
      {"pca scan.h5 --show colour", "colour"},
      {"pca scan.h5 --mark CoNi", "no use for --mark"},
      {"pca scan.h5 --plot kept.png", "--force"},
      {"pca outside.h5", "--keep-outside"},
      {"pca scan.h5 --where 'density>30' --show density", "0 qualify"},
      {"pairs scan.h5 --where 'fcc>0.9'", "no border"},
      {"tsne scan.h5 --mark none.csv", "none.csv"},
      {"phase-triangle hv.h5 --keep-outside", "no fractions of phases"}};
  assert_shell(0, SCAN " && " HARD
                       " && echo kept >kept.png && ingot hardness Cu Al Mg Zn -o outside.h5");
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    assert_shell(2, "ingot analyze %s", cases[i][0]);
    assert_contains(shell_err, cases[i][1]);
  }
  assert_shell(0, "grep -q kept kept.png");
}

TEST(the_descriptors_are_those_of_the_described_set) {
  assert_shell(0, "ingot describe --random Al,Co,Ni --count 20 -o d.h5 >/dev/null && ingot analyze "
                  "pearson d.h5 --csv");
  assert_string_equal(shell_text(0, "descriptor"), "R_delta");
}

TEST(a_picture_takes_the_options_for_a_journal) {
  assert_shell(
      0, HARD
      " && printf 'x,y\\n1,2\\n' >own.csv && ingot analyze pca hv.h5 --show hv,density --panel b "
      "--points own.csv --plot drawn.csv >/dev/null && (head -n 1 drawn.csv; tail -n 1 drawn.csv)");
  assert_close(shell_number(0, "panel"), 1, 0);
  assert_string_equal(shell_text(0, "series"), "measured");
  assert_shell(0, "ingot analyze pearson hv.h5 --size 9x12 --no-caption --plot r.svg >said && grep "
                  "-q 'Rows used' said && grep -q 'width=.255' r.svg");
  assert_shell(0, "ingot analyze shap hv.h5 --count 20 --size 9 --plot s.svg");
  assert_shell(2, "ingot analyze pca hv.h5 --size 9");
  assert_contains(shell_err, "--size needs --plot");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(shap_values_add_up_for_every_kind_of_model),
      shell_test(shap_explains_the_file_against_the_chosen_background),
      shell_test(shap_needs_the_very_model_that_made_the_file),
      shell_test(correlations_and_components_of_a_line_are_known),
      shell_test(the_pair_that_decides_the_class_ranks_first),
      shell_test(tsne_marks_conditions_tables_and_alloys),
      shell_test(the_descriptors_are_those_of_the_described_set),
      shell_test(a_picture_takes_the_options_for_a_journal),
      shell_test(mistakes_are_named_and_nothing_is_replaced)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
