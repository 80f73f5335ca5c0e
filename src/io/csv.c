#include "io/csv.h"

#include "base/column.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* Text that already has apostrophes before such a sign gets one more, so that reading is exact.
 * So does text whose quotes could be taken for ditto marks. */
bool ingot_csv_needs_guard(const char *text) {
  const char *first = text;
  while (*first == '\'' || *first == ' ') first++;
  double number;
  const bool like_ditto =
      (*first == '"' && !first[1]) || (*first == ',' && strpbrk(first + 1, ",\r\n"));
  return like_ditto ||
         (*first && strchr("=+-@\t\r\n", *first) && !ingot_text_number(text, &number));
}

/* Semicolons and tabs are quoted too, since a spreadsheet may split at them and run what follows.
 */
static ingot_status append_text(const char *cell, ingot_buffer *text, ingot_error *error) {
  const bool quoted = cell[strcspn(cell, "\",;\t\r\n")] != '\0';
  if (quoted) INGOT_TRY(ingot_buffer_append(text, "\"", 1, error));
  if (ingot_csv_needs_guard(cell)) INGOT_TRY(ingot_buffer_append(text, "'", 1, error));
  if (!quoted) return ingot_buffer_append(text, cell, strlen(cell), error);
  for (const char *quote; (quote = strchr(cell, '"')); cell = quote + 1) {
    INGOT_TRY(ingot_buffer_append(text, cell, (size_t)(quote - cell), error));
    INGOT_TRY(ingot_buffer_append(text, "\"\"", 2, error));
  }
  INGOT_TRY(ingot_buffer_append(text, cell, strlen(cell), error));
  return ingot_buffer_append(text, "\"", 1, error);
}

static size_t write_ending(const ingot_table *table, size_t column, char *ending) {
  const bool last = column + 1 == table->column_count;
  ending[0] = last ? '\r' : ',';
  ending[1] = '\n';
  return last ? 2 : 1;
}

ingot_status ingot_csv_header(const ingot_table *table, ingot_buffer *text, ingot_error *error) {
  for (size_t column = 0; column < table->column_count; column++) {
    char ending[2];
    INGOT_TRY(append_text(table->columns[column].name, text, error));
    INGOT_TRY(ingot_buffer_append(text, ending, write_ending(table, column, ending), error));
  }
  return INGOT_OK;
}

ingot_status ingot_csv_rows(const ingot_table *table, ingot_buffer *text, ingot_error *error) {
  for (size_t row = 0; row < table->row_count; row++)
    for (size_t column = 0; column < table->column_count; column++) {
      const ingot_column *kind = &table->columns[column];
      char field[INGOT_NUMBER_SIZE + 2];
      size_t length = 0;
      if (kind->type == INGOT_TEXT) {
        INGOT_TRY(append_text(ingot_table_text(table, column, row), text, error));
      } else {
        const double value = ingot_table_numbers(table, column)[row];
        if (!isnan(value)) length = ingot_number_write(value, ingot_column_digits(kind), field);
      }
      length += write_ending(table, column, field + length);
      INGOT_TRY(ingot_buffer_append(text, field, length, error));
    }
  return INGOT_OK;
}
