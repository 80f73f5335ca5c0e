#include "learn/tsne.h"

#include "base/progress.h"
#include "base/random.h"
#include "learn/components.h"
#include "learn/repulsion.h"

#include <math.h>

enum { EARLY_STEPS = 250, STEPS = 750 };
static const float exaggeration = 12;
static const float longest_move = 5;
static const double usual_perplexity = 30;

/* A coordinate's gain rises while its slope keeps its sign, and otherwise falls (Jacobs, 1988). */
static const float gain_rise = .2f;
static const float gain_fall = .8f;
static const float least_gain = .01f;

typedef struct {
  float weight; /* p(j | i) / 2 n */
  uint32_t point;
} edge;

/* Points are numbered in the order of a k-d tree, so that neighbours lie close in memory. */
typedef struct {
  size_t count, degree;
  const uint32_t *rows;                                /* [point] */
  edge *edges;                                         /* [point][degree] */
  float *places, *velocities, *gains, *pulls, *pushes; /* [point][2] */
  ingot_repulsion repulsion;
} embedding;

/* Bisects for the Gaussian over the neighbours whose entropy is log(perplexity). */
static void weigh(size_t count, const ingot_neighbour *near, double perplexity, double share,
                  edge *edges) {
  float least = INFINITY;
  float spread = 0;
  for (size_t j = 0; j < count; j++) least = fminf(least, near[j].square);
  for (size_t j = 0; j < count; j++) spread += (near[j].square - least) / (float)count;
  float precision = spread > 0 ? 4 / spread : 1;
  float low = 0;
  float high = INFINITY;
  float total = 0;
  for (int trial = 0; trial < 40; trial++) {
    float energy = 0;
    total = 0;
    for (size_t j = 0; j < count; j++) {
      const float exponent = precision * (near[j].square - least);
      total += edges[j].weight = exponent < 30 ? expf(-exponent) : 0;
      energy += exponent * edges[j].weight;
    }
    const double excess = logf(total) + energy / total - log(perplexity);
    if (fabs(excess) < 1e-3) break;
    *(excess > 0 ? &low : &high) = precision;
    precision = isinf(high) ? 2 * precision : (low + high) / 2;
  }
  for (size_t j = 0; j < count; j++)
    edges[j] = (edge){.weight = (float)(share * edges[j].weight / total), .point = near[j].point};
}

static void copy_rows(ingot_matrix points, const uint32_t *rows, float *values) {
  for (size_t i = 0; i < points.rows; i++)
    for (size_t j = 0; j < points.columns; j++)
      values[i * points.columns + j] = (float)ingot_matrix_row(points, rows ? rows[i] : i)[j];
}

static ingot_status connect(ingot_matrix points, double perplexity, ingot_arena *arena,
                            embedding *e, ingot_error *error) {
  ingot_kd_tree first, tree;
  ingot_neighbour *near;
  float *values;
  INGOT_ALLOCATE(arena, values, points.rows * points.columns);
  INGOT_ALLOCATE(arena, near, e->degree);
  INGOT_ALLOCATE(arena, e->edges, e->count * e->degree);
  copy_rows(points, NULL, values);
  INGOT_TRY(ingot_kd_tree_create(points.rows, points.columns, values, arena, &first, error));
  e->rows = first.order;
  copy_rows(points, e->rows, values);
  INGOT_TRY(ingot_kd_tree_create(points.rows, points.columns, values, arena, &tree, error));
  for (size_t i = 0; i < e->count; i++) {
    ingot_kd_tree_neighbours(&tree, i, e->degree, near);
    weigh(e->degree, near, perplexity, .5 / (double)e->count, e->edges + i * e->degree);
  }
  return INGOT_OK;
}

/* A little noise parts equal points, and lifts points on a line into the plane. */
static ingot_status start(ingot_matrix points, uint64_t seed, ingot_arena *arena, embedding *e,
                          ingot_error *error) {
  const size_t size = 2 * e->count;
  ingot_components components;
  INGOT_TRY(ingot_components_find(points, 2, arena, &components, error));
  INGOT_ALLOCATE(arena, e->places, 5 * size);
  e->velocities = e->places + size;
  e->gains = e->places + 2 * size;
  e->pulls = e->places + 3 * size;
  e->pushes = e->places + 4 * size;
  double variance = 0;
  for (size_t i = 0; i < e->count; i++)
    variance += pow(*ingot_matrix_row(components.scores, i), 2) / (double)e->count;
  const double scale = variance > 0 ? 1e-4 / sqrt(variance) : 0;
  ingot_random random = ingot_random_stream(seed, 0);
  for (size_t k = 0; k < size; k++) {
    e->places[k] = (float)(scale * ingot_matrix_row(components.scores, e->rows[k / 2])[k % 2] +
                           1e-6 * ingot_random_normal(&random));
    e->gains[k] = 1;
  }
  return ingot_repulsion_create(e->count, e->places, arena, &e->repulsion, error);
}

/* An edge pulls on both its ends, which makes the affinities symmetric. */
static void attract(const embedding *e) {
  const float *restrict places = e->places;
  float *restrict pulls = e->pulls;
  for (size_t k = 0; k < 2 * e->count; k++) pulls[k] = 0;
  for (size_t i = 0; i < e->count; i++) {
    float pull_x = 0;
    float pull_y = 0;
    for (const edge *to = e->edges + i * e->degree; to < e->edges + (i + 1) * e->degree; to++) {
      const size_t j = to->point;
      const float dx = places[2 * i] - places[2 * j];
      const float dy = places[2 * i + 1] - places[2 * j + 1];
      const float strength = to->weight / (1 + dx * dx + dy * dy);
      pull_x += strength * dx;
      pull_y += strength * dy;
      pulls[2 * j] -= strength * dx;
      pulls[2 * j + 1] -= strength * dy;
    }
    pulls[2 * i] += pull_x;
    pulls[2 * i + 1] += pull_y;
  }
}

static void move(embedding *e, bool early) {
  const float strength = early ? exaggeration : 1;
  const float momentum = early ? .5f : .8f;
  const float rate = (float)e->count / (early ? exaggeration : 2);
  const float share = (float)(1 / ingot_repulsion_evaluate(&e->repulsion, e->pushes));
  attract(e);
  for (size_t k = 0; k < 2 * e->count; k++) {
    const float slope = strength * e->pulls[k] - share * e->pushes[k];
    const float gain =
        (slope > 0) != (e->velocities[k] > 0) ? e->gains[k] + gain_rise : gain_fall * e->gains[k];
    e->gains[k] = gain > least_gain ? gain : least_gain;
    const float velocity = momentum * e->velocities[k] - rate * e->gains[k] * slope;
    e->velocities[k] =
        fabsf(velocity) < longest_move ? velocity : copysignf(longest_move, velocity);
    e->places[k] += e->velocities[k];
  }
}

static double divergence_of(embedding *e) {
  const double total = ingot_repulsion_evaluate(&e->repulsion, e->pushes);
  double sum = 0;
  for (size_t k = 0; k < e->count * e->degree; k++) {
    const size_t i = k / e->degree;
    const size_t j = e->edges[k].point;
    double joint = e->edges[k].weight;
    if (joint == 0) continue;
    for (const edge *back = e->edges + j * e->degree; back < e->edges + (j + 1) * e->degree; back++)
      if (back->point == i) joint += back->weight;
    const double square = pow(e->places[2 * i] - e->places[2 * j], 2) +
                          pow(e->places[2 * i + 1] - e->places[2 * j + 1], 2);
    sum += 2 * e->edges[k].weight * log(joint * total * (1 + square));
  }
  return sum;
}

ingot_status ingot_tsne(ingot_matrix points, const ingot_tsne_settings *settings, double *x,
                        double *y, double *divergence, ingot_error *error) {
  INGOT_REQUIRE(points.rows >= INGOT_TSNE_FEWEST && points.rows <= INGOT_TSNE_MOST, INGOT_BAD_INPUT,
                "t-SNE takes %d to %d points, not %zu", INGOT_TSNE_FEWEST, INGOT_TSNE_MOST,
                points.rows);
  INGOT_SCRATCH(scratch);
  const double perplexity = fmin(settings->perplexity ? settings->perplexity : usual_perplexity,
                                 (double)(points.rows - 1) / 3);
  embedding e = {.count = points.rows, .degree = (size_t)lround(3 * perplexity)};
  ingot_progress progress = ingot_progress_begin(settings->progress, "t-SNE", "steps", 0, STEPS);
  INGOT_TRY(connect(points, perplexity, &scratch, &e, error));
  INGOT_TRY(start(points, settings->seed, &scratch, &e, error));
  for (int step = 0; step < STEPS; step++) {
    move(&e, step < EARLY_STEPS);
    ingot_progress_update(&progress, step + 1);
  }
  ingot_progress_end(&progress, STEPS);
  for (size_t i = 0; i < e.count; i++) {
    x[e.rows[i]] = e.places[2 * i];
    y[e.rows[i]] = e.places[2 * i + 1];
  }
  *divergence = divergence_of(&e);
  return INGOT_OK;
}
