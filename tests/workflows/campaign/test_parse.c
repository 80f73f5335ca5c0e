/* Campaign files as people type them, and their mistakes. */
#include "support/check.h"
#include "workflows/campaign/campaign.h"

#include <string.h>

#define FIRST "stages:\n  - evaluate: describe\n    alloys: CoNi\n"

static ingot_status parse(const char *text, ingot_campaign *campaign) {
  *campaign = (ingot_campaign){.path = "c.yaml"};
  assert_ok(ingot_buffer_append(&campaign->text, text, strlen(text), &test_error));
  return ingot_campaign_parse(campaign, &test_error);
}

static void assert_options(const ingot_campaign_stage *stage, const char *expected) {
  INGOT_SCRATCH(arena);
  const char *spelt;
  assert_ok(ingot_options_spell(stage->options, &arena, &spelt, &test_error));
  assert_string_equal(spelt, expected);
}

TEST(values_stay_what_was_typed) {
  INGOT_SCOPED(ingot_campaign_free) ingot_campaign campaign;
  assert_ok(parse("\xEF\xBB\xBF---\r\nTitle: No\r\nSTAGES:\r\n"
                  "- {Evaluate: Hardness, random: &set [Y, N, Co], --count: 1e3, explain: no,\r\n"
                  "   bounds: {Y: 0-10, Co: 5-35}, Group_Size: 1}\r\n\r\n"
                  "- name: No  # a comment\r\n  where: [hv>1, x_Y<0.1]\r\n"
                  "- {evaluate: hardness, alloys: *set, explain: Yes}\r\n"
                  "- from: no, hardness-2\r\n---\r\n",
                  &campaign));
  assert_string_equal(campaign.title, "No");
  assert_options(&campaign.stages[0],
                 " --random Y,N,Co --count 1e3 --bounds Y=0-10,Co=5-35 --group-size 1");
  assert_options(&campaign.stages[1], " --where 'hv>1' --where 'x_Y<0.1'");
  assert_options(&campaign.stages[2], " Y N Co --explain");
  assert_ptr_equal(campaign.stages[1].sources[0], &campaign.stages[0]);
  assert_int_equal(campaign.stages[2].source_count, 0);
  assert_ptr_equal(campaign.stages[3].sources[1], &campaign.stages[2]);
}

TEST(mistakes_are_placed_and_named) {
  const char *const cases[][2] = {
      {"", "1:1: the file is empty"},
      {"stage:\n  - top: 1\n", "1:1: no key `stage` here; the nearest is `stages`"},
      {"- evaluate: describe\n", "1:1: put `stages:`"},
      {"stages:\n  evaluate: describe\n", "2:3: `stages` is a list"},
      {"stages:\n\t- top: 1\n", "2:1: not YAML"},
      {"stages:\n\t- top: 1\n", "not tabs"},
      {"title: x\nstages: \xE9\n", "c.yaml:2:"},
      {"stages:\n  - evaluate:describe\n", "2:5: a stage is made of"},
      {"stages:\n  - evaluate: hardnes\n", "2:15: no method 'hardnes'; the nearest is `hardness`"},
      {"stages:\n  - evaluate: describe\n", "2:5: the first stage needs"},
      {FIRST "    ternery: a\n", "4:5: no key `ternery` here; the nearest is `ternary`"},
      {FIRST "    set:\n", "`set` has no value"},
      {FIRST "    Alloys: Fe\n", "4:5: `alloys` is already on line 3"},
      {FIRST "    sort: VEC\n", "4:5: `sort` needs a stage of its own"},
      {FIRST "    output: r.h5\n", "command line"},
      {FIRST "  - evalute: hardness\n", "4:5: no key `evalute` here; the nearest is `evaluate`"},
      {FIRST "  - from: descibe\n", "4:11: no earlier stage 'descibe'; the nearest is `describe`"},
      {FIRST "  - name: describe\n", "4:11: an earlier stage"},
      {FIRST "  - name: ../x\n", "4:11: a stage's name"},
      {FIRST "  - {evaluate: hardness, count: 5}\n", "`count` belongs to a space"},
      {FIRST "  - {evaluate: hardness, table: '-'}\n", "standard input"},
      {FIRST "  - {evaluate: hardness, explain: maybe}\n", "true or false"},
      {FIRST "  - where: &a [*a]\n", "plain value"},
      {FIRST "  - evaluate: hardness\n    alloys:\n      Ni\n      Co\n", "6:7: these would be"},
      {FIRST "  - {evaluate: hardness, alloys: CoNi CoCrNi}\n", "read as one alloy"},
      {FIRST "---\n" FIRST, "5:1: a second document"},
      {"stages: [[[[[[[[[[[[[[[[[[[[", "limit of 16"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    INGOT_SCOPED(ingot_campaign_free) ingot_campaign campaign;
    assert_refused(parse(cases[i][0], &campaign), INGOT_BAD_INPUT, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(values_stay_what_was_typed),
                                     cmocka_unit_test(mistakes_are_placed_and_named)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
