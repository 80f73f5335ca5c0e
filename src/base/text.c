#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool ingot_text_number(const char *text, double *value) {
  if (!*text || text[strspn(text, "0123456789+-.eE")]) return false;
  char *end;
  *value = strtod(text, &end);
  return !*end && isfinite(*value);
}

ingot_status ingot_text_split(const char *text, char separator, ingot_arena *arena,
                              const char ***items, size_t *count, ingot_error *error) {
  *count = 1;
  for (const char *c = text; *c; c++) *count += *c == separator;
  INGOT_ALLOCATE(arena, *items, *count);
  for (size_t i = 0; i < *count; i++) {
    const char *end = text + strcspn(text, (char[]){separator, '\0'});
    const char *next = end + 1;
    while (text < end && *text == ' ') text++;
    while (end > text && end[-1] == ' ') end--;
    INGOT_TRY(ingot_arena_print(arena, &(*items)[i], error, "%.*s", (int)(end - text), text));
    text = next;
  }
  return INGOT_OK;
}

int ingot_text_place(const char *word, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (strcasecmp(word, words[i]) == 0) return i;
  return -1;
}

bool ingot_text_holds(const char *text, const char *part) {
  for (; *text; text++)
    if (strncasecmp(text, part, strlen(part)) == 0) return true;
  return false;
}

bool ingot_text_holds_word(const char *text, const char *word, size_t length) {
  for (const char *at = text; *at; at++) {
    if (at > text && isalpha((unsigned char)at[-1])) continue;
    if (strncasecmp(at, word, length) == 0 && !isalpha((unsigned char)at[length])) return true;
  }
  return false;
}

size_t ingot_text_decode(const char *text, uint32_t *code) {
  static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const unsigned char lead = (unsigned char)*text;
  *code = lead;
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  *code &= 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    *code = *code << 6 | (text[i] & 0x3F);
  }
  const bool is_surrogate = *code >= 0xD800 && *code < 0xE000;
  return *code < least[length] || *code > 0x10FFFF || is_surrogate ? 0 : length;
}

size_t ingot_text_fitting(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  while (length > 0 && (text[length] & 0xC0) == 0x80) length--;
  return length;
}

ingot_status ingot_text_shell_word(ingot_buffer *line, const char *word, ingot_error *error) {
  const char *plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-.,/:=_%@";
  if (*word && !word[strspn(word, plain)]) return ingot_buffer_print(line, error, "%s", word);
  INGOT_TRY(ingot_buffer_append(line, "'", 1, error));
  for (; *word; word++)
    INGOT_TRY(*word == '\'' ? ingot_buffer_append(line, "'\\''", 4, error)
                            : ingot_buffer_append(line, word, 1, error));
  return ingot_buffer_append(line, "'", 1, error);
}

void ingot_text_show(FILE *stream, const char *text) {
  for (; *text; text++) fputc((unsigned char)*text < ' ' || *text == '\x7f' ? ' ' : *text, stream);
}

/* Levenshtein's distance, in any letter case, to the first 64 characters of `name`. */
static size_t count_edits(const char *typed, const char *name) {
  enum { LONGEST = 64 };
  const size_t length = strnlen(name, LONGEST);
  size_t row[LONGEST + 1] = {0};
  for (size_t j = 0; j <= length; j++) row[j] = j;
  for (; *typed; typed++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      const size_t change =
          diagonal + (tolower((unsigned char)*typed) != tolower((unsigned char)name[j - 1]));
      const size_t gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = change < gap ? change : gap;
    }
  }
  return row[length];
}

void ingot_suggestion_consider(ingot_suggestion *nearest, const char *name) {
  const size_t edits = count_edits(nearest->typed, name);
  if (!nearest->name || edits < nearest->edits)
    *nearest = (ingot_suggestion){.typed = nearest->typed, .name = name, .edits = edits};
}

void ingot_text_remarks(FILE *log, const char *remarks) {
  INGOT_SCRATCH(scratch);
  const char **lines;
  size_t count;
  ingot_error ignored;
  if (!log || ingot_text_split(remarks, '\n', &scratch, &lines, &count, &ignored) != INGOT_OK)
    return;
  for (size_t i = 0; i < count; i++) {
    if (!*lines[i]) continue;
    fputs("ingot: ", log);
    ingot_text_show(log, lines[i]);
    fputc('\n', log);
  }
}
