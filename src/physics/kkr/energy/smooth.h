/* The mean density of each sublattice, made smooth within a core radius so that a grid can hold it,
 * and the energy that this changes. */
#pragma once

#include "physics/kkr/energy/expansion.h"

typedef struct {
  const ingot_crystal_site_harmonics *harmonics;
  ingot_kkr_radial_function *density;     /* [spin][K] */
  ingot_kkr_radial_function *unscattered; /* [K], as in the expansion */
  ingot_kkr_radial_function removed;      /* the spherical density that smoothing took away */
  double electrons[2];                    /* [spin]: in the sphere's smooth density */
  double ion; /* what the nucleus and the removed electrons leave, counting electrons as positive */

  /* The sphere's mean potential less the potential zero, continued beyond the surface, and the same
   * for the smooth density. */
  ingot_kkr_radial_function well, smooth_well;
  /* u = (partial wave) / (the free wave that it joins at the surface) - 1; zero beyond it. */
  ingot_kkr_radial_function distortion;
} ingot_kkr_smooth_site;

typedef struct {
  const ingot_kkr_state *state;
  const ingot_atom_radial *mesh;
  int spins;                    /* 1 unless the mean density is polarised */
  double core_radius;           /* these spheres do not overlap */
  ingot_kkr_smooth_site *sites; /* [sublattice] */

  /* The interaction of the smooth density in atomic spheres, which that on the grid replaces. */
  double sphere_energy;
  /* What the density that the cycle lacks gains within the core radius, beyond its smooth form.
   * This is the rank's share, by its components. */
  double core_energy;
} ingot_kkr_smooth;

ingot_status ingot_kkr_smooth_create(ingot_arena *arena, const ingot_kkr_group *group,
                                     const ingot_kkr_state *state,
                                     const ingot_kkr_expansion *expansion, ingot_kkr_smooth *smooth,
                                     ingot_error *error);

/* A smooth unit charge within the core radius, which carries `ion`. */
double ingot_kkr_smooth_ion_shape(const ingot_kkr_smooth *smooth, double r);

/* How electrons that a sphere or a cell lacks are spread: outside the core radius. */
double ingot_kkr_smooth_filling(const ingot_kkr_smooth *smooth, double r);

/* What one site gives at a point. */
typedef struct {
  double density[2]; /* [spin], smooth */
  double total;      /* the true density of both spins */
  double unscattered, well, smooth_well, distortion;
} ingot_kkr_smooth_value;

/* `r` leads from the site to the point. */
ingot_kkr_smooth_value ingot_kkr_smooth_at(const ingot_kkr_smooth *smooth, int site,
                                           const double r[3]);
