#include "workflows/design/belief.h"

#include <math.h>
#include <string.h>

/* Added to each fraction, so that an absent element lies no further from 2 at.% than that from 6.
 */
static const double fraction_offset = 0.02;

static const double least_noise = 1e-6;
static const double usual_noise = 1e-3;
static const double growth_between_tunings = 1.4;
enum { MOST_TUNED_SAMPLES = 450, TUNING_STEPS = 20 };

void ingot_design_log_ratios(int count, const double *point, double *coordinates) {
  double sum = log(point[0] + fraction_offset);
  for (int i = 1; i < count; i++) {
    const double own = log(point[i] + fraction_offset);
    coordinates[i - 1] = sqrt(i / (i + 1.)) * (sum / i - own);
    sum += own;
  }
}

ingot_status ingot_design_belief_create(size_t dimensions, size_t most, size_t baseline,
                                        ingot_design_belief *belief, ingot_error *error) {
  *belief = (ingot_design_belief){.most = most, .baseline = baseline};
  INGOT_TRY(ingot_matrix_create(&belief->arena, most, dimensions, &belief->samples, error));
  belief->samples.rows = 0;
  INGOT_ALLOCATE(&belief->arena, belief->values, most);
  INGOT_ALLOCATE(&belief->arena, belief->targets, most);
  return INGOT_OK;
}

void ingot_design_belief_free(ingot_design_belief *belief) {
  ingot_arena_free(&belief->arena);
  ingot_arena_free(&belief->fit_arena);
}

static void standardise(ingot_design_belief *self, size_t count) {
  const size_t baseline = self->baseline < count ? self->baseline : count;
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < baseline; i++) sum += self->values[i];
  self->offset = sum / (double)baseline;
  for (size_t i = 0; i < count; i++) squares += pow(self->values[i] - self->offset, 2);
  self->scale = squares > 0 ? sqrt(squares / (double)count) : 1;
  for (size_t i = 0; i < count; i++)
    self->targets[i] = (self->values[i] - self->offset) / self->scale;
}

/* The root-mean-square distance of the baseline's samples from their centre. */
static double spread(const ingot_design_belief *self) {
  const size_t count = self->baseline < self->samples.rows ? self->baseline : self->samples.rows;
  double variance = 0;
  for (size_t j = 0; j < self->samples.columns; j++) {
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
      const double value = ingot_matrix_row(self->samples, i)[j];
      sum += value;
      squares += value * value;
    }
    variance += squares / (double)count - pow(sum / (double)count, 2);
  }
  return variance > 1e-12 ? sqrt(variance) : 1;
}

/* Each tuning starts afresh, since the start is also the centre of the prior. */
static ingot_status tune(ingot_design_belief *self, ingot_error *error) {
  const ingot_covariance covariance = ingot_rbf_covariance(&self->samples);
  double spreads[INGOT_COUNT(self->parameters)] = {
      [INGOT_MATERN_VARIANCE] = 1, [INGOT_MATERN_NOISE] = 2, [INGOT_MATERN_COMMON] = 0.7};
  for (size_t j = 0; j < self->samples.columns; j++) spreads[INGOT_MATERN_LENGTHS + j] = 0.3;
  memset(self->parameters, 0, sizeof self->parameters);
  self->parameters[INGOT_MATERN_NOISE] = log(usual_noise);
  self->parameters[INGOT_MATERN_COMMON] = log(0.7 * spread(self));
  INGOT_TRY(ingot_gaussian_process_tune(&covariance, self->targets, spreads, TUNING_STEPS,
                                        self->parameters, error));
  /* This much noise keeps the covariance positive definite, however close two samples come. */
  const double floor = self->parameters[INGOT_MATERN_VARIANCE] + log(least_noise);
  self->parameters[INGOT_MATERN_NOISE] = fmax(self->parameters[INGOT_MATERN_NOISE], floor);
  self->tuned_at = self->samples.rows;
  return INGOT_OK;
}

static ingot_status factorise(ingot_design_belief *self, ingot_error *error) {
  const ingot_covariance covariance = ingot_rbf_covariance(&self->samples);
  ingot_arena_free(&self->fit_arena);
  INGOT_TRY(ingot_gaussian_process_fit(&covariance, self->parameters, self->targets,
                                       &self->fit_arena, &self->process, error));
  return ingot_gaussian_process_reserve(&self->process, self->most, &self->fit_arena, error);
}

/* Adds the sample that follows those in the process. */
static ingot_status extend(ingot_design_belief *self, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = self->samples.rows;
  const ingot_matrix point = {.rows = 1,
                              .columns = self->samples.columns,
                              .values = ingot_matrix_row(self->samples, count)};
  ingot_matrix cross;
  INGOT_TRY(ingot_matrix_create(&scratch, 1, count, &cross, error));
  INGOT_TRY(ingot_rbf_cross(self->parameters, point, self->samples, cross, error));
  const double variance =
      exp(self->parameters[INGOT_MATERN_VARIANCE]) + exp(self->parameters[INGOT_MATERN_NOISE]);
  INGOT_TRY(
      ingot_gaussian_process_add(&self->process, cross.values, variance, self->targets, error));
  self->samples.rows++;
  return INGOT_OK;
}

ingot_status ingot_design_belief_learn(ingot_design_belief *belief, size_t count,
                                       ingot_error *error) {
  if (count == 0) return INGOT_OK;
  standardise(belief, count);
  belief->samples.rows = belief->process.factor.rows = belief->known;
  belief->known = count;
  if (belief->tuned_at == 0 ||
      (count <= MOST_TUNED_SAMPLES &&
       (double)count >= growth_between_tunings * (double)belief->tuned_at)) {
    belief->samples.rows = count < MOST_TUNED_SAMPLES ? count : MOST_TUNED_SAMPLES;
    INGOT_TRY(tune(belief, error));
    belief->samples.rows = count;
    return factorise(belief, error);
  }
  if (belief->samples.rows == count)
    ingot_gaussian_process_retarget(&belief->process, belief->targets);
  while (belief->samples.rows < count) INGOT_TRY(extend(belief, error));
  return INGOT_OK;
}

ingot_status ingot_design_belief_suppose(ingot_design_belief *belief, const double *coordinates,
                                         ingot_error *error) {
  const size_t count = belief->samples.rows;
  const size_t dimensions = belief->samples.columns;
  if (count == 0) return INGOT_OK;
  const ingot_matrix point = {
      .rows = 1, .columns = dimensions, .values = ingot_matrix_row(belief->samples, count)};
  memcpy(point.values, coordinates, dimensions * sizeof *coordinates);
  double mean, deviation;
  INGOT_TRY(ingot_design_belief_predict(belief, point, &mean, &deviation, error));
  belief->targets[count] = (mean - belief->offset) / belief->scale;
  return extend(belief, error);
}

ingot_status ingot_design_belief_predict(const ingot_design_belief *belief, ingot_matrix points,
                                         double *means, double *deviations, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const double prior = exp(belief->parameters[INGOT_MATERN_VARIANCE]);
  ingot_matrix cross;
  INGOT_TRY(ingot_matrix_create(&scratch, points.rows, belief->samples.rows, &cross, error));
  INGOT_TRY(ingot_rbf_cross(belief->parameters, points, belief->samples, cross, error));
  for (size_t i = 0; i < points.rows; i++) deviations[i] = prior;
  ingot_gaussian_process_predict(&belief->process, cross, means, deviations);
  for (size_t i = 0; i < points.rows; i++) {
    means[i] = belief->offset + belief->scale * means[i];
    deviations[i] = belief->scale * sqrt(deviations[i] + 1e-12 * prior);
  }
  return INGOT_OK;
}

static double log_density(double z) {
  return -z * z / 2 - log(2 * M_PI) / 2;
}

/* Beyond this both functions follow their asymptotic series, where the plain forms underflow. */
static const double far_tail = -20;

double ingot_design_log_expected_improvement(double mean, double deviation, double level) {
  const double z = (level - mean) / deviation;
  if (z < far_tail) return log(deviation) + log_density(z) + log((1 - 3 / (z * z)) / (z * z));
  return log(deviation * (exp(log_density(z)) + z * erfc(-z * M_SQRT1_2) / 2));
}

double ingot_design_log_chance_below(double mean, double deviation, double level) {
  const double z = (level - mean) / deviation;
  return z < far_tail ? log_density(z) + log((1 - 1 / (z * z)) / -z)
                      : log(erfc(-z * M_SQRT1_2) / 2);
}

double ingot_design_log_chance_within(double mean, double deviation, double reach) {
  reach = fmax(reach, 1e-6 * deviation);
  const double upper = ingot_design_log_chance_below(fabs(mean), deviation, reach);
  return upper + log(-expm1(ingot_design_log_chance_below(fabs(mean), deviation, -reach) - upper));
}
