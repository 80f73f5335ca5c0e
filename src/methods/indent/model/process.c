#include "methods/indent/model/process.h"

#include "supervised/validation.h"

#include <math.h>
#include <string.h>

/* Tuning costs the cube of the rows at every step, and more rows hardly move the parameters. */
enum { MOST_TUNED_ROWS = 1300, TUNING_STEPS = 25, BLOCK = 512 };

const char *const ingot_indent_recipe_names[] = {
    [INGOT_INDENT_DEFAULT] = "default", [INGOT_INDENT_PAPER] = "paper", NULL};

ingot_status ingot_indent_points_of(const ingot_indent_data *data, ingot_subset rows,
                                    ingot_arena *arena, ingot_indent_points *points,
                                    ingot_error *error) {
  uint64_t *keys;
  size_t *compound_of, *level_of, *origins;
  ingot_subset firsts;
  INGOT_ALLOCATE(arena, keys, rows.count);
  for (size_t i = 0; i < rows.count; i++) keys[i] = data->compound_of[ingot_subset_at(rows, i)];
  INGOT_TRY(ingot_keys_number(rows.count, keys, arena, &compound_of, &firsts, error));
  INGOT_ALLOCATE(arena, origins, firsts.count);
  for (size_t c = 0; c < firsts.count; c++) origins[c] = keys[firsts.indices[c]];
  *points =
      (ingot_indent_points){.count = rows.count, .compound_of = compound_of, .origins = origins};
  INGOT_TRY(ingot_matrix_select(
      data->descriptors, (ingot_subset){.count = firsts.count, .indices = origins},
      (ingot_subset){.count = INGOT_INDENT_DESCRIPTORS}, arena, &points->compounds, error));

  for (size_t i = 0; i < rows.count; i++)
    memcpy(&keys[i], &data->loads[ingot_subset_at(rows, i)], sizeof *keys);
  INGOT_TRY(ingot_keys_number(rows.count, keys, arena, &level_of, &firsts, error));
  INGOT_TRY(ingot_matrix_create(arena, firsts.count, 1, &points->levels, error));
  for (size_t i = 0; i < rows.count; i++)
    points->levels.values[level_of[i]] = data->loads[ingot_subset_at(rows, i)];
  points->level_of = level_of;
  return INGOT_OK;
}

static ingot_status scale(const ingot_indent_process *process, const ingot_indent_points *points,
                          ingot_arena *arena, ingot_indent_points *scaled, ingot_error *error) {
  *scaled = *points;
  INGOT_TRY(ingot_matrix_copy(points->compounds, arena, &scaled->compounds, error));
  INGOT_TRY(ingot_matrix_copy(points->levels, arena, &scaled->levels, error));
  ingot_scaling_apply(process->descriptors, scaled->compounds);
  if (process->recipe == INGOT_INDENT_PAPER)
    ingot_scaling_apply(process->load, scaled->levels);
  else
    for (size_t l = 0; l < scaled->levels.rows; l++)
      scaled->levels.values[l] = log(scaled->levels.values[l]);
  return INGOT_OK;
}

/* Scales the samples, and makes their covariance with a kernel in `scratch`. */
static ingot_status prepare(ingot_indent_process *process, ingot_arena *arena, ingot_arena *scratch,
                            ingot_covariance *covariance, ingot_error *error) {
  const ingot_indent_points *samples = &process->samples;
  ingot_indent_kernel *kernel;
  ingot_matrix loads;
  INGOT_TRY(ingot_matrix_select(
      samples->levels, (ingot_subset){.count = samples->count, .indices = samples->level_of},
      (ingot_subset){.count = 1}, scratch, &loads, error));
  INGOT_TRY(ingot_scaling_fit(loads, INGOT_STANDARD, arena, &process->load, error));
  INGOT_TRY(
      ingot_scaling_fit(samples->compounds, INGOT_STANDARD, arena, &process->descriptors, error));
  INGOT_TRY(scale(process, samples, arena, &process->scaled, error));
  INGOT_ALLOCATE(scratch, kernel, 1);
  *kernel = (ingot_indent_kernel){.recipe = process->recipe,
                                  .task = process->task,
                                  .rows = process->scaled,
                                  .columns = process->scaled};
  INGOT_TRY(ingot_indent_kernel_allocate(kernel, scratch, error));
  return ingot_indent_covariance(kernel, scratch, covariance, error);
}

/* The scatter of hardness grows with it; that of its root is about even. */
static ingot_status make_targets(ingot_indent_process *process, const ingot_indent_data *data,
                                 ingot_subset rows, ingot_arena *arena, ingot_matrix *targets,
                                 ingot_error *error) {
  INGOT_TRY(
      ingot_matrix_select((ingot_matrix){.rows = data->count, .columns = 1, .values = data->hv},
                          rows, (ingot_subset){.count = 1}, arena, targets, error));
  for (size_t i = 0; process->recipe == INGOT_INDENT_DEFAULT && i < rows.count; i++)
    targets->values[i] = sqrt(targets->values[i]);
  INGOT_TRY(ingot_scaling_fit(*targets, INGOT_STANDARD, arena, &process->target, error));
  ingot_scaling_apply(process->target, *targets);
  return INGOT_OK;
}

/* At most MOST_TUNED_ROWS: a random row of each compound, then a second of each, and so on. */
static ingot_status thin(const ingot_indent_data *data, ingot_subset rows, ingot_random *random,
                         ingot_arena *arena, ingot_subset *kept, ingot_error *error) {
  size_t *order;
  size_t *turns;
  size_t *seen;
  size_t *chosen;
  size_t count = 0;
  INGOT_ALLOCATE(arena, order, rows.count);
  INGOT_ALLOCATE(arena, turns, rows.count);
  INGOT_ALLOCATE(arena, chosen, rows.count);
  INGOT_ALLOCATE(arena, seen, data->descriptors.rows);
  ingot_random_permutation(random, rows.count, order);
  for (size_t i = 0; i < rows.count; i++) {
    order[i] = ingot_subset_at(rows, order[i]);
    turns[i] = seen[data->compound_of[order[i]]]++;
  }
  const size_t wanted = rows.count < MOST_TUNED_ROWS ? rows.count : MOST_TUNED_ROWS;
  for (size_t turn = 0; count < wanted; turn++)
    for (size_t i = 0; i < rows.count && count < wanted; i++)
      if (turns[i] == turn) chosen[count++] = order[i];
  *kept = (ingot_subset){.count = count, .indices = chosen};
  return INGOT_OK;
}

/* Normal priors. Standardised compounds lie about sqrt(2 x 60) = 11 apart, so the first term starts
 * as a trend across all of them and the second as a small part that near neighbours share. Each
 * descriptor's length stays within about a factor of two of the common one. */
static void set_prior(ingot_indent_process *process, double *spreads) {
  static const double terms[2][INGOT_INDENT_TERM_SIZE] = {{2.8, -.5, -1.5}, {0, -3, -4.5}};
  const bool paper = process->recipe == INGOT_INDENT_PAPER;
  double *centres = process->parameters;
  memset(centres, 0, sizeof process->parameters);
  memcpy(centres, terms, sizeof terms);
  centres[INGOT_INDENT_NOISE] = -4;
  centres[INGOT_INDENT_LOAD_LENGTH] = 1.2;
  for (int p = 0; p < INGOT_INDENT_PARAMETERS; p++)
    spreads[p] = p < INGOT_INDENT_LENGTHS ? 2 : paper ? 0 : .7;
  spreads[INGOT_INDENT_WEIGHT] = 1;
  if (!paper) return;
  centres[INGOT_INDENT_COMMON] = 2;
  centres[INGOT_INDENT_LOADED] = 0;
  centres[INGOT_INDENT_FLAT] = -50; /* none */
  spreads[INGOT_INDENT_FLAT] = 0;
}

ingot_status ingot_indent_process_tune(ingot_indent_process *process, const ingot_indent_data *data,
                                       ingot_subset rows, ingot_random *random,
                                       ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_indent_process trial = {.recipe = process->recipe, .task = process->task};
  ingot_covariance covariance;
  ingot_matrix targets;
  double spreads[INGOT_INDENT_PARAMETERS];
  set_prior(process, spreads);
  INGOT_TRY(thin(data, rows, random, &scratch, &rows, error));
  INGOT_TRY(ingot_indent_points_of(data, rows, &scratch, &trial.samples, error));
  INGOT_TRY(make_targets(&trial, data, rows, &scratch, &targets, error));
  INGOT_TRY(prepare(&trial, &scratch, &scratch, &covariance, error));
  return ingot_gaussian_process_tune(&covariance, targets.values, spreads, TUNING_STEPS,
                                     process->parameters, error);
}

ingot_status ingot_indent_process_fit(ingot_indent_process *process, const ingot_indent_data *data,
                                      ingot_subset rows, ingot_arena *arena, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_covariance covariance;
  ingot_matrix targets;
  INGOT_TRY(ingot_indent_points_of(data, rows, arena, &process->samples, error));
  INGOT_TRY(make_targets(process, data, rows, arena, &targets, error));
  INGOT_TRY(prepare(process, arena, &scratch, &covariance, error));
  return ingot_gaussian_process_fit(&covariance, process->parameters, targets.values, arena,
                                    &process->posterior, error);
}

/* Only the factor is wanted of this fit, and it does not depend on the targets. */
ingot_status ingot_indent_process_restore(ingot_indent_process *process, ingot_arena *arena,
                                          ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_covariance covariance;
  double *coefficients = process->posterior.coefficients;
  INGOT_TRY(prepare(process, arena, &scratch, &covariance, error));
  INGOT_TRY(ingot_gaussian_process_fit(&covariance, process->parameters, coefficients, arena,
                                       &process->posterior, error));
  process->posterior.coefficients = coefficients;
  return INGOT_OK;
}

/* The mean of a square is the square of the mean plus the variance. */
static double to_hardness(const ingot_indent_process *process, double mean, double variance) {
  const double unit = *process->target.scales;
  const double value = *process->target.offsets + unit * mean;
  if (process->recipe == INGOT_INDENT_PAPER || value <= 0) return fmax(value, INGOT_INDENT_FLOOR);
  return value * value + unit * unit * variance;
}

ingot_status ingot_indent_process_predict(const ingot_indent_process *process,
                                          const ingot_indent_points *points, double *hv,
                                          double *deviations, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const double *parameters = process->parameters;
  ingot_indent_kernel kernel = {
      .recipe = process->recipe, .task = process->task, .columns = process->scaled};
  ingot_matrix cross;
  INGOT_TRY(scale(process, points, &scratch, &kernel.rows, error));
  INGOT_TRY(ingot_indent_kernel_allocate(&kernel, &scratch, error));
  INGOT_TRY(ingot_indent_kernel_update(&kernel, parameters, error));
  INGOT_TRY(ingot_matrix_create(&scratch, points->count < BLOCK ? points->count : BLOCK,
                                process->samples.count, &cross, error));
  for (size_t first = 0; first < points->count; first += BLOCK) {
    cross.rows = points->count - first < BLOCK ? points->count - first : BLOCK;
    for (size_t i = 0; i < cross.rows; i++) {
      ingot_indent_kernel_row(&kernel, first + i, cross.columns, ingot_matrix_row(cross, i));
      deviations[first + i] = ingot_indent_kernel_variance(&kernel, parameters, first + i);
    }
    ingot_gaussian_process_predict(&process->posterior, cross, hv + first, deviations + first);
  }
  for (size_t i = 0; i < points->count; i++) {
    if (process->task)
      hv[i] += parameters[INGOT_INDENT_WEIGHT] *
               process->task->means[points->origins[points->compound_of[i]]];
    deviations[i] += exp(parameters[INGOT_INDENT_NOISE]);
    hv[i] = to_hardness(process, hv[i], deviations[i]);
    deviations[i] = sqrt(deviations[i]);
  }
  return INGOT_OK;
}
