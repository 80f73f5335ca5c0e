/* Observed phases against the model and against solvers. Tables of experiments seldom give
 * fractions, so the test is which of FCC, BCC and anything else appear. */
#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "methods/phases/training/parts.h"
#include "supervised/lattices.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_COLUMNS = 5, MOST_ROWS = 100000 };
static const double visible = .05;

typedef struct {
  const char *alloy, *phases;
  int observed;
  uint64_t key;
  double x[INGOT_PHASES_MAX_ELEMENTS];
  double lattices[MOST_COLUMNS][2]; /* fcc and bcc, from the model and then each solver; or NaN */
} experiment;

struct ingot_phases_experiments {
  size_t count, column_count;
  experiment *list;
  const char *names[MOST_COLUMNS];
  int outputs[2]; /* fcc and bcc */
};

static ingot_status read_all(const ingot_space *space, ingot_table *rows, ingot_error *error) {
  INGOT_REQUIRE(space->size <= MOST_ROWS, INGOT_BAD_INPUT, "more than %d rows", MOST_ROWS);
  return ingot_space_read(space, 0, space->size, rows, error);
}

static bool is_near_equilibrium(const ingot_table *rows, int processing, size_t row) {
  if (processing < 0 || rows->columns[processing].type != INGOT_TEXT) return true;
  const char *route = ingot_table_text(rows, (size_t)processing, row);
  return strcasecmp(route, "annealed") == 0 || strcasecmp(route, "wrought") == 0;
}

static ingot_status read_observations(const ingot_space *space, ingot_phases_outcome *outcome,
                                      ingot_phases_experiments *all, ingot_error *error) {
  const ingot_phases_system *system = &outcome->data.labels.system;
  const int phases = ingot_space_find_carried(space, "phases");
  const int processing = ingot_space_find_carried(space, "processing");
  INGOT_REQUIRE(phases >= 0 && space->layout.columns[phases].type == INGOT_TEXT, INGOT_BAD_INPUT,
                "there is no column `phases`, with entries such as FCC+B2");
  INGOT_TABLE(rows);
  INGOT_TRY(read_all(space, &rows, error));
  INGOT_ALLOCATE(&outcome->arena, all->list, rows.row_count);
  for (size_t row = 0; row < rows.row_count; row++) {
    const char *text = ingot_table_text(&rows, (size_t)phases, row);
    experiment e = {0};
    if (!*text || !ingot_phases_row_is_ok(space, &rows, row) ||
        !is_near_equilibrium(&rows, processing, row) ||
        !ingot_phases_row_fractions(system, space, &rows, row, e.x))
      continue;
    e.key = ingot_phases_key(system->element_count, e.x);
    for (int c = 0; c < MOST_COLUMNS; c++) e.lattices[c][0] = e.lattices[c][1] = NAN;
    e.observed = ingot_lattices_named(text);
    INGOT_TRY(ingot_arena_print(&outcome->arena, &e.phases, error, "%s", text));
    INGOT_TRY(ingot_arena_print(&outcome->arena, &e.alloy, error, "%s",
                                ingot_table_text(&rows, INGOT_SPACE_ALLOY, row)));
    all->list[all->count++] = e;
  }
  INGOT_REQUIRE(all->count, INGOT_BAD_INPUT,
                "it has no annealed or wrought alloy of the model's elements");
  return INGOT_OK;
}

static ingot_status read_solver(const ingot_space *space, const ingot_phases_system *system,
                                ingot_phases_experiments *all, ingot_error *error) {
  const int columns[] = {ingot_phases_find_column(space, "fcc"),
                         ingot_phases_find_column(space, "bcc")};
  for (int k = 0; k < 2; k++)
    INGOT_REQUIRE(columns[k] >= 0, INGOT_BAD_INPUT, "it lacks the fractions fcc and bcc");
  INGOT_TABLE(rows);
  INGOT_TRY(read_all(space, &rows, error));
  for (size_t row = 0; row < rows.row_count; row++) {
    double x[INGOT_PHASES_MAX_ELEMENTS];
    if (!ingot_phases_row_is_ok(space, &rows, row) ||
        !ingot_phases_row_fractions(system, space, &rows, row, x))
      continue;
    const uint64_t key = ingot_phases_key(system->element_count, x);
    for (experiment *e = all->list; e < all->list + all->count; e++)
      for (int k = 0; e->key == key && k < 2; k++)
        e->lattices[all->column_count][k] = ingot_phases_cell(&rows, columns[k], row);
  }
  return INGOT_OK;
}

ingot_status ingot_phases_experiments_read(MPI_Comm comm, const ingot_options *options,
                                           ingot_phases_outcome *outcome, ingot_error *error) {
  const ingot_phases_system *system = &outcome->data.labels.system;
  const size_t solvers = ingot_options_count(options, "beside");
  const bool wanted = ingot_options_has(options, "experiments");
  INGOT_REQUIRE(wanted || !solvers, INGOT_BAD_INPUT, "--beside needs --experiments");
  INGOT_REQUIRE(solvers < MOST_COLUMNS, INGOT_BAD_INPUT, "at most %d of --beside",
                MOST_COLUMNS - 1);
  if (!wanted) return INGOT_OK;
  INGOT_REQUIRE(!ingot_phases_reads_temperature(system), INGOT_BAD_INPUT,
                "--experiments is for a model of one temperature");
  ingot_phases_experiments *all;
  INGOT_ALLOCATE(&outcome->arena, all, 1);
  *all = (ingot_phases_experiments){.outputs = {-1, -1}};
  for (int k = 0; k < system->class_count; k++) {
    if (strcasecmp(system->outputs[k], "fcc") == 0) all->outputs[0] = k;
    if (strcasecmp(system->outputs[k], "bcc") == 0) all->outputs[1] = k;
  }
  INGOT_REQUIRE(all->outputs[0] >= 0 && all->outputs[1] >= 0, INGOT_BAD_INPUT,
                "--experiments needs the classes fcc and bcc");
  for (size_t c = 0; c <= solvers; all->column_count = ++c) {
    const char *path = c ? ingot_options_nth(options, "beside", c - 1)
                         : ingot_options_text(options, "experiments");
    INGOT_SCOPED(ingot_space_destroy) ingot_space *space = NULL;
    all->names[c] = !c ? "this model" : ingot_path_name(path);
    INGOT_TRY(ingot_space_from_table(comm, path, &(ingot_source_request){0}, &space, error));
    const ingot_status status =
        c ? read_solver(space, system, all, error) : read_observations(space, outcome, all, error);
    INGOT_TRY_AT(ingot_agree(comm, status, error), "%s", path);
  }
  outcome->experiments = all;
  return INGOT_OK;
}

static ingot_status summarise(const ingot_phases_experiments *all, size_t column,
                              ingot_buffer *text, ingot_error *error) {
  size_t count = 0;
  size_t alike = 0;
  size_t single = 0;
  double fcc = 0;
  for (const experiment *e = all->list; e < all->list + all->count; e++) {
    const double *f = e->lattices[column];
    if (isnan(f[0] + f[1])) continue;
    count++;
    alike += e->observed ==
             (INGOT_LATTICE_FCC * (f[0] >= visible) | INGOT_LATTICE_BCC * (f[1] >= visible) |
              INGOT_LATTICE_OTHER * (1 - f[0] - f[1] >= visible));
    if (e->observed == INGOT_LATTICE_FCC) {
      single++;
      fcc += f[0];
    }
  }
  INGOT_TRY(ingot_buffer_print(text, error,
                               "%s: the observed lattices, and no others, in %zu of %zu",
                               all->names[column], alike, count));
  if (single)
    INGOT_TRY(ingot_buffer_print(text, error, "; a mean fcc of %.2f in the %zu seen as FCC alone",
                                 fcc / (double)single, single));
  return ingot_buffer_print(text, error, "\n");
}

static ingot_status print_experiment(const ingot_phases_outcome *outcome, experiment *e,
                                     ingot_buffer *text, ingot_error *error) {
  const ingot_phases_experiments *all = outcome->experiments;
  const ingot_phases_system *system = &outcome->model.system;
  const ingot_batch alloy = {.count = 1,
                             .element_count = system->element_count,
                             .elements = system->elements,
                             .fractions = e->x};
  double outputs[INGOT_PHASES_MAX_OUTPUTS], in_domain;
  INGOT_TRY(ingot_phases_predict(&outcome->model, ingot_simd_best(), &alloy, NULL, outputs,
                                 &in_domain, error));
  for (int k = 0; k < 2; k++) e->lattices[0][k] = outputs[all->outputs[k]];
  INGOT_TRY(ingot_buffer_print(text, error, "%-44.44s %-16.16s", e->alloy, e->phases));
  for (size_t c = 0; c < all->column_count; c++)
    INGOT_TRY(isnan(e->lattices[c][0]) ? ingot_buffer_print(text, error, " %12s", "-")
                                       : ingot_buffer_print(text, error, " %7.2f %4.2f",
                                                            e->lattices[c][0], e->lattices[c][1]));
  return ingot_buffer_print(text, error, "\n");
}

ingot_status ingot_phases_report_experiments(const ingot_phases_outcome *outcome,
                                             ingot_buffer *text, ingot_error *error) {
  const ingot_phases_experiments *all = outcome->experiments;
  INGOT_TRY(ingot_buffer_print(text, error, "\n%-44s %-16s", "fcc and bcc of", "observed"));
  for (size_t c = 0; c < all->column_count; c++)
    INGOT_TRY(ingot_buffer_print(text, error, " %12.12s", all->names[c]));
  INGOT_TRY(ingot_buffer_print(text, error, "\n"));
  for (size_t i = 0; i < all->count; i++)
    INGOT_TRY(print_experiment(outcome, &all->list[i], text, error));
  INGOT_TRY(ingot_buffer_print(text, error, "\n"));
  for (size_t c = 0; c < all->column_count; c++) INGOT_TRY(summarise(all, c, text, error));
  return INGOT_OK;
}
