/* Teaching a network the solidus of the built-in database. */
#include "methods/strength/solidus.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "learn/scores.h"
#include "supervised/distil.h"
#include "supervised/inputs.h"
#include "supervised/variations.h"

#include <math.h>

enum { ALLOYS_A_JOB = 500, STEPS = 30000, TESTED_ONE_IN = 10 };
static const char layers[] = "96q-64q-32q-1l";

typedef struct {
  ingot_solidus_engine engine;
  ingot_variations variations;
  ingot_batch alloys;
  double *solidus_k;
} labelling;

static void free_labelling(labelling *l) {
  ingot_solidus_engine_free(&l->engine);
}

/* Collective. */
static ingot_status find_elements(MPI_Comm comm, bool *known, ingot_error *error) {
  INGOT_SCOPED(ingot_solidus_engine_free) ingot_solidus_engine probe = {0};
  int elements[INGOT_ELEMENT_COUNT - 1];
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++) elements[z - 1] = z;
  INGOT_TRY(ingot_solidus_engine_create(comm, INGOT_ELEMENT_COUNT - 1, elements, &probe, error));
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++)
    known[z] = !probe.evaluator.lacks[z] && !ingot_element_is_nonmetal(z);
  return INGOT_OK;
}

static ingot_status draw_alloys(const ingot_batch *known, const bool *allowed, size_t count,
                                ingot_random *random, ingot_arena *arena, labelling *l,
                                ingot_error *error) {
  const ingot_variations *v = &l->variations;
  double *fractions;
  INGOT_TRY(ingot_variations_create(known, (ingot_subset){.count = known->count}, allowed, arena,
                                    &l->variations, error));
  INGOT_ALLOCATE(arena, fractions, count * v->element_count);
  INGOT_ALLOCATE(arena, l->solidus_k, count);
  for (size_t i = 0; i < count; i++)
    ingot_variations_draw(v, random, fractions + i * v->element_count);
  l->alloys = (ingot_batch){.count = count,
                            .element_count = v->element_count,
                            .elements = v->elements,
                            .fractions = fractions};
  return INGOT_OK;
}

static ingot_status label_some(void *context, size_t job, ingot_error *error) {
  (void)error;
  const labelling *l = context;
  for (size_t i = job * ALLOYS_A_JOB; i < l->alloys.count && i < (job + 1) * ALLOYS_A_JOB; i++)
    l->solidus_k[i] = ingot_solidus_engine_find(&l->engine, &l->alloys, i);
  return INGOT_OK;
}

/* The descriptors, and the fractions of the database's metals. It knows nothing of non-metals. */
static ingot_features choose_features(const ingot_batch *alloys) {
  ingot_features features = ingot_features_sound(INGOT_DESCRIPTORS_REVISED, INGOT_ALL_DESCRIPTORS);
  for (int e = 0; e < alloys->element_count; e++)
    features.list[features.count++] = INGOT_FEATURE_FIRST_FRACTION + alloys->elements[e];
  return features;
}

static ingot_status fit(const labelling *l, size_t first, int steps, ingot_random *random,
                        ingot_arena *arena, ingot_solidus_model *model, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  model->features = choose_features(&l->alloys);
  const size_t width = model->features.count;
  const int melting = ingot_features_place(&model->features, INGOT_TM_AVG);
  ingot_matrix all;
  ingot_matrix inputs;
  size_t *rows;

  double *ratios;
  size_t count = 0;
  INGOT_TRY(ingot_features_matrix(&model->features, &l->alloys, 0, &scratch, &all, error));
  INGOT_ALLOCATE(&scratch, rows, all.rows);
  INGOT_ALLOCATE(&scratch, ratios, all.rows);
  for (size_t i = first; i < all.rows; i++) {
    if (isnan(l->solidus_k[i])) continue;
    ratios[count] = l->solidus_k[i] / ingot_matrix_row(all, i)[melting];
    rows[count++] = i;
  }
  INGOT_REQUIRE(count > 0, INGOT_FAILED, "the CALPHAD engine found no solidus");
  INGOT_TRY(ingot_matrix_select(all, (ingot_subset){.count = count, .indices = rows},
                                (ingot_subset){.count = width}, &scratch, &inputs, error));

  return ingot_ensemble_imitate(layers, inputs, ratios, steps, random, arena, &model->ensemble,
                                error);
}

/* On the first `count` alloys. */
static ingot_status test(const labelling *l, size_t count, ingot_solidus_model *model,
                         ingot_error *error) {
  const double coverage = 0.9;
  INGOT_SCRATCH(scratch);
  const ingot_batch tested = ingot_batch_part(&l->alloys, 0, count);
  const ingot_feature_plan *plan;
  double *errors;
  size_t found = 0;
  INGOT_ALLOCATE(&scratch, errors, count);
  INGOT_TRY(ingot_feature_plan_create(&model->features, tested.element_count, tested.elements,
                                      &scratch, &plan, error));
  INGOT_TRY(ingot_solidus_predict(model, plan, &tested, errors, error));
  for (size_t i = 0; i < count; i++)
    if (!isnan(l->solidus_k[i])) errors[found++] = fabs(errors[i] - l->solidus_k[i]);
  INGOT_REQUIRE(found > 0, INGOT_FAILED, "the CALPHAD engine found no solidus");
  ingot_sort(found, errors);
  model->mean_error_k = ingot_mean(found, errors);
  model->margin_k = ingot_quantile(found, errors, coverage);
  return INGOT_OK;
}

ingot_status ingot_solidus_learn(ingot_training *training, const ingot_batch *alloys, size_t count,
                                 ingot_arena *arena, ingot_solidus_model *model,
                                 ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_SCOPED(free_labelling) labelling l = {0};
  MPI_Comm comm = training->comm;
  ingot_random random = ingot_random_stream(training->seed, UINT64_MAX - 1);
  bool known[INGOT_ELEMENT_COUNT] = {false};
  INGOT_TRY(find_elements(comm, known, error));
  INGOT_TRY(
      ingot_agree(comm, draw_alloys(alloys, known, count, &random, &scratch, &l, error), error));
  INGOT_TRY(ingot_solidus_engine_create(comm, l.alloys.element_count, l.alloys.elements, &l.engine,
                                        error));
  const ingot_jobs jobs = {.count = (count + ALLOYS_A_JOB - 1) / ALLOYS_A_JOB,
                           .run = label_some,
                           .context = &l,
                           .results = l.solidus_k,
                           .result_size = count * sizeof *l.solidus_k,
                           .label = "solidus",
                           .unit = "batches"};
  INGOT_TRY(ingot_jobs_run(training, &jobs, error));
  const size_t tested = count / TESTED_ONE_IN;
  const int steps = count < STEPS ? (int)count : STEPS;
  INGOT_TRY(ingot_agree(comm, fit(&l, tested, steps, &random, arena, model, error), error));
  return ingot_agree(comm, test(&l, tested, model, error), error);
}
