/* A search's trials as arrays of its result. */
#include "workflows/design/finds.h"

#include <math.h>
#include <string.h>

enum { BACKGROUND_POINTS = 1500, MOST_WORDS = 200, LONGEST_WORD = 200 };

/* Rows are in the order of their evaluation already, unless each swarm brought its own. */
static size_t place_of(const ingot_design_search *search, size_t row) {
  if (search->settings->method != INGOT_DESIGN_PSO) return row;
  return (size_t)ingot_design_trial_value(&search->history, search->question->at.evaluation, row);
}

/* Text becomes the index of a line of `axes`, as long as there are few different ones. */
static ingot_status encode(const ingot_design_search *search, size_t column, double *values,
                           ingot_buffer *axes, ingot_error *error) {
  const char *words[MOST_WORDS] = {""};
  size_t count = 1;
  INGOT_TRY(ingot_buffer_print(axes, error, "; 0 is empty, NaN unlisted, and the others are:"));
  for (size_t row = 0; row < search->history.row_count; row++) {
    const char *text = ingot_table_text(&search->history, column, row);
    size_t index = 0;
    while (index < count && strcmp(words[index], text) != 0) index++;
    if (index == count && count < MOST_WORDS) {
      INGOT_TRY(ingot_buffer_print(axes, error, "\n%zu %.*s", count, LONGEST_WORD, text));
      words[count++] = text;
    }
    values[place_of(search, row)] = index < count ? (double)index : NAN;
  }
  return INGOT_OK;
}

static ingot_status attach_column(const ingot_design_search *search, size_t index, double *values,
                                  ingot_rows *rows, ingot_error *error) {
  const ingot_table *history = &search->history;
  const ingot_column *column = &history->columns[index];
  INGOT_BUFFER(name);
  INGOT_BUFFER(axes);
  INGOT_TRY(ingot_buffer_print(&name, error, "history/%s", column->name));
  INGOT_TRY(ingot_buffer_print(&axes, error, "trial"));
  if (column->type == INGOT_TEXT)
    INGOT_TRY(encode(search, index, values, &axes, error));
  else
    for (size_t row = 0; row < history->row_count; row++)
      values[place_of(search, row)] = ingot_design_trial_value(history, index, row);
  const ingot_array array = {.name = name.data,
                             .unit = column->unit ? column->unit : "1",
                             .axes = axes.data,
                             .rank = 1,
                             .shape = {history->row_count},
                             .values = values};
  return ingot_rows_attach(rows, INGOT_NO_ROW, &array, error);
}

static ingot_status attach_background(const ingot_design_region *region, ingot_rows *rows,
                                      ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t width = (size_t)region->count;
  double *points;
  INGOT_ALLOCATE(&scratch, points, BACKGROUND_POINTS * width);
  ingot_random random = ingot_random_stream(0, UINT64_MAX);
  for (size_t i = 0; i < BACKGROUND_POINTS; i++)
    ingot_design_region_draw(region, &random, points + i * width);
  const ingot_array array = {.name = "region/fractions",
                             .unit = "1",
                             .axes = "random alloy, element",
                             .rank = 2,
                             .shape = {BACKGROUND_POINTS, width},
                             .values = points};
  return ingot_rows_attach(rows, INGOT_NO_ROW, &array, error);
}

ingot_status ingot_design_history_attach(const ingot_design_search *search, ingot_rows *rows,
                                         ingot_error *error) {
  const ingot_design_question *question = search->question;
  INGOT_SCRATCH(scratch);
  double *values;
  INGOT_ALLOCATE(&scratch, values, search->history.row_count);
  for (size_t column = 0; column < question->at.details; column++) {
    const bool kept = column == question->at.swarm ? search->settings->method == INGOT_DESIGN_PSO
                                                   : column >= question->at.violation ||
                                                         ingot_design_finds_show(question, column);
    if (kept) INGOT_TRY(attach_column(search, column, values, rows, error));
  }
  for (size_t column = question->at.details; column < search->history.column_count; column++)
    if (ingot_design_finds_show(question, column))
      INGOT_TRY(attach_column(search, column, values, rows, error));
  return attach_background(&question->region, rows, error);
}
