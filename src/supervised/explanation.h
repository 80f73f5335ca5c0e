/* A learned model as a function of named features, which is all that `ingot analyze shap` needs. */
#pragma once

#include "base/table.h"
#include "chem/composition.h"
#include "supervised/model_file.h"

enum { INGOT_EXPLAINED_MOST_OUTPUTS = 40 };

typedef struct {
  size_t feature_count, output_count;
  const char **features, **labels; /* the names of the features, and the same in words */
  const char *const *outputs;
  const char *unit;   /* of the outputs */
  const char *remark; /* on what the features mean; may be NULL */
  size_t usual_count; /* of alloys: about as many as take a minute at most; 0 for 5,000 */
} ingot_explained_names;

typedef struct ingot_explanation {
  const ingot_model_format *format;
  const char *descriptor_set; /* of `ingot describe`, that suits the method's results */

  /* Names the features and outputs of a loaded model. */
  ingot_status (*name)(const void *model, ingot_arena *arena, ingot_explained_names *names,
                       ingot_error *error);

  /* A row of features for each alloy. `rows` are the alloys' rows in the method's result. */
  ingot_status (*describe)(const void *model, const ingot_batch *alloys, const ingot_table *rows,
                           ingot_arena *arena, ingot_matrix *features, ingot_error *error);

  /* Fills outputs[row][output], from any features. It may overwrite them. */
  ingot_status (*predict)(const void *model, ingot_matrix features, double *outputs,
                          ingot_error *error);
} ingot_explanation;
