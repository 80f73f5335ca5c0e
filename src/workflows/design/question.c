#include "workflows/design/question.h"

#include "base/parallel.h"
#include "chem/elements.h"
#include "space/kinds.h"
#include "workflows/design/terms.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PROPOSALS = 1000 };

const ingot_option ingot_design_question_options[] = {
    {"elements", "A,B,...", "the elements to mix"},
    {"bounds", "5-35|Al=0-10,...", "limits in at.% on every element, or on some"},
    {"max-elements", "K", "at most this many are present; 5-35 then holds for those",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = INGOT_DESIGN_REGION_MOST_ELEMENTS},
    {"orders", "3-5", "the same with a lowest number too"},
    {"step", "AT%", "the precision to which alloys are weighed out", .type = INGOT_OPTION_NUMBER,
     .fallback = "0.1", .lowest = 0.01, .highest = 100},
    {"maximize", "COLUMN", "an objective, such as hv, hv_low, entropy or calphad.fcc",
     .repeats = true},
    {"minimize", "COLUMN", "another; several give a Pareto front", .repeats = true},
    {"target", "fcc=0.5,...", "values to come near, as one objective", .repeats = true},
    {"tolerance", "D", "within which a target counts as reached", .type = INGOT_OPTION_NUMBER,
     .fallback = "0.01", .lowest = 0, .highest = 1e6},
    {"weights", "fcc=1,...", "add the objectives into one score, in place of a front"},
    {"require", "'fcc>0.97'", "a condition that every find meets", .repeats = true},
    {"extrapolate", NULL, "also accept alloys outside the models' domains"},
    {"confirm", "on|off", "return only finds that the engine behind a surrogate confirms",
     .type = INGOT_OPTION_CHOICE, .fallback = "on"},
    {"measured", "FILE",
     "your own results, for hv, yield_mpa or any column that is named; may be given again",
     .repeats = true, .type = INGOT_OPTION_FILE},
    {"propose", "N", "return the N alloys to make next, in place of the best ones",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = MOST_PROPOSALS},
    {"model", "FILE", "a trained model in place of a built-in one; once for each", .repeats = true},
    {0}};

typedef enum { ALL_COLUMNS, MAIN_COLUMNS, DETAILS } column_choice;

static ingot_status add_source_columns(ingot_design_question *question, ingot_design_source *source,
                                       column_choice choice, ingot_table *layout,
                                       ingot_error *error) {
  const ingot_table *own = &source->evaluator.layout;
  if (!source->places) INGOT_ALLOCATE(&question->arena, source->places, own->column_count);
  for (size_t i = 0; i < own->column_count; i++) {
    ingot_column column = own->columns[i];
    if (choice != ALL_COLUMNS && (choice == DETAILS) != (column.role == INGOT_ROLE_DETAIL))
      continue;
    INGOT_TRY(ingot_design_terms_column_name(question, source, i, &column.name, error));

    /* A find has one row of the alloy's. */
    if (column.role == INGOT_ROLE_SERIES) column.role = INGOT_ROLE_CONDITION;
    source->places[i] = layout->column_count;
    INGOT_TRY(ingot_table_add_column(layout, column, error));
  }
  return INGOT_OK;
}

static ingot_status add_sources_columns(ingot_design_question *question, bool derived,
                                        column_choice choice, ingot_error *error) {
  for (size_t s = 0; s < question->source_count; s++)
    if (question->sources[s]->kind->is_derived == derived)
      INGOT_TRY(
          add_source_columns(question, question->sources[s], choice, &question->layout, error));
  return INGOT_OK;
}

static ingot_status lay_out(ingot_design_question *question, ingot_error *error) {
  ingot_table *layout = &question->layout;
  ingot_design_trial_columns *at = &question->at;
  const struct {
    size_t *place;
    ingot_column column;
  } filled[] = {
      {&at->in_domain,
       {"in_domain", INGOT_NUMBER, "1", "Within every model's domain", INGOT_ROLE_DOMAIN}},
      {&at->target_distance, {"target_distance", INGOT_NUMBER, "1", "Distance from the target"}},
      {&at->score, {"score", INGOT_NUMBER, "1", "Weighted score"}},
      {&at->margin, {"margin", INGOT_NUMBER, "1", "Margin of the tightest requirement"}},
      {&at->violation, {"violation", INGOT_NUMBER, "1"}},
      {&at->evaluation, {"evaluation", INGOT_PRECISE, "1"}},
      {&at->swarm, {"swarm", INGOT_NUMBER, "1"}},
      {&at->failure, {"failure", INGOT_TEXT}}};
  const ingot_space *space = question->region.space;
  for (int e = 0; e < space->element_count; e++) {
    const ingot_fraction_name name = ingot_fraction_column_name(space->elements[e]);

    const ingot_column fraction = {name.text, INGOT_NUMBER, "1", .role = INGOT_ROLE_COMPOSITION};
    INGOT_TRY(ingot_table_add_column(layout, fraction, error));
  }
  INGOT_TRY(add_sources_columns(question, false, ALL_COLUMNS, error));
  INGOT_TRY(add_sources_columns(question, true, MAIN_COLUMNS, error));
  for (size_t i = 0; i < INGOT_COUNT(filled); i++) {
    *filled[i].place = layout->column_count;
    INGOT_TRY(ingot_table_add_column(layout, filled[i].column, error));
  }
  at->details = layout->column_count;
  INGOT_TRY(add_sources_columns(question, true, DETAILS, error));
  INGOT_TRY(ingot_table_add_columns(&question->checked_layout, layout, error));
  if (!question->checker || question->checker->used) return INGOT_OK;
  return add_source_columns(question, question->checker, ALL_COLUMNS, &question->checked_layout,
                            error);
}

/* Orders the sources by their cost, and tells each term how many of them it waits for. */
static void order_sources(ingot_design_question *question) {
  ingot_design_source **sources = question->sources;
  question->cheap_count = 0;
  for (size_t s = 0; s < question->source_count; s++) {
    ingot_design_source *source = sources[s];
    question->cheap_count += !ingot_design_source_is_costly(source);
    size_t place = s;
    for (; place > 0 &&
           source->evaluator.seconds_per_point < sources[place - 1]->evaluator.seconds_per_point;
         place--)
      sources[place] = sources[place - 1];
    sources[place] = source;
  }
  for (size_t t = 0; t < question->term_count; t++)
    for (size_t s = 0; s < question->source_count; s++)
      if (sources[s] == question->terms[t].source) question->terms[t].needs = s + 1;
}

static ingot_status list_sources(ingot_design_question *question, ingot_error *error) {
  const ingot_design_sources *offered = &question->offered;
  const ingot_space *space = question->region.space;
  INGOT_ALLOCATE(&question->arena, question->sources, offered->count);
  for (ingot_design_source *source = offered->all; source < offered->all + offered->count;
       source++) {
    source->used |= source->kind->is_derived && source->available;
    if (!source->used) continue;
    question->sources[question->source_count++] = source;
    for (int e = 0; e < space->element_count; e++)
      INGOT_REQUIRE(!source->evaluator.lacks[space->elements[e]], INGOT_BAD_INPUT,
                    "%s has no answer for any alloy with %s; leave it out of --elements",
                    source->kind->name, ingot_element_symbol(space->elements[e]));
  }
  order_sources(question);
  return INGOT_OK;
}

static bool was_given_a_file(const ingot_design_source *source, const ingot_options *options) {
  for (const ingot_option *option = source->kind->options; option && option->name; option++)
    if (option->type == INGOT_OPTION_FILE && ingot_options_has(options, option->name)) return true;
  return false;
}

/* An engine checks the finds if its surrogate helps to choose them, or if the user names its data.
 */
static ingot_status choose_checker(const ingot_options *options, ingot_design_question *question,
                                   ingot_error *error) {
  const ingot_design_sources *offered = &question->offered;
  for (const ingot_design_source *source = offered->all; source < offered->all + offered->count;
       source++) {
    ingot_design_source *engine = source->engine;
    if (!engine || !(was_given_a_file(engine, options) ||
                     (source->used && ingot_design_source_imitates(source))))
      continue;
    INGOT_REQUIRE(engine->available, INGOT_BAD_INPUT, "%s", engine->refusal.message);
    question->checker = engine;
  }
  return INGOT_OK;
}

static ingot_status bind_question(const ingot_options *options, const ingot_option *const *own,
                                  ingot_design_question *question, ingot_error *error) {
  question->stays_in_domain = !ingot_options_has(options, "extrapolate");
  INGOT_RESOLVE(resolved, options, ingot_design_question_options);
  question->tolerance = ingot_options_value(resolved, "tolerance");
  INGOT_REQUIRE(question->has[INGOT_DESIGN_TARGET] || !ingot_options_has(options, "tolerance"),
                INGOT_BAD_INPUT, "--tolerance needs --target");
  question->proposal_count = (size_t)ingot_options_value_or(resolved, "propose", 0);
  INGOT_TRY(ingot_design_terms_find_sources(question, error));
  if (ingot_options_is_on(resolved, "confirm")) INGOT_TRY(choose_checker(options, question, error));
  INGOT_TRY(
      ingot_design_sources_check_use(&question->offered, question->checker, options, own, error));
  INGOT_TRY(list_sources(question, error));
  INGOT_TRY(lay_out(question, error));
  return ingot_design_terms_bind(options, question, error);
}

ingot_status ingot_design_question_create(MPI_Comm comm, const ingot_method *const *kinds,
                                          const ingot_options *options,
                                          const ingot_option *const *own,
                                          ingot_design_question *question, ingot_error *error) {
  INGOT_TRY(
      ingot_agree(comm, ingot_design_region_create(options, &question->region, error), error));
  const char *names[INGOT_DESIGN_MOST_TERMS + 1] = {0};
  INGOT_TRY(ingot_agree(comm, ingot_design_terms_read(options, question, names, error), error));
  const ingot_design_sources_request request = {.kinds = kinds,
                                                .options = options,
                                                .own = own,
                                                .space = question->region.space,
                                                .names = names};
  INGOT_TRY(ingot_design_sources_create(comm, &request, &question->offered, error));
  return ingot_agree(comm, bind_question(options, own, question, error), error);
}

bool ingot_design_question_confirms(const ingot_design_question *question) {
  for (size_t t = 0; t < question->term_count; t++)
    if (question->terms[t].twin >= 0) return true;
  return false;
}

/* The engine's answers go to the surrogate's columns. */
static ingot_status take_place(const ingot_design_source *surrogate, ingot_arena *arena,
                               ingot_design_source **stand_in, ingot_error *error) {
  INGOT_ALLOCATE(arena, *stand_in, 1);
  ingot_design_source *engine = *stand_in;
  *engine = *surrogate->engine;
  engine->used = true;
  const size_t count = engine->evaluator.layout.column_count;
  INGOT_ALLOCATE(arena, engine->places, count);
  for (size_t i = 0; i < count; i++) engine->places[i] = INGOT_DESIGN_NOWHERE;
  for (size_t i = 0; i < surrogate->evaluator.layout.column_count; i++) {
    const int twin = ingot_design_source_twin(surrogate, i);
    if (twin >= 0) engine->places[twin] = surrogate->places[i];
  }
  if (engine->domain >= 0 && engine->places[engine->domain] == INGOT_DESIGN_NOWHERE)
    engine->domain = -1;
  return INGOT_OK;
}

ingot_status ingot_design_question_of_engine(const ingot_design_question *question,
                                             ingot_arena *arena, ingot_design_question *asked,
                                             ingot_error *error) {
  *asked = *question;
  INGOT_ALLOCATE(arena, asked->sources, question->source_count);
  for (size_t s = 0; s < question->source_count; s++) {
    ingot_design_source *source = asked->sources[s] = question->sources[s];
    if (source->engine != question->checker) continue;
    INGOT_TRY(take_place(source, arena, &asked->sources[s], error));
    for (ingot_design_term *term = asked->terms; term < asked->terms + asked->term_count; term++) {
      if (term->source != source) continue;
      INGOT_REQUIRE(term->twin >= 0, INGOT_FAILED, "%s confirms no find, and has no column %s",
                    question->checker->kind->name, term->condition.column);
      term->source = asked->sources[s];
      term->own = (size_t)term->twin;
      term->twin = -1;
    }
  }
  order_sources(asked);
  return INGOT_OK;
}

void ingot_design_question_free(ingot_design_question *question) {
  ingot_table_free(&question->layout);
  ingot_table_free(&question->checked_layout);
  ingot_design_sources_free(&question->offered);
  ingot_design_region_free(&question->region);
  ingot_arena_free(&question->arena);
}

double ingot_design_question_seconds(const ingot_design_question *question) {
  const double own_seconds = 5e-7;
  double seconds = own_seconds;
  for (size_t s = 0; s < question->source_count; s++)
    seconds += ingot_design_source_seconds(question->sources[s]);
  return seconds;
}

/* Adds `text` to a note that is a list. */
static ingot_status extend(ingot_notes *notes, const char *name, const char *separator,
                           const char *text, ingot_error *error) {
  const char *earlier = ingot_notes_get(notes, name);
  return ingot_notes_set(notes, name, error, "%s%s%s", earlier ? earlier : "",
                         earlier ? separator : "", text);
}

static ingot_status describe_term(const ingot_design_term *term, bool weighted, ingot_notes *notes,
                                  ingot_error *error) {
  static const char *const names[] = {"maximize", "minimize", "target", "require"};
  const ingot_condition *condition = &term->condition;
  INGOT_BUFFER(text);
  INGOT_TRY(ingot_buffer_print(&text, error, "%s", condition->column));
  if (term->kind >= INGOT_DESIGN_TARGET)
    INGOT_TRY(ingot_buffer_print(&text, error, "%s%s", ingot_comparison_sign(condition->comparison),
                                 condition->text));
  INGOT_TRY(extend(notes, names[term->kind], ",", text.data, error));
  if (!weighted || term->kind == INGOT_DESIGN_REQUIREMENT) return INGOT_OK;
  ingot_buffer_clear(&text);
  INGOT_TRY(ingot_buffer_print(&text, error, "%s=%.15g", condition->column, term->weight));
  return extend(notes, "weights", ",", text.data, error);
}

static ingot_status describe_source(const ingot_design_source *source, ingot_notes *notes,
                                    ingot_error *error) {
  INGOT_BUFFER(text);
  for (const ingot_note *note = source->evaluator.notes.first; note; note = note->next) {
    ingot_buffer_clear(&text);
    if (strcmp(note->name, "caveat") == 0) {
      const bool ends = *note->text && note->text[strlen(note->text) - 1] == '.';
      INGOT_TRY(ingot_buffer_print(&text, error, "%s: %s%s", source->kind->name, note->text,
                                   ends ? "" : "."));
      INGOT_TRY(extend(notes, "caveat", "\n", text.data, error));
    } else if (strncmp(note->name, "main_", 5) != 0) {
      INGOT_TRY(ingot_buffer_print(&text, error, "%s.%s", source->kind->name, note->name));
      INGOT_TRY(ingot_notes_set(notes, text.data, error, "%s", note->text));
    }
  }
  return extend(notes, source->used ? "searched_with" : "confirmed_with", ",", source->kind->name,
                error);
}

ingot_status ingot_design_question_describe(const ingot_design_question *question,
                                            ingot_notes *notes, ingot_error *error) {
  INGOT_TRY(ingot_notes_merge(notes, &question->region.space->notes, error));
  if (question->proposal_count)
    INGOT_TRY(ingot_notes_set(notes, "propose", error, "%zu", question->proposal_count));
  for (size_t t = 0; t < question->term_count; t++)
    INGOT_TRY(describe_term(&question->terms[t], question->weighted, notes, error));
  if (question->has[INGOT_DESIGN_TARGET])
    INGOT_TRY(ingot_notes_set(notes, "tolerance", error, "%.15g", question->tolerance));
  INGOT_TRY(
      ingot_notes_set(notes, "extrapolate", error, "%s", question->stays_in_domain ? "no" : "yes"));
  for (size_t s = 0; s < question->source_count; s++)
    INGOT_TRY(describe_source(question->sources[s], notes, error));
  if (question->checker && !question->checker->used)
    INGOT_TRY(describe_source(question->checker, notes, error));
  for (size_t k = 0; k < question->aim_count; k++) {
    const char *name = question->layout.columns[question->aims[k].column].name;
    INGOT_TRY(extend(notes, "objectives", ",", question->aims[k].sign < 0 ? "+" : "-", error));
    INGOT_TRY(extend(notes, "objectives", "", name, error));
    if (k == 0) INGOT_TRY(ingot_notes_set(notes, "main_column", error, "%s", name));
  }
  return INGOT_OK;
}
