/* The statements of a TDB file, and the words in them. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdbool.h>

#define INGOT_TDB_BLANKS " \n" /* all that a cleaned text has */

enum { INGOT_TDB_MOST_REMARKS = 5 }; /* of one kind */

typedef enum {
  INGOT_TDB_ELEMENT,
  INGOT_TDB_SPECIES,
  INGOT_TDB_PHASE,
  INGOT_TDB_CONSTITUENT,
  INGOT_TDB_TYPE_DEFINITION,
  INGOT_TDB_ATTACH_CONTRIBUTION,
  INGOT_TDB_DEFAULT_COMMAND,
  INGOT_TDB_FUNCTION,
  INGOT_TDB_PARAMETER,
  INGOT_TDB_SETTING,    /* changes no energy */
  INGOT_TDB_PROSE,      /* changes no energy, and holds free text */
  INGOT_TDB_REFERENCES, /* prose that may close a file without a '!' */
  INGOT_TDB_UNKNOWN
} ingot_tdb_keyword;

typedef struct {
  ingot_tdb_keyword keyword;
  int line;
  char *text;       /* what follows the keyword, in capitals, without comments and on one line */
  const char *flaw; /* why it cannot be trusted, with the line; NULL if it can */
} ingot_tdb_statement;

/* Appends the statements that matter to `statements`; their text lives in the arena. */
ingot_status ingot_tdb_split(const char *bytes, size_t size, ingot_arena *arena,
                             ingot_buffer *statements, ingot_buffer *remarks, ingot_error *error);

/* The keyword that the text begins with, and its length there. */
ingot_tdb_keyword ingot_tdb_keyword_at(const char *text, size_t *length);

/* What a statement with an unknown keyword looks like: a parameter, a function or constituents. */
ingot_tdb_keyword ingot_tdb_keyword_by_shape(const char *text);

/* Whether a keyword stands here with the rest of its statement, and not as a word of prose. */
bool ingot_tdb_starts_statement(const char *text, bool in_prose);

/* Whether `word` shortens `full`: each part between underscores or hyphens on its own. */
bool ingot_tdb_abbreviates(const char *word, const char *full);

/* Cuts the next word out of the text and moves past it; "" at the end. */
char *ingot_tdb_word(char **cursor, const char *separators);

/* Reads an unsigned decimal number and moves past it; false if none starts here. */
bool ingot_tdb_number(const char **cursor, double *value);
