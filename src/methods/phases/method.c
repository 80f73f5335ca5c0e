#include "run/method.h"
#include "chem/elements.h"

#include "methods/phases/figure.h"
#include "methods/phases/training/parts.h"
#include "run/shares.h"
#include "supervised/explanation.h"
#include "supervised/series.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEMPERATURE, FIRST_OUTPUT, ROWS_A_BATCH = 16 * INGOT_TILE };

static const ingot_option phases_options[] = {
    INGOT_TEMPERATURE_OPTION("a row for each; a model of one temperature has that as its default",
                             "1073.15", 1e4, 10000),
    {"model", "FILE", "a model from `ingot train phases`, in place of the built-in one",
     .type = INGOT_OPTION_FILE},
    {0}};

#define AS_ENGINE(name) "calphad." name

/* Those of the built-in model. Another has those that it learned. */
static const ingot_column phases_columns[] = {
    INGOT_TEMPERATURE_COLUMN, INGOT_SHARE_COLUMNS(AS_ENGINE), INGOT_DOMAIN_COLUMN, {0}};

typedef struct {
  ingot_model_handle handle;
  const ingot_phases_model *model;
  ingot_row_condition kelvin;
  ingot_simd path;
} surrogate;

static void release(void *state) {
  ingot_model_file_close(&((surrogate *)state)->handle);
  free(state);
}

/* Lists the elements of an alloy, or only those that the model never saw. Returns their number. */
static int list_elements(const ingot_phases_model *model, const ingot_batch *batch, size_t i,
                         bool unseen, char *text) {
  int count = 0;
  for (int e = 0; e < batch->element_count; e++)
    if (batch->fractions[i * batch->element_count + e] > 0 &&
        (!unseen || ingot_phases_place(model, batch->elements[e]) < 0))
      text +=
          snprintf(text, 4, "%s%s", count++ ? "," : "", ingot_element_symbol(batch->elements[e]));
  return count;
}

static ingot_status check_temperature(const ingot_phases_model *model, double kelvin,
                                      ingot_error *error) {
  const ingot_phases_system *system = &model->system;
  INGOT_REQUIRE(system->hottest > 0, INGOT_BAD_INPUT,
                "the model's labels did not state their temperature");
  const char *covered = ingot_notes_get(&model->notes, "temperature_k");
  INGOT_REQUIRE(kelvin >= system->coldest - INGOT_PHASES_SAME_KELVIN &&
                    kelvin <= system->hottest + INGOT_PHASES_SAME_KELVIN,
                INGOT_BAD_INPUT,
                "the model is for %.40s K, and not %g K; `ingot calphad` takes any temperature",
                covered ? covered : "other", kelvin);
  return INGOT_OK;
}

static ingot_status fail(const ingot_phases_model *model, const ingot_batch *batch, size_t row,
                         ingot_rows *rows, ingot_error *error) {
  char unseen[4 * INGOT_ELEMENT_COUNT], all[sizeof unseen], reason[4 * sizeof unseen];
  const double kelvin = ingot_table_numbers(&rows->table, TEMPERATURE)[row];
  if (!list_elements(model, batch, row, true, unseen))
    return ingot_rows_fail(rows, row, "the model gives no finite fractions here", error);
  const int order = list_elements(model, batch, row, false, all);
  snprintf(
      reason, sizeof reason,
      "the model never saw %s; make one with `ingot calphad --tdb FILE.tdb --temperature %g "
      "--random %s%s --orders 2-%d --count 200000 -o labels.h5` and `ingot train phases --data "
      "labels.h5 -o model.h5`",
      unseen, isnan(kelvin) ? 1073.15 : kelvin, all, order > 1 ? "" : ",ELEMENT",
      order > 1 ? order : 2);
  return ingot_rows_fail(rows, row, reason, error);
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  INGOT_SCRATCH(scratch);
  const surrogate *s = state;
  const size_t width = (size_t)s->model->system.output_count;
  ingot_batch alloys;
  double *kelvin, *outputs;
  INGOT_TRY(
      ingot_series_add_rows(&s->kelvin, work, batch, &scratch, rows, &alloys, &kelvin, error));
  INGOT_ALLOCATE(&scratch, outputs, alloys.count * width);
  memcpy(ingot_table_numbers(&rows->table, TEMPERATURE), kelvin, alloys.count * sizeof *kelvin);
  double *in_domain = ingot_table_numbers(&rows->table, FIRST_OUTPUT + width);
  INGOT_TRY(ingot_phases_predict(s->model, s->path, &alloys, kelvin, outputs, in_domain, error));
  for (size_t row = 0; row < alloys.count; row++) {
    ingot_error why;
    if (!s->kelvin.values && check_temperature(s->model, kelvin[row], &why) != INGOT_OK) {
      in_domain[row] = NAN;
      INGOT_TRY(ingot_rows_fail(rows, row, why.message, error));
    } else if (isnan(in_domain[row])) {
      INGOT_TRY(fail(s->model, &alloys, row, rows, error));
    } else {
      for (size_t k = 0; k < width; k++)
        ingot_table_numbers(&rows->table, FIRST_OUTPUT + k)[row] = outputs[row * width + k];
    }
  }
  return INGOT_OK;
}

static ingot_status choose_temperatures(const ingot_options *options, surrogate *s,
                                        ingot_evaluator *evaluator, ingot_error *error) {
  static const double unknown = NAN;
  const ingot_phases_system *system = &s->model->system;
  s->kelvin = ingot_evaluator_condition(evaluator, "temperature");
  if (!ingot_options_has(options, "temperature") && !ingot_phases_reads_temperature(system)) {
    s->kelvin.values = system->hottest > 0 ? &system->hottest : &unknown;
    return ingot_notes_set(&evaluator->notes, "option_temperature", error, "%.9g",
                           *s->kelvin.values);
  }
  for (size_t n = 0; s->kelvin.values && n < s->kelvin.count; n++)
    INGOT_TRY_AT(check_temperature(s->model, s->kelvin.values[n], error), "--temperature");
  if (s->kelvin.count == 1) return INGOT_OK;
  return ingot_notes_set(&evaluator->notes, "series_column", error, "%s",
                         phases_columns[TEMPERATURE].name);
}

static ingot_status describe_model(const ingot_phases_model *model, ingot_notes *notes,
                                   ingot_error *error) {
  static const char *const copied[] = {"source",          "classes",         "shares",
                                       "database",        "database_sha256", "database_credit",
                                       "database_licence"};
  for (size_t i = 0; i < INGOT_COUNT(copied); i++) {
    char name[32];
    const char *text = ingot_notes_get(&model->notes, copied[i]);
    snprintf(name, sizeof name, "model_%s", copied[i]);
    if (text) INGOT_TRY(ingot_notes_set(notes, name, error, "%s", text));
  }
  INGOT_TRY(ingot_evaluator_note_model(&model->notes, notes, error));
  const char *rmse = ingot_notes_get(&model->notes, "test_rmse");
  const char *source = ingot_notes_get(&model->notes, "source");
  const char *kelvin = ingot_notes_get(&model->notes, "temperature_k");
  if (kelvin)
    INGOT_TRY(ingot_notes_set(notes,
                              ingot_phases_reads_temperature(&model->system)
                                  ? "model_temperatures_k"
                                  : "model_temperature_k",
                              error, "%s", kelvin));
  INGOT_TRY(ingot_notes_set(
      notes, "caveat", error,
      "A surrogate of equilibria%s%s%s from %s, with an RMS error of %s against them",
      kelvin ? " at " : "", kelvin ? kelvin : "", kelvin ? " K" : "",
      source ? source : "an unnamed source", rmse ? rmse : "unknown size"));
  return ingot_notes_set(notes, "main_column", error, "%s", model->system.outputs[0]);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  surrogate *s = evaluator->state = calloc(1, sizeof *s);
  INGOT_REQUIRE(s, INGOT_FAILED, "out of memory");
  s->path = ingot_simd_best();
  evaluator->release = release;
  evaluator->evaluate = evaluate;
  INGOT_TRY(ingot_model_file_open(comm, &ingot_phases_format, ingot_options_text(options, "model"),
                                  &s->handle, error));
  s->model = s->handle.model;
  INGOT_TRY(choose_temperatures(options, s, evaluator, error));
  evaluator->seconds_per_point = 4e-6 * (double)s->kelvin.count;
  evaluator->rows_per_call = (double)s->kelvin.count;
  evaluator->batch_size = (ROWS_A_BATCH + s->kelvin.count - 1) / s->kelvin.count;
  const ingot_phases_system *system = &s->model->system;
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, phases_columns, FIRST_OUTPUT, error));
  const char *shares = ingot_notes_get(&s->model->notes, "shares");
  const bool has_all_parts = shares && strstr(shares, "hcp,b2,l12");
  for (int k = 0; k <= system->output_count; k++) {
    const char *name = k < system->output_count ? system->outputs[k] : "in_domain";
    const ingot_column *known = ingot_method_column(evaluator->method, name);
    ingot_column column =
        known ? *known : (ingot_column){name, INGOT_NUMBER, "1", .role = INGOT_ROLE_PHASE_SHARE};
    /* Without all the parts, fcc may be γ′, and the rest may be hcp. */
    if (k < system->class_count && !has_all_parts) column.phase = name;
    INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, &column, 1, error));
  }
  for (int e = 0; e < space->element_count; e++)
    evaluator->lacks[space->elements[e]] = ingot_phases_place(s->model, space->elements[e]) < 0;
  evaluator->identity = ingot_notes_get(&s->model->notes, "database_sha256");
  return describe_model(s->model, &evaluator->notes, error);
}

static ingot_status name_features(const void *any, ingot_arena *arena, ingot_explained_names *names,
                                  ingot_error *error) {
  const ingot_phases_model *model = any;
  const ingot_phases_system *system = &model->system;
  const bool paper = model->recipe == INGOT_PHASES_PAPER;
  *names = (ingot_explained_names){
      .feature_count = ingot_phases_feature_count(model),
      .output_count = (size_t)system->output_count,
      .outputs = system->outputs,
      .unit = "1",
      .remark = paper ? NULL : "The features are the amounts of the elements"};
  INGOT_ALLOCATE(arena, names->features, names->feature_count);
  INGOT_ALLOCATE(arena, names->labels, names->feature_count);
  for (int j = 0; j < (int)names->feature_count; j++) {
    const char **name = &names->features[j];
    const char **label = &names->labels[j];
    if (paper) {
      INGOT_TRY(ingot_arena_print(arena, name, error, "%s", ingot_phases_descriptor_name(j).text));
      INGOT_TRY(
          ingot_arena_print(arena, label, error, "%s", ingot_phases_descriptor_label(j).text));
    } else if (j < system->element_count) {
      const char *symbol = ingot_element_symbol(system->elements[j]);
      INGOT_TRY(ingot_arena_print(arena, name, error, "x_%s", symbol));
      INGOT_TRY(ingot_arena_print(arena, label, error, "%s fraction", symbol));
    } else {
      *name = phases_columns[TEMPERATURE].name;
      *label = phases_columns[TEMPERATURE].label;
    }
  }
  return INGOT_OK;
}

static ingot_status find_features(const void *any, const ingot_batch *alloys,
                                  const ingot_table *rows, ingot_arena *arena,
                                  ingot_matrix *features, ingot_error *error) {
  const ingot_phases_model *model = any;
  const bool ranges = ingot_phases_reads_temperature(&model->system);
  size_t kelvin = 0;
  if (ranges)
    INGOT_TRY(ingot_table_require(rows, phases_columns[TEMPERATURE].name, &kelvin, error));
  INGOT_TRY(ingot_matrix_create(arena, alloys->count, ingot_phases_feature_count(model), features,
                                error));
  for (size_t i = 0; i < alloys->count; i++) {
    double fractions[INGOT_PHASES_MAX_ELEMENTS] = {0};
    double values[INGOT_PHASES_DESCRIPTOR_COUNT];
    for (int e = 0; e < alloys->element_count; e++) {
      const int place = ingot_phases_place(model, alloys->elements[e]);
      if (place >= 0) fractions[place] = alloys->fractions[i * alloys->element_count + e];
    }
    ingot_phases_features(model, fractions, ranges ? ingot_table_numbers(rows, kelvin)[i] : 0,
                          values);
    memcpy(ingot_matrix_row(*features, i), values, features->columns * sizeof *values);
  }
  return INGOT_OK;
}

/* Fractions taken from two alloys are amounts; normalised, they are an alloy again. Where all are
 * zero, equal shares stand in. */
static ingot_status from_features(const void *any, ingot_matrix features, double *outputs,
                                  ingot_error *error) {
  const ingot_phases_model *model = any;
  const int count = model->system.element_count;
  for (size_t i = 0; model->recipe == INGOT_PHASES_DEFAULT && i < features.rows; i++) {
    double *x = ingot_matrix_row(features, i);
    double total = 0;
    for (int e = 0; e < count; e++) total += x[e];
    for (int e = 0; e < count; e++) x[e] = total > 0 ? x[e] / total : 1. / count;
  }
  return ingot_phases_from_features(model, ingot_simd_best(), features, outputs, error);
}

static const ingot_explanation by_features = {.format = &ingot_phases_format,
                                              .descriptor_set = "phases",
                                              .name = name_features,
                                              .describe = find_features,
                                              .predict = from_features};

const ingot_method ingot_phases_method = {
    .name = "phases",
    .summary = "Predict equilibrium phase fractions with a neural surrogate of CALPHAD",
    .example = "--random Al,Co,Cr,Fe,Mn,Nb,Ni --count 500000 -o scan.h5",
    .options = phases_options,
    .columns = phases_columns,
    .create = create,
    .draw = ingot_phases_draw,
    .trainer = &ingot_phases_trainer,
    .explanation = &by_features};
