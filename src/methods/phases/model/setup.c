#include "methods/phases/model/setup.h"

#include <math.h>

enum { PAPER_BATCH = 1024, MOST_REPEATS = 4, FEWEST_STEPS = 4000 };

static const ingot_phases_settings recipes[] = {
    [INGOT_PHASES_DEFAULT] = {.hidden = "100r-100r-100r-100r-100r", .epochs = 120, .rate = .008},
    [INGOT_PHASES_PAPER] = {.hidden = "128r-64r-64r-5r", .epochs = 10000, .rate = .02}};

ingot_phases_settings ingot_phases_complete(ingot_phases_settings settings, size_t samples) {
  const ingot_phases_settings *recipe = &recipes[settings.recipe];
  const size_t all = (samples + INGOT_PHASES_SLICE - 1) / INGOT_PHASES_SLICE * INGOT_PHASES_SLICE;
  if (!settings.hidden) settings.hidden = recipe->hidden;
  if (!settings.rate) settings.rate = recipe->rate;
  if (!settings.batch) settings.batch = PAPER_BATCH;
  if (settings.batch > all) settings.batch = all;
  const size_t fewest = FEWEST_STEPS * settings.batch / all;
  if (!settings.epochs) settings.epochs = recipe->epochs > fewest ? recipe->epochs : fewest;
  return settings;
}

static ingot_status find_domain(const ingot_phases_labels *labels, ingot_subset training,
                                ingot_phases_model *model, ingot_error *error) {
  const int count = labels->system.element_count;
  INGOT_ALLOCATE(&model->arena, model->together, (size_t)count * count);
  for (int e = 0; e < count; e++) model->ranges[e][0] = 1;
  for (size_t i = 0; i < training.count; i++) {
    const double *x = ingot_matrix_row(labels->fractions, ingot_subset_at(training, i));
    int order = 0;
    for (int e = 0; e < count; e++) {
      order += x[e] > 0;
      if (order > model->highest_order) model->highest_order = order;
      model->ranges[e][0] = fmin(model->ranges[e][0], x[e]);
      model->ranges[e][1] = fmax(model->ranges[e][1], x[e]);
      for (int other = 0; other < count; other++)
        model->together[e * count + other] |= x[e] > 0 && x[other] > 0;
    }
  }
  return INGOT_OK;
}

/* A class that holds all of a share in every row, as `rest` holds `liquid`; else the share. */
static int find_holder(const ingot_phases_labels *labels, ingot_subset training, int share) {
  for (int k = 0; k < labels->system.class_count; k++) {
    bool holds = true;
    for (size_t i = 0; holds && i < training.count; i++) {
      const double *y = ingot_matrix_row(labels->targets, ingot_subset_at(training, i));
      holds = y[share] <= y[k] + 1e-4;
    }
    if (holds) return k;
  }
  return share;
}

ingot_status ingot_phases_set_up(const ingot_phases_settings *settings,
                                 const ingot_phases_labels *labels, ingot_subset training,
                                 ingot_phases_model *model, ingot_error *error) {
  ingot_phases_system *system = &model->system;
  ingot_arena *arena = &model->arena;
  model->recipe = settings->recipe;
  *system = labels->system;
  if (model->recipe == INGOT_PHASES_PAPER) system->output_count = system->class_count;
  for (int k = 0; k < system->output_count; k++) {
    INGOT_TRY(ingot_arena_print(arena, &system->outputs[k], error, "%s", system->outputs[k]));
    model->within[k] = k < system->class_count ? k : find_holder(labels, training, k);
  }
  INGOT_TRY(find_domain(labels, training, model, error));
  INGOT_TRY(ingot_phases_plan_create(system->element_count, system->elements, arena, &model->plan,
                                     error));
  if (model->recipe == INGOT_PHASES_PAPER) {
    double every[INGOT_PHASES_MAX_ELEMENTS];
    for (int e = 0; e < system->element_count; e++) every[e] = 1;
    INGOT_TRY_AT(ingot_phases_plan_check(model->plan, every, error), "--recipe paper");
  }

  const char *layers;
  INGOT_TRY(
      ingot_arena_print(arena, &layers, error, "%s-%dl", settings->hidden, system->output_count));
  INGOT_TRY(
      ingot_network_parse(layers, (int)ingot_phases_input_count(model), &model->network, error));
  INGOT_ALLOCATE(arena, model->network.parameters, ingot_network_parameter_count(&model->network));
  ingot_random random = ingot_random_stream(settings->seed, 0);
  ingot_network_randomize(&model->network, &random);
  return ingot_matrix_create(arena, settings->epochs, 2, &model->curve, error);
}

static bool appears(const ingot_phases_labels *labels, size_t row, int k) {
  return ingot_matrix_row(labels->targets, row)[k] > .01;
}

ingot_status ingot_phases_samples(ingot_phases_recipe recipe, const ingot_phases_labels *labels,
                                  ingot_subset training, ingot_arena *arena, ingot_subset *samples,
                                  ingot_error *error) {
  const double wanted_share = .15;
  *samples = (ingot_subset){.count = training.count};
  if (recipe == INGOT_PHASES_PAPER) return INGOT_OK;
  size_t repeats[INGOT_PHASES_MAX_OUTPUTS];
  size_t *places;
  size_t count = 0;
  for (int k = 0; k < labels->system.class_count; k++) {
    double rows = 1;
    for (size_t i = 0; i < training.count; i++)
      rows += appears(labels, ingot_subset_at(training, i), k);
    repeats[k] = (size_t)fmin(MOST_REPEATS, round(wanted_share * (double)training.count / rows));
  }
  INGOT_ALLOCATE(arena, places, MOST_REPEATS * training.count);
  for (size_t i = 0; i < training.count; i++) {
    size_t times = 1;
    for (int k = 0; k < labels->system.class_count; k++)
      if (repeats[k] > times && appears(labels, ingot_subset_at(training, i), k))
        times = repeats[k];
    while (times--) places[count++] = i;
  }
  *samples = (ingot_subset){.count = count, .indices = places};
  return INGOT_OK;
}
