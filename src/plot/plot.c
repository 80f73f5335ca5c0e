/* The page: panels in a grid, a title and a caption, in one of the formats. */
#include "base/path.h"
#include "plot/view.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <string.h>
#include <strings.h>

static const double border = 6;
static const double panel_gap = 14;
static const double heading_height = 15;
static const double letter_width = 14; /* of a panel's letter, before its title */
static const double title_height = 19;
static const double longest_frame = 900;
static const double widest_page = 18 * INGOT_PLOT_POINTS_PER_CM;
static const double narrowest_frame = 40;
static const double comfortable_frame = 105; /* else there are fewer columns of panels */
static const double lowest_frame = 105;      /* unless the page's height asks for less */

typedef struct {
  const ingot_plot *plot;
  ingot_plot_view views[INGOT_PLOT_MAX_PANELS];
  ingot_plot_point origins[INGOT_PLOT_MAX_PANELS];
  size_t columns;
  double width, height, caption_top;

  /* How the frames give way to a page of fixed size. */
  double fixed_width; /* 0 if it is free */
  double widening, heightening;
} page;

typedef struct {
  cairo_surface_t *surface;
  cairo_t *cr;
} canvas;

ingot_status ingot_plot_format_of(const char *path, ingot_plot_format *format, ingot_error *error) {
  static const char *const extensions[] = {".png", ".svg", ".pdf"};
  for (size_t i = 0; i < INGOT_COUNT(extensions); i++)
    if (ingot_path_ends_in(path, extensions[i])) {
      *format = (ingot_plot_format)i;
      return INGOT_OK;
    }
  return INGOT_ERROR(INGOT_BAD_INPUT, "%s: a picture's name must end in .png, .svg or .pdf", path);
}

static ingot_status check_layer(const ingot_plot_layer *layer, bool ternary, ingot_error *error) {
  enum { X = 1, Y = 2, ENDS = 4, VALUE = 8, TEXTS = 16, CHART = 32, TERNARY = 64 };
  static const int needs[] = {[INGOT_PLOT_LINE] = X | Y,
                              [INGOT_PLOT_POINTS] = X | Y,
                              [INGOT_PLOT_BAND] = X | ENDS | CHART,
                              [INGOT_PLOT_ERROR_BARS] = X | ENDS | CHART,
                              [INGOT_PLOT_STACK] = X | Y | CHART,
                              [INGOT_PLOT_BARS] = X | Y | CHART,
                              [INGOT_PLOT_RULES] = CHART,
                              [INGOT_PLOT_SPANS] = ENDS | CHART,
                              [INGOT_PLOT_TEXTS] = X | Y | TEXTS,
                              [INGOT_PLOT_HEAT_MAP] = X | Y | VALUE | CHART,
                              [INGOT_PLOT_FIELDS] = X | Y | VALUE | TEXTS,
                              [INGOT_PLOT_CONTOURS] = X | Y | VALUE | TERNARY,
                              [INGOT_PLOT_REGIONS] = X | Y | VALUE | TEXTS | TERNARY,
                              [INGOT_PLOT_MASK] = X | Y | VALUE | TERNARY};
  INGOT_REQUIRE((size_t)layer->kind < INGOT_COUNT(needs) &&
                    !(needs[layer->kind] & (ternary ? CHART : TERNARY)),
                INGOT_FAILED, "this kind of layer does not suit the panel");
  const int has = (layer->x ? X : 0) | (layer->y ? Y : 0) | (layer->low && layer->high ? ENDS : 0) |
                  (layer->value ? VALUE : 0) | (layer->texts ? TEXTS : 0) | CHART | TERNARY;
  INGOT_REQUIRE(!layer->count || !(needs[layer->kind] & ~has), INGOT_FAILED,
                "an array that this kind of layer needs is missing");
  return INGOT_OK;
}

/* An axis with names grows to give each its room. */
static void size_frame(const page *sheet, ingot_plot_view *view, bool alone) {
  const ingot_plot_panel *panel = view->panel;
  const bool square = panel->equal || ingot_plot_view_is_ternary(view);
  const double usual = ingot_plot_view_is_ternary(view) ? (alone ? 240 : 180)
                       : square                         ? (alone ? 200 : 160)
                                                        : (alone ? 260 : 200);
  view->width = panel->width > 0 ? panel->width : fmax(usual, 13.0 * (double)panel->x.name_count);
  view->height =
      panel->height > 0 ? panel->height : fmax(0.68 * usual, 12.0 * (double)panel->y.name_count);
  if (!panel->y.name_count)
    view->height = fmax(view->height * sheet->widening, fmin(view->height, lowest_frame));
  view->width *= sheet->widening;
  view->height *= sheet->heightening;
  view->width = fmin(fmax(view->width, 20), longest_frame);
  view->height = fmin(fmax(view->height, 20), longest_frame);
  if (square) view->height = view->width * (ingot_plot_view_is_ternary(view) ? sqrt(0.75) : 1);
}

static ingot_status arrange_panel(const page *sheet, ingot_plot_view *view, bool alone,
                                  ingot_error *error) {
  const ingot_plot_panel *panel = view->panel;
  for (size_t k = 0; k < panel->layer_count; k++)
    INGOT_TRY_AT(check_layer(&panel->layers[k], ingot_plot_view_is_ternary(view), error),
                 "layer %zu", k + 1);
  size_frame(sheet, view, alone);
  if (ingot_plot_view_is_ternary(view))
    ingot_plot_ternary_arrange(view);
  else
    INGOT_TRY(ingot_plot_chart_arrange(view, error));
  INGOT_TRY(ingot_plot_colour_bar_arrange(view, error));
  INGOT_TRY(ingot_plot_fields_arrange(view, error));
  INGOT_TRY(ingot_plot_legend_arrange(view, error));
  if (panel->title || !alone) view->margins.top += heading_height;
  return INGOT_OK;
}

/* Lines up the frames of each column, or each row. Returns where the last one ends. */
static double line_up(page *sheet, bool columns, double start) {
  const size_t count = sheet->plot->panel_count;
  const size_t across = sheet->columns;
  for (size_t line = 0; line < (columns ? across : (count + across - 1) / across); line++) {
    double before = 0;
    double rest = 0;
    for (size_t i = 0; i < count; i++) {
      if ((columns ? i % across : i / across) != line) continue;
      const ingot_plot_view *view = &sheet->views[i];
      before = fmax(before, columns ? view->margins.left : view->margins.top);
      rest = fmax(rest, columns ? view->width + view->margins.right
                                : view->height + view->margins.bottom);
    }
    /* On a whole pixel, so that images are not resampled. */
    const double origin =
        ceil((start + before) * INGOT_PLOT_PIXELS_PER_POINT) / INGOT_PLOT_PIXELS_PER_POINT;
    for (size_t i = 0; i < count; i++) {
      if ((columns ? i % across : i / across) != line) continue;
      *(columns ? &sheet->origins[i].x : &sheet->origins[i].y) = origin;
      *(columns ? &sheet->views[i].margins.left : &sheet->views[i].margins.top) = before;
    }
    start = origin + rest + panel_gap;
  }
  return start - panel_gap;
}

static ingot_plot_lettering caption_style(const page *sheet) {
  return (ingot_plot_lettering){.size = INGOT_PLOT_FONT_SMALL, .limit = sheet->width - 2 * border};
}

/* Lays out the page with the frames' present sizes. */
static ingot_status lay_out(page *sheet, cairo_t *cr, ingot_arena *arena, ingot_error *error) {
  const ingot_plot *plot = sheet->plot;
  const double columns = (double)sheet->columns;
  ingot_plot_point room = {0};
  if (sheet->fixed_width > 0) {
    room.x = (sheet->fixed_width - 2 * border + panel_gap) / columns - panel_gap - 2;
    room.y = plot->height / ceil((double)plot->panel_count / columns);
  }
  for (size_t i = 0; i < plot->panel_count; i++) {
    sheet->views[i] = (ingot_plot_view){.panel = &plot->panels[i],
                                        .cr = cr,
                                        .arena = arena,
                                        .page_width = sheet->fixed_width,
                                        .room = room};
    INGOT_TRY(arrange_panel(sheet, &sheet->views[i], plot->panel_count == 1, error));
  }
  sheet->width = ceil(line_up(sheet, true, border) + border);
  sheet->caption_top = line_up(sheet, false, border + (plot->title ? title_height : 0)) + 6;
  const double caption =
      ingot_plot_lettering_paragraph(cr, plot->caption, 0, 0, caption_style(sheet), false);
  sheet->height = ceil(sheet->caption_top + (caption > 0 ? caption + 2 : 0));
  return INGOT_OK;
}

/* The frames' share of the page's width, along the first row, or of its height. */
static double frames_along(const page *sheet, bool across) {
  double sum = 0;
  for (size_t i = 0; i < (across ? sheet->columns : sheet->plot->panel_count);
       i += across ? 1 : sheet->columns)
    sum += across ? sheet->views[i].width : sheet->views[i].height;
  return sum;
}

/* Margins depend a little on the frames, so these are scaled a few times over. A square or a
 * triangle cannot change its shape, and shrinks if the page is too low for it. */
static ingot_status fit(page *sheet, cairo_t *cr, ingot_arena *arena, ingot_error *error) {
  enum { ROUNDS = 8, GROWING_ROUNDS = 4 };
  const ingot_plot *plot = sheet->plot;
  const bool rigid = plot->panels[0].equal || plot->panels[0].corners[0];
  for (int round = 0; round < ROUNDS; round++) {
    INGOT_TRY(lay_out(sheet, cr, arena, error));
    const double spare_width = sheet->fixed_width - sheet->width;
    const double spare_height = plot->height > 0 ? plot->height - sheet->height : 0;
    const bool fits = spare_width >= 0 && spare_height >= 0;
    if (fits &&
        (round >= GROWING_ROUNDS || spare_width + spare_height < 3 || (plot->width == 0 && !round)))
      break;
    double across = fmax(1 + (spare_width - 1) / frames_along(sheet, true), 0.2);
    double down =
        plot->height > 0 ? fmax(1 + (spare_height - 1) / frames_along(sheet, false), 0.2) : 1;
    if (rigid && plot->height > 0) across = fmin(across, down);
    if (round >= GROWING_ROUNDS) across = fmin(across, 1);
    if (round >= GROWING_ROUNDS) down = fmin(down, 1);
    sheet->widening = fmin(sheet->widening * across, plot->width > 0 ? INFINITY : 1);
    if (round && !rigid) sheet->heightening *= down;
  }
  return INGOT_OK;
}

static ingot_status arrange(page *sheet, cairo_t *cr, ingot_arena *arena, ingot_error *error) {
  const ingot_plot *plot = sheet->plot;
  const size_t count = plot->panel_count;
  sheet->columns = plot->columns ? plot->columns
                   : count <= 3  ? count
                                 : (size_t)ceil(sqrt((double)count));
  if (sheet->columns > count) sheet->columns = count;
  sheet->widening = 1;
  sheet->heightening = 1;
  INGOT_TRY(lay_out(sheet, cr, arena, error));
  if (plot->width == 0 && sheet->width <= widest_page) return INGOT_OK;
  sheet->fixed_width = plot->width > 0 ? plot->width : widest_page;
  for (;; sheet->columns--) {
    INGOT_TRY(fit(sheet, cr, arena, error));
    if (sheet->columns == 1 ||
        frames_along(sheet, true) >= comfortable_frame * (double)sheet->columns)
      break;
    sheet->widening = 1;
    sheet->heightening = 1;
  }
  if (plot->width == 0) return INGOT_OK;
  /* A panel that is narrow by nature, such as one column of a heat map, may stay so. */
  const double own_width = plot->panels[0].width;
  const double narrowest = own_width > 0 ? fmin(narrowest_frame, own_width / 3) : narrowest_frame;
  INGOT_REQUIRE(sheet->width <= plot->width && sheet->views[0].width >= narrowest &&
                    (plot->height == 0 || (sheet->height <= plot->height &&
                                           sheet->views[0].height >= 0.5 * narrowest_frame)),
                INGOT_BAD_INPUT, "with legible type the picture does not fit that size");
  for (size_t i = 0; i < count; i++)
    sheet->origins[i].x += floor((plot->width - sheet->width) / 2 * INGOT_PLOT_PIXELS_PER_POINT) /
                           INGOT_PLOT_PIXELS_PER_POINT;
  sheet->width = plot->width;
  sheet->height = fmax(sheet->height, plot->height);
  return INGOT_OK;
}

static bool has_data(const ingot_plot_panel *panel) {
  for (size_t k = 0; k < panel->layer_count; k++) {
    const ingot_plot_layer *layer = &panel->layers[k];
    const double *values = layer->value ? layer->value : layer->y ? layer->y : layer->high;
    const size_t rows = layer->kind == INGOT_PLOT_HEAT_MAP ? layer->row_count : 1;
    for (size_t i = 0; values && i < layer->count * rows; i++)
      if (ingot_plot_is_drawable(values[i])) return true;
  }
  return false;
}

static ingot_status draw_panel(const ingot_plot_view *view, size_t index, bool alone,
                               ingot_error *error) {
  cairo_t *cr = view->cr;
  const bool ternary = ingot_plot_view_is_ternary(view);
  INGOT_TRY(ternary ? ingot_plot_ternary_draw(view, error) : ingot_plot_chart_draw(view, error));
  ingot_plot_fields_draw_labels(view);
  ingot_plot_colour_bar_draw(view);
  ingot_plot_legend_draw(view);
  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
  if (!has_data(view->panel))
    ingot_plot_lettering_draw(
        cr, "no values", view->width / 2, view->height * (ternary ? 2.0 / 3 : 0.5),
        (ingot_plot_lettering){
            .size = INGOT_PLOT_FONT_LABEL, .limit = 0, .along = 0.5, .across = 0.5, .halo = true});
  const double top = 2 - view->margins.top;
  const double indent = alone ? 0 : letter_width;
  /* Over a triangle's middle, a title would seem to belong to the top corner's name. */
  if (ternary)
    ingot_plot_lettering_draw(
        cr, view->panel->title, indent - view->margins.left, top + 0.7,
        (ingot_plot_lettering){.size = INGOT_PLOT_FONT_LABEL, .limit = view->width - indent});
  else
    ingot_plot_chart_draw_across(view, view->panel->title, top + 0.7, indent);
  const char letter[] = {(char)('a' + index % 26), index < 26 ? '\0' : '\'', '\0'};
  if (!alone)
    ingot_plot_lettering_draw(
        cr, letter, -view->margins.left, top,
        (ingot_plot_lettering){.size = INGOT_PLOT_FONT_LABEL + 1, .bold = true});
  return INGOT_OK;
}

static ingot_status draw(page *sheet, cairo_t *cr, ingot_error *error) {
  const ingot_plot *plot = sheet->plot;
  ingot_plot_colour_use(cr, ingot_plot_colour_grey(1));
  cairo_paint(cr);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  for (size_t i = 0; i < plot->panel_count; i++) {
    sheet->views[i].cr = cr;
    cairo_save(cr);
    cairo_translate(cr, sheet->origins[i].x, sheet->origins[i].y);
    INGOT_TRY(draw_panel(&sheet->views[i], i, plot->panel_count == 1, error));
    cairo_restore(cr);
  }
  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
  ingot_plot_lettering_draw(cr, plot->title, sheet->width / 2, border + 1,
                            (ingot_plot_lettering){.size = INGOT_PLOT_FONT_LABEL + 1.5,
                                                   .limit = sheet->width - 2 * border,
                                                   .along = 0.5});
  ingot_plot_colour_use(cr, ingot_plot_colour_grey(0.3));
  ingot_plot_lettering_paragraph(cr, plot->caption, border, sheet->caption_top,
                                 caption_style(sheet), true);
  return INGOT_OK;
}

/* Unhinted text measures the same on every kind of surface. */
static canvas open_canvas(cairo_surface_t *surface) {
  const canvas opened = {.surface = surface, .cr = cairo_create(surface)};
  if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
    cairo_scale(opened.cr, INGOT_PLOT_PIXELS_PER_POINT, INGOT_PLOT_PIXELS_PER_POINT);
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(opened.cr, options);
  cairo_font_options_destroy(options);
  return opened;
}

static void close_canvas(canvas *closed) {
  cairo_destroy(closed->cr);
  cairo_surface_destroy(closed->surface);
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned size) {
  ingot_error unused;
  return ingot_buffer_append(bytes, data, size, &unused) == INGOT_OK ? CAIRO_STATUS_SUCCESS
                                                                     : CAIRO_STATUS_NO_MEMORY;
}

static cairo_surface_t *create_surface(const page *sheet, ingot_plot_format format,
                                       ingot_buffer *bytes) {
  if (format == INGOT_PLOT_PNG)
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                      (int)(sheet->width * INGOT_PLOT_PIXELS_PER_POINT),
                                      (int)(sheet->height * INGOT_PLOT_PIXELS_PER_POINT));
  if (format == INGOT_PLOT_PDF)
    return cairo_pdf_surface_create_for_stream(append, bytes, sheet->width, sheet->height);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream(append, bytes, sheet->width, sheet->height);
  cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
  return surface;
}

static ingot_status check_cairo(cairo_status_t status, ingot_error *error) {
  INGOT_REQUIRE(status == CAIRO_STATUS_SUCCESS, INGOT_FAILED, "cannot draw the picture: %s",
                cairo_status_to_string(status));
  return INGOT_OK;
}

ingot_status ingot_plot_render(const ingot_plot *plot, ingot_plot_format format,
                               ingot_buffer *bytes, ingot_error *error) {
  INGOT_REQUIRE(plot->panel_count >= 1 && plot->panel_count <= INGOT_PLOT_MAX_PANELS,
                INGOT_BAD_INPUT, "a picture holds 1 to %d panels, not %zu", INGOT_PLOT_MAX_PANELS,
                plot->panel_count);
  INGOT_SCRATCH(scratch);
  page sheet = {.plot = plot};
  INGOT_SCOPED(close_canvas)
  canvas measuring = open_canvas(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1));
  INGOT_TRY(arrange(&sheet, measuring.cr, &scratch, error));
  INGOT_TRY(check_cairo(cairo_status(measuring.cr), error));

  INGOT_SCOPED(close_canvas) canvas output = open_canvas(create_surface(&sheet, format, bytes));
  INGOT_TRY(draw(&sheet, output.cr, error));
  INGOT_TRY(check_cairo(cairo_status(output.cr), error));
  if (format == INGOT_PLOT_PNG) return ingot_plot_png_write(output.surface, bytes, error);
  cairo_surface_finish(output.surface);
  return check_cairo(cairo_surface_status(output.surface), error);
}
