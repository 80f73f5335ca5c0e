/* Physical constants (CODATA 2018) and conversions between units. Energies of electrons are in
 * rydberg and lengths in bohr; thermodynamics is in joules, moles and kelvin. */
#pragma once

#define INGOT_BOHR_ANGSTROM 0.529177210903
#define INGOT_RYDBERG_MEV 13605.693122994
#define INGOT_RYDBERG_BOHR3_GPA 14710.507848
#define INGOT_RYDBERG_BOHR2_MJ_M2 778446.55
#define INGOT_BOLTZMANN_RY 6.333623127e-6          /* Ry/K */
#define INGOT_EV_ANGSTROM3_GPA 160.2176634         /* an eV in a cubic angstrom, in GPa */
#define INGOT_BOLTZMANN_EV 8.617333262e-5          /* eV/K */
#define INGOT_GAS_CONSTANT 8.314462618             /* J/(mol K) */
#define INGOT_DALTON_ANGSTROM3_G_CM3 1.66053906660 /* a dalton in a cubic angstrom, in g/cm3 */
#define INGOT_ZERO_CELSIUS 273.15                  /* K */
#define INGOT_ROOM_K 298.0                         /* K */
#define INGOT_KILOGRAM_FORCE 9.80665               /* N */
#define INGOT_HV_PER_GPA (1000 / INGOT_KILOGRAM_FORCE)
