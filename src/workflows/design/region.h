/* The alloys that a search may try: whole steps of each element, within the bounds and the orders.
 * A point is an array of atomic fractions, one for each element. */
#pragma once

#include "chem/composition.h"
#include "space/sampler.h"

enum { INGOT_DESIGN_REGION_MOST_ELEMENTS = INGOT_MAX_COMPONENTS };

typedef struct {
  ingot_space *space; /* has the elements and the notes, and no points */
  int count;          /* of elements */
  ingot_sampler sampler;
} ingot_design_region;

/* From `elements`, `bounds`, `orders`, `max-elements` and `step`. Free it also when this fails. */
ingot_status ingot_design_region_create(const ingot_options *given, ingot_design_region *region,
                                        ingot_error *error);
void ingot_design_region_free(ingot_design_region *region);

void ingot_design_region_draw(const ingot_design_region *region, ingot_random *random,
                              double *point);

/* Moves any numbers to a point of the region near them. False if the elements that they favour
 * cannot total 100 at.%; `point` is then as it was. */
bool ingot_design_region_snap(const ingot_design_region *region, double *point);

/* A random point about `width` from `origin` in some of its elements, and at least a step if the
 * region allows. The two must not overlap. */
void ingot_design_region_nudge(const ingot_design_region *region, ingot_random *random,
                               const double *origin, double width, double *point);
