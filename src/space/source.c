#include "space/source.h"

#include "space/source_parts.h"
#include "space/space.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

ingot_status ingot_units_merge(ingot_units *units, ingot_units stated, const char *place,
                               ingot_error *error) {
  if (stated == INGOT_UNITS_UNSTATED) return INGOT_OK;
  const bool agrees =
      !*units || *units == stated || (*units == INGOT_MOLAR && stated == INGOT_ATOMIC_PERCENT);
  INGOT_REQUIRE(agrees, INGOT_BAD_INPUT, "'%.60s' says %s, but the unit is also given as %s", place,
                ingot_units_name(stated), ingot_units_name(*units));
  if (!*units) *units = stated;
  return INGOT_OK;
}

ingot_status ingot_source_read(const ingot_source *source, size_t row,
                               ingot_source_reading *reading, ingot_error *error) {
  const ingot_sheet *sheet = &source->sheet;
  INGOT_REQUIRE(!ingot_sheet_fault(sheet, row), INGOT_BAD_INPUT, "%s",
                ingot_sheet_fault(sheet, row));
  INGOT_REQUIRE(!source->other_header || row < source->other_header, INGOT_BAD_INPUT,
                "line %zu heads other elements than line %zu; give each table a file of its own",
                ingot_sheet_line(sheet, source->other_header), sheet->header_line);
  const char *text =
      source->unit_column < 0 ? "" : ingot_sheet_text(sheet, row, (size_t)source->unit_column);
  const ingot_units stated = *text ? ingot_header_read(text).units : INGOT_UNITS_UNSTATED;
  ingot_units units =
      source->element_count && !source->units ? source->element_units : source->units;
  INGOT_TRY(ingot_units_merge(&units, stated, text, error));
  if (source->name_column >= 0)
    return ingot_source_compare(source, row, stated ? units : stated, reading, error);
  ingot_element_row cells;
  reading->units = units;
  reading->column = -1;
  INGOT_TRY(ingot_element_row_read(source, row, units, &cells, error));
  return ingot_element_row_alloy(source, &cells, units, &reading->alloy, error);
}

/* The first unit that `text` mentions. */
static ingot_units units_in(const char *text) {
  ingot_units units = INGOT_UNITS_UNSTATED;
  for (; *text && !units; text++) ingot_units_scan(text, &units);
  return units;
}

/* Whether the first row has nothing under the headers of compositions, and text where the next row
 * has a number, as the unit of a measurement would be. */
static bool holds_other_units(const ingot_source *source) {
  const ingot_sheet *sheet = &source->sheet;
  bool above_number = false;
  bool has_headers = false;
  for (size_t column = 0; column < sheet->column_count && sheet->row_count > 1; column++) {
    const char *text = ingot_sheet_text(sheet, 0, column);
    const bool composes = source->headers[column].name_rank || source->headers[column].element >= 0;
    if (composes && *text && strcmp(text, "-") != 0) return false;
    has_headers |= composes;
    above_number |= *text && !isnan(ingot_sheet_number(sheet, 1, column));
  }
  return has_headers && above_number;
}

/* A first row that holds units under the headers of compositions is part of the header. */
static ingot_status read_headers(ingot_source *source, ingot_error *error) {
  ingot_sheet *sheet = &source->sheet;
  INGOT_ALLOCATE(&sheet->arena, source->headers, sheet->column_count);
  for (size_t column = 0; column < sheet->column_count; column++) {
    ingot_header *header = &source->headers[column];
    *header = ingot_header_read(sheet->names[column]);
    if (header->element >= 0 && !header->units && units_in(sheet->headings[column])) {
      header->units = units_in(sheet->headings[column]);
      header->percent = true;
    }
    if (sheet->row_count == 0 || (header->element < 0 && !header->name_rank)) continue;
    const ingot_header below = ingot_header_read(ingot_sheet_text(sheet, 0, column));
    if (!below.unit_only) continue;
    source->first_row = 1;
    header->percent = true;
    header->bare &= !below.units;
    INGOT_TRY(
        ingot_units_merge(&header->units, below.units, ingot_sheet_text(sheet, 0, column), error));
  }
  source->first_row |= holds_other_units(source);
  /* A row that also holds a name or an amount is data, and must not be lost. */
  for (size_t column = 0; column < sheet->column_count && source->first_row; column++) {
    const char *text = ingot_sheet_text(sheet, 0, column);
    const bool names = source->headers[column].name_rank && *text && strcmp(text, "-") != 0 &&
                       !ingot_header_read(text).unit_only;
    double number;
    if (names || ingot_sheet_decimal(text, &number)) source->first_row = 0;
  }
  return INGOT_OK;
}

/* A column of units serves if it speaks of compositions. Beside ingot's own fractions it does not,
 * as it then belongs to names that ingot has rewritten. */
static void find_unit_column(ingot_source *source) {
  const ingot_sheet *sheet = &source->sheet;
  source->unit_column = -1;
  for (size_t column = 0; column < sheet->column_count; column++)
    if (source->headers[column].fraction && source->headers[column].element >= 0) return;
  for (const char *const *name = (const char *[]){"unit", "units", "basis", NULL}; *name; name++) {
    const int column = ingot_sheet_find(sheet, *name);
    for (size_t row = 0; column >= 0 && row < sheet->row_count; row++)
      if (ingot_header_read(ingot_sheet_text(sheet, row, (size_t)column)).units)
        source->unit_column = column;
  }
}

/* How many cells, up to `enough`, read as alloys in some unit and are not labels. */
static size_t count_names(const ingot_source *source, size_t column, size_t enough) {
  const ingot_units stated = source->headers[column].units;
  size_t names = 0;
  for (size_t row = source->first_row; row < source->sheet.row_count && names < enough; row++) {
    const char *text = ingot_sheet_text(&source->sheet, row, column);
    ingot_composition alloy;
    ingot_error ignored;
    if (ingot_formula_read(text, INGOT_MOLAR, &alloy, &ignored) == INGOT_OK ||
        ingot_formula_read(text, stated ? stated : INGOT_WEIGHT_PERCENT, &alloy, &ignored) ==
            INGOT_OK)
      names += !ingot_name_is_label(text, &alloy);
  }
  return names;
}

static bool names_a_system(const ingot_source *source, size_t column) {
  ingot_composition elements;
  for (size_t row = source->first_row; row < source->sheet.row_count; row++) {
    const char *text = ingot_sheet_text(&source->sheet, row, column);
    if (strchr(text, '-') && ingot_name_read_system(text, &elements)) return true;
  }
  return false;
}

/* Beside ingot's own `alloy` and x_El, other names and element columns are what it was given, in a
 * unit that is no longer known. */
static void prefer_own_columns(ingot_source *source) {
  const int alloy = ingot_sheet_find(&source->sheet, "alloy");
  bool has_fractions = false;
  for (size_t column = 0; column < source->sheet.column_count; column++)
    has_fractions |= source->headers[column].fraction && source->headers[column].element >= 0;
  if (alloy < 0 || !has_fractions || ingot_sheet_find(&source->sheet, "status") < 0) return;
  for (size_t column = 0; column < source->sheet.column_count; column++)
    if ((int)column != alloy && !source->headers[column].fraction)
      source->headers[column] = (ingot_header){.element = -1};
}

/* Of several columns headed as names, the two with the most names in them. One with none holds
 * labels, if there are element columns to turn to. */
static void choose_name_columns(ingot_source *source) {
  int elements = 0;
  int headed = 0;
  for (size_t column = 0; column < source->sheet.column_count; column++) {
    elements += source->headers[column].element >= 0;
    headed += source->headers[column].name_rank > 0;
  }
  size_t most = 0;
  size_t second_most = 0;
  for (size_t column = 0; column < source->sheet.column_count; column++) {
    const int rank = source->headers[column].name_rank;
    if (rank == 0) continue;
    const size_t names = count_names(source, column, headed > 1 ? SIZE_MAX : 1);
    const int best = source->name_column;
    if (best < 0 || names > most || (names == most && rank < source->headers[best].name_rank)) {
      source->second_name_column = most > 0 ? best : -1;
      second_most = most;
      source->name_column = (int)column;
      most = names;
    } else if (names > second_most) {
      source->second_name_column = (int)column;
      second_most = names;
    }
  }
  if (headed > 0 && most == 0 && elements >= 2 && source->sheet.row_count > 0 &&
      !names_a_system(source, (size_t)source->name_column))
    source->name_column = -1;
  source->compares = elements > 0;
}

static ingot_status refuse_columns(const ingot_sheet *sheet, const char *column,
                                   ingot_error *error) {
  enum { MOST_LISTED = 12 };
  INGOT_BUFFER(found);
  for (size_t i = 0; i < sheet->column_count && i < MOST_LISTED; i++)
    INGOT_TRY(ingot_buffer_print(&found, error, "%s'%.40s'", i ? ", " : "", sheet->names[i]));
  const char *more = sheet->column_count > MOST_LISTED ? " and more" : "";
  INGOT_REQUIRE(!column, INGOT_BAD_INPUT, "no column is headed '%.60s'; line %zu has %s%s", column,
                sheet->header_line, ingot_buffer_text(&found), more);
  return INGOT_ERROR(
      INGOT_BAD_INPUT,
      "no column is headed alloy, formula or composition, nor are two headed by "
      "elements; line %zu has %s%s; add such a header, or name the column with --column",
      sheet->header_line, ingot_buffer_text(&found), more);
}

static ingot_status report_comparison(const ingot_source *source, ingot_buffer *remarks,
                                      ingot_error *error) {
  size_t named = 0;
  size_t others = 0;
  for (size_t row = source->first_row; row < source->sheet.row_count; row++) {
    ingot_source_reading reading;
    ingot_error ignored;
    if (ingot_source_read(source, row, &reading, &ignored) == INGOT_OK)
      ++*(reading.column == source->name_column ? &named : &others);
  }
  if (others == 0) return INGOT_OK;
  return ingot_buffer_print(remarks, error,
                            "in %zu of %zu rows the column '%s' is empty, a label or a nominal "
                            "composition, so the other columns give the alloy\n",
                            others, named + others, source->sheet.names[source->name_column]);
}

static ingot_status settle_names(ingot_source *source, ingot_buffer *remarks, ingot_error *error) {
  const char *name = source->sheet.names[source->name_column];
  ingot_units *stated = &source->headers[source->name_column].units;
  if (!*stated) *stated = units_in(name);
  INGOT_TRY(ingot_units_merge(&source->units, *stated, name, error));
  if (*stated)
    INGOT_TRY(ingot_buffer_print(remarks, error, "took the column '%s' in %s\n", name,
                                 ingot_units_name(*stated)));
  INGOT_BUFFER(of_columns);
  if (source->compares) {
    const ingot_status chosen = ingot_element_columns_choose(source, &of_columns, error);
    const ingot_units headed = source->element_units;
    INGOT_TRY(ingot_source_weigh_columns(source, chosen, error));
    if (source->element_units != headed) {
      ingot_buffer_clear(&of_columns);
      INGOT_TRY(ingot_buffer_print(&of_columns, error,
                                   "took the element columns as wt.%%, as the names show\n"));
    }
  }
  if (source->element_count == 0 && source->second_name_column < 0) return INGOT_OK;
  INGOT_TRY(ingot_source_find_repeats(source, error));
  const size_t before = remarks->size;
  INGOT_TRY(report_comparison(source, remarks, error));
  if (remarks->size == before || source->element_count == 0) return INGOT_OK;
  return ingot_buffer_print(remarks, error, "%s", ingot_buffer_text(&of_columns));
}

/* The rows below a second, different header would be read as the first one's elements. */
static void find_other_header(ingot_source *source) {
  for (size_t row = 1; row < source->sheet.row_count && !source->other_header; row++) {
    int headers = 0;
    int changed = 0;
    for (int i = 0; i < source->element_count; i++) {
      const size_t column = source->element_columns[i];
      const char *text = ingot_sheet_text(&source->sheet, row, column);
      if (!isalpha((unsigned char)*text)) continue;
      const ingot_header header = ingot_header_read(text);
      if (header.element < 0 || strcasecmp(text, "NA") == 0) continue;
      headers++;
      changed += header.element != source->headers[column].element ||
                 (header.units && header.units != source->element_units);
    }
    if (headers >= 2 && changed) source->other_header = row;
  }
}

/* The line of a footnote or heading that speaks of wt.%, or 0. A name with that unit has digits. */
static size_t find_note_on_weight(const ingot_source *source) {
  const ingot_sheet *sheet = &source->sheet;
  for (size_t row = source->first_row; row < sheet->row_count; row++) {
    const char *text = ingot_sheet_text(sheet, row, 0);
    if (source->name_column == 0 && strpbrk(text, "0123456789")) continue;
    size_t empty = 1;
    while (empty < sheet->column_count && !*ingot_sheet_text(sheet, row, empty)) empty++;
    if (empty == sheet->column_count && ingot_mentions_weight(text))
      return ingot_sheet_line(sheet, row);
  }
  return 0;
}

static ingot_status check_unstated_unit(const ingot_source *source, ingot_error *error) {
  const size_t note = find_note_on_weight(source);
  char place[32] = "the title";
  if (note) snprintf(place, sizeof place, "line %zu", note);
  const bool in_tab = source->sheet.worksheet && ingot_mentions_weight(source->sheet.worksheet);
  if (in_tab) snprintf(place, sizeof place, "the sheet's name");
  INGOT_REQUIRE(!note && !in_tab && !ingot_mentions_weight(source->sheet.title), INGOT_BAD_INPUT,
                "%s speaks of wt.%%, but the header on line %zu has no unit; give --units wt, "
                "--units at or --units molar",
                place, source->sheet.header_line);
  return INGOT_OK;
}

ingot_status ingot_source_request_read(const ingot_options *options, ingot_source_request *request,
                                       ingot_error *error) {
  *request = (ingot_source_request){.column = ingot_options_text(options, "column"),
                                    .sheet = ingot_options_text(options, "sheet")};
  return ingot_space_read_units(options, &request->units, error);
}

ingot_status ingot_source_open(ingot_source *source, const ingot_buffer *bytes,
                               const ingot_source_request *request, ingot_buffer *remarks,
                               ingot_error *error) {
  const bool without_names = request->column && strcasecmp(request->column, "none") == 0;
  const char *column = without_names ? NULL : request->column;
  ingot_sheet *sheet = &source->sheet;
  INGOT_TRY(ingot_sheet_parse(bytes->data, bytes->size, request->sheet,
                              &(ingot_header_judge){.knows = ingot_header_knows, .context = column},
                              sheet, error));
  if (!ingot_header_knows(column, sheet->names, sheet->column_count))
    return refuse_columns(sheet, column, error);
  INGOT_TRY(ingot_buffer_print(remarks, error, "%s", ingot_buffer_text(&sheet->remarks)));
  source->units = source->given_units = source->element_units = request->units;
  source->name_column = column ? ingot_sheet_find(sheet, column) : -1;
  source->second_name_column = -1;
  INGOT_TRY(read_headers(source, error));
  find_unit_column(source);
  if (!column) prefer_own_columns(source);
  if (!request->column) choose_name_columns(source);
  if (source->name_column >= 0) {
    INGOT_TRY(settle_names(source, remarks, error));
  } else {
    INGOT_TRY(ingot_element_columns_choose(source, remarks, error));
    source->units = source->element_units;
  }
  find_other_header(source);
  if (source->unit_column >= 0)
    return ingot_buffer_print(remarks, error, "took each row's unit from the column '%s'\n",
                              sheet->names[source->unit_column]);
  const ingot_units units = source->element_count ? source->element_units : source->units;
  return units ? INGOT_OK : check_unstated_unit(source, error);
}
