/* Fitting the yield strength. Hardnesses go in as a related quantity: they cover many more element
 * systems. A fold holds out those of its systems too. */
#include "base/parallel.h"
#include "base/sort.h"
#include "learn/scores.h"
#include "methods/strength/training/parts.h"
#include "supervised/inputs.h"

#include <math.h>
#include <string.h>

enum { FOLDS = 5, MOST_GIVEN_FOLDS = 20, NETWORKS = 2, COMPOSITIONS = 100000, STEPS = 14000 };
static const char layers[] = "80q-60q-40q-1q";

static const double hardness_weight = 0.8;

/* The domain reaches down to the coldest temperature that has this many tests at or below it. */
enum { LEAST_COLD_TESTS = 10 };

void ingot_strength_draw_conditions(const void *context, ingot_random *random, double *inputs) {
  const double as_cast = 0.35;
  const double at_room = 0.3;
  const double hottest = 1.1; /* times the melting point */
  const ingot_strength_model *model = context;
  ingot_conditions conditions = {.route = INGOT_CAST, .temperature_k = INGOT_ROOM_K};
  conditions.test = (ingot_test)ingot_random_below(random, 2);
  if (ingot_random_uniform(random) > as_cast)
    conditions.route = (ingot_route)ingot_random_below(random, INGOT_ROUTE_COUNT);
  if (ingot_random_uniform(random) > at_room) {
    const double top = fmin(hottest, 0.75 + ingot_random_uniform(random) / 2);
    conditions.temperature_k =
        top * ingot_random_uniform(random) * ingot_strength_mean_melting(model, inputs);
  }
  ingot_strength_set_conditions(model, conditions, inputs);
}

/* False unless every row names its fold, and there are two or more but not too many. */
static bool read_folds(const ingot_labelled *table, ingot_folds *folds) {
  const char *names[MOST_GIVEN_FOLDS];
  for (size_t i = 0; i < table->alloys.count; i++) {
    const char *name = table->texts[INGOT_SPECIMEN_FOLD][i];
    int fold = 0;
    while (fold < folds->count && strcmp(names[fold], name) != 0) fold++;
    if (!*name || fold == MOST_GIVEN_FOLDS) return false;
    if (fold == folds->count) names[folds->count++] = name;
    folds->of[i] = fold;
  }
  return folds->count > 1;
}

static ingot_status choose_folds(ingot_strength_study *study, ingot_error *error) {
  ingot_arena *arena = &study->training->arena;
  ingot_grouping grouping = INGOT_BY_SYSTEM;
  study->folds = (ingot_folds){.sample_count = study->yields.alloys.count};
  INGOT_ALLOCATE(arena, study->folds.of, study->folds.sample_count);
  study->folds_keep = "as the column `fold` has them";
  if (read_folds(&study->yields, &study->folds)) return INGOT_OK;
  INGOT_TRY(ingot_validation_deal(&study->yields.alloys, FOLDS, study->training->seed, &grouping,
                                  arena, &study->folds, error));
  study->folds_keep =
      grouping == INGOT_BY_SYSTEM ? "each element system in one" : "each alloy in one";
  return INGOT_OK;
}

static ingot_status list_samples(ingot_strength_study *study, ingot_distillation *d,
                                 ingot_folds *folds, ingot_error *error) {
  ingot_arena *arena = &study->training->arena;
  const ingot_strength_model *model = &study->model;
  double *targets;
  double *weights;
  ingot_conditions *listed;
  INGOT_TRY(choose_folds(study, error));
  INGOT_TRY(ingot_specimens_join(&study->yields.alloys, &study->hardnesses.alloys, arena,
                                 &d->alloys, error));
  INGOT_TRY(ingot_specimens_extend_folds(&d->alloys, study->folds, arena, folds, error));
  INGOT_TRY(ingot_features_matrix(&model->features, &d->alloys, INGOT_STRENGTH_CONDITIONS, arena,
                                  &d->inputs, error));
  INGOT_ALLOCATE(arena, targets, d->alloys.count);
  INGOT_ALLOCATE(arena, weights, d->alloys.count);
  INGOT_ALLOCATE(arena, listed, d->alloys.count);
  for (size_t i = 0; i < d->alloys.count; i++) {
    const bool own = i < d->main_count;
    const ingot_labelled *table = own ? &study->yields : &study->hardnesses;
    const size_t row = own ? i : i - d->main_count;
    const ingot_conditions conditions = ingot_specimen_conditions(table, row);
    const double mpa = table->numbers[INGOT_SPECIMEN_VALUE][row] * (own ? 1 : INGOT_MPA_PER_HV);
    double *inputs = ingot_matrix_row(d->inputs, i);
    ingot_strength_set_conditions(model, conditions, inputs);
    const double softening = ingot_strength_softening(model, inputs);
    listed[i] = conditions;
    targets[i] = sqrt(mpa) / softening / INGOT_STRENGTH_ROOT_UNIT;
    weights[i] = softening * softening * (own ? 1 : hardness_weight);
  }
  d->targets = targets;
  d->weights = weights;
  d->conditions = listed;
  return INGOT_OK;
}

/* The committee may undershoot zero, which the networks cannot. */
static double keep_positive(double target) {
  const double least = 0.2;
  return fmax(target, least);
}

static ingot_status find_neighbours(ingot_strength_study *study, ingot_matrix inputs,
                                    ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_strength_model *model = &study->model;
  ingot_matrix chosen;
  INGOT_TRY(ingot_strength_domain_inputs(model, inputs, &scratch, &chosen, error));
  return ingot_features_survey(
      &model->features, &ingot_strength_condition_scales[INGOT_STRENGTH_HOMOLOGOUS], chosen,
      study->folds, &model->arena, &model->neighbours, study->held_out.distances, error);
}

/* Sets the power that makes the errors, over intervals calibrated without it, likeliest under
 * Laplace's distribution, and gives each row its factor. */
static void fit_melting_power(ingot_strength_study *study, ingot_matrix inputs, double *factors) {
  enum { TRIALS = 13 };
  const double step = 0.25;
  ingot_strength_model *model = &study->model;
  const ingot_predictions *out = &study->held_out;
  double best = 0;
  double least = INFINITY;
  for (int trial = 0; trial < TRIALS; trial++) {
    double errors = 0;
    double logarithms = 0;
    model->melting_power = -step * trial;
    for (size_t i = 0; i < inputs.rows; i++) {
      const double factor = ingot_strength_width(model, ingot_matrix_row(inputs, i));
      errors += fabs(study->yields.numbers[INGOT_SPECIMEN_VALUE][i] - out->values[i]) /
                (out->high[i] - out->values[i]) / factor;
      logarithms += log(factor);
    }
    const double misfit = log(errors) + logarithms / (double)inputs.rows;
    best = misfit < least ? model->melting_power : best;
    least = fmin(least, misfit);
  }
  model->melting_power = best;
  for (size_t i = 0; i < inputs.rows; i++)
    factors[i] = ingot_strength_width(model, ingot_matrix_row(inputs, i));
}

static ingot_status calibrate(ingot_strength_study *study, ingot_matrix inputs,
                              ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_strength_model *model = &study->model;
  const ingot_labelled *table = &study->yields;
  const size_t count = table->alloys.count;
  const ingot_route *routes;
  double *temperatures;
  size_t *alloy_of;
  INGOT_ALLOCATE(&scratch, temperatures, count);
  INGOT_TRY(ingot_specimens_number_alloys(&table->alloys, &scratch, &alloy_of, error));
  INGOT_TRY(ingot_specimens_list_routes(table, &scratch, &routes, error));
  memcpy(temperatures, table->numbers[INGOT_SPECIMEN_TEMPERATURE], count * sizeof *temperatures);
  ingot_sort(count, temperatures);
  model->coldest_k = fmin(temperatures[LEAST_COLD_TESTS - 1], fmax(temperatures[0], INGOT_ROOM_K)) -
                     INGOT_ROOM_TOLERANCE_K;
  const ingot_calibration calibration = {.alloys = &table->alloys,
                                         .alloy_of = alloy_of,
                                         .measured = table->numbers[INGOT_SPECIMEN_VALUE],
                                         .held_out = study->held_out,
                                         .even = true,
                                         .trace = INGOT_DOMAIN_TRACE};
  double *factors;
  INGOT_ALLOCATE(&scratch, factors, count);
  INGOT_TRY(ingot_route_calibrate(&calibration, routes, NULL, study->folds, &model->trust,
                                  &model->routes, error));
  fit_melting_power(study, inputs, factors);
  return ingot_route_calibrate(&calibration, routes, factors, study->folds, &model->trust,
                               &model->routes, error);
}

/* The scores are of what the command prints, so the held-out strengths fall near the solidus too.
 */
static ingot_status melt(ingot_strength_study *study, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_solidus_model *solidus = &study->model.solidus;
  const ingot_batch *alloys = &study->yields.alloys;
  const ingot_feature_plan *plan;
  double *solidus_k;
  INGOT_ALLOCATE(&scratch, solidus_k, alloys->count);
  INGOT_TRY(ingot_feature_plan_create(&solidus->features, alloys->element_count, alloys->elements,
                                      &scratch, &plan, error));
  INGOT_TRY(ingot_solidus_predict(solidus, plan, alloys, solidus_k, error));
  for (size_t i = 0; i < alloys->count; i++)
    ingot_strength_melt(study->yields.numbers[INGOT_SPECIMEN_TEMPERATURE][i], solidus_k[i],
                        solidus->margin_k, study->held_out, i);
  return INGOT_OK;
}

static ingot_status conclude(ingot_strength_study *study, const ingot_distillation *d,
                             const ingot_distilled *distilled, ingot_error *error) {
  const size_t count = d->main_count;
  const ingot_matrix inputs = {
      .rows = count, .columns = d->inputs.columns, .values = d->inputs.values};
  study->model.yield = distilled->ensemble;
  INGOT_TRY(ingot_predictions_create(&study->training->arena, count, &study->held_out, error));
  for (size_t p = 0; p < INGOT_DISTIL_PREDICTORS; p++) {
    double *outputs = distilled->held_out + p * count;
    double *strengths = p == INGOT_DISTILLED ? study->held_out.values : outputs;
    for (size_t i = 0; i < count; i++)
      strengths[i] =
          ingot_strength_from_output(&study->model, ingot_matrix_row(inputs, i), outputs[i]);
    if (p < INGOT_DISTILLED) study->learners[p] = strengths;
  }
  INGOT_TRY(find_neighbours(study, inputs, error));
  INGOT_TRY(calibrate(study, inputs, error));
  return melt(study, error);
}

ingot_status ingot_strength_fit_yield(ingot_strength_study *study, ingot_error *error) {
  MPI_Comm comm = study->training->comm;
  ingot_distillation d = {.features = &study->model.features,
                          .condition_scales = ingot_strength_condition_scales,
                          .main_count = study->yields.alloys.count,
                          .draw_conditions = ingot_strength_draw_conditions,
                          .context = &study->model,
                          .output_of = keep_positive,
                          .layers = layers,
                          .network_count = NETWORKS,
                          .composition_count = COMPOSITIONS,
                          .steps = STEPS,
                          .effort = study->effort,
                          .seed = study->training->seed};
  ingot_folds folds = {0};
  ingot_distilled distilled;
  INGOT_TRY(ingot_agree(comm, list_samples(study, &d, &folds, error), error));
  INGOT_TRY(
      ingot_distil(study->training, &d, folds, "strength", &study->model.arena, &distilled, error));
  return ingot_agree(comm, conclude(study, &d, &distilled, error), error);
}
