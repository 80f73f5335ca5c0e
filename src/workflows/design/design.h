/* Searching for alloys (docs/guide/design.md). */
#pragma once

#include "base/checksum.h"
#include "methods/methods.h"

#include <ingot/result.h>

enum { INGOT_DESIGN_MOST_TABLES = 24 };

/* The option tables that a search accepts, ended by NULL as ingot_options_check takes them: its
 * own, ingot_run_options, and each evaluator's. `titles` says what each is for. */
typedef struct {
  const ingot_option *tables[INGOT_DESIGN_MOST_TABLES + 1];
  const char *titles[INGOT_DESIGN_MOST_TABLES];
} ingot_design_tables;

ingot_design_tables ingot_design_option_tables(void);

/* Collective. Does what `ingot design` does, for a caller that has checked the options against the
 * tables and may have added some of its own. Rank 0 gets the open result and the others NULL. Its
 * rows are the finds, best first. If nothing meets the requirements the call still succeeds, and
 * the rows are the nearest misses, of which none is "ok". */
ingot_status ingot_design(MPI_Comm comm, const ingot_options *options, const ingot_monitor *monitor,
                          ingot_result **result, ingot_error *error);

/* The same with other evaluators than ingot's own; the list ends with NULL. */
ingot_status ingot_design_among(MPI_Comm comm, const ingot_method *const *kinds,
                                const ingot_options *options, const ingot_monitor *monitor,
                                ingot_result **result, ingot_error *error);

/* What a search would do. */
typedef struct {
  ingot_table columns; /* of the result; no rows */
  int element_count;
  int elements[INGOT_ELEMENT_COUNT];
  uint64_t evaluations, most_finds;
  double seconds;                /* of one core, roughly */
  double megabytes, file_bytes;  /* memory of rank 0, and the result's size, roughly */
  ingot_checksum input_checksum; /* as the result will have it */
} ingot_design_plan;

/* Collective. Refuses all that ingot_design would refuse of the options, and evaluates nothing.
 * `plan` starts zeroed; free it also when this fails. */
ingot_status ingot_design_check(MPI_Comm comm, const ingot_options *options,
                                ingot_design_plan *plan, ingot_error *error);
void ingot_design_plan_free(ingot_design_plan *plan);
