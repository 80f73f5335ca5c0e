/* Pictures (docs/guide/plots.md). A figure is described by the plain structs below, which borrow
 * everything that they point to, and is then rendered in one call. Zero is the default everywhere:
 *
 *   const ingot_plot_layer layers[] = {
 *       {INGOT_PLOT_BAND, .count = n, .x = x, .low = low, .high = high, .label = "90% interval"},
 *       {INGOT_PLOT_LINE, .count = n, .x = x, .y = y}};
 *   const ingot_plot_panel panel = {.x.label = "Al (at.%)", .layers = layers, .layer_count = 2};
 *   const ingot_plot plot = {.panels = &panel, .panel_count = 1};
 *   INGOT_TRY(ingot_plot_render(&plot, INGOT_PLOT_PNG, &bytes, error));
 *
 * A value that is not finite, or not positive on a logarithmic axis, is missing: it breaks a line
 * and leaves a gap. Any bytes may be given as text, and text that is too long is fitted. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdbool.h>

/* Lowered or raised text: "E" INGOT_PLOT_SUB("F"). The marks are Unicode noncharacters, so no
 * character that a user types has a meaning. */
#define INGOT_PLOT_SUB(text) "\xef\xb7\x90" text "\xef\xb7\x92"
#define INGOT_PLOT_SUPER(text) "\xef\xb7\x91" text "\xef\xb7\x92"

/* An alloy's name with its amounts lowered. Text that is no formula comes back as it is. */
ingot_status ingot_plot_formula(const char *name, ingot_arena *arena, const char **text,
                                ingot_error *error);

/* The smallest of 1, 2 or 5 times a power of ten that is at least `least`: a width for bins. */
double ingot_plot_round_step(double least);

/* Series have the colours 0, 1, 2 and so on, which colour-blind readers can tell apart. */
enum { INGOT_PLOT_BLACK = -1, INGOT_PLOT_GREY = -2 };

/* The colour of a phase or a class of phases, from its name alone, so that it is the same in every
 * figure: fcc, FCC_A1 and A1_FCC share one. */
int ingot_plot_phase_colour(const char *name);

/* A class of phases as it is written: B2 for the column b2. Any other name comes back as it is. */
const char *ingot_plot_phase_label(const char *name);

/* Beside each kind, the arrays of `count` items that it reads; optional ones are in brackets. */
typedef enum {
  INGOT_PLOT_LINE,       /* x, y */
  INGOT_PLOT_POINTS,     /* x, y, [value: coloured by the panel's scale] */
  INGOT_PLOT_BAND,       /* x, low, high: a pale area */
  INGOT_PLOT_ERROR_BARS, /* x, low, high */
  INGOT_PLOT_STACK,      /* x, y: an area of height y beyond earlier stacks with the same x */
  INGOT_PLOT_BARS,       /* x, y, [low: where each starts; else 0]; `size` wide, centred on x */
  INGOT_PLOT_RULES,      /* x: vertical reference lines, or y: horizontal; neither: y = x */
  INGOT_PLOT_SPANS,      /* low, high: shaded ranges of x */
  INGOT_PLOT_TEXTS,      /* x, y, texts: each beside its point */
  INGOT_PLOT_HEAT_MAP,   /* x[count], y[row_count]: the cells' centres; value[row][count] */

  /* x, y, value: polygons with a missing point after each. A point's value is an index into
   * texts[text_count], the names of phase fields, as in "L + FCC_A1". Each is tinted by its phases,
   * unless `hollow`, and labelled where there is room. A panel has at most one such layer. */
  INGOT_PLOT_FIELDS,

  /* For ternary panels, on the lattice of spacing `size` that holds the points (x, y). */
  INGOT_PLOT_CONTOURS, /* x, y, value: filled contours; blank where points are missing */
  INGOT_PLOT_REGIONS,  /* x, y, value: an index into texts[text_count], which the legend names */
  INGOT_PLOT_MASK      /* x, y, value: hatched where it is not zero */
} ingot_plot_kind;

typedef enum {
  INGOT_PLOT_CIRCLE,
  INGOT_PLOT_SQUARE,
  INGOT_PLOT_TRIANGLE,
  INGOT_PLOT_DIAMOND,
  INGOT_PLOT_STAR,
  INGOT_PLOT_MARKER_COUNT
} ingot_plot_marker;

/* Layers are drawn in order. Those with the same label share one entry of the legend. */
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): ordered for initialisers
  ingot_plot_kind kind;
  const char *label; /* NULL for no entry in the legend */
  size_t count, row_count, text_count;
  const double *x, *y, *low, *high, *value;
  const char *const *texts;
  int colour;
  ingot_plot_marker marker;
  double size;   /* a line's width or a marker's diameter in points; else see the kind */
  bool dashed;   /* lines and rules */
  bool unlisted; /* has no entry in the legend, though it has a label */
  bool hollow;   /* points and fields */
  bool hatched;  /* spans and bars */
  bool sideways; /* x is drawn up the vertical axis, and y, low and high along the horizontal */
} ingot_plot_layer;

typedef struct {
  const char *label;
  double low, high; /* equal: fitted to the data */
  bool log;
  bool reversed;
  bool whole; /* ticks at whole numbers only */
  bool bare;  /* no ticks, for coordinates without a meaning */

  /* Named ticks in place of numbers, at `positions` or, if that is NULL, at 0, 1, 2 and so on. */
  size_t name_count;
  const char *const *names;
  const double *positions;
} ingot_plot_axis;

/* How values become colours. A panel that colours by value gets a colour bar. */
typedef struct {
  const char *label;
  double low, high; /* equal: fitted to the data */
  bool diverging;   /* blue below zero, red above */
} ingot_plot_scale;

typedef struct {
  const char *title;
  const ingot_plot_layer *layers;
  size_t layer_count;
  ingot_plot_axis x, y;
  ingot_plot_scale scale;
  bool equal; /* a square with one range on both axes, as for a parity plot */

  /* With names here the panel is a triangle: lower left, lower right, top. Then x and y are the
   * fractions of the second and the third; fields, lines, points and texts can be drawn too. */
  const char *corners[3];
  const char *corner_unit; /* of the percentages along the edges; NULL for "at.%" */

  double width, height; /* of the frame, in points; the figure grows to hold the labels */
} ingot_plot_panel;

#define INGOT_PLOT_POINTS_PER_CM (72 / 2.54)

enum { INGOT_PLOT_MAX_PANELS = 36, INGOT_PLOT_MAX_DIVISIONS = 2000 /* of a ternary's edge */ };

typedef struct {
  const char *title;
  const char *caption; /* small, at the foot; wrapped, and at each '\n' */
  const ingot_plot_panel *panels;
  size_t panel_count;
  size_t columns; /* of panels; 0 chooses */

  /* Of the page, in points; type keeps its size and the frames give way. With 0 the page is as the
   * panels need it, but no wider than two columns of a journal. */
  double width, height;
} ingot_plot;

typedef enum { INGOT_PLOT_PNG, INGOT_PLOT_SVG, INGOT_PLOT_PDF } ingot_plot_format;

/* The format that a file's extension names, in any letter case. */
ingot_status ingot_plot_format_of(const char *path, ingot_plot_format *format, ingot_error *error);

/* Appends the picture's file to `bytes`. */
ingot_status ingot_plot_render(const ingot_plot *plot, ingot_plot_format format,
                               ingot_buffer *bytes, ingot_error *error);
