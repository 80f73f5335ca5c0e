/* The picture of a result file (docs/guide/plots.md). Neither call is collective. */
#pragma once

#include "base/options.h"
#include "plot/plot.h"

#include <ingot/result.h>

/* Adds the panels of one kind of result. One that adds none leaves it to the generic figure. */
struct ingot_figure;
typedef ingot_status ingot_figure_drawer(struct ingot_figure *figure, ingot_error *error);

/* The drawer of whatever made a result; NULL if that has none. */
typedef ingot_figure_drawer *ingot_figure_finder(const ingot_result *result);

/* What ingot_figure_draw reads, besides `force`. */
extern const ingot_option ingot_figure_options[];

/* Those of them that suit any picture: all but --show. */
extern const ingot_option ingot_figure_shape_options[];

/* To be asked before a run: does `path` name a picture format, and can it be written? */
ingot_status ingot_figure_check(const char *path, bool force, ingot_error *error);

/* Likewise, for a command that has --plot and one of the tables above: can its options be read, and
 * is there a picture for them? */
ingot_status ingot_figure_check_options(const ingot_options *options, const ingot_option *table,
                                        ingot_error *error);

ingot_status ingot_figure_draw(const ingot_result *result, ingot_figure_drawer *drawer,
                               const ingot_options *options, const char *path, ingot_error *error);

/* The same picture, appended to `bytes`. */
ingot_status ingot_figure_render(const ingot_result *result, ingot_figure_drawer *drawer,
                                 const ingot_options *options, ingot_plot_format format,
                                 ingot_buffer *bytes, ingot_error *error);
