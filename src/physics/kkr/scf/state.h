/* What a converged calculation holds, for those that build on it. */
#pragma once

#include "physics/atom/atom.h"
#include "physics/crystal/crystal.h"
#include "physics/kkr/scattering/contour.h"
#include "physics/kkr/scattering/scattering.h"

enum { INGOT_KKR_MAX_COMPONENTS = INGOT_CRYSTAL_MAX_SITES * INGOT_KKR_MAX_SPECIES };

/* One species of one sublattice. With one spin the density is the total. */
typedef struct {
  int z, sublattice;
  double concentration;
  double weight; /* its share of all sites */
  ingot_atom_radial mesh;
  double *potential, *density; /* [spins][mesh.count] */
  int offset;                  /* of those in the state's arrays */
  int level_count;
  ingot_atom_level levels[INGOT_ATOM_MAX_LEVELS]; /* the free atom's, with its energies */
} ingot_kkr_component;

struct ingot_kkr_state {
  ingot_arena arena;
  ingot_kkr_alloy alloy;
  ingot_kkr_settings settings; /* with the divisions filled in */
  ingot_crystal crystal;
  int spins; /* 2 unless non-magnetic; for DLM, spin 0 is along the atom's own moment */
  int component_count;
  ingot_kkr_component *components; /* the species of all sublattices in order */
  int size;
  double *potential, *density; /* [size]: those of all components */
  /* The potential on a sublattice from one electron on every site of another, and the constant
   * -(energy x radius) of unit charges on all sites in a uniform background. */
  double madelung[INGOT_CRYSTAL_MAX_SITES][INGOT_CRYSTAL_MAX_SITES], madelung_constant;
  /* Electrons dQ beyond the mean of a sublattice shift their sphere's potential by -screening dQ,
   * and add -screening dQ^2 / 2 to its energy. */
  double screening;
  /* Contours start at `bottom`, under every band, semicore included, and above the core. No state
   * is nearer to it than `clearance`. It can lie 10 Ry down, and sharp semicore bands lie between
   * it and the valence band, so stay well above the axis on the way. */
  double bottom, clearance;
  double band_electrons; /* a site, between the bottom and the Fermi level */
  ingot_kkr_result result;
};

/* The scattering problem of a component's spin. */
ingot_kkr_sphere ingot_kkr_state_sphere(const ingot_kkr_state *state, int component, int spin);

/* Checks the input, and makes a state with no densities or potentials yet. `like` is as for
 * ingot_crystal_create_like. */
ingot_status ingot_kkr_state_create(const ingot_kkr_alloy *alloy,
                                    const ingot_kkr_settings *settings, const ingot_crystal *like,
                                    ingot_kkr_state **state, ingot_error *error);

/* Which of its sublattice's species a component is. */
int ingot_kkr_state_species(const ingot_kkr_state *state, int component);

/* A contour of `count` points around the state's bands, each with the k-mesh that it needs. */
void ingot_kkr_state_contour(const ingot_kkr_state *state, double broadening, int count,
                             ingot_kkr_point *points);
