/* In mean field, kT is 2/3 of the largest eigenvalue J0 of sqrt(c_a) J_ab(q = 0) sqrt(c_b). Its
 * eigenvector says how much each species takes part in the order. Projected on it, the couplings
 * are those of an ordered magnet, J(q), a matrix over the sites, and Tyablikov's random-phase
 * approximation, which for classical moments is the spherical model, gives
 *
 *   2 / (3 kT) = the mean over q of (J0 - J(q))^-1,
 *
 * as in Pajda, Kudrnovsky, Turek, Drchal and Bruno, Phys. Rev. B 64, 174402. Sites count by their
 * share of the eigenvector.
 *
 * Liechtenstein's couplings turn the exchange field, which the moment follows only in part. Bruno's
 * correction for that (Phys. Rev. Lett. 90, 087205) divides kT by 1 - 6 kT / (M Delta), with the
 * moment M and the exchange splitting Delta. It matters for soft moments, such as that of Ni. Each
 * species adds J^2 / (M Delta) to its couplings, so in an alloy it is 1 / (M Delta) that is
 * averaged. */
#include "physics/kkr/magnetism/curie.h"

#include "base/parallel.h"
#include "physics/crystal/geometry.h"
#include "physics/crystal/zone.h"

#include <lapacke.h>

enum { SITES = INGOT_CRYSTAL_MAX_SITES, COARSE_FINENESS = 12 };
/* The correction has a pole where moments vanish. For Ni it is 1.5. */
static const double most_correction = 2;

typedef struct {
  double softness;                              /* 1 / (M Delta), as a mean over the eigenvector */
  double largest;                               /* J0 */
  double shares[SITES];                         /* [sublattice]; they sum to 1 */
  double species[SITES][INGOT_KKR_MAX_SPECIES]; /* sqrt(c) x the sublattice's unit eigenvector */
} order_mode;

static int first_component(const ingot_kkr_state *state, int site) {
  int component = 0;
  while (state->components[component].sublattice != state->crystal.cell.sublattice[site])
    component++;
  return component;
}

static int species_count(const ingot_kkr_state *state, int site) {
  return state->alloy.sublattices[state->crystal.cell.sublattice[site]].count;
}

/* The integral of the magnetisation times the splitting of the potential. */
static double splitting_energy(const ingot_kkr_component *c) {
  const int count = c->mesh.count;
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += c->mesh.volume[i] * (c->density[i] - c->density[count + i]) *
           (c->potential[count + i] - c->potential[i]);
  return sum;
}

static ingot_status find_mode(const ingot_kkr_state *state, const ingot_kkr_exchange *exchange,
                              order_mode *mode, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const int count = state->component_count;
  const ingot_crystal_cell *cell = &state->crystal.cell;
  double *matrix;
  INGOT_ALLOCATE(&scratch, matrix, count * count);
  for (const ingot_kkr_exchange_pair *p = exchange->pairs;
       p < exchange->pairs + exchange->pair_count; p++) {
    const double sites =
        cell->site_count * sqrt(ingot_crystal_cell_share(cell, cell->sublattice[p->from]) *
                                ingot_crystal_cell_share(cell, cell->sublattice[p->to]));
    for (int a = 0; a < species_count(state, p->from); a++)
      for (int b = 0; b < species_count(state, p->to); b++) {
        const int row = first_component(state, p->from) + a;
        const int column = first_component(state, p->to) + b;
        matrix[row * count + column] +=
            sqrt(state->components[row].concentration * state->components[column].concentration) *
            exchange->couplings[p->shell][a][b] / sites;
      }
  }
  double values[INGOT_KKR_MAX_COMPONENTS];
  INGOT_REQUIRE(!LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', count, matrix, count, values),
                INGOT_FAILED, "the exchange couplings are not numbers");
  const double *vector = matrix + (count - 1) * count;
  *mode = (order_mode){.largest = values[count - 1]};
  for (int c = 0; c < count; c++) {
    mode->shares[state->components[c].sublattice] += vector[c] * vector[c];
    const double splitting = splitting_energy(&state->components[c]);
    if (splitting > 0) mode->softness += vector[c] * vector[c] / splitting;
  }
  for (int c = 0; c < count; c++) {
    const int s = state->components[c].sublattice;
    if (mode->shares[s] > 0)
      mode->species[s][ingot_kkr_state_species(state, c)] =
          vector[c] * sqrt(state->components[c].concentration / mode->shares[s]);
  }
  return INGOT_OK;
}

static double projected(const ingot_kkr_state *state, const ingot_kkr_exchange *exchange,
                        const order_mode *mode, const ingot_kkr_exchange_pair *p) {
  const int *sublattice = state->crystal.cell.sublattice;
  double sum = 0;
  for (int a = 0; a < species_count(state, p->from); a++)
    for (int b = 0; b < species_count(state, p->to); b++)
      sum += mode->species[sublattice[p->from]][a] * exchange->couplings[p->shell][a][b] *
             mode->species[sublattice[p->to]][b];
  return sum;
}

/* The mean of (J0 - J(q))^-1 on a mesh, without q = 0; infinite if it is not positive definite. */
static ingot_status mean_inverse(const ingot_kkr_state *state, const ingot_kkr_exchange *exchange,
                                 const order_mode *mode, const int divisions[3], double *mean,
                                 ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_crystal *crystal = &state->crystal;
  const int sites = crystal->cell.site_count;
  ingot_crystal_zone zone;
  INGOT_TRY(ingot_crystal_zone_create(&scratch, crystal, divisions, &zone, error));
  struct {
    double cell[3], coupling;
  } * bonds;
  INGOT_ALLOCATE(&scratch, bonds, exchange->pair_count);
  for (int p = 0; p < exchange->pair_count; p++) {
    const int *n = exchange->pairs[p].cell;
    combine3(crystal->vectors, n[0], n[1], n[2], bonds[p].cell);
    bonds[p].coupling = projected(state, exchange, mode, &exchange->pairs[p]);
  }
  *mean = 0;
  for (int q = 1; q < zone.count && isfinite(*mean); q++) {
    double complex matrix[SITES * SITES] = {0};
    for (int s = 0; s < sites; s++) matrix[s * (sites + 1)] = mode->largest;
    for (int p = 0; p < exchange->pair_count; p++) {
      const double angle = dot3(zone.k[q], bonds[p].cell);
      matrix[exchange->pairs[p].from * sites + exchange->pairs[p].to] -=
          bonds[p].coupling * __builtin_complex(cos(angle), sin(angle));
    }
    if (LAPACKE_zpotrf(LAPACK_COL_MAJOR, 'U', sites, matrix, sites) ||
        LAPACKE_zpotri(LAPACK_COL_MAJOR, 'U', sites, matrix, sites))
      *mean = INFINITY;
    for (int s = 0; s < sites; s++) {
      const int sublattice = crystal->cell.sublattice[s];
      *mean += zone.weights[q] * creal(matrix[s * (sites + 1)]) * mode->shares[sublattice] /
               (sites * ingot_crystal_cell_share(&crystal->cell, sublattice));
    }
  }
  return INGOT_OK;
}

/* The mesh's error from the pole at q = 0 falls as its spacing, so two meshes extrapolate. */
ingot_status ingot_kkr_curie_of_couplings(const ingot_kkr_state *state,
                                          const ingot_kkr_exchange *exchange,
                                          ingot_kkr_curie *curie, ingot_error *error) {
  order_mode mode;
  INGOT_TRY(find_mode(state, exchange, &mode, error));
  *curie = (ingot_kkr_curie){.mean_field_kt = 2 * fmax(mode.largest, 0) / 3};
  int divisions[3];
  ingot_crystal_cell_divisions(&state->crystal.cell, COARSE_FINENESS, divisions);
  double coarse, fine;
  INGOT_TRY(mean_inverse(state, exchange, &mode, divisions, &coarse, error));
  for (int i = 0; i < 3; i++) divisions[i] *= 2;
  INGOT_TRY(mean_inverse(state, exchange, &mode, divisions, &fine, error));
  if (!isfinite(coarse + fine) || mode.largest <= 0) return INGOT_OK;
  curie->rigid_kt = 2 / (3 * fmax(2 * fine - coarse, fine));
  curie->kt = curie->rigid_kt / fmax(1 - 6 * curie->rigid_kt * mode.softness, 1 / most_correction);
  return INGOT_OK;
}

ingot_status ingot_kkr_curie_compute(MPI_Comm comm, const ingot_kkr_state *state,
                                     const ingot_poller *poller, ingot_kkr_curie *curie,
                                     ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_TRY(ingot_poll(poller, error));
  ingot_kkr_exchange exchange;
  INGOT_TRY(ingot_kkr_exchange_compute(comm, &scratch, state, &exchange, error));
  INGOT_TRY(ingot_agree(comm, ingot_kkr_curie_of_couplings(state, &exchange, curie, error), error));
  MPI_Bcast(curie, sizeof *curie, MPI_BYTE, 0, comm);
  return INGOT_OK;
}
