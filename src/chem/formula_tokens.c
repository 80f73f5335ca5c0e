/* From a cleaned name to symbols, amounts and brackets. */
#include "base/buffer.h"
#include "chem/elements.h"
#include "chem/formula_parts.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_READINGS = 4, MOST_QUOTED = 40 };

static const char digits[] = "0123456789";

/* A run of letters, and the ways to cut it into symbols. */
typedef struct {
  const char *letters;
  size_t length;
  signed char symbol[INGOT_NAME_MAX_LENGTH][2]; /* [start][letters - 1]: the element, or -1 */
  int ways[INGOT_NAME_MAX_LENGTH + 2];          /* [start]; counted to one past MOST_READINGS */
} word;

typedef struct {
  const char *next;
  bool has_capitals;
  ingot_tokens *tokens;
  size_t count;
  char closers[INGOT_NAME_MAX_DEPTH];
  int depth;
} scanner;

/* strtod follows the locale's decimal point, so it gets the digits without one. */
static bool scan_decimal(const char **cursor, double *value) {
  const char *text = *cursor;
  const size_t integers = strspn(text, digits);
  const size_t point = text[integers] == '.';
  const size_t decimals = point ? strspn(text + integers + 1, digits) : 0;
  if (integers + decimals == 0) return false;
  *cursor = text + integers + point + decimals;
  long exponent = 0;
  if (**cursor == 'e' || **cursor == 'E') {
    const char *power = *cursor + 1;
    if (ingot_is_digit(power[*power == '-' || *power == '+'])) {
      char *end;
      exponent = (long)fmax(-1e5, fmin(1e5, (double)strtol(power, &end, 10)));
      *cursor = end;
    }
  }
  if (exponent == 0 && integers + decimals <= DBL_DIG) {
    /* Both are exact, so their quotient is correctly rounded. */
    double whole = 0;
    double scale = 1;
    for (size_t i = 0; i < integers + point + decimals; i++)
      if (text[i] != '.') whole = 10 * whole + (text[i] - '0');
    for (size_t i = 0; i < decimals; i++) scale *= 10;
    *value = whole / scale;
    return true;
  }
  char plain[INGOT_NAME_MAX_LENGTH + 16];
  snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)integers, text, (int)decimals,
           text + integers + point, exponent - (long)decimals);
  *value = strtod(plain, NULL);
  return true;
}

static ingot_status scan_amount(const char **cursor, ingot_token *token, ingot_error *error) {
  const char *start = *cursor;
  *token = (ingot_token){.kind = INGOT_TOKEN_AMOUNT,
                         .padded = start[0] == '0' && ingot_is_digit(start[1])};
  INGOT_REQUIRE(scan_decimal(cursor, &token->amount), INGOT_BAD_INPUT, "stray character '%c'",
                *start);
  if (**cursor == '/') {
    double divisor;
    ++*cursor;
    INGOT_REQUIRE(scan_decimal(cursor, &divisor), INGOT_BAD_INPUT, "stray character '/'");
    token->amount /= divisor;
  }
  INGOT_REQUIRE(isfinite(token->amount), INGOT_BAD_INPUT, "the amount %.*s is out of range",
                (int)fmin((double)(*cursor - start), MOST_QUOTED), start);
  return INGOT_OK;
}

/* A capital may begin a symbol or end one; a small letter begins one only in text with no
 * capitals. */
static int symbol_at(const word *run, size_t start, size_t length, bool has_capitals) {
  if (start + length > run->length) return -1;
  if (has_capitals && !ingot_is_capital(run->letters[start])) return -1;
  char symbol[3] = {0};
  memcpy(symbol, run->letters + start, length);
  return ingot_element_find_any_case(symbol);
}

static int ways_through(const word *run, size_t start, size_t length) {
  return run->symbol[start][length - 1] < 0 ? 0 : run->ways[start + length];
}

static void count_ways(word *run) {
  run->ways[run->length] = 1;
  run->ways[run->length + 1] = 0;
  for (size_t i = run->length; i-- > 0;) {
    const int ways = ways_through(run, i, 1) + ways_through(run, i, 2);
    run->ways[i] = ways > MOST_READINGS ? MOST_READINGS + 1 : ways;
  }
}

/* The length of the symbol at `start` in reading number `*reading` of the rest of the run.
 * Readings with two-letter symbols, the likelier ones, come first. */
static size_t step(const word *run, size_t start, int *reading) {
  if (*reading < ways_through(run, start, 2)) return 2;
  *reading -= ways_through(run, start, 2);
  return 1;
}

static ingot_status refuse_ambiguous(const word *run, ingot_error *error) {
  INGOT_BUFFER(spellings);
  for (int n = 0; n < run->ways[0] && n < MOST_READINGS; n++) {
    INGOT_TRY(ingot_buffer_print(&spellings, error, "%s", n ? " or " : ""));
    int reading = n;
    for (size_t i = 0, length; i < run->length && i < MOST_QUOTED; i += length) {
      length = step(run, i, &reading);
      INGOT_TRY(ingot_buffer_print(&spellings, error, "%s%s",
                                   ingot_element_symbol(run->symbol[i][length - 1]),
                                   length == 1 && i + 1 < run->length ? "1" : ""));
    }
  }
  return INGOT_ERROR(INGOT_BAD_INPUT, "%.*s can be read in several ways; write %s%s",
                     (int)fmin((double)run->length, MOST_QUOTED), run->letters, spellings.data,
                     run->ways[0] > MOST_READINGS ? ", among others" : "");
}

/* Names the letters at the furthest place that symbols lead to. */
static ingot_status refuse_unknown(const word *run, ingot_error *error) {
  bool reached[INGOT_NAME_MAX_LENGTH + 2] = {true};
  size_t first = 0;
  for (size_t i = 0; i < run->length; i++) {
    if (!reached[i]) continue;
    first = i;
    for (size_t k = 0; k < 2; k++) reached[i + k + 1] |= run->symbol[i][k] >= 0;
  }
  if (first > 0 && !ingot_is_capital(run->letters[first]) &&
      ingot_is_capital(run->letters[first - 1]))
    first--;
  size_t end = first + 1;
  while (end < run->length && end < first + MOST_QUOTED && !ingot_is_capital(run->letters[end]))
    end++;
  const size_t length = end - first;
  const char *hint = "";
  if (length > 2) hint = "; give the composition, since ingot knows no trade names";
  if (length == 1 && run->letters[first] == 'x') hint = "; for a series in x, use --path";
  return INGOT_ERROR(INGOT_BAD_INPUT, "%.*s is not an element from H to Pu%s", (int)length,
                     run->letters + first, hint);
}

/* Whether the whole name is this run and an amount that no pure element would carry. */
static bool has_odd_amount(const scanner *scan, const word *run) {
  const char *rest = run->letters + run->length;
  rest += strspn(rest, " ");
  ingot_token token;
  ingot_error ignored;
  if (scan->count > 0 || !(ingot_is_digit(*rest) || *rest == '.')) return false;
  return scan_amount(&rest, &token, &ignored) == INGOT_OK && !rest[strspn(rest, " ")] &&
         token.amount != 1 && token.amount != 100;
}

static ingot_status scan_symbols(scanner *scan, ingot_error *error) {
  word run;
  run.letters = scan->next;
  for (run.length = 0; ingot_is_letter(*scan->next); scan->next++) run.length++;
  for (size_t i = 0; i < run.length; i++)
    for (size_t k = 0; k < 2; k++)
      run.symbol[i][k] = (signed char)symbol_at(&run, i, k + 1, scan->has_capitals);

  const int whole = run.length == 1   ? run.symbol[0][0] + 0
                    : run.length == 2 ? run.symbol[0][1] + 0
                                      : -1;
  const bool grade = whole >= 0 && has_odd_amount(scan, &run);
  if (grade) run.symbol[0][run.length - 1] = -1;
  /* A term of a list is one element, so NI is nickel there. */
  if (whole >= 0 && run.length == 2 && scan->tokens->separated) run.symbol[0][0] = -1;
  count_ways(&run);
  INGOT_REQUIRE(run.ways[0] > 0 || !grade, INGOT_BAD_INPUT,
                "one element with an amount looks like the name of a grade; write %s for the "
                "element, or spell the alloy out",
                ingot_element_symbol(whole));
  if (run.ways[0] == 0) return refuse_unknown(&run, error);
  if (run.ways[0] > 1) return refuse_ambiguous(&run, error);
  int reading = 0;
  for (size_t i = 0, length; i < run.length; i += length) {
    length = step(&run, i, &reading);
    scan->tokens->at[scan->count++] = (ingot_token){
        .kind = INGOT_TOKEN_SYMBOL, .element = run.symbol[i][length - 1], .text = run.letters + i};
  }
  return INGOT_OK;
}

static ingot_status scan_mark(scanner *scan, ingot_token *token, ingot_error *error) {
  const char mark = *scan->next++;
  if (strchr("([{", mark)) {
    INGOT_REQUIRE(scan->depth < INGOT_NAME_MAX_DEPTH, INGOT_BAD_INPUT,
                  "brackets are nested deeper than the limit of %d", INGOT_NAME_MAX_DEPTH);
    scan->closers[scan->depth++] = (char)(mark == '(' ? ')' : mark == '[' ? ']' : '}');
    *token = (ingot_token){.kind = INGOT_TOKEN_OPEN};
  } else if (strchr(")]}", mark)) {
    INGOT_REQUIRE(scan->depth > 0 && scan->closers[--scan->depth] == mark, INGOT_BAD_INPUT,
                  "'%c' closes no bracket of its kind", mark);
    *token = (ingot_token){.kind = INGOT_TOKEN_CLOSE};
  } else if (mark == INGOT_BALANCE_MARK) {
    scan->tokens->has_balance = true;
    *token = (ingot_token){.kind = INGOT_TOKEN_BALANCE};
  } else {
    INGOT_REQUIRE(mark != ',' || scan->depth == 0, INGOT_BAD_INPUT,
                  "commas in a group do not give its shares; write them, as in (Fe0.7Cr0.3)23C6");
    *token = (ingot_token){.kind = INGOT_TOKEN_SEPARATOR};
  }
  return INGOT_OK;
}

/* The minus of an exponent is no dash. */
static bool has_separators(const char *text) {
  for (const char *c = strpbrk(text, ",-"); c; c = strpbrk(c + 1, ",-")) {
    const bool exponent = *c == '-' && c - text >= 2 && (c[-1] == 'e' || c[-1] == 'E') &&
                          (ingot_is_digit(c[-2]) || c[-2] == '.') && ingot_is_digit(c[1]);
    if (!exponent) return true;
  }
  return false;
}

ingot_status ingot_formula_tokenise(const char *text, ingot_tokens *tokens, ingot_error *error) {
  scanner scan = {.next = text, .has_capitals = ingot_has_capitals(text), .tokens = tokens};
  tokens->separated = has_separators(text);
  tokens->has_balance = false;
  while (*(scan.next += strspn(scan.next, " "))) {
    if (ingot_is_letter(*scan.next)) {
      INGOT_TRY(scan_symbols(&scan, error));
      continue;
    }
    ingot_token *token = &tokens->at[scan.count++];
    const char *start = scan.next;
    const bool mark = strchr("()[]{},-", *start) || *start == INGOT_BALANCE_MARK;
    INGOT_TRY(mark ? scan_mark(&scan, token, error) : scan_amount(&scan.next, token, error));
    token->text = start;
    INGOT_REQUIRE(mark || scan.count == 1 || token[-1].kind != INGOT_TOKEN_AMOUNT, INGOT_BAD_INPUT,
                  "two numbers in a row, %g and %g", token[-1].amount, token->amount);
  }
  INGOT_REQUIRE(scan.depth == 0, INGOT_BAD_INPUT, "a bracket is never closed");
  tokens->at[scan.count] = (ingot_token){.kind = INGOT_TOKEN_END, .text = scan.next};
  for (size_t i = 1; i < scan.count; i++) tokens->at[i].spaced = tokens->at[i].text[-1] == ' ';
  return INGOT_OK;
}
