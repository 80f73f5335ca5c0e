/* Phases and compositions as the columns of text spell them. */
#pragma once

#include "methods/calphad/setup.h"

/* Appends the phase's name, after the separator unless the line is empty. */
ingot_status ingot_calphad_append_name(const ingot_tdb *database, int phase, bool unordered,
                                       const char *separator, ingot_buffer *line,
                                       ingot_error *error);

/* Appends the prefix and the number. */
ingot_status ingot_calphad_append_number(const char *prefix, double value, ingot_buffer *line,
                                         ingot_error *error);

/* Where element e of the space stands in arrays that follow the subsystem, or -1. */
int ingot_calphad_place_of(const ingot_calphad_setup *setup,
                           const ingot_calphad_subsystem *subsystem, int e);

/* Appends an alloy's name in at.%, to one part in a million, so that it can be given back to ingot.
 */
ingot_status ingot_calphad_append_alloy(const ingot_calphad_setup *setup, const ingot_batch *batch,
                                        const ingot_calphad_subsystem *subsystem, const double *x,
                                        ingot_buffer *line, ingot_error *error);

/* Moves the line into a cell, and leaves it empty. */
ingot_status ingot_calphad_flush_line(ingot_buffer *line, ingot_table *table, size_t column,
                                      size_t row, ingot_error *error);
