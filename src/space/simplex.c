/* Independent parts y_i with weights exp(-tilt y_i) are uniform once their sum is fixed, whatever
 * the tilt. So all but the widest part are drawn that way, the widest takes what is left, and the
 * draw is kept with probability exp(-tilt y_widest). With the tilt that makes the mean sum right,
 * about one draw in sqrt(2 pi n) or more is kept, however tight the ranges are. */
#include "space/simplex.h"

#include "space/simplex_attempts.h"

#include <math.h>
#include <stdlib.h>

/* No part can exceed the total. Returns the sum of the widths. */
static int64_t narrow(ingot_simplex *self) {
  int64_t sum = 0;
  for (int i = 0; i < self->count; i++) {
    if (self->widths[i] > self->total) self->widths[i] = self->total;
    if (self->widths[i] > self->widths[self->widest]) self->widest = i;
    sum += self->widths[i];
  }
  return sum;
}

static double mean_sum(const ingot_simplex *self, double tilt) {
  double sum = self->count / expm1(tilt);
  for (int i = 0; i < self->count; i++) {
    const double values = (double)self->widths[i] + 1;
    sum -= values / expm1(tilt * values);
  }
  return sum;
}

/* The tilt sets only the speed, so a few halvings do. Parts without upper limits need the most. */
static double find_tilt(const ingot_simplex *self) {
  double low = 0;
  double high = log1p(self->count / (double)self->total);
  for (int span = 1; span < 2 * self->count; span *= 2) {
    const double middle = (low + high) / 2;
    *(mean_sum(self, middle) > (double)self->total ? &low : &high) = middle;
  }
  return (low + high) / 2;
}

void ingot_simplex_prepare(ingot_simplex *self, int count, const int64_t *fewest,
                           const int64_t *most, int64_t sum) {
  self->count = count;
  self->widest = 0;
  self->total = sum;
  for (int i = 0; i < count; i++) {
    self->origins[i] = fewest[i];
    self->widths[i] = most[i] - fewest[i];
    self->total -= fewest[i];
  }
  const int64_t room = narrow(self);
  self->mirrored = 2 * self->total > room;
  if (self->mirrored) {
    for (int i = 0; i < count; i++) self->origins[i] += self->widths[i];
    self->total = room - self->total;
    narrow(self);
  }
  self->tilt = self->total > 0 ? find_tilt(self) : 1;
  for (int i = 0; i < count; i++)
    self->masses[i] = -expm1(-self->tilt * ((double)self->widths[i] + 1));
}

static bool attempt(const ingot_simplex *self, ingot_random *random, int64_t *parts) {
  int64_t left = self->total;
  for (int i = 0; i < self->count; i++) {
    if (i == self->widest) continue;
    parts[i] = (int64_t)(-log(1 - ingot_random_uniform(random) * self->masses[i]) / self->tilt);
    left -= parts[i];
    if (parts[i] > self->widths[i] || left < 0) return false;
  }
  parts[self->widest] = left;
  return left <= self->widths[self->widest] &&
         ingot_random_uniform(random) < exp(-self->tilt * (double)left);
}

void ingot_simplex_draw(const ingot_simplex *self, ingot_random *random, int64_t *parts) {
  while (!attempt(self, random, parts)) continue;
  for (int i = 0; i < self->count; i++)
    parts[i] = self->origins[i] + (self->mirrored ? -parts[i] : parts[i]);
}

/* Streams that failed keep their place for the next round, and new ones fill the block. */
ingot_status ingot_simplex_draw_many(const ingot_simplex *self, ingot_simd path,
                                     const ingot_random *streams, size_t count, double *parts,
                                     ingot_error *error) {
  ingot_simplex_attempts *attempts = malloc(sizeof *attempts);
  INGOT_REQUIRE(attempts, INGOT_FAILED, "out of memory");
  for (size_t k = 0; k < INGOT_SIMPLEX_BLOCK; k++) attempts->keys[k] = attempts->counters[k] = 0;
  const double sign = self->mirrored ? -1 : 1;
  size_t owners[INGOT_SIMPLEX_BLOCK];
  size_t pending = 0;
  for (size_t next = 0; next < count || pending > 0;) {
    for (; pending < INGOT_SIMPLEX_BLOCK && next < count; pending++, next++) {
      attempts->keys[pending] = streams[next].key;
      attempts->counters[pending] = streams[next].counter;
      owners[pending] = next;
    }
    INGOT_SIMD_SELECT(ingot_simplex_attempt, path)(self, pending, attempts);

    /* Most attempts fail, at random, so they are sorted without a branch. */
    size_t kept_places[INGOT_SIMPLEX_BLOCK];
    size_t kept_owners[INGOT_SIMPLEX_BLOCK];
    size_t kept = 0;
    for (size_t k = 0; k < pending; k++) {
      kept_places[kept] = k;
      kept_owners[kept] = owners[k];
      attempts->keys[k - kept] = attempts->keys[k];
      attempts->counters[k - kept] = attempts->counters[k];
      owners[k - kept] = owners[k];
      kept += attempts->kept[k] != 0;
    }
    pending -= kept;
    for (size_t n = 0; n < kept; n++)
      for (int i = 0; i < self->count; i++)
        parts[kept_owners[n] * (size_t)self->count + (size_t)i] =
            (double)self->origins[i] + sign * attempts->parts[i][kept_places[n]];
  }
  free(attempts);
  return INGOT_OK;
}
