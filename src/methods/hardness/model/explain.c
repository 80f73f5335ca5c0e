#include "methods/hardness/model/explain.h"

#include <math.h>

enum { FIRST_STEPS = INGOT_TILE - 4, MOST_STEPS = 1024 * FIRST_STEPS, CORNERS = 2 * FIRST_STEPS };
static const double tolerance = .02; /* HV, on each contribution and on their sum */

/* A straight line between two rows: of fractions if there is a plan, else of inputs. */
typedef struct {
  const ingot_hardness_model *model;
  const ingot_feature_plan *plan;
  const ingot_batch *ends;
  const double *from, *to;
  size_t width;
} segment;

/* The nodes crowd towards both ends, where an element may vanish and the descriptors then vary as
 * sqrt(x) or x ln x. */
static ingot_status lay_nodes(const segment *s, size_t steps, ingot_arena *arena,
                              ingot_matrix *inputs, ingot_error *error) {
  ingot_matrix line;
  INGOT_TRY(ingot_matrix_create(arena, steps + 1, s->width, &line, error));
  for (size_t i = 0; i <= steps; i++) {
    const double u = (double)i / (double)steps;
    const double t = s->plan ? u * u * (3 - 2 * u) : u;
    for (size_t j = 0; j < s->width; j++)
      ingot_matrix_row(line, i)[j] = (1 - t) * s->from[j] + t * s->to[j];
  }
  *inputs = line;
  if (!s->plan) return INGOT_OK;
  const ingot_batch batch = {.count = line.rows,
                             .element_count = s->ends->element_count,
                             .elements = s->ends->elements,
                             .fractions = line.values};
  INGOT_TRY(ingot_features_tabulate(s->plan, &batch, arena, inputs, error));
  for (size_t i = 0; i <= steps; i++)
    if (!ingot_matrix_row_is_finite(*inputs, i))
      return ingot_features_check(s->plan, ingot_matrix_row(line, i), error);
  return INGOT_OK;
}

/* The published enthalpies are rounded. Their staircase has no derivative, and no number of nodes
 * would resolve it, so straight lines join a fixed number of corners on it. */
static ingot_status lay_segment(const segment *s, size_t steps, ingot_arena *arena,
                                ingot_matrix *inputs, ingot_error *error) {
  const bool rounded = s->plan && s->model->inputs.variant == INGOT_DESCRIPTORS_PUBLISHED;
  if (!rounded || steps <= CORNERS) return lay_nodes(s, steps, arena, inputs, error);
  const size_t between = steps / CORNERS;
  ingot_matrix corners;
  INGOT_TRY(lay_nodes(s, CORNERS, arena, &corners, error));
  INGOT_TRY(ingot_matrix_create(arena, steps + 1, corners.columns, inputs, error));
  for (size_t i = 0; i <= steps; i++) {
    const double *from = ingot_matrix_row(corners, i / between);
    const double *to = ingot_matrix_row(corners, (i + between - 1) / between);
    const double t = (double)(i % between) / (double)between;
    for (size_t j = 0; j < corners.columns; j++)
      ingot_matrix_row(*inputs, i)[j] = from[j] + t * (to[j] - from[j]);
  }
  return INGOT_OK;
}

/* The trapezoid rule for the integral of slope dF, on every `stride`-th node. */
static double trapezoids(ingot_matrix inputs, const double *slopes, size_t input, size_t stride) {
  const size_t jump = stride * inputs.columns;
  double sum = 0;
  for (size_t at = input; at + jump < inputs.rows * inputs.columns; at += jump)
    sum += (slopes[at] + slopes[at + jump]) / 2 * (inputs.values[at + jump] - inputs.values[at]);
  return sum;
}

/* Richardson's extrapolation from the whole and the half set of nodes is the result, and that from
 * the half and the quarter tells its error. */
static ingot_status integrate(const segment *s, size_t steps,
                              ingot_hardness_explanation *explanation, bool *converged,
                              ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_matrix inputs;
  double *hv, *slopes;
  INGOT_TRY(lay_segment(s, steps, &scratch, &inputs, error));
  INGOT_ALLOCATE(&scratch, hv, inputs.rows);
  INGOT_ALLOCATE(&scratch, slopes, inputs.rows * inputs.columns);
  INGOT_TRY(ingot_hardness_from_inputs(s->model->ensemble, inputs, hv, slopes, error));
  double total = explanation->base = hv[0];
  *converged = true;
  for (size_t j = 0; j < inputs.columns; j++) {
    const double fine = trapezoids(inputs, slopes, j, 1);
    const double middle = trapezoids(inputs, slopes, j, 2);
    const double coarse = trapezoids(inputs, slopes, j, 4);
    total += explanation->contributions[j] = (4 * fine - middle) / 3;
    *converged &= fabs(explanation->contributions[j] - (4 * middle - coarse) / 3) <= tolerance;
  }
  *converged &= fabs(total - hv[steps]) <= tolerance;
  return INGOT_OK;
}

static ingot_status explain(const segment *s, ingot_hardness_explanation *explanation,
                            ingot_error *error) {
  for (size_t steps = FIRST_STEPS; steps <= MOST_STEPS; steps *= 2) {
    bool converged;
    INGOT_TRY(integrate(s, steps, explanation, &converged, error));
    if (converged) return INGOT_OK;
  }
  return INGOT_ERROR(INGOT_FAILED, "the contributions did not converge in %d steps", MOST_STEPS);
}

ingot_status ingot_hardness_explain_path(const ingot_hardness_model *model,
                                         const ingot_feature_plan *plan, const ingot_batch *ends,
                                         ingot_hardness_explanation *explanation,
                                         ingot_error *error) {
  const size_t width = (size_t)ends->element_count;
  const segment s = {.model = model,
                     .plan = plan,
                     .ends = ends,
                     .from = ends->fractions,
                     .to = ends->fractions + width,
                     .width = width};
  return explain(&s, explanation, error);
}

ingot_status ingot_hardness_explain_inputs(const ingot_hardness_model *model, const double *inputs,
                                           ingot_hardness_explanation *explanation,
                                           ingot_error *error) {
  const segment s = {
      .model = model, .from = model->base, .to = inputs, .width = model->inputs.count};
  return explain(&s, explanation, error);
}
