#include "present/report/comparison.h"

#include "base/column.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* Conditions that differ by less than this share are the same. */
static const double same_condition = 1e-3;

int ingot_report_leading_share(const ingot_table *layout) {
  int best = -1;
  int best_merit = -1;
  for (size_t i = 0; i < layout->column_count; i++) {
    const ingot_column *column = &layout->columns[i];
    if (column->role != INGOT_ROLE_PHASE_SHARE) continue;
    const bool is_latest = ingot_column_plain_name(column) == column->name;
    const int merit = 2 * !column->surrogate_of + is_latest;
    if (merit <= best_merit) continue;
    best = (int)i;
    best_merit = merit;
  }
  return best;
}

/* A model of one condition has it in the note model_NAME of its stage, or METHOD.model_NAME. */
static double find_noted(const ingot_report_stages *stages, const char *name) {
  for (size_t i = stages->count; i-- > 0;)
    for (const ingot_note *note = ingot_result_notes(stages->all[i].result)->first; note;
         note = note->next) {
      const char *own = strstr(note->name, "model_");
      double value;
      if (own && strcmp(own + strlen("model_"), name) == 0 && ingot_text_number(note->text, &value))
        return value;
    }
  return NAN;
}

ingot_report_condition ingot_report_condition_of(const ingot_report_stages *stages,
                                                 const ingot_table *layout, size_t column) {
  ingot_report_condition condition = {
      .column = ingot_report_relative(layout, column, INGOT_ROLE_SERIES), .fixed = NAN};
  if (condition.column < 0)
    condition.column = ingot_report_relative(layout, column, INGOT_ROLE_CONDITION);
  for (size_t i = 0; i < layout->column_count && condition.column < 0 && isnan(condition.fixed);
       i++)
    if (layout->columns[i].role == INGOT_ROLE_CONDITION ||
        layout->columns[i].role == INGOT_ROLE_SERIES)
      condition.fixed = find_noted(stages, ingot_column_plain_name(&layout->columns[i]));
  if (condition.column >= 0 && layout->columns[condition.column].type == INGOT_TEXT)
    condition.column = -1;
  return condition;
}

double ingot_report_condition_value(ingot_report_condition condition, const ingot_table *rows,
                                    size_t row) {
  return condition.column < 0 ? condition.fixed
                              : ingot_table_numbers(rows, (size_t)condition.column)[row];
}

/* Another method's share of the same name; the same method at another stage is no check. */
static int find_estimate(const ingot_table *layout, const ingot_column *check) {
  for (size_t i = 0; i < layout->column_count; i++) {
    const ingot_column *other = &layout->columns[i];
    if (other != check && other->role == INGOT_ROLE_PHASE_SHARE &&
        strcmp(ingot_column_plain_name(other), ingot_column_plain_name(check)) == 0 &&
        (!other->method || !check->method || strcmp(other->method, check->method) != 0))
      return (int)i;
  }
  return -1;
}

ingot_report_comparison ingot_report_comparison_of(const ingot_report_stages *stages,
                                                   const ingot_table *layout) {
  ingot_report_comparison self = {0};
  const int leading = ingot_report_leading_share(layout);
  for (size_t i = 0;
       leading >= 0 && i < layout->column_count && self.count < INGOT_REPORT_MOST_PAIRS; i++) {
    const ingot_column *column = &layout->columns[i];
    if (column->role != INGOT_ROLE_PHASE_SHARE ||
        ingot_columns_find_sibling(layout->columns, layout->column_count, &layout->columns[leading],
                                   ingot_column_plain_name(column)) != (int)i)
      continue;
    const int estimate = find_estimate(layout, column);
    if (estimate < 0) continue;
    self.estimates[self.count] = (size_t)estimate;
    self.checks[self.count++] = i;
  }
  if (!self.count) return self;
  self.estimated_at = ingot_report_condition_of(stages, layout, self.estimates[0]);
  self.checked_at = ingot_report_condition_of(stages, layout, self.checks[0]);
  return self;
}

double ingot_report_difference(const ingot_report_comparison *comparison, const ingot_table *rows,
                               size_t row, size_t *pair) {
  if (!comparison->count) return NAN;
  const double estimated_at = ingot_report_condition_value(comparison->estimated_at, rows, row);
  const double checked_at = ingot_report_condition_value(comparison->checked_at, rows, row);
  if (fabs(estimated_at - checked_at) > same_condition * fabs(checked_at)) return NAN;
  double largest = NAN;
  for (size_t n = 0; n < comparison->count; n++) {
    const double difference = fabs(ingot_table_numbers(rows, comparison->estimates[n])[row] -
                                   ingot_table_numbers(rows, comparison->checks[n])[row]);
    if (isnan(difference) || difference <= largest) continue;
    largest = difference;
    *pair = n;
  }
  return largest;
}
