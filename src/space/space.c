/* Choosing a space from the options. */
#include "base/parallel.h"
#include "io/file.h"
#include "io/hdf5.h"
#include "io/sheet.h"
#include "io/stages.h"
#include "space/kinds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const ingot_option ingot_space_options[] = {
    {"table", "FILE", "the rows of a CSV, .xlsx or result file; - is standard input"},
    {"column", "NAME",
     "read the table's alloys from this column alone; none for its element columns"},
    INGOT_SHEET_OPTION,
    {"units", "molar|at|wt", "what the numbers in names or in a table mean"},
    {"path", "A,B", "from the first component towards the second"},
    {"to", "AT%", "how much of the second component ends the path", .type = INGOT_OPTION_NUMBER,
     .fallback = "100", .lowest = 0, .highest = 100},
    {"ternary", "A,B,C", "a triangle; a component is an element or any alloy"},
    {"grid", "A,B,...", "every mixture of the components on a grid"},
    {"step", "AT%", "the spacing of a path or a ternary (default 1), or a grid (5)",
     .type = INGOT_OPTION_NUMBER, .lowest = 1e-6, .highest = 100},
    {"random", "A,B,...", "mixtures drawn uniformly"},
    {"count", "N", "how many to draw", .type = INGOT_OPTION_INTEGER, .lowest = 1,
     .highest = INGOT_SPACE_MAX_POINTS},
    {"seed", "S", "the seed of the draws", .type = INGOT_OPTION_INTEGER, .fallback = "0",
     .lowest = 0, .highest = INGOT_OPTION_LARGEST_WHOLE},
    {"orders", "3-5", "how many components a point of a grid or a draw has"},
    {"bounds", "5-35|Al=0-10,...", "limits in at.% on every element, or on some"},
    {"part", "I/N", "only the I-th of N equal parts, for a job array; `ingot merge` joins them"},
    {0}};

typedef struct {
  const char *option, *label;
  const char *settings[4]; /* the options that go with it */
  ingot_space_maker *create;
} kind;

static const kind kinds[] = {
    {INGOT_ARGUMENT, "alloy names", {"units"}},
    {"table", "--table", {"units", "column"}},
    {"path", "--path", {"to", "step", "bounds"}, ingot_path_create},
    {"ternary", "--ternary", {"step", "bounds"}, ingot_ternary_create},
    {"grid", "--grid", {"step", "orders", "bounds"}, ingot_grid_create},
    {"random", "--random", {"count", "seed", "orders", "bounds"}, ingot_sample_create}};

/* --sheet may serve a workbook of measurements, whatever the space. */
static bool takes(const kind *chosen, const char *option) {
  for (size_t i = 0; i < INGOT_COUNT(chosen->settings) && chosen->settings[i]; i++)
    if (strcmp(chosen->settings[i], option) == 0) return true;
  return strcmp(chosen->option, option) == 0 || strcmp(option, "part") == 0 ||
         strcmp(option, "sheet") == 0;
}

static ingot_status choose_kind(const ingot_options *options, const kind **chosen,
                                ingot_error *error) {
  *chosen = NULL;
  for (size_t i = 0; i < INGOT_COUNT(kinds); i++) {
    if (!ingot_options_has(options, kinds[i].option)) continue;
    INGOT_REQUIRE(*chosen != kinds, INGOT_BAD_INPUT,
                  "'%s' is taken for an alloy's name, which does not go with %s; separate "
                  "components with commas and no spaces",
                  ingot_options_text(options, INGOT_ARGUMENT), kinds[i].label);
    INGOT_REQUIRE(!*chosen, INGOT_BAD_INPUT, "give either %s or %s", (*chosen)->label,
                  kinds[i].label);
    *chosen = &kinds[i];
  }
  INGOT_REQUIRE(*chosen, INGOT_BAD_INPUT,
                "name some alloys, or give --table, --path, --ternary, --grid or --random");
  for (const ingot_option *option = ingot_space_options; option->name; option++)
    INGOT_REQUIRE(!ingot_options_has(options, option->name) || takes(*chosen, option->name),
                  INGOT_BAD_INPUT, "--%s does not go with %s", option->name, (*chosen)->label);
  return INGOT_OK;
}

ingot_status ingot_space_read_units(const ingot_options *options, ingot_units *units,
                                    ingot_error *error) {
  const char *text = ingot_options_text(options, "units");
  if (text && *text && !text[ingot_units_scan(text, units)]) return INGOT_OK;
  static const ingot_option declared[] = {{"units", "molar|at|wt", .type = INGOT_OPTION_CHOICE},
                                          {0}};
  INGOT_RESOLVE(resolved, options, declared);
  *units = (ingot_units)(INGOT_MOLAR + ingot_options_whole(resolved, "units"));
  return INGOT_OK;
}

/* A pipe is left alone, as looking would take bytes from it. */
static bool is_result_on_disk(const char *path) {
  struct stat about;
  if (strcmp(path, "-") == 0) return false;
  FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
  if (!file) return false;
  char start[8];
  const size_t size = fread(start, 1, sizeof start, file);
  fclose(file);
  return ingot_h5_is_image(start, size);
}

static ingot_status open_table(const char *path, const ingot_buffer *bytes, bool on_disk,
                               const ingot_source_request *request, ingot_space *space,
                               ingot_error *error) {
  const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
  INGOT_TRY(ingot_notes_set(&space->notes, "space", error, "table"));
  if (!on_disk && !ingot_h5_is_image(bytes->data, bytes->size)) {
    INGOT_TRY_AT(ingot_sheet_space_create(bytes, request, space, error), "%s", name);
    return INGOT_OK;
  }
  INGOT_REQUIRE(!request->units && (!request->column || strcasecmp(request->column, "alloy") == 0),
                INGOT_BAD_INPUT,
                "%s is a result file, whose atomic fractions need neither --units nor --column",
                name);
  return ingot_result_space_create(path, bytes, space, error);
}

/* Sets `parts` to the file and the stage or sheet in it, each with its zero. */
static ingot_status split_path(const char *path, ingot_buffer *parts, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *file;
  const char *member;
  INGOT_TRY(ingot_stages_split_path(path, &scratch, &file, &member, error));
  return ingot_buffer_print(parts, error, "%s%c%s", file, 0, member ? member : "");
}

/* Collective. Only the failures of all ranks together leave early. */
static ingot_status create_table(MPI_Comm comm, const char *path, ingot_source_request request,
                                 ingot_space *space, ingot_error *error) {
  INGOT_BUFFER(parts);
  INGOT_TRY(INGOT_ON_MASTER(comm, split_path(path, &parts, error)));
  INGOT_TRY(ingot_broadcast(comm, &parts, error));
  const char *file = ingot_buffer_text(&parts);
  const char *member = file + strlen(file) + 1;
  int on_disk = ingot_rank(comm) == 0 && is_result_on_disk(file);
  MPI_Bcast(&on_disk, 1, MPI_INT, 0, comm);
  INGOT_BUFFER(bytes);
  if (!on_disk) INGOT_TRY(ingot_file_share(comm, file, INGOT_SHEET_MAX_BYTES, &bytes, error));
  if (*member) request.sheet = member;
  return open_table(path, &bytes, on_disk, &request, space, error);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, ingot_space *space,
                           ingot_error *error) {
  const kind *chosen;
  ingot_source_request request;
  INGOT_TRY(choose_kind(options, &chosen, error));
  INGOT_TRY(ingot_source_request_read(options, &request, error));
  if (chosen == kinds) return ingot_list_create(options, request.units, space, error);
  if (!chosen->create)
    return create_table(comm, ingot_options_text(options, "table"), request, space, error);
  INGOT_TRY(ingot_notes_set(&space->notes, "space", error, "%s", chosen->option));
  INGOT_RESOLVE(resolved, options, ingot_space_options);
  INGOT_TRY(chosen->create(resolved, space, error));
  INGOT_REQUIRE(space->size > 0, INGOT_BAD_INPUT, "%s has no point within the bounds at this step",
                chosen->label);
  INGOT_REQUIRE(space->size <= INGOT_SPACE_MAX_POINTS, INGOT_BAD_INPUT,
                "%s has more points than the limit of %" PRIu64 "; widen --step or narrow --bounds",
                chosen->label, INGOT_SPACE_MAX_POINTS);
  return INGOT_OK;
}

bool ingot_space_read_part(const char *text, uint64_t *number, uint64_t *count) {
  char *slash, *end;
  if (text[strspn(text, "0123456789/")]) return false;
  *number = strtoull(text, &slash, 10);
  if (*slash != '/') return false;
  *count = strtoull(slash + 1, &end, 10);
  return !*end && *number >= 1 && *number <= *count && *count <= INGOT_SPACE_MAX_PARTS;
}

static ingot_status narrow_to_part(const char *text, ingot_space *space, ingot_error *error) {
  if (!text) return INGOT_OK;
  uint64_t number, count;
  INGOT_REQUIRE(ingot_space_read_part(text, &number, &count), INGOT_BAD_INPUT,
                "--part: '%s' is not like 3/10, counted from 1, of at most %d parts", text,
                INGOT_SPACE_MAX_PARTS);
  space->offset = space->size * (number - 1) / count;
  space->size = space->size * number / count - space->offset;
  return ingot_notes_set(&space->notes, "part", error, "%" PRIu64 "/%" PRIu64, number, count);
}

static ingot_status allocate(MPI_Comm comm, ingot_space **space, ingot_error *error) {
  *space = calloc(1, sizeof **space);
  return ingot_agree(comm, *space ? INGOT_OK : INGOT_ERROR(INGOT_FAILED, "out of memory"), error);
}

static ingot_status conclude(MPI_Comm comm, ingot_status status, ingot_space **space,
                             ingot_error *error) {
  status = ingot_agree(comm, status, error);
  if (status != INGOT_OK) ingot_space_destroy(space);
  return status;
}

ingot_status ingot_space_create(MPI_Comm comm, const ingot_options *options, ingot_space **space,
                                ingot_error *error) {
  ingot_status status = allocate(comm, space, error);
  if (status == INGOT_OK && *space) status = create(comm, options, *space, error);
  if (status == INGOT_OK && *space)
    status = narrow_to_part(ingot_options_text(options, "part"), *space, error);
  return conclude(comm, status, space, error);
}

ingot_status ingot_space_from_table(MPI_Comm comm, const char *path,
                                    const ingot_source_request *request, ingot_space **space,
                                    ingot_error *error) {
  ingot_status status = allocate(comm, space, error);
  if (status == INGOT_OK && *space) status = create_table(comm, path, *request, *space, error);
  return conclude(comm, status, space, error);
}

void ingot_space_destroy(ingot_space **handle) {
  ingot_space *space = *handle;
  if (!space) return;
  if (space->release) space->release(space->state);
  ingot_table_free(&space->layout);
  ingot_notes_free(&space->notes);
  ingot_buffer_free(&space->remarks);
  free(space);
  *handle = NULL;
}

ingot_status ingot_space_read_unnamed(const ingot_space *space, uint64_t first, size_t count,
                                      ingot_table *rows, ingot_error *error) {
  INGOT_REQUIRE(first <= space->size && count <= space->size - first, INGOT_BAD_INPUT,
                "the space has only %" PRIu64 " points", space->size);
  if (rows->column_count == 0) INGOT_TRY(ingot_table_add_columns(rows, &space->layout, error));
  ingot_table_clear(rows);
  INGOT_TRY(ingot_table_add_rows(rows, count, error));
  return count > 0 ? space->fill(space, space->offset + first, rows, error) : INGOT_OK;
}

ingot_status ingot_space_name_rows(const ingot_space *space, ingot_table *rows, size_t first,
                                   size_t first_fraction, ingot_error *error) {
  for (size_t row = first; space->is_unnamed && row < rows->row_count; row++) {
    double fractions[INGOT_ELEMENT_COUNT];
    char name[INGOT_NAME_MAX_LENGTH + 1];
    for (int e = 0; e < space->element_count; e++)
      fractions[e] = ingot_table_numbers(rows, first_fraction + (size_t)e)[row];
    ingot_formula_write(space->element_count, space->elements, fractions, name);
    INGOT_TRY(ingot_table_set_text(rows, INGOT_SPACE_ALLOY, row, name, error));
  }
  return INGOT_OK;
}

ingot_status ingot_space_read(const ingot_space *space, uint64_t first, size_t count,
                              ingot_table *rows, ingot_error *error) {
  INGOT_TRY(ingot_space_read_unnamed(space, first, count, rows, error));
  return ingot_space_name_rows(space, rows, 0, INGOT_SPACE_FIRST_FRACTION, error);
}

bool ingot_space_is_listed(const ingot_notes *notes) {
  const char *name = ingot_notes_get(notes, "space");
  return !name || strcmp(name, "list") == 0 || strcmp(name, "table") == 0;
}
