#include "methods/hardness/model/recipes.h"

#include "learn/scores.h"

ingot_hardness_settings ingot_hardness_recipe_settings(ingot_hardness_recipe recipe) {
  const bool published = recipe != INGOT_HARDNESS_RECIPE_DEFAULT;
  return (ingot_hardness_settings){.recipe = recipe,
                                   .by_system = !published,
                                   .fold_count = published ? 5 : 10,
                                   .seed = 1,
                                   .effort = 1};
}

ingot_features ingot_hardness_recipe_inputs(ingot_hardness_recipe recipe,
                                            const ingot_batch *alloys) {
  if (recipe == INGOT_HARDNESS_RECIPE_PAPER) return ingot_hardness_published_inputs();
  if (recipe == INGOT_HARDNESS_RECIPE_SELECT)
    return ingot_features_sound(INGOT_DESCRIPTORS_CORRECTED, INGOT_DESCRIPTOR_COUNT);
  /* In a large table, a few rows cannot show what a metal does beyond its descriptors. */
  const size_t rows_a_holder = 250;
  return ingot_features_for(alloys, 1 + alloys->count / rows_a_holder);
}

/* A network whose ReLUs have died predicts a constant. As in the paper, it starts again; only its
 * error on its own training rows decides that. */
ingot_status ingot_hardness_fit_network(ingot_network *network, ingot_matrix inputs,
                                        ingot_scaling_kind scaling_kind, const double *hv,
                                        const ingot_fit_schedule *schedule, ingot_random *random,
                                        ingot_error *error) {
  enum { MOST_STARTS = 5 };
  INGOT_SCRATCH(scratch);
  ingot_scaling scaling;
  ingot_matrix targets;
  INGOT_TRY(ingot_scaling_fit(inputs, scaling_kind, &scratch, &scaling, error));
  ingot_scaling_apply(scaling, inputs);
  INGOT_TRY(ingot_matrix_create(&scratch, inputs.rows, 1, &targets, error));
  const double mean = ingot_mean(inputs.rows, hv) / INGOT_HARDNESS_UNIT;
  double constant_loss = 0;
  double loss = INFINITY;
  for (size_t i = 0; i < inputs.rows; i++) {
    targets.values[i] = hv[i] / INGOT_HARDNESS_UNIT;
    constant_loss += fabs(targets.values[i] - mean) / (double)inputs.rows;
  }
  for (int start = 0; start < MOST_STARTS && loss > .75 * constant_loss; start++) {
    ingot_network_randomize(network, random);
    network->parameters[ingot_network_parameter_count(network) - 1] = (float)mean;
    INGOT_TRY(ingot_network_fit(network, inputs, targets, NULL, schedule, random, &loss, error));
  }
  ingot_network_absorb_scaling(network, scaling.offsets, scaling.scales);
  return INGOT_OK;
}
