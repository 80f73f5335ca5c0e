#include "present/export/export.h"

#include "base/column.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { GAP = 2, NUMBER_SIZE = 40 };

typedef struct {
  size_t width;
  int decimals; /* below zero: exponents */
} column_format;

static size_t characters(const char *text) {
  size_t count = 0;
  for (; *text; text++) count += ((unsigned char)*text & 0xC0) != 0x80;
  return count;
}

/* One count of decimals for the column: four digits of its largest value. */
static int choose_decimals(const ingot_table *table, size_t column) {
  double largest = 0;
  bool whole = true;
  for (size_t row = 0; row < table->row_count; row++) {
    const double value = ingot_table_numbers(table, column)[row];
    if (!isfinite(value)) continue;
    largest = fmax(largest, fabs(value));
    whole = whole && value == floor(value);
  }
  if (largest >= 1e12 || (largest > 0 && largest < 1e-4)) return -1;
  if (whole) return 0;
  if (table->columns[column].type == INGOT_PRECISE) return 6;
  return (int)fmax(0, 3 - floor(log10(largest)));
}

static const char *cell_text(const ingot_table *table, size_t column, size_t row, int decimals,
                             char number[NUMBER_SIZE]) {
  if (table->columns[column].type == INGOT_TEXT) return ingot_table_text(table, column, row);
  const double value = ingot_table_numbers(table, column)[row];
  if (isnan(value)) return "-";
  if (decimals < 0)
    snprintf(number, NUMBER_SIZE, "%.3e", value);
  else
    snprintf(number, NUMBER_SIZE, "%.*f", decimals, value);
  return number;
}

static column_format measure(const ingot_table *table, size_t index) {
  const ingot_column *column = &table->columns[index];
  column_format format = {.width = characters(column->name)};
  if (characters(ingot_column_shown_unit(column)) > format.width)
    format.width = characters(ingot_column_shown_unit(column));
  if (column->type != INGOT_TEXT) format.decimals = choose_decimals(table, index);
  for (size_t row = 0; row < table->row_count; row++) {
    char number[NUMBER_SIZE];
    const size_t width = characters(cell_text(table, index, row, format.decimals, number));
    if (width > format.width) format.width = width;
  }
  return format;
}

/* Line -2 has the names and line -1 the units. */
static void print_line(const ingot_table *table, const column_format *formats, size_t first,
                       size_t end, long line, FILE *out) {
  size_t spaces = 0;
  for (size_t i = 0; i < end; i = i ? i + 1 : first) {
    const ingot_column *column = &table->columns[i];
    char number[NUMBER_SIZE];
    const char *text = line == -2 ? column->name
                       : line == -1
                           ? ingot_column_shown_unit(column)
                           : cell_text(table, i, (size_t)line, formats[i].decimals, number);
    const size_t padding = formats[i].width - characters(text);
    if (column->type != INGOT_TEXT) spaces += padding;
    if (*text) {
      fprintf(out, "%*s", (int)spaces, "");
      ingot_text_show(out, text);
      spaces = 0;
    }
    spaces += GAP + (column->type == INGOT_TEXT ? padding : 0);
  }
  fputc('\n', out);
}

ingot_status ingot_export_aligned(const ingot_table *table, size_t width, FILE *out,
                                  ingot_error *error) {
  INGOT_SCRATCH(scratch);
  column_format *formats;
  INGOT_ALLOCATE(&scratch, formats, table->column_count);
  for (size_t i = 0; i < table->column_count; i++) formats[i] = measure(table, i);
  for (size_t first = 1, end = 0; end < table->column_count; first = end) {
    size_t used = formats[0].width;
    bool has_units = false;
    for (end = first; end < table->column_count; end++) {
      used += GAP + formats[end].width;
      if (used > width && end > first) break;
      has_units = has_units || *ingot_column_shown_unit(&table->columns[end]);
    }
    if (first > 1) fputc('\n', out);
    for (long line = -2; line < (long)table->row_count; line++)
      if (line != -1 || has_units) print_line(table, formats, first, end, line, out);
  }
  return INGOT_OK;
}
