/* Interactions of the form that arises where an atom's electrons are polarised by unlike
 * neighbours.
 *
 * A wave puts the multipole sum over first neighbours j of Y_lm(r_j) dc_j on each site, and gains
 * in proportion to its square. By the addition theorem that is the sum over pairs of neighbours of
 * P_l(cos of their angle) dc_j dc_k. Waves that are long enough to be screened as a whole need a
 * form of their own, which is a Gaussian in the distance. */
#pragma once

#include "physics/order/interactions.h"

/* The site itself, the first neighbours, the squares of the dipole, quadrupole and octupole, and
 * the long waves. */
enum { INGOT_ORDER_FORMS = 6 };

/* S_ab(q) = sum over forms f of strengths[f][a][b] form_f(q), in Ry. */
typedef struct {
  double strengths[INGOT_ORDER_FORMS][INGOT_ORDER_MAX_SPECIES][INGOT_ORDER_MAX_SPECIES];
} ingot_order_multipoles;

/* Each form at a wave, as [form][site][site]. */
void ingot_order_forms_at(const ingot_order_lattice *lattice, const double q[3],
                          double complex *forms);

/* Adds that S(q) at every temperature. */
ingot_status ingot_order_multipoles_add(ingot_order_interactions *interactions,
                                        const ingot_order_multipoles *multipoles,
                                        ingot_error *error);
