/* A model of Vickers hardness (docs/theory/hardness.md): the mean of some networks, with the domain
 * in which it was tested and a calibrated interval. */
#pragma once

#include "supervised/inputs.h"
#include "supervised/route.h"

/* The HV that a network's output of 1 stands for. */
#define INGOT_HARDNESS_UNIT 100.0

/* A zeroed model is empty. */
typedef struct {
  ingot_features inputs;
  ingot_route route;       /* that it predicts */
  ingot_ensemble ensemble; /* of that route; reads the inputs unscaled */

  /* Each route's networks. They differ only in their first layers' biases. A model of one route has
   * none for the others. */
  ingot_ensemble ensembles[INGOT_ROUTE_COUNT];
  ingot_route_trust routes;

  ingot_neighbours neighbours;
  ingot_trust trust;
  double *base; /* the inputs nearest the training mean at which the hardness is its mean too */
  ingot_notes notes; /* how it was made and how it scored */
  ingot_arena arena;
} ingot_hardness_model;

void ingot_hardness_model_free(ingot_hardness_model *model);

#define INGOT_HARDNESS_MODEL(name)                                                                 \
  INGOT_SCOPED(ingot_hardness_model_free) ingot_hardness_model name = {0}

extern const ingot_model_format ingot_hardness_format;

static inline bool ingot_hardness_model_has_routes(const ingot_hardness_model *model) {
  return model->ensembles[INGOT_CAST].count > 0 && model->ensembles[INGOT_ROUTE_UNKNOWN].count > 0;
}

/* The model for another route, which borrows from this one. It has no networks if that has none. */
ingot_hardness_model ingot_hardness_model_for(const ingot_hardness_model *model, ingot_route route);

/* Sets the route and the ensemble to the usual ones, once `routes` is known. With `biases`, which
 * are [route][network][unit of its first layer], each route gets a copy of the networks that has
 * them. */
ingot_status ingot_hardness_model_set_routes(ingot_hardness_model *model, const float *biases,
                                             ingot_error *error);

/* The hardness in HV at any rows of inputs, whether or not an alloy has them, and unless
 * `gradients` is NULL its derivatives, shaped like `inputs`. */
ingot_status ingot_hardness_from_inputs(ingot_ensemble ensemble, ingot_matrix inputs, double *hv,
                                        double *gradients, ingot_error *error);

/* `inputs` are the model's, of those alloys. An alloy's predictions are NaN where an input is, or
 * where the networks give no positive hardness. */
ingot_status ingot_hardness_predict(const ingot_hardness_model *model, const ingot_batch *alloys,
                                    ingot_matrix inputs, ingot_predictions predictions,
                                    ingot_error *error);

/* The same with a route for each alloy. A model of one route gives that one's values for all. */
ingot_status ingot_hardness_predict_routes(const ingot_hardness_model *model,
                                           const ingot_batch *alloys, const ingot_route *routes,
                                           ingot_matrix inputs, ingot_predictions predictions,
                                           ingot_error *error);
