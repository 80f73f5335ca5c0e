#include "workflows/design/terms.h"

#include "base/text.h"
#include "chem/elements.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const option_names[INGOT_DESIGN_TERM_KINDS] = {"maximize", "minimize", "target",
                                                                  "require"};

static bool is_fraction(const char *name) {
  return ingot_fraction_column_element(name) >= 0;
}

/* The search's own columns, which follow from the sources'. */
static bool is_own(const char *name) {
  return strcasecmp(name, "in_domain") == 0 || strcasecmp(name, "target_distance") == 0;
}

ingot_status ingot_design_terms_column_name(ingot_design_question *question,
                                            const ingot_design_source *source, size_t column,
                                            const char **name, ingot_error *error) {
  *name = source->evaluator.layout.columns[column].name;
  ingot_design_source *first;
  size_t found;
  INGOT_TRY(ingot_design_sources_find(&question->offered, *name, &first, &found, error));
  if (first == source && !is_fraction(*name) && !is_own(*name)) return INGOT_OK;
  return ingot_arena_print(&question->arena, name, error, "%s.%s", source->kind->name, *name);
}

static ingot_status find_source(ingot_design_question *question, ingot_design_term *term,
                                ingot_error *error) {
  const char *name = term->condition.column;
  if (is_fraction(name) || is_own(name)) return INGOT_OK;
  ingot_design_source *source;
  INGOT_TRY(ingot_design_sources_find(&question->offered, name, &source, &term->own, error));
  source->used = true;
  term->source = source;
  return ingot_design_terms_column_name(question, source, term->own, &term->condition.column,
                                        error);
}

static ingot_status read_pair(const char *text, const char *example, ingot_arena *arena,
                              ingot_condition *pair, ingot_error *error) {
  INGOT_REQUIRE(ingot_condition_read(text, arena, pair, error) == INGOT_OK &&
                    pair->comparison == INGOT_EQUAL && !isnan(pair->number),
                INGOT_BAD_INPUT, "'%s' is not a column and a number, as in %s", text, example);
  return INGOT_OK;
}

static ingot_status add_term(ingot_design_question *question, ingot_design_term_kind kind,
                             const char *text, ingot_error *error) {
  INGOT_REQUIRE(question->term_count < INGOT_DESIGN_MOST_TERMS, INGOT_BAD_INPUT,
                "more objectives and requirements than the limit of %d", INGOT_DESIGN_MOST_TERMS);
  ingot_design_term *term = &question->terms[question->term_count++];
  *term = (ingot_design_term){
      .kind = kind, .text = text, .condition = {.column = text}, .weight = 1, .twin = -1};
  question->has[kind] = true;
  if (kind == INGOT_DESIGN_TARGET)
    INGOT_TRY(read_pair(text, "fcc=0.5,bcc=0.5", &question->arena, &term->condition, error));
  if (kind == INGOT_DESIGN_REQUIREMENT)
    INGOT_TRY(ingot_condition_read(text, &question->arena, &term->condition, error));
  return INGOT_OK;
}

ingot_status ingot_design_terms_read(const ingot_options *options, ingot_design_question *question,
                                     const char **names, ingot_error *error) {
  for (ingot_design_term_kind kind = 0; kind < INGOT_DESIGN_TERM_KINDS; kind++)
    for (size_t n = 0; n < ingot_options_count(options, option_names[kind]); n++) {
      const char **items;
      size_t count;
      INGOT_TRY(ingot_text_split(ingot_options_nth(options, option_names[kind], n), ',',
                                 &question->arena, &items, &count, error));
      for (size_t i = 0; i < count; i++)
        INGOT_TRY_AT(add_term(question, kind, items[i], error), "--%s", option_names[kind]);
    }
  INGOT_REQUIRE(question->term_count > 0, INGOT_BAD_INPUT,
                "say what to look for, with --maximize, --minimize, --target or --require");
  for (size_t t = 0; t < question->term_count; t++) {
    const char *name = question->terms[t].condition.column;
    if (!is_fraction(name) && !is_own(name)) *names++ = name;
  }
  return INGOT_OK;
}

ingot_status ingot_design_terms_find_sources(ingot_design_question *question, ingot_error *error) {
  for (ingot_design_term *term = question->terms; term < question->terms + question->term_count;
       term++)
    INGOT_TRY_AT(find_source(question, term, error), "--%s", option_names[term->kind]);
  return INGOT_OK;
}

/* A derived column that lacks an element's data has no value for any alloy with it. */
static ingot_status check_derived(const ingot_design_question *question,
                                  const ingot_design_term *term, ingot_error *error) {
  const ingot_space *space = question->region.space;
  const ingot_evaluator *evaluator = &term->source->evaluator;
  if (evaluator->layout.columns[term->own].type == INGOT_TEXT) return INGOT_OK;
  INGOT_SCOPED(ingot_rows_free) ingot_rows rows = {0};
  for (int e = 0; e < space->element_count; e++) {
    double pure[INGOT_ELEMENT_COUNT] = {0};
    pure[e] = 1;
    const ingot_batch batch = {.count = 1,
                               .element_count = space->element_count,
                               .elements = space->elements,
                               .fractions = pure};
    INGOT_TRY(
        ingot_evaluator_ask(evaluator, &(ingot_work){.comm = MPI_COMM_SELF}, &batch, &rows, error));
    INGOT_REQUIRE(!isnan(*ingot_table_numbers(&rows.table, term->own)), INGOT_BAD_INPUT,
                  "there is no %s of an alloy with %s", term->condition.column,
                  ingot_element_symbol(space->elements[e]));
  }
  return INGOT_OK;
}

static ingot_status bind_term(ingot_design_question *question, ingot_design_term *term,
                              ingot_error *error) {
  const ingot_table *layout = &question->layout;
  const char *name = term->condition.column;
  INGOT_REQUIRE(!is_fraction(name) ||
                    ingot_table_require(layout, name, &term->column, error) == INGOT_OK,
                INGOT_BAD_INPUT, "the element of %s is not among --elements", name);
  INGOT_TRY(ingot_table_require(layout, name, &term->column, error));
  INGOT_TRY(ingot_condition_check(&term->condition, &layout->columns[term->column], error));
  INGOT_REQUIRE(term->kind == INGOT_DESIGN_REQUIREMENT ||
                    layout->columns[term->column].type != INGOT_TEXT,
                INGOT_BAD_INPUT, "%s holds text; --require can compare that", name);
  term->condition.column = layout->columns[term->column].name;
  if (term->source && term->source->kind->is_derived)
    INGOT_TRY(check_derived(question, term, error));
  INGOT_REQUIRE(term->column != question->at.target_distance ||
                    (term->kind == INGOT_DESIGN_REQUIREMENT && question->has[INGOT_DESIGN_TARGET]),
                INGOT_BAD_INPUT, "target_distance needs --target, and only --require can name it");
  for (const ingot_design_term *other = question->terms;
       other < term && term->kind != INGOT_DESIGN_REQUIREMENT; other++)
    INGOT_REQUIRE(other->column != term->column, INGOT_BAD_INPUT, "%s is an objective already",
                  name);

  if (is_own(name)) term->needs = question->source_count + 1;
  if (question->checker && term->source && term->source->engine == question->checker)
    term->twin = ingot_design_source_twin(term->source, term->own);
  return INGOT_OK;
}

/* A target's terms share the weight of `target_distance`. */
static ingot_status weigh(ingot_design_question *question, const ingot_condition *pair,
                          ingot_error *error) {
  INGOT_REQUIRE(pair->number > 0, INGOT_BAD_INPUT, "the weight of %s must be positive",
                pair->column);
  bool found = false;
  for (ingot_design_term *term = question->terms; term < question->terms + question->term_count;
       term++) {
    const bool target = term->kind == INGOT_DESIGN_TARGET;
    if (term->kind == INGOT_DESIGN_REQUIREMENT ||
        (strcasecmp(target ? "target_distance" : term->text, pair->column) != 0))
      continue;
    term->weight = pair->number;
    found = true;
  }
  INGOT_REQUIRE(found, INGOT_BAD_INPUT, "%s is not an objective", pair->column);
  return INGOT_OK;
}

static ingot_status read_weights(const char *text, ingot_design_question *question,
                                 ingot_error *error) {
  const char **items;
  size_t count;
  INGOT_TRY(ingot_text_split(text, ',', &question->arena, &items, &count, error));
  for (size_t i = 0; i < count; i++) {
    ingot_condition pair;
    INGOT_TRY(read_pair(items[i], "fcc=1,entropy=0.1", &question->arena, &pair, error));
    INGOT_TRY(weigh(question, &pair, error));
  }
  return INGOT_OK;
}

static ingot_status add_aim(ingot_design_question *question, size_t column, double sign,
                            ingot_error *error) {
  INGOT_REQUIRE(question->aim_count < INGOT_DESIGN_MOST_AIMS, INGOT_BAD_INPUT,
                "more objectives than the limit of %d for a front; --weights adds them into one",
                INGOT_DESIGN_MOST_AIMS);
  question->aims[question->aim_count++] = (ingot_design_aim){.column = column, .sign = sign};
  return INGOT_OK;
}

ingot_status ingot_design_terms_bind(const ingot_options *options, ingot_design_question *question,
                                     ingot_error *error) {
  ingot_design_term *const end = question->terms + question->term_count;
  for (ingot_design_term *term = question->terms; term < end; term++)
    INGOT_TRY_AT(bind_term(question, term, error), "--%s", option_names[term->kind]);
  question->weighted = ingot_options_has(options, "weights");
  if (question->weighted) {
    INGOT_TRY_AT(read_weights(ingot_options_text(options, "weights"), question, error),
                 "--weights");
    return add_aim(question, question->at.score, -1, error);
  }
  for (const ingot_design_term *term = question->terms;
       term < end && term->kind < INGOT_DESIGN_TARGET; term++)
    INGOT_TRY(add_aim(question, term->column, term->kind == INGOT_DESIGN_MAXIMIZE ? -1 : 1, error));
  if (question->has[INGOT_DESIGN_TARGET])
    INGOT_TRY(add_aim(question, question->at.target_distance, 1, error));
  return question->aim_count ? INGOT_OK : add_aim(question, question->at.margin, -1, error);
}
