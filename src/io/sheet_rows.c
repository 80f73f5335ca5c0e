#include "io/sheet_rows.h"
#include "base/text.h"

#include <string.h>

/* The length of the space at the start of text[0, size): plain, no-break, zero-width or a BOM. */
static size_t space_length(const char *text, size_t size) {
  if (size >= 1 && (*text == ' ' || (*text >= '\t' && *text <= '\r'))) return 1;
  if (size >= 2 && memcmp(text, "\xC2\xA0", 2) == 0) return 2;
  const bool invisible =
      size >= 3 && (memcmp(text, "\xE2\x80\x8B", 3) == 0 || memcmp(text, "\xEF\xBB\xBF", 3) == 0);
  return invisible ? 3 : 0;
}

static size_t trailing_space_length(const char *text, size_t size) {
  for (size_t length = 1; length <= 3 && length <= size; length++)
    if (space_length(text + size - length, length) == length) return length;
  return 0;
}

void ingot_sheet_draft_begin(ingot_sheet_draft *draft, size_t line) {
  draft->row = (ingot_sheet_row){.line = (uint32_t)line};
}

void ingot_sheet_draft_copy(ingot_sheet_draft *draft, size_t column, uint32_t cell) {
  if (!cell) return;
  while (draft->row.width <= column) draft->cells[draft->row.width++] = 0;
  draft->cells[column] = cell;
}

static ingot_status check_room(const ingot_buffer *buffer, ingot_error *error) {
  INGOT_REQUIRE(buffer->size < INGOT_CELL_NUMBER - 2 * INGOT_SHEET_MAX_CELL, INGOT_BAD_INPUT,
                "the table's cells take more than the limit of 2 GB");
  return INGOT_OK;
}

ingot_status ingot_sheet_draft_set(ingot_sheet_draft *draft, ingot_sheet *sheet, size_t column,
                                   const char *text, size_t length, uint32_t flag,
                                   ingot_error *error) {
  for (size_t space; (space = space_length(text, length)); length -= space) text += space;
  for (size_t space; (space = trailing_space_length(text, length));) length -= space;
  if (length == 0) return INGOT_OK;
  if (column >= INGOT_SHEET_MAX_COLUMNS) {
    draft->row.fault = INGOT_ROW_TOO_WIDE;
    return INGOT_OK;
  }
  if (length > INGOT_SHEET_MAX_CELL) {
    enum { KEPT = 60 };
    draft->row.fault = INGOT_ROW_LONG_CELL;
    length = ingot_text_fitting(text, KEPT);
  }
  ingot_buffer *texts = &sheet->texts;
  INGOT_TRY(check_room(texts, error));
  if (texts->size == 0) INGOT_TRY(ingot_buffer_append(texts, NULL, 1, error));
  const size_t offset = texts->size;
  INGOT_TRY(ingot_buffer_append(texts, NULL, length + 1, error));
  memcpy(texts->data + offset, text, length);
  ingot_sheet_draft_copy(draft, column, (uint32_t)offset | flag);
  return INGOT_OK;
}

ingot_status ingot_sheet_draft_add(const ingot_sheet_draft *draft, ingot_sheet *sheet,
                                   ingot_error *error) {
  if (draft->row.width == 0) return INGOT_OK;
  INGOT_TRY(check_room(&sheet->cells, error));
  ingot_sheet_row row = draft->row;
  row.first_cell = (uint32_t)(sheet->cells.size / sizeof *draft->cells);
  INGOT_TRY(
      ingot_buffer_append(&sheet->cells, draft->cells, row.width * sizeof *draft->cells, error));
  sheet->row_count++;
  return ingot_buffer_append(&sheet->rows, &row, sizeof row, error);
}
