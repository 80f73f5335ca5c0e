/* `ingot solidify`: how an alloy freezes when it is cast. */
#include "methods/calphad/words.h"
#include "methods/solidify/figure.h"
#include "physics/calphad/scheil.h"
#include "run/one_by_one.h"

#include <math.h>

static const ingot_option solidify_options[] = {
    INGOT_CALPHAD_OPTIONS,
    {"cooling-step", "K", "cool in plain steps of this many kelvin (default: steps that adapt)",
     .type = INGOT_OPTION_NUMBER, .lowest = 0.01, .highest = 100},
    {0}};

enum {
  LIQUIDUS,
  T50,
  T90,
  T99,
  SOLIDUS,
  FREEZING_RANGE,
  CRACKING_INDEX,
  EUTECTIC,
  PRIMARY,
  SOLIDS,
  LAST_MELT,
  DOMAIN,
  FIRST_PARTITION = DOMAIN + 2
};

static const ingot_column solidify_columns[] = {
    {"liquidus_k", INGOT_NUMBER, "K", "Liquidus"},
    {"t50_k", INGOT_NUMBER, "K", "50% solid", INGOT_ROLE_DETAIL},
    {"t90_k", INGOT_NUMBER, "K", "90% solid", INGOT_ROLE_DETAIL},
    {"t99_k", INGOT_NUMBER, "K", "99% solid"},
    {"solidus_k", INGOT_NUMBER, "K", "Equilibrium solidus", INGOT_ROLE_DETAIL},
    {"freezing_range_k", INGOT_NUMBER, "K", "Freezing range"},
    {"cracking_index", INGOT_NUMBER, "K", "Kou's cracking index"},
    {"eutectic", INGOT_NUMBER, "1", "Eutectic fraction"},
    {"primary", INGOT_TEXT, NULL, "Primary phase"},
    {"solids", INGOT_TEXT, NULL, "Solids as cast", INGOT_ROLE_PHASES},
    {"last_melt", INGOT_TEXT, NULL, "Composition of the last melt", INGOT_ROLE_DETAIL},
    INGOT_CALPHAD_DOMAIN_COLUMNS,
    {"partition_El", INGOT_NUMBER, "1", "Partition coefficient of El", INGOT_ROLE_DETAIL},
    {0}};

typedef struct {
  ingot_calphad_setup setup;
  ingot_calphad_cooling cooling;

  /* Of the alloy at hand. */
  ingot_calphad_scheil_path path;
  ingot_buffer solids, text;
} job;

static ingot_status compute(void *state, const ingot_work *work, const ingot_batch *batch,
                            size_t point, ingot_error *error) {
  (void)work;
  job *j = state;
  INGOT_TRY(ingot_calphad_setup_take_alloy(&j->setup, batch, point, error));
  return ingot_calphad_scheil(j->setup.engine, j->setup.fractions, j->cooling, &j->path, error);
}

static ingot_status write_texts(job *j, const ingot_batch *batch, ingot_table *table, size_t row,
                                ingot_error *error) {
  const ingot_calphad_scheil_path *path = &j->path;
  const ingot_tdb *database = j->setup.database;
  INGOT_TRY(ingot_calphad_append_name(database, path->primary.phase, path->primary.unordered, "",
                                      &j->text, error));
  INGOT_TRY(ingot_calphad_flush_line(&j->text, table, PRIMARY, row, error));

  INGOT_TRY(ingot_calphad_scheil_solids(path, &j->solids, error));
  const ingot_calphad_solid *solids = (const ingot_calphad_solid *)j->solids.data;
  for (size_t k = 0; k < j->solids.size / sizeof *solids; k++) {
    INGOT_TRY(ingot_calphad_append_name(database, solids[k].phase, solids[k].unordered, ";",
                                        &j->text, error));
    INGOT_TRY(ingot_calphad_append_number("=", solids[k].amount, &j->text, error));
  }
  INGOT_TRY(ingot_calphad_flush_line(&j->text, table, SOLIDS, row, error));

  INGOT_TRY(ingot_calphad_append_alloy(&j->setup, batch, &path->subsystem,
                                       path->steps[path->count - 1].melt_x, &j->text, error));
  return ingot_calphad_flush_line(&j->text, table, LAST_MELT, row, error);
}

/* Along the path, temperatures mean nothing beyond 0.01 K. */
static double rounded(double temperature) {
  return round(100 * temperature) / 100;
}

static ingot_status write_row(void *state, const ingot_batch *batch, ingot_table *table, size_t row,
                              ingot_error *error) {
  job *j = state;
  const ingot_calphad_scheil_path *path = &j->path;
  const double end = ingot_calphad_scheil_temperature(path, 0.99);
  const double numbers[] = {[LIQUIDUS] = path->liquidus,
                            [T50] = rounded(ingot_calphad_scheil_temperature(path, 0.5)),
                            [T90] = rounded(ingot_calphad_scheil_temperature(path, 0.9)),
                            [T99] = rounded(end),
                            [SOLIDUS] = path->solidus,
                            [FREEZING_RANGE] = rounded(path->liquidus - end),
                            [CRACKING_INDEX] = rounded(ingot_calphad_scheil_cracking_index(path)),
                            [EUTECTIC] = fmin(ingot_calphad_scheil_eutectic(path), 1)};
  for (size_t column = 0; column < INGOT_COUNT(numbers); column++)
    ingot_table_numbers(table, column)[row] = numbers[column];
  for (int e = 0; e < j->setup.element_count; e++) {
    const int place = ingot_calphad_place_of(&j->setup, &path->subsystem, e);
    if (place >= 0)
      ingot_table_numbers(table, FIRST_PARTITION + e)[row] =
          path->primary.x[place] / path->steps[0].melt_x[place];
  }
  INGOT_TRY(write_texts(j, batch, table, row, error));
  return ingot_calphad_setup_write_domain(&j->setup, table, DOMAIN, row, error);
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  static const ingot_row_maker maker = {.compute = compute, .write = write_row};
  return ingot_rows_one_by_one(&maker, state, work, batch, rows, error);
}

static void release(void *state) {
  job *j = state;
  ingot_calphad_setup_free(&j->setup);
  ingot_calphad_scheil_free(&j->path);
  ingot_buffer_free(&j->solids);
  ingot_buffer_free(&j->text);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  job *j;
  INGOT_ALLOCATE(&evaluator->arena, j, 1);
  evaluator->state = j;
  evaluator->release = release;
  evaluator->evaluate = evaluate;
  const double step = ingot_options_value(options, "cooling-step");
  j->cooling.step = isnan(step) ? 0 : step;
  evaluator->seconds_per_point = isnan(step) ? 0.01 : 0.002 + 0.03 / step;
  evaluator->batch_size = 4;
  INGOT_TRY(ingot_calphad_setup_create(comm, options, space, evaluator, &j->setup, error));
  INGOT_TRY(ingot_calphad_note_caveat(&j->setup, "Scheil-Gulliver solidification",
                                      &evaluator->notes, error));
  return ingot_evaluator_add_columns(evaluator, space, solidify_columns, FIRST_PARTITION + 1,
                                     error);
}

const ingot_method ingot_solidify_method = {
    .name = "solidify",
    .summary = "Follow the freezing of a casting: its phases, segregation and risk of cracking",
    .example = "AlCoCrFeNi2.1 --plot scheil.png",
    .options = solidify_options,
    .columns = solidify_columns,
    .main_column = "freezing_range_k",
    .create = create,
    .draw = ingot_solidify_draw};
