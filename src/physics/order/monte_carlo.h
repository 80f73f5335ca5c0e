/* The statistics of a pair Hamiltonian by Monte Carlo, above and below its transition. Independent
 * replicas are shared among the ranks, and their scatter gives the errors. */
#pragma once

#include "base/poll.h"
#include "physics/order/replica.h"

#include <mpi.h>

typedef struct {
  uint64_t seed;
  int replicas; /* at least 2 */
  int cells;    /* the usual cells along an edge of the larger supercell; even */
  int sweeps;   /* swaps attempted for each of its sites, in each run near the transition */
} ingot_order_sampling;

#define INGOT_ORDER_USUAL_REPLICAS 4
#define INGOT_ORDER_USUAL_CELLS 12 /* so that waves of period 2, 3 and 4 fit both supercells */
#define INGOT_ORDER_USUAL_SWEEPS 400

/* A mean over the replicas, and its standard error. */
typedef struct {
  double value, error;
} ingot_order_estimate;

/* For one site. Entropy and heat capacity are those of the arrangement alone, in units of k. */
typedef struct {
  double kelvin;
  ingot_order_estimate energy; /* Ry, from that of the random alloy */
  ingot_order_estimate entropy, heat_capacity;
  double *alpha, *alpha_error; /* Warren-Cowley parameters: [shell][species][species] */
} ingot_order_equilibrium;

typedef struct {
  ingot_order_estimate transition;       /* K; NaN unless most replicas found one */
  char structure[INGOT_ORDER_NAME_SIZE]; /* what most replicas formed below it */
  bool unanimous;                        /* all of them did */
  bool sluggish;   /* in some, order did not regrow, and the transition is where it melts */
  int shell_count; /* that interact and have an alpha, shell 0 included */
  double concentrations[INGOT_ORDER_MAX_SPECIES]; /* as whole atoms make them */
  int point_count;
  ingot_order_equilibrium *cooling; /* [point], hottest first */

  MPI_Comm comm;
  const ingot_poller *poller;
  int replica_count;
  ingot_order_experiment experiment;
  ingot_order_replica *replicas; /* this rank's are filled */
  double *entropies;             /* [replica][point of the experiment] */
} ingot_order_monte_carlo;

/* Collective. Cools the alloy to well below its transition, and at least to `coldest` kelvin. The
 * result does not depend on the number of ranks, and may not be moved. */
ingot_status ingot_order_monte_carlo_run(MPI_Comm comm, ingot_arena *arena,
                                         const ingot_order_interactions *interactions,
                                         const ingot_order_sampling *sampling, double coldest,
                                         const ingot_poller *poller,
                                         ingot_order_monte_carlo *result, ingot_error *error);

/* Collective. A longer run at one temperature, no colder than `coldest` above. */
ingot_status ingot_order_monte_carlo_at(ingot_arena *arena, ingot_order_monte_carlo *result,
                                        double kelvin, ingot_order_equilibrium *equilibrium,
                                        ingot_error *error);
