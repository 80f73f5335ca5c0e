#include "space/sampler.h"

#include <string.h>

_Static_assert((int)INGOT_MAX_COMPONENTS <= (int)INGOT_SIMPLEX_MAX_PARTS,
               "a part for each component");

typedef struct {
  int count;
  int members[INGOT_MAX_COMPONENTS];
  int64_t fewest[INGOT_MAX_COMPONENTS], most[INGOT_MAX_COMPONENTS];
} subsystem;

static void add_member(const ingot_sampler *self, subsystem *chosen, int component) {
  chosen->members[chosen->count] = component;
  chosen->fewest[chosen->count] = self->ranges[component].fewest;
  chosen->most[chosen->count++] = self->ranges[component].most;
}

/* Returns whether the subsystem has a point within the bounds. */
static bool draw_subsystem(const ingot_sampler *self, ingot_random *random, subsystem *chosen) {
  const double place = ingot_random_uniform(random) * self->at_most[self->optional_count];
  int wanted = 0;
  while (self->at_most[wanted] < place) wanted++;
  chosen->count = 0;
  for (int i = 0; i < self->required_count; i++) add_member(self, chosen, self->required[i]);
  for (int i = 0; wanted > 0; i++)
    if (ingot_random_below(random, (uint64_t)(self->optional_count - i)) < (uint64_t)wanted) {
      add_member(self, chosen, self->optional[i]);
      wanted--;
    }
  int64_t fewest = 0;
  int64_t most = 0;
  for (int i = 0; i < chosen->count; i++) {
    fewest += chosen->fewest[i];
    most += chosen->most[i];
  }
  return fewest <= self->steps && most >= self->steps;
}

void ingot_sampler_draw(const ingot_sampler *self, ingot_random *random, double *shares) {
  subsystem chosen;
  while (!draw_subsystem(self, random, &chosen)) continue;
  ingot_simplex own;
  if (self->optional_count > 0)
    ingot_simplex_prepare(&own, chosen.count, chosen.fewest, chosen.most, self->steps);
  int64_t parts[INGOT_MAX_COMPONENTS];
  ingot_simplex_draw(self->optional_count > 0 ? &own : &self->whole, random, parts);
  for (int j = 0; j < self->count; j++) shares[j] = 0;
  for (int i = 0; i < chosen.count; i++)
    shares[chosen.members[i]] = (double)parts[i] / (double)self->steps;
}

static ingot_status draw_whole(const ingot_sampler *self, const ingot_random *streams, size_t count,
                               double *parts, double *shares, ingot_error *error) {
  INGOT_TRY(ingot_simplex_draw_many(&self->whole, ingot_simd_best(), streams, count, parts, error));
  const size_t order = (size_t)self->required_count;
  for (size_t point = 0; point < count; point++)
    for (size_t i = 0; i < order; i++)
      shares[point * (size_t)self->count + (size_t)self->required[i]] =
          parts[point * order + i] / (double)self->steps;
  return INGOT_OK;
}

/* Points whose subsystems have one order are drawn together. */
static ingot_status draw_by_order(const ingot_sampler *self, ingot_random *streams, size_t count,
                                  double *parts, double *shares, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t width = (size_t)self->count;
  unsigned char *members; /* [point][member] */
  int *orders;
  size_t *points;
  ingot_random *chosen_streams;
  ingot_simplex *simplices; /* [order] */
  INGOT_ALLOCATE(&scratch, members, count * width);
  INGOT_ALLOCATE(&scratch, orders, count);
  INGOT_ALLOCATE(&scratch, points, count);
  INGOT_ALLOCATE(&scratch, chosen_streams, count);
  INGOT_ALLOCATE(&scratch, simplices, self->highest_order + 1);
  for (size_t point = 0; point < count; point++) {
    subsystem chosen;
    while (!draw_subsystem(self, &streams[point], &chosen)) continue;
    orders[point] = chosen.count;
    for (int i = 0; i < chosen.count; i++)
      members[point * width + (size_t)i] = (unsigned char)chosen.members[i];
    if (!simplices[chosen.count].count)
      ingot_simplex_prepare(&simplices[chosen.count], chosen.count, chosen.fewest, chosen.most,
                            self->steps);
  }
  for (int order = self->lowest_order; order <= self->highest_order; order++) {
    size_t found = 0;
    for (size_t point = 0; point < count; point++) {
      points[found] = point;
      chosen_streams[found] = streams[point];
      found += orders[point] == order;
    }
    INGOT_TRY(ingot_simplex_draw_many(&simplices[order], ingot_simd_best(), chosen_streams, found,
                                      parts, error));
    for (size_t n = 0; n < found; n++)
      for (size_t i = 0; i < (size_t)order; i++)
        shares[points[n] * width + members[points[n] * width + i]] =
            parts[n * (size_t)order + i] / (double)self->steps;
  }
  return INGOT_OK;
}

ingot_status ingot_sampler_draw_many(const ingot_sampler *self, uint64_t seed, uint64_t first,
                                     size_t count, double *shares, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t width = (size_t)self->count;
  ingot_random *streams;
  double *parts;
  INGOT_ALLOCATE(&scratch, streams, count);
  INGOT_ALLOCATE(&scratch, parts, count * width);
  for (size_t point = 0; point < count; point++)
    streams[point] = ingot_random_stream(seed, first + point);
  memset(shares, 0, count * width * sizeof *shares);
  if (self->optional_count > 0 && self->has_one_range)
    return draw_by_order(self, streams, count, parts, shares, error);
  if (self->optional_count > 0) {
    for (size_t point = 0; point < count; point++)
      ingot_sampler_draw(self, &streams[point], shares + point * width);
    return INGOT_OK;
  }

  /* Each stream's first number chooses the subsystem, though there is only one. */
  for (size_t point = 0; point < count; point++) streams[point].counter++;
  return draw_whole(self, streams, count, parts, shares, error);
}

/* Orders that the bounds rule out for any choice of components are never tried. */
static void count_subsystems(ingot_sampler *self) {
  int64_t fewest = 0;
  int64_t most = 0;
  int64_t narrowest = self->steps;
  int64_t widest = 0;
  for (int i = 0; i < self->required_count; i++) {
    fewest += self->ranges[self->required[i]].fewest;
    most += self->ranges[self->required[i]].most;
  }
  for (int i = 0; i < self->optional_count; i++) {
    const ingot_share_range *range = &self->ranges[self->optional[i]];
    if (range->fewest < narrowest) narrowest = range->fewest;
    if (range->most > widest) widest = range->most;
  }
  double binomial = 1;
  double total = 0;
  for (int k = 0; k <= self->optional_count; k++) {
    const int order = self->required_count + k;
    if (order >= self->lowest_order && order <= self->highest_order &&
        fewest + k * narrowest <= self->steps && most + k * widest >= self->steps)
      total += binomial;
    self->at_most[k] = total;
    binomial *= (double)(self->optional_count - k) / (k + 1);
  }
}

static ingot_status sort_components(ingot_sampler *self, const ingot_mixture *mixture,
                                    bool subsystems, ingot_error *error) {
  for (int j = 0; j < mixture->count; j++) {
    const ingot_share_range *range = &self->ranges[j];
    INGOT_REQUIRE(range->optional || range->fewest <= range->most, INGOT_BAD_INPUT,
                  "--bounds leave %s no share in steps of %g at.%%", mixture->names[j],
                  100 / (double)self->steps);
    if (range->fewest > range->most) continue;
    if (range->optional && subsystems)
      self->optional[self->optional_count++] = j;
    else
      self->required[self->required_count++] = j;
  }
  return INGOT_OK;
}

/* Makes sure that drawing ends. The trial ignores the seed, so that a refusal does too. */
static ingot_status try_out(ingot_sampler *self, ingot_error *error) {
  enum { TRIALS = 200000, ENOUGH = 10 };
  INGOT_REQUIRE(self->at_most[self->optional_count] > 0, INGOT_BAD_INPUT,
                "--bounds leave no composition that totals 100 at.%%");
  ingot_random random = ingot_random_stream(0, 0);
  subsystem chosen;
  for (int trial = 0, found = 0; found < ENOUGH; trial++) {
    INGOT_REQUIRE(trial < TRIALS, INGOT_BAD_INPUT,
                  "--bounds leave next to none of the subsystems; widen them or drop components");
    found += draw_subsystem(self, &random, &chosen);
  }
  ingot_simplex_prepare(&self->whole, chosen.count, chosen.fewest, chosen.most, self->steps);
  return INGOT_OK;
}

ingot_status ingot_sampler_prepare(ingot_sampler *self, const ingot_options *options,
                                   const ingot_mixture *mixture, int64_t steps, ingot_space *space,
                                   ingot_error *error) {
  *self = (ingot_sampler){.count = mixture->count, .steps = steps};
  const bool subsystems = ingot_options_has(options, "orders");
  INGOT_TRY(ingot_mixture_orders(options, mixture, space, &self->lowest_order, &self->highest_order,
                                 error));
  INGOT_TRY(ingot_mixture_check_order(mixture, space, self->highest_order, error));
  INGOT_TRY(ingot_bounds_to_ranges(mixture, steps, subsystems, self->ranges, error));
  INGOT_TRY(sort_components(self, mixture, subsystems, error));
  count_subsystems(self);
  self->has_one_range = true;
  for (int i = 1; i < self->optional_count; i++) {
    const ingot_share_range *one = &self->ranges[self->optional[0]];
    const ingot_share_range *other = &self->ranges[self->optional[i]];
    self->has_one_range &= one->fewest == other->fewest && one->most == other->most;
  }
  return try_out(self, error);
}
