#include "supervised/route.h"

#include "base/sort.h"
#include "learn/scores.h"

#include <math.h>
#include <string.h>

static const double coverage = 0.9;

/* A route with fewer measurements is outside the domain, and has the widest of the intervals. */
enum { LEAST_ROWS = 20 };

const char *const ingot_route_names[INGOT_ROUTE_COUNT + 1] = {
    "cast", "annealed", "wrought", "worked", "powder", "additive", "unknown", NULL};

const char *const ingot_route_inputs[INGOT_ROUTE_INPUTS] = {"route_cast",    "route_annealed",
                                                            "route_wrought", "route_worked",
                                                            "route_powder",  "route_additive"};

void ingot_route_set_inputs(ingot_route route, double *inputs) {
  for (int r = 0; r < INGOT_ROUTE_INPUTS; r++) inputs[r] = r == (int)route;
}

ingot_route ingot_route_usual(const ingot_route_trust *routes) {
  ingot_route usual = INGOT_CAST;
  for (int r = 0; r < INGOT_ROUTE_COUNT && routes->row_counts[INGOT_CAST] == 0; r++)
    if (routes->row_counts[r] > routes->row_counts[usual]) usual = r;
  return usual;
}

/* Too few held-out alloys lie far out to show how the errors grow there, and a carbide is several
 * times as hard as any alloy. */
static double beyond_domain(const ingot_trust *trust, double distance) {
  return trust->domain.limit > 0 && distance > trust->domain.limit ? distance / trust->domain.limit
                                                                   : 1;
}

void ingot_route_judge(const ingot_trust *trust, const ingot_route_trust *routes, ingot_route route,
                       double factor, const ingot_batch *alloys, size_t alloy,
                       ingot_predictions predictions, size_t row) {
  if (routes->widens_outside) factor *= beyond_domain(trust, predictions.distances[row]);
  ingot_trust_judge_widened(trust, factor * routes->widths[route], alloys, alloy, predictions, row);
  if (routes->row_counts[route] < LEAST_ROWS && predictions.in_domain[row] == 1)
    predictions.in_domain[row] = 0;
}

/* The factor at which an even interval just holds the measurement y. It runs from
 * sqrt(p^2 + w^2) - w to p + w. */
static double needed_width(const ingot_interval *interval, double y, double p, double distance) {
  double low;
  double high;
  ingot_interval_apply(interval, p, distance, &low, &high);
  return (y > p ? y - p : (p * p - y * y) / (2 * y)) / (high - p);
}

static ingot_status calibrate(const ingot_calibration *calibration, const ingot_route *route_of,
                              const double *factors, ingot_subset rows, ingot_trust *trust,
                              ingot_route_trust *routes, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_predictions *out = &calibration->held_out;
  double *needed;
  double widest = 1;
  routes->widens_outside = true;
  INGOT_ALLOCATE(&scratch, needed, rows.count);
  INGOT_TRY(ingot_trust_calibrate(calibration, rows, trust, error));
  for (int r = 0; r < INGOT_ROUTE_COUNT; r++) {
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
      const size_t row = ingot_subset_at(rows, i);
      if ((int)route_of[row] != r) continue;
      needed[count++] = needed_width(&trust->interval, calibration->measured[row], out->values[row],
                                     out->distances[row]) /
                        (factors ? factors[row] : 1) / beyond_domain(trust, out->distances[row]);
    }
    routes->row_counts[r] = (double)count;
    if (count < LEAST_ROWS) continue;
    ingot_sort(count, needed);
    routes->widths[r] = ingot_conformal_bound(count, needed, coverage);
    widest = fmax(widest, routes->widths[r]);
  }
  for (int r = 0; r < INGOT_ROUTE_COUNT; r++)
    if (routes->row_counts[r] < LEAST_ROWS) routes->widths[r] = widest;
  return INGOT_OK;
}

ingot_status ingot_route_calibrate(const ingot_calibration *calibration,
                                   const ingot_route *route_of, const double *factors,
                                   ingot_folds folds, ingot_trust *trust, ingot_route_trust *routes,
                                   ingot_error *error) {
  for (int fold = 0; fold <= folds.count; fold++) { /* the last holds none out */
    INGOT_SCRATCH(scratch);
    ingot_subset others;
    ingot_subset own;
    INGOT_TRY(ingot_folds_split(folds, fold, &scratch, &others, &own, error));
    INGOT_TRY(calibrate(calibration, route_of, factors, others, trust, routes, error));
    for (size_t i = 0; i < own.count; i++) {
      const size_t row = own.indices[i];
      ingot_route_judge(trust, routes, route_of[row], factors ? factors[row] : 1,
                        calibration->alloys, row, calibration->held_out, row);
    }
  }
  return INGOT_OK;
}

ingot_status ingot_route_trust_write(const ingot_route_trust *routes, hid_t file,
                                     ingot_error *error) {
  INGOT_TRY(ingot_model_file_write_numbers(file, "rows_by_route", INGOT_ROUTE_COUNT,
                                           routes->row_counts, error));
  return ingot_model_file_write_numbers(file, "widths_by_route", INGOT_ROUTE_COUNT, routes->widths,
                                        error);
}

ingot_status ingot_route_trust_read(hid_t file, ingot_route_trust *routes, ingot_error *error) {
  static const ingot_model_array counts = {
      .name = "rows_by_route", .rows = INGOT_ROUTE_COUNT, .highest = 1e9};
  static const ingot_model_array widths = {
      .name = "widths_by_route", .rows = INGOT_ROUTE_COUNT, .highest = 1e9};
  INGOT_SCRATCH(scratch);
  ingot_matrix read;
  INGOT_TRY(ingot_model_file_read_numbers(file, counts, &scratch, &read, error));
  memcpy(routes->row_counts, read.values, sizeof routes->row_counts);
  INGOT_TRY(ingot_model_file_read_numbers(file, widths, &scratch, &read, error));
  memcpy(routes->widths, read.values, sizeof routes->widths);
  routes->widens_outside = true;
  return INGOT_OK;
}
