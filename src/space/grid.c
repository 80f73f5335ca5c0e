/* Every way to deal a whole number of steps to the components. A table counts the ways to finish
 * each partial deal, which turns an index into its point one component at a time. */
#include "space/mixture.h"

/* In at.%. */
static const double usual_step = 5;
static const double finest_step = 0.01;

enum { MOST_COUNTS = 8 * 1000 * 1000 };

/* Counts stop here, far above any space that is run, and yet a row of them sums without overflow.
 */
static const uint64_t saturated = UINT64_C(1) << 48;

typedef struct {
  int64_t steps;
  int lowest_order, highest_order;
  ingot_share_range ranges[INGOT_MAX_COMPONENTS];
  uint64_t *counts; /* [component][present][steps + 2], as running_sums() explains */
} grid;

/* Entry t is the number of ways to deal fewer than t steps to the components from `component` on,
 * with `present` of them getting some. */
static uint64_t *running_sums(const grid *self, int component, int present) {
  return self->counts + (component * (self->highest_order + 1) + present) * (self->steps + 2);
}

static uint64_t ways(const grid *self, int component, int present, int64_t steps) {
  const uint64_t *sums = running_sums(self, component, present);
  return sums[steps + 1] - sums[steps];
}

static uint64_t ways_without(const grid *self, int component, int present, int64_t steps) {
  return self->ranges[component].optional ? ways(self, component + 1, present, steps) : 0;
}

/* The ways in which the component gets some of the steps, but at most `most`. */
static uint64_t ways_with(const grid *self, int component, int present, int64_t steps,
                          int64_t most) {
  const int64_t fewest = self->ranges[component].fewest;
  if (most > steps) most = steps;
  if (present == 0 || most < fewest) return 0;
  const uint64_t *sums = running_sums(self, component + 1, present - 1);
  return sums[steps - fewest + 1] - sums[steps - most];
}

static void count_ways(grid *self, int components) {
  for (int64_t t = 1; t <= self->steps + 1; t++) running_sums(self, components, 0)[t] = 1;
  for (int j = components - 1; j >= 0; j--)
    for (int present = 0; present <= self->highest_order; present++) {
      uint64_t *sums = running_sums(self, j, present);
      for (int64_t t = 0; t <= self->steps; t++) {
        const uint64_t count = ways_without(self, j, present, t) +
                               ways_with(self, j, present, t, self->ranges[j].most);
        sums[t + 1] = sums[t] + (count < saturated ? count : saturated);
      }
    }
}

/* The steps that the component gets at `*index`, which becomes the index among the rest. */
static int64_t deal(const grid *self, int component, int present, int64_t steps, uint64_t *index) {
  const uint64_t without = ways_without(self, component, present, steps);
  if (*index < without) return 0;
  *index -= without;
  int64_t too_few = self->ranges[component].fewest - 1;
  int64_t enough = self->ranges[component].most;
  while (enough - too_few > 1) {
    const int64_t middle = (too_few + enough) / 2;
    *(ways_with(self, component, present, steps, middle) > *index ? &enough : &too_few) = middle;
  }
  *index -= ways_with(self, component, present, steps, too_few);
  return enough;
}

static void locate(const ingot_mixture *mixture, uint64_t index, double *shares) {
  const grid *self = mixture->plan;
  int64_t left = self->steps;
  int present = self->lowest_order;
  while (index >= ways(self, 0, present, left)) index -= ways(self, 0, present++, left);
  for (int j = 0; j < mixture->count; j++) {
    const int64_t dealt = deal(self, j, present, left, &index);
    shares[j] = (double)dealt / (double)self->steps;
    left -= dealt;
    present -= dealt > 0;
  }
}

/* A grid of many components is one of multi-principal-element alloys, which start at ternaries. */
static ingot_status leave_out_edges(const ingot_mixture *mixture, grid *self, ingot_space *space,
                                    ingot_error *error) {
  const int ternary = 3;
  if (mixture->count <= ternary || self->steps < ternary) return INGOT_OK;
  self->lowest_order = ternary;
  return ingot_buffer_print(
      &space->remarks, error,
      "the grid starts at ternaries; --orders 1-%d adds the binaries and the components\n",
      mixture->count);
}

ingot_status ingot_grid_create(const ingot_options *options, ingot_space *space,
                               ingot_error *error) {
  ingot_mixture *mixture;
  INGOT_TRY(ingot_mixture_create(options, "grid", 0, space, &mixture, error));
  grid *self;
  INGOT_ALLOCATE(&mixture->arena, self, 1);
  mixture->plan = self;
  mixture->locate = locate;
  const double percent = ingot_options_value_or(options, "step", usual_step);
  INGOT_REQUIRE(percent >= finest_step, INGOT_BAD_INPUT, "--step: a grid needs at least %g",
                finest_step);
  INGOT_TRY(ingot_mixture_steps(percent, space, &self->steps, error));
  INGOT_TRY(ingot_mixture_orders(options, mixture, space, &self->lowest_order, &self->highest_order,
                                 error));
  if (!ingot_options_has(options, "orders"))
    INGOT_TRY(leave_out_edges(mixture, self, space, error));
  INGOT_REQUIRE(self->lowest_order <= self->steps, INGOT_BAD_INPUT,
                "--step is too wide to give %d components a share each", self->lowest_order);
  if (self->highest_order > self->steps) self->highest_order = (int)self->steps;
  INGOT_TRY(ingot_mixture_check_order(mixture, space, self->highest_order, error));
  INGOT_TRY(ingot_bounds_to_ranges(mixture, self->steps, ingot_options_has(options, "orders"),
                                   self->ranges, error));

  const int64_t entries = (mixture->count + 1) * (self->highest_order + 1) * (self->steps + 2);
  INGOT_REQUIRE(entries <= MOST_COUNTS, INGOT_BAD_INPUT,
                "--step is past the limit of fineness for a grid of %d components", mixture->count);
  INGOT_ALLOCATE(&mixture->arena, self->counts, entries);
  count_ways(self, mixture->count);
  for (int order = self->lowest_order; order <= self->highest_order; order++)
    space->size += ways(self, 0, order, self->steps);
  return INGOT_OK;
}
