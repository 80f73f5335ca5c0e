/* Learning from a laboratory's own results (docs/theory/laboratory.md): a Gaussian process on a
 * model's errors, or on the values themselves where there is no model. */
#pragma once

#include "chem/features.h"
#include "learn/averaged_process.h"
#include "supervised/validation.h"

enum { INGOT_CORRECTION_LEAST_ROWS = 3, INGOT_CORRECTION_MOST_ROWS = INGOT_AVERAGED_MOST_SAMPLES };

/* Specimens, each with an alloy and conditions. */
typedef struct {
  ingot_batch alloys;
  size_t rows_per_alloy; /* consecutive ones */
  ingot_matrix
      conditions; /* a row for each specimen, scaled so that errors 1 apart are unrelated */
  ingot_predictions predictions; /* `in_domain` may be NULL, and `distances` is not used */
} ingot_correction_rows;

typedef struct {
  enum { INGOT_OF_ERRORS, INGOT_OF_VALUES, INGOT_OF_LOGARITHMS } kind;
  double centre, scale; /* of the values or their logarithms; of errors, their usual size */
  int element_count;
  const int *elements; /* of the measured alloys */
  ingot_averaged_process process;

  /* Mean absolute errors: of the model, or without one of the other rows' mean; and with the
   * correction, of each row as predicted from the others. */
  double error_before, error_after;
} ingot_correction;

/* From the model's predictions for the measured specimens, which must be positive; without a model
 * `predictions.values` is NULL. It borrows the list of elements. */
ingot_status ingot_correction_fit(const ingot_correction_rows *rows, const double *measured,
                                  ingot_arena *arena, ingot_correction *correction,
                                  ingot_error *error);

/* Corrects the predictions and their intervals, or without a model fills them in. A specimen close
 * to a measured one comes inside the domain. */
ingot_status ingot_correction_apply(const ingot_correction *correction,
                                    const ingot_correction_rows *rows, ingot_error *error);

/* Roughly, for one specimen. */
double ingot_correction_seconds(const ingot_correction *correction);
