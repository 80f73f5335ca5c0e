/* At a temperature T the volume minimises F(V) - p V. F is the energy of the magnetic state of that
 * temperature, less T S of its moments if they are disordered. The pressure p has two parts: that
 * which gives each pure element its measured volume at room temperature, and the change of the
 * phonons' pressure from there to T, in the Debye-Gruneisen model of Moruzzi, Janak and Schwarz
 * (Phys. Rev. B 37, 790). */
#include "physics/kkr/study/solid.h"

#include "chem/elements.h"
#include "physics/crystal/harmonics.h"
#include "physics/kkr/scf/fluctuations.h"
#include "physics/kkr/study/branch.h"
#include "physics/kkr/study/curie_point.h"
#include "physics/kkr/study/pressures.h"

#include <math.h>
#include <stdio.h>

/* In ln a. */
static const double curve_step = 0.015;
static const double slope_step = 0.008;
/* Moments that collapse bend E(V) and spoil dB/dP, so it is held within the range of metals. */
static const double least_bulk_slope = 3.2;
static const double most_bulk_slope = 5.5;
static const double survey_broadening = 0.01; /* Ry; for a Curie point on a coarse mesh */
static const double most_expansion = 1.35;    /* of the static volume */

ingot_study_solid ingot_study_static_solid(const ingot_study *study,
                                           const ingot_study_outcome *ground) {
  ingot_study_solid solid = {.alloy = ground->alloy,
                             .settings = study->settings,
                             .order = ground->order,
                             .bulk = ground->fitted && !ground->kinked ? ground->eos.bulk : NAN,
                             .start = ground->state};
  if (ground->order == INGOT_STUDY_ORDER_NONE)
    ingot_study_magnetic_start_apply(INGOT_STUDY_START_NONE, &solid.alloy);
  else
    ingot_study_moments_adopt(&ground->result, &solid.alloy);
  return solid;
}

/* 3 kT D(theta / T), with Debye's function D. */
static double phonon_energy(double debye_kelvin, double kelvin) {
  enum { NODES = 24 };
  const double top = fmin(debye_kelvin / kelvin, 30);
  double integral = 0;
  for (int i = 0; i < NODES; i++) {
    double weight;
    const double x = top * (1 + ingot_crystal_gauss_node(NODES, i, &weight)) / 2;
    integral += weight * top / 2 * x * x * x / expm1(x);
  }
  return 9 * INGOT_BOLTZMANN_RY * kelvin * pow(kelvin / debye_kelvin, 3) * integral;
}

static double room_pressure(const ingot_study_solid *solid) {
  double pressure = 0;
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++)
    pressure += ingot_study_kkr_alloy_fraction(&solid->alloy, z) *
                ingot_study_room_pressure(solid->settings.xc, z);
  return pressure;
}

/* The change of the phonons' pressure from room temperature. theta = 41.63 K sqrt(S B / M), in
 * bohr, kbar and dalton; and Dugdale and MacDonald's Gruneisen parameter is (dB/dP - 1) / 2. */
static double heating_pressure(const ingot_study_outcome *ground, double kelvin) {
  const double moruzzi_kelvin = 41.63;
  double mass = 0;
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++)
    mass += ingot_study_kkr_alloy_fraction(&ground->alloy, z) *
            ingot_element_property(z, INGOT_ATOMIC_WEIGHT);
  const ingot_study_eos *eos = &ground->eos;
  const double radius = ingot_crystal_cell_radius(&ground->alloy.cell, ground->alloy.a);
  const double kilobar = 10 * eos->bulk * INGOT_RYDBERG_BOHR3_GPA;
  const double debye = moruzzi_kelvin * sqrt(radius * kilobar / mass);
  const double gruneisen = (fmin(fmax(eos->bulk_slope, least_bulk_slope), most_bulk_slope) - 1) / 2;
  return gruneisen / eos->volume *
         (phonon_energy(debye, kelvin) - phonon_energy(debye, INGOT_STUDY_ROOM_KELVIN));
}

/* The room pressure corrects the functional, and is the same on every lattice. The phonons' is not,
 * and works only on the expansion. */
double ingot_study_solid_work(const ingot_study_outcome *ground, const ingot_study_solid *solid) {
  const double volume = ingot_crystal_cell_site_volume(&solid->alloy.cell, solid->alloy.a);
  return room_pressure(solid) * volume +
         heating_pressure(ground, solid->kelvin) * (volume - ground->eos.volume);
}

/* Ordered moments stay so below their Curie point: the static one, or that at the lattice constant
 * which the solid has so far. Others are disordered, and heat gives those of Cr to Ni a moment even
 * where the ground state has none. */
static ingot_status choose_magnetism(const ingot_study *study, const ingot_study_outcome *ground,
                                     ingot_study_journal *journal, ingot_study_solid *solid,
                                     ingot_error *error) {
  if (study->spin == INGOT_STUDY_SPIN_NONE || study->spin == INGOT_STUDY_SPIN_FM) return INGOT_OK;
  if (solid->alloy.spin == INGOT_KKR_NONMAGNETIC && !ingot_kkr_alloy_can_fluctuate(&solid->alloy))
    return INGOT_OK;
  if (solid->alloy.spin == INGOT_KKR_COLLINEAR) {
    ingot_kkr_settings coarse = ingot_study_coarsened(study->settings);
    coarse.broadening = survey_broadening;
    ingot_study_curie_point curie;
    INGOT_TRY(ingot_study_curie_static(ground, &coarse, journal, &curie, error));
    if (!*curie.failure && curie.kelvin <= solid->kelvin && solid->expands)
      INGOT_TRY(
          ingot_study_curie_expanded(ground, &coarse, solid->alloy.a, journal, &curie, error));
    snprintf(solid->failure, sizeof solid->failure, "%s", curie.failure);
    if (curie.kelvin > solid->kelvin) return INGOT_OK;
  }
  ingot_study_magnetic_start_apply(INGOT_STUDY_START_DLM, &solid->alloy);
  solid->order = INGOT_STUDY_ORDER_DLM;
  solid->settings.fluctuation_kt = INGOT_BOLTZMANN_RY * solid->kelvin;
  return INGOT_OK;
}

static void free_branch(ingot_study_branch *const *branch) {
  if (*branch) ingot_study_branch_free(*branch);
}

/* A curve of its own, around the lattice constant that the solid has so far. */
static ingot_status follow_curve(ingot_study_journal *journal, double pressure, bool precise,
                                 ingot_study_solid *solid, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_SCOPED(free_branch) ingot_study_branch *branch = NULL;
  INGOT_ALLOCATE(&scratch, branch, 1);
  branch->journal = journal;
  branch->alloy = solid->alloy;
  branch->seed = solid->start;
  branch->tension = pressure;
  ingot_kkr_settings settings = solid->settings;
  /* The classical entropy of hotter moments would triple the thermal expansion. */
  settings.fluctuation_kt =
      fmin(settings.fluctuation_kt, INGOT_BOLTZMANN_RY * INGOT_STUDY_ROOM_KELVIN);
  const bool disordered = solid->alloy.spin == INGOT_KKR_DLM;
  if (!precise)
    settings.mesh =
        (disordered ? ingot_study_coarsened(settings) : ingot_study_thinned(settings)).mesh;
  ingot_study_branch_begin_pass(branch, &settings);
  /* The walk goes down first, and disordered moments expand the lattice by about a step. */
  const double first = solid->alloy.a * exp(((precise ? 1.5 : 1) + disordered) * curve_step);
  INGOT_TRY(ingot_study_branch_walk(branch, first, curve_step, precise ? 2 : 1, error));
  ingot_study_eos eos;
  if (!ingot_study_branch_fit(branch, 2, &eos)) {
    const ingot_study_journal_entry *last = &ingot_study_branch_last(branch)->entry;
    snprintf(solid->failure, sizeof solid->failure, "%s",
             last->status == INGOT_OK ? "the free energy has no minimum" : last->failure);
    return INGOT_OK;
  }
  const ingot_study_branch_point *lowest = ingot_study_branch_lowest(branch);
  solid->alloy.a = ingot_crystal_cell_a(&solid->alloy.cell, eos.volume);
  solid->bulk = eos.bulk;
  solid->order = lowest->order;
  if (lowest->order != INGOT_STUDY_ORDER_NONE)
    ingot_study_moments_adopt(&lowest->entry.result, &solid->alloy);
  return INGOT_OK;
}

ingot_status ingot_study_heated_solid(const ingot_study *study, const ingot_study_outcome *ground,
                                      double kelvin, bool precise, ingot_study_journal *journal,
                                      ingot_study_solid *solid, ingot_error *error) {
  *solid = ingot_study_static_solid(study, ground);
  solid->kelvin = kelvin;
  solid->expands = ground->fitted;
  if (!solid->expands) return choose_magnetism(study, ground, journal, solid, error);
  const double pressure = room_pressure(solid) + heating_pressure(ground, kelvin);
  ingot_study_eos curve = ground->eos;
  curve.bulk_slope = fmin(fmax(curve.bulk_slope, least_bulk_slope), most_bulk_slope);
  const double volume =
      ingot_study_eos_under_tension(&curve, pressure, most_expansion, &solid->bulk);
  if (!isnan(volume)) solid->alloy.a = ingot_crystal_cell_a(&solid->alloy.cell, volume);
  INGOT_TRY(choose_magnetism(study, ground, journal, solid, error));
  const bool magnetic = solid->alloy.spin != INGOT_KKR_NONMAGNETIC;
  if (isnan(volume) && !magnetic)
    snprintf(solid->failure, sizeof solid->failure, "the lattice expands without bound");
  if (*solid->failure) return INGOT_OK;
  return magnetic || precise ? follow_curve(journal, pressure, precise, solid, error) : INGOT_OK;
}

ingot_status ingot_study_solid_slope(ingot_study_journal *journal, const ingot_study_solid *solid,
                                     bool with_bulk, ingot_study_slope *slope, ingot_error *error) {
  *slope = (ingot_study_slope){.tension = NAN, .bulk = NAN};
  const double volume = ingot_crystal_cell_site_volume(&solid->alloy.cell, solid->alloy.a);
  const double step = 3 * slope_step * volume;
  const double sides[] = {1, -1, 0};
  double energies[3];
  ingot_kkr_result first;
  for (int i = 0; i < 2 + with_bulk; i++) {
    ingot_kkr_alloy alloy = solid->alloy;
    alloy.a = ingot_crystal_cell_a(&alloy.cell, volume + sides[i] * step);
    ingot_study_journal_entry entry;
    INGOT_TRY(ingot_study_journal_solve(journal, &alloy, &solid->settings, solid->start, &entry,
                                        NULL, error));
    if (i == 0) first = entry.result;
    if (entry.status != INGOT_OK || ingot_study_moments_differ(&alloy, &first, &entry.result)) {
      snprintf(slope->failure, sizeof slope->failure, "%s",
               entry.status != INGOT_OK ? entry.failure : "a moment turns over near this volume");
      return INGOT_OK;
    }
    energies[i] = entry.result.energy;
  }
  slope->tension = (energies[0] - energies[1]) / (2 * step);
  if (with_bulk)
    slope->bulk = volume * (energies[0] + energies[1] - 2 * energies[2]) / (step * step);
  return INGOT_OK;
}
