/* Temperatures and forces as people write them: 600C, 873 K, 500gf, HV0.5. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A number x in this unit is scale x + offset in the base unit, "K" or "N". */
typedef struct {
  const char *base, *symbol;
  double scale, offset;
} ingot_unit;

static inline double ingot_unit_to_base(const ingot_unit *unit, double number) {
  return unit ? unit->scale * number + unit->offset : number;
}

/* The unit that `length` bytes spell in any letter case, or NULL. */
const ingot_unit *ingot_unit_find(const char *base, const char *word, size_t length);

/* The unit that ends a column's heading, as in "T (°C)" or load_gf; NULL if there is none. */
const ingot_unit *ingot_unit_of_heading(const char *base, const char *heading);

/* Reads a number and its unit, which is NULL for a bare number. `base` may be any unit, or NULL;
 * the number can then be followed only by that. */
bool ingot_amount_read(const char *text, const char *base, double *number, const ingot_unit **unit);

/* A column's unit as it is printed in a picture or on a page, such as Å³; "" for "1" and NULL. */
const char *ingot_unit_in_print(const char *unit);
