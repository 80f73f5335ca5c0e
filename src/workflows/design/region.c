#include "workflows/design/region.h"

#include "base/text.h"
#include "chem/elements.h"
#include "workflows/design/question.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = INGOT_DESIGN_REGION_MOST_ELEMENTS };

static ingot_status spell_elements(const char *text, ingot_buffer *list, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **names;
  size_t count;
  INGOT_TRY(ingot_text_split(text, ',', &scratch, &names, &count, error));
  for (size_t i = 0; i < count; i++) {
    const int element = ingot_element_find_any_case(names[i]);
    INGOT_REQUIRE(element > 0, INGOT_BAD_INPUT,
                  "--elements: '%s' is not an element; give symbols with commas between them",
                  names[i]);
    INGOT_TRY(ingot_buffer_print(list, error, "%s%s", i ? "," : "", ingot_element_symbol(element)));
  }
  return INGOT_OK;
}

/* The options as a generated space reads them. */
static ingot_status translate(const ingot_options *options, ingot_options *plain,
                              ingot_error *error) {
  INGOT_REQUIRE(ingot_options_has(options, "elements"), INGOT_BAD_INPUT,
                "name the elements to mix, as in --elements Al,Co,Cr,Fe,Ni");
  INGOT_BUFFER(list);
  INGOT_TRY(spell_elements(ingot_options_text(options, "elements"), &list, error));
  INGOT_TRY(ingot_options_add(plain, "elements", ingot_buffer_text(&list), error));
  static const char *const kept[] = {"bounds", "orders"};
  for (size_t i = 0; i < INGOT_COUNT(kept); i++)
    if (ingot_options_has(options, kept[i]))
      INGOT_TRY(ingot_options_add(plain, kept[i], ingot_options_text(options, kept[i]), error));
  if (!ingot_options_has(options, "max-elements")) return INGOT_OK;
  INGOT_REQUIRE(!ingot_options_has(options, "orders"), INGOT_BAD_INPUT,
                "give either --max-elements or --orders");
  char orders[16];
  snprintf(orders, sizeof orders, "1-%d", ingot_options_whole(options, "max-elements"));
  return ingot_options_add(plain, "orders", orders, error);
}

ingot_status ingot_design_region_create(const ingot_options *given, ingot_design_region *region,
                                        ingot_error *error) {
  ingot_space *space = region->space = calloc(1, sizeof *space);
  INGOT_REQUIRE(space, INGOT_FAILED, "out of memory");
  INGOT_RESOLVE(options, given, ingot_design_question_options);
  INGOT_SCOPED(ingot_options_destroy) ingot_options *plain = NULL;
  INGOT_TRY(ingot_options_create(&plain, error));
  INGOT_TRY(translate(options, plain, error));
  INGOT_TRY(ingot_notes_set(&space->notes, "space", error, "search"));
  ingot_mixture *mixture;
  INGOT_TRY(ingot_mixture_create(plain, "elements", 0, space, &mixture, error));
  region->count = space->element_count;
  int64_t steps;
  INGOT_TRY(ingot_mixture_steps(ingot_options_value(options, "step"), space, &steps, error));
  return ingot_sampler_prepare(&region->sampler, plain, mixture, steps, space, error);
}

void ingot_design_region_free(ingot_design_region *region) {
  ingot_space_destroy(&region->space);
}

void ingot_design_region_draw(const ingot_design_region *region, ingot_random *random,
                              double *point) {
  ingot_sampler_draw(&region->sampler, random, point);
}

/* Amounts in steps, each with its limits. */
typedef struct {
  int count;
  double total;
  double amounts[MOST], lowest[MOST], highest[MOST];
} box;

/* The nearest amounts that have the total: one shift for all, clipped. Whichever side is overrun
 * more stays clipped in the solution (Bitran and Hax, Manage. Sci. 27, 431 (1981)). */
static void project(box *self) {
  bool fixed[MOST] = {false};
  for (int free = self->count; free > 0;) {
    double shift = self->total;
    double under = 0;
    double over = 0;
    for (int i = 0; i < self->count; i++) shift -= self->amounts[i];
    shift /= free;
    for (int i = 0; i < self->count; i++) {
      if (fixed[i]) continue;
      const double amount = self->amounts[i] += shift;
      if (amount < self->lowest[i]) under += self->lowest[i] - amount;
      if (amount > self->highest[i]) over += amount - self->highest[i];
    }
    if (under == 0 && over == 0) return;
    for (int i = 0; i < self->count; i++) {
      const double limit = under > over ? self->lowest[i] : self->highest[i];
      if (fixed[i] || (under > over ? self->amounts[i] >= limit : self->amounts[i] <= limit))
        continue;
      self->amounts[i] = limit;
      fixed[i] = true;
      free--;
    }
  }
}

/* Lists the elements that may be present or absent, the largest amount first. */
static int rank_optional(const ingot_sampler *sampler, const box *self, int *ranked) {
  int count = 0;
  for (int i = 0; i < self->count; i++) {
    if (!sampler->ranges[i].optional || self->highest[i] == 0) continue;
    int place = count++;
    for (; place > 0 && self->amounts[ranked[place - 1]] < self->amounts[i]; place--)
      ranked[place] = ranked[place - 1];
    ranked[place] = i;
  }
  return count;
}

/* Keeps the optional elements that are nearer to presence than to absence, or as nearly that many
 * as the orders and the total allow, and narrows the limits to suit. */
static bool choose_subsystem(const ingot_sampler *sampler, box *self) {
  int ranked[MOST];
  int required = 0;
  int wanted = 0;
  int chosen = -1;
  const int optional = rank_optional(sampler, self, ranked);
  double fewest = 0;
  double most = 0;
  for (int i = 0; i < self->count; i++)
    if (!sampler->ranges[i].optional) {
      required++;
      fewest += self->lowest[i];
      most += self->highest[i];
    }
  for (int k = 0; k < optional; k++)
    wanted += 2 * self->amounts[ranked[k]] >= (double)sampler->ranges[ranked[k]].fewest;
  for (int k = 0; k <= optional; k++) {
    const bool possible = required + k >= sampler->lowest_order &&
                          required + k <= sampler->highest_order && fewest <= self->total &&
                          most >= self->total;
    if (possible && (chosen < 0 || k <= wanted)) chosen = k;
    if (k == optional) break;
    fewest += (double)sampler->ranges[ranked[k]].fewest;
    most += self->highest[ranked[k]];
  }
  for (int k = 0; k < optional; k++)
    if (k < chosen)
      self->lowest[ranked[k]] = (double)sampler->ranges[ranked[k]].fewest;
    else
      self->highest[ranked[k]] = 0;
  return chosen >= 0;
}

/* Rounds down, and gives the steps that are left to the largest remainders. */
static void round_amounts(box *self) {
  double remainders[MOST] = {0};
  int left = (int)self->total;
  for (int i = 0; i < self->count; i++) {
    const int whole = (int)(self->amounts[i] + 1e-7);
    remainders[i] = whole < self->highest[i] ? self->amounts[i] - whole : -1;
    self->amounts[i] = whole;
    left -= whole;
  }
  for (; left > 0; left--) {
    int largest = 0;
    for (int i = 1; i < self->count; i++)
      if (remainders[i] > remainders[largest]) largest = i;
    self->amounts[largest]++;
    remainders[largest] = -1;
  }
}

bool ingot_design_region_snap(const ingot_design_region *region, double *point) {
  const ingot_sampler *sampler = &region->sampler;
  box self = {.count = region->count, .total = (double)sampler->steps};
  for (int i = 0; i < self.count; i++) {
    const ingot_share_range *range = &sampler->ranges[i];
    self.amounts[i] = point[i] * self.total;
    self.lowest[i] = range->optional ? 0 : (double)range->fewest;
    self.highest[i] = range->most < range->fewest ? 0 : (double)range->most;
  }
  project(&self);
  if (!choose_subsystem(sampler, &self)) return false;
  project(&self);
  round_amounts(&self);
  for (int i = 0; i < self.count; i++) point[i] = self.amounts[i] / self.total;
  return true;
}

/* Moves amounts between pairs of elements. Now and then two swap, which lets an absent one in. */
static void shake(const ingot_design_region *region, ingot_random *random, double width,
                  double *point) {
  const uint64_t count = (uint64_t)region->count;
  for (uint64_t moves = 1 + ingot_random_below(random, count); moves > 0; moves--) {
    const uint64_t from = ingot_random_below(random, count);
    const uint64_t to = (from + 1 + ingot_random_below(random, count - 1)) % count;
    const bool swaps = point[to] == 0 && ingot_random_uniform(random) < width;
    const double moved = swaps ? point[from] : width * ingot_random_normal(random);
    point[from] -= moved;
    point[to] += moved;
  }
}

void ingot_design_region_nudge(const ingot_design_region *region, ingot_random *random,
                               const double *origin, double width, double *point) {
  enum { ATTEMPTS = 8 };
  const size_t size = (size_t)region->count * sizeof *point;
  width = fmax(width, 1 / (double)region->sampler.steps);
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    memcpy(point, origin, size);
    shake(region, random, width * (1 + attempt), point);
    if (ingot_design_region_snap(region, point) &&
        ingot_composition_distance(region->count, point, origin) > 0)
      return;
  }
  ingot_design_region_draw(region, random, point);
}
