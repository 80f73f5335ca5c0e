/* Filling trials. */
#include "workflows/design/trials.h"

#include <math.h>

static ingot_status add_trials(const ingot_design_question *question, const double *points,
                               size_t count, ingot_table *trials, ingot_error *error) {
  const size_t first = trials->row_count;
  const size_t width = (size_t)question->region.count;
  INGOT_TRY(ingot_table_add_rows(trials, count, error));
  for (size_t e = 0; e < width; e++) {
    double *x = ingot_table_numbers(trials, e) + first;
    for (size_t i = 0; i < count; i++) x[i] = points[i * width + e];
  }
  return INGOT_OK;
}

/* Of an alloy's rows, that with the largest key counts, compared in this order. */
typedef struct {
  double
      stability; /* the negative of the source's rank, so that the lattice that forms comes first */
  double violation;
  double cost;
} row_key;

/* The distance, if it misses a requirement on `target_distance`; otherwise 0. */
static double excess_distance(const ingot_design_question *question, double distance) {
  for (const ingot_design_term *term = question->terms;
       term < question->terms + question->term_count; term++)
    if (term->column == question->at.target_distance && !isnan(distance) &&
        !ingot_condition_holds_for(&term->condition, distance))
      return distance;
  return 0;
}

/* Reads a row of the source's own table if `places` is NULL, and otherwise one of the trials. */
static row_key key_of(const ingot_design_question *question, const ingot_design_source *source,
                      const ingot_table *table, const size_t *places, size_t row) {
  row_key key = {0};
  const int rank = source->rank;
  if (rank >= 0)
    key.stability = -ingot_design_trial_value(table, places ? places[rank] : (size_t)rank, row);
  const int domain = question->stays_in_domain ? source->domain : -1;
  if (domain >= 0)
    key.violation =
        ingot_design_trial_value(table, places ? places[domain] : (size_t)domain, row) == 0;
  double margin = INFINITY;
  double cost = NAN;
  double offsets = NAN;
  for (const ingot_design_term *term = question->terms;
       term < question->terms + question->term_count; term++) {
    const int own = term->source == source ? (int)term->own : source->used ? -1 : term->twin;
    if (own < 0) continue;
    const size_t column = places ? places[own] : (size_t)own;
    if (term->kind == INGOT_DESIGN_REQUIREMENT)
      margin = fmin(margin, ingot_design_term_margin(term, table, column, row));
    else if (term->kind == INGOT_DESIGN_TARGET)
      offsets =
          fmax(offsets,
               fabs(ingot_design_term_offset(term, ingot_design_trial_value(table, column, row))));
    else if (isnan(cost))
      cost = (term->kind == INGOT_DESIGN_MAXIMIZE ? -1 : 1) *
             ingot_design_trial_value(table, column, row);
  }
  key.violation += fmax(0, -margin) + excess_distance(question, offsets);
  key.cost = !isnan(cost) ? cost : !isnan(offsets) ? offsets : -margin;
  return key;
}

static bool outranks(const ingot_design_question *question, const ingot_design_source *source,
                     const ingot_table *answers, size_t answer, const ingot_table *trials,
                     size_t row) {
  const row_key offered = key_of(question, source, answers, NULL, answer);
  const row_key held = key_of(question, source, trials, source->places, row);
  if (offered.stability != held.stability) return offered.stability > held.stability;
  if (offered.violation != held.violation) return offered.violation > held.violation;
  return offered.cost > held.cost;
}

/* Empty for a good row. One of several variants needs its rank, which says whether it counts. */
static const char *failure_of(const ingot_design_source *source, const ingot_rows *answers,
                              size_t answer) {
  const char *failure = ingot_rows_failure(answers, answer);
  if (*failure || source->rank < 0 || source->evaluator.variant_count < 2) return failure;
  const double rank = ingot_design_trial_value(&answers->table, (size_t)source->rank, answer);
  return isnan(rank) ? "a lattice has no energy, so the one that forms is unknown" : "";
}

/* A failed row voids the alloy's others, since it might have been the one that counts. */
static ingot_status void_answers(const ingot_design_question *question,
                                 const ingot_design_source *source, const char *reason,
                                 ingot_table *trials, size_t row, ingot_error *error) {
  for (size_t i = 0; i < source->evaluator.layout.column_count; i++) {
    const size_t place = source->places[i];
    if (place == INGOT_DESIGN_NOWHERE) continue;
    if (trials->columns[place].type == INGOT_TEXT)
      INGOT_TRY(ingot_table_set_text(trials, place, row, "", error));
    else
      ingot_table_numbers(trials, place)[row] = NAN;
  }
  INGOT_BUFFER(text);
  INGOT_TRY(ingot_buffer_print(&text, error, "%s: %s", source->kind->name, reason));
  return ingot_table_set_text(trials, question->at.failure, row, text.data, error);
}

/* The usual case, which is copied by columns: one good row for each of consecutive good trials. */
static bool is_plain(const ingot_design_question *question, const ingot_design_source *source,
                     const ingot_rows *answers, int variant, const size_t *rows, size_t count,
                     const ingot_table *trials) {
  if (variant != 0 || answers->table.row_count != count) return false;
  for (size_t i = 0; i < count; i++)
    if (rows[i] != rows[0] + i || ingot_rows_point(answers, i) != i ||
        *failure_of(source, answers, i) || *ingot_table_text(trials, question->at.failure, rows[i]))
      return false;
  return count > 0;
}

ingot_status ingot_design_trials_absorb(const ingot_design_question *question,
                                        const ingot_design_source *source,
                                        const ingot_rows *answers, int variant, const size_t *rows,
                                        size_t count, ingot_table *trials, ingot_error *error) {
  const ingot_table *table = &answers->table;
  if (is_plain(question, source, answers, variant, rows, count, trials)) {
    for (size_t i = 0; i < table->column_count; i++)
      if (source->places[i] != INGOT_DESIGN_NOWHERE)
        INGOT_TRY(ingot_table_copy_cells(trials, source->places[i], rows[0], table, i, NULL, count,
                                         error));
    return INGOT_OK;
  }
  size_t seen = 0;
  for (size_t answer = 0; answer < table->row_count; answer++) {
    const size_t point = ingot_rows_point(answers, answer);
    const bool fresh = point == seen;
    seen += fresh;
    INGOT_REQUIRE(point + 1 == seen && seen <= count, INGOT_FAILED, "%s gave rows out of order",
                  source->kind->name);
    const size_t row = rows[point];
    const char *failure = failure_of(source, answers, answer);
    if (*ingot_table_text(trials, question->at.failure, row)) continue;
    if (*failure) {
      INGOT_TRY(void_answers(question, source, failure, trials, row, error));
    } else if ((fresh && variant == 0) || outranks(question, source, table, answer, trials, row)) {
      for (size_t i = 0; i < table->column_count; i++)
        if (source->places[i] != INGOT_DESIGN_NOWHERE)
          INGOT_TRY(ingot_table_copy_cell(trials, source->places[i], row, table, i, answer, error));
    }
  }
  INGOT_REQUIRE(seen == count, INGOT_FAILED, "%s gave no row for an alloy", source->kind->name);
  return INGOT_OK;
}

static ingot_status ask(const ingot_design_question *question, const ingot_design_source *source,
                        const ingot_work *work, ingot_batch all, const size_t *rows,
                        ingot_table *trials, ingot_error *error) {
  const ingot_evaluator *evaluator = &source->evaluator;
  INGOT_SCOPED(ingot_rows_free) ingot_rows answers = {0};
  INGOT_TRY(ingot_rows_create(&answers, &evaluator->layout, error));
  for (size_t first = 0; first < all.count; first += evaluator->batch_size) {
    const ingot_batch batch = ingot_batch_part(&all, first, evaluator->batch_size);
    INGOT_TRY(ingot_poll(&work->poller, error));
    for (int variant = 0; variant < evaluator->variant_count; variant++) {
      ingot_rows_clear(&answers);
      INGOT_TRY(evaluator->evaluate(evaluator->state, work, &batch, variant, &answers, error));
      INGOT_TRY(ingot_design_trials_absorb(question, source, &answers, variant, rows + first,
                                           batch.count, trials, error));
    }
  }
  return INGOT_OK;
}

ingot_status ingot_design_trials_evaluate(const ingot_design_question *question,
                                          size_t source_count, const ingot_poller *poller,
                                          const double *points, size_t count, ingot_table *trials,
                                          ingot_error *error) {
  INGOT_SCRATCH(scratch);
  size_t *rows;
  INGOT_ALLOCATE(&scratch, rows, count);
  for (size_t i = 0; i < count; i++) rows[i] = trials->row_count + i;
  INGOT_TRY(add_trials(question, points, count, trials, error));
  const ingot_buffer no_checkpoint = {0};
  const ingot_work work = {.comm = MPI_COMM_SELF,
                           .poller = poller ? *poller : (ingot_poller){0},
                           .checkpoint = &no_checkpoint};
  const ingot_batch batch = {.count = count,
                             .element_count = question->region.count,
                             .elements = question->region.space->elements,
                             .fractions = points};
  INGOT_TRY(ingot_poll(poller, error));
  for (size_t s = 0; s < source_count; s++)
    INGOT_TRY(ask(question, question->sources[s], &work, batch, rows, trials, error));
  return INGOT_OK;
}
