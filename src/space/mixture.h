/* What the generated spaces share: components, bounds, and rows made from the components' shares.
 */
#pragma once

#include "space/kinds.h"

enum { INGOT_MAX_COMPONENTS = 64 };

/* lowest <= sum of weights[j] share[j] <= highest, for an element's fraction or a component's
 * share. */
typedef struct {
  const char *name;
  double weights[INGOT_MAX_COMPONENTS];
  double lowest, highest;
  bool blanket; /* from a range without a name */
} ingot_bound;

typedef struct ingot_mixture ingot_mixture;

struct ingot_mixture {
  ingot_arena arena;
  int count;
  const char **names;            /* [component], as typed */
  ingot_composition *components; /* whose `elements` index the space's */
  int bound_count;
  ingot_bound *bounds;

  /* Set by the kind of space, with a `plan` in the arena: one of the two functions. The second
   * gives [point][component]. */
  void (*locate)(const ingot_mixture *mixture, uint64_t index, double *shares);
  ingot_status (*locate_many)(const ingot_mixture *mixture, uint64_t first, size_t count,
                              double *shares, ingot_error *error);
  const void *plan;
};

/* The steps that a component may take, out of a whole number of them. */
typedef struct {
  int64_t fewest, most; /* where it is present; fewest is at least 1 */
  bool optional;        /* it may be absent */
} ingot_share_range;

/* Makes a mixture the space's state, from the components in `option` and from --bounds. With
 * `exact_count` not zero there must be that many, and their shares become columns. */
ingot_status ingot_mixture_create(const ingot_options *options, const char *option, int exact_count,
                                  ingot_space *space, ingot_mixture **mixture, ingot_error *error);

bool ingot_mixture_same_component(const ingot_composition *one, const ingot_composition *other);

/* Refuses a mixture of which `order` components could hold more elements than an alloy may. */
ingot_status ingot_mixture_check_order(const ingot_mixture *mixture, const ingot_space *space,
                                       int order, ingot_error *error);

/* Reads --orders, which is 1 to all by default. */
ingot_status ingot_mixture_orders(const ingot_options *options, const ingot_mixture *mixture,
                                  ingot_space *space, int *lowest, int *highest,
                                  ingot_error *error);

/* The number of steps in the whole, for a --step in at.%, which must divide 100. */
ingot_status ingot_mixture_steps(double step, ingot_space *space, int64_t *steps,
                                 ingot_error *error);

/* Whether `text` is "LOW-HIGH", or one number for both. */
bool ingot_range_read(const char *text, double *lowest, double *highest);

ingot_status ingot_bounds_read(const char *text, ingot_mixture *mixture, const ingot_space *space,
                               ingot_error *error);

/* Narrows [*first, *last] to the whole t at which shares of origin + t direction are in bounds. */
void ingot_bounds_clip_line(const ingot_mixture *mixture, const double *origin,
                            const double *direction, int64_t *first, int64_t *last);

/* The bounds as a range for each component. With `subsystems`, a range without a name holds only
 * for the elements that are present. */
ingot_status ingot_bounds_to_ranges(const ingot_mixture *mixture, int64_t steps, bool subsystems,
                                    ingot_share_range *ranges, ingot_error *error);
