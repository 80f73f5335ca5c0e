#include "learn/robust_process.h"

#include "learn/matern.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

/* The time of a fit grows with the cube of its samples, so more are dealt into parts. */
enum { MOST_IN_A_PART = 3000 };
enum { MOST_TUNING_SAMPLES = 1200, REWEIGHTINGS = 2, BLOCK = 1024 };

/* Matern's covariance, with each sample's noise multiplied by its own factor. Matern's parameters
 * are followed by the logarithm of the noise's factor for each class. */
typedef struct {
  ingot_robust_samples samples;
  double *noise_factors;
  bool is_tuning; /* the factors follow the parameters */
} uneven;

static size_t first_class(const ingot_robust_samples *samples) {
  return INGOT_MATERN_LENGTHS + samples->inputs.columns;
}

static double usual_factor(const ingot_robust_samples *samples, const double *parameters,
                           size_t i) {
  return exp(parameters[first_class(samples) + samples->classes[i]]) / samples->weights[i];
}

static ingot_status fill(void *context, const double *parameters, ingot_matrix covariance,
                         ingot_error *error) {
  uneven *u = context;
  const ingot_covariance even = ingot_matern_covariance(&u->samples.inputs);
  INGOT_TRY(even.fill(even.context, parameters, covariance, error));
  for (size_t i = 0; i < covariance.rows; i++) {
    if (u->is_tuning) u->noise_factors[i] = usual_factor(&u->samples, parameters, i);
    ingot_matrix_row(covariance, i)[i] +=
        (u->noise_factors[i] - 1) * exp(parameters[INGOT_MATERN_NOISE]);
  }
  return INGOT_OK;
}

static ingot_status contract(void *context, const double *parameters, ingot_matrix weights,
                             double *gradient, ingot_error *error) {
  uneven *u = context;
  const ingot_covariance even = ingot_matern_covariance(&u->samples.inputs);
  double by_class[INGOT_ROBUST_CLASSES] = {0};
  for (size_t i = 0; i < weights.rows; i++)
    by_class[u->samples.classes[i]] +=
        ingot_matrix_row(weights, i)[i] * u->noise_factors[i] * exp(parameters[INGOT_MATERN_NOISE]);
  INGOT_TRY(even.contract(even.context, parameters, weights, gradient, error));
  gradient[INGOT_MATERN_NOISE] = 0;
  for (size_t c = 0; c < INGOT_ROBUST_CLASSES; c++) {
    gradient[first_class(&u->samples) + c] = by_class[c];
    gradient[INGOT_MATERN_NOISE] += by_class[c];
  }
  return INGOT_OK;
}

static ingot_covariance covariance_of(uneven *u) {
  return (ingot_covariance){.sample_count = u->samples.inputs.rows,
                            .parameter_count = first_class(&u->samples) + INGOT_ROBUST_CLASSES,
                            .fill = fill,
                            .contract = contract,
                            .context = u};
}

static ingot_status select_samples(const ingot_robust_samples *samples, ingot_subset rows,
                                   ingot_arena *arena, uneven *part, ingot_error *error) {
  double *targets;
  double *weights;
  int *classes;
  INGOT_ALLOCATE(arena, targets, rows.count);
  INGOT_ALLOCATE(arena, weights, rows.count);
  INGOT_ALLOCATE(arena, classes, rows.count);
  for (size_t i = 0; i < rows.count; i++) {
    targets[i] = samples->targets[rows.indices[i]];
    weights[i] = samples->weights[rows.indices[i]];
    classes[i] = samples->classes[rows.indices[i]];
  }
  *part = (uneven){.samples = {.targets = targets, .weights = weights, .classes = classes}};
  INGOT_ALLOCATE(arena, part->noise_factors, rows.count);
  return ingot_matrix_select(samples->inputs, rows,
                             (ingot_subset){.count = samples->inputs.columns}, arena,
                             &part->samples.inputs, error);
}

/* The prior keeps each length within about a factor of two of the common one, as there are too few
 * samples to fix seventy lengths freely, and each class's noise likewise. */
static ingot_status tune(const ingot_robust_samples *samples, ingot_random *random,
                         double *parameters, ingot_error *error) {
  const double first_noise = 0.05;
  const double first_length = 10;
  const double wide = 2;
  const double narrow = 0.7;
  INGOT_SCRATCH(scratch);
  const size_t count =
      samples->main_count < MOST_TUNING_SAMPLES ? samples->main_count : MOST_TUNING_SAMPLES;
  size_t *order;
  double *spreads;
  uneven part;
  INGOT_ALLOCATE(&scratch, order, samples->main_count);
  ingot_random_permutation(random, samples->main_count, order);
  INGOT_TRY(select_samples(samples, (ingot_subset){.count = count, .indices = order}, &scratch,
                           &part, error));
  part.is_tuning = true;
  const ingot_covariance covariance = covariance_of(&part);
  INGOT_ALLOCATE(&scratch, spreads, covariance.parameter_count);
  for (size_t p = 0; p < covariance.parameter_count; p++)
    spreads[p] = p < INGOT_MATERN_LENGTHS ? wide : narrow;
  parameters[INGOT_MATERN_NOISE] = log(first_noise);
  parameters[INGOT_MATERN_COMMON] = log(first_length);
  return ingot_gaussian_process_tune(&covariance, part.samples.targets, spreads,
                                     samples->tuning_steps, parameters, error);
}

/* One step of expectation-maximisation. A sample with noise of variance n has the expected squared
 * error e = (n a)^2 + n - n^2 (K^-1)_ii, where a = K^-1 y. Under Student's distribution with nu
 * degrees of freedom and squared scale s, its variance becomes (nu s + e) / (nu + 1). The process's
 * factor is overwritten. */
static void reweight(const double *parameters, const ingot_gaussian_process *process, uneven *u) {
  const double noise = exp(parameters[INGOT_MATERN_NOISE]);
  const double freedom = 4;
  const double scale_over_variance = 0.6;
  const int n = (int)process->factor.rows;
  double *inverse = process->factor.values;
  LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, inverse, n); /* L^-1, in rows */
  for (int i = 0; i < n; i++) {
    const double *column = inverse + (size_t)i * n + i;
    const double diagonal = cblas_ddot(n - i, column, n, column, n); /* K^-1 = L^-T L^-1 */
    const double own = noise * u->noise_factors[i];
    const double residual = own * process->coefficients[i];
    const double square = residual * residual + own - own * own * diagonal;
    u->noise_factors[i] =
        (freedom * scale_over_variance * usual_factor(&u->samples, parameters, i) +
         square / noise) /
        (freedom + 1);
  }
}

/* Adds `share` of the process's mean at each point. */
static ingot_status add_means(uneven *all, const double *parameters, double share,
                              ingot_matrix points, double *means, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_robust_samples *samples = &all->samples;
  const ingot_covariance covariance = covariance_of(all);
  ingot_gaussian_process process;

  for (size_t i = 0; i < samples->inputs.rows; i++)
    all->noise_factors[i] = usual_factor(samples, parameters, i);
  for (int step = 0; step < REWEIGHTINGS; step++) {
    INGOT_SCRATCH(trial);
    INGOT_TRY(ingot_gaussian_process_fit(&covariance, parameters, samples->targets, &trial,
                                         &process, error));
    reweight(parameters, &process, all);
  }
  INGOT_TRY(ingot_gaussian_process_fit(&covariance, parameters, samples->targets, &scratch,
                                       &process, error));

  ingot_matrix cross;
  INGOT_TRY(ingot_matrix_create(&scratch, BLOCK, samples->inputs.rows, &cross, error));
  for (size_t first = 0; first < points.rows; first += BLOCK) {
    double own[BLOCK];
    cross.rows = points.rows - first < BLOCK ? points.rows - first : BLOCK;
    const ingot_matrix block = {
        .rows = cross.rows, .columns = points.columns, .values = ingot_matrix_row(points, first)};
    INGOT_TRY(ingot_matern_cross(parameters, block, samples->inputs, cross, error));
    ingot_gaussian_process_predict(&process, cross, own, NULL);
    cblas_daxpy((int)cross.rows, share, own, 1, means + first, 1);
  }
  return INGOT_OK;
}

ingot_status ingot_robust_process_predict(const ingot_robust_samples *samples, ingot_random *random,
                                          ingot_matrix points, double *means, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = samples->inputs.rows;
  const size_t parts = (count + MOST_IN_A_PART - 1) / MOST_IN_A_PART;
  double *parameters;
  size_t *order;
  INGOT_ALLOCATE(&scratch, parameters, first_class(samples) + INGOT_ROBUST_CLASSES);
  INGOT_ALLOCATE(&scratch, order, count);
  INGOT_TRY(tune(samples, random, parameters, error));
  ingot_random_permutation(random, count, order);
  memset(means, 0, points.rows * sizeof *means);
  for (size_t k = 0; k < parts; k++) {
    INGOT_SCRATCH(one);
    const size_t first = k * count / parts;
    uneven part;
    INGOT_TRY(select_samples(
        samples, (ingot_subset){.count = (k + 1) * count / parts - first, .indices = order + first},
        &one, &part, error));
    INGOT_TRY(add_means(&part, parameters, 1 / (double)parts, points, means, error));
  }
  return INGOT_OK;
}
