/* What a terminal shows of a campaign whose rows have gathered too many columns to read. */
#include "present/report/report.h"

#include "present/report/finalists.h"

enum { MOST_COLUMNS = 40, MOST_ROWS = 20 };

ingot_status ingot_report_summary(const char *path, ingot_table *summary, ingot_error *error) {
  INGOT_SCOPED(ingot_report_stages_free) ingot_report_stages stages = {0};
  INGOT_TRY(ingot_report_stages_open(path, &stages, error));
  const ingot_result *result = ingot_report_last(&stages)->result;
  const uint64_t total = ingot_result_row_count(result);
  const size_t count = total < MOST_ROWS ? total : MOST_ROWS;
  INGOT_TABLE(rows);
  INGOT_TRY(ingot_result_read(result, 0, count, &rows, error));
  if (count == 0 || rows.column_count <= MOST_COLUMNS) return INGOT_OK;
  const ingot_report_leading leading = ingot_report_leading_columns(&stages, &rows);
  for (size_t n = 0; n < leading.count; n++)
    INGOT_TRY(ingot_table_add_column(summary, rows.columns[leading.columns[n]], error));
  INGOT_TRY(ingot_result_select(result, "status", summary, error));
  return ingot_result_read(result, 0, count, summary, error);
}
