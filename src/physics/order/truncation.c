/* An error dS(q) changes the free energy of Gaussian waves by the zone average of (Psi dS)^2 / 4,
 * and Psi(q) goes as 1 / stiffness. So the near shells V' minimise < |S'(q) - S(q)|^2 /
 * (stiffness(q) + floor)^2 >, with the stiffness counted from that of the softest wave. With each
 * shell's phase sum f_i(q) and the overlaps M_ij = < w f_i* f_j >, that is V' = V_near +
 * M_near,near^-1 M_near,far V_far. The on-site
 * term is not refitted, so the zone average of S, from which every temperature counts, is kept. */
#include "physics/order/truncation.h"

#include "physics/order/onsager.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

/* The floor, as a share of the mean-field kT: about the softest stiffness 20% above a transition.
 */
static const double floor_share = .02;

/* M as [shell][near shell], both from shell 1 on. */
static ingot_status find_overlaps(const ingot_order_stiffness *stiffness, int near_count,
                                  double *overlaps, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_order_lattice *lattice = stiffness->lattice;
  const ingot_crystal_zone *zone = &lattice->graded[0].zone;
  const int area = lattice->sites * lattice->sites;
  const double softest = ingot_order_softest(stiffness).stiffness;
  const double floor = floor_share * fmax(ingot_order_onsager_scale(stiffness), INGOT_BOLTZMANN_RY);
  double complex *f;
  INGOT_ALLOCATE(&scratch, f, lattice->shell_count * area);
  for (int q = 0; q < zone->count; q++) {
    const double excess = ingot_order_softest_at(stiffness, zone->k[q]).stiffness - softest;
    const double weight = zone->weights[q] / pow(1 + excess / floor, 2);
    ingot_order_shell_phases(lattice, zone->k[q], f);
    for (int j = 1; j < lattice->shell_count; j++)
      for (int i = 1; i <= near_count; i++)
        for (int st = 0; st < area; st++)
          overlaps[(j - 1) * near_count + i - 1] +=
              weight * creal(conj(f[i * area + st]) * f[j * area + st]);
  }
  return INGOT_OK;
}

ingot_status ingot_order_truncate(ingot_arena *arena, const ingot_order_interactions *all,
                                  int shell_count, double kelvin, ingot_order_interactions *near,
                                  ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const int total = all->lattice->shell_count;
  const int fitted = shell_count - 1;
  const int area = all->species * all->species;
  const size_t size = ingot_order_interactions_size(all);
  ingot_order_stiffness stiffness;
  double *overlaps;
  INGOT_TRY(ingot_order_stiffness_create(&scratch, all, kelvin, &stiffness, error));
  INGOT_ALLOCATE(&scratch, overlaps, total * shell_count);
  INGOT_TRY(find_overlaps(&stiffness, fitted, overlaps, error));
  /* M_near,far := M_near,near^-1 M_near,far */
  INGOT_REQUIRE(!LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', fitted, total - shell_count, overlaps, fitted,
                               overlaps + fitted * fitted, fitted),
                INGOT_FAILED, "the pair interactions are not finite");
  *near = *all;
  INGOT_ALLOCATE(arena, near->values, ingot_order_table_count(all) * size);
  for (int t = 0; t < ingot_order_table_count(all); t++) {
    const double *from = all->values + t * size;
    double *to = near->values + t * size;
    memcpy(to, from, sizeof *to * shell_count * area);
    for (int j = shell_count; j < total; j++)
      for (int i = 1; i < shell_count; i++)
        for (int ab = 0; ab < area; ab++)
          to[i * area + ab] += overlaps[(j - 1) * fitted + i - 1] * from[j * area + ab];
  }
  return INGOT_OK;
}
