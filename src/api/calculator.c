#include "api/amounts.h"
#include "api/blas.h"
#include "api/frame.h"
#include "base/progress.h"
#include "base/simd.h"
#include "base/stop.h"
#include "base/text.h"
#include "methods/methods.h"
#include "run/assembly.h"

#include <ingot/version.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 32 };

/* An evaluator serves the elements of one space, which it may point into. */
typedef struct {
  ingot_space *space;
  ingot_evaluator evaluator;
  ingot_notes findings; /* of its prerequisites */
  bool is_ready;        /* those are done */
} setup;

struct ingot_calculator {
  const ingot_method *method;
  ingot_options *options;
  setup kept[MOST_KEPT]; /* the oldest makes room for a new one */
  size_t oldest;
};

/* One evaluation. */
typedef struct {
  const ingot_monitor *monitor;
  ingot_progress progress;
  double done;
  ingot_space *own_space; /* NULL once a setup has it */
  const ingot_space *space;
  ingot_assembly assembly;
} evaluation;

static void free_setup(setup *self) {
  ingot_evaluator_free(&self->evaluator);
  ingot_space_destroy(&self->space);
  ingot_notes_free(&self->findings);
  self->is_ready = false;
}

static void end_evaluation(evaluation *self) {
  ingot_assembly_free(&self->assembly);
  ingot_space_destroy(&self->own_space);
}

static ingot_status copy_options(ingot_calculator *self, const ingot_options *options,
                                 ingot_error *error) {
  if (!options) return ingot_options_create(&self->options, error);
  INGOT_REQUIRE(!ingot_options_has(options, INGOT_ARGUMENT), INGOT_BAD_INPUT,
                "alloys go to ingot_calculator_evaluate");
  INGOT_TRY(
      ingot_options_check(options, (const ingot_option *[]){self->method->options, NULL}, error));
  INGOT_RESOLVE(resolved, options, self->method->options);
  return ingot_options_copy(options, NULL, &self->options, error);
}

ingot_status ingot_calculator_create(const char *method, const ingot_options *options,
                                     ingot_calculator **calculator, ingot_error *error) {
  *calculator = NULL;
  INGOT_REQUIRE(ingot_method_find(method), INGOT_BAD_INPUT, "there is no method '%s'", method);
  *calculator = calloc(1, sizeof **calculator);
  INGOT_REQUIRE(*calculator, INGOT_FAILED, "out of memory");
  (*calculator)->method = ingot_method_find(method);
  const ingot_status status = copy_options(*calculator, options, error);
  if (status != INGOT_OK) ingot_calculator_destroy(calculator);
  return status;
}

void ingot_calculator_destroy(ingot_calculator **calculator) {
  ingot_calculator *self = *calculator;
  if (!self) return;
  for (size_t i = 0; i < MOST_KEPT; i++) free_setup(&self->kept[i]);
  ingot_options_destroy(&self->options);
  free(self);
  *calculator = NULL;
}

/* A method may look at the shape of a path or a triangle, but not at a list or a table. */
static bool is_shapeless(const ingot_space *space) {
  return ingot_space_is_listed(&space->notes);
}

static bool serves(const setup *self, const ingot_space *space) {
  if (!self->is_ready || !is_shapeless(space) || !is_shapeless(self->space)) return false;
  const ingot_table *one = &self->space->layout;
  const ingot_table *other = &space->layout;
  if (one->column_count != other->column_count) return false;
  for (size_t i = 0; i < one->column_count; i++) {
    const ingot_column *a = &one->columns[i];
    const ingot_column *b = &other->columns[i];
    if (strcmp(a->name, b->name) != 0 || a->type != b->type ||
        strcmp(a->unit ? a->unit : "", b->unit ? b->unit : "") != 0)
      return false;
  }
  return true;
}

static ingot_status watch(void *context, ingot_error *error) {
  evaluation *self = context;
  ingot_progress_update(&self->progress, self->done);
  return ingot_stop_check(self->monitor, error);
}

static ingot_work work_of(evaluation *self) {
  static const ingot_buffer no_checkpoint;
  return (ingot_work){.comm = MPI_COMM_SELF,
                      .poller = {.call = watch, .context = self},
                      .checkpoint = &no_checkpoint};
}

static ingot_status do_prerequisites(setup *made, evaluation *self, ingot_error *error) {
  const ingot_evaluator *evaluator = &made->evaluator;
  const ingot_work work = work_of(self);
  for (size_t i = 0; i < evaluator->prerequisite_count; i++) {
    INGOT_BUFFER(outcome);
    INGOT_TRY(evaluator->prepare(evaluator->state, &work, i, &outcome, error));
    INGOT_TRY(evaluator->accept(evaluator->state, i, &outcome, &made->findings, error));
  }
  return INGOT_OK;
}

static ingot_status find_setup(ingot_calculator *calculator, evaluation *self, const setup **found,
                               ingot_error *error) {
  for (size_t i = 0; i < MOST_KEPT; i++) {
    *found = &calculator->kept[i];
    if (serves(*found, self->space)) return INGOT_OK;
  }
  setup *made = &calculator->kept[calculator->oldest];
  free_setup(made);
  made->space = self->own_space;
  self->own_space = NULL;
  *found = made;
  INGOT_TRY(ingot_evaluator_create(MPI_COMM_SELF, calculator->method, calculator->options,
                                   made->space, &made->evaluator, error));
  ingot_text_remarks(self->monitor->log, ingot_buffer_text(&made->evaluator.remarks));
  INGOT_TRY(do_prerequisites(made, self, error));
  made->is_ready = true;
  if (is_shapeless(made->space)) calculator->oldest = (calculator->oldest + 1) % MOST_KEPT;
  return INGOT_OK;
}

static ingot_status evaluate_all(evaluation *self, ingot_error *error) {
  const ingot_evaluator *evaluator = self->assembly.evaluator;
  const ingot_work work = work_of(self);
  const uint64_t size = self->space->size;
  for (uint64_t first = 0; first < size; first += evaluator->batch_size) {
    const size_t count =
        size - first < evaluator->batch_size ? size - first : evaluator->batch_size;
    for (int variant = 0; variant < evaluator->variant_count; variant++) {
      INGOT_TRY(watch(self, error));
      INGOT_TRY(ingot_assembly_add(&self->assembly, &work, first, count, variant, error));
    }
    self->done += (double)count;
  }
  return INGOT_OK;
}

/* The notes of the command's result. Its `command` leaves out the alloys, which may be millions. */
static ingot_status describe(const ingot_calculator *calculator, const evaluation *self,
                             const setup *made, const ingot_options *options, ingot_frame *frame,
                             ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_SCOPED(ingot_options_destroy) ingot_options *named = NULL;
  const char *name = calculator->method->name;
  const char *of_method;
  const char *of_space;
  INGOT_TRY(ingot_options_copy(options, INGOT_ARGUMENT, &named, error));
  INGOT_TRY(ingot_options_spell(calculator->options, &scratch, &of_method, error));
  INGOT_TRY(ingot_options_spell(named, &scratch, &of_space, error));
  INGOT_TRY(ingot_notes_merge(&frame->input, &self->space->notes, error));
  INGOT_TRY(ingot_notes_merge(&frame->input, &self->assembly.evaluator->notes, error));
  INGOT_TRY(ingot_where_describe(&self->assembly.where, &frame->input, error));
  ingot_notes *notes = &frame->notes;
  INGOT_TRY(ingot_notes_set(notes, "evaluator", error, "%s", name));
  INGOT_TRY(ingot_notes_merge(notes, &frame->input, error));
  INGOT_TRY(ingot_notes_merge(notes, &made->findings, error));
  if (self->assembly.where.test_count)
    INGOT_TRY(ingot_notes_set(notes, "alloys_tried", error, "%" PRIu64, self->space->size));
  if (self->assembly.joined.dropped_failures)
    INGOT_TRY(ingot_notes_set(notes, "dropped_failures", error, "%" PRIu64,
                              self->assembly.joined.dropped_failures));
  INGOT_TRY(ingot_notes_set(notes, "command", error, "ingot %s%s%s", name, of_space, of_method));
  INGOT_TRY(ingot_notes_set(notes, "ingot_version", error, "%s", ingot_version()));
  return ingot_notes_set(notes, "simd", error, "%s", ingot_simd_name(ingot_simd_best()));
}

static ingot_status calculate(ingot_calculator *calculator, evaluation *self,
                              const ingot_options *options, ingot_frame *frame,
                              ingot_error *error) {
  const setup *found;
  INGOT_TRY(find_setup(calculator, self, &found, error));
  INGOT_TRY(ingot_assembly_create(&self->assembly, self->space, &found->evaluator, options,
                                  ingot_method_derived(), error));
  INGOT_TRY(evaluate_all(self, error));
  INGOT_TRY(describe(calculator, self, found, options, frame, error));
  frame->rows = self->assembly.joined;
  self->assembly.joined = (ingot_rows){0};
  return INGOT_OK;
}

ingot_status ingot_calculator_evaluate(ingot_calculator *calculator, const ingot_amounts *amounts,
                                       const ingot_options *options, const ingot_monitor *monitor,
                                       ingot_frame **frame, ingot_error *error) {
  *frame = NULL;
  int running;
  MPI_Initialized(&running);
  INGOT_REQUIRE(running, INGOT_FAILED, "MPI is not running; call ingot_process_start");
  INGOT_API_ONE_BLAS_THREAD;
  INGOT_SCOPED(ingot_options_destroy) ingot_options *none = NULL;
  INGOT_TRY(ingot_options_create(&none, error));
  if (!options) options = none;
  INGOT_TRY(ingot_options_check(
      options, (const ingot_option *[]){ingot_space_options, ingot_where_options, NULL}, error));

  const ingot_monitor silent = {0};
  INGOT_SCOPED(end_evaluation) evaluation self = {.monitor = monitor ? monitor : &silent};
  INGOT_TRY(amounts ? ingot_api_amounts_space(amounts, options, &self.own_space, error)
                    : ingot_space_create(MPI_COMM_SELF, options, &self.own_space, error));
  self.space = self.own_space;
  ingot_text_remarks(self.monitor->log, ingot_buffer_text(&self.space->remarks));
  INGOT_SCOPED(ingot_frame_destroy) ingot_frame *made = NULL;
  INGOT_TRY(ingot_api_frame_create(&made, error));
  self.progress = ingot_progress_begin(self.monitor->log, calculator->method->name, "alloys", 0,
                                       (double)self.space->size);
  const ingot_status status = calculate(calculator, &self, options, made, error);
  ingot_progress_end(&self.progress, self.done);
  return status == INGOT_OK ? ingot_api_frame_give(&made, frame) : status;
}
