/* A neural surrogate of phase equilibria, at one temperature or over a range
 * (docs/theory/phases.md). */
#pragma once

#include "methods/phases/model/descriptors.h"
#include "supervised/model_file.h"

enum {

  INGOT_PHASES_MAX_ELEMENTS = INGOT_ALLOY_MAX_ELEMENTS,
  INGOT_PHASES_MAX_OUTPUTS = 40
};

/* What the network reads, and how its last layer becomes fractions. */
typedef enum {
  INGOT_PHASES_DEFAULT, /* atomic fractions; the nearest point of the simplex */
  INGOT_PHASES_PAPER    /* 96 descriptors; a softmax */
} ingot_phases_recipe;

/* The names of the recipes, ended by NULL. */
extern const char *const ingot_phases_recipes[];

/* The elements, and the outputs: first the classes, which sum to 1, then shares such as `ordered`
 * that overlap them. */
typedef struct {
  int element_count, elements[INGOT_PHASES_MAX_ELEMENTS];
  int class_count, output_count;
  const char *outputs[INGOT_PHASES_MAX_OUTPUTS];
  double coldest, hottest; /* K; both zero for labels that state no temperature */
} ingot_phases_system;

/* Whether the temperature is one of the network's inputs. */
static inline bool ingot_phases_reads_temperature(const ingot_phases_system *system) {
  return system->hottest > system->coldest;
}

/* A zeroed model is empty. */
typedef struct {
  ingot_phases_recipe recipe;
  ingot_phases_system system;
  int within[INGOT_PHASES_MAX_OUTPUTS]; /* a class that the output never exceeds, or itself */

  /* The domain: a range for each element, and [element][element] whether training saw the two in
   * one alloy. An element that it never saw at all has a zero on the diagonal. */
  double ranges[INGOT_PHASES_MAX_ELEMENTS][2];
  int *together;
  int highest_order; /* the most elements in one alloy */

  ingot_network network;
  const ingot_phases_plan *plan; /* over the model's elements */
  ingot_matrix curve;            /* [epoch]: the squared error in training and in validation */
  ingot_notes notes;             /* how it was made and how it scored */
  ingot_arena arena;
} ingot_phases_model;

void ingot_phases_model_free(ingot_phases_model *model);

#define INGOT_PHASES_MODEL(name) INGOT_SCOPED(ingot_phases_model_free) ingot_phases_model name = {0}

extern const ingot_model_format ingot_phases_format;

/* Refuses names that could not stand beside the other columns of a result. */
ingot_status ingot_phases_check_outputs(const ingot_phases_system *system, ingot_error *error);

/* The place of an element that training saw, or -1. */
int ingot_phases_place(const ingot_phases_model *model, int element);

/* Features are what the recipe reads: the fractions of the model's elements and then the
 * temperature if the model reads it, or the descriptors. `features` has room for
 * INGOT_PHASES_DESCRIPTOR_COUNT. The network's inputs follow from them. */
size_t ingot_phases_feature_count(const ingot_phases_model *model);
size_t ingot_phases_input_count(const ingot_phases_model *model);
void ingot_phases_features(const ingot_phases_model *model, const double *fractions, double kelvin,
                           double *features);
void ingot_phases_encode(const ingot_phases_model *model, const double *features, size_t stride,
                         float *inputs);

/* Runs a tile (learn/network.h) whose inputs are set, and leaves [output][INGOT_TILE]. */
void ingot_phases_run_tile(const ingot_phases_model *model, ingot_simd path, float *units,
                           float *outputs);

/* Fills outputs[row][output] from rows of features, or of fractions of the model's elements.
 * `kelvin` has each row's temperature, and may be NULL for a model that does not read it. */
ingot_status ingot_phases_from_features(const ingot_phases_model *model, ingot_simd path,
                                        ingot_matrix features, double *outputs, ingot_error *error);
ingot_status ingot_phases_from_fractions(const ingot_phases_model *model, ingot_simd path,
                                         ingot_matrix fractions, const double *kelvin,
                                         double *outputs, ingot_error *error);

/* Fills outputs[alloy][output] and in_domain[alloy]. All are NaN for an alloy with an element that
 * training never saw. */
ingot_status ingot_phases_predict(const ingot_phases_model *model, ingot_simd path,
                                  const ingot_batch *alloys, const double *kelvin, double *outputs,
                                  double *in_domain, ingot_error *error);

/* Moves each sample's first `class_count` values to the nearest point of the simplex (sparsemax:
 * Martins and Astudillo, ICML 2016), and clips the others to 0 .. 1. */
typedef void ingot_phases_projection(int class_count, int output_count, const float *sums,
                                     float *outputs);
INGOT_SIMD_DECLARE(ingot_phases_projection, ingot_phases_project);
