#include "supervised/measured.h"

#include "base/column.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/text.h"
#include "chem/formula.h"

#include <math.h>
#include <string.h>

enum { NOTED_DIGITS = 6 };

ingot_status ingot_measured_files(const ingot_options *options, ingot_options **files,
                                  ingot_error *error) {
  INGOT_TRY(ingot_options_create(files, error));
  for (size_t n = 0; n < ingot_options_count(options, "measured"); n++)
    INGOT_TRY(
        ingot_options_add(*files, "measured", ingot_options_nth(options, "measured", n), error));
  return INGOT_OK;
}

ingot_status ingot_measured_read(MPI_Comm comm, const ingot_options *options,
                                 ingot_specimen_request request, ingot_labelled *table,
                                 ingot_error *error) {
  if (!ingot_options_has(options, "measured")) return INGOT_OK;
  INGOT_SCOPED(ingot_options_destroy) ingot_options *files = NULL;
  INGOT_TRY(ingot_agree(comm, ingot_measured_files(options, &files, error), error));
  request.option = "measured";
  request.most_rows = INGOT_CORRECTION_MOST_ROWS;
  request.skips_tables = ingot_options_has(options, INGOT_MEASURED_SKIPPING);
  request.value.option = NULL;
  request.value.unit_option = NULL;
  return ingot_specimens_read(comm, files, NULL, &request, table, error);
}

/* An evaluator of several properties has a line for each. */
static ingot_status add_line(ingot_notes *notes, const char *name, const char *text,
                             ingot_error *error) {
  const char *earlier = ingot_notes_get(notes, name);
  return ingot_notes_set(notes, name, error, "%s%s%s", earlier ? earlier : "", earlier ? "\n" : "",
                         text);
}

/* A line for each: the alloy, the value and the temperature. */
static ingot_status list_points(const ingot_labelled *table, const double *values,
                                const double *temperatures, ingot_buffer *text,
                                ingot_error *error) {
  for (size_t i = 0; i < table->alloys.count; i++) {
    const ingot_composition *alloy = &table->compositions[i];
    char name[INGOT_NAME_MAX_LENGTH + 1];
    ingot_formula_write(alloy->element_count, alloy->elements, alloy->fractions, name);
    INGOT_TRY(ingot_buffer_print(text, error, "%s%s %.9g", i ? "\n" : "", name, values[i]));
    if (temperatures) INGOT_TRY(ingot_buffer_print(text, error, " %.9g", temperatures[i]));
  }
  return INGOT_OK;
}

ingot_status ingot_measured_describe(const ingot_labelled *table, const ingot_column *column,
                                     const double *values, const double *temperatures,
                                     const ingot_correction *correction, ingot_evaluator *evaluator,
                                     ingot_error *error) {
  INGOT_BUFFER(points);
  ingot_notes *notes = &evaluator->notes;
  const char *unit = ingot_column_shown_unit(column);
  INGOT_TRY(ingot_buffer_print(
      &evaluator->remarks, error,
      "%s%s: %zu measurements; mean leave-one-out error %.3g before (%s) and %.3g after%s%s\n",
      ingot_buffer_text(&table->remarks), column->name, table->alloys.count,
      correction->error_before,
      correction->kind == INGOT_OF_ERRORS ? "the model alone" : "their mean alone",
      correction->error_after, *unit ? ", in " : "", unit));
  INGOT_TRY(list_points(table, values, temperatures, &points, error));
  char before[INGOT_NUMBER_SIZE];
  char after[INGOT_NUMBER_SIZE];
  ingot_number_write(correction->error_before, NOTED_DIGITS, before);
  ingot_number_write(correction->error_after, NOTED_DIGITS, after);
  INGOT_TRY(add_line(notes, "measured_column", column->name, error));
  INGOT_TRY(add_line(notes, INGOT_MEASURED_POINTS_NOTE, ingot_buffer_text(&points), error));
  INGOT_TRY(add_line(notes, INGOT_MEASURED_TABLES_NOTE, ingot_buffer_text(&table->sources), error));
  INGOT_TRY(add_line(notes, "measured_error_before", before, error));
  return add_line(notes, "measured_error_after", after, error);
}

ingot_status ingot_measured_points_read(const char *note, ingot_arena *arena,
                                        ingot_measured_point **points, size_t *count,
                                        ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **lines = NULL;
  *count = 0;
  if (note) INGOT_TRY(ingot_text_split(note, '\n', &scratch, &lines, count, error));
  INGOT_ALLOCATE(arena, *points, *count);
  for (size_t i = 0; note && i < *count; i++) {
    ingot_measured_point *point = &(*points)[i];
    const char **words;
    size_t word_count;
    INGOT_TRY(ingot_text_split(lines[i], ' ', &scratch, &words, &word_count, error));
    point->temperature_k = NAN;
    INGOT_REQUIRE(word_count >= 2 && ingot_text_number(words[1], &point->value) &&
                      (word_count == 2 || ingot_text_number(words[2], &point->temperature_k)),
                  INGOT_BAD_INPUT, "the attribute measured_points is damaged");
    INGOT_TRY(ingot_formula_read(words[0], INGOT_UNITS_UNSTATED, &point->alloy, error));
  }
  return INGOT_OK;
}

/* Two routes are about 1 apart. */
void ingot_measured_locate_route(ingot_route route, double *coordinates) {
  for (int r = 0; r < INGOT_MEASURED_ROUTE_COORDINATES; r++)
    coordinates[r] = r == (int)route ? M_SQRT1_2 : 0;
}
