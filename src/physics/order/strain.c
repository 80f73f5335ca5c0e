/* Lattice statics (Kanzaki, J. Phys. Chem. Solids 2, 24). Site i moves by u_i and would like the
 * linear strain e_i, so a bond r is strained by
 *   s = r.(u_j - u_i) / r^2 - (e_i + e_j) / 2.
 * A site holds, in units of the bulk modulus times its volume,
 *   sum over its first and second neighbours of k s^2 / 4  +  K (3 <s>)^2 / 2,
 * where <s> is the mean over its first neighbours. The last term is an embedded atom's: it carries
 * the Cauchy pressure, so that k_1, k_2 and K can give all three elastic constants. Summed, the
 * energy is u D u / 2 - u F e + ..., and the displacements gain e F^H D^-1 F e / 2. A uniform
 * strain gains 9 e^2 / 2. */
#include "physics/order/strain.h"

#include <lapacke.h>
#include <math.h>

enum { SITES = INGOT_ORDER_MAX_SITES, MOVES = 3 * SITES };

/* The wave that stands for q = 0, in 1/a. */
static const double longest_wave = 1e-3;

typedef struct {
  double shells[3]; /* k, by ingot_order_shell_rank */
  double volume;    /* K */
} springs;

/* From c_ijkl = sum over bonds of k n_i n_j n_k n_l / 2 + K, for unit vectors n. */
static springs springs_of(ingot_crystal_lattice kind, ingot_order_shear shear) {
  const double cauchy_pressure = 1 - shear.c44 - 2 * shear.c_prime / 3;
  if (kind == INGOT_CRYSTAL_BCC)
    return (springs){.shells = {0, 9 * shear.c44 / 4, 2 * shear.c_prime},
                     .volume = cauchy_pressure};
  return (springs){.shells = {0, 2 * shear.c44, 2 * shear.c_prime - shear.c44},
                   .volume = cauchy_pressure};
}

/* A strain as a linear form: s = moves.u - misfits.e. */
typedef struct {
  double complex moves[MOVES], misfits[SITES];
} strain;

static void add_bond(const ingot_crystal *crystal, const ingot_crystal_bond *bond,
                     const double q[3], double weight, strain *s) {
  double cell[3];
  combine3(crystal->vectors, bond->cell[0], bond->cell[1], bond->cell[2], cell);
  const double complex phase = cexp(I * dot3(q, cell));
  for (int x = 0; x < 3; x++) {
    const double r = cell[x] + crystal->positions[bond->to][x] - crystal->positions[bond->from][x];
    const double slope = weight * r / (bond->length * bond->length);
    s->moves[3 * bond->to + x] += phase * slope;
    s->moves[3 * bond->from + x] -= slope;
  }
  s->misfits[bond->to] += weight * phase / 2;
  s->misfits[bond->from] += weight / 2;
}

typedef struct {
  double complex dynamics[MOVES * MOVES], forces[SITES * MOVES]; /* D and F, by columns */
} statics;

/* Adds the energy stiffness |s|^2 / 2. */
static void add_square(const strain *s, double stiffness, statics *sum) {
  for (int i = 0; i < MOVES; i++) {
    for (int j = 0; j < MOVES; j++)
      sum->dynamics[j * MOVES + i] += stiffness * conj(s->moves[i]) * s->moves[j];
    for (int t = 0; t < SITES; t++)
      sum->forces[t * MOVES + i] += stiffness * conj(s->moves[i]) * s->misfits[t];
  }
}

static statics statics_at(const ingot_order_lattice *lattice, springs k, const double q[3]) {
  const double first_neighbours = lattice->kind == INGOT_CRYSTAL_BCC ? 8 : 12;
  statics sum = {{0}};
  strain dilations[SITES] = {{{0}}};
  for (int i = 1; ingot_order_shell_rank(lattice, i); i++) {
    const int rank = ingot_order_shell_rank(lattice, i);
    for (int b = 0; b < lattice->shells[i].count; b++) {
      const ingot_crystal_bond *bond = &lattice->bonds[lattice->shells[i].first + b];
      strain s = {{0}};
      add_bond(&lattice->crystal, bond, q, 1, &s);
      add_square(&s, k.shells[rank] / 2, &sum);
      if (rank == 1)
        add_bond(&lattice->crystal, bond, q, 3 / first_neighbours, &dilations[bond->from]);
    }
  }
  for (int site = 0; site < lattice->sites; site++) add_square(&dilations[site], k.volume, &sum);
  return sum;
}

/* The limit q -> 0 depends on the direction, and the softest counts: a cube's axis, or the normal
 * of the close-packed planes. */
static void softest_long_wave(ingot_crystal_lattice kind, ingot_order_shear shear, double q[3]) {
  const bool along_axis = shear.c_prime <= shear.c44;
  const bool hexagonal = kind == INGOT_CRYSTAL_HCP;
  q[0] = along_axis || !hexagonal ? longest_wave : 0;
  q[1] = along_axis || hexagonal ? 0 : longest_wave;
  q[2] = along_axis ? 0 : longest_wave;
}

ingot_status ingot_order_strain_gain(const ingot_order_lattice *lattice, ingot_order_shear shear,
                                     const double q[3], double complex *gain, ingot_error *error) {
  const int sites = lattice->sites;
  double wave[3] = {q[0], q[1], q[2]};
  if (dot3(q, q) == 0) softest_long_wave(lattice->kind, shear, wave);
  const statics s = statics_at(lattice, springs_of(lattice->kind, shear), wave);
  /* solved.forces := D^-1 F */
  statics solved = s;
  INGOT_REQUIRE(!LAPACKE_zposv_work(LAPACK_COL_MAJOR, 'U', 3 * sites, sites, solved.dynamics, MOVES,
                                    solved.forces, MOVES),
                INGOT_FAILED, "the alloy's elastic constants do not hold its lattice together");
  for (int st = 0; st < sites * sites; st++) {
    gain[st] = 0;
    for (int i = 0; i < 3 * sites; i++)
      gain[st] +=
          conj(s.forces[st / sites * MOVES + i]) * solved.forces[st % sites * MOVES + i] / 9;
  }
  return INGOT_OK;
}

ingot_status ingot_order_strain_add(ingot_order_interactions *interactions, ingot_order_shear shear,
                                    const double *sizes, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_order_lattice *lattice = interactions->lattice;
  const ingot_crystal_zone *zone = &lattice->sampled.zone;
  const int n = interactions->species;
  const int sites = lattice->sites;
  const int order = sites * n;
  double complex *s2;
  INGOT_ALLOCATE(&scratch, s2, (size_t)zone->count * order * order);
  for (int q = 0; q < zone->count; q++) {
    double complex gain[SITES * SITES];
    INGOT_TRY(ingot_order_strain_gain(lattice, shear, zone->k[q], gain, error));
    for (int i = 0; i < order; i++)
      for (int j = 0; j < order; j++)
        s2[((size_t)q * order + i) * order + j] =
            sizes[i % n] * gain[i / n * sites + j / n] * sizes[j % n];
  }
  return ingot_order_interactions_add(interactions, s2, error);
}
