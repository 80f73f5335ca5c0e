/* A triangular panel. Each edge is the axis of the corner that it runs towards, anticlockwise. Its
 * ticks continue the lines on which that component is constant. */
#include "plot/lattice.h"
#include "plot/view.h"

#include <stdio.h>

enum { AXIS_DIVISIONS = 10, LONGEST_SHORTCUT = 24 };
static const double label_distance = 30;
static const double tick_length = 4.5;
static const double outline_tolerance = 0.03;
static const ingot_plot_lettering corner_style = {
    .size = INGOT_PLOT_FONT_LABEL, .limit = 64, .along = 0.5, .across = 0.5, .bold = true};

void ingot_plot_ternary_arrange(ingot_plot_view *view) {
  const char *const *names = view->panel->corners;
  view->margins = (ingot_plot_margins){
      .left = fmax(14, ingot_plot_lettering_width(view->cr, names[0], corner_style) / 2),
      .right = fmax(14, ingot_plot_lettering_width(view->cr, names[1], corner_style) / 2),
      .top = 27,
      .bottom = label_distance + 7};
}

/* Whether the points between `first` and `last` lie too near the chord to matter. */
static bool is_shortcut(const ingot_plot_view *view, const ingot_plot_outline_point *first,
                        const ingot_plot_outline_point *last) {
  const ingot_plot_point a = ingot_plot_view_place(view, first->x, first->y);
  const ingot_plot_point b = ingot_plot_view_place(view, last->x, last->y);
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double square = fmax(dx * dx + dy * dy, 1e-30);
  for (const ingot_plot_outline_point *point = first + 1; point < last; point++) {
    const ingot_plot_point at = ingot_plot_view_place(view, point->x, point->y);
    const double along = fmin(fmax(((at.x - a.x) * dx + (at.y - a.y) * dy) / square, 0), 1);
    if (hypot(at.x - a.x - along * dx, at.y - a.y - along * dy) > outline_tolerance) return false;
  }
  return true;
}

static ingot_status trace(const ingot_plot_view *view, const ingot_plot_lattice *lattice,
                          double level, bool stepped, ingot_error *error) {
  INGOT_BUFFER(outline);
  INGOT_TRY(ingot_plot_lattice_outline(lattice, level, stepped, &outline, error));
  const ingot_plot_outline_point *points = (const ingot_plot_outline_point *)outline.data;
  const size_t count = outline.size / sizeof *points;
  for (size_t i = 0, kept = 0; i < count; i++) {
    const bool ends_loop = i + 1 == count || points[i + 1].starts_loop;
    if (points[i].starts_loop)
      cairo_new_sub_path(view->cr);
    else if (!ends_loop && i - kept < LONGEST_SHORTCUT &&
             is_shortcut(view, &points[kept], &points[i + 1]))
      continue;
    kept = i;
    const ingot_plot_point at = ingot_plot_view_place(view, points[i].x, points[i].y);
    cairo_line_to(view->cr, at.x, at.y);
    if (ends_loop) cairo_close_path(view->cr);
  }
  return INGOT_OK;
}

static ingot_plot_point place_node(const ingot_plot_view *view, const ingot_plot_lattice *lattice,
                                   int node) {
  double x, y;
  ingot_plot_lattice_position(lattice, node, &x, &y);
  return ingot_plot_view_place(view, x, y);
}

/* A point with too few neighbours to span a triangle is still a result: it gets a dot. */
static void draw_lone_points(const ingot_plot_view *view, const ingot_plot_layer *layer,
                             const ingot_plot_lattice *lattice) {
  const double radius = fmin(fmax(0.5 * lattice->step * view->width, 0.8), 2.5);
  for (int node = 0; node < lattice->side * lattice->side; node++) {
    if (!ingot_plot_lattice_is_alone(lattice, node)) continue;
    const double value = lattice->values[node];
    if (layer->kind == INGOT_PLOT_MASK && value < 0.5) continue;
    const ingot_plot_point at = place_node(view, lattice, node);
    cairo_arc(view->cr, at.x, at.y, radius, 0, 2 * M_PI);
    if (layer->kind == INGOT_PLOT_MASK) {
      ingot_plot_marks_fill(view->cr, layer);
      continue;
    }
    ingot_plot_colour_use(view->cr, layer->kind == INGOT_PLOT_CONTOURS
                                        ? ingot_plot_colour_bar_colour(view, value)
                                        : ingot_plot_colour_of_region((int)value));
    cairo_fill(view->cr);
  }
}

/* Each band's polygon holds all higher bands too, and they are painted over it. So no two polygons
 * merely touch, and no viewer can show a seam. */
static ingot_status draw_contours(const ingot_plot_view *view, const ingot_plot_lattice *lattice,
                                  ingot_error *error) {
  for (int band = 0; band < view->bar.bands; band++) {
    ingot_plot_colour colour;
    const double level = ingot_plot_colour_bar_band(view, band, &colour);
    INGOT_TRY(trace(view, lattice, band ? level : -INFINITY, false, error));
    ingot_plot_colour_use(view->cr, colour);
    cairo_fill(view->cr);
  }
  return INGOT_OK;
}

static ingot_status draw_regions(const ingot_plot_view *view, const ingot_plot_layer *layer,
                                 const ingot_plot_lattice *lattice, ingot_error *error) {
  cairo_t *cr = view->cr;
  for (size_t region = 0; region < layer->text_count; region++) {
    INGOT_TRY(trace(view, lattice, (double)region, true, error));
    ingot_plot_colour_use(cr, ingot_plot_colour_of_region((int)region));
    cairo_fill_preserve(cr);
    ingot_plot_colour_use(cr, ingot_plot_colour_grey(0.2));
    cairo_set_line_width(cr, 0.4);
    cairo_stroke(cr);
  }
  if (!ingot_plot_regions_are_numbered(layer)) return INGOT_OK;
  int *hearts;
  INGOT_ALLOCATE(view->arena, hearts, layer->text_count);
  INGOT_TRY(ingot_plot_lattice_find_hearts(lattice, layer->text_count, hearts, error));
  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
  for (size_t region = 0; region < layer->text_count; region++) {
    if (hearts[region] < 0) continue;
    char number[24];
    snprintf(number, sizeof number, "%zu", region + 1);
    const ingot_plot_point at = place_node(view, lattice, hearts[region]);
    ingot_plot_lettering_draw(
        cr, number, at.x, at.y,
        (ingot_plot_lettering){.size = 6, .limit = 0, .along = 0.5, .across = 0.5, .halo = true});
  }
  return INGOT_OK;
}

static ingot_status draw_field(const ingot_plot_view *view, const ingot_plot_layer *layer,
                               ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_plot_lattice lattice;
  INGOT_TRY(ingot_plot_lattice_make(layer, &scratch, &lattice, error));
  for (int node = 0; node < lattice.side * lattice.side; node++) {
    double *value = &lattice.values[node];
    if (layer->kind == INGOT_PLOT_MASK && !isnan(*value)) *value = *value != 0;
    if (layer->kind == INGOT_PLOT_REGIONS && !(*value >= 0 && *value < (double)layer->text_count))
      *value = NAN;
  }
  if (layer->kind == INGOT_PLOT_CONTOURS) {
    INGOT_TRY(draw_contours(view, &lattice, error));
  } else if (layer->kind == INGOT_PLOT_REGIONS) {
    INGOT_TRY(draw_regions(view, layer, &lattice, error));
  } else {
    INGOT_TRY(ingot_plot_lattice_soften(&lattice, error));
    INGOT_TRY(trace(view, &lattice, 0.5, false, error));
    ingot_plot_marks_fill(view->cr, layer);
  }
  draw_lone_points(view, layer, &lattice);
  return INGOT_OK;
}

/* The point `share` of the way from one corner to another. */
static ingot_plot_point between(const ingot_plot_view *view, int from, int to, double share) {
  double fractions[3] = {0};
  fractions[from % 3] = 1 - share;
  fractions[to % 3] = share;
  return ingot_plot_view_place(view, fractions[1], fractions[2]);
}

static ingot_plot_point heading(const ingot_plot_view *view, int from, int to) {
  const ingot_plot_point start = between(view, from, to, 0);
  const ingot_plot_point end = between(view, from, to, 1);
  return (ingot_plot_point){(end.x - start.x) / view->width, (end.y - start.y) / view->width};
}

static void draw_grid(const ingot_plot_view *view, bool over_colour) {
  for (int corner = 0; corner < 3; corner++)
    for (int k = 1; k < AXIS_DIVISIONS; k++) {
      const ingot_plot_point a = between(view, corner + 1, corner, (double)k / AXIS_DIVISIONS);
      const ingot_plot_point b = between(view, corner + 2, corner, (double)k / AXIS_DIVISIONS);
      cairo_move_to(view->cr, a.x, a.y);
      cairo_line_to(view->cr, b.x, b.y);
    }
  const double grey = over_colour ? 1 : 0.8;
  cairo_set_source_rgba(view->cr, grey, grey, grey, over_colour ? 0.25 : 1);
  cairo_set_line_width(view->cr, 0.3);
  cairo_stroke(view->cr);
}

static ingot_status draw_axis(const ingot_plot_view *view, int corner, ingot_error *error) {
  cairo_t *cr = view->cr;
  const int start = corner + 2;
  const ingot_plot_point out = heading(view, corner + 1, start);
  static const ingot_plot_lettering numbers[] = {{INGOT_PLOT_FONT_TICK, 0, 1, 0.5, -60},
                                                 {INGOT_PLOT_FONT_TICK, 0, 1, 0.5, 60},
                                                 {INGOT_PLOT_FONT_TICK, 0, 0, 0.5, 0}};
  for (int k = 0; k <= AXIS_DIVISIONS; k++) {
    const ingot_plot_point at = between(view, start, corner, (double)k / AXIS_DIVISIONS);
    const double length = k % 2 ? 0.6 * tick_length : tick_length;
    cairo_move_to(cr, at.x, at.y);
    cairo_rel_line_to(cr, length * out.x, length * out.y);
    cairo_stroke(cr);
    if (k % 2) continue;
    char number[16];
    snprintf(number, sizeof number, "%d", 100 * k / AXIS_DIVISIONS);
    ingot_plot_lettering_draw(cr, number, at.x + (length + 2) * out.x, at.y + (length + 2) * out.y,
                              numbers[corner]);
  }

  /* The side labels read upright, which is against the direction of their axes. */
  static const double angles[] = {60, 0, -60};
  const ingot_plot_panel *panel = view->panel;
  const char *label;
  INGOT_TRY(ingot_arena_print(view->arena, &label, error, "%s%s (%s)%s",
                              corner == 1 ? "" : "\u2190 ", panel->corners[corner],
                              panel->corner_unit ? panel->corner_unit : "at.%",
                              corner == 1 ? " \u2192" : ""));
  const ingot_plot_point middle = between(view, start, corner, 0.5);
  const ingot_plot_point way = heading(view, start, corner);
  ingot_plot_lettering_draw(
      cr, label, middle.x - label_distance * way.y, middle.y + label_distance * way.x,
      (ingot_plot_lettering){.size = INGOT_PLOT_FONT_LABEL,
                             .limit = fmax(view->width - corner_style.limit - 8, 20),
                             .along = 0.5,
                             .across = 0.5,
                             .angle = angles[corner]});
  const ingot_plot_point tip = between(view, start, corner, 1);
  ingot_plot_lettering name_style = corner_style;
  if (corner == 2) name_style.limit = view->width;
  ingot_plot_lettering_draw(cr, panel->corners[corner], tip.x, tip.y + (corner == 2 ? -22 : 27),
                            name_style);
  return INGOT_OK;
}

ingot_status ingot_plot_ternary_draw(const ingot_plot_view *view, ingot_error *error) {
  cairo_t *cr = view->cr;
  const ingot_plot_panel *panel = view->panel;
  draw_grid(view, false);
  for (size_t k = 0; k < panel->layer_count; k++) {
    const ingot_plot_layer *layer = &panel->layers[k];
    INGOT_TRY(layer->kind >= INGOT_PLOT_CONTOURS ? draw_field(view, layer, error)
                                                 : ingot_plot_marks_draw(view, k, error));
    if (layer->kind == INGOT_PLOT_CONTOURS) draw_grid(view, true);
  }

  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
  cairo_set_line_width(cr, INGOT_PLOT_FRAME_LINE);
  cairo_move_to(cr, 0, view->height);
  cairo_line_to(cr, view->width, view->height);
  cairo_line_to(cr, view->width / 2, 0);
  cairo_close_path(cr);
  cairo_stroke(cr);
  for (int corner = 0; corner < 3; corner++) INGOT_TRY(draw_axis(view, corner, error));
  return INGOT_OK;
}
