/* How well predictions match measurements, and the statistics behind that. */
#pragma once

#include "learn/matrix.h"

typedef struct {
  size_t count;
  double mae, rmse, bias; /* in the measurements' unit; bias is predicted minus measured */
  double mape, within_20; /* per cent */
  double r2;
} ingot_scores;

/* All are NaN for no samples. */
ingot_scores ingot_score(ingot_subset samples, const double *measured, const double *predicted);

typedef struct {
  double coverage; /* per cent */
  double mean_width;
} ingot_coverage;

ingot_coverage ingot_cover(ingot_subset samples, const double *measured, const double *low,
                           const double *high);

double ingot_mean(size_t count, const double *values);

/* Pearson's coefficient of one column with `values`; 0 if either is constant. */
double ingot_correlation(ingot_matrix matrix, size_t column, const double *values);

/* Of sorted values, interpolated. */
double ingot_quantile(size_t count, const double *sorted, double share);

/* The sorted value that a new one, exchangeable with them, stays below with probability `share`:
 * number ceil(share (count + 1)), or the largest if there are too few. */
double ingot_conformal_bound(size_t count, const double *sorted, double share);
