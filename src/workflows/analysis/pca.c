/* The principal components of the standardised descriptors. */
#include "base/sort.h"
#include "learn/components.h"
#include "workflows/analysis/columns.h"
#include "workflows/analysis/variables.h"

#include <math.h>

enum { MOST_COMPONENTS = 5, NAMED_LOADINGS = 3 };

static ingot_status name_loadings(const double *axis, ingot_analysis_variables descriptors,
                                  ingot_arena *arena, const char **text, ingot_error *error) {
  double *sizes;
  size_t *order;
  INGOT_ALLOCATE(arena, sizes, descriptors.count);
  for (size_t j = 0; j < descriptors.count; j++) sizes[j] = fabs(axis[j]);
  INGOT_TRY(ingot_sort_places(descriptors.count, sizes, arena, &order, error));
  *text = "";
  for (size_t j = 0; j < NAMED_LOADINGS && j < descriptors.count; j++)
    INGOT_TRY(ingot_arena_print(arena, text, error, "%s%s%s %+.2f", *text, j ? ", " : "",
                                descriptors.list[order[j]].name, axis[order[j]]));
  return INGOT_OK;
}

/* Puts each component's scores in the table and its loadings in the summary. */
static ingot_status tabulate(ingot_analysis *analysis, const ingot_components *found,
                             ingot_analysis_variables descriptors, ingot_analysis_variables scores,
                             ingot_error *error) {
  ingot_arena *arena = &analysis->figure.arena;
  const char *loadings[MOST_COMPONENTS];
  for (size_t k = 0; k < scores.count; k++) {
    ingot_analysis_variable *score = &scores.list[k];
    score->unit = "1";
    INGOT_TRY(ingot_arena_print(arena, &score->name, error, "pc%zu", k + 1));
    INGOT_TRY(ingot_arena_print(arena, &score->label, error, "PC %zu (%.0f%% of the variance)",
                                k + 1, 100 * found->shares[k]));
    INGOT_ALLOCATE(arena, score->values, found->scores.rows);
    for (size_t i = 0; i < found->scores.rows; i++)
      score->values[i] = ingot_matrix_row(found->scores, i)[k];
    INGOT_TRY(
        name_loadings(ingot_matrix_row(found->axes, k), descriptors, arena, &loadings[k], error));
  }
  INGOT_TRY(ingot_analysis_put_variables(&analysis->table, scores, error));
  INGOT_TRY(ingot_analysis_put_names(&analysis->summary, "component", scores, error));
  INGOT_TRY(ingot_analysis_put_numbers(&analysis->summary, "variance_share", "1", scores.count,
                                       found->shares, error));
  return ingot_analysis_put_texts(&analysis->summary, "largest_loadings", scores.count, loadings,
                                  error);
}

static ingot_status decompose(ingot_analysis_draw *draw, ingot_analysis_variables descriptors,
                              size_t count, ingot_components *found, ingot_error *error) {
  ingot_matrix points;
  INGOT_TRY(
      ingot_matrix_create(&draw->arena, draw->rows.row_count, descriptors.count, &points, error));
  for (size_t j = 0; j < descriptors.count; j++) {
    double mean;
    double deviation;
    double *values = descriptors.list[j].values;
    ingot_analysis_variable_standardise(points.rows, values, &mean, &deviation);
    for (size_t i = 0; i < points.rows; i++) ingot_matrix_row(points, i)[j] = values[i];
  }
  return ingot_components_find(points, count, &draw->arena, found, error);
}

ingot_status ingot_analysis_run_pca(ingot_analysis *analysis, ingot_error *error) {
  INGOT_ANALYSIS_DRAW(draw);
  ingot_analysis_variables descriptors, colours;
  INGOT_TRY(ingot_analysis_draw_main(analysis, 100000, 3, &draw, error));
  INGOT_TRY(ingot_analysis_draw_describe(analysis, &draw, error));
  INGOT_TRY(ingot_analysis_variables_descriptors(analysis, &draw, 2, &descriptors, error));
  INGOT_TRY(ingot_analysis_variables_shown(analysis, &draw, &colours, error));
  ingot_analysis_variable list[MOST_COMPONENTS] = {0};
  const ingot_analysis_variables scores = {
      .count = descriptors.count < MOST_COMPONENTS ? descriptors.count : MOST_COMPONENTS,
      .list = list};
  ingot_components found;
  INGOT_TRY(decompose(&draw, descriptors, scores.count, &found, error));
  INGOT_TRY(ingot_analysis_put_alloys(&analysis->table, &draw, error));
  INGOT_TRY(tabulate(analysis, &found, descriptors, scores, error));
  INGOT_TRY(ingot_analysis_put_variables(&analysis->table, colours, error));
  for (size_t k = 0; k < colours.count && k < INGOT_PLOT_MAX_PANELS; k++) {
    const ingot_plot_layer cloud = {.kind = INGOT_PLOT_POINTS,
                                    .count = draw.rows.row_count,
                                    .x = list[0].values,
                                    .y = list[1].values,
                                    .value = colours.list[k].values};
    const ingot_plot_panel panel = {.layers = &cloud,
                                    .layer_count = 1,
                                    .x.label = list[0].label,
                                    .y.label = list[1].label,
                                    .scale.label = colours.list[k].label,
                                    .width = 200,
                                    .height = 180};
    INGOT_TRY(ingot_figure_add(&analysis->figure, panel, error));
  }
  return ingot_figure_remark(&analysis->figure, error,
                             "Principal components of %zu standardised descriptors",
                             descriptors.count);
}
