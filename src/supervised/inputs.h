/* The features of chem/features.h as a model's inputs: their matrix, scales, names and domain. */
#pragma once

#include "chem/features.h"
#include "learn/folds.h"
#include "supervised/domain.h"

/* A row of features for each composition of a batch over the plan's elements. */
ingot_status ingot_features_tabulate(const ingot_feature_plan *plan, const ingot_batch *alloys,
                                     ingot_arena *arena, ingot_matrix *inputs, ingot_error *error);

/* A row for each alloy: its features, and room for `condition_count` more. */
ingot_status ingot_features_matrix(const ingot_features *features, const ingot_batch *alloys,
                                   size_t condition_count, ingot_arena *arena, ingot_matrix *inputs,
                                   ingot_error *error);

/* Centres each input on its mean in `rows`. A descriptor's scale is its standard deviation, a
 * fraction's is ingot_feature_scale, and the conditions after them have their own. */
ingot_status ingot_features_scale(const ingot_features *features, const double *condition_scales,
                                  ingot_matrix rows, ingot_arena *arena, ingot_scaling *scaling,
                                  ingot_error *error);

/* Makes the neighbours of all rows, and gives each row its distance from those outside its fold. */
ingot_status ingot_features_survey(const ingot_features *features, const double *condition_scales,
                                   ingot_matrix rows, ingot_folds folds, ingot_arena *arena,
                                   ingot_neighbours *neighbours, double *distances,
                                   ingot_error *error);

/* With room for `condition_count` more. */
ingot_status ingot_features_names(const ingot_features *features, size_t condition_count,
                                  ingot_arena *arena, const char ***names, ingot_error *error);

/* The same in words. */
ingot_status ingot_features_labels(const ingot_features *features, size_t condition_count,
                                   ingot_arena *arena, const char ***labels, ingot_error *error);

/* As an attribute of a model file, which is a note once that is read. */
ingot_status ingot_features_write(const ingot_features *features, hid_t file, const char *name,
                                  ingot_error *error);
ingot_status ingot_features_read(const ingot_notes *notes, const char *name,
                                 ingot_descriptor_variant variant, ingot_features *features,
                                 ingot_error *error);
