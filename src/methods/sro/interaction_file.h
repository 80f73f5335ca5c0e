/* Pair interactions from a table, in place of those of KKR-CPA (docs/guide/sro.md). */
#pragma once

#include "base/checksum.h"
#include "chem/composition.h"
#include "physics/order/interactions.h"

#include <mpi.h>

typedef struct {
  const char *path;
  ingot_checksum checksum;
  bool has_lattice[INGOT_CRYSTAL_HCP + 1]; /* those that a column `lattice` names */
  size_t count;
  struct ingot_sro_file_entry *entries;
} ingot_sro_file;

/* Collective. */
ingot_status ingot_sro_file_read(MPI_Comm comm, ingot_arena *arena, const char *path,
                                 ingot_sro_file *file, ingot_error *error);

/* The interactions of the batch's first alloy. An error is the reason why its row has no result. */
ingot_status ingot_sro_file_interactions(ingot_arena *arena, const ingot_sro_file *file,
                                         const ingot_batch *batch,
                                         const ingot_order_lattice *lattice,
                                         ingot_order_interactions *interactions,
                                         ingot_error *error);
