#include "io/workbook_write.h"

#include "base/column.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN_NAMESPACE "xmlns=\"" SCHEMAS "spreadsheetml/2006/main\""
#define RELATIONS "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\">"
#define RELATION_TYPES SCHEMAS "officeDocument/2006/relationships"
#define CONTENT_TYPE "ContentType=\"application/vnd.openxmlformats-"

/* The cell styles of xl/styles.xml. Text has the format @, so that editing it runs nothing. */
enum { TEXT_STYLE = 1, HEADER_STYLE = 2 };

static const char *const fixed_parts[][2] = {
    {"[Content_Types].xml",
     DECLARATION "<Types xmlns=\"" SCHEMAS "package/2006/content-types\">"
                 "<Default Extension=\"rels\" " CONTENT_TYPE "package.relationships+xml\"/>"
                 "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
                 "<Override PartName=\"/xl/workbook.xml\" " CONTENT_TYPE
                 "officedocument.spreadsheetml.sheet.main+xml\"/>"
                 "<Override PartName=\"/xl/styles.xml\" " CONTENT_TYPE
                 "officedocument.spreadsheetml.styles+xml\"/>"
                 "<Override PartName=\"/xl/worksheets/sheet1.xml\" " CONTENT_TYPE
                 "officedocument.spreadsheetml.worksheet+xml\"/></Types>"},
    {"_rels/.rels",
     DECLARATION RELATIONS "<Relationship Id=\"rId1\" Type=\"" RELATION_TYPES "/officeDocument\" "
                           "Target=\"xl/workbook.xml\"/></Relationships>"},
    {"xl/workbook.xml", DECLARATION
     "<workbook " MAIN_NAMESPACE " xmlns:r=\"" RELATION_TYPES "\"><bookViews><workbookView/>"
     "</bookViews><sheets><sheet name=\"ingot\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>"},
    {"xl/_rels/workbook.xml.rels", DECLARATION RELATIONS
     "<Relationship Id=\"rId1\" Type=\"" RELATION_TYPES "/worksheet\" "
     "Target=\"worksheets/sheet1.xml\"/>"
     "<Relationship Id=\"rId2\" Type=\"" RELATION_TYPES "/styles\" Target=\"styles.xml\"/>"
     "</Relationships>"},
    {"xl/styles.xml", DECLARATION
     "<styleSheet " MAIN_NAMESPACE "><fonts count=\"2\">"
     "<font><sz val=\"11\"/><name val=\"Calibri\"/></font>"
     "<font><b/><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts>"
     "<fills count=\"2\"><fill><patternFill patternType=\"none\"/></fill>"
     "<fill><patternFill patternType=\"gray125\"/></fill></fills>"
     "<borders count=\"1\"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
     "<cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/>"
     "</cellStyleXfs><cellXfs count=\"3\">"
     "<xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\"/>"
     "<xf numFmtId=\"49\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\" "
     "applyNumberFormat=\"1\"/>"
     "<xf numFmtId=\"49\" fontId=\"1\" fillId=\"0\" borderId=\"0\" xfId=\"0\" "
     "applyNumberFormat=\"1\" applyFont=\"1\"/></cellXfs>"
     "<cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" builtinId=\"0\"/></cellStyles>"
     "</styleSheet>"}};

static ingot_status put(ingot_buffer *xml, const char *text, ingot_error *error) {
  return ingot_buffer_append(xml, text, strlen(text), error);
}

/* The length of the well-formed UTF-8 character at `text` that XML allows, or 0. */
static size_t character_length(const char *text) {
  uint32_t code;
  const size_t length = ingot_text_decode(text, &code);
  const bool is_control = code < ' ' && code != '\n' && code != '\t';
  return is_control || code == 0xFFFE || code == 0xFFFF ? 0 : length;
}

/* A workbook spells what XML cannot hold as _x000D_, and so must spell the _ of such a text too. */
static ingot_status put_escaped(ingot_buffer *xml, const char *text, ingot_error *error) {
  while (*text) {
    const size_t length = character_length(text);
    const bool like_escape = *text == '_' && text[1] == 'x' &&
                             strspn(text + 2, "0123456789ABCDEFabcdef") == 4 && text[6] == '_';
    if (length == 0 || like_escape)
      INGOT_TRY(ingot_buffer_print(xml, error, "_x%04X_", (unsigned char)*text));
    else if (strchr("<>&", *text))
      INGOT_TRY(ingot_buffer_print(xml, error, "&#%d;", *text));
    else
      INGOT_TRY(ingot_buffer_append(xml, text, length, error));
    text += length ? length : 1;
  }
  return INGOT_OK;
}

/* Opens a cell and leaves its tag open. Columns are A to Z, then AA and so on. */
static ingot_status put_reference(ingot_buffer *xml, size_t column, const char *line,
                                  ingot_error *error) {
  char letters[16] = "";
  char *first = letters + sizeof letters - 1;
  for (size_t number = column + 1; number > 0; number = (number - 1) / 26)
    *--first = (char)('A' + (number - 1) % 26);
  INGOT_TRY(put(xml, "<c r=\"", error));
  INGOT_TRY(put(xml, first, error));
  return put(xml, line, error);
}

static ingot_status put_text(ingot_buffer *xml, size_t column, const char *line, int style,
                             const char *text, ingot_error *error) {
  if (!*text) return INGOT_OK;
  INGOT_TRY(put_reference(xml, column, line, error));
  INGOT_TRY(ingot_buffer_print(
      xml, error, "\" s=\"%d\" t=\"inlineStr\"><is><t xml:space=\"preserve\">", style));
  INGOT_TRY(put_escaped(xml, text, error));
  return put(xml, "</t></is></c>", error);
}

static ingot_status put_number(ingot_buffer *xml, size_t column, const char *line, double value,
                               int digits, ingot_error *error) {
  if (isnan(value)) return INGOT_OK;
  char number[INGOT_NUMBER_SIZE];
  number[ingot_number_write(value, digits, number)] = '\0';
  if (isinf(value)) return put_text(xml, column, line, TEXT_STYLE, number, error);
  INGOT_TRY(put_reference(xml, column, line, error));
  INGOT_TRY(put(xml, "\"><v>", error));
  INGOT_TRY(put(xml, number, error));
  return put(xml, "</v></c>", error);
}

ingot_status ingot_worksheet_begin(const ingot_table *layout, ingot_buffer *xml,
                                   ingot_error *error) {
  enum { NAME_WIDTH = 36, USUAL_WIDTH = 12 }; /* in characters */
  INGOT_TRY(put(xml,
                DECLARATION "<worksheet " MAIN_NAMESPACE "><sheetViews>"
                            "<sheetView workbookViewId=\"0\"><pane xSplit=\"1\" ySplit=\"1\" "
                            "topLeftCell=\"B2\" activePane=\"bottomRight\" state=\"frozen\"/>"
                            "</sheetView></sheetViews><cols>",
                error));
  for (size_t column = 0; column < layout->column_count; column++) {
    const double width = fmax(column ? USUAL_WIDTH : NAME_WIDTH,
                              fmin(NAME_WIDTH, 2.0 + (double)strlen(layout->columns[column].name)));
    INGOT_TRY(ingot_buffer_print(xml, error,
                                 "<col min=\"%zu\" max=\"%zu\" width=\"%d\" customWidth=\"1\"/>",
                                 column + 1, column + 1, (int)width));
  }
  INGOT_TRY(put(xml, "</cols><sheetData><row r=\"1\">", error));
  for (size_t column = 0; column < layout->column_count; column++)
    INGOT_TRY(put_text(xml, column, "1", HEADER_STYLE, layout->columns[column].name, error));
  return put(xml, "</row>", error);
}

ingot_status ingot_worksheet_rows(const ingot_table *rows, uint64_t first, ingot_buffer *xml,
                                  ingot_error *error) {
  for (size_t row = 0; row < rows->row_count; row++) {
    char line[24];
    snprintf(line, sizeof line, "%" PRIu64, first + row + 2);
    INGOT_TRY(ingot_buffer_print(xml, error, "<row r=\"%s\">", line));
    for (size_t column = 0; column < rows->column_count; column++) {
      const ingot_column *kind = &rows->columns[column];
      INGOT_TRY(
          kind->type == INGOT_TEXT
              ? put_text(xml, column, line, TEXT_STYLE, ingot_table_text(rows, column, row), error)
              : put_number(xml, column, line, ingot_table_numbers(rows, column)[row],
                           ingot_column_digits(kind), error));
    }
    INGOT_TRY(put(xml, "</row>", error));
  }
  return INGOT_OK;
}

ingot_status ingot_worksheet_end(ingot_buffer *xml, ingot_error *error) {
  return put(xml, "</sheetData></worksheet>", error);
}

static bool add_part(zip_t *archive, const char *name, zip_source_t *source) {
  enum { FASTEST = 1 };
  const zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
  if (index < 0) zip_source_free(source);
  return index >= 0 &&
         zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, FASTEST) == 0;
}

ingot_status ingot_workbook_pack(const char *worksheet, const char *path, ingot_error *error) {
  zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
  INGOT_REQUIRE(archive, INGOT_FAILED, "cannot create the archive");
  bool added = true;
  for (size_t i = 0; i < INGOT_COUNT(fixed_parts) && added; i++)
    added = add_part(archive, fixed_parts[i][0],
                     zip_source_buffer(archive, fixed_parts[i][1], strlen(fixed_parts[i][1]), 0));
  added = added &&
          add_part(archive, "xl/worksheets/sheet1.xml", zip_source_file(archive, worksheet, 0, -1));
  if (added && zip_close(archive) == 0) return INGOT_OK;
  ingot_error_set(error, "%s", zip_strerror(archive));
  zip_discard(archive);
  return INGOT_FAILED;
}
