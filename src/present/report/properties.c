/* The properties of a finalist that the campaign asked for. */
#include "present/report/finalists.h"

#include "base/column.h"
#include "present/report/comparison.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* In the first row. A table without rows may yet get any. */
static bool has_value(const ingot_table *rows, size_t column) {
  if (rows->row_count == 0) return true;
  return rows->columns[column].type == INGOT_TEXT ? *ingot_table_text(rows, column, 0) != '\0'
                                                  : !isnan(*ingot_table_numbers(rows, column));
}

/* An interval's end stands for its value. Phases and domains are told elsewhere. */
static void choose(ingot_report_properties *self, int found) {
  if (found < 0) return;
  const ingot_table *rows = self->rows;
  const ingot_column *column = &rows->columns[found];
  if ((column->role == INGOT_ROLE_LOW || column->role == INGOT_ROLE_HIGH) && column->of) {
    const int owner =
        ingot_columns_find_sibling(rows->columns, rows->column_count, column, column->of);
    if (owner >= 0 && rows->columns[owner].role == INGOT_ROLE_NONE) choose(self, owner);
    return;
  }
  if (column->role != INGOT_ROLE_NONE && column->role != INGOT_ROLE_PROBABILITY &&
      column->role != INGOT_ROLE_CARRIED && column->role != INGOT_ROLE_DETAIL)
    return;
  for (size_t n = 0; n < self->count; n++)
    if (self->columns[n] == (size_t)found) return;
  if (self->count < INGOT_REPORT_MOST_PROPERTIES && has_value(rows, (size_t)found))
    self->columns[self->count++] = (size_t)found;
}

/* The column under the name that it had in a stage, or that a later stage gave it. */
static int find_from(const ingot_table *rows, const ingot_report_stage *stage, const char *name,
                     size_t length) {
  const size_t own = strlen(stage->name);
  int plain = -1;
  for (size_t i = 0; i < rows->column_count; i++) {
    const char *candidate = rows->columns[i].name;
    const bool is_qualified = strncmp(candidate, stage->name, own) == 0 && candidate[own] == '.';
    if (is_qualified) candidate += own + 1;
    if (strlen(candidate) != length || strncasecmp(candidate, name, length) != 0) continue;
    if (is_qualified) return (int)i;
    plain = (int)i;
  }
  return plain;
}

/* The notes are lists of columns or of conditions on them. */
static void choose_named(ingot_report_properties *self, const ingot_report_stages *stages,
                         const char *note) {
  for (size_t i = stages->count; i-- > 0;) {
    const ingot_report_stage *stage = &stages->all[i];
    for (const char *item = ingot_report_note(stage, note); stage->leads_to_last && *item;) {
      choose(self, find_from(self->rows, stage, item, strcspn(item, "<>=!:,")));
      item += strcspn(item, ",");
      item += *item == ',';
    }
  }
}

/* Over a series of conditions, the value in each end row. */
static void write_values(ingot_page *page, const ingot_table *rows, size_t column) {
  const ingot_column *described = &rows->columns[column];
  const double *values = ingot_table_numbers(rows, column);
  const size_t last = rows->row_count - 1;
  int condition = ingot_report_relative(rows, column, INGOT_ROLE_SERIES);
  if (condition < 0) condition = ingot_report_relative(rows, column, INGOT_ROLE_CONDITION);
  const bool varies = condition >= 0 && values[last] != values[0] && !isnan(values[last]);
  const int low = ingot_report_relative(rows, column, INGOT_ROLE_LOW);
  const int high = ingot_report_relative(rows, column, INGOT_ROLE_HIGH);
  const bool has_interval = low >= 0 && high >= 0;
  for (size_t row = 0; row <= (varies ? last : 0); row += last ? last : 1) {
    ingot_page_markup(page, "%s<span><b>", row ? "; " : "");
    ingot_page_amount(page, values[row], described);
    ingot_page_markup(page, "</b>");
    if (has_interval) {
      ingot_page_markup(page, " [");
      ingot_page_rounded(page, ingot_table_numbers(rows, (size_t)low)[row], values[row]);
      ingot_page_markup(page, " to ");
      ingot_page_rounded(page, ingot_table_numbers(rows, (size_t)high)[row], values[row]);
      ingot_page_markup(page, "]");
    }
    if (condition >= 0 && rows->columns[condition].type != INGOT_TEXT && (varies || has_interval)) {
      ingot_page_markup(page, " at ");
      ingot_page_condition(page, ingot_table_numbers(rows, (size_t)condition)[row],
                           &rows->columns[condition]);
    }
    ingot_page_markup(page, "</span>");
  }
}

ingot_report_properties ingot_report_properties_asked(const ingot_report_stages *stages,
                                                      const ingot_table *rows) {
  static const char *const notes[] = {"sort",    "maximize", "minimize",   "target",
                                      "require", "where",    "main_column"};
  ingot_report_properties chosen = {.rows = rows};
  for (size_t i = 0; i < INGOT_COUNT(notes); i++) choose_named(&chosen, stages, notes[i]);
  return chosen;
}

static void lead_with(ingot_report_leading *self, int column) {
  for (size_t n = 0; n < self->count; n++)
    if ((int)self->columns[n] == column) return;
  if (column >= 0) self->columns[self->count++] = (size_t)column;
}

ingot_report_leading ingot_report_leading_columns(const ingot_report_stages *stages,
                                                  const ingot_table *rows) {
  const ingot_report_properties asked = ingot_report_properties_asked(stages, rows);
  ingot_report_leading self = {0};
  lead_with(&self, ingot_table_find(rows, "alloy"));
  for (size_t n = 0; n < asked.count; n++) {
    const size_t column = asked.columns[n];
    lead_with(&self, ingot_report_relative(rows, column, INGOT_ROLE_VARIANT));
    lead_with(&self, ingot_report_relative(rows, column, INGOT_ROLE_SERIES));
    lead_with(&self, (int)column);
    lead_with(&self, ingot_report_relative(rows, column, INGOT_ROLE_LOW));
    lead_with(&self, ingot_report_relative(rows, column, INGOT_ROLE_HIGH));
  }
  const int share = ingot_report_leading_share(rows);
  if (share >= 0) {
    lead_with(&self, ingot_report_relative(rows, (size_t)share, INGOT_ROLE_SERIES));
    lead_with(&self, ingot_report_relative(rows, (size_t)share, INGOT_ROLE_PHASES));
  }
  return self;
}

void ingot_report_write_properties(ingot_page *page, const ingot_report_stages *stages,
                                   const ingot_report_finalist *finalist) {
  const ingot_table *rows = &finalist->formed;
  const ingot_report_properties chosen = ingot_report_properties_asked(stages, rows);
  ingot_page_markup(page, "<dl>");
  for (size_t n = 0; n < chosen.count; n++) {
    const size_t column = chosen.columns[n];
    ingot_page_element(page, "dt", ingot_column_title(&rows->columns[column]));
    ingot_page_markup(page, "<dd>");
    if (rows->columns[column].type == INGOT_TEXT)
      ingot_page_element(page, "b", ingot_table_text(rows, column, 0));
    else
      write_values(page, rows, column);
    ingot_page_markup(page, "</dd>");
  }
  ingot_page_markup(page, "</dl>");
}
