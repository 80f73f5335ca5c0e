#include "workflows/analysis/shap.h"

#include "base/sort.h"
#include "supervised/jobs.h"
#include "workflows/analysis/columns.h"

#include <math.h>
#include <string.h>

enum { MOST_ENUMERATED = 8, ALLOYS_A_JOB = 16, MOST_CONDITIONS = 16, MOST_VALUES = 200000000 };
enum { USUAL_TOP = 15, MOST_TOP = 100 };

typedef struct {
  ingot_analysis_shap shap;
  ingot_analysis_draw background;
  ingot_shapley game;
  uint64_t seed;
} task;

static void free_task(task *t) {
  ingot_analysis_explained_free(&t->shap.model);
  ingot_analysis_draw_free(&t->shap.draw);
  ingot_analysis_draw_free(&t->background);
}

static ingot_status choose_outputs(ingot_analysis *analysis, ingot_analysis_shap *shap,
                                   ingot_error *error) {
  const ingot_analysis_explained *model = &shap->model;
  ingot_analysis_variables shown;
  INGOT_TRY(ingot_analysis_variables_shown(analysis, &shap->draw, &shown, error));
  for (const ingot_analysis_variable *v = shown.list; v < shown.list + shown.count; v++) {
    size_t k = 0;
    while (k < model->names.output_count && strcmp(model->names.outputs[k], v->name) != 0) k++;
    INGOT_REQUIRE(k < model->names.output_count, INGOT_BAD_INPUT,
                  "%s is not an output of the model", v->name);
    shap->titles[shap->shown_count] = v->title;
    shap->shown[shap->shown_count++] = k;
  }
  return INGOT_OK;
}

static ingot_status draw_background(ingot_analysis *analysis, task *t, ingot_error *error) {
  const char *conditions[MOST_CONDITIONS];
  const size_t count = ingot_options_count(analysis->options, "background");
  const size_t rows = ingot_options_whole(analysis->options, "background-count");
  INGOT_REQUIRE(count <= MOST_CONDITIONS, INGOT_BAD_INPUT, "too many of --background");
  for (size_t n = 0; n < count; n++)
    conditions[n] = ingot_options_nth(analysis->options, "background", n);
  const ingot_analysis_draw_request request = {.count = rows,
                                               .conditions = conditions,
                                               .condition_count = count,
                                               .stream = 1,
                                               .ignores_where = count > 0};
  INGOT_TRY(ingot_analysis_draw_rows(analysis, request, &t->background, error));
  INGOT_REQUIRE(t->background.eligible, INGOT_BAD_INPUT, "no row meets --background");
  INGOT_BUFFER(text);
  for (size_t n = 0; n < count; n++)
    INGOT_TRY(ingot_buffer_print(&text, error, " %s %s", n ? "and" : "with", conditions[n]));
  INGOT_TRY(ingot_figure_remark(&analysis->figure, error, "The background is %zu alloys%s",
                                t->background.rows.row_count, ingot_buffer_text(&text)));
  return ingot_analysis_explained_features(&t->shap.model, &t->background, &t->game.background,
                                           error);
}

/* On a copy, which the model may overwrite. */
static ingot_status predict(const ingot_analysis_explained *model, ingot_matrix features,
                            ingot_arena *arena, double **outputs, ingot_error *error) {
  ingot_matrix copy;
  INGOT_TRY(ingot_matrix_copy(features, arena, &copy, error));
  INGOT_ALLOCATE(arena, *outputs, features.rows * model->names.output_count);
  return model->explanation->predict(model->handle.model, copy, *outputs, error);
}

static ingot_status prepare(ingot_analysis *analysis, task *t, ingot_error *error) {
  ingot_analysis_shap *shap = &t->shap;
  const ingot_analysis_explained *model = &shap->model;
  ingot_arena *arena = &shap->draw.arena;
  const size_t top = (size_t)ingot_options_value_or(analysis->options, "top", USUAL_TOP);
  const int permutations = ingot_options_whole(analysis->options, "permutations");
  INGOT_REQUIRE(top <= MOST_TOP, INGOT_BAD_INPUT, "--top: shap draws at most %d features",
                MOST_TOP);
  INGOT_TRY(ingot_analysis_explained_load(analysis, &shap->model, error));
  INGOT_TRY(ingot_analysis_draw_main(analysis, model->names.usual_count, 1, &shap->draw, error));
  INGOT_TRY(choose_outputs(analysis, shap, error));
  shap->top = top < model->names.feature_count ? top : model->names.feature_count;
  t->seed = ingot_analysis_seed(analysis);
  t->game = (ingot_shapley){.predict = model->explanation->predict,
                            .model = model->handle.model,
                            .output_count = model->names.output_count,
                            .background = {0},
                            .most_enumerated = MOST_ENUMERATED,
                            .permutation_count = (size_t)permutations};
  INGOT_TRY(draw_background(analysis, t, error));
  const size_t each = model->names.feature_count * model->names.output_count;
  INGOT_REQUIRE(shap->draw.rows.row_count * each <= MOST_VALUES, INGOT_BAD_INPUT,
                "with this model --count can be at most %zu", MOST_VALUES / each);
  INGOT_ALLOCATE(arena, shap->values, shap->draw.rows.row_count * each);
  INGOT_TRY(ingot_analysis_explained_features(model, &shap->draw, &shap->features, error));
  INGOT_TRY(predict(model, shap->features, arena, &shap->predictions, error));
  double *outputs;
  INGOT_TRY(predict(model, t->game.background, arena, &outputs, error));
  for (size_t i = 0; i < t->game.background.rows * model->names.output_count; i++)
    shap->bases[i % model->names.output_count] += outputs[i] / (double)t->game.background.rows;
  return model->names.remark
             ? ingot_figure_remark(&analysis->figure, error, "%s", model->names.remark)
             : INGOT_OK;
}

static ingot_status explain(void *context, size_t job, ingot_error *error) {
  const task *t = context;
  const ingot_analysis_shap *shap = &t->shap;
  const size_t each = shap->model.names.feature_count * shap->model.names.output_count;
  for (size_t i = job * ALLOYS_A_JOB; i < (job + 1) * ALLOYS_A_JOB && i < shap->features.rows;
       i++) {
    ingot_random random = ingot_random_stream(t->seed, 2 + i);
    INGOT_TRY(ingot_shapley_values(&t->game, ingot_matrix_row(shap->features, i), &random,
                                   shap->values + i * each, error));
  }
  return INGOT_OK;
}

static ingot_status summarise(ingot_analysis_shap *shap, ingot_table *summary, ingot_error *error) {
  const ingot_analysis_explained *model = &shap->model;
  const size_t features = model->names.feature_count;
  const size_t alloys = shap->features.rows;
  ingot_arena *arena = &shap->draw.arena;
  const char **names;
  double *column;
  size_t *order;
  INGOT_ALLOCATE(arena, shap->sizes, (shap->shown_count + 1) * features);
  INGOT_ALLOCATE(arena, names, shap->top);
  INGOT_ALLOCATE(arena, column, shap->top);
  double *totals = shap->sizes + shap->shown_count * features;
  for (size_t s = 0; s < shap->shown_count; s++)
    for (size_t j = 0; j < features; j++) {
      double *size = &shap->sizes[s * features + j];
      for (size_t i = 0; i < alloys; i++)
        *size += fabs(ingot_analysis_shap_value(shap, i, j, shap->shown[s])) / (double)alloys;
      totals[j] += *size;
    }
  INGOT_TRY(ingot_sort_places(features, totals, arena, &order, error));
  for (size_t j = 0; j < shap->top; j++) names[j] = model->names.features[order[j]];
  INGOT_TRY(ingot_analysis_put_texts(summary, "mean |SHAP| of", shap->top, names, error));
  for (size_t s = 0; s < shap->shown_count; s++) {
    for (size_t j = 0; j < shap->top; j++) column[j] = shap->sizes[s * features + order[j]];
    INGOT_TRY(ingot_analysis_put_numbers(summary, model->names.outputs[shap->shown[s]],
                                         model->names.unit, shap->top, column, error));
  }
  return INGOT_OK;
}

/* A row for each output of each alloy. */
static ingot_status tabulate(const ingot_analysis_shap *shap, ingot_table *table,
                             ingot_error *error) {
  const ingot_analysis_explained *model = &shap->model;
  INGOT_TABLE(alloys);
  INGOT_TRY(ingot_analysis_put_alloys(&alloys, &shap->draw, error));
  INGOT_TRY(ingot_table_add_columns(table, &alloys, error));
  for (size_t row = 0; row < alloys.row_count * shap->shown_count; row++)
    INGOT_TRY(ingot_table_append_row(table, &alloys, row / shap->shown_count, error));
  const size_t first = table->column_count;
  INGOT_TRY(ingot_table_add_column(table, (ingot_column){"output", INGOT_TEXT}, error));
  for (size_t j = 0; j < model->names.feature_count + 2; j++) {
    char name[96];
    snprintf(name, sizeof name, "%s%s",
             j == 0   ? "prediction"
             : j == 1 ? "base"
                      : "shap_",
             j < 2 ? "" : model->names.features[j - 2]);
    INGOT_TRY(ingot_table_add_column(table, (ingot_column){name, INGOT_NUMBER, model->names.unit},
                                     error));
  }
  for (size_t row = 0; row < table->row_count; row++) {
    const size_t i = row / shap->shown_count;
    const size_t k = shap->shown[row % shap->shown_count];
    INGOT_TRY(ingot_table_set_text(table, first, row, model->names.outputs[k], error));
    ingot_table_numbers(table, first + 1)[row] =
        shap->predictions[i * model->names.output_count + k];
    ingot_table_numbers(table, first + 2)[row] = shap->bases[k];
    for (size_t j = 0; j < model->names.feature_count; j++)
      ingot_table_numbers(table, first + 3 + j)[row] = ingot_analysis_shap_value(shap, i, j, k);
  }
  return INGOT_OK;
}

ingot_status ingot_analysis_run_shap(ingot_analysis *analysis, ingot_error *error) {
  INGOT_SCOPED(free_task) task t = {0};
  ingot_analysis_shap *shap = &t.shap;
  INGOT_TRY(ingot_agree(analysis->comm, prepare(analysis, &t, error), error));
  const size_t alloys = shap->features.rows;
  const size_t each = shap->model.names.feature_count * shap->model.names.output_count;
  const ingot_jobs jobs = {.count = (alloys + ALLOYS_A_JOB - 1) / ALLOYS_A_JOB,
                           .run = explain,
                           .context = &t,
                           .results = shap->values,
                           .result_size = alloys * each * sizeof(double),
                           .label = "SHAP",
                           .unit = "batches"};
  const ingot_monitor monitor = {.log = analysis->log};
  ingot_training runner = {.comm = analysis->comm, .monitor = &monitor};
  INGOT_TRY(ingot_jobs_run(&runner, &jobs, error));
  if (ingot_rank(analysis->comm) != 0) return INGOT_OK;
  INGOT_TRY(summarise(shap, &analysis->summary, error));
  INGOT_TRY(tabulate(shap, &analysis->table, error));
  return ingot_analysis_shap_draw(shap, &analysis->figure, error);
}
