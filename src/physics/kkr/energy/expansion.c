/* Around an atom of species a the Green function of one spin is
 *
 *   G(r, r) = sum over L of R_l H_l Y_L^2 + sum over L, L' of R_l Y_L G_LL' R_l' Y_L'.
 *
 * With l for orbitals up to lmax and h for those above, whose R is a Bessel function,
 *
 *   G_ll' = m_a tau_a m_a - m_a,
 *   G_lh  = m_a tau_a tau^-1 <tau g>_lh,
 *   G_hh' = <g + g tau g>_hh',
 *
 * where <> is the mean over the zone and tau the medium's. The last is the mean over the species,
 * by the condition of the CPA. Beyond its sphere R_l goes on as the free wave j_l + t_l H_l. */
#include "physics/kkr/energy/expansion.h"

#include "base/parallel.h"
#include "physics/kkr/petsc.h"
#include "physics/kkr/scattering/bessel.h"
#include "physics/kkr/scattering/tails.h"
#include "physics/kkr/scf/potential.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
  FIRST = INGOT_KKR_EXPANSION_FIRST,
  SURFACE = INGOT_KKR_EXPANSION_SURFACE,
  POINTS = INGOT_KKR_EXPANSION_POINTS,
  DEGREES = INGOT_CRYSTAL_HARMONICS_MAX_L + 1,
  SQUARE = INGOT_CRYSTAL_MAX_ORBITALS * INGOT_CRYSTAL_MAX_ORBITALS
};
static const double cpa_tolerance = 1e-7;
static const double negligible = 1e-10;

/* The integrals of Y_L Y_L' K for one site and L <= L', doubled where L < L'. A term leads from an
 * element of G to [l][l'][K]. */
enum { LOW_LOW, LOW_HIGH, HIGH_HIGH, BLOCKS };
typedef struct {
  ingot_buffer terms[BLOCKS];
} coupling;

typedef struct {
  ingot_arena arena;
  const ingot_kkr_cycle *cycle;
  ingot_kkr_green *green, own_green; /* the first is the cycle's, or the second */
  ingot_kkr_point points[INGOT_KKR_MAX_POINTS];
  const ingot_kkr_state *state;
  ingot_kkr_expansion *expansion;
  int tail_lmax;
  coupling couplings[INGOT_CRYSTAL_MAX_SITES];
  int pair_count;
  ingot_kkr_orbital_pair *pairs;
  ingot_kkr_tails tails;
  double complex *sums, *conditional, *coefficients;
  double complex waves[DEGREES][POINTS], outgoing[DEGREES][POINTS], bessel[DEGREES][POINTS];
  ingot_kkr_radial_function *high[INGOT_CRYSTAL_MAX_SITES];   /* [spin][K]: from G_hh' */
  ingot_kkr_radial_function *cross[INGOT_KKR_MAX_COMPONENTS]; /* [spin][K]: from G_lh */
} builder;

static void release(builder **pointer) {
  builder *b = *pointer;
  for (int i = 0; b && i < INGOT_CRYSTAL_MAX_SITES * BLOCKS; i++)
    ingot_buffer_free(&b->couplings[i / BLOCKS].terms[i % BLOCKS]);
  if (b) ingot_kkr_green_destroy(&b->own_green);
  if (b) ingot_arena_free(&b->arena);
}

static const ingot_crystal_site_harmonics *harmonics_of(const builder *b, int site) {
  return &b->expansion->harmonics[b->state->crystal.cell.sublattice[site]];
}

/* Appends the terms of the orbitals i <= j, which are that element of their block. */
static ingot_status couple_site(builder *b, int site, int i, int j, int element,
                                const ingot_crystal_term *gaunt, int count, ingot_buffer *terms,
                                ingot_error *error) {
  const ingot_crystal_site_harmonics *harmonics = harmonics_of(b, site);
  const int degrees =
      ingot_crystal_harmonics_degree(i) * (b->tail_lmax + 1) + ingot_crystal_harmonics_degree(j);
  for (const ingot_crystal_term *t = gaunt; t < gaunt + count; t++) {
    const int l = ingot_crystal_harmonics_degree(t->from);
    for (int k = harmonics->first[l]; k < harmonics->first[l + 1]; k++) {
      const ingot_crystal_term term = {.to = degrees * harmonics->count + k,
                                       .from = element,
                                       .factor = (i < j ? 2 : 1) * t->factor *
                                                 harmonics->parts[k][site][t->from - l * l]};
      if (fabs(term.factor) > negligible)
        INGOT_TRY(ingot_buffer_append(terms, &term, sizeof term, error));
    }
  }
  return INGOT_OK;
}

/* Also lists the pairs of high orbitals that some lattice harmonic needs. */
static ingot_status couple(builder *b, const ingot_crystal_gaunt *gaunt, ingot_error *error) {
  const int n = b->state->crystal.orbitals;
  const int all = (b->tail_lmax + 1) * (b->tail_lmax + 1);
  INGOT_ALLOCATE(&b->arena, b->pairs, all * all / 2);
  for (int i = 0; i < all; i++)
    for (int j = i; j < all; j++) {
      ingot_crystal_term integrals[INGOT_CRYSTAL_GAUNT_MAX_TERMS];
      const int count = ingot_crystal_gaunt_terms(gaunt, i, j, 0, integrals);
      const int block = (i >= n) + (j >= n);
      const int elements[BLOCKS] = {i * n + j, (j - n) * n + i, (all - n) * n + b->pair_count};
      size_t added = 0;
      for (int site = 0; site < b->state->crystal.cell.site_count; site++) {
        ingot_buffer *terms = &b->couplings[site].terms[block];
        const size_t before = terms->size;
        INGOT_TRY(couple_site(b, site, i, j, elements[block], integrals, count, terms, error));
        added += terms->size - before;
      }
      if (added && block == HIGH_HIGH) b->pairs[b->pair_count++] = (ingot_kkr_orbital_pair){i, j};
    }
  return INGOT_OK;
}

/* Adds a site's block of G to the coefficients, which are means over the sublattice's sites. */
static void project(builder *b, int site, int block, const double complex *elements) {
  const ingot_crystal_cell *cell = &b->state->crystal.cell;
  const double share =
      1 / (cell->site_count * ingot_crystal_cell_share(cell, cell->sublattice[site]));
  const ingot_buffer *buffer = &b->couplings[site].terms[block];
  const ingot_crystal_term *terms = (const void *)ingot_buffer_text(buffer);
  for (size_t t = 0; t < buffer->size / sizeof *terms; t++)
    b->coefficients[terms[t].to] += share * terms[t].factor * elements[terms[t].from];
}

/* density[K] += Im(weight coefficient[l][l'][K] R_l R_l'), and clears the coefficients. */
static void add_products(builder *b, int count, double complex weight,
                         ingot_kkr_radial_function *density) {
  const int degrees = b->tail_lmax + 1;
  for (int pair = 0; pair < degrees * degrees; pair++) {
    const double complex *left = b->waves[pair / degrees];
    const double complex *right = b->waves[pair % degrees];
    double complex *coefficients = b->coefficients + pair * count;
    double re[POINTS], im[POINTS];
    bool multiplied = false;
    for (int k = 0; k < count; k++) {
      if (coefficients[k] == 0) continue;
      for (int i = FIRST; !multiplied && i < POINTS; i++) {
        re[i] = creal(left[i]) * creal(right[i]) - cimag(left[i]) * cimag(right[i]);
        im[i] = creal(left[i]) * cimag(right[i]) + cimag(left[i]) * creal(right[i]);
      }
      multiplied = true;
      const double complex factor = weight * coefficients[k];
      for (int i = FIRST; i < POINTS; i++)
        density[k][i] += creal(factor) * im[i] + cimag(factor) * re[i];
      coefficients[k] = 0;
    }
  }
}

/* The term R H of the degrees from `low` to `high`, from index `first` on. */
static void add_single_site(const builder *b, int low, int high, int first, double complex weight,
                            double *spherical) {
  for (int l = low; l <= high; l++)
    for (int i = first; i < POINTS; i++)
      spherical[i] +=
          (2 * l + 1) / sqrt(4 * M_PI) * cimag(weight * b->waves[l][i] * b->outgoing[l][i]);
}

static void set_free_waves(builder *b, double complex kappa_squared) {
  const double complex kappa = csqrt(kappa_squared);
  const double complex inverse = 1 / kappa;
  for (int i = FIRST; i < POINTS; i++) {
    double complex j[DEGREES], h[DEGREES + 1];
    ingot_kkr_bessel(kappa_squared, b->expansion->mesh.r[i], b->tail_lmax, j);
    ingot_kkr_hankel(kappa, b->expansion->mesh.r[i], b->tail_lmax, h);
    double complex power = 1;
    double complex inverse_power = 1;
    for (int l = 0; l <= b->tail_lmax; l++) {
      b->waves[l][i] = b->bessel[l][i] = j[l] * power;
      b->outgoing[l][i] = h[l + 1] * inverse_power;
      power *= kappa;
      inverse_power *= inverse;
    }
  }
}

static void set_partial_waves(builder *b, const ingot_kkr_component *c,
                              const ingot_kkr_scattering *scattering) {
  for (int l = 0; l <= b->state->crystal.lmax; l++) {
    const double complex *surface = scattering->waves + (l + 1) * c->mesh.count - 1;
    const double complex t = 1 / scattering->m[l];
    for (int i = FIRST; i < SURFACE; i++)
      b->waves[l][i] = surface[i - SURFACE] / b->expansion->mesh.r[i];
    for (int i = SURFACE; i < POINTS; i++) b->waves[l][i] = b->bessel[l][i] + t * b->outgoing[l][i];
  }
}

/* Replaces <tau g>, [h][l], by tau^-1 <tau g>. That is the same symmetric solve for every h. */
static void divide_by_path(builder *b, int site) {
  const int n = b->state->crystal.orbitals;
  double complex tau[SQUARE];
  lapack_int pivots[INGOT_CRYSTAL_MAX_ORBITALS];
  memcpy(tau, b->green->medium.tau + site * n * n, n * n * sizeof *tau);
  LAPACKE_zgesv_work(LAPACK_COL_MAJOR, n, b->tails.high_count, tau, n, pivots,
                     b->sums + site * b->tails.size, n);
}

static void add_scatterer(builder *b, const ingot_kkr_green_visit *visit, int index,
                          double complex weight) {
  const ingot_crystal *crystal = &b->state->crystal;
  const int n = crystal->orbitals;
  const int component = index / visit->spins;
  const int sublattice = visit->scatterers[index].sublattice;
  const int count = b->expansion->harmonics[sublattice].count;
  const int offset = (visit->first_spin + index % visit->spins) * count;
  const ingot_kkr_scattering *scattering = visit->scatterers[index].scattering;
  set_partial_waves(b, &b->state->components[component], scattering);

  double complex m[INGOT_CRYSTAL_MAX_ORBITALS], m_tau[SQUARE], block[SQUARE];
  for (int i = 0; i < n; i++) m[i] = scattering->m[ingot_crystal_harmonics_degree(i)];
  for (int e = 0; e < n * n; e++) m_tau[e] = m[e / n] * b->green->medium.paths[index * n * n + e];
  const double complex one = 1;
  const double complex zero = 0;
  for (int site = 0; site < crystal->cell.site_count; site++) {
    if (crystal->cell.sublattice[site] != sublattice) continue;
    ingot_crystal_rotate(crystal, &crystal->operations[crystal->operation_of_site[site]], m_tau,
                         block);
    /* conditional[h][l] = sum over l' of (m_a tau_a)[l][l'] (tau^-1 <tau g>)[h][l'] */
    cblas_zgemm(CblasRowMajor, CblasNoTrans, CblasTrans, b->tails.high_count, n, n, &one,
                b->sums + site * b->tails.size, n, block, n, &zero, b->conditional, n);
    project(b, site, LOW_HIGH, b->conditional);
  }
  add_products(b, count, weight, b->cross[component] + offset);

  for (int e = 0; e < n * n; e++) m_tau[e] = (m_tau[e] - (e / n == e % n)) * m[e % n];
  for (int site = 0; site < crystal->cell.site_count; site++) {
    if (crystal->cell.sublattice[site] != sublattice) continue;
    ingot_crystal_rotate(crystal, &crystal->operations[crystal->operation_of_site[site]], m_tau,
                         block);
    project(b, site, LOW_LOW, block);
  }
  ingot_kkr_radial_function *density = b->expansion->density[component] + offset;
  add_products(b, count, weight, density);
  add_single_site(b, 0, crystal->lmax, SURFACE, weight, density[0]);
}

static void visit_medium(void *context, const ingot_kkr_green_visit *visit) {
  INGOT_PETSC_EVENT("KKRTails");
  builder *b = context;
  const ingot_kkr_state *state = b->state;
  const ingot_crystal_cell *cell = &state->crystal.cell;
  const ingot_kkr_green *green = b->green;
  const struct ingot_kkr_zone_share *share = green->zone_of[visit->point];
  const ingot_kkr_point *point = &b->points[green->points[visit->point]];
  const double complex kappa_squared = point->z - state->settings.potential_zero;
  ingot_kkr_tails_sum(&b->tails, kappa_squared, share->zone.k + share->begin,
                      share->zone.weights + share->begin, share->end - share->begin,
                      green->medium.m, b->sums);
  ingot_reduce(green->team, (double *)b->sums, 2 * (size_t)cell->site_count * b->tails.size,
               MPI_SUM);
  if (!green->leads) return;

  const double complex weight = -2 / (M_PI * state->spins) * point->weight;
  set_free_waves(b, kappa_squared);
  for (int s = 0; s < state->crystal.sublattice_count; s++) {
    const int count = b->expansion->harmonics[s].count;
    for (int site = 0; site < cell->site_count; site++)
      if (cell->sublattice[site] == s) project(b, site, HIGH_HIGH, b->sums + site * b->tails.size);
    ingot_kkr_radial_function *high = b->high[s] + visit->first_spin * count;
    add_products(b, count, weight, high);
    add_single_site(b, state->crystal.lmax + 1, b->tail_lmax, FIRST, weight, high[0]);
  }
  for (int site = 0; site < cell->site_count; site++) divide_by_path(b, site);
  for (int i = 0; i < visit->spins * state->component_count; i++)
    add_scatterer(b, visit, i, weight);
}

static ingot_status allocate_functions(ingot_arena *arena, builder *b, ingot_error *error) {
  const ingot_kkr_state *state = b->state;
  ingot_kkr_expansion *expansion = b->expansion;
  const double step = state->components->mesh.step;
  INGOT_TRY(ingot_atom_radial_create(arena,
                                     state->crystal.radius * exp((POINTS - 1 - SURFACE) * step),
                                     step, POINTS, &expansion->mesh, error));
  INGOT_ALLOCATE(arena, expansion->harmonics, state->crystal.sublattice_count);
  for (int s = 0; s < state->crystal.sublattice_count; s++) {
    INGOT_TRY(ingot_crystal_site_harmonics_create(arena, &state->crystal, s,
                                                  state->settings.resolution.density_lmax,
                                                  &expansion->harmonics[s], error));
    INGOT_ALLOCATE(arena, expansion->unscattered[s], expansion->harmonics[s].count);
    INGOT_ALLOCATE(&b->arena, b->high[s], state->spins * expansion->harmonics[s].count);
  }
  for (int c = 0; c < state->component_count; c++) {
    const int count = state->spins * expansion->harmonics[state->components[c].sublattice].count;
    INGOT_ALLOCATE(arena, expansion->density[c], count);
    INGOT_ALLOCATE(&b->arena, b->cross[c], count);
  }
  return INGOT_OK;
}

static ingot_status prepare(ingot_arena *arena, builder *b, ingot_kkr_green *green,
                            ingot_error *error) {
  const ingot_kkr_state *state = b->state;
  const ingot_crystal *crystal = &state->crystal;
  INGOT_TRY(allocate_functions(arena, b, error));
  ingot_crystal_gaunt gaunt;
  INGOT_TRY(ingot_crystal_gaunt_create(&b->arena, b->tail_lmax,
                                       state->settings.resolution.density_lmax, &gaunt, error));
  INGOT_TRY(couple(b, &gaunt, error));
  INGOT_TRY(ingot_kkr_tails_create(&b->arena, crystal, &gaunt, b->tail_lmax, b->pairs,
                                   b->pair_count, ingot_simd_best(), &b->tails, error));
  INGOT_ALLOCATE(&b->arena, b->sums, crystal->cell.site_count * b->tails.size);
  INGOT_ALLOCATE(&b->arena, b->conditional, b->tails.size);
  INGOT_ALLOCATE(&b->arena, b->coefficients,
                 (b->tail_lmax + 1) * (b->tail_lmax + 1) * INGOT_CRYSTAL_HARMONICS_MAX);
  const int slots = state->spins * green->count;
  for (int slot = 0; slot < state->component_count * slots; slot++)
    INGOT_ALLOCATE(&green->arena, green->scattering[slot].waves,
                   (crystal->lmax + 1) * state->components[slot / slots].mesh.count);
  return INGOT_OK;
}

/* Inside the sphere the cycle has the spherical part up to lmax, and a stand-in for the rest, which
 * now goes. What its core has at the surface stays constant beyond. */
static void join_to_cycle(const builder *b, int component, int spin, double *spherical) {
  const ingot_kkr_component *c = &b->state->components[component];
  double stand_in[INGOT_ATOM_RADIAL_MAX_POINTS] = {0};
  ingot_kkr_surface_charge_add(b->state, c, spin, b->cycle->tail_electrons[spin], stand_in);
  const int last = c->mesh.count - 1;
  const double core = sqrt(4 * M_PI) * (c->density[spin * c->mesh.count + last] - stand_in[last]) -
                      spherical[SURFACE];
  for (int i = FIRST; i <= SURFACE; i++)
    spherical[i] = -sqrt(4 * M_PI) * ingot_kkr_expansion_sample(c, stand_in, i);
  for (int i = SURFACE + 1; i < POINTS; i++) spherical[i] += core;
}

static void gather(builder *b) {
  const ingot_kkr_state *state = b->state;
  MPI_Comm comm = b->cycle->group.comm;
  ingot_kkr_expansion *expansion = b->expansion;
  for (int s = 0; s < state->crystal.sublattice_count; s++)
    ingot_reduce(comm, *b->high[s], (size_t)state->spins * expansion->harmonics[s].count * POINTS,
                 MPI_SUM);
  for (int a = 0; a < state->component_count; a++) {
    const ingot_kkr_component *c = &state->components[a];
    const int count = expansion->harmonics[c->sublattice].count;
    ingot_reduce(comm, *expansion->density[a], (size_t)state->spins * count * POINTS, MPI_SUM);
    ingot_reduce(comm, *b->cross[a], (size_t)state->spins * count * POINTS, MPI_SUM);
    for (int spin = 0; spin < state->spins; spin++) {
      ingot_kkr_radial_function *density = expansion->density[a] + spin * count;
      const int medium = state->alloy.spin == INGOT_KKR_DLM ? 0 : spin;
      join_to_cycle(b, a, spin, density[0]);
      for (int k = 0; k < count; k++)
        for (int i = FIRST; i < POINTS; i++) {
          const double high = b->high[c->sublattice][medium * count + k][i];
          const double cross = b->cross[a][spin * count + k][i];
          density[k][i] += high + cross;
          expansion->unscattered[c->sublattice][k][i] += c->concentration * (high + cross / 2);
        }
    }
  }
}

/* At the foot of the contour the waves in a cell's corners grow as exp(|kappa| r), and multiply the
 * contour's error. This many points hold it to a few microrydberg. */
static int points_needed(const ingot_kkr_state *state) {
  enum { STEP = 8, FEWEST = 24 };
  const double points_for_growth = 2.1;
  const double growth =
      sqrt(state->settings.potential_zero - state->bottom) * state->crystal.radius;
  const double count = STEP * ceil(points_for_growth * growth / STEP);
  return (int)fmin(fmax(count, FEWEST), INGOT_KKR_MAX_POINTS);
}

/* The cycle's own contour if that is enough, as its media are then solved already. */
static ingot_status choose_contour(builder *b, ingot_kkr_cycle *cycle, ingot_error *error) {
  const int count = points_needed(b->state);
  if (count <= b->state->settings.contour_points) {
    b->green = &cycle->green;
    memcpy(b->points, cycle->straightened, sizeof b->points);
    return INGOT_OK;
  }
  b->green = &b->own_green;
  ingot_kkr_state_contour(b->state, b->state->settings.broadening, count, b->points);
  ingot_kkr_contour_straighten(count, b->points);
  return ingot_kkr_green_create(cycle->group.comm, b->state, count, false, b->green, error);
}

ingot_status ingot_kkr_expansion_compute(ingot_arena *arena, ingot_kkr_cycle *cycle,
                                         ingot_kkr_expansion *expansion, ingot_error *error) {
  MPI_Comm comm = cycle->group.comm;
  INGOT_SCOPED(release) builder *b = ingot_arena_allocate(arena, 1, sizeof *b);
  INGOT_TRY(ingot_agree(comm, b ? INGOT_OK : INGOT_ERROR(INGOT_FAILED, "out of memory"), error));
  if (!b) return INGOT_FAILED;
  b->cycle = cycle;
  b->state = cycle->state;
  b->expansion = expansion;
  b->tail_lmax = cycle->state->settings.resolution.tail_lmax;
  INGOT_TRY(choose_contour(b, cycle, error));
  ingot_kkr_green *green = b->green;
  INGOT_TRY(ingot_agree(comm, prepare(arena, b, green, error), error));
  green->visitor = visit_medium;
  green->visitor_context = b;
  const ingot_status status =
      ingot_kkr_green_solve(green, b->points, cpa_tolerance, green == &cycle->green, error);
  green->visitor = NULL;
  INGOT_TRY(ingot_agree(comm, status, error));
  gather(b);
  return INGOT_OK;
}
