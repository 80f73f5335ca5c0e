#include "present/figures/adjust.h"

#include "base/amount.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const double smallest_page = 3;  /* cm */
static const double largest_page = 100; /* cm */

/* Reads the number in the first `length` bytes, which may end in `unit`. */
static bool read_part(const char *text, size_t length, const char *unit, double *number) {
  char part[64];
  const ingot_unit *found;
  snprintf(part, sizeof part, "%.*s", (int)length, text);
  return length < sizeof part && ingot_amount_read(part, unit, number, &found) && isfinite(*number);
}

ingot_status ingot_figure_size(const ingot_options *options, double size[2], ingot_error *error) {
  const char *text = options ? ingot_options_text(options, "size") : NULL;
  size[0] = 0;
  size[1] = 0;
  for (int side = 0; text && side < 2; side++) {
    const size_t length = side ? strlen(text) : strcspn(text, "xX");
    INGOT_REQUIRE(read_part(text, length, "cm", &size[side]) && size[side] >= smallest_page &&
                      size[side] <= largest_page,
                  INGOT_BAD_INPUT, "--size takes %g to %g centimetres, as in 9 or 18x8",
                  smallest_page, largest_page);
    size[side] *= INGOT_PLOT_POINTS_PER_CM;
    text = text[length] ? text + length + 1 : NULL;
  }
  return INGOT_OK;
}

static ingot_status keep_panel(ingot_figure *figure, const char *name, ingot_error *error) {
  const size_t count = ingot_figure_panel_count(figure);
  double number = tolower((unsigned char)name[0]) - 'a' + 1;
  const bool read =
      (isalpha((unsigned char)name[0]) && !name[1]) || ingot_text_number(name, &number);
  INGOT_REQUIRE(read && number >= 1 && number <= (double)count && number == floor(number),
                INGOT_BAD_INPUT,
                "--panel takes a panel's letter or number, and the picture has %zu", count);
  ingot_plot_panel *panels = ingot_figure_panels(figure);
  panels[0] = panels[(size_t)number - 1];
  figure->panels.size = sizeof *panels;
  return INGOT_OK;
}

static ingot_status read_range(const ingot_options *options, const char *name, double range[2],
                               ingot_error *error) {
  const char *text = ingot_options_text(options, name);
  if (!text) return INGOT_OK;
  const char *colon = strchr(text, ':');
  INGOT_REQUIRE(colon && read_part(text, (size_t)(colon - text), NULL, &range[0]) &&
                    read_part(colon + 1, strlen(colon + 1), NULL, &range[1]) && range[0] < range[1],
                INGOT_BAD_INPUT, "--%s takes LOW:HIGH, as plain numbers in the unit that is drawn",
                name);
  return INGOT_OK;
}

ingot_status ingot_figure_check_options(const ingot_options *options, const ingot_option *table,
                                        ingot_error *error) {
  for (const ingot_option *option = table; option->name; option++)
    INGOT_REQUIRE(!ingot_options_has(options, option->name) || ingot_options_has(options, "plot"),
                  INGOT_BAD_INPUT, "--%s needs --plot", option->name);
  double pair[2];
  INGOT_TRY(ingot_figure_size(options, pair, error));
  INGOT_TRY(read_range(options, "x-range", pair, error));
  INGOT_TRY(read_range(options, "y-range", pair, error));
  return read_range(options, "colour-range", pair, error);
}

static ingot_status set_ranges(ingot_plot_panel *panel, const ingot_options *options,
                               ingot_error *error) {
  INGOT_REQUIRE(!panel->corners[0] || !(ingot_options_has(options, "x-range") ||
                                        ingot_options_has(options, "y-range")),
                INGOT_BAD_INPUT, "a ternary map has no x or y range; it takes --colour-range");
  const struct {
    const char *option;
    double *low, *high;
  } ranges[] = {{"x-range", &panel->x.low, &panel->x.high},
                {"y-range", &panel->y.low, &panel->y.high},
                {"colour-range", &panel->scale.low, &panel->scale.high}};
  for (size_t i = 0; i < INGOT_COUNT(ranges); i++) {
    double range[] = {*ranges[i].low, *ranges[i].high};
    INGOT_TRY(read_range(options, ranges[i].option, range, error));
    *ranges[i].low = range[0];
    *ranges[i].high = range[1];
  }
  return INGOT_OK;
}

ingot_status ingot_figure_adjust(ingot_figure *figure, ingot_error *error) {
  const ingot_options *options = figure->options;
  if (!options) return INGOT_OK;
  const char *panel = ingot_options_text(options, "panel");
  if (panel) INGOT_TRY(keep_panel(figure, panel, error));
  if (ingot_options_has(options, "celsius")) INGOT_TRY(ingot_figure_to_celsius(figure, error));
  for (size_t i = 0; i < ingot_figure_panel_count(figure); i++)
    INGOT_TRY(set_ranges(&ingot_figure_panels(figure)[i], options, error));
  const char *points = ingot_options_text(options, "points");
  if (points) INGOT_TRY_AT(ingot_figure_add_points(figure, points, error), "--points");
  if (ingot_options_has(options, "no-caption")) ingot_buffer_clear(&figure->caption);
  return INGOT_OK;
}
