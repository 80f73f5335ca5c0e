/* A figure under construction, and the pieces from which figures are made (docs/guide/plots.md). */
#pragma once

#include "chem/composition.h"
#include "io/result.h"
#include "plot/plot.h"
#include "present/figures/figures.h"

typedef struct ingot_figure {
  const ingot_result *result;  /* NULL if its axes are not those of a result */
  ingot_figure_drawer *drawer; /* may be NULL */
  const ingot_options *options;
  ingot_arena arena;   /* for all that the panels point to */
  ingot_buffer panels; /* of ingot_plot_panel */
  ingot_buffer caption;
  const char *title;
  size_t columns; /* of panels; 0 chooses */
} ingot_figure;

/* Gives a figure that has only its result and options the panels and caption that suit them. */
ingot_status ingot_figure_compose(ingot_figure *figure, ingot_error *error);
void ingot_figure_free(ingot_figure *figure);

/* For a figure that was not composed: applies ingot_figure_shape_options and --force to the panels
 * that it was given, and writes it in the format that `path` names. */
ingot_status ingot_figure_write(ingot_figure *figure, const char *path, ingot_error *error);

/* Adds a copy of the panel and of its list of layers; their arrays must outlive the drawer. */
ingot_status ingot_figure_add(ingot_figure *figure, ingot_plot_panel panel, ingot_error *error);

static inline ingot_plot_panel *ingot_figure_panels(const ingot_figure *figure) {
  return (ingot_plot_panel *)figure->panels.data;
}

static inline size_t ingot_figure_panel_count(const ingot_figure *figure) {
  return figure->panels.size / sizeof(ingot_plot_panel);
}

/* The panel added last, to be adjusted. */
static inline ingot_plot_panel *ingot_figure_last(const ingot_figure *figure) {
  return ingot_figure_panels(figure) + ingot_figure_panel_count(figure) - 1;
}

/* Puts a layer on top of those of one of the figure's panels. */
ingot_status ingot_figure_add_layer(ingot_figure *figure, ingot_plot_panel *panel,
                                    ingot_plot_layer layer, ingot_error *error);

/* "NAME (UNIT)", with the unit as a journal sets it; for a pure number the name alone. */
ingot_status ingot_figure_label(ingot_figure *figure, const char *name, const char *unit,
                                const char **label, ingot_error *error);

/* Adds a sentence to the caption, unless it is there. */
ingot_status ingot_figure_remark(ingot_figure *figure, ingot_error *error, const char *format, ...)
    INGOT_PRINTF(3);

/* NULL if the result has no column of that name. */
const ingot_column *ingot_figure_column(const ingot_figure *figure, const char *name);
bool ingot_figure_space_is(const ingot_figure *figure, const char *space);

/* 2 for a path, 3 for a ternary, and otherwise 0. */
int ingot_figure_component_count(const ingot_figure *figure);

/* Component `number` of a path or a ternary, from 1, with its amounts lowered. */
ingot_status ingot_figure_component(ingot_figure *figure, int number, const char **name,
                                    ingot_error *error);

ingot_status ingot_figure_component_alloy(const ingot_figure *figure, int number,
                                          ingot_composition *alloy, ingot_error *error);

/* The name of a row's alloy, with its amounts lowered. */
ingot_status ingot_figure_alloy(ingot_figure *figure, uint64_t row, const char **name,
                                ingot_error *error);

/* Gives the panel a line for each row, named by its alloy. `places` are where they lie. */
ingot_status ingot_figure_name_rows(ingot_figure *figure, ingot_plot_panel *panel,
                                    const double **places, ingot_error *error);

/* All rows of a column of numbers, in the figure's arena. */
ingot_status ingot_figure_read_column(ingot_figure *figure, const char *name, double **values,
                                      ingot_error *error);

/* In the values of a condition, by row: moves `*first` past the rows of names that could not be
 * read, which have none, and counts the rows of the alloy that begins there. 0 past the last. */
size_t ingot_figure_series_length(const double *values, size_t count, size_t *first);

/* The lowest and highest number in a column; NaN if it has none. */
ingot_status ingot_figure_range(const ingot_figure *figure, const char *column, double range[2],
                                ingot_error *error);

/* The spacing of a path or a ternary, as a fraction. */
ingot_status ingot_figure_step(const ingot_figure *figure, double *step, ingot_error *error);

/* A column to draw, with the columns that go with it; those are NULL if the result has none. */
typedef struct {
  const ingot_column *value, *low, *high, *in_domain;
  const ingot_column *series;   /* tells apart the rows of one point */
  const ingot_column *abscissa; /* for a drawer to set: read into x, in place of share_2 */
  const char *label;            /* with the unit */

  /* For a drawer to set: the texts to tell apart, ended by NULL. The last stands for all others. */
  const char *const *categories;
} ingot_quantity;

/* The quantity in `column`, or, if that is NULL, the one that `--show` or the result names. */
ingot_status ingot_figure_quantity(ingot_figure *figure, const char *column,
                                   ingot_quantity *quantity, ingot_error *error);

#define INGOT_INTERVAL_LABEL "90% interval"
#define INGOT_OUTSIDE_LABEL "outside the model's domain"

/* The picture that suits the result's space: one of the four below. */
ingot_status ingot_figure_generic(ingot_figure *figure, const ingot_quantity *quantity,
                                  ingot_error *error);

/* A panel for each series, with one colour scale. A column of text gives named regions. */
ingot_status ingot_figure_ternary(ingot_figure *figure, const ingot_quantity *quantity,
                                  ingot_error *error);

/* One panel, with a line for each series, against at.% of the second component. */
ingot_status ingot_figure_path(ingot_figure *figure, const ingot_quantity *quantity,
                               ingot_error *error);

/* The label of a path's axis, whose values are 100 share_2. */
ingot_status ingot_figure_path_label(ingot_figure *figure, const char **label, ingot_error *error);

/* One panel, with a row for each alloy. */
ingot_status ingot_figure_dots(ingot_figure *figure, const ingot_quantity *quantity,
                               ingot_error *error);

/* A panel for each series, with the same bins. */
ingot_status ingot_figure_histogram(ingot_figure *figure, const ingot_quantity *quantity,
                                    ingot_error *error);
