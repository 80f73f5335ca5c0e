/* ingot train microstructure */
#include "io/file.h"
#include "methods/microstructure/training.h"
#include "supervised/held_out.h"
#include "supervised/scores.h"

#include <math.h>
#include <string.h>

enum { LEAST_ROWS = 30, FOLDS = 5 };

static const ingot_option training_options[] = {
    {"annealed-data", "FILE", "a table of annealed alloys alone; may be given again",
     .repeats = true, .type = INGOT_OPTION_FILE},
    {"phases", "COLUMN", "the column of texts such as FCC+B2 (default: phases or microstructure)"},
    {"annealed", "COLUMN", "the column of annealing temperatures (default: one that says so)"},
    {"surrogate", "FILE", "a model from `ingot train phases`, in place of the built-in one",
     .type = INGOT_OPTION_FILE},
    {0}};

typedef struct {
  ingot_training *training;
  ingot_observations seen;
  size_t *alloy_of; /* [row]: the number of its composition */
  ingot_matrix inputs;
  ingot_grouping grouping;
  ingot_folds folds;
  ingot_microstructure_model model;

  /* The fits' results are one block: these two, then the model's parameters. */
  double *held_out; /* [row][ingot_seen]: the network's outputs */
  double *distances;
  size_t result_size;

  double *labels[INGOT_SEEN_COUNT], *probabilities[INGOT_SEEN_COUNT], *in_domain; /* [row] */
} study;

static void free_study(study *s) {
  ingot_microstructure_model_free(&s->model);
}

static ingot_status load_surrogate(study *s, ingot_error *error) {
  const ingot_model_format *format = &ingot_phases_format;
  const char *path = ingot_options_text(s->training->options, "surrogate");
  ingot_buffer *bytes = &s->model.surrogate_file;
  INGOT_TRY(
      path ? ingot_file_share(s->training->comm, path, INGOT_MODEL_FILE_MAX_BYTES, bytes, error)
           : ingot_buffer_append(bytes, format->built_in,
                                 (uintptr_t)format->built_in_end - (uintptr_t)format->built_in,
                                 error));
  INGOT_TRY_AT(ingot_model_file_load(format, bytes->data, bytes->size, &s->model.surrogate, error),
               "--surrogate");
  INGOT_REQUIRE(ingot_phases_reads_temperature(&s->model.surrogate.system), INGOT_BAD_INPUT,
                "--surrogate must cover a range of temperatures");
  return ingot_training_depend(s->training, bytes->data, bytes->size, error);
}

static ingot_status prepare(study *s, ingot_error *error) {
  const ingot_batch *alloys = &s->seen.alloys;
  ingot_microstructure_model *model = &s->model;
  ingot_arena *arena = &model->arena;
  INGOT_REQUIRE(alloys->count >= LEAST_ROWS, INGOT_BAD_INPUT,
                "too few rows: %zu can be used, and at least %d are needed. Each needs a column "
                "`phases` with entries such as FCC+B2, or columns fcc, bcc and so on with 1 or 0",
                alloys->count, LEAST_ROWS);
  s->grouping = INGOT_BY_SYSTEM;
  INGOT_TRY(ingot_validation_deal(alloys, FOLDS, s->training->seed, &s->grouping, arena, &s->folds,
                                  error));
  uint64_t *keys;
  ingot_subset distinct;
  INGOT_ALLOCATE(arena, keys, alloys->count);
  for (size_t i = 0; i < alloys->count; i++) keys[i] = ingot_alloy_key(alloys, i, 1000);
  INGOT_TRY(ingot_keys_number(alloys->count, keys, arena, &s->alloy_of, &distinct, error));
  model->features = ingot_features_for(alloys, INGOT_DOMAIN_LEAST_ALLOYS);
  INGOT_TRY(ingot_microstructure_inputs(model, alloys, s->seen.annealed, arena, &s->inputs, error));
  INGOT_TRY(ingot_microstructure_shape(s->inputs.columns, &model->network, error));
  const size_t numbers = alloys->count * (INGOT_SEEN_COUNT + 1);
  const size_t parameters = ingot_network_parameter_count(&model->network);
  INGOT_ALLOCATE(arena, s->held_out, numbers + parameters);
  s->distances = s->held_out + alloys->count * INGOT_SEEN_COUNT;
  model->network.parameters = (float *)(s->held_out + numbers);
  s->result_size = numbers * sizeof(double) + parameters * sizeof(float);
  return INGOT_OK;
}

/* One point for each composition among `rows`. */
static ingot_status find_neighbours(const study *s, ingot_subset rows, ingot_arena *arena,
                                    ingot_neighbours *neighbours, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  size_t *firsts;
  bool *met;
  INGOT_ALLOCATE(&scratch, firsts, rows.count);
  INGOT_ALLOCATE(&scratch, met, s->inputs.rows);
  ingot_subset distinct = {.indices = firsts};
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = ingot_subset_at(rows, i);
    if (!met[s->alloy_of[row]]) firsts[distinct.count++] = row;
    met[s->alloy_of[row]] = true;
  }
  ingot_matrix inputs, features;
  ingot_scaling scaling;
  INGOT_TRY(ingot_matrix_select(s->inputs, distinct, (ingot_subset){.count = s->inputs.columns},
                                &scratch, &inputs, error));
  INGOT_TRY(ingot_matrix_select(s->inputs, distinct,
                                (ingot_subset){.count = s->model.features.count}, &scratch,
                                &features, error));
  INGOT_TRY(ingot_microstructure_scaling(&s->model, inputs, arena, &scaling, error));
  return ingot_neighbours_create(features, scaling, arena, neighbours, error);
}

static ingot_status fit_fold(void *context, ingot_fold *fold, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const study *s = context;
  const ingot_subset columns = {.count = s->inputs.columns};
  ingot_network network = s->model.network;
  ingot_matrix inputs, labels;
  ingot_scaling scaling;
  if (fold->held_out.count)
    INGOT_ALLOCATE(&scratch, network.parameters, ingot_network_parameter_count(&network));
  INGOT_TRY(ingot_matrix_select(s->inputs, fold->training, columns, &scratch, &inputs, error));
  INGOT_TRY(ingot_matrix_select(s->seen.labels, fold->training,
                                (ingot_subset){.count = INGOT_SEEN_COUNT}, &scratch, &labels,
                                error));
  INGOT_TRY(ingot_microstructure_scaling(&s->model, inputs, &scratch, &scaling, error));
  INGOT_TRY(ingot_microstructure_fit(inputs, scaling, labels, &fold->random, &network, error));
  if (fold->held_out.count == 0) return INGOT_OK;

  ingot_neighbours neighbours;
  double *logits, *distances;
  INGOT_TRY(ingot_matrix_select(s->inputs, fold->held_out, columns, &scratch, &inputs, error));
  INGOT_ALLOCATE(&scratch, logits, inputs.rows * INGOT_SEEN_COUNT);
  INGOT_ALLOCATE(&scratch, distances, inputs.rows);
  INGOT_TRY(ingot_microstructure_logits(&network, inputs, logits, error));
  INGOT_TRY(find_neighbours(s, fold->training, &scratch, &neighbours, error));
  INGOT_TRY(ingot_microstructure_distances(&neighbours, inputs, distances, error));
  for (size_t i = 0; i < inputs.rows; i++) {
    const size_t row = fold->held_out.indices[i];
    memcpy(s->held_out + row * INGOT_SEEN_COUNT, logits + i * INGOT_SEEN_COUNT,
           INGOT_SEEN_COUNT * sizeof(double));
    s->distances[row] = distances[i];
  }
  return INGOT_OK;
}

/* Each fold is calibrated on the others. The last calibration, on all rows, is the model's. */
static ingot_status calibrate(study *s, ingot_error *error) {
  const ingot_matrix logits = {
      .rows = s->inputs.rows, .columns = INGOT_SEEN_COUNT, .values = s->held_out};
  ingot_microstructure_calibration calibration;
  for (int k = 0; k < INGOT_SEEN_COUNT; k++)
    INGOT_ALLOCATE(&s->model.arena, s->probabilities[k], logits.rows);
  for (int fold = 0; fold <= s->folds.count; fold++) {
    INGOT_SCRATCH(scratch);
    ingot_subset others, own;
    INGOT_TRY(ingot_folds_split(s->folds, fold, &scratch, &others, &own, error));
    INGOT_TRY(ingot_microstructure_calibrate(logits, s->seen.labels, others, &calibration, error));
    for (const size_t *row = own.indices; row < own.indices + own.count; row++) {
      double p[INGOT_SEEN_COUNT];
      for (int k = 0; k < INGOT_SEEN_COUNT; k++)
        p[k] = calibration.slopes[k] * ingot_matrix_row(logits, *row)[k] + calibration.offsets[k];
      ingot_microstructure_squash(p);
      for (int k = 0; k < INGOT_SEEN_COUNT; k++)
        s->probabilities[k][*row] = s->model.experience.labels[k] > 0 ? p[k] : NAN;
    }
    if (own.count == 0) ingot_microstructure_absorb(&calibration, &s->model.network);
  }
  return INGOT_OK;
}

/* Each fold is judged by the domain of the others. The last one, of all rows, is the model's. */
static ingot_status find_domains(study *s, ingot_error *error) {
  ingot_microstructure_model *model = &s->model;
  const ingot_batch *alloys = &s->seen.alloys;
  INGOT_ALLOCATE(&model->arena, s->in_domain, alloys->count);
  for (int fold = 0; fold <= s->folds.count; fold++) {
    INGOT_SCRATCH(scratch);
    ingot_subset others, own;
    INGOT_TRY(ingot_folds_split(s->folds, fold, &scratch, &others, &own, error));
    INGOT_TRY(ingot_domain_fit(alloys, s->alloy_of, others, s->distances, &model->domain, error));
    model->experience = (ingot_microstructure_experience){0};
    for (const size_t *row = others.indices; row < others.indices + others.count; row++)
      ingot_microstructure_experience_add(&model->experience, alloys, *row, s->inputs,
                                          ingot_matrix_row(s->seen.labels, *row));
    for (const size_t *row = own.indices; row < own.indices + own.count; row++)
      s->in_domain[*row] =
          ingot_domain_holds(&model->domain, alloys, *row, s->distances[*row]) &&
          ingot_microstructure_experience_covers(&model->experience, alloys, *row, s->inputs);
  }
  return find_neighbours(s, (ingot_subset){.count = alloys->count}, &model->arena,
                         &model->neighbours, error);
}

/* The rows of `file` that give the whole set of phases, and are inside the domain, outside it or,
 * with a negative `inside`, anywhere. */
static ingot_status print_sets(const study *s, const char *label, const char *file, int inside,
                               ingot_error *error) {
  double count = 0;
  double exact = 0;
  double brier = 0;
  for (size_t row = 0; row < s->inputs.rows; row++) {
    if (strcmp(s->seen.files[row], file) != 0 || (inside >= 0 && s->in_domain[row] != inside))
      continue;
    double squares = 0;
    bool right = true;
    for (int k = 0; k < INGOT_SEEN_SET; k++) {
      squares += pow(s->probabilities[k][row] - s->labels[k][row], 2);
      right &= (s->probabilities[k][row] > .5) == (s->labels[k][row] > .5);
    }
    if (isnan(squares)) continue;
    count++;
    exact += right;
    brier += squares / INGOT_SEEN_SET;
  }
  if (count == 0) return INGOT_OK;
  return ingot_buffer_print(&s->training->scores, error, "  %-26.26s %6.0f %10.3f %7.4f\n", label,
                            count, exact / count, brier / count);
}

static ingot_status report(const study *s, ingot_error *error) {
  ingot_buffer *text = &s->training->scores;
  const ingot_subset all = {.count = s->inputs.rows};
  INGOT_TRY(ingot_buffer_print(text, error, "%zu rows of %d elements. Out of fold (%s):\n",
                               all.count, s->seen.alloys.element_count,
                               ingot_notes_get(&s->model.notes, "validation")));
  INGOT_TRY(ingot_class_scores_print_header(text, error));
  for (int k = 0; k < INGOT_SEEN_COUNT; k++)
    INGOT_TRY(ingot_class_scores_print(ingot_seen_names[k], all, s->labels[k], s->probabilities[k],
                                       text, error));
  INGOT_TRY(ingot_buffer_print(text, error,
                               "\nThe first four together:       rows  exact set   Brier\n"));
  for (size_t row = 0; row < all.count; row++) {
    const char *file = s->seen.files[row];
    if (row > 0 && strcmp(file, s->seen.files[row - 1]) == 0) continue;
    INGOT_TRY(print_sets(s, file, file, -1, error));
    INGOT_TRY(print_sets(s, "  in domain", file, 1, error));
    INGOT_TRY(print_sets(s, "  outside the domain", file, 0, error));
  }
  return INGOT_OK;
}

/* Makes a column of each label, and lists and draws the held-out rows. */
static ingot_status show_held_out(study *s, ingot_error *error) {
  ingot_training *training = s->training;
  const size_t count = s->inputs.rows;
  const char **folds;
  double *kelvin;
  INGOT_TRY(ingot_held_out_name_folds(s->folds, &training->arena, &folds, error));
  INGOT_ALLOCATE(&training->arena, kelvin, count);
  for (size_t row = 0; row < count; row++)
    kelvin[row] = s->seen.annealed[row] > 0 ? s->seen.annealed[row] : NAN;
  ingot_held_out_column columns[2 * INGOT_SEEN_COUNT + 5] = {
      {"alloy", .texts = s->seen.names},
      {"table", .texts = s->seen.files},
      {"set", .texts = folds},
      {"annealed_k", .unit = "K", .numbers = kelvin},
      {"in_domain", .numbers = s->in_domain}};
  ingot_held_out_column *next = columns + 5;
  for (int k = 0; k < INGOT_SEEN_COUNT; k++) {
    INGOT_ALLOCATE(&training->arena, s->labels[k], count);
    for (size_t row = 0; row < count; row++)
      s->labels[k][row] = ingot_matrix_row(s->seen.labels, row)[k];
    *next++ = (ingot_held_out_column){.name = ingot_seen_names[k], .numbers = s->labels[k]};
    next->numbers = s->probabilities[k];
    INGOT_TRY(
        ingot_arena_print(&training->arena, &(next++)->name, error, "p_%s", ingot_seen_names[k]));
    INGOT_TRY(ingot_training_figure_reliability(&training->figure,
                                                ingot_plot_phase_label(ingot_seen_names[k]), count,
                                                s->labels[k], s->probabilities[k], error));
  }
  training->figure.columns = INGOT_SEEN_COUNT / 2;
  INGOT_TRY(ingot_figure_remark(&training->figure, error,
                                "Out of fold. Bars: the 90%% interval of each share"));
  return ingot_held_out_add(training, &s->seen.alloys, (ingot_subset){.count = count},
                            INGOT_COUNT(columns), columns, error);
}

static ingot_status deliver(study *s, ingot_error *error) {
  const bool by_system = s->grouping == INGOT_BY_SYSTEM;
  if (!by_system)
    ingot_training_remark(s->training, "too few element systems to hold whole ones out: the scores "
                                       "are for new alloys within these systems");
  INGOT_TRY(ingot_notes_set(&s->model.notes, "validation", error, "%d folds, %s", s->folds.count,
                            by_system ? "each element system in one" : "alloys at random"));
  INGOT_TRY(find_domains(s, error));
  INGOT_TRY(calibrate(s, error));
  INGOT_TRY(show_held_out(s, error));
  INGOT_TRY(report(s, error));
  return ingot_training_finish(s->training, &s->model, error);
}

static ingot_status train(ingot_training *training, ingot_error *error) {
  INGOT_SCOPED(free_study) study s = {.training = training};
  INGOT_TRY(ingot_observations_read(training, &s.seen, error));
  INGOT_TRY(ingot_agree(training->comm, load_surrogate(&s, error), error));
  INGOT_TRY(ingot_agree(training->comm, prepare(&s, error), error));
  INGOT_TRY(ingot_training_begin(training, error));
  if (training->finished) return INGOT_OK;
  const ingot_cross_validation plan = {.folds = s.folds,
                                       .seed = training->seed,
                                       .fit = fit_fold,
                                       .context = &s,
                                       .results = s.held_out,
                                       .result_size = s.result_size};
  INGOT_TRY(ingot_cross_validate(training, &plan, error));
  return INGOT_ON_MASTER(training->comm, deliver(&s, error));
}

const ingot_trainer ingot_microstructure_trainer = {
    .summary = "from the phases seen in cast or annealed alloys",
    .options = training_options,
    .reads_labelled = true,
    .format = &ingot_microstructure_format,
    .train = train};
