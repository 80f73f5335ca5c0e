/* A panel with an x and a y axis. */
#include "plot/view.h"

static const double gap = 2.5;
static const double name_limit = 150;
static const double slanted_limit = 90;
static const double name_pitch = 9;
static const double two_line_pitch = 17;

static void add_all(ingot_plot_extent *extent, const double *values, size_t count, bool tight) {
  for (size_t i = 0; values && i < count; i++) ingot_plot_extent_add(extent, values[i], tight);
}

static void add_cells(ingot_plot_extent *extent, const double *centres, size_t count) {
  if (!count) return;
  ingot_plot_extent_add(extent, ingot_plot_raster_cell_edge(centres, count, 0), true);
  ingot_plot_extent_add(extent, ingot_plot_raster_cell_edge(centres, count, count), true);
}

static void measure_layer(const ingot_plot_layer *layer, ingot_plot_extent *x,
                          ingot_plot_extent *y) {
  const size_t count = layer->count;
  switch (layer->kind) {
  case INGOT_PLOT_SPANS:
    break;
  case INGOT_PLOT_HEAT_MAP:
    add_cells(x, layer->x, count);
    add_cells(y, layer->y, layer->row_count);
    break;
  case INGOT_PLOT_STACK:
    add_all(x, layer->x, count, true);
    ingot_plot_extent_add(y, 0, true);
    break;
  case INGOT_PLOT_BARS:
    for (size_t i = 0; i < count; i++)
      for (int side = -1; side <= 1; side += 2)
        ingot_plot_extent_add(x, layer->x[i] + side * (layer->size > 0 ? layer->size / 2 : 0.4),
                              false);
    for (size_t i = 0; i < count; i++) {
      const double start = layer->low ? layer->low[i] : 0;
      ingot_plot_extent_add(y, start, start == 0);
      ingot_plot_extent_add(y, layer->y[i], layer->y[i] == 0);
    }
    break;
  default:
    add_all(x, layer->x, count, layer->kind == INGOT_PLOT_LINE || layer->kind == INGOT_PLOT_BAND);
    add_all(y, layer->y, count, false);
    add_all(y, layer->low, count, false);
    add_all(y, layer->high, count, false);
  }
}

static ingot_status pile_stacks(ingot_plot_view *view, ingot_plot_extent *x, ingot_plot_extent *y,
                                ingot_error *error) {
  const ingot_plot_panel *panel = view->panel;
  INGOT_ALLOCATE(view->arena, view->floors, panel->layer_count + 1);
  double *floors = NULL;
  size_t count = 0;
  for (size_t k = 0; k < panel->layer_count; k++) {
    const ingot_plot_layer *layer = &panel->layers[k];
    if (layer->kind != INGOT_PLOT_STACK || !layer->count) continue;
    if (!floors) {
      count = layer->count;
      INGOT_ALLOCATE(view->arena, floors, 2 * count);
    }
    INGOT_REQUIRE(layer->count == count, INGOT_FAILED, "stacked layers differ in length");
    view->floors[k] = floors;
    INGOT_ALLOCATE(view->arena, floors, 2 * count);
    for (size_t i = 0; i < count; i++) {
      const double height = ingot_plot_is_drawable(layer->y[i]) ? layer->y[i] : 0;
      floors[i] = view->floors[k][i] + fmax(height, 0);
      floors[count + i] = view->floors[k][count + i] + fmin(height, 0);
    }
    add_all(layer->sideways ? x : y, floors, 2 * count, true);
  }
  return INGOT_OK;
}

static ingot_plot_lettering name_style(double limit) {
  return (ingot_plot_lettering){.size = INGOT_PLOT_FONT_TICK, .limit = limit};
}

static double widest_name(const ingot_plot_view *view, const ingot_plot_ruler *ruler,
                          ingot_plot_lettering style) {
  double widest = 0;
  for (size_t i = 0; i < ruler->tick_count; i++)
    widest = fmax(widest, ingot_plot_lettering_width(view->cr, ruler->ticks[i].name, style));
  return widest;
}

static bool names_collide(const ingot_plot_view *view) {
  double last_at = NAN;
  double last_width = 0;
  for (size_t i = 0; i < view->x.tick_count; i++) {
    const ingot_plot_tick *tick = &view->x.ticks[i];
    if (!tick->name) continue;
    const double at = ingot_plot_ruler_share(&view->x, tick->value) * view->width;
    const double width = ingot_plot_lettering_width(view->cr, tick->name, name_style(name_limit));
    if (fabs(at - last_at) < (width + last_width) / 2 + 4) return true;
    last_at = at;
    last_width = width;
  }
  return false;
}

static ingot_status make_rulers(ingot_plot_view *view, ingot_error *error) {
  const ingot_plot_panel *panel = view->panel;
  ingot_plot_extent x = ingot_plot_extent_empty(panel->x.log);
  ingot_plot_extent y = ingot_plot_extent_empty(panel->y.log);
  for (size_t k = 0; k < panel->layer_count; k++) {
    const ingot_plot_layer *layer = &panel->layers[k];
    measure_layer(layer, layer->sideways ? &y : &x, layer->sideways ? &x : &y);
  }
  INGOT_TRY(pile_stacks(view, &x, &y, error));
  ingot_plot_axis x_axis = panel->x;
  ingot_plot_axis y_axis = panel->y;
  if (panel->equal && x.log == y.log) {
    ingot_plot_extent_merge(&x, &y);
    y = x;
    if (y_axis.low == y_axis.high) {
      y_axis.low = x_axis.low;
      y_axis.high = x_axis.high;
    }
    if (x_axis.low == x_axis.high) {
      x_axis.low = y_axis.low;
      x_axis.high = y_axis.high;
    }
  }

  double wanted = fmax(view->width / 42, 3);
  INGOT_TRY(ingot_plot_ruler_make(&x_axis, &x, wanted, view->arena, &view->x, error));
  while (!x_axis.name_count && wanted > 2 && names_collide(view)) {
    wanted *= 0.8;
    INGOT_TRY(ingot_plot_ruler_make(&x_axis, &x, wanted, view->arena, &view->x, error));
  }
  const bool overhangs =
      x_axis.name_count && widest_name(view, &view->x, name_style(name_limit)) > view->width;
  view->slanted_names = overhangs || names_collide(view);
  if (!panel->equal) wanted = fmax(view->height / 30, 3);
  return ingot_plot_ruler_make(&y_axis, &y, wanted, view->arena, &view->y, error);
}

static double x_names_depth(const ingot_plot_view *view) {
  if (!view->x.tick_count) return gap;
  const double slant =
      view->slanted_names ? M_SQRT1_2 * widest_name(view, &view->x, name_style(slanted_limit)) : 0;
  return INGOT_PLOT_TICK_LENGTH + gap + INGOT_PLOT_FONT_TICK + slant;
}

/* On a narrow page, long names must leave room for the frame. */
static ingot_plot_lettering y_name_style(const ingot_plot_view *view) {
  const bool breaks = view->height >= two_line_pitch * (double)view->y.tick_count;
  const double most_of_page = breaks ? 0.4 : 0.45;
  ingot_plot_lettering style = name_style(name_limit);
  if (view->page_width > 0) style.limit = fmin(name_limit, most_of_page * view->page_width);
  style.breaks = breaks;
  style.along = 1;
  style.across = 0.5;
  return style;
}

static double y_names_depth(const ingot_plot_view *view) {
  if (!view->y.tick_count) return 0;
  return INGOT_PLOT_TICK_LENGTH + gap + widest_name(view, &view->y, y_name_style(view));
}

static ingot_plot_lettering x_name_style(const ingot_plot_view *view) {
  if (view->slanted_names)
    return (ingot_plot_lettering){.size = INGOT_PLOT_FONT_TICK,
                                  .limit = slanted_limit,
                                  .along = 1,
                                  .across = 0.3,
                                  .angle = 45};
  return (ingot_plot_lettering){
      .size = INGOT_PLOT_FONT_TICK, .limit = name_limit, .along = 0.5, .across = 0};
}

ingot_status ingot_plot_chart_arrange(ingot_plot_view *view, ingot_error *error) {
  INGOT_TRY(make_rulers(view, error));
  ingot_plot_margins *margins = &view->margins;
  *margins = (ingot_plot_margins){
      .left = y_names_depth(view) + (view->panel->y.label ? INGOT_PLOT_FONT_LABEL + 6 : 0),
      .bottom = x_names_depth(view) + (view->panel->x.label ? INGOT_PLOT_FONT_LABEL + 5 : 0),
      .top = INGOT_PLOT_FONT_TICK / 2};
  const ingot_plot_lettering style = x_name_style(view);
  for (size_t i = 0; i < view->x.tick_count; i++) {
    const double at = ingot_plot_ruler_share(&view->x, view->x.ticks[i].value) * view->width;
    const double width = ingot_plot_lettering_width(view->cr, view->x.ticks[i].name, style) *
                         cos(style.angle * M_PI / 180);
    margins->left = fmax(margins->left, style.along * width - at);
    margins->right = fmax(margins->right, at + (1 - style.along) * width - view->width);
  }
  return INGOT_OK;
}

static void draw_ticks(const ingot_plot_view *view, bool of_x) {
  cairo_t *cr = view->cr;
  const ingot_plot_ruler *ruler = of_x ? &view->x : &view->y;
  const ingot_plot_lettering style = of_x ? x_name_style(view) : y_name_style(view);
  const ingot_plot_point out = {of_x ? 0 : -1, of_x ? 1 : 0};
  double last_named = NAN;
  for (size_t i = 0; i < ruler->tick_count; i++) {
    const ingot_plot_tick *tick = &ruler->ticks[i];
    const double share = ingot_plot_ruler_share(ruler, tick->value);
    if (isnan(share)) continue;
    const ingot_plot_point at = {of_x ? share * view->width : 0,
                                 view->height * (of_x ? 1 : 1 - share)};
    const double length = INGOT_PLOT_TICK_LENGTH * (tick->name ? 1 : 0.55);
    cairo_move_to(cr, at.x, at.y);
    cairo_rel_line_to(cr, length * out.x, length * out.y);
    cairo_stroke(cr);
    if (!tick->name || fabs(at.x + at.y - last_named) < name_pitch) continue;
    last_named = at.x + at.y;
    ingot_plot_lettering_draw(cr, tick->name, at.x + (length + gap) * out.x,
                              at.y + (length + gap) * out.y, style);
  }
}

/* Faint lines lead the eye from a row's name to its data. */
static void draw_guides(const ingot_plot_view *view) {
  for (size_t i = 0; view->panel->y.name_count && i < view->y.tick_count; i++) {
    const double share = ingot_plot_ruler_share(&view->y, view->y.ticks[i].value);
    cairo_move_to(view->cr, 0, (1 - share) * view->height);
    cairo_rel_line_to(view->cr, view->width, 0);
  }
  ingot_plot_colour_use(view->cr, ingot_plot_colour_grey(0.9));
  cairo_set_line_width(view->cr, 0.4);
  cairo_stroke(view->cr);
}

void ingot_plot_chart_draw_across(const ingot_plot_view *view, const char *text, double y,
                                  double indent) {
  const ingot_plot_lettering style = {.size = INGOT_PLOT_FONT_LABEL,
                                      .limit = view->margins.left - indent + view->width,
                                      .along = 1};
  const double width = ingot_plot_lettering_width(view->cr, text, style);
  ingot_plot_lettering_draw(view->cr, text, fmin((view->width + width) / 2, view->width), y, style);
}

ingot_status ingot_plot_chart_draw(const ingot_plot_view *view, ingot_error *error) {
  cairo_t *cr = view->cr;
  const ingot_plot_panel *panel = view->panel;
  draw_guides(view);
  for (size_t k = 0; k < panel->layer_count; k++) {
    const double spill = panel->layers[k].kind == INGOT_PLOT_POINTS ? 3 : 0;
    cairo_save(cr);
    cairo_rectangle(cr, -spill, -spill, view->width + 2 * spill, view->height + 2 * spill);
    cairo_clip(cr);
    INGOT_TRY(ingot_plot_marks_draw(view, k, error));
    cairo_restore(cr);
  }

  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
  cairo_set_line_width(cr, INGOT_PLOT_FRAME_LINE);
  cairo_rectangle(cr, 0, 0, view->width, view->height);
  cairo_stroke(cr);
  draw_ticks(view, true);
  draw_ticks(view, false);
  ingot_plot_chart_draw_across(view, panel->x.label, view->height + x_names_depth(view) + 4, 0);
  ingot_plot_lettering_draw(cr, panel->y.label, -y_names_depth(view) - 7, view->height / 2,
                            (ingot_plot_lettering){.size = INGOT_PLOT_FONT_LABEL,
                                                   .limit = view->height + 8,
                                                   .along = 0.5,
                                                   .across = 1,
                                                   .angle = 90});
  return INGOT_OK;
}
