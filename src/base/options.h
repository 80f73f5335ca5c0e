/* Reading options. Once they are resolved against their declarations, which hold their types,
 * limits and defaults, the getters at the end give checked values. */
#pragma once

#include "base/arena.h"

#include <ingot/options.h>
#include <stdbool.h>
#include <stdint.h>

/* The highest limit of a whole number: up to it, a double holds every one. */
#define INGOT_OPTION_LARGEST_WHOLE 9007199254740991.

/* NULL if `table`, which may be NULL, has none of that name. */
const ingot_option *ingot_option_find(const ingot_option *table, const char *name);

/* Whether the value is, or may be, the path of a file. */
bool ingot_option_takes_file(const ingot_option *option);

/* The same in several tables, ended by NULL. */
const ingot_option *ingot_options_declaration(const ingot_option *const *tables, const char *name);

/* Refuses an option that none of `tables` (ended by NULL) declares, or that repeats and may not. */
ingot_status ingot_options_check(const ingot_options *options, const ingot_option *const *tables,
                                 ingot_error *error);

/* How often the user gave an option; a default does not count. */
size_t ingot_options_count(const ingot_options *options, const char *name);
bool ingot_options_has(const ingot_options *options, const char *name);

/* The value of an option's first or n-th use, or its default; NULL if there is none. */
const char *ingot_options_text(const ingot_options *options, const char *name);
const char *ingot_options_nth(const ingot_options *options, const char *name, size_t n);

/* A copy without the option `except`, which may be NULL. Destroy it also when this fails. */
ingot_status ingot_options_copy(const ingot_options *options, const char *except,
                                ingot_options **copy, ingot_error *error);

/* The options as a shell would take them back, each with a space in front. */
ingot_status ingot_options_spell(const ingot_options *options, ingot_arena *arena,
                                 const char **text, ingot_error *error);

/* Copies the named options of `given`, with those that `table` declares checked, read and given
 * their defaults. Destroy the copy also when this fails. */
ingot_status ingot_options_resolve(const ingot_options *given, const ingot_option *table,
                                   ingot_options **resolved, ingot_error *error);

/* Declares `name` as those resolved options until its scope ends, or returns with the error. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define INGOT_RESOLVE(name, given, table)                                                          \
  INGOT_SCOPED(ingot_options_destroy) ingot_options *name = NULL;                                  \
  INGOT_TRY(ingot_options_resolve(given, table, &(name), error))
// NOLINTEND(bugprone-macro-parentheses)

/* Of resolved options: the values of one that holds numbers, in its unit, or a choice's place
 * among the words. There are none without a default, and for @COLUMN. */
const double *ingot_options_values(const ingot_options *options, const char *name, size_t *count);

/* The first of those, or NaN. */
double ingot_options_value(const ingot_options *options, const char *name);

/* The first, or `usual`: for a default that depends on other input. */
double ingot_options_value_or(const ingot_options *options, const char *name, double usual);

/* The first as a whole number or a choice, or -1. */
int ingot_options_whole(const ingot_options *options, const char *name);

/* Of the choice "on|off". */
static inline bool ingot_options_is_on(const ingot_options *options, const char *name) {
  return ingot_options_whole(options, name) == 0;
}

/* Of resolved options: one spelling for all that mean the same; NULL if the option has no value. */
const char *ingot_options_canonical(const ingot_options *options, const char *name);
