/* Choosing rows by --where (docs/guide/command-line.md).
 *
 * An alloy may have a row for each of several temperatures or loads. Conditions on what tells its
 * rows apart pick among them. Every other condition is a requirement, which must hold in all the
 * picked rows of an alloy and variant, unless --rows is `any`. */
#pragma once

#include "base/condition.h"
#include "io/result.h"
#include "run/derived.h"

/* where and rows. */
extern const ingot_option ingot_where_options[];

typedef struct {
  ingot_condition condition;
  size_t column;   /* in `layout` */
  bool picks;      /* and so judges each row alone */
  bool is_implied; /* and not the user's */
} ingot_where_test;

typedef struct {
  ingot_arena arena;

  /* The given columns, with the derived ones that were named: before a last column that is the
   * status, and otherwise at the end. */
  ingot_table layout;
  size_t first_derived, derived_count;
  ingot_buffer derived_places; /* of size_t: in derived.rows */
  ingot_buffer derived_rows;   /* of size_t: those of derived.rows that passed */
  ingot_derived derived;

  size_t test_count;
  ingot_where_test *tests;
  bool over_series;       /* some requirement must hold in several rows */
  uint64_t outvoted_rows; /* so far: that pass, but whose alloy fails in another row */

  ingot_buffer passed; /* of size_t: rows of the table last judged */
} ingot_where;

/* Borrows the options. `derived` may be NULL. Free it also when this fails. */
ingot_status ingot_where_create(const ingot_options *options, const ingot_table *given,
                                const ingot_method *derived, ingot_where *self, ingot_error *error);
void ingot_where_free(ingot_where *self);

/* The column of `layout` that a user named, which is added if it is a derived one. That moves the
 * status. */
ingot_status ingot_where_column(ingot_where *self, const char *name, size_t *column,
                                ingot_error *error);

/* Adds the requirement that a column of text is exactly `text`, which it borrows. */
void ingot_where_require_text(ingot_where *self, size_t column, const char *text);

/* Appends to `columns`, as size_t, those of `layout` that --columns names; none without it. */
ingot_status ingot_where_list_columns(ingot_where *self, const ingot_options *options,
                                      ingot_buffer *columns, ingot_error *error);

/* Keeps of `*count` listed rows of a table with the columns x_El those that pass the conditions on
 * derived columns. */
ingot_status ingot_where_test_derived(ingot_where *self, const ingot_table *rows, size_t *listed,
                                      size_t *count, ingot_error *error);

/* Appends those of the rows from `first` to before `end` that pass to `kept`, which has the columns
 * of `layout`, and lists them in `passed`. `rows` has the given columns, and whole alloys. */
ingot_status ingot_where_apply(ingot_where *self, const ingot_table *rows, size_t first, size_t end,
                               ingot_table *kept, ingot_error *error);

static inline size_t ingot_where_passed(const ingot_where *self, size_t n) {
  return ((const size_t *)self->passed.data)[n];
}

/* Rows with the given columns, too many to hold. `read` replaces those of `rows`. */
typedef struct {
  uint64_t count;
  ingot_status (*read)(const void *context, uint64_t first, size_t count, ingot_table *rows,
                       ingot_error *error);
  const void *context;
} ingot_row_source;

ingot_row_source ingot_row_source_of(const ingot_result *result);

/* ingot_where_apply to `count` rows from `first` on, with as many around them as complete their
 * alloys. `passed` counts from `first`. */
ingot_status ingot_where_scan(ingot_where *self, const ingot_row_source *source, uint64_t first,
                              size_t count, ingot_table *kept, ingot_error *error);

/* Notes what decides which rows pass, if there is any condition. */
ingot_status ingot_where_describe(const ingot_where *self, ingot_notes *notes, ingot_error *error);
