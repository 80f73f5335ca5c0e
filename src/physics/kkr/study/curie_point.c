#include "physics/kkr/study/curie_point.h"

#include <stdio.h>

static bool is_ordered(const ingot_study_outcome *ground) {
  return ground->alloy.spin == INGOT_KKR_COLLINEAR && ground->order != INGOT_STUDY_ORDER_NONE;
}

ingot_kkr_alloy ingot_study_ordered_alloy(const ingot_study_outcome *ground, double a) {
  ingot_kkr_alloy alloy = ground->alloy;
  alloy.a = a;
  if (is_ordered(ground))
    ingot_study_moments_adopt(&ground->result, &alloy);
  else
    ingot_study_magnetic_start_apply(INGOT_STUDY_START_USUAL, &alloy);
  return alloy;
}

static ingot_status find(const ingot_study_outcome *ground, ingot_kkr_settings settings, double a,
                         ingot_study_journal *journal, ingot_study_curie_point *point,
                         ingot_error *error) {
  const ingot_kkr_alloy alloy = ingot_study_ordered_alloy(ground, a);
  settings.cell_energy = false;
  ingot_study_journal_entry entry;
  INGOT_TRY(ingot_study_journal_solve_magnet(journal, &alloy, &settings, ground->state, &entry,
                                             NULL, error));
  snprintf(point->failure, sizeof point->failure, "%s", entry.failure);
  point->has_moments =
      ingot_study_magnetic_order_of(&alloy, &entry.result) != INGOT_STUDY_ORDER_NONE;
  if (point->has_moments) point->kelvin = entry.curie.kt / INGOT_BOLTZMANN_RY;
  return INGOT_OK;
}

ingot_status ingot_study_curie_static(const ingot_study_outcome *ground,
                                      const ingot_kkr_settings *settings,
                                      ingot_study_journal *journal, ingot_study_curie_point *point,
                                      ingot_error *error) {
  *point = (ingot_study_curie_point){0};
  if (!is_ordered(ground)) return INGOT_OK;
  return find(ground, *settings, ground->alloy.a, journal, point, error);
}

ingot_status ingot_study_curie_expanded(const ingot_study_outcome *ground,
                                        const ingot_kkr_settings *settings, double a,
                                        ingot_study_journal *journal,
                                        ingot_study_curie_point *point, ingot_error *error) {
  *point = (ingot_study_curie_point){0};
  if (!is_ordered(ground) && !ingot_study_alloy_has_local_moments(&ground->alloy)) return INGOT_OK;
  ingot_kkr_settings local = *settings;
  local.xc = INGOT_XC_LDA;
  return find(ground, local, a, journal, point, error);
}

ingot_status ingot_study_curie_highest(const ingot_study_outcome *ground,
                                       const ingot_kkr_settings *settings,
                                       const ingot_study_solid *warm, ingot_study_journal *journal,
                                       ingot_study_curie_point *point, ingot_error *error) {
  INGOT_TRY(ingot_study_curie_static(ground, settings, journal, point, error));
  if (!warm->expands || *warm->failure || *point->failure) return INGOT_OK;
  ingot_study_curie_point other;
  INGOT_TRY(ingot_study_curie_expanded(ground, settings, warm->alloy.a, journal, &other, error));
  if (*other.failure || other.kelvin > point->kelvin || !point->has_moments) *point = other;
  return INGOT_OK;
}
