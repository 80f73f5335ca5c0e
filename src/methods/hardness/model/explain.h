/* Why an alloy is harder or softer than a base: each input's contribution, the integral of
 * dHV/dF dF along a line (Beniwal et al., npj Comput. Mater. 8, 153 (2022), equations 1 to 3).
 * The contributions sum to the difference in hardness because they are converged; they are never
 * rescaled to do so. */
#pragma once

#include "methods/hardness/model/model.h"

typedef struct {
  double base; /* HV */
  double contributions[INGOT_FEATURE_COUNT];
} ingot_hardness_explanation;

/* Along the straight line in composition from the first of the two `ends` to the second. `plan` is
 * for the model's inputs and their elements. */
ingot_status ingot_hardness_explain_path(const ingot_hardness_model *model,
                                         const ingot_feature_plan *plan, const ingot_batch *ends,
                                         ingot_hardness_explanation *explanation,
                                         ingot_error *error);

/* Along the straight line in inputs from the model's base. */
ingot_status ingot_hardness_explain_inputs(const ingot_hardness_model *model, const double *inputs,
                                           ingot_hardness_explanation *explanation,
                                           ingot_error *error);
