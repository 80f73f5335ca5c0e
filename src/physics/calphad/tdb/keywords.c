/* Keywords, and how a statement is known by its shape where its keyword alone proves nothing. */
#include "physics/calphad/tdb/statements.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define KEYWORD_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-"

enum { SHORTEST_KEYWORD = 3, LONGEST_WORD = 63, LOOK_AHEAD = 2000 };

static const struct {
  const char *name;
  ingot_tdb_keyword keyword;
} keywords[] = {{"PARAMETER", INGOT_TDB_PARAMETER},
                {"FUNCTION", INGOT_TDB_FUNCTION},
                {"ELEMENT", INGOT_TDB_ELEMENT},
                {"SPECIES", INGOT_TDB_SPECIES},
                {"PHASE", INGOT_TDB_PHASE},
                {"CONSTITUENTS", INGOT_TDB_CONSTITUENT},
                {"ADD_CONSTITUENTS", INGOT_TDB_CONSTITUENT},
                {"TYPE_DEFINITION", INGOT_TDB_TYPE_DEFINITION},
                {"ATTACH_CONTRIBUTION", INGOT_TDB_ATTACH_CONTRIBUTION},
                {"DEFAULT_COMMAND", INGOT_TDB_DEFAULT_COMMAND},
                {"DEFINE_SYSTEM_DEFAULT", INGOT_TDB_SETTING},
                {"TEMPERATURE_LIMITS", INGOT_TDB_SETTING},
                {"REFERENCE_ELEMENT", INGOT_TDB_SETTING},
                {"ADD_COMPOSITION_SET", INGOT_TDB_SETTING},
                {"CREATE_NEW_PHASE", INGOT_TDB_SETTING},
                {"DIFFUSION", INGOT_TDB_SETTING},
                {"ZERO_VOLUME_SPECIES", INGOT_TDB_SETTING},
                {"ZEROVOLUME_SPECIES", INGOT_TDB_SETTING},
                {"REFERENCE_FILE", INGOT_TDB_SETTING},
                {"DATABASE_INFORMATION", INGOT_TDB_PROSE},
                {"VERSION_DATE", INGOT_TDB_PROSE},
                {"VERSION_DATA", INGOT_TDB_PROSE},
                {"ASSESSED_SYSTEMS", INGOT_TDB_PROSE},
                {"ADD_REFERENCES", INGOT_TDB_REFERENCES},
                {"LIST_OF_REFERENCES", INGOT_TDB_REFERENCES}};

static bool joins(char letter) {
  return letter == '_' || letter == '-';
}

bool ingot_tdb_abbreviates(const char *word, const char *full) {
  if (!*word) return false;
  for (; *word; word++, full++) {
    if (joins(*word)) full += strcspn(full, "_-");
    if (joins(*word) ? !*full : *word != *full) return false;
  }
  return true;
}

char *ingot_tdb_word(char **cursor, const char *separators) {
  char *word = *cursor + strspn(*cursor, separators);
  *cursor = word + strcspn(word, separators);
  if (**cursor) *(*cursor)++ = '\0';
  return word;
}

bool ingot_tdb_number(const char **cursor, double *value) {
  const char *start = *cursor;
  const char *end = start + strspn(start, DIGITS);
  if (*end == '.') end += 1 + strspn(end + 1, DIGITS);
  if (end == start + (*start == '.')) return false;
  if (*end == 'E') {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    if (strspn(exponent, DIGITS)) end = exponent + strspn(exponent, DIGITS);
  }
  char digits[LONGEST_WORD + 1] = "";
  if (end - start > LONGEST_WORD) return false;
  *value = strtod(memcpy(digits, start, end - start), NULL);
  *cursor = end;
  return true;
}

ingot_tdb_keyword ingot_tdb_keyword_at(const char *text, size_t *length) {
  char word[LONGEST_WORD + 1] = "";
  *length = strspn(text, KEYWORD_LETTERS);
  if (*length < SHORTEST_KEYWORD || *length > LONGEST_WORD) return INGOT_TDB_UNKNOWN;
  memcpy(word, text, *length);
  for (size_t i = 0; i < INGOT_COUNT(keywords); i++)
    if (ingot_tdb_abbreviates(word, keywords[i].name)) return keywords[i].keyword;
  return INGOT_TDB_UNKNOWN;
}

static const char *skip_words(const char *text, int count) {
  text += strspn(text, INGOT_TDB_BLANKS);
  for (int i = 0; i < count; i++) {
    text += strcspn(text, INGOT_TDB_BLANKS);
    text += strspn(text, INGOT_TDB_BLANKS);
  }
  return text;
}

static bool starts_with_one_of(const char *text, const char *letters) {
  return *text && strchr(letters, *text);
}

static bool has_parameter_shape(const char *text) {
  const char *end = memchr(text, ')', strnlen(text, LOOK_AHEAD));
  return end && memchr(text, '(', end - text) &&
         starts_with_one_of(skip_words(end + 1, 0), DIGITS ",+-");
}

static bool has_function_shape(const char *text) {
  const char *second = skip_words(text, 2);
  return starts_with_one_of(second, DIGITS ",") && memchr(second, ';', strnlen(second, LOOK_AHEAD));
}

ingot_tdb_keyword ingot_tdb_keyword_by_shape(const char *text) {
  for (int skipped = 0; skipped < 2; skipped++) {
    const char *word = skip_words(text, skipped);
    const bool bracket =
        isalpha((unsigned char)*word) && memchr(word, '(', strcspn(word, INGOT_TDB_BLANKS));
    if (bracket && has_parameter_shape(word)) return INGOT_TDB_PARAMETER;
  }
  if (has_function_shape(text)) return INGOT_TDB_FUNCTION;
  return *skip_words(text, 2) == ':' ? INGOT_TDB_CONSTITUENT : INGOT_TDB_UNKNOWN;
}

bool ingot_tdb_starts_statement(const char *text, bool in_prose) {
  size_t length;
  const ingot_tdb_keyword keyword = ingot_tdb_keyword_at(text, &length);
  if (keyword >= INGOT_TDB_SETTING || !starts_with_one_of(text + length, INGOT_TDB_BLANKS))
    return false;
  const char *second = skip_words(text, 2);
  const char *third = skip_words(text, 3);
  const char *fourth = skip_words(text, 4);
  switch (keyword) {
  case INGOT_TDB_PARAMETER:
    return has_parameter_shape(text + length);
  case INGOT_TDB_FUNCTION:
    return has_function_shape(text);
  case INGOT_TDB_ELEMENT:
    return starts_with_one_of(third, DIGITS ".") && starts_with_one_of(fourth, DIGITS ".");
  case INGOT_TDB_PHASE:
    return starts_with_one_of(third, DIGITS) && starts_with_one_of(fourth, DIGITS ".") &&
           (!in_prose || *second == '%');
  case INGOT_TDB_CONSTITUENT:
    return *second == ':';
  case INGOT_TDB_SPECIES:
    return !in_prose && *second && !*third;
  default:
    return length > strlen("DEFAULT") && strcspn(text, "_-") < length;
  }
}
