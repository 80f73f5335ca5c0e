/* Random mixtures. Point n is a function of the seed and n alone. */
#include "space/sampler.h"

#include <inttypes.h>

/* Shares are whole millionths, so that a printed name is its composition exactly. */
enum { STEPS = 1000000 };

typedef struct {
  uint64_t seed;
  ingot_sampler sampler;
} sample;

static ingot_status locate_many(const ingot_mixture *mixture, uint64_t first, size_t count,
                                double *shares, ingot_error *error) {
  const sample *self = mixture->plan;
  return ingot_sampler_draw_many(&self->sampler, self->seed, first, count, shares, error);
}

ingot_status ingot_sample_create(const ingot_options *options, ingot_space *space,
                                 ingot_error *error) {
  ingot_mixture *mixture;
  INGOT_TRY(ingot_mixture_create(options, "random", 0, space, &mixture, error));
  sample *self;
  INGOT_ALLOCATE(&mixture->arena, self, 1);
  mixture->plan = self;
  mixture->locate_many = locate_many;
  INGOT_REQUIRE(ingot_options_has(options, "count"), INGOT_BAD_INPUT, "--random needs --count");
  space->size = (uint64_t)ingot_options_value(options, "count");
  self->seed = (uint64_t)ingot_options_value(options, "seed");
  INGOT_TRY(ingot_sampler_prepare(&self->sampler, options, mixture, STEPS, space, error));
  INGOT_TRY(ingot_notes_set(&space->notes, "count", error, "%" PRIu64, space->size));
  return ingot_notes_set(&space->notes, "seed", error, "%" PRIu64, self->seed);
}
