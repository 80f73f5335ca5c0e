/* --bounds: limits on elements or components, as linear conditions on the components' shares. */
#include "base/text.h"
#include "chem/elements.h"
#include "space/mixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A point that lies on a bound stays inside it, however the arithmetic rounds. */
static const double slack = 1e-11;

bool ingot_range_read(const char *text, double *lowest, double *highest) {
  char plain[128];
  size_t length = 0;
  for (; *text && length + 1 < sizeof plain; text++) {
    const bool en_dash = strncmp(text, "\xE2\x80\x93", 3) == 0;
    const bool by_dash = length > 0 && (plain[length - 1] == '-' || text[1] == '-');
    if (*text != ' ' || !by_dash) plain[length++] = (char)(en_dash ? '-' : *text);
    if (en_dash) text += 2;
  }
  plain[length] = '\0';
  if (*text) return false;
  for (char *dash = strchr(plain, '-'); dash; dash = strchr(dash + 1, '-')) {
    *dash = '\0';
    if (ingot_text_number(plain, lowest) && ingot_text_number(dash + 1, highest)) return true;
    *dash = '-';
  }
  return ingot_text_number(plain, lowest) && ingot_text_number(plain, highest);
}

static ingot_status read_limits(const char *text, ingot_bound *bound, ingot_error *error) {
  double lowest, highest;
  INGOT_REQUIRE(ingot_range_read(text + strspn(text, " "), &lowest, &highest) && lowest >= 0 &&
                    lowest <= highest && highest <= 100,
                INGOT_BAD_INPUT, "'%s' is not a range within 0 to 100 at.%%, such as 5-35", text);
  bound->lowest = lowest / 100;
  bound->highest = highest / 100;
  return INGOT_OK;
}

static void weigh_element(const ingot_mixture *mixture, int index, ingot_bound *bound) {
  for (int j = 0; j < mixture->count; j++)
    bound->weights[j] = ingot_composition_fraction(&mixture->components[j], index);
}

/* Sets the weights of the element or component that the bound names, and marks its elements. */
static ingot_status weigh(const ingot_mixture *mixture, const ingot_space *space,
                          ingot_bound *bound, bool *named, ingot_error *error) {
  const int index = ingot_space_find_element(space, ingot_element_find_any_case(bound->name));
  if (index >= 0) {
    weigh_element(mixture, index, bound);
    named[index] = true;
    return INGOT_OK;
  }
  ingot_composition alloy;
  INGOT_TRY(ingot_formula_read(bound->name, INGOT_UNITS_UNSTATED, &alloy, error));
  for (int k = 0; k < alloy.element_count; k++)
    alloy.elements[k] = ingot_space_find_element(space, alloy.elements[k]);
  for (int j = 0; j < mixture->count; j++) {
    if (!ingot_mixture_same_component(&alloy, &mixture->components[j])) continue;
    bound->weights[j] = 1;
    for (int k = 0; k < alloy.element_count; k++) named[alloy.elements[k]] = true;
    return INGOT_OK;
  }
  return INGOT_ERROR(INGOT_BAD_INPUT, "%s is neither an element nor a component of this space",
                     bound->name);
}

static ingot_status add_named(const char *item, const char *equals, ingot_mixture *mixture,
                              const ingot_space *space, bool *named, ingot_error *error) {
  ingot_bound *bound = &mixture->bounds[mixture->bound_count++];
  int length = (int)(equals - item);
  while (length > 0 && item[length - 1] == ' ') length--;
  INGOT_TRY(ingot_arena_print(&mixture->arena, &bound->name, error, "%.*s", length, item));
  INGOT_TRY(read_limits(equals + 1, bound, error));
  INGOT_TRY(weigh(mixture, space, bound, named, error));
  const bool element = ingot_element_find_any_case(bound->name) >= 0;
  for (const ingot_bound *earlier = mixture->bounds; element && earlier < bound; earlier++)
    INGOT_REQUIRE(ingot_element_find_any_case(earlier->name) !=
                      ingot_element_find_any_case(bound->name),
                  INGOT_BAD_INPUT, "%s has two ranges", bound->name);
  return INGOT_OK;
}

ingot_status ingot_bounds_read(const char *text, ingot_mixture *mixture, const ingot_space *space,
                               ingot_error *error) {
  const char **items;
  size_t count;
  INGOT_TRY(ingot_text_split(text, ',', &mixture->arena, &items, &count, error));
  INGOT_REQUIRE(count <= INGOT_ELEMENT_COUNT + INGOT_MAX_COMPONENTS, INGOT_BAD_INPUT,
                "more ranges than there are elements and components");
  INGOT_ALLOCATE(&mixture->arena, mixture->bounds, count + (size_t)space->element_count);
  ingot_bound blanket = {0};
  bool named[INGOT_ELEMENT_COUNT] = {false};
  for (size_t i = 0; i < count; i++) {
    const char *equals = strchr(items[i], '=');
    if (equals) {
      INGOT_TRY(add_named(items[i], equals, mixture, space, named, error));
      continue;
    }
    INGOT_REQUIRE(!blanket.blanket, INGOT_BAD_INPUT, "only one range can be without a name");
    INGOT_REQUIRE(strpbrk(items[i], "-\xE2"), INGOT_BAD_INPUT,
                  "'%s' is not a range such as 5-35 or Al=0-7.5", items[i]);
    blanket.blanket = true;
    INGOT_TRY(read_limits(items[i], &blanket, error));
  }
  for (int index = 0; blanket.blanket && index < space->element_count; index++) {
    if (named[index]) continue;
    blanket.name = ingot_element_symbol(space->elements[index]);
    weigh_element(mixture, index, &blanket);
    mixture->bounds[mixture->bound_count++] = blanket;
  }
  return INGOT_OK;
}

/* Narrows [*first, *last] to the whole t at which start + t slope is within the bound. */
static void clip(const ingot_bound *bound, double start, double slope, int64_t *first,
                 int64_t *last) {
  const double below = bound->lowest - slack - start;
  const double above = bound->highest + slack - start;
  if (slope == 0) {
    if (below > 0 || above < 0) *last = *first - 1;
    return;
  }
  const double from = fmax(ceil((slope > 0 ? below : above) / slope), (double)*first);
  const double to = fmin(floor((slope > 0 ? above : below) / slope), (double)*last);
  if (from <= to) *first = (int64_t)from;
  *last = from <= to ? (int64_t)to : *first - 1;
}

void ingot_bounds_clip_line(const ingot_mixture *mixture, const double *origin,
                            const double *direction, int64_t *first, int64_t *last) {
  for (int b = 0; b < mixture->bound_count; b++) {
    double start = 0;
    double slope = 0;
    for (int j = 0; j < mixture->count; j++) {
      start += mixture->bounds[b].weights[j] * origin[j];
      slope += mixture->bounds[b].weights[j] * direction[j];
    }
    clip(&mixture->bounds[b], start, slope, first, last);
  }
}

ingot_status ingot_bounds_to_ranges(const ingot_mixture *mixture, int64_t steps, bool subsystems,
                                    ingot_share_range *ranges, ingot_error *error) {
  for (int j = 0; j < mixture->count; j++)
    ranges[j] = (ingot_share_range){.fewest = 1, .most = steps, .optional = true};
  for (int b = 0; b < mixture->bound_count; b++) {
    const ingot_bound *bound = &mixture->bounds[b];
    for (int j = 0, holders = 0; j < mixture->count; j++) {
      if (bound->weights[j] == 0) continue;
      INGOT_REQUIRE(++holders == 1, INGOT_BAD_INPUT,
                    "--bounds: %s is in several components, and only a path or a ternary can bound "
                    "such an element; bound the components by name",
                    bound->name);
      clip(bound, 0, bound->weights[j] / (double)steps, &ranges[j].fewest, &ranges[j].most);
      if (bound->lowest > 0 && !(bound->blanket && subsystems)) ranges[j].optional = false;
    }
  }
  return INGOT_OK;
}
