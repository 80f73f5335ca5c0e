#include "methods/hardness/model/model.h"

#include <math.h>
#include <string.h>

void ingot_hardness_model_free(ingot_hardness_model *model) {
  ingot_notes_free(&model->notes);
  ingot_arena_free(&model->arena);
  *model = (ingot_hardness_model){0};
}

ingot_hardness_model ingot_hardness_model_for(const ingot_hardness_model *model,
                                              ingot_route route) {
  ingot_hardness_model other = *model;
  other.route = route;
  other.ensemble = model->ensembles[route];
  return other;
}

ingot_status ingot_hardness_model_set_routes(ingot_hardness_model *model, const float *biases,
                                             ingot_error *error) {
  model->route = ingot_route_usual(&model->routes);
  model->ensembles[model->route] = model->ensemble;
  for (int r = 0; biases && r < INGOT_ROUTE_COUNT; r++) {
    ingot_ensemble *own = &model->ensembles[r];
    own->count = model->ensemble.count;
    INGOT_ALLOCATE(&model->arena, own->members, own->count);
    for (size_t m = 0; m < own->count; m++) {
      own->members[m] = model->ensemble.members[m];
      ingot_network *network = &own->members[m].network;
      const size_t size = ingot_network_parameter_count(network);
      const size_t width = (size_t)network->widths[1];
      INGOT_ALLOCATE(&model->arena, network->parameters, size);
      memcpy(network->parameters, model->ensemble.members[m].network.parameters,
             size * sizeof(float));
      memcpy(network->parameters + width * network->widths[0], biases, width * sizeof *biases);
      biases += width;
    }
  }
  model->ensemble = model->ensembles[model->route];
  return INGOT_OK;
}

/* Only the smooth networks of the default recipe are sure to pass a NaN on. */
static bool swallows_nan(ingot_ensemble ensemble) {
  for (size_t m = 0; m < ensemble.count; m++)
    for (int layer = 0; layer < ensemble.members[m].network.layer_count; layer++)
      if (ensemble.members[m].network.activations[layer] != INGOT_SQUAREPLUS) return true;
  return false;
}

ingot_status ingot_hardness_from_inputs(ingot_ensemble ensemble, ingot_matrix inputs, double *hv,
                                        double *gradients, ingot_error *error) {
  INGOT_TRY(ingot_ensemble_predict(ensemble, ingot_simd_best(), inputs, hv, gradients, error));
  const bool checks = swallows_nan(ensemble);
  for (size_t i = 0; i < inputs.rows; i++)
    hv[i] = checks && !ingot_matrix_row_is_finite(inputs, i) ? NAN : hv[i] * INGOT_HARDNESS_UNIT;
  for (size_t i = 0; gradients && i < inputs.rows * inputs.columns; i++)
    gradients[i] *= INGOT_HARDNESS_UNIT;
  return INGOT_OK;
}

ingot_status ingot_hardness_predict(const ingot_hardness_model *model, const ingot_batch *alloys,
                                    ingot_matrix inputs, ingot_predictions predictions,
                                    ingot_error *error) {
  INGOT_TRY(ingot_hardness_from_inputs(model->ensemble, inputs, predictions.values, NULL, error));
  INGOT_TRY(ingot_neighbours_distances(&model->neighbours, ingot_simd_best(), inputs,
                                       predictions.distances, error));
  for (size_t i = 0; i < inputs.rows; i++)
    ingot_route_judge(&model->trust, &model->routes, model->route, 1, alloys, i, predictions, i);
  return INGOT_OK;
}

ingot_status ingot_hardness_predict_routes(const ingot_hardness_model *model,
                                           const ingot_batch *alloys, const ingot_route *routes,
                                           ingot_matrix inputs, ingot_predictions predictions,
                                           ingot_error *error) {
  if (!ingot_hardness_model_has_routes(model))
    return ingot_hardness_predict(model, alloys, inputs, predictions, error);
  INGOT_SCRATCH(scratch);
  size_t *rows;
  double *hv;
  INGOT_ALLOCATE(&scratch, rows, inputs.rows);
  INGOT_ALLOCATE(&scratch, hv, inputs.rows);
  for (int r = 0; r < INGOT_ROUTE_COUNT; r++) {
    size_t count = 0;
    ingot_matrix own;
    for (size_t i = 0; i < inputs.rows; i++)
      if ((int)routes[i] == r) rows[count++] = i;
    INGOT_TRY(ingot_matrix_select(inputs, (ingot_subset){.count = count, .indices = rows},
                                  (ingot_subset){.count = inputs.columns}, &scratch, &own, error));
    INGOT_TRY(ingot_hardness_from_inputs(model->ensembles[r], own, hv, NULL, error));
    for (size_t i = 0; i < count; i++) predictions.values[rows[i]] = hv[i];
  }
  INGOT_TRY(ingot_neighbours_distances(&model->neighbours, ingot_simd_best(), inputs,
                                       predictions.distances, error));
  for (size_t i = 0; i < inputs.rows; i++)
    ingot_route_judge(&model->trust, &model->routes, routes[i], 1, alloys, i, predictions, i);
  return INGOT_OK;
}
