#include "methods/calphad/words.h"

#include "base/number.h"
#include "chem/elements.h"

#include <math.h>
#include <string.h>

static ingot_status append(ingot_buffer *line, const char *text, ingot_error *error) {
  return ingot_buffer_append(line, text, strlen(text), error);
}

ingot_status ingot_calphad_append_name(const ingot_tdb *database, int phase, bool unordered,
                                       const char *separator, ingot_buffer *line,
                                       ingot_error *error) {
  if (line->size) INGOT_TRY(append(line, separator, error));
  INGOT_TRY(append(line, database->phases[phase].name, error));
  return unordered ? append(line, "(disordered)", error) : INGOT_OK;
}

ingot_status ingot_calphad_append_number(const char *prefix, double value, ingot_buffer *line,
                                         ingot_error *error) {
  char text[INGOT_NUMBER_SIZE];
  INGOT_TRY(append(line, prefix, error));
  return ingot_buffer_append(line, text, ingot_number_write(value, 9, text), error);
}

int ingot_calphad_place_of(const ingot_calphad_setup *setup,
                           const ingot_calphad_subsystem *subsystem, int e) {
  int place = subsystem->count - 1;
  while (place >= 0 && subsystem->elements[place] != setup->elements[e]) place--;
  return place;
}

ingot_status ingot_calphad_append_alloy(const ingot_calphad_setup *setup, const ingot_batch *batch,
                                        const ingot_calphad_subsystem *subsystem, const double *x,
                                        ingot_buffer *line, ingot_error *error) {
  for (int e = 0; e < setup->element_count; e++) {
    const int place = ingot_calphad_place_of(setup, subsystem, e);
    const double percent = place < 0 ? 0 : round(1e6 * x[place]) / 1e4;
    if (percent > 0)
      INGOT_TRY(ingot_calphad_append_number(ingot_element_symbol(batch->elements[e]), percent, line,
                                            error));
  }
  return INGOT_OK;
}

ingot_status ingot_calphad_flush_line(ingot_buffer *line, ingot_table *table, size_t column,
                                      size_t row, ingot_error *error) {
  INGOT_TRY(ingot_table_set_text(table, column, row, ingot_buffer_text(line), error));
  ingot_buffer_clear(line);
  return INGOT_OK;
}
