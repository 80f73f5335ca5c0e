/* The arrays that go with a row of `ingot sro` (docs/guide/sro.md). */
#pragma once

#include "physics/kkr/response/alloy.h"
#include "physics/order/correlations.h"
#include "physics/order/monte_carlo.h"
#include "physics/order/waves.h"
#include "run/evaluator.h"

enum { INGOT_SRO_SHELLS_LISTED = 16 };

/* One alloy on one lattice. */
typedef struct {
  const ingot_batch *batch; /* of one composition */
  const ingot_order_lattice *lattice;
  const ingot_response_alloy *alloy;
  bool from_file;                       /* its interactions are */
  ingot_order_monte_carlo *monte_carlo; /* NULL if that was not asked for */
  ingot_order_named_wave wave;
  int species[INGOT_ELEMENT_COUNT]; /* of each element of the batch; -1 if the alloy has none */
} ingot_sro_subject;

/* The first two neighbour shells as [2][species][species], from [shell][species][species]. On hcp
 * the first is all twelve nearest neighbours, whatever c/a is. */
void ingot_sro_near_shells(const ingot_sro_subject *subject, const double *shells, double *near);

/* `interactions`, and `alpha_shells` from that many shells, shell 0 included. */
ingot_status ingot_sro_attach_shells(const ingot_sro_subject *subject, double kelvin,
                                     const double *alpha, int shell_count, ingot_rows *rows,
                                     size_t row, ingot_error *error);

/* `alpha_q`, and `alpha_plane` for the pair given. */
ingot_status ingot_sro_attach_scattering(const ingot_sro_subject *subject,
                                         const ingot_order_correlations *correlations,
                                         ingot_order_pair pair, ingot_rows *rows, size_t row,
                                         ingot_error *error);

/* Collective. `alpha_temperature` by Onsager's theory, up to `hottest` at least. */
ingot_status ingot_sro_attach_cooling(const ingot_sro_subject *subject, double hottest,
                                      const ingot_work *work, ingot_rows *rows, size_t row,
                                      ingot_error *error);

/* `alpha_temperature` and `thermodynamics`, as Monte Carlo found them on cooling. */
ingot_status ingot_sro_attach_monte_carlo(const ingot_sro_subject *subject, ingot_rows *rows,
                                          size_t row, ingot_error *error);
