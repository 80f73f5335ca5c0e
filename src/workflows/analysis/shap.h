/* SHAP values of drawn alloys, and their picture. */
#pragma once

#include "workflows/analysis/explained.h"

typedef struct {
  ingot_analysis_explained model;
  ingot_analysis_draw draw;
  ingot_matrix features;
  size_t shown_count, shown[INGOT_EXPLAINED_MOST_OUTPUTS]; /* outputs of the model */
  const char *titles[INGOT_EXPLAINED_MOST_OUTPUTS];        /* of those, in words */
  size_t top;                                              /* features to list and draw */

  double *values;      /* [alloy][feature][output] */
  double *predictions; /* [alloy][output] */
  double bases[INGOT_EXPLAINED_MOST_OUTPUTS];
  double *sizes; /* [shown output, and then their sum][feature]: the mean absolute value */
} ingot_analysis_shap;

static inline double ingot_analysis_shap_value(const ingot_analysis_shap *shap, size_t alloy,
                                               size_t feature, size_t output) {
  return shap->values[(alloy * shap->model.names.feature_count + feature) *
                          shap->model.names.output_count +
                      output];
}

/* Bars of the mean sizes, and for each output a swarm of the values. */
ingot_status ingot_analysis_shap_draw(const ingot_analysis_shap *shap, ingot_figure *figure,
                                      ingot_error *error);
