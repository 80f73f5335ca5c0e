#include "physics/calphad/tdb/reader.h"

#include <stdlib.h>
#include <string.h>

int ingot_tdb_count(const ingot_tdb_reader *reader, ingot_tdb_keyword keyword) {
  int count = 0;
  for (const ingot_tdb_statement *at = reader->begin; at < reader->end; at++)
    count += at->keyword == keyword;
  return count;
}

int ingot_tdb_compare_names(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

int ingot_tdb_compare_members(const void *left, const void *right) {
  const ingot_tdb_member *a = left;
  const ingot_tdb_member *b = right;
  return a->sublattice != b->sublattice ? a->sublattice - b->sublattice : a->species - b->species;
}

static int compare_with_capitals(const void *name, const void *item) {
  const char *typed = name;
  const char *known = *(const char *const *)item;
  for (;; typed++, known++) {
    const int letter = *typed >= 'a' && *typed <= 'z' ? *typed - 'a' + 'A' : *typed;
    if (letter != *known || !letter) return letter - *known;
  }
}

static int find(const char *name, const void *items, int count, size_t size) {
  const char *found = count ? bsearch(name, items, count, size, compare_with_capitals) : NULL;
  return found ? (int)((found - (const char *)items) / size) : -1;
}

int ingot_tdb_find_element(const ingot_tdb *database, const char *name) {
  return find(name, database->elements, database->element_count, sizeof(const char *));
}

int ingot_tdb_find_species(const ingot_tdb *database, const char *name) {
  return find(name, database->species, database->species_count, sizeof(ingot_tdb_species));
}

int ingot_tdb_find_phase(const ingot_tdb *database, const char *name) {
  return find(name, database->phases, database->phase_count, sizeof(ingot_tdb_phase));
}

int ingot_tdb_named_phase(const ingot_tdb *database, char *name) {
  name[strcspn(name, ":")] = '\0';
  int found = ingot_tdb_find_phase(database, name);
  if (found >= 0) return found;
  for (int i = 0; i < database->phase_count; i++) {
    if (!ingot_tdb_abbreviates(name, database->phases[i].name)) continue;
    if (found >= 0) return -1;
    found = i;
  }
  return found;
}

int ingot_tdb_find_member(const ingot_tdb_phase *phase, int sublattice, int species) {
  const ingot_tdb_member key = {.sublattice = sublattice, .species = species};
  const ingot_tdb_member *found =
      bsearch(&key, phase->members, phase->member_count, sizeof key, ingot_tdb_compare_members);
  return found ? (int)(found - phase->members) : -1;
}

int ingot_tdb_symmetries(const ingot_tdb_phase *phase, int permutations[24][4]) {
  const bool symmetric =
      (phase->suffix == 'F' || phase->suffix == 'B') && (!phase->fault || phase->fault_condition);
  int count = 0;
  for (int code = 0; code < 256 && (symmetric || !count); code++) {
    const int to[4] = {code >> 6, code >> 4 & 3, code >> 2 & 3, code & 3};
    if ((1 << to[0] | 1 << to[1] | 1 << to[2] | 1 << to[3]) != 15) continue;
    /* In bcc the first two sublattices are second neighbours, and so stay together. */
    if (phase->suffix == 'B' && to[0] / 2 != to[1] / 2) continue;
    memcpy(permutations[count++], to, sizeof to);
  }
  return count;
}

ingot_status ingot_tdb_read(const char *bytes, size_t size, ingot_tdb *database,
                            ingot_error *error) {
  INGOT_REQUIRE(size <= INGOT_TDB_MAX_BYTES, INGOT_BAD_INPUT, "the file is larger than %d MB",
                INGOT_TDB_MAX_BYTES >> 20);
  INGOT_BUFFER(statements);
  INGOT_TRY(ingot_tdb_split(bytes, size, &database->arena, &statements, &database->remarks, error));
  INGOT_REQUIRE(statements.size, INGOT_BAD_INPUT, "the file holds no TDB statements");
  const ingot_tdb_statement *first = (const ingot_tdb_statement *)statements.data;
  const ingot_tdb_reader reader = {
      .database = database, .begin = first, .end = first + statements.size / sizeof *first};
  /* Of a file that is no database, its first statement says more than all that is missing. */
  INGOT_REQUIRE(ingot_tdb_count(&reader, INGOT_TDB_PHASE) || !first->flaw, INGOT_BAD_INPUT, "%s",
                first->flaw);
  INGOT_TRY(ingot_tdb_read_species(&reader, error));
  INGOT_TRY(ingot_tdb_read_phases(&reader, error));
  INGOT_TRY(ingot_tdb_read_amendments(&reader, error));
  INGOT_TRY(ingot_tdb_read_parameters(&reader, error));
  return ingot_tdb_check_ordering(database, error);
}

void ingot_tdb_free(ingot_tdb *database) {
  ingot_buffer_free(&database->remarks);
  ingot_arena_free(&database->arena);
  *database = (ingot_tdb){0};
}
