/* A cell is a convex polygon whose rim is known: a cycle of vertices, at its corners and wherever
 * the field changes. Cells are halved until the boundaries cross them as short chords, and further
 * around the points where boundaries meet. Every end of a chord is then a located point. */
#include "methods/calphad/map.h"

#include <math.h>
#include <string.h>

enum { MOST_CUTS = 12000 }; /* after which cells are no longer refined */

/* Lengths, in sides of the map. */
static const double largest_cell = 0.1;
static const double longest_chord = 0.025;
static const double smallest_cell = 0.004;
static const double inset = 2e-4; /* so that no element is absent */

/* Not a half, lest a cut run along a line compound. */
static const double cut_share = 0.4871;

typedef ingot_calphad_vertex vertex;

typedef struct {
  vertex *list;
  int count;
} cycle;

void ingot_calphad_map_free(ingot_calphad_map *map) {
  ingot_buffer_free(&map->polygons);
  ingot_buffer_free(&map->segments);
}

static cycle cycle_of(const ingot_buffer *vertices) {
  return (cycle){.list = (vertex *)vertices->data, .count = (int)(vertices->size / sizeof(vertex))};
}

static vertex *nth(cycle rim, int i) {
  while (i >= rim.count && rim.count) i -= rim.count;
  return &rim.list[i < 0 ? i + rim.count : i];
}

static bool is_change(cycle rim, int i) {
  return nth(rim, i)->field != nth(rim, i - 1)->field;
}

static int count_changes(cycle rim) {
  int changes = 0;
  for (int i = 0; i < rim.count; i++) changes += is_change(rim, i);
  return changes;
}

/* The next change after i, counted on past the end of the list. */
static int next_change(cycle rim, int i) {
  do i++;
  while (!is_change(rim, i));
  return i;
}

static double distance(const vertex *a, const vertex *b) {
  return hypot(a->at[0] - b->at[0], a->at[1] - b->at[1]);
}

static ingot_status push(ingot_buffer *vertices, const vertex *place, int field,
                         ingot_error *error) {
  const vertex added = {.at = {place->at[0], place->at[1]}, .field = field};
  return ingot_buffer_append(vertices, &added, sizeof added, error);
}

/* The rim from `first` to `last`, closed through `apex` unless that is NULL. */
static ingot_status add_polygon(ingot_calphad_map *map, cycle rim, int first, int last,
                                const vertex *apex, ingot_error *error) {
  const int field = nth(rim, first)->field;
  for (int i = first; i <= last; i++) INGOT_TRY(push(&map->polygons, nth(rim, i), field, error));
  if (apex) INGOT_TRY(push(&map->polygons, apex, field, error));
  return push(&map->polygons, rim.list, -1, error);
}

static ingot_status add_segment(ingot_calphad_map *map, const vertex *from, const vertex *to,
                                int left, int right, ingot_error *error) {
  if (left > right) return add_segment(map, to, from, right, left, error);
  const ingot_calphad_segment segment = {.from = {from->at[0], from->at[1]},
                                         .to = {to->at[0], to->at[1]},
                                         .left = left,
                                         .right = right};
  return ingot_buffer_append(&map->segments, &segment, sizeof segment, error);
}

/* Of the rim, from the change at `first` to the next. */
static double stretch_length(cycle rim, int first) {
  const int last = next_change(rim, first);
  double length = 0;
  for (int i = first; i < last; i++) length += distance(nth(rim, i), nth(rim, i + 1));
  return length;
}

/* Two fields that alternate around the rim can be joined in two ways. Sets `wrong` if cutting off
 * the cap joins a field that is not the one between the four changes. */
static ingot_status check_join(ingot_calphad_map *map, cycle rim, int cap, bool *wrong,
                               ingot_error *error) {
  int changes[4] = {cap};
  for (int k = 1; k < 4; k++) changes[k] = next_change(rim, changes[k - 1]);
  if (count_changes(rim) < 4 || nth(rim, changes[2])->field != nth(rim, cap)->field)
    return INGOT_OK;
  double middle[2] = {0};
  for (int k = 0; k < 4; k++)
    for (int axis = 0; axis < 2; axis++) middle[axis] += nth(rim, changes[k])->at[axis] / 4;
  INGOT_BUFFER(found);
  INGOT_TRY(map->cut(map->context, middle, middle, &found, error));
  *wrong = cycle_of(&found).list->field != nth(rim, changes[1])->field;
  return INGOT_OK;
}

/* Where the longest stretch of one field begins that has the same field on both sides; -1 for none.
 * Taking the longest first leaves a thin strip whole. */
static int find_cap(cycle rim) {
  int best = -1;
  double longest = -1;
  for (int first = 0; first < rim.count; first++) {
    if (!is_change(rim, first)) continue;
    const int last = next_change(rim, first);
    const double length = stretch_length(rim, first);
    if (nth(rim, last)->field != nth(rim, first - 1)->field || length <= longest) continue;
    longest = length;
    best = first;
  }
  return best;
}

/* The boundaries that are left meet in the middle. */
static ingot_status add_junction(ingot_calphad_map *map, cycle rim, int changes,
                                 ingot_error *error) {
  vertex middle = {0};
  for (int i = 0; i < rim.count; i++)
    for (int axis = 0; axis < 2 && is_change(rim, i); axis++)
      middle.at[axis] += nth(rim, i)->at[axis] / changes;
  for (int i = 0; i < rim.count; i++) {
    if (!is_change(rim, i)) continue;
    INGOT_TRY(add_polygon(map, rim, i, next_change(rim, i), &middle, error));
    INGOT_TRY(
        add_segment(map, &middle, nth(rim, i), nth(rim, i)->field, nth(rim, i - 1)->field, error));
  }
  return INGOT_OK;
}

/* Adds the cell's polygons and segments. `rough` says that they would gain from halving it. */
static ingot_status resolve(ingot_calphad_map *map, const ingot_buffer *cell, double size,
                            bool *rough, ingot_error *error) {
  INGOT_BUFFER(copy);
  INGOT_TRY(ingot_buffer_append(&copy, cell->data, cell->size, error));
  cycle rim = cycle_of(&copy);
  const bool crowded = count_changes(rim) > 2;
  *rough = false;
  for (int first; (first = find_cap(rim)) >= 0;) {
    const int last = next_change(rim, first);
    const int outer = nth(rim, last)->field;
    const double chord = distance(nth(rim, first), nth(rim, last));
    /* A short chord may cut off the tip of a field that reaches another one within the cell. */
    *rough = *rough || last == first + 1 || chord > longest_chord || (crowded && chord < size / 4);
    if (!*rough) INGOT_TRY(check_join(map, rim, first, rough, error));
    INGOT_TRY(add_polygon(map, rim, first, last, NULL, error));
    INGOT_TRY(
        add_segment(map, nth(rim, last), nth(rim, first), nth(rim, first)->field, outer, error));
    nth(rim, first)->field = outer;
    int kept = 0;
    for (int i = 0; i < rim.count; i++)
      if (!(i > first && i < last) && i + rim.count >= last) rim.list[kept++] = rim.list[i];
    rim.count = kept;
  }
  const int changes = count_changes(rim);
  if (!changes) return add_polygon(map, rim, 0, rim.count - 1, NULL, error);
  *rough = true;
  return add_junction(map, rim, changes, error);
}

/* Cuts the cell where coordinate `axis` is `level`, into the halves below and above. */
static ingot_status halve(ingot_calphad_map *map, cycle rim, int axis, double level,
                          ingot_buffer halves[2], ingot_error *error) {
  int edges[2] = {0}; /* on which the rim enters each half */
  vertex doors[2] = {0};
  for (int i = 0; i < rim.count; i++) {
    const vertex *a = nth(rim, i);
    const vertex *b = nth(rim, i + 1);
    const int half = b->at[axis] >= level;
    if (half == (a->at[axis] >= level)) continue;
    const double share = (level - a->at[axis]) / (b->at[axis] - a->at[axis]);
    edges[half] = i;
    doors[half].field = a->field;
    doors[half].at[axis] = level;
    doors[half].at[!axis] = a->at[!axis] + share * (b->at[!axis] - a->at[!axis]);
  }
  for (int half = 0; half < 2; half++) {
    INGOT_TRY(push(&halves[half], &doors[half], doors[half].field, error));
    for (int i = edges[half] + 1; (nth(rim, i)->at[axis] >= level) == half; i++)
      INGOT_TRY(push(&halves[half], nth(rim, i), nth(rim, i)->field, error));
  }
  INGOT_BUFFER(found);
  map->cuts++;
  INGOT_TRY(map->cut(map->context, doors[1].at, doors[0].at, &found, error));
  INGOT_TRY(ingot_buffer_append(&halves[0], found.data, found.size, error));
  const cycle line = cycle_of(&found);
  for (int i = line.count; i > 0; i--)
    INGOT_TRY(push(&halves[1], i == line.count ? &doors[0] : &line.list[i], line.list[i - 1].field,
                   error));
  return INGOT_OK;
}

static void free_halves(ingot_buffer (*halves)[2]) {
  ingot_buffer_free(&(*halves)[0]);
  ingot_buffer_free(&(*halves)[1]);
}

/* The recursion ends at the smallest cell, some twenty levels down. */
static ingot_status divide(ingot_calphad_map *map, const ingot_buffer *cell, ingot_error *error) {
  const cycle rim = cycle_of(cell);
  double low[2] = {INFINITY, INFINITY};
  double high[2] = {-INFINITY, -INFINITY};
  for (int i = 0; i < rim.count; i++)
    for (int axis = 0; axis < 2; axis++) {
      low[axis] = fmin(low[axis], rim.list[i].at[axis]);
      high[axis] = fmax(high[axis], rim.list[i].at[axis]);
    }
  const int axis = high[1] - low[1] > high[0] - low[0];
  const double size = high[axis] - low[axis];
  if (size <= largest_cell) {
    const size_t polygons = map->polygons.size;
    const size_t segments = map->segments.size;
    bool rough;
    INGOT_TRY(resolve(map, cell, size, &rough, error));
    if (!rough || size <= (map->cuts < MOST_CUTS ? smallest_cell : longest_chord)) return INGOT_OK;
    map->polygons.size = polygons;
    map->segments.size = segments;
  }
  INGOT_SCOPED(free_halves) ingot_buffer halves[2] = {{0}, {0}};
  INGOT_TRY(halve(map, rim, axis, low[axis] + cut_share * size, halves, error));
  INGOT_TRY(divide(map, &halves[0], error));
  return divide(map, &halves[1], error);
}

ingot_status ingot_calphad_map_make(ingot_calphad_map *map, ingot_error *error) {
  const double square[][2] = {{inset, 0}, {1 - inset, 0}, {1 - inset, 1}, {inset, 1}};
  const double triangle[][2] = {{inset, inset}, {1 - 2 * inset, inset}, {inset, 1 - 2 * inset}};
  const double(*corners)[2] = map->triangle ? triangle : square;
  const int count = map->triangle ? 3 : 4;
  INGOT_BUFFER(rim);
  for (int i = 0; i < count; i++)
    INGOT_TRY(map->cut(map->context, corners[i], corners[(i + 1) % count], &rim, error));
  return divide(map, &rim, error);
}
