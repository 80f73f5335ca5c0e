/* The rows of the `calphad` evaluator. */
#include "methods/calphad/job.h"
#include "methods/calphad/words.h"
#include "physics/calphad/melting.h"

#include <math.h>

typedef struct {
  ingot_calphad_job *job;
  const ingot_batch *batch;
  ingot_rows *rows;
  ingot_buffer phases, field, compositions;
} writer;

static void free_writer(writer *w) {
  ingot_buffer_free(&w->phases);
  ingot_buffer_free(&w->field);
  ingot_buffer_free(&w->compositions);
}

static ingot_status write_sets(writer *w, const ingot_calphad_equilibrium *equilibrium, size_t row,
                               ingot_error *error) {
  const ingot_calphad_setup *setup = &w->job->setup;
  for (int k = 0; k < equilibrium->set_count; k++) {
    const ingot_calphad_stable_set *set = &equilibrium->sets[k];
    INGOT_TRY(ingot_calphad_append_name(setup->database, set->phase, set->unordered, ";",
                                        &w->phases, error));
    INGOT_TRY(ingot_calphad_append_number("=", set->amount, &w->phases, error));
    INGOT_TRY(ingot_calphad_append_name(setup->database, set->phase, set->unordered, " + ",
                                        &w->field, error));
    if (k) INGOT_TRY(ingot_buffer_append(&w->compositions, ";", 1, error));
    INGOT_TRY(ingot_calphad_append_alloy(setup, w->batch, &equilibrium->subsystem, set->x,
                                         &w->compositions, error));
  }
  ingot_table *table = &w->rows->table;
  INGOT_TRY(ingot_calphad_flush_line(&w->phases, table, INGOT_CALPHAD_PHASES, row, error));
  INGOT_TRY(ingot_calphad_flush_line(&w->field, table, INGOT_CALPHAD_PHASE_FIELD, row, error));
  return ingot_calphad_flush_line(&w->compositions, table, INGOT_CALPHAD_COMPOSITIONS, row, error);
}

static ingot_status write_row(writer *w, const ingot_calphad_equilibrium *equilibrium, size_t row,
                              ingot_error *error) {
  const ingot_table *table = &w->rows->table;
  const double liquid = equilibrium->classes[INGOT_CALPHAD_CLASS_LIQUID];
  ingot_table_numbers(table, INGOT_CALPHAD_GIBBS)[row] = equilibrium->gibbs;
  for (int class = 0; class <= INGOT_CALPHAD_CLASS_REST; class ++)
    ingot_table_numbers(table, INGOT_CALPHAD_FIRST_CLASS + class)[row] =
        fmin(equilibrium->classes[class] + (class == INGOT_CALPHAD_CLASS_REST ? liquid : 0), 1);
  ingot_table_numbers(table, INGOT_CALPHAD_ORDERED)[row] = fmin(equilibrium->ordered, 1);
  ingot_table_numbers(table, INGOT_CALPHAD_LIQUID)[row] = fmin(liquid, 1);
  ingot_table_numbers(table, INGOT_CALPHAD_HCP)[row] = fmin(equilibrium->hcp, 1);
  ingot_table_numbers(table, INGOT_CALPHAD_B2)[row] = fmin(equilibrium->b2, 1);
  ingot_table_numbers(table, INGOT_CALPHAD_L12)[row] = fmin(equilibrium->l12, 1);
  ingot_table_numbers(table, INGOT_CALPHAD_PHASE_COUNT)[row] = equilibrium->set_count;
  for (int e = 0; e < w->job->setup.element_count; e++) {
    const int place = ingot_calphad_place_of(&w->job->setup, &equilibrium->subsystem, e);
    if (place >= 0)
      ingot_table_numbers(table, INGOT_CALPHAD_FIRST_POTENTIAL + e)[row] = equilibrium->mu[place];
  }
  INGOT_TRY(ingot_calphad_setup_write_domain(&w->job->setup, &w->rows->table,
                                             table->column_count - 2, row, error));
  return write_sets(w, equilibrium, row, error);
}

static ingot_status find_melting(const ingot_calphad_job *job, double melting[2],
                                 ingot_error *error) {
  INGOT_TRY_AT(
      ingot_calphad_solidus(job->setup.engine, job->setup.fractions, &melting[0], NULL, error),
      "solidus");
  INGOT_TRY_AT(ingot_calphad_liquidus(job->setup.engine, job->setup.fractions, melting[0],
                                      &melting[1], NULL, error),
               "liquidus");
  return INGOT_OK;
}

/* A solidus or liquidus that fails fails the alloy's rows. */
static ingot_status write_melting(const writer *w, size_t first_row, ingot_error *error) {
  ingot_table *table = &w->rows->table;
  const size_t first_column = INGOT_CALPHAD_FIRST_POTENTIAL + w->job->setup.element_count;
  ingot_error why;
  double melting[2] = {NAN, NAN};
  const ingot_status status = find_melting(w->job, melting, &why);
  for (size_t row = first_row; row < table->row_count; row++) {
    for (size_t i = 0; i < 2; i++) ingot_table_numbers(table, first_column + i)[row] = melting[i];
    if (status != INGOT_OK) INGOT_TRY(ingot_rows_fail(w->rows, row, why.message, error));
  }
  return INGOT_OK;
}

/* Each temperature but an alloy's first starts from the one before. */
static ingot_status write_alloy(writer *w, const ingot_work *work, size_t point,
                                ingot_error *error) {
  const ingot_calphad_job *job = w->job;
  const size_t first_row = w->rows->table.row_count;
  bool solved = false;
  for (size_t i = 0; i < job->temperatures.count; i++) {
    INGOT_TRY(ingot_poll(&work->poller, error));
    const double temperature = ingot_row_condition_at(&job->temperatures, work, point, i);
    size_t row;
    INGOT_TRY(ingot_rows_add(w->rows, point, &row, error));
    ingot_table_numbers(&w->rows->table, INGOT_CALPHAD_TEMPERATURE)[row] = temperature;
    ingot_calphad_equilibrium equilibrium;
    ingot_error why;
    if (ingot_calphad_setup_take_alloy(&job->setup, w->batch, point, &why) != INGOT_OK ||
        (solved ? ingot_calphad_continue : ingot_calphad_solve)(
            job->setup.engine, job->setup.fractions, temperature, &equilibrium, &why) != INGOT_OK) {
      INGOT_TRY(ingot_rows_fail(w->rows, row, why.message, error));
      continue;
    }
    INGOT_TRY(write_row(w, &equilibrium, row, error));
    solved = true;
  }
  return solved && job->temperatures.count > 1 ? write_melting(w, first_row, error) : INGOT_OK;
}

ingot_status ingot_calphad_rows(void *state, const ingot_work *work, const ingot_batch *batch,
                                int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  INGOT_SCOPED(free_writer) writer w = {.job = state, .batch = batch, .rows = rows};
  for (size_t point = 0; point < batch->count; point++)
    INGOT_TRY(write_alloy(&w, work, point, error));
  return INGOT_OK;
}
