/* What the user's options change in a finished figure (docs/guide/plots.md). */
#pragma once

#include "present/figures/figure.h"

/* --panel, --celsius, the ranges, --points and --no-caption, in that order. */
ingot_status ingot_figure_adjust(ingot_figure *figure, ingot_error *error);

/* --size, in points; 0 for what it leaves open. */
ingot_status ingot_figure_size(const ingot_options *options, double size[2], ingot_error *error);

ingot_status ingot_figure_to_celsius(ingot_figure *figure, ingot_error *error);
ingot_status ingot_figure_add_points(ingot_figure *figure, const char *path, ingot_error *error);

/* Appends the numbers behind the figure's lines, points and bars, as CSV. */
ingot_status ingot_figure_tabulate(const ingot_figure *figure, ingot_buffer *text,
                                   ingot_error *error);
