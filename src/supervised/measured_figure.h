/* The points of --measured in the picture of a result. */
#pragma once

#include "present/figures/figure.h"
#include "supervised/measured.h"

#define INGOT_MEASURED_LABEL "measured"

/* None for a result without --measured. They live in the figure's arena. */
ingot_status ingot_measured_points(ingot_figure *figure, ingot_measured_point **points,
                                   size_t *count, ingot_error *error);

/* Adds the points that lie on a path or a ternary to the panels that the figure has so far, which
 * are the generic ones. */
ingot_status ingot_measured_mark(ingot_figure *figure, ingot_error *error);

/* A drawer: the generic picture of a path or a ternary with those points. Otherwise it adds
 * nothing. */
ingot_status ingot_measured_draw(ingot_figure *figure, ingot_error *error);
