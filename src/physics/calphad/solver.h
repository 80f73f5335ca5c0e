/* The equilibrium of one composition (docs/theory/calphad.md gives the method). It is the highest
 * plane μ, measured at that composition, that no state of any phase lies below. */
#pragma once

#include "physics/calphad/plane.h"
#include "physics/calphad/set.h"
#include "physics/calphad/system.h"

/* A zeroed solver is ready once it has a kernel, a memo and an iteration limit. */
typedef struct {
  ingot_calphad_descent_kernel *descend;
  ingot_tdb_memo *memo;
  int most_iterations;

  const ingot_calphad_system *system;
  int size;             /* the number of elements */
  const double *target; /* positive, with the sum 1 */
  double temperature;
  double mu[INGOT_CALPHAD_MAX_ELEMENTS];    /* in RT */
  double drift[INGOT_CALPHAD_MAX_ELEMENTS]; /* d(Tμ)/dT over the last change of temperature */
  int set_count, last_serial, iterations, searches;

  /* Those without an amount are minima just above the plane. From set_count on they are spare. */
  ingot_calphad_set *sets[INGOT_CALPHAD_PLANE_MAX_SETS];

  ingot_calphad_set storage[INGOT_CALPHAD_PLANE_MAX_SETS];
  ingot_calphad_descent descent;
  double *workspace;
  ingot_buffer memory;
} ingot_calphad_solver;

/* Finds the equilibrium of the solver's system and target, from nothing: the result does not
 * depend on what came before. */
ingot_status ingot_calphad_solver_run(ingot_calphad_solver *solver, double temperature,
                                      ingot_error *error);

/* Carries the solver's sets to another temperature, or to a target that was changed. The result is
 * the equilibrium among those sets alone. */
ingot_status ingot_calphad_solver_resume(ingot_calphad_solver *solver, double temperature,
                                         ingot_error *error);

/* Makes the result of a resumption the true equilibrium, by searching all phases. `held` says
 * whether it already was. */
ingot_status ingot_calphad_solver_verify(ingot_calphad_solver *solver, bool *held,
                                         ingot_error *error);

/* What a resumption needs of an earlier equilibrium. */
typedef struct {
  const ingot_calphad_model *model;
  int serial;
  double amount, height;
  double x[INGOT_CALPHAD_MAX_ELEMENTS], y[INGOT_CALPHAD_MODEL_MAX_VARIABLES];
} ingot_calphad_saved_set;

typedef struct {
  double temperature, mu[INGOT_CALPHAD_MAX_ELEMENTS], drift[INGOT_CALPHAD_MAX_ELEMENTS];
  int count;
  ingot_calphad_saved_set sets[2 * INGOT_CALPHAD_MAX_ELEMENTS];
} ingot_calphad_snapshot;

void ingot_calphad_solver_save(const ingot_calphad_solver *solver, ingot_calphad_snapshot *saved);

/* The solver can then be resumed, but not read. */
void ingot_calphad_solver_restore(ingot_calphad_solver *solver,
                                  const ingot_calphad_snapshot *saved);

/* The largest difference in any mole fraction between a stable set and the nearest one that was
 * stable in its phase; 1 if none was. A large one says that one set has given way to another. */
double ingot_calphad_solver_shift(const ingot_calphad_solver *solver,
                                  const ingot_calphad_snapshot *saved);

/* A set that outlives the solver's list. */
typedef struct {
  ingot_calphad_set set;
  double y[INGOT_CALPHAD_MODEL_MAX_VARIABLES];
} ingot_calphad_minimum;

/* Replaces `lowest` with any minimum of a prepared phase whose height above the plane is less. */
void ingot_calphad_solver_probe(ingot_calphad_solver *solver, ingot_calphad_system_phase *phase,
                                ingot_calphad_minimum *lowest);

/* The parts of the solver. */

/* Empties the list of sets and finds them memory. */
ingot_status ingot_calphad_solver_reset(ingot_calphad_solver *solver, ingot_error *error);

/* A blank set. A full list gives up its highest set that has no amount. */
ingot_calphad_set *ingot_calphad_solver_add(ingot_calphad_solver *solver,
                                            const ingot_calphad_model *model);

/* Keeps the order of the others. */
void ingot_calphad_solver_drop(ingot_calphad_solver *solver, int index);

/* Joins sets that have met. */
void ingot_calphad_solver_merge(ingot_calphad_solver *solver);

/* Gives the amounts of nearly equal states of one phase to the largest of them. */
void ingot_calphad_solver_pool(ingot_calphad_solver *solver);

/* Whether the phases together can have the target's composition. */
bool ingot_calphad_solver_can_reach(const ingot_calphad_system *system, const double *target);

/* Sets the first plane. Adds a set if one phase can have the target's composition by itself. */
void ingot_calphad_solver_start(ingot_calphad_solver *solver);

/* Fills the solver's descent with the starts for a phase, given its `worth`. */
void ingot_calphad_solver_choose_starts(ingot_calphad_solver *solver,
                                        ingot_calphad_system_phase *phase);

/* Adds the distinct minima, of all phases, that lie near the plane or below it. */
void ingot_calphad_solver_search(ingot_calphad_solver *solver);
