/* At the volume that the solid has at the temperature T,
 *
 *   G = F_paramagnet + F_order - work.
 *
 * F_paramagnet is that of the stacking faults, with the classical moments of scf/fluctuations.h.
 * F_order is what such moments gain by ordering at T, from what they gain at 0 K. The work is that
 * of the pressure which expands the lattice. The phonons' entropy is taken to be the same on every
 * lattice. */
#include "physics/kkr/study/free_energy.h"

#include "physics/kkr/study/curie_point.h"

#include <math.h>
#include <stdio.h>

typedef struct {
  ingot_study_journal *journal;
  const ingot_kkr_state *start;
  ingot_kkr_settings settings;
  ingot_study_free_energy *free_energy;
} comparison;

/* Does nothing after a failure. */
static ingot_status solve(const comparison *c, const ingot_kkr_alloy *alloy, double fluctuation_kt,
                          ingot_kkr_result *result, ingot_error *error) {
  *result = (ingot_kkr_result){0};
  if (*c->free_energy->failure) return INGOT_OK;
  ingot_kkr_settings settings = c->settings;
  settings.fluctuation_kt = fluctuation_kt;
  ingot_study_journal_entry entry;
  INGOT_TRY(ingot_study_journal_solve(c->journal, alloy, &settings, c->start, &entry, NULL, error));
  snprintf(c->free_energy->failure, sizeof c->free_energy->failure, "%s", entry.failure);
  *result = entry.result;
  return INGOT_OK;
}

/* Weiss's mean field for a classical moment that gains `gain` by ordering fully. With Langevin's
 * function L, the order parameter is M = L(h), where h = 2 gain M / kT, and
 *
 *   F = gain M^2 - kT ln(sinh h / h),   which vanishes from kT = 2 gain / 3 on. */
static double ordering_free_energy(double gain, double kt) {
  enum { STEPS = 200 };
  if (kt >= 2 * gain / 3) return 0;
  double order = 1;
  double h = 2 * gain / kt;
  for (int step = 0; step < STEPS; step++) {
    order = 1 / tanh(h) - 1 / h;
    h = 2 * gain * order / kt;
  }
  return gain * order * order - kt * (h + log(-expm1(-2 * h) / (2 * h)));
}

static ingot_status add_magnet(const comparison *c, const ingot_study *study,
                               const ingot_study_outcome *ground, const ingot_study_solid *solid,
                               ingot_error *error) {
  const double kt = INGOT_BOLTZMANN_RY * solid->kelvin;
  ingot_kkr_result first;
  if (study->spin != INGOT_STUDY_SPIN_AUTO) {
    INGOT_TRY(solve(c, &solid->alloy, solid->settings.fluctuation_kt, &first, error));
    c->free_energy->energy += first.energy;
    return INGOT_OK;
  }
  ingot_kkr_alloy disordered = solid->alloy;
  ingot_study_magnetic_start_apply(INGOT_STUDY_START_DLM, &disordered);
  const ingot_kkr_alloy ordered = ingot_study_ordered_alloy(ground, solid->alloy.a);
  ingot_kkr_result unheated;
  ingot_kkr_result aligned;
  INGOT_TRY(solve(c, &disordered, kt, &first, error));
  INGOT_TRY(solve(c, &disordered, 0, &unheated, error));
  INGOT_TRY(solve(c, &ordered, 0, &aligned, error));
  /* Without an element that has a moment of its own, all atoms share the magnetism. */
  const double own = ingot_study_local_moment_share(&ordered);
  const double carriers = own > 0 ? own : 1;
  const double gain = (unheated.energy - aligned.energy) / carriers;
  c->free_energy->energy += first.energy + carriers * ordering_free_energy(gain, kt);
  return INGOT_OK;
}

ingot_status ingot_study_free_energy_of(const ingot_study *study, const ingot_study_outcome *ground,
                                        const ingot_study_solid *solid, bool precise,
                                        ingot_study_journal *journal,
                                        ingot_study_free_energy *free_energy, ingot_error *error) {
  const double volume = ingot_crystal_cell_site_volume(&solid->alloy.cell, solid->alloy.a);
  *free_energy = (ingot_study_free_energy){.energy = -ingot_study_solid_work(ground, solid)};
  if (solid->alloy.spin == INGOT_KKR_NONMAGNETIC) {
    free_energy->energy += ingot_study_eos_energy(&ground->eos, volume);
    return INGOT_OK;
  }
  const comparison c = {.journal = journal,
                        .start = solid->start,
                        .settings =
                            precise ? study->settings : ingot_study_thinned(study->settings),
                        .free_energy = free_energy};
  return add_magnet(&c, study, ground, solid, error);
}

ingot_status ingot_study_ranking_energy(const ingot_study *study, const ingot_study_outcome *ground,
                                        ingot_crystal_lattice lattice, ingot_study_journal *journal,
                                        ingot_study_free_energy *free_energy, ingot_error *error) {
  ingot_study_solid solid;
  INGOT_TRY(ingot_study_heated_solid(study, ground, INGOT_STUDY_ROOM_KELVIN, false, journal, &solid,
                                     error));
  *free_energy = (ingot_study_free_energy){.energy = ground->result.energy};
  snprintf(free_energy->failure, sizeof free_energy->failure, "%s", solid.failure);
  if (*solid.failure || !solid.expands) return INGOT_OK;
  INGOT_TRY(ingot_study_free_energy_of(study, ground, &solid, false, journal, free_energy, error));
  free_energy->energy += ingot_study_handicap_mev(lattice) / INGOT_RYDBERG_MEV;
  return INGOT_OK;
}
