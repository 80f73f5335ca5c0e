/* `ingot window`: the temperatures at which an alloy can be worked, annealed and used. */
#include "base/text.h"
#include "methods/calphad/words.h"
#include "methods/window/figure.h"
#include "physics/calphad/metastable.h"
#include "physics/calphad/window.h"
#include "run/one_by_one.h"

#include <math.h>
#include <string.h>

enum { HOTTEST = 10000, MOST_TEMPERATURES = 10001 }; /* a search may have many for other methods */

/* T₀ is looked for between these, in K. */
static const double coldest_t0 = 200;
static const double hottest_t0 = 4000;

static const ingot_option window_options[] = {
    INGOT_CALPHAD_OPTIONS,
    {"between", "LOW:HIGH", "the limits for the max_ columns (default: 600 K to the solidus)",
     .type = INGOT_OPTION_SPAN, .unit = "K", .lowest = 1, .highest = HOTTEST},
    {"t0", "A,B", "also the temperature at which these two phases have the same Gibbs energy"},
    {"driving-force", "PHASE", "also the driving force for this phase to form"},
    INGOT_TEMPERATURE_OPTION("of the driving force", "1073.15", HOTTEST, MOST_TEMPERATURES),
    {0}};

enum {
  SOLIDUS,
  LIQUIDUS,
  SINGLE_PHASE,
  SINGLE_LOW,
  SINGLE_HIGH,
  SINGLE_RANGE,
  FIRST_SOLVUS,
  FIRST_MOST = FIRST_SOLVUS + INGOT_CALPHAD_SHARE_COUNT - 1, /* the melt has no solvus */
  FIELDS = FIRST_MOST + INGOT_CALPHAD_SHARE_COUNT,
  DOMAIN,
  FIRST_OPTIONAL = DOMAIN + 2
};

/* The shares are in the order of physics/calphad/window.h. */
static const ingot_column window_columns[] = {
    {"solidus_k", INGOT_NUMBER, "K", "Solidus"},
    {"liquidus_k", INGOT_NUMBER, "K", "Liquidus"},
    {"single_phase", INGOT_TEXT, NULL, "Phase of the widest single-phase range"},
    {"single_low_k", INGOT_NUMBER, "K", "Single phase from"},
    {"single_high_k", INGOT_NUMBER, "K", "Single phase to"},
    {"single_range_k", INGOT_NUMBER, "K", "Single-phase range"},
    {"fcc_solvus_k", INGOT_NUMBER, "K", "fcc solvus", INGOT_ROLE_DETAIL},
    {"bcc_solvus_k", INGOT_NUMBER, "K", "bcc solvus", INGOT_ROLE_DETAIL},
    {"sigma_solvus_k", INGOT_NUMBER, "K", "Sigma solvus"},
    {"laves_solvus_k", INGOT_NUMBER, "K", "Laves solvus"},
    {"rest_solvus_k", INGOT_NUMBER, "K", "Solvus of other phases", INGOT_ROLE_DETAIL},
    {"ordered_solvus_k", INGOT_NUMBER, "K", "Solvus of ordered phases", INGOT_ROLE_DETAIL},
    {"hcp_solvus_k", INGOT_NUMBER, "K", "hcp solvus", INGOT_ROLE_DETAIL},
    {"b2_solvus_k", INGOT_NUMBER, "K", "Ordered bcc solvus", INGOT_ROLE_DETAIL},
    {"l12_solvus_k", INGOT_NUMBER, "K", "L1₂ solvus", INGOT_ROLE_DETAIL},
    {"max_fcc", INGOT_NUMBER, "1", "Largest fcc fraction", INGOT_ROLE_DETAIL},
    {"max_bcc", INGOT_NUMBER, "1", "Largest bcc fraction", INGOT_ROLE_DETAIL},
    {"max_sigma", INGOT_NUMBER, "1", "Largest sigma fraction"},
    {"max_laves", INGOT_NUMBER, "1", "Largest Laves fraction"},
    {"max_rest", INGOT_NUMBER, "1", "Largest fraction of other solids", INGOT_ROLE_DETAIL},
    {"max_liquid", INGOT_NUMBER, "1", "Largest liquid fraction", INGOT_ROLE_DETAIL},
    {"max_ordered", INGOT_NUMBER, "1", "Largest ordered fraction", INGOT_ROLE_DETAIL},
    {"max_hcp", INGOT_NUMBER, "1", "Largest hcp fraction", INGOT_ROLE_DETAIL},
    {"max_b2", INGOT_NUMBER, "1", "Largest ordered bcc fraction", INGOT_ROLE_DETAIL},
    {"max_l12", INGOT_NUMBER, "1", "Largest L1₂ fraction", INGOT_ROLE_DETAIL},
    {"fields", INGOT_TEXT, NULL, "Phase fields on cooling", INGOT_ROLE_DETAIL},
    INGOT_CALPHAD_DOMAIN_COLUMNS,
    {"t0_k", INGOT_NUMBER, "K", "T₀"},
    {"driving_force_j_mol", INGOT_NUMBER, "J/mol", "Driving force"},
    {0}};

typedef struct {
  ingot_calphad_setup setup;
  double limits[2]; /* NaN for the usual ones */
  int rivals[2];    /* the phases of T₀; -1 if it is not wanted */
  int nucleus;      /* the phase of the driving force, or -1 */
  ingot_row_condition temperature;

  /* Of the alloy at hand. */
  ingot_calphad_window window;
  double t0, force;
  ingot_buffer text;
} job;

static ingot_status compute(void *state, const ingot_work *work, const ingot_batch *batch,
                            size_t point, ingot_error *error) {
  job *j = state;
  ingot_calphad *engine = j->setup.engine;
  const double *fractions = j->setup.fractions;
  INGOT_TRY(ingot_calphad_setup_take_alloy(&j->setup, batch, point, error));
  INGOT_TRY(
      ingot_calphad_window_find(engine, fractions, j->limits[0], j->limits[1], &j->window, error));
  if (j->rivals[0] >= 0) {
    const double hottest = isnan(j->window.liquidus) ? hottest_t0 : j->window.liquidus + 1;
    INGOT_TRY_AT(ingot_calphad_t0(engine, fractions, j->rivals, coldest_t0, hottest, &j->t0, error),
                 "T0");
  }
  if (j->nucleus < 0) return INGOT_OK;
  const double temperature = ingot_row_condition_at(&j->temperature, work, point, 0);
  INGOT_TRY_AT(
      ingot_calphad_driving_force(engine, fractions, temperature, j->nucleus, &j->force, error),
      "driving force");
  return INGOT_OK;
}

static ingot_status append_field(job *j, const ingot_calphad_field *field, ingot_error *error) {
  for (int k = 0; k < field->count; k++)
    INGOT_TRY(ingot_calphad_append_name(j->setup.database, field->sets[k].phase,
                                        field->sets[k].unordered, k ? " + " : ";", &j->text,
                                        error));
  return INGOT_OK;
}

static ingot_status write_fields(job *j, ingot_table *table, size_t row, ingot_error *error) {
  const ingot_calphad_window *window = &j->window;

  for (size_t i = 0; i < window->field_count; i++) {
    const ingot_calphad_field *field = &window->fields[i];
    INGOT_TRY(append_field(j, field, error));
    INGOT_TRY(ingot_calphad_append_number("=", field->low, &j->text, error));
    INGOT_TRY(ingot_calphad_append_number(":", field->high, &j->text, error));
  }
  INGOT_TRY(ingot_calphad_flush_line(&j->text, table, FIELDS, row, error));
  ingot_table_numbers(table, SINGLE_RANGE)[row] = 0;
  if (!window->single) return INGOT_OK;
  ingot_table_numbers(table, SINGLE_LOW)[row] = window->single->low;
  ingot_table_numbers(table, SINGLE_HIGH)[row] = window->single->high;
  ingot_table_numbers(table, SINGLE_RANGE)[row] = window->single->high - window->single->low;

  INGOT_TRY(append_field(j, window->single, error));
  return ingot_calphad_flush_line(&j->text, table, SINGLE_PHASE, row, error);
}

static ingot_status write_row(void *state, const ingot_batch *batch, ingot_table *table, size_t row,
                              ingot_error *error) {
  (void)batch;
  job *j = state;
  const ingot_calphad_window *window = &j->window;
  ingot_table_numbers(table, SOLIDUS)[row] = window->solidus;
  ingot_table_numbers(table, LIQUIDUS)[row] = window->liquidus;
  size_t solvus = FIRST_SOLVUS;
  for (int share = 0; share < INGOT_CALPHAD_SHARE_COUNT; share++) {
    ingot_table_numbers(table, FIRST_MOST + share)[row] = window->most[share];
    if (share != INGOT_CALPHAD_CLASS_LIQUID)
      ingot_table_numbers(table, solvus++)[row] = window->solvus[share];
  }
  size_t optional = FIRST_OPTIONAL;
  if (j->rivals[0] >= 0) ingot_table_numbers(table, optional++)[row] = round(1e3 * j->t0) / 1e3;
  if (j->nucleus >= 0) ingot_table_numbers(table, optional)[row] = j->force;
  INGOT_TRY(write_fields(j, table, row, error));
  return ingot_calphad_setup_write_domain(&j->setup, table, DOMAIN, row, error);
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  static const ingot_row_maker maker = {.compute = compute, .write = write_row};
  return ingot_rows_one_by_one(&maker, state, work, batch, rows, error);
}

/* Finds the `count` phases that a list names; all are -1 if it is NULL. */
static ingot_status find_phases(const ingot_calphad_setup *setup, const char *list, int count,
                                int *phases, ingot_error *error) {
  for (int i = 0; i < count; i++) phases[i] = -1;
  if (!list) return INGOT_OK;
  INGOT_SCRATCH(scratch);
  const char **names;
  size_t named;
  INGOT_TRY(ingot_text_split(list, ',', &scratch, &names, &named, error));
  for (int i = 0; i < count; i++) {
    const char *name = names[i];
    INGOT_REQUIRE(named == (size_t)count && *name, INGOT_BAD_INPUT, "name %s",
                  count == 1 ? "one phase" : "two phases, with a comma between them");
    phases[i] = ingot_tdb_find_phase(setup->database, name);
    INGOT_REQUIRE(phases[i] >= 0, INGOT_BAD_INPUT, "the database %s has no phase %s", setup->name,
                  name);
    INGOT_REQUIRE(
        setup->selection.chosen[phases[i]] ||
            ingot_calphad_selection_replaces(&setup->selection, phases[i], setup->present),
        INGOT_BAD_INPUT, "%s is not among the selected phases", name);
    INGOT_REQUIRE(!i || phases[i] != phases[0], INGOT_BAD_INPUT, "name two different phases");
  }
  return INGOT_OK;
}

static ingot_status read_options(job *j, const ingot_options *options, ingot_error *error) {
  size_t count;
  const double *limits = ingot_options_values(options, "between", &count);
  for (size_t end = 0; end < 2; end++) j->limits[end] = end < count ? limits[end] : NAN;
  INGOT_REQUIRE(!(j->limits[0] >= j->limits[1]), INGOT_BAD_INPUT,
                "--between: the second limit must be above the first");
  INGOT_TRY_AT(find_phases(&j->setup, ingot_options_text(options, "t0"), 2, j->rivals, error),
               "--t0");
  INGOT_TRY_AT(
      find_phases(&j->setup, ingot_options_text(options, "driving-force"), 1, &j->nucleus, error),
      "--driving-force");
  INGOT_REQUIRE(j->nucleus < 0 || j->temperature.count == 1, INGOT_BAD_INPUT,
                "--driving-force takes one --temperature");
  return INGOT_OK;
}

static void release(void *state) {
  job *j = state;
  ingot_calphad_setup_free(&j->setup);
  ingot_calphad_window_free(&j->window);
  ingot_buffer_free(&j->text);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  job *j;
  INGOT_ALLOCATE(&evaluator->arena, j, 1);
  evaluator->state = j;
  evaluator->release = release;
  evaluator->evaluate = evaluate;
  evaluator->seconds_per_point = 0.015;
  evaluator->batch_size = 4;
  j->temperature = ingot_evaluator_condition(evaluator, "temperature");
  INGOT_TRY(ingot_calphad_setup_create(comm, options, space, evaluator, &j->setup, error));
  INGOT_TRY(read_options(j, options, error));
  if (j->nucleus < 0 && ingot_options_has(options, "temperature"))
    INGOT_TRY(
        ingot_buffer_print(&evaluator->remarks, error,
                           "A window takes its limits from --between, not from --temperature\n"));
  if (!isnan(j->limits[0]))
    INGOT_TRY(ingot_calphad_setup_warn_of_extrapolation(&j->setup, j->limits[0], j->limits[1],
                                                        &evaluator->remarks, error));
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, window_columns, FIRST_OPTIONAL, error));
  const ingot_column *optional = window_columns + FIRST_OPTIONAL;
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, optional, j->rivals[0] >= 0, error));
  return ingot_evaluator_add_columns(evaluator, space, optional + 1, j->nucleus >= 0, error);
}

const ingot_method ingot_window_method = {
    .name = "window",
    .summary = "Find the melting range, the single-phase range and each solvus",
    .example = "CoCrFeMnNi Al0.3CoCrFeNi --between 600C:1100C --plot windows.png",
    .options = window_options,
    .columns = window_columns,
    .main_column = "single_range_k",
    .create = create,
    .draw = ingot_window_draw};
