/* FUNCTION and PARAMETER. */
#include "physics/calphad/tdb/reader.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS = 16, MOST_PARAMETERS = 4000000 };

/* Mobilities, volumes and other properties that leave the energy at one atmosphere alone. */
static const char *const other_properties[] = {
    "MQ",   "MF",   "DQ",   "DF",  "MR",   "DR",   "V0",   "VA", "VB", "VC",  "VK",  "VM",
    "HMVA", "SMVA", "VISC", "ETA", "ELRS", "THCD", "SIGM", "XI", "SE", "LPX", "LPY", "LPZ"};

/* How the kinds begin that are terms of the energy in other models, or may be misspelt ones. */
static const char *const energy_kinds[] = {"G", "L", "TC", "TH", "BM", "IBM", "CTA", "DCP", "SIG"};

/* The lines of the parameters that were treated in one way. */
typedef struct {
  int count;
  int lines[INGOT_TDB_MOST_REMARKS];
} tally;

typedef struct {
  ingot_tdb *database;
  int function_count;
  ingot_buffer *parameters;
  tally strays, unknown_kinds;
  bool *shortened; /* [phase]: named by a parameter with less than its whole name */
} collector;

static void count_line(tally *t, int line) {
  if (t->count < INGOT_TDB_MOST_REMARKS) t->lines[t->count] = line;
  t->count++;
}

static ingot_status remark_on(const tally *t, const char *what, ingot_buffer *remarks,
                              ingot_error *error) {
  if (!t->count) return INGOT_OK;
  for (int i = 0; i < t->count && i < INGOT_TDB_MOST_REMARKS; i++)
    INGOT_TRY(ingot_buffer_print(remarks, error, "%s%d", i ? ", " : "line ", t->lines[i]));
  return ingot_buffer_print(remarks, error, "%s: %s (%d in all)\n",
                            t->count > INGOT_TDB_MOST_REMARKS ? " and more" : "", what, t->count);
}

static int compare_functions(const void *left, const void *right) {
  const int by_name = ingot_tdb_compare_names(left, right);
  return by_name ? by_name
                 : ((const ingot_tdb_value *)right)->line - ((const ingot_tdb_value *)left)->line;
}

/* Of two functions with one name the later counts. */
static ingot_status read_functions(const ingot_tdb_reader *reader, ingot_error *error) {
  ingot_tdb *database = reader->database;
  ingot_tdb_value *functions = database->values;
  int count = 0;
  int kept = 0;
  for (const ingot_tdb_statement *at = reader->begin; at < reader->end; at++) {
    if (at->keyword != INGOT_TDB_FUNCTION) continue;
    char *name = at->text + strspn(at->text, " ");
    char *text = name + strcspn(name, " ,#");
    const bool commas = *text == ',';
    if (!*text) continue;                 /* without a value it stays undefined */
    memmove(name - 1, name, text - name); /* over the blank before it, to make room for its end */
    text[-1] = '\0';
    if (!commas) *text = ' ';
    functions[count++] = (ingot_tdb_value){.name = name - 1, .line = at->line, .fault = at->flaw};
  }
  qsort(functions, count, sizeof *functions, compare_functions);
  for (int i = 0; i < count; i++)
    if (!kept || strcmp(functions[i].name, functions[kept - 1].name) != 0)
      functions[kept++] = functions[i];
    else if (i - kept < INGOT_TDB_MOST_REMARKS)
      INGOT_TRY(ingot_buffer_print(&database->remarks, error,
                                   "line %d: the function %.40s replaces that of line %d\n",
                                   functions[kept - 1].line, functions[i].name, functions[i].line));
  database->value_count = kept;
  for (int i = 0; i < kept; i++) {
    const char *text = functions[i].name + strlen(functions[i].name) + 1;
    if (functions[i].fault) continue;
    INGOT_TRY(ingot_tdb_compile(text, functions, kept, &database->arena, &functions[i], error));
  }
  return INGOT_OK;
}

static bool is_other_property(char *kind) {
  kind[strcspn(kind, "&")] = '\0';
  for (size_t i = 0; i < INGOT_COUNT(other_properties); i++)
    if (!strcmp(kind, other_properties[i])) return true;
  return false;
}

/* The Néel temperature NT is not among these: only a magnetic model that is refused has it. */
static bool may_be_energy(const char *kind) {
  for (size_t i = 0; i < INGOT_COUNT(energy_kinds); i++)
    if (!strncmp(kind, energy_kinds[i], strlen(energy_kinds[i]))) return true;
  return !*kind;
}

/* INGOT_TDB_KINDS for one that is not implemented. */
static ingot_tdb_kind kind_of(const char *kind) {
  if (!strcmp(kind, "G") || !strcmp(kind, "L")) return INGOT_TDB_ENERGY;
  if (!strcmp(kind, "TC")) return INGOT_TDB_CURIE;
  return kind[0] && kind[1] && ingot_tdb_abbreviates(kind, "BMAGN") ? INGOT_TDB_MOMENT
                                                                    : INGOT_TDB_KINDS;
}

/* False if the phase lacks a constituent, so that the parameter's weight is always zero. `open`
 * becomes the sublattice, if any, that has a wildcard beside constituents. */
static bool read_members(const ingot_tdb *database, char *array, ingot_tdb_parameter *parameter,
                         int *open, const char **flaw) {
  const ingot_tdb_phase *phase = &database->phases[parameter->phase];
  int given = 1;
  for (const char *at = array; *at; at++) given += *at == ':';
  if (given != phase->sublattice_count) *flaw = "has the wrong number of sublattices";
  for (int s = 0; s < given; s++) {
    char *list = array;
    array += strcspn(array, ":");
    if (*array) *array++ = '\0';
    if (strchr(list, '*') && list[strspn(list, " ,*")]) {
      if (*open >= 0) *flaw = "has * beside constituents on two sublattices";
      *open = s;
    }
    if (!list[strspn(list, " ,")]) *flaw = "has an empty sublattice";
    for (const char *name; *(name = ingot_tdb_word(&list, " ,%"));) {
      if (!strcmp(name, "*")) continue;
      const int species = ingot_tdb_find_species(database, name);
      if (species < 0 || (!*flaw && ingot_tdb_find_member(phase, s, species) < 0)) return false;
      if (parameter->member_count == MOST_MEMBERS)
        *flaw = "has too many constituents";
      else
        parameter->members[parameter->member_count++] =
            (ingot_tdb_member){.sublattice = s, .species = species};
    }
  }
  return true;
}

/* Whether the order has an agreed meaning for this array of constituents. */
static bool has_meaning(const ingot_tdb_parameter *parameter) {
  int sizes[MOST_MEMBERS + 1] = {0};
  int mixed = 0;
  for (int i = 0, run = 1; i < parameter->member_count; i++, run++) {
    const ingot_tdb_member *member = &parameter->members[i];
    if (i + 1 < parameter->member_count && member[1].sublattice == member->sublattice) continue;
    sizes[run]++;
    mixed += run > 1;
    run = 0;
  }
  if (!parameter->order || !mixed) return true;
  if (mixed == 1) return !sizes[3] || parameter->order <= 2;
  return mixed == 2 && sizes[2] == 2 && parameter->order <= 2;
}

static int compare_arrays(const ingot_tdb_parameter *a, const ingot_tdb_parameter *b) {
  if (a->phase != b->phase) return a->phase - b->phase;
  if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
  if (a->implied != b->implied) return a->implied - b->implied;
  int difference = a->member_count - b->member_count;
  for (int i = 0; i < a->member_count && !difference; i++)
    difference = ingot_tdb_compare_members(&a->members[i], &b->members[i]);
  return difference;
}

static int compare_parameters(const void *left, const void *right) {
  const ingot_tdb_parameter *a = left;
  const ingot_tdb_parameter *b = right;
  const int by_array = compare_arrays(a, b);
  return by_array ? by_array : a->order != b->order ? a->order - b->order : a->value - b->value;
}

/* Adds the parameter and its distinct images under the phase's symmetry. */
static ingot_status add_images(collector *c, const ingot_tdb_parameter *parameter,
                               ingot_error *error) {
  INGOT_REQUIRE(c->parameters->size / sizeof *parameter < MOST_PARAMETERS, INGOT_BAD_INPUT,
                "with their images, the file has more than %d parameters", MOST_PARAMETERS);
  int permutations[24][4];
  const int count = ingot_tdb_symmetries(&c->database->phases[parameter->phase], permutations);
  ingot_tdb_parameter images[24];
  int distinct = 0;
  for (int p = 0; p < count; p++) {
    ingot_tdb_member members[MOST_MEMBERS];
    for (int i = 0; i < parameter->member_count; i++) {
      members[i] = parameter->members[i];
      if (members[i].sublattice < 4) members[i].sublattice = permutations[p][members[i].sublattice];
    }
    qsort(members, parameter->member_count, sizeof *members, ingot_tdb_compare_members);
    ingot_tdb_parameter image = *parameter;
    image.members = members;
    bool seen = false;
    for (int i = 0; i < distinct && !seen; i++) seen = !compare_arrays(&images[i], &image);
    if (seen) continue;
    INGOT_ALLOCATE(&c->database->arena, image.members, image.member_count);
    memcpy(image.members, members, image.member_count * sizeof *members);
    images[distinct++] = image;
  }
  return ingot_buffer_append(c->parameters, images, distinct * sizeof *images, error);
}

/* Thermo-Calc gives a wildcard beside constituents the weight 1 - Σ y of those. That is the sum
 * of the same interaction with each other constituent of the sublattice. */
static ingot_status add_implied(collector *c, const ingot_tdb_parameter *parameter, int open,
                                ingot_error *error) {
  const ingot_tdb_phase *phase = &c->database->phases[parameter->phase];
  ingot_tdb_member members[MOST_MEMBERS];
  memcpy(members, parameter->members, parameter->member_count * sizeof *members);
  ingot_tdb_parameter implied = *parameter;
  implied.members = members;
  implied.member_count++;
  implied.implied = true;
  for (const ingot_tdb_member *m = phase->members; m < phase->members + phase->member_count; m++) {
    bool named = m->sublattice != open;
    for (int i = 0; i < parameter->member_count; i++)
      named = named || !ingot_tdb_compare_members(&members[i], m);
    if (named) continue;
    members[parameter->member_count] = *m;
    INGOT_TRY(add_images(c, &implied, error));
  }
  return INGOT_OK;
}

/* The parts of "G(PHASE,A:B;0) value". */
typedef struct {
  char *kind, *phase, *array, *order, *value;
} designation;

static bool read_designation(char *text, designation *parts) {
  char *inside = strchr(text, '(');
  if (!inside) return false;
  *inside++ = '\0';
  parts->kind = ingot_tdb_word(&text, " ");
  parts->value = inside + strcspn(inside, ")");
  if (*parts->value) *parts->value++ = '\0';
  char *name_end = inside + strcspn(inside, ",;");
  if (*name_end == ';' && strchr(name_end + 1, ';')) *name_end = ','; /* MatCalc's G(S;A:B;0) */
  parts->order = inside + strcspn(inside, ";");
  if (*parts->order) *parts->order++ = '\0';
  parts->order = ingot_tdb_word(&parts->order, " ");
  parts->phase = ingot_tdb_word(&inside, " ,");
  parts->array = inside;
  return true;
}

/* Returns what is wrong with the order or the kind, or NULL. */
static const char *read_order(const char *text, int open, ingot_tdb_parameter *parameter) {
  double number = 0;
  if (*text && (!ingot_text_number(text, &number) || number < 0 || number > INGOT_TDB_MAX_ORDER ||
                number != (int)number))
    return "needs a whole order from 0 to 15";
  parameter->order = (int)number;
  if (parameter->kind == INGOT_TDB_KINDS) return "is of a kind that is not implemented";
  if (open >= 0 && parameter->member_count == MOST_MEMBERS) return "has too many constituents";
  if (!has_meaning(parameter) || (open >= 0 && parameter->order))
    return "has an order that is not implemented for its constituents";
  return NULL;
}

/* A name that is short for one phase's may also be that of a phase which the file has dropped. */
static ingot_status remark_on_short_name(collector *c, int phase, const char *name, int line,
                                         ingot_error *error) {
  if (c->shortened[phase]) return INGOT_OK;
  c->shortened[phase] = true;
  return ingot_buffer_print(&c->database->remarks, error,
                            "line %d: %.40s is not declared, and is taken as short for %s\n", line,
                            name, c->database->phases[phase].name);
}

static ingot_status read_parameter(collector *c, const ingot_tdb_statement *statement,
                                   ingot_error *error) {
  ingot_tdb *database = c->database;
  const int line = statement->line;
  designation parts;
  if (!read_designation(statement->text, &parts)) {
    char flaw[80];
    snprintf(flaw, sizeof flaw, "line %d: a parameter must start like G(PHASE,A:B;0)", line);
    return ingot_tdb_blame_named(database, statement->text, flaw, error);
  }
  if (is_other_property(parts.kind)) return INGOT_OK;
  if (!may_be_energy(parts.kind)) {
    count_line(&c->unknown_kinds, line);
    return INGOT_OK;
  }
  ingot_tdb_member members[MOST_MEMBERS];
  ingot_tdb_parameter parameter = {.phase = ingot_tdb_named_phase(database, parts.phase),
                                   .kind = kind_of(parts.kind),
                                   .members = members};
  const char *flaw = NULL;
  int open = -1;
  const bool fits =
      parameter.phase >= 0 && read_members(database, parts.array, &parameter, &open, &flaw);
  const bool shortened = fits && strcmp(parts.phase, database->phases[parameter.phase].name) != 0;
  if (!fits || (shortened && flaw)) {
    count_line(&c->strays, line);
    return INGOT_OK;
  }
  if (shortened) INGOT_TRY(remark_on_short_name(c, parameter.phase, parts.phase, line, error));
  if (!flaw) flaw = read_order(parts.order, open, &parameter);

  parameter.value = database->value_count++;
  ingot_tdb_value *value = &database->values[parameter.value];
  *value = (ingot_tdb_value){.line = line, .fault = statement->flaw};
  if (flaw && !value->fault)
    INGOT_TRY(ingot_arena_print(&database->arena, &value->fault, error,
                                "line %d: the parameter %.20s %s", line, parts.kind, flaw));
  if (!value->fault)
    INGOT_TRY(ingot_tdb_compile(parts.value, database->values, c->function_count, &database->arena,
                                value, error));
  return open >= 0 && !flaw ? add_implied(c, &parameter, open, error)
                            : add_images(c, &parameter, error);
}

static ingot_status hand_to_phases(ingot_tdb *database, const ingot_buffer *list,
                                   ingot_error *error) {
  ingot_tdb_parameter *all;
  const size_t count = list->size / sizeof *all;
  INGOT_ALLOCATE(&database->arena, all, count);
  qsort(memcpy(all, ingot_buffer_text(list), list->size), count, sizeof *all, compare_parameters);
  for (size_t i = count; i--;) {
    const bool followed = i + 1 < count && !compare_arrays(&all[i], &all[i + 1]);
    all[i].muggianu = all[i].order || (followed && all[i + 1].muggianu);
    if (followed && !all[i].implied) all[i + 1].repeated = all[i].order == all[i + 1].order;
    database->phases[all[i].phase].parameters = &all[i];
    database->phases[all[i].phase].parameter_count++;
  }
  return INGOT_OK;
}

ingot_status ingot_tdb_read_parameters(const ingot_tdb_reader *reader, ingot_error *error) {
  ingot_tdb *database = reader->database;
  INGOT_ALLOCATE(&database->arena, database->values,
                 ingot_tdb_count(reader, INGOT_TDB_FUNCTION) +
                     ingot_tdb_count(reader, INGOT_TDB_PARAMETER));
  INGOT_TRY(read_functions(reader, error));
  INGOT_BUFFER(parameters);
  collector c = {
      .database = database, .function_count = database->value_count, .parameters = &parameters};
  INGOT_SCRATCH(scratch);
  INGOT_ALLOCATE(&scratch, c.shortened, database->phase_count);
  for (const ingot_tdb_statement *at = reader->begin; at < reader->end; at++)
    if (at->keyword == INGOT_TDB_PARAMETER) INGOT_TRY(read_parameter(&c, at, error));
  INGOT_TRY(remark_on(&c.strays,
                      "skipped, as the parameter's phase is not declared or lacks a constituent",
                      &database->remarks, error));
  INGOT_TRY(remark_on(&c.unknown_kinds,
                      "skipped, as the parameter is of a kind that this energy does not have",
                      &database->remarks, error));
  tally respelt = {0};
  for (int i = 0; i < database->value_count; i++)
    if (database->values[i].respelt) count_line(&respelt, database->values[i].line);
  INGOT_TRY(remark_on(&respelt, "an undefined name with the letters of GHSER is read as that",
                      &database->remarks, error));
  INGOT_TRY(ingot_tdb_link(database->values, database->value_count, &database->arena, error));
  return hand_to_phases(database, &parameters, error);
}
