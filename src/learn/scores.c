#include "learn/scores.h"

#include <math.h>
#include <stdlib.h>

ingot_scores ingot_score(ingot_subset samples, const double *measured, const double *predicted) {
  if (samples.count == 0)
    return (ingot_scores){
        .count = 0, .mae = NAN, .rmse = NAN, .bias = NAN, .mape = NAN, .within_20 = NAN, .r2 = NAN};
  const double share = 1 / (double)samples.count;
  ingot_scores scores = {.count = samples.count};
  double mean = 0;
  double variance = 0;
  double square = 0;
  for (size_t i = 0; i < samples.count; i++) mean += share * measured[ingot_subset_at(samples, i)];
  for (size_t i = 0; i < samples.count; i++) {
    const size_t at = ingot_subset_at(samples, i);
    const double miss = predicted[at] - measured[at];
    const double relative = fabs(miss / measured[at]);
    scores.mae += share * fabs(miss);
    scores.bias += share * miss;
    scores.mape += 100 * share * relative;
    scores.within_20 += 100 * share * (relative <= .2);
    square += share * miss * miss;
    variance += share * pow(measured[at] - mean, 2);
  }
  scores.rmse = sqrt(square);
  scores.r2 = variance > 0 ? 1 - square / variance : NAN;
  return scores;
}

ingot_coverage ingot_cover(ingot_subset samples, const double *measured, const double *low,
                           const double *high) {
  if (samples.count == 0) return (ingot_coverage){.coverage = NAN, .mean_width = NAN};
  double inside = 0;
  double width = 0;
  for (size_t i = 0; i < samples.count; i++) {
    const size_t at = ingot_subset_at(samples, i);
    inside += low[at] <= measured[at] && measured[at] <= high[at];
    width += high[at] - low[at];
  }
  return (ingot_coverage){.coverage = 100 * inside / (double)samples.count,
                          .mean_width = width / (double)samples.count};
}

double ingot_mean(size_t count, const double *values) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += values[i];
  return sum / (double)count;
}

double ingot_correlation(ingot_matrix matrix, size_t column, const double *values) {
  const double y_mean = ingot_mean(matrix.rows, values);
  double x_mean = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (size_t i = 0; i < matrix.rows; i++) x_mean += ingot_matrix_row(matrix, i)[column];
  x_mean /= (double)matrix.rows;
  for (size_t i = 0; i < matrix.rows; i++) {
    const double x = ingot_matrix_row(matrix, i)[column] - x_mean;
    const double y = values[i] - y_mean;
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  const double rounding = 1e-20 * (double)matrix.rows;
  return xx > rounding * x_mean * x_mean && yy > rounding * y_mean * y_mean ? xy / sqrt(xx * yy)
                                                                            : 0;
}

double ingot_quantile(size_t count, const double *sorted, double share) {
  const double place = share * (double)(count - 1);
  const size_t below = (size_t)place;
  const size_t above = below + 1 < count ? below + 1 : below;
  return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

double ingot_conformal_bound(size_t count, const double *sorted, double share) {
  const size_t number = (size_t)ceil(share * (double)(count + 1) - 1e-9);
  return sorted[(number < count ? number : count) - 1];
}
