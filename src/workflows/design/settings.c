/* The methods' options. */
#include "workflows/design/search.h"

#include <inttypes.h>
#include <math.h>

/* Rank 0 holds a swarm's whole history, and a Gaussian process grows with the cube of its points.
 */
enum { MOST_SWARM_TRIALS = 3000000, MOST_BAYES_TRIALS = 3000, MOST_FINDS = 1000000 };

/* With evaluations slower than these, bayes is the default method, and then works in batches. */
static const double bayes_above_seconds = 0.02;
static const double batches_above_seconds = 0.1;

/* An engine that stands in for its surrogate gets about this much time, by its own estimate. */
static const double afforded_seconds = 30;
enum { FEWEST_AFFORDED_SWARMS = 10, FEWEST_AFFORDED_DRAWS = 10000 };

/* By which proposals differ in some element, so that each melt tells something new. */
static const double proposals_distance = 0.05;

enum { USUAL_SWARM_ITERATIONS = 20, USUAL_BAYES_ITERATIONS = 500, SLOW_BATCH = 4 };

static const char *const method_names[] = {"pso", "bayes", "random"};

const ingot_option ingot_design_settings_options[] = {
    {"method", "pso|bayes|random",
     "swarms (default), or Bayesian (default for slow methods), or sampling",
     .type = INGOT_OPTION_CHOICE},
    {"seed", "S", "of the search", .type = INGOT_OPTION_INTEGER, .fallback = "0", .lowest = 0,
     .highest = INGOT_OPTION_LARGEST_WHOLE},
    {"keep", "N", "the most finds to return", .type = INGOT_OPTION_INTEGER, .lowest = 1,
     .highest = MOST_FINDS},
    {"distance", "AT%", "by which any two finds differ in some element",
     .type = INGOT_OPTION_NUMBER, .lowest = 0, .highest = 100},
    {"swarms", "N", "pso: independent swarms", .type = INGOT_OPTION_INTEGER, .fallback = "100",
     .lowest = 1, .highest = 100000},
    {"particles", "N", "pso: alloys in a swarm", .type = INGOT_OPTION_INTEGER, .fallback = "30",
     .lowest = 2, .highest = 10000},
    {"per-swarm", "N", "pso with one objective: finds from each swarm",
     .type = INGOT_OPTION_INTEGER, .fallback = "5", .lowest = 1, .highest = MOST_FINDS},
    {"iterations", "N", "pso: of a swarm (default 20); bayes: alloys after the starts (500)",
     .type = INGOT_OPTION_INTEGER, .lowest = 0, .highest = 100000},
    {"starts", "N", "bayes: random alloys to begin with", .type = INGOT_OPTION_INTEGER,
     .fallback = "20", .lowest = 2, .highest = MOST_BAYES_TRIALS},
    {"batch", "N", "bayes: alloys evaluated at once (default 1; 4 for slow methods)",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = MOST_BAYES_TRIALS},
    {"count", "N", "random: alloys to draw", .type = INGOT_OPTION_INTEGER, .fallback = "100000",
     .lowest = 1, .highest = INGOT_SPACE_MAX_POINTS},
    {0}};

static ingot_status refuse_others(const ingot_options *options, ingot_design_method method,
                                  ingot_error *error) {
  static const struct {
    const char *name;
    bool methods[3];
  } uses[] = {{"swarms", {true}},
              {"particles", {true}},
              {"per-swarm", {true}},
              {"iterations", {true, true}},
              {"starts", {false, true}},
              {"batch", {false, true}},
              {"count", {false, false, true}}};
  for (size_t i = 0; i < INGOT_COUNT(uses); i++)
    INGOT_REQUIRE(uses[i].methods[method] || !ingot_options_has(options, uses[i].name),
                  INGOT_BAD_INPUT, "--%s does not go with --method %s", uses[i].name,
                  method_names[method]);
  return INGOT_OK;
}

static size_t affordable_swarms(const ingot_design_settings *self,
                                const ingot_design_question *question) {
  const double each =
      (double)(self->particles * self->iterations) * ingot_design_question_seconds(question);
  return (size_t)fmin((double)self->swarms, fmax(FEWEST_AFFORDED_SWARMS, afforded_seconds / each));
}

static uint64_t swarm_evaluations(const ingot_design_settings *self,
                                  const ingot_design_question *question) {
  return (self->swarms + ingot_design_refining_swarms(question, self->swarms)) * self->particles *
         self->iterations;
}

void ingot_design_settings_afford(ingot_design_settings *settings,
                                  const ingot_design_question *question) {
  if (settings->method == INGOT_DESIGN_PSO) {
    settings->swarms = affordable_swarms(settings, question);
    settings->evaluations = swarm_evaluations(settings, question);
  } else if (settings->method == INGOT_DESIGN_RANDOM) {
    const double most =
        fmax(FEWEST_AFFORDED_DRAWS, afforded_seconds / ingot_design_question_seconds(question));
    settings->evaluations = (uint64_t)fmin((double)settings->evaluations, most);
  }
}

static bool replaces_surrogate(const ingot_design_question *question) {
  for (size_t s = 0; s < question->source_count; s++)
    if (question->sources[s]->replaces_surrogate) return true;
  return false;
}

static ingot_status read_pso(const ingot_options *options, const ingot_design_question *question,
                             ingot_design_settings *self, ingot_error *error) {
  self->swarms = ingot_options_whole(options, "swarms");
  self->particles = ingot_options_whole(options, "particles");
  self->iterations = (size_t)ingot_options_value_or(options, "iterations", USUAL_SWARM_ITERATIONS);
  INGOT_REQUIRE(self->iterations > 0, INGOT_BAD_INPUT, "--iterations: a swarm needs at least 1");
  if (replaces_surrogate(question) && !ingot_options_has(options, "swarms"))
    self->swarms = affordable_swarms(self, question);
  self->evaluations = swarm_evaluations(self, question);
  INGOT_REQUIRE(self->evaluations <= MOST_SWARM_TRIALS, INGOT_BAD_INPUT,
                "--swarms, --particles and --iterations make %" PRIu64
                " evaluations; the limit is %d",
                self->evaluations, MOST_SWARM_TRIALS);
  if (question->aim_count > 1) {
    INGOT_REQUIRE(!ingot_options_has(options, "per-swarm"), INGOT_BAD_INPUT,
                  "--per-swarm does not go with a front; --keep limits that");
    return INGOT_OK;
  }
  self->rule.per_swarm = ingot_options_whole(options, "per-swarm");
  self->rule.most = self->swarms * self->rule.per_swarm;
  return INGOT_OK;
}

static ingot_status read_bayes(const ingot_options *options, const ingot_design_question *question,
                               ingot_design_settings *self, ingot_error *error) {
  const bool slow = ingot_design_question_seconds(question) > batches_above_seconds;
  self->starts = ingot_options_whole(options, "starts");
  self->iterations = (size_t)ingot_options_value_or(options, "iterations", USUAL_BAYES_ITERATIONS);
  self->batch = (size_t)ingot_options_value_or(options, "batch", slow ? SLOW_BATCH : 1);
  self->evaluations = self->starts + self->iterations;
  INGOT_REQUIRE(self->evaluations <= MOST_BAYES_TRIALS, INGOT_BAD_INPUT,
                "--starts and --iterations make %" PRIu64
                " evaluations; the limit is %d, and --method pso can take more",
                self->evaluations, MOST_BAYES_TRIALS);
  if (question->aim_count == 1)
    self->rule = (ingot_design_choice_rule){.most = 10, .distance = 0.05};
  return INGOT_OK;
}

static ingot_status read_random(const ingot_options *options, const ingot_design_question *question,
                                ingot_design_settings *self, ingot_error *error) {
  (void)error;
  self->evaluations = (uint64_t)ingot_options_value(options, "count");
  if (ingot_design_question_aims_at(question, question->at.margin)) self->rule.most = 100000;
  return INGOT_OK;
}

ingot_status ingot_design_settings_read(const ingot_options *given,
                                        const ingot_design_question *question,
                                        ingot_design_settings *settings, ingot_error *error) {
  INGOT_RESOLVE(options, given, ingot_design_settings_options);
  const bool slow = ingot_design_question_seconds(question) > bayes_above_seconds;
  const int method =
      (int)ingot_options_value_or(options, "method", slow ? INGOT_DESIGN_BAYES : INGOT_DESIGN_PSO);
  *settings = (ingot_design_settings){.method = (ingot_design_method)method,
                                      .seed = (uint64_t)ingot_options_value(options, "seed"),
                                      .rule = {.most = 100, .distance = 0.01}};
  INGOT_TRY(refuse_others(options, settings->method, error));
  INGOT_TRY((method == INGOT_DESIGN_PSO     ? read_pso
             : method == INGOT_DESIGN_BAYES ? read_bayes
                                            : read_random)(options, question, settings, error));
  ingot_design_choice_rule *rule = &settings->rule;
  if (question->proposal_count) {
    INGOT_REQUIRE(
        !ingot_options_has(options, "keep") && !ingot_options_has(options, "per-swarm"),
        INGOT_BAD_INPUT,
        "--propose says how many alloys to return, so --keep and --per-swarm do not go with it");
    *rule = (ingot_design_choice_rule){.most = question->proposal_count,
                                       .distance = proposals_distance,
                                       .proposes = true,
                                       .may_crowd = !ingot_options_has(options, "distance")};
  }
  rule->most = (size_t)ingot_options_value_or(options, "keep", (double)rule->most);
  if (rule->most > settings->evaluations) rule->most = settings->evaluations;
  rule->distance = ingot_options_value_or(options, "distance", 100 * rule->distance) / 100;
  return INGOT_OK;
}

ingot_status ingot_design_settings_describe(const ingot_design_settings *settings,
                                            ingot_notes *notes, ingot_error *error) {
  const struct {
    const char *name;
    uint64_t value;
  } sizes[] = {{"swarms", settings->swarms},         {"particles", settings->particles},
               {"iterations", settings->iterations}, {"starts", settings->starts},
               {"batch", settings->batch},           {"count", settings->evaluations},
               {"keep", settings->rule.most},        {"per_swarm", settings->rule.per_swarm}};
  INGOT_TRY(ingot_notes_set(notes, "method", error, "%s", method_names[settings->method]));
  INGOT_TRY(ingot_notes_set(notes, "seed", error, "%" PRIu64, settings->seed));
  for (size_t i = 0; i < INGOT_COUNT(sizes); i++)
    if (sizes[i].value)
      INGOT_TRY(ingot_notes_set(notes, sizes[i].name, error, "%" PRIu64, sizes[i].value));
  return ingot_notes_set(notes, "distance", error, "%.9g", 100 * settings->rule.distance);
}
