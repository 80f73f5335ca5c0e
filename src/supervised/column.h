/* One field in one table: which column holds it, in which unit, and what a cell of it says. */
#pragma once

#include "space/source.h"
#include "supervised/labelled.h"

typedef struct {
  const ingot_field *field;
  const ingot_sheet *sheet;
  int index;             /* -1 for an optional field that the table lacks */
  int unit_index;        /* of a column that gives each row's unit, or -1 */
  ingot_field_unit unit; /* without a name if each cell must state its own */
} ingot_labelled_column;

/* Whether the header is the name but for punctuation, or for a unit of `base` after it. */
bool ingot_header_is(const char *header, const char *name, const char *base);

/* Finds the column. A row of units below its header moves the source's `first_row`. */
ingot_status ingot_labelled_column_find(ingot_source *source, const ingot_options *options,
                                        const ingot_field *field, ingot_labelled_column *column,
                                        ingot_error *error);

/* Settles the unit, once all columns are found. */
ingot_status ingot_labelled_column_choose_unit(const ingot_source *source,
                                               const ingot_options *options,
                                               ingot_labelled_column *column, ingot_error *error);

/* Empty where the cell says that there is no value, as "n.d." does. */
const char *ingot_labelled_column_text(const ingot_labelled_column *column, size_t row);

/* The value of a cell that is not empty. `stated` says whether the row gives its own unit. */
ingot_status ingot_labelled_column_read(const ingot_labelled_column *column, size_t row,
                                        double *value, bool *stated, ingot_error *error);
