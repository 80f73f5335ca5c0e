/* A cell at one lattice constant and lmax, with its symmetry. Orbitals are real spherical
 * harmonics, L = l (l + 1) + m, and every matrix is stored by rows. */
#pragma once

#include "base/arena.h"
#include "physics/crystal/cell.h"

#include <complex.h>

enum { INGOT_CRYSTAL_MAX_ORBITALS = 25 };

/* Takes position x, as fractions, to rotation x + translation, and so site s to site image[s] in
 * the cell shift[s]. A site-diagonal matrix A of s becomes U A U^T there. */
typedef struct {
  int rotation[3][3];
  double cartesian[3][3]; /* W, the same rotation */
  int image[INGOT_CRYSTAL_MAX_SITES], shift[INGOT_CRYSTAL_MAX_SITES][3];
  double *orbitals; /* U [orbitals][orbitals]: Y_L(W r) = sum over L' of U_LL' Y_L'(r) */
} ingot_crystal_operation;

/* One term of a sparse real matrix. */
typedef struct {
  int to, from;
  double factor;
} ingot_crystal_term;

typedef struct {
  ingot_crystal_cell cell;
  int lmax, orbitals; /* of one site */
  int order;          /* of the KKR matrix: sites x orbitals */
  int sublattice_count, first_site[INGOT_CRYSTAL_MAX_SITES];
  int operation_of_site[INGOT_CRYSTAL_MAX_SITES]; /* one that brings its sublattice's first site
                                                     here */
  double vectors[3][3], reciprocal[3][3];         /* rows, in bohr and with 2 pi */
  double positions[INGOT_CRYSTAL_MAX_SITES][3];   /* in bohr */
  double volume, radius;                          /* of the cell; of the sphere of a site */
  double neighbour_distance;
  int operation_count;
  ingot_crystal_operation *operations;
  int projector_count, gaunt_count;
  ingot_crystal_term
      *projector;            /* averages [site][L][L'] over the group, into [sublattice][L][L'] */
  ingot_crystal_term *gaunt; /* g_LL' with L <= L' from Ewald's D_L'', ordered by `to` */
} ingot_crystal;

/* The arrays belong to `arena`. Sites of different sublattices are never equivalent. */
ingot_status ingot_crystal_create(ingot_arena *arena, const ingot_crystal_cell *cell, double a,
                                  int lmax, ingot_crystal *crystal, ingot_error *error);

/* The same, but if `like` has this cell and lmax its symmetry is copied, which saves spglib's
 * search. `like` may be NULL. */
ingot_status ingot_crystal_create_like(ingot_arena *arena, const ingot_crystal *like,
                                       const ingot_crystal_cell *cell, double a, int lmax,
                                       ingot_crystal *crystal, ingot_error *error);

/* result = U matrix U^T, for one site's orbitals. They may not overlap. */
void ingot_crystal_rotate(const ingot_crystal *crystal, const ingot_crystal_operation *operation,
                          const double complex *matrix, double complex *result);

/* M_st(q) = sum over R of exp(i q.R) 2 / |R + r_t - r_s|, as [site][site], without the term of zero
 * distance. Where q is a reciprocal vector a uniform background cancels the divergence. */
void ingot_crystal_madelung(const ingot_crystal *crystal, const double q[3],
                            double complex *matrix);
