#include "methods/indent/model/moduli.h"

#include "base/random.h"
#include "base/sort.h"
#include "learn/matern.h"
#include "learn/scores.h"

#include <cblas.h>
#include <math.h>

enum {
  MOST_TUNED_ROWS = 1500,
  TUNING_STEPS = 20,
  PARAMETERS = INGOT_MATERN_LENGTHS + INGOT_INDENT_DESCRIPTORS
};

static const double greatest_compared_load = 10; /* N */

const char *const ingot_indent_hardness_formula_names[INGOT_INDENT_HARDNESS_FORMULAS] = {
    "Tian", "Chen", "Jiang (G)", "Jiang (E)", "Teter"};

/* docs/validation/indent.md gives the sources. */
double ingot_indent_hardness_from_moduli(ingot_indent_hardness_formula formula, double bulk,
                                         double shear) {
  const double k = shear / bulk;
  const double young = 9 * bulk * shear / (3 * bulk + shear);
  switch (formula) {
  case INGOT_INDENT_TIAN:
    return .92 * pow(k, 1.137) * pow(shear, .708);
  case INGOT_INDENT_CHEN:
    return 2 * pow(k * k * shear, .585) - 3;
  case INGOT_INDENT_JIANG_SHEAR:
    return .1475 * shear;
  case INGOT_INDENT_JIANG_YOUNG:
    return .0607 * young;
  default:
    return .151 * shear;
  }
}

static double median(size_t count, double *values) {
  ingot_sort(count, values);
  return ingot_quantile(count, values, .5);
}

ingot_status ingot_indent_overlap_find(const ingot_indent_data *data,
                                       const ingot_indent_data *moduli, ingot_arena *arena,
                                       ingot_indent_overlap *overlap, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  double *bulks, *shears;
  bool *counted;
  *overlap = (ingot_indent_overlap){0};
  INGOT_ALLOCATE(&scratch, bulks, moduli->count);
  INGOT_ALLOCATE(&scratch, shears, moduli->count);
  INGOT_ALLOCATE(&scratch, counted, data->descriptors.rows);
  INGOT_ALLOCATE(arena, overlap->measured, data->count);
  for (int f = 0; f < INGOT_INDENT_HARDNESS_FORMULAS; f++)
    INGOT_ALLOCATE(arena, overlap->computed[f], data->count);
  for (size_t i = 0; i < data->count; i++) {
    size_t found = 0;
    for (size_t j = 0; j < moduli->count && data->loads[i] <= greatest_compared_load; j++)
      if (moduli->composition_keys[j] == data->composition_keys[i]) {
        bulks[found] = moduli->records[j].bulk;
        shears[found++] = moduli->records[j].shear;
      }
    if (found == 0) continue;
    const double bulk = median(found, bulks);
    const double shear = median(found, shears);
    for (ingot_indent_hardness_formula f = 0; f < INGOT_INDENT_HARDNESS_FORMULAS; f++)
      overlap->computed[f][overlap->count] = ingot_indent_hardness_from_moduli(f, bulk, shear);
    overlap->measured[overlap->count++] = data->hv[i];
    overlap->compound_count += !counted[data->compound_of[i]];
    counted[data->compound_of[i]] = true;
  }
  return INGOT_OK;
}

/* The rows in random order, standardised. The target is the root, as it is for measurements. */
static ingot_status make_samples(const ingot_indent_data *moduli,
                                 ingot_indent_hardness_formula formula, uint64_t seed,
                                 ingot_arena *arena, ingot_matrix *samples, ingot_scaling *scaling,
                                 ingot_matrix *targets, ingot_error *error) {
  ingot_random random = ingot_random_stream(seed, 0);
  size_t *order;
  INGOT_ALLOCATE(arena, order, moduli->count);
  INGOT_TRY(ingot_matrix_create(arena, moduli->count, 1, targets, error));
  ingot_random_permutation(&random, moduli->count, order);
  for (size_t i = 0; i < moduli->count; i++) {
    const ingot_indent_record *record = &moduli->records[order[i]];
    targets->values[i] =
        sqrt(fmax(0, ingot_indent_hardness_from_moduli(formula, record->bulk, record->shear)));
    order[i] = moduli->compound_of[order[i]];
  }
  INGOT_TRY(ingot_scaling_fit(*targets, INGOT_STANDARD, arena, scaling, error));
  ingot_scaling_apply(*scaling, *targets);
  INGOT_TRY(ingot_matrix_select(
      moduli->descriptors, (ingot_subset){.count = moduli->count, .indices = order},
      (ingot_subset){.count = INGOT_INDENT_DESCRIPTORS}, arena, samples, error));
  INGOT_TRY(ingot_scaling_fit(*samples, INGOT_STANDARD, arena, scaling, error));
  ingot_scaling_apply(*scaling, *samples);
  return INGOT_OK;
}

static ingot_status tune(ingot_matrix samples, const double *targets, double *parameters,
                         ingot_error *error) {
  double spreads[PARAMETERS];
  for (int p = 0; p < PARAMETERS; p++) spreads[p] = p < INGOT_MATERN_LENGTHS ? 2 : .7;
  if (samples.rows > MOST_TUNED_ROWS) samples.rows = MOST_TUNED_ROWS;
  const ingot_covariance covariance = ingot_matern_covariance(&samples);
  return ingot_gaussian_process_tune(&covariance, targets, spreads, TUNING_STEPS, parameters,
                                     error);
}

ingot_status ingot_indent_task_fit(const ingot_indent_data *data, const ingot_indent_data *moduli,
                                   ingot_indent_hardness_formula formula, uint64_t seed,
                                   ingot_arena *arena, ingot_indent_task *task,
                                   ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = data->descriptors.rows;
  double parameters[PARAMETERS] = {[INGOT_MATERN_NOISE] = -2, [INGOT_MATERN_COMMON] = 2.8};
  double *variances;
  ingot_matrix samples, targets, points, cross;
  ingot_scaling scaling;
  ingot_gaussian_process process;
  INGOT_TRY(make_samples(moduli, formula, seed, &scratch, &samples, &scaling, &targets, error));
  INGOT_TRY(tune(samples, targets.values, parameters, error));
  const ingot_covariance covariance = ingot_matern_covariance(&samples);
  INGOT_TRY(ingot_gaussian_process_fit(&covariance, parameters, targets.values, &scratch, &process,
                                       error));

  INGOT_TRY(ingot_matrix_copy(data->descriptors, &scratch, &points, error));
  ingot_scaling_apply(scaling, points);
  INGOT_TRY(ingot_matrix_create(&scratch, count, samples.rows, &cross, error));
  INGOT_TRY(ingot_matrix_create(arena, count, count, &task->covariance, error));
  INGOT_ALLOCATE(arena, task->means, count);
  INGOT_ALLOCATE(&scratch, variances, count);
  INGOT_TRY(ingot_matern_cross(parameters, points, samples, cross, error));
  INGOT_TRY(ingot_matern_cross(parameters, points, points, task->covariance, error));
  /* This leaves V = cross L^-T, and the posterior covariance is the prior one less V V^T. */
  ingot_gaussian_process_predict(&process, cross, task->means, variances);
  const int n = (int)count;
  const int depth = (int)cross.columns;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, depth, -1, cross.values, depth,
              cross.values, depth, 1, task->covariance.values, n);
  return INGOT_OK;
}
