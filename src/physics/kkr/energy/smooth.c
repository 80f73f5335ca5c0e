/* Within the core radius each part n_K of the mean density is replaced by r^l times a polynomial in
 * r^2 that joins it smoothly and, for l > 0, has its multipole moment. A smooth ion restores the
 * charge. The potential outside is then unchanged (Weinert, J. Math. Phys. 22, 2433), and any
 * interaction energy splits as in Blochl's projector augmented waves (Phys. Rev. B 50, 17953):
 *
 *   E[n] = E[smooth n] + (E[n] - E[smooth n]) within the core radius.
 *
 * That is done for the whole density and for the cycle's spherical one, and only the difference of
 * the two is kept, so the large terms at the nucleus never appear. */
#include "physics/kkr/energy/smooth.h"

#include "base/parallel.h"
#include "physics/crystal/geometry.h"
#include "physics/kkr/energy/nonspherical.h"
#include "physics/kkr/scf/potential.h"

#include <string.h>

enum {
  FIRST = INGOT_KKR_EXPANSION_FIRST,
  SURFACE = INGOT_KKR_EXPANSION_SURFACE,
  POINTS = INGOT_KKR_EXPANSION_POINTS,
  JOINED_POINTS = 4,
  ION_POWER = 8,
  STENCIL = 6
};

/* In sphere radii. It leaves room for any strain of fcc or bcc. */
static const double usual_core_radius = 0.76;

typedef struct {
  ingot_arena *arena;
  const ingot_kkr_group *group;
  const ingot_kkr_state *state;
  const ingot_kkr_expansion *expansion;
  ingot_kkr_smooth *smooth;
  ingot_atom_radial core, sphere; /* the mesh up to the core radius, and up to the surface */
  double excess;                  /* the electrons that the cycle left beyond neutrality */
  double shifts[INGOT_KKR_MAX_COMPONENTS];
} builder;

/* The spherical densities of one sublattice, [spin]. */
typedef struct {
  ingot_kkr_radial_function mean[2], smooth[2];
} spherical;

/* (1 - x^2)^8 has the integral 4 pi 16!! / 19!! over the unit ball. */
double ingot_kkr_smooth_ion_shape(const ingot_kkr_smooth *smooth, double r) {
  const double x = r / smooth->core_radius;
  if (x >= 1) return 0;
  double value = 3 / (4 * M_PI * pow(smooth->core_radius, 3));
  for (int n = 1; n <= ION_POWER; n++) value *= (1 - x * x) * (2 * n + 3) / (2 * n);
  return value;
}

double ingot_kkr_smooth_filling(const ingot_kkr_smooth *smooth, double r) {
  const double beyond = fmax(r - smooth->core_radius, 0);
  return beyond * beyond * beyond;
}

/* Replaces f within the core radius. `bump`, which vanishes there as fast, is free to be added. */
static void extrapolate_inward(const builder *b, int l, double *f, double *bump) {
  const double *r = b->sphere.r;
  const int edge = b->core.count - 1;
  double nodes[JOINED_POINTS];
  for (int j = 0; j < JOINED_POINTS; j++) nodes[j] = f[edge + j] / pow(r[edge + j], l);
  for (int i = 0; i < edge; i++) {
    double sum = 0;
    bump[i] = pow(r[i], l);
    const double power = bump[i];
    for (int j = 0; j < JOINED_POINTS; j++) {
      double term = nodes[j];
      for (int k = 0; k < JOINED_POINTS; k++)
        if (k != j)
          term *= (r[i] * r[i] - r[edge + k] * r[edge + k]) /
                  (r[edge + j] * r[edge + j] - r[edge + k] * r[edge + k]);
      sum += term;
      bump[i] *= r[edge + j] * r[edge + j] - r[i] * r[i];
    }
    f[i] = power * sum;
  }
}

/* The value at the centre is that of a Gaussian, which keeps the density positive. */
static void smooth_spherical(const builder *b, double *f) {
  const int edge = b->core.count - 1;
  const double centre = f[edge] * pow(f[edge] / f[edge + 1], 1 / (2 * b->core.step));
  ingot_kkr_radial_function bump = {0};
  extrapolate_inward(b, 0, f, bump);
  const double height = (centre - f[0]) / bump[0];
  for (int i = 0; i < edge; i++) f[i] += height * bump[i];
}

static double multipole_moment(const ingot_atom_radial *mesh, int l, const double *f) {
  double sum = 0;
  for (int i = 0; i < mesh->count; i++) sum += mesh->volume[i] * pow(mesh->r[i], l) * f[i];
  return sum;
}

static void smooth_multipole(const builder *b, int l, double *f) {
  const double moment = multipole_moment(&b->sphere, l, f);
  ingot_kkr_radial_function bump = {0};
  extrapolate_inward(b, l, f, bump);
  const double height =
      (moment - multipole_moment(&b->sphere, l, f)) / multipole_moment(&b->sphere, l, bump);
  for (int i = 0; i < b->core.count; i++) f[i] += height * bump[i];
}

/* The means over the species. Disordered moments point either way, and leave no polarisation. */
static void average(const builder *b, int sublattice, spherical *densities) {
  const ingot_kkr_state *state = b->state;
  ingot_kkr_smooth_site *site = &b->smooth->sites[sublattice];
  const int count = site->harmonics->count;
  for (int a = 0; a < state->component_count; a++) {
    const ingot_kkr_component *c = &state->components[a];
    if (c->sublattice != sublattice) continue;
    site->ion += c->concentration * ingot_kkr_charge_of(state, c);
    for (int spin = 0; spin < state->spins; spin++) {
      const int to = spin % b->smooth->spins;
      for (int i = 0; i <= SURFACE; i++) {
        const int offset = spin * c->mesh.count;
        densities->mean[to][i] +=
            c->concentration * ingot_kkr_expansion_sample(c, c->density + offset, i);
        site->well[i] += c->concentration / state->spins *
                         (ingot_kkr_expansion_sample(c, c->potential + offset, i) -
                          state->settings.potential_zero);
      }
      for (int k = 0; k < count; k++)
        for (int i = FIRST; i < POINTS; i++)
          site->density[to * count + k][i] +=
              c->concentration * b->expansion->density[a][spin * count + k][i];
    }
  }
}

static void smooth_densities(const builder *b, ingot_kkr_smooth_site *site, spherical *densities) {
  const ingot_crystal_site_harmonics *harmonics = site->harmonics;
  for (int spin = 0; spin < b->smooth->spins; spin++) {
    double *smooth = densities->smooth[spin];
    memcpy(smooth, densities->mean[spin], sizeof densities->mean[spin]);
    smooth_spherical(b, smooth);
    for (int i = 0; i < b->core.count; i++)
      site->removed[i] += densities->mean[spin][i] - smooth[i];
    site->ion -= ingot_atom_radial_volume_integral(&b->sphere, smooth);
    for (int k = 1; k < harmonics->first[INGOT_KKR_NONSPHERICAL_MAX_L + 1]; k++)
      smooth_multipole(b, harmonics->degree[k], site->density[spin * harmonics->count + k]);
  }
}

/* The spherical density that the cycle lacks sees the true ion in place of the smooth one. */
static double added_charge_energy(const builder *b, const ingot_kkr_smooth_site *site) {
  const ingot_atom_radial *mesh = &b->core;
  ingot_kkr_radial_function difference = {0};
  ingot_kkr_radial_function potential;
  for (int i = 0; i < mesh->count; i++)
    difference[i] =
        site->removed[i] - site->ion * ingot_kkr_smooth_ion_shape(b->smooth, mesh->r[i]);
  const double nucleus = ingot_atom_radial_volume_integral(mesh, difference);
  ingot_atom_radial_hartree(mesh, difference, potential);
  double energy = 0;
  for (int spin = 0; spin < b->smooth->spins; spin++)
    for (int i = FIRST; i < mesh->count; i++)
      energy += mesh->volume[i] * site->density[spin * site->harmonics->count][i] / sqrt(4 * M_PI) *
                (potential[i] - 2 * nucleus / mesh->r[i]);
  return energy;
}

/* Each species' own non-spherical density counts here, and not only the mean. */
static ingot_status add_core_energy(const builder *b, int sublattice, spherical *densities,
                                    ingot_error *error) {
  const ingot_kkr_state *state = b->state;
  ingot_kkr_smooth *smooth = b->smooth;
  const ingot_kkr_smooth_site *site = &smooth->sites[sublattice];
  ingot_kkr_nonspherical angles;
  INGOT_TRY(ingot_kkr_nonspherical_create(b->arena, site->harmonics,
                                          state->crystal.first_site[sublattice], &angles, error));
  double energy;
  if (sublattice % ingot_rank_count(b->group->comm) == ingot_rank(b->group->comm)) {
    INGOT_TRY(ingot_kkr_nonspherical_energy(&angles, &b->core, state->settings.xc, smooth->spins,
                                            densities->smooth, site->density, &energy, error));
    smooth->core_energy += ingot_crystal_cell_share(&state->crystal.cell, sublattice) *
                           (added_charge_energy(b, site) - energy);
  }
  for (int n = 0; n < b->group->count; n++) {
    const int a = b->group->own[n];
    const ingot_kkr_component *c = &state->components[a];
    if (c->sublattice != sublattice) continue;
    ingot_kkr_radial_function own[2];
    for (int spin = 0; spin < state->spins; spin++)
      for (int i = 0; i <= SURFACE; i++)
        own[spin][i] = ingot_kkr_expansion_sample(c, c->density + spin * c->mesh.count, i);
    INGOT_TRY(ingot_kkr_nonspherical_energy(&angles, &b->core, state->settings.xc, state->spins,
                                            own, b->expansion->density[a], &energy, error));
    smooth->core_energy += c->weight * energy;
  }
  return INGOT_OK;
}

/* The smooth sphere's energy and its potential, which has no gradient correction. The cycle's small
 * excess of electrons is taken off first, as the grid must be neutral. */
static ingot_status solve_sphere(const builder *b, int sublattice, const spherical *densities,
                                 ingot_error *error) {
  const ingot_kkr_state *state = b->state;
  ingot_kkr_smooth *smooth = b->smooth;
  ingot_kkr_smooth_site *site = &smooth->sites[sublattice];
  const ingot_atom_radial *mesh = &b->sphere;
  ingot_kkr_radial_function filling = {0};
  ingot_kkr_radial_function total = {0};
  ingot_kkr_radial_function hartree;
  double density[2 * POINTS], unused[2 * POINTS];
  for (int i = 0; i < mesh->count; i++) filling[i] = ingot_kkr_smooth_filling(smooth, mesh->r[i]);
  const double height =
      -b->excess / (smooth->spins * ingot_atom_radial_volume_integral(mesh, filling));
  for (int spin = 0; spin < smooth->spins; spin++) {
    for (int i = 0; i < mesh->count; i++) {
      density[spin * mesh->count + i] = densities->smooth[spin][i] + height * filling[i];
      total[i] += density[spin * mesh->count + i];
    }
    site->electrons[spin] = ingot_atom_radial_volume_integral(mesh, density + spin * mesh->count);
  }
  double energy;
  INGOT_TRY(
      ingot_xc_evaluate(state->settings.xc, mesh, smooth->spins, density, unused, &energy, error));
  INGOT_TRY(ingot_xc_local_potential(mesh->count, total, site->smooth_well, error));
  for (int i = 0; i < mesh->count; i++)
    total[i] += site->ion * ingot_kkr_smooth_ion_shape(smooth, mesh->r[i]);
  energy += ingot_atom_radial_hartree(mesh, total, hartree);
  smooth->sphere_energy += ingot_crystal_cell_share(&state->crystal.cell, sublattice) * energy;

  double shift = -state->settings.potential_zero;
  for (int a = 0; a < state->component_count; a++)
    if (state->components[a].sublattice == sublattice)
      shift += state->components[a].concentration * b->shifts[a];
  for (int i = 0; i < mesh->count; i++) site->smooth_well[i] += hartree[i] + shift;
  return INGOT_OK;
}

/* Near the surface (r u)'' = r well, whatever l and the energy, so
 * u(r) = (1 / r) x the integral from r to S of (s - r) s well(s) ds. */
static void set_distortion(const ingot_atom_radial *sphere, ingot_kkr_smooth_site *site) {
  ingot_kkr_radial_function weighted = {0};
  ingot_kkr_radial_function first;
  ingot_kkr_radial_function second;
  for (int i = 0; i < sphere->count; i++) weighted[i] = sphere->r[i] * site->well[i];
  ingot_atom_radial_running_integral(sphere, weighted, first);
  for (int i = 0; i < sphere->count; i++) weighted[i] *= sphere->r[i];
  ingot_atom_radial_running_integral(sphere, weighted, second);
  for (int i = FIRST; i < sphere->count; i++)
    site->distortion[i] =
        (second[SURFACE] - second[i]) / sphere->r[i] - (first[SURFACE] - first[i]);
}

static void continue_outward(double *f) {
  for (int i = SURFACE + 1; i < POINTS; i++) f[i] = 2 * f[i - 1] - f[i - 2];
}

static ingot_status fill_site(const builder *b, int sublattice, ingot_error *error) {
  ingot_kkr_smooth_site *site = &b->smooth->sites[sublattice];
  site->harmonics = &b->expansion->harmonics[sublattice];
  site->unscattered = b->expansion->unscattered[sublattice];
  INGOT_ALLOCATE(b->arena, site->density, b->smooth->spins * site->harmonics->count);
  spherical densities = {0};
  average(b, sublattice, &densities);
  smooth_densities(b, site, &densities);
  INGOT_TRY(add_core_energy(b, sublattice, &densities, error));
  INGOT_TRY(solve_sphere(b, sublattice, &densities, error));
  for (int spin = 0; spin < b->smooth->spins; spin++)
    for (int i = 0; i <= SURFACE; i++)
      site->density[spin * site->harmonics->count][i] += sqrt(4 * M_PI) * densities.smooth[spin][i];
  set_distortion(&b->sphere, site);
  return INGOT_OK;
}

/* The smooth wells get the true depth at the surface, on average. The gradient correction, which
 * they lack, then counts as constant between the spheres. */
static void finish_wells(ingot_kkr_smooth *smooth) {
  const ingot_crystal *crystal = &smooth->state->crystal;
  double lacking = 0;
  for (int s = 0; s < crystal->sublattice_count; s++)
    lacking += ingot_crystal_cell_share(&crystal->cell, s) *
               (smooth->sites[s].well[SURFACE] - smooth->sites[s].smooth_well[SURFACE]);
  for (int s = 0; s < crystal->sublattice_count; s++) {
    for (int i = 0; i <= SURFACE; i++) smooth->sites[s].smooth_well[i] += lacking;
    continue_outward(smooth->sites[s].well);
    continue_outward(smooth->sites[s].smooth_well);
  }
}

ingot_status ingot_kkr_smooth_create(ingot_arena *arena, const ingot_kkr_group *group,
                                     const ingot_kkr_state *state,
                                     const ingot_kkr_expansion *expansion, ingot_kkr_smooth *smooth,
                                     ingot_error *error) {
  const ingot_atom_radial *mesh = &expansion->mesh;
  const double wanted = state->settings.resolution.core_radius;
  int edge = SURFACE + (int)lround(log(wanted ? wanted : usual_core_radius) / mesh->step);
  while (2 * mesh->r[edge] > state->crystal.neighbour_distance) edge--;
  *smooth = (ingot_kkr_smooth){.state = state,
                               .mesh = mesh,
                               .spins = state->alloy.spin == INGOT_KKR_COLLINEAR ? 2 : 1,
                               .core_radius = mesh->r[edge]};
  INGOT_ALLOCATE(arena, smooth->sites, state->crystal.sublattice_count);
  builder b = {
      .arena = arena, .group = group, .state = state, .expansion = expansion, .smooth = smooth};
  INGOT_TRY(ingot_atom_radial_create(arena, mesh->r[edge], mesh->step, edge + 1, &b.core, error));
  INGOT_TRY(
      ingot_atom_radial_create(arena, mesh->r[SURFACE], mesh->step, SURFACE + 1, &b.sphere, error));
  double charges[INGOT_KKR_MAX_COMPONENTS];
  for (int a = 0; a < state->component_count; a++) {
    charges[a] = ingot_kkr_charge_of(state, &state->components[a]);
    b.excess += state->components[a].weight * charges[a];
  }
  ingot_kkr_potential_shifts(state, charges, b.shifts);
  for (int s = 0; s < state->crystal.sublattice_count; s++) INGOT_TRY(fill_site(&b, s, error));
  finish_wells(smooth);
  return INGOT_OK;
}

/* Lagrange's interpolation on six points. */
typedef struct {
  int first;
  double weights[STENCIL];
} stencil;

static stencil stencil_at(const ingot_atom_radial *mesh, double r) {
  static const double denominators[STENCIL] = {-120, 24, -12, 12, -24, 120};
  const double place = log(fmin(fmax(r, mesh->r[0]), mesh->radius) / mesh->r[0]) / mesh->step;
  stencil s = {.first = (int)fmin(fmax(place - 2, 0), mesh->count - STENCIL)};
  for (int k = 0; k < STENCIL; k++) {
    s.weights[k] = 1 / denominators[k];
    for (int j = 0; j < STENCIL; j++)
      if (j != k) s.weights[k] *= place - s.first - j;
  }
  return s;
}

static double interpolate(const stencil *s, const double *f) {
  double sum = 0;
  for (int k = 0; k < STENCIL; k++) sum += s->weights[k] * f[s->first + k];
  return sum;
}

ingot_kkr_smooth_value ingot_kkr_smooth_at(const ingot_kkr_smooth *smooth, int site,
                                           const double r[3]) {
  const ingot_kkr_smooth_site *own = &smooth->sites[smooth->state->crystal.cell.sublattice[site]];
  const int count = own->harmonics->count;
  const stencil s = stencil_at(smooth->mesh, length3(r));
  double harmonics[INGOT_CRYSTAL_HARMONICS_MAX];
  ingot_crystal_site_harmonics_at(own->harmonics, site, r, harmonics);
  ingot_kkr_smooth_value value = {.well = interpolate(&s, own->well),
                                  .smooth_well = interpolate(&s, own->smooth_well),
                                  .distortion = interpolate(&s, own->distortion)};
  for (int k = 0; k < count; k++) {
    for (int spin = 0; spin < smooth->spins; spin++)
      value.density[spin] += harmonics[k] * interpolate(&s, own->density[spin * count + k]);
    value.unscattered += harmonics[k] * interpolate(&s, own->unscattered[k]);
  }
  value.total = value.density[0] + value.density[1] + interpolate(&s, own->removed);
  return value;
}
