/* The default recipe: a committee learns the square root of the hardness, whose scatter is about
 * even, and is distilled into networks (supervised/distil.h). */
#include "base/parallel.h"
#include "methods/hardness/model/recipes.h"
#include "supervised/distil.h"

#include <string.h>

enum { NETWORKS = 2, COMPOSITIONS = 100000, STEPS = 18000 };
static const char layers[] = "80q-60q-40q-1q";

/* What follows the features, if the rows are of several routes. */
static const double route_scales[INGOT_ROUTE_INPUTS] = {0.7, 0.7, 0.7, 0.5, 0.6, 0.7};

/* A yield strength counts for this much of a hardness. */
static const double yield_weight = 0.4;

typedef struct {
  size_t feature_count;
  bool has_routes;
} layout;

static void draw_route(const void *context, ingot_random *random, double *inputs) {
  const double as_cast = 0.45;
  const layout *l = context;
  if (!l->has_routes) return;
  const bool other = ingot_random_uniform(random) > as_cast;
  const ingot_route route =
      other ? (ingot_route)ingot_random_below(random, INGOT_ROUTE_COUNT) : INGOT_CAST;
  ingot_route_set_inputs(route, inputs + l->feature_count);
}

static double output_of(double root) {
  const double least_root = 3;
  return pow(fmax(root, least_root), 2) / INGOT_HARDNESS_UNIT;
}

static ingot_status list_samples(const ingot_hardness_study *study, layout *l, ingot_arena *arena,
                                 ingot_distillation *d, ingot_folds *folds, ingot_error *error) {
  const ingot_labelled *yields = study->yields;
  const size_t own = study->alloys->count;
  double *targets;
  double *weights;
  ingot_conditions *conditions;
  INGOT_TRY(ingot_specimens_join(study->alloys, yields ? &yields->alloys : &(ingot_batch){0}, arena,
                                 &d->alloys, error));
  INGOT_TRY(
      ingot_specimens_extend_folds(&d->alloys, study->validation->folds, arena, folds, error));
  INGOT_ALLOCATE(arena, targets, d->alloys.count);
  INGOT_ALLOCATE(arena, weights, d->alloys.count);
  INGOT_ALLOCATE(arena, conditions, d->alloys.count);
  for (size_t i = 0; i < own; i++) {
    conditions[i].route = study->routes[i];
    targets[i] = sqrt(study->hv[i]);
    weights[i] = 1;
  }
  for (size_t i = own; yields && i < d->alloys.count; i++) {
    conditions[i] = ingot_specimen_conditions(yields, i - own);
    targets[i] = sqrt(yields->numbers[INGOT_SPECIMEN_VALUE][i - own] / INGOT_MPA_PER_HV);
    weights[i] = yield_weight;
  }
  for (size_t i = 0; i < d->alloys.count; i++)
    l->has_routes |= conditions[i].route != conditions[0].route;
  INGOT_TRY(ingot_features_matrix(d->features, &d->alloys, l->has_routes ? INGOT_ROUTE_INPUTS : 0,
                                  arena, &d->inputs, error));
  for (size_t i = 0; l->has_routes && i < d->alloys.count; i++)
    ingot_route_set_inputs(conditions[i].route, ingot_matrix_row(d->inputs, i) + l->feature_count);
  d->targets = targets;
  d->weights = weights;
  d->conditions = conditions;
  return INGOT_OK;
}

/* A route's input is 1 or 0, so its weights can join the first layer's biases. That leaves networks
 * of the features alone, whose parameters are moved up in place. */
static ingot_status absorb_routes(ingot_hardness_study *study, ingot_error *error) {
  const ingot_ensemble ensemble = study->model->ensemble;
  const size_t features = study->model->inputs.count;
  const size_t inputs = features + INGOT_ROUTE_INPUTS;
  const size_t width = (size_t)ensemble.members->network.widths[1];
  INGOT_ALLOCATE(&study->model->arena, study->biases, INGOT_ROUTE_COUNT * ensemble.count * width);
  for (size_t m = 0; m < ensemble.count; m++) {
    ingot_network *network = &ensemble.members[m].network;
    float *p = network->parameters;
    const size_t rest = ingot_network_parameter_count(network) - width * inputs;
    for (size_t r = 0; r < INGOT_ROUTE_COUNT; r++)
      for (size_t unit = 0; unit < width; unit++)
        study->biases[(r * ensemble.count + m) * width + unit] =
            p[width * inputs + unit] +
            (r < INGOT_ROUTE_INPUTS ? p[unit * inputs + features + r] : 0);
    for (size_t unit = 0; unit < width; unit++)
      memmove(p + unit * features, p + unit * inputs, features * sizeof *p);
    memmove(p + width * features, p + width * inputs, rest * sizeof *p);
    network->widths[0] = (int)features;
  }
  return INGOT_OK;
}

ingot_status ingot_hardness_fit_blend(ingot_hardness_study *study, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  MPI_Comm comm = study->training->comm;
  ingot_hardness_model *model = study->model;
  ingot_hardness_validation *validation = study->validation;
  const size_t count = study->alloys->count;
  layout l = {.feature_count = model->inputs.count};
  ingot_distillation d = {.features = &model->inputs,
                          .condition_scales = route_scales,
                          .main_count = count,
                          .draw_conditions = draw_route,
                          .context = &l,
                          .output_of = output_of,
                          .layers = layers,
                          .network_count = NETWORKS,
                          .composition_count = COMPOSITIONS,
                          .steps = STEPS,
                          .effort = study->settings->effort,
                          .seed = study->settings->seed};
  ingot_folds folds = {0};
  ingot_distilled distilled;
  INGOT_TRY(ingot_agree(comm, list_samples(study, &l, &scratch, &d, &folds, error), error));
  INGOT_TRY(ingot_distil(study->training, &d, folds, NULL, &model->arena, &distilled, error));

  model->ensemble = distilled.ensemble;
  for (size_t i = 0; i < INGOT_DISTIL_PREDICTORS * count; i++)
    distilled.held_out[i] *= INGOT_HARDNESS_UNIT;
  memcpy(validation->held_out.values, distilled.held_out + INGOT_DISTILLED * count,
         count * sizeof(double));
  for (size_t p = 0; p < INGOT_DISTILLED; p++)
    validation->rivals[validation->rival_count++] = (ingot_hardness_rival){
        .name = ingot_committee_names[p], .hv = distilled.held_out + p * count};
  return l.has_routes ? ingot_agree(comm, absorb_routes(study, error), error) : INGOT_OK;
}
