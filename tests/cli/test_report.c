/* What the report says. */
#include "shell.h"
#include "support/check.h"

#include <string.h>

/* Leaves the words of the page, without its markup, in shell_out. */
static void report_on(const char *stages) {
  test_write_file("c.yaml", stages);
  assert_shell(0,
               "ingot run c.yaml --force >/dev/null && ingot report c.h5 --force >/dev/null && "
               "sed -n '/<section id=answer>/,/id=making/p' c.html | grep -v '^{\"name\\|<img' | "
               "sed 's/<[^>]*>/ /g; s/&nbsp;/ /g; s/&#8239;//g' | tr -s ' \\n' ' ' | cut -c1-6000");
}

/* Ni with 20 at.% Al lies between the solid solution and Ni3Al, and has 10.3 wt.% Al. */
TEST(a_finalist_has_its_composition_phases_and_checks) {
  report_on("stages:\n- {evaluate: phases, alloys: [Ni80Al20]}\n- {evaluate: hardness}\n"
            "- {evaluate: calphad}\n");
  assert_contains(shell_out, "Ni 80.0 89.7 Al 20.0 10.3");
  assert_contains(shell_out, " γ′ (L1₂), ");
  assert_contains(shell_out, " γ (fcc) at 800 °C");
  assert_contains(shell_out, "agrees with the surrogate");
  assert_contains(shell_out, "Vickers hardness");
  assert_contains(shell_out, "nine measurements in ten");
}

/* Copper unmixes from this alloy as a second fcc phase. */
TEST(two_phases_of_one_lattice_are_not_told_as_one) {
  report_on("stages:\n- {evaluate: calphad, alloys: [CoCrCuFeNi]}\n");
  assert_contains(shell_out, "all γ (fcc), as 2 separate phases");
}

TEST(a_freezing_path_alone_tells_its_solids) {
  report_on("stages:\n- {evaluate: solidify, alloys: [CoCrNi]}\n");
  assert_contains(shell_out, "Solids as cast: all FCC_A1");
}

/* This front runs from the lightest alloy, with 35 at.% of Al and Ti, to the equimolar one. */
TEST(the_finalists_of_a_long_front_span_it) {
  assert_shell(0, "ingot design --elements Al,Ti,Nb,Mo --bounds 5-35 --maximize entropy --minimize "
                  "density -o f.h5 >/dev/null && ingot report f.h5 >/dev/null && "
                  "sed -n '/<section id=answer>/,/section>/p' f.html");
  assert_contains(shell_out, "<b>Mo</b><i>25.0</i>");
  assert_contains(shell_out, "<b>Mo</b><i>5.0</i>");
  assert_contains(shell_out, "at its other end");
}

TEST(another_temperature_is_no_disagreement) {
  report_on("stages:\n- {evaluate: phases, alloys: [CoCrNi]}\n"
            "- {evaluate: calphad, temperature: 2400}\n");
  assert_contains(shell_out, "all melt");
  assert_contains(shell_out, "not compared");
  assert_null(strstr(shell_out, "disagrees"));
}

/* The eutectic alloy is cast as fcc with B2, and at 2400 K it is all melt. */
TEST(the_expected_sample_is_checked_against_the_equilibrium) {
  report_on("stages:\n- {evaluate: microstructure, alloys: [AlCoCrFeNi2.1]}\n"
            "- {evaluate: calphad, temperature: 1200C}\n");
  assert_contains(shell_out, "expects a sample to show these phases");
  report_on("stages:\n- {evaluate: microstructure, alloys: [AlCoCrFeNi2.1]}\n"
            "- {evaluate: calphad, temperature: 2400}\n");
  assert_contains(shell_out, "expects a sample with fcc and with bcc.");
}

TEST(a_campaign_of_many_columns_prints_those_that_it_asked_for) {
  test_write_file("c.yaml", "stages:\n- {evaluate: solidify, alloys: [CoCrNi]}\n"
                            "- {evaluate: calphad}\n- {evaluate: strength}\n");
  assert_shell(0, "ingot run c.yaml");
  assert_contains(shell_out, "yield_mpa_low");
  assert_contains(shell_out, "FCC_A1=1");
  assert_null(strstr(shell_out, "mu_Co"));
  assert_null(strstr(shell_err, "is not used"));
  assert_shell(0, "ingot run c.yaml --resume --csv");
  assert_contains(shell_out, "mu_Co");
}

TEST(a_late_map_keeps_the_first_stages_property_and_domain) {
  report_on("stages:\n- {evaluate: hardness, path: [CoCrFeNi, Al], to: 12}\n"
            "- {evaluate: describe, set: phases}\n");
  assert_shell(0, "for name in hv in_domain; do grep -c \"{.name.:.$name.,\" c.html; done");
  assert_string_equal(shell_out, "2\n2\n");
}

/* Of Al-Ni in steps of 0.05 at.%, 200 alloys have over 90 at.% Al and 201 have at most 10. */
TEST(an_ascending_list_begins_with_its_best_and_the_funnel_counts) {
  report_on("stages:\n- {evaluate: properties, path: [Ni, Al], to: 100, step: 0.05}\n"
            "- {where: [x_Al<=0.9, x_Al>0.1], sort: 'density:asc', top: 1500}\n");
  assert_contains(shell_out, " 1 Ni10Al90 ");
  assert_contains(shell_out, "The lowest density");
  assert_contains(shell_out, "these are the first 1000");
  assert_contains(shell_out, "=0.9 removes 200");
  assert_contains(shell_out, "0.1 removes 201");
  assert_contains(shell_out, "1500 rows; 501 removed");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      shell_test(a_finalist_has_its_composition_phases_and_checks),
      shell_test(two_phases_of_one_lattice_are_not_told_as_one),
      shell_test(a_freezing_path_alone_tells_its_solids),
      shell_test(the_finalists_of_a_long_front_span_it),
      shell_test(another_temperature_is_no_disagreement),
      shell_test(the_expected_sample_is_checked_against_the_equilibrium),
      shell_test(a_campaign_of_many_columns_prints_those_that_it_asked_for),
      shell_test(a_late_map_keeps_the_first_stages_property_and_domain),
      shell_test(an_ascending_list_begins_with_its_best_and_the_funnel_counts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
