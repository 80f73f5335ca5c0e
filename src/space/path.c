/* From one component towards another. */
#include "space/mixture.h"

#include <math.h>

/* Shares are counted in whole units, so that 7 at.% is the double nearest to 0.07. */
static const int64_t whole = 100000000000;

typedef struct {
  int64_t step, first;
} path;

static void locate(const ingot_mixture *mixture, uint64_t index, double *shares) {
  const path *self = mixture->plan;
  const int64_t added = (self->first + (int64_t)index) * self->step;
  shares[0] = (double)(whole - added) / (double)whole;
  shares[1] = (double)added / (double)whole;
}

ingot_status ingot_path_create(const ingot_options *options, ingot_space *space,
                               ingot_error *error) {
  ingot_mixture *mixture;
  INGOT_TRY(ingot_mixture_create(options, "path", 2, space, &mixture, error));
  const double to = ingot_options_value(options, "to");
  const double step = ingot_options_value_or(options, "step", 1);
  INGOT_REQUIRE(step <= to, INGOT_BAD_INPUT,
                "a --step of %g at.%% is longer than the path, which goes --to %g at.%%", step, to);
  path *self;
  INGOT_ALLOCATE(&mixture->arena, self, 1);
  mixture->plan = self;
  mixture->locate = locate;
  self->step = llround(step / 100 * (double)whole);
  const int64_t length = llround(to / 100 * (double)whole);
  int64_t last = length / self->step;
  if (length % self->step != 0)
    INGOT_TRY(ingot_buffer_print(&space->remarks, error,
                                 "the path ends at %.9g at.%%, the last whole step before %g\n",
                                 (double)last * step, to));
  const double stride = (double)self->step / (double)whole;
  ingot_bounds_clip_line(mixture, (double[]){1, 0}, (double[]){-stride, stride}, &self->first,
                         &last);
  space->size = (uint64_t)(last + 1 - self->first);
  INGOT_TRY(ingot_notes_set(&space->notes, "to", error, "%.15g", to));
  return ingot_notes_set(&space->notes, "step", error, "%.15g", step);
}
