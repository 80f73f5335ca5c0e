#include "workflows/analysis/variables.h"

#include "base/column.h"
#include "base/sort.h"
#include "base/text.h"
#include "chem/elements.h"
#include "learn/scores.h"
#include "methods/methods.h"
#include "space/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ingot_status copy_column(ingot_figure *figure, const ingot_table *rows, size_t index,
                                ingot_analysis_variable *variable, ingot_error *error) {
  ingot_arena *arena = &figure->arena;
  const ingot_column *column = &rows->columns[index];
  INGOT_REQUIRE(column->type != INGOT_TEXT, INGOT_BAD_INPUT, "the column %s holds text",
                column->name);
  INGOT_ALLOCATE(arena, variable->values, rows->row_count);
  memcpy(variable->values, ingot_table_numbers(rows, index), rows->row_count * sizeof(double));
  INGOT_TRY(ingot_arena_print(arena, &variable->name, error, "%s", column->name));
  INGOT_TRY(
      ingot_arena_print(arena, &variable->unit, error, "%s", column->unit ? column->unit : ""));
  INGOT_TRY(ingot_arena_print(arena, &variable->title, error, "%s", ingot_column_title(column)));
  return ingot_figure_label(figure, variable->title, column->unit, &variable->label, error);
}

ingot_status ingot_analysis_variables_named(ingot_analysis *analysis,
                                            const ingot_analysis_draw *draw, const char *names,
                                            ingot_analysis_variables *variables,
                                            ingot_error *error) {
  ingot_arena *arena = &analysis->figure.arena;
  const char **items;
  INGOT_TRY(ingot_text_split(names, ',', arena, &items, &variables->count, error));
  INGOT_REQUIRE(variables->count <= draw->rows.column_count, INGOT_BAD_INPUT,
                "more names than there are columns");
  INGOT_ALLOCATE(arena, variables->list, variables->count);
  for (size_t k = 0; k < variables->count; k++) {
    size_t column;
    INGOT_TRY(ingot_table_require(&draw->rows, items[k], &column, error));
    INGOT_TRY(copy_column(&analysis->figure, &draw->rows, column, &variables->list[k], error));
    for (size_t earlier = 0; earlier < k; earlier++)
      INGOT_REQUIRE(strcmp(variables->list[earlier].name, variables->list[k].name) != 0,
                    INGOT_BAD_INPUT, "%s is named twice", items[k]);
  }
  return INGOT_OK;
}

static bool is_class(const ingot_column *column) {
  return column && column->role == INGOT_ROLE_PHASE_SHARE && !column->of;
}

/* A user's column counts if some method has a class of that name. */
static bool is_named_as_class(const ingot_column *column) {
  for (const ingot_method *const *method = ingot_methods; *method; method++)
    if (column->type != INGOT_TEXT && is_class(ingot_method_column(*method, column->name)))
      return true;
  return false;
}

ingot_status ingot_analysis_variables_classes(ingot_analysis *analysis,
                                              const ingot_analysis_draw *draw, bool with_carried,
                                              ingot_analysis_variables *classes,
                                              ingot_error *error) {
  ingot_arena *arena = &analysis->figure.arena;
  *classes = (ingot_analysis_variables){0};
  INGOT_ALLOCATE(arena, classes->list, draw->first_descriptor + 1);
  for (size_t j = 0; j < draw->first_descriptor; j++)
    if (is_class(&draw->rows.columns[j]))
      INGOT_TRY(
          copy_column(&analysis->figure, &draw->rows, j, &classes->list[classes->count++], error));
  if (classes->count || !with_carried) return INGOT_OK;
  for (size_t j = 0; j < draw->first_descriptor; j++)
    if (is_named_as_class(&draw->rows.columns[j]))
      INGOT_TRY(
          copy_column(&analysis->figure, &draw->rows, j, &classes->list[classes->count++], error));
  return INGOT_OK;
}

ingot_status ingot_analysis_variables_shown(ingot_analysis *analysis,
                                            const ingot_analysis_draw *draw,
                                            ingot_analysis_variables *variables,
                                            ingot_error *error) {
  const char *names = ingot_options_text(analysis->options, "show");
  if (!names) INGOT_TRY(ingot_analysis_variables_classes(analysis, draw, false, variables, error));
  if (!names && variables->count) return INGOT_OK;
  if (!names) names = ingot_result_note(analysis->result, "main_column");
  INGOT_REQUIRE(names, INGOT_BAD_INPUT, "say which column to study, with --show COLUMN");
  return ingot_analysis_variables_named(analysis, draw, names, variables, error);
}

bool ingot_analysis_variable_varies(size_t count, const double *values) {
  double lowest = INFINITY;
  double highest = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) return false;
    lowest = values[i] < lowest ? values[i] : lowest;
    highest = values[i] > highest ? values[i] : highest;
  }
  return highest - lowest > 1e-9 * fmax(fabs(lowest), fabs(highest));
}

ingot_status ingot_analysis_variables_descriptors(ingot_analysis *analysis,
                                                  const ingot_analysis_draw *draw, size_t fewest,
                                                  ingot_analysis_variables *variables,
                                                  ingot_error *error) {
  const char *names = ingot_options_text(analysis->options, "descriptors");
  ingot_analysis_variables all = {.count = draw->rows.column_count - draw->first_descriptor};
  INGOT_ALLOCATE(&analysis->figure.arena, all.list, all.count);
  if (names) INGOT_TRY(ingot_analysis_variables_named(analysis, draw, names, &all, error));
  for (size_t k = 0; !names && k < all.count; k++)
    INGOT_TRY(copy_column(&analysis->figure, &draw->rows, draw->first_descriptor + k, &all.list[k],
                          error));
  *variables = (ingot_analysis_variables){.count = 0, .list = all.list};
  for (size_t k = 0; k < all.count; k++)
    if (ingot_analysis_variable_varies(draw->rows.row_count, all.list[k].values))
      variables->list[variables->count++] = all.list[k];
  INGOT_REQUIRE(variables->count >= fewest, INGOT_BAD_INPUT,
                "this needs %zu descriptors that vary and have a value in every row; there are %zu",
                fewest, variables->count);
  if (variables->count == all.count) return INGOT_OK;
  return ingot_figure_remark(&analysis->figure, error,
                             "Descriptors that are constant or lack a value, and are left out: %zu",
                             all.count - variables->count);
}

void ingot_analysis_variable_standardise(size_t count, double *values, double *mean,
                                         double *deviation) {
  double variance = 0;
  *mean = ingot_mean(count, values);
  for (size_t i = 0; i < count; i++) variance += pow(values[i] - *mean, 2);
  *deviation = sqrt(variance / (double)count);
  for (size_t i = 0; i < count; i++) values[i] = (values[i] - *mean) / *deviation;
}

ingot_status ingot_analysis_variable_scale(const ingot_analysis_variable *variable, size_t count,
                                           ingot_plot_scale *scale, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  double *sorted;
  size_t finite = 0;
  INGOT_ALLOCATE(&scratch, sorted, count);
  for (size_t i = 0; i < count; i++)
    if (isfinite(variable->values[i])) sorted[finite++] = variable->values[i];
  INGOT_REQUIRE(finite, INGOT_BAD_INPUT, "%s has no value in these rows", variable->name);
  ingot_sort(finite, sorted);
  *scale = (ingot_plot_scale){.label = variable->label,
                              .low = sorted[finite / 100],
                              .high = sorted[finite - 1 - finite / 100]};
  return INGOT_OK;
}
