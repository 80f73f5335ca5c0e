/* A triangle of three components, line by line from the edge without the third. */
#include "space/mixture.h"

/* In at.%. */
static const double usual_step = 1;
static const double finest_step = 0.001;

typedef struct {
  int64_t steps;
  uint64_t *before; /* [line]: points on earlier lines */
  int64_t *first;   /* [line]: steps of the second component at its first point in bounds */
} ternary;

static void locate(const ingot_mixture *mixture, uint64_t index, double *shares) {
  const ternary *self = mixture->plan;
  int64_t line = 0;
  for (int64_t beyond = self->steps + 1; beyond - line > 1;) {
    const int64_t middle = (line + beyond) / 2;
    *(self->before[middle] <= index ? &line : &beyond) = middle;
  }
  const int64_t second = self->first[line] + (int64_t)(index - self->before[line]);
  shares[0] = (double)(self->steps - second - line) / (double)self->steps;
  shares[1] = (double)second / (double)self->steps;
  shares[2] = (double)line / (double)self->steps;
}

ingot_status ingot_ternary_create(const ingot_options *options, ingot_space *space,
                                  ingot_error *error) {
  ingot_mixture *mixture;
  INGOT_TRY(ingot_mixture_create(options, "ternary", 3, space, &mixture, error));
  ternary *self;
  INGOT_ALLOCATE(&mixture->arena, self, 1);
  mixture->plan = self;
  mixture->locate = locate;
  const double percent = ingot_options_value_or(options, "step", usual_step);
  INGOT_REQUIRE(percent >= finest_step, INGOT_BAD_INPUT, "--step: a ternary needs at least %g",
                finest_step);
  INGOT_TRY(ingot_mixture_steps(percent, space, &self->steps, error));
  INGOT_ALLOCATE(&mixture->arena, self->before, self->steps + 1);
  INGOT_ALLOCATE(&mixture->arena, self->first, self->steps + 1);
  const double step = 1 / (double)self->steps;
  for (int64_t line = 0; line <= self->steps; line++) {
    const double third = (double)line * step;
    int64_t last = self->steps - line;
    ingot_bounds_clip_line(mixture, (double[]){1 - third, 0, third}, (double[]){-step, step, 0},
                           &self->first[line], &last);
    self->before[line] = space->size;
    space->size += (uint64_t)(last + 1 - self->first[line]);
  }
  return INGOT_OK;
}
