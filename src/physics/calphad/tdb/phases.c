/* PHASE and CONSTITUENT. A flawed phase still gets its constituents, as far as they can be made
 * out, since they say which alloys its fault concerns. */
#include "physics/calphad/tdb/reader.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PHASES = 10000 };

static const double fewest_sites = 1e-9;
static const double most_sites = 1e9;

typedef struct {
  ingot_tdb *database;
  ingot_buffer *members; /* [phase] */
  bool *declared;        /* [phase]: has a CONSTITUENT statement */
  int remark_count;
} collector;

/* What follows the site counts is a description. */
static bool read_sites(char *cursor, ingot_tdb_phase *phase) {
  double count;
  if (!ingot_text_number(ingot_tdb_word(&cursor, " "), &count) || count < 1 ||
      count > INGOT_TDB_MAX_SUBLATTICES || count != (int)count)
    return false;
  for (int s = 0; s < count; s++) {
    double *sites = &phase->sites[s];
    if (!ingot_text_number(ingot_tdb_word(&cursor, " ,>"), sites) || *sites < fewest_sites ||
        *sites > most_sites)
      return false;
  }
  phase->sublattice_count = (int)count;
  return true;
}

static ingot_status read_phase(ingot_tdb *database, const ingot_tdb_statement *statement,
                               ingot_tdb_phase *phase, ingot_error *error) {
  *phase = (ingot_tdb_phase){.line = statement->line, .fault = statement->flaw, .parent = -1};
  char *cursor = statement->text;
  char *name = ingot_tdb_word(&cursor, " ");
  char *colon = strchr(name, ':');
  if (colon) {
    *colon = '\0';
    phase->suffix = colon[1];
  }
  INGOT_REQUIRE(*name, INGOT_BAD_INPUT, "line %d: the phase has no name", phase->line);
  phase->name = name;
  phase->codes = ingot_tdb_word(&cursor, " ");
  if (!read_sites(cursor, phase)) {
    for (int s = 0; s < INGOT_TDB_MAX_SUBLATTICES; s++) phase->sites[s] = 1;
    return ingot_tdb_blame(database, phase, error,
                           "line %d: %.40s needs its type codes, then 1 to %d sublattices, then a "
                           "positive site count for each",
                           phase->line, name, INGOT_TDB_MAX_SUBLATTICES);
  }
  if (!phase->suffix || strchr("LGFBI", phase->suffix)) return INGOT_OK;
  return ingot_tdb_blame(database, phase, error, "line %d: the model :%c%s is not implemented",
                         phase->line, phase->suffix, phase->suffix == 'Y' ? " (ionic liquid)" : "");
}

static int compare_phases(const void *left, const void *right) {
  const int by_name = ingot_tdb_compare_names(left, right);
  return by_name ? by_name
                 : ((const ingot_tdb_phase *)left)->line - ((const ingot_tdb_phase *)right)->line;
}

static ingot_status drop_second_declarations(ingot_tdb *database, ingot_error *error) {
  ingot_tdb_phase *phases = database->phases;
  int kept = 0;
  for (int i = 0; i < database->phase_count; i++)
    if (!kept || strcmp(phases[i].name, phases[kept - 1].name) != 0)
      phases[kept++] = phases[i];
    else
      INGOT_TRY(ingot_tdb_blame(database, &phases[kept - 1], error,
                                "line %d: the phase %.40s is also declared on line %d",
                                phases[i].line, phases[i].name, phases[kept - 1].line));
  database->phase_count = kept;
  return INGOT_OK;
}

static ingot_status skip(collector *c, int line, const char *what, const char *name,
                         ingot_error *error) {
  if (c->remark_count++ >= INGOT_TDB_MOST_REMARKS) return INGOT_OK;
  return ingot_buffer_print(&c->database->remarks, error,
                            "line %d: the %s %.40s is not declared and is left out\n", line, what,
                            name);
}

static ingot_status add_members(collector *c, int phase, int sublattice, char *list, int line,
                                ingot_error *error) {
  for (char *name; *(name = ingot_tdb_word(&list, " ,"));) {
    name[strcspn(name, "%")] = '\0'; /* the mark of a major constituent */
    if (!*name || !strcmp(name, "*")) continue;
    const ingot_tdb_member member = {.sublattice = sublattice,
                                     .species = ingot_tdb_find_species(c->database, name)};
    if (member.species >= 0)
      INGOT_TRY(ingot_buffer_append(&c->members[phase], &member, sizeof member, error));
    else
      INGOT_TRY(skip(c, line, "constituent", name, error));
  }
  return INGOT_OK;
}

/* Reads "A,B:C:" and counts its sublattices. One may be empty only in ADD_CONSTITUENT. */
static ingot_status add_sublattices(collector *c, int phase, char *list, int line, int *count,
                                    ingot_error *error) {
  const int expected = c->database->phases[phase].sublattice_count;
  for (*count = 0; *count <= INGOT_TDB_MAX_SUBLATTICES; ++*count) {
    char *sublattice = list;
    list += strcspn(list, ":");
    const bool empty = list == sublattice + strspn(sublattice, " ");
    if (empty && !(*list && c->declared[phase])) break;
    if (!*list && expected && *count >= expected) break; /* a remark after the last colon */
    if (*list) *list++ = '\0';
    if (*count < INGOT_TDB_MAX_SUBLATTICES)
      INGOT_TRY(add_members(c, phase, *count, sublattice, line, error));
  }
  return INGOT_OK;
}

static ingot_status read_constituents(collector *c, const ingot_tdb_statement *statement,
                                      ingot_error *error) {
  ingot_tdb *database = c->database;
  char *name = statement->text + strspn(statement->text, " ");
  char *end = name + strcspn(name, " :");
  const bool suffixed = end[0] == ':' && end[1] && (end[2] == ':' || end[2] == ' ') &&
                        end[2 + strspn(end + 2, " ")] == ':' && end[1] != ' ';
  char *list = strchr(suffixed ? end + 2 : end, ':');
  *end = '\0';
  const int index = ingot_tdb_named_phase(database, name);
  if (index < 0) return skip(c, statement->line, "phase", name, error);
  if (!list) return INGOT_OK; /* as if the statement were not there */
  ingot_tdb_phase *phase = &database->phases[index];
  if (suffixed && end[1] != phase->suffix && end[2] == ':' &&
      ingot_tdb_find_species(database, (char[]){end[1], 0}) >= 0)
    list = end; /* NAME:B:… began with boron */
  list++;
  list[strcspn(list, ">")] = '\0';
  int count;
  INGOT_TRY(add_sublattices(c, index, list, statement->line, &count, error));
  c->declared[index] = true;
  if (statement->flaw) INGOT_TRY(ingot_tdb_blame(database, phase, error, "%s", statement->flaw));
  if (count == phase->sublattice_count) return INGOT_OK;
  return ingot_tdb_blame(database, phase, error,
                         "line %d: %.40s has %d sublattices, but constituents for %d",
                         statement->line, phase->name, phase->sublattice_count, count);
}

/* For a phase without a CONSTITUENT statement, takes those of this parameter. */
static ingot_status infer_constituents(collector *c, const ingot_tdb_statement *statement,
                                       ingot_error *error) {
  const char *inside = strchr(statement->text, '(');
  if (!inside) return INGOT_OK;
  INGOT_BUFFER(copy);
  INGOT_TRY(ingot_buffer_print(&copy, error, "%.*s", (int)strcspn(inside + 1, ";)"), inside + 1));
  char *array = copy.data;
  if (!array) return INGOT_OK;
  const int phase = ingot_tdb_named_phase(c->database, ingot_tdb_word(&array, " ,"));
  int count;
  if (phase < 0 || c->declared[phase]) return INGOT_OK;
  return add_sublattices(c, phase, array, statement->line, &count, error);
}

static bool has_equivalent_sublattices(const ingot_tdb_phase *phase) {
  if (phase->sublattice_count < 4) return false;
  for (int i = 0; i < phase->member_count && phase->members[i].sublattice < 4; i++)
    for (int s = 0; s < 4; s++)
      if (phase->sites[s] != phase->sites[0] ||
          ingot_tdb_find_member(phase, s, phase->members[i].species) < 0)
        return false;
  return true;
}

static ingot_status keep_members(collector *c, int index, ingot_error *error) {
  ingot_tdb *database = c->database;
  ingot_tdb_phase *phase = &database->phases[index];
  ingot_tdb_member *members = (ingot_tdb_member *)c->members[index].data;
  const size_t count = c->members[index].size / sizeof *members;
  if (!c->declared[index]) {
    INGOT_REQUIRE(count, INGOT_BAD_INPUT,
                  "line %d: %s has no CONSTITUENT statement; the file may be truncated",
                  phase->line, phase->name);
    INGOT_TRY(ingot_tdb_blame(database, phase, error, "line %d: %.40s has no CONSTITUENT statement",
                              phase->line, phase->name));
  }
  if (count) qsort(members, count, sizeof *members, ingot_tdb_compare_members);
  INGOT_ALLOCATE(&database->arena, phase->members, count);
  for (size_t i = 0; i < count; i++)
    if (!i || ingot_tdb_compare_members(&members[i], &members[i - 1]))
      phase->members[phase->member_count++] = members[i];
  if (phase->fault) {
    const int named = count ? members[count - 1].sublattice + 1 : 1;
    for (int s = phase->sublattice_count; s < named; s++) phase->sites[s] = 1;
    phase->sublattice_count = named;
  }
  if ((phase->suffix != 'F' && phase->suffix != 'B') || has_equivalent_sublattices(phase))
    return INGOT_OK;
  return ingot_tdb_blame(database, phase, error,
                         "line %d: the model :%c needs four equal sublattices", phase->line,
                         phase->suffix);
}

static ingot_status read_all_constituents(const ingot_tdb_reader *reader, collector *c,
                                          ingot_error *error) {
  const int phase_count = c->database->phase_count;
  for (const ingot_tdb_statement *at = reader->begin; at < reader->end; at++)
    if (at->keyword == INGOT_TDB_CONSTITUENT) INGOT_TRY(read_constituents(c, at, error));
  if (memchr(c->declared, false, phase_count))
    for (const ingot_tdb_statement *at = reader->begin; at < reader->end; at++)
      if (at->keyword == INGOT_TDB_PARAMETER) INGOT_TRY(infer_constituents(c, at, error));
  for (int i = 0; i < phase_count; i++) INGOT_TRY(keep_members(c, i, error));
  return INGOT_OK;
}

ingot_status ingot_tdb_read_phases(const ingot_tdb_reader *reader, ingot_error *error) {
  ingot_tdb *database = reader->database;
  const int count = ingot_tdb_count(reader, INGOT_TDB_PHASE);
  INGOT_REQUIRE(count, INGOT_BAD_INPUT, "the file declares no phase; it may be truncated");
  INGOT_REQUIRE(count <= MOST_PHASES, INGOT_BAD_INPUT, "the file has more than %d phases",
                MOST_PHASES);
  INGOT_ALLOCATE(&database->arena, database->phases, count);
  for (const ingot_tdb_statement *at = reader->begin; at < reader->end; at++)
    if (at->keyword == INGOT_TDB_PHASE)
      INGOT_TRY(read_phase(database, at, &database->phases[database->phase_count++], error));
  qsort(database->phases, count, sizeof *database->phases, compare_phases);
  INGOT_TRY(drop_second_declarations(database, error));

  INGOT_SCRATCH(scratch);
  collector c = {.database = database};
  INGOT_ALLOCATE(&scratch, c.members, count);
  INGOT_ALLOCATE(&scratch, c.declared, count);
  const ingot_status status = read_all_constituents(reader, &c, error);
  for (int i = 0; i < count; i++) ingot_buffer_free(&c.members[i]);
  return status;
}
