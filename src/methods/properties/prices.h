/* What the pure elements cost, and how concentrated their supply is (docs/guide/properties.md). */
#pragma once

#include "base/buffer.h"
#include "chem/composition.h"

#include <stdbool.h>

/* By atomic number; NaN where there is no value. */
typedef struct {
  double prices[INGOT_ELEMENT_COUNT]; /* US dollars a kilogram */

  /* The Herfindahl-Hirschman index of production: the sum of the squares of the countries'
   * percentages, so 10,000 if one country makes all. */
  double concentrations[INGOT_ELEMENT_COUNT];

  bool replaced[INGOT_ELEMENT_COUNT]; /* the price is the user's */
} ingot_prices;

/* Where the built-in prices come from, and when. */
extern const char ingot_prices_source[];

ingot_prices ingot_prices_built_in(void);

/* Replaces the values of the elements that a table lists. Messages give the line. */
ingot_status ingot_prices_read(const ingot_buffer *bytes, ingot_prices *prices, ingot_error *error);
