/* Element properties for composition descriptors, selected from A. O. Oliynyk's table as published
 * with Wang et al., Chem. Mater. 32, 4954 (2020) (MIT licence). It covers the non-metals too, and
 * where it overlaps chem/elements.h its values differ, so a model keeps to one of the two. */
#pragma once

typedef enum {
  INGOT_OLIYNYK_PERIOD,
  INGOT_OLIYNYK_GROUP,
  INGOT_OLIYNYK_MENDELEEV_NUMBER,
  INGOT_OLIYNYK_ORBITAL_NUMBER, /* l of the subshell being filled */
  INGOT_OLIYNYK_S_ELECTRONS,
  INGOT_OLIYNYK_P_ELECTRONS,
  INGOT_OLIYNYK_D_ELECTRONS,
  INGOT_OLIYNYK_P_HOLES, /* unfilled valence states */
  INGOT_OLIYNYK_D_HOLES,
  INGOT_OLIYNYK_OUTER_ELECTRONS,
  INGOT_OLIYNYK_VALENCE_ELECTRONS,
  INGOT_OLIYNYK_GILMAN_VALENCE, /* "gilmor" in the source */
  INGOT_OLIYNYK_METALLIC_VALENCE,
  INGOT_OLIYNYK_ATOMIC_RADIUS,
  INGOT_OLIYNYK_MIRACLE_RADIUS,
  INGOT_OLIYNYK_COVALENT_RADIUS,
  INGOT_OLIYNYK_ZUNGER_RADIUS, /* the sum of the s and p pseudopotential radii */
  INGOT_OLIYNYK_IONIC_RADIUS,
  INGOT_OLIYNYK_CRYSTAL_RADIUS,
  INGOT_OLIYNYK_POLARIZABILITY,
  INGOT_OLIYNYK_DENSITY,
  INGOT_OLIYNYK_PAULING_NEGATIVITY,
  INGOT_OLIYNYK_MARTYNOV_NEGATIVITY, /* Martynov and Batsanov */
  INGOT_OLIYNYK_GORDY_NEGATIVITY,
  INGOT_OLIYNYK_MULLIKEN_NEGATIVITY,
  INGOT_OLIYNYK_ALLRED_NEGATIVITY, /* Allred and Rochow, as the source labels it */
  INGOT_OLIYNYK_IONIZATION_ENERGY, /* the first */
  INGOT_OLIYNYK_MELTING_POINT,
  INGOT_OLIYNYK_BOILING_POINT,
  INGOT_OLIYNYK_SPECIFIC_HEAT,
  INGOT_OLIYNYK_FUSION_HEAT,
  INGOT_OLIYNYK_VAPORIZATION_HEAT,
  INGOT_OLIYNYK_ATOMIZATION_HEAT,
  INGOT_OLIYNYK_COHESIVE_ENERGY,
  INGOT_OLIYNYK_THERMAL_CONDUCTIVITY,
  INGOT_OLIYNYK_COUNT
} ingot_oliynyk_property;

/* NaN where there is no value: for a vacancy, Po to Ac, Pa, Np and Pu, and here and there for
 * hydrogen, the halogens and the noble gases. */
double ingot_oliynyk(int z, ingot_oliynyk_property property);

/* Fit for a column's name: "pauling_negativity". */
const char *ingot_oliynyk_name(ingot_oliynyk_property property);

/* For people, without the unit. */
const char *ingot_oliynyk_label(ingot_oliynyk_property property);

/* "1" for a pure number. */
const char *ingot_oliynyk_unit(ingot_oliynyk_property property);
