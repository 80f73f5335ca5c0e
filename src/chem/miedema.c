#include "chem/miedema.h"

#include <math.h>

/* Miedema's constants: P for a pair of each kind, Q / P, and the liquid's factor on R / P. */
static const double p_transition = 14.2;
static const double p_mixed = 12.35;
static const double p_simple = 10.7;
static const double q_over_p = 9.4;
static const double liquid_factor = 0.73;

typedef struct {
  double volume, phi, density, r, transition, shear, bulk;
} metal;

/* The published networks were trained with Young's modulus in the place of the bulk modulus. */
static metal metal_of(ingot_descriptor_variant variant, int z) {
  const ingot_property bulk =
      variant == INGOT_DESCRIPTORS_PUBLISHED ? INGOT_YOUNG_MODULUS : INGOT_BULK_MODULUS;
  return (metal){.volume = ingot_descriptor_property(variant, z, INGOT_MIEDEMA_VOLUME),
                 .phi = ingot_descriptor_property(variant, z, INGOT_MIEDEMA_PHI),
                 .density = ingot_descriptor_property(variant, z, INGOT_MIEDEMA_DENSITY),
                 .r = ingot_descriptor_property(variant, z, INGOT_MIEDEMA_R),
                 .transition = ingot_descriptor_property(variant, z, INGOT_MIEDEMA_CLASS),
                 .shear = ingot_descriptor_property(variant, z, INGOT_SHEAR_MODULUS),
                 .bulk = ingot_descriptor_property(variant, z, bulk)};
}

static double surface(double volume) {
  return cbrt(volume * volume);
}

/* P [-(dphi)^2 + (Q/P) (dn^(1/3))^2 - R/P] of de Boer et al., Cohesion in Metals (1988), with R/P
 * scaled by 0.73 for the liquid. */
static double interface_energy(const metal *a, const metal *b) {
  if (isnan(a->transition) || isnan(b->transition)) return NAN;
  const bool mixed = a->transition != b->transition;
  const double p = mixed ? p_mixed : a->transition != 0 ? p_transition : p_simple;
  const double phi = a->phi - b->phi;
  const double mismatch = cbrt(a->density) - cbrt(b->density);
  return p *
         (-phi * phi + q_over_p * mismatch * mismatch - (mixed ? liquid_factor * a->r * b->r : 0));
}

/* Eshelby's sphere in a hole. GPa times cm3/mol is kJ/mol. */
static double misfit_energy(const metal *solute, double solute_volume, const metal *host,
                            double host_volume) {
  const double misfit = solute_volume - host_volume;
  return 2 * solute->bulk * host->shear * misfit * misfit /
         (3 * solute->bulk * host_volume + 4 * host->shear * solute_volume);
}

ingot_pair_enthalpy ingot_miedema_pair(ingot_descriptor_variant variant, int a, int b) {
  const metal one = metal_of(variant, a);
  const metal other = metal_of(variant, b);
  const double contact_power = variant == INGOT_DESCRIPTORS_PUBLISHED ? 2 : 2.0 / 3;
  const double share = 1 / (1 + pow(other.volume / one.volume, contact_power));
  const double spacing = (1 / cbrt(one.density) + 1 / cbrt(other.density)) / 2;

  /* Volumes after charge transfer. */
  const double transfer =
      0.75 * (one.phi - other.phi) * (1 / other.density - 1 / one.density) / spacing;
  const double one_volume = one.volume + share * surface(one.volume) * transfer;
  const double other_volume = other.volume + (1 - share) * surface(other.volume) * transfer;

  const double contact = (1 - share) * surface(one_volume) + share * surface(other_volume);
  return (ingot_pair_enthalpy){.chemical = interface_energy(&one, &other) / spacing * contact / 4,
                               .elastic = (misfit_energy(&one, one_volume, &other, other_volume) +
                                           misfit_energy(&other, other_volume, &one, one_volume)) /
                                          8};
}
