/* Liechtenstein, Katsnelson, Antropov and Gubanov's formula (J. Magn. Magn. Mater. 67, 65), for
 * species a and b in the coherent medium:
 *
 *   J_ij = (1 / 4 pi) Im of the integral over z of Tr[ X_a tau_ij(up) X_b^T tau_ji(down) ],
 *   X_a = D_a(down)^T (m_a(up) - m_a(down)) D_a(up),   D_a = tau_a tau_00^-1.
 *
 * tau_ij is the Fourier transform of tau(k) over the irreducible zone, averaged over the pairs that
 * symmetry and time reversal relate. */
#include "physics/kkr/magnetism/exchange.h"

#include "base/parallel.h"
#include "physics/crystal/geometry.h"
#include "physics/crystal/harmonics.h"
#include "physics/kkr/petsc.h"
#include "physics/kkr/scf/green.h"

#include <cblas.h>
#include <lapacke.h>
#include <string.h>

enum { SQUARE = INGOT_CRYSTAL_MAX_ORBITALS * INGOT_CRYSTAL_MAX_ORBITALS };
static const double reach = 9; /* sphere radii, about 730 neighbours */
/* Ry; pi k T at 1000 K. It damps the far couplings, as heat does. With a sharp Fermi surface they
 * make the Curie point of Fe swing by hundreds of kelvin with the k-mesh. */
static const double least_broadening = 0.02;
static const double cpa_tolerance = 1e-6;

typedef ingot_kkr_exchange_pair pair;

/* An operation that takes a pair to the first of a shell, or to its reverse. */
typedef struct {
  int pair, operation, shell;
  bool reversed;
} relation;

typedef struct {
  const ingot_kkr_state *state;
  ingot_kkr_exchange *exchange;
  ingot_kkr_green green;
  ingot_kkr_point points[INGOT_KKR_MAX_POINTS];
  int *first_pairs; /* [shell] */
  int relation_count;
  relation *relations;
  double complex *paths, *phases; /* tau(k), [k][order][order]; [pair][k] */
  double complex *transformed;    /* [pair][L][L'] */
  double complex *shells[2];      /* [spin][shell][L][L'] */
  double complex *dressings[2];   /* [spin][component][L][L']: D */
  double complex *vertices;       /* [component][L][L']: X */
} builder;

static void release(builder *b) {
  ingot_kkr_green_destroy(&b->green);
}

static lattice_walk walk_between(const ingot_crystal *crystal, int from, int to) {
  double offset[3];
  for (int i = 0; i < 3; i++) offset[i] = crystal->positions[to][i] - crystal->positions[from][i];
  return lattice_walk_begin(crystal->vectors, offset, reach * crystal->radius);
}

/* Ordered by their two sites. */
static ingot_status list_pairs(ingot_arena *arena, const ingot_crystal *crystal,
                               ingot_kkr_exchange *exchange, ingot_error *error) {
  const int sites = crystal->cell.site_count;
  int count = 0;
  for (int block = 0; block < sites * sites; block++)
    for (lattice_walk w = walk_between(crystal, block / sites, block % sites);
         lattice_walk_next(&w);)
      count++;
  INGOT_ALLOCATE(arena, exchange->pairs, count);
  for (int block = 0; block < sites * sites; block++)
    for (lattice_walk w = walk_between(crystal, block / sites, block % sites);
         lattice_walk_next(&w);)
      if (w.length > 0)
        exchange->pairs[exchange->pair_count++] = (pair){.from = block / sites,
                                                         .to = block % sites,
                                                         .cell = {w.n[0], w.n[1], w.n[2]},
                                                         .distance = w.length};
  return INGOT_OK;
}

static pair image_of(const ingot_crystal_operation *operation, const pair *p) {
  pair image = {.from = operation->image[p->from], .to = operation->image[p->to]};
  for (int i = 0; i < 3; i++) {
    image.cell[i] = operation->shift[p->to][i] - operation->shift[p->from][i];
    for (int j = 0; j < 3; j++) image.cell[i] += operation->rotation[i][j] * p->cell[j];
  }
  return image;
}

static pair reverse_of(const pair *p) {
  return (pair){.from = p->to, .to = p->from, .cell = {-p->cell[0], -p->cell[1], -p->cell[2]}};
}

/* The shell whose first pair this is, or -1. */
static int find_shell(const builder *b, const pair *p) {
  for (int shell = 0; shell < b->exchange->shell_count; shell++) {
    const pair *first = &b->exchange->pairs[b->first_pairs[shell]];
    if (first->from == p->from && first->to == p->to &&
        !memcmp(first->cell, p->cell, sizeof p->cell))
      return shell;
  }
  return -1;
}

static ingot_status relate_pairs(ingot_arena *arena, builder *b, ingot_error *error) {
  const ingot_crystal *crystal = &b->state->crystal;
  ingot_kkr_exchange *exchange = b->exchange;
  INGOT_ALLOCATE(arena, b->first_pairs, exchange->pair_count);
  for (int p = 0; p < exchange->pair_count; p++) {
    int shell = -1;
    for (int o = 0; o < crystal->operation_count && shell < 0; o++) {
      const pair image = image_of(&crystal->operations[o], &exchange->pairs[p]);
      shell = find_shell(b, &image);
    }
    if (shell < 0) {
      shell = exchange->shell_count++;
      b->first_pairs[shell] = p;
    }
    exchange->pairs[p].shell = shell;
  }
  INGOT_ALLOCATE(arena, b->relations, 2 * exchange->shell_count * crystal->operation_count);
  for (int p = 0; p < exchange->pair_count; p++)
    for (int trial = 0; trial < 2 * crystal->operation_count; trial++) {
      pair image = image_of(&crystal->operations[trial / 2], &exchange->pairs[p]);
      if (trial % 2) image = reverse_of(&image);
      const int shell = find_shell(b, &image);
      if (shell >= 0)
        b->relations[b->relation_count++] =
            (relation){.pair = p, .operation = trial / 2, .shell = shell, .reversed = trial % 2};
    }
  return INGOT_OK;
}

/* A mesh cannot tell a pair from a shorter one beyond half its supercell. Such pairs get nothing,
 * which at the energies that have coarse meshes is right. */
static void fill_phases(builder *b, const struct ingot_kkr_zone_share *share) {
  const ingot_crystal *crystal = &b->state->crystal;
  const int count = share->end - share->begin;
  double limit = INFINITY;
  for (int i = 0; i < 3; i++)
    limit = fmin(limit, 0.499 * share->zone.divisions[i] * length3(crystal->vectors[i]));
  for (int p = 0; p < b->exchange->pair_count; p++) {
    const pair *own = &b->exchange->pairs[p];
    double cell[3];
    combine3(crystal->vectors, own->cell[0], own->cell[1], own->cell[2], cell);
    for (int k = 0; k < count; k++) {
      const double angle = dot3(share->zone.k[share->begin + k], cell);
      const double weight = own->distance < limit ? share->zone.weights[share->begin + k] : 0;
      b->phases[(size_t)p * count + k] =
          __builtin_complex(weight * cos(angle), -weight * sin(angle));
    }
  }
}

/* transformed[pair][L][.] = sum over k of phases[pair][k] tau(k)[from, L][to, .] */
static void transform(builder *b, int count) {
  const ingot_crystal *crystal = &b->state->crystal;
  const int n = crystal->orbitals;
  const pair *pairs = b->exchange->pairs;
  const double complex one = 1;
  memset(b->transformed, 0, (size_t)b->exchange->pair_count * n * n * sizeof *b->transformed);
  for (int first = 0, end = 0; count && first < b->exchange->pair_count; first = end) {
    while (end < b->exchange->pair_count && pairs[end].from == pairs[first].from &&
           pairs[end].to == pairs[first].to)
      end++;
    const int rows = crystal->order == n ? n : 1; /* that follow each other in memory */
    for (int row = 0; row < n; row += rows)
      cblas_zgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, end - first, rows * n, count, &one,
                  b->phases + (size_t)first * count, count,
                  b->paths + (pairs[first].from * n + row) * crystal->order + pairs[first].to * n,
                  crystal->order * crystal->order, &one,
                  b->transformed + ((size_t)first * n + row) * n, n * n);
  }
}

static void symmetrise(const builder *b, double complex *shells) {
  const ingot_crystal *crystal = &b->state->crystal;
  const int n = crystal->orbitals;
  memset(shells, 0, (size_t)b->exchange->shell_count * n * n * sizeof *shells);
  for (const relation *r = b->relations; r < b->relations + b->relation_count; r++) {
    double complex turned[SQUARE];
    ingot_crystal_rotate(crystal, &crystal->operations[r->operation],
                         b->transformed + (size_t)r->pair * n * n, turned);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        shells[(r->shell * n + i) * n + j] +=
            turned[r->reversed ? j * n + i : i * n + j] * (0.5 / crystal->operation_count);
  }
  ingot_reduce(b->green.team, (double *)shells, 2 * (size_t)b->exchange->shell_count * n * n,
               MPI_SUM);
}

/* Both matrices are symmetric, so LAPACK's tau^-1 tau_a by columns is D by rows. */
static void dress(const builder *b, double complex *dressings) {
  const ingot_crystal *crystal = &b->state->crystal;
  const int n = crystal->orbitals;
  memcpy(dressings, b->green.medium.paths,
         (size_t)b->state->component_count * n * n * sizeof *dressings);
  for (int c = 0; c < b->state->component_count; c++) {
    const int site = crystal->first_site[b->state->components[c].sublattice];
    double complex tau[SQUARE];
    lapack_int pivots[INGOT_CRYSTAL_MAX_ORBITALS];
    memcpy(tau, b->green.medium.tau + site * n * n, n * n * sizeof *tau);
    LAPACKE_zgesv_work(LAPACK_COL_MAJOR, n, n, tau, n, pivots, dressings + c * n * n, n);
  }
}

static void multiply(int n, enum CBLAS_TRANSPOSE left, const double complex *a,
                     enum CBLAS_TRANSPOSE right, const double complex *c, double complex *product) {
  const double complex one = 1;
  const double complex zero = 0;
  cblas_zgemm(CblasRowMajor, left, right, n, n, n, &one, a, n, c, n, &zero, product, n);
}

static void fill_vertices(builder *b, int point) {
  const int n = b->state->crystal.orbitals;
  for (int c = 0; c < b->state->component_count; c++) {
    const ingot_kkr_scattering *up =
        &b->green.scattering[ingot_kkr_green_slot(&b->green, c, 0, point)];
    const ingot_kkr_scattering *down =
        &b->green.scattering[ingot_kkr_green_slot(&b->green, c, 1, point)];
    double complex split[SQUARE];
    for (int e = 0; e < n * n; e++) {
      const int l = ingot_crystal_harmonics_degree(e / n);
      split[e] = (up->m[l] - down->m[l]) * b->dressings[0][c * n * n + e];
    }
    multiply(n, CblasTrans, b->dressings[1] + c * n * n, CblasNoTrans, split,
             b->vertices + c * n * n);
  }
}

/* The vertex of each species of a site, in that site's frame. Returns their number. */
static int vertices_at(const builder *b, int site, double complex (*vertices)[SQUARE]) {
  const ingot_crystal *crystal = &b->state->crystal;
  int count = 0;
  for (int c = 0; c < b->state->component_count; c++)
    if (b->state->components[c].sublattice == crystal->cell.sublattice[site])
      ingot_crystal_rotate(crystal, &crystal->operations[crystal->operation_of_site[site]],
                           b->vertices + c * crystal->orbitals * crystal->orbitals,
                           vertices[count++]);
  return count;
}

/* As tau_ji = tau_ij^T, the trace is the sum over elements of (X_a tau(up)) x (tau(down) X_b). */
static void add_shell(builder *b, int shell, double complex weight) {
  const int n = b->state->crystal.orbitals;
  const pair *first = &b->exchange->pairs[b->first_pairs[shell]];
  double complex vertices[INGOT_KKR_MAX_SPECIES][SQUARE], left[INGOT_KKR_MAX_SPECIES][SQUARE];
  const int from_count = vertices_at(b, first->from, vertices);
  for (int a = 0; a < from_count; a++)
    multiply(n, CblasNoTrans, vertices[a], CblasNoTrans, b->shells[0] + shell * n * n, left[a]);
  const int to_count = vertices_at(b, first->to, vertices);
  for (int c = 0; c < to_count; c++) {
    double complex right[SQUARE];
    multiply(n, CblasNoTrans, b->shells[1] + shell * n * n, CblasNoTrans, vertices[c], right);
    for (int a = 0; a < from_count; a++) {
      double complex trace;
      cblas_zdotu_sub(n * n, left[a], 1, right, 1, &trace);
      b->exchange->couplings[shell][a][c] += cimag(weight * trace) / (4 * M_PI);
    }
  }
}

static void visit_medium(void *context, const ingot_kkr_green_visit *visit) {
  builder *b = context;
  const struct ingot_kkr_zone_share *share = b->green.zone_of[visit->point];
  const bool new_mesh = visit->point == 0 || share != b->green.zone_of[visit->point - 1];
  if (new_mesh && visit->first_spin == 0) fill_phases(b, share);
  ingot_kkr_structure_paths(b->green.structure, b->green.medium.m, b->paths);
  transform(b, share->end - share->begin);
  symmetrise(b, b->shells[visit->first_spin]);
  dress(b, b->dressings[visit->first_spin]);
  if (visit->first_spin == 0 || !b->green.leads) return;
  fill_vertices(b, visit->point);
  for (int shell = 0; shell < b->exchange->shell_count; shell++)
    add_shell(b, shell, b->points[b->green.points[visit->point]].weight);
}

static ingot_status prepare(ingot_arena *arena, builder *b, ingot_error *error) {
  const ingot_kkr_state *state = b->state;
  const ingot_crystal *crystal = &state->crystal;
  ingot_kkr_exchange *exchange = b->exchange;
  ingot_arena *scratch = &b->green.arena;
  INGOT_TRY(list_pairs(arena, crystal, exchange, error));
  INGOT_TRY(relate_pairs(scratch, b, error));
  INGOT_ALLOCATE(arena, exchange->couplings, exchange->shell_count);
  const size_t square = (size_t)crystal->orbitals * crystal->orbitals;
  INGOT_ALLOCATE(scratch, b->transformed, exchange->pair_count * square);
  INGOT_ALLOCATE(scratch, b->vertices, state->component_count * square);
  for (int spin = 0; spin < 2; spin++) {
    INGOT_ALLOCATE(scratch, b->shells[spin], exchange->shell_count * square);
    INGOT_ALLOCATE(scratch, b->dressings[spin], state->component_count * square);
  }
  INGOT_ALLOCATE(scratch, b->paths, (size_t)b->green.capacity * crystal->order * crystal->order);
  INGOT_ALLOCATE(scratch, b->phases, (size_t)b->green.capacity * exchange->pair_count);
  return INGOT_OK;
}

ingot_status ingot_kkr_exchange_compute(MPI_Comm comm, ingot_arena *arena,
                                        const ingot_kkr_state *state, ingot_kkr_exchange *exchange,
                                        ingot_error *error) {
  INGOT_PETSC_STAGE("KKR exchange");
  INGOT_REQUIRE(state->alloy.spin == INGOT_KKR_COLLINEAR, INGOT_BAD_INPUT,
                "exchange couplings need a collinear magnetic state");
  *exchange = (ingot_kkr_exchange){0};
  INGOT_SCOPED(release) builder b = {.state = state, .exchange = exchange};
  const ingot_kkr_settings *settings = &state->settings;
  ingot_kkr_state_contour(state, fmax(settings->broadening, least_broadening),
                          settings->contour_points, b.points);
  INGOT_TRY(ingot_kkr_green_create(comm, state, settings->contour_points, false, &b.green, error));
  INGOT_TRY(ingot_agree(comm, ingot_kkr_green_prepare(&b.green, b.points, error), error));
  INGOT_TRY(ingot_agree(comm, prepare(arena, &b, error), error));
  b.green.visitor = visit_medium;
  b.green.visitor_context = &b;
  INGOT_TRY(ingot_agree(
      comm, ingot_kkr_green_solve(&b.green, b.points, cpa_tolerance, false, error), error));
  ingot_reduce(comm, **exchange->couplings,
               (size_t)exchange->shell_count * INGOT_KKR_MAX_SPECIES * INGOT_KKR_MAX_SPECIES,
               MPI_SUM);
  return INGOT_OK;
}
