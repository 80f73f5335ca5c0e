/* Equilibria from a database, at one atmosphere (docs/theory/calphad.md). */
#pragma once

#include "base/simd.h"
#include "physics/calphad/selection.h"

enum { INGOT_CALPHAD_ITERATIONS = 1000 };

typedef struct {
  const ingot_calphad_model *model;
  const double *y; /* the model's site fractions */
  int phase;       /* to call it by: the disordered part of an ordered model that did not order */
  bool ordered;    /* an fcc or bcc phase whose sublattices differ */
  bool unordered;  /* one whose sublattices are alike, with no disordered part to be called by */
  bool hcp;        /* of the class `rest` */
  bool b2, l12;    /* ordered bcc of any kind, and fcc ordered three sites to one */
  bool gas;
  ingot_calphad_phase_class class;
  double amount; /* moles of atoms */
  double x[INGOT_CALPHAD_MAX_ELEMENTS];
} ingot_calphad_stable_set;

/* Arrays over elements follow `subsystem`. Pointers hold until the engine is next used. */
typedef struct {
  ingot_calphad_subsystem subsystem;
  double temperature;
  double gibbs;                          /* J/mol of atoms */
  double mu[INGOT_CALPHAD_MAX_ELEMENTS]; /* J/mol; NaN where a fixed stoichiometry leaves it open */
  int set_count;
  ingot_calphad_stable_set sets[INGOT_CALPHAD_MAX_ELEMENTS]; /* by name, then the larger first */
  double classes[INGOT_CALPHAD_CLASS_COUNT], ordered;        /* shares of the atoms */
  double hcp, b2, l12;                                       /* likewise */
  int iterations, searches;
} ingot_calphad_equilibrium;

/* Keeps the models of the subsystems that it has met. */
typedef struct ingot_calphad ingot_calphad;

/* Borrows the selection and its database. */
ingot_status ingot_calphad_create(const ingot_calphad_selection *selection, int most_iterations,
                                  ingot_simd path, ingot_calphad **engine, ingot_error *error);
void ingot_calphad_destroy(ingot_calphad **handle);

/* `fractions` has an amount, which may be zero, for each element of the database. INGOT_FAILED
 * means that this composition has no result, and INGOT_BAD_INPUT that the database is at fault. */
ingot_status ingot_calphad_solve(ingot_calphad *engine, const double *fractions, double temperature,
                                 ingot_calphad_equilibrium *equilibrium, ingot_error *error);

/* The same, but sooner if the engine's last equilibrium was a nearby one of the same elements: it
 * starts from that. The last digits then depend on what came before. */
ingot_status ingot_calphad_continue(ingot_calphad *engine, const double *fractions,
                                    double temperature, ingot_calphad_equilibrium *equilibrium,
                                    ingot_error *error);

static inline bool ingot_calphad_set_is_solid(const ingot_calphad_stable_set *set) {
  return set->class != INGOT_CALPHAD_CLASS_LIQUID && !set->gas;
}

/* The share of the atoms that is solid. */
double ingot_calphad_equilibrium_solid(const ingot_calphad_equilibrium *equilibrium);

/* A number that two equilibria share if they have the same phases, as many times each and equally
 * ordered. With `solid_only` the melt and the gas are passed over. */
uint64_t ingot_calphad_equilibrium_field(const ingot_calphad_equilibrium *equilibrium,
                                         bool solid_only);
