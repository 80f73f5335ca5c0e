/* The columns of `ingot kkr`, and the row that is being filled. */
#pragma once

#include "methods/kkr/request.h"
#include "run/method.h"

// clang-format off
typedef enum {
  INGOT_KKR_COLUMN_LATTICE, INGOT_KKR_COLUMN_SPIN, INGOT_KKR_COLUMN_A, INGOT_KKR_COLUMN_AXIAL_RATIO,
  INGOT_KKR_COLUMN_VOLUME, INGOT_KKR_COLUMN_BULK, INGOT_KKR_COLUMN_ENERGY,
  INGOT_KKR_COLUMN_ABOVE_LOWEST, INGOT_KKR_COLUMN_MOMENT, INGOT_KKR_COLUMN_DENSITY,
  INGOT_KKR_COLUMN_ROOM_A, INGOT_KKR_COLUMN_ROOM_DENSITY, INGOT_KKR_COLUMN_ROOM_ABOVE_LOWEST,
  INGOT_KKR_COLUMN_RANK, INGOT_KKR_COLUMN_FERMI_DOS, INGOT_KKR_COLUMN_ITERATIONS,
  INGOT_KKR_COLUMN_FORMATION, INGOT_KKR_COLUMN_MIXING, INGOT_KKR_COLUMN_RELAXATION,
  INGOT_KKR_COLUMN_REFERENCES,
  INGOT_KKR_COLUMN_TEMPERATURE, INGOT_KKR_COLUMN_THERMAL_SPIN, INGOT_KKR_COLUMN_THERMAL_A,
  INGOT_KKR_COLUMN_THERMAL_ABOVE_LOWEST,
  INGOT_KKR_COLUMN_C11, INGOT_KKR_COLUMN_C12, INGOT_KKR_COLUMN_C44, INGOT_KKR_COLUMN_STABILITY,
  INGOT_KKR_COLUMN_SHEAR, INGOT_KKR_COLUMN_YOUNG, INGOT_KKR_COLUMN_POISSON, INGOT_KKR_COLUMN_PUGH,
  INGOT_KKR_COLUMN_CAUCHY,
  INGOT_KKR_COLUMN_FAULT, INGOT_KKR_COLUMN_CURIE,
  /* These three stand for a column for each element. */
  INGOT_KKR_COLUMN_MISFITS, INGOT_KKR_COLUMN_MOMENTS, INGOT_KKR_COLUMN_CHARGES,
  INGOT_KKR_COLUMN_NOTE,
  INGOT_KKR_COLUMN_COUNT
} ingot_kkr_column;
// clang-format on

/* By ingot_kkr_column, and ended by a zeroed one. */
extern const ingot_column ingot_kkr_columns[INGOT_KKR_COLUMN_COUNT + 1];

/* What a run adds to the equilibrium. */
typedef struct {
  bool axial, formation, dos, temperature, elastic, faults, curie, misfit;
} ingot_kkr_extras;

/* Adds the columns that these call for, and says where each lies. */
ingot_status ingot_kkr_columns_add(const ingot_kkr_extras *extras, const ingot_space *space,
                                   ingot_evaluator *evaluator,
                                   size_t places[INGOT_KKR_COLUMN_COUNT], ingot_error *error);

typedef struct {
  ingot_rows *rows;
  size_t index;
  const size_t *places;
  const ingot_batch *batch;
  char note[1024];
} ingot_kkr_row;

/* The cell of that column; those of further elements follow `element` columns on. */
double *ingot_kkr_row_cell(const ingot_kkr_row *row, ingot_kkr_column column, int element);

static inline void ingot_kkr_row_set(const ingot_kkr_row *row, ingot_kkr_column column,
                                     double value) {
  *ingot_kkr_row_cell(row, column, 0) = value;
}

ingot_status ingot_kkr_row_set_text(const ingot_kkr_row *row, ingot_kkr_column column,
                                    const char *text, ingot_error *error);

/* Adds a clause to the note. */
ingot_status ingot_kkr_row_note(ingot_kkr_row *row, ingot_error *error, const char *format, ...)
    INGOT_PRINTF(3);

/* Fails the row with "what: why", unless it has failed already. Its other cells stay. */
ingot_status ingot_kkr_row_fail(const ingot_kkr_row *row, const char *what, const char *why,
                                ingot_error *error);

/* In g/cm^3, at the alloy's lattice constant. */
double ingot_kkr_alloy_density(const ingot_kkr_alloy *alloy);

/* The columns of the static equilibrium, and those of each element. */
ingot_status ingot_kkr_row_fill(const ingot_kkr_row *row, const ingot_study_outcome *outcome,
                                ingot_error *error);
