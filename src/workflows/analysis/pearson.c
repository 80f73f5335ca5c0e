/* Pearson's correlation of each descriptor with each output. */
#include "learn/scores.h"
#include "workflows/analysis/columns.h"
#include "workflows/analysis/variables.h"

#include <math.h>

enum { ROWS_A_PANEL = 30, MOST_EXTRA_ROWS = 8 };

/* Thirty rows a panel put the three transformations of the phase descriptors side by side. */
static ingot_status draw_heat_maps(ingot_figure *figure, ingot_analysis_variables descriptors,
                                   ingot_analysis_variables outputs, const double *correlations,
                                   ingot_error *error) {
  const size_t total = descriptors.count + outputs.count;
  const char **names;
  double *places;
  INGOT_ALLOCATE(&figure->arena, names, total);
  INGOT_ALLOCATE(&figure->arena, places, total);
  for (size_t k = 0; k < total; k++) {
    names[k] = (k < outputs.count ? outputs.list[k] : descriptors.list[k - outputs.count]).title;
    places[k] = (double)k;
  }
  for (size_t first = 0, rows; first < descriptors.count; first += rows) {
    rows = descriptors.count - first;
    if (rows > ROWS_A_PANEL + MOST_EXTRA_ROWS) rows = ROWS_A_PANEL;
    const ingot_plot_layer map = {.kind = INGOT_PLOT_HEAT_MAP,
                                  .count = outputs.count,
                                  .row_count = rows,
                                  .x = places,
                                  .y = places,
                                  .value = correlations + first * outputs.count};
    const ingot_plot_panel panel = {
        .layers = &map,
        .layer_count = 1,
        .x = {.name_count = outputs.count, .names = names},
        .y = {.reversed = true, .name_count = rows, .names = names + outputs.count + first},
        .scale = {.label = "Pearson's r", .low = -1, .high = 1, .diverging = true},
        .width = 20 + 24 * (double)outputs.count,
        .height = fmax(60, 10.5 * (double)rows)};
    INGOT_TRY(ingot_figure_add(figure, panel, error));
    figure->columns++;
  }
  return INGOT_OK;
}

ingot_status ingot_analysis_run_pearson(ingot_analysis *analysis, ingot_error *error) {
  INGOT_ANALYSIS_DRAW(draw);
  ingot_analysis_variables descriptors, outputs;
  INGOT_TRY(ingot_analysis_draw_main(analysis, 100000, 3, &draw, error));
  INGOT_TRY(ingot_analysis_draw_describe(analysis, &draw, error));
  INGOT_TRY(ingot_analysis_variables_descriptors(analysis, &draw, 1, &descriptors, error));
  INGOT_TRY(ingot_analysis_variables_shown(analysis, &draw, &outputs, error));
  const size_t rows = draw.rows.row_count;
  double *correlations, *column;
  INGOT_ALLOCATE(&analysis->figure.arena, correlations, descriptors.count * outputs.count);
  INGOT_ALLOCATE(&draw.arena, column, descriptors.count);
  INGOT_TRY(ingot_analysis_put_names(&analysis->table, "descriptor", descriptors, error));
  for (size_t k = 0; k < outputs.count; k++) {
    const ingot_analysis_variable *output = &outputs.list[k];
    const bool varies = ingot_analysis_variable_varies(rows, output->values);
    if (!varies)
      INGOT_TRY(ingot_figure_remark(&analysis->figure, error,
                                    "%s is constant or lacks a value, and has no correlations",
                                    output->name));
    for (size_t j = 0; j < descriptors.count; j++) {
      const ingot_matrix descriptor = {
          .rows = rows, .columns = 1, .values = descriptors.list[j].values};
      column[j] = varies ? ingot_correlation(descriptor, 0, output->values) : NAN;
      correlations[j * outputs.count + k] = column[j];
    }
    INGOT_TRY(ingot_analysis_put_numbers(&analysis->table, output->name, "1", descriptors.count,
                                         column, error));
  }
  return draw_heat_maps(&analysis->figure, descriptors, outputs, correlations, error);
}
