#include "run/method.h"
#include "methods/sro/figure.h"
#include "methods/sro/path.h"
#include "methods/sro/rows.h"
#include "physics/order/waves.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_RANKS = 256, MOST_TEMPERATURES = 200, USUAL_SPECIES = 5 };

/* The usual temperature, as a multiple of the spinodal, and for an alloy that has none. */
static const double above_spinodal = 1.15;
static const double without_spinodal = 300;

static const ingot_option sro_options[] = {
    INGOT_KKR_REQUEST_OPTIONS,
    INGOT_TEMPERATURE_OPTION("a row for each, in place of 1.15 times the spinodal", NULL,
                             INGOT_SRO_HOTTEST, MOST_TEMPERATURES),
    {"monte-carlo", NULL, "also find the transition, and the order on both sides of it"},
    INGOT_SRO_SOURCE_OPTIONS,
    {0}};

typedef struct {
  ingot_sro_source source;
  ingot_sro_path path;
  ingot_row_condition temperatures; /* none without --temperature */
  bool monte_carlo;
} sro;

static ingot_status prepare(void *state, const ingot_work *work, size_t index,
                            ingot_buffer *outcome, ingot_error *error) {
  return ingot_sro_path_prepare(&((sro *)state)->path, work, index, outcome, error);
}

static ingot_status accept(void *state, size_t index, const ingot_buffer *outcome,
                           ingot_notes *notes, ingot_error *error) {
  (void)index;
  (void)notes;
  return ingot_sro_path_accept(&((sro *)state)->path, outcome, error);
}

static double usual_temperature(const sro *self, const ingot_sro_subject *subject) {
  const ingot_response_summary *summary = &subject->alloy->summary;
  if (self->path.highest_spinodal > 0) return above_spinodal * self->path.highest_spinodal;
  if (*summary->failure) return NAN;
  const double transition = subject->monte_carlo ? subject->monte_carlo->transition.value : NAN;
  const double highest = fmax(ingot_response_onset(summary), transition);
  return highest == 0 ? without_spinodal : above_spinodal * highest;
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  sro *self = state;
  const ingot_order_lattice *lattice;
  ingot_response_alloy alloy = {0};
  INGOT_TRY(ingot_sro_source_lattice(work->comm, &self->source, variant, &lattice, error));
  if (!ingot_sro_path_recall(&self->path, batch, variant, &alloy))
    INGOT_TRY(ingot_sro_source_solve(&scratch, &self->source, work, batch, variant, &alloy, error));
  ingot_sro_subject subject = ingot_sro_subject_of(batch, lattice, &alloy);
  subject.from_file = self->source.file.path;

  double kelvin[MOST_TEMPERATURES];
  double coldest = INFINITY;
  size_t count = self->temperatures.count;
  for (size_t i = 0; i < count; i++) {
    kelvin[i] = ingot_row_condition_at(&self->temperatures, work, 0, i);
    coldest = fmin(coldest, kelvin[i]);
  }
  ingot_order_monte_carlo monte_carlo;
  if (self->monte_carlo && !*alloy.summary.failure) {
    INGOT_TRY(ingot_order_monte_carlo_run(work->comm, &scratch, &alloy.interactions,
                                          &self->source.sampling, coldest, &work->poller,
                                          &monte_carlo, error));
    subject.monte_carlo = &monte_carlo;
  }
  if (!count) kelvin[count++] = usual_temperature(self, &subject);
  return ingot_sro_add_rows(&subject, kelvin, count, work, rows, error);
}

static void estimate_cost(const sro *self, const ingot_space *space, ingot_evaluator *evaluator) {
  const size_t prepared = evaluator->prerequisite_count;
  const double solving =
      ingot_sro_source_seconds(&self->source, (int)fmin(space->element_count, USUAL_SPECIES));
  evaluator->rows_per_call = fmax(1, (double)self->temperatures.count);
  evaluator->prerequisite_seconds = solving * (double)prepared;
  evaluator->seconds_per_point = prepared && prepared <= INGOT_SRO_MOST_KEPT ? 1 : solving;
  if (self->monte_carlo)
    evaluator->seconds_per_point +=
        ingot_sro_monte_carlo_seconds(&self->source, self->temperatures.count);
  evaluator->megabytes = ingot_sro_source_megabytes(&self->source);
}

static ingot_status describe(const sro *self, ingot_notes *notes, ingot_error *error) {
  const ingot_kkr_request *request = &self->source.request;
  for (int i = 0; i < request->lattice_count; i++) {
    char name[32];
    snprintf(name, sizeof name, "alpha_q_%s", ingot_kkr_lattice_names[request->lattices[i]]);
    INGOT_TRY(
        ingot_notes_set(notes, name, error, "%s", ingot_order_tour_names(request->lattices[i])));
  }
  INGOT_TRY(ingot_notes_set(notes, "series_column", error, "%s",
                            self->temperatures.count <= 1 ? "lattice"
                            : request->lattice_count == 1 ? "temperature_k"
                                                          : "case"));
  if (self->monte_carlo) INGOT_TRY(ingot_notes_set(notes, "main_column", error, "transition_k"));
  return ingot_notes_set(
      notes, "caveat", error, "%s",
      self->monte_carlo ? "The transition is that of a coherent crystal that keeps its lattice"
                        : "The spinodal is that of a coherent crystal, and not a transition point");
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  sro *self;
  INGOT_ALLOCATE(&evaluator->arena, self, 1);
  INGOT_TRY(ingot_sro_source_create(comm, &evaluator->arena, options, &evaluator->notes,
                                    &self->source, error));
  self->temperatures = ingot_evaluator_condition(evaluator, "temperature");
  self->monte_carlo = ingot_options_has(options, "monte-carlo");
  static const char *const sampling[] = {"replicas", "cells", "sweeps"};
  for (size_t i = 0; i < INGOT_COUNT(sampling); i++)
    INGOT_REQUIRE(self->monte_carlo || !ingot_options_has(options, sampling[i]), INGOT_BAD_INPUT,
                  "--%s needs --monte-carlo", sampling[i]);

  const int lattices = self->source.request.lattice_count;
  self->source.model.has_rivals = lattices > 1;
  const char *kind = ingot_notes_get(&space->notes, "space");
  const bool whole_path = kind && strcmp(kind, "path") == 0 && !ingot_options_has(options, "part");
  if (whole_path && !self->temperatures.count) {
    self->path =
        (ingot_sro_path){.source = &self->source, .space = space, .count = space->size * lattices};
    evaluator->prerequisite_count = self->path.count;
  }
  evaluator->state = self;
  evaluator->evaluate = evaluate;
  evaluator->prepare = prepare;
  evaluator->accept = accept;
  evaluator->variant_count = lattices;
  evaluator->most_ranks = MOST_RANKS;
  estimate_cost(self, space, evaluator);
  INGOT_TRY(ingot_sro_add_columns(space, self->monte_carlo, lattices > 1,
                                  self->temperatures.count > 1 && lattices > 1, evaluator, error));
  return describe(self, &evaluator->notes, error);
}

const ingot_method ingot_sro_method = {
    .name = "sro",
    .summary = "Compute short-range order and ordering temperatures from KKR-CPA",
    .example = "NbMoTaW --lattice bcc --monte-carlo --plot order.png",
    .options = sro_options,
    .columns = ingot_sro_columns,
    .main_column = "spinodal_k",
    .create = create,
    .uses_petsc = true,
    .draw = ingot_sro_draw};
