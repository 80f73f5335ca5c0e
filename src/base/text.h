#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whether all of `text` is one finite decimal number; no spaces, hexadecimal, inf or nan. */
bool ingot_text_number(const char *text, double *value);

/* Splits at `separator` and trims the spaces around each item. */
ingot_status ingot_text_split(const char *text, char separator, ingot_arena *arena,
                              const char ***items, size_t *count, ingot_error *error);

/* The place of `word` in a list that ends with NULL, in any letter case; or -1. */
int ingot_text_place(const char *word, const char *const *words);

/* Whether `part` occurs in `text`, in any letter case. */
bool ingot_text_holds(const char *text, const char *part);

/* The same for the first `length` bytes of `word`, with no letter on either side. */
bool ingot_text_holds_word(const char *text, const char *word, size_t length);

/* Reads the UTF-8 character at `text`. Returns its length, or 0 if it is ill-formed. */
size_t ingot_text_decode(const char *text, uint32_t *code);

/* The length of as many whole UTF-8 characters of `text` as fit in `most` bytes. */
size_t ingot_text_fitting(const char *text, size_t most);

/* Appends `word` so that a POSIX shell reads it back as one word. */
ingot_status ingot_text_shell_word(ingot_buffer *line, const char *word, ingot_error *error);

/* Prints to a terminal or a log, with control characters made spaces. */
void ingot_text_show(FILE *stream, const char *text);

/* Shows each line after "ingot: ". `log` may be NULL. */
void ingot_text_remarks(FILE *log, const char *remarks);

/* The name that is fewest edits away from what a user typed, among those considered. */
typedef struct {
  const char *typed, *name;
  size_t edits;
} ingot_suggestion;

void ingot_suggestion_consider(ingot_suggestion *nearest, const char *name);
