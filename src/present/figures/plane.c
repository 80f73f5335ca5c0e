#include "present/figures/plane.h"

#include <math.h>

ingot_status ingot_figure_plane_read(const ingot_figure *figure, ingot_figure_plane *plane,
                                     ingot_error *error) {
  *plane = (ingot_figure_plane){.is_path = ingot_figure_space_is(figure, "path")};
  double *const vectors[] = {plane->origin, plane->first, plane->second};
  for (int k = 0; k < (plane->is_path ? 2 : 3); k++) {
    ingot_composition component;
    INGOT_TRY(ingot_figure_component_alloy(figure, k + 1, &component, error));
    for (int z = 0; z < INGOT_ELEMENT_COUNT; z++)
      vectors[k][z] = ingot_composition_fraction(&component, z) - (k ? plane->origin[z] : 0);
  }
  return INGOT_OK;
}

static double dot(const double *a, const double *b) {
  double sum = 0;
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++) sum += a[z] * b[z];
  return sum;
}

bool ingot_figure_plane_place(const ingot_figure_plane *plane, const ingot_composition *alloy,
                              double *x, double *y) {
  const double slack = INGOT_FIGURE_SAME_ALLOY;
  double offset[INGOT_ELEMENT_COUNT];
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++)
    offset[z] = ingot_composition_fraction(alloy, z) - plane->origin[z];
  const double a = dot(plane->first, plane->first);
  const double b = dot(plane->first, plane->second);
  const double c = plane->is_path ? 1 : dot(plane->second, plane->second);
  *x = (c * dot(offset, plane->first) - b * dot(offset, plane->second)) / (a * c - b * b);
  *y = (a * dot(offset, plane->second) - b * dot(offset, plane->first)) / (a * c - b * b);
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++)
    if (!(fabs(offset[z] - *x * plane->first[z] - *y * plane->second[z]) <= slack)) return false;
  return *x >= -slack && *y >= -slack && *x + *y <= 1 + slack;
}
