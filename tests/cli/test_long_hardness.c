/* The default recipe, by element system, and the paper's selection. */
#include "shell.h"
#include "support/check.h"

#include <math.h>

#define TRAIN                                                                                      \
  "$MPIRUN -n 2 ingot train hardness -o m.h5 --csv --data \"$INGOT_DATA/hardness_218.csv\" "

typedef struct {
  double mae, mape, coverage, width, count;
} summary;

/* Of the held-out rows whose in_domain is at most `most`. */
static summary summarise(int most) {
  summary s = {0};
  for (size_t row = 0; row < shell_row_count(); row++) {
    const double measured = shell_number(row, "hv_measured"), hv = shell_number(row, "hv");
    const double low = shell_number(row, "hv_low"), high = shell_number(row, "hv_high");
    if (shell_number(row, "in_domain") > most) continue;
    s.mae += fabs(hv - measured);
    s.mape += 100 * fabs(hv / measured - 1);
    s.coverage += 100 * (low <= measured && measured <= high);
    s.width += high - low;
    s.count++;
  }
  s = (summary){s.mae / s.count, s.mape / s.count, s.coverage / s.count, s.width / s.count,
                s.count};
  print_message("%.0f alloys: MAE %.1f HV, MAPE %.1f%%, %.1f%% covered at a width of %.0f HV\n",
                s.count, s.mae, s.mape, s.coverage, s.width);
  return s;
}

TEST(as_cast_alloys_of_the_papers_elements) {
  assert_shell(0,
               TRAIN "--data \"$INGOT_DATA/hardness_extra.csv\" "
                     "--elements Al,B,Co,Cr,Cu,Fe,Hf,Li,Mg,Mn,Mo,Nb,Ni,Sc,Si,Sn,Ta,Ti,V,W,Zn,Zr");
  const summary all = summarise(1), outside = summarise(0);
  assert_close(all.count, 529, 0);
  const double width_inside =
      (all.count * all.width - outside.count * outside.width) / (all.count - outside.count);
  assert_true(all.mae <= 65);
  assert_true(width_inside <= 300 && all.width <= 335);
  assert_close(all.coverage, 90, 3);
  assert_true(outside.mae > 1.3 * all.mae && outside.width > all.width);
}

TEST(the_papers_alloys_alone) {
  assert_shell(0, TRAIN);
  const summary all = summarise(1);
  /* With so few alloys, the seed of the folds moves the error by about 3 HV. */
  assert_true(all.mae <= 69 && all.width <= 330);
  assert_close(all.coverage, 90, 3);
}

TEST(nested_selection_is_as_good_as_the_published_choice) {
  assert_shell(0, TRAIN "--recipe select");
  assert_true(summarise(1).mape <= 15);
}

int main(void) {
  test_data_path("");
  const struct CMUnitTest tests[] = {
      shell_test(as_cast_alloys_of_the_papers_elements), shell_test(the_papers_alloys_alone),
      shell_test(nested_selection_is_as_good_as_the_published_choice)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
