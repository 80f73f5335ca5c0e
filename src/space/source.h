/* Where a sheet keeps its compositions: in names, in one column for each element, or in both. */
#pragma once

#include "base/options.h"
#include "io/sheet.h"
#include "space/headers.h"

typedef struct {
  ingot_sheet sheet;
  ingot_header *headers; /* [column], with the units of a row of units or of a heading */
  size_t first_row;      /* 1 after a row of units */
  ingot_units units;     /* of the names or, without any, of the element columns */
  ingot_units given_units;
  int name_column, second_name_column, unit_column; /* or -1 */

  int element_count; /* 0 unless the element columns hold whole compositions */
  size_t element_columns[INGOT_ELEMENT_COUNT];
  ingot_units element_units;
  bool percent;        /* their headers say so */
  size_t other_header; /* the row at which another table begins, or 0 */

  bool compares; /* the names with columns that are headed by elements */
  bool *repeats; /* [row]: its name also stands beside another composition */
} ingot_source;

typedef struct {
  ingot_composition alloy;
  ingot_units units; /* in which it was read */
  int column;        /* of the name that gave it, or -1 for the element columns */
} ingot_source_reading;

/* What the user has said about a table. Zeroed, it leaves everything to the table. */
typedef struct {
  const char *column; /* of names, which are then compared with nothing; "none" for no names */
  const char *sheet;  /* of a workbook */
  ingot_units units;
} ingot_source_request;

/* The entry of an option table for every command that reads tables. */
#define INGOT_SHEET_OPTION                                                                         \
  { "sheet", "NAME", "the sheet of a workbook, by name or number (default: the first with alloys)" }

/* From the options `column`, `sheet` and `units`. */
ingot_status ingot_source_request_read(const ingot_options *options, ingot_source_request *request,
                                       ingot_error *error);

/* Completes a zeroed source and says in `remarks` what it took. The caller frees the sheet. */
ingot_status ingot_source_open(ingot_source *source, const ingot_buffer *bytes,
                               const ingot_source_request *request, ingot_buffer *remarks,
                               ingot_error *error);

/* The composition in a row of the sheet. A refusal does not give the line. */
ingot_status ingot_source_read(const ingot_source *source, size_t row,
                               ingot_source_reading *reading, ingot_error *error);
