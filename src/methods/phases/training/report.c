/* Scores of a phases model, by group of rows. */

#include "learn/scores.h"
#include "methods/phases/training/parts.h"
#include "supervised/held_out.h"

#include <math.h>
#include <string.h>

/* The rows of one part; of one table or one order too, where those are set. */
typedef struct {
  ingot_phases_part part;
  const ingot_phases_table *table;
  int order;
} filter;

static bool passes(const ingot_phases_outcome *outcome, filter f, size_t row) {
  return outcome->parts[row] == f.part &&
         (!f.table || (row >= f.table->first && row < f.table->first + f.table->count)) &&
         (!f.order || ingot_phases_order(&outcome->data.labels, row) == f.order);
}

/* Adds nothing if no row passes. */
static ingot_status add_group(ingot_phases_outcome *outcome, filter f, ingot_phases_group group,
                              ingot_error *error) {
  const size_t rows = outcome->data.labels.fractions.rows;
  size_t *indices;
  size_t count = 0;
  for (size_t row = 0; row < rows; row++) count += passes(outcome, f, row);
  if (!count) return INGOT_OK;
  INGOT_ALLOCATE(&outcome->arena, indices, count);
  group.rows.indices = indices;
  for (size_t row = 0; row < rows; row++)
    if (passes(outcome, f, row)) indices[group.rows.count++] = row;
  if (f.order)
    INGOT_TRY(ingot_arena_print(&outcome->arena, &group.name, error, "  order %d", f.order));
  return ingot_buffer_append(&outcome->groups, &group, sizeof group, error);
}

/* A group that was held out, and its orders. */
static ingot_status add_test(ingot_phases_outcome *outcome, filter f, const char *name,
                             const double *predicted, ingot_error *error) {
  INGOT_TRY(add_group(
      outcome, f,
      (ingot_phases_group){.name = name, .predicted = predicted, .held_out = true, .drawn = true},
      error));
  for (f.order = 1; f.order <= outcome->model.system.element_count; f.order++)
    INGOT_TRY(add_group(outcome, f, (ingot_phases_group){.predicted = predicted}, error));
  return INGOT_OK;
}

ingot_status ingot_phases_add_groups(ingot_phases_outcome *outcome, ingot_error *error) {
  const ingot_phases_data *data = &outcome->data;
  const ingot_matrix fractions = data->labels.fractions;
  double *predicted;
  INGOT_ALLOCATE(&outcome->arena, predicted, fractions.rows * outcome->model.system.output_count);
  INGOT_TRY(ingot_phases_from_fractions(&outcome->model, ingot_simd_best(), fractions,
                                        data->labels.kelvin, predicted, error));
  INGOT_TRY(add_group(
      outcome, (filter){INGOT_PHASES_TRAINING},
      (ingot_phases_group){.name = "training", .predicted = predicted, .drawn = true}, error));
  INGOT_TRY(add_group(outcome, (filter){INGOT_PHASES_VALIDATION},
                      (ingot_phases_group){.name = "validation", .predicted = predicted}, error));
  INGOT_TRY(add_test(outcome, (filter){INGOT_PHASES_TEST}, "test", predicted, error));
  INGOT_TRY(add_test(outcome, (filter){INGOT_PHASES_WITHHELD}, "withheld", predicted, error));
  for (const ingot_phases_table *t = data->tables; t < data->tables + data->table_count; t++)
    if (t->role == INGOT_PHASES_CHECK)
      INGOT_TRY(add_test(outcome, (filter){INGOT_PHASES_CHECKED, t}, t->name, predicted, error));
  return INGOT_OK;
}

ingot_status ingot_phases_group_values(const ingot_phases_outcome *outcome,
                                       const ingot_phases_group *group, int output,
                                       ingot_arena *arena, double **labels, double **predicted,
                                       ingot_error *error) {
  INGOT_ALLOCATE(arena, *labels, group->rows.count);
  INGOT_ALLOCATE(arena, *predicted, group->rows.count);
  for (size_t i = 0; i < group->rows.count; i++) {
    const size_t row = ingot_subset_at(group->rows, i);
    (*labels)[i] = ingot_matrix_row(outcome->data.labels.targets, row)[output];
    (*predicted)[i] = group->predicted[row * outcome->model.system.output_count + output];
  }
  return INGOT_OK;
}

double ingot_phases_r2(size_t count, const double *labels, const double *predicted) {
  bool varies = false;
  for (size_t i = 1; i < count; i++) varies |= fabs(labels[i] - labels[0]) > 1e-6;
  return varies ? ingot_score((ingot_subset){.count = count}, labels, predicted).r2 : NAN;
}

double ingot_phases_test_error(const ingot_phases_outcome *outcome) {
  const ingot_phases_system *system = &outcome->model.system;
  const ingot_matrix targets = outcome->data.labels.targets;
  const double *predicted = ingot_phases_group_at(outcome, 0)->predicted;
  double squares = 0;
  size_t count = 0;
  for (size_t row = 0; row < targets.rows; row++)
    for (int k = 0; outcome->parts[row] == INGOT_PHASES_TEST && k < system->class_count;
         k++, count++)
      squares +=
          pow(predicted[row * system->output_count + k] - ingot_matrix_row(targets, row)[k], 2);
  return sqrt(squares / (double)count);
}

static int width_of(const char *name) {
  return strlen(name) > 7 ? (int)strlen(name) : 7;
}

static ingot_status print_group(const ingot_phases_outcome *outcome,
                                const ingot_phases_group *group, bool errors, ingot_buffer *text,
                                ingot_error *error) {
  const ingot_phases_system *system = &outcome->model.system;
  INGOT_TRY(ingot_buffer_print(text, error, "%-22.22s %8zu", group->name, group->rows.count));
  for (int k = 0; k < system->output_count; k++) {
    INGOT_SCRATCH(scratch);
    double *labels, *predicted;
    INGOT_TRY(ingot_phases_group_values(outcome, group, k, &scratch, &labels, &predicted, error));
    const size_t count = group->rows.count;
    const double score = errors ? ingot_score((ingot_subset){.count = count}, labels, predicted).mae
                                : ingot_phases_r2(count, labels, predicted);
    const int width = width_of(system->outputs[k]);
    INGOT_TRY(isnan(score) ? ingot_buffer_print(text, error, " %*s", width, "-")
                           : ingot_buffer_print(text, error, score > -10 ? " %*.4f" : " %*.2g",
                                                width, score));
  }
  return ingot_buffer_print(text, error, "\n");
}

ingot_status ingot_phases_report_scores(const ingot_phases_outcome *outcome, ingot_buffer *text,
                                        ingot_error *error) {
  const ingot_phases_system *system = &outcome->model.system;
  for (int errors = 0; errors < 2; errors++) {
    INGOT_TRY(ingot_buffer_print(text, error, "%s%-22s %8s", errors ? "\n" : "",
                                 errors ? "mean absolute error" : "R2", "rows"));
    for (int k = 0; k < system->output_count; k++)
      INGOT_TRY(ingot_buffer_print(text, error, " %7s", system->outputs[k]));
    INGOT_TRY(ingot_buffer_print(text, error, "\n"));
    for (size_t g = 0; g < ingot_phases_group_count(outcome); g++) {
      const ingot_phases_group *group = ingot_phases_group_at(outcome, g);
      if (!errors || group->held_out) INGOT_TRY(print_group(outcome, group, errors, text, error));
    }
  }
  return INGOT_OK;
}

static ingot_status list_group(const ingot_phases_outcome *outcome, const ingot_phases_group *group,
                               ingot_training *training, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_phases_system *system = &outcome->model.system;
  const ingot_phases_labels *labels = &outcome->data.labels;
  const ingot_subset all = {.count = group->rows.count};
  ingot_held_out_column columns[2 * INGOT_PHASES_MAX_OUTPUTS + 2] = {{"set", .text = group->name}};
  size_t count = 1;
  ingot_matrix fractions, kelvin;
  INGOT_TRY(ingot_matrix_select(labels->fractions, group->rows,
                                (ingot_subset){.count = labels->fractions.columns}, &scratch,
                                &fractions, error));
  INGOT_TRY(ingot_matrix_select(
      (ingot_matrix){.rows = labels->fractions.rows, .columns = 1, .values = labels->kelvin},
      group->rows, (ingot_subset){.count = 1}, &scratch, &kelvin, error));
  if (ingot_phases_reads_temperature(system))
    columns[count++] =
        (ingot_held_out_column){.name = "temperature_k", .unit = "K", .numbers = kelvin.values};
  for (int k = 0; k < system->output_count; k++) {
    double *given, *predicted;
    const char *name;
    INGOT_TRY(ingot_phases_group_values(outcome, group, k, &scratch, &given, &predicted, error));
    INGOT_TRY(ingot_arena_print(&scratch, &name, error, "%s_predicted", system->outputs[k]));
    columns[count++] = (ingot_held_out_column){.name = system->outputs[k], .numbers = given};
    columns[count++] = (ingot_held_out_column){.name = name, .numbers = predicted};
  }
  const ingot_batch alloys = {.count = all.count,
                              .element_count = system->element_count,
                              .elements = system->elements,
                              .fractions = fractions.values};
  return ingot_held_out_add(training, &alloys, all, count, columns, error);
}

ingot_status ingot_phases_list_held_out(const ingot_phases_outcome *outcome,
                                        ingot_training *training, ingot_error *error) {
  for (size_t g = 0; g < ingot_phases_group_count(outcome) && ingot_held_out_wanted(training);
       g++) {
    const ingot_phases_group *group = ingot_phases_group_at(outcome, g);
    if (group->held_out) INGOT_TRY(list_group(outcome, group, training, error));
  }
  return INGOT_OK;
}
