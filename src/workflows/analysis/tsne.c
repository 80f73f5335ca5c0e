/* The t-SNE map of a result's compositions. */
#include "chem/elements.h"
#include "io/file.h"
#include "present/figures/composition_map.h"
#include "space/kinds.h"
#include "space/space.h"
#include "workflows/analysis/columns.h"
#include "workflows/analysis/variables.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_MARKS = 8, FEWEST_MARKED = 500, MOST_MARKED = 20000 };

/* The background, then each --mark. Every table has the names in its column `alloy`. */
typedef struct {
  size_t count;
  ingot_analysis_draw draws[MOST_MARKS + 1];
  ingot_alloy_set sets[MOST_MARKS + 1];
} selection;

static void free_selection(selection *s) {
  for (size_t i = 0; i <= MOST_MARKS; i++) ingot_analysis_draw_free(&s->draws[i]);
}

/* The alloys of a table, or the one that is named. */
static ingot_status read_space(const char *what, ingot_analysis_draw *draw, ingot_error *error) {
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = NULL;
  INGOT_SCOPED(ingot_space_destroy) ingot_space *space = NULL;
  const char *dot = strrchr(what, '.');
  const bool table = ingot_file_exists(what) || (dot && dot[1] >= 'a' && dot[1] <= 'z');
  INGOT_TRY(ingot_options_create(&options, error));
  INGOT_TRY(ingot_options_add(options, table ? "table" : INGOT_ARGUMENT, what, error));
  INGOT_TRY(ingot_space_create(MPI_COMM_SELF, options, &space, error));
  INGOT_REQUIRE(space->size <= MOST_MARKED, INGOT_BAD_INPUT, "it has more than %d alloys",
                MOST_MARKED);
  INGOT_TRY(ingot_space_read(space, 0, space->size, &draw->rows, error));
  for (size_t i = 0; i < draw->rows.row_count; i++) {
    const char *fault = ingot_table_text(&draw->rows, INGOT_SPACE_STATUS, i);
    INGOT_REQUIRE(!*fault, INGOT_BAD_INPUT, "%s", fault);
  }
  return ingot_analysis_draw_gather_alloys(draw, error);
}

static ingot_status add_mark(ingot_analysis *analysis, const char *what, selection *s,
                             ingot_error *error) {
  ingot_analysis_draw *draw = &s->draws[s->count];
  ingot_alloy_set *set = &s->sets[s->count++];
  /* More would crowd the background out of the part of the map that they share. */
  const size_t share = s->sets[0].alloys.count / 20;
  const size_t most = share > FEWEST_MARKED ? share : FEWEST_MARKED;
  if (ingot_file_exists(what) || !strpbrk(what, "<=>"))
    INGOT_TRY(read_space(what, draw, error));
  else
    INGOT_TRY(ingot_analysis_draw_rows(
        analysis,
        (ingot_analysis_draw_request){
            .count = most, .conditions = &what, .condition_count = 1, .stream = s->count},
        draw, error));
  *set = (ingot_alloy_set){.label = what, .alloys = draw->alloys};
  if (draw->eligible > most)
    return ingot_arena_print(&analysis->figure.arena, &set->label, error, "%s (%zu of %" PRIu64 ")",
                             what, most, draw->eligible);
  if (draw->alloys.count == 1)
    return ingot_plot_formula(what, &analysis->figure.arena, &set->label, error);
  return ingot_arena_print(&analysis->figure.arena, &set->label, error, "%s (%zu)", what,
                           draw->alloys.count);
}

static ingot_status tabulate(ingot_analysis *analysis, const selection *s,
                             const ingot_composition_map *map, ingot_error *error) {
  const size_t rows = map->alloys.count;
  const size_t width = (size_t)map->alloys.element_count;
  ingot_table *table = &analysis->table;
  const char **alloys;
  const char **marks;
  const char *names[MOST_MARKS + 1] = {"background"};
  double *column, counts[MOST_MARKS + 1];
  INGOT_SCRATCH(scratch);
  INGOT_ALLOCATE(&scratch, alloys, rows);
  INGOT_ALLOCATE(&scratch, marks, rows);
  INGOT_ALLOCATE(&scratch, column, rows);
  for (size_t k = 0, row = 0; k < s->count; k++) {
    const ingot_table *from = &s->draws[k].rows;
    size_t alloy;
    INGOT_TRY(ingot_table_require(from, "alloy", &alloy, error));
    if (k) names[k] = ingot_options_nth(analysis->options, "mark", k - 1);
    counts[k] = (double)from->row_count;
    for (size_t i = 0; i < from->row_count; i++, row++) {
      alloys[row] = ingot_table_text(from, alloy, i);
      marks[row] = k ? names[k] : "";
    }
  }
  INGOT_TRY(ingot_analysis_put_texts(table, "alloy", rows, alloys, error));
  for (size_t e = 0; e < width; e++) {
    const ingot_fraction_name name = ingot_fraction_column_name(map->alloys.elements[e]);

    for (size_t i = 0; i < rows; i++) column[i] = map->alloys.fractions[i * width + e];
    INGOT_TRY(ingot_analysis_put_numbers(table, name.text, "1", rows, column, error));
  }
  INGOT_TRY(ingot_analysis_put_numbers(table, "tsne1", "1", rows, map->x, error));
  INGOT_TRY(ingot_analysis_put_numbers(table, "tsne2", "1", rows, map->y, error));
  INGOT_TRY(ingot_analysis_put_texts(table, "mark", rows, marks, error));
  INGOT_TRY(ingot_analysis_put_texts(&analysis->summary, "set", s->count, names, error));
  return ingot_analysis_put_numbers(&analysis->summary, "alloys", "1", s->count, counts, error);
}

static ingot_status draw_maps(ingot_analysis *analysis, const ingot_composition_map *map,
                              ingot_analysis_variables colours, ingot_error *error) {
  if (!colours.count) INGOT_TRY(ingot_figure_add(&analysis->figure, map->panel, error));
  for (size_t k = 0; k < colours.count && k < INGOT_PLOT_MAX_PANELS; k++) {
    const ingot_analysis_variable *colour = &colours.list[k];
    ingot_plot_panel panel = map->panel;
    map->layers[0].value = colour->values;
    panel.scale.label = colour->label;
    INGOT_TRY(ingot_figure_add(&analysis->figure, panel, error));
    if (ingot_table_find(&analysis->table, colour->name) < 0)
      INGOT_TRY(ingot_analysis_put_numbers(&analysis->table, colour->name, colour->unit,
                                           map->layers[0].count, colour->values, error));
  }
  return ingot_figure_remark(&analysis->figure, error,
                             "t-SNE of the compositions, with a Kullback-Leibler divergence of "
                             "%.2f. A symbol stands where that element is most plentiful",
                             map->divergence);
}

ingot_status ingot_analysis_run_tsne(ingot_analysis *analysis, ingot_error *error) {
  const ingot_options *options = analysis->options;
  const size_t marks = ingot_options_count(options, "mark");
  INGOT_SCOPED(free_selection) selection s = {.count = 1};
  ingot_tsne_settings settings = {.perplexity = ingot_options_value(options, "perplexity"),
                                  .seed = ingot_analysis_seed(analysis),
                                  .progress = analysis->log};
  ingot_analysis_variables colours = {0};
  INGOT_REQUIRE(marks <= MOST_MARKS, INGOT_BAD_INPUT, "at most %d of --mark", MOST_MARKS);
  INGOT_TRY(ingot_analysis_draw_main(analysis, 100000, INGOT_TSNE_FEWEST, s.draws, error));
  s.sets[0].alloys = s.draws[0].alloys;
  if (ingot_options_has(options, "show")) {
    INGOT_TRY(ingot_analysis_draw_describe(analysis, s.draws, error));
    INGOT_TRY(ingot_analysis_variables_shown(analysis, s.draws, &colours, error));
  }
  for (size_t n = 0; n < marks; n++) {
    const char *what = ingot_options_nth(options, "mark", n);
    INGOT_TRY_AT(add_mark(analysis, what, &s, error), "--mark %s", what);
  }
  ingot_composition_map map;
  INGOT_TRY(ingot_composition_map_create(s.count, s.sets, &settings, &analysis->figure.arena, &map,
                                         error));
  INGOT_TRY(tabulate(analysis, &s, &map, error));
  return draw_maps(analysis, &map, colours, error);
}
