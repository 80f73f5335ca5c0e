#include "space/mixture.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release(void *state) {
  ingot_arena_free(&((ingot_mixture *)state)->arena);
  free(state);
}

static void put_fractions(const ingot_space *space, const double *shares, size_t first_row,
                          size_t count, ingot_table *rows) {
  const ingot_mixture *self = space->state;
  const size_t width = (size_t)self->count;
  const size_t first_share = ingot_space_first_carried(space);
  for (size_t column = INGOT_SPACE_FIRST_FRACTION; column < first_share; column++)
    memset(ingot_table_numbers(rows, column) + first_row, 0, count * sizeof(double));
  for (size_t j = 0; j < width; j++) {
    const ingot_composition *component = &self->components[j];
    for (int k = 0; k < component->element_count; k++) {
      const double fraction = component->fractions[k];
      double *x =
          ingot_table_numbers(rows, INGOT_SPACE_FIRST_FRACTION + (size_t)component->elements[k]) +
          first_row;
      for (size_t i = 0; i < count; i++) x[i] += shares[i * width + j] * fraction;
    }
  }
  for (size_t column = first_share; column < space->layout.column_count; column++)
    for (size_t i = 0; i < count; i++)
      ingot_table_numbers(rows, column)[first_row + i] = shares[i * width + column - first_share];
}

static ingot_status fill(const ingot_space *space, uint64_t first, ingot_table *rows,
                         ingot_error *error) {
  enum { BLOCK_SHARES = 1 << 13 };
  const ingot_mixture *self = space->state;
  const size_t block = BLOCK_SHARES / (size_t)self->count;
  double shares[BLOCK_SHARES] = {0};
  for (size_t row = 0; row < rows->row_count; row += block) {
    const size_t count = rows->row_count - row < block ? rows->row_count - row : block;
    if (self->locate_many) INGOT_TRY(self->locate_many(self, first + row, count, shares, error));
    for (size_t i = 0; self->locate && i < count; i++)
      self->locate(self, first + row + i, shares + i * (size_t)self->count);
    put_fractions(space, shares, row, count, rows);
  }
  return INGOT_OK;
}

bool ingot_mixture_same_component(const ingot_composition *one, const ingot_composition *other) {
  for (int k = 0; k < one->element_count; k++)
    if (fabs(ingot_composition_fraction(other, one->elements[k]) / one->fractions[k] - 1) > 1e-12)
      return false;
  return one->element_count == other->element_count;
}

static ingot_status read_components(const char *text, int exact_count, ingot_mixture *self,
                                    ingot_space *space, ingot_error *error) {
  size_t count;
  INGOT_TRY(ingot_text_split(text, ',', &self->arena, &self->names, &count, error));
  INGOT_REQUIRE(!exact_count || count == (size_t)exact_count, INGOT_BAD_INPUT,
                "give %d components with commas between them, not %zu", exact_count, count);
  INGOT_REQUIRE(count >= 2 && count <= INGOT_MAX_COMPONENTS, INGOT_BAD_INPUT,
                "give from 2 to %d components with commas between them, not %zu",
                INGOT_MAX_COMPONENTS, count);
  self->count = (int)count;
  INGOT_ALLOCATE(&self->arena, self->components, count);
  for (int j = 0; j < self->count; j++) {
    ingot_composition *component = &self->components[j];
    INGOT_TRY(ingot_formula_read(self->names[j], INGOT_UNITS_UNSTATED, component, error));
    for (int k = 0; k < component->element_count; k++)
      component->elements[k] = ingot_space_add_element(space, component->elements[k]);
    for (int earlier = 0; earlier < j; earlier++)
      INGOT_REQUIRE(!ingot_mixture_same_component(component, &self->components[earlier]),
                    INGOT_BAD_INPUT, "'%s' and '%s' are the same component", self->names[earlier],
                    self->names[j]);
    char key[32];
    snprintf(key, sizeof key, "component_%d", j + 1);
    INGOT_TRY(ingot_notes_set(&space->notes, key, error, "%s", self->names[j]));
  }
  return INGOT_OK;
}

ingot_status ingot_mixture_create(const ingot_options *options, const char *option, int exact_count,
                                  ingot_space *space, ingot_mixture **mixture, ingot_error *error) {
  INGOT_TRY(ingot_space_hold(space, sizeof **mixture, release, error));
  *mixture = space->state;
  space->fill = fill;
  space->is_unnamed = true;
  INGOT_TRY_AT(
      read_components(ingot_options_text(options, option), exact_count, *mixture, space, error),
      "--%s", option);
  INGOT_TRY(ingot_mixture_check_order(*mixture, space, exact_count, error));
  INGOT_TRY(ingot_space_lay_out(space, error));
  for (int j = 0; j < exact_count; j++) {
    char name[32];
    snprintf(name, sizeof name, "share_%d", j + 1);
    INGOT_TRY(ingot_table_add_column(
        &space->layout, (ingot_column){name, INGOT_NUMBER, "1", .role = INGOT_ROLE_COMPOSITION},
        error));
  }
  const char *bounds = ingot_options_text(options, "bounds");
  if (!bounds) return INGOT_OK;
  INGOT_TRY_AT(ingot_bounds_read(bounds, *mixture, space, error), "--bounds");
  return ingot_notes_set(&space->notes, "bounds", error, "%s", bounds);
}

ingot_status ingot_mixture_check_order(const ingot_mixture *mixture, const ingot_space *space,
                                       int order, ingot_error *error) {
  int most = 0;
  for (int size = INGOT_ALLOY_MAX_ELEMENTS; size > 0; size--)
    for (int j = 0; j < mixture->count && order > 0; j++)
      if (mixture->components[j].element_count == size) {
        most += size;
        order--;
      }
  INGOT_REQUIRE(
      most <= INGOT_ALLOY_MAX_ELEMENTS || space->element_count <= INGOT_ALLOY_MAX_ELEMENTS,
      INGOT_BAD_INPUT, "a point could have more elements than the limit of %d in one alloy",
      INGOT_ALLOY_MAX_ELEMENTS);
  return INGOT_OK;
}

ingot_status ingot_mixture_orders(const ingot_options *options, const ingot_mixture *mixture,
                                  ingot_space *space, int *lowest, int *highest,
                                  ingot_error *error) {
  const char *text = ingot_options_text(options, "orders");
  *lowest = 1;
  *highest = mixture->count;
  if (!text) return INGOT_OK;
  double low, high;
  INGOT_REQUIRE(ingot_range_read(text, &low, &high) && low == floor(low) && high == floor(high) &&
                    low >= 1 && low <= high && low <= mixture->count,
                INGOT_BAD_INPUT,
                "--orders: '%s' is not a number of components from 1 to %d, or a range of them",
                text, mixture->count);
  *lowest = (int)low;
  *highest = (int)fmin(high, mixture->count);
  return ingot_notes_set(&space->notes, "orders", error, "%d-%d", *lowest, *highest);
}

ingot_status ingot_mixture_steps(double step, ingot_space *space, int64_t *steps,
                                 ingot_error *error) {
  const double count = 100 / step;
  *steps = llround(count);
  INGOT_REQUIRE(fabs(count - (double)*steps) < 1e-3, INGOT_BAD_INPUT,
                "--step: %g does not divide 100; the nearest that do are %.7g and %.7g", step,
                100 / ceil(count), 100 / floor(count));
  return ingot_notes_set(&space->notes, "step", error, "%.15g", 100 / (double)*steps);
}
