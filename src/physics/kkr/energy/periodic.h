/* The smooth density as one periodic function on a grid, and its energy. */
#pragma once

#include "physics/kkr/energy/smooth.h"

/* All are for one site. */
typedef struct {
  double hartree, exchange;
  double relaxation;   /* of the wave functions in the non-spherical potential, to second order */
  double charge_error; /* electrons that the sites' expansions lacked */
} ingot_kkr_periodic_energy;

/* Collective. */
ingot_status ingot_kkr_periodic_evaluate(MPI_Comm comm, const ingot_kkr_smooth *smooth,
                                         ingot_kkr_periodic_energy *energy, ingot_error *error);
