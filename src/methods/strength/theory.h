/* Strengthening of a random solid solution by the misfit of its atoms (docs/theory/strength.md):
 * Varvenne, Luque and Curtin, Acta Mater. 118, 164 (2016) for fcc, and the reduced model of Maresca
 * and Curtin, Acta Mater. 182, 235 (2020) for edge dislocations in bcc. */
#pragma once

#include "chem/composition.h"

#include <stdbool.h>

typedef enum { INGOT_THEORY_FCC, INGOT_THEORY_BCC, INGOT_THEORY_LATTICES } ingot_theory_lattice;

/* What the theory needs to know of a solution. */
typedef struct {
  ingot_theory_lattice lattice;
  double volume;        /* of an atom, in cubic angstroms */
  double square_misfit; /* sum of c (V_element - volume)^2 */
  double shear_gpa, poisson;
} ingot_theory_solution;

/* What holds a dislocation back. */
typedef struct {
  double stress_mpa; /* the shear stress that frees it without heat */
  double energy_ev;  /* the barrier without stress */
} ingot_theory_barrier;

ingot_theory_barrier ingot_theory_barrier_of(const ingot_theory_solution *solution);

/* The yield strength of a polycrystal with large grains, in MPa, at a strain rate in 1/s. */
double ingot_theory_yield(ingot_theory_barrier barrier, double temperature_k, double rate);

/* The metals' values that the rules of mixtures average, for one list of elements. */
typedef struct {
  int count;
  struct {
    bool is_metal;
    double volumes[INGOT_THEORY_LATTICES], shear_gpa, poisson, compliance;
  } elements[INGOT_ELEMENT_COUNT];
} ingot_theory_table;

void ingot_theory_tabulate(int element_count, const int *elements, ingot_theory_table *table);

/* By Vegard's rule and mean moduli, over the metals alone. NaN where an element lacks data. */
ingot_theory_solution ingot_theory_mix(const ingot_theory_table *table,
                                       ingot_theory_lattice lattice, const double *fractions);

/* Young's modulus in GPa, of an alloy whose elements' mean melting point is `melting_k`. */
double ingot_theory_young(const ingot_theory_table *table, const double *fractions,
                          double temperature_k, double melting_k);
