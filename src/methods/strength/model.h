/* A model of yield strength and ductility against composition, route, test and temperature
 * (docs/theory/strength.md). */
#pragma once

#include "methods/strength/solidus.h"
#include "methods/strength/theory.h"
#include "supervised/specimens.h"

/* The inputs that follow the features. */
enum {
  INGOT_STRENGTH_TENSION = INGOT_ROUTE_INPUTS,
  INGOT_STRENGTH_HOMOLOGOUS, /* the temperature over the elements' mean melting point */
  INGOT_STRENGTH_LOG_TEMPERATURE,
  INGOT_STRENGTH_CONDITIONS
};

/* The change in each that counts as large. */
extern const double ingot_strength_condition_scales[INGOT_STRENGTH_CONDITIONS];

/* What decides whether the theory holds for an alloy, and with which lattice. */
enum { INGOT_STRENGTH_IS_SOLUTION, INGOT_STRENGTH_IS_FCC, INGOT_STRENGTH_QUESTIONS };

/* A zeroed model is empty. */
typedef struct {
  ingot_features features;
  ingot_ensemble yield;     /* gives the root of the strength, over its usual fall on heating */
  ingot_ensemble ductility; /* gives a score; none if the model was trained without strains */
  double logistic[2];       /* the chance of being ductile is 1 / (1 + exp(-[0] - [1] score)) */
  ingot_ensemble questions[INGOT_STRENGTH_QUESTIONS]; /* read the features; positive for yes */
  ingot_solidus_model solidus;
  ingot_neighbours neighbours; /* in the features and the homologous temperature */
  ingot_trust trust;
  ingot_route_trust routes;
  double melting_power; /* the interval goes as the mean melting point to this power */
  double coldest_k;     /* below this it is outside its domain */
  ingot_notes notes;
  ingot_arena arena;
} ingot_strength_model;

extern const ingot_model_format ingot_strength_format;

void ingot_strength_model_free(ingot_strength_model *model);

/* The elements' mean melting point, from a row that begins with the model's features. */
double ingot_strength_mean_melting(const ingot_strength_model *model, const double *inputs);

/* Completes such a row. */
void ingot_strength_set_conditions(const ingot_strength_model *model, ingot_conditions conditions,
                                   double *inputs);

/* The factor by which the root of the strength usually falls on heating, at a row of inputs. */
double ingot_strength_softening(const ingot_strength_model *model, const double *inputs);

/* The root of the strength in MPa that a network's output of 1 stands for. */
#define INGOT_STRENGTH_ROOT_UNIT 10.0

/* The strength in MPa for a network's output. */
double ingot_strength_from_output(const ingot_strength_model *model, const double *inputs,
                                  double output);

/* That factor on the interval. */
double ingot_strength_width(const ingot_strength_model *model, const double *inputs);

/* The rows of inputs without the route and the test, which is what the domain is measured in. */
ingot_status ingot_strength_domain_inputs(const ingot_strength_model *model, ingot_matrix inputs,
                                          ingot_arena *arena, ingot_matrix *chosen,
                                          ingot_error *error);

/* Specimens: `rows_per_alloy` consecutive rows for each alloy. */
typedef struct {
  const ingot_batch *alloys;
  size_t rows_per_alloy;
  const ingot_conditions *conditions; /* [row] */
  ingot_matrix inputs;
} ingot_strength_specimens;

/* The strength as if the alloy did not melt. A row's predictions are NaN where an input is. */
ingot_status ingot_strength_predict(const ingot_strength_model *model,
                                    const ingot_strength_specimens *specimens,
                                    ingot_predictions predictions, ingot_error *error);

/* The chance of being ductile, likewise. */
ingot_status ingot_strength_predict_ductile(const ingot_strength_model *model, ingot_matrix inputs,
                                            double *chances, ingot_error *error);
double ingot_strength_chance(const double logistic[2], double score);

/* An ingot_theory_lattice for each row that begins with the features, or this if the cast alloy is
 * probably not one fcc or bcc phase. */
enum { INGOT_STRENGTH_NO_LATTICE = -1 };
ingot_status ingot_strength_predict_lattices(const ingot_strength_model *model, ingot_matrix inputs,
                                             int *lattices, ingot_error *error);
int ingot_strength_lattice_for(double is_solution, double is_fcc);

/* Lets a row's strength and interval fall to nothing at a solidus that is known to +- `margin_k`.
 */
void ingot_strength_melt(double temperature_k, double solidus_k, double margin_k,
                         ingot_predictions predictions, size_t row);

/* What is left of the strength: 1 up to 85% of the solidus, and smoothly 0 at it. */
double ingot_strength_remaining(double temperature_k, double solidus_k);
