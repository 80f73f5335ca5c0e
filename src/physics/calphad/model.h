/* One phase in the compound energy formalism, reduced to a set of elements
 * (docs/theory/calphad.md).
 *
 * Energies are in units of RT, for a formula unit scaled to one site that atoms can take. The
 * variables are the site fractions y, sublattice by sublattice. An ordered phase with a disordered
 * part has further ones after them: the means of y over its ordering sublattices. */
#pragma once

#include "physics/calphad/polynomial.h"
#include "physics/calphad/tdb/database.h"

enum {
  INGOT_CALPHAD_MAX_ELEMENTS = 24, /* in one alloy */
  INGOT_CALPHAD_MODEL_MAX_VARIABLES = 160
};

/* The elements present, as rising indices of the database's. */
typedef struct {
  int count;
  int elements[INGOT_CALPHAD_MAX_ELEMENTS];
} ingot_calphad_subsystem;

typedef struct {
  int species;
  int element;  /* of the subsystem, if the constituent is one atom of it; otherwise -1 */
  double sites; /* of its sublattice */
  double atoms; /* that it puts into the formula unit when it fills the sublattice */
  int mean;     /* the variable that it adds to with `weight`, or 0 */
  double weight;
} ingot_calphad_constituent;

typedef struct {
  int phase; /* in the database */
  int element_count, sublattice_count;
  int size, full_size; /* the number of variables, without and with the means */
  int first[INGOT_TDB_MAX_SUBLATTICES + 1]; /* variable of each sublattice */
  ingot_calphad_constituent *constituents;  /* [size] */
  double *content;                          /* [size][element]: `atoms`, by element */
  double scale;                             /* of the database's formula unit */

  /* With vacancies on every sublattice the energy per atom falls without bound as the phase
   * empties. States with fewer atoms than this are not considered. */
  double fewest_atoms;

  /* The energy without ideal mixing and magnetism, Tc / T, and the moment. */
  ingot_calphad_polynomial polynomials[INGOT_TDB_KINDS];
  double antiferromagnetic, magnetic_scale; /* the second is 0 without magnetism */
  double magnetic_series[3]; /* g's factors of 1/τ, the τ³ series and the τ⁻⁵ series */
} ingot_calphad_model;

/* `present` says which of the database's species can be made of the subsystem's elements. The
 * phase must be possible (physics/calphad/selection.h). */
ingot_status ingot_calphad_model_create(const ingot_tdb *database, int phase,
                                        const ingot_calphad_subsystem *subsystem,
                                        const bool *present, ingot_arena *arena,
                                        ingot_calphad_model *model, ingot_error *error);

ingot_status ingot_calphad_model_prepare(ingot_calphad_model *model, ingot_tdb_memo *memo,
                                         double temperature, ingot_error *error);

/* The energy (energy.c has the formula) at `y`, which is positive. `gradient` and `hessian` are
 * both NULL, or have room for full_size and full_size² numbers; the Hessian's rows are full_size
 * apart. */
double ingot_calphad_model_energy(const ingot_calphad_model *model, const double *y,
                                  double *gradient, double *hessian);

/* Sets the mole fractions and returns the number of atoms. */
double ingot_calphad_model_composition(const ingot_calphad_model *model, const double *y,
                                       double *x);

/* μ·n of constituent v. */
static inline double ingot_calphad_model_worth(const ingot_calphad_model *model, int v,
                                               const double *mu) {
  const ingot_calphad_constituent *constituent = &model->constituents[v];
  if (constituent->element >= 0) return constituent->atoms * mu[constituent->element];
  double sum = 0;
  for (int e = 0; e < model->element_count && constituent->atoms > 0; e++)
    sum += model->content[v * model->element_count + e] * mu[e];
  return sum;
}

#define INGOT_CALPHAD_EMPTY 1e-40 /* the fraction of an atom on an emptied sublattice */

/* Gives each sublattice the target's composition, or else empties it. False if neither can be. */
bool ingot_calphad_model_dissolve(const ingot_calphad_model *model, const double *target,
                                  double *y);

/* How many of the phase's first sublattices divide one lattice between them: all but the
 * interstitial ones at the end. */
int ingot_calphad_ordering_sublattices(const ingot_tdb *database, const ingot_tdb_phase *phase);

bool ingot_calphad_parameter_applies(const ingot_tdb_parameter *parameter, const bool *present);
