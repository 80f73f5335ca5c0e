/* ingot plot FILE.h5 */
#include "api/command.h"
#include "api/presenting.h"
#include "present/figures/figures.h"

static const ingot_option output_options[] = {
    {"output", "FILE", "the picture: .png, .svg or .pdf (default: the result's name with .png)",
     'o'},
    {"plot", "FILE", "the same as --output"},
    {"force", NULL, "replace an existing picture"},
    {0}};

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const char *path;
  const char *picture = ingot_options_text(options, "output");
  INGOT_TRY(ingot_api_only_argument(options, "a result file", &path, error));
  INGOT_REQUIRE(!picture || !ingot_options_has(options, "plot"), INGOT_BAD_INPUT,
                "give --output or --plot, not both");
  if (!picture) picture = ingot_options_text(options, "plot");
  INGOT_SCRATCH(scratch);
  if (!picture) INGOT_TRY(ingot_api_change_extension(path, "png", &scratch, &picture, error));
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  INGOT_TRY(ingot_result_open(path, &result, error));
  INGOT_TRY(ingot_figure_check(picture, ingot_options_has(options, "force"), error));
  INGOT_TRY(ingot_figure_draw(result, ingot_api_drawer_of(result), options, picture, error));
  fprintf(outcome->text, "drew %s\n", picture);
  return INGOT_OK;
}

const ingot_api_command ingot_api_plot_command = {
    .name = "plot",
    .summary = "Draw a result file",
    .usage = "FILE.h5 [OPTION...]",
    .example = "map.h5 --show hv_low -o cautious.pdf",
    .groups = {{"The picture:", ingot_figure_options}, {"Output:", output_options}},
    .serial = true,
    .run = run};
