/* Analyses of a result file (docs/guide/analysis.md): each gives a table, a summary and a picture.
 */
#pragma once

#include "present/figures/figure.h"

#include <mpi.h>
#include <stdio.h>

extern const ingot_option ingot_analysis_options[];

/* One analysis. The caller zeroes it and sets the first four members. */
typedef struct {
  MPI_Comm comm;
  const ingot_result *result;
  const ingot_options *options; /* resolved */
  FILE *log;                    /* for progress; may be NULL */

  ingot_table table, summary;
  ingot_figure figure; /* its caption also says which rows were used */
} ingot_analysis;

/* Collective. `name` is pearson, pca, shap, pairs, tsne or phase-triangle. The outcome is on rank
 * 0; only shap gives the other ranks work. */
ingot_status ingot_analysis_run(const char *name, ingot_analysis *analysis, ingot_error *error);
void ingot_analysis_free(ingot_analysis *analysis);

typedef ingot_status ingot_analysis_analyser(ingot_analysis *analysis, ingot_error *error);
ingot_analysis_analyser ingot_analysis_run_pearson, ingot_analysis_run_pca, ingot_analysis_run_shap,
    ingot_analysis_run_pairs, ingot_analysis_run_tsne, ingot_analysis_run_triangle;
