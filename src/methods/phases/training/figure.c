/* The learning curve, and a parity plot for each output. */

#include "methods/phases/training/parts.h"

#include <math.h>

enum { MOST_GROUPS = 4 };

static ingot_status draw_curve(ingot_matrix curve, ingot_arena *arena, ingot_plot_panel *panel,
                               ingot_error *error) {
  static const char *const names[] = {"training", "validation"};
  ingot_plot_layer *layers;
  double *epochs;
  INGOT_ALLOCATE(arena, layers, 2);
  INGOT_ALLOCATE(arena, epochs, 3 * curve.rows);
  for (size_t i = 0; i < curve.rows; i++) epochs[i] = (double)i + 1;
  for (int k = 0; k < 2; k++) {
    double *errors = epochs + (k + 1) * curve.rows;
    for (size_t i = 0; i < curve.rows; i++) errors[i] = ingot_matrix_row(curve, i)[k];
    layers[k] = (ingot_plot_layer){.kind = curve.rows > 1 ? INGOT_PLOT_LINE : INGOT_PLOT_POINTS,
                                   .label = names[k],
                                   .count = curve.rows,
                                   .x = epochs,
                                   .y = errors,
                                   .colour = k ? INGOT_PLOT_BLACK : INGOT_PLOT_GREY};
  }
  *panel = (ingot_plot_panel){.title = "Learning curve",
                              .layers = layers,
                              .layer_count = 2,
                              .x = {.label = "Epoch", .whole = true},
                              .y = {.label = "Mean squared error", .log = true},
                              .width = 170,
                              .height = 170};
  return INGOT_OK;
}

static ingot_status draw_parity(const ingot_phases_outcome *outcome, int output,
                                ingot_figure *figure, ingot_error *error) {
  const ingot_parity parity = {.quantity = "fraction", .of_shares = true};
  INGOT_TRY(ingot_training_figure_parity(
      figure, ingot_plot_phase_label(outcome->model.system.outputs[output]), &parity, error));
  int count = 0;
  for (size_t g = 0; g < ingot_phases_group_count(outcome) && count < MOST_GROUPS; g++) {
    const ingot_phases_group *group = ingot_phases_group_at(outcome, g);
    if (!group->drawn) continue;
    INGOT_SCRATCH(scratch);
    double *x, *y;
    INGOT_TRY(ingot_phases_group_values(outcome, group, output, &scratch, &x, &y, error));
    const double r2 = ingot_phases_r2(group->rows.count, x, y);
    ingot_plot_layer layer = {
        .label = group->name, .x = x, .y = y, .colour = count ? count - 1 : INGOT_PLOT_GREY};
    if (!isnan(r2))
      INGOT_TRY(ingot_arena_print(&figure->arena, &layer.label, error,
                                  "%s: R" INGOT_PLOT_SUPER("2") " %.4f", group->name, r2));
    INGOT_TRY(ingot_training_figure_points(
        figure, layer, (ingot_subset){.count = group->rows.count}, NULL, 0, error));
    count++;
  }
  return INGOT_OK;
}

ingot_status ingot_phases_draw_training(const ingot_phases_outcome *outcome, ingot_figure *figure,
                                        ingot_error *error) {
  ingot_plot_panel curve;
  INGOT_TRY(draw_curve(outcome->model.curve, &figure->arena, &curve, error));
  INGOT_TRY(ingot_training_figure_panel(figure, curve, error));
  for (int k = 0; k < outcome->model.system.output_count && k + 1 < INGOT_PLOT_MAX_PANELS; k++)
    INGOT_TRY(draw_parity(outcome, k, figure, error));
  return ingot_figure_remark(
      figure, error, "Scores are of all rows; at most %d of a set are drawn. Labels: %s.",
      INGOT_TRAINING_MOST_POINTS, ingot_notes_get(&outcome->model.notes, "source"));
}
