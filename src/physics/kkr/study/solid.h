/* An alloy at one lattice constant and in one magnetic state, from which properties are found. */
#pragma once

#include "physics/kkr/study/study.h"

#define INGOT_STUDY_ROOM_KELVIN 298.15

typedef struct {
  char failure[300];     /* empty if there is a result */
  ingot_kkr_alloy alloy; /* with its lattice constant and spin, and its moments to start from */
  ingot_kkr_settings settings; /* with the heat of disordered moments */
  ingot_study_magnetic_order order;
  double bulk;                  /* NaN if no curve gave one */
  double kelvin;                /* 0 for the static lattice */
  bool expands;                 /* its volume includes the elements' pressures (pressures.h) */
  const ingot_kkr_state *start; /* borrowed from the outcome; may be NULL */
} ingot_study_solid;

/* The ground state that a study has found. */
ingot_study_solid ingot_study_static_solid(const ingot_study *study,
                                           const ingot_study_outcome *ground);

/* Collective. The same alloy at a temperature: its magnetic state and, unless the study fixes it,
 * its lattice constant. `precise` asks for a curve good enough for the bulk modulus. An error is a
 * stop, or a checkpoint that cannot be written. */
ingot_status ingot_study_heated_solid(const ingot_study *study, const ingot_study_outcome *ground,
                                      double kelvin, bool precise, ingot_study_journal *journal,
                                      ingot_study_solid *solid, ingot_error *error);

/* p V of the pressure that has expanded a heated solid, for one site. */
double ingot_study_solid_work(const ingot_study_outcome *ground, const ingot_study_solid *solid);

/* The first two derivatives of the energy by the volume of a site. */
typedef struct {
  char failure[300];
  double tension, bulk; /* dE/dV, and V d2E/dV2 if it was asked for */
} ingot_study_slope;

/* Collective; two calculations, or three with the bulk modulus. */
ingot_status ingot_study_solid_slope(ingot_study_journal *journal, const ingot_study_solid *solid,
                                     bool with_bulk, ingot_study_slope *slope, ingot_error *error);
