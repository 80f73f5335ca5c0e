#include "supervised/distil.h"

#include "base/parallel.h"
#include "base/stop.h"
#include "learn/fit.h"
#include "learn/scores.h"
#include "supervised/inputs.h"
#include "supervised/variations.h"

#include <math.h>
#include <string.h>

/* The inputs that only the committee has, and their values where they hold. */
enum { RELATED, RELATED_IN_TENSION, EXTRA_INPUTS };
static const double related_distance = 2;
static const double tension_distance = 1;

static ingot_status imitate(ingot_network *network, ingot_matrix inputs, double *outputs, int steps,
                            ingot_random *random, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_fit_schedule schedule = {.loss = ingot_absolute_loss,
                                       .steps = steps,
                                       .batch_tiles = 4,
                                       .rate = 0.005F,
                                       .anneal = true};
  ingot_scaling scaling;
  double loss;
  INGOT_TRY(ingot_scaling_fit(inputs, INGOT_STANDARD, &scratch, &scaling, error));
  ingot_scaling_apply(scaling, inputs);
  ingot_network_randomize(network, random);
  network->parameters[ingot_network_parameter_count(network) - 1] =
      (float)ingot_mean(inputs.rows, outputs);
  INGOT_TRY(ingot_network_fit(network, inputs,
                              (ingot_matrix){.rows = inputs.rows, .columns = 1, .values = outputs},
                              NULL, &schedule, random, &loss, error));
  ingot_network_absorb_scaling(network, scaling.offsets, scaling.scales);
  return INGOT_OK;
}

/* One that reads every input, without its parameters. */
static ingot_status lay_out(const char *layers, size_t input_count, ingot_arena *arena,
                            ingot_member *member, ingot_error *error) {
  size_t *columns;
  INGOT_ALLOCATE(arena, columns, input_count);
  for (size_t j = 0; j < input_count; j++) columns[j] = j;
  member->columns = columns;
  return ingot_network_parse(layers, (int)input_count, &member->network, error);
}

ingot_status ingot_ensemble_imitate(const char *layers, ingot_matrix inputs, double *outputs,
                                    int steps, ingot_random *random, ingot_arena *arena,
                                    ingot_ensemble *ensemble, ingot_error *error) {
  ensemble->count = 1;
  INGOT_ALLOCATE(arena, ensemble->members, 1);
  INGOT_TRY(lay_out(layers, inputs.columns, arena, ensemble->members, error));
  ingot_network *network = &ensemble->members->network;
  INGOT_ALLOCATE(arena, network->parameters, ingot_network_parameter_count(network));
  return imitate(network, inputs, outputs, steps, random, error);
}

typedef struct {
  ingot_training *training;
  const ingot_distillation *d;
  ingot_member member; /* without parameters */
  size_t member_size;

  /* The folds' results, in one block. */
  double *held_out;
  float *parameters; /* [network][parameter], from the fit that holds nothing out */
} work;

static ingot_matrix rows_from(ingot_matrix matrix, size_t first, size_t count) {
  return (ingot_matrix){
      .rows = count, .columns = matrix.columns, .values = ingot_matrix_row(matrix, first)};
}

/* Of sorted rows, those of the quantity itself. */
static ingot_subset main_part(const ingot_distillation *d, ingot_subset rows) {
  while (rows.count > 0 && rows.indices[rows.count - 1] >= d->main_count) rows.count--;
  return rows;
}

/* The inputs that one fold asks the committee about: its held-out samples, then made-up ones. */
static ingot_status list_points(const ingot_distillation *d, ingot_fold *fold, ingot_arena *arena,
                                ingot_matrix *points, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_subset held_out = main_part(d, fold->held_out);
  const size_t count = held_out.count + (size_t)ceil(d->effort * (double)d->composition_count);
  ingot_variations variations;
  const ingot_feature_plan *plan;
  INGOT_TRY(
      ingot_variations_create(&d->alloys, fold->training, NULL, &scratch, &variations, error));
  INGOT_TRY(ingot_feature_plan_create(d->features, variations.element_count, variations.elements,
                                      &scratch, &plan, error));
  INGOT_TRY(ingot_matrix_create(arena, count, d->inputs.columns, points, error));
  for (size_t i = 0; i < held_out.count; i++)
    memcpy(ingot_matrix_row(*points, i), ingot_matrix_row(d->inputs, held_out.indices[i]),
           points->columns * sizeof(double));
  for (size_t i = held_out.count; i < count;) {
    double fractions[INGOT_ELEMENT_COUNT];
    ingot_variations_draw(&variations, &fold->random, fractions);
    ingot_features_evaluate(plan, fractions, ingot_matrix_row(*points, i));
    d->draw_conditions(d->context, &fold->random, ingot_matrix_row(*points, i));
    i += ingot_matrix_row_is_finite(*points, i); /* not so without a metal */
  }
  return INGOT_OK;
}

/* Scaled, and with extra inputs that are zero. */
static ingot_status scale_rows(ingot_matrix inputs, ingot_subset rows, ingot_scaling scaling,
                               ingot_arena *arena, ingot_matrix *scaled, ingot_error *error) {
  INGOT_TRY(ingot_matrix_create(arena, rows.count, inputs.columns + EXTRA_INPUTS, scaled, error));
  for (size_t i = 0; i < rows.count; i++) {
    const double *row = ingot_matrix_row(inputs, ingot_subset_at(rows, i));
    for (size_t j = 0; j < inputs.columns; j++)
      ingot_matrix_row(*scaled, i)[j] = (row[j] - scaling.offsets[j]) / scaling.scales[j];
  }
  return INGOT_OK;
}

static ingot_status ask_committee(const ingot_distillation *d, ingot_fold *fold,
                                  ingot_matrix points, double *outputs, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_subset rows = fold->training;
  const ingot_subset own = main_part(d, rows);
  ingot_matrix own_inputs;
  ingot_matrix scaled_points;
  ingot_scaling scaling;
  double *targets;
  double *weights;
  int *classes;
  INGOT_REQUIRE(own.count > 1, INGOT_BAD_INPUT,
                "nearly all the measurements are of one element system");
  INGOT_TRY(ingot_matrix_select(d->inputs, own, (ingot_subset){.count = d->inputs.columns},
                                &scratch, &own_inputs, error));
  INGOT_TRY(ingot_features_scale(d->features, d->condition_scales, own_inputs, &scratch, &scaling,
                                 error));
  INGOT_ALLOCATE(&scratch, targets, rows.count);
  INGOT_ALLOCATE(&scratch, weights, rows.count);
  INGOT_ALLOCATE(&scratch, classes, rows.count);
  ingot_committee_samples samples = {.classes = classes,
                                     .targets = targets,
                                     .weights = weights,
                                     .main_count = own.count,
                                     .effort = d->effort};
  INGOT_TRY(scale_rows(d->inputs, rows, scaling, &scratch, &samples.inputs, error));
  INGOT_TRY(scale_rows(points, (ingot_subset){.count = points.rows}, scaling, &scratch,
                       &scaled_points, error));
  for (size_t i = 0; i < rows.count; i++) {
    targets[i] = d->targets[rows.indices[i]];
    weights[i] = d->weights[rows.indices[i]];
    classes[i] = (int)d->conditions[rows.indices[i]].route;
    if (i < own.count) continue;
    double *extra = ingot_matrix_row(samples.inputs, i) + d->inputs.columns;
    extra[RELATED] = related_distance;
    extra[RELATED_IN_TENSION] =
        d->conditions[rows.indices[i]].test == INGOT_TENSION ? tension_distance : 0;
  }
  INGOT_TRY(ingot_committee_predict(&samples, &fold->random, scaled_points, outputs, error));
  for (size_t i = 0; d->output_of && i < INGOT_DISTILLED * points.rows; i++)
    outputs[i] = d->output_of(outputs[i]);
  return INGOT_OK;
}

static ingot_status make_ensemble(const work *w, float *parameters, ingot_arena *arena,
                                  ingot_ensemble *ensemble, ingot_error *error) {
  ensemble->count = w->d->network_count;
  INGOT_ALLOCATE(arena, ensemble->members, ensemble->count);
  for (size_t m = 0; m < ensemble->count; m++) {
    ensemble->members[m] = w->member;
    ensemble->members[m].network.parameters = parameters + m * w->member_size;
  }
  return INGOT_OK;
}

static ingot_status fit_fold(void *context, ingot_fold *fold, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const work *w = context;
  const ingot_distillation *d = w->d;
  const ingot_subset held_out = main_part(d, fold->held_out);
  ingot_matrix points;
  ingot_ensemble ensemble;
  double *outputs; /* [predictor][point] */
  float *parameters = w->parameters;
  INGOT_TRY(list_points(d, fold, &scratch, &points, error));
  INGOT_ALLOCATE(&scratch, outputs, INGOT_DISTIL_PREDICTORS * points.rows);
  INGOT_TRY(ask_committee(d, fold, points, outputs, error));

  if (fold->held_out.count) INGOT_ALLOCATE(&scratch, parameters, d->network_count * w->member_size);
  INGOT_TRY(make_ensemble(w, parameters, &scratch, &ensemble, error));
  const ingot_matrix made_up = rows_from(points, held_out.count, points.rows - held_out.count);
  for (size_t m = 0; m < ensemble.count; m++) {
    INGOT_SCRATCH(one);
    ingot_matrix copy;
    INGOT_TRY(ingot_stop_check(w->training->monitor, error));
    INGOT_TRY(ingot_matrix_copy(made_up, &one, &copy, error));
    INGOT_TRY(imitate(&ensemble.members[m].network, copy,
                      outputs + INGOT_COMMITTEE_MEAN * points.rows + held_out.count,
                      (int)ceil(d->effort * d->steps), &fold->random, error));
  }
  INGOT_TRY(ingot_ensemble_predict(ensemble, ingot_simd_best(),
                                   rows_from(points, 0, held_out.count),
                                   outputs + INGOT_DISTILLED * points.rows, NULL, error));
  for (size_t p = 0; p < INGOT_DISTIL_PREDICTORS; p++)
    for (size_t i = 0; i < held_out.count; i++)
      w->held_out[p * d->main_count + held_out.indices[i]] = outputs[p * points.rows + i];
  return INGOT_OK;
}

static ingot_status prepare(work *w, ingot_arena *arena, ingot_distilled *distilled,
                            ingot_error *error) {
  const ingot_distillation *d = w->d;
  const size_t predictions = INGOT_DISTIL_PREDICTORS * d->main_count;
  INGOT_TRY(lay_out(d->layers, d->inputs.columns, arena, &w->member, error));
  w->member_size = ingot_network_parameter_count(&w->member.network);
  INGOT_ALLOCATE(arena, w->held_out, predictions + d->network_count * w->member_size);
  w->parameters = (float *)(w->held_out + predictions);
  distilled->held_out = w->held_out;
  return make_ensemble(w, w->parameters, arena, &distilled->ensemble, error);
}

ingot_status ingot_distil(ingot_training *training, const ingot_distillation *distillation,
                          ingot_folds folds, const char *label, ingot_arena *arena,
                          ingot_distilled *distilled, ingot_error *error) {
  work w = {.training = training, .d = distillation};
  INGOT_TRY(ingot_agree(training->comm, prepare(&w, arena, distilled, error), error));
  const ingot_cross_validation plan = {
      .folds = folds,
      .seed = distillation->seed,
      .fit = fit_fold,
      .context = &w,
      .results = w.held_out,
      .result_size = INGOT_DISTIL_PREDICTORS * distillation->main_count * sizeof *w.held_out +
                     distillation->network_count * w.member_size * sizeof *w.parameters,
      .label = label};
  return ingot_cross_validate(training, &plan, error);
}
