#include "io/sheet.h"

#include "io/csv.h"
#include "io/file.h"
#include "io/sheet_rows.h"

#include <string.h>
#include <strings.h>

const char *ingot_sheet_text(const ingot_sheet *sheet, size_t row, size_t column) {
  if (column >= ingot_sheet_row_at(sheet, row)->width) return "";
  const char *text =
      sheet->texts.data + (ingot_sheet_cells(sheet, row)[column] & ~INGOT_CELL_NUMBER);
  const bool guarded = *text == '\'' && sheet->separator && ingot_csv_needs_guard(text + 1);
  return text + guarded;
}

size_t ingot_sheet_line(const ingot_sheet *sheet, size_t row) {
  return ingot_sheet_row_at(sheet, row)->line;
}

_Static_assert(INGOT_SHEET_MAX_CELL == 4000 && INGOT_SHEET_MAX_COLUMNS == 2000,
               "the messages below give the limits");

const char *ingot_sheet_fault(const ingot_sheet *sheet, size_t row) {
  const ingot_sheet_row *at = ingot_sheet_row_at(sheet, row);
  if (at->fault == INGOT_ROW_OPEN_QUOTE) return "a quote is opened and never closed";
  if (at->fault == INGOT_ROW_LONG_CELL) return "a cell is longer than the limit of 4000 bytes";
  if (at->fault == INGOT_ROW_TOO_WIDE) return "more cells than the limit of 2000";
  if (at->width <= sheet->column_count) return NULL;
  return sheet->separator == ','
             ? "more cells than the header has; a cell with a comma needs quotes around it"
             : "more cells than the header has";
}

int ingot_sheet_find(const ingot_sheet *sheet, const char *name) {
  for (size_t column = 0; column < sheet->column_count; column++)
    if (strcasecmp(sheet->names[column], name) == 0) return (int)column;
  return -1;
}

static bool is_ditto_mark(const char *text) {
  static const char *const marks[] = {"\"",     "\u201d", "\u201c", "\u2033",
                                      "\u3003", "-\"-",   "ditto"};
  for (size_t i = 0; i < INGOT_COUNT(marks); i++)
    if (*text == *marks[i] && strcmp(text, marks[i]) == 0) return true;
  return false;
}

static void resolve_ditto_marks(ingot_sheet *sheet, ingot_sheet_tally *marks) {
  for (size_t row = 1; row < sheet->row_count; row++) {
    uint32_t *cells = ingot_sheet_cells(sheet, row);
    for (size_t column = 0; column < ingot_sheet_row_at(sheet, row)->width; column++) {
      if (!is_ditto_mark(sheet->texts.data + (cells[column] & ~INGOT_CELL_NUMBER)) ||
          !*ingot_sheet_text(sheet, row - 1, column))
        continue;
      cells[column] = ingot_sheet_cells(sheet, row - 1)[column];
      ingot_sheet_count(marks, ingot_sheet_line(sheet, row));
    }
  }
}

static ingot_status remark_on(ingot_sheet *sheet, ingot_sheet_tally tally, const char *what,
                              ingot_error *error) {
  if (tally.count == 0) return INGOT_OK;
  INGOT_TRY(ingot_buffer_print(&sheet->remarks, error, "line %zu", tally.first_line));
  if (tally.count > 1)
    INGOT_TRY(ingot_buffer_print(&sheet->remarks, error, " (and %zu more)", tally.count - 1));
  return ingot_buffer_print(&sheet->remarks, error, ": %s\n", what);
}

static bool begins_with(const void *bytes, size_t size, const char *signature) {
  return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

ingot_status ingot_sheet_parse(const void *bytes, size_t size, const char *worksheet,
                               const ingot_header_judge *judge, ingot_sheet *sheet,
                               ingot_error *error) {
  INGOT_REQUIRE(size > 0, INGOT_BAD_INPUT, "the table is empty");
  INGOT_REQUIRE(size <= INGOT_SHEET_MAX_BYTES, INGOT_BAD_INPUT, "larger than the limit of %d MB",
                INGOT_SHEET_MAX_BYTES / 1000000);
  INGOT_REQUIRE(!begins_with(bytes, size, "\xD0\xCF\x11\xE0"), INGOT_BAD_INPUT,
                "this is an .xls workbook, or one with a password; save it as plain .xlsx or CSV");
  INGOT_TRY(begins_with(bytes, size, "PK\3\4")
                ? ingot_sheet_from_workbook(bytes, size, worksheet, judge, sheet, error)
                : ingot_sheet_from_text(bytes, size, judge, sheet, error));
  ingot_sheet_tally dittos = {0};
  resolve_ditto_marks(sheet, &dittos);
  INGOT_TRY(remark_on(sheet, dittos, "a ditto mark is read as the cell above it", error));
  INGOT_TRY(remark_on(sheet, sheet->spanning,
                      "a cell in quotes spans lines that look like rows; if they are, remove the "
                      "quotes",
                      error));
  INGOT_TRY(remark_on(
      sheet, sheet->uncomputed,
      "a formula has no stored value; open the workbook in a spreadsheet and save it", error));
  return ingot_sheet_settle_marks(sheet, error);
}

ingot_status ingot_sheet_load(const char *path, ingot_sheet *sheet, ingot_error *error) {
  INGOT_BUFFER(bytes);
  INGOT_TRY(ingot_file_read(path, INGOT_SHEET_MAX_BYTES, &bytes, error));
  INGOT_TRY_AT(ingot_sheet_parse(bytes.data, bytes.size, NULL, NULL, sheet, error), "%s", path);
  return INGOT_OK;
}

void ingot_sheet_free(ingot_sheet *sheet) {
  ingot_buffer_free(&sheet->texts);
  ingot_buffer_free(&sheet->rows);
  ingot_buffer_free(&sheet->cells);
  ingot_buffer_free(&sheet->remarks);
  ingot_arena_free(&sheet->arena);
  *sheet = (ingot_sheet){0};
}
