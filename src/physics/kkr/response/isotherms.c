#include "physics/kkr/response/isotherms.h"

#include "physics/kkr/petsc.h"
#include "physics/kkr/response/frozen_waves.h"
#include "physics/kkr/response/response.h"
#include "physics/kkr/response/sizes.h"
#include "physics/kkr/study/elastic.h"
#include "physics/order/strain.h"

#include <math.h>
#include <string.h>

/* Among the tabulated temperatures: 1,966 K, where most alloys have melted. */
enum { HOTTEST = 4 };

/* The least shear constant, over the bulk modulus. Lattices that are unstable at 0 K and held up by
 * their vibrations, such as bcc Ti and Zr, are measured to have about this. */
static const double least_shear = .05;

/* Expansion is linear in the temperature. Moments grow as its root, and need an isotherm between.
 */
static ingot_response_isotherms plan(const ingot_response_crystal *crystal) {
  ingot_response_isotherms isotherms = {.count = crystal->fluctuates ? 3 : 1 + crystal->expands,
                                        .power = crystal->fluctuates ? .5 : 1};
  for (int i = 0; i < isotherms.count; i++)
    isotherms.kelvin[i] =
        ingot_order_tabulated_temperature(i ? i * HOTTEST / (isotherms.count - 1) : 0);
  return isotherms;
}

static double share_of(const ingot_response_isotherms *isotherms, int index, double kelvin) {
  const int other = kelvin < isotherms->kelvin[index] ? index - 1 : index + 1;
  if (other < 0 || other == isotherms->count) return 1;
  const double zero = pow(isotherms->kelvin[other], isotherms->power);
  return fmax(0, (pow(kelvin, isotherms->power) - zero) /
                     (pow(isotherms->kelvin[index], isotherms->power) - zero));
}

double ingot_response_isotherms_at(const ingot_response_isotherms *isotherms, const double *values,
                                   double kelvin) {
  double sum = 0;
  for (int i = 0; i < isotherms->count; i++) sum += share_of(isotherms, i, kelvin) * values[i];
  return sum;
}

typedef struct {
  const ingot_response_crystal *crystal;
  const ingot_kkr_settings *fine;
  ingot_kkr_settings coarse;
  const ingot_order_lattice *lattice;
  ingot_response_extent extent;
  ingot_response_isotherms *isotherms;

  /* Found at the first isotherm, for all. */
  ingot_order_shear shear;
  ingot_order_multipoles correction;
} calculation;

static ingot_status find_shear(calculation *c, const ingot_kkr_state *cubic, double bulk,
                               ingot_error *error) {
  INGOT_PETSC_STAGE("SRO shear");
  INGOT_SCOPED(ingot_study_journal_free)
  ingot_study_journal unrecorded = {.comm = c->crystal->comm, .poller = c->crystal->poller};
  ingot_kkr_settings settings = *c->fine;
  settings.spheres = INGOT_KKR_SPHERES_AUTO;
  settings.cell_energy = true;
  settings.fluctuation_kt = cubic->settings.fluctuation_kt;
  ingot_study_shear shear;
  INGOT_TRY(
      ingot_study_shear_constants(&unrecorded, &cubic->alloy, &settings, cubic, &shear, error));
  INGOT_REQUIRE(!*shear.failure, INGOT_FAILED, "%s", shear.failure);
  c->isotherms->shear_raised = fmin(shear.c_prime, shear.c44) < least_shear * bulk;
  c->shear = (ingot_order_shear){.c_prime = fmax(shear.c_prime / bulk, least_shear),
                                 .c44 = fmax(shear.c44 / bulk, least_shear)};
  return INGOT_OK;
}

/* What the true cells give: the shear constants and the correction of the spheres. For hcp both
 * come from fcc of the same volume, which has the same first and second neighbours. */
static ingot_status study_cells(calculation *c, const ingot_kkr_state *state,
                                const ingot_kkr_settings *coarse, const ingot_response_sizes *sizes,
                                const ingot_order_interactions *spheres, ingot_error *error) {
  MPI_Comm comm = c->crystal->comm;
  const ingot_poller *poller = c->crystal->poller;
  ingot_crystal_lattice kind = c->lattice->kind;
  INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *twin = NULL;
  if (kind == INGOT_CRYSTAL_HCP) {
    ingot_kkr_alloy alloy = state->alloy;
    kind = INGOT_CRYSTAL_FCC;
    alloy.cell = ingot_crystal_cell_of(kind, 0);
    alloy.a = ingot_crystal_cell_a(
        &alloy.cell, ingot_crystal_cell_site_volume(&state->alloy.cell, state->alloy.a));
    INGOT_TRY(ingot_kkr_solve(comm, &alloy, coarse, state, poller, &twin, error));
    state = twin;
  }
  INGOT_TRY_AT(find_shear(c, state, sizes->bulk, error), "the elastic constants");
  if (coarse->spheres == INGOT_KKR_SPHERES_EQUAL) return INGOT_OK;
  INGOT_PETSC_STAGE("SRO frozen waves");
  ingot_kkr_settings fine = *c->fine;
  fine.fluctuation_kt = coarse->fluctuation_kt;
  const ingot_response_frozen_waves waves = {.state = state,
                                             .kind = kind,
                                             .spheres = twin ? NULL : spheres,
                                             .sizes = sizes->sizes,
                                             .settings = &fine};
  INGOT_TRY_AT(ingot_response_correction_compute(comm, &waves, poller, &c->correction, error),
               "the frozen waves");
  return INGOT_OK;
}

static ingot_status go_beyond_spheres(calculation *c, const ingot_kkr_state *state, int index,
                                      ingot_order_interactions *interactions, ingot_error *error) {
  ingot_kkr_settings settings = c->coarse;
  settings.fluctuation_kt = state->settings.fluctuation_kt;
  ingot_response_sizes sizes;
  INGOT_TRY(ingot_response_sizes_compute(c->crystal->comm, state, &settings, c->crystal->poller,
                                         &sizes, error));
  if (index == 0) INGOT_TRY(study_cells(c, state, &settings, &sizes, interactions, error));
  /* Coherent plates gain the share B / (B + 4 c / 3) of what free regions do, with c = c' on the
   * cube's faces and c44 on the (1 1 1) planes. */
  const double withheld = sqrt(1 - 1 / (1 + 4 * fmin(c->shear.c_prime, c->shear.c44) / 3));
  for (int t = 0; t < INGOT_ORDER_TEMPERATURES; t++)
    for (int a = 0; a < interactions->species; a++)
      c->isotherms->misfits[t * interactions->species + a] +=
          share_of(c->isotherms, index, ingot_order_tabulated_temperature(t)) * withheld *
          sizes.sizes[a];
  INGOT_TRY(ingot_order_multipoles_add(interactions, &c->correction, error));
  INGOT_TRY(ingot_order_strain_add(interactions, c->shear, sizes.sizes, error));
  /* No arrangement of the atoms feels the on-site term, of which the polarisation adds much. */
  for (int t = 0; t < interactions->temperature_count; t++)
    memset(interactions->values + t * ingot_order_interactions_size(interactions), 0,
           sizeof(double) * interactions->species * interactions->species);
  return INGOT_OK;
}

/* Isotherms above the first count only where the Fermi surface is blurred, and take the coarse
 * mesh. */
static ingot_status respond_at(calculation *c, int index, ingot_arena *arena,
                               ingot_order_interactions *interactions, ingot_error *error) {
  ingot_response_isotherms *isotherms = c->isotherms;
  INGOT_SCOPED(ingot_kkr_destroy) ingot_kkr_state *heated = NULL;
  if (isotherms->count > 1)
    INGOT_TRY_AT(ingot_response_crystal_heat(c->crystal, index ? &c->coarse : c->fine,
                                             isotherms->kelvin[index], &heated, error),
                 "the crystal at %.0f K", isotherms->kelvin[index]);
  const ingot_kkr_state *state = heated ? heated : c->crystal->cold->state;
  const int shapes = c->extent == INGOT_RESPONSE_BAND ? 0 : INGOT_RESPONSE_SHAPES;
  INGOT_TRY_AT(ingot_response_interactions_compute(c->crystal->comm, arena, state, c->lattice,
                                                   shapes, c->crystal->poller, interactions, error),
               "linear response");
  if (c->extent == INGOT_RESPONSE_FULL)
    INGOT_TRY_AT(go_beyond_spheres(c, state, index, interactions, error),
                 "the relaxation, which --response rigid leaves out");
  isotherms->a[index] = state->alloy.a;
  isotherms->soft[index] = interactions->soft;
  return INGOT_OK;
}

/* What `colder` holds at each temperature gives way to the next isotherm's share. */
static void blend(const ingot_response_isotherms *isotherms, int index,
                  const ingot_order_interactions *hotter, ingot_order_interactions *colder) {
  const size_t size = ingot_order_interactions_size(colder);
  for (int t = 0; t < colder->temperature_count; t++) {
    const double kelvin = fmin(ingot_order_tabulated_temperature(t), isotherms->kelvin[index]);
    const double share = share_of(isotherms, index, kelvin);
    for (size_t i = t * size; i < (t + 1) * size; i++)
      colder->values[i] += share * (hotter->values[i] - colder->values[i]);
  }
}

ingot_status
ingot_response_isotherms_compute(ingot_arena *arena, const ingot_response_crystal *crystal,
                                 const ingot_kkr_settings *settings,
                                 const ingot_order_lattice *lattice, ingot_response_extent extent,
                                 ingot_response_isotherms *isotherms,
                                 ingot_order_interactions *interactions, ingot_error *error) {
  calculation c = {.crystal = crystal,
                   .fine = settings,
                   .coarse = ingot_response_coarsened(*settings),
                   .lattice = lattice,
                   .extent = extent,
                   .isotherms = isotherms};
  *isotherms = plan(crystal);
  INGOT_TRY(respond_at(&c, 0, arena, interactions, error));
  for (int index = 1; index < isotherms->count; index++) {
    INGOT_SCRATCH(scratch);
    ingot_order_interactions hotter;
    INGOT_TRY(respond_at(&c, index, &scratch, &hotter, error));
    blend(isotherms, index, &hotter, interactions);
  }
  return INGOT_OK;
}
