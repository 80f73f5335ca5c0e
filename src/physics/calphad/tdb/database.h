/* A thermodynamic database, as read from a TDB file (docs/guide/tdb.md). Names are in capitals, and
 * elements, species and phases are sorted by name, so that nothing depends on the file's order.
 *
 * What cannot be used is kept as a `fault`: a message with the line, which becomes an error only
 * when a calculation needs that piece. */
#pragma once

#include "base/buffer.h"
#include "physics/calphad/tdb/expression.h"

enum { INGOT_TDB_MAX_BYTES = 32 << 20, INGOT_TDB_MAX_SUBLATTICES = 12, INGOT_TDB_MAX_ORDER = 15 };

typedef struct {
  int element;
  double amount;
} ingot_tdb_part;

/* Every element is one too. The vacancy has no parts. */
typedef struct {
  const char *name;
  int line;
  bool charged, anion;
  bool foreign; /* holds something that the file does not declare, so it is never present */
  int part_count;
  ingot_tdb_part *parts;
} ingot_tdb_species;

/* A constituent of a phase. Lists of them are sorted. */
typedef struct {
  int sublattice, species;
} ingot_tdb_member;

typedef enum {
  INGOT_TDB_ENERGY,
  INGOT_TDB_CURIE,
  INGOT_TDB_MOMENT,
  INGOT_TDB_KINDS
} ingot_tdb_kind;

typedef struct {
  int phase;
  ingot_tdb_kind kind;
  int order;
  int value;     /* an index of the database's values, which has the line and any fault */
  bool muggianu; /* one of a ternary interaction that has orders above 0 */
  bool implied;  /* one of those that a wildcard beside a constituent stands for */
  bool repeated; /* adds to an earlier one with the same designation */
  int member_count;
  ingot_tdb_member *members; /* a wildcard has none */
} ingot_tdb_parameter;

/* TYPE_DEFINITION ... IF (condition) THEN TDB RESTORE_PHASE, or REJECT_PHASE. */
typedef struct ingot_tdb_rule {
  const char *condition; /* NULL for always */
  bool rejects;
  const struct ingot_tdb_rule *earlier;
} ingot_tdb_rule;

typedef struct {
  const char *name, *codes, *fault;
  const char *fault_condition; /* if not NULL, the fault concerns only the alloys that meet it */
  int line;
  char suffix;                 /* the letter after the colon, or 0 */
  bool rejected;               /* by default, before the rules */
  const ingot_tdb_rule *rules; /* the last; the latest whose condition holds decides */
  int sublattice_count, member_count, parameter_count;
  double sites[INGOT_TDB_MAX_SUBLATTICES];
  ingot_tdb_member *members;
  const ingot_tdb_parameter *parameters; /* with the images that :F and :B ask for */
  double antiferromagnetic, structure;   /* the magnetic model's factors f and p; 0 without one */
  int parent;                            /* the disordered part, or -1 */
  bool never_disorders;                  /* its energy is simply added to that part's */
} ingot_tdb_phase;

typedef struct {
  ingot_arena arena;
  int element_count, species_count, phase_count, value_count;
  const char **elements;
  ingot_tdb_species *species;
  ingot_tdb_phase *phases;
  ingot_tdb_value *values;     /* functions, then the parameters' values */
  const char *selection_fault; /* why the file's default choice of phases cannot be followed */
  ingot_buffer remarks;        /* lines for the user */
} ingot_tdb;

/* `database` starts zeroed, and is to be freed also when this fails. */
ingot_status ingot_tdb_read(const char *bytes, size_t size, ingot_tdb *database,
                            ingot_error *error);
void ingot_tdb_free(ingot_tdb *database);

/* The index of the one with that name in any letter case, or -1. */
int ingot_tdb_find_element(const ingot_tdb *database, const char *name);
int ingot_tdb_find_species(const ingot_tdb *database, const char *name);
int ingot_tdb_find_phase(const ingot_tdb *database, const char *name);

/* The index in the phase's members, or -1. */
int ingot_tdb_find_member(const ingot_tdb_phase *phase, int sublattice, int species);

/* Whether a condition such as "(CO AND (FE OR NI))" holds where present[species] are. With NULL for
 * those, whether it can be read. */
bool ingot_tdb_condition_holds(const ingot_tdb *database, const char *condition,
                               const bool *present);

/* The permutations of the first four sublattices under which the phase is symmetric: 24 for :F, 8
 * for :B and otherwise the identity alone. Returns their number. */
int ingot_tdb_symmetries(const ingot_tdb_phase *phase, int permutations[24][4]);
