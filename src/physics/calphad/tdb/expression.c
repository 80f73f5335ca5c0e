/* A recursive-descent parser for
 *
 *   value   := [lowest T] sum ; [highest T] (Y sum ; [highest T])* N
 *   sum     := product ((+ | -) product)*
 *   product := factor ((* | /) factor)*
 *   factor  := (+ | -)* (number | name | name(sum) | (sum)) [** factor]
 *
 * and a stack machine for the steps that it writes. */
#include "physics/calphad/tdb/expression.h"

#include "physics/calphad/tdb/statements.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum { LONGEST_NAME = 63 };

static const double bar = 1e5; /* Pa: a gas's standard pressure */

typedef enum {
  RANGE, /* heads `index` steps, which hold below the temperature `number` */
  NUMBER,
  TEMPERATURE,
  FUNCTION,
  NEGATE,
  LOGARITHM,
  EXPONENTIAL,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  POWER
} operation;

/* Steps are in postfix order. */
typedef struct ingot_tdb_step {
  operation operation;
  int index;
  double number;
} step;

/* A mistake in the text is INGOT_BAD_INPUT, which becomes the value's fault. */
typedef struct {
  const char *at;
  const ingot_tdb_value *functions;
  int function_count, depth;
  bool respelt;
  ingot_buffer *steps;
} parser;

static ingot_status emit(parser *p, step next, ingot_error *error) {
  return ingot_buffer_append(p->steps, &next, sizeof next, error);
}

static bool take(parser *p, const char *sign) {
  p->at += strspn(p->at, " ");
  if (strncmp(p->at, sign, strlen(sign)) != 0) return false;
  p->at += strlen(sign);
  return true;
}

static ingot_status unreadable(const parser *p, ingot_error *error) {
  if (!*p->at) return INGOT_ERROR(INGOT_BAD_INPUT, "the expression ends too early");
  return INGOT_ERROR(INGOT_BAD_INPUT, "cannot read the expression at '%.20s'", p->at);
}

static ingot_status parse_sum(parser *p, ingot_error *error);

static ingot_status parse_bracket(parser *p, ingot_error *error) {
  INGOT_TRY(parse_sum(p, error));
  return take(p, ")") ? INGOT_OK : unreadable(p, error);
}

static int compare_name(const void *name, const void *function) {
  return strcmp(name, ((const ingot_tdb_value *)function)->name);
}

static const ingot_tdb_value *find_function(const parser *p, const char *name) {
  return bsearch(name, p->functions, p->function_count, sizeof *p->functions, compare_name);
}

/* GSHERCR can only be GHSERCR, the reference energy of chromium. */
static const ingot_tdb_value *find_respelt(const parser *p, const char *name) {
  static const char stem[] = "GHSER";
  const size_t length = strlen(stem);
  char respelt[LONGEST_NAME + 1];
  if (strlen(name) <= length || name[0] != stem[0]) return NULL;
  for (size_t i = 0; i < length; i++)
    if (!memchr(name, stem[i], length)) return NULL;
  snprintf(respelt, sizeof respelt, "%s%s", stem, name + length);
  return find_function(p, respelt);
}

static ingot_status parse_name(parser *p, ingot_error *error) {
  char name[LONGEST_NAME + 1] = "";
  const size_t length = strspn(p->at, NAME_LETTERS);
  if (!length || length >= sizeof name) return unreadable(p, error);
  memcpy(name, p->at, length);
  p->at += length + (p->at[length] == '#');
  if (take(p, "(")) {
    const bool logarithm = !strcmp(name, "LN") || !strcmp(name, "LOG");
    INGOT_REQUIRE(logarithm || !strcmp(name, "EXP"), INGOT_BAD_INPUT, "%s() is not implemented",
                  name);
    INGOT_TRY(parse_bracket(p, error));
    return emit(p, (step){.operation = logarithm ? LOGARITHM : EXPONENTIAL}, error);
  }
  if (!strcmp(name, "T")) return emit(p, (step){.operation = TEMPERATURE}, error);
  if (!strcmp(name, "P"))
    return emit(p, (step){.operation = NUMBER, .number = INGOT_TDB_PRESSURE}, error);
  const ingot_tdb_value *function = find_function(p, name);
  if (!function) {
    function = find_respelt(p, name);
    p->respelt = p->respelt || function;
  }
  if (function)
    return emit(p, (step){.operation = FUNCTION, .index = (int)(function - p->functions)}, error);

  /* Thermo-Calc defines these two itself, so files use them without a definition. */
  if (!strcmp(name, "R"))
    return emit(p, (step){.operation = NUMBER, .number = INGOT_TDB_GAS_CONSTANT}, error);
  INGOT_REQUIRE(!strcmp(name, "RTLNP"), INGOT_BAD_INPUT, "the function %s is undefined", name);
  const double slope = INGOT_TDB_GAS_CONSTANT * log(INGOT_TDB_PRESSURE / bar);
  INGOT_TRY(emit(p, (step){.operation = NUMBER, .number = slope}, error));
  INGOT_TRY(emit(p, (step){.operation = TEMPERATURE}, error));
  return emit(p, (step){.operation = MULTIPLY}, error);
}

static ingot_status parse_factor(parser *p, ingot_error *error) {
  INGOT_REQUIRE(p->depth++ <= INGOT_TDB_MAX_NESTING, INGOT_BAD_INPUT,
                "the expression is nested more than %d deep", INGOT_TDB_MAX_NESTING);
  bool negative = false;
  while (take(p, "+") || take(p, "-")) negative ^= p->at[-1] == '-';
  double number;
  if (take(p, "("))
    INGOT_TRY(parse_bracket(p, error));
  else if (ingot_tdb_number(&p->at, &number))
    INGOT_TRY(emit(p, (step){.operation = NUMBER, .number = number}, error));
  else
    INGOT_TRY(parse_name(p, error));
  if (take(p, "**")) {
    INGOT_TRY(parse_factor(p, error));
    INGOT_TRY(emit(p, (step){.operation = POWER}, error));
  }
  p->depth--;
  return negative ? emit(p, (step){.operation = NEGATE}, error) : INGOT_OK;
}

static ingot_status parse_product(parser *p, ingot_error *error) {
  INGOT_TRY(parse_factor(p, error));
  while (take(p, "*") || take(p, "/")) {
    const step next = {.operation = p->at[-1] == '*' ? MULTIPLY : DIVIDE};
    INGOT_TRY(parse_factor(p, error));
    INGOT_TRY(emit(p, next, error));
  }
  return INGOT_OK;
}

static ingot_status parse_sum(parser *p, ingot_error *error) {
  INGOT_TRY(parse_product(p, error));
  while (take(p, "+") || take(p, "-")) {
    const step next = {.operation = p->at[-1] == '+' ? ADD : SUBTRACT};
    INGOT_TRY(parse_product(p, error));
    INGOT_TRY(emit(p, next, error));
  }
  return INGOT_OK;
}

/* Leaves `limit` alone where commas or nothing stand for it. Takes MatCalc's 6000.00.00 too. */
static bool take_limit(parser *p, double *limit) {
  p->at += strspn(p->at, " ,");
  if (!ingot_tdb_number(&p->at, limit)) return false;
  if (*p->at == '.') p->at += 1 + strspn(p->at + 1, "0");
  return true;
}

/* A leading number is the lower limit, unless it can only be the start of the expression. */
static ingot_status parse_lowest(parser *p, double *lowest, ingot_error *error) {
  if (take(p, ",")) {
    p->at += strspn(p->at, " ,");
    return INGOT_OK;
  }
  const char *start = p->at;
  double limit;
  if (!take_limit(p, &limit)) return INGOT_OK;
  INGOT_REQUIRE(*p->at != '+' && *p->at != '-', INGOT_BAD_INPUT,
                "%g may be the lower temperature limit or the first term: put a space or ',,'",
                limit);
  p->at += strspn(p->at, " ,");
  if (strchr(";*/", *p->at))
    p->at = start;
  else
    *lowest = limit;
  return INGOT_OK;
}

static ingot_status parse_ranges(parser *p, ingot_tdb_value *value, ingot_error *error) {
  INGOT_TRY(parse_lowest(p, &value->lowest, error));
  for (double previous = -INFINITY;;) {
    const size_t head = p->steps->size / sizeof(step);
    INGOT_TRY(emit(p, (step){.operation = RANGE}, error));
    INGOT_TRY(parse_sum(p, error));
    if (!take(p, ";") && *p->at) return unreadable(p, error);
    double limit = INFINITY;
    take_limit(p, &limit);
    p->at += strspn(p->at, " ,");
    const bool more = take(p, "Y");
    step *range = (step *)p->steps->data + head;
    range->index = (int)(p->steps->size / sizeof(step) - head - 1);
    range->number = more ? limit : INFINITY;
    value->highest = limit;
    if (!more) break;
    INGOT_REQUIRE(isfinite(limit) && limit >= previous, INGOT_BAD_INPUT,
                  "the temperature limits must be given, in rising order");
    previous = limit;
  }
  INGOT_REQUIRE(!strchr(p->at, ';'), INGOT_BAD_INPUT,
                "an expression follows the last range: a Y or a '!' is missing");
  return INGOT_OK;
}

ingot_status ingot_tdb_compile(const char *text, const ingot_tdb_value *functions,
                               int function_count, ingot_arena *arena, ingot_tdb_value *value,
                               ingot_error *error) {
  INGOT_BUFFER(steps);
  parser p = {
      .at = text, .functions = functions, .function_count = function_count, .steps = &steps};
  const ingot_status status = parse_ranges(&p, value, error);
  if (status == INGOT_BAD_INPUT)
    return ingot_arena_print(arena, &value->fault, error, "line %d: %s", value->line,
                             error->message);
  INGOT_TRY(status);
  value->respelt = p.respelt;
  step *kept;
  value->step_count = (int)(steps.size / sizeof(step));
  INGOT_ALLOCATE(arena, kept, value->step_count);
  value->steps = memcpy(kept, ingot_buffer_text(&steps), steps.size);
  return INGOT_OK;
}

enum { UNSEEN = 0, ON_PATH = -1 };

/* heights[i] becomes the length of the longest chain of functions that starts at value i. */
static ingot_status link_value(ingot_tdb_value *values, int index, int depth, int *heights,
                               ingot_arena *arena, ingot_error *error) {
  ingot_tdb_value *value = &values[index];
  int height = 1;
  heights[index] = ON_PATH;
  for (int i = 0; i < value->step_count && !value->fault; i++) {
    if (value->steps[i].operation != FUNCTION) continue;
    const int used = value->steps[i].index;
    if (heights[used] == UNSEEN && depth < INGOT_TDB_MAX_NESTING)
      INGOT_TRY(link_value(values, used, depth + 1, heights, arena, error));
    value->fault = values[used].fault;
    if (value->fault) break;
    if (heights[used] == ON_PATH)
      INGOT_TRY(ingot_arena_print(arena, &value->fault, error,
                                  "line %d: a cycle: the function %s depends on itself through %s",
                                  value->line, value->name, values[used].name));
    else if (heights[used] == UNSEEN || heights[used] > INGOT_TDB_MAX_NESTING)
      INGOT_TRY(ingot_arena_print(arena, &value->fault, error,
                                  "line %d: functions are nested more than %d deep", value->line,
                                  INGOT_TDB_MAX_NESTING));
    if (heights[used] >= height) height = heights[used] + 1;
  }
  heights[index] = height;
  return INGOT_OK;
}

ingot_status ingot_tdb_link(ingot_tdb_value *values, int count, ingot_arena *arena,
                            ingot_error *error) {
  INGOT_SCRATCH(scratch);
  int *heights;
  INGOT_ALLOCATE(&scratch, heights, count);
  for (int i = 0; i < count; i++)
    if (heights[i] == UNSEEN) INGOT_TRY(link_value(values, i, 0, heights, arena, error));
  return INGOT_OK;
}

ingot_status ingot_tdb_memo_create(const ingot_tdb_value *values, int count, ingot_arena *arena,
                                   ingot_tdb_memo *memo, ingot_error *error) {
  *memo = (ingot_tdb_memo){.values = values};
  INGOT_ALLOCATE(arena, memo->results, count);
  INGOT_ALLOCATE(arena, memo->temperatures, count);
  return INGOT_OK;
}

static double apply(operation sign, double left, double right) {
  switch (sign) {
  case NEGATE:
    return -right;
  case LOGARITHM:
    return log(right);
  case EXPONENTIAL:
    return exp(right);
  case ADD:
    return left + right;
  case SUBTRACT:
    return left - right;
  case MULTIPLY:
    return left * right;
  case DIVIDE:
    return left / right;
  default:
    return pow(left, right);
  }
}

/* Each level of nesting leaves at most a sum, a product and a base waiting on the stack. */
static double run(ingot_tdb_memo *memo, const step *steps, int count, double temperature) {
  double stack[3 * (INGOT_TDB_MAX_NESTING + 3)] = {0};
  double *top = stack;
  for (const step *next = steps; next < steps + count; next++) {
    if (next->operation == NUMBER) {
      *++top = next->number;
    } else if (next->operation == TEMPERATURE) {
      *++top = temperature;
    } else if (next->operation == FUNCTION) {
      *++top = ingot_tdb_evaluate(memo, next->index, temperature);
    } else {
      const double right = *top;
      if (next->operation >= ADD && top > stack) top--;
      *top = apply(next->operation, *top, right);
    }
  }
  return *top;
}

double ingot_tdb_evaluate(ingot_tdb_memo *memo, int value, double temperature) {
  if (memo->temperatures[value] == temperature) return memo->results[value];
  const ingot_tdb_value *ranges = &memo->values[value];
  if (temperature < ranges->lowest || temperature > ranges->highest) memo->extrapolated = ranges;
  const step *range = ranges->steps;
  while (temperature >= range->number) range += 1 + range->index;
  memo->temperatures[value] = temperature;
  return memo->results[value] = run(memo, range + 1, range->index, temperature);
}
