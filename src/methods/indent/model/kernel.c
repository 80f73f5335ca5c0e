#include "methods/indent/model/kernel.h"

#include "learn/matern.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* The parameters of one factor, as learn/matern.h takes them, with unit variance. */
typedef struct {
  double values[INGOT_MATERN_LENGTHS + INGOT_INDENT_DESCRIPTORS];
} factor;

static factor compound_factor(const double *parameters, int term) {
  factor f = {
      {[INGOT_MATERN_COMMON] = parameters[term * INGOT_INDENT_TERM_SIZE + INGOT_INDENT_COMMON]}};
  memcpy(f.values + INGOT_MATERN_LENGTHS, parameters + INGOT_INDENT_LENGTHS,
         INGOT_INDENT_DESCRIPTORS * sizeof(double));
  return f;
}

static factor load_factor(const double *parameters) {
  return (factor){{[INGOT_MATERN_COMMON] = parameters[INGOT_INDENT_LOAD_LENGTH]}};
}

static int term_count(const ingot_indent_kernel *kernel) {
  return kernel->recipe == INGOT_INDENT_PAPER ? 1 : 2;
}

static double amplitude(const double *parameters, int term, int which) {
  return exp(parameters[term * INGOT_INDENT_TERM_SIZE + which]);
}

static int size_of(ingot_matrix matrix) {
  return (int)(matrix.rows * matrix.columns);
}

static double *task_row(const ingot_indent_kernel *kernel, size_t compound) {
  return ingot_matrix_row(kernel->task->covariance, kernel->rows.origins[compound]);
}

ingot_status ingot_indent_kernel_allocate(ingot_indent_kernel *kernel, ingot_arena *arena,
                                          ingot_error *error) {
  const size_t rows = kernel->rows.compounds.rows;
  const size_t columns = kernel->columns.compounds.rows;
  for (int t = 0; t < term_count(kernel); t++)
    INGOT_TRY(ingot_matrix_create(arena, rows, columns, &kernel->terms[t], error));
  INGOT_TRY(ingot_matrix_create(arena, rows, columns, &kernel->flat, error));
  INGOT_TRY(ingot_matrix_create(arena, rows, columns, &kernel->loaded, error));
  return ingot_matrix_create(arena, kernel->rows.levels.rows, kernel->columns.levels.rows,
                             &kernel->loads, error);
}

ingot_status ingot_indent_kernel_update(ingot_indent_kernel *kernel, const double *parameters,
                                        ingot_error *error) {
  __typeof__(&ingot_rbf_cross) cross =
      kernel->recipe == INGOT_INDENT_PAPER ? ingot_rbf_cross : ingot_matern_cross;
  const int size = size_of(kernel->flat);
  memset(kernel->flat.values, 0, (size_t)size * sizeof(double));
  memset(kernel->loaded.values, 0, (size_t)size * sizeof(double));
  for (int t = 0; t < term_count(kernel); t++) {
    const factor f = compound_factor(parameters, t);
    const double *a = kernel->terms[t].values;
    INGOT_TRY(cross(f.values, kernel->rows.compounds, kernel->columns.compounds, kernel->terms[t],
                    error));
    cblas_daxpy(size, amplitude(parameters, t, INGOT_INDENT_FLAT), a, 1, kernel->flat.values, 1);
    cblas_daxpy(size, amplitude(parameters, t, INGOT_INDENT_LOADED), a, 1, kernel->loaded.values,
                1);
  }
  const double weight = parameters[INGOT_INDENT_WEIGHT];
  for (size_t a = 0; kernel->task && a < kernel->flat.rows; a++)
    for (size_t b = 0; b < kernel->flat.columns; b++)
      ingot_matrix_row(kernel->flat, a)[b] +=
          weight * weight * task_row(kernel, a)[kernel->columns.origins[b]];
  const factor f = load_factor(parameters);
  return cross(f.values, kernel->rows.levels, kernel->columns.levels, kernel->loads, error);
}

void ingot_indent_kernel_row(const ingot_indent_kernel *kernel, size_t row, size_t count,
                             double *values) {
  const double *flat = ingot_matrix_row(kernel->flat, kernel->rows.compound_of[row]);
  const double *loaded = ingot_matrix_row(kernel->loaded, kernel->rows.compound_of[row]);
  const double *loads = ingot_matrix_row(kernel->loads, kernel->rows.level_of[row]);
  const size_t *compound = kernel->columns.compound_of;
  const size_t *level = kernel->columns.level_of;
  for (size_t j = 0; j < count; j++)
    values[j] = flat[compound[j]] + loaded[compound[j]] * loads[level[j]];
}

double ingot_indent_kernel_variance(const ingot_indent_kernel *kernel, const double *parameters,
                                    size_t row) {
  const size_t compound = kernel->rows.compound_of[row];
  double variance = 0;
  for (int t = 0; t < term_count(kernel); t++)
    variance +=
        amplitude(parameters, t, INGOT_INDENT_FLAT) + amplitude(parameters, t, INGOT_INDENT_LOADED);
  if (!kernel->task) return variance;
  return variance + pow(parameters[INGOT_INDENT_WEIGHT], 2) *
                        task_row(kernel, compound)[kernel->rows.origins[compound]];
}

static ingot_status fill(void *context, const double *parameters, ingot_matrix covariance,
                         ingot_error *error) {
  INGOT_TRY(ingot_indent_kernel_update(context, parameters, error));
  for (size_t i = 0; i < covariance.rows; i++) {
    ingot_indent_kernel_row(context, i, i + 1, ingot_matrix_row(covariance, i));
    ingot_matrix_row(covariance, i)[i] += exp(parameters[INGOT_INDENT_NOISE]);
  }
  return INGOT_OK;
}

/* The weights of the rows, summed into weights of the kernel's three small matrices. */
typedef struct {
  ingot_matrix flat, loaded, loads;
} gathered;

static ingot_status gather(const ingot_indent_kernel *kernel, ingot_matrix weights,
                           ingot_arena *arena, gathered *sums, ingot_error *error) {
  const size_t *compound = kernel->rows.compound_of;
  const size_t *level = kernel->rows.level_of;
  const size_t compounds = kernel->flat.rows;
  const size_t levels = kernel->loads.rows;
  INGOT_TRY(ingot_matrix_create(arena, compounds, compounds, &sums->flat, error));
  INGOT_TRY(ingot_matrix_create(arena, compounds, compounds, &sums->loaded, error));
  INGOT_TRY(ingot_matrix_create(arena, levels, levels, &sums->loads, error));
  for (size_t i = 0; i < weights.rows; i++) {
    const double *w = ingot_matrix_row(weights, i);
    const double *loaded = ingot_matrix_row(kernel->loaded, compound[i]);
    const double *loads = ingot_matrix_row(kernel->loads, level[i]);
    double *to_flat = ingot_matrix_row(sums->flat, compound[i]);
    double *to_loaded = ingot_matrix_row(sums->loaded, compound[i]);
    double *to_loads = ingot_matrix_row(sums->loads, level[i]);
    for (size_t j = 0; j < weights.columns; j++) {
      to_flat[compound[j]] += w[j];
      to_loaded[compound[j]] += w[j] * loads[level[j]];
      to_loads[level[j]] += w[j] * loaded[compound[j]];
    }
  }
  return INGOT_OK;
}

static ingot_status contract_factor(const ingot_indent_kernel *kernel, ingot_matrix inputs,
                                    factor f, ingot_matrix weights, factor *gradient,
                                    ingot_error *error) {
  const ingot_covariance part = kernel->recipe == INGOT_INDENT_PAPER
                                    ? ingot_rbf_covariance(&inputs)
                                    : ingot_matern_covariance(&inputs);
  return part.contract(part.context, f.values, weights, gradient->values, error);
}

static ingot_status contract_term(const ingot_indent_kernel *kernel, const double *parameters,
                                  int term, const gathered *sums, ingot_matrix work,
                                  double *gradient, ingot_error *error) {
  const int size = size_of(work);
  const double flat = amplitude(parameters, term, INGOT_INDENT_FLAT);
  const double loaded = amplitude(parameters, term, INGOT_INDENT_LOADED);
  const double *a = kernel->terms[term].values;
  double *own = gradient + term * INGOT_INDENT_TERM_SIZE;
  factor part;
  for (int at = 0; at < size; at++)
    work.values[at] = flat * sums->flat.values[at] + loaded * sums->loaded.values[at];
  INGOT_TRY(contract_factor(kernel, kernel->rows.compounds, compound_factor(parameters, term), work,
                            &part, error));
  own[INGOT_INDENT_COMMON] = part.values[INGOT_MATERN_COMMON];
  own[INGOT_INDENT_FLAT] = flat * cblas_ddot(size, sums->flat.values, 1, a, 1);
  own[INGOT_INDENT_LOADED] = loaded * cblas_ddot(size, sums->loaded.values, 1, a, 1);
  for (int j = 0; j < INGOT_INDENT_DESCRIPTORS; j++)
    gradient[INGOT_INDENT_LENGTHS + j] += part.values[INGOT_MATERN_LENGTHS + j];
  return INGOT_OK;
}

static ingot_status contract(void *context, const double *parameters, ingot_matrix weights,
                             double *gradient, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_indent_kernel *kernel = context;
  const size_t compounds = kernel->flat.rows;
  gathered sums;
  factor part;
  memset(gradient, 0, INGOT_INDENT_PARAMETERS * sizeof *gradient);
  for (size_t i = 0; i < weights.rows; i++)
    gradient[INGOT_INDENT_NOISE] +=
        ingot_matrix_row(weights, i)[i] * exp(parameters[INGOT_INDENT_NOISE]);
  INGOT_TRY(gather(kernel, weights, &scratch, &sums, error));
  const ingot_matrix work = {.rows = compounds, .columns = compounds, .values = weights.values};
  for (int t = 0; t < term_count(kernel); t++)
    INGOT_TRY(contract_term(kernel, parameters, t, &sums, work, gradient, error));
  for (size_t a = 0; kernel->task && a < compounds; a++)
    for (size_t b = 0; b < compounds; b++)
      gradient[INGOT_INDENT_WEIGHT] += 2 * parameters[INGOT_INDENT_WEIGHT] *
                                       ingot_matrix_row(sums.flat, a)[b] *
                                       task_row(kernel, a)[kernel->rows.origins[b]];
  INGOT_TRY(contract_factor(kernel, kernel->rows.levels, load_factor(parameters), sums.loads, &part,
                            error));
  gradient[INGOT_INDENT_LOAD_LENGTH] = part.values[INGOT_MATERN_COMMON];
  return INGOT_OK;
}

ingot_status ingot_indent_covariance(ingot_indent_kernel *kernel, ingot_arena *arena,
                                     ingot_covariance *covariance, ingot_error *error) {
  const ingot_indent_points *points = &kernel->rows;
  *covariance = (ingot_covariance){.sample_count = points->count,
                                   .parameter_count = INGOT_INDENT_PARAMETERS,
                                   .fill = fill,
                                   .contract = contract,
                                   .context = kernel};
  if (!kernel->task) return INGOT_OK;
  double *trend;
  INGOT_ALLOCATE(arena, trend, points->count);
  for (size_t i = 0; i < points->count; i++)
    trend[i] = kernel->task->means[points->origins[points->compound_of[i]]];
  covariance->trend = trend;
  covariance->trend_parameter = INGOT_INDENT_WEIGHT;
  return INGOT_OK;
}
