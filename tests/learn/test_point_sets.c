/* Components, borders, medoids, neighbours and t-SNE, against brute force and known answers. */
#include "base/sort.h"
#include "learn/border.h"
#include "learn/components.h"
#include "learn/medoids.h"
#include "learn/repulsion.h"
#include "learn/scores.h"
#include "learn/tsne.h"
#include "support/check.h"

#include <math.h>

enum { COUNT = 600, WIDTH = 4 };

static double values[COUNT * WIDTH];
static const ingot_matrix points = {COUNT, WIDTH, values};

/* Point i lies in a cloud about axis i % WIDTH. */
static void draw_clouds(double distance) {
  ingot_random random = ingot_random_stream(1, 0);
  for (size_t k = 0; k < INGOT_COUNT(values); k++)
    values[k] = ingot_random_normal(&random) + distance * (k % WIDTH == k / WIDTH % WIDTH);
}

static double square_between(size_t a, size_t b) {
  double square = 0;
  for (size_t j = 0; j < WIDTH; j++)
    square += pow(values[a * WIDTH + j] - values[b * WIDTH + j], 2);
  return square;
}

TEST(the_components_of_an_ellipse_are_its_axes) {
  INGOT_SCRATCH(arena);
  for (size_t i = 0; i < COUNT; i++) {
    const double u = 3 * cos(2 * M_PI * (double)i / COUNT), v = sin(2 * M_PI * (double)i / COUNT);
    double *x = ingot_matrix_row(points, i);
    x[0] = 5 + .6 * u, x[1] = .8 * u, x[2] = -v, x[3] = 2;
  }
  ingot_components found;
  assert_ok(ingot_components_find(points, 2, &arena, &found, &test_error));
  assert_close(found.shares[0], .9, 1e-12);
  assert_close(found.shares[1], .1, 1e-12);
  for (size_t k = 0; k < 8; k++)
    assert_close(found.axes.values[k], ((double[]){.6, .8, 0, 0, 0, 0, 1, 0})[k], 1e-12);
  assert_close(found.scores.values[0], 3, 1e-12);
}

static double hinge_loss(const double *x, const double *y, const double *sides, ingot_border b) {
  double loss = (b.slope_x * b.slope_x + b.slope_y * b.slope_y) / 2;
  for (size_t i = 0; i < COUNT; i++)
    loss += pow(fmax(0, 1 - sides[i] * ingot_border_height(b, x[i], y[i])), 2);
  return loss;
}

TEST(no_nearby_border_has_a_lower_loss) {
  double x[COUNT], y[COUNT], sides[COUNT];
  for (uint64_t seed = 0; seed < 8; seed++) { /* from overlapping to separable */
    ingot_random random = ingot_random_stream(seed, 0);
    for (size_t i = 0; i < COUNT; i++) {
      sides[i] = i % 5 ? -1 : 1;
      x[i] = ingot_random_normal(&random) + .6 * (double)seed * sides[i];
      y[i] = ingot_random_normal(&random) + x[i];
    }
    const ingot_border best = ingot_border_fit(COUNT, x, y, sides);
    for (int trial = 0; trial < 30; trial++) {
      const ingot_border near = {best.slope_x + 1e-3 * ingot_random_normal(&random),
                                 best.slope_y + 1e-3 * ingot_random_normal(&random),
                                 best.offset + 1e-3 * ingot_random_normal(&random)};
      assert_true(hinge_loss(x, y, sides, near) > hinge_loss(x, y, sides, best));
    }
  }
}

TEST(medoids_are_central_and_points_join_the_nearest) {
  enum { CLUSTERS = 6 };
  size_t medoids[CLUSTERS], clusters[COUNT];
  double costs[COUNT] = {0};
  ingot_random random = ingot_random_stream(2, 0);
  draw_clouds(8);
  assert_ok(ingot_medoids_find(points, CLUSTERS, &random, medoids, clusters, &test_error));
  for (size_t i = 0; i < COUNT; i++)
    for (size_t other = 0; other < COUNT; other++)
      costs[i] += clusters[other] == clusters[i] ? square_between(i, other) : 0;
  for (size_t i = 0; i < COUNT; i++) {
    assert_true(costs[medoids[clusters[i]]] <= costs[i] + 1e-9);
    for (size_t c = 0; c < CLUSTERS; c++)
      assert_true(square_between(i, medoids[clusters[i]]) <= square_between(i, medoids[c]) + 1e-4);
  }
}

TEST(the_tree_finds_the_true_neighbours_among_repeats_too) {
  enum { NEAR = 20 };
  INGOT_SCRATCH(arena);
  static float singles[COUNT * WIDTH];
  draw_clouds(1);
  for (size_t k = 0; k < INGOT_COUNT(values); k++)
    values[k] = singles[k] = (float)(k < COUNT * WIDTH / 2 ? round(values[k]) : values[k]);
  ingot_kd_tree tree;
  assert_ok(ingot_kd_tree_create(COUNT, WIDTH, singles, &arena, &tree, &test_error));
  for (size_t i = 0; i < COUNT; i += 7) {
    ingot_neighbour near[NEAR];
    double all[COUNT], found[NEAR];
    ingot_kd_tree_neighbours(&tree, i, NEAR, near);
    for (size_t j = 0; j < COUNT; j++) all[j] = j == i ? INFINITY : square_between(i, j);
    for (size_t j = 0; j < NEAR; j++) found[j] = all[near[j].point];
    ingot_sort(COUNT, all);
    ingot_sort(NEAR, found);
    for (size_t j = 0; j < NEAR; j++) assert_close(found[j], all[j], 1e-5);
  }
}

static void check_repulsion(float spread) {
  enum { MANY = 2000 };
  INGOT_SCRATCH(arena);
  static float places[2 * MANY], forces[2 * MANY];
  double exact[2 * MANY] = {0}, total = 0;
  ingot_random random = ingot_random_stream(3, 0);
  for (size_t k = 0; k < INGOT_COUNT(places); k++)
    places[k] = spread * (float)ingot_random_normal(&random);
  for (size_t i = 0; i < MANY; i++)
    for (size_t j = 0; j < MANY; j++) {
      const double dx = places[2 * i] - places[2 * j], dy = places[2 * i + 1] - places[2 * j + 1];
      const double w = i == j ? 0 : 1 / (1 + dx * dx + dy * dy);
      total += w, exact[2 * i] += w * w * dx, exact[2 * i + 1] += w * w * dy;
    }
  ingot_repulsion repulsion;
  assert_ok(ingot_repulsion_create(MANY, places, &arena, &repulsion, &test_error));
  const float usual = repulsion.opening;
  for (ingot_simd path = 0; path < INGOT_SIMD_COUNT && ingot_simd_supported(path); path++)
    for (int approximate = 0; approximate < 2; approximate++) {
      const double tolerance = approximate ? .03 : 1e-4;
      double misses = 0, sizes = 0;
      repulsion.path = path, repulsion.opening = approximate ? usual : 0;
      assert_close(ingot_repulsion_evaluate(&repulsion, forces) / total, 1, tolerance);
      for (size_t k = 0; k < INGOT_COUNT(forces); k++)
        misses += pow(forces[k] - exact[k], 2), sizes += pow(exact[k], 2);
      assert_close(sqrt(misses / sizes), 0, tolerance);
    }
}

TEST(the_far_field_matches_the_sum_over_all_pairs) {
  check_repulsion(1e-3f);
  check_repulsion(1);
  check_repulsion(30);
}

TEST(tsne_keeps_clouds_apart) {
  double x[COUNT], y[COUNT], divergence;
  draw_clouds(12);
  assert_ok(ingot_tsne(points, &(ingot_tsne_settings){0}, x, y, &divergence, &test_error));
  assert_true(divergence > 0 && divergence < 1);
  for (size_t i = 0; i < COUNT; i++) {
    size_t nearest = !i;
    for (size_t j = 0; j < COUNT; j++)
      if (j != i && hypot(x[i] - x[j], y[i] - y[j]) < hypot(x[i] - x[nearest], y[i] - y[nearest]))
        nearest = j;
    assert_int_equal(nearest % WIDTH, i % WIDTH);
  }
}

TEST(tsne_survives_equal_points_and_refuses_too_few) {
  double same[40] = {0}, x[20], y[20], divergence;
  const ingot_tsne_settings settings = {0};
  assert_ok(ingot_tsne((ingot_matrix){20, 2, same}, &settings, x, y, &divergence, &test_error));
  assert_true(isfinite(ingot_mean(20, x) + ingot_mean(20, y) + divergence));
  assert_refused(ingot_tsne((ingot_matrix){4, 2, same}, &settings, x, y, &divergence, &test_error),
                 INGOT_BAD_INPUT, "not 4");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_components_of_an_ellipse_are_its_axes),
      cmocka_unit_test(no_nearby_border_has_a_lower_loss),
      cmocka_unit_test(medoids_are_central_and_points_join_the_nearest),
      cmocka_unit_test(the_tree_finds_the_true_neighbours_among_repeats_too),
      cmocka_unit_test(the_far_field_matches_the_sum_over_all_pairs),
      cmocka_unit_test(tsne_keeps_clouds_apart),
      cmocka_unit_test(tsne_survives_equal_points_and_refuses_too_few)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
