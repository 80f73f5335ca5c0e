/* Tables of mechanical tests: an alloy, how it was made and tested, and one result. */
#pragma once

#include "base/units.h"
#include "chem/features.h"
#include "supervised/route.h"
#include "supervised/training.h"

/* How far from room temperature a test still counts as at it. */
#define INGOT_ROOM_TOLERANCE_K 30.0

/* Brings a hardness to about the size of a yield strength, so that each can inform the other. */
#define INGOT_MPA_PER_HV 2.6

typedef enum { INGOT_TENSION, INGOT_COMPRESSION } ingot_test;

#define INGOT_TEST_SYNONYMS "t=tension|tensile=tension|c=compression|compressive=compression"

typedef struct {
  ingot_route route;
  ingot_test test;
  double temperature_k;
} ingot_conditions;

/* The fields of the table. The route's and the test's numbers are those of their enumerations. */
enum {
  INGOT_SPECIMEN_VALUE,
  INGOT_SPECIMEN_ROUTE,
  INGOT_SPECIMEN_TEST,
  INGOT_SPECIMEN_TEMPERATURE,
  INGOT_SPECIMEN_FOLD,
  INGOT_SPECIMEN_FIRST_EXTRA
};
enum { INGOT_SPECIMEN_MOST_EXTRAS = 4 };

ingot_field ingot_field_yield(void); /* in MPa */

typedef struct {
  const char *option; /* that names the files */
  ingot_field value;
  size_t extra_count;
  const ingot_field *extras;
  size_t most_rows;
  const ingot_features *features; /* leaves out the alloys that lack them */
  ingot_conditions usual;         /* where a table does not say */
  bool room_only;                 /* leaves out tests at other temperatures */

  bool skips_tables; /* as in ingot_labelled_request */

  /* May be NULL. An error leaves out the row that has these numbers, with its message as the cause.
   */
  ingot_status (*accept)(const double *numbers, ingot_error *error);
} ingot_specimen_request;

/* Collective. `training` may be NULL; otherwise it gets the remarks and the checksums. */
ingot_status ingot_specimens_read(MPI_Comm comm, const ingot_options *options,
                                  ingot_training *training, const ingot_specimen_request *request,
                                  ingot_labelled *table, ingot_error *error);

ingot_conditions ingot_specimen_conditions(const ingot_labelled *table, size_t row);

ingot_status ingot_specimens_list_routes(const ingot_labelled *table, ingot_arena *arena,
                                         const ingot_route **routes, ingot_error *error);

/* The rows of `own` and then those of `related`, over all their elements. */
ingot_status ingot_specimens_join(const ingot_batch *own, const ingot_batch *related,
                                  ingot_arena *arena, ingot_batch *alloys, ingot_error *error);

/* Numbers the distinct alloys, for ingot_calibration. */
ingot_status ingot_specimens_number_alloys(const ingot_batch *alloys, ingot_arena *arena,
                                           size_t **numbers, ingot_error *error);

/* Extends folds of the first rows of `alloys` to all. A further row goes with the first row of its
 * element system; one of another system is held out by no fold. */
ingot_status ingot_specimens_extend_folds(const ingot_batch *alloys, ingot_folds own,
                                          ingot_arena *arena, ingot_folds *all, ingot_error *error);
