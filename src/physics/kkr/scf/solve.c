/* The way to self-consistency: the Fermi level of the first potentials, a rough solution on a
 * coarse mesh, and then the true one. */
#include "base/parallel.h"
#include "physics/kkr/energy/energy.h"
#include "physics/kkr/petsc.h"
#include "physics/kkr/scf/anderson.h"
#include "physics/kkr/scf/start.h"

#include <math.h>

enum { FERMI_TRIALS = 20, ROUGH_ATTEMPTS = 3 };
static const double rough_tolerance = 1e-3;
static const double rough_cpa_tolerance = 1e-2;
static const double rough_broadening = 0.005;

/* Anderson's method seeks small residuals, and so lingers where a moment is about to collapse or
 * turn over. Simple mixing with momentum gets past such places. */
static const ingot_kkr_attempt attempts[] = {
    {.mixing = 0.9, .history = 8, .patience = 10},   {.mixing = 0.6, .history = 0, .patience = 40},
    {.mixing = 0.6, .history = 12, .patience = 12},  {.mixing = 0.6, .history = 0, .patience = 60},
    {.mixing = 0.4, .history = 12, .patience = 15},  {.mixing = 0.3, .history = 0, .patience = 80},
    {.mixing = 0.15, .history = 20, .patience = 30},
};

/* Newton's method within a bracket. The SCF does the rest. */
static ingot_status find_fermi_level(ingot_kkr_cycle *cycle, const ingot_poller *poller,
                                     ingot_error *error) {
  const double near_enough = 0.6;
  const double longest_step = 0.2;
  double *level = &cycle->state->result.fermi_level;
  double low = -INFINITY;
  double high = INFINITY;
  for (int trial = 0; trial < FERMI_TRIALS; trial++) {
    INGOT_TRY(ingot_poll(poller, error));
    INGOT_TRY(ingot_kkr_cycle_run(cycle, rough_cpa_tolerance, error));
    double found[2] = {cycle->excess, fmax(cycle->smooth_dos, 1)};
    MPI_Bcast(found, 2, MPI_DOUBLE, 0, cycle->group.comm);
    *(found[0] < 0 ? &low : &high) = *level;
    *level -= fmax(-longest_step, fmin(longest_step, found[0] / found[1]));
    if (*level < low || *level > high) *level = (low + high) / 2;
    if (fabs(found[0]) < near_enough) break;
  }
  return INGOT_OK;
}

static ingot_status converge(ingot_kkr_cycle *cycle, double tolerance, int attempt_count,
                             const ingot_poller *poller, ingot_error *error) {
  ingot_status status = INGOT_FAILED;
  for (int i = 0; i < attempt_count && status == INGOT_FAILED; i++) {
    ingot_kkr_attempt attempt = attempts[i];
    attempt.tolerance = tolerance;

    attempt.iterations = cycle->state->settings.max_iterations;
    cycle->state->result.attempts += i > 0;
    status = ingot_kkr_anderson(cycle, &attempt, poller, error);
  }
  return status;
}

/* Only a request to stop ends the calculation here: the true mesh may yet succeed. */
static ingot_status solve_roughly(ingot_kkr_cycle *cycle, const ingot_poller *poller,
                                  ingot_error *error) {
  INGOT_PETSC_STAGE("KKR coarse SCF");
  const ingot_kkr_settings *settings = &cycle->state->settings;
  int divisions[3];
  const bool halve = settings->divisions[0] * settings->divisions[1] * settings->divisions[2] *
                         cycle->state->crystal.cell.site_count >
                     16 * 16 * 16;
  for (int i = 0; i < 3; i++)
    divisions[i] = halve ? (settings->divisions[i] + 1) / 2 : settings->divisions[i];
  const double broadening = fmax(rough_broadening, settings->broadening);
  ingot_kkr_cycle_reset(cycle, divisions, broadening);
  ingot_status status = find_fermi_level(cycle, poller, error);
  if (status == INGOT_OK) status = converge(cycle, rough_tolerance, ROUGH_ATTEMPTS, poller, error);
  return status == INGOT_STOPPED ? status : INGOT_OK;
}

static ingot_status run(MPI_Comm comm, const ingot_kkr_state *start, const ingot_poller *poller,
                        ingot_kkr_state *state, ingot_error *error) {
  ingot_kkr_group group;
  INGOT_TRY(ingot_kkr_group_create(comm, state, &group, error));
  INGOT_SCOPED(ingot_kkr_cycle_destroy) ingot_kkr_cycle cycle = {0};
  {
    INGOT_PETSC_STAGE("KKR start");
    INGOT_TRY(ingot_kkr_start(&group, start, state, error));
    INGOT_TRY(ingot_agree(comm, ingot_kkr_cycle_create(&group, state, &cycle, error), error));
  }
  state->result.attempts = 1;
  INGOT_TRY(solve_roughly(&cycle, poller, error));
  INGOT_PETSC_STAGE("KKR SCF");
  ingot_kkr_cycle_reset(&cycle, state->settings.divisions, state->settings.broadening);
  INGOT_TRY(converge(&cycle, state->settings.tolerance, INGOT_COUNT(attempts), poller, error));
  if (!state->settings.cell_energy || state->settings.spheres == INGOT_KKR_SPHERES_EQUAL)
    return INGOT_OK;
  return ingot_kkr_cell_energy(&cycle, error);
}

ingot_status ingot_kkr_solve(MPI_Comm comm, const ingot_kkr_alloy *alloy,
                             const ingot_kkr_settings *settings, const ingot_kkr_state *start,
                             const ingot_poller *poller, ingot_kkr_state **state,
                             ingot_error *error) {
  ingot_kkr_state *fresh = NULL;
  ingot_status status = ingot_petsc_start(error);
  if (status == INGOT_OK)
    status = ingot_kkr_state_create(alloy, settings, start ? &start->crystal : NULL, &fresh, error);
  status = ingot_agree(comm, status, error);
  if (status == INGOT_OK && fresh) status = run(comm, start, poller, fresh, error);
  if (status != INGOT_OK) ingot_kkr_destroy(&fresh);
  *state = fresh;
  return status;
}
