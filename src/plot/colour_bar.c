/* The colours of a panel's values, and the bar that explains them. */
#include "plot/view.h"

enum { MOST_BANDS = 20, MOST_LABELS = 9, GRADIENT_STOPS = 32 };
static const double bar_width = 9;
static const double gap = 2.5;

/* Finds the range of the values that get a colour, and whether they are contoured. */
static bool survey(const ingot_plot_panel *panel, ingot_plot_extent *extent) {
  bool banded = false;
  for (size_t k = 0; k < panel->layer_count; k++) {
    const ingot_plot_layer *layer = &panel->layers[k];
    const bool cells = layer->kind == INGOT_PLOT_HEAT_MAP;
    if (!cells && layer->kind != INGOT_PLOT_CONTOURS && layer->kind != INGOT_PLOT_POINTS) continue;
    banded |= layer->kind == INGOT_PLOT_CONTOURS;
    for (size_t i = 0; layer->value && i < layer->count * (cells ? layer->row_count : 1); i++)
      ingot_plot_extent_add(extent, layer->value[i], true);
  }
  return banded;
}

static ingot_status make_flat(ingot_plot_view *view, double value, ingot_error *error) {
  const double half = fmax(fabs(value), 1);
  ingot_plot_ruler *ruler = &view->bar.ruler;
  *ruler = (ingot_plot_ruler){.start = value - half, .end = value + half, .tick_count = 1};
  view->bar.flat = true;
  view->bar.bands = 1;
  INGOT_ALLOCATE(view->arena, ruler->ticks, 1);
  ruler->ticks->value = value;
  return ingot_arena_print(view->arena, &ruler->ticks->name, error, "%s%.7g",
                           value < 0 ? "\u2212" : "", fabs(value));
}

/* Bands end at round values, and so do labels: each at the edge of a band. */
static ingot_status make_bands(ingot_plot_view *view, double low, double high, ingot_error *error) {
  const double step = ingot_plot_round_step((high - low) / MOST_BANDS);
  const double first = floor(low / step + 1e-6);
  const double last = ceil(high / step - 1e-6);
  view->bar.ruler = (ingot_plot_ruler){.start = first * step, .end = last * step};
  view->bar.bands = (int)(last - first);
  double labels = ingot_plot_round_step(fmax(step, (last - first) * step / (MOST_LABELS + 1)));
  if (fabs(remainder(labels / step, 1)) > 0.1) labels = 2 * step;
  return ingot_plot_ruler_divide(&view->bar.ruler, labels, view->arena, error);
}

static double names_width(const ingot_plot_view *view) {
  double widest = 0;
  for (size_t i = 0; i < view->bar.ruler.tick_count; i++)
    widest = fmax(widest,
                  ingot_plot_lettering_width(view->cr, view->bar.ruler.ticks[i].name,
                                             (ingot_plot_lettering){.size = INGOT_PLOT_FONT_TICK}));
  return INGOT_PLOT_TICK_LENGTH + gap + widest;
}

ingot_status ingot_plot_colour_bar_arrange(ingot_plot_view *view, ingot_error *error) {
  const ingot_plot_scale *scale = &view->panel->scale;
  ingot_plot_extent extent = ingot_plot_extent_empty(false);
  const bool banded = survey(view->panel, &extent);
  double low = extent.tight[0];
  double high = extent.tight[1];
  if (low > high) return INGOT_OK;
  if (scale->low < scale->high && ingot_plot_is_drawable(scale->high - scale->low)) {
    low = scale->low;
    high = scale->high;
  } else if (scale->diverging) {
    high = fmax(-low, high);
    low = -high;
  }

  if (ingot_plot_range_is_flat(low, high))
    INGOT_TRY(make_flat(view, low, error));
  else if (banded)
    INGOT_TRY(make_bands(view, low, high, error));
  else
    INGOT_TRY(ingot_plot_ruler_make(&(ingot_plot_axis){.low = low, .high = high}, &extent,
                                    fmax(view->height / 32, 3), view->arena, &view->bar.ruler,
                                    error));
  view->bar.shown = true;
  view->bar.left = view->width + fmax(view->margins.right + 6, 10);
  view->margins.right = view->bar.left - view->width + bar_width + names_width(view) +
                        (scale->label ? INGOT_PLOT_FONT_LABEL + 6 : 0);
  return INGOT_OK;
}

static ingot_plot_colour colour_at(const ingot_plot_view *view, double share) {
  const ingot_plot_colour_bar *bar = &view->bar;
  if (bar->bands)
    share = (fmin(fmax(floor(share * bar->bands), 0), bar->bands - 1) + 0.5) / bar->bands;
  if (!view->panel->scale.diverging) return ingot_plot_colour_of_share(share, false);
  const double start = bar->ruler.start;
  const double end = bar->ruler.end;
  const double value = start + share * (end - start);
  return ingot_plot_colour_of_share(0.5 + 0.5 * value / fmax(fabs(start), fabs(end)), true);
}

ingot_plot_colour ingot_plot_colour_bar_colour(const ingot_plot_view *view, double value) {
  return colour_at(view, ingot_plot_ruler_share(&view->bar.ruler, value));
}

double ingot_plot_colour_bar_band(const ingot_plot_view *view, int band,
                                  ingot_plot_colour *colour) {
  const ingot_plot_colour_bar *bar = &view->bar;
  *colour = colour_at(view, (band + 0.5) / bar->bands);
  /* Slightly low, or rounding would speckle a plateau that lies on a level. */
  return bar->ruler.start + (bar->ruler.end - bar->ruler.start) * (band - 1e-7) / bar->bands;
}

static void paint_bar(const ingot_plot_view *view, double top, double height) {
  cairo_t *cr = view->cr;
  const ingot_plot_colour_bar *bar = &view->bar;
  for (int band = 0; band < bar->bands; band++) {
    ingot_plot_colour_use(cr, colour_at(view, (band + 0.5) / bar->bands));
    cairo_rectangle(cr, bar->left, top, bar_width, height * (bar->bands - band) / bar->bands);
    cairo_fill(cr);
  }
  if (bar->bands) return;
  cairo_pattern_t *gradient = cairo_pattern_create_linear(0, top + height, 0, top);
  for (int k = 0; k <= GRADIENT_STOPS; k++) {
    const double share = (double)k / GRADIENT_STOPS;
    const ingot_plot_colour colour = colour_at(view, share);
    cairo_pattern_add_color_stop_rgb(gradient, share, colour.red, colour.green, colour.blue);
  }
  cairo_set_source(cr, gradient);
  cairo_pattern_destroy(gradient);
  cairo_rectangle(cr, bar->left, top, bar_width, height);
  cairo_fill(cr);
}

void ingot_plot_colour_bar_draw(const ingot_plot_view *view) {
  cairo_t *cr = view->cr;
  const ingot_plot_colour_bar *bar = &view->bar;
  if (!bar->shown) return;
  const double height = bar->flat ? 2 * bar_width : view->height;
  const double top = (view->height - height) / 2;
  const double right = bar->left + bar_width;
  paint_bar(view, top, height);
  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
  cairo_set_line_width(cr, INGOT_PLOT_FRAME_LINE);
  cairo_rectangle(cr, bar->left, top, bar_width, height);
  cairo_stroke(cr);
  for (size_t i = 0; i < bar->ruler.tick_count; i++) {
    const ingot_plot_tick *tick = &bar->ruler.ticks[i];
    const double y = top + height * (1 - ingot_plot_ruler_share(&bar->ruler, tick->value));
    cairo_move_to(cr, right, y);
    cairo_rel_line_to(cr, INGOT_PLOT_TICK_LENGTH, 0);
    cairo_stroke(cr);
    ingot_plot_lettering_draw(cr, tick->name, right + INGOT_PLOT_TICK_LENGTH + gap, y,
                              (ingot_plot_lettering){.size = INGOT_PLOT_FONT_TICK, .across = 0.5});
  }
  ingot_plot_lettering_draw(cr, view->panel->scale.label, right + names_width(view) + 5,
                            view->height / 2,
                            (ingot_plot_lettering){.size = INGOT_PLOT_FONT_LABEL,
                                                   .limit = view->height,
                                                   .along = 0.5,
                                                   .across = 0,
                                                   .angle = 90});
}
