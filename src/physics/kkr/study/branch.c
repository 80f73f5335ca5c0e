#include "physics/kkr/study/branch.h"

#include <math.h>

enum { NEAR = 8, MOST_WALKED = 22, MOST_FAILURES = 4, MOST_FAILURES_AT_FIRST = 2 };
static const double same_state = 1e-6; /* Ry */

void ingot_study_branch_begin_pass(ingot_study_branch *branch, const ingot_kkr_settings *settings) {
  const ingot_study_branch_point *lowest = ingot_study_branch_lowest(branch);
  if (lowest) branch->pattern = lowest;
  branch->settings = settings;
  branch->pass++;
}

void ingot_study_branch_free(ingot_study_branch *branch) {
  for (int i = 0; i < branch->count; i++) ingot_kkr_destroy(&branch->points[i].state);
}

/* Moments shrink with the volume and do not come back by themselves, so a magnetic point starts
 * from the nearest one above it, and never from one below that has lost them. Nor does it start
 * from one in which a moment points the other way than at the minimum, as that is another curve. */
static const ingot_study_branch_point *find_neighbour(const ingot_study_branch *branch, double a) {
  const bool magnetic = branch->alloy.spin != INGOT_KKR_NONMAGNETIC;
  const ingot_study_branch_point *best = NULL;
  double least = INFINITY;
  for (const ingot_study_branch_point *p = branch->points; p < branch->points + branch->count;
       p++) {
    const bool below = magnetic && p->entry.a < a * (1 - 1e-9);
    if (p->entry.status != INGOT_OK || (below && p->order == INGOT_STUDY_ORDER_NONE)) continue;
    if (branch->pattern && ingot_study_moments_differ(
                               &branch->alloy, &branch->pattern->entry.result, &p->entry.result))
      continue;
    const double distance = fabs(log(p->entry.a / a)) + below;
    if (distance <= least) {
      best = p;
      least = distance;
    }
  }
  return best;
}

/* The neighbour's moments matter where it has no state, after a resume. */
static ingot_kkr_alloy alloy_near(const ingot_study_branch *branch,
                                  const ingot_study_branch_point *neighbour, double a) {
  ingot_kkr_alloy alloy = branch->alloy;
  alloy.a = a;
  if (neighbour && neighbour->order != INGOT_STUDY_ORDER_NONE)
    ingot_study_moments_adopt(&neighbour->entry.result, &alloy);
  return alloy;
}

ingot_status ingot_study_branch_sample(ingot_study_branch *branch, double a, ingot_error *error) {
  INGOT_REQUIRE(branch->count < INGOT_STUDY_BRANCH_MAX_POINTS, INGOT_FAILED, "too many volumes");
  const ingot_study_branch_point *neighbour = find_neighbour(branch, a);
  const ingot_kkr_alloy alloy = alloy_near(branch, neighbour, a);
  ingot_study_branch_point *point = &branch->points[branch->count++];
  point->pass = branch->pass;
  INGOT_TRY(
      ingot_study_journal_solve(branch->journal, &alloy, branch->settings,
                                neighbour && neighbour->state ? neighbour->state : branch->seed,
                                &point->entry, &point->state, error));
  point->order = ingot_study_magnetic_order_of(&alloy, &point->entry.result);
  return INGOT_OK;
}

ingot_status ingot_study_branch_restore(ingot_study_branch *branch, ingot_study_branch_point *point,
                                        ingot_error *error) {
  if (point->state || branch->journal->model) return INGOT_OK;
  ingot_study_journal unrecorded = {.comm = branch->journal->comm,
                                    .poller = branch->journal->poller};
  const ingot_kkr_alloy alloy = alloy_near(branch, point, point->entry.a);
  const ingot_status status = ingot_study_journal_solve(&unrecorded, &alloy, branch->settings, NULL,
                                                        &point->entry, &point->state, error);
  ingot_study_journal_free(&unrecorded);
  return status;
}

/* The converged points of this pass by rising volume, and which of them is lowest. */
typedef struct {
  int count, lowest;
  int points[INGOT_STUDY_BRANCH_MAX_POINTS];
  double volumes[INGOT_STUDY_BRANCH_MAX_POINTS], energies[INGOT_STUDY_BRANCH_MAX_POINTS];
} curve;

static curve curve_of(const ingot_study_branch *branch) {
  curve c = {0};
  for (int p = 0; p < branch->count; p++) {
    const ingot_study_journal_entry *entry = &branch->points[p].entry;
    if (branch->points[p].pass != branch->pass || entry->status != INGOT_OK) continue;
    int i = c.count++;
    for (; i > 0 && branch->points[c.points[i - 1]].entry.a > entry->a; i--)
      c.points[i] = c.points[i - 1];
    c.points[i] = p;
  }
  for (int i = 0; i < c.count; i++) {
    const ingot_study_journal_entry *entry = &branch->points[c.points[i]].entry;
    c.volumes[i] = ingot_crystal_cell_site_volume(&branch->alloy.cell, entry->a);
    c.energies[i] = entry->result.energy - branch->tension * c.volumes[i];
    if (c.energies[i] < c.energies[c.lowest]) c.lowest = i;
  }
  return c;
}

ingot_study_branch_point *ingot_study_branch_lowest(ingot_study_branch *branch) {
  const curve c = curve_of(branch);
  return c.count ? &branch->points[c.points[c.lowest]] : NULL;
}

bool ingot_study_branch_fit(const ingot_study_branch *branch, int reach, ingot_study_eos *eos) {
  const curve c = curve_of(branch);
  if (c.lowest == 0 || c.lowest == c.count - 1) return false;
  const int first = c.lowest > reach ? c.lowest - reach : 0;
  const int end = c.lowest + reach < c.count ? c.lowest + reach + 1 : c.count;
  return ingot_study_eos_fit(end - first, c.volumes + first, c.energies + first, eos);
}

/* -1 or 1 for the side that needs another point, and 0 if none does. */
static int next_side(const ingot_study_branch *branch, int side) {
  const curve c = curve_of(branch);
  if (c.count < 2 * side || c.lowest == 0) return -1;
  ingot_study_eos eos;
  if (!ingot_study_branch_fit(branch, 1, &eos)) return 1;
  int below = 0;
  while (below < c.count && c.volumes[below] < eos.volume) below++;
  return below < side ? -1 : c.count - below < side;
}

/* From a state that an earlier branch has, and downhill of all its own, a walk could only follow
 * that branch. */
static bool joins_earlier(ingot_study_branch *branch, const ingot_study_branch_point *point) {
  if (point != ingot_study_branch_lowest(branch)) return false;
  for (const ingot_study_branch *other = branch->earliest; other && other < branch; other++) {
    if (other->alloy.spin != branch->alloy.spin || other->pass != branch->pass) continue;
    for (const ingot_study_branch_point *p = other->points; p < other->points + other->count; p++)
      if (p->entry.status == INGOT_OK && p->entry.a == point->entry.a &&
          fabs(p->entry.result.energy - point->entry.result.energy) < same_state)
        return true;
  }
  return false;
}

ingot_status ingot_study_branch_walk(ingot_study_branch *branch, double a, double step, int side,
                                     ingot_error *error) {
  int low = 0;
  int high = 0;
  int failures = 0;
  for (int walked = 1, k = 0; walked <= MOST_WALKED; walked++) {
    INGOT_TRY(ingot_study_branch_sample(branch, a * exp(k * step), error));
    const ingot_study_branch_point *point = ingot_study_branch_last(branch);
    failures += point->entry.status != INGOT_OK;
    branch->collapsed = point->entry.status == INGOT_OK && point->order == INGOT_STUDY_ORDER_NONE &&
                        branch->needs_moment_above > 0 &&
                        point->entry.a > branch->needs_moment_above;
    branch->joined = joins_earlier(branch, point);
    const int direction = next_side(branch, side);
    if (!direction || branch->collapsed || branch->joined ||
        point->entry.status == INGOT_BAD_INPUT ||
        failures == (failures == walked ? MOST_FAILURES_AT_FIRST : MOST_FAILURES))
      break;
    const int stride = side == 1 && walked > NEAR ? 3 : 1;
    k = direction < 0 ? (low -= stride) : (high += stride);
  }
  return INGOT_OK;
}
