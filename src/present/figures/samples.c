#include "present/figures/samples.h"
#include "base/column.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_ROWS = 16384, MOST_TERNARY_DIVISIONS = 500, MOST_PATH_ROWS = 100000 };
enum { VALUE, LOW, HIGH, IN_DOMAIN, SERIES, X, Y, STATUS, ROLE_COUNT };

typedef struct {
  ingot_figure *figure;
  const ingot_quantity *quantity;
  ingot_samples_legend *legend;
  ingot_table rows;
  int columns[ROLE_COUNT]; /* of `rows`; -1 for none */
} reader;

static void release_reader(reader *in) {
  ingot_table_free(&in->rows);
}

static ingot_status select_columns(reader *in, ingot_error *error) {
  const ingot_figure *figure = in->figure;
  const ingot_quantity *quantity = in->quantity;
  const bool ternary = ingot_figure_space_is(figure, "ternary");
  const bool shared = ternary || ingot_figure_space_is(figure, "path");
  const ingot_column *wanted[ROLE_COUNT] = {quantity->value,  quantity->low,
                                            quantity->high,   quantity->in_domain,
                                            quantity->series, quantity->abscissa};
  const char *names[ROLE_COUNT] = {[X] = shared ? "share_2" : NULL,
                                   [Y] = ternary ? "share_3" : NULL,
                                   [STATUS] =
                                       ingot_result_failed_count(figure->result) ? "status" : NULL};
  for (int role = 0; role < ROLE_COUNT; role++) {
    const char *name = wanted[role] ? wanted[role]->name : names[role];
    if (name && ingot_table_find(&in->rows, name) < 0)
      INGOT_TRY(ingot_result_select(figure->result, name, &in->rows, error));
    in->columns[role] = name ? ingot_table_find(&in->rows, name) : -1;
  }
  return INGOT_OK;
}

static bool is_text(const reader *in, int role) {
  return in->columns[role] >= 0 && in->rows.columns[in->columns[role]].type == INGOT_TEXT;
}

static double number_at(const reader *in, int role, size_t row) {
  if (in->columns[role] < 0 || is_text(in, role)) return NAN;
  return ingot_table_numbers(&in->rows, in->columns[role])[row];
}

/* Finds `name` in a list, or adds it. The index is `room` if the list is full. */
static ingot_status intern(reader *in, const char *name, const char **list, size_t *count,
                           size_t room, size_t *index, ingot_error *error) {
  for (*index = 0; *index < *count; ++*index)
    if (!strcmp(list[*index], name)) return INGOT_OK;
  if (*count == room) return INGOT_OK;
  return ingot_arena_print(&in->figure->arena, &list[(*count)++], error, "%s", name);
}

static ingot_status read_series(reader *in, size_t row, size_t *series, ingot_error *error) {
  const ingot_column *column = in->quantity->series;
  if (!column) return INGOT_OK;
  char number[128];
  const char *name = number;
  if (is_text(in, SERIES))
    name = ingot_table_text(&in->rows, in->columns[SERIES], row);
  else if (*ingot_column_shown_unit(column))
    snprintf(number, sizeof number, "%.9g %s", number_at(in, SERIES, row), column->unit);
  else
    snprintf(number, sizeof number, "%s = %.9g", column->name, number_at(in, SERIES, row));
  return intern(in, name, in->legend->series, &in->legend->series_count, INGOT_MAX_SERIES, series,
                error);
}

static ingot_status read_category(reader *in, size_t row, double *value, ingot_error *error) {
  ingot_samples_legend *legend = in->legend;
  const char *name = ingot_table_text(&in->rows, in->columns[VALUE], row);
  if (!*name) return INGOT_OK;
  const char *const *wanted = in->quantity->categories;
  while (wanted && wanted[1] && strcmp(*wanted, name) != 0) wanted++;
  if (wanted) name = *wanted;
  if (!legend->categories)
    INGOT_ALLOCATE(&in->figure->arena, legend->categories, INGOT_MAX_CATEGORIES);
  size_t index;
  INGOT_TRY(intern(in, name, legend->categories, &legend->category_count, INGOT_MAX_CATEGORIES,
                   &index, error));
  INGOT_REQUIRE(index < INGOT_MAX_CATEGORIES, INGOT_BAD_INPUT,
                "the column %s holds more than %d different texts, too many to tell apart",
                in->quantity->value->name, INGOT_MAX_CATEGORIES);
  *value = (double)index;
  return INGOT_OK;
}

ingot_status ingot_samples_scan(ingot_figure *figure, const ingot_quantity *quantity,
                                ingot_samples_legend *legend, ingot_sample_visitor visit,
                                void *context, ingot_error *error) {
  INGOT_SCOPED(release_reader)
  reader in = {.figure = figure, .quantity = quantity, .legend = legend};
  INGOT_TRY(select_columns(&in, error));
  const uint64_t total = ingot_result_row_count(figure->result);
  bool overflows = false;
  for (uint64_t first = 0; first < total; first += CHUNK_ROWS) {
    const size_t count = total - first < CHUNK_ROWS ? total - first : CHUNK_ROWS;
    INGOT_TRY(ingot_result_read(figure->result, first, count, &in.rows, error));
    for (size_t row = 0; row < count; row++) {
      if (is_text(&in, STATUS) &&
          strcmp(ingot_table_text(&in.rows, in.columns[STATUS], row), "ok") != 0)
        continue;
      ingot_sample sample = {.row = first + row,
                             .x = number_at(&in, X, row),
                             .y = number_at(&in, Y, row),
                             .value = number_at(&in, VALUE, row),
                             .low = number_at(&in, LOW, row),
                             .high = number_at(&in, HIGH, row),
                             .outside = number_at(&in, IN_DOMAIN, row) == 0};
      INGOT_TRY(read_series(&in, row, &sample.series, error));
      overflows |= sample.series == INGOT_MAX_SERIES;
      if (sample.series == INGOT_MAX_SERIES) continue;
      if (is_text(&in, VALUE)) INGOT_TRY(read_category(&in, row, &sample.value, error));
      INGOT_TRY(visit(&sample, context, error));
    }
  }
  if (!legend->series_count) legend->series_count = 1;
  if (!overflows) return INGOT_OK;
  return ingot_figure_remark(figure, error, "Only the first %d values of %s are drawn",
                             INGOT_MAX_SERIES, quantity->series->name);
}

typedef struct {
  ingot_buffer samples[INGOT_MAX_SERIES];
  bool ternary;
  double step, stride;
} collection;

static void release_collection(collection *kept) {
  for (size_t k = 0; k < INGOT_MAX_SERIES; k++) ingot_buffer_free(&kept->samples[k]);
}

static bool survives_thinning(const collection *kept, double share) {
  return kept->stride == 1 || fmod(floor(share / kept->step + 0.01), kept->stride) == 0;
}

static ingot_status keep(const ingot_sample *sample, void *context, ingot_error *error) {
  collection *kept = context;
  if (!survives_thinning(kept, sample->x) || (kept->ternary && !survives_thinning(kept, sample->y)))
    return INGOT_OK;
  ingot_buffer *samples = &kept->samples[sample->series];
  if (!kept->ternary && samples->size) {
    const ingot_sample *last = (const ingot_sample *)(samples->data + samples->size) - 1;
    const ingot_sample gap = {.x = NAN, .y = NAN, .value = NAN, .low = NAN, .high = NAN};
    if (fabs(sample->x - last->x) > 1.5 * kept->step * kept->stride)
      INGOT_TRY(ingot_buffer_append(samples, &gap, sizeof gap, error));
  }
  return ingot_buffer_append(samples, sample, sizeof *sample, error);
}

/* A stride that divides the edge keeps the points of all three edges. */
static double ternary_stride(double step) {
  const double divisions = round(1 / step);
  const double least = ceil(divisions / MOST_TERNARY_DIVISIONS);
  for (int more = 0; more <= 2 * least && more < 1000; more++)
    if (fmod(divisions, least + more) == 0) return least + more;
  return least;
}

static ingot_status unpack(const ingot_buffer *kept, ingot_arena *arena, ingot_series *series,
                           ingot_error *error) {
  const ingot_sample *samples = (const ingot_sample *)kept->data;
  const size_t count = kept->size / sizeof *samples;
  double *all;
  INGOT_ALLOCATE(arena, all, 6 * count);
  *series = (ingot_series){.count = count,
                           .x = all,
                           .y = all + count,
                           .value = all + 2 * count,
                           .low = all + 3 * count,
                           .high = all + 4 * count,
                           .outside = all + 5 * count};
  for (size_t i = 0; i < count; i++) {
    series->x[i] = samples[i].x;
    series->y[i] = samples[i].y;
    series->value[i] = samples[i].value;
    series->outside[i] = samples[i].outside;
    series->low[i] = samples[i].low;
    series->high[i] = samples[i].high;
    series->any_outside |= samples[i].outside != 0;
  }
  return INGOT_OK;
}

ingot_status ingot_samples_gather(ingot_figure *figure, const ingot_quantity *quantity,
                                  ingot_samples_legend *legend,
                                  ingot_series series[INGOT_MAX_SERIES], double *step,
                                  ingot_error *error) {
  INGOT_SCOPED(release_collection)
  collection kept = {.ternary = ingot_figure_space_is(figure, "ternary")};
  INGOT_TRY(ingot_figure_step(figure, &kept.step, error));
  const double rows = (double)ingot_result_row_count(figure->result);
  kept.stride = kept.ternary ? ternary_stride(kept.step) : fmax(ceil(rows / MOST_PATH_ROWS), 1);
  *step = kept.step * kept.stride;
  if (kept.stride > 1)
    INGOT_TRY(ingot_figure_remark(figure, error, "Drawn at a step of %g at.%%", 100 * *step));
  INGOT_TRY(ingot_samples_scan(figure, quantity, legend, keep, &kept, error));
  for (size_t k = 0; k < legend->series_count; k++)
    INGOT_TRY(unpack(&kept.samples[k], &figure->arena, &series[k], error));
  return INGOT_OK;
}
