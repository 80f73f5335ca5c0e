/* The 60 composition descriptors of the load model: five statistics of twelve element properties
 * (docs/theory/indent.md). */
#pragma once

#include "chem/composition.h"

enum { INGOT_INDENT_DESCRIPTORS = 60 };

typedef struct {
  char name[48], words[48];
  const char *unit;
} ingot_indent_label;

ingot_indent_label ingot_indent_descriptor_label(int descriptor);

/* Of one composition of the batch. Refuses an element that lacks a property. */
ingot_status ingot_indent_describe(const ingot_batch *batch, size_t row,
                                   double values[INGOT_INDENT_DESCRIPTORS], ingot_error *error);
