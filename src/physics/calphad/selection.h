/* Which phases take part, and what each counts as (docs/theory/calphad.md). */
#pragma once

#include "physics/calphad/model.h"

/* The melt counts as `rest` among the five classes. */
typedef enum {
  INGOT_CALPHAD_CLASS_FCC,
  INGOT_CALPHAD_CLASS_BCC,
  INGOT_CALPHAD_CLASS_SIGMA,
  INGOT_CALPHAD_CLASS_LAVES,
  INGOT_CALPHAD_CLASS_REST,
  INGOT_CALPHAD_CLASS_LIQUID,
  INGOT_CALPHAD_CLASS_COUNT
} ingot_calphad_phase_class;

extern const char *const ingot_calphad_phase_class_names[INGOT_CALPHAD_CLASS_COUNT];

typedef struct {
  ingot_calphad_phase_class class;
  bool hcp;     /* of the class `rest`, and hexagonal close-packed */
  bool guessed; /* from the sublattices, since the file does not state the structure */
} ingot_calphad_structure;

typedef struct {
  const ingot_tdb *database;
  bool by_default;                    /* the user named no phases */
  bool *chosen;                       /* [phase] */
  ingot_calphad_phase_class *classes; /* [phase] */
  bool *hcp, *guessed;                /* [phase], as in ingot_calphad_structure */
} ingot_calphad_selection;

/* `names` is a list such as "FCC_A1,LIQUID", or NULL for all that the database does not reject. */
ingot_status ingot_calphad_selection_create(const ingot_tdb *database, const char *names,
                                            ingot_arena *arena, ingot_calphad_selection *selection,
                                            ingot_error *error);

/* Leaves out the phases of a list such as "SIGMA,GRAPHITE". */
ingot_status ingot_calphad_selection_exclude(ingot_calphad_selection *selection, const char *names,
                                             ingot_error *error);

/* Overrides classes with a list such as "CU2MG=laves,NIAL=rest". */
ingot_status ingot_calphad_selection_classify(ingot_calphad_selection *selection, const char *list,
                                              ingot_error *error);

/* Sets present[species] for those made only of the listed elements of the database. */
void ingot_calphad_species_present(const ingot_tdb *database, const int *elements, int count,
                                   bool *present);

/* Whether the phase is chosen and can be made of the species. */
bool ingot_calphad_selection_allows(const ingot_calphad_selection *selection, int phase,
                                    const bool *present);

/* Whether an allowed ordered phase has this one as its disordered part, with all its constituents.
 */
bool ingot_calphad_selection_replaces(const ingot_calphad_selection *selection, int phase,
                                      const bool *present);

/* Refuses an allowed phase that needs something faulty. Remarks on repeated parameters, unless
 * `remarks` is NULL. */
ingot_status ingot_calphad_selection_check(const ingot_calphad_selection *selection,
                                           const bool *present, ingot_buffer *remarks,
                                           ingot_error *error);

ingot_calphad_structure ingot_calphad_structure_of(const ingot_tdb *database, int phase,
                                                   ingot_tdb_memo *memo);
bool ingot_calphad_phase_is_gas(const ingot_tdb_phase *phase);
