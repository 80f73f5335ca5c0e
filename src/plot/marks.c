/* Lines, areas, markers and labels at the places of data. */
#include "plot/view.h"

enum { MOST_SHAPED_POINTS = 2000 };
static const double hatch_pitch = 5;

/* Cairo's fixed-point coordinates overflow far outside the page. */
static double bounded(double length) {
  return length > 1e5 ? 1e5 : length < -1e5 ? -1e5 : length;
}

ingot_plot_point ingot_plot_view_place(const ingot_plot_view *view, double x, double y) {
  if (ingot_plot_view_is_ternary(view)) {
    if (!ingot_plot_is_drawable(x) || !ingot_plot_is_drawable(y))
      return (ingot_plot_point){NAN, NAN};
    return (ingot_plot_point){bounded((x + y / 2) * view->width), bounded((1 - y) * view->height)};
  }
  return (ingot_plot_point){bounded(ingot_plot_ruler_share(&view->x, x) * view->width),
                            bounded((1 - ingot_plot_ruler_share(&view->y, y)) * view->height)};
}

static ingot_plot_point place(const ingot_plot_view *view, const ingot_plot_layer *layer, double x,
                              double y) {
  return layer->sideways ? ingot_plot_view_place(view, y, x) : ingot_plot_view_place(view, x, y);
}

void ingot_plot_marks_stroke(cairo_t *cr, const ingot_plot_layer *layer) {
  const double usual = layer->kind == INGOT_PLOT_LINE ? 1.3 : 0.7;
  const double width = layer->size > 0 ? layer->size : usual;
  cairo_save(cr);
  ingot_plot_colour_use(cr, ingot_plot_colour_of_series(layer->colour));
  cairo_set_line_width(cr, width);
  if (layer->dashed) cairo_set_dash(cr, (double[]){2 + 2 * width, 1.2 + width}, 2, 0);
  cairo_stroke(cr);
  cairo_restore(cr);
}

/* Dark lines with a pale rim show on any colour. */
static void hatch(cairo_t *cr, double darkness) {
  double left, top, right, bottom;
  cairo_save(cr);
  cairo_clip(cr);
  cairo_clip_extents(cr, &left, &top, &right, &bottom);
  for (int k = (int)((left + top) / hatch_pitch); k * hatch_pitch < right + bottom; k++) {
    cairo_move_to(cr, k * hatch_pitch - top + 1, top - 1);
    cairo_line_to(cr, k * hatch_pitch - bottom - 1, bottom + 1);
  }
  cairo_set_source_rgba(cr, 1, 1, 1, 0.55);
  cairo_set_line_width(cr, 1.1);
  cairo_stroke_preserve(cr);
  cairo_set_source_rgba(cr, 0, 0, 0, darkness);
  cairo_set_line_width(cr, 0.4);
  cairo_stroke(cr);
  cairo_restore(cr);
}

void ingot_plot_marks_fill(cairo_t *cr, const ingot_plot_layer *layer) {
  const ingot_plot_colour colour = ingot_plot_colour_of_series(layer->colour);
  if (layer->kind == INGOT_PLOT_MASK) {
    cairo_set_source_rgb(cr, 0.15, 0.15, 0.15);
    cairo_set_line_width(cr, 0.5);
    cairo_stroke_preserve(cr);
    hatch(cr, 0.75);
  } else if (layer->kind == INGOT_PLOT_SPANS && layer->hatched) {
    hatch(cr, 0.35);
  } else {
    const double opacity = layer->kind == INGOT_PLOT_BAND    ? 0.22
                           : layer->kind == INGOT_PLOT_SPANS ? 0.13
                           : layer->hatched                  ? 0.35
                                                             : 1;
    cairo_set_source_rgba(cr, colour.red, colour.green, colour.blue, opacity);
    cairo_fill_preserve(cr);
    if (layer->kind == INGOT_PLOT_STACK || layer->kind == INGOT_PLOT_BARS) {
      /* The outline covers the seam between neighbours. */
      cairo_set_source_rgb(cr, 0.6 * colour.red, 0.6 * colour.green, 0.6 * colour.blue);
      cairo_set_line_width(cr, 0.35);
      cairo_stroke_preserve(cr);
    }
    if (layer->hatched) hatch(cr, 0.6);
    cairo_new_path(cr);
  }
}

void ingot_plot_marks_marker(cairo_t *cr, const ingot_plot_layer *layer, ingot_plot_point place,
                             double diameter, ingot_plot_colour colour) {
  static const struct {
    int corners;
    double turn, outer, inner; /* radii that make all shapes look equally heavy */
  } shapes[] = {
      {0}, {4, 0.5, 1.25, 1.25}, {3, 0, 1.35, 1.35}, {4, 0, 1.25, 1.25}, {10, 0, 1.6, 0.7}};
  const size_t shape = layer->marker % INGOT_COUNT(shapes);
  cairo_new_path(cr);
  if (!shapes[shape].corners) cairo_arc(cr, place.x, place.y, diameter / 2, 0, 2 * M_PI);
  for (int k = 0; k < shapes[shape].corners; k++) {
    const double angle = 2 * M_PI * (k + shapes[shape].turn) / shapes[shape].corners;
    const double radius = diameter / 2 * (k % 2 ? shapes[shape].inner : shapes[shape].outer);
    cairo_line_to(cr, place.x + radius * sin(angle), place.y - radius * cos(angle));
  }
  cairo_close_path(cr);
  ingot_plot_colour_use(cr, layer->hollow ? ingot_plot_colour_grey(1) : colour);
  cairo_fill_preserve(cr);
  ingot_plot_colour_use(cr,
                        layer->hollow ? colour : ingot_plot_colour_grey(layer->value ? 0.25 : 1));
  cairo_set_line_width(cr, layer->hollow ? 0.8 : 0.25);
  cairo_stroke(cr);
}

static ingot_status draw_points(const ingot_plot_view *view, const ingot_plot_layer *layer,
                                ingot_error *error) {
  const double usual = fmin(fmax(14 / pow((double)layer->count + 1, 0.24), 1.2), 4.8);
  const double diameter = layer->size > 0 ? fmin(layer->size, 50) : usual;
  if (layer->count > MOST_SHAPED_POINTS)
    return ingot_plot_raster_points(view, layer, diameter, error);
  for (size_t i = 0; i < layer->count; i++) {
    const ingot_plot_point point = place(view, layer, layer->x[i], layer->y[i]);
    if (!ingot_plot_point_exists(point) ||
        (layer->value && !ingot_plot_is_drawable(layer->value[i])))
      continue;
    ingot_plot_marks_marker(view->cr, layer, point, diameter,
                            layer->value ? ingot_plot_colour_bar_colour(view, layer->value[i])
                                         : ingot_plot_colour_of_series(layer->colour));
  }
  return INGOT_OK;
}

/* Leaves out steps too short to see, which keeps a densely sampled curve small. */
static void continue_to(cairo_t *cr, ingot_plot_point point, ingot_plot_point *last, bool must) {
  if (!must && fabs(point.x - last->x) < 0.1 && fabs(point.y - last->y) < 0.1) return;
  cairo_line_to(cr, point.x, point.y);
  *last = point;
}

static bool has_point(const ingot_plot_view *view, const ingot_plot_layer *layer, const double *y,
                      size_t i) {
  return i < layer->count && ingot_plot_point_exists(place(view, layer, layer->x[i], y[i]));
}

static void draw_line(const ingot_plot_view *view, const ingot_plot_layer *layer) {
  cairo_t *cr = view->cr;
  for (size_t first = 0, end = 0; first < layer->count; first = ++end) {
    while (has_point(view, layer, layer->y, end)) end++;
    ingot_plot_point last = {NAN, NAN};
    for (size_t i = first; i < end; i++)
      continue_to(cr, place(view, layer, layer->x[i], layer->y[i]), &last, i + 1 == end);
    if (end == first + 1)
      ingot_plot_marks_marker(cr, layer, last, 3, ingot_plot_colour_of_series(layer->colour));
    else if (end > first)
      ingot_plot_marks_stroke(cr, layer);
  }
}

/* The lower end of an area or a bar. On a logarithmic axis, one of zero or less is far below. */
static double floor_of(const ingot_plot_view *view, const ingot_plot_layer *layer, double low) {
  return (layer->sideways ? view->x.log : view->y.log) && low <= 0 ? 1e-300 : low;
}

static void add_box(cairo_t *cr, ingot_plot_point a, ingot_plot_point b) {
  if (ingot_plot_point_exists(a) && ingot_plot_point_exists(b) && a.x != b.x && a.y != b.y)
    cairo_rectangle(cr, fmin(a.x, b.x), fmin(a.y, b.y), fabs(b.x - a.x), fabs(b.y - a.y));
}

/* An area of one point has no width, and would vanish. */
static void add_sliver(const ingot_plot_view *view, const ingot_plot_layer *layer, double x,
                       double low, double high) {
  const double dx = layer->sideways ? 0 : 1.5;
  const double dy = 1.5 - dx;
  const ingot_plot_point a = place(view, layer, x, floor_of(view, layer, low));
  const ingot_plot_point b = place(view, layer, x, high);
  add_box(view->cr, (ingot_plot_point){a.x - dx, a.y - dy}, (ingot_plot_point){b.x + dx, b.y + dy});
}

static void draw_area(const ingot_plot_view *view, const ingot_plot_layer *layer, const double *low,
                      const double *high) {
  cairo_t *cr = view->cr;
  for (size_t first = 0, end = 0; first < layer->count; first = ++end) {
    while (has_point(view, layer, high, end) && ingot_plot_is_drawable(low[end])) end++;
    if (end == first + 1) add_sliver(view, layer, layer->x[first], low[first], high[first]);
    if (end <= first + 1) continue;
    ingot_plot_point last = {NAN, NAN};
    cairo_new_sub_path(cr);
    for (size_t i = first; i < end; i++)
      continue_to(cr, place(view, layer, layer->x[i], high[i]), &last, i + 1 == end);
    for (size_t i = end; i-- > first;)
      continue_to(cr, place(view, layer, layer->x[i], floor_of(view, layer, low[i])), &last,
                  i == first);
    cairo_close_path(cr);
  }
  ingot_plot_marks_fill(cr, layer);
}

/* Positive heights pile up from zero and negative ones down. */
static ingot_status draw_stack(const ingot_plot_view *view, size_t index, ingot_error *error) {
  const ingot_plot_layer *layer = &view->panel->layers[index];
  double *tops;
  INGOT_ALLOCATE(view->arena, tops, layer->count);
  for (int below = 0; below < 2; below++) {
    const double *floors = view->floors[index] + below * layer->count;
    bool any = false;
    for (size_t i = 0; i < layer->count; i++) {
      const bool other_side = below ? layer->y[i] > 0 : layer->y[i] < 0;
      tops[i] = floors[i] + (other_side ? 0 : layer->y[i]);
      any |= below ? layer->y[i] < 0 : layer->y[i] > 0;
    }
    if (any) draw_area(view, layer, floors, tops);
  }
  return INGOT_OK;
}

static void add_segment(cairo_t *cr, ingot_plot_point a, ingot_plot_point b) {
  if (!ingot_plot_point_exists(a) || !ingot_plot_point_exists(b)) return;
  cairo_move_to(cr, a.x, a.y);
  cairo_line_to(cr, b.x, b.y);
}

static void draw_bars(const ingot_plot_view *view, const ingot_plot_layer *layer) {
  const double half = layer->size > 0 ? layer->size / 2 : 0.4;
  for (size_t i = 0; i < layer->count; i++) {
    const double start = floor_of(view, layer, layer->low ? layer->low[i] : 0);
    add_box(view->cr, place(view, layer, layer->x[i] - half, start),
            place(view, layer, layer->x[i] + half, layer->y[i]));
  }
  ingot_plot_marks_fill(view->cr, layer);
}

static void draw_error_bars(const ingot_plot_view *view, const ingot_plot_layer *layer) {
  const double cap = layer->count > 100 ? 0 : 1.6;
  const double dx = layer->sideways ? 0 : cap;
  const double dy = cap - dx;
  for (size_t i = 0; i < layer->count; i++) {
    const ingot_plot_point ends[] = {
        place(view, layer, layer->x[i], floor_of(view, layer, layer->low[i])),
        place(view, layer, layer->x[i], layer->high[i])};
    if (!ingot_plot_point_exists(ends[0]) || !ingot_plot_point_exists(ends[1])) continue;
    add_segment(view->cr, ends[0], ends[1]);
    for (int k = 0; k < 2 && cap > 0; k++)
      add_segment(view->cr, (ingot_plot_point){ends[k].x - dx, ends[k].y - dy},
                  (ingot_plot_point){ends[k].x + dx, ends[k].y + dy});
  }
  ingot_plot_marks_stroke(view->cr, layer);
}

/* The two points where the line at `value` of one axis meets the frame. */
static void cross_frame(const ingot_plot_view *view, bool of_x, double value,
                        ingot_plot_point ends[2]) {
  const double share = ingot_plot_ruler_share(of_x ? &view->x : &view->y, value);
  const double at = bounded(of_x ? share * view->width : (1 - share) * view->height);
  ends[0] = of_x ? (ingot_plot_point){at, 0} : (ingot_plot_point){0, at};
  ends[1] = of_x ? (ingot_plot_point){at, view->height} : (ingot_plot_point){view->width, at};
}

static void draw_rules(const ingot_plot_view *view, const ingot_plot_layer *layer) {
  ingot_plot_point ends[2];
  if (!layer->x && !layer->y) {
    const double x[] = {view->x.start, view->x.end};
    for (int k = 0; k < 2; k++) {
      const double value = view->x.log ? pow(10, x[k]) : x[k];
      ends[k] = ingot_plot_view_place(view, value, value);
    }
    add_segment(view->cr, ends[0], ends[1]);
  }
  for (int of_x = 0; of_x < 2; of_x++) {
    const double *values = of_x ? layer->x : layer->y;
    for (size_t i = 0; values && i < layer->count; i++) {
      cross_frame(view, of_x != layer->sideways, values[i], ends);
      add_segment(view->cr, ends[0], ends[1]);
    }
  }
  ingot_plot_marks_stroke(view->cr, layer);
}

static void draw_spans(const ingot_plot_view *view, const ingot_plot_layer *layer) {
  for (size_t i = 0; i < layer->count; i++) {
    ingot_plot_point low[2], high[2];
    cross_frame(view, !layer->sideways, layer->low[i], low);
    cross_frame(view, !layer->sideways, layer->high[i], high);
    add_box(view->cr, low[0], high[1]);
  }
  ingot_plot_marks_fill(view->cr, layer);
}

/* Above and to the right of each point, or on the side where the frame leaves room. */
static void draw_texts(const ingot_plot_view *view, const ingot_plot_layer *layer) {
  ingot_plot_colour_use(view->cr, ingot_plot_colour_of_series(layer->colour));
  for (size_t i = 0; i < layer->count; i++) {
    const ingot_plot_point at = place(view, layer, layer->x[i], layer->y[i]);
    if (!(at.x >= 0 && at.x <= view->width && at.y >= 0 && at.y <= view->height)) continue;
    ingot_plot_lettering style = {
        .size = INGOT_PLOT_FONT_SMALL, .limit = view->width / 2 - 4, .halo = true};
    style.along =
        at.x + 4 + ingot_plot_lettering_width(view->cr, layer->texts[i], style) > view->width;
    style.across = at.y > 10;
    ingot_plot_lettering_draw(view->cr, layer->texts[i], at.x + 3 - 6 * style.along,
                              at.y + 3 - 6 * style.across, style);
  }
}

ingot_status ingot_plot_marks_draw(const ingot_plot_view *view, size_t index, ingot_error *error) {
  const ingot_plot_layer *layer = &view->panel->layers[index];
  if (!layer->count && layer->kind != INGOT_PLOT_RULES) return INGOT_OK;
  switch (layer->kind) {
  case INGOT_PLOT_POINTS:
    return draw_points(view, layer, error);
  case INGOT_PLOT_STACK:
    return draw_stack(view, index, error);
  case INGOT_PLOT_HEAT_MAP:
    return ingot_plot_raster_heat_map(view, layer, error);
  case INGOT_PLOT_LINE:
    draw_line(view, layer);
    break;
  case INGOT_PLOT_BAND:
    draw_area(view, layer, layer->low, layer->high);
    break;
  case INGOT_PLOT_ERROR_BARS:
    draw_error_bars(view, layer);
    break;
  case INGOT_PLOT_BARS:
    draw_bars(view, layer);
    break;
  case INGOT_PLOT_RULES:
    draw_rules(view, layer);
    break;
  case INGOT_PLOT_SPANS:
    draw_spans(view, layer);
    break;
  case INGOT_PLOT_FIELDS:
    ingot_plot_fields_fill(view, layer);
    break;
  case INGOT_PLOT_TEXTS:
    draw_texts(view, layer);
    break;
  default:
    break;
  }
  return INGOT_OK;
}
