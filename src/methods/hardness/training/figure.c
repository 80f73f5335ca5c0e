/* The picture of a training: its data, and predictions against measurements. */
#include "base/sort.h"
#include "learn/scores.h"
#include "methods/hardness/training/parts.h"
#include "supervised/lattices.h"

#include <math.h>
#include <string.h>

enum { PHASE_CLASSES = 2 * INGOT_LATTICE_OTHER };

/* Each alloy as a dot, with its class's median and quartiles. */
static ingot_status draw_phases(const ingot_labelled *data, ingot_figure *figure,
                                ingot_error *error) {
  static const char *const classes[PHASE_CLASSES] = {
      NULL, "fcc", "bcc", "fcc + bcc", "other", "fcc + other", "bcc + other", "fcc + bcc + other"};

  ingot_random random = ingot_random_stream(0, 0);
  const char **names;
  double *places, *hv, *row;
  size_t count = 0;
  size_t rows = 0;
  INGOT_ALLOCATE(&figure->arena, names, PHASE_CLASSES);
  INGOT_ALLOCATE(&figure->arena, places, data->alloys.count);
  INGOT_ALLOCATE(&figure->arena, hv, data->alloys.count);
  INGOT_ALLOCATE(&figure->arena, row, 4 * PHASE_CLASSES);
  double *low = row + PHASE_CLASSES;
  double *median = low + PHASE_CLASSES;
  double *high = median + PHASE_CLASSES;
  for (int kind = 1; kind < PHASE_CLASSES; kind++) {
    const size_t first = count;
    for (size_t i = 0; i < data->alloys.count; i++) {
      if (ingot_lattices_named(data->texts[INGOT_HARDNESS_PHASES][i]) != kind) continue;
      places[count] = (double)rows + .6 * (ingot_random_uniform(&random) - .5);
      hv[count++] = data->numbers[INGOT_HARDNESS_HV][i];
    }
    if (count == first) continue;
    ingot_sort(count - first, hv + first);
    row[rows] = (double)rows;
    low[rows] = ingot_quantile(count - first, hv + first, .25);
    median[rows] = ingot_quantile(count - first, hv + first, .5);
    high[rows] = ingot_quantile(count - first, hv + first, .75);
    INGOT_TRY(ingot_arena_print(&figure->arena, &names[rows++], error, "%s (%zu)", classes[kind],
                                count - first));
  }
  if (rows == 0) return INGOT_OK;
  const ingot_plot_layer layers[] = {
      {.kind = INGOT_PLOT_POINTS, .count = count, .x = hv, .y = places, .size = 2.5},
      {.kind = INGOT_PLOT_ERROR_BARS,
       .count = rows,
       .x = row,
       .low = low,
       .high = high,
       .colour = INGOT_PLOT_BLACK,
       .sideways = true},
      {.kind = INGOT_PLOT_POINTS,
       .count = rows,
       .x = median,
       .y = row,
       .colour = INGOT_PLOT_BLACK,
       .marker = INGOT_PLOT_DIAMOND}};
  const ingot_plot_panel panel = {.title = "By phase, with median and quartiles",
                                  .layers = layers,
                                  .layer_count = INGOT_COUNT(layers),
                                  .x.label = "Measured hardness (HV)",
                                  .y = {.reversed = true, .name_count = rows, .names = names}};
  return ingot_training_figure_panel(figure, panel, error);
}

static ingot_status draw_tests(const ingot_hardness_outcome *outcome, ingot_figure *figure,
                               ingot_error *error) {
  const ingot_parity parity = {.quantity = "hardness",
                               .unit = "HV",
                               .count = outcome->test.alloys.count,
                               .measured = outcome->test.numbers[INGOT_HARDNESS_HV]};
  if (parity.count == 0) return INGOT_OK;
  INGOT_TRY(
      ingot_training_figure_parity(figure, "Test rows (hollow: also in training)", &parity, error));
  for (size_t g = 0; g < outcome->group_count; g++)
    for (int held = 0; held < 2; held++) {
      const ingot_hardness_group *group = &outcome->groups[g];
      const ingot_plot_layer layer = {.label = held && group->unseen.count ? NULL : group->name,
                                      .x = parity.measured,
                                      .y = outcome->tested.values,
                                      .colour = (int)g,
                                      .marker = g % INGOT_PLOT_MARKER_COUNT,
                                      .hollow = held};
      INGOT_TRY(
          ingot_training_figure_points(figure, layer, group->rows, outcome->trained, held, error));
    }
  return INGOT_OK;
}

ingot_status ingot_hardness_draw_training(const ingot_hardness_outcome *outcome,
                                          ingot_figure *figure, ingot_error *error) {
  const ingot_predictions *out = &outcome->validation.held_out;
  const ingot_parity parity = {.quantity = "hardness",
                               .unit = "HV",
                               .count = outcome->data.alloys.count,
                               .measured = outcome->data.numbers[INGOT_HARDNESS_HV],
                               .predicted = out->values,
                               .in_domain = out->in_domain};
  const ingot_scores scores =
      ingot_score((ingot_subset){.count = parity.count}, parity.measured, parity.predicted);
  const char *title;
  INGOT_TRY(ingot_arena_print(&figure->arena, &title, error,
                              "Out of fold: MAE %.1f HV, MAPE %.1f%%", scores.mae, scores.mape));
  INGOT_TRY(ingot_training_figure_parity(figure, title, &parity, error));
  INGOT_TRY(ingot_training_figure_errors(figure, &parity, out->distances,
                                         &outcome->model.trust.interval, error));
  INGOT_TRY(ingot_training_figure_histogram(figure, &parity, error));
  INGOT_TRY(draw_phases(&outcome->data, figure, error));
  INGOT_TRY(draw_tests(outcome, figure, error));
  return ingot_figure_remark(figure, error, "%zu alloys; %s.", parity.count,
                             ingot_notes_get(&outcome->model.notes, "validation"));
}
