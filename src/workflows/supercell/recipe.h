/* All that is settled about an alloy's supercells before its atoms are placed
 * (docs/guide/supercell.md).
 */
#pragma once

#include "methods/sro/source.h"
#include "run/method.h"

enum { INGOT_SUPERCELL_MOST_ATOMS = 1000000 };

/* Entries for a table of ingot_option. */
// clang-format off
#define INGOT_SUPERCELL_OPTIONS                                                                    \
  {"atoms", "N", "sites of the cell, in place of 108 on fcc, 128 on bcc and 96 on hcp",            \
   .type = INGOT_OPTION_INTEGER, .lowest = 2, .highest = INGOT_SUPERCELL_MOST_ATOMS},              \
  INGOT_TEMPERATURE_OPTION("whose order the cell has; without it, a special quasirandom structure",\
                           NULL, INGOT_SRO_HOTTEST, 1),                                            \
  {"count", "N", "different cells", .type = INGOT_OPTION_INTEGER, .fallback = "1", .lowest = 1,    \
   .highest = 1000},                                                                               \
  INGOT_KKR_REQUEST_OPTIONS,                                                                       \
  INGOT_SRO_SOURCE_OPTIONS
// clang-format on

typedef struct {
  ingot_sro_source source;
  int atoms; /* 0 for the lattice's usual number */
  int count;
} ingot_supercell_request;

/* Collective. From resolved options. */
ingot_status ingot_supercell_request_read(MPI_Comm comm, ingot_arena *arena,
                                          const ingot_options *options, ingot_notes *notes,
                                          ingot_supercell_request *request, ingot_error *error);

typedef struct {
  int z;           /* 0 for a vacancy, whose sites the files leave empty */
  double fraction; /* as asked for */
  double moment;   /* to start from, in Bohr magnetons */
} ingot_supercell_species;

typedef struct {
  char failure[600]; /* empty if there is a recipe */
  ingot_order_supercell cell;
  double a;          /* in angstrom */
  double kelvin;     /* NaN for a random alloy */
  double transition; /* K; NaN if there is none, or for a random alloy */
  bool paramagnet;   /* half of each species' moments point down */
  int species_count;
  ingot_supercell_species species[INGOT_ORDER_MAX_SPECIES];
  int counts[INGOT_ORDER_MAX_SPECIES];
  double *wanted; /* Warren-Cowley parameters: [shell][species][species] */
} ingot_supercell_recipe;

/* Collective. For the batch's first alloy, on the request's lattice of lowest energy. An alloy that
 * has no recipe is an outcome. */
ingot_status ingot_supercell_recipe_create(ingot_arena *arena, ingot_supercell_request *request,
                                           const ingot_work *work, const ingot_batch *batch,
                                           double kelvin, ingot_supercell_recipe *recipe,
                                           ingot_error *error);

/* The whole atoms, as in Co36Cr36Ni36. */
ingot_status ingot_supercell_formula(const ingot_supercell_recipe *recipe, ingot_buffer *text,
                                     ingot_error *error);
