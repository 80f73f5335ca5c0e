/* S(2)(q) = -d^2 Omega / dc dc of a converged KKR-CPA alloy, by linear response
 * (docs/theory/sro.md). */
#pragma once

#include "physics/kkr/response/slice.h"
#include "physics/order/interactions.h"

typedef struct {
  const ingot_kkr_state *state; /* of one sublattice, with equal spheres and no concentration 0 */
  const ingot_order_lattice *lattice;
  int shapes; /* by which each potential responds; 0 gives the band term alone */

  /* Energies with their k-meshes, the finest first, and several sets of weights for them. */
  int point_count, set_count;
  const ingot_kkr_point *points;
  const double complex *weights; /* [set][point] */
} ingot_response;

/* Collective. `s2` gets [set][q][site][species][site][species] on the lattice's sampled mesh, and
 * `soft` the largest share that ingot_response_relax_charge found. */
ingot_status ingot_response_compute(MPI_Comm comm, const ingot_response *response,
                                    const ingot_poller *poller, double complex *s2, double *soft,
                                    ingot_error *error);

/* Collective. The pair interactions of that response at every tabulated temperature. */
ingot_status ingot_response_interactions_compute(MPI_Comm comm, ingot_arena *arena,
                                                 const ingot_kkr_state *state,
                                                 const ingot_order_lattice *lattice, int shapes,
                                                 const ingot_poller *poller,
                                                 ingot_order_interactions *interactions,
                                                 ingot_error *error);
