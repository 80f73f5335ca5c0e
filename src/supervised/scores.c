#include "supervised/scores.h"

#include "base/sort.h"
#include "learn/scores.h"

#include <ctype.h>
#include <math.h>

/* A label may come from the user's table. */
static ingot_status print_label(const char *label, ingot_buffer *text, ingot_error *error) {
  char shown[64];
  snprintf(shown, sizeof shown, "%s", label);
  for (char *c = shown; *c; c++)
    if (iscntrl((unsigned char)*c)) *c = ' ';
  return ingot_buffer_print(text, error, "  %-26s", shown);
}

ingot_status ingot_scores_print_header(ingot_buffer *text, ingot_error *error) {
  return ingot_buffer_print(
      text, error,
      "%28s   rows    MAE   RMSE   bias  MAPE %%  within 20%%     R2  covered %%  width\n", "");
}

ingot_status ingot_scores_print(const char *label, ingot_subset rows,
                                const ingot_regression_scores *scores, ingot_buffer *text,
                                ingot_error *error) {
  if (rows.count == 0) return INGOT_OK;
  const ingot_predictions *p = &scores->predicted;
  const ingot_scores s = ingot_score(rows, scores->measured, p->values);
  const int decimals = scores->decimals;
  INGOT_TRY(print_label(label, text, error));
  INGOT_TRY(ingot_buffer_print(text, error, " %6zu %6.*f %6.*f %6.*f %7.1f %11.1f", s.count,
                               decimals, s.mae, decimals, s.rmse, decimals, s.bias, s.mape,
                               s.within_20));
  INGOT_TRY(s.r2 > -10 ? ingot_buffer_print(text, error, " %6.3f", s.r2)
                       : ingot_buffer_print(text, error, " %6s", "-"));
  if (!p->low) return ingot_buffer_print(text, error, "\n");
  const ingot_coverage c = ingot_cover(rows, scores->measured, p->low, p->high);
  return ingot_buffer_print(text, error, " %10.1f %6.*f\n", c.coverage,
                            decimals > 0 ? decimals - 1 : 0, c.mean_width);
}

ingot_status ingot_rows_between(size_t count, const double *values, double low, double high,
                                ingot_arena *arena, ingot_subset *rows, ingot_error *error) {
  size_t *indices;
  INGOT_ALLOCATE(arena, indices, count);
  *rows = (ingot_subset){.indices = indices};
  for (size_t i = 0; i < count; i++)
    if (values[i] > low && values[i] <= high) indices[rows->count++] = i;
  return INGOT_OK;
}

ingot_status ingot_scores_print_domain(size_t count, const ingot_regression_scores *scores,
                                       ingot_buffer *text, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_predictions *p = &scores->predicted;
  double *sorted;
  INGOT_ALLOCATE(&scratch, sorted, count + 1);
  for (size_t i = 0; i < count; i++) sorted[i] = p->distances[i];
  ingot_sort(count, sorted);
  const double near = sorted[count / 3];
  const double far = sorted[2 * count / 3];
  const struct {
    const char *label;
    const double *values;
    double low, high;
  } parts[] = {{"  in domain", p->in_domain, 0, 1},
               {"  outside the domain", p->in_domain, -1, 0},
               {"  third nearest the data", p->distances, -1, near},
               {"  middle third", p->distances, near, far},
               {"  farthest third", p->distances, far, INFINITY}};
  for (size_t i = 0; i < INGOT_COUNT(parts); i++) {
    ingot_subset rows;
    INGOT_TRY(ingot_rows_between(count, parts[i].values, parts[i].low, parts[i].high, &scratch,
                                 &rows, error));
    INGOT_TRY(ingot_scores_print(parts[i].label, rows, scores, text, error));
  }
  return INGOT_OK;
}

typedef struct {
  size_t count;
  double base_rate;
  double accuracy;       /* with the cut at one half */
  double brier;          /* the mean of (p - label)^2 */
  double base_brier;     /* that of always saying the base rate */
  double auc;            /* the chance that a random 1 has a higher probability than a random 0 */
  double miscalibration; /* the mean of |mean p - share of 1s| over ten bins, weighted by rows */
} class_scores;

/* The Mann-Whitney statistic of two sorted samples; a tie counts half. */
static double area_under_curve(size_t one_count, const double *ones, size_t zero_count,
                               const double *zeros) {
  double wins = 0;
  size_t below = 0;
  size_t not_above = 0;
  for (size_t i = 0; i < one_count; i++) {
    while (below < zero_count && zeros[below] < ones[i]) below++;
    while (not_above < zero_count && zeros[not_above] <= ones[i]) not_above++;
    wins += (double)(below + not_above) / 2;
  }
  return one_count && zero_count ? wins / (double)one_count / (double)zero_count : NAN;
}

static ingot_status find_class_scores(ingot_subset rows, const double *labels,
                                      const double *probabilities, class_scores *scores,
                                      ingot_error *error) {
  enum { BINS = 10 };
  INGOT_SCRATCH(scratch);
  double *by_label[2];
  size_t counts[2] = {0};
  double excess[BINS + 1] = {0};
  INGOT_ALLOCATE(&scratch, by_label[0], rows.count);
  INGOT_ALLOCATE(&scratch, by_label[1], rows.count);
  *scores = (class_scores){0};
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = ingot_subset_at(rows, i);
    const double p = probabilities[row];
    if (isnan(p + labels[row])) continue;
    const bool one = labels[row] > .5;
    by_label[one][counts[one]++] = p;
    scores->accuracy += (p > .5) == one;
    scores->brier += (p - one) * (p - one);
    excess[(int)fmin(fmax(p * BINS, 0), BINS - 1)] += p - one;
  }
  scores->count = counts[0] + counts[1];
  const double count = scores->count ? (double)scores->count : NAN;
  scores->base_rate = (double)counts[1] / count;
  scores->accuracy /= count;
  scores->brier /= count;
  scores->base_brier = scores->base_rate * (1 - scores->base_rate);
  for (int bin = 0; bin < BINS; bin++) scores->miscalibration += fabs(excess[bin]) / count;
  ingot_sort(counts[0], by_label[0]);
  ingot_sort(counts[1], by_label[1]);
  scores->auc = area_under_curve(counts[1], by_label[1], counts[0], by_label[0]);
  return INGOT_OK;
}

ingot_status ingot_class_scores_print_header(ingot_buffer *text, ingot_error *error) {
  return ingot_buffer_print(
      text, error, "%28s   rows  share  right  Brier  of share    AUC  miscalibration\n", "");
}

ingot_status ingot_class_scores_print(const char *label, ingot_subset rows, const double *labels,
                                      const double *probabilities, ingot_buffer *text,
                                      ingot_error *error) {
  class_scores s;
  INGOT_TRY(find_class_scores(rows, labels, probabilities, &s, error));
  if (s.count == 0) return INGOT_OK;
  INGOT_TRY(print_label(label, text, error));
  INGOT_TRY(ingot_buffer_print(text, error, " %6zu %6.3f %6.3f %6.3f %9.3f", s.count, s.base_rate,
                               s.accuracy, s.brier, s.base_brier));
  INGOT_TRY(isnan(s.auc) ? ingot_buffer_print(text, error, " %6s", "-")
                         : ingot_buffer_print(text, error, " %6.3f", s.auc));
  return ingot_buffer_print(text, error, " %15.3f\n", s.miscalibration);
}
