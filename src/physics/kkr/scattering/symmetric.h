/* Inverting the KKR matrix A of a crystal that has a centre of inversion, in half the operations.
 *
 * The inversion takes site s to s' in the cell h_s. Then K A is symmetric, where
 *   K[s L][s' L] = (-1)^l exp(i k.h_s),
 * and so 1 / A = (1 / K A) K. For *_simd.c files. */
#pragma once

#include "physics/kkr/scattering/lanes.h"
#include "physics/kkr/scattering/structure_parts.h"

enum { INGOT_KKR_MAX_ORDER = INGOT_CRYSTAL_MAX_SITES * INGOT_CRYSTAL_MAX_ORBITALS };

/* The rows of K A, in an order that puts each orbital beside its image. */
typedef struct {
  const ingot_kkr_structure *structure;
  const ingot_crystal_operation *inversion; /* NULL where the method does not apply */
  int orbital[INGOT_KKR_MAX_ORDER], image[INGOT_KKR_MAX_ORDER], site[INGOT_KKR_MAX_ORDER];
  double parity[INGOT_KKR_MAX_ORDER];
  bool has_phases; /* whether the h_s differ */
} ingot_kkr_symmetric;

/* `m` is [site][L][L'], and must share the symmetry. */
void INGOT_SIMD_NAME(ingot_kkr_symmetric_plan)(const ingot_kkr_structure *structure,
                                               const double complex *m, ingot_kkr_symmetric *plan);

/* Inverts one batch of k in place. Rows of `a` and of `spare` are one longer than the order. */
void INGOT_SIMD_NAME(ingot_kkr_symmetric_invert)(const ingot_kkr_symmetric *plan, int batch,
                                                 lanes *a, lanes *spare);
