/* Cuts a file into statements. A '!' ends each, but published files have too few or too many. */
#include "physics/calphad/tdb/statements.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_SHOWN = 63, SNIFFED = 16 };

typedef struct {
  ingot_arena *arena;
  ingot_buffer *statements, *remarks;
  int remark_count;
  ingot_tdb_keyword previous; /* of the last statement, also if that was not kept */
} splitter;

/* Capitals, no comments, and only spaces and newlines as blanks. Control characters, a no-break
 * space and a byte-order mark count as spaces. */
static void clean(const char *bytes, size_t size, char *text) {
  bool comment = false;
  for (size_t i = 0; i < size; i++) {
    const unsigned char byte = bytes[i];
    if (byte == '\n' || (byte == '\r' && (i + 1 == size || bytes[i + 1] != '\n'))) {
      *text++ = '\n';
      comment = false;
    } else if (comment || byte == '$') {
      comment = true;
    } else if (byte >= 'a' && byte <= 'z') {
      *text++ = (char)(byte - 'a' + 'A');
    } else {
      /* A typographic minus sign or a zeroed byte must not vanish, so it is kept as a mark. */
      const bool mark = i < 3 && size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3);
      const bool blank = (byte && byte < ' ') || byte == 0xa0 || byte == 0xc2 || mark;
      *text++ = (char)(blank ? ' ' : byte > '~' || !byte ? '?' : byte);
    }
  }
}

static ingot_tdb_statement *last_of(const splitter *s) {
  return (ingot_tdb_statement *)(s->statements->data + s->statements->size) - 1;
}

static bool has_value(ingot_tdb_keyword keyword) {
  return keyword == INGOT_TDB_PARAMETER || keyword == INGOT_TDB_FUNCTION;
}

/* Where another statement begins inside this one, or NULL; `line` moves to there. */
static char *find_next(const ingot_tdb_statement *statement, int *line) {
  const bool prose = statement->keyword >= INGOT_TDB_PROSE;
  bool first_on_line = false;
  for (char *at = statement->text; *at; at++) {
    if (*at == '\n') {
      ++*line;
      first_on_line = true;
    }
    if (strchr(INGOT_TDB_BLANKS, *at)) continue;
    const bool after_blank = at > statement->text && at[-1] == ' ';
    if ((first_on_line || (!prose && after_blank)) && ingot_tdb_starts_statement(at, prose))
      return at;
    first_on_line = false;
  }
  return NULL;
}

/* Other programs drop the second of two statements that run together, so what the file means is in
 * doubt. That concerns a value or a phase when an alloy needs it, and a definition always. */
static ingot_status note_missing_end(splitter *s, ingot_tdb_statement *statement, int next_line,
                                     ingot_error *error) {
  const char *flaw;
  INGOT_TRY(
      ingot_arena_print(s->arena, &flaw, error,
                        "line %d: a '!' is missing: the statement runs into the next, on line %d",
                        statement->line, next_line));
  switch (statement->keyword) {
  case INGOT_TDB_PARAMETER:
  case INGOT_TDB_FUNCTION:
  case INGOT_TDB_PHASE:
  case INGOT_TDB_CONSTITUENT:
    statement->flaw = flaw;
    return INGOT_OK;
  case INGOT_TDB_TYPE_DEFINITION:
  case INGOT_TDB_ATTACH_CONTRIBUTION:
  case INGOT_TDB_DEFAULT_COMMAND:
  case INGOT_TDB_UNKNOWN:
    return INGOT_ERROR(INGOT_BAD_INPUT, "%s", flaw);
  default:
    if (s->remark_count++ >= INGOT_TDB_MOST_REMARKS) return INGOT_OK;
    return ingot_buffer_print(s->remarks, error, "%s; both are read\n", flaw);
  }
}

/* A misspelt or missing keyword leaves a statement whose shape still shows what it concerns. */
static ingot_status identify(splitter *s, char *text, ingot_tdb_statement *statement,
                             ingot_error *error) {
  size_t length;
  statement->keyword = ingot_tdb_keyword_at(text, &length);
  if (statement->keyword == INGOT_TDB_UNKNOWN) {
    statement->keyword = ingot_tdb_keyword_by_shape(text);
    length = strcspn(text, INGOT_TDB_BLANKS);
    INGOT_TRY(ingot_arena_print(
        s->arena, &statement->flaw, error,
        "line %d: the statement '%.*s' is unknown, and might change an energy", statement->line,
        length < LONGEST_SHOWN ? (int)length : LONGEST_SHOWN, text));
    if (statement->keyword == INGOT_TDB_PARAMETER && memchr(text, '(', length)) length = 0;
  }
  statement->text = text + length;
  return INGOT_OK;
}

/* Adds what stands before one '!'. */
static ingot_status add_statements(splitter *s, char *text, int line, ingot_error *error) {
  while (text) {
    ingot_tdb_statement statement = {.line = line};
    INGOT_TRY(identify(s, text, &statement, error));
    text = find_next(&statement, &line);
    if (text) {
      text[-1] = '\0';
      INGOT_TRY(note_missing_end(s, &statement, line, error));
    }
    s->previous = statement.keyword;
    if (statement.keyword >= INGOT_TDB_SETTING && statement.keyword != INGOT_TDB_UNKNOWN) continue;
    for (char *at = strchr(statement.text, '\n'); at; at = strchr(at, '\n')) *at = ' ';
    INGOT_TRY(ingot_buffer_append(s->statements, &statement, sizeof statement, error));
  }
  return INGOT_OK;
}

/* Whether the text goes on with the value before it, which a stray '!' then cut in two. */
static bool continues_value(const splitter *s, const char *text) {
  size_t length;
  if (!has_value(s->previous) || ingot_tdb_keyword_at(text, &length) != INGOT_TDB_UNKNOWN)
    return false;
  if (isalpha((unsigned char)*text) && ingot_tdb_keyword_by_shape(text) != INGOT_TDB_UNKNOWN)
    return false;
  return strchr(text, ';') || (!strchr(last_of(s)->text, ';') && !isalpha((unsigned char)*text));
}

static ingot_status add_piece(splitter *s, char *text, int line, ingot_error *error) {
  if (!continues_value(s, text)) return add_statements(s, text, line, error);
  ingot_tdb_statement *cut = last_of(s);
  INGOT_TRY(ingot_arena_print(s->arena, &cut->flaw, error,
                              "line %d: a stray '!' cuts the statement in two", cut->line));
  const ingot_tdb_statement rest = {.keyword = INGOT_TDB_PROSE, .line = line, .text = text};
  char *next = find_next(&rest, &line);
  return add_statements(s, next, line, error);
}

/* Other programs ignore the rest of a line after a '!', so files have remarks there, and reference
 * tags and descriptions with a second '!'. Returns where the text goes on. */
static char *skip_remark(const splitter *s, char *text) {
  char *start = text + strspn(text, " ");
  char *end = start + strcspn(start, "!;\n");
  size_t length;
  if (*end == ';' || ingot_tdb_keyword_at(start, &length) != INGOT_TDB_UNKNOWN) return text;
  if (has_value(s->previous) && !strchr(last_of(s)->text, ';') && strchr("+-*/(", *start))
    return text;
  if (*end != '!') return end;
  const char *after_word = start + strcspn(start, " !");
  const bool one_word = after_word + strspn(after_word, " ") == end;
  return one_word || !isalpha((unsigned char)*start) ? end : text;
}

/* Text that no '!' ends. MatCalc's files close with references, with or without a keyword. */
static ingot_status check_tail(char *text, int line, ingot_error *error) {
  size_t length;
  const ingot_tdb_keyword keyword = ingot_tdb_keyword_at(text, &length);
  const char *next_line = text + strcspn(text, "\n");
  const bool several_lines = next_line[strspn(next_line, INGOT_TDB_BLANKS)];
  INGOT_REQUIRE(keyword == INGOT_TDB_REFERENCES || (keyword == INGOT_TDB_UNKNOWN && several_lines),
                INGOT_BAD_INPUT,
                "line %d: the file ends inside this statement, before its '!': it is truncated",
                line);
  const ingot_tdb_statement tail = {.keyword = INGOT_TDB_PROSE, .line = line, .text = text};
  INGOT_REQUIRE(!find_next(&tail, &line), INGOT_BAD_INPUT,
                "line %d: a '!' is missing: the statement runs into the next, on line %d",
                tail.line, line);
  return INGOT_OK;
}

ingot_status ingot_tdb_split(const char *bytes, size_t size, ingot_arena *arena,
                             ingot_buffer *statements, ingot_buffer *remarks, ingot_error *error) {
  INGOT_REQUIRE(!size || !memchr(bytes, 0, size < SNIFFED ? size : SNIFFED), INGOT_BAD_INPUT,
                "this is not plain text: it may be encrypted, compressed or saved as UTF-16");
  char *text;
  INGOT_ALLOCATE(arena, text, size + 1);
  clean(bytes, size, text);
  splitter s = {
      .arena = arena, .statements = statements, .remarks = remarks, .previous = INGOT_TDB_PROSE};
  for (int line = 1; *text;) {
    if (strchr(INGOT_TDB_BLANKS "!", *text)) {
      line += *text++ == '\n';
      continue;
    }
    char *start = text;
    const int first_line = line;
    for (; *text && *text != '!'; text++) line += *text == '\n';
    if (!*text) return check_tail(start, first_line, error);
    *text++ = '\0';
    INGOT_TRY(add_piece(&s, start, first_line, error));
    text = skip_remark(&s, text);
  }
  return INGOT_OK;
}
