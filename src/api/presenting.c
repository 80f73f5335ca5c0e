#include "api/presenting.h"

#include "io/file.h"
#include "methods/methods.h"
#include "present/export/export.h"
#include "present/figures/figures.h"
#include "workflows/design/figure.h"

#include <inttypes.h>
#include <string.h>

const ingot_option ingot_api_presenting_options[] = {
    {"csv", NULL, "print every row as CSV, and nothing else"},
    {"columns", "A,B", "print only these columns, in this order"},
    {"plot", "FILE", "draw the result as .png, .svg or .pdf; .csv gives the numbers drawn"},
    {0}};

/* Resuming a finished run succeeds, and does not replace the picture that it drew. */
static bool keeps_picture(const ingot_options *options) {
  const char *output = ingot_options_text(options, "output");
  return ingot_options_has(options, "resume") && !ingot_options_has(options, "force") && output &&
         ingot_file_exists(output) && ingot_file_exists(ingot_options_text(options, "plot"));
}

ingot_status ingot_api_check_presentation(const ingot_options *options, ingot_error *error) {
  const char *picture = ingot_options_text(options, "plot");
  INGOT_TRY(ingot_figure_check_options(options, ingot_figure_options, error));
  if (!picture || keeps_picture(options)) return INGOT_OK;
  return ingot_figure_check(picture, ingot_options_has(options, "force"), error);
}

/* A search sums itself up, also when it found nothing. */
static ingot_status judge(const ingot_result *result, FILE *remarks, ingot_error *error) {
  const char *summary = ingot_result_note(result, "summary");
  const uint64_t failed = ingot_result_failed_count(result);
  INGOT_REQUIRE(failed == 0 || !summary, INGOT_FAILED, "%s", summary);
  const char *tried = ingot_result_note(result, "alloys_tried");
  const char *dropped = ingot_result_note(result, "dropped_failures");
  const uint64_t kept = ingot_result_row_count(result);
  if (tried)
    fprintf(remarks, "ingot: of %s alloy%s, %" PRIu64 " row%s --where\n", tried,
            strcmp(tried, "1") == 0 ? "" : "s", kept, kept == 1 ? " passes" : "s pass");
  INGOT_REQUIRE(!dropped, INGOT_FAILED,
                "rows that --where left out since they have no result: %s; --where 'status!=ok' "
                "alone shows why",
                dropped);
  INGOT_REQUIRE(failed == 0, INGOT_FAILED, "%" PRIu64 " of %" PRIu64 " rows %s no result", failed,
                ingot_result_row_count(result), failed == 1 ? "has" : "have");
  if (summary) fprintf(remarks, "ingot: %s\n", summary);
  return INGOT_OK;
}

ingot_status ingot_api_present(ingot_outcome *outcome, ingot_error *error) {
  const ingot_result *result = outcome->result;
  const ingot_options *options = outcome->options;
  if (!result) return INGOT_OK;
  const char *picture = ingot_options_text(options, "plot");
  if (picture && keeps_picture(options))
    fputs("ingot: the picture is already there; --force draws it again\n", outcome->remarks);
  else if (picture)
    outcome->verdict =
        ingot_figure_draw(result, ingot_api_drawer_of(result), options, picture, &outcome->cause);
  INGOT_TRY(ingot_export_failures(result, outcome->remarks, error));
  if (outcome->verdict == INGOT_OK)
    outcome->verdict = judge(result, outcome->remarks, &outcome->cause);
  return INGOT_OK;
}

ingot_figure_drawer *ingot_api_drawer_of(const ingot_result *result) {
  const char *maker = ingot_result_note(result, "evaluator");
  if (!maker) return NULL;
  if (strcmp(maker, "design") == 0) return ingot_design_draw;
  const ingot_method *method = ingot_method_find(maker);
  return method ? method->draw : NULL;
}
