/* ingot train hardness */
#include "base/parallel.h"

#include "learn/scores.h"
#include "methods/hardness/training/parts.h"

#include <math.h>
#include <string.h>

static const ingot_option training_options[] = {
    {"recipe", "default|paper|select",
     "paper is the ensemble of Beniwal et al.; select repeats their search",
     .type = INGOT_OPTION_CHOICE, .fallback = "default"},
    {"hardness", "COLUMN", "the column of Vickers hardness (default: HV, or one that says so)",
     .repeats = true},
    {"hardness-unit", "hv|gpa|mpa", "where the table does not say GPa or MPa"},
    {"yield-data", "FILE", "a table of yield strengths to learn from as well; may be given again",
     .repeats = true, .type = INGOT_OPTION_FILE},
    {"folds", "system|random", "keep each set of elements in one fold (the default recipe's way)",
     .type = INGOT_OPTION_CHOICE},
    {"effort", "FACTOR", "multiplies the steps of training", .type = INGOT_OPTION_NUMBER,
     .fallback = "1", .lowest = 0.001, .highest = 10},
    {"scope", "TEXT", "what the data are, for results to say: 'as-cast alloys'"},
    {"test", "FILE", "a table to score the finished model on; may be given again", .repeats = true,
     .type = INGOT_OPTION_FILE},
    {"group", "COLUMN", "splits the test scores (default: processing, route or series)"},
    {0}};

static const char *const recipes[] = {[INGOT_HARDNESS_RECIPE_DEFAULT] = "default",
                                      [INGOT_HARDNESS_RECIPE_PAPER] = "paper",
                                      [INGOT_HARDNESS_RECIPE_SELECT] = "select"};

static ingot_status read_settings(const ingot_training *training, ingot_hardness_settings *settings,
                                  ingot_error *error) {
  INGOT_RESOLVE(options, training->options, training_options);
  *settings =
      ingot_hardness_recipe_settings((ingot_hardness_recipe)ingot_options_whole(options, "recipe"));
  if (ingot_options_has(options, "folds"))
    settings->by_system = ingot_options_whole(options, "folds") == 0;
  settings->seed = training->seed;
  settings->effort = ingot_options_value(options, "effort");
  return INGOT_OK;
}

/* The same elements, each within half an at.%. */
static bool is_same_alloy(const ingot_composition *a, const ingot_composition *b) {
  if (a->element_count != b->element_count) return false;
  for (int e = 0; e < a->element_count; e++) {
    const double other = ingot_composition_fraction(b, a->elements[e]);
    if (other == 0 || fabs(a->fractions[e] - other) > .005) return false;
  }
  return true;
}

/* The last group takes all further labels. */
static size_t find_group(ingot_hardness_outcome *outcome, const char *name) {
  size_t g = 0;
  while (g < outcome->group_count && strcmp(outcome->groups[g].name, name) != 0) g++;
  if (g == INGOT_HARDNESS_MOST_GROUPS) {
    outcome->groups[g - 1].name = "all others";
    return g - 1;
  }
  if (g == outcome->group_count) outcome->groups[outcome->group_count++].name = name;
  return g;
}

static ingot_status run_tests(ingot_hardness_outcome *outcome, ingot_error *error) {
  ingot_labelled *test = &outcome->test;
  const size_t count = test->alloys.count;
  ingot_matrix inputs;
  size_t *lists;
  INGOT_TRY(ingot_features_matrix(&outcome->model.inputs, &test->alloys, 0, &test->arena, &inputs,
                                  error));
  INGOT_TRY(ingot_predictions_create(&test->arena, count, &outcome->tested, error));
  const ingot_route *routes;
  INGOT_TRY(ingot_specimens_list_routes(test, &test->arena, &routes, error));
  INGOT_TRY(ingot_hardness_predict_routes(&outcome->model, &test->alloys, routes, inputs,
                                          outcome->tested, error));
  INGOT_ALLOCATE(&test->arena, outcome->trained, count);
  INGOT_ALLOCATE(&test->arena, lists, 2 * INGOT_HARDNESS_MOST_GROUPS * count);
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < outcome->data.alloys.count && outcome->trained[i] == 0; j++)
      outcome->trained[i] = is_same_alloy(&test->compositions[i], &outcome->data.compositions[j]);
    const char **label = &test->texts[INGOT_HARDNESS_GROUP][i];
    if (!**label) *label = test->files[i];
    const size_t g = find_group(outcome, *label);
    size_t *rows = lists + 2 * g * count;
    size_t *unseen = rows + count;
    ingot_hardness_group *group = &outcome->groups[g];
    group->rows.indices = rows;
    group->unseen.indices = unseen;
    rows[group->rows.count++] = i;
    if (outcome->trained[i] == 0) unseen[group->unseen.count++] = i;
  }
  return INGOT_OK;
}

static ingot_status note_scores(ingot_hardness_outcome *outcome, ingot_error *error) {
  const ingot_hardness_validation *validation = &outcome->validation;
  const ingot_predictions *out = &validation->held_out;
  const ingot_subset all = {.count = outcome->data.alloys.count};
  const ingot_scores scores =
      ingot_score(all, outcome->data.numbers[INGOT_HARDNESS_HV], out->values);
  const ingot_coverage interval =
      ingot_cover(all, outcome->data.numbers[INGOT_HARDNESS_HV], out->low, out->high);
  const struct {
    const char *name;
    double value;
  } figures[] = {{"mae_hv", scores.mae},
                 {"rmse_hv", scores.rmse},
                 {"mape_percent", scores.mape},
                 {"within_20_percent", scores.within_20},
                 {"coverage_percent", interval.coverage},
                 {"mean_width_hv", interval.mean_width}};
  for (size_t i = 0; i < INGOT_COUNT(figures); i++)
    INGOT_TRY(
        ingot_notes_set(&outcome->model.notes, figures[i].name, error, "%.2f", figures[i].value));
  return ingot_notes_set(&outcome->model.notes, "validation", error, "%d folds, %s",
                         validation->folds.count,
                         validation->by_system ? "each element system in one" : "alloys at random");
}

static ingot_status note_origin(const ingot_options *options,
                                const ingot_hardness_settings *settings,
                                ingot_hardness_outcome *outcome, ingot_error *error) {
  ingot_notes *notes = &outcome->model.notes;
  const char *scope = ingot_options_text(options, "scope");
  const char *elements = ingot_options_text(options, "elements");
  INGOT_TRY(ingot_notes_set(notes, "recipe", error, "%s", recipes[settings->recipe]));
  INGOT_TRY(ingot_notes_set(notes, "effort", error, "%g", settings->effort));
  INGOT_TRY(ingot_notes_set(notes, "alloy_count", error, "%zu", outcome->data.alloys.count));
  if (elements) INGOT_TRY(ingot_notes_set(notes, "elements", error, "%s", elements));
  return ingot_notes_set(notes, "scope", error, "%s",
                         scope ? scope : "alloys made and tested like those it was trained on");
}

static bool is_nonmetal_share(int feature) {
  return feature == INGOT_FEATURE_CARBON_LIKE || feature == INGOT_FEATURE_OXYGEN_LIKE;
}

/* An element held at one amount, say, teaches nothing about changing it. */
static ingot_status remark_on_constants(const ingot_training *training,
                                        const ingot_hardness_outcome *outcome, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_features *inputs = &outcome->model.inputs;
  ingot_matrix values;
  INGOT_TRY(ingot_features_matrix(inputs, &outcome->data.alloys, 0, &scratch, &values, error));
  for (size_t j = 0; j < inputs->count; j++)
    if (!is_nonmetal_share(inputs->list[j]) &&
        ingot_correlation(values, j, outcome->data.numbers[INGOT_HARDNESS_HV]) == 0)
      ingot_training_remark(training, "%s is constant in these data, so its effect is not learnt",
                            ingot_feature_name_of(inputs->variant, inputs->list[j]).text);
  return INGOT_OK;
}

static ingot_status deliver(ingot_training *training, const ingot_hardness_settings *settings,
                            ingot_hardness_outcome *outcome, ingot_error *error) {
  if (settings->by_system && !outcome->validation.by_system)
    ingot_training_remark(training, "too few element systems to hold whole ones out: the scores "
                                    "and the interval are for new alloys within these systems");
  INGOT_TRY(remark_on_constants(training, outcome, error));
  INGOT_TRY(note_origin(training->options, settings, outcome, error));
  INGOT_TRY(note_scores(outcome, error));
  if (outcome->test.alloys.count) INGOT_TRY(run_tests(outcome, error));
  INGOT_TRY(ingot_hardness_report(outcome, &training->scores, error));
  INGOT_TRY(ingot_hardness_list_held_out(outcome, training, error));
  INGOT_TRY(ingot_hardness_draw_training(outcome, &training->figure, error));
  return ingot_training_finish(training, &outcome->model, error);
}

static ingot_status read_tables(ingot_training *training, ingot_hardness_recipe recipe,
                                ingot_hardness_outcome *outcome, ingot_error *error) {
  static const ingot_field extras[] = {{.what = "phases",
                                        .kind = INGOT_FIELD_TEXT,
                                        .names = "phases|phase|microstructure",
                                        .optional = true},
                                       {.what = "group",
                                        .kind = INGOT_FIELD_TEXT,
                                        .option = "group",
                                        .names = "processing|route|series",
                                        .optional = true}};
  const ingot_options *options = training->options;
  const ingot_features inputs = ingot_hardness_recipe_inputs(recipe, &(ingot_batch){0});
  ingot_specimen_request request = {
      .option = "data",
      .value = ingot_field_hardness(),
      .extra_count = INGOT_COUNT(extras),
      .extras = extras,
      .most_rows = INGOT_HARDNESS_MOST_ROWS,
      .features = &inputs,
      .usual = {.route = INGOT_CAST, .test = INGOT_COMPRESSION, .temperature_k = INGOT_ROOM_K},
      .room_only = true};
  INGOT_TRY(
      ingot_specimens_read(training->comm, options, training, &request, &outcome->data, error));
  request.option = "test";
  INGOT_TRY(
      ingot_specimens_read(training->comm, options, training, &request, &outcome->test, error));
  INGOT_REQUIRE(recipe == INGOT_HARDNESS_RECIPE_DEFAULT ||
                    !ingot_options_has(options, "yield-data"),
                INGOT_BAD_INPUT, "only the default recipe takes --yield-data");
  request.option = "yield-data";
  request.value = ingot_field_yield();
  request.extra_count = 0;
  return ingot_specimens_read(training->comm, options, training, &request, &outcome->yields, error);
}

static ingot_status list_data(const ingot_hardness_outcome *outcome, ingot_arena *arena,
                              ingot_hardness_data *data, ingot_error *error) {
  const ingot_labelled *table = &outcome->data;
  *data = (ingot_hardness_data){
      .alloys = table->alloys, .hv = table->numbers[INGOT_HARDNESS_HV], .yields = &outcome->yields};
  return ingot_specimens_list_routes(table, arena, &data->routes, error);
}

static void free_outcome(ingot_hardness_outcome *outcome) {
  ingot_labelled_free(&outcome->data);
  ingot_labelled_free(&outcome->yields);
  ingot_labelled_free(&outcome->test);
  ingot_hardness_model_free(&outcome->model);
}

static ingot_status train(ingot_training *training, ingot_error *error) {
  INGOT_SCOPED(free_outcome) ingot_hardness_outcome outcome = {0};
  ingot_hardness_settings settings;
  INGOT_TRY(read_settings(training, &settings, error));
  INGOT_TRY(read_tables(training, settings.recipe, &outcome, error));
  INGOT_TRY(ingot_training_begin(training, error));
  if (training->finished) return INGOT_OK;
  ingot_hardness_data data = {0};
  INGOT_TRY(
      ingot_agree(training->comm, list_data(&outcome, &training->arena, &data, error), error));
  INGOT_TRY(
      ingot_hardness_train(training, &data, &settings, &outcome.model, &outcome.validation, error));
  return INGOT_ON_MASTER(training->comm, deliver(training, &settings, &outcome, error));
}

const ingot_trainer ingot_hardness_trainer = {.summary = "from measured Vickers hardness",
                                              .options = training_options,
                                              .reads_labelled = true,
                                              .format = &ingot_hardness_format,
                                              .train = train};
