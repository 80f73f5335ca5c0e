/* The picture of `ingot train indent`: the data, parity plots and the study's comparisons. */
#include "learn/scores.h"
#include "methods/indent/training/parts.h"

#include <math.h>
#include <string.h>

typedef struct {
  const ingot_indent_outcome *outcome;
  const ingot_indent_data *data;
  ingot_figure *figure;
} drawing;

static ingot_status draw_data(drawing *s, ingot_error *error) {
  const ingot_plot_layer points = {.kind = INGOT_PLOT_POINTS,
                                   .count = s->data->count,
                                   .x = s->data->loads,
                                   .y = s->data->hv,
                                   .size = 2.5};
  return ingot_training_figure_panel(s->figure,
                                     (ingot_plot_panel){.title = "Measurements",
                                                        .layers = &points,
                                                        .layer_count = 1,
                                                        .x = {.label = "Load (N)", .log = true},
                                                        .y = {.label = "Vickers hardness (GPa)"}},
                                     error);
}

static ingot_parity parity_of(const drawing *s, const double *predicted, const double *in_domain) {
  return (ingot_parity){.quantity = "hardness",
                        .unit = "GPa",
                        .count = s->data->count,
                        .measured = s->data->hv,
                        .predicted = predicted,
                        .in_domain = in_domain};
}

static ingot_status draw_validation(drawing *s, const ingot_indent_validation *validation,
                                    ingot_error *error) {
  const ingot_predictions *out = &validation->held_out;
  const char *title;
  INGOT_TRY(ingot_arena_print(
      &s->figure->arena, &title, error, "Folds of %s: RMSE %.2f",
      ingot_indent_grouping_names[validation->grouping],
      ingot_score((ingot_subset){.count = s->data->count}, s->data->hv, out->values).rmse));
  const ingot_parity parity = parity_of(s, out->values, out->in_domain);
  return ingot_training_figure_parity(s->figure, title, &parity, error);
}

static ingot_status draw_split(drawing *s, size_t split, ingot_error *error) {
  const ingot_indent_study *study = &s->outcome->study;
  const char *title;
  double *tested;
  INGOT_ALLOCATE(&s->figure->arena, tested, s->data->count);
  for (size_t i = 0; i < s->data->count; i++) tested[i] = study->splits[split].of[i] == 0;
  INGOT_TRY(
      ingot_arena_print(&s->figure->arena, &title, error, "Split %zu: test RMSE %.2f", split + 1,
                        study->curve[(INGOT_INDENT_SIZES - 1) * INGOT_INDENT_SPLITS + split].rmse));
  const ingot_parity parity = parity_of(s, ingot_matrix_row(study->parity, split), NULL);
  INGOT_TRY(ingot_training_figure_parity(s->figure, title, &parity, error));
  for (int part = 0; part < 2; part++) {
    const ingot_plot_layer layer = {.label = part ? "test" : "training",
                                    .x = parity.measured,
                                    .y = parity.predicted,
                                    .colour = part,
                                    .marker = part};
    INGOT_TRY(ingot_training_figure_points(s->figure, layer, (ingot_subset){.count = parity.count},
                                           tested, part, error));
  }
  return INGOT_OK;
}

enum { MOST_MARKS = INGOT_INDENT_HARDNESS_FORMULAS + 1 };
_Static_assert((int)INGOT_INDENT_SIZES <= MOST_MARKS, "the curve fits");

typedef struct {
  double x[MOST_MARKS], y[MOST_MARKS], low[MOST_MARKS], high[MOST_MARKS];
} marks;

static void set_mark(marks *m, size_t i, double x, double y, double deviation) {
  m->x[i] = x;
  m->y[i] = y;
  m->low[i] = y - deviation;
  m->high[i] = y + deviation;
}

static ingot_plot_layer layer_of(ingot_plot_kind kind, const char *label, size_t count,
                                 const marks *m, int series) {
  return (ingot_plot_layer){.kind = kind,
                            .label = label,
                            .count = count,
                            .x = m->x,
                            .y = m->y,
                            .low = m->low,
                            .high = m->high,
                            .colour = series,
                            .marker = series};
}

static ingot_status draw_curve(drawing *s, ingot_error *error) {
  enum { N = INGOT_INDENT_SIZES };
  marks *m;
  INGOT_ALLOCATE(&s->figure->arena, m, 2);
  for (size_t size = 0; size < N; size++) {
    ingot_indent_fit_scores sd;
    const ingot_indent_fit_scores mean =
        ingot_indent_fits_mean(s->outcome->study.curve + size * INGOT_INDENT_SPLITS, &sd);
    set_mark(&m[0], size, mean.rows, mean.training_rmse, sd.training_rmse);
    set_mark(&m[1], size, mean.rows, mean.rmse, sd.rmse);
  }
  const ingot_plot_layer layers[] = {layer_of(INGOT_PLOT_ERROR_BARS, NULL, N, &m[0], 0),
                                     layer_of(INGOT_PLOT_LINE, "training", N, &m[0], 0),
                                     layer_of(INGOT_PLOT_ERROR_BARS, NULL, N, &m[1], 1),
                                     layer_of(INGOT_PLOT_LINE, "test", N, &m[1], 1)};
  return ingot_training_figure_panel(s->figure,
                                     (ingot_plot_panel){.title = "Learning curves",
                                                        .layers = layers,
                                                        .layer_count = 4,
                                                        .x = {.label = "Training rows"},
                                                        .y = {.label = "RMSE (GPa)"}},
                                     error);
}

static ingot_status draw_rivals(drawing *s, ingot_error *error) {
  const ingot_indent_study *study = &s->outcome->study;
  const ingot_indent_validation *own = &s->outcome->validation;
  const ingot_indent_fit_scores *alone =
      study->curve + (INGOT_INDENT_SIZES - 1) * INGOT_INDENT_SPLITS;
  const double grouped =
      ingot_score((ingot_subset){.count = s->data->count}, s->data->hv, own->held_out.values).rmse;
  const char **names;
  marks *m;
  INGOT_ALLOCATE(&s->figure->arena, m, 2);
  INGOT_ALLOCATE(&s->figure->arena, names, MOST_MARKS);
  for (size_t k = 0; k < MOST_MARKS; k++) {
    ingot_indent_fit_scores sd;
    const ingot_indent_fit_scores mean =
        ingot_indent_fits_mean(k ? study->rivals[k - 1].splits : alone, &sd);
    names[k] = k ? ingot_indent_hardness_formula_names[k - 1] : "none";
    set_mark(&m[0], k, (double)k, mean.rmse, sd.rmse);
    set_mark(&m[1], k, (double)k, k ? study->rivals[k - 1].grouped_rmse : grouped, 0);
  }
  ingot_plot_layer layers[] = {layer_of(INGOT_PLOT_ERROR_BARS, NULL, MOST_MARKS, &m[0], 0),
                               layer_of(INGOT_PLOT_POINTS, "random splits", MOST_MARKS, &m[0], 0),
                               layer_of(INGOT_PLOT_POINTS,
                                        ingot_indent_grouping_names[own->grouping], MOST_MARKS,
                                        &m[1], 1)};
  for (size_t i = 0; i < INGOT_COUNT(layers); i++) layers[i].sideways = true;
  return ingot_training_figure_panel(
      s->figure,
      (ingot_plot_panel){.title = "Second task",
                         .layers = layers,
                         .layer_count = 3,
                         .x = {.label = "RMSE (GPa)"},
                         .y = {.reversed = true, .name_count = MOST_MARKS, .names = names}},
      error);
}

static ingot_status draw_formula(drawing *s, int formula, ingot_error *error) {
  const ingot_indent_overlap *overlap = &s->outcome->study.overlap;
  const ingot_matrix computed = {
      .rows = overlap->count, .columns = 1, .values = overlap->computed[formula]};
  const ingot_plot_layer layers[] = {{.kind = INGOT_PLOT_RULES, .colour = INGOT_PLOT_GREY},
                                     {.kind = INGOT_PLOT_POINTS,
                                      .count = overlap->count,
                                      .x = overlap->measured,
                                      .y = computed.values,
                                      .size = 2.5}};
  const char *title;
  INGOT_TRY(ingot_arena_print(&s->figure->arena, &title, error, "%s: r = %.2f",
                              ingot_indent_hardness_formula_names[formula],
                              ingot_correlation(computed, 0, overlap->measured)));
  return ingot_training_figure_panel(s->figure,
                                     (ingot_plot_panel){.title = title,
                                                        .layers = layers,
                                                        .layer_count = 2,
                                                        .x = {.label = "Measured (GPa)"},
                                                        .y = {.label = "From moduli (GPa)"},
                                                        .equal = true},
                                     error);
}

static ingot_status draw_study(drawing *s, ingot_error *error) {
  const ingot_indent_study *study = &s->outcome->study;
  for (int g = (int)s->outcome->validation.grouping - 1; g >= 0; g--)
    INGOT_TRY(draw_validation(s, &study->validations[g], error));
  INGOT_TRY(draw_curve(s, error));
  for (size_t split = 0; split < INGOT_INDENT_SPLITS; split++)
    INGOT_TRY(draw_split(s, split, error));
  for (int f = 0; f < INGOT_INDENT_HARDNESS_FORMULAS && study->overlap.compound_count >= 3; f++)
    INGOT_TRY(draw_formula(s, f, error));
  return study->rivals ? draw_rivals(s, error) : INGOT_OK;
}

ingot_status ingot_indent_draw_training(const ingot_indent_outcome *outcome, ingot_figure *figure,
                                        ingot_error *error) {
  drawing s = {.outcome = outcome, .data = &outcome->measured, .figure = figure};
  INGOT_TRY(draw_data(&s, error));
  INGOT_TRY(draw_validation(&s, &outcome->validation, error));
  if (!outcome->study.curve) return INGOT_OK;
  INGOT_TRY(draw_study(&s, error));
  figure->columns = ingot_figure_panel_count(figure) > 10 ? 4 : 5;
  return ingot_figure_remark(figure, error, "Bars: the standard deviation over five random splits");
}
