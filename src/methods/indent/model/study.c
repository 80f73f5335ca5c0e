#include "methods/indent/model/study.h"

#include "learn/scores.h"
#include "supervised/jobs.h"

#include <math.h>

enum { CURVE_FITS = INGOT_INDENT_SIZES * INGOT_INDENT_SPLITS, SIZE_STREAM = 100 };

typedef struct {
  const ingot_indent_data *data, *moduli;
  const ingot_indent_settings *settings;
  const ingot_indent_validation *validation;
  ingot_indent_study *study;
} study_context;

/* A random part of the rows, in their order. The parts of one stream are nested. */
static ingot_status shrink(ingot_subset *rows, size_t count, ingot_random random,
                           ingot_arena *arena, ingot_error *error) {
  size_t *places;
  size_t kept = 0;
  INGOT_ALLOCATE(arena, places, rows->count);
  ingot_random_permutation(&random, rows->count, places);
  for (size_t i = 0; i < rows->count; i++)
    if (places[i] < count) places[kept++] = ingot_subset_at(*rows, i);
  *rows = (ingot_subset){.count = count, .indices = places};
  return INGOT_OK;
}

/* `size` counts from 1. Sets all rows of `hv`. */
static ingot_status fit_split(const study_context *q, ingot_indent_process *process, size_t split,
                              size_t size, double *hv, ingot_indent_fit_scores *scored,
                              ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_indent_data *data = q->data;
  ingot_subset training, test;
  double *deviations;
  INGOT_ALLOCATE(&scratch, deviations, data->count);
  INGOT_TRY(ingot_folds_split(q->study->splits[split], 0, &scratch, &training, &test, error));
  INGOT_TRY(shrink(&training, (training.count * size + INGOT_INDENT_SIZES - 1) / INGOT_INDENT_SIZES,
                   ingot_random_stream(q->settings->seed, SIZE_STREAM + split), &scratch, error));
  INGOT_TRY(ingot_indent_trial(process, data, training, (ingot_subset){.count = data->count},
                               q->settings->seed, hv, deviations, error));
  const ingot_scores scores = ingot_score(test, data->hv, hv);
  *scored = (ingot_indent_fit_scores){.rows = (double)training.count,
                                      .training_rmse = ingot_score(training, data->hv, hv).rmse,
                                      .rmse = scores.rmse,
                                      .r2 = scores.r2};
  return INGOT_OK;
}

static ingot_status run_curve_fit(void *context, size_t job, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const study_context *q = context;
  const size_t split = job % INGOT_INDENT_SPLITS;
  const size_t size = job / INGOT_INDENT_SPLITS + 1;
  ingot_indent_process process = {.recipe = q->settings->recipe};
  double *hv = ingot_matrix_row(q->study->parity, split);
  if (size < INGOT_INDENT_SIZES) INGOT_ALLOCATE(&scratch, hv, q->data->count);
  return fit_split(q, &process, split, size, hv, &q->study->curve[job], error);
}

static ingot_status run_rival(void *context, size_t formula, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const study_context *q = context;
  const ingot_indent_data *data = q->data;
  const uint64_t seed = q->settings->seed;
  ingot_indent_rival *rival = &q->study->rivals[formula];
  ingot_indent_task task;
  ingot_indent_process process = {.recipe = q->settings->recipe, .task = &task};
  ingot_predictions out;
  INGOT_TRY(ingot_predictions_create(&scratch, data->count, &out, error));
  INGOT_TRY(ingot_indent_task_fit(data, q->moduli, (ingot_indent_hardness_formula)formula, seed,
                                  &scratch, &task, error));
  for (size_t split = 0; split < INGOT_INDENT_SPLITS; split++) {
    INGOT_TRY(fit_split(q, &process, split, INGOT_INDENT_SIZES, out.values, &rival->splits[split],
                        error));
    rival->weight += process.parameters[INGOT_INDENT_WEIGHT] / INGOT_INDENT_SPLITS;
  }
  for (int fold = 0; fold < q->validation->folds.count; fold++) {
    ingot_subset training, held_out;
    INGOT_TRY(ingot_folds_split(q->validation->folds, fold, &scratch, &training, &held_out, error));
    INGOT_TRY(ingot_indent_trial(&process, data, training, held_out, seed, out.values,
                                 out.distances, error));
  }
  const ingot_scores scores =
      ingot_score((ingot_subset){.count = data->count}, data->hv, out.values);
  rival->grouped_rmse = scores.rmse;
  rival->grouped_r2 = scores.r2;
  return INGOT_OK;
}

/* The curve and the predictions are one block, since jobs share one. */
static ingot_status prepare(const study_context *q, ingot_arena *arena, size_t *block_size,
                            ingot_error *error) {
  ingot_indent_study *study = q->study;
  const size_t count = q->data->count;
  *study = (ingot_indent_study){0};
  for (uint64_t s = 0; s < INGOT_INDENT_SPLITS; s++)
    INGOT_TRY(ingot_indent_deal(q->data, INGOT_BY_ROW, q->settings->seed, s + 1, arena,
                                &study->splits[s], error));
  *block_size = CURVE_FITS * sizeof *study->curve + INGOT_INDENT_SPLITS * count * sizeof(double);
  study->curve = ingot_arena_allocate(arena, 1, *block_size);
  INGOT_REQUIRE(study->curve, INGOT_FAILED, "out of memory");
  study->parity = (ingot_matrix){.rows = INGOT_INDENT_SPLITS,
                                 .columns = count,
                                 .values = (double *)(study->curve + CURVE_FITS)};
  if (q->moduli->count == 0) return INGOT_OK;
  INGOT_ALLOCATE(arena, study->rivals, INGOT_INDENT_HARDNESS_FORMULAS);
  return ingot_indent_overlap_find(q->data, q->moduli, arena, &study->overlap, error);
}

ingot_status ingot_indent_study_run(ingot_training *training, const ingot_indent_data *data,
                                    const ingot_indent_data *moduli,
                                    const ingot_indent_settings *settings,
                                    const ingot_indent_validation *validation, ingot_arena *arena,
                                    ingot_indent_study *study, ingot_error *error) {
  study_context q = {.data = data,
                     .moduli = moduli,
                     .settings = settings,
                     .validation = validation,
                     .study = study};
  size_t size = 0;
  INGOT_TRY(ingot_agree(training->comm, prepare(&q, arena, &size, error), error));
  study->validations[validation->grouping] = *validation;
  for (ingot_grouping g = 0; g < validation->grouping; g++) {
    ingot_indent_validation *finer = &study->validations[g];
    finer->grouping = g;
    INGOT_TRY(ingot_indent_cross_validate(training, data, settings, arena, finer, error));
    INGOT_TRY(ingot_agree(training->comm, ingot_indent_judge_folds(data, validation, finer, error),
                          error));
  }
  const ingot_jobs curve = {.count = CURVE_FITS,
                            .run = run_curve_fit,
                            .context = &q,
                            .results = study->curve,
                            .result_size = size,
                            .label = "learning curves",
                            .unit = "fits"};
  INGOT_TRY(ingot_jobs_run(training, &curve, error));
  if (!study->rivals) return INGOT_OK;
  const ingot_jobs rivals = {.count = INGOT_INDENT_HARDNESS_FORMULAS,
                             .run = run_rival,
                             .context = &q,
                             .results = study->rivals,
                             .result_size = INGOT_INDENT_HARDNESS_FORMULAS * sizeof *study->rivals,
                             .label = "multi-task",
                             .unit = "models"};
  return ingot_jobs_run(training, &rivals, error);
}

ingot_indent_fit_scores ingot_indent_fits_mean(const ingot_indent_fit_scores *splits,
                                               ingot_indent_fit_scores *deviation) {
  enum { N = INGOT_INDENT_SPLITS };
  ingot_indent_fit_scores mean = {0};
  ingot_indent_fit_scores square = {0};
  for (const ingot_indent_fit_scores *s = splits; s < splits + N; s++) {
    mean.rows += s->rows / N;
    mean.training_rmse += s->training_rmse / N;
    mean.rmse += s->rmse / N;
    mean.r2 += s->r2 / N;
  }
  for (const ingot_indent_fit_scores *s = splits; s < splits + N; s++) {
    square.training_rmse += pow(s->training_rmse - mean.training_rmse, 2) / (N - 1);
    square.rmse += pow(s->rmse - mean.rmse, 2) / (N - 1);
    square.r2 += pow(s->r2 - mean.r2, 2) / (N - 1);
  }
  if (deviation)
    *deviation = (ingot_indent_fit_scores){.training_rmse = sqrt(square.training_rmse),
                                           .rmse = sqrt(square.rmse),
                                           .r2 = sqrt(square.r2)};
  return mean;
}
