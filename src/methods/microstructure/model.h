/* The probabilities of the phases that a cast or an annealed alloy shows
 * (docs/theory/microstructure.md): a smooth network on descriptors, atomic fractions and calculated
 * equilibria. */
#pragma once

#include "chem/features.h"
#include "methods/phases/model/model.h"
#include "supervised/domain.h"

/* The first four make the set of phases. */
typedef enum {
  INGOT_SEEN_FCC,
  INGOT_SEEN_BCC,
  INGOT_SEEN_HCP,
  INGOT_SEEN_INTERMETALLIC,
  INGOT_SEEN_B2,
  INGOT_SEEN_LAVES,
  INGOT_SEEN_SIGMA,
  INGOT_SEEN_SINGLE_PHASE,
  INGOT_SEEN_COUNT,
  INGOT_SEEN_SET = INGOT_SEEN_B2
} ingot_seen;

/* "fcc" to "single_phase". */
extern const char *const ingot_seen_names[INGOT_SEEN_COUNT];

/* In place of a temperature of annealing. */
#define INGOT_AS_CAST 0.0
#define INGOT_ANNEALED_SOMEHOW (-1.0)

/* What training saw, besides its alloys. */
typedef struct {
  double labels[INGOT_SEEN_COUNT]; /* the rows that gave each */
  double castings;
  double least_homologous, most_homologous; /* of annealing, over the mean melting point */
  double largest_fraction;                  /* of one element */
} ingot_microstructure_experience;

/* A zeroed model is empty. */
typedef struct {
  ingot_features features;
  ingot_phases_model surrogate;
  ingot_buffer surrogate_file; /* which the model's own file holds */
  ingot_network network;       /* reads the inputs unscaled */
  ingot_neighbours neighbours; /* in the features */
  ingot_domain domain;
  ingot_microstructure_experience experience;
  ingot_notes notes;
  ingot_arena arena;
} ingot_microstructure_model;

extern const ingot_model_format ingot_microstructure_format;
void ingot_microstructure_model_free(ingot_microstructure_model *model);

/* The inputs are the features, then the fractions once more in a form that stresses small amounts,
 * then those of the state and of the equilibria. */
size_t ingot_microstructure_input_count(const ingot_microstructure_model *model);
ingot_status ingot_microstructure_input_names(const ingot_microstructure_model *model,
                                              ingot_arena *arena, const char ***names,
                                              ingot_error *error);

/* The same in words. */
ingot_status ingot_microstructure_input_labels(const ingot_microstructure_model *model,
                                               ingot_arena *arena, const char ***labels,
                                               ingot_error *error);

/* `annealed` has each alloy's temperature. A row has a NaN where an element lacks data. */
ingot_status ingot_microstructure_inputs(const ingot_microstructure_model *model,
                                         const ingot_batch *alloys, const double *annealed,
                                         ingot_arena *arena, ingot_matrix *inputs,
                                         ingot_error *error);

/* Centres the inputs on these rows, and scales them so that one prior suits all their weights. */
ingot_status ingot_microstructure_scaling(const ingot_microstructure_model *model,
                                          ingot_matrix inputs, ingot_arena *arena,
                                          ingot_scaling *scaling, ingot_error *error);

/* The network's layers, without parameters. */
ingot_status ingot_microstructure_shape(size_t input_count, ingot_network *network,
                                        ingot_error *error);

/* Fills the parameters of such a network from `labels`, [row][ingot_seen], which are 1, 0 or NaN
 * for unknown. Overwrites the inputs. */
ingot_status ingot_microstructure_fit(ingot_matrix inputs, ingot_scaling scaling,
                                      ingot_matrix labels, ingot_random *random,
                                      const ingot_network *network, ingot_error *error);

/* The network's outputs, [row][ingot_seen]. */
ingot_status ingot_microstructure_logits(const ingot_network *network, ingot_matrix inputs,
                                         double *logits, ingot_error *error);

/* Turns a row of outputs into probabilities. */
void ingot_microstructure_squash(double p[INGOT_SEEN_COUNT]);

/* Makes each output slope * output + offset (Platt's scaling). */
typedef struct {
  double slopes[INGOT_SEEN_COUNT], offsets[INGOT_SEEN_COUNT];
} ingot_microstructure_calibration;

/* The most likely calibration for some rows of held-out outputs. */
ingot_status ingot_microstructure_calibrate(ingot_matrix logits, ingot_matrix labels,
                                            ingot_subset rows,
                                            ingot_microstructure_calibration *calibration,
                                            ingot_error *error);
void ingot_microstructure_absorb(const ingot_microstructure_calibration *calibration,
                                 const ingot_network *network);

/* Fills probabilities[row][ingot_seen]. */
ingot_status ingot_microstructure_probabilities(const ingot_network *network, ingot_matrix inputs,
                                                double *probabilities, ingot_error *error);

/* From each row of inputs to the nearest training alloy. */
ingot_status ingot_microstructure_distances(const ingot_neighbours *neighbours, ingot_matrix inputs,
                                            double *distances, ingot_error *error);

/* Adds a row of inputs, of that alloy, to what training saw. */
void ingot_microstructure_experience_add(ingot_microstructure_experience *experience,
                                         const ingot_batch *alloys, size_t row, ingot_matrix inputs,
                                         const double *labels);

/* Whether training saw such a state, and alloys that are so far from equal parts. */
bool ingot_microstructure_experience_covers(const ingot_microstructure_experience *experience,
                                            const ingot_batch *alloys, size_t row,
                                            ingot_matrix inputs);
