/* An alloy on one lattice: its magnetic state and its equilibrium (docs/theory/kkr.md). Rydberg and
 * bohr, for one site, as in physics/kkr/kkr.h. */
#pragma once

#include "base/units.h"
#include "physics/kkr/study/eos.h"
#include "physics/kkr/study/journal.h"
#include "physics/kkr/study/magnetism.h"

enum { INGOT_STUDY_MAX_SCAN = 25 };

typedef enum {
  INGOT_STUDY_SPIN_AUTO,
  INGOT_STUDY_SPIN_NONE,
  INGOT_STUDY_SPIN_FM,
  INGOT_STUDY_SPIN_DLM
} ingot_study_spin;

typedef struct {
  ingot_kkr_alloy alloy; /* with `a` 0 for the equilibrium */
  ingot_kkr_settings settings;
  ingot_study_spin spin;
  bool own_moments; /* FM and DLM start from the alloy's moments */
  bool keep_state;

  /* If not 0, E(V) is made at that many lattice constants, evenly spaced, and nowhere else. */
  int scan_count;
  double scan_low, scan_high;
} ingot_study;

typedef struct {
  double a, energy, moment; /* the last two are NaN where the cycle failed */
} ingot_study_point;

typedef struct {
  char failure[512]; /* empty if there is a result; otherwise only the curve is valid */
  char note[512];    /* what was left out on the way */

  ingot_kkr_alloy alloy; /* as solved, with its `a` and spin */
  ingot_kkr_result result;
  ingot_study_magnetic_order order;
  ingot_kkr_state *state; /* with keep_state */
  int iterations;         /* of all cycles on the way */

  bool fitted;
  bool kinked; /* the moments jump near the minimum, which then has no bulk modulus */
  ingot_study_eos eos;
  int point_count;
  ingot_study_point curve[INGOT_STUDY_EOS_MAX_POINTS]; /* by rising volume */
} ingot_study_outcome;

/* Collective over the journal's ranks, which all get the outcome. No convergence and no minimum are
 * outcomes; an error is a stop, or a checkpoint that cannot be written. Free it either way. */
ingot_status ingot_study_run(const ingot_study *study, ingot_study_journal *journal,
                             ingot_study_outcome *outcome, ingot_error *error);
void ingot_study_outcome_free(ingot_study_outcome *outcome);

/* With a k-mesh half as fine, a wider tolerance, and the energy of the spheres alone. */
ingot_kkr_settings ingot_study_coarsened(ingot_kkr_settings settings);

/* With a k-mesh two thirds as fine, for the energies at room temperature. */
ingot_kkr_settings ingot_study_thinned(ingot_kkr_settings settings);

/* The share of all sites that element `z` holds; 0 for vacancies. */
double ingot_study_kkr_alloy_fraction(const ingot_kkr_alloy *alloy, int z);

/* Vegard's law on the elements' measured volumes. */
double ingot_study_guess_a(const ingot_kkr_alloy *alloy);

/* The potential between the spheres that suits the alloy's elements, whatever its volume. */
double ingot_study_potential_zero(const ingot_kkr_alloy *alloy);
