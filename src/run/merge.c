#include "run/merge.h"

#include "base/parallel.h"
#include "base/text.h"
#include "io/file.h"
#include "io/result_file.h"
#include "run/part.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 16384 };

/* The attributes that add up over the parts. */
static const char *const counts[] = {"alloys_tried", "dropped_failures"};

/* Some rows of one of the files, which is an argument. */
typedef struct {
  uint64_t argument, first, count;
} block;

typedef struct {
  const ingot_options *options;
  ingot_arena arena;
  ingot_buffer blocks;
  ingot_result *model; /* the first part, whose columns and settings all share */
  ingot_table layout;
  ingot_notes input;
  double sums[INGOT_COUNT(counts)];
  double least_bytes;
  ingot_result *last; /* the file that was read last */
  uint64_t last_argument;
} merging;

static void end_merge(merging *self) {
  ingot_arena_free(&self->arena);
  ingot_buffer_free(&self->blocks);
  ingot_result_close(&self->model);
  ingot_result_close(&self->last);
  ingot_table_free(&self->layout);
  ingot_notes_free(&self->input);
}

static const char *path_of(const merging *self, uint64_t argument) {
  return ingot_options_nth(self->options, INGOT_ARGUMENT, argument);
}

typedef struct {
  const char *whole, *first_path;
  uint64_t count;
  block *parts; /* [part]: `argument` is one more than its index, and 0 for a missing part */
} census;

static ingot_status enter_file(merging *self, uint64_t argument, census *found,
                               ingot_error *error) {
  const char *path = path_of(self, argument);
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  INGOT_TRY(ingot_result_open(path, &result, error));
  const char *part = ingot_result_note(result, "part");
  const char *whole = ingot_result_note(result, "whole_checksum");
  uint64_t number;
  uint64_t count;
  INGOT_REQUIRE(part && whole && ingot_space_read_part(part, &number, &count), INGOT_BAD_INPUT,
                "%s was not made with --part", path);
  if (!found->parts) {
    *found = (census){.whole = NULL, .first_path = path, .count = count};
    INGOT_TRY(ingot_arena_print(&self->arena, &found->whole, error, "%s", whole));
    INGOT_ALLOCATE(&self->arena, found->parts, count);
  }
  INGOT_REQUIRE(count == found->count && strcmp(whole, found->whole) == 0, INGOT_BAD_INPUT,
                "%s and %s are parts of different runs", found->first_path, path);
  block *entry = &found->parts[number - 1];
  INGOT_REQUIRE(!entry->argument, INGOT_BAD_INPUT, "%s and %s are both part %s",
                path_of(self, entry->argument - 1), path, part);
  *entry = (block){.argument = argument + 1, .first = 0, .count = ingot_result_row_count(result)};
  self->least_bytes += (double)(entry->count * result->layout.column_count * sizeof(double));
  for (size_t i = 0; i < INGOT_COUNT(counts); i++)
    if (ingot_result_note(result, counts[i]))
      self->sums[i] += strtod(ingot_result_note(result, counts[i]), NULL);
  return INGOT_OK;
}

/* In the form that sbatch --array takes: 3,7-9. */
static ingot_status check_complete(const census *found, ingot_error *error) {
  INGOT_BUFFER(missing);
  for (uint64_t part = 0; part < found->count; part++) {
    if (found->parts[part].argument) continue;
    const uint64_t first = part;
    while (part + 1 < found->count && !found->parts[part + 1].argument) part++;
    INGOT_TRY(
        ingot_buffer_print(&missing, error, "%s%" PRIu64, missing.size ? "," : "", first + 1));
    if (part > first) INGOT_TRY(ingot_buffer_print(&missing, error, "-%" PRIu64, part + 1));
  }
  INGOT_REQUIRE(!missing.size, INGOT_FAILED, "of %" PRIu64 " parts, these are missing: %s",
                found->count, missing.data);
  return INGOT_OK;
}

static ingot_status list_blocks(merging *self, ingot_error *error) {
  census found = {0};
  for (uint64_t i = 0; i < ingot_options_count(self->options, INGOT_ARGUMENT); i++)
    if (ingot_file_exists(path_of(self, i))) INGOT_TRY(enter_file(self, i, &found, error));
  INGOT_REQUIRE(path_of(self, 0), INGOT_BAD_INPUT, "name the files of the parts");
  INGOT_REQUIRE(found.parts, INGOT_BAD_INPUT, "there is no file %s, nor any other part",
                path_of(self, 0));
  INGOT_TRY(check_complete(&found, error));
  for (const block *part = found.parts; part < found.parts + found.count; part++)
    for (uint64_t first = 0; first == 0 || first < part->count; first += BLOCK_ROWS) {
      const uint64_t left = part->count - first;
      const block next = {.argument = part->argument - 1,
                          .first = first,
                          .count = left < BLOCK_ROWS ? left : BLOCK_ROWS};
      INGOT_TRY(ingot_buffer_append(&self->blocks, &next, sizeof next, error));
    }
  return INGOT_OK;
}

static ingot_status read_model(merging *self, ingot_error *error) {
  static const char *const own[] = {"format", "columns", "failed_rows", "part", "whole_checksum"};
  INGOT_TRY(ingot_result_open(path_of(self, ((const block *)self->blocks.data)->argument),
                              &self->model, error));
  INGOT_REQUIRE(ingot_result_note(self->model, "evaluator"), INGOT_BAD_INPUT,
                "the first part names no method");
  for (const ingot_note *note = ingot_result_notes(self->model)->first; note; note = note->next) {
    size_t i = 0;
    while (i < INGOT_COUNT(own) && strcmp(own[i], note->name) != 0) i++;
    if (i == INGOT_COUNT(own))
      INGOT_TRY(ingot_notes_set(&self->input, note->name, error, "%s", note->text));
  }
  return ingot_result_read(self->model, 0, 0, &self->layout, error);
}

static ingot_status copy_arrays(const ingot_result *result, uint64_t first, size_t row,
                                ingot_rows *rows, ingot_error *error) {
  INGOT_BUFFER(names);
  INGOT_TRY(ingot_result_list_arrays(result, first + row, &names, error));
  if (!names.size) return INGOT_OK;
  INGOT_SCRATCH(scratch);
  const char **each;
  size_t count;
  INGOT_TRY(ingot_text_split(names.data, ',', &scratch, &each, &count, error));
  for (size_t i = 0; i < count; i++) {
    ingot_array array;
    INGOT_TRY(ingot_result_read_array(result, first + row, each[i], &scratch, &array, error));
    INGOT_TRY(ingot_rows_attach(rows, row, &array, error));
  }
  return INGOT_OK;
}

static ingot_status copy_block(void *context, uint64_t task, const ingot_work *work,
                               ingot_buffer *part, ingot_error *error) {
  (void)work;
  merging *self = context;
  const block *wanted = (const block *)self->blocks.data + task;
  if (self->last_argument != wanted->argument) ingot_result_close(&self->last);
  if (!self->last)
    INGOT_TRY(ingot_result_open(path_of(self, wanted->argument), &self->last, error));
  self->last_argument = wanted->argument;
  const ingot_result *result = self->last;
  INGOT_SCOPED(ingot_rows_free) ingot_rows rows;
  INGOT_TRY(ingot_rows_create(&rows, &self->layout, error));
  INGOT_TRY(ingot_result_read(result, wanted->first, wanted->count, &rows.table, error));
  for (size_t row = 0; row < wanted->count; row++)
    INGOT_TRY(copy_arrays(result, wanted->first, row, &rows, error));
  return ingot_part_pack(&rows, part, error);
}

static ingot_status copy_blocks(void *context, const ingot_workers *workers, ingot_notes *notes,
                                ingot_error *error) {
  const merging *self = context;
  const uint64_t count = self->blocks.size / sizeof(block);
  const ingot_tasks tasks = {.first = {.kind = INGOT_PART, .index = 0},
                             .count = count,
                             .make = copy_block,
                             .context = context,
                             .most_ranks = 1,
                             .unit = "blocks",
                             .amount = (double)count};
  INGOT_TRY(ingot_tasks_complete(workers, &tasks, error));
  for (size_t i = 0; i < INGOT_COUNT(counts); i++)
    if (self->sums[i] > 0)
      INGOT_TRY(ingot_agree(
          workers->comm, ingot_notes_set(notes, counts[i], error, "%.0f", self->sums[i]), error));
  return INGOT_OK;
}

static ingot_status read_settings(merging *self, ingot_run_settings *settings, ingot_error *error) {
  INGOT_TRY(read_model(self, error));
  settings->name = ingot_result_note(self->model, "evaluator");
  const char *command = ingot_result_note(self->model, "command");
  INGOT_TRY(ingot_arena_print(&self->arena, &settings->command, error,
                              "ingot merge of the parts of: %s", command ? command : ""));
  return ingot_run_read_options(self->options, settings, error);
}

ingot_status ingot_merge(MPI_Comm comm, const ingot_options *options, const ingot_monitor *monitor,
                         ingot_result **result, ingot_error *error) {
  *result = NULL;
  INGOT_SCOPED(end_merge) merging self = {.options = options};
  INGOT_TRY(INGOT_ON_MASTER(comm, list_blocks(&self, error)));
  INGOT_TRY(ingot_broadcast(comm, &self.blocks, error));
  ingot_run_settings settings = {0};
  INGOT_TRY(ingot_agree(comm, read_settings(&self, &settings, error), error));
  ingot_reduce(comm, self.sums, INGOT_COUNT(counts), MPI_SUM);
  /* The result is that of the run in one piece, and says so. */
  const ingot_production production = {.input = &self.input,
                                       .layout = &self.layout,
                                       .remarks = "",
                                       .cut = BLOCK_ROWS,
                                       .part_count = self.blocks.size / sizeof(block),
                                       .forecast = {.least_bytes = self.least_bytes},
                                       .input_checksum =
                                           ingot_result_note(self.model, "whole_checksum"),
                                       .make_parts = copy_blocks,
                                       .context = &self};
  return ingot_run_production(comm, &production, &settings, monitor, result, error);
}
