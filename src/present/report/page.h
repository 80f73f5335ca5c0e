/* Writing HTML. All text from a file passes through ingot_page_text or the table writers, which
 * keep it text. After a failure the calls do nothing, so the caller checks `status` once. */
#pragma once

#include "base/table.h"

typedef struct {
  ingot_buffer *html;
  ingot_status status;
  ingot_error *error;
} ingot_page;

/* Markup, as it is. Its arguments are numbers and ingot's own words. */
void ingot_page_markup(ingot_page *page, const char *format, ...) INGOT_PRINTF(2);

/* Safe between tags, and in a quoted attribute. */
void ingot_page_text(ingot_page *page, const char *text);
void ingot_page_part(ingot_page *page, const char *text, size_t length);

/* A column's label, with its first letter lowered unless it begins a name or an abbreviation. */
void ingot_page_label_in_sentence(ingot_page *page, const ingot_column *column);

/* With thin spaces between thousands. */
void ingot_page_count(ingot_page *page, uint64_t count);

/* To the decimals that give `like` three or four digits. */
void ingot_page_rounded(ingot_page *page, double value, double like);

/* With the column's unit; and for a temperature, in degrees Celsius. */
void ingot_page_amount(ingot_page *page, double value, const ingot_column *column);
void ingot_page_condition(ingot_page *page, double value, const ingot_column *column);

/* <tag>text</tag> */
void ingot_page_element(ingot_page *page, const char *tag, const char *text);

/* A table that the page's script can sort, copy and save. Columns that are empty in every row are
 * left out. The composition comes after the others, and details are hidden at first. */
void ingot_page_table(ingot_page *page, const ingot_table *table);

/* The same with some columns moved to just after the first. */
void ingot_page_table_led(ingot_page *page, const ingot_table *table, const size_t *leading,
                          size_t leading_count);

/* The table's columns as a JSON array of {name, label, unit, role, values}, safe inside <script>.
 */
void ingot_page_json(ingot_page *page, const ingot_table *table);

void ingot_page_png(ingot_page *page, const ingot_buffer *png);
