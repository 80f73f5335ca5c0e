/* Reading the name of an alloy (docs/guide/alloys.md). */
#ifndef INGOT_ALLOY_H
#define INGOT_ALLOY_H

#include <ingot/status.h>

typedef struct {
  int element_count;
  const char *symbols[40]; /* valid for ever */
  double fractions[40];    /* atomic; they sum to 1 */
} ingot_alloy;

/* Reads a name as the commands do without --units. */
INGOT_API ingot_status ingot_alloy_read(const char *name, ingot_alloy *alloy, ingot_error *error);

#endif
