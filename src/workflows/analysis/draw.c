#include "workflows/analysis/draw.h"

#include "base/column.h"
#include "base/random.h"
#include "base/text.h"
#include "chem/elements.h"
#include "methods/methods.h"
#include "run/where.h"
#include "workflows/analysis/explained.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void ingot_analysis_draw_free(ingot_analysis_draw *draw) {
  ingot_table_free(&draw->rows);
  ingot_arena_free(&draw->arena);
}

uint64_t ingot_analysis_seed(const ingot_analysis *analysis) {
  return (uint64_t)ingot_options_value(analysis->options, "seed");
}

static ingot_status list_conditions(const ingot_analysis *a, ingot_analysis_draw_request request,
                                    ingot_options **conditions, ingot_error *error) {
  INGOT_TRY(ingot_options_create(conditions, error));
  for (const ingot_option *option = ingot_where_options; option->name && !request.ignores_where;
       option++)
    for (size_t n = 0; n < ingot_options_count(a->options, option->name); n++)
      INGOT_TRY(ingot_options_add(*conditions, option->name,
                                  ingot_options_nth(a->options, option->name, n), error));
  for (size_t n = 0; n < request.condition_count; n++)
    INGOT_TRY(ingot_options_add(*conditions, "where", request.conditions[n], error));
  return INGOT_OK;
}

static ingot_status add_all_columns(const ingot_result *result, ingot_table *table,
                                    ingot_error *error) {
  size_t count;
  const ingot_column *columns = ingot_result_columns(result, &count);
  for (size_t j = 0; j < count; j++) INGOT_TRY(ingot_table_add_column(table, columns[j], error));
  return INGOT_OK;
}

/* Reservoir sampling. */
static ingot_status choose(const ingot_analysis *a, ingot_analysis_draw_request request,
                           uint64_t *chosen, ingot_analysis_draw *draw, ingot_error *error) {
  enum { BLOCK = 8192 };
  INGOT_SCOPED(ingot_options_destroy) ingot_options *conditions = NULL;
  INGOT_SCOPED(ingot_where_free) ingot_where where = {0};
  INGOT_TABLE(given);
  INGOT_TABLE(kept);
  INGOT_TRY(list_conditions(a, request, &conditions, error));
  INGOT_TRY(add_all_columns(a->result, &given, error));
  INGOT_TRY(ingot_where_create(conditions, &given, ingot_method_derived(), &where, error));
  INGOT_TRY(ingot_table_add_columns(&kept, &where.layout, error));
  const int status = ingot_columns_find_role(kept.columns, kept.column_count, INGOT_ROLE_STATUS);
  const int domain =
      ingot_options_has(a->options, "keep-outside")
          ? -1
          : ingot_columns_find_role(kept.columns, kept.column_count, INGOT_ROLE_DOMAIN);
  const ingot_row_source source = ingot_row_source_of(a->result);
  ingot_random random = ingot_random_stream(ingot_analysis_seed(a), request.stream);
  for (uint64_t first = 0; first < source.count; first += BLOCK) {
    ingot_table_clear(&kept);
    INGOT_TRY(ingot_where_scan(&where, &source, first,
                               source.count - first < BLOCK ? source.count - first : BLOCK, &kept,
                               error));
    for (size_t row = 0; row < kept.row_count; row++) {
      if (status >= 0 && strcmp(ingot_table_text(&kept, (size_t)status, row), "ok") != 0) continue;
      if (domain >= 0 && ingot_table_numbers(&kept, (size_t)domain)[row] == 0) {
        draw->outside++;
        continue;
      }
      const uint64_t seen = draw->eligible++;
      const uint64_t slot = seen < request.count ? seen : ingot_random_below(&random, seen + 1);
      if (slot < request.count) chosen[slot] = first + ingot_where_passed(&where, row);
    }
  }
  return INGOT_OK;
}

static int ascending(const void *a, const void *b) {
  const uint64_t left = *(const uint64_t *)a;
  const uint64_t right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

static ingot_status fetch(const ingot_result *result, const uint64_t *chosen, size_t count,
                          ingot_table *rows, ingot_error *error) {
  INGOT_TABLE(block);
  INGOT_TRY(add_all_columns(result, rows, error));
  uint64_t first = 0;
  for (size_t i = 0; i < count; i++) {
    if (chosen[i] >= first + block.row_count)
      INGOT_TRY(ingot_result_read_block(result, first = chosen[i], &block, error));
    INGOT_TRY(ingot_table_append_row(rows, &block, chosen[i] - first, error));
  }
  return INGOT_OK;
}

/* Copies the rows, with the derived columns that --show names, such as the density. */
static ingot_status add_derived(const ingot_analysis *analysis, const ingot_table *stored,
                                ingot_table *rows, ingot_error *error) {
  INGOT_SCOPED(ingot_options_destroy) ingot_options *none = NULL;
  INGOT_SCOPED(ingot_where_free) ingot_where where = {0};
  INGOT_TRY(ingot_options_create(&none, error));
  INGOT_TRY(ingot_where_create(none, stored, ingot_method_derived(), &where, error));
  const char *shown = ingot_options_text(analysis->options, "show");
  const char **names = NULL;
  size_t count = 0;
  if (shown) INGOT_TRY(ingot_text_split(shown, ',', &where.arena, &names, &count, error));
  for (size_t i = 0; i < count; i++) {
    size_t column;
    if (ingot_method_column(ingot_method_derived(), names[i]))
      INGOT_TRY(ingot_where_column(&where, names[i], &column, error));
  }
  INGOT_TRY(ingot_table_add_columns(rows, &where.layout, error));
  return ingot_where_apply(&where, stored, 0, stored->row_count, rows, error);
}

ingot_status ingot_analysis_draw_gather_alloys(ingot_analysis_draw *draw, ingot_error *error) {
  const ingot_table *rows = &draw->rows;
  size_t columns[INGOT_ELEMENT_COUNT];
  int *elements;
  int count = 0;
  double *fractions;
  INGOT_ALLOCATE(&draw->arena, elements, INGOT_ELEMENT_COUNT);
  for (size_t j = 0; j < rows->column_count && count < INGOT_ELEMENT_COUNT; j++) {
    const ingot_column *column = &rows->columns[j];
    if (column->type == INGOT_TEXT || strncmp(column->name, "x_", 2) != 0) continue;
    elements[count] = ingot_element_find(column->name + 2);
    if (elements[count] >= 0) columns[count++] = j;
  }
  INGOT_REQUIRE(count || !rows->row_count, INGOT_BAD_INPUT, "the result holds no compositions");
  INGOT_ALLOCATE(&draw->arena, fractions, rows->row_count * count);
  for (int e = 0; e < count; e++)
    for (size_t i = 0; i < rows->row_count; i++)
      fractions[i * count + e] = ingot_table_numbers(rows, columns[e])[i];
  draw->alloys = (ingot_batch){.count = rows->row_count,
                               .element_count = count,
                               .elements = elements,
                               .fractions = fractions};
  return INGOT_OK;
}

ingot_status ingot_analysis_draw_rows(const ingot_analysis *analysis,
                                      ingot_analysis_draw_request request,
                                      ingot_analysis_draw *draw, ingot_error *error) {
  uint64_t *chosen;
  INGOT_ALLOCATE(&draw->arena, chosen, request.count);
  INGOT_TRY(choose(analysis, request, chosen, draw, error));
  const size_t count = draw->eligible < request.count ? draw->eligible : request.count;
  qsort(chosen, count, sizeof *chosen, ascending);
  INGOT_TABLE(stored);
  INGOT_TRY(fetch(analysis->result, chosen, count, &stored, error));
  INGOT_TRY(add_derived(analysis, &stored, &draw->rows, error));
  draw->first_descriptor = draw->rows.column_count;
  return ingot_analysis_draw_gather_alloys(draw, error);
}

ingot_status ingot_analysis_draw_main(ingot_analysis *analysis, size_t usual, size_t fewest,
                                      ingot_analysis_draw *draw, ingot_error *error) {
  ingot_figure *figure = &analysis->figure;
  const size_t count = (size_t)ingot_options_value_or(analysis->options, "count", (double)usual);
  INGOT_REQUIRE(count >= fewest, INGOT_BAD_INPUT, "--count: this needs at least %zu rows", fewest);
  INGOT_TRY(ingot_analysis_draw_rows(analysis, (ingot_analysis_draw_request){.count = count}, draw,
                                     error));
  INGOT_REQUIRE(draw->eligible >= fewest, INGOT_BAD_INPUT,
                "this needs at least %zu rows, and %" PRIu64 " qualify%s", fewest, draw->eligible,
                draw->outside ? "; --keep-outside admits those outside the model's domain" : "");
  INGOT_TRY(ingot_figure_remark(figure, error, "Rows used: %zu of %" PRIu64, draw->rows.row_count,
                                ingot_result_row_count(analysis->result)));
  for (size_t n = 0; n < ingot_options_count(analysis->options, "where"); n++)
    INGOT_TRY(ingot_figure_remark(figure, error, "Only where %s",
                                  ingot_options_nth(analysis->options, "where", n)));
  if (!draw->outside) return INGOT_OK;
  return ingot_figure_remark(figure, error, "Left out: %" PRIu64 " %s", draw->outside,
                             INGOT_OUTSIDE_LABEL);
}

static const char *set_of(const ingot_analysis *analysis) {
  const char *set = ingot_options_text(analysis->options, "set");
  const ingot_explanation *explanation = ingot_analysis_explanation(analysis);
  if (!set) set = ingot_result_note(analysis->result, "descriptor_set");
  if (!set && explanation) set = explanation->descriptor_set;
  return set ? set : "phases";
}

ingot_status ingot_analysis_draw_describe(const ingot_analysis *analysis, ingot_analysis_draw *draw,
                                          ingot_error *error) {
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = NULL;
  INGOT_SCOPED(ingot_evaluator_free) ingot_evaluator evaluator = {0};
  INGOT_SCOPED(ingot_rows_free) ingot_rows described = {0};
  ingot_space space = {.element_count = draw->alloys.element_count};
  memcpy(space.elements, draw->alloys.elements, (size_t)space.element_count * sizeof(int));
  INGOT_TRY(ingot_options_create(&options, error));
  INGOT_TRY(ingot_options_add(options, "set", set_of(analysis), error));
  INGOT_TRY(ingot_evaluator_create(MPI_COMM_SELF, ingot_method_find("describe"), options, &space,
                                   &evaluator, error));
  INGOT_TRY(ingot_rows_create(&described, &evaluator.layout, error));
  INGOT_TRY(evaluator.evaluate(evaluator.state, &(ingot_work){.comm = MPI_COMM_SELF}, &draw->alloys,
                               0, &described, error));
  for (size_t j = 0; j < described.table.column_count; j++) {
    INGOT_TRY(ingot_table_add_column(&draw->rows, described.table.columns[j], error));
    memcpy(ingot_table_numbers(&draw->rows, draw->rows.column_count - 1),
           ingot_table_numbers(&described.table, j), draw->rows.row_count * sizeof(double));
  }
  return INGOT_OK;
}
