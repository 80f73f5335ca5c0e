/* What every method that computes equilibria starts from: the database, its phases and classes as
 * the options choose them, an engine, and the database's domain (docs/guide/calphad.md). */
#pragma once

#include "physics/calphad/calphad.h"
#include "run/method.h"

// clang-format off
#define INGOT_CALPHAD_OPTIONS                                                                      \
  {"tdb", "FILE|NAME", "the database: a TDB file, or a name from `ingot data list`",               \
   .type = INGOT_OPTION_FILE, .fallback = "builtin"},                                              \
  {"phases", "A,B", "only these phases (default: all that the database does not reject)"},         \
  {"without", "A,B", "leave these phases out", .repeats = true},                                   \
  {"class", "PHASE=CLASS", "count phases as fcc, bcc, hcp, sigma, laves, rest or liquid; a list",  \
   .repeats = true},                                                                               \
  {"iterations", "N", "give up on a point after this many", .type = INGOT_OPTION_INTEGER,          \
   .fallback = "1000", .lowest = 1, .highest = 100000}

#define INGOT_CALPHAD_DOMAIN_COLUMNS                                                               \
  INGOT_DOMAIN_COLUMN,                                                                             \
  {"unassessed", INGOT_TEXT, NULL, "Pairs that the database does not describe", INGOT_ROLE_NOTE}
// clang-format on

typedef struct {
  const bool *assessed;     /* [element][element] of the database */
  int *atomic_numbers;      /* [element]; -1 for a symbol that is no element's */
  double *lowest, *highest; /* [element]: the authors' limits, as fractions; NULL without any */
  bool by_mass;
} ingot_calphad_domain;

/* Starts zeroed, must not be moved, and is to be freed also when making it fails. */
typedef struct {
  ingot_arena arena;
  ingot_tdb own; /* unless the database is the built-in one, which is read once */
  const ingot_tdb *database;
  const char *name, *sha256;
  ingot_calphad_selection selection;
  ingot_calphad_domain domain;
  ingot_calphad *engine;
  int element_count;
  int elements[INGOT_ELEMENT_COUNT]; /* of the space, in the database; -1 for one that it lacks */
  bool *present;                     /* [species]: what the space's elements can form */
  double *fractions;                 /* [element of the database]: the alloy at hand */
} ingot_calphad_setup;

/* Collective, for a method that has INGOT_CALPHAD_OPTIONS. Gives the evaluator its notes, remarks,
 * identity and the elements that it lacks. */
ingot_status ingot_calphad_setup_create(MPI_Comm comm, const ingot_options *options,
                                        const ingot_space *space, ingot_evaluator *evaluator,
                                        ingot_calphad_setup *setup, ingot_error *error);

/* The set-up that made a result with these notes, on this rank alone and for no space. Refuses a
 * database file that has gone or changed. */
ingot_status ingot_calphad_setup_reopen(const ingot_notes *notes, ingot_calphad_setup *setup,
                                        ingot_error *error);

void ingot_calphad_setup_free(ingot_calphad_setup *setup);

/* Sets `fractions`. INGOT_FAILED if the database lacks an element of this alloy. */
ingot_status ingot_calphad_setup_take_alloy(const ingot_calphad_setup *setup,
                                            const ingot_batch *batch, size_t point,
                                            ingot_error *error);

/* Fills INGOT_CALPHAD_DOMAIN_COLUMNS, which begin at `column`, for the alloy at hand. */
ingot_status ingot_calphad_setup_write_domain(const ingot_calphad_setup *setup, ingot_table *table,
                                              size_t column, size_t row, ingot_error *error);

/* Remarks on a temperature outside the ranges of the functions that the space needs. */
ingot_status ingot_calphad_setup_warn_of_extrapolation(const ingot_calphad_setup *setup,
                                                       double coldest, double hottest,
                                                       ingot_buffer *remarks, ingot_error *error);

/* The steps of ingot_calphad_setup_create that have files of their own. */
ingot_status ingot_calphad_setup_find_domain(ingot_calphad_setup *setup, ingot_error *error);
ingot_status ingot_calphad_setup_describe(const ingot_calphad_setup *setup, bool row_by_row,
                                          ingot_evaluator *evaluator, ingot_error *error);

/* Notes that `what`, such as "Equilibrium", is according to the setup's database. */
ingot_status ingot_calphad_note_caveat(const ingot_calphad_setup *setup, const char *what,
                                       ingot_notes *notes, ingot_error *error);
