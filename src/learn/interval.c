#include "learn/interval.h"

#include "base/sort.h"
#include "learn/scores.h"

#include <math.h>

static double scale_of(const ingot_interval *interval, double predicted, double distance) {
  const double away = interval->growth * distance;
  return pow(predicted, interval->power) * (interval->even ? sqrt(1 + away * away) : 1 + away);
}

void ingot_interval_apply(const ingot_interval *interval, double predicted, double distance,
                          double *low, double *high) {
  const double scale = scale_of(interval, predicted, distance);
  const double reach = interval->below * scale;
  const double square = predicted * predicted;
  *low = square / ((interval->even ? sqrt(square + reach * reach) : predicted) + reach);
  *high = predicted + interval->above * scale;
}

/* The negative log-likelihood per sample, but for a constant, at the best overall factor. */
static double misfit(const ingot_interval *interval, ingot_subset samples, const double *measured,
                     const double *predicted, const double *distances) {
  double misses = 0;
  double logarithms = 0;
  for (size_t i = 0; i < samples.count; i++) {
    const size_t at = ingot_subset_at(samples, i);
    const double scale = scale_of(interval, predicted[at], distances[at]);
    misses += fabs(measured[at] - predicted[at]) / scale;
    logarithms += log(scale);
  }
  return log(misses) + logarithms / (double)samples.count;
}

/* The least growth tried is a quarter at the mean distance: however little the held-out errors
 * show it, a prediction far beyond them deserves a wider interval. */
static ingot_interval fit_scale(bool even, ingot_subset samples, const double *measured,
                                const double *predicted, const double *distances) {
  double typical = 1e-9;
  double least = INFINITY;
  for (size_t i = 0; i < samples.count; i++)
    typical += distances[ingot_subset_at(samples, i)] / (double)samples.count;
  ingot_interval best = {0};
  for (int tenths = 0; tenths <= 10; tenths++)
    for (int step = -4; step <= 6; step++) {
      const ingot_interval trial = {
          .power = tenths / 10.0, .growth = exp2(step / 2.0) / typical, .even = even};
      const double value = misfit(&trial, samples, measured, predicted, distances);
      if (value < least) {
        least = value;
        best = trial;
      }
    }
  return best;
}

ingot_status ingot_interval_calibrate(ingot_subset samples, const double *measured,
                                      const double *predicted, const double *distances,
                                      double coverage, ingot_interval *interval,
                                      ingot_error *error) {
  INGOT_SCRATCH(arena);
  double *below, *above;
  INGOT_REQUIRE(samples.count > 0, INGOT_FAILED, "there are no errors to calibrate an interval on");
  INGOT_ALLOCATE(&arena, below, samples.count);
  INGOT_ALLOCATE(&arena, above, samples.count);
  *interval = fit_scale(false, samples, measured, predicted, distances);
  for (size_t i = 0; i < samples.count; i++) {
    const size_t at = ingot_subset_at(samples, i);
    const double p = predicted[at];
    const double scale = scale_of(interval, p, distances[at]);
    INGOT_REQUIRE(p > 0 && measured[at] > 0, INGOT_FAILED, "a held-out prediction is not positive");
    below[i] = (p * p / measured[at] - p) / scale;
    above[i] = (measured[at] - p) / scale;
  }
  ingot_sort(samples.count, below);
  ingot_sort(samples.count, above);
  interval->below = fmax(0, ingot_conformal_bound(samples.count, below, (1 + coverage) / 2));
  interval->above = fmax(0, ingot_conformal_bound(samples.count, above, (1 + coverage) / 2));
  return INGOT_OK;
}

ingot_status ingot_interval_calibrate_even(ingot_subset samples, const double *measured,
                                           const double *predicted, const double *distances,
                                           double coverage, ingot_interval *interval,
                                           ingot_error *error) {
  INGOT_SCRATCH(arena);
  double *factors; /* the least with which each sample is inside */
  INGOT_REQUIRE(samples.count > 0, INGOT_FAILED, "there are no errors to calibrate an interval on");
  INGOT_ALLOCATE(&arena, factors, samples.count);
  *interval = fit_scale(true, samples, measured, predicted, distances);
  for (size_t i = 0; i < samples.count; i++) {
    const size_t at = ingot_subset_at(samples, i);
    const double p = predicted[at];
    const double y = measured[at];
    INGOT_REQUIRE(p > 0 && y > 0, INGOT_FAILED, "a held-out prediction is not positive");
    factors[i] = fmax(y - p, (p * p - y * y) / (2 * y)) / scale_of(interval, p, distances[at]);
  }
  ingot_sort(samples.count, factors);
  interval->below = interval->above = ingot_conformal_bound(samples.count, factors, coverage);
  return INGOT_OK;
}
