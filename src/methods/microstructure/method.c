#include "run/method.h"
#include "methods/microstructure/figure.h"
#include "methods/microstructure/training.h"
#include "supervised/explanation.h"
#include "supervised/series.h"

#include <math.h>
#include <string.h>

enum { IN_DOMAIN = INGOT_SEEN_COUNT, ANNEALED, ROWS_A_BATCH = 8 * INGOT_TILE };

static const ingot_option microstructure_options[] = {
    {"annealed", "T,T|T:T:STEP", "the sample was annealed at this temperature, and is not as cast",
     .type = INGOT_OPTION_NUMBERS, .unit = "K", .lowest = 400, .highest = 4000, .most = 1000,
     .per_row = true},
    {"model", "FILE", "a model from `ingot train microstructure`, in place of the built-in one",
     .type = INGOT_OPTION_FILE},
    {0}};

static const ingot_column microstructure_columns[] = {
    {"p_fcc", INGOT_NUMBER, "1", "Probability of fcc", INGOT_ROLE_PROBABILITY, .of = "fcc"},
    {"p_bcc", INGOT_NUMBER, "1", "Probability of bcc", INGOT_ROLE_PROBABILITY, .of = "bcc"},
    {"p_hcp", INGOT_NUMBER, "1", "Probability of hcp", INGOT_ROLE_PROBABILITY, .of = "hcp"},
    {"p_intermetallic", INGOT_NUMBER, "1", "Probability of an intermetallic",
     INGOT_ROLE_PROBABILITY},
    {"p_b2", INGOT_NUMBER, "1", "Probability of B2", INGOT_ROLE_PROBABILITY},
    {"p_laves", INGOT_NUMBER, "1", "Probability of a Laves phase", INGOT_ROLE_PROBABILITY,
     .of = "laves"},
    {"p_sigma", INGOT_NUMBER, "1", "Probability of sigma", INGOT_ROLE_PROBABILITY, .of = "sigma"},
    {"p_single_phase", INGOT_NUMBER, "1", "Probability of a single phase", INGOT_ROLE_PROBABILITY},
    INGOT_DOMAIN_COLUMN,
    {"annealed_k", INGOT_NUMBER, "K", "Temperature of annealing", INGOT_ROLE_CONDITION,
     .of = "annealed"},
    {0}};

typedef struct {
  ingot_model_handle handle;
  const ingot_microstructure_model *model;
  const ingot_feature_plan *plan; /* to say what an alloy lacks */
  ingot_row_condition annealed;
  bool is_annealed;
} predictor;

static void release(void *state) {
  ingot_model_file_close(&((predictor *)state)->handle);
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  INGOT_SCRATCH(scratch);
  const predictor *self = state;
  const ingot_microstructure_model *model = self->model;
  ingot_batch alloys;
  ingot_matrix inputs;
  double *kelvin, *probabilities, *distances;
  INGOT_TRY(
      ingot_series_add_rows(&self->annealed, work, batch, &scratch, rows, &alloys, &kelvin, error));
  INGOT_ALLOCATE(&scratch, probabilities, alloys.count * INGOT_SEEN_COUNT);
  INGOT_ALLOCATE(&scratch, distances, alloys.count);
  INGOT_TRY(ingot_microstructure_inputs(model, &alloys, kelvin, &scratch, &inputs, error));
  INGOT_TRY(ingot_microstructure_probabilities(&model->network, inputs, probabilities, error));
  INGOT_TRY(ingot_microstructure_distances(&model->neighbours, inputs, distances, error));
  for (size_t row = 0; row < alloys.count; row++) {
    if (self->is_annealed) ingot_table_numbers(&rows->table, ANNEALED)[row] = kelvin[row];
    if (!ingot_matrix_row_is_finite(inputs, row)) {
      ingot_error why = {"the model's inputs have no value here"};
      ingot_features_check(self->plan, alloys.fractions + row * alloys.element_count, &why);
      INGOT_TRY(ingot_rows_fail(rows, row, why.message, error));
      continue;
    }
    for (size_t k = 0; k < INGOT_SEEN_COUNT; k++)
      if (model->experience.labels[k] > 0)
        ingot_table_numbers(&rows->table, k)[row] = probabilities[row * INGOT_SEEN_COUNT + k];
    ingot_table_numbers(&rows->table, IN_DOMAIN)[row] =
        ingot_domain_holds(&model->domain, &alloys, row, distances[row]) &&
        ingot_microstructure_experience_covers(&model->experience, &alloys, row, inputs);
  }
  return INGOT_OK;
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  static const double as_cast = INGOT_AS_CAST;
  predictor *self;
  INGOT_ALLOCATE(&evaluator->arena, self, 1);
  evaluator->state = self;
  evaluator->release = release;
  evaluator->evaluate = evaluate;
  INGOT_TRY(ingot_model_file_open(comm, &ingot_microstructure_format,
                                  ingot_options_text(options, "model"), &self->handle, error));
  self->model = self->handle.model;
  self->is_annealed = ingot_options_has(options, "annealed");
  self->annealed = self->is_annealed ? ingot_evaluator_condition(evaluator, "annealed")
                                     : (ingot_row_condition){.count = 1, .values = &as_cast};
  evaluator->seconds_per_point = 7e-6 * (double)self->annealed.count;
  evaluator->rows_per_call = (double)self->annealed.count;
  evaluator->batch_size = (ROWS_A_BATCH + self->annealed.count - 1) / self->annealed.count;
  INGOT_TRY(ingot_feature_plan_create(&self->model->features, space->element_count, space->elements,
                                      &evaluator->arena, &self->plan, error));
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, microstructure_columns,
                                        ANNEALED + self->is_annealed, error));
  if (self->annealed.count > 1)
    INGOT_TRY(ingot_notes_set(&evaluator->notes, "series_column", error, "%s",
                              microstructure_columns[ANNEALED].name));
  INGOT_TRY(ingot_evaluator_note_model(&self->model->notes, &evaluator->notes, error));
  return ingot_notes_set(&evaluator->notes, "caveat", error,
                         "The probability that a study of the %s alloy reports each phase. L1₂ "
                         "counts as fcc and B2 as bcc",
                         self->is_annealed ? "annealed" : "as-cast");
}

static ingot_status name_features(const void *model, ingot_arena *arena,
                                  ingot_explained_names *names, ingot_error *error) {
  const char **outputs;
  INGOT_ALLOCATE(arena, outputs, INGOT_SEEN_COUNT);
  for (int k = 0; k < INGOT_SEEN_COUNT; k++) outputs[k] = microstructure_columns[k].name;
  *names = (ingot_explained_names){.feature_count = ingot_microstructure_input_count(model),
                                   .output_count = INGOT_SEEN_COUNT,
                                   .outputs = outputs,
                                   .unit = "1",
                                   .usual_count = 1000};
  INGOT_TRY(ingot_microstructure_input_labels(model, arena, &names->labels, error));
  return ingot_microstructure_input_names(model, arena, &names->features, error);
}

static ingot_status find_features(const void *model, const ingot_batch *alloys,
                                  const ingot_table *rows, ingot_arena *arena,
                                  ingot_matrix *features, ingot_error *error) {
  const int column = ingot_table_find(rows, microstructure_columns[ANNEALED].name);
  double *kelvin;
  INGOT_ALLOCATE(arena, kelvin, alloys->count);
  for (size_t i = 0; i < alloys->count; i++)
    kelvin[i] = column < 0 ? INGOT_AS_CAST : ingot_table_numbers(rows, (size_t)column)[i];
  return ingot_microstructure_inputs(model, alloys, kelvin, arena, features, error);
}

static ingot_status from_features(const void *any, ingot_matrix features, double *outputs,
                                  ingot_error *error) {
  const ingot_microstructure_model *model = any;
  return ingot_microstructure_probabilities(&model->network, features, outputs, error);
}

static const ingot_explanation by_features = {.format = &ingot_microstructure_format,
                                              .descriptor_set = "hardness",
                                              .name = name_features,
                                              .describe = find_features,
                                              .predict = from_features};

const ingot_method ingot_microstructure_method = {
    .name = "microstructure",
    .summary = "Predict which phases a casting or an annealed sample will show",
    .example = "AlCoCrFeNi2.1 --annealed 1000C",
    .options = microstructure_options,
    .columns = microstructure_columns,
    .main_column = "p_single_phase",
    .create = create,
    .draw = ingot_microstructure_draw,
    .trainer = &ingot_microstructure_trainer,
    .explanation = &by_features};
