/* `ingot phases` and `ingot train phases`, as a user runs them. */
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUICK "ingot train phases --layers 20r-20r --force -o m.h5 "
#define LABELS "ingot phases --grid Co,Cr,Fe,Ni --step 10 --orders 1-4 -o g.h5"

/* Another solver's table for Mo-Ti-V, with fractions in per cent: 171 ternaries, and `tail`. */
static void write_table(const char *tail) {
  FILE *file = fopen("t.csv", "w");
  assert_non_null(file);
  fputs("Ti;V;Mo;T;alpha;BETA;status\n", file);
  for (int v = 5; v < 95; v += 5)
    for (int mo = 5; v + mo < 100; mo += 5) {
      const double beta = fmin(100, 1.5 * v + 2 * mo);
      fprintf(file, "%d;%d;%d;900;%g;%g;ok\n", 100 - v - mo, v, mo, 100 - beta, beta);
    }
  fputs(tail, file);
  fclose(file);
}

/* The rows of a line of the report. */
static int rows_of(const char *group) {
  char start[32];
  snprintf(start, sizeof start, "\n%s  ", group);
  const char *line = strstr(shell_out, start);
  return line ? (int)strtol(line + strlen(start), NULL, 10) : -1;
}

TEST(predictions_name_their_source_domain_and_limits) {
  assert_shell(1, "ingot phases CoCrFeMnNi Ni80Al20 AlCoCrCuFeMnNiTiV CoNiPd --temperature 1000C "
                  "--csv --plot bars.png -o r.h5");
  assert_true(shell_number(0, "fcc") > .98 && shell_number(0, "ordered") < .02);
  assert_true(shell_number(1, "fcc") > .98 && shell_number(1, "l12") > .3);
  assert_close(shell_number(1, "in_domain"), 1, 0);
  assert_close(shell_number(2, "in_domain"), 0, 0);
  assert_string_equal(shell_text(3, "fcc"), "");
  assert_contains(shell_text(3, "status"), "never saw Pd");
  assert_contains(shell_text(3, "status"), "ingot calphad");
  assert_contains(shell_text(3, "status"), "ingot train phases");
  assert_shell(0, "ingot phases --path CoCrFeNi,Al --to 60 --plot path.svg && test -s bars.png");
  assert_contains(shell_out, "700 to 2500 K from");
  assert_shell(2, "ingot phases CoNi --model r.h5");
  assert_contains(shell_err, "r.h5");
}

TEST(any_temperature_within_the_range_can_be_asked_for) {
  assert_shell(0, "ingot phases CrFe --temperature 700C,1400,2400 --csv --plot steps.svg");
  assert_close(shell_number(0, "temperature_k"), 973.15, 1e-9);
  assert_true(shell_number(0, "sigma") > .5 && shell_number(1, "bcc") > .9 &&
              shell_number(2, "liquid") > .95);
  assert_shell(2, "ingot phases CrFe --temperature 300");
  assert_contains(shell_err, "700 to 2500 K");
  test_write_file("t.csv", "alloy,T (°C)\nCrFe,2100\nCrFe,25\n");
  assert_shell(1, "ingot phases --table t.csv --temperature '@T (°C)' --csv");
  assert_true(shell_number(0, "liquid") > .95);
  assert_string_equal(shell_text(1, "liquid"), "");
  assert_contains(shell_text(1, "status"), "not 298.15 K");
}

/* Six equilibria a temperature are far too few, unless each labels its whole tie-line. */
TEST(a_range_of_temperatures_is_learnt_from_tie_lines) {
  FILE *file = fopen("ties.csv", "w");
  assert_non_null(file);
  fputs("Cr,Fe,T_K,alpha,beta,phases,compositions\n", file);
  for (int i = 0; i < 66; i++) {
    const int kelvin = 800 + 20 * (i / 6), low = 10 + i / 6, high = 90 - i / 6;
    const double beta = .47 + .001 * i, cr = low + beta * (high - low);
    fprintf(file, "%.9g,%.9g,%d,%g,%g,\"A=%g;B=%g\",\"Cr%dFe%d;Cr%dFe%d\"\n", cr, 100 - cr, kelvin,
            1 - beta, beta, 1 - beta, beta, low, 100 - low, high, 100 - high);
  }
  fclose(file);
  assert_shell(0, QUICK "--data ties.csv --units at --classes alpha,beta --epochs 1500");
  assert_contains(shell_err, "66 rows give the compositions of their phases");
  assert_shell(0, "ingot phases --model m.h5 Cr25Fe75 --temperature 820,980 --csv");
  assert_close(shell_number(0, "beta"), 14. / 78, .02);
  assert_close(shell_number(1, "beta"), 6. / 62, .02);
}

TEST(a_map_is_the_same_on_any_number_of_ranks) {
  assert_shell(0, "ingot phases --ternary Al,Nb,CoCrNi --step 2 --csv --plot map.svg >1.csv && "
                  "$MPIRUN -n 3 ingot phases --ternary Al,Nb,CoCrNi --step 2 --csv >3.csv && "
                  "cmp 1.csv 3.csv");
}

TEST(any_elements_and_classes_can_be_learnt) {
  write_table("50;25;25;900;0;100;ok\n51;24;25;900;;;failed\n52;23;25;900;7;#N/A;ok\n");
  assert_shell(2, QUICK "--data t.csv");
  assert_contains(shell_err, "--classes");
  assert_shell(0, QUICK "--data t.csv --classes alpha,beta --epochs 2000 --domain Mo=0-40 --source "
                        "'Our solver' --plot m.svg");
  assert_contains(shell_err,
                  "took 171 rows; left out 1 whose status is not ok; left out 1 that lack "
                  "a number; left out 1 that repeat");
  assert_int_equal(rows_of("training"), 120);
  assert_int_equal(rows_of("validation"), 17);
  assert_int_equal(rows_of("test"), 34);
  assert_shell(0, "ingot phases --model m.h5 Ti70V18Mo12 Ti30V20Mo50 Ti98V1Mo1 --csv");
  assert_close(shell_number(0, "beta"), .51, .03);
  for (size_t row = 0; row < 3; row++) assert_close(shell_number(row, "in_domain"), !row, 0);
  assert_shell(0, "ingot phases --model m.h5 MoTiV");
  assert_contains(shell_out, "900 K from Our solver");
}

TEST(an_empty_cell_is_an_absent_phase_if_the_others_make_up_the_whole) {
  write_table("");
  assert_shell(0, "sed 's/;900;0;/;900;;/' t.csv >gaps.csv && ! cmp -s t.csv gaps.csv && " QUICK
                  "--data t.csv --classes alpha,beta --epochs 2 --csv >t.out && " QUICK
                  "--data gaps.csv --classes alpha,beta --epochs 2 --csv | cmp - t.out");
}

TEST(a_temperature_is_read_with_its_unit) {
  write_table("51;24;25;1200;0;100;ok\n");
  assert_shell(2,
               "sed '1s/;T;/;T (K);/' t.csv >k.csv && " QUICK "--data k.csv --classes alpha,beta");
  assert_contains(shell_err, "choose 900 or 1200 K");
  assert_shell(0,
               "sed '1s/;T;/;Temp [°C];/; $d' t.csv >c.csv && " QUICK
               "--data c.csv --classes alpha,beta --epochs 1 && ingot phases --model m.h5 MoTiV");
  assert_contains(shell_out, "1173.15 K");
  assert_shell(0, "sed '1s/;T;/;T_solidus;/' t.csv >s.csv && " QUICK
                  "--data s.csv --classes alpha,beta --epochs 1");
}

TEST(labels_that_would_mislead_are_refused) {
  write_table("51;24;25;1200;0;100;ok\n");
  assert_shell(2, QUICK "--data t.csv --classes alpha,beta");

  assert_contains(shell_err, "--temperature");
  assert_shell(0, QUICK "--data t.csv --classes alpha,beta --temperature 900 --epochs 1");
  assert_contains(shell_err, "left out 1 at another temperature");
  write_table("51;24;25;900;30;30;ok\n");
  assert_shell(0, QUICK "--data t.csv --classes alpha,beta --epochs 1");
  assert_contains(shell_err, "row 172");
  write_table("51;24;25;900;30;30;ok\n52;23;25;900;30;30;ok\n");
  assert_shell(2, "$MPIRUN -n 2 " QUICK "--data t.csv --classes alpha,beta");
  assert_contains(shell_err, "the classes total 60, not 100");
  assert_shell(
      2,
      "head -60 t.csv >hot.csv && sed '1d; s/900;.*;/900;100;0;/; 61,$d' t.csv >>hot.csv && " QUICK
      "--data hot.csv --classes alpha,beta");
  assert_contains(shell_err, "repeat a composition with other fractions");
  assert_shell(2, "head -8 t.csv >few.csv && " QUICK "--data few.csv --classes alpha,beta");
  assert_contains(shell_err, "only 7 rows");
}

TEST(the_tests_of_the_paper_hold_the_right_rows_out) {
  assert_shell(0, LABELS " && " QUICK "--data g.h5 --epochs 2 --up-to-order 3 --folds 3");
  assert_int_equal(rows_of("withheld"), 84);
  assert_int_equal(rows_of("cross-validation"), rows_of("training") + rows_of("validation"));
  assert_int_equal(rows_of("  fold 1") + rows_of("  fold 2") + rows_of("  fold 3"),
                   rows_of("cross-validation"));
  assert_shell(0, "ingot phases --model m.h5 CoCrNi CoCrFeNi --csv");
  for (size_t row = 0; row < 2; row++) assert_close(shell_number(row, "in_domain"), !row, 0);
  assert_shell(0, QUICK "--data g.h5 --epochs 2 --split medoids");
  assert_int_equal(rows_of("training") + rows_of("validation") + rows_of("test"), 286);

  assert_shell(0, "ingot phases --random Co,Cr,Fe,Ni --count 50 -o r.h5 >/dev/null && " QUICK
                  "--data g.h5 --extra r.h5 --recipe paper --epochs 2 --leave-out cr --csv");
  assert_int_equal(shell_row_count(), 220 + 13);
  for (size_t row = 0; row < shell_row_count(); row++)
    assert_int_equal(shell_number(row, "x_Cr") > 0, !strcmp(shell_text(row, "set"), "withheld"));
  assert_shell(1, "ingot phases --model m.h5 CoCrNi");
  assert_contains(shell_err, "never saw Cr");
  assert_shell(2, QUICK "--data g.h5 --extra r.h5 --test r.h5");
  assert_contains(shell_err, "50 repeat an earlier table");
}

TEST(observed_phases_stand_beside_the_model_and_a_solver) {
  test_write_file("seen.csv", "alloy,phases,processing\nCoNi,FCC,annealed\nCrFe,FCC+B2,wrought\n"
                              "FeNi,FCC,as-cast\nCuNi,FCC,annealed\n");
  test_write_file("solver.csv", "alloy,fcc,bcc\nFeCr,0.4,0.6\nNiCo,0.8,0\n");
  assert_shell(0, LABELS " && " QUICK
                         "--data g.h5 --epochs 100 --experiments seen.csv --beside solver.csv");
  assert_contains(
      shell_out,
      "solver.csv: the observed lattices, and no others, in 1 of 2; a mean fcc of 0.80 in the 1");
  assert_contains(shell_out, "this model: the observed lattices, and no others, in 1 of 2");
}

TEST(a_stopped_training_resumes_to_the_same_model) {
#define LONG "ingot train phases --data g.h5 --layers 20r --epochs 3000 --resume "
  assert_shell(0, LABELS " && " LONG "-o whole.h5 >whole.txt");
  const pid_t training = shell_start("exec " LONG "-o m.h5");
  assert_true(shell_await_file(training, "m.h5.parts"));
  kill(training, SIGTERM);
  assert_int_equal(shell_finish(training), 75);
  assert_shell(2, LONG "--seed 2 -o m.h5");
  assert_shell(0, "test ! -e m.h5 && " LONG "-o m.h5 | cmp - whole.txt && test ! -e m.h5.parts && "
                  "ingot phases --model m.h5 CoCr2Fe --csv >1.csv && "
                  "ingot phases --model whole.h5 CoCr2Fe --csv | cmp - 1.csv");
  assert_shell(0, LONG "-o m.h5 | cmp - whole.txt");
  assert_contains(shell_err, "already finished");
  assert_shell(2, LONG "--seed 2 -o m.h5");
  assert_contains(shell_err, "other options");
}

TEST(a_name_that_cannot_be_read_leaves_the_others_their_panels) {
  assert_shell(0, "ingot phases Xx CoNi CrFe --temperature 800,1200 --plot drawn.csv >/dev/null; "
                  "cat drawn.csv");
  assert_string_equal(shell_text(0, "title"), "CoNi");
  assert_string_equal(shell_text(shell_row_count() - 1, "title"), "CrFe");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(a_name_that_cannot_be_read_leaves_the_others_their_panels),
      shell_test(predictions_name_their_source_domain_and_limits),
      shell_test(any_temperature_within_the_range_can_be_asked_for),
      shell_test(a_range_of_temperatures_is_learnt_from_tie_lines),
      shell_test(a_map_is_the_same_on_any_number_of_ranks),
      shell_test(any_elements_and_classes_can_be_learnt),
      shell_test(an_empty_cell_is_an_absent_phase_if_the_others_make_up_the_whole),
      shell_test(a_temperature_is_read_with_its_unit),
      shell_test(labels_that_would_mislead_are_refused),
      shell_test(the_tests_of_the_paper_hold_the_right_rows_out),
      shell_test(observed_phases_stand_beside_the_model_and_a_solver),
      shell_test(a_stopped_training_resumes_to_the_same_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
