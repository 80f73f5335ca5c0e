#include "workflows/design/choice.h"

#include <math.h>

ingot_design_direction ingot_design_direction_create(size_t aims, size_t n, size_t total,
                                                     ingot_random *random) {
  const double ignored = 1e3;
  const size_t ends = total > 2 * aims ? aims : 0;
  const double place =
      ((double)n - (double)ends + ingot_random_uniform(random)) / (double)(total - ends);
  ingot_design_direction self = {.count = aims, .tie_breaker = 0.01};
  for (size_t k = 0; k < aims; k++) {
    self.lowest[k] = INFINITY;
    self.highest[k] = -INFINITY;
    self.reference[k] = n < ends   ? (k == n ? 0 : ignored)
                        : aims > 2 ? ingot_random_uniform(random)
                        : k        ? 1 - place
                                   : place;
  }
  return self;
}

void ingot_design_direction_see(ingot_design_direction *direction, const double *costs) {
  for (size_t k = 0; k < direction->count; k++) {
    if (costs[k] < direction->lowest[k]) direction->lowest[k] = costs[k];
    if (costs[k] > direction->highest[k]) direction->highest[k] = costs[k];
  }
}

static double scale_of(const ingot_design_direction *direction, size_t k) {
  const double lowest = direction->lowest[k];
  const double range = direction->highest[k] - lowest;
  return range > 0 ? range : lowest ? fabs(lowest) : 1;
}

double ingot_design_direction_cost(const ingot_design_direction *direction, const double *costs) {
  if (direction->count == 1) return costs[0];
  double largest = -INFINITY;
  double sum = 0;
  for (size_t k = 0; k < direction->count; k++) {
    const double scaled = (costs[k] - direction->lowest[k]) / scale_of(direction, k);
    if (scaled - direction->reference[k] > largest) largest = scaled - direction->reference[k];
    sum += scaled;
  }
  return largest + direction->tie_breaker * sum;
}

double ingot_design_direction_limit(const ingot_design_direction *direction, size_t k,
                                    double level) {
  if (direction->count == 1) return level;
  return direction->lowest[k] + scale_of(direction, k) * (level + direction->reference[k]);
}
