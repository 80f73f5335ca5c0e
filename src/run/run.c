#include "run/run.h"

#include "base/parallel.h"
#include "base/simd.h"
#include "base/stop.h"
#include "base/text.h"
#include "io/file.h"
#include "run/bundle.h"
#include "run/gather.h"
#include "run/items.h"

#include <errno.h>
#include <ingot/version.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const ingot_option ingot_run_options[] = {
    {"output", "FILE.h5", "keep the result in an HDF5 file, or as a table in FILE.csv or FILE.xlsx",
     'o'},
    {"resume", NULL, "continue an interrupted run of the same command"},
    {"force", NULL, "replace existing files"},
    {"group-size", "N", "ranks that share one alloy, where the method can use several",
     .type = INGOT_OPTION_INTEGER, .lowest = 1, .highest = INT_MAX},
    {0}};

ingot_status ingot_run_read_options(const ingot_options *options, ingot_run_settings *settings,
                                    ingot_error *error) {
  settings->output = ingot_options_text(options, "output");
  settings->resume = ingot_options_has(options, "resume");
  settings->force = ingot_options_has(options, "force");
  INGOT_REQUIRE(settings->output || !settings->resume, INGOT_BAD_INPUT,
                "--resume needs the run's -o FILE.h5");
  INGOT_RESOLVE(resolved, options, ingot_run_options);
  settings->group_size = (int)ingot_options_value_or(resolved, "group-size", 0);
  return INGOT_OK;
}

ingot_status ingot_run_check_group_size(int group_size, int most_ranks, ingot_error *error) {
  INGOT_REQUIRE(group_size <= most_ranks, INGOT_BAD_INPUT,
                "--group-size: one alloy can use at most %d here", most_ranks);
  return INGOT_OK;
}

typedef struct {
  const ingot_production *production;
  const ingot_run_settings *settings;
  ingot_store store;
  ingot_notes notes;
  ingot_store_request request;
} runner;

static void end_run(runner *self) {
  ingot_store_close(&self->store);
  ingot_notes_free(&self->notes);
}

ingot_status ingot_run_checksum(const char *name, const ingot_notes *input,
                                ingot_checksum *checksum, ingot_error *error) {
  INGOT_BUFFER(text);
  INGOT_TRY(ingot_buffer_print(&text, error, "evaluator %zu %s\n", strlen(name), name));
  INGOT_TRY(ingot_notes_spell(input, &text, error));
  *checksum = ingot_checksum_of(text.data, text.size);
  return INGOT_OK;
}

/* The parts of one run have this in common: the `input_checksum` of the whole. */
static ingot_status note_whole(runner *self, ingot_error *error) {
  INGOT_SCOPED(ingot_notes_free) ingot_notes whole = {0};
  for (const ingot_note *note = self->production->input->first; note; note = note->next)
    if (strcmp(note->name, "part") != 0)
      INGOT_TRY(ingot_notes_set(&whole, note->name, error, "%s", note->text));
  ingot_checksum checksum;
  INGOT_TRY(ingot_run_checksum(self->settings->name, &whole, &checksum, error));
  return ingot_notes_set(&self->notes, "whole_checksum", error, "%s", checksum.hex);
}

static ingot_status check_wanted_columns(const ingot_run_settings *settings,
                                         const ingot_table *layout, ingot_error *error) {
  if (!settings->options) return INGOT_OK;
  size_t column;
  const char *shown = ingot_options_text(settings->options, "show");
  if (shown) INGOT_TRY(ingot_table_require(layout, shown, &column, error));
  INGOT_SCOPED(ingot_where_free) ingot_where where;
  INGOT_BUFFER(columns);
  INGOT_TRY(ingot_where_create(settings->options, layout, settings->derived, &where, error));
  return ingot_where_list_columns(&where, settings->options, &columns, error);
}

/* `input_checksum` covers what was asked. Parts also depend on how this version cuts and packs. */
static ingot_status describe(runner *self, ingot_error *error) {
  const ingot_run_settings *settings = self->settings;
  const ingot_production *production = self->production;
  ingot_notes *notes = &self->notes;
  ingot_checksum input;
  INGOT_TRY(ingot_run_checksum(settings->name, production->input, &input, error));
  INGOT_TRY(ingot_notes_set(notes, "evaluator", error, "%s", settings->name));
  INGOT_TRY(ingot_notes_merge(notes, production->input, error));
  INGOT_TRY(ingot_notes_set(notes, "input_checksum", error, "%s",
                            production->input_checksum ? production->input_checksum : input.hex));
  if (ingot_notes_get(notes, "part")) INGOT_TRY(note_whole(self, error));
  INGOT_TRY(ingot_notes_set(notes, "command", error, "%s", settings->command));
  INGOT_TRY(ingot_notes_set(notes, "ingot_version", error, "%s", ingot_version()));
  INGOT_TRY(ingot_notes_set(notes, "simd", error, "%s", ingot_simd_name(ingot_simd_best())));

  const ingot_table *layout = production->layout;
  INGOT_TRY(check_wanted_columns(settings, layout, error));
  INGOT_BUFFER(text);
  for (size_t i = 0; i < layout->column_count; i++)
    INGOT_TRY(ingot_buffer_print(&text, error, "%s %d\n", layout->columns[i].name,
                                 layout->columns[i].type));
  INGOT_TRY(ingot_buffer_print(&text, error, "%s %s %d %" PRIu64, input.hex, ingot_version(),
                               INGOT_RESULT_VERSION, production->cut));
  self->request = (ingot_store_request){.output = settings->output,
                                        .input = ingot_checksum_of(text.data, text.size),
                                        .command = settings->command,
                                        .resume = settings->resume,
                                        .force = settings->force};
  return INGOT_OK;
}

/* Opens the output if it already is this run's result, and otherwise checks that it may be made. */
static ingot_status find_result(const runner *self, ingot_result **result, ingot_error *error) {
  const ingot_run_settings *settings = self->settings;
  if (!settings->output) return INGOT_OK;
  if (settings->resume && ingot_file_exists(settings->output)) {
    ingot_status status = ingot_result_open(settings->output, result, error);
    if (status == INGOT_OK) {
      const char *input = ingot_result_note(*result, "input_checksum");
      const char *command = ingot_result_note(*result, "command");
      if (input && strcmp(input, ingot_notes_get(&self->notes, "input_checksum")) == 0)
        return INGOT_OK;
      status = INGOT_ERROR(INGOT_BAD_INPUT,
                           "%s was made from other input (%.600s); give --force to replace it",
                           settings->output, command ? command : "");
      ingot_result_close(result);
    }
    if (!settings->force) return status;
  }
  return ingot_file_check_output(settings->output, settings->force, error);
}

/* A kill just after the result was renamed into place leaves some of its parts. */
static void remove_leftovers(runner *self) {
  INGOT_BUFFER(folder);
  ingot_error ignored;
  self->request.force = false;
  if (ingot_buffer_print(&folder, &ignored, "%s" INGOT_PARTS_SUFFIX, self->request.output) ==
          INGOT_OK &&
      ingot_file_exists(folder.data) &&
      ingot_store_open(MPI_COMM_SELF, &self->request, &self->store, &ignored) == INGOT_OK)
    ingot_store_remove(&self->store);
}

/* A temporary result lives on as an open file without a name. It leaves its folder first, which
 * NFS would otherwise keep. */
static ingot_status open_nameless(const runner *self, const char *path, ingot_result **result,
                                  ingot_error *error) {
  INGOT_BUFFER(outside);
  INGOT_TRY(ingot_buffer_print(&outside, error, "%s.h5", self->store.folder.data));
  INGOT_REQUIRE(chmod(path, 0600) == 0 && rename(path, outside.data) == 0, INGOT_FAILED,
                "cannot write %s: %s", outside.data, strerror(errno));
  const ingot_status status = ingot_result_open(outside.data, result, error);
  unlink(outside.data);
  return status;
}

static ingot_status publish(runner *self, const char *path, ingot_result **result,
                            ingot_error *error) {
  const ingot_run_settings *settings = self->settings;
  if (!settings->output) return open_nameless(self, path, result, error);
  INGOT_TRY(ingot_file_publish(path, settings->output, settings->force, error));
  return ingot_result_open(settings->output, result, error);
}

static ingot_status compute(runner *self, MPI_Comm comm, const ingot_monitor *monitor,
                            ingot_result **result, ingot_error *error) {
  const ingot_production *production = self->production;
  const ingot_workers workers = {.comm = comm,
                                 .store = &self->store,
                                 .monitor = monitor,
                                 .label = self->settings->name,
                                 .group_size = self->settings->group_size};
  ingot_forecast forecast = production->forecast;
  forecast.layout = production->layout;
  INGOT_TRY(ingot_store_expect(comm, &self->store, &forecast, monitor->log, error));
  INGOT_TRY(production->make_parts(production->context, &workers, &self->notes, error));
  INGOT_BUFFER(path);
  INGOT_TRY(ingot_gather(comm, &self->store, production->part_count, production->layout,
                         &self->notes, monitor, &path, error));
  INGOT_TRY(INGOT_ON_MASTER(comm, publish(self, path.data, result, error)));
  ingot_journal_remove(self->store.journal);
  INGOT_TRY(ingot_agree(comm, INGOT_OK, error));
  ingot_store_remove(&self->store);
  return INGOT_OK;
}

ingot_status ingot_run_production(MPI_Comm comm, const ingot_production *production,
                                  const ingot_run_settings *settings, const ingot_monitor *monitor,
                                  ingot_result **result, ingot_error *error) {
  *result = NULL;
  INGOT_SCOPED(end_run) runner self = {.production = production, .settings = settings};
  INGOT_TRY(ingot_agree(comm, describe(&self, error), error));
  INGOT_TRY(INGOT_ON_MASTER(comm, find_result(&self, result, error)));
  int finished = *result != NULL;
  MPI_Bcast(&finished, 1, MPI_INT, 0, comm);
  if (finished) {
    const ingot_status status = ingot_check_stored(comm, settings->output, error);
    if (status == INGOT_OK && *result) remove_leftovers(&self);
    if (status != INGOT_OK) ingot_result_close(result);
    if (status == INGOT_OK || !settings->force) return status;
  }

  INGOT_TRY(ingot_store_open(comm, &self.request, &self.store, error));
  if (ingot_rank(comm) == 0) ingot_text_remarks(monitor->log, production->remarks);
  ingot_status status = compute(&self, comm, monitor, result, error);
  /* The signal may itself have made a call fail, inside MPI-IO for instance. A failure of another
   * cause comes back on resuming. */
  if (status == INGOT_FAILED && ingot_stop_is_asked_of_any(comm, monitor)) status = INGOT_STOPPED;
  if (status == INGOT_STOPPED)
    ingot_error_set(error, "%s",
                    settings->output
                        ? "stopped on request; repeat the command with --resume to continue"
                        : "stopped on request; without -o nothing is kept");
  else if (status == INGOT_FAILED && settings->output)
    ingot_error_set(error, "%.800s; finished work is kept for --resume", error->message);
  return status;
}

/* A space times an evaluator. */
typedef struct {
  ingot_items items;
  ingot_notes input;
  ingot_buffer remarks;
  ingot_forecast forecast;
} product;

static void free_product(product *self) {
  ingot_assembly_free(&self->items.assembly);
  ingot_notes_free(&self->input);
  ingot_buffer_free(&self->remarks);
}

/* Without --where, each point has a row. Its texts are taken to be as long as some of the space's.
 */
static ingot_status forecast_size(product *self, ingot_error *error) {
  enum { SAMPLES = 16, LEAST_POINTS_SAMPLED = 10000 };
  const ingot_assembly *assembly = &self->items.assembly;
  const ingot_space *space = assembly->space;
  if (assembly->where.test_count || space->size < LEAST_POINTS_SAMPLED) return INGOT_OK;
  double row_bytes = 0;
  for (size_t i = 0; i < assembly->joined.table.column_count; i++)
    row_bytes += assembly->joined.table.columns[i].type == INGOT_TEXT ? 1 : sizeof(double);
  INGOT_TABLE(rows);
  double kept = 0;
  for (uint64_t i = 0; i < SAMPLES; i++) {
    INGOT_TRY(ingot_space_read(space, space->size / SAMPLES * i, 1, &rows, error));
    if (rows.row_count)
      row_bytes += (double)strlen(ingot_table_text(&rows, INGOT_SPACE_ALLOY, 0)) / SAMPLES;
    kept += (double)rows.row_count;
  }
  const ingot_evaluator *evaluator = assembly->evaluator;
  if (kept < SAMPLES) return INGOT_OK;
  const uint64_t rows_a_call = (uint64_t)fmax(1, evaluator->rows_per_call);
  const bool varies = evaluator->variant_count > 1;
  self->forecast.row_count =
      space->size * (varies ? (uint64_t)evaluator->variant_count : rows_a_call);
  self->forecast.part_rows = varies ? 0 : self->items.cut.chunk_size * rows_a_call;
  self->forecast.least_bytes = (double)self->forecast.row_count * row_bytes;
  return INGOT_OK;
}

static ingot_status plan(product *self, const ingot_space *space, const ingot_evaluator *evaluator,
                         const ingot_run_settings *settings, ingot_error *error) {
  INGOT_TRY(ingot_run_check_group_size(settings->group_size, evaluator->most_ranks, error));
  INGOT_TRY(ingot_assembly_create(&self->items.assembly, space, evaluator, settings->options,
                                  settings->derived, error));
  INGOT_TRY(ingot_items_cut(space, evaluator, &self->items.cut, error));
  INGOT_TRY(forecast_size(self, error));
  INGOT_TRY(ingot_notes_merge(&self->input, &space->notes, error));
  INGOT_TRY(ingot_notes_merge(&self->input, &evaluator->notes, error));
  INGOT_TRY(ingot_where_describe(&self->items.assembly.where, &self->input, error));
  return ingot_buffer_print(&self->remarks, error, "%s\n%s", ingot_buffer_text(&space->remarks),
                            ingot_buffer_text(&evaluator->remarks));
}

static ingot_status complete_items(void *context, const ingot_workers *workers, ingot_notes *notes,
                                   ingot_error *error) {
  ingot_items *items = context;
  ingot_status status = INGOT_OK;
  if (items->assembly.where.test_count)
    status = ingot_notes_set(notes, "alloys_tried", error, "%" PRIu64, items->assembly.space->size);
  INGOT_TRY(ingot_agree(workers->comm, status, error));
  return ingot_items_complete(items, workers, notes, error);
}

ingot_status ingot_run(MPI_Comm comm, const ingot_space *space, const ingot_evaluator *evaluator,
                       const ingot_run_settings *settings, const ingot_monitor *monitor,
                       ingot_result **result, ingot_error *error) {
  *result = NULL;
  INGOT_SCOPED(free_product) product self = {0};
  INGOT_TRY(ingot_agree(comm, plan(&self, space, evaluator, settings, error), error));
  const ingot_production production = {.input = &self.input,
                                       .layout = &self.items.assembly.joined.table,
                                       .remarks = self.remarks.data,
                                       .forecast = self.forecast,
                                       .cut = self.items.cut.chunk_size,
                                       .part_count = self.items.cut.item_count,
                                       .make_parts = complete_items,
                                       .context = &self.items};
  return ingot_run_production(comm, &production, settings, monitor, result, error);
}
