#include "physics/kkr/scf/green.h"

#include "base/parallel.h"
#include "physics/kkr/petsc.h"
#include "physics/kkr/scf/group.h"

#include <math.h>
#include <string.h>

/* Only about half of a contour's points are costly, so more teams would not all be busy. */
enum { POINTS_A_TEAM = 4 };

static const double full_weight = 0.3; /* Ry */
static const double most_leniency = 30;
static const double loosest_lenient = 1e-3;

static int team_size(const ingot_kkr_state *state, int ranks, int count) {
  int size = state->settings.zone_ranks;
  if (size <= 0) size = (ranks * POINTS_A_TEAM + count - 1) / count;
  if (size > ranks) size = ranks;
  while (ranks % size) size++;
  return size;
}

static ingot_status form_teams(MPI_Comm comm, int count, ingot_kkr_green *green,
                               ingot_error *error) {
  const int rank = ingot_rank(comm);
  const int ranks = ingot_rank_count(comm);
  const int size = team_size(green->state, ranks, count);
  MPI_Comm across = comm;
  if (size > 1) {
    MPI_Comm_split(comm, rank / size, rank, &green->team);
    MPI_Comm_split(comm, rank % size, rank, &across);
  }
  green->leads = rank % size == 0;
  const ingot_status status = ingot_kkr_deal(across, count, green->points, &green->count, error);
  if (size > 1) MPI_Comm_free(&across);
  return status;
}

static ingot_status find_zone(ingot_kkr_green *green, const int divisions[3],
                              const struct ingot_kkr_zone_share **found, ingot_error *error) {
  struct ingot_kkr_zone_share *share = green->zones;
  for (; share < green->zones + green->zone_count; share++)
    if (!memcmp(share->zone.divisions, divisions, sizeof share->zone.divisions)) break;
  *found = share;
  if (share < green->zones + green->zone_count) return INGOT_OK;
  INGOT_REQUIRE(green->zone_count < INGOT_KKR_MAX_ZONES, INGOT_FAILED, "too many k-meshes");
  const ingot_status status = ingot_crystal_zone_create(&green->arena, &green->state->crystal,
                                                        divisions, &share->zone, error);
  INGOT_TRY(ingot_agree(green->team, status, error));
  green->zone_count++;
  return ingot_petsc_share(green->team, share->zone.count, &share->begin, &share->end, error);
}

static int cavity_size(const ingot_crystal *crystal) {
  return crystal->sublattice_count * crystal->orbitals * crystal->orbitals;
}

static ingot_status allocate(ingot_kkr_green *green, bool radial, ingot_error *error) {
  const ingot_kkr_state *state = green->state;
  const int slots = state->component_count * state->spins * green->count;
  INGOT_ALLOCATE(&green->arena, green->scattering, slots);
  INGOT_ALLOCATE(&green->arena, green->backscattering, slots);
  INGOT_ALLOCATE(&green->arena, green->cavities, 2 * green->count * cavity_size(&state->crystal));
  for (int slot = 0; radial && green->leads && slot < slots; slot++) {
    const ingot_atom_radial *mesh = &state->components[slot / (state->spins * green->count)].mesh;
    const int size = (state->settings.lmax + 1) * mesh->count;
    INGOT_ALLOCATE(&green->arena, green->scattering[slot].regular, size);
    INGOT_ALLOCATE(&green->arena, green->scattering[slot].mixed, size);
  }
  return ingot_kkr_medium_create(&green->arena, &state->crystal, 2 * state->component_count,
                                 &green->medium, error);
}

ingot_status ingot_kkr_green_create(MPI_Comm comm, const ingot_kkr_state *state, int count,
                                    bool radial, ingot_kkr_green *green, ingot_error *error) {
  *green = (ingot_kkr_green){.state = state, .team = MPI_COMM_SELF};
  ingot_status status = form_teams(comm, count, green, error);
  if (status == INGOT_OK) status = allocate(green, radial, error);
  return ingot_agree(comm, status, error);
}

void ingot_kkr_green_destroy(ingot_kkr_green *green) {
  if (green->state && green->team != MPI_COMM_SELF) MPI_Comm_free(&green->team);
  ingot_arena_free(&green->arena);
  ingot_arena_free(&green->structure_arena);
  green->state = NULL;
}

ingot_status ingot_kkr_green_prepare(ingot_kkr_green *green, const ingot_kkr_point *points,
                                     ingot_error *error) {
  const struct ingot_kkr_zone_share **shares = green->zone_of;
  int capacity = 0;
  for (int i = 0; i < green->count; i++) {
    INGOT_TRY(find_zone(green, points[green->points[i]].divisions, &shares[i], error));
    if (shares[i]->end - shares[i]->begin > capacity) capacity = shares[i]->end - shares[i]->begin;
  }
  if (green->structure && capacity <= green->capacity) return INGOT_OK;
  ingot_arena_free(&green->structure_arena);
  green->structure = NULL;
  green->capacity = capacity;
  return ingot_kkr_structure_create(&green->structure_arena, &green->state->crystal, capacity, 1,
                                    ingot_simd_best(), &green->structure, error);
}

static ingot_status scatter(ingot_kkr_green *green, const ingot_kkr_point *points,
                            ingot_error *error) {
  INGOT_PETSC_EVENT("KKRRadial");
  double complex z[INGOT_KKR_MAX_POINTS];
  for (int i = 0; i < green->count; i++) z[i] = points[green->points[i]].z;
  for (int c = 0; c < green->state->component_count; c++)
    for (int spin = 0; spin < green->state->spins; spin++) {
      const ingot_kkr_sphere sphere = ingot_kkr_state_sphere(green->state, c, spin);
      INGOT_TRY(ingot_kkr_scatter(&sphere, ingot_simd_best(), z, green->count,
                                  green->scattering + ingot_kkr_green_slot(green, c, spin, 0),
                                  error));
    }
  return INGOT_OK;
}

/* One medium holds `spins` spins from `first` on: both for DLM, where an electron meets every
 * species as often parallel as opposed to its moment, and else one. */
static ingot_status solve_medium(ingot_kkr_green *green, int point, int first, int spins,
                                 const ingot_kkr_cpa *cpa, ingot_error *error) {
  INGOT_PETSC_EVENT("KKRCPA");
  const ingot_kkr_state *state = green->state;
  const int count = spins * state->component_count;
  const int size = cavity_size(&state->crystal);
  ingot_kkr_scatterer scatterers[2 * INGOT_KKR_MAX_COMPONENTS] = {{0}};
  for (int i = 0; i < count; i++) {
    const ingot_kkr_component *c = &state->components[i / spins];
    const int slot = ingot_kkr_green_slot(green, i / spins, first + i % spins, point);
    scatterers[i] = (ingot_kkr_scatterer){.sublattice = c->sublattice,
                                          .concentration = c->concentration / spins,
                                          .scattering = &green->scattering[slot]};
  }
  double complex *cavity = green->cavities + (2 * point + first) * size;
  memcpy(green->medium.cavity, cavity, size * sizeof *cavity);
  INGOT_TRY(
      ingot_kkr_medium_solve(&green->medium, green->structure, scatterers, count, cpa, error));
  memcpy(cavity, green->medium.cavity, size * sizeof *cavity);
  for (int i = 0; i < count; i++)
    ingot_kkr_medium_backscattering(
        &green->medium, &state->crystal, scatterers, i,
        green->backscattering[scatterers[i].scattering - green->scattering]);
  for (int spin = first; spin < first + spins; spin++)
    green->tail_trace[spin][point] = green->medium.tail_trace / state->crystal.cell.site_count;
  if (green->visitor) {
    const ingot_kkr_green_visit visit = {
        .point = point, .first_spin = first, .spins = spins, .scatterers = scatterers};
    green->visitor(green->visitor_context, &visit);
  }
  return INGOT_OK;
}

static void sum_lattice(ingot_kkr_green *green, double complex z,
                        const struct ingot_kkr_zone_share *share) {
  INGOT_PETSC_EVENT("KKREwald");
  ingot_kkr_structure_compute(green->structure, z - green->state->settings.potential_zero,
                              share->zone.k + share->begin, share->zone.weights + share->begin,
                              share->end - share->begin);
}

/* The costly points beside the Fermi level weigh little in an integral, so their media may be the
 * less converged. A point that is no part of an integral has no weight. */
static double tolerance_at(const ingot_kkr_point *point, double tolerance) {
  const double weight = cabs(point->weight);
  const double leniency = weight > 0 ? fmin(full_weight / weight, most_leniency) : 1;
  return fmax(tolerance, fmin(leniency * tolerance, loosest_lenient));
}

ingot_status ingot_kkr_green_solve(ingot_kkr_green *green, const ingot_kkr_point *points,
                                   double tolerance, bool warm, ingot_error *error) {
  const ingot_kkr_state *state = green->state;
  ingot_status status = ingot_kkr_green_prepare(green, points, error);
  if (status == INGOT_OK) status = scatter(green, points, error);
  INGOT_TRY(ingot_agree(green->team, status, error));
  const int together = state->alloy.spin == INGOT_KKR_DLM ? 2 : 1;
  for (int i = 0; i < green->count; i++) {
    const double complex z = points[green->points[i]].z;
    const ingot_kkr_cpa cpa = {.tolerance = tolerance_at(&points[green->points[i]], tolerance),
                               .max_iterations = state->settings.max_cpa_iterations,
                               .warm = warm,
                               .comm = green->team};
    sum_lattice(green, z, green->zone_of[i]);
    for (int spin = 0; spin < state->spins; spin += together)
      INGOT_TRY_AT(solve_medium(green, i, spin, together, &cpa, error),
                   "energy point %d (%.4f%+.4fi Ry)", green->points[i] + 1, creal(z), cimag(z));
  }
  return INGOT_OK;
}
