/* The element table (docs/theory/descriptors.md gives its sources). */
#pragma once

#include "chem/composition.h"

#include <stdbool.h>

/* Atomic numbers. */
// clang-format off
enum {
  INGOT_Z_H = 1,
  INGOT_Z_HE, INGOT_Z_LI, INGOT_Z_BE, INGOT_Z_B, INGOT_Z_C, INGOT_Z_N, INGOT_Z_O,
  INGOT_Z_F, INGOT_Z_NE, INGOT_Z_NA, INGOT_Z_MG, INGOT_Z_AL, INGOT_Z_SI, INGOT_Z_P, INGOT_Z_S,
  INGOT_Z_CL, INGOT_Z_AR, INGOT_Z_K, INGOT_Z_CA, INGOT_Z_SC, INGOT_Z_TI, INGOT_Z_V, INGOT_Z_CR,
  INGOT_Z_MN, INGOT_Z_FE, INGOT_Z_CO, INGOT_Z_NI, INGOT_Z_CU, INGOT_Z_ZN, INGOT_Z_GA, INGOT_Z_GE,
  INGOT_Z_AS, INGOT_Z_SE, INGOT_Z_BR, INGOT_Z_KR, INGOT_Z_RB, INGOT_Z_SR, INGOT_Z_Y, INGOT_Z_ZR,
  INGOT_Z_NB, INGOT_Z_MO, INGOT_Z_TC, INGOT_Z_RU, INGOT_Z_RH, INGOT_Z_PD, INGOT_Z_AG, INGOT_Z_CD,
  INGOT_Z_IN, INGOT_Z_SN, INGOT_Z_SB, INGOT_Z_TE, INGOT_Z_I, INGOT_Z_XE, INGOT_Z_CS, INGOT_Z_BA,
  INGOT_Z_LA, INGOT_Z_CE, INGOT_Z_PR, INGOT_Z_ND, INGOT_Z_PM, INGOT_Z_SM, INGOT_Z_EU, INGOT_Z_GD,
  INGOT_Z_TB, INGOT_Z_DY, INGOT_Z_HO, INGOT_Z_ER, INGOT_Z_TM, INGOT_Z_YB, INGOT_Z_LU, INGOT_Z_HF,
  INGOT_Z_TA, INGOT_Z_W, INGOT_Z_RE, INGOT_Z_OS, INGOT_Z_IR, INGOT_Z_PT, INGOT_Z_AU, INGOT_Z_HG,
  INGOT_Z_TL, INGOT_Z_PB, INGOT_Z_BI, INGOT_Z_PO, INGOT_Z_AT, INGOT_Z_RN, INGOT_Z_FR, INGOT_Z_RA,
  INGOT_Z_AC, INGOT_Z_TH, INGOT_Z_PA, INGOT_Z_U, INGOT_Z_NP, INGOT_Z_PU
};
// clang-format on

typedef enum {
  INGOT_ATOMIC_WEIGHT,    /* g/mol; known for every element, and 0 for a vacancy */
  INGOT_VALENCE,          /* electrons, as counted for VEC */
  INGOT_METALLIC_RADIUS,  /* angstrom */
  INGOT_COVALENT_RADIUS,  /* angstrom */
  INGOT_DENSITY,          /* g/cm3 */
  INGOT_MELTING_POINT,    /* K */
  INGOT_COHESIVE_ENERGY,  /* eV/atom */
  INGOT_ALLEN_NEGATIVITY, /* electronegativity, in Pauling units */
  INGOT_YOUNG_MODULUS,    /* GPa */
  INGOT_SHEAR_MODULUS,    /* GPa */
  INGOT_BULK_MODULUS,     /* GPa */
  INGOT_COMPRESSIBILITY,  /* 1/GPa */
  INGOT_ELEMENT_HARDNESS, /* in mixed units; kept for the published descriptors */
  INGOT_MIEDEMA_VOLUME,   /* cm3/mol, in the metallic state */
  INGOT_MIEDEMA_PHI,      /* V */
  INGOT_MIEDEMA_DENSITY,  /* electron density at the cell boundary, in density units */
  INGOT_MIEDEMA_R,        /* hybridisation factor, V */
  INGOT_MIEDEMA_CLASS,    /* 1 for a transition metal in Miedema's sense, else 0 */
  INGOT_PROPERTY_COUNT
} ingot_property;

/* "Va" for a vacancy. */
const char *ingot_element_symbol(int z);

/* The element with that symbol, or -1. A vacancy is always spelt Va. */
int ingot_element_find(const char *symbol);
int ingot_element_find_any_case(const char *symbol);

/* NaN where the table has no value. */
double ingot_element_property(int z, ingot_property property);

/* Whether it is H, B, C, N, O, P or S: one that sits between the metal atoms or leaves them as a
 * compound, so that rules for substitutional solutions do not hold for it. */
bool ingot_element_is_nonmetal(int z);

/* In words, for messages: "shear modulus". */
const char *ingot_property_name(ingot_property property);
