/* A primal active-set method (J. Nocedal and S. J. Wright, Numerical Optimization, 2nd edition,
 * section 16.5), tried first from the caller's guess at the active set. */
#include "physics/calphad/plane.h"

#include "physics/calphad/set.h"

#include <math.h>
#include <string.h>

enum { ELEMENTS = INGOT_CALPHAD_MAX_ELEMENTS, MOST_GUESSES = 6, NONE = -1 };

/* Keeps the plane where it is in directions that nothing determines. */
static const double inertia = 1e-11;

static const double smallest_pivot = 1e-200;
static const double rounding = 1e-13; /* of a step along a constraint, relative to the step */

/* Constraints past the sets' are the sides of the box: two for each element. */
typedef struct {
  int count, members[ELEMENTS];
  double step[ELEMENTS], multipliers[ELEMENTS];
} active_set;

bool ingot_calphad_eliminate(double *rows, int size) {
  double *order[2 * ELEMENTS]; /* the rows, as the pivots exchange them */
  double inverses[2 * ELEMENTS], solution[2 * ELEMENTS];
  for (int i = 0; i < size; i++) order[i] = rows + i * (size + 1);
  for (int k = 0; k < size; k++) {
    int best = k;
    double largest = 0;
    for (int i = k; i < size; i++) {
      const double magnitude = fabs(order[i][k]);
      best = magnitude > largest ? i : best;
      largest = magnitude > largest ? magnitude : largest;
    }
    if (!(largest > smallest_pivot)) return false;
    double *top = order[best];
    order[best] = order[k];
    order[k] = top;
    inverses[k] = 1 / top[k];
    for (int i = k + 1; i < size; i++) {
      double *row = order[i];
      const double factor = row[k] * inverses[k];
      for (int j = size; j > k; j--) row[j] -= factor * top[j];
    }
  }
  for (int k = size - 1; k >= 0; k--) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every row has its place
    double rest = order[k][size];
    for (int j = size - 1; j > k; j--) rest -= order[k][j] * solution[j];
    solution[k] = rest * inverses[k];
  }
  for (int k = 0; k < size; k++) rows[k * (size + 1) + size] = solution[k];
  return true;
}

static double along(const ingot_calphad_plane_problem *p, int constraint, const double *vector) {
  if (constraint < p->count) return ingot_calphad_dot(p->normals[constraint], vector, p->size);
  const int side = constraint - p->count;
  return side % 2 ? -vector[side / 2] : vector[side / 2];
}

static double bound(const ingot_calphad_plane_problem *p, int constraint) {
  return constraint < p->count ? p->heights[constraint] : p->radius;
}

/* The optimum with the active constraints as equalities: with their normals A and bounds b,
 *
 *   curvature δ + Aᵀ multipliers = target,   A δ = b.
 *
 * Each balance is relative to its target, so that a trace element is as accurate as the others. */
static bool solve_active(const ingot_calphad_plane_problem *p, active_set *active) {
  const int n = p->size;
  const int size = n + active->count;
  const int stride = size + 1;
  double rows[2 * ELEMENTS * (2 * ELEMENTS + 1)];
  memset(rows, 0, sizeof(double) * size * stride);
  for (int e = 0; e < n; e++) {
    const double inverse = 1 / p->target[e];
    for (int f = 0; f < n; f++) rows[e * stride + f] = p->curvature[e * n + f] * inverse;
    rows[e * stride + e] += inertia;
    rows[e * stride + size] = 1;
    for (int i = 0; i < active->count; i++) {
      const int k = active->members[i];
      const int side = k - p->count;
      const double normal = side < 0 ? p->normals[k][e] : side / 2 == e ? 1 - 2 * (side % 2) : 0;
      rows[e * stride + n + i] = normal * inverse;
      rows[(n + i) * stride + e] = normal;
    }
  }
  for (int i = 0; i < active->count; i++)
    rows[(n + i) * stride + size] = bound(p, active->members[i]);
  if (!ingot_calphad_eliminate(rows, size)) return false;
  for (int e = 0; e < n; e++) active->step[e] = rows[e * stride + size];
  for (int i = 0; i < active->count; i++) active->multipliers[i] = rows[(n + i) * stride + size];
  return true;
}

static bool is_active(const active_set *active, int constraint) {
  for (int i = 0; i < active->count; i++)
    if (active->members[i] == constraint) return true;
  return false;
}

/* Drops the constraint with the most negative multiplier, if there is one. */
static bool release(active_set *active) {
  int worst = NONE;
  for (int i = 0; i < active->count; i++)
    if (active->multipliers[i] < (worst == NONE ? 0 : active->multipliers[worst])) worst = i;
  if (worst == NONE) return false;
  active->members[worst] = active->members[--active->count];
  active->multipliers[worst] = active->multipliers[active->count];
  return true;
}

/* The first constraint on the way from `from` to the active set's optimum, and the share of the
 * way to it. */
static int find_obstacle(const ingot_calphad_plane_problem *p, const active_set *active,
                         const double *from, double *share) {
  double way[ELEMENTS];
  double length = 0;
  for (int e = 0; e < p->size; e++) {
    way[e] = active->step[e] - from[e];
    length += fabs(way[e]);
  }
  int obstacle = NONE;
  *share = 1;
  for (int k = 0; k < p->count + 2 * p->size; k++) {
    const double rate = along(p, k, way);
    const double room = bound(p, k) - along(p, k, from);
    if (room >= *share * rate || rate <= rounding * (length + 0.1) || is_active(active, k))
      continue;
    *share = room > 0 ? room / rate : 0;
    obstacle = k;
  }
  return obstacle;
}

static bool solve_from_guess(const ingot_calphad_plane_problem *p, active_set *active) {
  const double origin[ELEMENTS] = {0};
  for (int k = 0; k < p->count && active->count < p->size; k++)
    if (p->amounts[k] > 0) active->members[active->count++] = k;
  for (int guess = 0; guess < MOST_GUESSES && active->count && solve_active(p, active); guess++) {
    if (release(active)) continue;
    double share;
    const int obstacle = find_obstacle(p, active, origin, &share);
    if (obstacle == NONE) return true;
    if (active->count == p->size) break;
    active->members[active->count++] = obstacle;
  }
  return false;
}

static void solve_from_origin(const ingot_calphad_plane_problem *p, active_set *active) {
  double at[ELEMENTS] = {0};
  *active = (active_set){0};
  for (int k = 0; k < p->count && !active->count; k++)
    if (p->heights[k] == 0) active->members[active->count++] = k;
  for (int turn = 0; turn < 12 * p->size + 20 && solve_active(p, active); turn++) {
    double share;
    int obstacle = find_obstacle(p, active, at, &share);
    /* A full set meets where we stand, but rounding puts that far off if two are nearly parallel,
     * as the mirror images of an ordered state are. */
    if (obstacle != NONE && active->count == p->size) {
      share = 0;
      obstacle = NONE;
    }
    for (int e = 0; e < p->size; e++) at[e] += share * (active->step[e] - at[e]);
    if (obstacle != NONE) {
      active->multipliers[active->count] = 0;
      active->members[active->count++] = obstacle;
    } else if (!release(active)) {
      break;
    }
  }
  memcpy(active->step, at, sizeof at);
}

void ingot_calphad_plane_solve(ingot_calphad_plane_problem *problem) {
  active_set active = {0};
  if (!solve_from_guess(problem, &active)) solve_from_origin(problem, &active);
  memcpy(problem->step, active.step, sizeof active.step);
  memset(problem->amounts, 0, problem->count * sizeof(double));
  problem->limited = false;
  for (int i = 0; i < active.count; i++)
    if (active.members[i] >= problem->count)
      problem->limited = true;
    else if (active.multipliers[i] > 0)
      problem->amounts[active.members[i]] = active.multipliers[i];
}
