#include "present/report/page.h"

#include "base/amount.h"
#include "base/column.h"
#include "base/number.h"
#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <openssl/evp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static char *append(ingot_page *page, const char *bytes, size_t size) {
  if (page->status == INGOT_OK)
    page->status = ingot_buffer_append(page->html, bytes, size, page->error);
  return page->status == INGOT_OK ? page->html->data + page->html->size - size : NULL;
}

void ingot_page_markup(ingot_page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *room = append(page, NULL, length);
  va_start(arguments, format);
  if (room) vsnprintf(room, length + 1, format, arguments);
  va_end(arguments);
}

static void append_escaped(ingot_page *page, const char *text, size_t length, bool json) {
  for (const char *end = text + length; text < end; text++) {
    const unsigned char byte = (unsigned char)*text;
    if (!strchr("<>&\"'\\", byte) && (byte >= ' ' || (!json && (byte == '\n' || byte == '\t'))))
      append(page, text, 1);
    else
      ingot_page_markup(page, json ? "\\u%04x" : "&#%d;", byte < ' ' ? ' ' : byte);
  }
}

void ingot_page_text(ingot_page *page, const char *text) {
  append_escaped(page, text, strlen(text), false);
}

void ingot_page_part(ingot_page *page, const char *text, size_t length) {
  append_escaped(page, text, length, false);
}

void ingot_page_label_in_sentence(ingot_page *page, const ingot_column *column) {
  static const char *const names[] = {"Vickers", "Young", "Curie",  "Laves",  "Gibbs",
                                      "Poisson", "Pugh",  "Cauchy", "Warren", "Kou"};
  const char *label = ingot_column_title(column);
  bool lowers = column->label && isupper((unsigned char)label[0]) &&
                islower((unsigned char)label[1]) && islower((unsigned char)label[2]);
  for (size_t i = 0; i < INGOT_COUNT(names); i++)
    lowers = lowers && strncmp(label, names[i], strlen(names[i])) != 0;
  if (lowers) ingot_page_markup(page, "%c", tolower((unsigned char)*label++));
  ingot_page_text(page, label);
}

void ingot_page_count(ingot_page *page, uint64_t count) {
  if (count >= 1000) ingot_page_count(page, count / 1000);
  ingot_page_markup(page, count >= 1000 ? "&#8239;%03d" : "%d", (int)(count % 1000));
}

void ingot_page_rounded(ingot_page *page, double value, double like) {
  const double size = fabs(like);
  ingot_page_markup(page, size >= 100 ? "%.0f" : size >= 10 ? "%.1f" : "%.3g", value);
}

void ingot_page_element(ingot_page *page, const char *tag, const char *text) {
  ingot_page_markup(page, "<%s>", tag);
  ingot_page_text(page, text);
  ingot_page_markup(page, "</%s>", tag);
}

static void append_number(ingot_page *page, const ingot_table *table, size_t column, size_t row,
                          const char *missing) {
  const double value = ingot_table_numbers(table, column)[row];
  char text[INGOT_NUMBER_SIZE];
  const int digits = table->columns[column].type == INGOT_PRECISE ? 12
                     : fabs(value) >= 1e4 || table->columns[column].role == INGOT_ROLE_COMPOSITION
                         ? 9
                         : 4;
  if (isfinite(value))
    append(page, text, ingot_number_write(value, digits, text));
  else
    append(page, missing, strlen(missing));
}

static const char *unit_of(const ingot_column *column) {
  return ingot_unit_in_print(column->unit);
}

void ingot_page_amount(ingot_page *page, double value, const ingot_column *column) {
  if (column->role == INGOT_ROLE_PROBABILITY) {
    ingot_page_markup(page, "%.0f%%", 100 * value);
    return;
  }
  ingot_page_rounded(page, value, value);
  if (*unit_of(column)) ingot_page_markup(page, "&nbsp;");
  ingot_page_text(page, unit_of(column));
}

void ingot_page_condition(ingot_page *page, double value, const ingot_column *column) {
  if (strcmp(unit_of(column), "K") == 0)
    ingot_page_markup(page, "%.0f&nbsp;°C", value - INGOT_ZERO_CELSIUS);
  else
    ingot_page_amount(page, value, column);
}

static bool is_empty(const ingot_table *table, size_t column) {
  for (size_t row = 0; row < table->row_count; row++)
    if (table->columns[column].type == INGOT_TEXT ? *ingot_table_text(table, column, row) != '\0'
                                                  : !isnan(ingot_table_numbers(table, column)[row]))
      return false;
  return true;
}

static const char *cell_class(const ingot_column *column) {
  const bool is_text = column->type == INGOT_TEXT;
  const bool is_detail =
      column->role == INGOT_ROLE_DETAIL || column->role == INGOT_ROLE_COMPOSITION;
  if (is_detail) return is_text ? " class=\"text detail\"" : " class=detail";
  return is_text ? " class=text" : "";
}

static void write_heading(ingot_page *page, const ingot_column *column) {
  ingot_page_markup(page, "<th%s data-name=\"", cell_class(column));
  ingot_page_text(page, column->name);
  ingot_page_markup(page, "\"><button>");
  ingot_page_text(page, ingot_column_title(column));
  ingot_page_element(page, "small", unit_of(column));
  if (column->label) ingot_page_element(page, "code", column->name);
  ingot_page_markup(page, "</button>");
}

void ingot_page_table(ingot_page *page, const ingot_table *table) {
  ingot_page_table_led(page, table, NULL, 0);
}

static void list_once(size_t column, size_t *shown, size_t *count) {
  for (size_t n = 0; n < *count; n++)
    if (shown[n] == column) return;
  shown[(*count)++] = column;
}

void ingot_page_table_led(ingot_page *page, const ingot_table *table, const size_t *leading,
                          size_t leading_count) {
  size_t shown[table->column_count];
  size_t count = 0;
  list_once(0, shown, &count);
  for (size_t n = 0; n < leading_count; n++) list_once(leading[n], shown, &count);
  for (int composition = 0; composition <= 1; composition++)
    for (size_t i = 0; i < table->column_count; i++)
      if ((table->columns[i].role == INGOT_ROLE_COMPOSITION) == composition && !is_empty(table, i))
        list_once(i, shown, &count);
  ingot_page_markup(page, "<div class=scroll><table class=sortable><thead><tr>");
  for (size_t n = 0; n < count; n++) write_heading(page, &table->columns[shown[n]]);
  ingot_page_markup(page, "<tbody>");
  for (size_t row = 0; row < table->row_count; row++) {
    ingot_page_markup(page, "\n<tr>");
    for (size_t n = 0; n < count; n++) {
      const ingot_column *column = &table->columns[shown[n]];
      ingot_page_markup(page, "<td%s>", cell_class(column));
      if (column->type == INGOT_TEXT)
        ingot_page_text(page, ingot_table_text(table, shown[n], row));
      else
        append_number(page, table, shown[n], row, "");
    }
  }
  ingot_page_markup(page, "</table></div>\n");
}

static void append_string(ingot_page *page, const char *before, const char *text) {
  ingot_page_markup(page, "%s\"", before);
  append_escaped(page, text, strlen(text), true);
  append(page, "\"", 1);
}

void ingot_page_json(ingot_page *page, const ingot_table *table) {
  append(page, "[", 1);
  for (size_t i = 0; i < table->column_count; i++) {
    append_string(page, i ? ",\n{\"name\":" : "{\"name\":", table->columns[i].name);
    append_string(page, ",\"label\":", ingot_column_title(&table->columns[i]));
    append_string(page, ",\"role\":", ingot_column_role_name(table->columns[i].role));
    append_string(page, ",\"unit\":", unit_of(&table->columns[i]));
    ingot_page_markup(page, ",\"values\":[");
    for (size_t row = 0; row < table->row_count; row++) {
      if (row) append(page, ",", 1);
      if (table->columns[i].type == INGOT_TEXT)
        append_string(page, "", ingot_table_text(table, i, row));
      else
        append_number(page, table, i, row, "null");
    }
    append(page, "]}", 2);
  }
  append(page, "]", 1);
}

void ingot_page_png(ingot_page *page, const ingot_buffer *png) {
  ingot_page_markup(page, "<img alt=\"The stage's figure\" src=\"data:image/png;base64,");
  char *room = append(page, NULL, (png->size + 2) / 3 * 4);
  if (room)
    EVP_EncodeBlock((unsigned char *)room, (const unsigned char *)png->data, (int)png->size);
  ingot_page_markup(page, "\">\n");
}
