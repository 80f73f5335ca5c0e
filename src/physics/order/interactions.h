/* Effective pair interactions: H = 1/2 sum over sites i, j of V_ab(i, j) xi_ia xi_jb, where xi is
 * 1 if the species is there. V = -S(2), in rydberg. They depend on the electrons' temperature. */
#pragma once

#include "base/units.h"
#include "physics/order/lattice.h"

enum { INGOT_ORDER_MAX_SPECIES = 12, INGOT_ORDER_TEMPERATURES = 8 };

typedef struct {
  const ingot_order_lattice *lattice;
  int species; /* at least 2 */
  double concentrations[INGOT_ORDER_MAX_SPECIES];
  int temperature_count; /* INGOT_ORDER_TEMPERATURES, or 1 if they do not depend on it */
  double *values;        /* [table][shell][species][species], with a table for each temperature */
  double curie; /* K. Unless 0, the tables are a paramagnet's, and as many follow for aligned
                   moments */
  double soft;  /* the most that nearly unstable moments add to S(2), in Ry */
} ingot_order_interactions;

/* The temperature of that index in `values`, in kelvin. */
double ingot_order_tabulated_temperature(int index);

static inline int ingot_order_table_count(const ingot_order_interactions *interactions) {
  return (interactions->curie > 0 ? 2 : 1) * interactions->temperature_count;
}

/* How many values one table has. */
static inline size_t ingot_order_interactions_size(const ingot_order_interactions *interactions) {
  return (size_t)interactions->lattice->shell_count * interactions->species * interactions->species;
}

/* Fills the values of one temperature from S(2) on the lattice's sampled mesh, as
 * [q][site][species][site][species]. Rows and columns are made to sum to zero, which removes what
 * no occupation of the sites can feel. */
void ingot_order_interactions_set(ingot_order_interactions *interactions, int temperature,
                                  const double complex *s2);

/* Adds such an S(2) at every temperature. */
ingot_status ingot_order_interactions_add(ingot_order_interactions *interactions,
                                          const double complex *s2, ingot_error *error);

/* The share of the aligned moments' tables at that temperature. */
double ingot_order_alignment(const ingot_order_interactions *interactions, double kelvin);

/* Interpolates `tables` of `size` numbers, one for each of the interactions'. Beyond the tabulated
 * temperatures the value at their end counts. */
void ingot_order_interpolate(const ingot_order_interactions *interactions, const double *tables,
                             size_t size, double kelvin, double *values);

/* That for the interactions, as [shell][species][species]. */
void ingot_order_interactions_at(const ingot_order_interactions *interactions, double kelvin,
                                 double *values);
