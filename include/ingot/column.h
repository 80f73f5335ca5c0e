/* What a column of a table holds. */
#ifndef INGOT_COLUMN_H
#define INGOT_COLUMN_H

#include <ingot/status.h>

typedef enum {
  INGOT_NUMBER,  /* printed to 9 significant digits; NaN is a missing value */
  INGOT_PRECISE, /* a number printed to 15, such as a total energy */
  INGOT_TEXT
} ingot_column_type;

/* What a column means to code that knows no method. */
typedef enum {
  INGOT_ROLE_NONE,
  INGOT_ROLE_COMPOSITION, /* an atomic fraction, or a component's share of a path or a ternary */
  INGOT_ROLE_CARRIED,     /* came with the user's table */
  INGOT_ROLE_STATUS,      /* "ok", or why the row has no result */
  INGOT_ROLE_CONDITION,   /* at which the row holds, such as a temperature; `of` is its option */
  INGOT_ROLE_SERIES,      /* a condition of which each alloy has several values, a row for each */
  INGOT_ROLE_VARIANT,     /* tells apart an alloy's alternatives, such as its lattices */
  INGOT_ROLE_RANK,        /* the variant with the lowest value is the one that forms */
  INGOT_ROLE_PHASE_SHARE, /* from 0 to 1; if `of` is set, a part of the shares that it lists */
  INGOT_ROLE_PROBABILITY, /* from 0 to 1; if `of` names a share, that a sample shows that phase */
  INGOT_ROLE_LOW,         /* the ends of the 90% interval of the column `of` */
  INGOT_ROLE_HIGH,
  INGOT_ROLE_DOMAIN, /* 1 where the method can be trusted, and otherwise 0 */
  INGOT_ROLE_PHASES, /* text: what the alloy consists of, as NAME=share;NAME=share */
  INGOT_ROLE_NOTE,   /* text: cautions about the row */
  INGOT_ROLE_DETAIL, /* left out where room is short */
  INGOT_ROLE_COUNT
} ingot_column_role;

typedef struct {
  const char *name; /* in a method's description, El stands for each element */
  ingot_column_type type;
  const char *unit;  /* "1" for a pure number; NULL for text */
  const char *label; /* for people, without the unit; may be NULL */
  ingot_column_role role;
  const char *of;           /* as the role says; otherwise NULL */
  const char *surrogate_of; /* the METHOD.COLUMN that this one stands in for, or NULL */
  const char *phase;  /* what a share is called once its parts are taken out; NULL for a sum */
  const char *method; /* that gave it; descriptions leave this out */
} ingot_column;

/* In lower case, as result files have it: "none", "phase_share". */
INGOT_API const char *ingot_column_role_name(ingot_column_role role);

#endif
