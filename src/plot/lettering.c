#include "plot/lettering.h"

#include "base/text.h"
#include "plot/plot.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_LETTERS = 400, MAX_LINES = 12 };
enum { LOWER_MARK = 0xFDD0, RAISE_MARK, END_MARK, NO_CHARACTER = 0xFFFF };
static const double script_size = 0.72;
static const double cap_height = 0.73;
static const double least_shrink = 0.8;
static const double broken_pitch = 1.05; /* of two lines of one label, in their size */

typedef struct {
  char bytes[5];
  int level; /* -1 lowered, 1 raised */
  double width;
} letter;

typedef struct {
  letter letters[MAX_LETTERS];
  int count;
  double size, width;
} line;

/* Anything else puts a cairo context into an error state. */
static bool is_character(uint32_t code) {
  return !(code >= 0xFDD0 && code <= 0xFDEF) && (code & 0xFFFE) != 0xFFFE;
}

static double advance(cairo_t *cr, const char *bytes) {
  cairo_text_extents_t extents;
  cairo_text_extents(cr, bytes, &extents);
  return extents.x_advance;
}

/* Reads letters until the text, the line's room or, if `paragraph`, the paragraph ends. Where each
 * letter's successor starts goes into `after`. */
static void read_line(cairo_t *cr, const char *text, ingot_plot_lettering style, bool paragraph,
                      line *out, const char **after) {
  cairo_select_font_face(cr, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cr, style.size);
  out->count = 0;
  out->width = 0;
  out->size = style.size;
  int level = 0;
  while (text && *text && out->count < MAX_LETTERS && !(paragraph && *text == '\n')) {
    const char *start = text;
    uint32_t code;
    const size_t length = ingot_text_decode(text, &code);
    if (length == 0) code = NO_CHARACTER;
    text += length ? length : 1;
    if (code >= LOWER_MARK && code <= END_MARK) {
      level = (code == RAISE_MARK) - (code == LOWER_MARK);
      continue;
    }
    if (after) after[out->count] = text;
    letter *next = &out->letters[out->count++];
    *next = (letter){.level = level};
    if (!is_character(code))
      *next = (letter){.bytes = "\uFFFD", .level = level};
    else if (code < 0x20 || (code >= 0x7F && code < 0xA0))
      next->bytes[0] = ' ';
    else
      memcpy(next->bytes, start, (size_t)(text - start));
    next->width = advance(cr, next->bytes) * (level ? script_size : 1);
    out->width += next->width;
  }
}

/* Names that are alike mostly differ at an end, so it is the middle that goes. */
static void cut_middle(cairo_t *cr, line *text, double room) {
  const letter dots = {.bytes = "\u2026", .level = 0, .width = advance(cr, "\u2026")};
  int head = 0;
  int tail = 0;
  text->width = dots.width;
  while (head + tail + 1 < text->count) {
    const bool front = head <= tail;
    const double width = text->letters[front ? head : text->count - 1 - tail].width;
    if (text->width + width > room) break;
    text->width += width;
    head += front;
    tail += !front;
  }
  memmove(&text->letters[head + 1], &text->letters[text->count - tail], tail * sizeof(letter));
  text->letters[head] = dots;
  text->count = head + 1 + tail;
}

static void fit(cairo_t *cr, line *text, double limit) {
  if (limit <= 0 || text->width <= limit || !text->count) return;
  const double shrink = fmax(limit / text->width, least_shrink);
  if (text->width * least_shrink > limit) cut_middle(cr, text, limit / least_shrink);
  text->size *= shrink;
  text->width *= shrink;
  for (int i = 0; i < text->count; i++) text->letters[i].width *= shrink;
}

static void put_runs(cairo_t *cr, const line *text, void (*put)(cairo_t *, const char *)) {
  double x = 0;
  for (int i = 0; i < text->count;) {
    const int level = text->letters[i].level;
    cairo_set_font_size(cr, text->size * (level ? script_size : 1));
    cairo_move_to(cr, x, text->size * (level < 0 ? 0.2 : level > 0 ? -0.38 : 0));
    char run[4 * MAX_LETTERS + 1];
    char *end = run;
    for (; i < text->count && text->letters[i].level == level; i++) {
      end = stpcpy(end, text->letters[i].bytes);
      x += text->letters[i].width;
    }
    put(cr, run);
  }
}

static void draw_line(cairo_t *cr, const line *text, double x, double y,
                      ingot_plot_lettering style) {
  cairo_save(cr);
  cairo_new_path(cr);
  cairo_translate(cr, x, y);
  cairo_rotate(cr, -style.angle * M_PI / 180);
  cairo_translate(cr, -style.along * text->width, (1 - style.across) * cap_height * text->size);
  if (style.halo) {
    cairo_save(cr);
    put_runs(cr, text, cairo_text_path);
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_set_line_width(cr, 1.6);
    cairo_stroke(cr);
    cairo_restore(cr);
  }
  put_runs(cr, text, cairo_show_text);
  cairo_new_path(cr);
  cairo_restore(cr);
}

/* Moves what follows the space nearest to the middle into `rest`, if there is a space. */
static void break_line(line *text, line *rest) {
  int space = 0;
  double before = 0;
  double width = 0;
  for (int i = 0; i < text->count; i++) {
    if (text->letters[i].bytes[0] == ' ' &&
        fabs(2 * width - text->width) < fabs(2 * before - text->width)) {
      space = i;
      before = width;
    }
    width += text->letters[i].width;
  }
  if (!space) return;
  rest->count = text->count - space - 1;
  rest->size = text->size;
  rest->width = text->width - before - text->letters[space].width;
  memcpy(rest->letters, text->letters + space + 1, rest->count * sizeof(letter));
  text->count = space;
  text->width = before;
}

/* The second line is empty unless the label breaks. */
static void set_label(cairo_t *cr, const char *text, ingot_plot_lettering style, line lines[2]) {
  read_line(cr, text, style, false, &lines[0], NULL);
  lines[1].count = 0;
  lines[1].width = 0;
  if (style.breaks && lines[0].width > style.limit) break_line(&lines[0], &lines[1]);
  fit(cr, &lines[0], style.limit);
  fit(cr, &lines[1], style.limit);
}

double ingot_plot_lettering_width(cairo_t *cr, const char *text, ingot_plot_lettering style) {
  line lines[2];
  set_label(cr, text, style, lines);
  return fmax(lines[0].width, lines[1].width);
}

void ingot_plot_lettering_draw(cairo_t *cr, const char *text, double x, double y,
                               ingot_plot_lettering style) {
  line lines[2];
  set_label(cr, text, style, lines);
  const double half = lines[1].count ? broken_pitch * style.size / 2 : 0;
  draw_line(cr, &lines[0], x, y - half, style);
  if (lines[1].count) draw_line(cr, &lines[1], x, y + half, style);
}

/* How many letters go on one line: up to a space, unless one word fills it. */
static int letters_that_fit(const line *text, double limit) {
  double width = 0;
  int words_end = 0;
  for (int i = 0; i < text->count; i++) {
    if (text->letters[i].bytes[0] == ' ') words_end = i + 1;
    width += text->letters[i].width;
    if (width > limit && i > 0) return words_end ? words_end : i;
  }
  return text->count;
}

double ingot_plot_lettering_paragraph(cairo_t *cr, const char *text, double x, double y,
                                      ingot_plot_lettering style, bool draw) {
  const double pitch = 1.35 * style.size;
  int lines = 0;
  while (text && *text && lines < MAX_LINES) {
    line letters;
    const char *after[MAX_LETTERS];
    read_line(cr, text, style, true, &letters, after);
    if (++lines == MAX_LINES)
      fit(cr, &letters, style.limit);
    else
      letters.count = letters_that_fit(&letters, style.limit);
    if (draw) draw_line(cr, &letters, x, y + (lines - 1) * pitch, style);
    if (letters.count) text = after[letters.count - 1];
    while (!strncmp(text, "\xef\xb7\x92" /* END_MARK */, 3)) text += 3;
    if (!letters.count) text += strcspn(text, "\n");
    if (*text == '\n') text++;
  }
  return lines * pitch;
}

static bool is_formula(const char *name) {
  for (const char *at = name; *at; at++) {
    const unsigned char c = *at;
    const bool ends_symbol = at > name && islower(c) && isupper((unsigned char)at[-1]);
    if (!ends_symbol && !isupper(c) && !isdigit(c) && !strchr(".()[]{}", c)) return false;
  }
  return !isdigit((unsigned char)*name);
}

ingot_status ingot_plot_formula(const char *name, ingot_arena *arena, const char **text,
                                ingot_error *error) {
  if (!is_formula(name)) return ingot_arena_print(arena, text, error, "%s", name);
  INGOT_BUFFER(marked);
  while (*name) {
    const int symbols = (int)strcspn(name, "0123456789.");
    const int amount = (int)strspn(name + symbols, "0123456789.");
    INGOT_TRY(ingot_buffer_append(&marked, name, symbols, error));
    if (amount)
      INGOT_TRY(ingot_buffer_print(&marked, error, INGOT_PLOT_SUB("%.*s"), amount, name + symbols));
    name += symbols + amount;
  }
  return ingot_arena_print(arena, text, error, "%s", ingot_buffer_text(&marked));
}
