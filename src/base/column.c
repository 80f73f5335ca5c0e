#include "base/column.h"

#include <ctype.h>
#include <string.h>

static const char *const role_names[INGOT_ROLE_COUNT] = {
    "none",        "composition", "carried", "status", "condition", "series", "variant", "rank",
    "phase_share", "probability", "low",     "high",   "domain",    "phases", "note",    "detail"};

const char *ingot_column_role_name(ingot_column_role role) {
  return role_names[role];
}

ingot_column_role ingot_column_role_named(const char *name) {
  for (ingot_column_role role = 0; role < INGOT_ROLE_COUNT; role++)
    if (strcmp(role_names[role], name) == 0) return role;
  return INGOT_ROLE_NONE;
}

const char *ingot_column_plain_name(const ingot_column *column) {
  const char *dot = strrchr(column->name, '.');
  return dot ? dot + 1 : column->name;
}

const char *ingot_column_shown_unit(const ingot_column *column) {
  return column->unit && strcmp(column->unit, "1") != 0 ? column->unit : "";
}

int ingot_columns_find_role(const ingot_column *columns, size_t count, ingot_column_role role) {
  for (size_t i = 0; i < count; i++)
    if (columns[i].role == role) return (int)i;
  return -1;
}

static bool have_one_qualifier(const ingot_column *one, const ingot_column *other) {
  const ptrdiff_t length = ingot_column_plain_name(one) - one->name;
  return length == ingot_column_plain_name(other) - other->name &&
         strncmp(one->name, other->name, (size_t)length) == 0;
}

static bool have_one_method(const ingot_column *one, const ingot_column *other) {
  return one->method && other->method && strcmp(one->method, other->method) == 0;
}

/* A method that was used twice has a qualifier on all columns of the first use. One that was used
 * once may have it on only those that another method has too. Columns that no method gave, such as
 * a search's own, belong to all. */
static int find_kin(const ingot_column *columns, size_t count, const ingot_column *owner,
                    const char *name, ingot_column_role role) {
  int best = -1;
  int best_kinship = 0;
  for (size_t i = 0; i < count; i++) {
    const ingot_column *column = &columns[i];
    if (name ? strcmp(ingot_column_plain_name(column), name) != 0 : column->role != role) continue;
    const bool same_method = have_one_method(column, owner);
    if (!same_method && column->method) continue;
    const int kinship = 2 * same_method + have_one_qualifier(column, owner);
    if (kinship <= best_kinship) continue;
    best = (int)i;
    best_kinship = kinship;
  }
  return best;
}

int ingot_columns_find_sibling(const ingot_column *columns, size_t count, const ingot_column *owner,
                               const char *name) {
  return find_kin(columns, count, owner, name, INGOT_ROLE_NONE);
}

int ingot_columns_find_relative(const ingot_column *columns, size_t count,
                                const ingot_column *owner, ingot_column_role role) {
  if (role != INGOT_ROLE_LOW && role != INGOT_ROLE_HIGH)
    return find_kin(columns, count, owner, NULL, role);
  for (size_t i = 0; i < count; i++)
    if (columns[i].role == role && columns[i].of && have_one_qualifier(&columns[i], owner) &&
        strcmp(columns[i].of, ingot_column_plain_name(owner)) == 0)
      return (int)i;
  return -1;
}

bool ingot_column_pattern_matches(const char *pattern, const char *name) {
  for (bool after_underscore = false; *pattern;) {
    if (after_underscore && strncmp(pattern, "El", 2) == 0 && !isalpha((unsigned char)pattern[2])) {
      const size_t letters = strcspn(name, "_");
      if (letters < 1 || letters > 2) return false;
      pattern += 2;
      name += letters;
    } else {
      after_underscore = *pattern == '_';
      if (tolower((unsigned char)*pattern++) != tolower((unsigned char)*name++)) return false;
    }
  }
  return !*name;
}
