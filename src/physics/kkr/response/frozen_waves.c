/* The linear response is the second derivative of the energy of atomic spheres, which cannot be
 * polarised. The energy of the true cells differs from theirs by D = E_cells - E_spheres. That is
 * found in self-consistent crystals whose two sublattices have the concentrations c + u and c - u,
 *   D(u) - D(0) = -u.dS(q).u / 2,
 * for five waves q; most errors of a coarse k-mesh cancel in it. In a uniform change the potential
 * between the spheres follows their own, which it cannot in a wave however long. E_spheres feels
 * that and E_cells hardly does, so at q = 0 dS is the second difference of E_cells itself, less the
 * response. The six values fix the six forms of physics/order/multipoles.h.
 *
 * What polarises an atom is its neighbours' excess of charge and of size. So dS is taken to act in
 * the plane of these two, which for up to three species is every direction there is. */
#include "physics/kkr/response/frozen_waves.h"

#include "base/parallel.h"
#include "physics/kkr/response/response.h"
#include "physics/kkr/response/sizes.h"
#include "physics/kkr/response/tasks.h"

#include <lapacke.h>
#include <math.h>

enum {
  SPECIES = INGOT_ORDER_MAX_SPECIES,
  WAVES = INGOT_ORDER_FORMS,
  UNIFORM = WAVES - 1, /* the last wave; its opposite follows as one more crystal */
  AXES = 2,
  MOST_PROBES = 4 /* no wave, one along each axis, and one along both */
};

/* A trace species is raised to this share of an equal part, or its waves would be lost in noise. */
static const double least_share = .5;

/* No concentration changes by more than this, nor by more than that share of itself. */
static const double most_change = .2;
static const double most_share = .8;

/* An axis is dropped if so little of it is left beside the one before. */
static const double least_new_part = 1e-6;

/* q is in 2 pi / a. The slowest cells come first. */
typedef struct {
  double q[3];
  ingot_crystal_cell cell;
} wave;

// clang-format off
static const wave fcc_waves[WAVES] = {
    /* pairs of (1 1 1) planes */
    {{.25, .25, .25}, {{{.5, 0, -.5}, {.5, -.5, 0}, {-1, -1.5, -1.5}}, 4,
                       {{0}, {.25, .25, .25}, {.5, .5, .5}, {.75, .75, .75}}, {0, 0, 1, 1}}},
    /* pairs of (0 0 1) planes */
    {{0, 0, .5}, {{{.5, -.5, 0}, {.5, .5, 0}, {0, 0, 2}}, 4,
                  {{0}, {.5, .5, .25}, {0, 0, .5}, {.5, .5, .75}}, {0, 0, 1, 1}}},
    /* W: NbP */
    {{1, 0, .5}, {{{-.5, .5, 1}, {.5, -.5, 1}, {.5, .5, -1}}, 4,
                  {{0}, {.75, .25, .5}, {.5, .5, 0}, {.25, .75, .5}}, {0, 0, 1, 1}}},
    /* L: L1_1 */
    {{.5, .5, .5}, {{{1, .5, .5}, {.5, 1, .5}, {.5, .5, 1}}, 2, {{0}, {.5, .5, .5}}, {0, 1}}},
    /* X: L1_0 */
    {{0, 0, 1}, {{{.5, -.5, 0}, {.5, .5, 0}, {0, 0, 1}}, 2, {{0}, {.5, .5, .5}}, {0, 1}}},
    {{0}, {{{0, .5, .5}, {.5, 0, .5}, {.5, .5, 0}}, 1}}};

static const wave bcc_waves[WAVES] = {
    /* pairs of (1 1 0) planes */
    {{.25, .25, 0}, {{{.5, -.5, -.5}, {-.5, .5, -.5}, {2, 2, 0}}, 4,
                     {{0}, {.5, .5, .25}, {0, 0, .5}, {.5, .5, .75}}, {0, 0, 1, 1}}},
    /* pairs of (0 0 1) planes: B11 */
    {{0, 0, .5}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 2}}, 4,
                  {{0}, {.5, .5, .25}, {0, 0, .5}, {.5, .5, .75}}, {0, 0, 1, 1}}},
    /* P: B32 */
    {{.5, .5, .5}, {{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}}, 4,
                    {{0}, {.25, .25, .25}, {.5, .5, .5}, {.75, .75, .75}}, {0, 0, 1, 1}}},
    /* N: (1 1 0) planes */
    {{.5, .5, 0}, {{{.5, -.5, .5}, {-.5, .5, .5}, {1, 1, 0}}, 2, {{0}, {.5, .5, .5}}, {0, 1}}},
    /* H: B2 */
    {{0, 0, 1}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 2, {{0}, {.5, .5, .5}}, {0, 1}}},
    {{0}, {{{-.5, .5, .5}, {.5, -.5, .5}, {.5, .5, -.5}}, 1}}};
// clang-format on

typedef struct {
  double cells, difference; /* E_cells and D */
  bool jumped;              /* some moment is far from the random alloy's */
} outcome;

typedef struct {
  const ingot_response_frozen_waves *request;
  const wave *waves;
  ingot_kkr_state *random; /* with no trace species */

  /* The axes m are orthonormal under the concentrations, and have no mean. A probe is the change
   * u_a = amplitude c_a (sum of m_a over the axes whose bits its number has). */
  int axis_count, probe_count;
  double axes[AXES][SPECIES];
  double amplitudes[MOST_PROBES];
  outcome outcomes[WAVES + 1][MOST_PROBES];
} calculation;

static double concentration_of(const calculation *c, int a) {
  return c->random->components[a].concentration;
}

static ingot_status solve_random(MPI_Comm comm, calculation *c, const ingot_poller *poller,
                                 ingot_error *error) {
  const ingot_kkr_state *state = c->request->state;
  ingot_kkr_alloy alloy = state->alloy;
  ingot_kkr_settings settings = *c->request->settings;
  settings.cell_energy = false;
  ingot_kkr_sublattice *site = alloy.sublattices;
  double total = 0;
  for (int a = 0; a < site->count; a++) {
    site->species[a].concentration =
        fmax(site->species[a].concentration, least_share / site->count);
    total += site->species[a].concentration;
  }
  for (int a = 0; a < site->count; a++) site->species[a].concentration /= total;
  return ingot_kkr_solve(comm, &alloy, &settings, state, poller, &c->random, error);
}

static double overlap(const calculation *c, const double *one, const double *other) {
  double sum = 0;
  for (int a = 0; a < c->random->component_count; a++)
    sum += concentration_of(c, a) * one[a] * other[a];
  return sum;
}

/* Gram and Schmidt. */
static void add_axis(calculation *c, const double *property) {
  const int n = c->random->component_count;
  double *axis = c->axes[c->axis_count];
  double mean = 0;
  for (int a = 0; a < n; a++) mean += concentration_of(c, a) * property[a];
  for (int a = 0; a < n; a++) axis[a] = property[a] - mean;
  const double whole = sqrt(overlap(c, property, property));
  for (int i = 0; i < c->axis_count; i++) {
    const double part = overlap(c, axis, c->axes[i]);
    for (int a = 0; a < n; a++) axis[a] -= part * c->axes[i][a];
  }
  const double norm = sqrt(overlap(c, axis, axis));
  if (norm <= least_new_part * whole) return;
  for (int a = 0; a < n; a++) axis[a] /= norm;
  c->axis_count++;
}

/* u_a of a probe with the amplitude 1. */
static double change_of(const calculation *c, int probe, int a) {
  double sum = 0;
  for (int i = 0; i < c->axis_count; i++) sum += (probe >> i & 1) * c->axes[i][a];
  return concentration_of(c, a) * sum;
}

static void choose_probes(calculation *c) {
  const int n = c->random->component_count;
  double charges[SPECIES];
  for (int a = 0; a < n; a++) charges[a] = c->random->result.species[0][a].charge;
  add_axis(c, charges);
  add_axis(c, c->request->sizes);
  c->probe_count = 1 << c->axis_count;
  for (int probe = 1; probe < c->probe_count; probe++) {
    c->amplitudes[probe] = INFINITY;
    for (int a = 0; a < n; a++)
      c->amplitudes[probe] =
          fmin(c->amplitudes[probe], fmin(most_change, most_share * concentration_of(c, a)) /
                                         fabs(change_of(c, probe, a)));
  }
}

/* The muffin-tin term takes no part in the cycle, nor in the response. */
static outcome outcome_of(const calculation *c, const ingot_kkr_result *result) {
  outcome found = {.cells = result->energy,
                   .difference = result->energy - (result->sphere_energy - result->shape_energy)};
  for (int a = 0; a < c->random->component_count; a++) {
    const double before = fabs(c->random->result.species[0][a].moment);
    found.jumped |= fabs(fabs(result->species[0][a].moment) - before) > INGOT_RESPONSE_MOMENT_JUMP;
  }
  return found;
}

static void *result_of(void *context, int task, size_t *bytes) {
  calculation *c = context;
  *bytes = sizeof(outcome);
  return &c->outcomes[task / c->probe_count][task % c->probe_count];
}

/* These change dS by about 2 mRy, mostly through the sampling of the Fermi surface, so that is
 * blurred, and small cells and the few probes of a binary get a finer mesh. D is of first order in
 * the cycle's error, which must stay small. */
static ingot_kkr_settings rough_settings(ingot_kkr_settings settings,
                                         const ingot_kkr_alloy *alloy) {
  enum { COARSEST_MESH = 8, FEWEST_POINTS = 16 };
  const double least_broadening = .025;
  const bool cheap = alloy->cell.site_count == 2 || alloy->sublattices[0].count == 2;
  const double share = cheap ? 1. / 2 : 1. / 3;
  settings.mesh = (int)fmin(settings.mesh, fmax(COARSEST_MESH, share * settings.mesh));
  settings.broadening = fmax(settings.broadening, least_broadening);
  settings.contour_points = (int)fmin(settings.contour_points, FEWEST_POINTS);
  settings.resolution = (ingot_kkr_resolution){.tail_lmax = 8, .density_lmax = 12, .grid = 10};
  settings.tolerance *= 10;
  return settings;
}

/* No noise cancels in E_cells. On a mesh of 12 it is 10 mRy of S where disorder hardly damps. */
static ingot_kkr_settings smooth_settings(ingot_kkr_settings settings) {
  enum { COARSEST_MESH = 24 };
  const double least_broadening = .005;
  settings.mesh = (int)fmax(settings.mesh, COARSEST_MESH);
  settings.broadening = fmax(settings.broadening, least_broadening);
  return settings;
}

static ingot_status solve_crystal(void *context, int task, ingot_error *error) {
  calculation *c = context;
  const int index = task / c->probe_count;
  const int probe = task % c->probe_count;
  const bool uniform = index >= UNIFORM;
  if (index > UNIFORM && probe == 0) return INGOT_OK;

  ingot_kkr_alloy alloy = c->random->alloy;
  alloy.cell = c->waves[uniform ? UNIFORM : index].cell;
  for (int s = 0; s < ingot_crystal_cell_sublattice_count(&alloy.cell); s++) {
    const double amplitude = (s || index > UNIFORM ? -1 : 1) * c->amplitudes[probe];
    alloy.sublattices[s] = c->random->alloy.sublattices[0];
    for (int a = 0; a < c->random->component_count; a++)
      alloy.sublattices[s].species[a].concentration += amplitude * change_of(c, probe, a);
  }
  INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *state = NULL;
  const ingot_kkr_settings settings = uniform ? smooth_settings(*c->request->settings)
                                              : rough_settings(*c->request->settings, &alloy);
  INGOT_TRY(ingot_kkr_solve(MPI_COMM_SELF, &alloy, &settings, c->random, NULL, &state, error));
  c->outcomes[index][probe] = outcome_of(c, &state->result);
  return INGOT_OK;
}

/* u.S(0).u of the spheres for a probe with the amplitude 1. */
static double uniform_response(const calculation *c, const ingot_order_interactions *spheres,
                               int probe) {
  const int n = spheres->species;
  double complex v[SPECIES * SPECIES];
  double sum = 0;
  ingot_order_to_wave(spheres->lattice, spheres->values, n, (double[3]){0}, v);
  for (int ab = 0; ab < n * n; ab++)
    sum -= change_of(c, probe, ab / n) * creal(v[ab]) * change_of(c, probe, ab % n);
  return sum;
}

/* u.dS(q).u for a probe with the amplitude 1, as [wave]. Across the collapse of a moment E_cells is
 * no parabola, and D, which hardly feels it, serves at q = 0 too. */
static void measure(const calculation *c, const ingot_order_interactions *spheres, int probe,
                    double *values) {
  const double square = pow(c->amplitudes[probe], 2);
  for (int w = 0; w < WAVES; w++) {
    const outcome *none = &c->outcomes[w][0];
    const outcome *forward = &c->outcomes[w][probe];
    const outcome *opposite = w == UNIFORM ? &c->outcomes[w + 1][probe] : forward;
    if (w == UNIFORM && !forward->jumped && !opposite->jumped)
      values[w] = (2 * none->cells - forward->cells - opposite->cells) / square -
                  uniform_response(c, spheres, probe);
    else
      values[w] = (2 * none->difference - forward->difference - opposite->difference) / square;
  }
}

static ingot_status fit_forms(const calculation *c, const ingot_order_interactions *spheres,
                              ingot_order_multipoles *correction, ingot_error *error) {
  const int n = spheres->species;
  double forms[INGOT_ORDER_FORMS][WAVES];
  double values[MOST_PROBES][WAVES] = {{0}};
  lapack_int pivots[WAVES];
  for (int w = 0; w < WAVES; w++) {
    const double *q = c->waves[w].q;
    double complex at[INGOT_ORDER_FORMS];
    ingot_order_forms_at(spheres->lattice,
                         (double[]){2 * M_PI * q[0], 2 * M_PI * q[1], 2 * M_PI * q[2]}, at);
    for (int f = 0; f < INGOT_ORDER_FORMS; f++) forms[f][w] = creal(at[f]);
  }
  for (int probe = 1; probe < c->probe_count; probe++) measure(c, spheres, probe, values[probe]);
  /* values[probe] := the strengths for which sum over f of strength_f form_f(q) = values[probe][q]
   */
  INGOT_REQUIRE(
      !LAPACKE_dgesv(LAPACK_COL_MAJOR, WAVES, MOST_PROBES, *forms, WAVES, pivots, *values, WAVES),
      INGOT_FAILED, "their energies are not finite");
  for (int f = 0; f < INGOT_ORDER_FORMS; f++) {
    const double mixed = (values[3][f] - values[1][f] - values[2][f]) / 2;
    const double in_plane[AXES][AXES] = {{values[1][f], mixed}, {mixed, values[2][f]}};
    for (int i = 0; i < c->axis_count; i++)
      for (int j = 0; j < c->axis_count; j++)
        for (int ab = 0; ab < n * n; ab++)
          correction->strengths[f][ab / n][ab % n] +=
              c->axes[i][ab / n] * in_plane[i][j] * c->axes[j][ab % n];
  }
  return INGOT_OK;
}

static void release(calculation *c) {
  ingot_kkr_destroy(&c->random);
}

ingot_status ingot_response_correction_compute(MPI_Comm comm,
                                               const ingot_response_frozen_waves *request,
                                               const ingot_poller *poller,
                                               ingot_order_multipoles *correction,
                                               ingot_error *error) {
  enum { FEW_DIVISIONS = 4, UNUSED_MESH = 2 };
  INGOT_SCRATCH(scratch);
  INGOT_SCOPED(release)
  calculation c = {.request = request,
                   .waves = request->kind == INGOT_CRYSTAL_FCC ? fcc_waves : bcc_waves};
  *correction = (ingot_order_multipoles){{{{0}}}};
  INGOT_TRY(solve_random(comm, &c, poller, error));
  choose_probes(&c);
  if (!c.axis_count) return INGOT_OK;
  const ingot_response_tasks tasks = {.count = (WAVES + 1) * c.probe_count,
                                      .context = &c,
                                      .run = solve_crystal,
                                      .result = result_of};
  INGOT_TRY(ingot_response_tasks_run(comm, &tasks, poller, error));

  bool same_alloy = request->spheres;
  for (int a = 0; same_alloy && a < c.random->component_count; a++)
    same_alloy = request->spheres->concentrations[a] >= least_share / c.random->component_count;
  if (same_alloy) return fit_forms(&c, request->spheres, correction, error);
  ingot_order_lattice lattice;
  ingot_order_interactions spheres;
  INGOT_TRY(ingot_agree(comm,
                        ingot_order_lattice_create(&scratch, request->kind, 0, FEW_DIVISIONS,
                                                   UNUSED_MESH, &lattice, error),
                        error));
  INGOT_TRY(ingot_response_interactions_compute(comm, &scratch, c.random, &lattice,
                                                INGOT_RESPONSE_SHAPES, poller, &spheres, error));
  return fit_forms(&c, &spheres, correction, error);
}
