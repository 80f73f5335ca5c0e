/* The rows of a text table, with its other columns carried along. */
#include "base/checksum.h"
#include "base/number.h"
#include "space/kinds.h"
#include "space/source.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  size_t column;
  bool mostly_numbers; /* text, but with numbers whose decimal commas become points */
} carried;

typedef struct {
  ingot_source source;
  carried *carried; /* [column of the layout after the fractions] */
  bool rewrites;    /* some name is not printed as it was typed */
} sheet_space;

static void release(void *state) {
  ingot_sheet_free(&((sheet_space *)state)->source.sheet);
  free(state);
}

static const char *typed_name(const ingot_source *source, size_t row, int column) {
  return column < 0 ? "" : ingot_sheet_text(&source->sheet, row, (size_t)column);
}

static bool reads_back(const ingot_source *source, size_t row,
                       const ingot_source_reading *reading) {
  return reading->column >= 0 && ingot_name_stands_alone(typed_name(source, row, reading->column),
                                                         reading->units, &reading->alloy);
}

static ingot_status set_composition(const ingot_space *space, size_t from, ingot_table *rows,
                                    size_t row, ingot_error *error) {
  const sheet_space *self = space->state;
  const ingot_source *source = &self->source;
  ingot_source_reading reading;
  ingot_error cause;
  if (ingot_source_read(source, from, &reading, &cause) != INGOT_OK) {
    ingot_error_locate(&cause, "line %zu", ingot_sheet_line(&source->sheet, from));
    return ingot_space_set_failure(rows, row, typed_name(source, from, source->name_column), &cause,
                                   error);
  }
  const bool as_typed = self->rewrites ? reads_back(source, from, &reading) : reading.column >= 0;
  return ingot_space_set_alloy(space, rows, row,
                               as_typed ? typed_name(source, from, reading.column) : NULL,
                               &reading.alloy, error);
}

/* Labels such as 007, 1E5 or a serial number of twenty digits would not survive as numbers. */
static double plain_number(const ingot_sheet *sheet, size_t row, size_t column) {
  const char *text = ingot_sheet_text(sheet, row, column);
  const size_t digits = strspn(text, "0123456789");
  const bool label = (text[0] == '0' && digits > 1) || (digits > DBL_DIG && !text[digits]) ||
                     ((text[digits] == 'E' || text[digits] == 'e') && !strpbrk(text, "+-"));
  return label ? NAN : ingot_sheet_number(sheet, row, column);
}

static ingot_status carry_cell(const ingot_sheet *sheet, size_t from, carried origin,
                               ingot_table *rows, size_t column, size_t row, ingot_error *error) {
  if (rows->columns[column].type != INGOT_TEXT) {
    ingot_table_numbers(rows, column)[row] = ingot_sheet_number(sheet, from, origin.column);
    return INGOT_OK;
  }
  const char *text = ingot_sheet_text(sheet, from, origin.column);
  const double value =
      origin.mostly_numbers && strchr(text, ',') ? plain_number(sheet, from, origin.column) : NAN;
  char number[INGOT_NUMBER_SIZE];
  if (!isnan(value)) ingot_number_write(value, DBL_DIG, number);
  return ingot_table_set_text(rows, column, row, isnan(value) ? text : number, error);
}

static ingot_status fill(const ingot_space *space, uint64_t first, ingot_table *rows,
                         ingot_error *error) {
  const sheet_space *self = space->state;
  const size_t first_carried = ingot_space_first_carried(space);
  for (size_t row = 0; row < rows->row_count; row++) {
    const size_t from = self->source.first_row + first + row;
    INGOT_TRY(set_composition(space, from, rows, row, error));
    for (size_t column = first_carried; column < space->layout.column_count; column++)
      INGOT_TRY(carry_cell(&self->source.sheet, from, self->carried[column - first_carried], rows,
                           column, row, error));
  }
  return INGOT_OK;
}

/* Elements come in the order of the sheet's x_El columns, if it has any, so that ingot's own CSV
 * keeps its order, and then in that of their first mention. */
static void find_elements(sheet_space *self, ingot_space *space) {
  const ingot_source *source = &self->source;
  for (int i = 0; i < source->element_count && source->name_column < 0; i++)
    ingot_space_add_element(space, source->headers[source->element_columns[i]].element);
  if (source->name_column < 0) return;
  ingot_space named = {0};
  for (size_t row = source->first_row; row < source->sheet.row_count; row++) {
    ingot_source_reading reading;
    ingot_error ignored;
    if (ingot_source_read(source, row, &reading, &ignored) != INGOT_OK) continue;
    for (int k = 0; k < reading.alloy.element_count; k++)
      ingot_space_add_element(&named, reading.alloy.elements[k]);
    self->rewrites = self->rewrites || reading.column != source->name_column ||
                     !reads_back(source, row, &reading);
  }
  for (size_t column = 0; column < source->sheet.column_count; column++) {
    const int element = ingot_fraction_column_element(source->sheet.names[column]);
    if (ingot_space_find_element(&named, element) >= 0) ingot_space_add_element(space, element);
  }
  for (int i = 0; i < named.element_count; i++) ingot_space_add_element(space, named.elements[i]);
}

typedef struct {
  size_t filled, numbers, zeros;
} census;

/* A faulty row may have its cells in the wrong columns, and does not count. */
static census survey(const ingot_source *source, size_t column) {
  census cells = {0};
  for (size_t row = source->first_row; row < source->sheet.row_count; row++) {
    if (!*ingot_sheet_text(&source->sheet, row, column) || ingot_sheet_fault(&source->sheet, row))
      continue;
    const double value = plain_number(&source->sheet, row, column);
    cells.filled++;
    cells.numbers += !isnan(value);
    cells.zeros += value == 0;
  }
  return cells;
}

/* Whether the column would only double `alloy` or an x_El. */
static bool is_doubled(const sheet_space *self, const ingot_space *space, size_t column) {
  const ingot_source *source = &self->source;
  if ((int)column == source->name_column) return !self->rewrites;
  const int element = ingot_fraction_column_element(source->sheet.names[column]);
  return ingot_space_find_element(space, element) >= 0;
}

static ingot_status carry_columns(sheet_space *self, ingot_space *space, ingot_error *error) {
  ingot_sheet *sheet = &self->source.sheet;
  INGOT_SCRATCH(scratch);
  ingot_column *columns;
  INGOT_ALLOCATE(&scratch, columns, sheet->column_count);
  INGOT_ALLOCATE(&sheet->arena, self->carried, sheet->column_count);
  bool *gives_element;
  INGOT_ALLOCATE(&scratch, gives_element, sheet->column_count);
  for (int i = 0; i < self->source.element_count && self->source.name_column < 0; i++)
    gives_element[self->source.element_columns[i]] = true;
  for (size_t i = 0; i < sheet->column_count; i++)
    columns[i] = (ingot_column){sheet->names[i], INGOT_TEXT};
  for (size_t i = 0, count = 0; i < sheet->column_count; i++) {
    if (gives_element[i] || is_doubled(self, space, i)) continue;
    const census cells = survey(&self->source, i);
    if (cells.filled == 0 && !*sheet->names[i]) continue;
    if (cells.zeros == cells.filled && ingot_fraction_column_element(sheet->names[i]) >= 0)
      continue;
    if (cells.numbers == cells.filled)
      columns[i] = (ingot_column){sheet->names[i], INGOT_PRECISE, "1"};
    self->carried[count++] =
        (carried){.column = i, .mostly_numbers = 2 * cells.numbers >= cells.filled};
    INGOT_TRY(ingot_space_carry(space, columns, sheet->column_count, i, error));
  }
  return INGOT_OK;
}

ingot_status ingot_sheet_space_create(const ingot_buffer *bytes,
                                      const ingot_source_request *request, ingot_space *space,
                                      ingot_error *error) {
  INGOT_TRY(ingot_space_hold(space, sizeof(sheet_space), release, error));
  sheet_space *self = space->state;
  const ingot_source *source = &self->source;
  INGOT_TRY(ingot_source_open(&self->source, bytes, request, &space->remarks, error));
  space->fill = fill;
  space->size = source->sheet.row_count - source->first_row;
  find_elements(self, space);
  INGOT_TRY(ingot_space_lay_out(space, error));
  INGOT_TRY(carry_columns(self, space, error));
  if (source->sheet.worksheet)
    INGOT_TRY(ingot_notes_set(&space->notes, "sheet", error, "%s", source->sheet.worksheet));
  if (source->units)
    INGOT_TRY(ingot_notes_set(&space->notes, "input_units", error, "%s",
                              ingot_units_name(source->units)));
  if (request->column)
    INGOT_TRY(ingot_notes_set(&space->notes, "column_given", error, "%s", request->column));
  if (source->name_column >= 0)
    INGOT_TRY(ingot_notes_set(&space->notes, "name_column", error, "%s",
                              source->sheet.names[source->name_column]));
  return ingot_notes_set(&space->notes, "table_checksum", error, "%s",
                         ingot_checksum_of(bytes->data, bytes->size).hex);
}
