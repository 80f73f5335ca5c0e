/* The 96 descriptors of Vazquez et al., npj Comput. Mater. (2023), doi:10.1038/s41524-023-01021-8,
 * as docs/theory/phases.md reconstructs them, and one more that the paper only draws. */
#pragma once

#include "base/arena.h"
#include "chem/composition.h"

/* First the means of the properties, then their harmonic means, then their mean differences. */
enum {
  INGOT_PHASES_PROPERTY_COUNT = 30,
  INGOT_PHASES_SIZE_DIFFERENCE = 3 * INGOT_PHASES_PROPERTY_COUNT,
  INGOT_PHASES_ENTROPY,
  INGOT_PHASES_ENTHALPY,
  INGOT_PHASES_ENTHALPY_SPREAD,
  INGOT_PHASES_MODULUS,
  INGOT_PHASES_MODULUS_SPREAD,
  INGOT_PHASES_PAPER_COUNT,
  INGOT_PHASES_NEGATIVITY_SPREAD = INGOT_PHASES_PAPER_COUNT,
  INGOT_PHASES_DESCRIPTOR_COUNT
};

typedef struct {
  char text[48];
} ingot_phases_name;

/* Such as "polarizability_avg" or "H_mix". */
ingot_phases_name ingot_phases_descriptor_name(int descriptor);
ingot_phases_name ingot_phases_descriptor_label(int descriptor); /* in words */
const char *ingot_phases_descriptor_unit(int descriptor);

/* What is worked out once for one list of elements. It lives in `arena`. */
typedef struct ingot_phases_plan ingot_phases_plan;

ingot_status ingot_phases_plan_create(int element_count, const int *elements, ingot_arena *arena,
                                      const ingot_phases_plan **plan, ingot_error *error);

/* A value is NaN if an element that is present lacks what it needs. */
void ingot_phases_describe(const ingot_phases_plan *plan, const double *fractions,
                           double values[INGOT_PHASES_DESCRIPTOR_COUNT]);

/* Refuses a composition that has such an element, and names it. */
ingot_status ingot_phases_plan_check(const ingot_phases_plan *plan, const double *fractions,
                                     ingot_error *error);
