#include "supervised/domain.h"

#include "base/sort.h"
#include "learn/components.h"
#include "learn/nearest.h"
#include "learn/scores.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* The domain reaches as far from the training alloys as this share of the held-out ones lay. */
static const double tested_share = .95;

ingot_status ingot_domain_fit(const ingot_batch *alloys, const size_t *alloy_of, ingot_subset rows,
                              const double *distances, ingot_domain *domain, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  double *sorted;
  bool *counted;
  INGOT_ALLOCATE(&scratch, sorted, rows.count);
  INGOT_ALLOCATE(&scratch, counted, alloys->count);
  *domain = (ingot_domain){0};
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = ingot_subset_at(rows, i);
    const size_t alloy = alloy_of ? alloy_of[row] : row;
    sorted[i] = distances[row];
    for (int e = 0; e < alloys->element_count && !counted[alloy]; e++)
      domain->alloy_counts[alloys->elements[e]] +=
          alloys->fractions[row * alloys->element_count + e] > 0;
    counted[alloy] = true;
  }
  ingot_sort(rows.count, sorted);
  domain->limit = ingot_quantile(rows.count, sorted, tested_share);
  return INGOT_OK;
}

bool ingot_domain_holds(const ingot_domain *domain, const ingot_batch *alloys, size_t row,
                        double distance) {
  const double *fractions = alloys->fractions + row * alloys->element_count;
  for (int e = 0; e < alloys->element_count; e++)
    if (fractions[e] > domain->trace &&
        domain->alloy_counts[alloys->elements[e]] < INGOT_DOMAIN_LEAST_ALLOYS)
      return false;
  return distance <= domain->limit;
}

ingot_status ingot_domain_write(const ingot_domain *domain, hid_t file, ingot_error *error) {
  INGOT_TRY(ingot_model_file_write_numbers(file, "domain_limit", 1, &domain->limit, error));
  return ingot_h5_write_array(file, "alloys_by_element", H5T_NATIVE_INT, 1,
                              &(hsize_t){INGOT_ELEMENT_COUNT}, domain->alloy_counts, error);
}

ingot_status ingot_domain_read(hid_t file, ingot_domain *domain, ingot_error *error) {
  static const ingot_model_array limit = {.name = "domain_limit", .rows = 1, .highest = INFINITY};
  static const ingot_model_array counts = {
      .name = "alloys_by_element", .rows = INGOT_ELEMENT_COUNT, .highest = INT_MAX};
  INGOT_SCRATCH(scratch);
  ingot_matrix read;
  INGOT_TRY(ingot_model_file_read_numbers(file, limit, &scratch, &read, error));
  domain->limit = *read.values;
  INGOT_TRY(ingot_model_file_read_numbers(file, counts, &scratch, &read, error));
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++) domain->alloy_counts[z] = (int)read.values[z];
  return INGOT_OK;
}

static ingot_status scaled_copy(ingot_matrix inputs, ingot_scaling scaling, ingot_arena *arena,
                                ingot_matrix *copy, ingot_error *error) {
  INGOT_TRY(ingot_matrix_copy(inputs, arena, copy, error));
  ingot_scaling_apply(scaling, *copy);
  return INGOT_OK;
}

ingot_status ingot_neighbours_create(ingot_matrix inputs, ingot_scaling scaling, ingot_arena *arena,
                                     ingot_neighbours *neighbours, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_matrix points;
  *neighbours =
      (ingot_neighbours){.scaling = scaling, .count = inputs.rows, .input_count = inputs.columns};
  INGOT_TRY(scaled_copy(inputs, scaling, &scratch, &points, error));
  INGOT_ALLOCATE(arena, neighbours->points, points.rows * points.columns);
  for (size_t i = 0; i < points.rows * points.columns; i++)
    neighbours->points[i] = (float)points.values[i];
  return INGOT_OK;
}

enum { COMPONENTS = 15, REDUCED = COMPONENTS + 1 };

/* `units` is a tile of the axes' network with room for one more output, and has scaled points as
 * its inputs. Returns their reduced coordinates, as a tile. */
static float *reduce_tile(const ingot_neighbours *neighbours, ingot_simd path, float *units) {
  float *reduced = units + neighbours->input_count * INGOT_TILE;
  float rest[INGOT_TILE] = {0};
  INGOT_SIMD_SELECT(ingot_network_forward, path)(&neighbours->axes, units);
  for (const float *input = units; input < reduced; input += INGOT_TILE)
    for (int lane = 0; lane < INGOT_TILE; lane++) rest[lane] += input[lane] * input[lane];
  for (size_t k = 0; k < COMPONENTS; k++)
    for (int lane = 0; lane < INGOT_TILE; lane++)
      rest[lane] -= reduced[k * INGOT_TILE + lane] * reduced[k * INGOT_TILE + lane];
  for (size_t lane = 0; lane < INGOT_TILE; lane++)
    reduced[(size_t)COMPONENTS * INGOT_TILE + lane] = rest[lane] > 0 ? sqrtf(rest[lane]) : 0;
  return reduced;
}

/* Tables list the tests of one alloy together. */
static bool is_repeat(const ingot_neighbours *neighbours, size_t row) {
  const size_t width = neighbours->input_count;
  const float *point = neighbours->points + row * width;
  bool same = row > 0;
  for (size_t j = 0; j < width && same; j++) same = point[j] == (point - width)[j];
  return same;
}

ingot_status ingot_neighbours_reduce(ingot_neighbours *neighbours, ingot_arena *arena,
                                     ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t width = neighbours->input_count;
  if (width <= REDUCED) return INGOT_OK;
  ingot_matrix points;
  ingot_components components;
  INGOT_TRY(ingot_matrix_create(&scratch, neighbours->count, width, &points, error));
  for (size_t i = 0; i < points.rows * width; i++) points.values[i] = neighbours->points[i];
  INGOT_TRY(ingot_components_find(points, COMPONENTS, &scratch, &components, error));
  ingot_network *axes = &neighbours->axes;
  *axes = (ingot_network){
      .layer_count = 1, .widths = {(int)width, COMPONENTS}, .activations = {INGOT_LINEAR}};
  INGOT_ALLOCATE(arena, axes->parameters, ingot_network_parameter_count(axes));
  for (size_t i = 0; i < COMPONENTS * width; i++)
    axes->parameters[i] = (float)components.axes.values[i];

  float *units;
  INGOT_ALLOCATE(&scratch, units, (width + REDUCED) * INGOT_TILE);
  INGOT_ALLOCATE(arena, neighbours->reduced, points.rows * (REDUCED + 1));
  for (size_t first = 0; first < points.rows; first += INGOT_TILE) {
    const size_t count = ingot_tile_pack(points, first, units);
    const float *tile = reduce_tile(neighbours, ingot_simd_best(), units);
    for (size_t lane = 0; lane < count; lane++) {
      if (is_repeat(neighbours, first + lane)) continue;
      float *known = neighbours->reduced + neighbours->reduced_count++ * (REDUCED + 1);
      for (size_t k = 0; k < REDUCED; k++) {
        known[k] = -2 * tile[k * INGOT_TILE + lane];
        known[REDUCED] += known[k] * known[k] / 4;
      }
    }
  }
  return INGOT_OK;
}

static ingot_status reduced_distances(const ingot_neighbours *neighbours, ingot_simd path,
                                      ingot_matrix inputs, double *distances, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_scaling scaling = neighbours->scaling;
  float *units;
  INGOT_ALLOCATE(&scratch, units, (inputs.columns + REDUCED) * INGOT_TILE);
  for (size_t first = 0; first < inputs.rows; first += INGOT_TILE) {
    const size_t count = ingot_tile_pack(inputs, first, units);
    for (size_t j = 0; j < inputs.columns; j++) {
      const float offset = (float)scaling.offsets[j];
      const float factor = (float)(1 / scaling.scales[j]);
      float *input = units + j * INGOT_TILE;
      for (int lane = 0; lane < INGOT_TILE; lane++) input[lane] = (input[lane] - offset) * factor;
    }
    float squares[INGOT_TILE];
    ingot_nearest_kernel *search = INGOT_SIMD_SELECT(ingot_nearest_squares_expanded, path);
    search(neighbours->reduced_count, REDUCED, neighbours->reduced,
           reduce_tile(neighbours, path, units), squares);
    for (size_t lane = 0; lane < count; lane++)
      distances[first + lane] = sqrtf(fabsf(squares[lane]));
  }
  return INGOT_OK;
}

ingot_status ingot_neighbours_distances(const ingot_neighbours *neighbours, ingot_simd path,
                                        ingot_matrix inputs, double *distances,
                                        ingot_error *error) {
  if (neighbours->reduced) return reduced_distances(neighbours, path, inputs, distances, error);
  INGOT_SCRATCH(scratch);
  ingot_matrix points;
  INGOT_TRY(scaled_copy(inputs, neighbours->scaling, &scratch, &points, error));
  return ingot_nearest_distances(path, neighbours->count, neighbours->points, points, distances,
                                 error);
}

ingot_status ingot_neighbours_ranges(const ingot_neighbours *neighbours, ingot_arena *arena,
                                     ingot_scaling *ranges, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t width = neighbours->input_count;
  const ingot_scaling scaling = neighbours->scaling;
  ingot_matrix points;
  INGOT_TRY(ingot_matrix_create(&scratch, neighbours->count, width, &points, error));
  for (size_t i = 0; i < points.rows * width; i++)
    points.values[i] =
        scaling.offsets[i % width] + scaling.scales[i % width] * neighbours->points[i];
  return ingot_scaling_fit(points, INGOT_MIN_MAX, arena, ranges, error);
}

ingot_status ingot_neighbours_write(const ingot_neighbours *neighbours, hid_t file,
                                    ingot_error *error) {
  const size_t width = neighbours->input_count;
  const ingot_scaling scaling = neighbours->scaling;
  INGOT_TRY(ingot_model_file_write_numbers(file, "domain_offsets", width, scaling.offsets, error));
  INGOT_TRY(ingot_model_file_write_numbers(file, "domain_scales", width, scaling.scales, error));
  return ingot_h5_write_array(file, "domain_points", H5T_NATIVE_FLOAT, 2,
                              (hsize_t[]){neighbours->count, width}, neighbours->points, error);
}

ingot_status ingot_neighbours_read(hid_t file, size_t input_count, ingot_arena *arena,
                                   ingot_neighbours *neighbours, ingot_error *error) {
  const ingot_model_array offsets = {.name = "domain_offsets", .rows = input_count};
  const ingot_model_array scales = {
      .name = "domain_scales", .rows = input_count, .lowest = 1e-30, .highest = INFINITY};
  const ingot_model_array points = {.name = "domain_points", .columns = input_count};
  ingot_matrix read;
  INGOT_TRY(ingot_model_file_read_numbers(file, offsets, arena, &read, error));
  neighbours->scaling.offsets = read.values;
  INGOT_TRY(ingot_model_file_read_numbers(file, scales, arena, &read, error));
  neighbours->scaling.scales = read.values;
  neighbours->input_count = input_count;
  return ingot_model_file_read_floats(file, points, arena, &neighbours->count, &neighbours->points,
                                      error);
}
