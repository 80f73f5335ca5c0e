/* ingot train strength */
#include "base/parallel.h"
#include "methods/strength/job.h"
#include "methods/strength/training/parts.h"

enum {
  LEAST_ROWS = 30,
  MOST_ROWS = 5000,
  LEAST_SOLIDUS_ALLOYS = 100,
  MOST_SOLIDUS_ALLOYS = 1000000
};

/* A metal's own fraction is an input once so many rows hold it. */
enum { LEAST_HOLDERS = 8 };

static const ingot_option training_options[] = {
    {"yield", "COLUMN", "the column of yield strength (default: yield_mpa, or one that says so)",
     .repeats = true},
    {"ductility-data", "FILE", "a table of strains at fracture, in per cent; may be given again",
     .repeats = true, .type = INGOT_OPTION_FILE},
    {"hardness-data", "FILE",
     "a table of Vickers hardness to learn from as well; may be given again", .repeats = true,
     .type = INGOT_OPTION_FILE},
    {"solidus-alloys", "N",
     "learn the solidus anew from so many alloys (default: keep the built-in model's)",
     .type = INGOT_OPTION_INTEGER, .lowest = LEAST_SOLIDUS_ALLOYS, .highest = MOST_SOLIDUS_ALLOYS},
    {"effort", "FACTOR", "multiplies the steps of training", .type = INGOT_OPTION_NUMBER,
     .fallback = "1", .lowest = 0.001, .highest = 10},
    {0}};

static void free_study(ingot_strength_study *study) {
  ingot_labelled_free(&study->yields);
  ingot_labelled_free(&study->hardnesses);
  ingot_labelled_free(&study->strains);
  ingot_strength_model_free(&study->model);
}

/* A test that was stopped before the threshold says nothing. */
static ingot_status accept_strain(const double *numbers, ingot_error *error) {
  const double threshold = ingot_strength_ductile_strain((ingot_test)numbers[INGOT_SPECIMEN_TEST]);
  INGOT_REQUIRE(numbers[INGOT_SPECIMEN_FIRST_EXTRA] != 1 ||
                    numbers[INGOT_SPECIMEN_VALUE] > threshold,
                INGOT_BAD_INPUT, "its test was stopped before it could show ductility");
  return INGOT_OK;
}

static ingot_status check_count(const ingot_labelled *table, const char *what, ingot_error *error) {
  const double *values = table->numbers[INGOT_SPECIMEN_VALUE];
  INGOT_REQUIRE(table->alloys.count >= LEAST_ROWS, INGOT_BAD_INPUT,
                "too few %s: %zu can be used, and a model needs at least %d", what,
                table->alloys.count, LEAST_ROWS);
  for (size_t i = 1; i < table->alloys.count; i++)
    if (values[i] != values[0]) return INGOT_OK;
  return INGOT_ERROR(INGOT_BAD_INPUT, "the %s are all %g, so there is nothing to learn", what,
                     values[0]);
}

static ingot_status read_tables(ingot_strength_study *study, ingot_error *error) {
  static const ingot_field strain = {.what = "strain at fracture",
                                     .names = "strain_pct|elongation|strain",
                                     .signs = "elongation|strain|ductility",
                                     .excluded = "rate|kind|std|dev|err",
                                     .least = 0,
                                     .most = 2000};
  static const ingot_field stopped = {
      .what = "lower bound", .kind = INGOT_FIELD_FLAG, .names = "lower_bound", .optional = true};
  ingot_training *training = study->training;
  const ingot_features needed =
      ingot_features_sound(INGOT_DESCRIPTORS_REVISED, INGOT_FEATURE_FIRST_FRACTION);
  const ingot_specimen_request yields = {
      .option = "data",
      .value = ingot_field_yield(),
      .most_rows = MOST_ROWS,
      .features = &needed,
      .usual = {.route = INGOT_CAST, .test = INGOT_COMPRESSION, .temperature_k = INGOT_ROOM_K}};
  ingot_specimen_request hardnesses = yields;
  hardnesses.option = "hardness-data";
  hardnesses.value = ingot_field_hardness();
  hardnesses.room_only = true;
  ingot_specimen_request strains = yields;
  strains.option = "ductility-data";
  strains.value = strain;
  strains.extra_count = 1;
  strains.extras = &stopped;
  strains.accept = accept_strain;
  INGOT_TRY(ingot_specimens_read(training->comm, training->options, training, &yields,
                                 &study->yields, error));
  INGOT_TRY(ingot_specimens_read(training->comm, training->options, training, &hardnesses,
                                 &study->hardnesses, error));
  INGOT_TRY(ingot_specimens_read(training->comm, training->options, training, &strains,
                                 &study->strains, error));
  INGOT_TRY(check_count(&study->yields, "yield strengths", error));
  return ingot_options_has(training->options, strains.option)
             ? check_count(&study->strains, "strains", error)
             : INGOT_OK;
}

static ingot_status deliver(ingot_strength_study *study, ingot_error *error) {
  INGOT_TRY(ingot_strength_report(study, error));
  return ingot_training_finish(study->training, &study->model, error);
}

static ingot_status train(ingot_training *training, ingot_error *error) {
  INGOT_RESOLVE(options, training->options, training_options);
  INGOT_SCOPED(free_study)
  ingot_strength_study study = {.training = training,
                                .effort = ingot_options_value(options, "effort")};
  INGOT_SCOPED(ingot_model_file_close) ingot_model_handle built_in = {0};
  ingot_strength_model *model = &study.model;
  const int solidus_alloys = ingot_options_whole(options, "solidus-alloys");
  INGOT_TRY(read_tables(&study, error));
  INGOT_TRY(ingot_training_begin(training, error));
  if (training->finished) return INGOT_OK;

  ingot_batch alloys = {0};
  INGOT_TRY(ingot_agree(training->comm,
                        ingot_specimens_join(&study.yields.alloys, &study.hardnesses.alloys,
                                             &training->arena, &alloys, error),
                        error));
  model->features = ingot_features_for(&alloys, LEAST_HOLDERS);
  if (solidus_alloys > 0) {
    INGOT_TRY(ingot_solidus_learn(training, &alloys, (size_t)solidus_alloys, &model->arena,
                                  &model->solidus, error));
  } else {
    INGOT_TRY(
        ingot_model_file_open(training->comm, &ingot_strength_format, NULL, &built_in, error));
    model->solidus = ((const ingot_strength_model *)built_in.model)->solidus;
  }
  INGOT_TRY(INGOT_ON_MASTER(training->comm, ingot_strength_fit_lattice(&study, &alloys, error)));
  INGOT_TRY(ingot_strength_fit_yield(&study, error));
  if (study.strains.alloys.count) INGOT_TRY(ingot_strength_fit_ductility(&study, error));
  return INGOT_ON_MASTER(training->comm, deliver(&study, error));
}

const ingot_trainer ingot_strength_trainer = {
    .summary = "from measured yield strengths and strains at fracture",
    .options = training_options,
    .reads_labelled = true,
    .format = &ingot_strength_format,
    .train = train};
