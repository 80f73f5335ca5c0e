/* An alloy's Curie point, at its static lattice constant or at an expanded one. */
#pragma once

#include "physics/kkr/study/solid.h"

typedef struct {
  char failure[300]; /* empty if there is a result */
  double kelvin;     /* 0 without moments, and if a spin wave would lower their energy */
  bool has_moments;
} ingot_study_curie_point;

/* The ground state's ordered moments, or the usual start if it has none, at the lattice constant
 * `a`. */
ingot_kkr_alloy ingot_study_ordered_alloy(const ingot_study_outcome *ground, double a);

/* All are collective. An error is a stop, or a checkpoint that cannot be written. */
ingot_status ingot_study_curie_static(const ingot_study_outcome *ground,
                                      const ingot_kkr_settings *settings,
                                      ingot_study_journal *journal, ingot_study_curie_point *point,
                                      ingot_error *error);

/* At a lattice constant like the measured one. There the gradient functionals make moments too
 * large, so the local-density approximation is used, whatever the settings say. */
ingot_status ingot_study_curie_expanded(const ingot_study_outcome *ground,
                                        const ingot_kkr_settings *settings, double a,
                                        ingot_study_journal *journal,
                                        ingot_study_curie_point *point, ingot_error *error);

/* The static lattice's, unless that of `warm`, the solid at room temperature, is higher. The static
 * lattice is too small, which quenches an alloy near the border of ferromagnetism, such as Invar.
 */
ingot_status ingot_study_curie_highest(const ingot_study_outcome *ground,
                                       const ingot_kkr_settings *settings,
                                       const ingot_study_solid *warm, ingot_study_journal *journal,
                                       ingot_study_curie_point *point, ingot_error *error);
