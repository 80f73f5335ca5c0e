/* Miedema's enthalpies of a 50:50 binary (docs/theory/descriptors.md). */
#pragma once

#include "chem/variants.h"

/* kJ/mol; NaN where an element lacks data. */
typedef struct {
  double chemical, elastic;
} ingot_pair_enthalpy;

ingot_pair_enthalpy ingot_miedema_pair(ingot_descriptor_variant variant, int a, int b);
