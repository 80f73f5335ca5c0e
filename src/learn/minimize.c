#include "learn/minimize.h"

#include "base/arena.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { MEMORY = 10, MOST_HALVINGS = 20 };

/* Armijo's condition: a step must gain this share of what its slope promises. */
static const double sufficient_gain = 1e-4;

/* The latest moves and the changes of the gradient over them, in a ring. */
typedef struct {
  int size, count;
  double *moves, *changes; /* [MEMORY][size] */
} history;

/* The two-loop recursion, from the gradient to the quasi-Newton step. */
static void find_direction(const history *past, const double *gradient, double *direction) {
  const int n = past->size;
  const int oldest = past->count > MEMORY ? past->count - MEMORY : 0;
  double alphas[MEMORY];
  double curvatures[MEMORY];
  double scale = 1;
  for (int i = 0; i < n; i++) direction[i] = -gradient[i];
  for (int k = past->count - 1; k >= oldest; k--) {
    const double *move = past->moves + k % MEMORY * n;
    const double *change = past->changes + k % MEMORY * n;
    curvatures[k % MEMORY] = cblas_ddot(n, move, 1, change, 1);
    alphas[k % MEMORY] = cblas_ddot(n, move, 1, direction, 1) / curvatures[k % MEMORY];
    cblas_daxpy(n, -alphas[k % MEMORY], change, 1, direction, 1);
    if (k == past->count - 1) scale = curvatures[k % MEMORY] / cblas_ddot(n, change, 1, change, 1);
  }
  cblas_dscal(n, scale, direction, 1);
  for (int k = oldest; k < past->count; k++) {
    const double *move = past->moves + k % MEMORY * n;
    const double *change = past->changes + k % MEMORY * n;
    const double beta = cblas_ddot(n, change, 1, direction, 1) / curvatures[k % MEMORY];
    cblas_daxpy(n, alphas[k % MEMORY] - beta, move, 1, direction, 1);
  }
}

static void remember(history *past, const double *point, const double *gradient,
                     const double *new_point, const double *new_gradient) {
  const int n = past->size;
  const int at = past->count % MEMORY * n;
  double curvature = 0;
  for (int i = 0; i < n; i++)
    curvature += (new_point[i] - point[i]) * (new_gradient[i] - gradient[i]);
  if (!(curvature > 0)) return;
  for (int i = 0; i < n; i++) {
    past->moves[at + i] = new_point[i] - point[i];
    past->changes[at + i] = new_gradient[i] - gradient[i];
  }
  past->count++;
}

ingot_status ingot_minimize(const ingot_objective *objective, double *point, double *value,
                            ingot_error *error) {
  INGOT_SCRATCH(arena);
  const int n = (int)objective->count;
  history past = {.size = n};
  double *gradient;
  INGOT_ALLOCATE(&arena, past.moves, MEMORY * objective->count);
  INGOT_ALLOCATE(&arena, past.changes, MEMORY * objective->count);
  INGOT_ALLOCATE(&arena, gradient, 4 * objective->count);
  double *direction = gradient + n;
  double *trial = direction + n;
  double *trial_gradient = trial + n;
  INGOT_TRY(objective->evaluate(objective->context, point, value, gradient, error));
  INGOT_REQUIRE(isfinite(*value), INGOT_FAILED, "the function to minimise has no starting value");

  for (int step = 0; step < objective->most_steps; step++) {
    find_direction(&past, gradient, direction);
    const double slope = cblas_ddot(n, gradient, 1, direction, 1);
    double length = 1 / fmax(1, fabs(direction[cblas_idamax(n, direction, 1)]));
    double reached = NAN;
    for (int halvings = 0;; halvings++) {
      if (halvings == MOST_HALVINGS) return INGOT_OK;
      for (int i = 0; i < n; i++) trial[i] = point[i] + length * direction[i];
      INGOT_TRY(objective->evaluate(objective->context, trial, &reached, trial_gradient, error));
      if (isfinite(reached) && reached <= *value + sufficient_gain * length * slope) break;
      length /= 2;
    }
    remember(&past, point, gradient, trial, trial_gradient);
    memcpy(point, trial, objective->count * sizeof *point);
    memcpy(gradient, trial_gradient, objective->count * sizeof *gradient);
    const double gain = *value - reached;
    *value = reached;
    if (gain <= objective->tolerance) break;
  }
  return INGOT_OK;
}
