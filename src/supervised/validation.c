#include "supervised/validation.h"

#include <math.h>

static const double coverage = .9;

/* Compositions that agree to 0.1 at.% share a fold. */
static const double composition_steps = 1000;

/* A sum of hashes, so the order of the elements does not matter. */
uint64_t ingot_alloy_key(const ingot_batch *alloys, size_t row, double steps) {
  uint64_t key = 0;
  for (int e = 0; e < alloys->element_count; e++) {
    const double fraction = alloys->fractions[row * alloys->element_count + e];
    ingot_random hash =
        ingot_random_stream((uint64_t)alloys->elements[e], (uint64_t)llround(steps * fraction));
    key += fraction > 0 ? ingot_random_bits(&hash) : 0;
  }
  return key;
}

ingot_status ingot_keys_number(size_t count, const uint64_t *keys, ingot_arena *arena,
                               size_t **numbers, ingot_subset *firsts, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t slot_count = 2 * count + 1;
  size_t *slots; /* an open hash table of numbers, counted from 1 */
  size_t *places;
  size_t distinct = 0;
  INGOT_ALLOCATE(&scratch, slots, slot_count);
  INGOT_ALLOCATE(arena, *numbers, count);
  INGOT_ALLOCATE(arena, places, count);
  for (size_t i = 0; i < count; i++) {
    size_t slot = keys[i] % slot_count;
    while (slots[slot] && keys[places[slots[slot] - 1]] != keys[i]) slot = (slot + 1) % slot_count;
    if (!slots[slot]) {
      places[distinct++] = i;
      slots[slot] = distinct;
    }
    (*numbers)[i] = slots[slot] - 1;
  }
  *firsts = (ingot_subset){.count = distinct, .indices = places};
  return INGOT_OK;
}

/* `even` says whether there are all the folds, and none holds most of the rows. */
static ingot_status deal(const ingot_batch *alloys, int fold_count, uint64_t seed,
                         ingot_grouping grouping, ingot_arena *arena, ingot_folds *folds,
                         bool *even, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = alloys->count;
  ingot_random random = ingot_random_stream(seed, UINT64_MAX);
  uint64_t *keys;
  size_t *sizes;
  INGOT_ALLOCATE(&scratch, keys, count);
  INGOT_ALLOCATE(&scratch, sizes, fold_count);
  for (size_t i = 0; i < count; i++)
    keys[i] = ingot_alloy_key(alloys, i, grouping == INGOT_BY_SYSTEM ? 0 : composition_steps);
  INGOT_TRY(ingot_folds_deal(count, grouping == INGOT_BY_ROW ? NULL : keys, fold_count, &random,
                             arena, folds, error));
  *even = folds->count == fold_count;
  for (size_t i = 0; i < count; i++) *even &= ++sizes[folds->of[i]] <= count * 3 / 5;
  return INGOT_OK;
}

ingot_status ingot_validation_deal(const ingot_batch *alloys, int fold_count, uint64_t seed,
                                   ingot_grouping *grouping, ingot_arena *arena, ingot_folds *folds,
                                   ingot_error *error) {
  bool even;
  INGOT_TRY(deal(alloys, fold_count, seed, *grouping, arena, folds, &even, error));
  if (!even && *grouping == INGOT_BY_SYSTEM) {
    *grouping = INGOT_BY_COMPOSITION;
    INGOT_TRY(deal(alloys, fold_count, seed, *grouping, arena, folds, &even, error));
  }
  INGOT_REQUIRE(even, INGOT_BAD_INPUT,
                "the composition is constant or nearly so: too few different alloys for %d folds",
                fold_count);
  return INGOT_OK;
}

static ingot_status fit_fold(void *context, size_t number, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_cross_validation *plan = context;
  ingot_fold fold = {.number = number, .random = ingot_random_stream(plan->seed, number)};
  INGOT_TRY(
      ingot_folds_split(plan->folds, (int)number, &scratch, &fold.training, &fold.held_out, error));
  return plan->fit(plan->context, &fold, error);
}

ingot_status ingot_cross_validate(ingot_training *training, const ingot_cross_validation *plan,
                                  ingot_error *error) {
  const ingot_jobs jobs = {.count = (size_t)plan->folds.count + !plan->folds_only,
                           .run = fit_fold,
                           .context = (void *)plan,
                           .results = plan->results,
                           .result_size = plan->result_size,
                           .label = plan->label ? plan->label : "training",
                           .unit = "fits"};
  return ingot_jobs_run(training, &jobs, error);
}

ingot_status ingot_predictions_create(ingot_arena *arena, size_t count,
                                      ingot_predictions *predictions, ingot_error *error) {
  double *all;
  INGOT_ALLOCATE(arena, all, 5 * count);
  *predictions = (ingot_predictions){.values = all,
                                     .low = all + count,
                                     .high = all + 2 * count,
                                     .in_domain = all + 3 * count,
                                     .distances = all + 4 * count};
  return INGOT_OK;
}

void ingot_trust_judge(const ingot_trust *trust, const ingot_batch *alloys, size_t alloy,
                       ingot_predictions predictions, size_t row) {
  ingot_trust_judge_widened(trust, 1, alloys, alloy, predictions, row);
}

void ingot_trust_judge_widened(const ingot_trust *trust, double width, const ingot_batch *alloys,
                               size_t alloy, ingot_predictions predictions, size_t row) {
  const ingot_predictions p = predictions;
  ingot_interval interval = trust->interval;
  interval.below *= width;
  interval.above *= width;
  ingot_interval_apply(&interval, p.values[row], p.distances[row], &p.low[row], &p.high[row]);
  p.in_domain[row] = ingot_domain_holds(&trust->domain, alloys, alloy, p.distances[row]);
  if (!(p.values[row] > 0 && isfinite(p.high[row])))
    p.values[row] = p.low[row] = p.high[row] = p.in_domain[row] = p.distances[row] = NAN;
}

ingot_status ingot_trust_calibrate(const ingot_calibration *calibration, ingot_subset rows,
                                   ingot_trust *trust, ingot_error *error) {
  const ingot_predictions *out = &calibration->held_out;
  INGOT_TRY(ingot_domain_fit(calibration->alloys, calibration->alloy_of, rows, out->distances,
                             &trust->domain, error));
  trust->domain.trace = calibration->trace;
  return (calibration->even ? ingot_interval_calibrate_even : ingot_interval_calibrate)(
      rows, calibration->measured, out->values, out->distances, coverage, &trust->interval, error);
}

ingot_status ingot_trust_judge_folds(const ingot_calibration *calibration, ingot_folds folds,
                                     ingot_predictions predictions, ingot_error *error) {
  for (int fold = 0; fold < folds.count; fold++) {
    INGOT_SCRATCH(scratch);
    ingot_subset others, own;
    ingot_trust trust;
    INGOT_TRY(ingot_folds_split(folds, fold, &scratch, &others, &own, error));
    INGOT_TRY(ingot_trust_calibrate(calibration, others, &trust, error));
    for (size_t i = 0; i < own.count; i++)
      ingot_trust_judge(&trust, calibration->alloys, own.indices[i], predictions, own.indices[i]);
  }
  return INGOT_OK;
}

ingot_status ingot_trust_write_interval(const ingot_trust *trust, hid_t file, ingot_error *error) {
  const ingot_interval *interval = &trust->interval;
  const double factors[] = {interval->power, interval->growth, interval->below, interval->above};
  return ingot_model_file_write_numbers(file, "interval", interval->even ? 3 : 4, factors, error);
}

ingot_status ingot_trust_read_interval(hid_t file, ingot_trust *trust, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_matrix factors;
  INGOT_TRY(ingot_model_file_read_numbers(
      file, (ingot_model_array){.name = "interval", .highest = 1e30}, &scratch, &factors, error));
  INGOT_REQUIRE(factors.rows == 3 || factors.rows == 4, INGOT_BAD_INPUT,
                "'interval' has the wrong shape");
  trust->interval = (ingot_interval){.power = factors.values[0],
                                     .growth = factors.values[1],
                                     .below = factors.values[2],
                                     .above = factors.values[factors.rows - 1],
                                     .even = factors.rows == 3};
  return INGOT_OK;
}
