/* The solidus at which the strength ends: from the built-in CALPHAD database, or some thousand
 * times faster from a network that learned it (docs/theory/strength.md). */
#pragma once

#include "chem/features.h"
#include "methods/calphad/setup.h"
#include "supervised/training.h"

/* The CALPHAD engine for one list of elements. It starts zeroed and must not be moved. */
typedef struct {
  ingot_evaluator evaluator; /* has the notes, and the elements that the database lacks */
  ingot_calphad_setup setup;
} ingot_solidus_engine;

/* Collective. Free the engine also when this fails. */
ingot_status ingot_solidus_engine_create(MPI_Comm comm, int element_count, const int *elements,
                                         ingot_solidus_engine *engine, ingot_error *error);
void ingot_solidus_engine_free(ingot_solidus_engine *engine);

/* In K; NaN where the database lacks an element, or the engine finds none. */
double ingot_solidus_engine_find(const ingot_solidus_engine *engine, const ingot_batch *alloys,
                                 size_t alloy);

typedef struct {
  ingot_features features;
  ingot_ensemble ensemble; /* gives the solidus over the elements' mean melting point */
  double mean_error_k;     /* against the engine, on alloys that it did not learn from */
  double margin_k;         /* within which 90% of those errors lie */
} ingot_solidus_model;

/* Fills solidus_k[alloy]. The plan is of the model's features. */
ingot_status ingot_solidus_predict(const ingot_solidus_model *model, const ingot_feature_plan *plan,
                                   const ingot_batch *alloys, double *solidus_k,
                                   ingot_error *error);

/* Collective. Learns from the engine at `count` variations on the alloys. */
ingot_status ingot_solidus_learn(ingot_training *training, const ingot_batch *alloys, size_t count,
                                 ingot_arena *arena, ingot_solidus_model *model,
                                 ingot_error *error);
