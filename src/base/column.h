/* Finding columns by what they mean. Where a table joins several methods' columns, some names have
 * a qualifier in front, as in screen.fcc; a column's relatives then have the same. */
#pragma once

#include <ingot/column.h>
#include <stdbool.h>
#include <stddef.h>

/* INGOT_ROLE_NONE for a name that is no role's. */
ingot_column_role ingot_column_role_named(const char *name);

/* The name without its qualifier. */
const char *ingot_column_plain_name(const ingot_column *column);

/* The label, or else the name. */
static inline const char *ingot_column_title(const ingot_column *column) {
  return column->label ? column->label : column->name;
}

/* The significant digits with which a column's numbers are written to a file. */
static inline int ingot_column_digits(const ingot_column *column) {
  return column->type == INGOT_PRECISE ? 15 : 9;
}

/* The first column with that role, or -1. */
int ingot_columns_find_role(const ingot_column *columns, size_t count, ingot_column_role role);

/* The column with that role that belongs to `owner`, or -1: an end of its own interval, or else one
 * that the same use of its method gave, such as the flag of its domain. */
int ingot_columns_find_relative(const ingot_column *columns, size_t count,
                                const ingot_column *owner, ingot_column_role role);

/* The column of that plain name that the same use of the owner's method gave, or -1. */
int ingot_columns_find_sibling(const ingot_column *columns, size_t count, const ingot_column *owner,
                               const char *name);

/* Whether a description's name, in which El stands for any element, covers `name` in any case. */
bool ingot_column_pattern_matches(const char *pattern, const char *name);

/* The unit as people are shown it: empty for a pure number, and for text. */
const char *ingot_column_shown_unit(const ingot_column *column);
