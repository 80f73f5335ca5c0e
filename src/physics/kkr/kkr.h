/* Self-consistent KKR-CPA at one volume (docs/theory/kkr-method.md). Rydberg, bohr and Bohr
 * magnetons; whatever is extensive is given for one site, vacant or not. */
#pragma once

#include "base/poll.h"
#include "physics/atom/xc.h"
#include "physics/crystal/cell.h"

#include <mpi.h>
#include <stdbool.h>

enum { INGOT_KKR_MAX_SPECIES = 12, INGOT_KKR_MAX_L = 4 };

typedef enum {
  INGOT_KKR_NONMAGNETIC,
  INGOT_KKR_COLLINEAR, /* ferromagnetic or ferrimagnetic, as the starting moments lead */
  INGOT_KKR_DLM        /* each species is half up and half down */
} ingot_kkr_spin;

typedef struct {
  int z;                /* 0 for a vacancy; an element may occur twice on a sublattice */
  double concentration; /* those of a sublattice sum to 1; 0 is a lone impurity */
  double moment;        /* to start from, with its sign */
} ingot_kkr_species;

typedef struct {
  int count;
  ingot_kkr_species species[INGOT_KKR_MAX_SPECIES];
} ingot_kkr_sublattice;

typedef struct {
  ingot_crystal_cell cell;
  double a;
  ingot_kkr_spin spin;
  ingot_kkr_sublattice sublattices[INGOT_CRYSTAL_MAX_SITES];
} ingot_kkr_alloy;

typedef enum {
  INGOT_KKR_SPHERES_AUTO, /* with the corrections for the cell's shape and for size mismatch */
  INGOT_KKR_SPHERES_EQUAL /* the plain ASA, screened by the shell of nearest neighbours */
} ingot_kkr_spheres;

/* The cut-offs of the energy of the true cells. */
typedef struct {
  int tail_lmax;    /* of the free waves around a site */
  int density_lmax; /* of the density around a site; at least tail_lmax + lmax */
  double grid;      /* points of the grid along one sphere radius */
  /* In sphere radii, or 0 for the usual values: within which the density is made smooth for the
   * grid, and the range of the weights that join the cells. */
  double core_radius, weight_range;
} ingot_kkr_resolution;

typedef struct {
  ingot_xc xc;
  ingot_kkr_spheres spheres;
  bool relativistic; /* a Dirac core and scalar-relativistic bands, or Schrodinger for both */
  bool semicore;     /* without it only the valence shells (and Hf's 4f) form bands */
  bool screening;
  bool cell_energy; /* evaluate the energy in the true cells; equal spheres never do */
  ingot_kkr_resolution resolution;
  int lmax;           /* 2 to 4 */
  int contour_points; /* 16 to 96; without semicore, from 12 */
  int mesh;           /* the fineness of the k-mesh (ingot_crystal_cell_divisions) */
  int divisions[3];   /* if not zero, the k-mesh itself */
  bool one_mesh;      /* use no coarser meshes far from the real axis */
  double broadening;  /* the distance of the contour's last point from the real axis */
  double lifetime;    /* lifts the contour, to compare with codes whose contour ends off the axis */
  double potential_zero; /* the constant potential between the spheres */
  double fluctuation_kt; /* heats disordered moments, and `energy` becomes a free energy */
  double tolerance;      /* of the potential, as a root mean square; the energy is far better */
  int max_iterations;    /* of one attempt at self-consistency */
  int max_cpa_iterations;
  int zone_ranks; /* ranks that share the k-mesh of one energy; 0 to have it chosen */
} ingot_kkr_settings;

/* PBEsol, lmax 3, 24 points, a 24^3 mesh, and everything switched on. */
ingot_kkr_settings ingot_kkr_defaults(void);

typedef struct {
  double radius;
  double charge; /* electrons in the sphere beyond the nuclear charge */
  double moment; /* for DLM, that of the half that points up */
  double dos[2]; /* of the sphere near the Fermi level, in states/Ry for each spin */
} ingot_kkr_species_result;

typedef struct {
  double energy;        /* in the true cells if the settings ask for that; else `sphere_energy` */
  double sphere_energy; /* the atomic-sphere functional, which the cycle makes stationary */
  double fermi_level;   /* a neutral sphere's electrostatic potential is zero at its surface */
  double moment;        /* net */
  double dos[2];        /* near the Fermi level, in states/Ry for each spin */
  double screening_energy, madelung_energy, shape_energy; /* parts of `sphere_energy` */
  double overlap_energy, nonspherical_energy,
      multipole_energy;     /* parts of `energy` in the true cells */
  double cell_charge_error; /* electrons that the cells' density lacked before it was completed */
  double residual;
  int iterations, attempts;
  ingot_kkr_species_result species[INGOT_CRYSTAL_MAX_SITES][INGOT_KKR_MAX_SPECIES];
} ingot_kkr_result;

/* A converged calculation, the same on every rank (physics/kkr/scf/state.h shows what it holds). */
typedef struct ingot_kkr_state ingot_kkr_state;

/* Collective; MPI must be running. `start` may be NULL, or a state of any volume, cell, mesh, spin
 * and concentrations: species that it holds start from its densities, and the rest from free atoms.
 * Its moments are kept if it has any (for DLM, species by species); otherwise the alloy's starting
 * moments count. A cycle that stalls is retried more gently. If that fails too the status is
 * INGOT_FAILED, and the message names the loop and its residual. */
ingot_status ingot_kkr_solve(MPI_Comm comm, const ingot_kkr_alloy *alloy,
                             const ingot_kkr_settings *settings, const ingot_kkr_state *start,
                             const ingot_poller *poller, ingot_kkr_state **state,
                             ingot_error *error);

const ingot_kkr_result *ingot_kkr_result_of(const ingot_kkr_state *state);
void ingot_kkr_destroy(ingot_kkr_state **state);

/* States/Ry in the sphere of one atom of a species, for [spin][l]. For DLM, spin 0 is along the
 * atom's own moment. */
typedef struct {
  double states[2][INGOT_KKR_MAX_L + 1];
} ingot_kkr_dos;

/* Collective. `energies` are relative to the Fermi level and lie `broadening` above the real axis.
 * `dos` is [energy][species], with the species of all sublattices in order. */
ingot_status ingot_kkr_dos_compute(MPI_Comm comm, const ingot_kkr_state *state,
                                   const double *energies, int count, double broadening,
                                   const ingot_poller *poller, ingot_kkr_dos *dos,
                                   ingot_error *error);
