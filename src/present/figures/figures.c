/* Chooses a result's figure and writes it. */
#include "base/path.h"
#include "io/file.h"
#include "present/figures/adjust.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

// clang-format off
#define SHAPE_OPTIONS                                                                              \
  {"size", "CM[xCM]", "the picture's width, or its width and height; type keeps its size"},        \
  {"celsius", NULL, "draw temperatures in degrees Celsius"},                                       \
  {"x-range", "LOW:HIGH", "the ends of the horizontal axis"},                                      \
  {"y-range", "LOW:HIGH", "the ends of the vertical axis"},                                        \
  {"colour-range", "LOW:HIGH", "the ends of the colour scale"},                                    \
  {"panel", "LETTER", "draw only this panel"},                                                     \
  {"no-caption", NULL, "leave out the caption"},                                                   \
  {"points", "FILE", "a table of measured points to draw on top"}
// clang-format on

const ingot_option ingot_figure_shape_options[] = {SHAPE_OPTIONS, {0}};
const ingot_option ingot_figure_options[] = {
    {"show", "COLUMN", "the column to draw, in place of the main result"}, SHAPE_OPTIONS, {0}};

/* In place of a picture, its numbers can be written. */
static bool names_table(const char *path) {
  return ingot_path_ends_in(path, ".csv");
}

ingot_status ingot_figure_check(const char *path, bool force, ingot_error *error) {
  ingot_plot_format format;
  if (!names_table(path)) INGOT_TRY(ingot_plot_format_of(path, &format, error));
  return ingot_file_check_output(path, force, error);
}

static ingot_status add_panels(ingot_figure *figure, ingot_error *error) {
  if (figure->drawer && !ingot_options_has(figure->options, "show"))
    INGOT_TRY(figure->drawer(figure, error));
  if (figure->panels.size) return INGOT_OK;
  ingot_quantity quantity;
  INGOT_TRY(ingot_figure_quantity(figure, NULL, &quantity, error));
  return ingot_figure_generic(figure, &quantity, error);
}

static ingot_status begin_caption(ingot_figure *figure, ingot_error *error) {
  const char *caveat = ingot_result_note(figure->result, "caveat");
  if (caveat) INGOT_TRY(ingot_figure_remark(figure, error, "%s", caveat));
  const uint64_t failed = ingot_result_failed_count(figure->result);
  if (!failed) return INGOT_OK;
  return ingot_figure_remark(figure, error, "Not drawn: %" PRIu64 " of %" PRIu64 " rows, which %s",
                             failed, ingot_result_row_count(figure->result),
                             failed == 1 ? "has no result" : "have no result");
}

ingot_status ingot_figure_compose(ingot_figure *figure, ingot_error *error) {
  INGOT_TRY(begin_caption(figure, error));
  INGOT_TRY(add_panels(figure, error));
  return ingot_figure_adjust(figure, error);
}

static ingot_status render(const ingot_figure *figure, ingot_plot_format format,
                           ingot_buffer *bytes, ingot_error *error) {
  double size[2];
  INGOT_TRY(ingot_figure_size(figure->options, size, error));
  const ingot_plot plot = {.title = figure->title,
                           .caption = figure->caption.size ? figure->caption.data : NULL,
                           .panels = ingot_figure_panels(figure),
                           .panel_count = ingot_figure_panel_count(figure),
                           .columns = figure->columns,
                           .width = size[0],
                           .height = size[1]};
  return ingot_plot_render(&plot, format, bytes, error);
}

static ingot_status write_file(const ingot_figure *figure, const char *path, ingot_error *error) {
  ingot_plot_format format;
  INGOT_BUFFER(bytes);
  if (names_table(path)) {
    INGOT_TRY(ingot_figure_tabulate(figure, &bytes, error));
  } else {
    INGOT_TRY(ingot_plot_format_of(path, &format, error));
    INGOT_TRY_AT(render(figure, format, &bytes, error), "%s", path);
  }
  return ingot_file_write(path, bytes.data, bytes.size, ingot_options_has(figure->options, "force"),
                          error);
}

ingot_status ingot_figure_write(ingot_figure *figure, const char *path, ingot_error *error) {
  INGOT_TRY_AT(ingot_figure_adjust(figure, error), "%s", path);
  return write_file(figure, path, error);
}

ingot_status ingot_figure_render(const ingot_result *result, ingot_figure_drawer *drawer,
                                 const ingot_options *options, ingot_plot_format format,
                                 ingot_buffer *bytes, ingot_error *error) {
  INGOT_SCOPED(ingot_figure_free)
  ingot_figure figure = {.result = result, .drawer = drawer, .options = options};
  INGOT_TRY(ingot_figure_compose(&figure, error));
  return render(&figure, format, bytes, error);
}

ingot_status ingot_figure_draw(const ingot_result *result, ingot_figure_drawer *drawer,
                               const ingot_options *options, const char *path, ingot_error *error) {
  INGOT_TRY(ingot_figure_check(path, ingot_options_has(options, "force"), error));
  INGOT_SCOPED(ingot_figure_free)
  ingot_figure figure = {.result = result, .drawer = drawer, .options = options};
  INGOT_TRY_AT(ingot_figure_compose(&figure, error), "%s", path);
  return write_file(&figure, path, error);
}
