/* The arrays that go with a row of `ingot kkr` (docs/guide/kkr.md). */
#pragma once

#include "methods/kkr/request.h"

/* `eos` and `eos_fit`, as far as the search came. */
ingot_status ingot_kkr_attach_curve(const ingot_study_outcome *outcome, ingot_rows *rows,
                                    size_t row, ingot_error *error);

/* `species`. */
ingot_status ingot_kkr_attach_species(const ingot_study_outcome *outcome, ingot_rows *rows,
                                      size_t row, ingot_error *error);

/* Collective. `dos` and `dos_El`, from the outcome's state. */
ingot_status ingot_kkr_attach_dos(const ingot_study_outcome *outcome, const ingot_work *work,
                                  ingot_rows *rows, size_t row, ingot_error *error);

/* -1 if all moments are to be turned over, so that the net moment points up; else 1. */
double ingot_kkr_spin_sign(const ingot_study_outcome *outcome);
