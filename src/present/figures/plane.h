/* Where an alloy lies on a result's path or in its ternary. */
#pragma once

#include "present/figures/figure.h"

/* Alloys count as one if no element differs by more than this fraction. */
#define INGOT_FIGURE_SAME_ALLOY 0.01

/* The compositions origin + x first + y second, by atomic number. A path has no second direction.
 */
typedef struct {
  double origin[INGOT_ELEMENT_COUNT], first[INGOT_ELEMENT_COUNT], second[INGOT_ELEMENT_COUNT];
  bool is_path;
} ingot_figure_plane;

/* Of a figure that has components. */
ingot_status ingot_figure_plane_read(const ingot_figure *figure, ingot_figure_plane *plane,
                                     ingot_error *error);

/* The shares x and y of the second and third components that come nearest to the alloy, by least
 * squares. False if that is another alloy, or is not between the components. */
bool ingot_figure_plane_place(const ingot_figure_plane *plane, const ingot_composition *alloy,
                              double *x, double *y);
