/* The columns and cells that every kind of space has. */
#include "base/text.h"
#include "chem/elements.h"
#include "space/kinds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

ingot_status ingot_space_hold(ingot_space *space, size_t size, void (*release)(void *),
                              ingot_error *error) {
  space->state = calloc(1, size);
  INGOT_REQUIRE(space->state, INGOT_FAILED, "out of memory");
  space->release = release;
  return INGOT_OK;
}

int ingot_space_find_element(const ingot_space *space, int element) {
  for (int i = 0; i < space->element_count; i++)
    if (space->elements[i] == element) return i;
  return -1;
}

int ingot_space_add_element(ingot_space *space, int element) {
  const int known = ingot_space_find_element(space, element);
  if (known >= 0) return known;
  space->elements[space->element_count] = element;
  return space->element_count++;
}

ingot_fraction_name ingot_fraction_column_name(int element) {
  ingot_fraction_name name;
  snprintf(name.text, sizeof name.text, "x_%s", ingot_element_symbol(element));
  return name;
}

int ingot_fraction_column_element(const char *name) {
  return strncasecmp(name, "x_", 2) == 0 ? ingot_element_find_any_case(name + 2) : -1;
}

ingot_status ingot_space_lay_out(ingot_space *space, ingot_error *error) {
  INGOT_TRY(ingot_table_add_column(&space->layout,
                                   (ingot_column){"alloy", INGOT_TEXT, .label = "Alloy"}, error));
  INGOT_TRY(ingot_table_add_column(
      &space->layout,
      (ingot_column){"status", INGOT_TEXT, .label = "Status", .role = INGOT_ROLE_STATUS}, error));
  for (int i = 0; i < space->element_count; i++) {
    const ingot_fraction_name name = ingot_fraction_column_name(space->elements[i]);

    INGOT_TRY(ingot_table_add_column(
        &space->layout,
        (ingot_column){name.text, INGOT_NUMBER, "1", .role = INGOT_ROLE_COMPOSITION}, error));
  }
  return INGOT_OK;
}

static int find_any_case(const ingot_column *columns, size_t first, size_t count,
                         const char *name) {
  for (size_t i = first; i < count; i++)
    if (strcasecmp(columns[i].name, name) == 0) return (int)i;
  return -1;
}

int ingot_space_find_carried(const ingot_space *space, const char *name) {
  return find_any_case(space->layout.columns, ingot_space_first_carried(space),
                       space->layout.column_count, name);
}

static bool is_laid_out(const ingot_space *space, const char *name) {
  return find_any_case(space->layout.columns, 0, space->layout.column_count, name) >= 0;
}

ingot_status ingot_space_carry(ingot_space *space, const ingot_column *columns, size_t count,
                               size_t index, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_column column = columns[index];
  if (!*column.name)
    INGOT_TRY(ingot_arena_print(&scratch, &column.name, error, "column_%zu", index + 1));
  bool taken = is_laid_out(space, column.name) || ingot_fraction_column_element(column.name) >= 0;
  for (int attempt = 0; taken; attempt++) {
    INGOT_TRY(
        attempt == 0
            ? ingot_arena_print(&scratch, &column.name, error, "input_%s", column.name)
            : ingot_arena_print(&scratch, &column.name, error, "%s_%zu", column.name, index + 1));
    taken = is_laid_out(space, column.name) || find_any_case(columns, 0, count, column.name) >= 0;
  }
  return ingot_table_add_column(&space->layout, column, error);
}

ingot_status ingot_space_set_alloy(const ingot_space *space, ingot_table *rows, size_t row,
                                   const char *name, const ingot_composition *alloy,
                                   ingot_error *error) {
  char written[INGOT_NAME_MAX_LENGTH + 1];
  if (!name) ingot_formula_write(alloy->element_count, alloy->elements, alloy->fractions, written);
  for (int i = 0; i < space->element_count; i++)
    ingot_table_numbers(rows, INGOT_SPACE_FIRST_FRACTION + (size_t)i)[row] =
        ingot_composition_fraction(alloy, space->elements[i]);
  return ingot_table_set_text(rows, INGOT_SPACE_ALLOY, row, name ? name : written, error);
}

ingot_status ingot_space_set_failure(ingot_table *rows, size_t row, const char *name,
                                     const ingot_error *cause, ingot_error *error) {
  char shown[INGOT_NAME_MAX_LENGTH + 4];
  const size_t length = ingot_text_fitting(name, INGOT_NAME_MAX_LENGTH);
  snprintf(shown, sizeof shown, "%.*s%s", (int)length, name, name[length] ? "..." : "");
  INGOT_TRY(ingot_table_set_text(rows, INGOT_SPACE_ALLOY, row, shown, error));
  return ingot_table_set_text(rows, INGOT_SPACE_STATUS, row, cause->message, error);
}

bool ingot_name_stands_alone(const char *text, ingot_units units, const ingot_composition *alloy) {
  if (units == INGOT_UNITS_UNSTATED) return true;
  ingot_composition alone;
  ingot_error ignored;
  if (ingot_formula_read(text, INGOT_UNITS_UNSTATED, &alone, &ignored) != INGOT_OK) return false;
  for (int i = 0; i < alloy->element_count; i++)
    if (fabs(ingot_composition_fraction(&alone, alloy->elements[i]) / alloy->fractions[i] - 1) >
        1e-12)
      return false;
  return true;
}
