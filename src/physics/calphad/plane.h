/* One step of the tangent plane: the quadratic programme
 *
 *   maximise target·δ - ½ δᵀ curvature δ,  with  normals[k]·δ <= heights[k]  and  |δ| <= radius.
 *
 * Its multipliers are the amounts of the sets whose compositions are the normals. With no
 * curvature it is the linear programme of the lever rule. */
#pragma once

#include "physics/calphad/model.h"

enum { INGOT_CALPHAD_PLANE_MAX_SETS = 256 };

typedef struct {
  int size, count;
  const double *target;                                                      /* positive */
  double curvature[INGOT_CALPHAD_MAX_ELEMENTS * INGOT_CALPHAD_MAX_ELEMENTS]; /* [size][size] */
  const double *normals[INGOT_CALPHAD_PLANE_MAX_SETS];
  double heights[INGOT_CALPHAD_PLANE_MAX_SETS]; /* not negative */
  double radius;

  double amounts[INGOT_CALPHAD_PLANE_MAX_SETS]; /* on entry a guess at which are positive */
  double step[INGOT_CALPHAD_MAX_ELEMENTS];
  bool limited; /* by the radius */
} ingot_calphad_plane_problem;

/* If degeneracy stops it short of the maximum, the step is still feasible and no worse than 0. */
void ingot_calphad_plane_solve(ingot_calphad_plane_problem *problem);

/* Gaussian elimination on rows[size][size + 1], with at most twice as many rows as elements, which
 * leaves the solution in the last column. The systems are far too small to repay a call to LAPACK.
 * False if the matrix is singular. */
bool ingot_calphad_eliminate(double *rows, int size);
