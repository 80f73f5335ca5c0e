/* The legend stands outside the frame, so it never covers data: in a row or two above a chart or
 * below a triangle, or, if it is longer, in columns on the right or, on a narrow page, in rows
 * below. */
#include "plot/view.h"

#include <string.h>

enum { MOST_ROWS = 2, MOST_ENTRIES = 200 };
static const double key_width = 15;
static const double key_height = 7.5;
static const double key_gap = 4;
static const double entry_gap = 10;
static const double pitch = 11.5;
static const ingot_plot_lettering style = {
    .size = INGOT_PLOT_FONT_TICK - 0.5, .limit = 210, .along = 0, .across = 0.5};

static bool is_listed(const ingot_plot_view *view, const char *label) {
  for (size_t i = 0; i < view->entry_count; i++)
    if (!view->entries[i].has_swatch && !strcmp(view->entries[i].label, label)) return true;
  return false;
}

static ingot_status add_entry(ingot_plot_view *view, ingot_plot_legend_entry entry, size_t number,
                              ingot_error *error) {
  INGOT_REQUIRE(view->entry_count < MOST_ENTRIES, INGOT_BAD_INPUT,
                "a legend holds at most %d entries", MOST_ENTRIES);
  if (number)
    INGOT_TRY(ingot_arena_print(view->arena, &entry.label, error, "%zu  %s", number, entry.label));
  view->entries[view->entry_count++] = entry;
  return INGOT_OK;
}

static ingot_status list_entries(ingot_plot_view *view, ingot_error *error) {
  INGOT_ALLOCATE(view->arena, view->entries, MOST_ENTRIES);
  bool tinted = false;
  for (size_t k = 0; k < view->panel->layer_count; k++) {
    const ingot_plot_layer *layer = &view->panel->layers[k];
    tinted = tinted || (layer->kind == INGOT_PLOT_FIELDS && !layer->hollow);
    const bool regions = layer->kind == INGOT_PLOT_REGIONS;
    for (size_t i = 0; regions && i < layer->text_count; i++) {
      const ingot_plot_legend_entry entry = {.label = layer->texts[i],
                                             .has_swatch = true,
                                             .swatch = ingot_plot_colour_of_region((int)i)};
      INGOT_TRY(add_entry(view, entry, ingot_plot_regions_are_numbered(layer) ? i + 1 : 0, error));
    }
    if (!regions && layer->label && !layer->unlisted && !is_listed(view, layer->label))
      INGOT_TRY(add_entry(view, (ingot_plot_legend_entry){.label = layer->label}, 0, error));
  }
  int listed = 0;
  for (size_t i = 0; i < view->label_count; i++) {
    const ingot_plot_field_label *label = &view->labels[i];
    if (label->number <= listed) continue;
    listed = label->number;
    const ingot_plot_legend_entry entry = {
        .label = label->name,
        .has_swatch = true,
        .swatch = tinted ? ingot_plot_colour_of_field(label->name) : ingot_plot_colour_grey(1)};
    INGOT_TRY(add_entry(view, entry, (size_t)listed, error));
  }
  return INGOT_OK;
}

static double entry_width(const ingot_plot_view *view, size_t i) {
  return key_width + key_gap + ingot_plot_lettering_width(view->cr, view->entries[i].label, style);
}

/* Centred rows from y = 0 down. Returns how many. */
static int flow_in_rows(ingot_plot_view *view) {
  int rows = 0;
  for (size_t first = 0, end = 0; first < view->entry_count; first = end, rows++) {
    double x = 0;
    for (; end < view->entry_count; end++) {
      if (end > first && x + entry_width(view, end) > view->width) break;
      view->entries[end].place = (ingot_plot_point){x, (rows + 0.5) * pitch};
      x += entry_width(view, end) + entry_gap;
    }
    const double shift = fmax(view->width - (x - entry_gap), 0) / 2;
    for (size_t i = first; i < end; i++) view->entries[i].place.x += shift;
    view->margins.right = fmax(view->margins.right, x - entry_gap - view->width);
  }
  return rows;
}

/* Columns of one width from y = 0 down, which also use the left margin. Returns how many rows. */
static int stack_below(ingot_plot_view *view) {
  double widest = 0;
  for (size_t i = 0; i < view->entry_count; i++) widest = fmax(widest, entry_width(view, i));
  const double room = view->room.x;
  const size_t columns = (size_t)fmax((room + entry_gap) / (widest + entry_gap), 1);
  const size_t rows = (view->entry_count + columns - 1) / columns;
  const size_t used = (view->entry_count + rows - 1) / rows;
  const double span = (double)used * (widest + entry_gap) - entry_gap;
  const double left = fmax(fmin((view->width - span) / 2, 0), -view->margins.left);
  for (size_t i = 0; i < view->entry_count; i++) {
    const size_t column = i / rows;
    view->entries[i].place = (ingot_plot_point){left + (double)column * (widest + entry_gap),
                                                ((double)(i % rows) + 0.5) * pitch};
  }
  view->margins.right = fmax(view->margins.right, left + span - view->width);
  return (int)rows;
}

static void stack_in_columns(ingot_plot_view *view) {
  const size_t room = (size_t)fmax((view->height + view->margins.bottom) / pitch, 1);
  const size_t columns = (view->entry_count + room - 1) / room;
  const size_t rows = (view->entry_count + columns - 1) / columns;
  double left = 0;
  double right = view->width + view->margins.right;
  for (size_t i = 0; i < view->entry_count; i++) {
    if (i % rows == 0) left = right + entry_gap;
    view->entries[i].place = (ingot_plot_point){left, (double)(i % rows) * pitch + key_height / 2};
    right = fmax(right, left + entry_width(view, i));
  }
  view->margins.right = right - view->width;
}

ingot_status ingot_plot_legend_arrange(ingot_plot_view *view, ingot_error *error) {
  INGOT_TRY(list_entries(view, error));
  if (!view->entry_count) return INGOT_OK;
  const ingot_plot_margins before = view->margins;
  int rows = flow_in_rows(view);
  const bool is_long = rows > MOST_ROWS || (view->room.x > 0 && view->margins.right > before.right);
  if (is_long) view->margins = before;
  if (is_long && view->room.x == 0) {
    stack_in_columns(view);
    return INGOT_OK;
  }
  if (is_long) rows = stack_below(view);
  double top;
  if (is_long || ingot_plot_view_is_ternary(view)) {
    top = view->height + view->margins.bottom + 2;
    view->margins.bottom += rows * pitch + 2;
  } else {
    view->margins.top += rows * pitch;
    top = -view->margins.top;
  }
  for (size_t i = 0; i < view->entry_count; i++) view->entries[i].place.y += top;
  return INGOT_OK;
}

static void draw_key(cairo_t *cr, const ingot_plot_layer *layer, ingot_plot_point at) {
  switch (layer->kind) {
  case INGOT_PLOT_POINTS:
    ingot_plot_marks_marker(
        cr, layer, (ingot_plot_point){at.x + key_width / 2, at.y}, 4.8,
        ingot_plot_colour_of_series(layer->value ? INGOT_PLOT_GREY : layer->colour));
    break;
  case INGOT_PLOT_LINE:
  case INGOT_PLOT_RULES:
  case INGOT_PLOT_ERROR_BARS:
    cairo_move_to(cr, at.x, at.y);
    cairo_rel_line_to(cr, key_width, 0);
    for (int end = 0; layer->kind == INGOT_PLOT_ERROR_BARS && end < 2; end++) {
      cairo_move_to(cr, at.x + end * key_width, at.y - 1.6);
      cairo_rel_line_to(cr, 0, 3.2);
    }
    ingot_plot_marks_stroke(cr, layer);
    break;
  default:
    cairo_rectangle(cr, at.x, at.y - key_height / 2, key_width, key_height);
    ingot_plot_marks_fill(cr, layer);
  }
}

void ingot_plot_legend_draw(const ingot_plot_view *view) {
  cairo_t *cr = view->cr;
  for (size_t i = 0; i < view->entry_count; i++) {
    const ingot_plot_legend_entry *entry = &view->entries[i];
    const ingot_plot_point at = entry->place;
    if (entry->has_swatch) {
      ingot_plot_colour_use(cr, entry->swatch);
      cairo_rectangle(cr, at.x, at.y - key_height / 2, key_width, key_height);
      cairo_fill(cr);
    }
    for (size_t k = 0; !entry->has_swatch && k < view->panel->layer_count; k++) {
      const ingot_plot_layer *layer = &view->panel->layers[k];
      if (layer->label && !strcmp(layer->label, entry->label)) draw_key(cr, layer, at);
    }
    ingot_plot_colour_use(cr, ingot_plot_colour_grey(0));
    ingot_plot_lettering_draw(cr, entry->label, at.x + key_width + key_gap, at.y, style);
  }
}
