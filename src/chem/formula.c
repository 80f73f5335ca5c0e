#include "chem/formula.h"

#include "base/number.h"
#include "base/text.h"
#include "chem/elements.h"
#include "chem/formula_parts.h"

#include <math.h>
#include <string.h>

const char *ingot_units_name(ingot_units units) {
  return units == INGOT_WEIGHT_PERCENT ? "wt.%" : units == INGOT_ATOMIC_PERCENT ? "at.%" : "molar";
}

/* The margin lets in 0.33 + 0.33 + 0.33 however it rounds. */
bool ingot_amounts_total(double total, double target) {
  return fabs(total - target) <= (0.01 + 1e-12) * target;
}

double ingot_amounts_misfit(double total) {
  return fmin(fabs(total - 1), fabs(total / 100 - 1));
}

ingot_status ingot_formula_check_percentages(double total, bool has_balance, ingot_error *error) {
  INGOT_REQUIRE(!has_balance || total < 100 - 1e-12, INGOT_BAD_INPUT,
                "the percentages total %g, which leaves nothing for the balance", total);
  INGOT_REQUIRE(has_balance || ingot_amounts_total(total, 100), INGOT_BAD_INPUT,
                "the percentages total %g, not 100, and no element is the balance", total);
  return INGOT_OK;
}

static ingot_status read_name(const char *text, ingot_units units, ingot_composition *alloy,
                              ingot_error *error) {
  ingot_clean_name name;
  ingot_tokens tokens;
  INGOT_TRY(ingot_formula_clean(text, units, &name, error));
  INGOT_TRY(ingot_formula_tokenise(name.text, &tokens, error));
  alloy->element_count = 0;
  if (tokens.separated || tokens.has_balance) {
    INGOT_TRY(ingot_formula_add_list(&tokens, name.units, alloy, error));
  } else {
    INGOT_TRY(ingot_formula_check_words(&tokens, name.units, error));
    INGOT_TRY(ingot_formula_add_groups(&tokens, name.units, alloy, error));
  }
  return name.units == INGOT_WEIGHT_PERCENT ? ingot_composition_normalise_masses(alloy, error)
                                            : ingot_composition_normalise(alloy, error);
}

ingot_status ingot_formula_read(const char *text, ingot_units units, ingot_composition *alloy,
                                ingot_error *error) {
  const ingot_status status = read_name(text, units, alloy, error);
  if (status == INGOT_OK) return status;
  enum { MOST_QUOTED = 80 };
  const size_t quoted = ingot_text_fitting(text, MOST_QUOTED);
  ingot_error_locate(error, "'%.*s%s'", (int)quoted, text, text[quoted] ? "..." : "");
  return status;
}

/* With an amount after every symbol, no two symbols can merge and no amount is suspect. */
size_t ingot_formula_write(int element_count, const int *elements, const double *fractions,
                           char name[INGOT_NAME_MAX_LENGTH + 1]) {
  size_t length = 0;
  size_t after_symbol = 0;
  int written = 0;
  for (int i = 0; i < element_count && written < INGOT_ALLOY_MAX_ELEMENTS; i++) {
    if (!(fractions[i] > 0)) continue;
    const char *symbol = ingot_element_symbol(elements[i]);
    memcpy(name + length, symbol, 2);
    after_symbol = length + 1 + (symbol[1] != '\0');
    length = after_symbol + ingot_number_write(100 * fractions[i], 9, name + after_symbol);
    written++;
  }
  if (written == 1) length = after_symbol;
  name[length] = '\0';
  return length;
}
