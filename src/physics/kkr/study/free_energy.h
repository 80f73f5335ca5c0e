/* The free energy by which an alloy's lattices are compared at a temperature. */
#pragma once

#include "physics/kkr/study/solid.h"

typedef struct {
  char failure[300]; /* empty if there is a result */
  double energy;     /* of one site; only differences between lattices have a meaning */
} ingot_study_free_energy;

/* Collective. `solid` is a heated one that expands. A magnetic alloy takes up to three
 * calculations, on a k-mesh two thirds as fine unless `precise`. An error is a stop, or a
 * checkpoint that cannot be written. */
ingot_status ingot_study_free_energy_of(const ingot_study *study, const ingot_study_outcome *ground,
                                        const ingot_study_solid *solid, bool precise,
                                        ingot_study_journal *journal,
                                        ingot_study_free_energy *free_energy, ingot_error *error);

/* Of a difference between lattices. */
#define INGOT_STUDY_LATTICE_ERROR_MEV 10.

/* Added to a free energy before lattices are ranked. Within the error hcp yields to the cubic
 * lattices, which an alloy keeps from the temperatures at which it was made. */
static inline double ingot_study_handicap_mev(ingot_crystal_lattice lattice) {
  return lattice == INGOT_CRYSTAL_HCP ? INGOT_STUDY_LATTICE_ERROR_MEV : 0;
}

/* The free energy at room temperature with its handicap, from the ground state alone. With settings
 * for which the expansion is not known, it is the static energy. */
ingot_status ingot_study_ranking_energy(const ingot_study *study, const ingot_study_outcome *ground,
                                        ingot_crystal_lattice lattice, ingot_study_journal *journal,
                                        ingot_study_free_energy *free_energy, ingot_error *error);
