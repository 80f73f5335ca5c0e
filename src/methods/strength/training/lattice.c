/* Which alloys the theory holds for. Two small networks imitate the microstructure model, which
 * would take longer than all the rest of a row. */
#include "methods/microstructure/model.h"
#include "methods/strength/training/parts.h"
#include "supervised/inputs.h"
#include "supervised/variations.h"

#include <math.h>

enum { ALLOYS = 60000, STEPS = 12000, TESTED_ONE_IN = 20 };
static const char layers[] = "64q-32q-1l";

/* Made-up alloys that have all the features. */
static ingot_status draw_alloys(const ingot_strength_study *study, const ingot_batch *known,
                                ingot_random *random, ingot_arena *arena, ingot_batch *alloys,
                                ingot_error *error) {
  const size_t count = (size_t)ceil(ALLOYS * fmax(study->effort, 0.02));
  ingot_variations *v;
  const ingot_feature_plan *plan;
  double *fractions;
  INGOT_ALLOCATE(arena, v, 1);
  INGOT_TRY(
      ingot_variations_create(known, (ingot_subset){.count = known->count}, NULL, arena, v, error));
  INGOT_TRY(ingot_feature_plan_create(&study->model.features, v->element_count, v->elements, arena,
                                      &plan, error));
  INGOT_ALLOCATE(arena, fractions, count * v->element_count);
  for (size_t i = 0; i < count;) {
    ingot_error lack;
    ingot_variations_draw(v, random, fractions + i * v->element_count);
    i += ingot_features_check(plan, fractions + i * v->element_count, &lack) == INGOT_OK;
  }
  *alloys = (ingot_batch){.count = count,
                          .element_count = v->element_count,
                          .elements = v->elements,
                          .fractions = fractions};
  return INGOT_OK;
}

/* Fills scores[question][alloy], each of which is positive for yes. */
static ingot_status label(const ingot_microstructure_model *model, const ingot_batch *alloys,
                          double *scores, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_matrix inputs;
  double *annealed;
  double *chances;
  INGOT_ALLOCATE(&scratch, annealed, alloys->count);
  INGOT_ALLOCATE(&scratch, chances, alloys->count * INGOT_SEEN_COUNT);
  for (size_t i = 0; i < alloys->count; i++) annealed[i] = INGOT_AS_CAST;
  INGOT_TRY(ingot_microstructure_inputs(model, alloys, annealed, &scratch, &inputs, error));
  INGOT_TRY(ingot_microstructure_probabilities(&model->network, inputs, chances, error));
  for (size_t i = 0; i < alloys->count; i++) {
    const double *p = chances + i * INGOT_SEEN_COUNT;
    const double cubic_lead = fmax(p[INGOT_SEEN_FCC], p[INGOT_SEEN_BCC]) - p[INGOT_SEEN_HCP];
    scores[INGOT_STRENGTH_IS_SOLUTION * alloys->count + i] =
        fmin(2 * p[INGOT_SEEN_SINGLE_PHASE] - 1, cubic_lead);
    scores[INGOT_STRENGTH_IS_FCC * alloys->count + i] = p[INGOT_SEEN_FCC] - p[INGOT_SEEN_BCC];
  }
  return INGOT_OK;
}

ingot_status ingot_strength_fit_lattice(ingot_strength_study *study, const ingot_batch *known,
                                        ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_SCOPED(ingot_model_file_close) ingot_model_handle microstructure = {0};
  ingot_strength_model *model = &study->model;
  ingot_random random = ingot_random_stream(study->training->seed, UINT64_MAX - 2);
  ingot_batch alloys;
  double *scores;
  INGOT_TRY(ingot_model_file_open(MPI_COMM_SELF, &ingot_microstructure_format, NULL,
                                  &microstructure, error));
  INGOT_TRY(draw_alloys(study, known, &random, &scratch, &alloys, error));
  INGOT_ALLOCATE(&scratch, scores, INGOT_STRENGTH_QUESTIONS * alloys.count);
  INGOT_TRY(label(microstructure.model, &alloys, scores, error));

  const size_t tested = alloys.count / TESTED_ONE_IN;
  const ingot_batch first = ingot_batch_part(&alloys, 0, tested);
  const ingot_batch rest = ingot_batch_part(&alloys, tested, alloys.count - tested);
  ingot_matrix inputs;
  for (size_t q = 0; q < INGOT_STRENGTH_QUESTIONS; q++) {
    INGOT_SCRATCH(one);
    INGOT_TRY(ingot_features_matrix(&model->features, &rest, 0, &one, &inputs, error));
    INGOT_TRY(ingot_ensemble_imitate(layers, inputs, scores + q * alloys.count + tested,
                                     (int)ceil(STEPS * study->effort), &random, &model->arena,
                                     &model->questions[q], error));
  }
  int *lattices;
  INGOT_ALLOCATE(&scratch, lattices, tested);
  INGOT_TRY(ingot_features_matrix(&model->features, &first, 0, &scratch, &inputs, error));
  INGOT_TRY(ingot_strength_predict_lattices(model, inputs, lattices, error));
  for (size_t i = 0; i < tested; i++) {
    const int wanted =
        ingot_strength_lattice_for(scores[INGOT_STRENGTH_IS_SOLUTION * alloys.count + i],
                                   scores[INGOT_STRENGTH_IS_FCC * alloys.count + i]);
    study->lattice_agreement += (lattices[i] == wanted) / (double)tested;
  }
  return INGOT_OK;
}
