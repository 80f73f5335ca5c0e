/* A panel being laid out and drawn. Lengths are in points, from the top left of the panel's frame,
 * with y downwards. */
#pragma once

#include "plot/colour.h"
#include "plot/lettering.h"
#include "plot/ruler.h"

#define INGOT_PLOT_PIXELS_PER_POINT (300.0 / 72)
#define INGOT_PLOT_FRAME_LINE 0.6
#define INGOT_PLOT_TICK_LENGTH 3.0

typedef struct {
  double x, y;
} ingot_plot_point;

typedef struct {
  double left, right, top, bottom;
} ingot_plot_margins;

typedef struct {
  bool shown, flat;
  ingot_plot_ruler ruler;
  int bands; /* of equal width; 0 for continuous colours */
  double left;
} ingot_plot_colour_bar;

typedef struct {
  const char *label;
  bool has_swatch; /* else its key shows the layers with this label */
  ingot_plot_colour swatch;
  ingot_plot_point place;
} ingot_plot_legend_entry;

enum { INGOT_PLOT_LABEL_LINES = 4 };

typedef struct {
  const char *name;
  int number; /* that stands for the name; 0 if the name itself fits */
  int line_count;
  const char *lines[INGOT_PLOT_LABEL_LINES];
  double width;
  ingot_plot_point place;
} ingot_plot_field_label;

typedef struct {
  const ingot_plot_panel *panel;
  cairo_t *cr;
  ingot_arena *arena;
  double width, height;
  double page_width;     /* 0 if it is free */
  ingot_plot_point room; /* its share of a page of fixed size, or 0 each way */
  ingot_plot_margins margins;
  ingot_plot_ruler x, y;
  bool slanted_names; /* on the x axis */
  ingot_plot_colour_bar bar;
  size_t label_count;
  ingot_plot_field_label *labels;
  size_t entry_count;
  ingot_plot_legend_entry *entries;
  const double **floors; /* [layer]: for a stack, [2][count], where it starts above and below 0 */
} ingot_plot_view;

static inline bool ingot_plot_view_is_ternary(const ingot_plot_view *view) {
  return view->panel->corners[0] != NULL;
}

static inline bool ingot_plot_point_exists(ingot_plot_point point) {
  return !isnan(point.x + point.y);
}

/* Where data goes; NaN if it is missing. */
ingot_plot_point ingot_plot_view_place(const ingot_plot_view *view, double x, double y);

/* Each `arrange` widens the margins by what its part needs. */
ingot_status ingot_plot_chart_arrange(ingot_plot_view *view, ingot_error *error);
ingot_status ingot_plot_chart_draw(const ingot_plot_view *view, ingot_error *error);

/* A label centred on the frame. A longer one reaches into the left margin, but for `indent`. */
void ingot_plot_chart_draw_across(const ingot_plot_view *view, const char *text, double y,
                                  double indent);

void ingot_plot_ternary_arrange(ingot_plot_view *view);
ingot_status ingot_plot_ternary_draw(const ingot_plot_view *view, ingot_error *error);

ingot_status ingot_plot_colour_bar_arrange(ingot_plot_view *view, ingot_error *error);
void ingot_plot_colour_bar_draw(const ingot_plot_view *view);
ingot_plot_colour ingot_plot_colour_bar_colour(const ingot_plot_view *view, double value);

/* The lowest value of one of the bar's bands, and its colour. */
double ingot_plot_colour_bar_band(const ingot_plot_view *view, int band, ingot_plot_colour *colour);

ingot_status ingot_plot_fields_arrange(ingot_plot_view *view, ingot_error *error);
void ingot_plot_fields_fill(const ingot_plot_view *view, const ingot_plot_layer *layer);
void ingot_plot_fields_draw_labels(const ingot_plot_view *view);

ingot_status ingot_plot_legend_arrange(ingot_plot_view *view, ingot_error *error);
void ingot_plot_legend_draw(const ingot_plot_view *view);

/* With more regions than colours that are easily told apart, each gets a number too. */
static inline bool ingot_plot_regions_are_numbered(const ingot_plot_layer *layer) {
  return layer->text_count > 7;
}

/* Draws a layer of any kind but those on a ternary lattice. */
ingot_status ingot_plot_marks_draw(const ingot_plot_view *view, size_t index, ingot_error *error);

/* Paints the current path as the layer's line or area. */
void ingot_plot_marks_stroke(cairo_t *cr, const ingot_plot_layer *layer);
void ingot_plot_marks_fill(cairo_t *cr, const ingot_plot_layer *layer);
void ingot_plot_marks_marker(cairo_t *cr, const ingot_plot_layer *layer, ingot_plot_point place,
                             double diameter, ingot_plot_colour colour);

/* Layers with too many parts for shapes become one image, in every format. */
ingot_status ingot_plot_raster_points(const ingot_plot_view *view, const ingot_plot_layer *layer,
                                      double diameter, ingot_error *error);
ingot_status ingot_plot_raster_heat_map(const ingot_plot_view *view, const ingot_plot_layer *layer,
                                        ingot_error *error);

/* The edge between cells `edge` - 1 and `edge` of a heat map. */
double ingot_plot_raster_cell_edge(const double *centres, size_t count, size_t edge);

ingot_status ingot_plot_png_write(cairo_surface_t *image, ingot_buffer *bytes, ingot_error *error);
