#include "supervised/training.h"

#include "base/parallel.h"
#include "base/text.h"
#include "io/csv.h"
#include "io/file.h"
#include "io/overwrite.h"
#include "supervised/held_out.h"

#include <ingot/version.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

const ingot_option ingot_training_options[] = {
    {"data", "FILE", "a table to learn from; may be given again", .repeats = true,
     .type = INGOT_OPTION_FILE},
    {"seed", "S", "of the folds and the starting weights", .type = INGOT_OPTION_INTEGER,
     .fallback = "1", .lowest = 0, .highest = INGOT_OPTION_LARGEST_WHOLE},
    {"output", "MODEL.h5", "the model file to write", 'o'},
    {"held-out", "FILE.h5", "keep the held-out predictions as a result file"},
    {"plot", "FILE", "draw the data and the held-out predictions: .png, .svg or .pdf"},
    {"csv", NULL, "print the held-out predictions in place of the report"},
    {"resume", NULL, "continue a training that was stopped"},
    {"force", NULL, "replace existing files"},
    {0}};

static const char *const outputs[] = {"output", "held-out", "plot"};

static void free_training(ingot_training *training) {
  if (training->has_store) ingot_store_close(&training->store);
  ingot_buffer_free(&training->scores);
  ingot_buffer_free(&training->inputs);
  ingot_buffer_free(&training->sources);
  ingot_table_free(&training->held_out);
  ingot_figure_free(&training->figure);
  ingot_arena_free(&training->arena);
}

static bool resumes_finished(const ingot_options *options) {
  return ingot_options_has(options, "resume") && !ingot_options_has(options, "force") &&
         ingot_file_exists(ingot_options_text(options, "output"));
}

static ingot_status check_files(const ingot_training *training, ingot_error *error) {
  const ingot_options *options = training->options;
  INGOT_REQUIRE(ingot_options_has(options, "data"), INGOT_BAD_INPUT,
                "name the table to learn from with --data FILE");
  INGOT_REQUIRE(ingot_options_has(options, "output"), INGOT_BAD_INPUT,
                "name the model file to write with -o MODEL.h5");
  const char *picture = ingot_options_text(options, "plot");
  INGOT_TRY(ingot_figure_check_options(options, ingot_figure_shape_options, error));
  if (picture) INGOT_TRY(ingot_figure_check(picture, true, error));
  for (size_t i = 0; i < INGOT_COUNT(outputs) && !resumes_finished(options); i++) {
    const char *path = ingot_options_text(options, outputs[i]);
    if (!path) continue;
    for (size_t j = 0; j < i; j++) {
      const char *other = ingot_options_text(options, outputs[j]);
      INGOT_REQUIRE(!other || !ingot_overwrite_same_file(path, other), INGOT_BAD_INPUT,
                    "--%s and --%s name one file", outputs[j], outputs[i]);
    }
    for (size_t n = 0; n < ingot_options_count(options, "data"); n++)
      INGOT_TRY(ingot_overwrite_check(path, ingot_options_nth(options, "data", n), error));
    INGOT_TRY(ingot_overwrite_check_options(path, options, training->trainer->options, error));
    INGOT_TRY(ingot_file_check_output(path, ingot_options_has(options, "force"), error));
  }
  return INGOT_OK;
}

ingot_status ingot_training_run(MPI_Comm comm, const char *name, const ingot_trainer *trainer,
                                const ingot_options *options, const ingot_monitor *monitor,
                                ingot_buffer *report, ingot_error *error) {
  static const ingot_option argument[] = {{INGOT_ARGUMENT, "KIND", "what to train"}, {0}};
  const ingot_option *const known[] = {argument,
                                       ingot_training_options,
                                       ingot_figure_shape_options,
                                       trainer->options,
                                       trainer->reads_labelled ? ingot_labelled_options : NULL,
                                       NULL};
  INGOT_TRY(ingot_options_check(options, known, error));
  INGOT_RESOLVE(resolved, options, ingot_training_options);
  INGOT_SCOPED(free_training)
  ingot_training training = {.comm = comm,
                             .name = name,
                             .trainer = trainer,
                             .options = options,
                             .monitor = monitor,
                             .seed = (uint64_t)ingot_options_value(resolved, "seed"),
                             .figure.options = options,
                             .report = report};
  INGOT_TRY(INGOT_ON_MASTER(comm, check_files(&training, error)));
  const ingot_status status = trainer->train(&training, error);
  if (status == INGOT_STOPPED)
    ingot_error_set(error, "stopped on request; repeat the command with --resume to continue");
  /* Input that was refused before any fit leaves nothing to resume. */
  if (status == INGOT_BAD_INPUT && training.has_store && training.job_count == 0 &&
      !ingot_options_has(options, "resume"))
    ingot_store_remove(&training.store);
  return status;
}

FILE *ingot_training_log(const ingot_training *training) {
  return training->monitor && ingot_rank(training->comm) == 0 ? training->monitor->log : NULL;
}

void ingot_training_remark(const ingot_training *training, const char *format, ...) {
  FILE *log = ingot_training_log(training);
  if (!log) return;
  char line[sizeof(ingot_error)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  ingot_text_show(log, line);
  fputc('\n', log);
}

ingot_status ingot_training_depend(ingot_training *training, const void *bytes, size_t size,
                                   ingot_error *error) {
  return ingot_buffer_print(&training->inputs, error, "%s\n", ingot_checksum_of(bytes, size).hex);
}

void ingot_training_pass_on(const ingot_training *training, const ingot_buffer *remarks) {
  for (const char *line = ingot_buffer_text(remarks); *line;) {
    const size_t length = strcspn(line, "\n");
    ingot_training_remark(training, "%.*s", (int)length, line);
    line += length + (line[length] != 0);
  }
}

static ingot_status take_in(ingot_training *training, const ingot_labelled_request *request,
                            const ingot_labelled *labelled, ingot_error *error) {
  const char *sources = ingot_buffer_text(&labelled->sources);
  ingot_training_pass_on(training, &labelled->remarks);
  INGOT_TRY(ingot_buffer_print(&training->inputs, error, "%s: %s\n", request->option, sources));
  if (strcmp(request->option, "data") != 0) return INGOT_OK;
  return ingot_buffer_print(&training->sources, error, "%s", sources);
}

ingot_status ingot_training_read(ingot_training *training, const ingot_labelled_request *request,
                                 ingot_labelled *labelled, ingot_error *error) {
  INGOT_TRY(ingot_labelled_read(training->comm, training->options, request, labelled, error));
  return ingot_agree(training->comm, take_in(training, request, labelled, error), error);
}

/* Files count by their contents, and not by their paths. */
static ingot_status spell_settings(const ingot_options *options, const ingot_option *declared,
                                   ingot_buffer *text, ingot_error *error) {
  for (const ingot_option *option = declared; option->name; option++) {
    if (option->type == INGOT_OPTION_FILE) continue;
    for (size_t n = 0; n < ingot_options_count(options, option->name); n++) {
      const char *value = ingot_options_nth(options, option->name, n);
      INGOT_TRY(ingot_buffer_print(text, error, "--%s %s\n", option->name, value ? value : ""));
    }
  }
  return INGOT_OK;
}

/* The checksum of all that decides the model and its scores. */
static ingot_status identify(ingot_training *training, const char **command, ingot_error *error) {
  INGOT_BUFFER(text);
  const char *spelt;
  INGOT_TRY(ingot_buffer_print(&text, error, "%s %s %" PRIu64 "\n%s", training->name,
                               ingot_version(), training->seed,
                               ingot_buffer_text(&training->inputs)));
  INGOT_TRY(spell_settings(training->options, training->trainer->options, &text, error));
  INGOT_TRY(spell_settings(training->options, ingot_labelled_options, &text, error));
  training->identity = ingot_checksum_of(text.data, text.size);
  INGOT_TRY(ingot_options_spell(training->options, &training->arena, &spelt, error));
  return ingot_arena_print(&training->arena, command, error, "ingot train%s", spelt);
}

/* Resuming a training that is finished succeeds, so that a job script can always pass --resume. */
static ingot_status recall(const ingot_training *training, ingot_error *error) {
  const char *path = ingot_options_text(training->options, "output");
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  INGOT_TRY(ingot_model_file_read_notes(training->trainer->format, path, &notes, error));
  const char *identity = ingot_notes_get(&notes, "training_sha256");
  const char *scores = ingot_notes_get(&notes, "scores");
  INGOT_REQUIRE(identity && strcmp(identity, training->identity.hex) == 0, INGOT_BAD_INPUT,
                "%s was trained on other data or with other options; --force replaces it", path);
  ingot_training_remark(training, "%s is already finished", path);
  if (!scores || ingot_options_has(training->options, "csv")) return INGOT_OK;
  return ingot_buffer_print(training->report, error, "%s", scores);
}

ingot_status ingot_training_begin(ingot_training *training, ingot_error *error) {
  const ingot_options *options = training->options;
  INGOT_TRY(ingot_agree(training->comm, identify(training, &training->command, error), error));
  int finished = resumes_finished(options);
  MPI_Bcast(&finished, 1, MPI_INT, 0, training->comm);
  training->finished = finished;
  if (finished) return INGOT_ON_MASTER(training->comm, recall(training, error));
  const ingot_store_request request = {.output = ingot_options_text(options, "output"),
                                       .input = training->identity,
                                       .command = training->command,
                                       .resume = ingot_options_has(options, "resume"),
                                       .force = ingot_options_has(options, "force")};
  const ingot_status status = ingot_store_open(training->comm, &request, &training->store, error);
  training->has_store = status == INGOT_OK;
  if (status != INGOT_OK) ingot_store_close(&training->store);
  return status;
}

static ingot_status annotate(const ingot_training *training, ingot_notes *notes,
                             ingot_error *error) {
  INGOT_TRY(ingot_notes_set(notes, "ingot_version", error, "%s", ingot_version()));
  INGOT_TRY(ingot_notes_set(notes, "seed", error, "%" PRIu64, training->seed));
  if (training->sources.size)
    INGOT_TRY(ingot_notes_set(notes, "data", error, "%s", training->sources.data));
  INGOT_TRY(ingot_notes_set(notes, "training_sha256", error, "%s", training->identity.hex));
  return ingot_notes_set(notes, "scores", error, "%s", ingot_buffer_text(&training->scores));
}

static ingot_status print(const ingot_training *training, ingot_error *error) {
  if (!ingot_options_has(training->options, "csv"))
    return ingot_buffer_print(training->report, error, "%s", ingot_buffer_text(&training->scores));
  INGOT_TRY(ingot_csv_header(&training->held_out, training->report, error));
  return ingot_csv_rows(&training->held_out, training->report, error);
}

ingot_status ingot_training_finish(ingot_training *training, void *model, ingot_error *error) {
  const ingot_options *options = training->options;
  const ingot_model_format *format = training->trainer->format;
  const bool force = ingot_options_has(options, "force");
  const char *picture = ingot_options_text(options, "plot");
  INGOT_BUFFER(bytes);
  INGOT_TRY(annotate(training, ingot_model_file_notes(format, model), error));
  INGOT_TRY(ingot_model_file_save(format, model, &bytes, error));
  INGOT_TRY(ingot_file_write(ingot_options_text(options, "output"), bytes.data, bytes.size, force,
                             error));
  ingot_store_remove(&training->store);
  INGOT_TRY(print(training, error));
  if (ingot_options_has(options, "held-out")) INGOT_TRY(ingot_held_out_write(training, error));
  return picture ? ingot_figure_write(&training->figure, picture, error) : INGOT_OK;
}
