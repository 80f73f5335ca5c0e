/* Training as a command: tables in; a model file, a report, a picture and the held-out rows out
 * (docs/guide/training.md). A trainer reads its tables, calls ingot_training_begin, fits through
 * supervised/jobs.h, fills in what it has to show, and calls ingot_training_finish. */
#pragma once

#include "base/options.h"
#include "base/parallel.h"
#include "base/table.h"
#include "run/store.h"
#include "supervised/figure.h"
#include "supervised/labelled.h"
#include "supervised/model_file.h"

#include <ingot/monitor.h>

typedef struct ingot_trainer ingot_trainer;

/* One training. With nothing but `comm` set, it runs jobs silently and keeps no checkpoints. */
typedef struct {
  MPI_Comm comm;
  const char *name; /* of the method */
  const ingot_trainer *trainer;
  const ingot_options *options;
  const ingot_monitor *monitor;
  uint64_t seed;
  bool finished; /* --resume met the finished model: the trainer returns at once */

  /* What rank 0 fills in before ingot_training_finish. */
  ingot_buffer scores;  /* the report, which the model file keeps too */
  ingot_table held_out; /* supervised/held_out.h */
  ingot_figure figure;
  ingot_arena arena; /* for the trainer's use */

  ingot_buffer inputs;  /* the checksums of all tables */
  ingot_buffer sources; /* the lines of those that --data names */
  const char *command;
  ingot_checksum identity;
  ingot_store store;
  bool has_store;
  uint64_t job_count; /* so far */
  ingot_buffer *report;
} ingot_training;

struct ingot_trainer {
  const char *summary; /* for help: what it learns from */
  const ingot_option *options;
  bool reads_labelled; /* so it takes ingot_labelled_options too */
  const ingot_model_format *format;
  ingot_status (*train)(ingot_training *training, ingot_error *error); /* collective */
};

/* The options of every trainer. */
extern const ingot_option ingot_training_options[];

/* Collective. Checks the options, and that the files can be written, before it trains. Rank 0
 * appends what standard output should show to `report`. */
ingot_status ingot_training_run(MPI_Comm comm, const char *name, const ingot_trainer *trainer,
                                const ingot_options *options, const ingot_monitor *monitor,
                                ingot_buffer *report, ingot_error *error);

/* Collective. ingot_labelled_read that passes its remarks on, and makes the tables part of what
 * --resume compares. */
ingot_status ingot_training_read(ingot_training *training, const ingot_labelled_request *request,
                                 ingot_labelled *labelled, ingot_error *error);

/* Makes data that came another way part of what --resume compares. */
ingot_status ingot_training_depend(ingot_training *training, const void *bytes, size_t size,
                                   ingot_error *error);

/* Collective; after the last table is read. Opens the checkpoints, or sets `finished`. */
ingot_status ingot_training_begin(ingot_training *training, ingot_error *error);

/* Where progress goes on this rank; NULL for nowhere. */
FILE *ingot_training_log(const ingot_training *training);

/* Tell the user, on rank 0: one line, or each line of `remarks`. */
void ingot_training_remark(const ingot_training *training, const char *format, ...) INGOT_PRINTF(2);
void ingot_training_pass_on(const ingot_training *training, const ingot_buffer *remarks);

/* On rank 0. Adds the version, the seed, the tables and the report to the model's notes, writes all
 * files and removes the checkpoints. */
ingot_status ingot_training_finish(ingot_training *training, void *model, ingot_error *error);
