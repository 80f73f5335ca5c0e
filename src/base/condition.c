#include "base/condition.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const char *ingot_comparison_sign(ingot_comparison comparison) {
  static const char *const signs[] = {"<", "<=", "=", "!=", ">=", ">"};
  return signs[comparison];
}

static ingot_status copy_trimmed(const char *start, const char *end, ingot_arena *arena,
                                 const char **copy, ingot_error *error) {
  while (start < end && *start == ' ') start++;
  while (end > start && end[-1] == ' ') end--;
  if (end - start >= 2 && strchr("'\"", *start) && end[-1] == *start) {
    start++;
    end--;
  }
  return ingot_arena_print(arena, copy, error, "%.*s", (int)(end - start), start);
}

ingot_status ingot_condition_read(const char *text, ingot_arena *arena, ingot_condition *condition,
                                  ingot_error *error) {
  static const struct {
    const char *sign;
    ingot_comparison comparison;
  } signs[] = {{"<", INGOT_LESS},   {"<=", INGOT_AT_MOST}, {"=", INGOT_EQUAL},
               {"==", INGOT_EQUAL}, {"!=", INGOT_UNEQUAL}, {">=", INGOT_AT_LEAST},
               {">", INGOT_GREATER}};
  const char *sign = text + strcspn(text, "<>=!");
  const char *value = sign + strspn(sign, "<>=!");
  const size_t length = (size_t)(value - sign);
  size_t i = 0;
  while (i < INGOT_COUNT(signs) &&
         (strlen(signs[i].sign) != length || strncmp(signs[i].sign, sign, length) != 0))
    i++;
  INGOT_REQUIRE(i < INGOT_COUNT(signs) && sign > text && !strpbrk(value, "<>="), INGOT_BAD_INPUT,
                "'%s' is not one condition like 'hv>500' (with <, <=, =, !=, >= or >)", text);
  condition->comparison = signs[i].comparison;
  INGOT_TRY(copy_trimmed(text, sign, arena, &condition->column, error));
  INGOT_TRY(copy_trimmed(value, value + strlen(value), arena, &condition->text, error));
  static const char *const base_units[] = {"K", "N"};
  for (size_t k = 0; k < INGOT_COUNT(base_units); k++) {
    if (!ingot_amount_read(condition->text, base_units[k], &condition->number, &condition->unit))
      continue;
    condition->number = ingot_unit_to_base(condition->unit, condition->number);
    return INGOT_OK;
  }
  condition->unit = NULL;
  condition->number = NAN;
  INGOT_REQUIRE(condition->comparison == INGOT_EQUAL || condition->comparison == INGOT_UNEQUAL,
                INGOT_BAD_INPUT, "'%s': '%s' is not a number", text, condition->text);
  return INGOT_OK;
}

/* A difference of 60 degrees Celsius is 60 K, so only a row's own condition is converted. */
static ingot_status check_unit(const ingot_condition *condition, const ingot_column *column,
                               ingot_error *error) {
  const ingot_unit *unit = condition->unit;
  if (!unit || column->type == INGOT_TEXT) return INGOT_OK;
  INGOT_REQUIRE(strcmp(column->unit, unit->base) == 0, INGOT_BAD_INPUT,
                "'%s' holds numbers, and '%s' is not one", column->name, condition->text);
  INGOT_REQUIRE(unit->offset == 0 || column->role == INGOT_ROLE_CONDITION ||
                    column->role == INGOT_ROLE_SERIES,
                INGOT_BAD_INPUT,
                "'%s' is in %s: write %.9g for the temperature %s, or %.9g for a difference",
                column->name, unit->base, condition->number, condition->text,
                condition->number - unit->offset);
  return INGOT_OK;
}

ingot_status ingot_condition_check(const ingot_condition *condition, const ingot_column *column,
                                   ingot_error *error) {
  const double number = condition->number;
  INGOT_REQUIRE(column->type == INGOT_TEXT || !isnan(number), INGOT_BAD_INPUT,
                "'%s' holds numbers, and '%s' is not one", condition->column, condition->text);
  INGOT_TRY(check_unit(condition, column, error));
  if (!(number > 1)) return INGOT_OK;
  INGOT_REQUIRE(column->role != INGOT_ROLE_COMPOSITION, INGOT_BAD_INPUT,
                "'%s' is a fraction from 0 to 1; for %g at.%% write %g", column->name, number,
                number / 100);

  /* sigma<5, meant in per cent, would let every alloy pass. */
  const bool is_share =
      column->role == INGOT_ROLE_PHASE_SHARE || column->role == INGOT_ROLE_PROBABILITY;
  const bool is_floor =
      condition->comparison == INGOT_GREATER || condition->comparison == INGOT_AT_LEAST;
  INGOT_REQUIRE(!is_share || is_floor, INGOT_BAD_INPUT,
                "'%s' is a fraction from 0 to 1; for %g%% write %g", column->name, number,
                number / 100);
  return INGOT_OK;
}

bool ingot_condition_holds_for(const ingot_condition *condition, double value) {
  if (isnan(value)) return false;
  /* A fraction printed as 0.3 must not pass >0.3 on its last bit. */
  const bool equal = fabs(value - condition->number) <= 5e-10 * fabs(condition->number);
  switch (condition->comparison) {
  case INGOT_LESS:
    return !equal && value < condition->number;
  case INGOT_AT_MOST:
    return equal || value < condition->number;
  case INGOT_EQUAL:
    return equal;
  case INGOT_UNEQUAL:
    return !equal;
  case INGOT_AT_LEAST:
    return equal || value > condition->number;
  default:
    return !equal && value > condition->number;
  }
}

bool ingot_condition_holds(const ingot_condition *condition, const ingot_table *table,
                           size_t column, size_t row) {
  if (table->columns[column].type != INGOT_TEXT)
    return ingot_condition_holds_for(condition, ingot_table_numbers(table, column)[row]);
  const char *cell = ingot_table_text(table, column, row);
  double value;
  if (!isnan(condition->number) && !condition->unit && ingot_text_number(cell, &value))
    return ingot_condition_holds_for(condition, value);
  const bool equal = strcasecmp(cell, condition->text) == 0;
  return condition->comparison == (equal ? INGOT_EQUAL : INGOT_UNEQUAL);
}

size_t ingot_condition_narrow(const ingot_condition *condition, const ingot_table *table,
                              size_t column, size_t *rows, size_t count) {
  size_t kept = 0;
  const bool is_text = table->columns[column].type == INGOT_TEXT;
  const double *values = is_text ? NULL : ingot_table_numbers(table, column);
  for (size_t i = 0; i < count; i++) {
    const size_t row = rows[i];
    rows[kept] = row;
    kept += values ? ingot_condition_holds_for(condition, values[row])
                   : ingot_condition_holds(condition, table, column, row);
  }
  return kept;
}
