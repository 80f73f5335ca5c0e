/* From a composition to its pair interactions and spinodal, in the magnetic state in which the
 * order sets in. */
#pragma once

#include "physics/kkr/response/isotherms.h"
#include "physics/kkr/study/study.h"
#include "physics/order/spinodal.h"

/* Holds no pointer, so it can be stored and sent as it is. */
typedef struct {
  char failure[512]; /* empty if there is a result */
  char note[512];
  double energy;         /* of the ground state, in Ry */
  double ranking_energy; /* (study/free_energy.h); NaN unless the lattice has rivals */
  double a;              /* in bohr, at the spinodal */
  ingot_study_magnetic_order order;
  double curie; /* K; NaN where the caller chose the state */
  ingot_order_spinodal mean_field, onsager;
  double demixing; /* K: the incoherent spinodal, if it lies above the coherent one; else 0 */
  bool unmixes;    /* there, before the coherent crystal has its transition */
} ingot_response_summary;

/* The spinodal in K; or, where a flat peak of S leaves that so low that no q-mesh resolves the
 * order just above it, half of the mean-field one. */
double ingot_response_onset(const ingot_response_summary *summary);

typedef struct {
  ingot_response_summary summary;
  ingot_order_interactions interactions;
} ingot_response_alloy;

typedef struct {
  ingot_response_extent response;
  bool thermal;    /* else the lattice constant and the moments are those of 0 K */
  bool has_rivals; /* other lattices, with which this one is to be compared */
} ingot_response_model;

/* The lattice with the q-meshes that go with a k-mesh; all double from 24 to 48. */
ingot_status ingot_response_lattice_for(ingot_arena *arena, ingot_crystal_lattice kind,
                                        double c_over_a, int k_mesh, ingot_order_lattice *lattice,
                                        ingot_error *error);

/* Collective over the journal's ranks. As for ingot_study_run,
 * no convergence is an outcome, and an error is a stop or a checkpoint that cannot be written. */
ingot_status ingot_response_alloy_solve(ingot_arena *arena, const ingot_study *study,
                                        const ingot_order_lattice *lattice,
                                        ingot_response_model model, ingot_study_journal *journal,
                                        ingot_response_alloy *alloy, ingot_error *error);
