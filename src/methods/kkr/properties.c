#include "methods/kkr/properties.h"

#include "chem/elements.h"
#include "physics/kkr/study/curie_point.h"
#include "physics/kkr/study/elastic.h"
#include "physics/kkr/study/faults.h"
#include "physics/kkr/study/free_energy.h"
#include "physics/kkr/study/misfit.h"
#include "physics/kkr/study/pressures.h"

#include <math.h>

bool ingot_kkr_can_heat(const ingot_kkr_settings *settings) {
  return settings->spheres == INGOT_KKR_SPHERES_AUTO && settings->relativistic;
}

/* Every order on bcc is cubic; on fcc only L1_2. */
static bool is_cubic(ingot_crystal_lattice lattice, const ingot_kkr_alloy *alloy) {
  return lattice == INGOT_CRYSTAL_BCC || alloy->cell.site_count == 1 ||
         ingot_kkr_l12_corner(alloy) >= 0;
}

static void set_moduli(const ingot_kkr_row *row, double bulk, const ingot_study_moduli *moduli) {
  const double gpa = INGOT_RYDBERG_BOHR3_GPA;
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_C11, gpa * moduli->c11);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_C12, gpa * moduli->c12);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_C44, gpa * moduli->c44);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_SHEAR, gpa * moduli->shear);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_YOUNG, gpa * moduli->young);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_POISSON, moduli->poisson);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_PUGH, bulk / moduli->shear);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_CAUCHY, gpa * (moduli->c12 - moduli->c44));
}

static ingot_status fill_elastic(const ingot_kkr_subject *subject, const ingot_study_solid *solid,
                                 ingot_kkr_row *row, ingot_error *error) {
  if (!is_cubic(subject->lattice, &solid->alloy))
    return ingot_kkr_row_note(row, error, "elastic constants are computed for cubic crystals only");
  ingot_study_slope slope = {.bulk = solid->bulk};
  if (isnan(slope.bulk))
    INGOT_TRY(ingot_study_solid_slope(subject->journal, solid, true, &slope, error));
  if (*slope.failure) return ingot_kkr_row_fail(row, "bulk modulus", slope.failure, error);
  const ingot_kkr_settings settings = ingot_study_refined(solid->settings, &solid->alloy);
  ingot_study_shear shear;
  INGOT_TRY(ingot_study_shear_constants(subject->journal, &solid->alloy, &settings, solid->start,
                                        &shear, error));
  if (*shear.failure) return ingot_kkr_row_fail(row, "elastic constants", shear.failure, error);
  const ingot_study_moduli moduli = ingot_study_moduli_of(slope.bulk, shear.c_prime, shear.c44);
  set_moduli(row, slope.bulk, &moduli);
  if (!moduli.stable)
    INGOT_TRY(ingot_kkr_row_note(row, error, "the lattice is mechanically unstable: %s is negative",
                                 slope.bulk <= 0      ? "the bulk modulus"
                                 : shear.c_prime <= 0 ? "c11 - c12"
                                                      : "c44"));
  return ingot_kkr_row_set_text(row, INGOT_KKR_COLUMN_STABILITY,
                                moduli.stable ? "stable" : "unstable", error);
}

static ingot_status fill_misfit(const ingot_kkr_subject *subject, const ingot_study_solid *solid,
                                const ingot_kkr_row *row, ingot_error *error) {
  ingot_study_misfit misfit;
  INGOT_TRY(ingot_study_misfit_volumes(subject->journal, solid, &misfit, error));
  if (*misfit.failure) return ingot_kkr_row_fail(row, "misfit volumes", misfit.failure, error);
  const ingot_kkr_sublattice *site = solid->alloy.sublattices;
  for (int e = 0; e < row->batch->element_count; e++)
    for (int i = 0; i < site->count; i++)
      if (site->species[i].z == row->batch->elements[e])
        *ingot_kkr_row_cell(row, INGOT_KKR_COLUMN_MISFITS, e) =
            misfit.volumes[i] * pow(INGOT_BOHR_ANGSTROM, 3);
  return INGOT_OK;
}

static ingot_status fill_fault(const ingot_kkr_subject *subject, const ingot_study_solid *solid,
                               const ingot_kkr_row *row, ingot_error *error) {
  if (*solid->failure) return ingot_kkr_row_fail(row, "stacking faults", solid->failure, error);
  ingot_study_fault fault;
  INGOT_TRY(ingot_study_fault_energy(subject->journal, solid, &fault, error));
  if (*fault.failure) return ingot_kkr_row_fail(row, "stacking faults", fault.failure, error);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_FAULT, fault.energy * INGOT_RYDBERG_BOHR2_MJ_M2);
  return INGOT_OK;
}

/* With --temperature it is that of the lattice constant there. */
static ingot_status fill_curie(const ingot_kkr_subject *subject, const ingot_study_solid *warm,
                               ingot_kkr_row *row, ingot_error *error) {
  const ingot_kkr_settings *settings = &subject->study->settings;
  ingot_study_curie_point point;
  if (subject->extras->temperature && warm->expands && !*warm->failure)
    INGOT_TRY(ingot_study_curie_expanded(subject->ground, settings, warm->alloy.a, subject->journal,
                                         &point, error));
  else
    INGOT_TRY(ingot_study_curie_highest(subject->ground, settings, warm, subject->journal, &point,
                                        error));
  if (*point.failure) return ingot_kkr_row_fail(row, "Curie point", point.failure, error);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_CURIE, round(point.kelvin));
  if (point.kelvin > 0 || !point.has_moments) return INGOT_OK;
  return ingot_kkr_row_note(
      row, error, "the ordered moments are unstable to a spin wave, so there is no Curie point");
}

/* A lone lattice is its own lowest, whatever its free energy. */
static ingot_status fill_free_energy(const ingot_kkr_subject *subject,
                                     const ingot_study_solid *solid, ingot_kkr_column column,
                                     ingot_kkr_row *row, ingot_error *error) {
  if (!solid->expands) return INGOT_OK;
  ingot_study_free_energy found = {0};
  if (subject->has_rivals)
    INGOT_TRY(ingot_study_free_energy_of(subject->study, subject->ground, solid,
                                         column == INGOT_KKR_COLUMN_THERMAL_ABOVE_LOWEST,
                                         subject->journal, &found, error));
  if (*found.failure)
    return ingot_kkr_row_note(row, error, "no free energy at %.0f K: %s", solid->kelvin,
                              found.failure);
  const double atoms = 1 - ingot_study_kkr_alloy_fraction(&solid->alloy, INGOT_VACANCY);
  ingot_kkr_row_set(row, column, found.energy / atoms);
  return INGOT_OK;
}

static ingot_status fill_room(const ingot_kkr_subject *subject, ingot_study_solid *room,
                              ingot_kkr_row *row, ingot_error *error) {
  INGOT_TRY(ingot_study_heated_solid(subject->study, subject->ground, INGOT_STUDY_ROOM_KELVIN,
                                     false, subject->journal, room, error));
  if (*room->failure)
    return ingot_kkr_row_note(row, error, "no lattice constant at room temperature: %s",
                              room->failure);
  if (!room->expands) return INGOT_OK;
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_ROOM_A, room->alloy.a * INGOT_BOHR_ANGSTROM);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_ROOM_DENSITY, ingot_kkr_alloy_density(&room->alloy));
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++)
    if (ingot_study_kkr_alloy_fraction(&room->alloy, z) > 0 &&
        !ingot_study_room_pressure(room->settings.xc, z))
      INGOT_TRY(ingot_kkr_row_note(row, error, "%s keeps its static size at room temperature",
                                   ingot_element_symbol(z)));
  return fill_free_energy(subject, room, INGOT_KKR_COLUMN_ROOM_ABOVE_LOWEST, row, error);
}

static ingot_status fill_thermal(const ingot_kkr_subject *subject, ingot_study_solid *solid,
                                 ingot_kkr_row *row, ingot_error *error) {
  INGOT_TRY(ingot_study_heated_solid(subject->study, subject->ground, subject->kelvin, true,
                                     subject->journal, solid, error));
  if (*solid->failure) return ingot_kkr_row_fail(row, "at that temperature", solid->failure, error);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_THERMAL_A, solid->alloy.a * INGOT_BOHR_ANGSTROM);
  INGOT_TRY(fill_free_energy(subject, solid, INGOT_KKR_COLUMN_THERMAL_ABOVE_LOWEST, row, error));
  return ingot_kkr_row_set_text(row, INGOT_KKR_COLUMN_THERMAL_SPIN,
                                ingot_study_magnetic_order_name(solid->order), error);
}

ingot_status ingot_kkr_properties_fill(const ingot_kkr_subject *subject, ingot_kkr_row *row,
                                       ingot_error *error) {
  const ingot_kkr_extras *extras = subject->extras;
  const bool faults = extras->faults && subject->lattice == INGOT_CRYSTAL_FCC;
  ingot_study_solid solid = ingot_study_static_solid(subject->study, subject->ground);
  ingot_study_solid room = solid;
  if (ingot_kkr_can_heat(&subject->study->settings) && (subject->ground->fitted || faults))
    INGOT_TRY(fill_room(subject, &room, row, error));
  if (extras->temperature) INGOT_TRY(fill_thermal(subject, &solid, row, error));
  if (*solid.failure) return INGOT_OK;
  const ingot_study_solid *warm = extras->temperature ? &solid : &room;
  if (extras->curie) INGOT_TRY(fill_curie(subject, warm, row, error));
  if (extras->elastic) INGOT_TRY(fill_elastic(subject, &solid, row, error));
  if (extras->misfit) INGOT_TRY(fill_misfit(subject, &solid, row, error));
  return faults ? fill_fault(subject, warm, row, error) : INGOT_OK;
}
