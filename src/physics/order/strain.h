/* What a concentration wave gains as atoms of unequal size move off their sites. */
#pragma once

#include "physics/order/interactions.h"

/* The shear constants of a cubic crystal over its bulk modulus; both are positive. hcp takes those
 * of fcc, which has the same first and second neighbours. */
typedef struct {
  double c_prime, c44;
} ingot_order_shear;

/* The gain at a wave, as [site][site] and as a share of that of a uniform change of volume. At
 * q = 0 it is the limit in the softest direction, as for coherent plates. */
ingot_status ingot_order_strain_gain(const ingot_order_lattice *lattice, ingot_order_shear shear,
                                     const double q[3], double complex *gain, ingot_error *error);

/* Adds size_a size_b gain(q) to S(2) at every temperature, for the sizes of
 * physics/kkr/response/sizes.h. */
ingot_status ingot_order_strain_add(ingot_order_interactions *interactions, ingot_order_shear shear,
                                    const double *sizes, ingot_error *error);
