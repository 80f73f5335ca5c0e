/* What follows from an equilibrium: its lattice constant when warm, and the properties asked for.
 */
#pragma once

#include "methods/kkr/row.h"

typedef struct {
  const ingot_kkr_extras *extras;
  ingot_crystal_lattice lattice;
  const ingot_study *study;
  const ingot_study_outcome *ground;
  ingot_study_journal *journal;
  bool has_rivals; /* the run has other lattices to compare it with */
  double kelvin;   /* of --temperature */
} ingot_kkr_subject;

/* Whether the elements' pressures were calibrated for such settings. */
bool ingot_kkr_can_heat(const ingot_kkr_settings *settings);

/* Collective. A property that was asked for and has no result fails the row. The columns of the
 * free energy above the lowest lattice get the free energy itself, in Ry an atom. */
ingot_status ingot_kkr_properties_fill(const ingot_kkr_subject *subject, ingot_kkr_row *row,
                                       ingot_error *error);
