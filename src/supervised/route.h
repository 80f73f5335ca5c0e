/* How a specimen was made (docs/guide/strength.md). */
#pragma once

#include "supervised/validation.h"

typedef enum {
  INGOT_CAST,
  INGOT_ANNEALED, /* heat-treated or hot isostatically pressed, and never deformed */
  INGOT_WROUGHT,  /* deformed, then annealed */
  INGOT_WORKED,   /* deformed last */
  INGOT_POWDER,
  INGOT_ADDITIVE,
  INGOT_ROUTE_UNKNOWN,
  INGOT_ROUTE_COUNT
} ingot_route;

/* A model reads a route as an input for each known one, which is 1 for that route and else 0. */
enum { INGOT_ROUTE_INPUTS = INGOT_ROUTE_UNKNOWN };

/* Ended by NULL; and the names of the inputs. */
extern const char *const ingot_route_names[INGOT_ROUTE_COUNT + 1];
extern const char *const ingot_route_inputs[INGOT_ROUTE_INPUTS];

#define INGOT_ROUTE_SYNONYMS                                                                       \
  "as-cast=cast|as cast=cast|ascast=cast|ac=cast|arc-melted=cast|arc melted=cast|"                 \
  "anneal=annealed|homogenised=annealed|homogenized=annealed|aged=annealed|hip=annealed|"          \
  "heat-treated=annealed|heat treated=annealed|recrystallised=wrought|recrystallized=wrought|"     \
  "rolled=worked|cold-rolled=worked|cold rolled=worked|forged=worked|sintered=powder|sps=powder|"  \
  "printed=additive|am=additive|lpbf=additive|slm=additive|ded=additive"

// clang-format off
#define INGOT_ROUTE_OPTION                                                                         \
  {"route", "cast|annealed|wrought|worked|powder|additive|unknown",                                \
   "how the alloy is made; without it, as cast", .type = INGOT_OPTION_CHOICE,                      \
   .synonyms = INGOT_ROUTE_SYNONYMS, .per_row = true}
// clang-format on

void ingot_route_set_inputs(ingot_route route, double *inputs);

/* What a model knows of each route. */
typedef struct {
  double row_counts[INGOT_ROUTE_COUNT]; /* of its training measurements */
  double widths[INGOT_ROUTE_COUNT];     /* factors on the interval */
  bool widens_outside; /* in proportion to the distance, beyond the domain's limit; not stored */
} ingot_route_trust;

/* As cast, or if the model has seen none of that, its commonest route. */
ingot_route ingot_route_usual(const ingot_route_trust *routes);

/* ingot_trust_judge for a specimen of that route, whose interval has a further `factor`. */
void ingot_route_judge(const ingot_trust *trust, const ingot_route_trust *routes, ingot_route route,
                       double factor, const ingot_batch *alloys, size_t alloy,
                       ingot_predictions predictions, size_t row);

/* Calibrates on all held-out rows. Then judges each fold's rows of `calibration->held_out` by a
 * calibration on the other folds alone. Without `factors` each is 1. */
ingot_status ingot_route_calibrate(const ingot_calibration *calibration,
                                   const ingot_route *route_of, const double *factors,
                                   ingot_folds folds, ingot_trust *trust, ingot_route_trust *routes,
                                   ingot_error *error);

/* The datasets rows_by_route and widths_by_route. */
ingot_status ingot_route_trust_write(const ingot_route_trust *routes, hid_t file,
                                     ingot_error *error);
ingot_status ingot_route_trust_read(hid_t file, ingot_route_trust *routes, ingot_error *error);
