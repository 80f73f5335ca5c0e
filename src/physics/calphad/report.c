#include "physics/calphad/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENTS = INGOT_CALPHAD_MAX_ELEMENTS, ALL = -1 };

static const double noticeable_share = 1e-9; /* of an element, in one set */

/* A unit imbalance that tilts the plane by this many RT leaves it undetermined. */
static const double free_tilt = 1e7;
static const double least_stiffness = 1e-14;

/* Sublattices count as alike when no site fraction differs by more. */
static const double alike = 1e-3;

static double fraction_of(const ingot_calphad_set *set, int sublattice, int species) {
  const ingot_calphad_model *model = set->model;
  for (int v = model->first[sublattice]; v < model->first[sublattice + 1]; v++)
    if (model->constituents[v].species == species) return set->y[v];
  return 0;
}

static bool sublattices_differ(const ingot_calphad_set *set, int ordering) {
  const ingot_calphad_model *model = set->model;
  for (int v = 0; v < model->first[ordering]; v++)
    for (int s = 0; s < ordering; s++)
      if (fabs(set->y[v] - fraction_of(set, s, model->constituents[v].species)) > alike)
        return true;
  return false;
}

static bool are_alike(const ingot_calphad_set *set, int one, int other) {
  const ingot_calphad_model *model = set->model;
  for (int v = model->first[one]; v < model->first[one + 1]; v++)
    if (fabs(set->y[v] - fraction_of(set, other, model->constituents[v].species)) > alike)
      return false;
  return true;
}

/* L1₂: the sublattices that are like the first hold a quarter of the sites, or three quarters. */
static bool is_three_to_one(const ingot_calphad_set *set, int ordering) {
  const ingot_calphad_model *model = set->model;
  double total = 0;
  double like_first = 0;
  for (int s = 0; s < ordering; s++) {
    const double sites = model->constituents[model->first[s]].sites;
    total += sites;
    if (are_alike(set, 0, s) && are_alike(set, s, 0)) like_first += sites;
  }
  return fabs(fabs(like_first / total - 0.5) - 0.25) < 0.02;
}

ingot_calphad_stable_set ingot_calphad_set_describe(const ingot_calphad_set *set,
                                                    const ingot_calphad_selection *selection) {
  ingot_calphad_stable_set stable = {
      .model = set->model, .y = set->y, .phase = set->model->phase, .amount = set->amount};
  memcpy(stable.x, set->x, sizeof stable.x);
  const ingot_tdb_phase *phase = &selection->database->phases[stable.phase];
  const int ordering = ingot_calphad_ordering_sublattices(selection->database, phase);
  const bool differ = sublattices_differ(set, ordering);
  if (phase->parent >= 0 && !differ && !phase->never_disorders) stable.phase = phase->parent;
  stable.class = selection->classes[stable.phase];
  const bool cubic =
      stable.class == INGOT_CALPHAD_CLASS_FCC || stable.class == INGOT_CALPHAD_CLASS_BCC;
  stable.ordered = cubic && differ;
  stable.unordered = cubic && !differ && ordering > 1 && phase->parent < 0;
  stable.hcp = selection->hcp[stable.phase];
  stable.b2 = differ && stable.class == INGOT_CALPHAD_CLASS_BCC;
  stable.l12 = differ && stable.class == INGOT_CALPHAD_CLASS_FCC && is_three_to_one(set, ordering);
  stable.gas = ingot_calphad_phase_is_gas(phase);
  return stable;
}

/* A set that holds no noticeable share of any element is rounding, on the edge of a phase field. */
static bool is_noticeable(const ingot_calphad_solver *solver, const ingot_calphad_set *set) {
  for (int e = 0; e < solver->size; e++)
    if (set->amount * set->x[e] > noticeable_share * solver->target[e]) return true;
  return false;
}

/* The plane can tilt freely where the sets neither touch it in enough places nor answer the tilt,
 * as for a line compound alone. So this solves (Σ amount ∂x/∂μ + Σ x xᵀ) δ = an imbalance, of one
 * element or, for ALL, an uneven one of them all. */
static bool is_determined(const ingot_calphad_solver *solver, int element) {
  const int n = solver->size;
  double rows[ELEMENTS * (ELEMENTS + 1)];
  memset(rows, 0, sizeof(double) * n * (n + 1));
  for (int k = 0; k < solver->set_count; k++) {
    const ingot_calphad_set *set = solver->sets[k];
    if (!is_noticeable(solver, set)) continue;
    if (!set->relaxed) return true; /* at a critical point, which is as soft as can be */
    for (int e = 0; e < n; e++) {
      const double inverse = 1 / solver->target[e];
      for (int f = 0; f < n; f++)
        rows[e * (n + 1) + f] +=
            (set->amount * set->compliance[e * n + f] + set->x[e] * set->x[f]) * inverse;
    }
  }
  for (int e = 0; e < n; e++) {
    rows[e * (n + 1) + e] += least_stiffness;
    rows[e * (n + 1) + n] = element == ALL ? sqrt(e + M_PI) : e == element;
  }
  if (!ingot_calphad_eliminate(rows, n)) return false;
  for (int e = 0; e < n; e++)
    if ((element == ALL || e == element) && !(fabs(rows[e * (n + 1) + n]) < free_tilt))
      return false;
  return true;
}

static int compare_sets(const void *left, const void *right) {
  const ingot_calphad_stable_set *a = left;
  const ingot_calphad_stable_set *b = right;
  return a->phase != b->phase ? a->phase - b->phase
                              : (a->amount < b->amount) - (a->amount > b->amount);
}

void ingot_calphad_solver_report(const ingot_calphad_solver *solver,
                                 const ingot_calphad_selection *selection,
                                 ingot_calphad_equilibrium *equilibrium) {
  const double unit = INGOT_TDB_GAS_CONSTANT * solver->temperature;
  equilibrium->subsystem = solver->system->subsystem;
  equilibrium->temperature = solver->temperature;
  equilibrium->iterations = solver->iterations;
  equilibrium->searches = solver->searches;
  equilibrium->gibbs = unit * ingot_calphad_dot(solver->mu, solver->target, solver->size);
  const bool determined = is_determined(solver, ALL);
  for (int e = 0; e < solver->size; e++)
    equilibrium->mu[e] = determined || is_determined(solver, e) ? unit * solver->mu[e] : NAN;

  ingot_calphad_stable_set *sets = equilibrium->sets;
  int count = 0;
  double total = 0;
  for (int k = 0; k < solver->set_count; k++) {
    if (!is_noticeable(solver, solver->sets[k])) continue;
    sets[count++] = ingot_calphad_set_describe(solver->sets[k], selection);
    total += solver->sets[k]->amount;
  }
  equilibrium->set_count = count;
  qsort(sets, count, sizeof *sets, compare_sets);
  memset(equilibrium->classes, 0, sizeof equilibrium->classes);
  equilibrium->ordered = equilibrium->hcp = equilibrium->b2 = equilibrium->l12 = 0;
  for (int k = 0; k < count; k++) {
    sets[k].amount /= total;
    equilibrium->classes[sets[k].class] += sets[k].amount;
    if (sets[k].ordered) equilibrium->ordered += sets[k].amount;
    if (sets[k].hcp) equilibrium->hcp += sets[k].amount;
    if (sets[k].b2) equilibrium->b2 += sets[k].amount;
    if (sets[k].l12) equilibrium->l12 += sets[k].amount;
  }
}
