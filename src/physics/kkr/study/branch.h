/* One magnetic start of an alloy, followed over lattice constants. */
#pragma once

#include "physics/kkr/study/eos.h"
#include "physics/kkr/study/journal.h"
#include "physics/kkr/study/magnetism.h"

enum { INGOT_STUDY_BRANCH_MAX_POINTS = 64 };

typedef struct {
  ingot_study_journal_entry entry;
  int pass;
  ingot_study_magnetic_order order;
  ingot_kkr_state *state; /* NULL if it failed or was read back */
} ingot_study_branch_point;

typedef struct ingot_study_branch {
  ingot_study_journal *journal;
  ingot_study_magnetic_start start;
  ingot_kkr_alloy alloy;
  const ingot_kkr_state *seed; /* borrowed; for a point that has no neighbour to start from */

  /* A pass is the points made with one set of settings for one curve. */
  const ingot_kkr_settings *settings;
  int pass;
  const ingot_study_branch_point *pattern; /* the lowest of the pass before, or NULL */

  double tension; /* the curve is that of E - tension x volume */

  double needs_moment_above; /* a walk ends where the moments vanish at a larger `a` than this */
  bool collapsed;            /* ... as they did */

  /* A walk also ends where it meets a branch from this one up to itself, in one array; or NULL. */
  const struct ingot_study_branch *earliest;
  bool joined; /* ... as it did */

  int count;
  ingot_study_branch_point points[INGOT_STUDY_BRANCH_MAX_POINTS];
} ingot_study_branch;

void ingot_study_branch_begin_pass(ingot_study_branch *branch, const ingot_kkr_settings *settings);
void ingot_study_branch_free(ingot_study_branch *branch);

/* Collective, as are the next two. Adds a point, converged or not, which is then the last. */
ingot_status ingot_study_branch_sample(ingot_study_branch *branch, double a, ingot_error *error);

/* Gives a point that was read back its state. */
ingot_status ingot_study_branch_restore(ingot_study_branch *branch, ingot_study_branch_point *point,
                                        ingot_error *error);

/* Samples a exp(k step) from k = 0 outwards, downwards first, until `side` converged points lie on
 * either side of the minimum. With `side` 1 the steps lengthen far from the start. Gives up on
 * repeated failures, or when it has gone too far. */
ingot_status ingot_study_branch_walk(ingot_study_branch *branch, double a, double step, int side,
                                     ingot_error *error);

static inline ingot_study_branch_point *ingot_study_branch_last(ingot_study_branch *branch) {
  return &branch->points[branch->count - 1];
}

/* The converged point of this pass with the lowest energy, or NULL. */
ingot_study_branch_point *ingot_study_branch_lowest(ingot_study_branch *branch);

/* Fits this pass: the lowest point and up to `reach` on each side. False unless it has a converged
 * point on both. Volumes are for one site. */
bool ingot_study_branch_fit(const ingot_study_branch *branch, int reach, ingot_study_eos *eos);
