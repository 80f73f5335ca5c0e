#include "physics/order/multipoles.h"

#include <math.h>
#include <string.h>

enum { SITES = INGOT_ORDER_MAX_SITES, MOST_NEIGHBOURS = 12 };
enum { SITE, NEIGHBOURS, DIPOLE, QUADRUPOLE, OCTUPOLE, LONG_WAVES };

/* Of the Gaussian, in radii of a site's sphere: it has fallen to a quarter at the longest wave that
 * a cell of four sites holds. */
static const double gaussian_width = 1.5;

typedef struct {
  int site;
  double direction[3];
  double complex phase;
} neighbour;

static int list_neighbours(const ingot_order_lattice *lattice, int centre, const double q[3],
                           neighbour *list) {
  const ingot_crystal *crystal = &lattice->crystal;
  int count = 0;
  for (int i = 1; ingot_order_shell_rank(lattice, i) == 1; i++)
    for (int b = 0; b < lattice->shells[i].count; b++) {
      const ingot_crystal_bond *bond = &lattice->bonds[lattice->shells[i].first + b];
      if (bond->from != centre) continue;
      double cell[3];
      combine3(crystal->vectors, bond->cell[0], bond->cell[1], bond->cell[2], cell);
      neighbour *next = &list[count++];
      *next = (neighbour){.site = bond->to, .phase = cexp(I * dot3(q, cell))};
      for (int x = 0; x < 3; x++)
        next->direction[x] =
            (cell[x] + crystal->positions[bond->to][x] - crystal->positions[centre][x]) /
            bond->length;
    }
  return count;
}

/* By Poisson's formula, the sum over cells of a Gaussian of width w is, up to a factor,
 *   sum over G of exp(-w^2 |q + G|^2 / 2) exp(-i (q + G).(r_t - r_s)). */
static void add_gaussian(const ingot_order_lattice *lattice, const double q[3],
                         double complex *form) {
  enum { REACH = 2, SPAN = 2 * REACH + 1 };
  const ingot_crystal *crystal = &lattice->crystal;
  const double width = gaussian_width * crystal->radius;
  for (int g = 0; g < SPAN * SPAN * SPAN; g++) {
    const int index[3] = {g % SPAN - REACH, g / SPAN % SPAN - REACH, g / (SPAN * SPAN) - REACH};
    double wave[3];
    combine3(crystal->reciprocal, index[0], index[1], index[2], wave);
    for (int x = 0; x < 3; x++) wave[x] += q[x];
    const double height = exp(-width * width * dot3(wave, wave) / 2);
    for (int s = 0; s < lattice->sites; s++)
      for (int t = 0; t < lattice->sites; t++)
        form[s * lattice->sites + t] +=
            height *
            cexp(I * (dot3(wave, crystal->positions[s]) - dot3(wave, crystal->positions[t])));
  }
}

void ingot_order_forms_at(const ingot_order_lattice *lattice, const double q[3],
                          double complex *forms) {
  const int sites = lattice->sites;
  const int area = sites * sites;
  memset(forms, 0, sizeof *forms * INGOT_ORDER_FORMS * area);
  add_gaussian(lattice, q, forms + LONG_WAVES * area);
  for (int centre = 0; centre < sites; centre++) {
    neighbour list[MOST_NEIGHBOURS];
    const int count = list_neighbours(lattice, centre, q, list);
    forms[SITE * area + centre * sites + centre] = 1;
    for (const neighbour *j = list; j < list + count; j++) {
      forms[NEIGHBOURS * area + centre * sites + j->site] += j->phase;
      for (const neighbour *k = list; k < list + count; k++) {
        const double x = dot3(j->direction, k->direction);
        const double legendre[] = {x, (3 * x * x - 1) / 2, (5 * x * x - 3) * x / 2};
        for (int l = 0; l < 3; l++)
          forms[(DIPOLE + l) * area + j->site * sites + k->site] +=
              legendre[l] * conj(j->phase) * k->phase;
      }
    }
  }
}

ingot_status ingot_order_multipoles_add(ingot_order_interactions *interactions,
                                        const ingot_order_multipoles *multipoles,
                                        ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_order_lattice *lattice = interactions->lattice;
  const ingot_crystal_zone *zone = &lattice->sampled.zone;
  const int n = interactions->species;
  const int sites = lattice->sites;
  const int order = sites * n;
  double complex *s2;
  INGOT_ALLOCATE(&scratch, s2, (size_t)zone->count * order * order);
  for (int q = 0; q < zone->count; q++) {
    double complex forms[INGOT_ORDER_FORMS * SITES * SITES];
    ingot_order_forms_at(lattice, zone->k[q], forms);
    for (int f = 0; f < INGOT_ORDER_FORMS; f++)
      for (int i = 0; i < order; i++)
        for (int j = 0; j < order; j++)
          s2[((size_t)q * order + i) * order + j] +=
              multipoles->strengths[f][i % n][j % n] * forms[(f * sites + i / n) * sites + j / n];
  }
  return ingot_order_interactions_add(interactions, s2, error);
}
