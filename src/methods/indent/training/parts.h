/* What the parts of `ingot train indent` share. */
#pragma once

#include "methods/indent/model/study.h"
#include "supervised/training.h"

extern const ingot_trainer ingot_indent_trainer;

/* Collective. Reads each file that the option `data` or `moduli` names, into the training's arena.
 */
ingot_status ingot_indent_tables_read(ingot_training *training, bool moduli,
                                      ingot_indent_data *data, ingot_error *error);

typedef struct {
  ingot_indent_data measured, moduli;
  ingot_indent_model model;
  ingot_indent_validation validation;
  ingot_indent_study study; /* its `curve` is NULL if there was none */
} ingot_indent_outcome;

ingot_status ingot_indent_report(const ingot_indent_outcome *outcome, ingot_buffer *text,
                                 ingot_error *error);
ingot_status ingot_indent_list_held_out(const ingot_indent_outcome *outcome,
                                        ingot_training *training, ingot_error *error);
ingot_status ingot_indent_draw_training(const ingot_indent_outcome *outcome, ingot_figure *figure,
                                        ingot_error *error);
