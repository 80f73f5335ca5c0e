#include "methods/phases/model/descriptors.h"

#include "base/units.h"
#include "chem/miedema.h"
#include "chem/oliynyk.h"

#include <math.h>
#include <stdio.h>

enum { PROPERTIES = INGOT_PHASES_PROPERTY_COUNT };

static const ingot_oliynyk_property properties[PROPERTIES] = {INGOT_OLIYNYK_ORBITAL_NUMBER,
                                                              INGOT_OLIYNYK_ATOMIC_RADIUS,
                                                              INGOT_OLIYNYK_MIRACLE_RADIUS,
                                                              INGOT_OLIYNYK_COVALENT_RADIUS,
                                                              INGOT_OLIYNYK_ZUNGER_RADIUS,
                                                              INGOT_OLIYNYK_IONIC_RADIUS,
                                                              INGOT_OLIYNYK_CRYSTAL_RADIUS,
                                                              INGOT_OLIYNYK_PAULING_NEGATIVITY,
                                                              INGOT_OLIYNYK_MARTYNOV_NEGATIVITY,
                                                              INGOT_OLIYNYK_GORDY_NEGATIVITY,
                                                              INGOT_OLIYNYK_MULLIKEN_NEGATIVITY,
                                                              INGOT_OLIYNYK_ALLRED_NEGATIVITY,
                                                              INGOT_OLIYNYK_METALLIC_VALENCE,
                                                              INGOT_OLIYNYK_VALENCE_ELECTRONS,
                                                              INGOT_OLIYNYK_GILMAN_VALENCE,
                                                              INGOT_OLIYNYK_S_ELECTRONS,
                                                              INGOT_OLIYNYK_P_HOLES,
                                                              INGOT_OLIYNYK_D_HOLES,
                                                              INGOT_OLIYNYK_OUTER_ELECTRONS,
                                                              INGOT_OLIYNYK_IONIZATION_ENERGY,
                                                              INGOT_OLIYNYK_POLARIZABILITY,
                                                              INGOT_OLIYNYK_MELTING_POINT,
                                                              INGOT_OLIYNYK_BOILING_POINT,
                                                              INGOT_OLIYNYK_DENSITY,
                                                              INGOT_OLIYNYK_SPECIFIC_HEAT,
                                                              INGOT_OLIYNYK_FUSION_HEAT,
                                                              INGOT_OLIYNYK_VAPORIZATION_HEAT,
                                                              INGOT_OLIYNYK_THERMAL_CONDUCTIVITY,
                                                              INGOT_OLIYNYK_ATOMIZATION_HEAT,
                                                              INGOT_OLIYNYK_COHESIVE_ENERGY};

static const struct {
  const char *name, *unit, *label;
} alloy_parameters[] = {{"delta", "1", "Size mismatch"},
                        {"S_id", "J/(mol K)", "Ideal entropy of mixing"},
                        {"H_mix", "kJ/mol", "Enthalpy of mixing"},
                        {"H_std", "kJ/mol", "Enthalpy of mixing, deviation"},
                        {"K_avg", "GPa", "Bulk modulus, mean"},
                        {"K_std", "GPa", "Bulk modulus, deviation"},
                        {"pauling_negativity_std", "1", "Pauling electronegativity, deviation"}};

enum { RADIUS, MODULUS, NEGATIVITY, SPREAD_COUNT };

typedef struct {
  int z;
  double values[PROPERTIES], inverses[PROPERTIES], spread[SPREAD_COUNT];
} element;

struct ingot_phases_plan {
  int count;
  element *elements;
  double *enthalpies; /* [element][element] */
};

ingot_phases_name ingot_phases_descriptor_name(int descriptor) {
  static const char *const endings[] = {"avg", "red", "dif"};
  ingot_phases_name name;
  if (descriptor < INGOT_PHASES_SIZE_DIFFERENCE)
    snprintf(name.text, sizeof name.text, "%s_%s",
             ingot_oliynyk_name(properties[descriptor % PROPERTIES]),
             endings[descriptor / PROPERTIES]);
  else
    snprintf(name.text, sizeof name.text, "%s",
             alloy_parameters[descriptor - INGOT_PHASES_SIZE_DIFFERENCE].name);
  return name;
}

ingot_phases_name ingot_phases_descriptor_label(int descriptor) {
  static const char *const statistics[] = {"mean", "harmonic mean", "difference"};
  ingot_phases_name label;
  if (descriptor < INGOT_PHASES_SIZE_DIFFERENCE)
    snprintf(label.text, sizeof label.text, "%s, %s",
             ingot_oliynyk_label(properties[descriptor % PROPERTIES]),
             statistics[descriptor / PROPERTIES]);
  else
    snprintf(label.text, sizeof label.text, "%s",
             alloy_parameters[descriptor - INGOT_PHASES_SIZE_DIFFERENCE].label);
  return label;
}

const char *ingot_phases_descriptor_unit(int descriptor) {
  return descriptor < INGOT_PHASES_SIZE_DIFFERENCE
             ? ingot_oliynyk_unit(properties[descriptor % PROPERTIES])
             : alloy_parameters[descriptor - INGOT_PHASES_SIZE_DIFFERENCE].unit;
}

ingot_status ingot_phases_plan_create(int element_count, const int *elements, ingot_arena *arena,
                                      const ingot_phases_plan **plan, ingot_error *error) {
  ingot_phases_plan *made;
  INGOT_ALLOCATE(arena, made, 1);
  INGOT_ALLOCATE(arena, made->elements, (size_t)element_count);
  INGOT_ALLOCATE(arena, made->enthalpies, (size_t)element_count * element_count);
  made->count = element_count;
  for (int i = 0; i < element_count; i++) {
    element *e = &made->elements[i];
    e->z = elements[i];
    for (int p = 0; p < PROPERTIES; p++) {
      e->values[p] = ingot_oliynyk(e->z, properties[p]);
      e->inverses[p] = e->values[p] == 0 ? INFINITY : 1 / e->values[p];
    }
    e->spread[RADIUS] = ingot_element_property(e->z, INGOT_METALLIC_RADIUS);
    e->spread[MODULUS] =
        ingot_descriptor_property(INGOT_DESCRIPTORS_CORRECTED, e->z, INGOT_BULK_MODULUS);
    e->spread[NEGATIVITY] = ingot_oliynyk(e->z, INGOT_OLIYNYK_PAULING_NEGATIVITY);
    for (int j = 0; j < i; j++)
      made->enthalpies[i * element_count + j] =
          ingot_miedema_pair(INGOT_DESCRIPTORS_CORRECTED, e->z, elements[j]).chemical;
  }
  *plan = made;
  return INGOT_OK;
}

/* The elements of an alloy that are present. */
typedef struct {
  int count, places[INGOT_ELEMENT_COUNT];
  double x[INGOT_ELEMENT_COUNT];
} members;

/* avg = sum x p; red = 1 / sum (x / p); dif = sum over pairs (x + x') |p - p'| / (N - 1). */
static void transform(const ingot_phases_plan *plan, const members *m, double *values) {
  double means[PROPERTIES] = {0};
  double inverses[PROPERTIES] = {0};
  double differences[PROPERTIES] = {0};
  for (int i = 0; i < m->count; i++) {
    const element *a = &plan->elements[m->places[i]];
    for (int p = 0; p < PROPERTIES; p++) {
      means[p] += m->x[i] * a->values[p];
      inverses[p] += m->x[i] * a->inverses[p];
    }
    for (int j = 0; j < i; j++) {
      const element *b = &plan->elements[m->places[j]];
      const double weight = (m->x[i] + m->x[j]) / (m->count - 1);
      for (int p = 0; p < PROPERTIES; p++)
        differences[p] += weight * fabs(a->values[p] - b->values[p]);
    }
  }
  for (int p = 0; p < PROPERTIES; p++) {
    values[p] = means[p];
    values[PROPERTIES + p] = 1 / inverses[p];
    values[2 * PROPERTIES + p] = differences[p];
  }
}

static double spread_of(const ingot_phases_plan *plan, const members *m, int which, double *mean) {
  double variance = 0;
  *mean = 0;
  for (int i = 0; i < m->count; i++) *mean += m->x[i] * plan->elements[m->places[i]].spread[which];
  for (int i = 0; i < m->count; i++)
    variance += m->x[i] * pow(plan->elements[m->places[i]].spread[which] - *mean, 2);
  return sqrt(variance);
}

static void mix(const ingot_phases_plan *plan, const members *m, double *values) {
  double entropy = 0;
  double weight = 0;
  double first = 0;
  double second = 0;
  for (int i = 0; i < m->count; i++) {
    entropy -= m->x[i] * log(m->x[i]);
    for (int j = 0; j < i; j++) {
      const double pair = m->x[i] * m->x[j];
      const double h = plan->enthalpies[m->places[i] * plan->count + m->places[j]];
      weight += pair;
      first += pair * h;
      second += pair * h * h;
    }
  }
  const double mixing = 4 * first;
  values[INGOT_PHASES_ENTROPY] = INGOT_GAS_CONSTANT * entropy;
  values[INGOT_PHASES_ENTHALPY] = mixing;
  values[INGOT_PHASES_ENTHALPY_SPREAD] =
      sqrt(fabs(second - mixing * (2 * first - mixing * weight)));
}

void ingot_phases_describe(const ingot_phases_plan *plan, const double *fractions,
                           double values[INGOT_PHASES_DESCRIPTOR_COUNT]) {
  members m;
  m.count = 0;
  for (int i = 0; i < plan->count; i++)
    if (fractions[i] != 0) {
      m.places[m.count] = i;
      m.x[m.count++] = fractions[i];
    }
  transform(plan, &m, values);
  mix(plan, &m, values);
  double mean;
  const double radius_spread = spread_of(plan, &m, RADIUS, &mean);
  values[INGOT_PHASES_SIZE_DIFFERENCE] = radius_spread / mean;
  values[INGOT_PHASES_MODULUS_SPREAD] = spread_of(plan, &m, MODULUS, &values[INGOT_PHASES_MODULUS]);
  values[INGOT_PHASES_NEGATIVITY_SPREAD] = spread_of(plan, &m, NEGATIVITY, &mean);
}

/* NULL if the element has all its data. */
static const char *first_lack(const element *e) {
  for (int p = 0; p < PROPERTIES; p++)
    if (isnan(e->values[p])) return ingot_oliynyk_name(properties[p]);
  if (isnan(e->spread[RADIUS])) return ingot_property_name(INGOT_METALLIC_RADIUS);
  if (isnan(e->spread[MODULUS])) return ingot_property_name(INGOT_BULK_MODULUS);

  return isnan(ingot_miedema_pair(INGOT_DESCRIPTORS_CORRECTED, e->z, INGOT_Z_FE).chemical)
             ? "Miedema parameters"
             : NULL;
}

ingot_status ingot_phases_plan_check(const ingot_phases_plan *plan, const double *fractions,
                                     ingot_error *error) {
  for (int i = 0; i < plan->count; i++) {
    const char *lack = fractions[i] > 0 ? first_lack(&plan->elements[i]) : NULL;
    INGOT_REQUIRE(!lack, INGOT_BAD_INPUT, "the element table has no %s for %s", lack,
                  ingot_element_symbol(plan->elements[i].z));
  }
  return INGOT_OK;
}
