/* What a learned model reads of a composition: descriptors, atomic fractions and the amounts of
 * non-metals (docs/theory/descriptors.md).
 *
 * In the revised variant the descriptors and the fractions are those of the metals alone, so that a
 * trace of carbon or oxygen changes nothing but the amount of non-metals. */
#pragma once

#include "chem/descriptors.h"

/* These continue the numbers of ingot_descriptor. */
enum {
  INGOT_FEATURE_CARBON_LIKE = INGOT_ALL_DESCRIPTORS, /* the fraction of B, C and P */
  INGOT_FEATURE_OXYGEN_LIKE,                         /* of H, N, O and S */
  INGOT_FEATURE_FIRST_FRACTION,                      /* plus an atomic number */
  INGOT_FEATURE_COUNT = INGOT_FEATURE_FIRST_FRACTION + INGOT_ELEMENT_COUNT
};

/* A choice of distinct features. */
typedef struct {
  ingot_descriptor_variant variant;
  size_t count;
  int list[INGOT_FEATURE_COUNT];
} ingot_features;

typedef struct {
  char text[24];
} ingot_feature_name;

/* Such as "VEC" or "x_Al". The revised variant says rho_elements_avg for density_avg, which could
 * be taken for the alloy's density. */
ingot_feature_name ingot_feature_name_of(ingot_descriptor_variant variant, int feature);

/* The feature with exactly that name, or -1. */
int ingot_feature_find(ingot_descriptor_variant variant, const char *name);

/* The features numbered below `end`, but for H_avg, whose table mixes units, and Senkov_param,
 * which has poles. */
ingot_features ingot_features_sound(ingot_descriptor_variant variant, int end);

/* The sound descriptors and the non-metals of the revised variant, and the fraction of each metal
 * that at least `least_alloys` of these alloys hold. */
ingot_features ingot_features_for(const ingot_batch *alloys, size_t least_alloys);

/* The place of a feature in the choice, or -1. */
int ingot_features_place(const ingot_features *features, int feature);

/* The change that counts as large in a fraction, or 0 for a descriptor, whose scale is that of the
 * data. All metals share one, or a trace of a rare one would outweigh any other change. */
double ingot_feature_scale(int feature);

/* What is worked out once for some features over one list of elements. It lives in `arena`. */
typedef struct ingot_feature_plan ingot_feature_plan;

ingot_status ingot_feature_plan_create(const ingot_features *features, int element_count,
                                       const int *elements, ingot_arena *arena,
                                       const ingot_feature_plan **plan, ingot_error *error);

size_t ingot_feature_plan_count(const ingot_feature_plan *plan);

/* Fills values[feature of the plan] from fractions over the plan's elements. Where an element lacks
 * data, at least one value is NaN. */
void ingot_features_evaluate(const ingot_feature_plan *plan, const double *fractions,
                             double *values);

/* Sets lacks[atomic number] for each of the plan's elements that no alloy can hold for want of
 * data. */
void ingot_features_find_lacks(const ingot_feature_plan *plan, const int *elements, bool *lacks);

/* Refuses a composition that would have a NaN, and says why. */
ingot_status ingot_features_check(const ingot_feature_plan *plan, const double *fractions,
                                  ingot_error *error);
