/* Reading and writing alloy names (docs/guide/alloys.md). */
#pragma once

#include "chem/composition.h"

#include <stdbool.h>

enum {
  INGOT_NAME_MAX_LENGTH = 1000, /* bytes; every name that ingot writes fits */
  INGOT_NAME_MAX_DEPTH = 8      /* of brackets */
};

/* What the numbers in a name mean, where the user has said so. */
typedef enum {
  INGOT_UNITS_UNSTATED,
  INGOT_MOLAR,
  INGOT_ATOMIC_PERCENT,
  INGOT_WEIGHT_PERCENT
} ingot_units;

/* The elements come in the order of their first mention. A refusal is INGOT_BAD_INPUT and quotes
 * the text. */
ingot_status ingot_formula_read(const char *text, ingot_units units, ingot_composition *alloy,
                                ingot_error *error);

/* Writes a name in at.% to 9 significant digits, such as Al12.5Co87.5, and returns its length. It
 * reads back with no units stated. Zero fractions are left out; at most INGOT_ALLOY_MAX_ELEMENTS
 * may remain. */
size_t ingot_formula_write(int element_count, const int *elements, const double *fractions,
                           char name[INGOT_NAME_MAX_LENGTH + 1]);

/* "molar", "at.%" or "wt.%". */
const char *ingot_units_name(ingot_units units);

/* The length of the unit that `text` begins with, such as "wt.%" or "mass %"; 0 if there is none.
 */
size_t ingot_units_scan(const char *text, ingot_units *units);

/* Whether amounts that add up to `total` count as totalling `target`: within 1%. */
bool ingot_amounts_total(double total, double target);
