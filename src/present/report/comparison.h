/* Where two methods give the share of one phase, such as a surrogate and its engine. */
#pragma once

#include "base/column.h"
#include "present/report/stages.h"

/* Shares that differ by more than this disagree. */
#define INGOT_REPORT_TOLERANCE 0.05

enum { INGOT_REPORT_MOST_PAIRS = 16 };

/* The value of the condition at which a column holds, such as its temperature. */
typedef struct {
  int column;   /* or -1 */
  double fixed; /* without a column; NaN if it is unknown */
} ingot_report_condition;

typedef struct {
  size_t count;
  size_t estimates[INGOT_REPORT_MOST_PAIRS], checks[INGOT_REPORT_MOST_PAIRS];
  ingot_report_condition estimated_at, checked_at;
} ingot_report_comparison;

/* The column with that role that belongs to `column`, or -1. */
static inline int ingot_report_relative(const ingot_table *table, size_t column,
                                        ingot_column_role role) {
  return ingot_columns_find_relative(table->columns, table->column_count, &table->columns[column],
                                     role);
}

/* A share of the method whose phases count: an engine before a surrogate, and else the latest. -1
 * if the table has no shares. */
int ingot_report_leading_share(const ingot_table *layout);

ingot_report_condition ingot_report_condition_of(const ingot_report_stages *stages,
                                                 const ingot_table *layout, size_t column);
double ingot_report_condition_value(ingot_report_condition condition, const ingot_table *rows,
                                    size_t row);

/* Pairs the leading method's shares with those of another. */
ingot_report_comparison ingot_report_comparison_of(const ingot_report_stages *stages,
                                                   const ingot_table *layout);

/* The largest difference in a row, and its pair. NaN if the two hold at different conditions. */
double ingot_report_difference(const ingot_report_comparison *comparison, const ingot_table *rows,
                               size_t row, size_t *pair);
