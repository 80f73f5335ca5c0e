#include "physics/kkr/scf/state.h"

#include "chem/elements.h"
#include "physics/crystal/harmonics.h"
#include "physics/crystal/zone.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double radial_step = 0.025;
/* Ruban and Skriver's alpha. Supercells with multipoles give 0.6 to 0.9, and this is the middle;
 * the shell of nearest neighbours alone gives about 0.56. */
static const double multipole_screening = 0.75;
/* An empty sphere has nothing to resolve at its centre: its mesh starts at about 0.01 bohr. */
enum { EMPTY_SPHERE_POINTS = 224 };

ingot_kkr_settings ingot_kkr_defaults(void) {
  return (ingot_kkr_settings){.xc = INGOT_XC_PBESOL,
                              .spheres = INGOT_KKR_SPHERES_AUTO,
                              .relativistic = true,
                              .semicore = true,
                              .screening = true,
                              .cell_energy = true,
                              .resolution = {.tail_lmax = 10, .density_lmax = 16, .grid = 13.3},
                              .lmax = 3,
                              .contour_points = 24,
                              .mesh = 24,
                              .broadening = 0.0025,
                              .potential_zero = -0.6,
                              .tolerance = 3e-6,
                              .max_iterations = 80,
                              .max_cpa_iterations = 400};
}

static ingot_status check_settings(const ingot_kkr_settings *settings, ingot_error *error) {
  const int fewest = settings->semicore ? 16 : 12;
  INGOT_REQUIRE(settings->contour_points >= fewest &&
                    settings->contour_points <= INGOT_KKR_MAX_POINTS,
                INGOT_BAD_INPUT, "a contour has %d to %d points, not %d", fewest,
                INGOT_KKR_MAX_POINTS, settings->contour_points);
  INGOT_REQUIRE(settings->divisions[0] || (settings->mesh >= 1 && settings->mesh <= 128),
                INGOT_BAD_INPUT, "the k-mesh has 1 to 128 divisions, not %d", settings->mesh);
  INGOT_REQUIRE(settings->broadening >= 1e-5 && settings->broadening <= 0.05, INGOT_BAD_INPUT,
                "the broadening is 1e-5 to 0.05 Ry, not %g", settings->broadening);
  INGOT_REQUIRE(settings->lifetime >= 0 && settings->lifetime <= 0.01, INGOT_BAD_INPUT,
                "the lifetime broadening is 0 to 0.01 Ry, not %g", settings->lifetime);
  INGOT_REQUIRE(settings->potential_zero >= -1.5 && settings->potential_zero <= 0, INGOT_BAD_INPUT,
                "the potential zero is -1.5 to 0 Ry, not %g", settings->potential_zero);
  const ingot_kkr_resolution *cut = &settings->resolution;
  INGOT_REQUIRE(cut->tail_lmax >= 2 * INGOT_KKR_MAX_L &&
                    cut->density_lmax >= cut->tail_lmax + settings->lmax &&
                    cut->density_lmax <= INGOT_CRYSTAL_HARMONICS_MAX_L && cut->grid >= 6 &&
                    cut->grid <= 40 &&
                    (!cut->core_radius || fabs(cut->core_radius - 0.7) <= 0.15) &&
                    cut->weight_range >= 0 && cut->weight_range <= 1,
                INGOT_BAD_INPUT, "the cut-offs of the cells' density are out of range");
  INGOT_REQUIRE(settings->tolerance > 0 && settings->max_iterations > 0 &&
                    settings->max_cpa_iterations > 0,
                INGOT_BAD_INPUT, "the tolerance and the limits on iterations must be positive");
  return INGOT_OK;
}

static ingot_status check_sublattice(const ingot_kkr_sublattice *sublattice, ingot_error *error) {
  INGOT_REQUIRE(sublattice->count >= 1 && sublattice->count <= INGOT_KKR_MAX_SPECIES,
                INGOT_BAD_INPUT, "a site holds 1 to %d species, not %d", INGOT_KKR_MAX_SPECIES,
                sublattice->count);
  double sum = 0;
  for (const ingot_kkr_species *s = sublattice->species;
       s < sublattice->species + sublattice->count; s++) {
    INGOT_REQUIRE(s->z >= 0 && s->z <= INGOT_ATOM_MAX_Z, INGOT_BAD_INPUT,
                  "KKR-CPA knows the elements up to Pu, and not number %d", s->z);
    INGOT_REQUIRE(s->concentration >= 0 && fabs(s->moment) <= 14, INGOT_BAD_INPUT,
                  "%s has an impossible concentration or moment", ingot_element_symbol(s->z));
    sum += s->concentration;
  }
  INGOT_REQUIRE(fabs(sum - 1) < 1e-6, INGOT_BAD_INPUT, "the concentrations of a site sum to %g",
                sum);
  return INGOT_OK;
}

static ingot_status add_components(ingot_kkr_state *state, int index, ingot_error *error) {
  const ingot_kkr_sublattice *sublattice = &state->alloy.sublattices[index];
  const ingot_kkr_species *end = sublattice->species + sublattice->count;
  double sum = 0;
  for (const ingot_kkr_species *s = sublattice->species; s < end; s++) sum += s->concentration;
  for (const ingot_kkr_species *s = sublattice->species; s < end; s++) {
    ingot_kkr_component *component = &state->components[state->component_count++];
    component->z = s->z;
    component->sublattice = index;
    component->concentration = s->concentration / sum;
    component->weight =
        component->concentration * ingot_crystal_cell_share(&state->alloy.cell, index);
    const int count = s->z ? ingot_atom_radial_count(s->z, radial_step) : EMPTY_SPHERE_POINTS;
    INGOT_TRY(ingot_atom_radial_create(&state->arena, state->crystal.radius, radial_step, count,
                                       &component->mesh, error));
    component->offset = state->size;
    state->size += state->spins * count;
  }
  return INGOT_OK;
}

static void set_electrostatics(ingot_kkr_state *state) {
  const ingot_crystal *crystal = &state->crystal;
  const int sites = crystal->cell.site_count;
  const int *sublattice = crystal->cell.sublattice;
  double complex matrix[INGOT_CRYSTAL_MAX_SITES * INGOT_CRYSTAL_MAX_SITES];
  ingot_crystal_madelung(crystal, (double[3]){0}, matrix);
  for (int s = 0; s < sites; s++)
    for (int t = 0; t < sites; t++) {
      const double potential = creal(matrix[s * sites + t]);
      if (s == crystal->first_site[sublattice[s]])
        state->madelung[sublattice[s]][sublattice[t]] += potential;
      state->madelung_constant -= potential * crystal->radius / (2 * sites);
    }
  const double reach = state->settings.spheres == INGOT_KKR_SPHERES_EQUAL
                           ? crystal->neighbour_distance
                           : crystal->radius / multipole_screening;
  state->screening = state->settings.screening ? 2 / reach : 0;
}

static ingot_status fill(ingot_kkr_state *state, const ingot_crystal *like, ingot_error *error) {
  const ingot_kkr_alloy *alloy = &state->alloy;
  ingot_kkr_settings *settings = &state->settings;
  INGOT_TRY(check_settings(settings, error));
  INGOT_TRY(ingot_crystal_create_like(&state->arena, like, &alloy->cell, alloy->a, settings->lmax,
                                      &state->crystal, error));
  if (!settings->divisions[0])
    ingot_crystal_cell_divisions(&alloy->cell, settings->mesh, settings->divisions);
  state->spins = alloy->spin == INGOT_KKR_NONMAGNETIC ? 1 : 2;
  int count = 0;
  for (int s = 0; s < state->crystal.sublattice_count; s++) {
    INGOT_TRY(check_sublattice(&alloy->sublattices[s], error));
    count += alloy->sublattices[s].count;
  }
  INGOT_ALLOCATE(&state->arena, state->components, count);
  for (int s = 0; s < state->crystal.sublattice_count; s++)
    INGOT_TRY(add_components(state, s, error));
  INGOT_ALLOCATE(&state->arena, state->potential, state->size);
  INGOT_ALLOCATE(&state->arena, state->density, state->size);
  double electrons = 0;
  for (ingot_kkr_component *c = state->components; c < state->components + count; c++) {
    c->potential = state->potential + c->offset;
    c->density = state->density + c->offset;
    electrons += c->weight * c->z;
  }
  INGOT_REQUIRE(electrons > 0, INGOT_BAD_INPUT, "every site is vacant");
  set_electrostatics(state);
  return INGOT_OK;
}

ingot_status ingot_kkr_state_create(const ingot_kkr_alloy *alloy,
                                    const ingot_kkr_settings *settings, const ingot_crystal *like,
                                    ingot_kkr_state **state, ingot_error *error) {
  *state = calloc(1, sizeof **state);
  INGOT_REQUIRE(*state, INGOT_FAILED, "out of memory");
  (*state)->alloy = *alloy;
  (*state)->settings = *settings;
  const ingot_status status = fill(*state, like, error);
  if (status != INGOT_OK) ingot_kkr_destroy(state);
  return status;
}

void ingot_kkr_destroy(ingot_kkr_state **state) {
  if (*state) ingot_arena_free(&(*state)->arena);
  free(*state);
  *state = NULL;
}

const ingot_kkr_result *ingot_kkr_result_of(const ingot_kkr_state *state) {
  return &state->result;
}

int ingot_kkr_state_species(const ingot_kkr_state *state, int component) {
  int species = component;
  for (int s = 0; s < state->components[component].sublattice; s++)
    species -= state->alloy.sublattices[s].count;
  return species;
}

ingot_kkr_sphere ingot_kkr_state_sphere(const ingot_kkr_state *state, int component, int spin) {
  const ingot_kkr_component *c = &state->components[component];
  return (ingot_kkr_sphere){.mesh = &c->mesh,
                            .potential = c->potential + spin * c->mesh.count,
                            .zero = state->settings.potential_zero,
                            .lmax = state->settings.lmax,
                            .relativistic = state->settings.relativistic && c->z};
}

void ingot_kkr_state_contour(const ingot_kkr_state *state, double broadening, int count,
                             ingot_kkr_point *points) {
  const ingot_kkr_settings *settings = &state->settings;
  ingot_kkr_semicircle(state->bottom, state->clearance, state->result.fermi_level, broadening,
                       count, points);
  for (ingot_kkr_point *p = points; p < points + count; p++) {
    p->z += I * settings->lifetime;
    memcpy(p->divisions, settings->divisions, sizeof p->divisions);
    if (!settings->one_mesh)
      ingot_crystal_zone_enough(&state->crystal, settings->divisions,
                                p->z - settings->potential_zero, p->divisions);
  }
}
