#include "learn/matern.h"

#include <cblas.h>
#include <math.h>

/* The rows in units that make r their Euclidean distance, and their squared norms. */
static ingot_status stretch(const double *parameters, ingot_matrix rows, ingot_arena *arena,
                            ingot_matrix *stretched, double **norms, ingot_error *error) {
  INGOT_TRY(ingot_matrix_create(arena, rows.rows, rows.columns, stretched, error));
  INGOT_ALLOCATE(arena, *norms, rows.rows);
  for (size_t j = 0; j < rows.columns; j++) {
    const double factor =
        sqrt(3) * exp(-parameters[INGOT_MATERN_COMMON] - parameters[INGOT_MATERN_LENGTHS + j]);
    for (size_t i = 0; i < rows.rows; i++) {
      const double value = factor * ingot_matrix_row(rows, i)[j];
      ingot_matrix_row(*stretched, i)[j] = value;
      (*norms)[i] += value * value;
    }
  }
  return INGOT_OK;
}

static ingot_status fill_squares(const double *parameters, ingot_matrix points,
                                 ingot_matrix samples, ingot_matrix r, ingot_error *error) {
  INGOT_SCRATCH(arena);
  ingot_matrix a, b;
  double *a_norms, *b_norms;
  INGOT_TRY(stretch(parameters, points, &arena, &a, &a_norms, error));
  INGOT_TRY(stretch(parameters, samples, &arena, &b, &b_norms, error));
  const int depth = (int)a.columns;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)a.rows, (int)b.rows, depth, -2,
              a.values, depth, b.values, depth, 0, r.values, (int)b.rows);
  for (size_t i = 0; i < a.rows; i++) {
    double *row = ingot_matrix_row(r, i);
    for (size_t j = 0; j < b.rows; j++) row[j] = fabs(row[j] + a_norms[i] + b_norms[j]);
  }
  return INGOT_OK;
}

typedef enum { MATERN, RBF } profile;

/* Turns each r^2 into the slope s = -(dk/dr) / r, or into k itself. */
static void apply_profile(profile kind, bool slope, double log_variance, size_t count, double *r) {
  INGOT_SIMD_SELECT(ingot_matern_profile, ingot_simd_best())
  (kind == RBF, slope, log_variance, count, r);
}

static ingot_status cross_of(profile kind, const double *parameters, ingot_matrix points,
                             ingot_matrix samples, ingot_matrix cross, ingot_error *error) {
  INGOT_TRY(fill_squares(parameters, points, samples, cross, error));
  apply_profile(kind, false, parameters[INGOT_MATERN_VARIANCE], cross.rows * cross.columns,
                cross.values);
  return INGOT_OK;
}

ingot_status ingot_matern_cross(const double *parameters, ingot_matrix points, ingot_matrix samples,
                                ingot_matrix cross, ingot_error *error) {
  return cross_of(MATERN, parameters, points, samples, cross, error);
}

ingot_status ingot_rbf_cross(const double *parameters, ingot_matrix points, ingot_matrix samples,
                             ingot_matrix cross, ingot_error *error) {
  return cross_of(RBF, parameters, points, samples, cross, error);
}

static ingot_status fill(profile kind, const ingot_matrix *samples, const double *parameters,
                         ingot_matrix covariance, ingot_error *error) {
  INGOT_TRY(cross_of(kind, parameters, *samples, *samples, covariance, error));
  for (size_t i = 0; i < samples->rows; i++)
    ingot_matrix_row(covariance, i)[i] += exp(parameters[INGOT_MATERN_NOISE]);
  return INGOT_OK;
}

/* With stretched rows c, dk/d ln(length) = s (c_i - c_j)^2 in that column. With U = weights * s,
 * its weighted sum is 2 sum_i c_i (c_i sum_j U_ij - (U c)_i). */
static ingot_status contract(profile kind, const ingot_matrix *samples, const double *parameters,
                             ingot_matrix weights, double *gradient, ingot_error *error) {
  INGOT_SCRATCH(arena);
  const size_t n = samples->rows;
  const size_t depth = samples->columns;
  ingot_matrix u, c, uc;
  double *norms, *sums, *k;
  INGOT_TRY(ingot_matrix_create(&arena, n, n, &u, error));
  INGOT_TRY(ingot_matrix_create(&arena, n, depth, &uc, error));
  INGOT_ALLOCATE(&arena, sums, n);
  INGOT_ALLOCATE(&arena, k, n);
  INGOT_TRY(stretch(parameters, *samples, &arena, &c, &norms, error));
  INGOT_TRY(fill_squares(parameters, *samples, *samples, u, error));
  for (size_t p = 0; p < INGOT_MATERN_LENGTHS + depth; p++) gradient[p] = 0;
  for (size_t i = 0; i < n; i++) {
    gradient[INGOT_MATERN_NOISE] += weights.values[i * n + i] * exp(parameters[INGOT_MATERN_NOISE]);
    const double *w = ingot_matrix_row(weights, i);
    double *row = ingot_matrix_row(u, i);
    cblas_dcopy((int)n, row, 1, k, 1);
    apply_profile(kind, false, parameters[INGOT_MATERN_VARIANCE], n, k);
    apply_profile(kind, true, parameters[INGOT_MATERN_VARIANCE], n, row);
    gradient[INGOT_MATERN_VARIANCE] += cblas_ddot((int)n, w, 1, k, 1);
    sums[i] = cblas_ddot((int)n, w, 1, row, 1);
    for (size_t j = 0; j < n; j++) row[j] *= w[j];
  }
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)n, (int)depth, (int)n, 1, u.values,
              (int)n, c.values, (int)depth, 0, uc.values, (int)depth);
  for (size_t at = 0; at < n * depth; at++) {
    const double part = 2 * c.values[at] * (c.values[at] * sums[at / depth] - uc.values[at]);
    gradient[INGOT_MATERN_LENGTHS + at % depth] += part;
    gradient[INGOT_MATERN_COMMON] += part;
  }
  return INGOT_OK;
}

static ingot_status fill_matern(void *samples, const double *parameters, ingot_matrix covariance,
                                ingot_error *error) {
  return fill(MATERN, samples, parameters, covariance, error);
}

static ingot_status contract_matern(void *samples, const double *parameters, ingot_matrix weights,
                                    double *gradient, ingot_error *error) {
  return contract(MATERN, samples, parameters, weights, gradient, error);
}

ingot_covariance ingot_matern_covariance(ingot_matrix *samples) {
  return (ingot_covariance){.sample_count = samples->rows,
                            .parameter_count = INGOT_MATERN_LENGTHS + samples->columns,
                            .fill = fill_matern,
                            .contract = contract_matern,
                            .context = samples};
}

static ingot_status fill_rbf(void *samples, const double *parameters, ingot_matrix covariance,
                             ingot_error *error) {
  return fill(RBF, samples, parameters, covariance, error);
}

static ingot_status contract_rbf(void *samples, const double *parameters, ingot_matrix weights,
                                 double *gradient, ingot_error *error) {
  return contract(RBF, samples, parameters, weights, gradient, error);
}

ingot_covariance ingot_rbf_covariance(ingot_matrix *samples) {
  return (ingot_covariance){.sample_count = samples->rows,
                            .parameter_count = INGOT_MATERN_LENGTHS + samples->columns,
                            .fill = fill_rbf,
                            .contract = contract_rbf,
                            .context = samples};
}
