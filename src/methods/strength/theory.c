#include "methods/strength/theory.h"

#include "base/units.h"
#include "chem/elements.h"

#include <math.h>

static const double taylor_factor = 3.06;
static const double reference_rate = 1e4; /* 1/s */

static const struct {
  double stress_factor, energy_factor, line_tension; /* A, B and alpha */
  double cubed_burgers;                              /* b^3 over the volume of an atom */
} lattices[INGOT_THEORY_LATTICES] = {
    [INGOT_THEORY_FCC] = {0.01785, 1.5618, 0.123, M_SQRT2},
    [INGOT_THEORY_BCC] = {0.040, 2.00, 1.0 / 12, 1.299038105676658}};

/* With m = square_misfit / b^6 and p = (1 + nu) / (1 - nu),
 *
 *   tau_0 = A alpha^(-1/3) G p^(4/3) m^(2/3),     dE = B alpha^(1/3) G b^3 p^(2/3) m^(1/3). */
ingot_theory_barrier ingot_theory_barrier_of(const ingot_theory_solution *solution) {
  const double alpha = lattices[solution->lattice].line_tension;
  const double b3 = lattices[solution->lattice].cubed_burgers * solution->volume;
  const double p = (1 + solution->poisson) / (1 - solution->poisson);
  const double root = cbrt(alpha * p * p * solution->square_misfit / (b3 * b3));
  const double shear = solution->shear_gpa;
  return (ingot_theory_barrier){
      .stress_mpa = 1000 * lattices[solution->lattice].stress_factor * shear * root * root / alpha,
      .energy_ev =
          lattices[solution->lattice].energy_factor * shear * b3 * root / INGOT_EV_ANGSTROM3_GPA};
}

/* tau = tau_0 exp(-x^0.91 / 0.55),   x = (k T / dE) ln(reference rate / rate).
 * This one form covers both the low and the high temperatures; joining the two limiting forms
 * instead would make the strength jump upwards on heating. */
double ingot_theory_yield(ingot_theory_barrier barrier, double temperature_k, double rate) {
  const double power = 0.91;
  const double width = 0.55;
  if (barrier.stress_mpa == 0) return 0;
  const double x =
      INGOT_BOLTZMANN_EV * temperature_k / barrier.energy_ev * log(reference_rate / rate);
  return taylor_factor * barrier.stress_mpa * exp(-pow(x, power) / width);
}

/* Volumes in cubic angstroms that are not the pure solid's. Those in bcc, and of Cu to Pb in fcc,
 * follow from the CRC Handbook's lattice constants. Those of Al to Ni in fcc are apparent ones,
 * which fit the lattice constants of solutions. */
static const struct {
  int z;
  ingot_theory_lattice lattice;
  double volume;
} volumes[] = {{INGOT_Z_V, INGOT_THEORY_BCC, 13.827},  {INGOT_Z_CR, INGOT_THEORY_BCC, 12.004},
               {INGOT_Z_FE, INGOT_THEORY_BCC, 11.777}, {INGOT_Z_NB, INGOT_THEORY_BCC, 17.975},
               {INGOT_Z_MO, INGOT_THEORY_BCC, 15.583}, {INGOT_Z_TA, INGOT_THEORY_BCC, 18.018},
               {INGOT_Z_W, INGOT_THEORY_BCC, 15.855},  {INGOT_Z_AL, INGOT_THEORY_FCC, 14.0},
               {INGOT_Z_V, INGOT_THEORY_FCC, 13.91},   {INGOT_Z_CR, INGOT_THEORY_FCC, 12.27},
               {INGOT_Z_MN, INGOT_THEORY_FCC, 12.6},   {INGOT_Z_FE, INGOT_THEORY_FCC, 12.09},
               {INGOT_Z_CO, INGOT_THEORY_FCC, 11.12},  {INGOT_Z_NI, INGOT_THEORY_FCC, 10.94},
               {INGOT_Z_CU, INGOT_THEORY_FCC, 11.806}, {INGOT_Z_PD, INGOT_THEORY_FCC, 14.719},
               {INGOT_Z_AG, INGOT_THEORY_FCC, 17.051}, {INGOT_Z_PT, INGOT_THEORY_FCC, 15.108},
               {INGOT_Z_AU, INGOT_THEORY_FCC, 16.957}, {INGOT_Z_PB, INGOT_THEORY_FCC, 30.326}};

static double volume_of(int z, ingot_theory_lattice lattice) {
  for (size_t i = 0; i < INGOT_COUNT(volumes); i++)
    if (volumes[i].z == z && volumes[i].lattice == lattice) return volumes[i].volume;
  return INGOT_DALTON_ANGSTROM3_G_CM3 * ingot_element_property(z, INGOT_ATOMIC_WEIGHT) /
         ingot_element_property(z, INGOT_DENSITY);
}

void ingot_theory_tabulate(int element_count, const int *elements, ingot_theory_table *table) {
  table->count = element_count;
  for (int e = 0; e < element_count; e++) {
    const int z = elements[e];
    const double young = ingot_element_property(z, INGOT_YOUNG_MODULUS);
    const double bulk = ingot_element_property(z, INGOT_BULK_MODULUS);
    table->elements[e].is_metal = !ingot_element_is_nonmetal(z);
    table->elements[e].shear_gpa = ingot_element_property(z, INGOT_SHEAR_MODULUS);
    table->elements[e].poisson = (3 * bulk - young) / (6 * bulk);
    table->elements[e].compliance = 1 / young;
    for (int lattice = 0; lattice < INGOT_THEORY_LATTICES; lattice++)
      table->elements[e].volumes[lattice] = volume_of(z, lattice);
  }
}

ingot_theory_solution ingot_theory_mix(const ingot_theory_table *table,
                                       ingot_theory_lattice lattice, const double *fractions) {
  ingot_theory_solution solution = {.lattice = lattice};
  double metal = 0;
  for (int e = 0; e < table->count; e++) {
    if (fractions[e] == 0 || !table->elements[e].is_metal) continue;
    metal += fractions[e];
    solution.volume += fractions[e] * table->elements[e].volumes[lattice];
    solution.shear_gpa += fractions[e] * table->elements[e].shear_gpa;
    solution.poisson += fractions[e] * table->elements[e].poisson;
  }
  solution.volume /= metal;
  solution.shear_gpa /= metal;
  solution.poisson /= metal;
  for (int e = 0; e < table->count; e++) {
    if (fractions[e] == 0 || !table->elements[e].is_metal) continue;
    const double misfit = table->elements[e].volumes[lattice] - solution.volume;
    solution.square_misfit += fractions[e] / metal * misfit * misfit;
  }
  return solution;
}

/* E = (1 - s (T - 298 K) / T_melting) / sum (c / E_element), which is Reuss's mean. The softening s
 * is the mean of -(T_melting / C44) dC44/dT of Al, Cu, Fe, Nb, Ni and W at room temperature. */
double ingot_theory_young(const ingot_theory_table *table, const double *fractions,
                          double temperature_k, double melting_k) {
  const double softening = 0.37;
  double metal = 0;
  double compliance = 0;
  for (int e = 0; e < table->count; e++) {
    if (fractions[e] == 0 || !table->elements[e].is_metal) continue;
    metal += fractions[e];
    compliance += fractions[e] * table->elements[e].compliance;
  }
  return (1 - softening * (temperature_k - INGOT_ROOM_K) / melting_k) * metal / compliance;
}
