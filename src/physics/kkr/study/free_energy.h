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

/* The same at room temperature, from the ground state alone. With settings for which the expansion
 * is not known, it is the static energy. */
ingot_status ingot_study_room_free_energy(const ingot_study *study,
                                          const ingot_study_outcome *ground,
                                          ingot_study_journal *journal,
                                          ingot_study_free_energy *free_energy, ingot_error *error);
