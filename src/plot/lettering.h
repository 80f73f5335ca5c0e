/* Drawing text of any bytes, with the marks of plot.h for lowered and raised parts. */
#pragma once

#include <cairo.h>
#include <stdbool.h>

/* Font sizes in points. */
#define INGOT_PLOT_FONT_SMALL 7.0
#define INGOT_PLOT_FONT_TICK 8.0
#define INGOT_PLOT_FONT_LABEL 9.0

typedef struct {
  double size;
  double limit;         /* wider text shrinks a little and then loses its middle; 0 for none */
  double along, across; /* the anchor: 0, 0 is the text's top left and 1, 1 its bottom right */
  double angle;         /* anticlockwise, in degrees */
  bool bold;
  bool breaks; /* text beyond the limit takes two lines, about the place of one */
  bool halo;   /* a white rim, for text on top of data */
} ingot_plot_lettering;

/* NULL is empty text. */
double ingot_plot_lettering_width(cairo_t *cr, const char *text, ingot_plot_lettering style);
void ingot_plot_lettering_draw(cairo_t *cr, const char *text, double x, double y,
                               ingot_plot_lettering style);

/* Wraps at `style.limit` and returns the height; draws only if `draw` is set. */
double ingot_plot_lettering_paragraph(cairo_t *cr, const char *text, double x, double y,
                                      ingot_plot_lettering style, bool draw);
