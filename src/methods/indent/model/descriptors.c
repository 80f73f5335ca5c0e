#include "methods/indent/model/descriptors.h"

#include "chem/elements.h"
#include "chem/oliynyk.h"

#include <math.h>
#include <stdio.h>

enum { MEAN, PLAIN_MEAN, RANGE, DEVIATION, MAXIMUM, STATISTICS };
enum { ATOMIC_NUMBER, ATOMIC_WEIGHT, FIRST_TABULATED, PROPERTIES = 12 };
_Static_assert(STATISTICS *PROPERTIES == INGOT_INDENT_DESCRIPTORS, "one of each pair");

static const ingot_oliynyk_property tabulated[PROPERTIES - FIRST_TABULATED] = {
    INGOT_OLIYNYK_PAULING_NEGATIVITY, INGOT_OLIYNYK_ATOMIC_RADIUS,    INGOT_OLIYNYK_S_ELECTRONS,
    INGOT_OLIYNYK_P_ELECTRONS,        INGOT_OLIYNYK_PERIOD,           INGOT_OLIYNYK_GROUP,
    INGOT_OLIYNYK_D_ELECTRONS,        INGOT_OLIYNYK_MENDELEEV_NUMBER, INGOT_OLIYNYK_COVALENT_RADIUS,
    INGOT_OLIYNYK_COHESIVE_ENERGY};

/* Below this fraction an element counts as present only in proportion. Otherwise a trace would
 * move the unweighted statistics, and so the hardness, by a step. */
static const double fully_present = .001;

ingot_indent_label ingot_indent_descriptor_label(int descriptor) {
  static const char *const statistics[] = {"mean", "plain_mean", "range", "deviation", "max"};
  static const char *const in_words[] = {"mean", "plain mean", "range", "deviation", "maximum"};
  const int p = descriptor / STATISTICS;
  ingot_indent_label label = {.unit = p == ATOMIC_WEIGHT ? "g/mol" : "1"};
  const char *name = p == ATOMIC_WEIGHT ? "atomic_weight" : "atomic_number";
  const char *words = p == ATOMIC_WEIGHT ? "Atomic weight" : "Atomic number";
  if (p >= FIRST_TABULATED) {
    words = ingot_oliynyk_label(tabulated[p - FIRST_TABULATED]);
    name = ingot_oliynyk_name(tabulated[p - FIRST_TABULATED]);
    label.unit = ingot_oliynyk_unit(tabulated[p - FIRST_TABULATED]);
  }
  snprintf(label.name, sizeof label.name, "%s_%s", name, statistics[descriptor % STATISTICS]);
  snprintf(label.words, sizeof label.words, "%s, %s", words, in_words[descriptor % STATISTICS]);
  return label;
}

static double property_of(int z, int p) {
  if (p == ATOMIC_NUMBER) return z;
  if (p == ATOMIC_WEIGHT) return ingot_element_property(z, INGOT_ATOMIC_WEIGHT);
  return ingot_oliynyk(z, tabulated[p - FIRST_TABULATED]);
}

static void summarise(int count, const double *fractions, const double *values, double *out) {
  double mean = 0;
  double presence = 0;
  double plain = 0;
  double square = 0;
  double above = 0;
  double below = 0;
  for (int e = 0; e < count; e++) mean += fractions[e] * values[e];
  for (int e = 0; e < count; e++) {
    const double weight = fmin(1, fractions[e] / fully_present);
    const double offset = values[e] - mean;
    presence += weight;
    plain += weight * values[e];
    square += fractions[e] * offset * offset;
    above = fmax(above, weight * offset);
    below = fmin(below, weight * offset);
  }
  out[MEAN] = mean;
  out[PLAIN_MEAN] = plain / presence;
  out[RANGE] = above - below;
  out[DEVIATION] = sqrt(square);
  out[MAXIMUM] = mean + above;
}

ingot_status ingot_indent_describe(const ingot_batch *batch, size_t row,
                                   double values[INGOT_INDENT_DESCRIPTORS], ingot_error *error) {
  const double *all = batch->fractions + row * (size_t)batch->element_count;
  double fractions[INGOT_ELEMENT_COUNT], properties[PROPERTIES][INGOT_ELEMENT_COUNT];
  int count = 0;
  for (int e = 0; e < batch->element_count; e++) {
    if (all[e] == 0) continue;
    for (int p = 0; p < PROPERTIES; p++) {
      properties[p][count] = property_of(batch->elements[e], p);
      INGOT_REQUIRE(!isnan(properties[p][count]), INGOT_BAD_INPUT,
                    "the load model's descriptors have no data for %s",
                    ingot_element_symbol(batch->elements[e]));
    }
    fractions[count++] = all[e];
  }
  for (int p = 0; p < PROPERTIES; p++)
    summarise(count, fractions, properties[p], values + p * STATISTICS);
  return INGOT_OK;
}
