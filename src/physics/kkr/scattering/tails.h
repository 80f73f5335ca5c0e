/* The free waves beyond lmax that arrive at a site from all others. They do not scatter, so the KKR
 * matrix keeps its size, but they carry density between the spheres. With l for an orbital up to
 * lmax and h for one above, these are the zone averages of
 *
 *   (tau g)_lh   and   (g + g tau g)_hh'.
 *
 * The free-electron poles cancel between the last two terms at each k. */
#pragma once

#include "physics/crystal/gaunt.h"
#include "physics/kkr/scattering/structure.h"

typedef struct {
  int first, second;
} ingot_kkr_orbital_pair;

typedef struct {
  ingot_kkr_structure *structure;
  int high_count; /* orbitals above lmax */
  int pair_count;
  const ingot_kkr_orbital_pair *pairs; /* the elements hh' that are wanted, by L */
  int size;                            /* of a site's sums: [h][l], and then [pair] */

  int low_term_count, pair_term_count;
  ingot_crystal_term *low_terms;  /* g_lh from Ewald's D_L, to h orbitals + l */
  ingot_crystal_term *pair_terms; /* g_hh', to the pair */
  double *work, *sums;            /* in lanes */
} ingot_kkr_tails;

/* For waves up to `tail_lmax`; the integrals reach at least tail_lmax + lmax. The crystal and the
 * pairs are borrowed. */
ingot_status ingot_kkr_tails_create(ingot_arena *arena, const ingot_crystal *crystal,
                                    const ingot_crystal_gaunt *gaunt, int tail_lmax,
                                    const ingot_kkr_orbital_pair *pairs, int pair_count,
                                    ingot_simd path, ingot_kkr_tails *tails, ingot_error *error);

/* Fills `sums`, [site][size], from `count` irreducible points, for the medium m,
 * [site][orbitals][orbitals]. The crystal's symmetry is still to be applied to them. */
void ingot_kkr_tails_sum(ingot_kkr_tails *tails, double complex kappa_squared, double (*k)[3],
                         const double *weights, int count, const double complex *m,
                         double complex *sums);

/* Adds the points that the structure holds to the sums in lanes. */
typedef void ingot_kkr_tails_kernel(ingot_kkr_tails *tails, const double complex *m);
INGOT_SIMD_DECLARE(ingot_kkr_tails_kernel, ingot_kkr_tails_add);

/* Adds up the lanes, of which the last are Ewald's D_L, and clears them. */
typedef void ingot_kkr_tails_total_kernel(ingot_kkr_tails *tails, double complex *sums,
                                          double complex *constants);
INGOT_SIMD_DECLARE(ingot_kkr_tails_total_kernel, ingot_kkr_tails_total);

enum { INGOT_KKR_TAILS_BLOCK = 2 }; /* orbitals that the kernel takes at once */
