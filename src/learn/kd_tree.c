#include "learn/kd_tree.h"

#include <math.h>

ingot_status ingot_kd_tree_create(size_t count, size_t dimensions, const float *points,
                                  ingot_arena *arena, ingot_kd_tree *tree, ingot_error *error) {
  size_t leaves = 1;
  while (leaves * INGOT_KD_LEAF < count) leaves *= 2;
  *tree = (ingot_kd_tree){
      .count = count, .dimensions = dimensions, .points = points, .node_count = 2 * leaves - 1};
  INGOT_ALLOCATE(arena, tree->order, count);
  INGOT_ALLOCATE(arena, tree->nodes, tree->node_count);
  INGOT_ALLOCATE(arena, tree->boxes, 2 * dimensions * tree->node_count);
  for (size_t i = 0; i < count; i++) tree->order[i] = (uint32_t)i;
  ingot_kd_tree_rebuild(tree);
  return INGOT_OK;
}

/* Sets a node's box, and returns its longest dimension. */
static size_t enclose(const ingot_kd_tree *tree, size_t node) {
  const size_t d = tree->dimensions;
  float *lowest = tree->boxes + 2 * d * node;
  float *highest = lowest + d;
  size_t longest = 0;
  for (size_t j = 0; j < d; j++) {
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t i = tree->nodes[node].first; i < tree->nodes[node].end; i++) {
      const float value = tree->points[tree->order[i] * d + j];
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    lowest[j] = low;
    highest[j] = high;
    if (high - low > highest[longest] - lowest[longest]) longest = j;
  }
  return longest;
}

/* Hoare's selection: afterwards no point before `middle` lies beyond one after it. */
static void split(const ingot_kd_tree *tree, size_t dimension, long first, long middle, long last) {
  const float *values = tree->points + dimension;
  const size_t d = tree->dimensions;
  uint32_t *order = tree->order;
  while (first < last) {
    const float pivot = values[order[middle] * d];
    long i = first;
    long j = last;
    while (i <= j) {
      while (values[order[i] * d] < pivot) i++;
      while (values[order[j] * d] > pivot) j--;
      if (i > j) break;
      const uint32_t kept = order[i];
      order[i++] = order[j];
      order[j--] = kept;
    }
    if (j < middle) first = i;
    if (middle < i) last = j;
  }
}

void ingot_kd_tree_rebuild(ingot_kd_tree *tree) {
  tree->nodes[0] = (ingot_kd_node){.first = 0, .end = (uint32_t)tree->count};
  for (size_t n = 0; n < tree->node_count; n++) {
    const ingot_kd_node node = tree->nodes[n];
    const size_t dimension = enclose(tree, n);
    if (ingot_kd_is_leaf(tree, n)) continue;
    const uint32_t middle = node.first + (node.end - node.first) / 2;
    split(tree, dimension, node.first, middle, (long)node.end - 1);
    tree->nodes[2 * n + 1] = (ingot_kd_node){.first = node.first, .end = middle};
    tree->nodes[2 * n + 2] = (ingot_kd_node){.first = middle, .end = node.end};
  }
}

/* `heap` has the farthest first. */
typedef struct {
  const ingot_kd_tree *tree;
  const float *centre;
  size_t point, count;
  ingot_neighbour *heap;
} search;

static void replace_farthest(const search *s, ingot_neighbour found) {
  size_t at = 0;
  for (size_t child = 1; child < s->count; at = child, child = 2 * child + 1) {
    child += child + 1 < s->count && s->heap[child + 1].square > s->heap[child].square;
    if (s->heap[child].square <= found.square) break;
    s->heap[at] = s->heap[child];
  }
  s->heap[at] = found;
}

static float square_to_box(const search *s, size_t node) {
  const size_t d = s->tree->dimensions;
  const float *lowest = s->tree->boxes + 2 * d * node;
  const float *highest = lowest + d;
  float square = 0;
  for (size_t j = 0; j < d; j++) {
    const float above = s->centre[j] < lowest[j] ? lowest[j] : s->centre[j];
    const float gap = (above > highest[j] ? highest[j] : above) - s->centre[j];
    square += gap * gap;
  }
  return square;
}

static void visit(const search *s, size_t node) {
  const ingot_kd_tree *tree = s->tree;
  if (!ingot_kd_is_leaf(tree, node)) {
    const float squares[] = {square_to_box(s, 2 * node + 1), square_to_box(s, 2 * node + 2)};
    const size_t nearer = squares[1] < squares[0];
    if (squares[nearer] < s->heap->square) visit(s, 2 * node + 1 + nearer);
    if (squares[!nearer] < s->heap->square) visit(s, 2 * node + 2 - nearer);
    return;
  }
  for (size_t i = tree->nodes[node].first; i < tree->nodes[node].end; i++) {
    ingot_neighbour found = {.square = 0, .point = tree->order[i]};
    const float *point = tree->points + found.point * tree->dimensions;
    for (size_t j = 0; j < tree->dimensions; j++)
      found.square += (point[j] - s->centre[j]) * (point[j] - s->centre[j]);
    if (found.square < s->heap->square && found.point != s->point) replace_farthest(s, found);
  }
}

void ingot_kd_tree_neighbours(const ingot_kd_tree *tree, size_t point, size_t count,
                              ingot_neighbour *neighbours) {
  for (size_t i = 0; i < count; i++) neighbours[i] = (ingot_neighbour){.square = INFINITY};
  visit(&(search){.tree = tree,
                  .centre = tree->points + point * tree->dimensions,
                  .point = point,
                  .count = count,
                  .heap = neighbours},
        0);
}
