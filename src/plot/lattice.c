#include "plot/lattice.h"

#include "plot/ruler.h"

#include <stdlib.h>

static bool is_inside(double x, double y) {
  return x > -1e-6 && y > -1e-6 && x + y < 1 + 1e-6;
}

ingot_status ingot_plot_lattice_make(const ingot_plot_layer *layer, ingot_arena *arena,
                                     ingot_plot_lattice *lattice, ingot_error *error) {
  const double step = layer->size;
  INGOT_REQUIRE(step * INGOT_PLOT_MAX_DIVISIONS > 1 - 1e-9 && step <= 1, INGOT_BAD_INPUT,
                "a ternary map needs a step from 1/%d to 1, not %g", INGOT_PLOT_MAX_DIVISIONS,
                step);
  *lattice = (ingot_plot_lattice){.side = (int)(1 / step) + 6, .step = step};
  const size_t nodes = (size_t)lattice->side * lattice->side;
  INGOT_ALLOCATE(arena, lattice->values, nodes);
  INGOT_ALLOCATE(arena, lattice->links, 4 * nodes);
  for (size_t node = 0; node < nodes; node++) lattice->values[node] = NAN;

  bool anchored = false;
  for (size_t k = 0; k < layer->count; k++) {
    const double x = layer->x[k];
    const double y = layer->y[k];
    if (!is_inside(x, y) || !ingot_plot_is_drawable(layer->value[k])) continue;
    if (!anchored) {
      lattice->origin[0] = remainder(x, step) - 2 * step;
      lattice->origin[1] = remainder(y, step) - 2 * step;
      anchored = true;
    }
    const double i = (x - lattice->origin[0]) / step;
    const double j = (y - lattice->origin[1]) / step;
    INGOT_REQUIRE(fabs(i - round(i)) < 0.1 && fabs(j - round(j)) < 0.1, INGOT_BAD_INPUT,
                  "the point (%g, %g) is off the ternary lattice of step %g", x, y, step);
    lattice->values[lround(j) * lattice->side + lround(i)] = layer->value[k];
  }
  return INGOT_OK;
}

bool ingot_plot_lattice_is_alone(const ingot_plot_lattice *lattice, int node) {
  const double *at = &lattice->values[node];
  if (isnan(*at)) return false;
  const int side = lattice->side;
  const int ring[] = {1, side, side - 1, -1, -side, 1 - side, 1};
  for (int k = 0; k < 6; k++)
    if (!isnan(at[ring[k]]) && !isnan(at[ring[k + 1]])) return false;
  return true;
}

/* A segment joins two places. Place 4 n is node n, and the next three are where the level crosses
 * the edges from it to the nodes n + 1, n + side - 1 and n + side. */
typedef struct {
  int from, to, next; /* next: another segment from the same place, plus 1 */
} segment;

static int crossing(const ingot_plot_lattice *lattice, int a, int b) {
  const int apart = abs(a - b);
  return 4 * (a < b ? a : b) + (apart == 1 ? 1 : apart == lattice->side ? 3 : 2);
}

static ingot_plot_outline_point locate(const ingot_plot_lattice *lattice, int place, double level,
                                       bool stepped) {
  const int reach[] = {0, 1, lattice->side - 1, lattice->side};
  const int a = place / 4;
  const int b = a + reach[place % 4];
  ingot_plot_outline_point start = {0};
  ingot_plot_outline_point end = {0};
  ingot_plot_lattice_position(lattice, a, &start.x, &start.y);
  if (a == b) return start;
  ingot_plot_lattice_position(lattice, b, &end.x, &end.y);
  const double *values = lattice->values;
  const double share = stepped ? 0.5 : (level - values[a]) / (values[b] - values[a]);
  return (ingot_plot_outline_point){.x = start.x + share * (end.x - start.x),
                                    .y = start.y + share * (end.y - start.y)};
}

static ingot_status link_places(const ingot_plot_lattice *lattice, int from, int to,
                                ingot_buffer *segments, ingot_error *error) {
  const segment added = {.from = from, .to = to, .next = lattice->links[from]};
  INGOT_TRY(ingot_buffer_append(segments, &added, sizeof added, error));
  lattice->links[from] = (int)(segments->size / sizeof added);
  return INGOT_OK;
}

/* A triangle gives the level's line across it, and what is above the level of each edge that has
 * no triangle on its other side. Edges between triangles never appear, and so neither do seams. */
static ingot_status cut_triangle(const ingot_plot_lattice *lattice, const int corners[3],
                                 double level, ingot_buffer *segments, ingot_error *error) {
  const double *values = lattice->values;
  if (isnan(values[corners[0]] + values[corners[1]] + values[corners[2]])) return INGOT_OK;
  int leaves = -1;
  int enters = -1;
  for (int k = 0; k < 3; k++) {
    const int a = corners[k];
    const int b = corners[(k + 1) % 3];
    const int opposite = a + b - corners[(k + 2) % 3];
    const bool a_above = values[a] >= level;
    const bool b_above = values[b] >= level;
    if (!a_above && !b_above) continue;
    const int middle = crossing(lattice, a, b);
    if (!b_above) leaves = middle;
    if (!a_above) enters = middle;
    if (isnan(values[opposite]))
      INGOT_TRY(link_places(lattice, a_above ? 4 * a : middle, b_above ? 4 * b : middle, segments,
                            error));
  }
  return leaves < 0 ? INGOT_OK : link_places(lattice, leaves, enters, segments, error);
}

/* Appends a point, in place of the last if that lies on the straight way to it. */
static ingot_status extend(ingot_buffer *points, ingot_plot_outline_point point,
                           ingot_error *error) {
  ingot_plot_outline_point *last =
      point.starts_loop ? NULL : (ingot_plot_outline_point *)(points->data + points->size) - 1;
  if (last && !last->starts_loop) {
    const double ax = last->x - last[-1].x;
    const double ay = last->y - last[-1].y;
    const double bx = point.x - last->x;
    const double by = point.y - last->y;
    if (fabs(ax * by - ay * bx) < 1e-13 && ax * bx + ay * by >= 0) {
      *last = point;
      return INGOT_OK;
    }
  }
  return ingot_buffer_append(points, &point, sizeof point, error);
}

ingot_status ingot_plot_lattice_outline(const ingot_plot_lattice *lattice, double level,
                                        bool stepped, ingot_buffer *points, ingot_error *error) {
  INGOT_BUFFER(found);
  const int side = lattice->side;
  for (int node = side; node < side * (side - 1) - 1; node++) {
    if (isnan(lattice->values[node + 1])) continue;
    INGOT_TRY(cut_triangle(lattice, (int[]){node, node + 1, node + side}, level, &found, error));
    INGOT_TRY(cut_triangle(lattice, (int[]){node + 1, node + side + 1, node + side}, level, &found,
                           error));
  }

  /* As many segments leave a place as reach it, so a walk ends where it began. The walks use up
   * the links, which leaves them clear for the next level. */
  ingot_buffer_clear(points);
  const segment *segments = (const segment *)found.data;
  for (size_t k = 0; k < found.size / sizeof(segment); k++) {
    bool first = true;
    for (int place = segments[k].from; lattice->links[place]; first = false) {
      ingot_plot_outline_point point = locate(lattice, place, level, stepped);
      point.starts_loop = first;
      INGOT_TRY(extend(points, point, error));
      const segment *taken = &segments[lattice->links[place] - 1];
      lattice->links[place] = taken->next;
      place = taken->to;
    }
  }
  return INGOT_OK;
}

ingot_status ingot_plot_lattice_soften(const ingot_plot_lattice *lattice, ingot_error *error) {
  enum { PASSES = 6 };
  const double margin = 0.02;
  INGOT_SCRATCH(scratch);
  const int side = lattice->side;
  const int axes[] = {1, side - 1, side};
  double *values = lattice->values;
  double *blurred;
  INGOT_ALLOCATE(&scratch, blurred, side * side);
  for (int pass = 0; pass < PASSES; pass++) {
    for (int node = 0; node < side * side; node++) {
      blurred[node] = values[node];
      if (isnan(values[node])) continue;
      for (size_t k = 0; k < INGOT_COUNT(axes); k++) {
        const double bend = values[node - axes[k]] + values[node + axes[k]] - 2 * values[node];
        if (!isnan(bend)) blurred[node] += bend / 8;
      }
    }
    for (int node = 0; node < side * side; node++)
      if (!isnan(values[node]))
        values[node] = values[node] > 0.5 ? fmax(blurred[node], 0.5 + margin)
                                          : fmin(blurred[node], 0.5 - margin);
  }
  return INGOT_OK;
}

/* A distance transform: one sweep forwards and one backwards. */
ingot_status ingot_plot_lattice_find_hearts(const ingot_plot_lattice *lattice, size_t count,
                                            int *nodes, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const int side = lattice->side;
  const int total = side * side;
  const int earlier[] = {1, side - 1, side};
  const double *values = lattice->values;
  int *depths;
  INGOT_ALLOCATE(&scratch, depths, total);
  for (size_t k = 0; k < count; k++) nodes[k] = -1;
  for (int way = 1; way >= -1; way -= 2)
    for (int node = way > 0 ? 0 : total - 1; node >= 0 && node < total; node += way) {
      if (!(values[node] >= 0 && values[node] < (double)count)) continue;
      if (way > 0) depths[node] = side;
      for (int k = 0; k < 3; k++) {
        const int other = node - way * earlier[k];
        const int depth = 1 + (values[other] == values[node] ? depths[other] : 0);
        if (depth < depths[node]) depths[node] = depth;
      }
      int *best = &nodes[(size_t)values[node]];
      if (way < 0 && (*best < 0 || depths[node] > depths[*best])) *best = node;
    }
  return INGOT_OK;
}
