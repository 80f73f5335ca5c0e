#include "workflows/analysis/columns.h"

#include "space/kinds.h"

#include <string.h>

static ingot_status add_column(ingot_table *table, ingot_column column, size_t count,
                               ingot_error *error) {
  INGOT_TRY(ingot_table_add_column(table, column, error));
  return table->column_count == 1 ? ingot_table_add_rows(table, count, error) : INGOT_OK;
}

ingot_status ingot_analysis_put_numbers(ingot_table *table, const char *name, const char *unit,
                                        size_t count, const double *values, ingot_error *error) {
  INGOT_TRY(add_column(table, (ingot_column){name, INGOT_NUMBER, unit}, count, error));
  memcpy(ingot_table_numbers(table, table->column_count - 1), values, count * sizeof *values);
  return INGOT_OK;
}

ingot_status ingot_analysis_put_texts(ingot_table *table, const char *name, size_t count,
                                      const char *const *texts, ingot_error *error) {
  INGOT_TRY(add_column(table, (ingot_column){name, INGOT_TEXT}, count, error));
  for (size_t i = 0; i < count; i++)
    INGOT_TRY(ingot_table_set_text(table, table->column_count - 1, i, texts[i], error));
  return INGOT_OK;
}

ingot_status ingot_analysis_put_names(ingot_table *table, const char *name,
                                      ingot_analysis_variables variables, ingot_error *error) {
  INGOT_TRY(add_column(table, (ingot_column){name, INGOT_TEXT}, variables.count, error));
  for (size_t k = 0; k < variables.count; k++)
    INGOT_TRY(
        ingot_table_set_text(table, table->column_count - 1, k, variables.list[k].name, error));
  return INGOT_OK;
}

ingot_status ingot_analysis_put_alloys(ingot_table *table, const ingot_analysis_draw *draw,
                                       ingot_error *error) {
  const ingot_table *rows = &draw->rows;
  size_t from;
  INGOT_TRY(ingot_table_require(rows, "alloy", &from, error));
  INGOT_TRY(add_column(table, rows->columns[from], rows->row_count, error));
  INGOT_TRY(ingot_table_copy_cells(table, table->column_count - 1, 0, rows, from, NULL,
                                   rows->row_count, error));
  for (int e = 0; e < draw->alloys.element_count; e++) {
    const ingot_fraction_name name = ingot_fraction_column_name(draw->alloys.elements[e]);
    INGOT_TRY(ingot_table_require(rows, name.text, &from, error));
    INGOT_TRY(ingot_analysis_put_numbers(table, name.text, "1", rows->row_count,
                                         ingot_table_numbers(rows, from), error));
  }
  return INGOT_OK;
}

ingot_status ingot_analysis_put_variables(ingot_table *table, ingot_analysis_variables variables,
                                          ingot_error *error) {
  for (const ingot_analysis_variable *v = variables.list; v < variables.list + variables.count; v++)
    if (ingot_table_find(table, v->name) < 0)
      INGOT_TRY(
          ingot_analysis_put_numbers(table, v->name, v->unit, table->row_count, v->values, error));
  return INGOT_OK;
}
