/* The columns of `ingot sro`, and the rows of one solved alloy. */
#pragma once

#include "methods/sro/arrays.h"
#include "run/method.h"

extern const ingot_column ingot_sro_columns[];

/* `labelled` adds a column that names both the lattice and the temperature. */
ingot_status ingot_sro_add_columns(const ingot_space *space, bool monte_carlo, bool rivals,
                                   bool labelled, ingot_evaluator *evaluator, ingot_error *error);

ingot_sro_subject ingot_sro_subject_of(const ingot_batch *batch, const ingot_order_lattice *lattice,
                                       const ingot_response_alloy *alloy);

/* Collective. Adds a row for each temperature. */
ingot_status ingot_sro_add_rows(const ingot_sro_subject *subject, const double *temperatures,
                                size_t count, const ingot_work *work, ingot_rows *rows,
                                ingot_error *error);
