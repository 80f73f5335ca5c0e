/* The recipes `paper` and `select`: a network for each configuration and fold.
 *
 * Selection is nested. A network is also fitted without each pair of folds a and b; its errors on b
 * help to choose the configurations that predict a, and the other way round. So no fold has a say
 * in the choice that is scored on it. */
#include "methods/hardness/model/configurations.h"
#include "methods/hardness/model/recipes.h"
#include "supervised/jobs.h"

#include <stdlib.h>

enum {
  MOST_CONFIGURATIONS = INGOT_HARDNESS_ARCHITECTURES * INGOT_HARDNESS_DESCRIPTOR_SETS,
  STEPS = 2000
};
static const float rate = .02f;

typedef struct {
  const ingot_hardness_study *study;
  size_t count, fold_count;
  bool nested;
  ingot_hardness_configuration list[MOST_CONFIGURATIONS];
  ingot_member *members; /* [configuration][fold] */

  /* The jobs' results, in one block. */
  double *errors; /* [configuration][a][b]: absolute errors summed over b, fitted without a and b */
  float *parameters;
  size_t result_size;
} selection;

static double *errors_of(const selection *s, size_t configuration, size_t a, size_t b) {
  return &s->errors[(configuration * s->fold_count + a) * s->fold_count + b];
}

/* A network's shape and columns, and its training data. */
static ingot_status set_up(const selection *s, size_t configuration, int a, int b,
                           ingot_arena *arena, size_t *columns, ingot_member *member,
                           ingot_matrix *inputs, ingot_matrix *hv, ingot_error *error) {
  const ingot_hardness_study *study = s->study;
  const int *fold_of = study->validation->folds.of;
  size_t *rows;
  size_t count = 0;
  ingot_matrix all;
  INGOT_ALLOCATE(arena, rows, study->inputs.rows);
  for (size_t i = 0; i < study->inputs.rows; i++)
    if (fold_of[i] != a && fold_of[i] != b) rows[count++] = i;
  INGOT_TRY(ingot_hardness_measured(study, (ingot_subset){.count = count, .indices = rows}, arena,
                                    hv, error));
  INGOT_TRY(ingot_matrix_select(study->inputs, (ingot_subset){.count = count, .indices = rows},
                                (ingot_subset){.count = study->inputs.columns}, arena, &all,
                                error));
  const size_t width = ingot_hardness_configuration_columns(
      s->list[configuration], &study->model->inputs, all, hv->values, columns);
  member->columns = columns;
  INGOT_TRY(ingot_network_parse(ingot_hardness_configuration_layers(s->list[configuration]),
                                (int)width, &member->network, error));
  return ingot_matrix_select(all, (ingot_subset){.count = count},
                             (ingot_subset){.count = width, .indices = columns}, arena, inputs,
                             error);
}

static ingot_status lay_out(selection *s, ingot_arena *arena, ingot_error *error) {
  const size_t member_count = s->count * s->fold_count;
  size_t parameter_count = 0;
  size_t *columns;
  INGOT_ALLOCATE(arena, s->members, member_count);
  INGOT_ALLOCATE(arena, columns, member_count * INGOT_HARDNESS_LARGEST_SET);
  for (size_t m = 0; m < member_count; m++) {
    INGOT_SCRATCH(scratch);
    const int fold = (int)(m % s->fold_count);
    ingot_matrix inputs, hv;
    INGOT_TRY(set_up(s, m / s->fold_count, fold, fold, &scratch,
                     columns + m * INGOT_HARDNESS_LARGEST_SET, &s->members[m], &inputs, &hv,
                     error));
    parameter_count += ingot_network_parameter_count(&s->members[m].network);
  }
  const size_t miss_count = member_count * s->fold_count;
  INGOT_ALLOCATE(arena, s->errors, miss_count + parameter_count / 2 + 1);
  s->result_size = miss_count * sizeof *s->errors + parameter_count * sizeof *s->parameters;
  float *next = s->parameters = (float *)(s->errors + miss_count);
  for (size_t m = 0; m < member_count; m++) {
    s->members[m].network.parameters = next;
    next += ingot_network_parameter_count(&s->members[m].network);
  }
  return INGOT_OK;
}

static size_t jobs_a_configuration(const selection *s) {
  return s->nested ? s->fold_count * (s->fold_count + 1) / 2 : s->fold_count;
}

static ingot_status fit_one(void *context, size_t job, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const selection *s = context;
  const ingot_hardness_study *study = s->study;
  const size_t configuration = job / jobs_a_configuration(s);
  size_t a = job % jobs_a_configuration(s);
  size_t gap = 0;
  size_t columns[INGOT_HARDNESS_LARGEST_SET];
  while (a >= s->fold_count - gap) a -= s->fold_count - gap++;
  const size_t b = a + gap;

  ingot_member member;
  ingot_network *network = &member.network;
  ingot_matrix inputs, hv;
  double *predicted;
  INGOT_TRY(
      set_up(s, configuration, (int)a, (int)b, &scratch, columns, &member, &inputs, &hv, error));
  network->parameters = s->members[configuration * s->fold_count + a].network.parameters;
  if (a != b) INGOT_ALLOCATE(&scratch, network->parameters, ingot_network_parameter_count(network));
  const ingot_fit_schedule schedule = {.loss = ingot_absolute_loss,
                                       .steps = ingot_hardness_effort(study, STEPS),
                                       .batch_tiles = 16,
                                       .rate = rate};
  ingot_random random = ingot_random_stream(study->settings->seed, job);
  INGOT_TRY(ingot_hardness_fit_network(network, inputs, INGOT_MIN_MAX, hv.values, &schedule,
                                       &random, error));

  INGOT_ALLOCATE(&scratch, predicted, study->inputs.rows);
  INGOT_TRY(ingot_hardness_from_inputs((ingot_ensemble){.count = 1, .members = &member},
                                       study->inputs, predicted, NULL, error));
  for (size_t i = 0; i < study->inputs.rows; i++) {
    const size_t fold = (size_t)study->validation->folds.of[i];
    if (fold == a || fold == b)
      *errors_of(s, configuration, a + b - fold, fold) += fabs(predicted[i] - study->hv[i]);
  }
  return INGOT_OK;
}

typedef struct {
  size_t configuration;
  double errors;
} standing;

static int best_first(const void *a, const void *b) {
  const standing *left = a;
  const standing *right = b;
  if (left->errors != right->errors) return left->errors < right->errors ? -1 : 1;
  return left->configuration < right->configuration ? -1 : 1;
}

/* By the errors of networks that never saw fold `unseen`; if that is the count of folds, by plain
 * cross-validation. Without selection the order stays. */
static void rank(const selection *s, size_t unseen, standing *standings) {
  for (size_t c = 0; c < s->count; c++) {
    standings[c] = (standing){.configuration = c};
    for (size_t fold = 0; s->nested && fold < s->fold_count; fold++)
      if (fold != unseen)
        standings[c].errors += *errors_of(s, c, unseen < s->fold_count ? unseen : fold, fold);
  }
  qsort(standings, s->count, sizeof *standings, best_first);
}

static ingot_status predict_fold(const selection *s, size_t fold, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_hardness_study *study = s->study;
  standing standings[MOST_CONFIGURATIONS];
  ingot_member members[INGOT_HARDNESS_PUBLISHED_CONFIGURATIONS];
  double *predicted;
  rank(s, fold, standings);
  for (size_t m = 0; m < INGOT_COUNT(members); m++)
    members[m] = s->members[standings[m].configuration * s->fold_count + fold];
  INGOT_ALLOCATE(&scratch, predicted, study->inputs.rows);
  INGOT_TRY(ingot_hardness_from_inputs(
      (ingot_ensemble){.count = INGOT_COUNT(members), .members = members}, study->inputs, predicted,
      NULL, error));
  for (size_t i = 0; i < study->inputs.rows; i++)
    if (study->validation->folds.of[i] == (int)fold)
      study->validation->held_out.values[i] = predicted[i];
  return INGOT_OK;
}

static ingot_status keep_best(const selection *s, ingot_error *error) {
  ingot_hardness_model *model = s->study->model;
  ingot_hardness_validation *validation = s->study->validation;
  standing standings[MOST_CONFIGURATIONS];
  for (size_t fold = 0; fold < s->fold_count; fold++) INGOT_TRY(predict_fold(s, fold, error));
  rank(s, s->fold_count, standings);
  model->ensemble.count = INGOT_HARDNESS_PUBLISHED_CONFIGURATIONS * s->fold_count;
  INGOT_ALLOCATE(&model->arena, model->ensemble.members, model->ensemble.count);
  for (size_t c = 0; c < INGOT_HARDNESS_PUBLISHED_CONFIGURATIONS; c++)
    for (size_t fold = 0; fold < s->fold_count; fold++)
      model->ensemble.members[c * s->fold_count + fold] =
          s->members[standings[c].configuration * s->fold_count + fold];

  validation->trial_count = s->nested ? s->count : 0;
  INGOT_ALLOCATE(&model->arena, validation->trials, validation->trial_count);
  for (size_t i = 0; i < validation->trial_count; i++) {
    const ingot_hardness_configuration configuration = s->list[standings[i].configuration];
    validation->trials[i] =
        (ingot_hardness_trial){.layers = ingot_hardness_configuration_layers(configuration),
                               .descriptors = ingot_hardness_configuration_set_name(configuration),
                               .mae = standings[i].errors / (double)s->study->inputs.rows,
                               .kept = i < INGOT_HARDNESS_PUBLISHED_CONFIGURATIONS};
  }
  return INGOT_OK;
}

ingot_status ingot_hardness_fit_configurations(const ingot_hardness_study *study,
                                               ingot_error *error) {
  selection s = {.study = study,
                 .fold_count = (size_t)study->validation->folds.count,
                 .nested = study->settings->recipe == INGOT_HARDNESS_RECIPE_SELECT};
  s.count = s.nested ? ingot_hardness_configurations_all(s.list)
                     : ingot_hardness_configurations_published(s.list);
  INGOT_TRY(ingot_agree(study->training->comm, lay_out(&s, &study->model->arena, error), error));
  const ingot_jobs jobs = {.count = s.count * jobs_a_configuration(&s),
                           .run = fit_one,
                           .context = &s,
                           .results = s.errors,
                           .result_size = s.result_size,
                           .label = "training",
                           .unit = "networks"};
  INGOT_TRY(ingot_jobs_run(study->training, &jobs, error));
  return ingot_agree(study->training->comm, keep_best(&s, error), error);
}
