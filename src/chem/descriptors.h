/* Descriptors of a composition (docs/theory/descriptors.md): the 22 of Beniwal et al., npj Comput.
 * Mater. 8, 153 (2022), and 16 more that stand for mechanisms of hardening. */
#pragma once

#include "base/arena.h"
#include "chem/variants.h"

/* The published ones come first, in their order. */
typedef enum {
  INGOT_R_DELTA,
  INGOT_S_CONFIG,
  INGOT_VEC,
  INGOT_R_COV_DELTA,
  INGOT_DENSITY_AVG,
  INGOT_TM_AVG,
  INGOT_E_AVG,
  INGOT_E_DELTA,
  INGOT_G_AVG,
  INGOT_G_DELTA,
  INGOT_K_AVG,
  INGOT_K_DELTA,
  INGOT_COMPRESS_AVG,
  INGOT_COMPRESS_DELTA,
  INGOT_EN_ALLEN_AVG,
  INGOT_H_AVG,
  INGOT_VM_DELTA,
  INGOT_E_COH_AVG,
  INGOT_E_COH_DELTA,
  INGOT_SENKOV_PARAM,
  INGOT_H_CHEM,
  INGOT_H_EL,
  INGOT_DESCRIPTOR_COUNT,
  INGOT_SS_VOLUME = INGOT_DESCRIPTOR_COUNT,
  INGOT_SS_RADIUS,
  INGOT_PUGH_RATIO,
  INGOT_E_COH_DENSITY,
  INGOT_VM_AVG,
  INGOT_PHI_AVG,
  INGOT_SP_SHARE,
  INGOT_D_BONDING,
  INGOT_TM_DELTA,
  INGOT_VEC_SPREAD,
  INGOT_EN_ALLEN_SPREAD,
  INGOT_PHI_SPREAD,
  INGOT_N_WS_SPREAD,
  INGOT_H_ATTRACT,
  INGOT_H_REPEL,
  INGOT_H_RMS,
  INGOT_ALL_DESCRIPTORS
} ingot_descriptor;

/* The published name, such as "R_delta"; what it is, in words; its unit, "1" for a pure number. */
const char *ingot_descriptor_name(ingot_descriptor descriptor);
const char *ingot_descriptor_label(ingot_descriptor descriptor);
const char *ingot_descriptor_unit(ingot_descriptor descriptor);

/* What can be worked out once for some descriptors over one list of distinct elements. */
typedef struct ingot_descriptor_plan ingot_descriptor_plan;

/* The plan lives in `arena` and copies both lists. With `descriptors` NULL it has the first
 * `descriptor_count`. Elements that lack data are allowed. */
ingot_status ingot_descriptor_plan_create(ingot_descriptor_variant variant, int element_count,
                                          const int *elements, int descriptor_count,
                                          const ingot_descriptor *descriptors, ingot_arena *arena,
                                          const ingot_descriptor_plan **plan, ingot_error *error);

/* Fills values[composition][descriptor of the plan] for a batch over the plan's elements. A value
 * is NaN if an element that is present lacks a property that it needs, or if the fractions are NaN;
 * Senkov_param is also NaN where H_chem is zero. Values depend, to the last bit, neither on the
 * batch nor on the order of the elements nor on absent ones. */
void ingot_descriptors_evaluate(const ingot_descriptor_plan *plan, const ingot_batch *batch,
                                double *values);

/* INGOT_BAD_INPUT, naming the elements and what they lack, if missing data leave one of the plan's
 * descriptors without a value at these fractions. Call it where a value is NaN. */
ingot_status ingot_descriptors_check(const ingot_descriptor_plan *plan, const double *fractions,
                                     ingot_error *error);

/* The packing parameter gamma of Wang et al., Scripta Mater. 94, 28 (2015): the solid angle of the
 * smallest atom present over that of the largest, as seen among atoms of the mean radius. */
double ingot_packing_gamma(int count, const double *radii, const double *fractions);
