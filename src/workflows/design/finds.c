#include "workflows/design/finds.h"

#include "base/column.h"
#include "run/part.h"

#include <inttypes.h>
#include <string.h>

static bool is_named(const ingot_design_question *question, size_t column) {
  for (size_t t = 0; t < question->term_count; t++)
    if (question->terms[t].column == column) return true;
  return false;
}

bool ingot_design_finds_show(const ingot_design_question *question, size_t column) {
  const ingot_design_trial_columns *at = &question->at;
  size_t domains = 0;
  bool is_domain = false;
  for (size_t s = 0; s < question->source_count; s++) {
    const ingot_design_source *source = question->sources[s];
    domains += source->domain >= 0;
    is_domain = is_domain || (source->domain >= 0 && source->places[source->domain] == column);
  }
  if (is_named(question, column)) return true;
  if (is_domain) return domains > 1 && !question->stays_in_domain;
  if (column == at->in_domain) return domains > 0;
  if (column == at->target_distance) return question->has[INGOT_DESIGN_TARGET];
  if (column == at->score || column == at->margin)
    return ingot_design_question_aims_at(question, column);
  return column < at->violation;
}

static bool checks_finds(const ingot_design_question *question) {
  return question->checker && !question->checker->used;
}

/* The engine that answers in place of its surrogate, or NULL. */
static const ingot_design_source *leading_engine(const ingot_design_question *question) {
  for (size_t s = 0; s < question->source_count; s++)
    if (question->sources[s]->replaces_surrogate) return question->sources[s];
  return NULL;
}

/* Its shares stand under ENGINE.NAME too, so that the finds have these columns whoever answered. */
static ingot_status add_twins(const ingot_design_source *engine, ingot_table *layout,
                              ingot_error *error) {
  const ingot_table *own = &engine->evaluator.layout;
  for (size_t i = 0; i < own->column_count; i++) {
    if (own->columns[i].role != INGOT_ROLE_PHASE_SHARE) continue;
    INGOT_BUFFER(name);
    INGOT_TRY(ingot_buffer_print(&name, error, "%s.%s", engine->kind->name, own->columns[i].name));
    const ingot_column twin = {name.data, INGOT_NUMBER, "1", own->columns[i].label,
                               INGOT_ROLE_DETAIL};
    INGOT_TRY(ingot_table_add_column(layout, twin, error));
  }
  return INGOT_OK;
}

static ingot_status add_checker_columns(const ingot_design_question *question, ingot_table *layout,
                                        ingot_error *error) {
  const ingot_table *all = &question->checked_layout;
  const ingot_column confirmed = {"confirmed", INGOT_NUMBER, "1", "Confirmed by the engine"};
  const ingot_design_source *engine = leading_engine(question);
  if (engine || ingot_design_question_confirms(question))
    INGOT_TRY(ingot_table_add_column(layout, confirmed, error));
  if (engine) INGOT_TRY(add_twins(engine, layout, error));
  for (size_t i = question->layout.column_count; i < all->column_count; i++)
    if (all->columns[i].role != INGOT_ROLE_DETAIL)
      INGOT_TRY(ingot_table_add_column(layout, all->columns[i], error));
  if (!checks_finds(question)) return INGOT_OK;
  INGOT_BUFFER(name);
  INGOT_TRY(ingot_buffer_print(&name, error, "%s.status", question->checker->kind->name));
  const ingot_column status = {name.data, INGOT_TEXT, NULL, "Status of the check",
                               INGOT_ROLE_DETAIL};
  return ingot_table_add_column(layout, status, error);
}

ingot_status ingot_design_finds_lay_out(const ingot_design_question *question, ingot_table *layout,
                                        ingot_error *error) {
  const ingot_table *all = &question->layout;
  const ingot_column alloy = {"alloy", INGOT_TEXT, .label = "Alloy"};
  const ingot_column status = {"status", INGOT_TEXT, NULL, "Status", INGOT_ROLE_STATUS};
  const ingot_column proposal = {"proposal", INGOT_TEXT, .label = "Why it is proposed"};
  INGOT_TRY(ingot_table_add_column(layout, alloy, error));
  if (question->proposal_count) INGOT_TRY(ingot_table_add_column(layout, proposal, error));
  for (size_t i = 0; i < question->at.violation; i++)
    if (ingot_design_finds_show(question, i))
      INGOT_TRY(ingot_table_add_column(layout, all->columns[i], error));
  INGOT_TRY(add_checker_columns(question, layout, error));
  for (size_t i = question->at.details; i < all->column_count; i++)
    INGOT_TRY(ingot_table_add_column(layout, all->columns[i], error));
  return ingot_table_add_column(layout, status, error);
}

static ingot_status explain_miss(const ingot_design_question *question, const ingot_table *trials,
                                 size_t row, ingot_buffer *reason, ingot_error *error) {
  if (ingot_design_trial_meets(question, trials, row))
    return ingot_buffer_print(reason, error, "miss: not within %g of the target",
                              question->tolerance);
  INGOT_TRY(ingot_design_trial_explain(question, trials, row, reason, error));
  return reason->size ? INGOT_OK : ingot_buffer_print(reason, error, "miss: not confirmed");
}

static ingot_status write_texts(const ingot_design_question *question,
                                const ingot_design_finds *finds, size_t row, ingot_table *table,
                                ingot_error *error) {
  double point[INGOT_DESIGN_REGION_MOST_ELEMENTS];
  char name[INGOT_NAME_MAX_LENGTH + 1];
  ingot_design_trial_point(question, &finds->trials, row, point);
  ingot_formula_write(question->region.count, question->region.space->elements, point, name);
  INGOT_TRY(ingot_table_set_text(table, 0, row, name, error));
  if (finds->explores.size)
    INGOT_TRY(ingot_table_set_text(
        table, 1, row, ((const bool *)finds->explores.data)[row] ? "explore" : "exploit", error));
  const size_t status = table->column_count - 1;
  INGOT_BUFFER(reason);
  if (!ingot_design_trial_succeeds(question, &finds->trials, row))
    INGOT_TRY(explain_miss(question, &finds->trials, row, &reason, error));
  INGOT_TRY(ingot_table_set_text(table, status, row, reason.size ? reason.data : "ok", error));
  if (!checks_finds(question)) return INGOT_OK;
  const size_t checker_status = status - 1 - (question->layout.column_count - question->at.details);
  const char *failure = ingot_table_text(&finds->finds, question->at.failure, row);
  return ingot_table_set_text(table, checker_status, row, *failure ? failure : "ok", error);
}

static ingot_status fill(const ingot_design_question *question, const ingot_design_finds *finds,
                         ingot_table *table, ingot_error *error) {
  const ingot_table *found = &finds->finds;
  INGOT_TRY(ingot_design_finds_lay_out(question, table, error));
  INGOT_TRY(ingot_table_add_rows(table, found->row_count, error));
  for (size_t column = 0; column < table->column_count; column++) {
    const ingot_column *wanted = &table->columns[column];
    int from = ingot_table_find(found, wanted->name);
    if (from < 0) from = ingot_table_find(found, ingot_column_plain_name(wanted));
    if (from >= 0)
      INGOT_TRY(ingot_table_copy_cells(table, column, 0, found, (size_t)from, NULL,
                                       found->row_count, error));
  }
  const int confirmed = ingot_table_find(table, "confirmed");
  for (size_t row = 0; row < found->row_count; row++) {
    if (confirmed >= 0)
      ingot_table_numbers(table, (size_t)confirmed)[row] =
          ingot_design_trial_meets(question, &finds->trials, row);
    INGOT_TRY(write_texts(question, finds, row, table, error));
  }
  return INGOT_OK;
}

/* Why the first trial that the history holds without a result has none. */
static const char *first_failure(const ingot_design_search *search) {
  for (size_t row = 0; row < search->history.row_count; row++) {
    const char *failure = ingot_table_text(&search->history, search->question->at.failure, row);
    if (*failure) return failure;
  }
  return NULL;
}

static ingot_status summarise_misses(const ingot_design_search *search,
                                     const ingot_design_finds *finds, ingot_buffer *text,
                                     ingot_error *error) {
  const ingot_design_question *question = search->question;
  const ingot_design_tally *tally = &search->tally;
  if (tally->failed == tally->tried) return INGOT_OK;
  const bool outside = question->stays_in_domain &&
                       ingot_design_trial_value(&finds->trials, question->at.in_domain, 0) == 0;
  return ingot_buffer_print(
      text, error, ", and none meets the requirements; the rows are the nearest misses%s",
      outside ? ", and --extrapolate would accept alloys outside a model's domain" : "");
}

static ingot_status summarise_finds(const ingot_design_search *search,
                                    const ingot_design_finds *finds, ingot_buffer *text,
                                    ingot_error *error) {
  const ingot_design_question *question = search->question;
  const size_t count = finds->trials.row_count;
  INGOT_TRY(ingot_buffer_print(text, error, "; %zu find%s", count, count == 1 ? "" : "s"));
  if (question->aim_count > 1) INGOT_TRY(ingot_buffer_print(text, error, " on the front"));
  const double distance = 100 * search->settings->rule.distance;
  if (count > 1 && distance > 0)
    INGOT_TRY(
        ingot_buffer_print(text, error, ", at least %g at.%% apart in some element", distance));
  if (ingot_design_question_aims_at(question, question->at.target_distance)) {
    const bool reached =
        ingot_design_trial_cost(question, &finds->trials, 0, 0) <= question->tolerance;
    INGOT_TRY(ingot_buffer_print(text, error, ", %s within %g of the target",
                                 reached ? "all" : "but none", question->tolerance));
  }
  return INGOT_OK;
}

static ingot_status summarise_proposals(const ingot_design_question *question,
                                        const ingot_design_finds *finds, ingot_buffer *text,
                                        ingot_error *error) {
  const size_t count = finds->trials.row_count;
  size_t exploring = 0;
  for (size_t row = 0; row < count; row++) exploring += ((const bool *)finds->explores.data)[row];
  INGOT_TRY(ingot_buffer_print(text, error, "; %zu to make next, %zu to exploit and %zu to explore",
                               count, count - exploring, exploring));
  if (count == question->proposal_count) return INGOT_OK;
  return ingot_buffer_print(text, error,
                            ", as no more differ enough from these and from those measured");
}

static ingot_status summarise(const ingot_design_search *search, const ingot_design_finds *finds,
                              ingot_buffer *text, ingot_error *error) {
  const ingot_design_question *question = search->question;
  const ingot_design_tally *tally = &search->tally;
  INGOT_TRY(ingot_buffer_print(text, error, "%" PRIu64 " alloy%s tried", tally->tried,
                               tally->tried == 1 ? "" : "s"));
  if (tally->failed)
    INGOT_TRY(ingot_buffer_print(text, error, ", %" PRIu64 " without a result", tally->failed));
  if (tally->met == 0) return summarise_misses(search, finds, text, error);
  const char *failure = tally->failed ? first_failure(search) : NULL;
  if (failure)
    INGOT_TRY(
        ingot_buffer_print(text, error, " (first: %.*s)", (int)strcspn(failure, ";"), failure));
  if (tally->met + tally->failed < tally->tried)
    INGOT_TRY(ingot_buffer_print(text, error, ", %" PRIu64 " within the requirements", tally->met));
  INGOT_TRY(finds->explores.size ? summarise_proposals(question, finds, text, error)
                                 : summarise_finds(search, finds, text, error));
  if (!ingot_design_question_confirms(question)) return INGOT_OK;
  const char *engine = question->checker->kind->name;
  if (finds->found_by_engine)
    return ingot_buffer_print(text, error,
                              "; %s refuted its surrogate's finds, so these are its own", engine);
  return ingot_buffer_print(text, error, "; %s confirms each, and refuted %" PRIu64 " other%s",
                            engine, finds->refuted, finds->refuted == 1 ? "" : "s");
}

ingot_status ingot_design_finds_store(const ingot_design_search *search,
                                      const ingot_design_finds *finds, ingot_notes *notes,
                                      ingot_error *error) {
  INGOT_SCOPED(ingot_rows_free) ingot_rows rows = {0};
  INGOT_BUFFER(bytes);
  INGOT_TRY(fill(search->question, finds, &rows.table, error));
  INGOT_TRY(summarise(search, finds, &bytes, error));
  INGOT_TRY(ingot_notes_set(notes, "summary", error, "%s", bytes.data));
  INGOT_TRY(ingot_notes_set(notes, "evaluations", error, "%" PRIu64, search->tally.tried));
  INGOT_TRY(ingot_notes_set(notes, "evaluations_met", error, "%" PRIu64, search->tally.met));
  INGOT_TRY(ingot_notes_set(notes, "evaluations_failed", error, "%" PRIu64, search->tally.failed));
  INGOT_TRY(ingot_design_history_attach(search, &rows, error));
  INGOT_TRY(ingot_part_pack(&rows, &bytes, error));
  ingot_rows_clear(&rows);
  return ingot_store_write(search->workers->store, (ingot_record){.kind = INGOT_PART, .index = 0},
                           &bytes, false, error);
}
