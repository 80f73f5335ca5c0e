#include "methods/calphad/setup.h"

#include "base/checksum.h"
#include "base/parallel.h"
#include "base/path.h"
#include "chem/elements.h"
#include "databases/catalogue.h"
#include "io/file.h"

#include <pthread.h>
#include <string.h>
#include <strings.h>

/* Reading takes longer than many equilibria, so it is done once for the process. */
static struct {
  ingot_tdb database;
  ingot_checksum checksum;
  ingot_status status;
  ingot_error error;
} built_in;

static void read_built_in(void) {
  size_t size;
  const char *text = ingot_catalogue_built_in_text(&size);
  built_in.checksum = ingot_checksum_of(text, size);
  built_in.status = ingot_tdb_read(text, size, &built_in.database, &built_in.error);
}

static ingot_status load_built_in(ingot_calphad_setup *setup, ingot_error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_built_in);
  INGOT_REQUIRE(built_in.status == INGOT_OK, built_in.status, "%s", built_in.error.message);
  setup->database = &built_in.database;
  setup->name = ingot_catalogue_built_in.name;
  setup->sha256 = built_in.checksum.hex;
  return INGOT_OK;
}

static ingot_status read_file(const char *name, ingot_buffer *bytes, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *path;
  INGOT_TRY(ingot_catalogue_locate(name, &scratch, &path, error));
  return ingot_file_read(path, INGOT_TDB_MAX_BYTES, bytes, error);
}

static ingot_status parse(const char *path, const ingot_buffer *bytes, ingot_calphad_setup *setup,
                          ingot_error *error) {
  setup->database = &setup->own;
  INGOT_TRY_AT(ingot_tdb_read(bytes->data, bytes->size, &setup->own, error), "%s", path);
  const ingot_checksum checksum = ingot_checksum_of(bytes->data, bytes->size);
  INGOT_TRY(ingot_arena_print(&setup->arena, &setup->sha256, error, "%s", checksum.hex));
  const ingot_catalogue_entry *known = ingot_catalogue_find(checksum.hex);
  const char *file = ingot_path_name(path);
  return ingot_arena_print(&setup->arena, &setup->name, error, "%s", known ? known->name : file);
}

static bool is_built_in(const char *name) {
  return !strcasecmp(name, ingot_catalogue_built_in.name);
}

static ingot_status load(MPI_Comm comm, const char *name, ingot_calphad_setup *setup,
                         ingot_error *error) {
  if (is_built_in(name)) return load_built_in(setup, error);
  INGOT_BUFFER(bytes);
  INGOT_TRY(INGOT_ON_MASTER(comm, read_file(name, &bytes, error)));
  INGOT_TRY(ingot_broadcast(comm, &bytes, error));
  return parse(name, &bytes, setup, error);
}

/* Each list may be NULL. */
static ingot_status select_phases(const char *phases, const char *without, const char *classes,
                                  ingot_calphad_setup *setup, ingot_error *error) {
  ingot_calphad_selection *selection = &setup->selection;
  INGOT_TRY(
      ingot_calphad_selection_create(setup->database, phases, &setup->arena, selection, error));
  if (without)
    INGOT_TRY_AT(ingot_calphad_selection_exclude(selection, without, error), "--without");
  if (classes) INGOT_TRY_AT(ingot_calphad_selection_classify(selection, classes, error), "--class");
  INGOT_ALLOCATE(&setup->arena, setup->fractions, setup->database->element_count);
  INGOT_ALLOCATE(&setup->arena, setup->present, setup->database->species_count);
  return ingot_calphad_setup_find_domain(setup, error);
}

/* In a list or a table only the rows that have a missing element fail. */
static ingot_status match_elements(const ingot_space *space, ingot_calphad_setup *setup,
                                   ingot_evaluator *evaluator, ingot_error *error) {
  const bool listed = ingot_space_is_listed(&space->notes);
  int known[INGOT_ELEMENT_COUNT];
  int count = 0;
  setup->element_count = space->element_count;
  for (int e = 0; e < space->element_count; e++) {
    const char *symbol = ingot_element_symbol(space->elements[e]);
    setup->elements[e] = ingot_tdb_find_element(setup->database, symbol);
    INGOT_REQUIRE(setup->elements[e] >= 0 || listed, INGOT_BAD_INPUT,
                  "the database lacks the element %s", symbol);
    if (setup->elements[e] >= 0) known[count++] = setup->elements[e];
    evaluator->lacks[space->elements[e]] |= setup->elements[e] < 0;
  }
  ingot_calphad_species_present(setup->database, known, count, setup->present);
  return INGOT_OK;
}

ingot_status ingot_calphad_setup_create(MPI_Comm comm, const ingot_options *options,
                                        const ingot_space *space, ingot_evaluator *evaluator,
                                        ingot_calphad_setup *setup, ingot_error *error) {
  const char *name = ingot_options_text(options, "tdb");
  const char *phases = ingot_options_canonical(options, "phases");
  const char *without = ingot_options_canonical(options, "without");
  const char *classes = ingot_options_canonical(options, "class");
  INGOT_TRY(load(comm, name, setup, error));
  INGOT_TRY_AT(select_phases(phases, without, classes, setup, error), "%s", name);
  INGOT_TRY_AT(match_elements(space, setup, evaluator, error), "%s", name);
  const bool row_by_row = ingot_space_is_listed(&space->notes) && space->size > 1;
  INGOT_TRY_AT(ingot_calphad_setup_describe(setup, row_by_row, evaluator, error), "%s", name);
  const bool by_name = is_built_in(name) || ingot_catalogue_find(name);
  INGOT_TRY(ingot_notes_set(&evaluator->notes, "database_file", error, "%s",
                            by_name ? setup->name : name));
  evaluator->identity = phases || without || classes ? "a selection" : setup->sha256;
  return ingot_calphad_create(&setup->selection, ingot_options_whole(options, "iterations"),
                              ingot_simd_best(), &setup->engine, error);
}

ingot_status ingot_calphad_setup_reopen(const ingot_notes *notes, ingot_calphad_setup *setup,
                                        ingot_error *error) {
  const char *name = ingot_notes_get(notes, "database_file");
  const char *sha256 = ingot_notes_get(notes, "database_sha256");
  INGOT_REQUIRE(name && sha256, INGOT_BAD_INPUT, "the result does not say where its database is");
  if (is_built_in(name)) {
    INGOT_TRY(load_built_in(setup, error));
  } else {
    INGOT_BUFFER(bytes);
    INGOT_REQUIRE(strcmp(name, "-") != 0, INGOT_BAD_INPUT, "the database came through a pipe");
    INGOT_TRY(read_file(name, &bytes, error));
    INGOT_TRY(parse(name, &bytes, setup, error));
  }
  INGOT_REQUIRE(!strcmp(setup->sha256, sha256), INGOT_BAD_INPUT,
                "the database %s has changed since the result was made", name);
  INGOT_TRY(select_phases(ingot_notes_get(notes, "option_phases"),
                          ingot_notes_get(notes, "option_without"),
                          ingot_notes_get(notes, "option_class"), setup, error));
  return ingot_calphad_create(&setup->selection, INGOT_CALPHAD_ITERATIONS, ingot_simd_best(),
                              &setup->engine, error);
}

void ingot_calphad_setup_free(ingot_calphad_setup *setup) {
  ingot_calphad_destroy(&setup->engine);
  ingot_tdb_free(&setup->own);
  ingot_arena_free(&setup->arena);
}

ingot_status ingot_calphad_setup_take_alloy(const ingot_calphad_setup *setup,
                                            const ingot_batch *batch, size_t point,
                                            ingot_error *error) {
  const double *fractions = batch->fractions + point * batch->element_count;
  for (int e = 0; e < setup->element_count; e++) {
    INGOT_REQUIRE(setup->elements[e] >= 0 || fractions[e] == 0, INGOT_FAILED,
                  "the database %s lacks the element %s", setup->name,
                  ingot_element_symbol(batch->elements[e]));
    if (setup->elements[e] >= 0) setup->fractions[setup->elements[e]] = fractions[e];
  }
  return INGOT_OK;
}
