#include "space/apart.h"

#include <math.h>

/* Node 0 is the root, so a link of 0 leads nowhere. Each level splits the next element. */
typedef struct {
  size_t sides[2];
} links;

static const double *point_at(const ingot_apart *set, size_t node) {
  return (const double *)set->points.data + node * (size_t)set->element_count;
}

static bool has_near(const ingot_apart *set, const double *point, double reach, size_t node,
                     int axis) {
  const double *held = point_at(set, node);
  if (ingot_composition_distance(set->element_count, held, point) < reach) return true;
  const size_t *sides = ((const links *)set->links.data)[node].sides;
  const double offset = point[axis] - held[axis];
  const int next = (axis + 1) % set->element_count;
  const int own = offset >= 0;
  return (sides[own] && has_near(set, point, reach, sides[own], next)) ||
         (sides[!own] && fabs(offset) < reach && has_near(set, point, reach, sides[!own], next));
}

bool ingot_apart_admits(const ingot_apart *set, const double *point) {
  /* Points of a grid that are exactly the distance apart keep it. */
  const double rounding = 1e-9;
  const double reach = fmax(set->distance - rounding, rounding);
  return set->links.size == 0 || !has_near(set, point, reach, 0, 0);
}

ingot_status ingot_apart_add(ingot_apart *set, const double *point, ingot_error *error) {
  const size_t added = set->links.size / sizeof(links);
  INGOT_TRY(
      ingot_buffer_append(&set->points, point, (size_t)set->element_count * sizeof *point, error));
  INGOT_TRY(ingot_buffer_append(&set->links, NULL, sizeof(links), error));
  size_t node = 0;
  for (int axis = 0; node != added; axis = (axis + 1) % set->element_count) {
    size_t *side =
        &((links *)set->links.data)[node].sides[point[axis] >= point_at(set, node)[axis]];
    if (!*side) *side = added;
    node = *side;
  }
  return INGOT_OK;
}

void ingot_apart_free(ingot_apart *set) {
  ingot_buffer_free(&set->points);
  ingot_buffer_free(&set->links);
}
