/* The lower triangle of a row-major matrix is LAPACK's upper one, so nothing is transposed. */
#include "learn/gaussian_process.h"

#include "learn/minimize.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Factors in place; false if the matrix is not positive definite. */
static bool solve(const ingot_covariance *covariance, const double *parameters, ingot_matrix matrix,
                  const double *targets, double *solution) {
  const int n = (int)matrix.rows;
  memcpy(solution, targets, matrix.rows * sizeof *solution);
  if (covariance->trend)
    cblas_daxpy(n, -parameters[covariance->trend_parameter], covariance->trend, 1, solution, 1);
  return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, matrix.values, n, solution, n) == 0;
}

ingot_status ingot_gaussian_process_fit(const ingot_covariance *covariance,
                                        const double *parameters, const double *targets,
                                        ingot_arena *arena, ingot_gaussian_process *process,
                                        ingot_error *error) {
  const size_t n = covariance->sample_count;
  INGOT_TRY(ingot_matrix_create(arena, n, n, &process->factor, error));
  INGOT_ALLOCATE(arena, process->coefficients, n);
  INGOT_TRY(covariance->fill(covariance->context, parameters, process->factor, error));
  INGOT_REQUIRE(solve(covariance, parameters, process->factor, targets, process->coefficients),
                INGOT_FAILED, "the covariance of the Gaussian process is singular");
  return INGOT_OK;
}

void ingot_gaussian_process_predict(const ingot_gaussian_process *process, ingot_matrix cross,
                                    double *means, double *variances) {
  const int n = (int)cross.columns;
  for (size_t i = 0; i < cross.rows; i++)
    means[i] = cblas_ddot(n, ingot_matrix_row(cross, i), 1, process->coefficients, 1);
  if (!variances) return;
  /* V = cross L^-T. For one row, packing the factor as dtrsm does would take most of the time. */
  const int room = (int)process->factor.columns;
  if (cross.rows == 1)
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, process->factor.values,
                room, cross.values, 1);
  else
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)cross.rows, n,
                1, process->factor.values, room, cross.values, n);
  for (size_t i = 0; i < cross.rows; i++) {
    const double *row = ingot_matrix_row(cross, i);
    variances[i] = fmax(0, variances[i] - cblas_ddot(n, row, 1, row, 1));
  }
}

ingot_status ingot_gaussian_process_reserve(ingot_gaussian_process *process, size_t most_samples,
                                            ingot_arena *arena, ingot_error *error) {
  const size_t n = process->factor.rows;
  ingot_gaussian_process roomy;
  if (most_samples <= process->factor.columns) return INGOT_OK;
  INGOT_TRY(ingot_matrix_create(arena, most_samples, most_samples, &roomy.factor, error));
  INGOT_ALLOCATE(arena, roomy.coefficients, most_samples);
  roomy.factor.rows = n;
  memcpy(roomy.coefficients, process->coefficients, n * sizeof(double));
  for (size_t i = 0; i < n; i++)
    memcpy(ingot_matrix_row(roomy.factor, i), ingot_matrix_row(process->factor, i),
           (i + 1) * sizeof(double));
  *process = roomy;
  return INGOT_OK;
}

void ingot_gaussian_process_retarget(ingot_gaussian_process *process, const double *targets) {
  const int n = (int)process->factor.rows;
  const int room = (int)process->factor.columns;
  double *factor = process->factor.values;
  double *a = process->coefficients;
  cblas_dcopy(n, targets, 1, a, 1);
  cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, factor, room, a, 1);
  cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, n, factor, room, a, 1);
}

ingot_status ingot_gaussian_process_add(ingot_gaussian_process *process, const double *cross,
                                        double variance, const double *targets,
                                        ingot_error *error) {
  const int n = (int)process->factor.rows;
  const int room = (int)process->factor.columns;
  INGOT_REQUIRE(n < room, INGOT_FAILED, "the Gaussian process has no room for another sample");
  double *factor = process->factor.values;
  double *row = ingot_matrix_row(process->factor, (size_t)n);
  cblas_dcopy(n, cross, 1, row, 1);
  cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, factor, room, row, 1);
  const double unexplained = variance - cblas_ddot(n, row, 1, row, 1);
  INGOT_REQUIRE(unexplained > 1e-14 * variance, INGOT_FAILED,
                "the covariance of the Gaussian process is singular");
  row[n] = sqrt(unexplained);
  process->factor.rows++;
  ingot_gaussian_process_retarget(process, targets);
  return INGOT_OK;
}

/* misfit = y.a / 2 + sum(ln L_ii) + n ln(2 pi) / 2 with a = K^-1 y, and its derivative is the sum
 * of (K^-1 - a a^T) / 2 times dK. With a trend, y is what it leaves of the targets. */
ingot_status ingot_gaussian_process_misfit(const ingot_covariance *covariance,
                                           const double *parameters, const double *targets,
                                           ingot_matrix work, double *misfit, double *gradient,
                                           ingot_error *error) {
  INGOT_SCRATCH(arena);
  const size_t n = covariance->sample_count;
  double *a;
  double *k = work.values;
  INGOT_ALLOCATE(&arena, a, n);
  INGOT_TRY(covariance->fill(covariance->context, parameters, work, error));
  *misfit = INFINITY;
  memset(gradient, 0, covariance->parameter_count * sizeof *gradient);
  if (!solve(covariance, parameters, work, targets, a)) return INGOT_OK;
  *misfit = (double)n * log(2 * M_PI) / 2;
  for (size_t i = 0; i < n; i++) *misfit += targets[i] * a[i] / 2 + log(k[i * n + i]);
  LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (int)n, k, (int)n);
  enum { STRIP = 16 }; /* columns mirrored together, to stay in the cache */
  for (size_t first = 0; first < n; first += STRIP)
    for (size_t i = first; i < n; i++)
      for (size_t j = first; j < first + STRIP && j <= i; j++)
        k[j * n + i] = k[i * n + j] = (k[i * n + j] - a[i] * a[j]) / 2;
  INGOT_TRY(covariance->contract(covariance->context, parameters, work, gradient, error));
  if (!covariance->trend) return INGOT_OK;
  const double overlap = cblas_ddot((int)n, covariance->trend, 1, a, 1);
  *misfit -= parameters[covariance->trend_parameter] * overlap / 2;
  gradient[covariance->trend_parameter] -= overlap;
  return INGOT_OK;
}

typedef struct {
  const ingot_covariance *covariance;
  const double *targets, *centres, *spreads;
  ingot_matrix work;
} posterior;

static ingot_status evaluate_posterior(void *context, const double *parameters, double *value,
                                       double *gradient, ingot_error *error) {
  const posterior *p = context;
  INGOT_TRY(ingot_gaussian_process_misfit(p->covariance, parameters, p->targets, p->work, value,
                                          gradient, error));
  for (size_t i = 0; i < p->covariance->parameter_count; i++) {
    if (p->spreads[i] == 0) {
      gradient[i] = 0;
      continue;
    }
    const double z = (parameters[i] - p->centres[i]) / p->spreads[i];
    *value += z * z / 2;
    gradient[i] += z / p->spreads[i];
  }
  return INGOT_OK;
}

ingot_status ingot_gaussian_process_tune(const ingot_covariance *covariance, const double *targets,
                                         const double *spreads, int most_steps, double *parameters,
                                         ingot_error *error) {
  INGOT_SCRATCH(arena);
  const size_t n = covariance->sample_count;
  const size_t count = covariance->parameter_count;
  double *centres, value;
  INGOT_ALLOCATE(&arena, centres, count);
  memcpy(centres, parameters, count * sizeof *centres);
  posterior p = {
      .covariance = covariance, .targets = targets, .centres = centres, .spreads = spreads};
  INGOT_TRY(ingot_matrix_create(&arena, n, n, &p.work, error));
  const ingot_objective objective = {.count = count,
                                     .evaluate = evaluate_posterior,
                                     .context = &p,
                                     .most_steps = most_steps,
                                     .tolerance = .01};
  return ingot_minimize(&objective, parameters, &value, error);
}
