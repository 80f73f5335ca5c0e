/* The inside of a structure, shared by its kernels. Ewald's D_L(k) are the coefficients of
 * j_l(kappa r) Y_L in the Bloch sum of the free Green function. Kernels hold one k in each lane. */
#pragma once

#include "physics/crystal/harmonics.h"
#include "physics/kkr/scattering/structure.h"

#include <stdbool.h>

enum {
  INGOT_KKR_MAX_PAIRS = INGOT_CRYSTAL_MAX_SITES * (INGOT_CRYSTAL_MAX_SITES - 1) + 1,
  INGOT_KKR_MAX_REACH = 48,        /* the largest lattice index in any sum */
  INGOT_KKR_HARMONICS_AT_ONCE = 5, /* whose sums stay in registers */
  INGOT_KKR_WIDEST = 8             /* lanes */
};

/* X = R + r_t - r_s */
typedef struct {
  int n[3];
  double x[3], length;
  bool shares_radial; /* with the neighbour before it, which is as far */
  double *harmonics;  /* X^l Y_L, and zeros for a last group of them */
  double *moments;    /* the integrals from which `radial` is summed (structure.c) */
  double complex
      radial[INGOT_CRYSTAL_HARMONICS_MAX_L + 1][2]; /* at this energy, and its z-derivative */
} ingot_kkr_neighbour;

/* Pair 0 serves every diagonal block, and lists only one of R and -R. */
typedef struct {
  double offset[3]; /* r_t - r_s */
  int count, used;
  ingot_kkr_neighbour *neighbours; /* nearest first */
  double complex *phases;          /* exp(-i G.offset) for each wave */
} ingot_kkr_pair;

typedef struct {
  int n[3];
  double g[3], length, gaussian;
} ingot_kkr_plane_wave;

struct ingot_kkr_structure {
  const ingot_crystal *crystal;
  ingot_simd path;
  ingot_crystal_harmonics harmonics;
  int harmonic_count;
  bool with_slopes; /* whether the derivatives by the energy are summed too */
  double split;     /* the time 1 / eta at which Ewald's integral is cut */
  int pair_count, pair_of[INGOT_CRYSTAL_MAX_SITES][INGOT_CRYSTAL_MAX_SITES];
  ingot_kkr_pair pairs[INGOT_KKR_MAX_PAIRS];
  int wave_count, wave_reach, neighbour_reach;
  ingot_kkr_plane_wave *waves; /* shortest first */
  int kept_count, *kept;       /* the elements of [site][L][L'] that the projector reads */

  double complex z, kappa;
  double wave_limit;         /* of |k + G|; 0 where the sum in real space converges alone */
  double complex on_site[2]; /* added to D_00, and to its derivative */
  int count;
  double (*k)[3], *weights;
  double *d;    /* [batch][pair][L][value, derivative][re, im][lane] */
  double *work; /* two matrices and the kept sums, in lanes */
};

/* The two halves of ingot_kkr_structure_compute. */
void ingot_kkr_structure_set_energy(ingot_kkr_structure *s, double complex z);
void ingot_kkr_structure_set_points(ingot_kkr_structure *structure, double (*k)[3],
                                    const double *weights, int count);

typedef void ingot_kkr_ewald_kernel(ingot_kkr_structure *structure);
INGOT_SIMD_DECLARE(ingot_kkr_ewald_kernel, ingot_kkr_ewald);

/* Fills whichever of `sums` and `paths` is not NULL. */
typedef void ingot_kkr_paths_kernel(ingot_kkr_structure *structure, const double complex *m,
                                    double complex *sums, double complex *paths);
INGOT_SIMD_DECLARE(ingot_kkr_paths_kernel, ingot_kkr_paths);

/* Leaves -tau of one batch of k in the structure's work, in rows of order + 1 lanes. */
typedef void ingot_kkr_invert_kernel(ingot_kkr_structure *structure, const double complex *m,
                                     int batch);
INGOT_SIMD_DECLARE(ingot_kkr_invert_kernel, ingot_kkr_invert);

typedef void ingot_kkr_matrix_kernel(const ingot_kkr_structure *structure, int index,
                                     double complex *matrix);
INGOT_SIMD_DECLARE(ingot_kkr_matrix_kernel, ingot_kkr_matrix);
