#include "workflows/design/design.h"

#include "base/parallel.h"
#include "run/run.h"
#include "workflows/design/finds.h"

#include <math.h>

/* Changes when the methods do, so that another version's steps are not resumed. */
enum { METHODS_VERSION = 2 };

static const ingot_option *const own_tables[] = {
    ingot_design_question_options, ingot_design_settings_options, ingot_run_options, NULL};

ingot_design_tables ingot_design_option_tables(void) {
  ingot_design_tables all = {
      .tables = {ingot_design_question_options, ingot_design_settings_options, ingot_run_options},
      .titles = {"The question:", "The search:", "The run:"}};
  size_t count = INGOT_COUNT(own_tables) - 1;
  for (const ingot_method *const *kind = ingot_methods; *kind && count < INGOT_DESIGN_MOST_TABLES;
       kind++) {
    all.titles[count] = (*kind)->name;
    all.tables[count++] = (*kind)->options;
  }
  return all;
}

typedef struct {
  ingot_arena arena;
  ingot_design_question question;
  ingot_design_settings settings;
  ingot_run_settings run;
  ingot_notes input;
  ingot_table layout;
  ingot_buffer remarks;
} design;

static void free_design(design *self) {
  ingot_design_question_free(&self->question);
  ingot_notes_free(&self->input);
  ingot_table_free(&self->layout);
  ingot_buffer_free(&self->remarks);
  ingot_arena_free(&self->arena);
}

static bool takes_part(const ingot_design_question *question, const ingot_design_source *source) {
  return source->used || source == question->checker;
}

/* The most ranks that one alloy keeps busy, or one of its variants. */
static int ranks_for_alloy(const ingot_design_question *question, bool all_variants) {
  int most = 1;
  for (size_t s = 0; s < question->source_count; s++) {
    const ingot_evaluator *evaluator = &question->sources[s]->evaluator;
    const double ranks =
        (double)evaluator->most_ranks * (all_variants ? evaluator->variant_count : 1);
    most = (int)fmin(fmax(most, ranks), 1e9);
  }
  return most;
}

/* The cost of choosing one trial by a Gaussian process: a fixed part, and one for each pair of
 * trials. */
static const double advice_seconds = 5e-4;
static const double advice_seconds_a_pair = 1e-8;

static double estimate_seconds(const design *self) {
  const ingot_design_question *question = &self->question;
  const double count = (double)self->settings.evaluations;
  double seconds = count * ingot_design_question_seconds(question);
  if (self->settings.method == INGOT_DESIGN_BAYES)
    seconds += count * (advice_seconds + advice_seconds_a_pair * count * count);
  if (question->checker && !question->checker->used)
    seconds += (double)self->settings.rule.most * ingot_design_source_seconds(question->checker);
  return seconds;
}

static ingot_status remark(design *self, int ranks, ingot_error *error) {
  const ingot_design_question *question = &self->question;
  for (const ingot_design_source *source = question->offered.all;
       source < question->offered.all + question->offered.count; source++)
    if (takes_part(question, source) && !source->kind->is_derived)
      INGOT_TRY(ingot_buffer_print(&self->remarks, error, "%s\n",
                                   ingot_buffer_text(&source->evaluator.remarks)));
  const double hours = estimate_seconds(self) / 3600;
  if (hours > 0.1)
    INGOT_TRY(ingot_buffer_print(&self->remarks, error,
                                 "%.0f evaluations will take roughly %.2g core-hours\n",
                                 (double)self->settings.evaluations, hours));
  const int busy = ranks_for_alloy(question, true);
  if (self->settings.method == INGOT_DESIGN_BAYES && ingot_design_question_is_costly(question) &&
      (double)self->settings.batch * busy < ranks)
    INGOT_TRY(ingot_buffer_print(&self->remarks, error,
                                 "some ranks will be idle; --batch %d would use all\n",
                                 (ranks + busy - 1) / busy));
  return INGOT_OK;
}

static ingot_status read_design(const ingot_options *options, int ranks, design *self,
                                ingot_error *error) {
  const char *spelt;
  INGOT_TRY(ingot_design_settings_read(options, &self->question, &self->settings, error));
  INGOT_TRY(ingot_options_spell(options, &self->arena, &spelt, error));
  self->run =
      (ingot_run_settings){.name = "design", .options = options, .derived = ingot_method_derived()};
  INGOT_TRY(ingot_arena_print(&self->arena, &self->run.command, error, "ingot design%s", spelt));
  INGOT_TRY(ingot_run_read_options(options, &self->run, error));
  const int most_ranks = ranks_for_alloy(&self->question, false);
  INGOT_REQUIRE(self->run.group_size <= most_ranks, INGOT_BAD_INPUT,
                "--group-size: one alloy can use at most %d here", most_ranks);
  INGOT_TRY(ingot_design_question_describe(&self->question, &self->input, error));
  INGOT_TRY(ingot_design_settings_describe(&self->settings, &self->input, error));
  INGOT_TRY(ingot_design_finds_lay_out(&self->question, &self->layout, error));
  return remark(self, ranks, error);
}

static ingot_status create_design(MPI_Comm comm, const ingot_method *const *kinds,
                                  const ingot_options *options, design *self, ingot_error *error) {
  const char *argument = ingot_options_text(options, INGOT_ARGUMENT);
  INGOT_REQUIRE(
      !argument, INGOT_BAD_INPUT,
      "'%s' follows no option; separate items with commas and no spaces, and quote a condition",
      argument);
  INGOT_TRY(ingot_design_question_create(comm, kinds, options, own_tables, &self->question, error));
  return ingot_agree(comm, read_design(options, ingot_rank_count(comm), self, error), error);
}

static ingot_status prepare_sources(const ingot_design_question *question,
                                    const ingot_workers *workers, ingot_notes *notes,
                                    ingot_error *error) {
  uint64_t first = 0;
  for (const ingot_design_source *source = question->offered.all;
       source < question->offered.all + question->offered.count; source++) {
    if (!takes_part(question, source)) continue;
    INGOT_TRY(ingot_tasks_prepare(workers, &source->evaluator, first, notes, error));
    first += source->evaluator.prerequisite_count;
  }
  return INGOT_OK;
}

static void end_search(ingot_design_search *search) {
  ingot_table_free(&search->history);
}

static ingot_status search_for_finds(void *context, const ingot_workers *workers,
                                     ingot_notes *notes, ingot_error *error) {
  const design *self = context;
  INGOT_SCOPED(end_search)
  ingot_design_search search = {
      .question = &self->question, .settings = &self->settings, .workers = workers};
  INGOT_TRY(ingot_agree(workers->comm,
                        ingot_table_add_columns(&search.history, &self->question.layout, error),
                        error));
  INGOT_TRY(prepare_sources(&self->question, workers, notes, error));
  INGOT_SCOPED(ingot_design_finds_free) ingot_design_finds finds = {0};
  INGOT_TRY(ingot_design_find(&search, &finds, error));
  return INGOT_ON_MASTER(workers->comm, ingot_design_finds_store(&search, &finds, notes, error));
}

ingot_status ingot_design_among(MPI_Comm comm, const ingot_method *const *kinds,
                                const ingot_options *options, const ingot_monitor *monitor,
                                ingot_result **result, ingot_error *error) {
  *result = NULL;
  INGOT_SCOPED(free_design) design self = {0};
  INGOT_TRY(create_design(comm, kinds, options, &self, error));
  const ingot_production production = {.input = &self.input,
                                       .layout = &self.layout,
                                       .remarks = ingot_buffer_text(&self.remarks),
                                       .cut = METHODS_VERSION,
                                       .part_count = 1,
                                       .make_parts = search_for_finds,
                                       .context = &self};
  return ingot_run_production(comm, &production, &self.run, monitor, result, error);
}

ingot_status ingot_design(MPI_Comm comm, const ingot_options *options, const ingot_monitor *monitor,
                          ingot_result **result, ingot_error *error) {
  return ingot_design_among(comm, ingot_methods, options, monitor, result, error);
}

static ingot_status fill_plan(const design *self, ingot_design_plan *plan, ingot_error *error) {
  const ingot_design_question *question = &self->question;
  const ingot_design_settings *settings = &self->settings;
  plan->element_count = question->region.count;
  for (int i = 0; i < plan->element_count; i++)
    plan->elements[i] = question->region.space->elements[i];
  plan->evaluations = settings->evaluations;
  plan->most_finds = settings->rule.most;
  plan->seconds = estimate_seconds(self);
  double trials = (double)settings->evaluations;
  if (settings->method == INGOT_DESIGN_RANDOM)
    trials = fmin(trials, INGOT_DESIGN_WHOLE_HISTORY + 2 * (double)plan->most_finds);
  const double history = trials * (double)question->layout.column_count * sizeof(double);
  plan->file_bytes =
      history + (double)(plan->most_finds * self->layout.column_count * sizeof(double));
  plan->megabytes =
      (4 * history +
       (settings->method == INGOT_DESIGN_BAYES ? 2 * trials * trials * sizeof(double) : 0)) /
      1e6;
  for (size_t s = 0; s < question->source_count; s++)
    plan->megabytes += question->sources[s]->evaluator.megabytes;
  INGOT_TRY(ingot_table_add_columns(&plan->columns, &self->layout, error));
  return ingot_run_checksum(self->run.name, &self->input, &plan->input_checksum, error);
}

ingot_status ingot_design_check(MPI_Comm comm, const ingot_options *options,
                                ingot_design_plan *plan, ingot_error *error) {
  INGOT_SCOPED(free_design) design self = {0};
  INGOT_TRY(create_design(comm, ingot_methods, options, &self, error));
  return ingot_agree(comm, fill_plan(&self, plan, error), error);
}

void ingot_design_plan_free(ingot_design_plan *plan) {
  ingot_table_free(&plan->columns);
}
