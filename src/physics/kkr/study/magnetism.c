#include "physics/kkr/study/magnetism.h"

#include "chem/elements.h"

#include <math.h>

/* Bohr magnetons. Below the first a moment is what the iteration left of its start; below the
 * second an opposed moment is only induced. */
static const double vanished = 0.03;
static const double induced = 0.1;
static const double nudge = 0.4;

static bool has_open_f_shell(int z) {
  return (z >= INGOT_Z_CE && z <= INGOT_Z_TM) || z >= INGOT_Z_U;
}

/* About the saturated moment in a metal; 0 for elements without one. */
static double local_moment(int z) {
  static const double transition[] = {1.2, 3, 2.6, 1.7, 0.7};
  if (z >= INGOT_Z_CR && z <= INGOT_Z_NI) return transition[z - INGOT_Z_CR];
  if (z >= INGOT_Z_U) return z - INGOT_Z_U + 2;
  return has_open_f_shell(z) ? 7 - fabs(z - 63.5) + 0.5 : 0;
}

bool ingot_study_alloy_has_local_moments(const ingot_kkr_alloy *alloy) {
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++)
      if (local_moment(alloy->sublattices[s].species[i].z) > 0) return true;
  return false;
}

double ingot_study_local_moment_share(const ingot_kkr_alloy *alloy) {
  double share = 0;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++) {
      const ingot_kkr_species *species = &alloy->sublattices[s].species[i];
      if (local_moment(species->z) > 0)
        share += ingot_crystal_cell_share(&alloy->cell, s) * species->concentration;
    }
  return share;
}

static double starting_moment(ingot_study_magnetic_start start, int z, int sublattice,
                              bool carriers) {
  if (start == INGOT_STUDY_START_NONE || z == 0) return 0;
  const double size = carriers ? local_moment(z) : nudge;
  const bool opposed = carriers && ((z >= INGOT_Z_SC && z < INGOT_Z_FE) || has_open_f_shell(z));
  if (start == INGOT_STUDY_START_USUAL) return opposed ? -size : size;
  if (start == INGOT_STUDY_START_MN_PARALLEL) return opposed && z != INGOT_Z_MN ? -size : size;
  return start == INGOT_STUDY_START_STAGGERED && sublattice % 2 ? -size : size;
}

void ingot_study_magnetic_start_apply(ingot_study_magnetic_start start, ingot_kkr_alloy *alloy) {
  const bool carriers = ingot_study_alloy_has_local_moments(alloy);
  alloy->spin = start == INGOT_STUDY_START_NONE  ? INGOT_KKR_NONMAGNETIC
                : start == INGOT_STUDY_START_DLM ? INGOT_KKR_DLM
                                                 : INGOT_KKR_COLLINEAR;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++) {
      ingot_kkr_species *species = &alloy->sublattices[s].species[i];
      species->moment = starting_moment(start, species->z, s, carriers);
    }
}

void ingot_study_moments_adopt(const ingot_kkr_result *result, ingot_kkr_alloy *alloy) {
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++)
      alloy->sublattices[s].species[i].moment = result->species[s][i].moment;
}

bool ingot_study_moments_differ(const ingot_kkr_alloy *alloy, const ingot_kkr_result *one,
                                const ingot_kkr_result *other) {
  bool kept = false;
  bool turned = false;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++) {
      const double first = one->species[s][i].moment;
      const double second = other->species[s][i].moment;
      if (fmin(fabs(first), fabs(second)) < nudge) continue;
      kept |= first * second > 0;
      turned |= first * second < 0;
    }
  return kept && turned && alloy->spin == INGOT_KKR_COLLINEAR;
}

bool ingot_study_magnetic_starts_alike(const ingot_kkr_alloy *one, const ingot_kkr_alloy *other) {
  bool same = true;
  bool reversed = true;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < one->sublattices[s].count; i++) {
      same &= one->sublattices[s].species[i].moment == other->sublattices[s].species[i].moment;
      reversed &= one->sublattices[s].species[i].moment == -other->sublattices[s].species[i].moment;
    }
  return one->spin == other->spin && (same || reversed);
}

ingot_study_magnetic_order ingot_study_magnetic_order_of(const ingot_kkr_alloy *alloy,
                                                         const ingot_kkr_result *result) {
  double up = 0;
  double down = 0;
  double total = 0;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++) {
      const double moment = result->species[s][i].moment;
      up = fmax(up, moment);
      down = fmax(down, -moment);
      total += ingot_crystal_cell_share(&alloy->cell, s) *
               alloy->sublattices[s].species[i].concentration * fabs(moment);
    }
  if (fmax(up, down) < vanished) return INGOT_STUDY_ORDER_NONE;
  if (alloy->spin == INGOT_KKR_DLM) return INGOT_STUDY_ORDER_DLM;
  if (fabs(result->moment) < 0.01 * total && alloy->sublattices[1].count)
    return INGOT_STUDY_ORDER_ANTIFERRO;
  return fmin(up, down) > induced ? INGOT_STUDY_ORDER_FERRI : INGOT_STUDY_ORDER_FERRO;
}

const char *ingot_study_magnetic_order_name(ingot_study_magnetic_order order) {
  return (const char *[]){"none", "fm", "ferri", "afm", "dlm"}[order];
}

const char *ingot_study_magnetic_start_name(ingot_study_magnetic_start start) {
  return (const char *[]){
      "non-magnetic", "magnetic", "parallel", "Mn-parallel", "staggered", "DLM"}[start];
}
