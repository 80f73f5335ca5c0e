/* Records of compounds, grouped by composition: hardness at a load, or elastic moduli. */
#pragma once

#include "learn/matrix.h"
#include "methods/indent/model/descriptors.h"

#include <stdint.h>

#define INGOT_INDENT_LEAST_LOAD 1e-6   /* N */
#define INGOT_INDENT_GREATEST_LOAD 1e4 /* N */

enum {
  INGOT_INDENT_LEAST_COMPOUNDS = 10,
  INGOT_INDENT_MOST_ROWS = 6000,
  INGOT_INDENT_MOST_MODULI = 20000,
  INGOT_INDENT_MOST_LOADS = 200 /* at which one run evaluates */
};

typedef struct {
  ingot_composition composition;
  double load, hv;    /* N, GPa */
  double bulk, shear; /* GPa */
} ingot_indent_record;

typedef struct {
  size_t count;
  const ingot_indent_record *records; /* borrowed */
  ingot_batch alloys;                 /* [row] */
  double *loads, *hv;                 /* [row] */
  uint64_t *composition_keys;         /* [row]; equal for the same fractions to 0.01 at.% */
  uint64_t *system_keys;              /* [row]; equal for the same elements */
  size_t *compound_of;                /* [row] */
  ingot_subset first_rows;            /* [compound] */
  ingot_matrix descriptors;           /* [compound][descriptor] */
} ingot_indent_data;

ingot_status ingot_indent_data_create(size_t count, const ingot_indent_record *records,
                                      ingot_arena *arena, ingot_indent_data *data,
                                      ingot_error *error);
