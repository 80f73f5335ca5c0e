/* The passes that turn statements into a database. Each needs those above it. */
#pragma once

#include "physics/calphad/tdb/database.h"
#include "physics/calphad/tdb/statements.h"

typedef struct {
  ingot_tdb *database;
  const ingot_tdb_statement *begin, *end;
} ingot_tdb_reader;

ingot_status ingot_tdb_read_species(const ingot_tdb_reader *reader, ingot_error *error);
ingot_status ingot_tdb_read_phases(const ingot_tdb_reader *reader, ingot_error *error);
ingot_status ingot_tdb_read_amendments(const ingot_tdb_reader *reader, ingot_error *error);
ingot_status ingot_tdb_read_parameters(const ingot_tdb_reader *reader, ingot_error *error);

/* Gives a fault to each end member of an ordered phase that is on another scale than its elements.
 */
ingot_status ingot_tdb_check_ordering(ingot_tdb *database, ingot_error *error);

int ingot_tdb_count(const ingot_tdb_reader *reader, ingot_tdb_keyword keyword);

/* For qsort, on structs whose first member is their name. */
int ingot_tdb_compare_names(const void *left, const void *right);
int ingot_tdb_compare_members(const void *left, const void *right);

/* Gives the phase a fault, unless it has one that concerns every alloy. */
ingot_status ingot_tdb_blame(ingot_tdb *database, ingot_tdb_phase *phase, ingot_error *error,
                             const char *format, ...) INGOT_PRINTF(4);

/* For a statement that cannot be read: blames the phases that it names, or else refuses the file.
 */
ingot_status ingot_tdb_blame_named(ingot_tdb *database, char *text, const char *flaw,
                                   ingot_error *error);

/* The phase that a statement names, perhaps with its suffix or shortened; else -1. */
int ingot_tdb_named_phase(const ingot_tdb *database, char *name);
