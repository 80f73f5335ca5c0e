/* The picture of `ingot hardness --explain`. */
#include "methods/hardness/figure.h"
#include "base/column.h"
#include "present/figures/samples.h"
#include "supervised/measured_figure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 7, MOST_ALLOYS = 6, MOST_INPUTS = 256, MOST_NAME_BYTES = 1024 };
static const char prefix[] = "hv_from_";
static const char rest_label[] = "all others";

/* One descriptor's contributions, at each point of a path or for one alloy. */
typedef struct {
  const char *name, *label;
  double *values, largest;
} share;

static int largest_first(const void *a, const void *b) {
  const share *left = a;
  const share *right = b;
  if (left->largest != right->largest) return left->largest > right->largest ? -1 : 1;
  return strcmp(left->name, right->name);
}

static size_t list_shares(const ingot_figure *figure, share *shares) {
  size_t column_count;
  size_t count = 0;
  const ingot_column *columns = ingot_result_columns(figure->result, &column_count);
  for (size_t i = 0; i < column_count && count < MOST_INPUTS; i++)
    if (strncmp(columns[i].name, prefix, strlen(prefix)) == 0)
      shares[count++] = (share){.name = columns[i].name + strlen(prefix),
                                .label = ingot_column_title(&columns[i])};
  return count;
}

/* Sorts the shares and sums all but the largest into one. Returns how many remain. */
static size_t condense(share *shares, size_t count, size_t length) {
  for (share *s = shares; s < shares + count; s++)
    for (size_t i = 0; i < length; i++) s->largest = fmax(s->largest, fabs(s->values[i]));
  qsort(shares, count, sizeof *shares, largest_first);
  if (count <= MOST_SHOWN + 1) return count;
  shares[MOST_SHOWN].label = rest_label;
  for (size_t k = MOST_SHOWN + 1; k < count; k++)
    for (size_t i = 0; i < length; i++) shares[MOST_SHOWN].values[i] += shares[k].values[i];
  return MOST_SHOWN + 1;
}

static ingot_status read_line(ingot_figure *figure, const char *start, const char *name,
                              ingot_series *line, ingot_error *error) {
  const char *column;
  ingot_quantity quantity;
  ingot_samples_legend legend = {0};
  ingot_series series[INGOT_MAX_SERIES];
  double step;
  INGOT_TRY(ingot_arena_print(&figure->arena, &column, error, "%s%s", start, name));
  INGOT_TRY(ingot_figure_quantity(figure, column, &quantity, error));
  INGOT_TRY(ingot_samples_gather(figure, &quantity, &legend, series, &step, error));
  *line = series[0];
  for (size_t i = 0; i < line->count; i++) line->x[i] *= 100;
  return INGOT_OK;
}

static ingot_status draw_path(ingot_figure *figure, share *shares, size_t count,
                              ingot_error *error) {
  ingot_quantity hardness;
  ingot_series line = {0};
  INGOT_TRY(ingot_figure_quantity(figure, NULL, &hardness, error));
  INGOT_TRY(ingot_figure_path(figure, &hardness, error));
  INGOT_TRY(ingot_measured_mark(figure, error));
  for (size_t k = 0; k < count; k++) {
    INGOT_TRY(read_line(figure, prefix, shares[k].name, &line, error));
    shares[k].values = line.value;
  }
  count = condense(shares, count, line.count);

  ingot_plot_layer parts[MOST_SHOWN + 1], scaled[MOST_SHOWN + 1];
  size_t scaled_count = 0;
  ingot_plot_panel panel = {
      .layers = parts, .layer_count = count, .y.label = "Contribution to hardness (HV)"};
  INGOT_TRY(ingot_figure_path_label(figure, &panel.x.label, error));
  for (size_t k = 0; k < count; k++) {
    const bool rest = shares[k].label == rest_label;
    parts[k] = (ingot_plot_layer){.kind = INGOT_PLOT_LINE,
                                  .label = shares[k].label,
                                  .count = line.count,
                                  .x = line.x,
                                  .y = shares[k].values,
                                  .colour = rest ? INGOT_PLOT_GREY : (int)k,
                                  .dashed = rest};
    char column[MOST_NAME_BYTES];
    snprintf(column, sizeof column, "scaled_%s", shares[k].name);
    if (rest || !ingot_figure_column(figure, column)) continue;
    INGOT_TRY(read_line(figure, "scaled_", shares[k].name, &line, error));
    scaled[scaled_count] = parts[k];
    scaled[scaled_count++].y = line.value;
  }
  INGOT_TRY(ingot_figure_add(figure, panel, error));
  panel.layers = scaled;
  panel.layer_count = scaled_count;
  panel.y.label = "Descriptor (training range is 0 to 1)";
  figure->columns = scaled_count ? 3 : 2;
  if (scaled_count) INGOT_TRY(ingot_figure_add(figure, panel, error));
  return ingot_figure_remark(figure, error,
                             "The contributions sum to the change since the path's start");
}

static ingot_status draw_alloy(ingot_figure *figure, uint64_t row, ingot_error *error) {
  share shares[MOST_INPUTS];
  size_t count = list_shares(figure, shares);
  double values[MOST_INPUTS], hv, base, in_domain, *places, *lengths;
  char name[MOST_NAME_BYTES];
  const char **names;
  INGOT_TRY(ingot_result_numbers(figure->result, "hv", row, 1, &hv, error));
  INGOT_TRY(ingot_result_numbers(figure->result, "hv_base", row, 1, &base, error));
  INGOT_TRY(ingot_result_numbers(figure->result, "in_domain", row, 1, &in_domain, error));
  if (isnan(base)) return INGOT_OK;
  for (size_t k = 0; k < count; k++) {
    snprintf(name, sizeof name, "%s%s", prefix, shares[k].name);
    shares[k].values = &values[k];
    INGOT_TRY(ingot_result_numbers(figure->result, name, row, 1, &values[k], error));
  }
  count = condense(shares, count, 1);
  INGOT_ALLOCATE(&figure->arena, names, count);
  INGOT_ALLOCATE(&figure->arena, places, count);
  INGOT_ALLOCATE(&figure->arena, lengths, count);
  for (size_t k = 0; k < count; k++) {
    names[k] = shares[k].label;
    places[k] = (double)k;
    lengths[k] = *shares[k].values;
  }

  const ingot_plot_layer bars = {.kind = INGOT_PLOT_BARS,
                                 .count = count,
                                 .x = places,
                                 .y = lengths,
                                 .size = .7,
                                 .sideways = true};
  ingot_plot_panel panel = {.layers = &bars,
                            .layer_count = 1,
                            .y = {.reversed = true, .name_count = count, .names = names}};
  INGOT_TRY(ingot_result_text(figure->result, "alloy", row, name, sizeof name, error));
  INGOT_TRY(ingot_plot_formula(name, &figure->arena, &panel.title, error));
  INGOT_TRY(ingot_arena_print(&figure->arena, &panel.title, error, "%s: %.0f HV%s", panel.title, hv,
                              in_domain == 0 ? " *" : ""));
  panel.x.label = "Contribution (HV)";
  INGOT_TRY(ingot_figure_remark(figure, error, "The contributions add to a mean of %.0f HV", base));
  if (in_domain == 0) INGOT_TRY(ingot_figure_remark(figure, error, "* is " INGOT_OUTSIDE_LABEL));
  return ingot_figure_add(figure, panel, error);
}

ingot_status ingot_hardness_draw(ingot_figure *figure, ingot_error *error) {
  share shares[MOST_INPUTS];
  const uint64_t rows = ingot_result_row_count(figure->result);
  if (!ingot_result_note(figure->result, "explained_from"))
    return ingot_measured_draw(figure, error);
  if (ingot_figure_space_is(figure, "path"))
    return draw_path(figure, shares, list_shares(figure, shares), error);
  for (uint64_t row = 0; rows <= MOST_ALLOYS && row < rows; row++)
    INGOT_TRY(draw_alloy(figure, row, error));
  return INGOT_OK;
}
