/* A row of a table with one column for each element. */
#include "base/text.h"
#include "chem/elements.h"
#include "space/source_parts.h"

#include <math.h>
#include <string.h>
#include <strings.h>

ingot_amount_kind ingot_element_cell_read(const char *text, double *amount) {
  static const char *const nothing[] = {"", "-", "\xE2\x80\x93", "\xE2\x80\x94", NULL};
  static const char *const balance[] = {"bal", "bal.", "balance", "rem", "rem.", "rest", NULL};
  char number[64] = "";
  const size_t length = strcspn(text, " %");
  const bool percent = strcmp(text + length + (text[length] == ' '), "%") == 0;
  if (percent && length < sizeof number) text = memcpy(number, text, length);
  if (ingot_sheet_decimal(text, amount) && *amount >= 0) return INGOT_AMOUNT_GIVEN;
  *amount = 0;
  if (ingot_text_place(text, nothing) >= 0) return INGOT_AMOUNT_GIVEN;
  return ingot_text_place(text, balance) >= 0 ? INGOT_AMOUNT_BALANCE : INGOT_AMOUNT_UNREADABLE;
}

bool ingot_element_has_homonym(int element) {
  static const char *const homonyms[] = {"Tm", "Tc", "Tl", "Er", "Pa", "Ra", "At", NULL};
  const char *symbol = ingot_element_symbol(element);
  return !symbol[1] || ingot_text_place(symbol, homonyms) >= 0;
}

static double last_digit_of(const char *text) {
  const char *mark = strpbrk(text, ".,");
  double place = 1;
  for (size_t i = mark ? strspn(mark + 1, "0123456789") : 0; i > 0; i--) place /= 10;
  return place;
}

ingot_status ingot_element_row_read(const ingot_source *source, size_t row, ingot_units units,
                                    ingot_element_row *cells, ingot_error *error) {
  *cells = (ingot_element_row){.last_digit = 1};
  const ingot_header *balance = NULL;
  for (int i = 0; i < source->element_count; i++) {
    const ingot_header *header = &source->headers[source->element_columns[i]];
    const char *text = ingot_sheet_text(&source->sheet, row, source->element_columns[i]);
    const ingot_amount_kind kind = ingot_element_cell_read(text, &cells->amounts[header->element]);
    INGOT_REQUIRE(kind != INGOT_AMOUNT_UNREADABLE, INGOT_BAD_INPUT, "'%s' is not an amount of %s",
                  strlen(text) < 60 ? text : "...", ingot_element_symbol(header->element));
    INGOT_REQUIRE(kind != INGOT_AMOUNT_BALANCE || !balance, INGOT_BAD_INPUT,
                  "only one element can be the balance");
    if (kind == INGOT_AMOUNT_BALANCE) balance = header;
    cells->total += cells->amounts[header->element];
    cells->last_digit = fmin(cells->last_digit, last_digit_of(text));
  }
  if (!balance) return INGOT_OK;
  INGOT_REQUIRE(units == INGOT_ATOMIC_PERCENT || units == INGOT_WEIGHT_PERCENT, INGOT_BAD_INPUT,
                "percentages with a balance need a unit; give --units at or --units wt");
  const double whole = balance->fraction && !source->percent ? 1 : 100;
  INGOT_REQUIRE(cells->total < whole, INGOT_BAD_INPUT,
                "the elements total %g, which leaves nothing for the balance", cells->total);
  cells->amounts[balance->element] = whole - cells->total;
  cells->total = whole;
  return INGOT_OK;
}

static ingot_status check_total(const ingot_source *source, ingot_units units, double total,
                                ingot_error *error) {
  if (units == INGOT_MOLAR || ingot_amounts_total(total, 100)) return INGOT_OK;
  INGOT_REQUIRE(!source->percent, INGOT_BAD_INPUT, "the percentages total %g, not 100", total);
  INGOT_REQUIRE(ingot_amounts_total(total, 1), INGOT_BAD_INPUT,
                "the elements total %g, neither 1 nor 100%s", total,
                units ? "" : "; for molar ratios give --units molar");
  return INGOT_OK;
}

ingot_status ingot_element_row_alloy(const ingot_source *source, const ingot_element_row *cells,
                                     ingot_units units, ingot_composition *alloy,
                                     ingot_error *error) {
  INGOT_TRY(check_total(source, units, cells->total, error));
  alloy->element_count = 0;
  for (int i = 0; i < source->element_count; i++) {
    const int element = source->headers[source->element_columns[i]].element;
    INGOT_TRY(ingot_composition_add(alloy, element, cells->amounts[element], error));
  }
  return units == INGOT_WEIGHT_PERCENT ? ingot_composition_normalise_masses(alloy, error)
                                       : ingot_composition_normalise(alloy, error);
}
