/* From a name as pasted from a paper or a web page to plain ASCII and a unit. */
#include "base/text.h"
#include "chem/formula_parts.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

enum { DROP = -1, STRAY = 0, MIDDLE_DOT = 1 };

static const struct {
  uint32_t first, last;
  int ascii;
  bool counts_up;
} look_alikes[] = {{'\t', '\r', ' '},
                   {0x00A0, 0x00A0, ' '},
                   {0x2000, 0x200A, ' '},
                   {0x202F, 0x202F, ' '},
                   {0x205F, 0x205F, ' '},
                   {0x3000, 0x3000, ' '},
                   {0x00AD, 0x00AD, DROP},
                   {0x200B, 0x200F, DROP},
                   {0x2060, 0x2060, DROP},
                   {0xFEFF, 0xFEFF, DROP},
                   {0x2010, 0x2015, '-'},
                   {0x2212, 0x2212, '-'},
                   {0xFE63, 0xFE63, '-'},
                   {0x00B7, 0x00B7, MIDDLE_DOT},
                   {0x2219, 0x2219, MIDDLE_DOT},
                   {0x22C5, 0x22C5, MIDDLE_DOT},
                   {0x2044, 0x2044, '/'},
                   {0x2080, 0x2089, '0', true},
                   {0x208D, 0x208E, '(', true},
                   {0xFF01, 0xFF5E, '!', true},
                   {' ', '~', ' ', true}};

static int ascii_of(uint32_t code) {
  for (size_t i = INGOT_COUNT(look_alikes); i-- > 0;)
    if (code >= look_alikes[i].first && code <= look_alikes[i].last)
      return look_alikes[i].ascii +
             (look_alikes[i].counts_up ? (int)(code - look_alikes[i].first) : 0);
  return STRAY;
}

static ingot_status to_ascii(const char *text, char *out, ingot_error *error) {
  while (*text) {
    uint32_t code;
    const size_t length = ingot_text_decode(text, &code);
    INGOT_REQUIRE(length > 0, INGOT_BAD_INPUT, "the text is not UTF-8");
    const int ascii = ascii_of(code);
    const bool raised = code == 0xB2 || code == 0xB3 || code == 0xB9 || code >> 4 == 0x207;
    INGOT_REQUIRE(!raised, INGOT_BAD_INPUT,
                  "the superscript '%.*s' may be a footnote mark or an amount; remove it or write "
                  "it on the line",
                  (int)length, text);

    INGOT_REQUIRE(ascii != STRAY, INGOT_BAD_INPUT, "stray character U+%04X", (unsigned)code);
    if (ascii != DROP) *out++ = (char)ascii;
    text += length;
  }
  *out = '\0';
  return INGOT_OK;
}

static size_t match_any(const char *text, const char *const *words) {
  for (; *words; words++)
    if ((*text | 0x20) == (**words | 0x20) && strncasecmp(text, *words, strlen(*words)) == 0)
      return strlen(*words);
  return 0;
}

/* Outside LaTeX, a single underscore before a last whole number more often numbers a sample, as in
 * CoCrFeNi_2. It is then judged as a space would be. */
static void loosen_sample_number(char *text) {
  char *mark = strchr(text, '_');
  if (!mark || strpbrk(text, "$\\") || !ingot_is_digit(mark[1])) return;
  if (!mark[1 + strspn(mark + 1, "0123456789 ")]) *mark = ' ';
}

/* Removes LaTeX and HTML in place. Braces that no command or underscore opens are brackets. */
static void strip_markup(char *text) {
  static const char *const openers[] = {
      "_{", "\\mathrm{", "\\textrm{", "\\text{", "\\textsubscript{", "\\ce{", "{\\rm", NULL};
  static const char *const silent[] = {"$",    "{}",     "<sub>",   "</sub>",
                                       "\\rm", "\\left", "\\right", NULL};
  static const char *const spaces[] = {"\\,", "\\;", "\\ ", "&nbsp;", NULL};
  bool is_markup[INGOT_NAME_MAX_LENGTH];
  size_t depth = 0;
  size_t length;
  char *out = text;
  while (*text) {
    if (ingot_is_letter(*text) || ingot_is_digit(*text)) {
      *out++ = *text++;
    } else if ((length = match_any(text, openers))) {
      is_markup[depth++] = true;
      text += length;
    } else if ((length = match_any(text, silent))) {
      text += length;
    } else if ((length = match_any(text, spaces))) {
      *out++ = ' ';
      text += length;
    } else {
      if (*text == '{') is_markup[depth++] = false;
      const bool dropped = (*text == '}' && depth > 0 && is_markup[--depth]) ||
                           (*text == '_' && ingot_is_digit(text[1])) ||
                           (*text == '\\' && text[1] == '%') || (*text == '-' && text[1] == '-');
      if (!dropped) *out++ = *text;
      text++;
    }
  }
  *out = '\0';
}

static ingot_status settle_punctuation(char *text, ingot_error *error) {
  for (char *c = text; *c; c++) {
    if (ingot_is_letter(*c) || ingot_is_digit(*c)) continue;
    const bool between_digits = c > text && ingot_is_digit(c[-1]) && ingot_is_digit(c[1]);
    if (between_digits && (*c == ',' || *c == MIDDLE_DOT)) *c = '.';
    INGOT_REQUIRE(
        *c != '^', INGOT_BAD_INPUT,
        "a superscript may be a footnote mark or an amount; remove it or write it on the line");
    INGOT_REQUIRE(*c != MIDDLE_DOT, INGOT_BAD_INPUT, "stray character U+00B7");
    INGOT_REQUIRE(strchr(" .,-+/%()[]{}", *c), INGOT_BAD_INPUT, "stray character '%c'", *c);
  }
  return INGOT_OK;
}

size_t ingot_units_scan(const char *text, ingot_units *units) {
  static const char *const atomic[] = {"atomic", "atom", "at", "mole", "mol", NULL};
  static const char *const weight[] = {"weight", "wt", "mass", NULL};
  static const char *const percent[] = {"%", "percent", "pct", NULL};
  const size_t by_atoms = match_any(text, atomic);
  const size_t word = by_atoms + match_any(text, weight);
  if (word == 0) return 0;
  const size_t gap = strspn(text + word, ". -_");
  const size_t sign = match_any(text + word + gap, percent);
  if (sign == 0) return 0;
  *units = by_atoms ? INGOT_ATOMIC_PERCENT : INGOT_WEIGHT_PERCENT;
  return word + gap + sign;
}

/* Blanks text[first, end), with the brackets around it if they hold nothing else. */
static void blank(char *text, size_t first, size_t end) {
  size_t before = first;
  size_t after = end + strspn(text + end, " ");
  while (before > 0 && text[before - 1] == ' ') before--;
  if (before > 0 && strchr("([", text[before - 1]) && text[after] && strchr(")]", text[after])) {
    first = before - 1;
    end = after + 1;
  }
  memset(text + first, ' ', end - first);
}

static ingot_status take_units(ingot_clean_name *name, ingot_error *error) {
  char *text = name->text;
  if (!strchr(text, '%') && !strstr(text, "pct") && !strstr(text, "percent")) return INGOT_OK;
  for (size_t i = 0; text[i]; i++) {
    ingot_units units;
    const size_t length = ingot_units_scan(text + i, &units);
    if (length == 0) continue;
    INGOT_REQUIRE(!ingot_units_are_percent(name->units) || name->units == units, INGOT_BAD_INPUT,
                  "both at.%% and wt.%% are given; keep one");
    name->units = units;
    const bool after_in =
        i >= 4 && strchr(" ([", text[i - 4]) && strncmp(text + i - 3, "in ", 3) == 0;
    blank(text, after_in ? i - 3 : i, i + length);
  }
  for (char *sign = strchr(text, '%'); sign; sign = strchr(sign, '%')) {
    INGOT_REQUIRE(ingot_units_are_percent(name->units), INGOT_BAD_INPUT,
                  "'%%' may be atomic or by weight; write at.%% or wt.%%");
    blank(text, (size_t)(sign - text), (size_t)(sign - text) + 1);
  }
  /* The comma of "Fe-20Cr, at.%". */
  size_t end = strlen(text);
  while (end > 0 && text[end - 1] == ' ') end--;
  if (end > 0 && text[end - 1] == ',') text[end - 1] = ' ';
  return INGOT_OK;
}

bool ingot_has_capitals(const char *text) {
  while (*text && !ingot_is_capital(*text)) text++;
  return *text;
}

/* The letters also spell B and Al, as in NbAl and tinbal. They mean the balance where they cannot
 * be symbols, or stand apart as a word. */
static size_t balance_length(const char *text, size_t at) {
  static const char *const words[] = {"balance", "bal", NULL};
  const char *word = text + at;
  size_t length = match_any(word, words);
  if (length == 0) return 0;
  const bool dotted = word[length] == '.' && !ingot_is_digit(word[length + 1]);
  const bool apart = at > 0 && strchr(" ,-(", word[-1]) && strchr(" ,-)", word[length]);
  const bool no_symbols = strncmp(word + 1, "al", 2) == 0 && ingot_has_capitals(text);
  return dotted || apart || no_symbols ? length + dotted : 0;
}

static void mark_balances(char *text) {
  for (size_t i = 0; text[i]; i++) {
    const size_t length = balance_length(text, i);
    if (length == 0) continue;
    blank(text, i, i + length);
    text[i] = INGOT_BALANCE_MARK;
  }
}

static ingot_status check_present(const char *text, ingot_error *error) {
  static const char *const missing[] = {"NaN", "nan", "NAN", "NA",   "N/A", "n/a",
                                        "inf", "Inf", "INF", "none", "NONE"};
  text += strspn(text, " ");
  INGOT_REQUIRE(*text, INGOT_BAD_INPUT, "the name is empty");
  const size_t length = strcspn(text, " ");
  if (text[length + strspn(text + length, " ")]) return INGOT_OK;
  for (size_t i = 0; i < INGOT_COUNT(missing); i++)
    INGOT_REQUIRE(strlen(missing[i]) != length || strncmp(text, missing[i], length) != 0,
                  INGOT_BAD_INPUT,
                  "ambiguous: this marks a missing value; if elements are meant, give their "
                  "amounts, as in Na1N1");
  return INGOT_OK;
}

ingot_status ingot_formula_clean(const char *text, ingot_units declared, ingot_clean_name *name,
                                 ingot_error *error) {
  INGOT_REQUIRE(strnlen(text, INGOT_NAME_MAX_LENGTH + 1) <= INGOT_NAME_MAX_LENGTH, INGOT_BAD_INPUT,
                "longer than the limit of %d bytes", INGOT_NAME_MAX_LENGTH);
  name->units = declared;
  INGOT_TRY(to_ascii(text, name->text, error));
  loosen_sample_number(name->text);
  strip_markup(name->text);
  INGOT_TRY(settle_punctuation(name->text, error));
  INGOT_TRY(take_units(name, error));
  INGOT_TRY(check_present(name->text, error));
  mark_balances(name->text);
  return INGOT_OK;
}
