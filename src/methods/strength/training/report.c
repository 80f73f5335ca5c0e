#include "learn/scores.h"
#include "methods/strength/training/parts.h"
#include "supervised/held_out.h"
#include "supervised/scores.h"

#include <math.h>

static const double hot_k = 1073;

static ingot_status note(ingot_strength_study *study, ingot_error *error) {
  ingot_notes *notes = &study->model.notes;
  const ingot_subset all = {.count = study->yields.alloys.count};
  const double *measured = study->yields.numbers[INGOT_SPECIMEN_VALUE];
  const ingot_coverage interval =
      ingot_cover(all, measured, study->held_out.low, study->held_out.high);
  INGOT_TRY(ingot_notes_set(notes, "effort", error, "%g", study->effort));
  INGOT_TRY(ingot_notes_set(notes, "row_count", error, "%zu", all.count));
  INGOT_TRY(ingot_notes_set(notes, "validation", error, "%d folds, %s", study->folds.count,
                            study->folds_keep));
  INGOT_TRY(ingot_notes_set(notes, "mae_mpa", error, "%.2f",
                            ingot_score(all, measured, study->held_out.values).mae));
  INGOT_TRY(ingot_notes_set(notes, "coverage_percent", error, "%.2f", interval.coverage));
  INGOT_TRY(ingot_notes_set(notes, "mean_width_mpa", error, "%.2f", interval.mean_width));
  if (study->hardnesses.alloys.count)
    INGOT_TRY(ingot_notes_set(notes, "hardness_data", error, "%s", study->hardnesses.sources.data));
  if (study->strains.alloys.count)
    INGOT_TRY(ingot_notes_set(notes, "ductility_data", error, "%s", study->strains.sources.data));
  return INGOT_OK;
}

/* Rows whose number in a field lies above `low` and not above `high`. */
typedef struct {
  const char *label;
  int field;
  double low, high;
} part;

static ingot_status print_yield(const ingot_strength_study *study, ingot_buffer *text,
                                ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_labelled *table = &study->yields;
  const ingot_subset all = {.count = table->alloys.count};
  const double cold = INGOT_ROOM_K - INGOT_ROOM_TOLERANCE_K;
  const double warm = INGOT_ROOM_K + INGOT_ROOM_TOLERANCE_K;
  const part temperatures[] = {
      {"below room temperature", INGOT_SPECIMEN_TEMPERATURE, 0, cold},
      {"at room temperature", INGOT_SPECIMEN_TEMPERATURE, cold, warm},
      {"up to 1073 K", INGOT_SPECIMEN_TEMPERATURE, warm, hot_k - 0.5},
      {"1073 K and above", INGOT_SPECIMEN_TEMPERATURE, hot_k - 0.5, INFINITY}};
  ingot_regression_scores scores = {.measured = table->numbers[INGOT_SPECIMEN_VALUE],
                                    .predicted = study->held_out};
  ingot_subset rows;
  INGOT_TRY(ingot_buffer_print(
      text, error, "\nYield strength out of fold (%s), in MPa, with the 90%% interval:\n",
      ingot_notes_get(&study->model.notes, "validation")));
  INGOT_TRY(ingot_scores_print_header(text, error));
  INGOT_TRY(ingot_scores_print("model", all, &scores, text, error));
  for (const part *p = temperatures; p < temperatures + INGOT_COUNT(temperatures); p++) {
    INGOT_TRY(ingot_rows_between(all.count, table->numbers[p->field], p->low, p->high, &scratch,
                                 &rows, error));
    INGOT_TRY(ingot_scores_print(p->label, rows, &scores, text, error));
  }
  for (int route = 0; route < INGOT_ROUTE_COUNT; route++) {
    INGOT_TRY(ingot_rows_between(all.count, table->numbers[INGOT_SPECIMEN_ROUTE], route - 1, route,
                                 &scratch, &rows, error));
    INGOT_TRY(ingot_scores_print(ingot_route_names[route], rows, &scores, text, error));
  }
  INGOT_TRY(ingot_scores_print_domain(all.count, &scores, text, error));
  for (size_t p = 0; p < INGOT_DISTILLED; p++) {
    scores.predicted = (ingot_predictions){.values = study->learners[p]};
    INGOT_TRY(ingot_scores_print(ingot_committee_names[p], all, &scores, text, error));
  }
  return INGOT_OK;
}

static ingot_status print_ductility(const ingot_strength_study *study, ingot_buffer *text,
                                    ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_labelled *table = &study->strains;
  const part parts[] = {
      {"model", INGOT_SPECIMEN_TEMPERATURE, 0, INFINITY},
      {"at room temperature", INGOT_SPECIMEN_TEMPERATURE, INGOT_ROOM_K - INGOT_ROOM_TOLERANCE_K,
       INGOT_ROOM_K + INGOT_ROOM_TOLERANCE_K},
      {"tension", INGOT_SPECIMEN_TEST, INGOT_TENSION - 1, INGOT_TENSION},
      {"compression", INGOT_SPECIMEN_TEST, INGOT_COMPRESSION - 1, INGOT_COMPRESSION}};
  INGOT_TRY(ingot_buffer_print(text, error, "\nThe chance of being ductile, out of fold:\n"));
  INGOT_TRY(ingot_class_scores_print_header(text, error));
  for (const part *p = parts; p < parts + INGOT_COUNT(parts); p++) {
    ingot_subset rows;
    INGOT_TRY(ingot_rows_between(table->alloys.count, table->numbers[p->field], p->low, p->high,
                                 &scratch, &rows, error));
    INGOT_TRY(
        ingot_class_scores_print(p->label, rows, study->ductile, study->chances, text, error));
  }
  return INGOT_OK;
}

static ingot_status list_held_out(ingot_strength_study *study, ingot_error *error) {
  const ingot_labelled *table = &study->yields;
  const char **folds;
  INGOT_TRY(ingot_held_out_name_folds(study->folds, &study->training->arena, &folds, error));
  const ingot_held_out_column columns[] = {
      {"set", .texts = folds},
      {"route", .texts = table->texts[INGOT_SPECIMEN_ROUTE]},
      {"test", .texts = table->texts[INGOT_SPECIMEN_TEST]},
      {"temperature_k", .unit = "K", .numbers = table->numbers[INGOT_SPECIMEN_TEMPERATURE]},
      {"yield_mpa_measured", .unit = "MPa", .numbers = table->numbers[INGOT_SPECIMEN_VALUE]},
      {"yield_mpa", .unit = "MPa", .numbers = study->held_out.values},
      {"yield_mpa_low", .unit = "MPa", .numbers = study->held_out.low},
      {"yield_mpa_high", .unit = "MPa", .numbers = study->held_out.high},
      {"in_domain", .numbers = study->held_out.in_domain}};
  return ingot_held_out_add(study->training, &table->alloys,
                            (ingot_subset){.count = table->alloys.count}, INGOT_COUNT(columns),
                            columns, error);
}

static ingot_status draw(ingot_strength_study *study, ingot_error *error) {
  ingot_figure *figure = &study->training->figure;
  const ingot_parity parity = {.quantity = "yield strength",
                               .unit = "MPa",
                               .count = study->yields.alloys.count,
                               .measured = study->yields.numbers[INGOT_SPECIMEN_VALUE],
                               .predicted = study->held_out.values,
                               .in_domain = study->held_out.in_domain};
  INGOT_TRY(ingot_training_figure_parity(figure, "Out of fold", &parity, error));
  if (study->strains.alloys.count == 0) return INGOT_OK;
  return ingot_training_figure_reliability(figure, "Ductile, out of fold",
                                           study->strains.alloys.count, study->ductile,
                                           study->chances, error);
}

ingot_status ingot_strength_report(ingot_strength_study *study, ingot_error *error) {
  ingot_buffer *text = &study->training->scores;
  const ingot_solidus_model *solidus = &study->model.solidus;
  INGOT_TRY(note(study, error));
  INGOT_TRY(ingot_buffer_print(
      text, error, "From %zu yield strengths, %zu hardnesses and %zu strains\n",
      study->yields.alloys.count, study->hardnesses.alloys.count, study->strains.alloys.count));
  INGOT_TRY(ingot_buffer_print(text, error,
                               "The solidus is off the CALPHAD engine's by %.0f K on average, and "
                               "by less than %.0f K for 90%% of new alloys\n",
                               solidus->mean_error_k, solidus->margin_k));
  INGOT_TRY(ingot_buffer_print(
      text, error,
      "The theory's lattice is that of the microstructure model for %.1f%% of new alloys\n",
      100 * study->lattice_agreement));
  INGOT_TRY(print_yield(study, text, error));
  if (study->strains.alloys.count) INGOT_TRY(print_ductility(study, text, error));
  INGOT_TRY(list_held_out(study, error));
  return draw(study, error);
}
