/* ingot train phases (docs/guide/phases.md) */
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "chem/elements.h"

#include "learn/folds.h"
#include "methods/phases/training/parts.h"

#include "base/stop.h"
#include "space/mixture.h"
#include "space/source.h"

#include <math.h>
#include <string.h>

static const ingot_option training_options[] = {
    {"recipe", "default|paper", "paper is the network of Vazquez et al., on 96 descriptors",
     .type = INGOT_OPTION_CHOICE, .fallback = "default"},
    {"extra", "FILE", "more labels, for training alone; may be given again", .repeats = true,
     .type = INGOT_OPTION_FILE},
    {"test", "FILE", "labels that are only scored; may be given again", .repeats = true,
     .type = INGOT_OPTION_FILE},
    {"classes", "A,B", "the columns that total 1 (default: fcc,bcc,sigma,laves,rest)"},
    {"temperature", "T", "learn this one alone, where the labels have several"},
    {"units", "molar|at|wt", "what the numbers in alloy names mean"},
    INGOT_SHEET_OPTION,
    {"domain", "Al=0-50,Nb=0-30", "where the labels' source can be trusted, in at.%"},
    {"source", "TEXT", "the source and its credit, which every result then names"},
    {"epochs", "N", "passes over the data (default 120, or more for few rows; paper: 10000)",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = 1000000},
    {"layers", "100r-100r", "the hidden layers; r is ReLU, q squareplus, s sigmoid"},
    {"batch", "N", "rows a step, a multiple of 256; each 256 can use a rank (default 1024)",
     .type = INGOT_OPTION_INTEGER, .lowest = INGOT_PHASES_SLICE, .highest = 65536},
    {"rate", "R", "the highest learning rate (default 0.008; paper: 0.02)",
     .type = INGOT_OPTION_NUMBER, .lowest = 1e-9, .highest = 1},
    {"tie-lines", "on|off",
     "also train on mixtures of each equilibrium's phases (default on; off for --recipe paper "
     "and tests)",
     .type = INGOT_OPTION_CHOICE},
    {"split", "random|medoids", "hold out single rows, or whole k-medoids clusters",
     .type = INGOT_OPTION_CHOICE, .fallback = "random"},
    {"folds", "K", "also cross-validate on the training and validation rows",
     .type = INGOT_OPTION_INTEGER, .lowest = 2, .highest = 100},
    {"up-to-order", "N", "train on alloys of up to N elements, and score on the others",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = 40},
    {"leave-out", "ELEMENT", "train without this element, and score on the alloys with it"},
    {"experiments", "FILE", "compare with the observed `phases` of annealed and wrought alloys",
     .type = INGOT_OPTION_FILE},
    {"beside", "FILE", "a solver's results for those alloys; may be given again", .repeats = true,
     .type = INGOT_OPTION_FILE},
    {0}};

static const double seconds_between_checkpoints = 15;

typedef struct {
  MPI_Comm comm;
  const ingot_options *options;
  ingot_training *training;
  ingot_phases_settings settings;
  int64_t fold_count;
  bool uses_ties;
  double limits[INGOT_PHASES_MAX_ELEMENTS][2];
  ingot_phases_outcome outcome;
} job;

static void free_job(job *j) {
  ingot_phases_data_free(&j->outcome.data);
  ingot_phases_model_free(&j->outcome.model);
  ingot_buffer_free(&j->outcome.groups);
  ingot_arena_free(&j->outcome.arena);
}

static ingot_status read_settings(job *j, ingot_error *error) {
  INGOT_RESOLVE(options, j->options, training_options);
  const uint64_t seed = j->training->seed;
  const int recipe = ingot_options_whole(options, "recipe");
  const bool by_medoids = ingot_options_whole(options, "split") == 1;
  const int batch = (int)ingot_options_value_or(options, "batch", 0);
  const int order = (int)ingot_options_value_or(options, "up-to-order", 0);
  j->fold_count = (int64_t)ingot_options_value_or(options, "folds", 0);
  INGOT_REQUIRE(batch % INGOT_PHASES_SLICE == 0, INGOT_BAD_INPUT,
                "--batch must be a multiple of %d", INGOT_PHASES_SLICE);
  /* A mixture of phases may lie among the rows that those tests withhold. */
  j->uses_ties = ingot_options_has(options, "tie-lines")
                     ? ingot_options_is_on(options, "tie-lines")
                     : recipe == INGOT_PHASES_DEFAULT && !by_medoids && !order;
  const char *layers = ingot_options_text(j->options, "layers");
  ingot_network network;
  if (layers) INGOT_TRY_AT(ingot_network_parse(layers, 1, &network, error), "--layers");
  j->settings =
      (ingot_phases_settings){.recipe = recipe,
                              .seed = seed,
                              .hidden = layers,
                              .epochs = (size_t)ingot_options_value_or(options, "epochs", 0),
                              .batch = batch,
                              .rate = ingot_options_value_or(options, "rate", 0)};
  j->outcome.split = (ingot_phases_split){
      .by_medoids = by_medoids, .highest_order = order, .left_out = -1, .seed = seed};
  return INGOT_OK;
}

static ingot_status find_element(const job *j, const char *symbol, int *place, ingot_error *error) {
  const ingot_phases_system *system = &j->outcome.data.labels.system;
  for (*place = 0; *place < system->element_count; ++*place)
    if (system->elements[*place] == ingot_element_find_any_case(symbol)) return INGOT_OK;
  return INGOT_ERROR(INGOT_BAD_INPUT, "'%.40s' is not an element of the data", symbol);
}

static ingot_status read_domain(job *j, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *text = ingot_options_text(j->options, "domain");
  const char **items = NULL;
  const char **sides;
  size_t count = 0;
  size_t side_count;
  for (int e = 0; e < INGOT_PHASES_MAX_ELEMENTS; e++) j->limits[e][1] = 1;
  if (text) INGOT_TRY(ingot_text_split(text, ',', &scratch, &items, &count, error));
  for (size_t i = 0; i < count; i++) {
    double lowest, highest;
    int place;
    INGOT_TRY(ingot_text_split(items[i], '=', &scratch, &sides, &side_count, error));
    INGOT_REQUIRE(side_count == 2 && ingot_range_read(sides[1], &lowest, &highest) && lowest >= 0 &&
                      lowest < highest && highest <= 100,
                  INGOT_BAD_INPUT, "'%.80s' is not a range in at.%% such as Al=0-50", items[i]);
    INGOT_TRY(find_element(j, sides[0], &place, error));
    j->limits[place][0] = lowest / 100;
    j->limits[place][1] = highest / 100;
  }
  return INGOT_OK;
}

static ingot_status divide(job *j, ingot_error *error) {
  ingot_phases_outcome *o = &j->outcome;
  const char *symbol = ingot_options_text(j->options, "leave-out");
  if (symbol) INGOT_TRY_AT(find_element(j, symbol, &o->split.left_out, error), "--leave-out");
  INGOT_TRY_AT(read_domain(j, error), "--domain");
  INGOT_ALLOCATE(&o->arena, o->parts, o->data.labels.fractions.rows);
  return ingot_phases_divide(&o->data, &o->split, o->parts, error);
}

static const char *source_of(const job *j) {
  const char *source = ingot_options_text(j->options, "source");
  if (!source) source = ingot_notes_get(&j->outcome.data.notes, "database");
  return source ? source : j->outcome.data.tables[0].name;
}

static ingot_status depend_on_labels(const job *j, ingot_error *error) {
  const ingot_phases_labels *labels = &j->outcome.data.labels;
  const size_t rows = labels->fractions.rows;
  const struct {
    const void *bytes;
    size_t size;
  } pieces[] = {{labels->fractions.values, rows * labels->fractions.columns * sizeof(double)},
                {labels->targets.values, rows * labels->targets.columns * sizeof(double)},
                {labels->kelvin, rows * sizeof(double)},
                {labels->system.elements, sizeof labels->system.elements},
                {j->outcome.parts, rows * sizeof *j->outcome.parts},
                {ingot_buffer_text(&labels->ties.fractions), labels->ties.fractions.size},
                {source_of(j), strlen(source_of(j))}};
  for (size_t i = 0; i < INGOT_COUNT(pieces); i++)
    INGOT_TRY(ingot_training_depend(j->training, pieces[i].bytes, pieces[i].size, error));
  return INGOT_OK;
}

static ingot_status save(const job *j, const ingot_phases_fit *fit, ingot_record record,
                         ingot_error *error) {
  INGOT_BUFFER(bytes);
  INGOT_TRY(ingot_phases_fit_save(fit, &bytes, error));
  return ingot_store_write(&j->training->store, record, &bytes, false, error);
}

static ingot_status restore(const job *j, ingot_phases_fit *fit, ingot_record record,
                            ingot_error *error) {
  INGOT_BUFFER(bytes);
  INGOT_TRY(
      INGOT_ON_MASTER(j->comm, ingot_store_read(&j->training->store, record, true, &bytes, error)));
  INGOT_TRY(ingot_broadcast(j->comm, &bytes, error));
  return bytes.size ? ingot_phases_fit_restore(fit, bytes.data, bytes.size, error) : INGOT_OK;
}

static ingot_status run_epochs(const job *j, ingot_phases_fit *fit, size_t epochs,
                               ingot_record record, ingot_progress *progress, ingot_error *error) {
  double saved = ingot_seconds();
  while (ingot_phases_fit_epochs_done(fit) < epochs) {
    ingot_status status = ingot_phases_fit_epoch(j->comm, fit, error);
    const size_t done = ingot_phases_fit_epochs_done(fit);
    if (status == INGOT_OK) status = ingot_stop_check(j->training->monitor, error);
    status = ingot_agree(j->comm, status, error);
    if (status != INGOT_OK && status != INGOT_STOPPED) return status;
    ingot_progress_update(progress, (double)done);
    const bool due = status == INGOT_STOPPED || done == epochs ||
                     ingot_seconds() - saved > seconds_between_checkpoints;
    INGOT_TRY(INGOT_ON_MASTER(j->comm, due ? save(j, fit, record, error) : INGOT_OK));
    if (due) saved = ingot_seconds();
    INGOT_TRY(status);
  }
  return INGOT_OK;
}

static ingot_status select_rows(const job *j, const ingot_phases_part *parts,
                                ingot_phases_part part, ingot_arena *arena, ingot_subset *subset,
                                ingot_error *error) {
  const size_t rows = j->outcome.data.labels.fractions.rows;
  size_t *indices;
  size_t count = 0;
  INGOT_ALLOCATE(arena, indices, rows);
  for (size_t row = 0; row < rows; row++)
    if (parts[row] == part) indices[count++] = row;
  *subset = (ingot_subset){.count = count, .indices = indices};
  return INGOT_OK;
}

static ingot_status create_fit(const job *j, const ingot_phases_part *parts, ingot_arena *arena,
                               ingot_phases_model *model, ingot_phases_fit **fit,
                               ingot_error *error) {
  ingot_subset training, validation;
  INGOT_TRY(select_rows(j, parts, INGOT_PHASES_TRAINING, arena, &training, error));
  INGOT_TRY(select_rows(j, parts, INGOT_PHASES_VALIDATION, arena, &validation, error));
  return ingot_phases_fit_create(&j->settings, &j->outcome.data.labels, training, validation, arena,
                                 model, fit, error);
}

/* Fit 0 is the model itself; the folds follow. */
static ingot_status run_fit(job *j, int number, const ingot_phases_part *parts,
                            ingot_phases_model *model, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_record record = {.kind = INGOT_PART_CHECKPOINT, .index = (uint64_t)number};
  ingot_phases_fit *fit = NULL;
  INGOT_TRY(ingot_agree(j->comm, create_fit(j, parts, &scratch, model, &fit, error), error));

  INGOT_TRY(restore(j, fit, record, error));
  char label[32] = "training";
  if (number) snprintf(label, sizeof label, "fold %d", number);
  ingot_progress progress =
      ingot_progress_begin(ingot_training_log(j->training), label, "epochs",
                           (double)ingot_phases_fit_epochs_done(fit), (double)model->curve.rows);
  const ingot_status status = run_epochs(j, fit, model->curve.rows, record, &progress, error);
  ingot_progress_end(&progress, (double)ingot_phases_fit_epochs_done(fit));
  if (status == INGOT_OK) ingot_phases_fit_finish(fit);
  return status;
}

/* Trains without one fold of `pool`, and predicts that. */
static ingot_status run_fold(job *j, ingot_subset pool, ingot_folds folds, int fold,
                             double *predicted, ingot_error *error) {
  const ingot_matrix fractions = j->outcome.data.labels.fractions;
  const size_t width = (size_t)j->outcome.model.system.output_count;
  INGOT_SCRATCH(scratch);
  INGOT_PHASES_MODEL(model);
  ingot_phases_part *parts;
  double *all;
  INGOT_ALLOCATE(&scratch, parts, fractions.rows);
  INGOT_ALLOCATE(&scratch, all, fractions.rows * width);
  memcpy(parts, j->outcome.parts, fractions.rows * sizeof *parts);
  for (size_t i = 0; i < pool.count; i++)
    if (folds.of[i] == fold) parts[pool.indices[i]] = INGOT_PHASES_TEST;
  INGOT_TRY(run_fit(j, fold + 1, parts, &model, error));
  INGOT_TRY(ingot_phases_from_fractions(&model, ingot_simd_best(), fractions,
                                        j->outcome.data.labels.kelvin, all, error));
  ingot_phases_group group = {.predicted = predicted};
  size_t *rows;
  INGOT_ALLOCATE(&j->outcome.arena, rows, pool.count / (size_t)folds.count + 1);
  for (size_t i = 0; i < pool.count; i++) {
    if (folds.of[i] != fold) continue;
    const size_t row = rows[group.rows.count++] = pool.indices[i];
    memcpy(predicted + row * width, all + row * width, width * sizeof *all);
  }
  group.rows.indices = rows;
  INGOT_TRY(ingot_arena_print(&j->outcome.arena, &group.name, error, "  fold %d", fold + 1));
  return ingot_buffer_append(&j->outcome.groups, &group, sizeof group, error);
}

static ingot_status cross_validate(job *j, ingot_error *error) {
  ingot_phases_outcome *o = &j->outcome;
  const size_t rows = o->data.labels.fractions.rows;
  size_t *indices;
  size_t count = 0;
  double *predicted;
  INGOT_ALLOCATE(&o->arena, indices, rows);
  INGOT_ALLOCATE(&o->arena, predicted, rows * o->model.system.output_count);
  for (const ingot_phases_table *t = o->data.tables; t < o->data.tables + o->data.table_count; t++)
    for (size_t row = t->first; t->role == INGOT_PHASES_DATA && row < t->first + t->count; row++)
      if (o->parts[row] <= INGOT_PHASES_VALIDATION) indices[count++] = row;
  const ingot_phases_group group = {.name = "cross-validation",
                                    .rows = {.count = count, .indices = indices},
                                    .predicted = predicted,
                                    .held_out = true};
  ingot_random random = ingot_random_stream(j->settings.seed, UINT64_MAX);
  ingot_folds folds;
  INGOT_TRY(ingot_buffer_append(&o->groups, &group, sizeof group, error));
  INGOT_TRY(ingot_folds_deal(count, NULL, (int)j->fold_count, &random, &o->arena, &folds, error));
  for (int fold = 0; fold < folds.count; fold++)
    INGOT_TRY(run_fold(j, group.rows, folds, fold, predicted, error));
  return INGOT_OK;
}

static ingot_status deliver(job *j, ingot_error *error) {
  ingot_phases_outcome *o = &j->outcome;
  ingot_training *training = j->training;
  ingot_notes *notes = &o->model.notes;
  INGOT_TRY(ingot_notes_merge(notes, &o->data.notes, error));
  INGOT_TRY(ingot_notes_set(notes, "command", error, "%s", training->command));
  INGOT_TRY(ingot_notes_set(notes, "source", error, "%s", source_of(j)));
  INGOT_TRY(ingot_notes_set(notes, "test_rmse", error, "%.2g", ingot_phases_test_error(o)));
  INGOT_TRY(ingot_phases_report_scores(o, &training->scores, error));
  if (o->experiments) INGOT_TRY(ingot_phases_report_experiments(o, &training->scores, error));
  INGOT_TRY(ingot_phases_list_held_out(o, training, error));
  INGOT_TRY(ingot_phases_draw_training(o, &training->figure, error));
  return ingot_training_finish(training, &o->model, error);
}

/* The ranges span all rows that were split, or an extreme alloy's luck in the split would move
 * them. */
static void set_ranges(job *j) {
  const ingot_matrix fractions = j->outcome.data.labels.fractions;
  for (size_t e = 0; e < fractions.columns; e++) {
    double lowest = 1;
    double highest = 0;
    for (size_t row = 0; row < fractions.rows; row++) {
      if (j->outcome.parts[row] > INGOT_PHASES_TEST) continue;
      lowest = fmin(lowest, ingot_matrix_row(fractions, row)[e]);
      highest = fmax(highest, ingot_matrix_row(fractions, row)[e]);
    }
    j->outcome.model.ranges[e][0] = fmax(lowest, j->limits[e][0]);
    j->outcome.model.ranges[e][1] = fmin(highest, j->limits[e][1]);
  }
}

static ingot_status train(ingot_training *training, ingot_error *error) {
  MPI_Comm comm = training->comm;
  INGOT_SCOPED(free_job) job j = {.comm = comm, .options = training->options, .training = training};
  INGOT_TRY(read_settings(&j, error));
  INGOT_TRY(ingot_phases_data_read(comm, j.options, j.uses_ties, &j.outcome.data, error));
  ingot_training_pass_on(training, &j.outcome.data.remarks);
  INGOT_REQUIRE(j.settings.recipe != INGOT_PHASES_PAPER ||
                    !ingot_phases_reads_temperature(&j.outcome.data.labels.system),
                INGOT_BAD_INPUT,
                "--recipe paper is for one temperature; choose it with --temperature");
  INGOT_TRY(ingot_phases_experiments_read(comm, j.options, &j.outcome, error));
  INGOT_TRY(ingot_agree(comm, divide(&j, error), error));
  INGOT_TRY(ingot_agree(comm, depend_on_labels(&j, error), error));
  INGOT_TRY(ingot_training_begin(training, error));
  if (training->finished) return INGOT_OK;
  INGOT_TRY(run_fit(&j, 0, j.outcome.parts, &j.outcome.model, error));
  set_ranges(&j);
  INGOT_TRY(INGOT_ON_MASTER(comm, ingot_phases_add_groups(&j.outcome, error)));
  if (j.fold_count) INGOT_TRY(cross_validate(&j, error));
  return INGOT_ON_MASTER(comm, deliver(&j, error));
}

const ingot_trainer ingot_phases_trainer = {.summary = "from calculated phase fractions",
                                            .options = training_options,
                                            .format = &ingot_phases_format,
                                            .train = train};
