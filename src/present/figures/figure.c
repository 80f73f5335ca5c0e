#include "present/figures/figure.h"

#include "base/amount.h"
#include "base/column.h"
#include "base/text.h"
#include "chem/formula.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_DOT_ROWS = 60 };

void ingot_figure_free(ingot_figure *figure) {
  ingot_arena_free(&figure->arena);
  ingot_buffer_free(&figure->panels);
  ingot_buffer_free(&figure->caption);
}

ingot_status ingot_figure_add(ingot_figure *figure, ingot_plot_panel panel, ingot_error *error) {
  ingot_plot_layer *layers;
  INGOT_ALLOCATE(&figure->arena, layers, panel.layer_count);
  for (size_t k = 0; k < panel.layer_count; k++) layers[k] = panel.layers[k];
  panel.layers = layers;
  return ingot_buffer_append(&figure->panels, &panel, sizeof panel, error);
}

ingot_status ingot_figure_add_layer(ingot_figure *figure, ingot_plot_panel *panel,
                                    ingot_plot_layer layer, ingot_error *error) {
  ingot_plot_layer *layers;
  INGOT_ALLOCATE(&figure->arena, layers, panel->layer_count + 1);
  for (size_t k = 0; k < panel->layer_count; k++) layers[k] = panel->layers[k];
  layers[panel->layer_count++] = layer;
  panel->layers = layers;
  return INGOT_OK;
}

ingot_status ingot_figure_label(ingot_figure *figure, const char *name, const char *unit,
                                const char **label, ingot_error *error) {
  const char *shown = ingot_unit_in_print(unit);
  if (!*shown) return ingot_arena_print(&figure->arena, label, error, "%s", name);
  return ingot_arena_print(&figure->arena, label, error, "%s (%s)", name, shown);
}

ingot_status ingot_figure_remark(ingot_figure *figure, ingot_error *error, const char *format,
                                 ...) {
  char sentence[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  if (strstr(ingot_buffer_text(&figure->caption), sentence)) return INGOT_OK;
  return ingot_buffer_print(&figure->caption, error, "%s%s%s", figure->caption.size ? " " : "",
                            sentence, sentence[strlen(sentence) - 1] == '.' ? "" : ".");
}

const ingot_column *ingot_figure_column(const ingot_figure *figure, const char *name) {
  size_t count;
  const ingot_column *columns = ingot_result_columns(figure->result, &count);
  for (size_t i = 0; name && i < count; i++)
    if (!strcmp(columns[i].name, name)) return &columns[i];
  return NULL;
}

bool ingot_figure_space_is(const ingot_figure *figure, const char *space) {
  const char *note = figure->result ? ingot_result_note(figure->result, "space") : NULL;
  return note && !strcmp(note, space);
}

int ingot_figure_component_count(const ingot_figure *figure) {
  if (ingot_figure_space_is(figure, "ternary")) return 3;
  return ingot_figure_space_is(figure, "path") ? 2 : 0;
}

static ingot_status find_component(const ingot_figure *figure, int number, const char **note,
                                   ingot_error *error) {
  char key[32];
  snprintf(key, sizeof key, "component_%d", number);
  *note = ingot_result_note(figure->result, key);
  INGOT_REQUIRE(*note, INGOT_BAD_INPUT, "the result does not name its %s", key);
  return INGOT_OK;
}

ingot_status ingot_figure_component(ingot_figure *figure, int number, const char **name,
                                    ingot_error *error) {
  const char *note;
  INGOT_TRY(find_component(figure, number, &note, error));
  return ingot_plot_formula(note, &figure->arena, name, error);
}

ingot_status ingot_figure_component_alloy(const ingot_figure *figure, int number,
                                          ingot_composition *alloy, ingot_error *error) {
  const char *note;
  INGOT_TRY(find_component(figure, number, &note, error));
  return ingot_formula_read(note, INGOT_UNITS_UNSTATED, alloy, error);
}

ingot_status ingot_figure_alloy(ingot_figure *figure, uint64_t row, const char **name,
                                ingot_error *error) {
  char text[INGOT_NAME_MAX_LENGTH + 1];
  INGOT_TRY(ingot_result_text(figure->result, "alloy", row, text, sizeof text, error));
  INGOT_TRY(ingot_arena_print(&figure->arena, name, error, "%s", text));
  return ingot_plot_formula(*name, &figure->arena, name, error);
}

ingot_status ingot_figure_name_rows(ingot_figure *figure, ingot_plot_panel *panel,
                                    const double **places, ingot_error *error) {
  const size_t count = ingot_result_row_count(figure->result);
  const char **names;
  double *numbers;
  INGOT_ALLOCATE(&figure->arena, names, count);
  INGOT_ALLOCATE(&figure->arena, numbers, count);
  for (size_t row = 0; row < count; row++) {
    numbers[row] = (double)row;
    INGOT_TRY(ingot_figure_alloy(figure, row, &names[row], error));
  }
  *places = numbers;
  panel->y = (ingot_plot_axis){.reversed = true, .name_count = count, .names = names};
  panel->height = 40 + 16 * (double)count;
  return INGOT_OK;
}

ingot_status ingot_figure_read_column(ingot_figure *figure, const char *name, double **values,
                                      ingot_error *error) {
  const size_t count = ingot_result_row_count(figure->result);
  INGOT_ALLOCATE(&figure->arena, *values, count);
  return ingot_result_numbers(figure->result, name, 0, count, *values, error);
}

size_t ingot_figure_series_length(const double *values, size_t count, size_t *first) {
  while (*first < count && isnan(values[*first])) ++*first;
  size_t end = *first < count ? *first + 1 : count;
  while (end < count && !isnan(values[end]) && values[end] != values[*first]) end++;
  return end - *first;
}

ingot_status ingot_figure_range(const ingot_figure *figure, const char *column, double range[2],
                                ingot_error *error) {
  INGOT_TABLE(rows);
  INGOT_TRY(ingot_result_select(figure->result, column, &rows, error));
  INGOT_REQUIRE(rows.columns[0].type != INGOT_TEXT, INGOT_BAD_INPUT, "the column %s holds text",
                column);
  range[0] = NAN;
  range[1] = NAN;
  for (uint64_t first = 0; first < ingot_result_row_count(figure->result);
       first += rows.row_count) {
    INGOT_TRY(ingot_result_read_block(figure->result, first, &rows, error));
    for (size_t row = 0; row < rows.row_count; row++) {
      range[0] = fmin(range[0], ingot_table_numbers(&rows, 0)[row]);
      range[1] = fmax(range[1], ingot_table_numbers(&rows, 0)[row]);
    }
  }
  return INGOT_OK;
}

ingot_status ingot_figure_step(const ingot_figure *figure, double *step, ingot_error *error) {
  const char *note = ingot_result_note(figure->result, "step");
  INGOT_REQUIRE(note && ingot_text_number(note, step) && *step > 1e-12 && *step <= 100,
                INGOT_BAD_INPUT, "the result does not give its step");
  *step /= 100;
  return INGOT_OK;
}

static const ingot_column *relative_of(const ingot_figure *figure, const ingot_column *column,
                                       ingot_column_role role) {
  size_t count;
  const ingot_column *columns = ingot_result_columns(figure->result, &count);
  const int found = ingot_columns_find_relative(columns, count, column, role);
  return found < 0 ? NULL : &columns[found];
}

ingot_status ingot_figure_quantity(ingot_figure *figure, const char *column,
                                   ingot_quantity *quantity, ingot_error *error) {
  const ingot_result *result = figure->result;
  const char *main_column = ingot_result_note(result, "main_column");
  if (!column) column = ingot_options_text(figure->options, "show");
  if (!column) column = main_column;
  INGOT_REQUIRE(column, INGOT_BAD_INPUT, "say which column to draw, with --show COLUMN");
  INGOT_TABLE(selected);
  INGOT_TRY(ingot_result_select(result, column, &selected, error));
  column = selected.columns[0].name;

  *quantity = (ingot_quantity){
      .value = ingot_figure_column(figure, column),
      .series = ingot_figure_column(figure, ingot_result_note(result, "series_column"))};
  quantity->low = relative_of(figure, quantity->value, INGOT_ROLE_LOW);
  quantity->high = relative_of(figure, quantity->value, INGOT_ROLE_HIGH);
  quantity->in_domain = relative_of(figure, quantity->value, INGOT_ROLE_DOMAIN);
  if (!quantity->low || !quantity->high) quantity->low = quantity->high = NULL;

  const char *name = ingot_result_note(result, "main_label");
  if (!name || !main_column || strcmp(column, main_column) != 0)
    name = ingot_column_title(quantity->value);
  return ingot_figure_label(figure, name, quantity->value->unit, &quantity->label, error);
}

ingot_status ingot_figure_generic(ingot_figure *figure, const ingot_quantity *quantity,
                                  ingot_error *error) {
  if (ingot_figure_space_is(figure, "ternary"))
    return ingot_figure_ternary(figure, quantity, error);
  INGOT_REQUIRE(quantity->value->type != INGOT_TEXT, INGOT_BAD_INPUT,
                "the column %s holds text, which only a ternary map can show",
                quantity->value->name);
  if (ingot_figure_space_is(figure, "path")) return ingot_figure_path(figure, quantity, error);
  const uint64_t rows =
      ingot_result_row_count(figure->result) - ingot_result_failed_count(figure->result);
  return rows <= MOST_DOT_ROWS ? ingot_figure_dots(figure, quantity, error)
                               : ingot_figure_histogram(figure, quantity, error);
}
