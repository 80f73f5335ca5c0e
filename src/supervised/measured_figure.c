#include "supervised/measured_figure.h"

#include "chem/formula.h"
#include "present/figures/plane.h"
#include "present/figures/samples.h"

#include <math.h>
#include <string.h>

static const double marker_size = 7;

ingot_status ingot_measured_points(ingot_figure *figure, ingot_measured_point **points,
                                   size_t *count, ingot_error *error) {
  const char *note = ingot_result_note(figure->result, INGOT_MEASURED_POINTS_NOTE);
  return ingot_measured_points_read(note, &figure->arena, points, count, error);
}

/* The temperature of each series, from the first point's rows; one NaN if there is no such column.
 */
static ingot_status read_temperatures(const ingot_figure *figure, double *temperatures,
                                      size_t *count, ingot_error *error) {
  const uint64_t rows = ingot_result_row_count(figure->result);
  const size_t read = rows < INGOT_MAX_SERIES ? rows : INGOT_MAX_SERIES;
  *count = 1;
  temperatures[0] = NAN;
  if (!ingot_figure_column(figure, "temperature_k")) return INGOT_OK;
  INGOT_TRY(ingot_result_numbers(figure->result, "temperature_k", 0, read, temperatures, error));
  size_t first = 0;
  if (!isnan(temperatures[0])) *count = ingot_figure_series_length(temperatures, read, &first);
  return INGOT_OK;
}

/* The points of one series. On a map they are coloured by the map's own scale. */
static ingot_status make_layer(ingot_figure *figure, const ingot_figure_plane *p,
                               const ingot_measured_point *points, size_t count,
                               double temperature_k, ingot_plot_layer *layer, ingot_error *error) {
  double *x;
  double *y;
  double *values;
  INGOT_ALLOCATE(&figure->arena, x, count);
  INGOT_ALLOCATE(&figure->arena, y, count);
  INGOT_ALLOCATE(&figure->arena, values, count);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (fabs(points[i].temperature_k - temperature_k) > INGOT_ROOM_TOLERANCE_K) continue;
    if (!ingot_figure_plane_place(p, &points[i].alloy, &x[kept], &y[kept])) continue;
    x[kept] *= p->is_path ? 100 : 1;
    values[kept++] = points[i].value;
  }
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                              .label = INGOT_MEASURED_LABEL,
                              .count = kept,
                              .x = x,
                              .y = p->is_path ? values : y,
                              .value = p->is_path ? NULL : values,
                              .colour = INGOT_PLOT_BLACK,
                              .marker = INGOT_PLOT_DIAMOND,
                              .size = marker_size};
  return INGOT_OK;
}

ingot_status ingot_measured_mark(ingot_figure *figure, ingot_error *error) {
  ingot_plot_panel *panels = ingot_figure_panels(figure);
  const size_t panel_count = ingot_figure_panel_count(figure);
  ingot_measured_point *points;
  size_t count;
  INGOT_TRY(ingot_measured_points(figure, &points, &count, error));
  if (count == 0 || panel_count == 0) return INGOT_OK;
  ingot_figure_plane p;
  double temperatures[INGOT_MAX_SERIES];
  size_t series_count;
  size_t drawn = 0;
  INGOT_TRY(ingot_figure_plane_read(figure, &p, error));
  INGOT_TRY(read_temperatures(figure, temperatures, &series_count, error));
  for (size_t k = 0; k < series_count && (p.is_path || k < panel_count); k++) {
    ingot_plot_layer layer;
    INGOT_TRY(make_layer(figure, &p, points, count, temperatures[k], &layer, error));
    if (layer.count == 0) continue;
    drawn += layer.count;
    ingot_plot_panel *panel = &panels[p.is_path ? 0 : k];
    if (!p.is_path) { /* a rim, so that it shows where it agrees with the map */
      ingot_plot_layer rim = layer;
      rim.value = NULL;
      rim.size = marker_size + 2;
      INGOT_TRY(ingot_figure_add_layer(figure, panel, rim, error));
      layer.label = NULL;
    } else if (series_count > 1) {
      layer.colour = (int)k;
      layer.label = NULL;
    }
    INGOT_TRY(ingot_figure_add_layer(figure, panel, layer, error));
  }
  return ingot_figure_remark(
      figure, error, "Corrected by %zu measurements; the diamonds are those that lie here (%zu)",
      count, drawn);
}

ingot_status ingot_measured_draw(ingot_figure *figure, ingot_error *error) {
  if (!ingot_result_note(figure->result, INGOT_MEASURED_POINTS_NOTE)) return INGOT_OK;
  if (!ingot_figure_component_count(figure)) return INGOT_OK;
  ingot_quantity quantity;
  INGOT_TRY(ingot_figure_quantity(figure, NULL, &quantity, error));
  INGOT_TRY(ingot_figure_generic(figure, &quantity, error));
  return ingot_measured_mark(figure, error);
}
