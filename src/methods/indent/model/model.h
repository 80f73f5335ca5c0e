/* A model of Vickers hardness against load, with its interval and its domain
 * (docs/theory/indent.md). */
#pragma once

#include "methods/indent/model/process.h"
#include "supervised/validation.h"

#include <stdbool.h>

/* The loads, in N, at which the model was tested. */
typedef struct {
  double least, greatest;
} ingot_indent_loads;

/* A zeroed model is empty. */
typedef struct {
  ingot_indent_process process;
  ingot_trust trust; /* its distance is the process's relative standard deviation */
  ingot_indent_loads loads;
  ingot_notes notes; /* how it was made and how it scored */
  ingot_arena arena;
} ingot_indent_model;

void ingot_indent_model_free(ingot_indent_model *model);

#define INGOT_INDENT_MODEL(name) INGOT_SCOPED(ingot_indent_model_free) ingot_indent_model name = {0}

extern const ingot_model_format ingot_indent_format;

/* A row for each load of each composition, in GPa. They are NaN where ingot_indent_describe
 * refuses, or where the process gives no positive hardness. */
ingot_status ingot_indent_predict(const ingot_indent_model *model, const ingot_batch *batch,
                                  size_t load_count, const double *loads,
                                  ingot_predictions predictions, ingot_error *error);
