/* The magnetic states worth starting from, and the name of the one that came out. */
#pragma once

#include "physics/kkr/kkr.h"

typedef enum {
  INGOT_STUDY_ORDER_NONE,
  INGOT_STUDY_ORDER_FERRO,
  INGOT_STUDY_ORDER_FERRI,
  INGOT_STUDY_ORDER_ANTIFERRO,
  INGOT_STUDY_ORDER_DLM
} ingot_study_magnetic_order;

/* "none", "fm", "ferri", "afm" or "dlm". */
const char *ingot_study_magnetic_order_name(ingot_study_magnetic_order order);
ingot_study_magnetic_order ingot_study_magnetic_order_of(const ingot_kkr_alloy *alloy,
                                                         const ingot_kkr_result *result);

typedef enum {
  INGOT_STUDY_START_NONE,
  INGOT_STUDY_START_USUAL, /* Fe, Co and Ni up; the 3d metals before them and the f metals opposed
                            */
  INGOT_STUDY_START_PARALLEL,
  INGOT_STUDY_START_MN_PARALLEL, /* the usual one, with Mn turned over */
  INGOT_STUDY_START_STAGGERED,   /* opposed on alternate sublattices */
  INGOT_STUDY_START_DLM,
  INGOT_STUDY_START_COUNT
} ingot_study_magnetic_start;

const char *ingot_study_magnetic_start_name(ingot_study_magnetic_start start);

/* The start that is tried first for that kind of state. */
static inline ingot_study_magnetic_start ingot_study_magnetic_start_for(ingot_kkr_spin spin) {
  if (spin == INGOT_KKR_NONMAGNETIC) return INGOT_STUDY_START_NONE;
  return spin == INGOT_KKR_DLM ? INGOT_STUDY_START_DLM : INGOT_STUDY_START_USUAL;
}

/* Sets the alloy's spin and starting moments. */
void ingot_study_magnetic_start_apply(ingot_study_magnetic_start start, ingot_kkr_alloy *alloy);

/* Makes a result's moments the alloy's starting moments. */
void ingot_study_moments_adopt(const ingot_kkr_result *result, ingot_kkr_alloy *alloy);

/* Whether some moment is turned over against the others, between two results of one alloy. */
bool ingot_study_moments_differ(const ingot_kkr_alloy *alloy, const ingot_kkr_result *one,
                                const ingot_kkr_result *other);

/* Whether some element is known to carry a moment of its own in metals. */
bool ingot_study_alloy_has_local_moments(const ingot_kkr_alloy *alloy);

/* The share of all sites that such elements hold. */
double ingot_study_local_moment_share(const ingot_kkr_alloy *alloy);

/* Whether two starts of one alloy are the same, or differ by turning every moment over. */
bool ingot_study_magnetic_starts_alike(const ingot_kkr_alloy *one, const ingot_kkr_alloy *other);
