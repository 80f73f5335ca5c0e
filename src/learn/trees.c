#include "learn/trees.h"

#include <math.h>
#include <stdbool.h>

/* The samples or the points, by column, and the order that sorts them into nodes. */
typedef struct {
  size_t count;
  float *values; /* [column][count] */
  uint32_t *order;
} population;

/* A node's members, as a range of a population's order. */
typedef struct {
  size_t first, end;
} range;

/* No tree is stored: the points fall through it while it grows. */
typedef struct {
  population samples, points;
  const double *targets;
  size_t column_count, tries, *columns;
  ingot_random *random;
  double *sums; /* [point] */
} grower;

typedef struct {
  size_t column;
  float threshold;
  double merit;
} cut;

static ingot_status populate(ingot_matrix rows, ingot_arena *arena, population *p,
                             ingot_error *error) {
  p->count = rows.rows;
  INGOT_ALLOCATE(arena, p->values, rows.rows * rows.columns);
  INGOT_ALLOCATE(arena, p->order, rows.rows);
  for (size_t i = 0; i < rows.rows; i++)
    for (size_t j = 0; j < rows.columns; j++)
      p->values[j * rows.rows + i] = (float)ingot_matrix_row(rows, i)[j];
  return INGOT_OK;
}

/* Moves the members at or below the threshold to the front, and returns where the others start. */
static size_t partition(const population *p, range node, cut by) {
  const float *values = p->values + by.column * p->count;
  size_t middle = node.first;
  for (size_t i = node.first; i < node.end; i++) {
    const uint32_t member = p->order[i];
    p->order[i] = p->order[middle];
    p->order[middle] = member;
    middle += values[member] <= by.threshold;
  }
  return middle;
}

/* A uniform cut of one column, whose merit is the fall in squared error but for a constant; false
 * if the column is constant in the node. */
static bool draw_cut(const grower *g, range node, size_t column, cut *drawn) {
  const float *values = g->samples.values + column * g->samples.count;
  float lowest = INFINITY;
  float highest = -INFINITY;
  for (size_t i = node.first; i < node.end; i++) {
    const float value = values[g->samples.order[i]];
    lowest = value < lowest ? value : lowest;
    highest = value > highest ? value : highest;
  }
  if (!(lowest < highest)) return false;
  float threshold = (float)(lowest + ingot_random_uniform(g->random) * (highest - lowest));
  if (threshold >= highest) threshold = lowest;
  double sums[2] = {0};
  double counts[2] = {0};
  for (size_t i = node.first; i < node.end; i++) {
    const int side = values[g->samples.order[i]] <= threshold;
    sums[side] += g->targets[g->samples.order[i]];
    counts[side]++;
  }
  *drawn = (cut){.column = column,
                 .threshold = threshold,
                 .merit = sums[0] * sums[0] / counts[0] + sums[1] * sums[1] / counts[1]};
  return true;
}

static bool choose_cut(const grower *g, range node, cut *best) {
  size_t tried = 0;
  for (size_t i = 0; i < g->column_count && tried < g->tries; i++) {
    const size_t pick = i + ingot_random_below(g->random, g->column_count - i);
    const size_t column = g->columns[pick];
    g->columns[pick] = g->columns[i];
    g->columns[i] = column;
    cut drawn;
    if (!draw_cut(g, node, column, &drawn)) continue;
    if (tried++ == 0 || drawn.merit > best->merit) *best = drawn;
  }
  return tried > 0;
}

static void grow(const grower *g, range samples, range points) {
  cut best = {0};
  while (samples.end - samples.first > 1 && choose_cut(g, samples, &best)) {
    const size_t sample = partition(&g->samples, samples, best);
    const size_t point = partition(&g->points, points, best);
    grow(g, (range){.first = samples.first, .end = sample},
         (range){.first = points.first, .end = point});
    samples.first = sample;
    points.first = point;
  }
  double mean = 0;
  for (size_t i = samples.first; i < samples.end; i++) mean += g->targets[g->samples.order[i]];
  mean /= (double)(samples.end - samples.first);
  for (size_t i = points.first; i < points.end; i++) g->sums[g->points.order[i]] += mean;
}

ingot_status ingot_trees_predict(ingot_matrix samples, const double *targets, int tree_count,
                                 size_t tries, ingot_random *random, ingot_matrix points,
                                 double *means, ingot_error *error) {
  INGOT_SCRATCH(arena);
  grower g = {.targets = targets,
              .column_count = samples.columns,
              .tries = tries,
              .random = random,
              .sums = means};
  INGOT_TRY(populate(samples, &arena, &g.samples, error));
  INGOT_TRY(populate(points, &arena, &g.points, error));
  INGOT_ALLOCATE(&arena, g.columns, samples.columns);
  for (size_t j = 0; j < samples.columns; j++) g.columns[j] = j;
  for (size_t i = 0; i < points.rows; i++) means[i] = 0;
  for (int tree = 0; tree < tree_count; tree++) {
    for (uint32_t i = 0; i < samples.rows; i++) g.samples.order[i] = i;
    for (uint32_t i = 0; i < points.rows; i++) g.points.order[i] = i;
    grow(&g, (range){.first = 0, .end = samples.rows}, (range){.first = 0, .end = points.rows});
  }
  for (size_t i = 0; i < points.rows; i++) means[i] /= tree_count;
  return INGOT_OK;
}
