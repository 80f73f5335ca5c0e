/* Tables as spreadsheets save them, as text or as a workbook (docs/guide/alloys.md): a header and
 * rows of text cells. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdbool.h>

enum {
  INGOT_SHEET_MAX_BYTES = 500 * 1000 * 1000,
  INGOT_SHEET_MAX_COLUMNS = 2000,
  INGOT_SHEET_MAX_CELL = 4000 /* bytes */
};

/* What the mark means in a number such as 1.050 or 1,050. */
typedef enum { INGOT_MARK_UNCERTAIN, INGOT_MARK_DECIMAL, INGOT_MARK_THOUSANDS } ingot_mark_meaning;

typedef struct {
  ingot_mark_meaning point, comma;
} ingot_sheet_marks;

/* The cells of some kind. */
typedef struct {
  size_t count, first_line;
} ingot_sheet_tally;

/* A zeroed sheet is empty. */
typedef struct {
  size_t column_count, row_count;
  const char **names;    /* [column]; may be empty or repeat */
  const char **headings; /* [column]: what spans it in the row above the names, or empty */
  size_t header_line;
  const char *title;     /* the cells above the header, with spaces between them */
  const char *worksheet; /* its name, or NULL for text */
  char separator;        /* 0 for a workbook */
  ingot_buffer remarks;  /* what the user should be told about the reading; lines, or empty */

  ingot_sheet_marks *marks;               /* [column] */
  ingot_sheet_tally spanning, uncomputed; /* quoted cells that hold rows; formulas without values */
  ingot_buffer texts, rows, cells;
  size_t first_row;
  ingot_arena arena;
} ingot_sheet;

/* Tells the header from titles above it: whether the caller knows these cells as its header. */
typedef struct {
  bool (*knows)(const void *context, const char *const *cells, size_t count);
  const void *context;
} ingot_header_judge;

/* `judge` may be NULL; then, or if it knows no row, the table's shape decides. Empty rows are
 * dropped. `worksheet` is the name or number of a workbook's sheet, and means nothing for text. If
 * it is NULL, the first sheet whose header the judge knows is taken. Messages give the line;
 * callers add the file. */
ingot_status ingot_sheet_parse(const void *bytes, size_t size, const char *worksheet,
                               const ingot_header_judge *judge, ingot_sheet *sheet,
                               ingot_error *error);

/* Reads a file on this rank alone, with no judge. */
ingot_status ingot_sheet_load(const char *path, ingot_sheet *sheet, ingot_error *error);
void ingot_sheet_free(ingot_sheet *sheet);

#define INGOT_SHEET(name) INGOT_SCOPED(ingot_sheet_free) ingot_sheet name = {0}

/* The first column of that name in any letter case, or -1. */
int ingot_sheet_find(const ingot_sheet *sheet, const char *name);

/* Valid UTF-8 without the spaces around it; empty where the row ends early. */
const char *ingot_sheet_text(const ingot_sheet *sheet, size_t row, size_t column);

/* Whether `text` is a number with a decimal point or comma, where thousands are out of question. */
bool ingot_sheet_decimal(const char *text, double *value);

/* The cell as a number; NaN if it is empty, is no number, or has a mark that may set off thousands
 * (1,234) and the rest of the sheet does not show whether it does. */
double ingot_sheet_number(const ingot_sheet *sheet, size_t row, size_t column);

/* The same for a piece of a cell of that column, such as the 1.050 of "1.050 ± 20". */
double ingot_sheet_read_number(const ingot_sheet *sheet, size_t column, const char *text);

/* The line of the file on which the row begins, from 1. */
size_t ingot_sheet_line(const ingot_sheet *sheet, size_t row);

/* Why the row's cells cannot be trusted, such as more of them than headers; NULL for a sound row.
 */
const char *ingot_sheet_fault(const ingot_sheet *sheet, size_t row);
