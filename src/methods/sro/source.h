/* Where an alloy's pair interactions come from, KKR-CPA or a file, and how Monte Carlo samples
 * them: the options that `sro` and `supercell` share. */
#pragma once

#include "methods/kkr/request.h"
#include "methods/sro/interaction_file.h"
#include "physics/kkr/response/alloy.h"
#include "physics/order/monte_carlo.h"

#define INGOT_SRO_QUOTED(text) #text
#define INGOT_SRO_TEXT_OF(number) INGOT_SRO_QUOTED(number)

enum { INGOT_SRO_HOTTEST = 100000 };

/* Entries for a table of ingot_option, after those of INGOT_KKR_REQUEST_OPTIONS. */
// clang-format off
#define INGOT_SRO_SOURCE_OPTIONS                                                                   \
  {"response", "full|rigid|band",                                                                  \
   "rigid: atomic spheres that stay on their sites; band: their potentials are frozen too",        \
   .type = INGOT_OPTION_CHOICE, .fallback = "full"},                                               \
  {"thermal", "on|off", "the lattice expands and disordered moments grow",                         \
   .type = INGOT_OPTION_CHOICE, .fallback = "on"},                                                 \
  {"interactions", "FILE", "a table of pair interactions, in place of KKR-CPA's",                  \
   .type = INGOT_OPTION_FILE},                                                                     \
  {"seed", "N", "of the random numbers", .type = INGOT_OPTION_INTEGER, .fallback = "1",            \
   .lowest = 0, .highest = 2e9},                                                                   \
  {"replicas", "N", "independent Monte Carlo runs, which the ranks share",                         \
   .type = INGOT_OPTION_INTEGER, .fallback = INGOT_SRO_TEXT_OF(INGOT_ORDER_USUAL_REPLICAS),        \
   .lowest = 2, .highest = 256},                                                                   \
  {"cells", "N", "unit cells along an edge of Monte Carlo's larger supercell; even",               \
   .type = INGOT_OPTION_INTEGER, .fallback = INGOT_SRO_TEXT_OF(INGOT_ORDER_USUAL_CELLS),           \
   .lowest = 8, .highest = 36},                                                                    \
  {"sweeps", "N", "swaps attempted for each atom, in each run near the transition",                \
   .type = INGOT_OPTION_INTEGER, .fallback = INGOT_SRO_TEXT_OF(INGOT_ORDER_USUAL_SWEEPS),          \
   .lowest = 64, .highest = 100000}
// clang-format on

typedef struct {
  ingot_kkr_request request;
  ingot_response_model model;
  ingot_sro_file file; /* with no path without --interactions */
  ingot_order_sampling sampling;
  ingot_order_lattice lattices[INGOT_KKR_LATTICES]; /* of each of the request's, once it is used */
  ingot_arena *arena;
} ingot_sro_source;

/* Collective. Reads resolved options, and notes the file's checksum. */
ingot_status ingot_sro_source_create(MPI_Comm comm, ingot_arena *arena,
                                     const ingot_options *options, ingot_notes *notes,
                                     ingot_sro_source *source, ingot_error *error);

/* Collective. The request's lattice number `variant`. */
ingot_status ingot_sro_source_lattice(MPI_Comm comm, ingot_sro_source *source, int variant,
                                      const ingot_order_lattice **lattice, ingot_error *error);

/* Collective. For the batch's first alloy; no result is an outcome, in the summary's failure. */
ingot_status ingot_sro_source_solve(ingot_arena *arena, ingot_sro_source *source,
                                    const ingot_work *work, const ingot_batch *batch, int variant,
                                    ingot_response_alloy *alloy, ingot_error *error);

/* Rough costs for one alloy and lattice. */
double ingot_sro_source_seconds(const ingot_sro_source *source, int species);
double ingot_sro_source_megabytes(const ingot_sro_source *source);
double ingot_sro_monte_carlo_seconds(const ingot_sro_source *source, size_t temperatures);
