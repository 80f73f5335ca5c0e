/* The labelled table: alloys and what was measured on them, from tables as laboratories keep them
 * (docs/guide/training.md). A trainer lists its fields, and gets an array of values for each.
 *
 * A fault of a whole table, such as a column that cannot be found, refuses it. A fault of one row
 * leaves that row out, with a remark that gives its line and the cause. */
#pragma once

#include "base/buffer.h"
#include "base/options.h"
#include "chem/composition.h"

#include <mpi.h>

/* A value in this unit is `factor` * value + `offset` in the first unit of its list. */
typedef struct {
  const char *name;
  const char *words; /* that state it, in lower case, with | between them */
  double factor;     /* 0 for a scale that cannot be converted */
  double offset;
} ingot_field_unit;

typedef enum {
  INGOT_FIELD_NUMBER,
  INGOT_FIELD_FLAG, /* 1 or 0; also yes or no, true or false */
  INGOT_FIELD_TEXT
} ingot_field_kind;

typedef struct {
  const char *what; /* for messages: "hardness" */
  ingot_field_kind kind;

  /* The column is the one that `option` names, else the first of `names`, else the only one whose
   * header mentions one of `signs` and none of `excluded`. The lists are in lower case, with |
   * between their items. Each may be NULL. */
  const char *option, *names, *signs, *excluded;
  bool optional; /* a table may lack the column, and a row the value: it is then NaN or "" */

  /* NULL for a pure number; else a list that ends with a zeroed entry. A cell, a column of units, a
   * row of units, the header or the option `unit_option` may state one; of two in one header, the
   * later in the list counts. */
  const ingot_field_unit *units;
  const char *base; /* in place of `units`: "K" or "N", with the units of base/amount.h */
  const char *unit_option;

  /* Where a column's median lies in the first unit. A column whose unit nothing states is read in
   * that unit if its median lies here. Without `typical` each cell must state its own. */
  struct {
    double least, most;
    double least_unstated; /* if above `least`: for a header that names no unit at all */
  } typical;

  double divisor;     /* from the first unit to that of the values; 0 for 1 */
  const char *unit;   /* of the values, for messages; NULL for the first unit */
  double least, most; /* of the values; equal for no limits */

  /* Like alloys have like values. A value that is far from those of the nearest alloys, and looks
   * as if it were in another unit, is then left out. */
  bool smooth;
} ingot_field;

/* Fields that several trainers read; callers may adjust their copy. */
ingot_field ingot_field_hardness(void);    /* Vickers, in HV */
ingot_field ingot_field_temperature(void); /* in K; optional */
ingot_field ingot_field_route(void);       /* text; optional */

/* The options column, sheet, units and elements, which every labelled table obeys. */
extern const ingot_option ingot_labelled_options[];

enum { INGOT_LABELLED_MOST_FIELDS = 24 };

typedef struct {
  const char *option; /* that names the files */
  size_t field_count;
  const ingot_field *fields;
  size_t most_rows;
  bool skips_tables; /* passes over a table that lacks the first field, and leaves it out of
                        `sources` */
  bool compounds;    /* names such as Al7Cr, which an alloy leaves in doubt, count atoms */

  /* May be NULL. An error leaves the row out, with its message as the cause. It may change the
   * numbers, for instance to give a text field the number of its meaning. */
  ingot_status (*accept)(const void *context, const ingot_composition *alloy, double *numbers,
                         const char *const *texts, ingot_error *error);
  const void *context;
} ingot_labelled_request;

/* The usable rows of some tables. A zeroed one is empty. */
typedef struct {
  ingot_batch alloys; /* over the elements that occur, by atomic number */
  ingot_composition *compositions;
  const char **names; /* [row]: in at.%, with the elements in the order of the table */
  const char **files; /* [row]: the name of its file, without the folder */
  size_t *lines;
  double *numbers[INGOT_LABELLED_MOST_FIELDS];    /* [field][row] */
  const char **texts[INGOT_LABELLED_MOST_FIELDS]; /* [field][row]: the cells of text fields */
  ingot_buffer sources;                           /* a line for each file: SHA-256 and name */
  ingot_buffer remarks;                           /* lines for the user */
  ingot_arena arena;
} ingot_labelled;

/* Collective. Reads each file that the request's option names; there may be none. */
ingot_status ingot_labelled_read(MPI_Comm comm, const ingot_options *options,
                                 const ingot_labelled_request *request, ingot_labelled *labelled,
                                 ingot_error *error);
void ingot_labelled_free(ingot_labelled *labelled);

#define INGOT_LABELLED(name) INGOT_SCOPED(ingot_labelled_free) ingot_labelled name = {0}

/* Any compositions as one batch, over the elements that occur, by atomic number. */
ingot_status ingot_labelled_batch(size_t count, const ingot_composition *compositions,
                                  ingot_arena *arena, ingot_batch *batch, ingot_error *error);
