/* Alloys placed by their fractions of the first two classes of phases and of all else, and coloured
 * by descriptors. */
#include "workflows/analysis/columns.h"
#include "workflows/analysis/variables.h"

#include <math.h>

/* Those of figure 6 in Vazquez et al., npj Comput. Mater. (2023). */
static const char usual_colours[] =
    "polarizability_avg,delta,S_id,H_mix,valence_electrons_avg,valence_electrons_dif,"
    "pauling_negativity_dif,pauling_negativity_std";

/* The mean of each colour among the alloys that are mostly one corner. */
static ingot_status summarise(ingot_analysis *analysis, size_t rows,
                              ingot_analysis_variable *corners, ingot_analysis_variables colours,
                              ingot_error *error) {
  INGOT_TRY(ingot_analysis_put_names(&analysis->summary, "mean where over 0.9 is",
                                     (ingot_analysis_variables){.count = 3, .list = corners},
                                     error));
  for (const ingot_analysis_variable *colour = colours.list; colour < colours.list + colours.count;
       colour++) {
    double means[3];
    for (size_t c = 0; c < 3; c++) {
      double sum = 0;
      double count = 0;
      for (size_t i = 0; i < rows; i++)
        if (corners[c].values[i] > .9 && isfinite(colour->values[i])) {
          sum += colour->values[i];
          count++;
        }
      means[c] = count ? sum / count : NAN;
    }
    INGOT_TRY(ingot_analysis_put_numbers(&analysis->summary, colour->name, colour->unit, 3, means,
                                         error));
  }
  return INGOT_OK;
}

ingot_status ingot_analysis_run_triangle(ingot_analysis *analysis, ingot_error *error) {
  INGOT_ANALYSIS_DRAW(draw);
  ingot_analysis_variables lattices, colours;

  INGOT_TRY(ingot_analysis_draw_main(analysis, 100000, 1, &draw, error));
  INGOT_TRY(ingot_analysis_variables_classes(analysis, &draw, true, &lattices, error));
  INGOT_REQUIRE(lattices.count >= 2, INGOT_BAD_INPUT,
                "the result has no fractions of phases, such as fcc and bcc; `ingot phases --table "
                "FILE.h5 -o BOTH.h5` adds them");
  INGOT_TRY(ingot_analysis_draw_describe(analysis, &draw, error));
  const char *names = ingot_options_text(analysis->options, "show");
  const bool usual = ingot_table_find(&draw.rows, "S_id") >= 0;
  if (!names) names = usual ? usual_colours : ingot_result_note(analysis->result, "main_column");
  INGOT_TRY(ingot_analysis_variables_named(analysis, &draw, names ? names : lattices.list[0].name,
                                           &colours, error));

  const size_t rows = draw.rows.row_count;
  ingot_analysis_variable corners[] = {lattices.list[0], lattices.list[1], {"all_else", "1"}};
  INGOT_ALLOCATE(&analysis->figure.arena, corners[2].values, rows);
  for (size_t i = 0; i < rows; i++) {
    const double others = 1 - corners[0].values[i] - corners[1].values[i];
    corners[2].values[i] = others < 1e-12 ? 0 : others;
  }
  INGOT_TRY(ingot_analysis_put_alloys(&analysis->table, &draw, error));
  INGOT_TRY(ingot_analysis_put_variables(
      &analysis->table, (ingot_analysis_variables){.count = 3, .list = corners}, error));
  INGOT_TRY(ingot_analysis_put_variables(&analysis->table, colours, error));
  for (size_t k = 0; k < colours.count && k < INGOT_PLOT_MAX_PANELS; k++) {
    const ingot_plot_layer cloud = {.kind = INGOT_PLOT_POINTS,
                                    .count = rows,
                                    .x = corners[1].values,
                                    .y = corners[2].values,
                                    .value = colours.list[k].values};
    ingot_plot_panel panel = {.layers = &cloud,
                              .layer_count = 1,
                              .corners = {corners[0].name, corners[1].name, "rest"},
                              .corner_unit = "%",
                              .width = 210};
    INGOT_TRY(ingot_analysis_variable_scale(&colours.list[k], rows, &panel.scale, error));
    INGOT_TRY(ingot_figure_add(&analysis->figure, panel, error));
  }
  INGOT_TRY(ingot_figure_remark(
      &analysis->figure, error,
      "The rest is all but %s and %s. Colours span the first to the 99th percentile",
      corners[0].name, corners[1].name));
  return summarise(analysis, rows, corners, colours, error);
}
