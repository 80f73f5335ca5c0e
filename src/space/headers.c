#include "space/headers.h"

#include "base/text.h"
#include "chem/elements.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 16, LONGEST_HEADER = 80 };

static const char between_words[] = " \t\r\n_-.,:/()[]%";

/* Copies the next word, which also ends where a unit begins, as in "Alwt%". */
static const char *next_word(const char *text, char word[LONGEST_WORD]) {
  ingot_units units;
  size_t length = 0;
  do word[length++] = *text++;
  while (length + 1 < LONGEST_WORD && !strchr(between_words, *text) &&
         !ingot_units_scan(text, &units));
  word[length] = '\0';
  return text;
}

/* Returns false for a word that makes this the header of something else. */
static bool take_word(const char *word, bool first, ingot_header *header) {
  static const char *const names[] = {"alloy",    "formula",      "composition", "alloys",
                                      "formulas", "compositions", NULL};
  static const char *const by_weight[] = {"wt", "weight", "mass", NULL};
  static const char *const by_atoms[] = {"at", "atomic", "mol", "mole", NULL};
  static const char *const fillers[] = {"fraction", "frac", "content", "chemical",
                                        "nominal",  "name", NULL};
  const int name = ingot_text_place(word, names);
  const int element = ingot_element_find_any_case(word);
  const bool named = header->name_rank > 0 || header->element >= 0;
  if (first && strcasecmp(word, "x") == 0)
    header->fraction = true;
  else if (name >= 0 && header->element < 0)
    header->name_rank = name % 3 + 1;
  else if (ingot_text_place(word, by_weight) >= 0)
    header->units = INGOT_WEIGHT_PERCENT;
  else if (ingot_text_place(word, by_atoms) >= 0 && (named || strcmp(word, "At") != 0))
    header->units = INGOT_ATOMIC_PERCENT;
  else if (element >= 0 && !named)
    header->element = element;
  else
    return ingot_text_place(word, fillers) >= 0 || (named && strcmp(word, "in") == 0);
  return true;
}

/* Maps no-break spaces and full-width forms to ASCII. Returns false if the text does not fit. */
static bool simplify(const char *text, char plain[LONGEST_HEADER]) {
  size_t length = 0;
  for (; *text && length + 1 < LONGEST_HEADER; length++) {
    const bool no_break = strncmp(text, "\xC2\xA0", 2) == 0;
    const bool full_width = strncmp(text, "\xEF\xBC", 2) == 0 && text[2];
    plain[length] = (char)(no_break ? ' ' : full_width ? ' ' + (text[2] & 0x3F) : *text);
    text += no_break ? 2 : full_width ? 3 : 1;
  }
  plain[length] = '\0';
  return !*text;
}

ingot_header ingot_header_read(const char *text) {
  const ingot_header other = {.element = -1};
  char plain[LONGEST_HEADER] = "";
  if (!simplify(text, plain)) return other;
  text = plain;
  ingot_header header = {.element = -1, .percent = strchr(text, '%') != NULL};
  int words = 0;
  while (*(text += strspn(text, between_words))) {
    const size_t unit = ingot_units_scan(text, &header.units);
    char word[LONGEST_WORD];
    text = unit ? text + unit : next_word(text, word);
    if (!unit && !take_word(word, words == 0, &header)) return other;
    header.percent |= unit > 0;
    words++;
  }
  header.bare = words == 1;
  header.unit_only = header.name_rank == 0 && header.element < 0 && header.percent;
  return header;
}

bool ingot_header_knows(const void *column, const char *const *cells, size_t count) {
  int elements = 0;
  for (size_t i = 0; i < count; i++) {
    const ingot_header header = ingot_header_read(cells[i]);
    if (column ? strcasecmp(cells[i], column) == 0 : header.name_rank > 0) return true;
    elements += header.element >= 0;
  }
  return !column && elements >= 2;
}

bool ingot_mentions_weight(const char *text) {
  static const char *const phrases[] = {
      "weight fraction", "mass fraction", "by weight", "by mass", "%wt", "% wt",
      "gew.-%",          "gew%",          "masse-%",   "ma.-%"};
  for (size_t i = 0; i < INGOT_COUNT(phrases); i++)
    if (ingot_text_holds(text, phrases[i])) return true;
  for (ingot_units units; *text; text++)
    if (ingot_units_scan(text, &units) && units == INGOT_WEIGHT_PERCENT) return true;
  return false;
}
