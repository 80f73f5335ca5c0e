/* What the parts of `ingot train hardness` share. */
#pragma once

#include "methods/hardness/model/train.h"
#include "supervised/training.h"

enum { INGOT_HARDNESS_MOST_GROUPS = 12 };

/* The fields of its tables. */
enum {
  INGOT_HARDNESS_HV = INGOT_SPECIMEN_VALUE,
  INGOT_HARDNESS_PHASES = INGOT_SPECIMEN_FIRST_EXTRA,
  INGOT_HARDNESS_GROUP
};

extern const ingot_trainer ingot_hardness_trainer;

/* Test rows that share a label. */
typedef struct {
  const char *name;
  ingot_subset rows;   /* all */
  ingot_subset unseen; /* those whose composition training did not hold */
} ingot_hardness_group;

typedef struct {
  ingot_labelled data, yields, test;
  ingot_hardness_model model;
  ingot_hardness_validation validation;
  ingot_predictions tested;
  double *trained; /* [test row]: 1 or 0 */
  size_t group_count;
  ingot_hardness_group groups[INGOT_HARDNESS_MOST_GROUPS];
} ingot_hardness_outcome;

ingot_status ingot_hardness_report(const ingot_hardness_outcome *outcome, ingot_buffer *text,
                                   ingot_error *error);
ingot_status ingot_hardness_list_held_out(const ingot_hardness_outcome *outcome,
                                          ingot_training *training, ingot_error *error);
ingot_status ingot_hardness_draw_training(const ingot_hardness_outcome *outcome,
                                          ingot_figure *figure, ingot_error *error);
