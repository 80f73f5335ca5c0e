#include "workflows/design/swarm.h"

#include <math.h>

/* A swarm has few iterations, so it keeps less of its speed than the usual 0.7. */
static const double inertia = 0.5;
static const double own_pull = 1.2;
static const double leader_pull = 1.7;

/* The widest steps in atomic fraction: from a trial of the front, and from the leader. */
static const double start_width = 0.03;
static const double escape_width = 0.1;

static ingot_design_standing standing_of(const ingot_design_question *question,
                                         const ingot_table *trials, size_t row) {
  ingot_design_standing standing = {
      .violation = ingot_design_trial_value(trials, question->at.violation, row)};
  ingot_design_trial_costs(question, trials, row, standing.costs);
  return standing;
}

static bool beats(const ingot_design_swarm *self, const ingot_design_standing *one,
                  const ingot_design_standing *other) {
  if (one->violation > 0 || other->violation > 0) return one->violation < other->violation;
  return ingot_design_direction_cost(&self->direction, one->costs) <
         ingot_design_direction_cost(&self->direction, other->costs);
}

static double *row_of(const ingot_design_swarm *self, double *rows, size_t particle) {
  return rows + particle * (size_t)self->question->region.count;
}

/* Each particle remembers the best of a few of the front's trials, and starts near that. */
static void start_near(ingot_design_swarm *self, const ingot_table *front) {
  const ingot_design_question *question = self->question;
  const size_t draws = 4;
  self->keeps_scales = ingot_design_trial_meets(question, front, 0);
  for (size_t row = 0; row < front->row_count && self->keeps_scales; row++)
    ingot_design_direction_see(&self->direction, standing_of(question, front, row).costs);
  for (size_t p = 0; p < self->size; p++) {
    double *best = row_of(self, self->best_points, p);
    for (size_t i = 0; i < (p ? draws : front->row_count); i++) {
      const size_t row = p ? ingot_random_below(&self->random, front->row_count) : i;
      const ingot_design_standing offered = standing_of(question, front, row);
      if (i > 0 && !beats(self, &offered, &self->bests[p])) continue;
      self->bests[p] = offered;
      ingot_design_trial_point(question, front, row, best);
    }
    const double width = start_width * ingot_random_uniform(&self->random);
    ingot_design_region_nudge(&question->region, &self->random, best, width,
                              row_of(self, self->points, p));
  }
}

ingot_status ingot_design_swarm_create(const ingot_design_question *question, size_t size, size_t n,
                                       size_t total, ingot_random random, const ingot_table *front,
                                       ingot_arena *arena, ingot_design_swarm *swarm,
                                       ingot_error *error) {
  const size_t numbers = size * (size_t)question->region.count;
  *swarm = (ingot_design_swarm){.question = question, .size = size, .random = random};
  swarm->direction = ingot_design_direction_create(question->aim_count, n, total, &swarm->random);
  INGOT_ALLOCATE(arena, swarm->points, numbers);
  INGOT_ALLOCATE(arena, swarm->velocities, numbers);
  INGOT_ALLOCATE(arena, swarm->best_points, numbers);
  INGOT_ALLOCATE(arena, swarm->bests, size);
  if (front->row_count > 0) {
    start_near(swarm, front);
    return INGOT_OK;
  }
  for (size_t p = 0; p < size; p++) {
    ingot_design_region_draw(&question->region, &swarm->random, row_of(swarm, swarm->points, p));
    swarm->bests[p].violation = INFINITY;
  }
  return INGOT_OK;
}

/* A particle that would stand still, or on the leader, tries a neighbour instead. */
static void move(ingot_design_swarm *self, size_t particle, const double *leader) {
  const ingot_design_region *region = &self->question->region;
  const double *best = row_of(self, self->best_points, particle);
  double *point = row_of(self, self->points, particle);
  double *velocity = row_of(self, self->velocities, particle);
  double next[INGOT_DESIGN_REGION_MOST_ELEMENTS];
  for (int i = 0; i < region->count; i++) {
    velocity[i] = inertia * velocity[i] +
                  own_pull * ingot_random_uniform(&self->random) * (best[i] - point[i]);
    velocity[i] += leader_pull * ingot_random_uniform(&self->random) * (leader[i] - point[i]);
    next[i] = point[i] + velocity[i];
  }
  if (!ingot_design_region_snap(region, next) ||
      ingot_composition_distance(region->count, next, point) == 0 ||
      ingot_composition_distance(region->count, next, leader) == 0)
    ingot_design_region_nudge(region, &self->random, leader,
                              escape_width * pow(ingot_random_uniform(&self->random), 3), next);
  for (int i = 0; i < region->count; i++) {
    velocity[i] = next[i] - point[i];
    point[i] = next[i];
  }
}

void ingot_design_swarm_advance(ingot_design_swarm *swarm, const ingot_table *trials,
                                size_t first) {
  const ingot_design_question *question = swarm->question;
  for (size_t row = first; row < first + swarm->size && !swarm->keeps_scales; row++)
    if (ingot_design_trial_meets(question, trials, row))
      ingot_design_direction_see(&swarm->direction, standing_of(question, trials, row).costs);
  size_t leader = 0;
  for (size_t p = 0; p < swarm->size; p++) {
    const ingot_design_standing now = standing_of(question, trials, first + p);
    ingot_design_trial_point(question, trials, first + p, row_of(swarm, swarm->points, p));
    if (!beats(swarm, &swarm->bests[p], &now)) {
      swarm->bests[p] = now;
      ingot_design_trial_point(question, trials, first + p, row_of(swarm, swarm->best_points, p));
    }
    if (beats(swarm, &swarm->bests[p], &swarm->bests[leader])) leader = p;
  }
  for (size_t p = 0; p < swarm->size; p++)
    if (isinf(swarm->bests[leader].violation))
      ingot_design_region_draw(&question->region, &swarm->random, row_of(swarm, swarm->points, p));
    else
      move(swarm, p, row_of(swarm, swarm->best_points, leader));
}
