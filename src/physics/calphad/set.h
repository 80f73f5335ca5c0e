/* A composition set: one state of a phase, which follows a local minimum of the phase's height
 * above the plane μ as that moves. The height is (G - μ·n) / N, in RT for one atom. */
#pragma once

#include "physics/calphad/model.h"

typedef struct {
  const ingot_calphad_model *model;
  double *y;
  double x[INGOT_CALPHAD_MAX_ELEMENTS];
  double energy; /* for one atom */
  double amount; /* moles of atoms */
  double height;
  double residual; /* the length of Newton's last step, roughly in √(RT) */

  /* Where the set was last relaxed, and how it answers a change from there. */
  double mu[INGOT_CALPHAD_MAX_ELEMENTS];
  double *response;   /* [variable][element]: ∂ ln y / ∂μ */
  double *compliance; /* [element][element]: ∂x / ∂μ */
  bool relaxed;       /* else those two are unknown, and the energy is good to residual² */
  int serial;         /* tells it from the solver's other sets, past and present */
  bool parked;        /* left behind as a bound on the plane */
} ingot_calphad_set;

/* How many numbers ingot_calphad_set_relax needs as its workspace, for a model of that full size.
 */
size_t ingot_calphad_set_workspace(int variables);

/* Newton's method, until a step is shorter than `tolerance`, or small beside the height of a set
 * that has no amount. It leaves saddles, so a disordered state that is unstable orders. False if
 * the phase empties. */
bool ingot_calphad_set_relax(ingot_calphad_set *set, const double *mu, double tolerance,
                             double *workspace);

/* Sets x and the energy from y. */
void ingot_calphad_set_evaluate(ingot_calphad_set *set);

/* How far relaxing at `mu` is expected to lower the set. */
double ingot_calphad_set_expected_fall(const ingot_calphad_set *set, const double *mu);

static inline double ingot_calphad_dot(const double *a, const double *b, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

static inline double ingot_calphad_set_height(const ingot_calphad_set *set, const double *mu) {
  return set->energy - ingot_calphad_dot(mu, set->x, set->model->element_count);
}
