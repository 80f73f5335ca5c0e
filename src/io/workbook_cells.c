/* The cells of a worksheet, as the text that a CSV of it would hold. */
#include "base/number.h"
#include "base/text.h"
#include "io/sheet_rows.h"
#include "io/workbook_parts.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
  const ingot_workbook *book;
  ingot_sheet *sheet;
  ingot_buffer *merges;
  size_t most_rows;
  ingot_sheet_draft row;

  /* The cell that is open. */
  size_t column;
  char type[16];
  ingot_number_style style;
  bool has_formula;
  ingot_rich_text value;
} reader;

static void free_reader(reader *self) {
  ingot_buffer_free(&self->value.text);
}

/* Reads a reference such as AB12, and returns what follows it. */
static const char *read_reference(const char *text, size_t *column, size_t *line) {
  size_t number = 0;
  for (int i = 0; i < 4 && *text >= 'A' && *text <= 'Z'; i++)
    number = 26 * number + (size_t)(*text++ - 'A' + 1);
  *column = number - 1;
  char *end;
  *line = strtoul(text, &end, 10);
  return end;
}

static void open_cell(reader *self, const char **attributes) {
  const char *reference = ingot_xml_attribute(attributes, "r");
  size_t line;
  self->column++;
  if (*reference) read_reference(reference, &self->column, &line);
  snprintf(self->type, sizeof self->type, "%s", ingot_xml_attribute(attributes, "t"));
  const size_t style = strtoul(ingot_xml_attribute(attributes, "s"), NULL, 10);
  const ingot_number_style *styles = (const ingot_number_style *)self->book->styles.data;
  self->style =
      style < self->book->styles.size / sizeof *styles ? styles[style] : INGOT_SHOWN_PLAIN;
  self->has_formula = false;
  ingot_buffer_clear(&self->value.text);
}

static ingot_status add_merge(reader *self, const char *range, ingot_error *error) {
  ingot_merged_cells merge;
  size_t last_column;
  const char *colon = read_reference(range, &merge.column, &merge.first_line);
  if (*colon != ':') return INGOT_OK;
  read_reference(colon + 1, &last_column, &merge.last_line);
  if (merge.last_line <= merge.first_line) return INGOT_OK;
  return ingot_buffer_append(self->merges, &merge, sizeof merge, error);
}

static ingot_status open_tag(void *context, const char *tag, const char **attributes,
                             ingot_error *error) {
  reader *self = context;
  if (strcmp(tag, "c") == 0) {
    open_cell(self, attributes);
  } else if (strcmp(tag, "row") == 0) {
    const char *line = ingot_xml_attribute(attributes, "r");
    ingot_sheet_draft_begin(&self->row, *line ? strtoul(line, NULL, 10) : self->row.row.line + 1);
    self->column = SIZE_MAX;
  } else if (strcmp(tag, "mergeCell") == 0) {
    return add_merge(self, ingot_xml_attribute(attributes, "ref"), error);
  } else {
    ingot_rich_text_open(&self->value, tag, attributes);
  }
  return INGOT_OK;
}

/* Dates count days from 1899-12-30, which allows for Excel's 29 February 1900, or from 1904. */
static bool write_date(const reader *self, double days, char text[INGOT_NUMBER_SIZE]) {
  enum { DAY = 86400, DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107, LAST_DAY = 2958465 };
  if (days < 0 || days > LAST_DAY) return false;
  const long long seconds = llround(days * DAY);
  if (self->style == INGOT_SHOWN_TIME && days < DAYS_1904_TO_1970)
    return snprintf(text, INGOT_NUMBER_SIZE, "%02d:%02d:%02d", (int)(seconds / 3600),
                    (int)(seconds / 60 % 60), (int)(seconds % 60)) > 0;
  const long long epoch = self->book->dates_from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970;
  const time_t moment = (time_t)(seconds - epoch * DAY);
  struct tm parts;
  return gmtime_r(&moment, &parts) &&
         strftime(text, INGOT_NUMBER_SIZE, seconds % DAY ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%d",
                  &parts);
}

static ingot_status set_text(reader *self, const char *text, ingot_error *error) {
  return ingot_sheet_draft_set(&self->row, self->sheet, self->column, text,
                               strnlen(text, 2 * INGOT_SHEET_MAX_CELL), 0, error);
}

static ingot_status set_number(reader *self, double value, ingot_error *error) {
  char text[INGOT_NUMBER_SIZE + 1];
  const bool dated = self->style == INGOT_SHOWN_DATE || self->style == INGOT_SHOWN_TIME;
  if (dated && write_date(self, value, text)) return set_text(self, text, error);
  const bool percent = self->style == INGOT_SHOWN_PERCENT;
  size_t length = ingot_number_write(percent ? 100 * value : value, DBL_DIG, text);
  if (percent) text[length++] = '%';
  return ingot_sheet_draft_set(&self->row, self->sheet, self->column, text, length,
                               percent ? 0 : INGOT_CELL_NUMBER, error);
}

static ingot_status close_cell(reader *self, ingot_error *error) {
  const char *value = ingot_buffer_text(&self->value.text);
  if (!*value && self->has_formula && strcmp(self->type, "str") != 0) {
    ingot_sheet_count(&self->sheet->uncomputed, self->row.row.line);
    return set_text(self, "#UNCOMPUTED", error);
  }
  if (!*value) return INGOT_OK;
  if (strcmp(self->type, "s") == 0) {
    const size_t index = strtoul(value, NULL, 10);
    const size_t *offsets = (const size_t *)self->book->strings.data;
    INGOT_REQUIRE(index < self->book->strings.size / sizeof *offsets, INGOT_BAD_INPUT,
                  "the workbook is damaged: line %u refers to a text that it lacks",
                  (unsigned)self->row.row.line);
    return set_text(self, self->book->texts.data + offsets[index], error);
  }
  if (strcmp(self->type, "b") == 0) return set_text(self, *value == '0' ? "FALSE" : "TRUE", error);
  double number;
  const bool numeric = !*self->type || strcmp(self->type, "n") == 0;
  return numeric && ingot_text_number(value, &number) ? set_number(self, number, error)
                                                      : set_text(self, value, error);
}

static ingot_status close_tag(void *context, const char *tag, const char *text,
                              ingot_error *error) {
  reader *self = context;
  if (strcmp(tag, "v") == 0) return ingot_rich_text_close(&self->value, "t", text, error);
  if (strcmp(tag, "c") == 0) return close_cell(self, error);
  self->has_formula |= strcmp(tag, "f") == 0;
  if (strcmp(tag, "row") != 0) return ingot_rich_text_close(&self->value, tag, text, error);
  self->row.row.fields = INGOT_SHEET_MAX_COLUMNS; /* no row of a grid has too many cells */
  INGOT_TRY(ingot_sheet_draft_add(&self->row, self->sheet, error));
  return self->sheet->row_count < self->most_rows ? INGOT_OK : INGOT_STOPPED;
}

ingot_status ingot_workbook_read(ingot_workbook *book, const ingot_worksheet *worksheet,
                                 size_t most_rows, ingot_sheet *sheet, ingot_buffer *merges,
                                 ingot_error *error) {
  INGOT_SCOPED(free_reader)
  reader self = {.book = book, .sheet = sheet, .merges = merges, .most_rows = most_rows};
  return ingot_workbook_parse(
      book, worksheet->part,
      (ingot_xml_handlers){.open = open_tag, .close = close_tag, .context = &self}, error);
}
