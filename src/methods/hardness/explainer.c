/* The columns of `ingot hardness --explain`. */
#include "methods/hardness/job.h"
#include "methods/hardness/model/explain.h"

#include <stdio.h>
#include <string.h>

/* Descriptors that move together, and stand for one cause. */
typedef enum { ELEMENTS, SIZE, MODULUS, STIFFNESS, ELECTRONS, ORDERING, NONMETALS, CAUSES } cause;

static const struct {
  const char *name, *label;
} causes[CAUSES] = {[SIZE] = {"size_misfit", "Size misfit"},
                    [MODULUS] = {"modulus_misfit", "Modulus misfit"},
                    [STIFFNESS] = {"stiffness", "Stiffness of bonds"},
                    [ELECTRONS] = {"VEC", "Electron count (fcc or bcc)"},
                    [ORDERING] = {"ordering", "Ordering and compounds"},
                    [NONMETALS] = {"nonmetals", "Non-metals"},
                    [ELEMENTS] = {"fractions", "Particular elements"}};

/* Of each feature; those that are not listed are the elements' fractions. */
static const cause cause_of[INGOT_FEATURE_COUNT] = {[INGOT_R_DELTA] = SIZE,
                                                    [INGOT_R_COV_DELTA] = SIZE,
                                                    [INGOT_VM_DELTA] = SIZE,
                                                    [INGOT_H_EL] = SIZE,
                                                    [INGOT_SS_VOLUME] = SIZE,
                                                    [INGOT_SS_RADIUS] = SIZE,
                                                    [INGOT_E_DELTA] = MODULUS,
                                                    [INGOT_G_DELTA] = MODULUS,
                                                    [INGOT_K_DELTA] = MODULUS,
                                                    [INGOT_COMPRESS_DELTA] = MODULUS,
                                                    [INGOT_E_COH_DELTA] = MODULUS,
                                                    [INGOT_TM_DELTA] = MODULUS,
                                                    [INGOT_E_AVG] = STIFFNESS,
                                                    [INGOT_G_AVG] = STIFFNESS,
                                                    [INGOT_K_AVG] = STIFFNESS,
                                                    [INGOT_COMPRESS_AVG] = STIFFNESS,
                                                    [INGOT_TM_AVG] = STIFFNESS,
                                                    [INGOT_E_COH_AVG] = STIFFNESS,
                                                    [INGOT_E_COH_DENSITY] = STIFFNESS,
                                                    [INGOT_PUGH_RATIO] = STIFFNESS,
                                                    [INGOT_DENSITY_AVG] = STIFFNESS,
                                                    [INGOT_VM_AVG] = STIFFNESS,
                                                    [INGOT_H_AVG] = STIFFNESS,
                                                    [INGOT_VEC] = ELECTRONS,
                                                    [INGOT_D_BONDING] = ELECTRONS,
                                                    [INGOT_PHI_AVG] = ELECTRONS,
                                                    [INGOT_EN_ALLEN_AVG] = ELECTRONS,
                                                    [INGOT_H_CHEM] = ORDERING,
                                                    [INGOT_H_ATTRACT] = ORDERING,
                                                    [INGOT_H_REPEL] = ORDERING,
                                                    [INGOT_H_RMS] = ORDERING,
                                                    [INGOT_SP_SHARE] = ORDERING,
                                                    [INGOT_VEC_SPREAD] = ORDERING,
                                                    [INGOT_EN_ALLEN_SPREAD] = ORDERING,
                                                    [INGOT_PHI_SPREAD] = ORDERING,
                                                    [INGOT_N_WS_SPREAD] = ORDERING,
                                                    [INGOT_S_CONFIG] = ORDERING,
                                                    [INGOT_SENKOV_PARAM] = ORDERING,
                                                    [INGOT_FEATURE_CARBON_LIKE] = NONMETALS,
                                                    [INGOT_FEATURE_OXYGEN_LIKE] = NONMETALS};

/* The column of that name, which is added unless it is there. */
static ingot_status find_column(ingot_table *layout, const char *prefix, const char *stem,
                                const char *unit, const char *label, int *column,
                                ingot_error *error) {
  char name[2 * sizeof(ingot_feature_name)];
  snprintf(name, sizeof name, "%s%s", prefix, stem);
  *column = ingot_table_find(layout, name);
  if (*column >= 0) return INGOT_OK;
  *column = (int)layout->column_count;
  return ingot_table_add_column(
      layout, (ingot_column){name, INGOT_NUMBER, unit, label, INGOT_ROLE_DETAIL}, error);
}

static ingot_status add_columns(const ingot_features *inputs, bool by_descriptor, bool is_corrected,
                                ingot_hardness_explainer *e, ingot_table *layout,
                                ingot_error *error) {
  for (size_t j = 0; j < inputs->count; j++) {
    const cause c = cause_of[inputs->list[j]];
    const ingot_feature_name name = ingot_feature_name_of(inputs->variant, inputs->list[j]);
    const bool alone = by_descriptor && c != ELEMENTS;
    INGOT_TRY(find_column(layout, "hv_from_", alone ? name.text : causes[c].name, "HV",
                          alone ? name.text : causes[c].label, &e->contributions[j], error));
  }
  e->from_measured = -1;
  if (is_corrected)
    INGOT_TRY(find_column(layout, "hv_from_", "measured", "HV", "Your measurements",
                          &e->from_measured, error));
  for (size_t j = 0; j < inputs->count; j++) {
    const ingot_feature_name name = ingot_feature_name_of(inputs->variant, inputs->list[j]);
    e->scaled[j] = -1;
    if (by_descriptor && cause_of[inputs->list[j]] != ELEMENTS)
      INGOT_TRY(find_column(layout, "scaled_", name.text, "1", NULL, &e->scaled[j], error));
  }
  return INGOT_OK;
}

ingot_status ingot_hardness_explainer_create(const ingot_space *space, bool by_descriptor,
                                             ingot_hardness_job *job, ingot_evaluator *evaluator,
                                             ingot_error *error) {
  ingot_hardness_explainer *e = &job->explainer;
  job->explains = true;
  e->on_path = strcmp(ingot_notes_get(&space->notes, "space"), "path") == 0 && space->size > 0;
  if (e->on_path) {
    INGOT_TABLE(first);
    ingot_space whole = *space; /* a --part has the base of the whole path */
    whole.offset = 0;
    INGOT_TRY(ingot_space_read(&whole, 0, 1, &first, error));
    for (int k = 0; k < space->element_count; k++)
      e->start[k] = *ingot_table_numbers(&first, INGOT_SPACE_FIRST_FRACTION + k);
  }
  evaluator->seconds_per_point += 1e-3;
  evaluator->batch_size = INGOT_TILE;
  INGOT_TRY(ingot_neighbours_ranges(&job->model.neighbours, &evaluator->arena, &e->ranges, error));
  INGOT_TRY(add_columns(&job->model.inputs, by_descriptor, job->is_corrected, e, &evaluator->layout,
                        error));
  return ingot_notes_set(&evaluator->notes, "explained_from", error, "%s",
                         e->on_path ? "the start of the path" : "the training mean");
}

static ingot_status find_contributions(const ingot_hardness_job *job,
                                       const ingot_hardness_model *model, const ingot_batch *batch,
                                       size_t row, const double *inputs,
                                       ingot_hardness_explanation *explanation,
                                       ingot_error *error) {
  if (!job->explainer.on_path)
    return ingot_hardness_explain_inputs(model, inputs, explanation, error);
  const size_t width = (size_t)batch->element_count;
  double fractions[2 * INGOT_ELEMENT_COUNT];
  memcpy(fractions, job->explainer.start, width * sizeof *fractions);
  memcpy(fractions + width, batch->fractions + row * width, width * sizeof *fractions);
  const ingot_batch ends = {.count = 2,
                            .element_count = batch->element_count,
                            .elements = batch->elements,
                            .fractions = fractions};
  return ingot_hardness_explain_path(model, job->plan, &ends, explanation, error);
}

ingot_status ingot_hardness_explainer_fill(const ingot_hardness_job *job, ingot_route route,
                                           const ingot_batch *batch, size_t row,
                                           const double *inputs, double uncorrected,
                                           ingot_rows *rows, ingot_error *error) {
  const ingot_hardness_explainer *e = &job->explainer;
  const ingot_hardness_model model = ingot_hardness_model_for(&job->model, route);
  const ingot_table *table = &rows->table;
  ingot_hardness_explanation explanation;
  ingot_error why;
  if (find_contributions(job, &model, batch, row, inputs, &explanation, &why) != INGOT_OK) {
    ingot_error_locate(&why, "not explained");
    return ingot_rows_fail(rows, row, why.message, error);
  }
  ingot_table_numbers(table, INGOT_HARDNESS_BASE)[row] = explanation.base;
  for (size_t j = 0; j < model.inputs.count; j++)
    ingot_table_numbers(table, e->contributions[j])[row] = 0;
  for (size_t j = 0; j < model.inputs.count; j++) {
    ingot_table_numbers(table, e->contributions[j])[row] += explanation.contributions[j];
    if (e->scaled[j] >= 0)
      ingot_table_numbers(table, e->scaled[j])[row] =
          (inputs[j] - e->ranges.offsets[j]) / e->ranges.scales[j];
  }
  if (e->from_measured >= 0)
    ingot_table_numbers(table, e->from_measured)[row] =
        ingot_table_numbers(table, INGOT_HARDNESS_VALUE)[row] - uncorrected;
  return INGOT_OK;
}
