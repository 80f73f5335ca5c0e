/* What the model reads of an alloy and its state, and which of those it has experience of. */
#include "supervised/inputs.h"
#include "methods/microstructure/model.h"
#include "plot/plot.h"

#include <math.h>
#include <string.h>

/* The shares of one equilibrium. All but the last are outputs of the surrogate. */
enum { FCC, BCC, HCP, LIQUID, SIGMA, LAVES, B2, COMPOUNDS, SHARE_COUNT };
static const char *const share_names[SHARE_COUNT] = {"fcc",   "bcc",   "hcp", "liquid",
                                                     "sigma", "laves", "b2",  "compounds"};

/* The last inputs. COVERED is the share of the atoms whose elements the surrogate knows. */
enum {
  IS_ANNEALED,
  HOMOLOGOUS,
  COVERED,
  FINAL,
  FROZEN = FINAL + SHARE_COUNT,
  STATE_COUNT = FROZEN + SHARE_COUNT
};

/* Temperatures over the mean melting point of the elements. A casting keeps much of what it has
 * just below its solidus, and goes on changing a little as it cools. */
static const double frozen_homologous = .75;
static const double cooled_homologous = .55;
static const double usual_annealing = .65;

/* x / (x + knee) tells a few per cent of an element from none. */
static const double knee = .05;

/* A report names a phase whether it is a tenth of the alloy or all of it. */
static double prominence(double share) {
  const double phase_knee = .2;
  return (1 + phase_knee) * share / (share + phase_knee);
}

static size_t first_fraction(const ingot_features *features) {
  size_t j = 0;
  while (j < features->count && features->list[j] < INGOT_FEATURE_FIRST_FRACTION) j++;
  return j;
}

size_t ingot_microstructure_input_count(const ingot_microstructure_model *model) {
  return 2 * model->features.count - first_fraction(&model->features) + STATE_COUNT;
}

static double *state_of(ingot_matrix inputs, size_t row) {
  return ingot_matrix_row(inputs, row) + inputs.columns - STATE_COUNT;
}

ingot_status ingot_microstructure_input_names(const ingot_microstructure_model *model,
                                              ingot_arena *arena, const char ***names,
                                              ingot_error *error) {
  const ingot_features *features = &model->features;
  INGOT_ALLOCATE(arena, *names, ingot_microstructure_input_count(model));
  const char **next = *names;
  for (size_t j = 0; j < features->count; j++)
    INGOT_TRY(ingot_arena_print(arena, next++, error, "%s",
                                ingot_feature_name_of(features->variant, features->list[j]).text));
  for (size_t j = first_fraction(features); j < features->count; j++)
    INGOT_TRY(ingot_arena_print(arena, next++, error, "has%s", (*names)[j] + 1));
  *next++ = "annealed";
  *next++ = "homologous_temperature";
  *next++ = "calculated_share";
  for (int k = 0; k < 2 * SHARE_COUNT; k++)
    INGOT_TRY(ingot_arena_print(arena, next++, error, "%s_%s", k < SHARE_COUNT ? "final" : "frozen",
                                share_names[k % SHARE_COUNT]));
  return INGOT_OK;
}

ingot_status ingot_microstructure_input_labels(const ingot_microstructure_model *model,
                                               ingot_arena *arena, const char ***labels,
                                               ingot_error *error) {
  const ingot_features *features = &model->features;
  INGOT_TRY(ingot_features_labels(
      features, ingot_microstructure_input_count(model) - features->count, arena, labels, error));
  const char **next = *labels + features->count;
  for (size_t j = first_fraction(features); j < features->count; j++)
    INGOT_TRY(
        ingot_arena_print(arena, next++, error, "Has %s",
                          ingot_element_symbol(features->list[j] - INGOT_FEATURE_FIRST_FRACTION)));
  *next++ = "Annealed";
  *next++ = "Homologous temperature";
  *next++ = "Share within the database";
  for (int k = 0; k < 2 * SHARE_COUNT; k++)
    INGOT_TRY(ingot_arena_print(arena, next++, error, "Calculated %s, %s",
                                ingot_plot_phase_label(share_names[k % SHARE_COUNT]),
                                k < SHARE_COUNT ? "final" : "on freezing"));
  return INGOT_OK;
}

/* Each alloy without the elements that the surrogate lacks. Sets COVERED. */
static ingot_status project(const ingot_phases_model *surrogate, const ingot_batch *alloys,
                            ingot_matrix inputs, ingot_arena *arena, ingot_matrix *known,
                            ingot_error *error) {
  int places[INGOT_ELEMENT_COUNT];
  for (int e = 0; e < alloys->element_count; e++)
    places[e] = ingot_phases_place(surrogate, alloys->elements[e]);
  INGOT_TRY(ingot_matrix_create(arena, alloys->count, (size_t)surrogate->system.element_count,
                                known, error));
  for (size_t i = 0; i < alloys->count; i++) {
    const double *fractions = alloys->fractions + i * alloys->element_count;
    double covered = 0;
    for (int e = 0; e < alloys->element_count; e++) covered += places[e] < 0 ? 0 : fractions[e];
    for (int e = 0; covered > 0 && e < alloys->element_count; e++)
      if (places[e] >= 0) ingot_matrix_row(*known, i)[places[e]] = fractions[e] / covered;
    state_of(inputs, i)[COVERED] = covered;
  }
  return INGOT_OK;
}

/* Sets the shares from `first` on. They fade with the covered share, and so have no jump. */
static ingot_status equilibrate(const ingot_phases_model *surrogate, ingot_matrix known,
                                double *kelvin, int first, ingot_matrix inputs,
                                ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_phases_system *system = &surrogate->system;
  const size_t width = (size_t)system->output_count;
  double *outputs;
  INGOT_ALLOCATE(&scratch, outputs, known.rows * width);
  for (size_t i = 0; i < known.rows; i++)
    kelvin[i] = fmin(fmax(kelvin[i], system->coldest), system->hottest);
  INGOT_TRY(
      ingot_phases_from_fractions(surrogate, ingot_simd_best(), known, kelvin, outputs, error));
  for (int share = 0; share < COMPOUNDS; share++)
    for (size_t k = 0; k < width; k++) {
      if (strcmp(system->outputs[k], share_names[share]) != 0) continue;
      for (size_t i = 0; i < known.rows; i++)
        state_of(inputs, i)[first + share] = state_of(inputs, i)[COVERED] * outputs[i * width + k];
    }
  for (size_t i = 0; i < known.rows; i++) {
    double *shares = state_of(inputs, i) + first;
    shares[COMPOUNDS] =
        state_of(inputs, i)[COVERED] - shares[FCC] - shares[BCC] - shares[HCP] - shares[LIQUID];
    for (int k = 0; k < SHARE_COUNT; k++) shares[k] = prominence(shares[k]);
  }
  return INGOT_OK;
}

ingot_status ingot_microstructure_inputs(const ingot_microstructure_model *model,
                                         const ingot_batch *alloys, const double *annealed,
                                         ingot_arena *arena, ingot_matrix *inputs,
                                         ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_features *features = &model->features;
  const size_t first = first_fraction(features);
  const int melting = ingot_features_place(features, INGOT_TM_AVG);
  const ingot_feature_plan *plan;
  double *final, *frozen;
  INGOT_REQUIRE(melting >= 0, INGOT_BAD_INPUT, "the model's features lack the melting point");
  INGOT_TRY(ingot_feature_plan_create(features, alloys->element_count, alloys->elements, &scratch,
                                      &plan, error));
  INGOT_TRY(ingot_matrix_create(arena, alloys->count, ingot_microstructure_input_count(model),
                                inputs, error));
  INGOT_ALLOCATE(&scratch, final, alloys->count);
  INGOT_ALLOCATE(&scratch, frozen, alloys->count);
  for (size_t i = 0; i < alloys->count; i++) {
    double *row = ingot_matrix_row(*inputs, i);
    double *state = state_of(*inputs, i);
    ingot_features_evaluate(plan, alloys->fractions + i * alloys->element_count, row);
    for (size_t j = first; j < features->count; j++)
      row[features->count + j - first] = row[j] / (row[j] + knee);
    state[IS_ANNEALED] = annealed[i] != INGOT_AS_CAST;
    state[HOMOLOGOUS] = annealed[i] > 0 ? annealed[i] / row[melting] : usual_annealing;
    final[i] =
        (annealed[i] == INGOT_AS_CAST ? cooled_homologous : state[HOMOLOGOUS]) * row[melting];
    frozen[i] = frozen_homologous * row[melting];
  }
  ingot_matrix known;
  INGOT_TRY(project(&model->surrogate, alloys, *inputs, &scratch, &known, error));
  INGOT_TRY(equilibrate(&model->surrogate, known, final, FINAL, *inputs, error));
  return equilibrate(&model->surrogate, known, frozen, FROZEN, *inputs, error);
}

/* A descriptor's scale is its standard deviation. The others' is the change that counts as large,
 * or a rare element or phase would outweigh every other input. */
ingot_status ingot_microstructure_scaling(const ingot_microstructure_model *model,
                                          ingot_matrix inputs, ingot_arena *arena,
                                          ingot_scaling *scaling, ingot_error *error) {
  const double of_fraction = .3;
  const double of_presence = .67;
  const double of_share = .4;
  const double of_homologous = .2;
  INGOT_TRY(ingot_scaling_fit(inputs, INGOT_STANDARD, arena, scaling, error));
  const size_t first_state = inputs.columns - STATE_COUNT;
  for (size_t j = 0; j < inputs.columns; j++) {
    if (j < model->features.count && model->features.list[j] < INGOT_ALL_DESCRIPTORS) continue;
    scaling->scales[j] = j < model->features.count ? of_fraction
                         : j < first_state         ? of_presence
                                                   : of_share;
  }
  scaling->scales[first_state + IS_ANNEALED] = 1;
  scaling->scales[first_state + HOMOLOGOUS] = of_homologous;
  scaling->scales[first_state + COVERED] = 1;
  return INGOT_OK;
}

static double largest_fraction(const ingot_batch *alloys, size_t row) {
  double largest = 0;
  for (int e = 0; e < alloys->element_count; e++)
    largest = fmax(largest, alloys->fractions[row * alloys->element_count + e]);
  return largest;
}

void ingot_microstructure_experience_add(ingot_microstructure_experience *experience,
                                         const ingot_batch *alloys, size_t row, ingot_matrix inputs,
                                         const double *labels) {
  const double *state = state_of(inputs, row);
  for (int k = 0; k < INGOT_SEEN_COUNT; k++) experience->labels[k] += !isnan(labels[k]);
  experience->largest_fraction = fmax(experience->largest_fraction, largest_fraction(alloys, row));
  experience->castings += state[IS_ANNEALED] == 0;
  if (state[IS_ANNEALED] == 0) return;
  if (experience->most_homologous == 0 || state[HOMOLOGOUS] < experience->least_homologous)
    experience->least_homologous = state[HOMOLOGOUS];
  experience->most_homologous = fmax(experience->most_homologous, state[HOMOLOGOUS]);
}

bool ingot_microstructure_experience_covers(const ingot_microstructure_experience *experience,
                                            const ingot_batch *alloys, size_t row,
                                            ingot_matrix inputs) {
  const double margin = .02;
  const double most_melt = .1; /* an anneal that melts more of the alloy is none */
  const double *state = state_of(inputs, row);
  if (largest_fraction(alloys, row) > experience->largest_fraction + margin) return false;
  if (state[IS_ANNEALED] == 0) return experience->castings >= INGOT_DOMAIN_LEAST_ALLOYS;
  return state[HOMOLOGOUS] >= experience->least_homologous - margin &&
         state[HOMOLOGOUS] <= experience->most_homologous + margin &&
         state[FINAL + LIQUID] <= prominence(most_melt);
}
