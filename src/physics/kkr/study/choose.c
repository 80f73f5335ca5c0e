/* The magnetic state. Every distinct start is followed on a coarse k-mesh, from an expanded lattice
 * down to its own minimum; those that end close to the lowest are compared on the full mesh. */
#include "physics/kkr/study/search.h"

#include <math.h>

static const double coarse_step = 0.02; /* in ln a; moments are first tried two steps out */

/* Ry. A coarse mesh ranks states that differ by more than `close`; below `tie` the simpler wins. */
static const double close = 1e-3;
static const double tie = 5e-6;

typedef struct {
  ingot_study_branch *branch;
  double a, energy; /* the energy is infinite for a start that led nowhere new */
  bool failed;
} candidate;

static ingot_study_branch *open_branch(ingot_study_search *search,
                                       ingot_study_magnetic_start start) {
  ingot_study_branch *branch = &search->branches[search->branch_count++];
  branch->journal = search->journal;
  branch->start = start;
  branch->alloy = search->study->alloy;
  ingot_study_magnetic_start_apply(start, &branch->alloy);
  ingot_study_branch_begin_pass(branch, &search->coarse);
  return branch;
}

/* To the minimum, or to `a` alone where the lattice constant is given. */
static ingot_status follow(const ingot_study_search *search, ingot_study_branch *branch, double a,
                           candidate *found, ingot_error *error) {
  *found = (candidate){.branch = branch, .a = a, .energy = INFINITY};
  if (search->study->alloy.a > 0) {
    INGOT_TRY(ingot_study_branch_sample(branch, a, error));
    const ingot_study_branch_point *point = ingot_study_branch_last(branch);
    found->failed = point->entry.status != INGOT_OK;
    branch->collapsed = !found->failed && branch->start != INGOT_STUDY_START_NONE &&
                        point->order == INGOT_STUDY_ORDER_NONE;
    if (!found->failed && !branch->collapsed) found->energy = point->entry.result.energy;
    return INGOT_OK;
  }
  INGOT_TRY(ingot_study_branch_walk(branch, a, coarse_step, 1, error));
  if (branch->collapsed || branch->joined) return INGOT_OK;
  ingot_study_eos eos;
  found->failed = !ingot_study_branch_fit(branch, 1, &eos);
  if (!found->failed) {
    found->a = ingot_crystal_cell_a(&branch->alloy.cell, eos.volume);
    found->energy = eos.energy;
  }
  return INGOT_OK;
}

/* Moments that vanish beside the minimum bend the curve, whose fit then seems lower than the
 * non-magnetic one. The coarse mesh tells that at a fraction of the full one's cost. */
static ingot_status drop_if_not_magnetic(candidate *found, ingot_error *error) {
  ingot_study_branch *branch = found->branch;
  if (isinf(found->energy) || ingot_study_branch_lowest(branch)->order != INGOT_STUDY_ORDER_NONE)
    return INGOT_OK;
  INGOT_TRY(ingot_study_branch_sample(branch, found->a, error));
  const ingot_study_branch_point *point = ingot_study_branch_last(branch);
  if (point->entry.status == INGOT_OK && point->order == INGOT_STUDY_ORDER_NONE)
    found->energy = INFINITY;
  return INGOT_OK;
}

static bool worth_trying(const ingot_study_search *search, ingot_study_magnetic_start start) {
  ingot_kkr_alloy alloy = search->study->alloy;
  ingot_study_magnetic_start_apply(start, &alloy);
  for (int b = 0; b < search->branch_count; b++)
    if (ingot_study_magnetic_starts_alike(&alloy, &search->branches[b].alloy)) return false;
  /* Without local moments, disorder cannot polarise what a uniform start did not. */
  return start == INGOT_STUDY_START_USUAL || ingot_study_alloy_has_local_moments(&alloy) ||
         !search->branches[1].collapsed;
}

/* Two starts often end in one state; those have the same energy to the cycle's tolerance. */
static bool repeats(const candidate *candidates, int n) {
  for (int i = 0; i < n; i++)
    if (candidates[i].branch->alloy.spin == candidates[n].branch->alloy.spin &&
        fabs(candidates[i].energy - candidates[n].energy) < 2 * tie)
      return true;
  return false;
}

static ingot_status survey(ingot_study_search *search, double a, candidate *candidates,
                           ingot_error *error) {
  ingot_study_branch *plain = open_branch(search, INGOT_STUDY_START_NONE);
  INGOT_TRY(follow(search, plain, a, &candidates[0], error));
  if (plain->points[0].entry.status == INGOT_BAD_INPUT) return INGOT_OK;
  const ingot_study_branch_point *seed = ingot_study_branch_lowest(plain);
  const double expansion = search->study->alloy.a > 0 ? 0 : 2 * coarse_step;
  for (ingot_study_magnetic_start start = INGOT_STUDY_START_USUAL; start < INGOT_STUDY_START_COUNT;
       start++) {
    if (!worth_trying(search, start)) continue;
    const int n = search->branch_count;
    ingot_study_branch *branch = open_branch(search, start);
    branch->seed = seed ? seed->state : NULL;
    branch->earliest = search->branches;
    branch->needs_moment_above = candidates[0].failed ? 0 : candidates[0].a * exp(coarse_step / 2);
    INGOT_TRY(follow(search, branch, candidates[0].a * exp(expansion), &candidates[n], error));
    branch->needs_moment_above = 0;
    branch->earliest = NULL;
    if (repeats(candidates, n)) candidates[n].energy = INFINITY;
    if (!candidates[0].failed) INGOT_TRY(drop_if_not_magnetic(&candidates[n], error));
  }
  return INGOT_OK;
}

static ingot_status compare_closely(ingot_study_search *search, candidate *candidates,
                                    ingot_error *error) {
  double lowest = INFINITY;
  int finalists = 0;
  for (int i = 0; i < search->branch_count; i++) lowest = fmin(lowest, candidates[i].energy);
  for (int i = 0; i < search->branch_count; i++) finalists += candidates[i].energy < lowest + close;
  for (candidate *c = candidates; finalists > 1 && c < candidates + search->branch_count; c++) {
    const bool finalist = c->energy < lowest + close;
    c->energy = INFINITY;
    if (!finalist) continue;
    ingot_study_branch_begin_pass(c->branch, &search->study->settings);
    INGOT_TRY(ingot_study_branch_sample(c->branch, c->a, error));
    const ingot_study_branch_point *point = ingot_study_branch_last(c->branch);
    c->failed = point->entry.status != INGOT_OK;
    /* Without moments this is the non-magnetic state, which its own branch follows better. */
    const bool lost = c > candidates && point->order == INGOT_STUDY_ORDER_NONE;
    if (!c->failed && !(lost && isfinite(candidates->energy)))
      c->energy = point->entry.result.energy;
  }
  return INGOT_OK;
}

static ingot_status choose_among_all(ingot_study_search *search, ingot_study_branch **branch,
                                     double *a, ingot_error *error) {
  candidate candidates[INGOT_STUDY_START_COUNT] = {{0}};
  INGOT_TRY(survey(search, *a, candidates, error));
  INGOT_TRY(compare_closely(search, candidates, error));
  const candidate *best = candidates;
  const candidate *failed = NULL;
  for (const candidate *c = candidates; c < candidates + search->branch_count; c++) {
    if (c->energy < best->energy - tie) best = c;
    if (c->failed && !failed) failed = c;
  }
  /* An alloy is not called non-magnetic while its main magnetic start is undecided. */
  if (failed && (isinf(best->energy) || (best == candidates && candidates[1].failed))) {
    ingot_study_search_fail(search, failed->branch);
    return INGOT_OK;
  }
  for (const candidate *c = candidates; c < candidates + search->branch_count; c++)
    if (c->failed)
      ingot_study_search_note(search, "the %s start gave no result",
                              ingot_study_magnetic_start_name(c->branch->start));
  *branch = best->branch;
  *a = best->a;
  return INGOT_OK;
}

ingot_status ingot_study_search_choose(ingot_study_search *search, ingot_study_branch **branch,
                                       double *a, ingot_error *error) {
  const ingot_study *study = search->study;
  *branch = NULL;
  *a = study->alloy.a > 0 ? study->alloy.a : ingot_study_guess_a(&study->alloy);
  if (study->spin == INGOT_STUDY_SPIN_AUTO) return choose_among_all(search, branch, a, error);

  ingot_study_branch *only =
      open_branch(search, study->spin == INGOT_STUDY_SPIN_NONE ? INGOT_STUDY_START_NONE
                          : study->spin == INGOT_STUDY_SPIN_FM ? INGOT_STUDY_START_USUAL
                                                               : INGOT_STUDY_START_DLM);
  if (study->own_moments && study->spin != INGOT_STUDY_SPIN_NONE) {
    const ingot_kkr_spin spin = only->alloy.spin;
    only->alloy = study->alloy;
    only->alloy.spin = spin;
  }
  candidate found = {.branch = only, .a = *a};
  if (study->alloy.a == 0 && !study->scan_count)
    INGOT_TRY(follow(search, only,
                     *a * exp(only->start == INGOT_STUDY_START_NONE ? 0 : coarse_step), &found,
                     error));
  if (found.failed)
    ingot_study_search_fail(search, only);
  else {
    *branch = only;
    *a = found.a;
  }
  return INGOT_OK;
}
