/* Values on a triangular lattice, linear within each triangle, and their outlines. */
#pragma once

#include "plot/plot.h"

/* Node (i, j) is at x = origin[0] + i step, y = origin[1] + j step. Its neighbours are (i ± 1, j),
 * (i, j ± 1), (i + 1, j - 1) and (i - 1, j + 1). A rim of missing nodes surrounds the data. */
typedef struct {
  int side;
  double origin[2], step;
  double *values; /* [j][i]; NaN where missing */
  int *links;     /* for tracing: [node][4], the first segment that starts at each place, plus 1 */
} ingot_plot_lattice;

typedef struct {
  double x, y;
  bool starts_loop;
} ingot_plot_outline_point;

ingot_status ingot_plot_lattice_make(const ingot_plot_layer *layer, ingot_arena *arena,
                                     ingot_plot_lattice *lattice, ingot_error *error);

static inline void ingot_plot_lattice_position(const ingot_plot_lattice *lattice, int node,
                                               double *x, double *y) {
  const int i = node % lattice->side;
  const int j = node / lattice->side;
  *x = lattice->origin[0] + i * lattice->step;
  *y = lattice->origin[1] + j * lattice->step;
}

/* Whether a node has a value, yet is the corner of no triangle with three. */
bool ingot_plot_lattice_is_alone(const ingot_plot_lattice *lattice, int node);

/* Replaces `points` with closed loops around the part where the value is at least `level`:
 * anticlockwise, and clockwise around holes. With `stepped` they cross each edge at its middle, as
 * suits values that are categories. */
ingot_status ingot_plot_lattice_outline(const ingot_plot_lattice *lattice, double level,
                                        bool stepped, ingot_buffer *points, ingot_error *error);

/* Blurs values of 0 and 1, so that their outline at ½ is smooth. Each node stays on its side. */
ingot_status ingot_plot_lattice_soften(const ingot_plot_lattice *lattice, ingot_error *error);

/* For each category from 0 to `count` - 1, the node farthest inside it, or -1. */
ingot_status ingot_plot_lattice_find_hearts(const ingot_plot_lattice *lattice, size_t count,
                                            int *nodes, ingot_error *error);
