/* Sets up the `calphad` evaluator: the database, its phases, the temperatures and the columns. */
#include "base/sort.h"
#include "methods/calphad/figure.h"
#include "methods/calphad/job.h"
#include "run/shares.h"

#include <stdlib.h>
#include <string.h>

enum { HOTTEST = 10000, MOST_TEMPERATURES = 10001 };

static const ingot_option calphad_options[] = {
    INGOT_CALPHAD_OPTIONS,
    INGOT_TEMPERATURE_OPTION("a row for each; several also give the solidus and liquidus",
                             "1073.15", HOTTEST, MOST_TEMPERATURES),
    {0}};

static const ingot_column calphad_columns[] = {
    INGOT_TEMPERATURE_COLUMN,
    {"gibbs_j_mol", INGOT_PRECISE, "J/mol", "Gibbs energy"},
    INGOT_SHARE_COLUMNS(INGOT_AS_ITSELF),
    {"phase_count", INGOT_NUMBER, "1", "Number of phases"},
    {"phases", INGOT_TEXT, NULL, "Phases", INGOT_ROLE_PHASES},
    {"phase_field", INGOT_TEXT, NULL, "Phase field", INGOT_ROLE_DETAIL},
    {"compositions", INGOT_TEXT, NULL, "Compositions of the phases", INGOT_ROLE_DETAIL},
    {"mu_El", INGOT_NUMBER, "J/mol", "Chemical potential of El", INGOT_ROLE_DETAIL},
    {"solidus_k", INGOT_NUMBER, "K", "Solidus"},
    {"liquidus_k", INGOT_NUMBER, "K", "Liquidus"},
    INGOT_CALPHAD_DOMAIN_COLUMNS,
    {0}};

static ingot_status read_temperatures(ingot_calphad_job *job, ingot_evaluator *evaluator,
                                      ingot_error *error) {
  job->temperatures = ingot_evaluator_condition(evaluator, "temperature");
  const size_t count = job->temperatures.count;
  if (count < 2) return INGOT_OK;
  double *rising;
  INGOT_ALLOCATE(&evaluator->arena, rising, count);
  memcpy(rising, job->temperatures.values, count * sizeof *rising);
  ingot_sort(count, rising);
  job->temperatures.values = rising;
  return INGOT_OK;
}

static ingot_status add_columns(const ingot_space *space, bool melting, ingot_evaluator *evaluator,
                                ingot_error *error) {
  const size_t before_melting = INGOT_CALPHAD_FIRST_POTENTIAL + 1;
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, calphad_columns,
                                        before_melting + (melting ? 2 : 0), error));
  return ingot_evaluator_add_columns(evaluator, space, calphad_columns + before_melting + 2, 2,
                                     error);
}

static void release(void *state) {
  ingot_calphad_job *job = state;
  ingot_calphad_setup_free(&job->setup);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  ingot_calphad_job *job;
  INGOT_ALLOCATE(&evaluator->arena, job, 1);
  evaluator->state = job;
  evaluator->release = release;
  evaluator->evaluate = ingot_calphad_rows;
  INGOT_TRY(read_temperatures(job, evaluator, error));
  INGOT_TRY(ingot_calphad_setup_create(comm, options, space, evaluator, &job->setup, error));
  const double *kelvin = job->temperatures.values;
  const size_t count = job->temperatures.count;
  if (kelvin)
    INGOT_TRY(ingot_calphad_setup_warn_of_extrapolation(&job->setup, kelvin[0], kelvin[count - 1],
                                                        &evaluator->remarks, error));
  INGOT_TRY(add_columns(space, count > 1, evaluator, error));
  evaluator->rows_per_call = (double)count;
  evaluator->seconds_per_point = 3e-4 * (double)count;
  evaluator->batch_size = 16;
  return ingot_notes_set(&evaluator->notes, "temperature_k", error, "%s",
                         ingot_options_canonical(options, "temperature"));
}

const ingot_method ingot_calphad_method = {
    .name = "calphad",
    .summary = "Compute phase equilibria from a thermodynamic database",
    .example = "HfNbTaTiZr --temperature 600C:2200C:10 --plot steps.png",
    .options = calphad_options,
    .columns = calphad_columns,
    .main_column = "fcc",
    .create = create,
    .draw = ingot_calphad_draw};
