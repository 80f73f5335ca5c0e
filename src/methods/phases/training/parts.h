/* The pieces of `ingot train phases`. */
#pragma once

#include "methods/phases/model/fit.h"
#include "space/space.h"
#include "supervised/training.h"

extern const ingot_trainer ingot_phases_trainer;

/* What a table is for: splitting, training alone, or scoring alone. */
typedef enum { INGOT_PHASES_DATA, INGOT_PHASES_EXTRA, INGOT_PHASES_CHECK } ingot_phases_role;

/* A table's rows are consecutive. */
typedef struct {
  const char *name;
  ingot_phases_role role;
  size_t first, count;
} ingot_phases_table;

typedef struct {
  ingot_phases_labels labels;
  uint64_t *keys; /* [row]: equal for equal compositions */
  size_t table_count;
  ingot_phases_table *tables;
  ingot_notes notes; /* `data`, and what the tables say of the database and the temperature */
  ingot_buffer remarks;
  ingot_arena arena;
} ingot_phases_data;

/* Collective. Reads --data, --extra and --test, and keeps the first row of each composition at each
 * temperature. */
ingot_status ingot_phases_data_read(MPI_Comm comm, const ingot_options *options, bool reads_ties,
                                    ingot_phases_data *data, ingot_error *error);
void ingot_phases_data_free(ingot_phases_data *data);

/* The column of a class, such as fcc or f_FCC; -1 if there is none. */
int ingot_phases_find_column(const ingot_space *space, const char *name);

/* NaN for a cell that holds no number, such as #N/A. */
double ingot_phases_cell(const ingot_table *rows, int column, size_t row);

/* Whether a row of a space has a composition, and no status of its own but `ok`. */
bool ingot_phases_row_is_ok(const ingot_space *space, const ingot_table *rows, size_t row);

/* A row's fractions of the system's elements; false if it holds another element. */
bool ingot_phases_row_fractions(const ingot_phases_system *system, const ingot_space *space,
                                const ingot_table *rows, size_t row, double *fractions);
uint64_t ingot_phases_key(int count, const double *fractions);

/* Temperatures that differ by no more are one. */
#define INGOT_PHASES_SAME_KELVIN .5

typedef enum {
  INGOT_PHASES_TRAINING,
  INGOT_PHASES_VALIDATION,
  INGOT_PHASES_TEST,
  INGOT_PHASES_WITHHELD, /* by --up-to-order or --leave-out */
  INGOT_PHASES_CHECKED,  /* a row of --test */
  INGOT_PHASES_UNUSED
} ingot_phases_part;

typedef struct {
  bool by_medoids;
  int highest_order; /* 0 for no limit */
  int left_out;      /* the place of an element, or -1 */
  uint64_t seed;
} ingot_phases_split;

ingot_status ingot_phases_divide(const ingot_phases_data *data, const ingot_phases_split *split,
                                 ingot_phases_part *parts, ingot_error *error);
int ingot_phases_order(const ingot_phases_labels *labels, size_t row);

/* Rows that are scored together. */
typedef struct {
  const char *name;
  ingot_subset rows;
  const double *predicted; /* [row of the labels][output of the model] */
  bool held_out, drawn;
} ingot_phases_group;

typedef struct ingot_phases_experiments ingot_phases_experiments;

typedef struct {
  ingot_phases_data data;
  ingot_phases_split split;
  ingot_phases_part *parts;
  ingot_phases_model model;
  ingot_buffer groups; /* of ingot_phases_group */
  const ingot_phases_experiments *experiments;
  ingot_arena arena;
} ingot_phases_outcome;

static inline size_t ingot_phases_group_count(const ingot_phases_outcome *outcome) {
  return outcome->groups.size / sizeof(ingot_phases_group);
}

static inline const ingot_phases_group *ingot_phases_group_at(const ingot_phases_outcome *outcome,
                                                              size_t index) {
  return (const ingot_phases_group *)outcome->groups.data + index;
}

/* Predicts every row, and adds the groups that the split defines. */
ingot_status ingot_phases_add_groups(ingot_phases_outcome *outcome, ingot_error *error);

/* One output of a group, in new arrays. */
ingot_status ingot_phases_group_values(const ingot_phases_outcome *outcome,
                                       const ingot_phases_group *group, int output,
                                       ingot_arena *arena, double **labels, double **predicted,
                                       ingot_error *error);

/* NaN where the labels differ by no more than rounding. */
double ingot_phases_r2(size_t count, const double *labels, const double *predicted);

/* The root-mean-square error of the classes in the test split. */
double ingot_phases_test_error(const ingot_phases_outcome *outcome);

ingot_status ingot_phases_report_scores(const ingot_phases_outcome *outcome, ingot_buffer *text,
                                        ingot_error *error);
ingot_status ingot_phases_list_held_out(const ingot_phases_outcome *outcome,
                                        ingot_training *training, ingot_error *error);
ingot_status ingot_phases_draw_training(const ingot_phases_outcome *outcome, ingot_figure *figure,
                                        ingot_error *error);

/* Collective. Reads --experiments and --beside. */
ingot_status ingot_phases_experiments_read(MPI_Comm comm, const ingot_options *options,
                                           ingot_phases_outcome *outcome, ingot_error *error);
ingot_status ingot_phases_report_experiments(const ingot_phases_outcome *outcome,
                                             ingot_buffer *text, ingot_error *error);
