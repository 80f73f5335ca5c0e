#include "physics/calphad/selection.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

static ingot_status require_phase(const ingot_tdb *database, const char *name, int *phase,
                                  ingot_error *error) {
  *phase = ingot_tdb_find_phase(database, name);
  if (*phase >= 0) return INGOT_OK;
  INGOT_BUFFER(names);
  for (int i = 0; i < database->phase_count; i++)
    INGOT_TRY(ingot_buffer_print(&names, error, " %s", database->phases[i].name));
  return INGOT_ERROR(INGOT_BAD_INPUT, "the database has no phase '%s'; it has%.800s%s", name,
                     names.data, names.size > 800 ? "..." : "");
}

static ingot_status find_structures(ingot_calphad_selection *selection, ingot_arena *arena,
                                    ingot_error *error) {
  const ingot_tdb *database = selection->database;
  INGOT_ALLOCATE(arena, selection->classes, database->phase_count);
  INGOT_ALLOCATE(arena, selection->hcp, database->phase_count);
  INGOT_ALLOCATE(arena, selection->guessed, database->phase_count);
  INGOT_SCRATCH(scratch);
  ingot_tdb_memo memo;
  INGOT_TRY(ingot_tdb_memo_create(database->values, database->value_count, &scratch, &memo, error));
  for (int i = 0; i < database->phase_count; i++) {
    const ingot_calphad_structure structure = ingot_calphad_structure_of(database, i, &memo);
    selection->classes[i] = structure.class;
    selection->hcp[i] = structure.hcp;
    selection->guessed[i] = structure.guessed;
  }
  return INGOT_OK;
}

ingot_status ingot_calphad_selection_create(const ingot_tdb *database, const char *names,
                                            ingot_arena *arena, ingot_calphad_selection *selection,
                                            ingot_error *error) {
  *selection = (ingot_calphad_selection){.database = database, .by_default = !names};
  INGOT_TRY(find_structures(selection, arena, error));
  INGOT_ALLOCATE(arena, selection->chosen, database->phase_count);
  if (!names) {
    INGOT_REQUIRE(!database->selection_fault, INGOT_BAD_INPUT, "%s; name them with --phases",
                  database->selection_fault);
    for (int i = 0; i < database->phase_count; i++)
      selection->chosen[i] = !database->phases[i].rejected || database->phases[i].rules;
    return INGOT_OK;
  }
  const char **items;
  size_t count;
  INGOT_TRY(ingot_text_split(names, ',', arena, &items, &count, error));
  for (size_t i = 0; i < count; i++) {
    int phase;
    INGOT_TRY(require_phase(database, items[i], &phase, error));
    selection->chosen[phase] = true;
  }
  return INGOT_OK;
}

/* An ordered model holds its disordered part as a state, so it leaves with that. */
ingot_status ingot_calphad_selection_exclude(ingot_calphad_selection *selection, const char *names,
                                             ingot_error *error) {
  const ingot_tdb *database = selection->database;
  INGOT_SCRATCH(scratch);
  const char **items;
  size_t count;
  INGOT_TRY(ingot_text_split(names, ',', &scratch, &items, &count, error));
  for (size_t n = 0; n < count; n++) {
    int phase;
    INGOT_TRY(require_phase(database, items[n], &phase, error));
    for (int i = 0; i < database->phase_count; i++)
      if (i == phase || database->phases[i].parent == phase) selection->chosen[i] = false;
  }
  return INGOT_OK;
}

static bool read_class(const char *word, ingot_calphad_structure *structure) {
  *structure =
      (ingot_calphad_structure){.class = INGOT_CALPHAD_CLASS_REST, .hcp = !strcasecmp(word, "hcp")};
  for (int named = 0; named < INGOT_CALPHAD_CLASS_COUNT; named++) {
    if (strcasecmp(word, ingot_calphad_phase_class_names[named]) != 0) continue;
    structure->class = named;
    return true;
  }
  return structure->hcp;
}

ingot_status ingot_calphad_selection_classify(ingot_calphad_selection *selection, const char *list,
                                              ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **items;
  size_t count;
  INGOT_TRY(ingot_text_split(list, ',', &scratch, &items, &count, error));
  for (size_t i = 0; i < count; i++) {
    const char **sides;
    size_t side_count;
    INGOT_TRY(ingot_text_split(items[i], '=', &scratch, &sides, &side_count, error));
    ingot_calphad_structure structure;
    INGOT_REQUIRE(side_count == 2 && read_class(sides[1], &structure), INGOT_BAD_INPUT,
                  "'%s' must be PHASE=fcc, bcc, hcp, sigma, laves, rest or liquid", items[i]);
    int phase;
    INGOT_TRY(require_phase(selection->database, sides[0], &phase, error));
    selection->classes[phase] = structure.class;
    selection->hcp[phase] = structure.hcp;
    selection->guessed[phase] = false;
  }
  return INGOT_OK;
}

void ingot_calphad_species_present(const ingot_tdb *database, const int *elements, int count,
                                   bool *present) {
  for (int i = 0; i < database->species_count; i++) {
    const ingot_tdb_species *species = &database->species[i];
    int found = 0;
    for (int p = 0; p < species->part_count; p++)
      for (int e = 0; e < count; e++) found += species->parts[p].element == elements[e];
    present[i] = !species->foreign && found == species->part_count;
  }
}

static bool is_rejected(const ingot_tdb *database, const ingot_tdb_phase *phase,
                        const bool *present) {
  for (const ingot_tdb_rule *rule = phase->rules; rule; rule = rule->earlier)
    if (!rule->condition || ingot_tdb_condition_holds(database, rule->condition, present))
      return rule->rejects;
  return phase->rejected;
}

/* Without an anion, an ionic liquid is only a second description of the metallic melt. */
static bool is_idle_slag(const ingot_calphad_selection *selection, const ingot_tdb_phase *phase,
                         const bool *present) {
  const ingot_tdb *database = selection->database;
  if (phase->suffix != 'Y') return false;
  for (const ingot_tdb_member *m = phase->members; m < phase->members + phase->member_count; m++)
    if (present[m->species] && database->species[m->species].anion) return false;
  for (int i = 0; i < database->phase_count; i++)
    if (selection->chosen[i] && selection->classes[i] == INGOT_CALPHAD_CLASS_LIQUID &&
        database->phases[i].suffix != 'Y')
      return true;
  return false;
}

/* An ordered model without a term for two of the alloy's constituents cannot order. So if it is
 * faulty, its disordered part serves. */
static bool is_idle_ordering(const ingot_calphad_selection *selection, const ingot_tdb_phase *phase,
                             const bool *present) {
  const ingot_tdb *database = selection->database;
  if (!phase->fault || phase->parent < 0 || !selection->chosen[phase->parent]) return false;
  for (const ingot_tdb_parameter *p = phase->parameters;
       p < phase->parameters + phase->parameter_count; p++)
    for (int i = 1; i < p->member_count && ingot_calphad_parameter_applies(p, present); i++)
      if (p->members[i].species != p->members[0].species &&
          database->species[p->members[i].species].part_count)
        return false;
  return true;
}

bool ingot_calphad_selection_allows(const ingot_calphad_selection *selection, int phase,
                                    const bool *present) {
  if (!selection->chosen[phase]) return false;
  const ingot_tdb_phase *own = &selection->database->phases[phase];
  if (selection->by_default &&
      (is_rejected(selection->database, own, present) || is_idle_slag(selection, own, present) ||
       is_idle_ordering(selection, own, present)))
    return false;
  unsigned occupied = 0;
  bool atoms = false;
  for (const ingot_tdb_member *m = own->members; m < own->members + own->member_count; m++) {
    if (!present[m->species]) continue;
    occupied |= 1U << m->sublattice;
    atoms = atoms || selection->database->species[m->species].part_count;
  }
  return atoms && occupied == (1U << own->sublattice_count) - 1;
}

static bool covers(const ingot_tdb *database, const ingot_tdb_phase *ordered, const bool *present) {
  const ingot_tdb_phase *parent = &database->phases[ordered->parent];
  const int ordering = ingot_calphad_ordering_sublattices(database, ordered);
  for (int i = 0; i < parent->member_count; i++) {
    const ingot_tdb_member *m = &parent->members[i];
    for (int s = m->sublattice ? ordering + m->sublattice - 1 : 0; s < ordering + m->sublattice;
         s++)
      if (present[m->species] && ingot_tdb_find_member(ordered, s, m->species) < 0) return false;
  }
  return true;
}

bool ingot_calphad_selection_replaces(const ingot_calphad_selection *selection, int phase,
                                      const bool *present) {
  const ingot_tdb *database = selection->database;
  for (int i = 0; i < database->phase_count; i++)
    if (database->phases[i].parent == phase &&
        ingot_calphad_selection_allows(selection, i, present) &&
        covers(database, &database->phases[i], present))
      return true;
  return false;
}

static ingot_status check_phase(const ingot_tdb *database, const ingot_tdb_phase *phase,
                                const bool *present, ingot_buffer *remarks, ingot_error *error) {
  const bool spared = phase->fault_condition &&
                      !ingot_tdb_condition_holds(database, phase->fault_condition, present);
  INGOT_REQUIRE(!phase->fault || spared, INGOT_BAD_INPUT, "%s", phase->fault);
  for (int i = 0; i < phase->member_count; i++) {
    const int species = phase->members[i].species;
    INGOT_REQUIRE(!present[species] || !database->species[species].charged, INGOT_BAD_INPUT,
                  "line %d: charged constituents, such as %s, are not implemented", phase->line,
                  database->species[species].name);
  }
  int repeats = 0;
  int line = 0;
  for (int i = 0; i < phase->parameter_count; i++) {
    const ingot_tdb_parameter *parameter = &phase->parameters[i];
    const ingot_tdb_value *value = &database->values[parameter->value];
    if (!ingot_calphad_parameter_applies(parameter, present)) continue;
    INGOT_REQUIRE(!value->fault, INGOT_BAD_INPUT, "%s", value->fault);
    if (parameter->repeated && !repeats++) line = value->line;
  }
  if (!repeats || !remarks) return INGOT_OK;
  return ingot_buffer_print(remarks, error,
                            "line %d: a duplicate parameter of %s is added to the earlier one (%d "
                            "in this phase)\n",
                            line, phase->name, repeats);
}

/* Names the first of the faults, none of which the check has met. */
static ingot_status remark_on_faults(const ingot_tdb *database, ingot_buffer *remarks,
                                     ingot_error *error) {
  const char *first = NULL;
  int count = 0;
  for (int i = 0; i < database->phase_count; i++)
    if (database->phases[i].fault && !database->phases[i].rejected && !count++)
      first = database->phases[i].fault;
  for (int i = 0; i < database->value_count; i++)
    if (database->values[i].fault && !count++) first = database->values[i].fault;
  if (!count) return INGOT_OK;
  return ingot_buffer_print(remarks, error, "%s; this run does not need it (%d such in all)\n",
                            first, count);
}

static ingot_status check_with_parent(const ingot_calphad_selection *selection, int index,
                                      const bool *present, ingot_buffer *remarks,
                                      ingot_error *error) {
  const ingot_tdb *database = selection->database;
  const ingot_tdb_phase *phase = &database->phases[index];
  INGOT_TRY(check_phase(database, phase, present, remarks, error));
  if (phase->parent < 0) return INGOT_OK;
  return check_phase(database, &database->phases[phase->parent], present,
                     selection->chosen[phase->parent] ? NULL : remarks, error);
}

ingot_status ingot_calphad_selection_check(const ingot_calphad_selection *selection,
                                           const bool *present, ingot_buffer *remarks,
                                           ingot_error *error) {
  const ingot_tdb *database = selection->database;
  INGOT_BUFFER(first);
  INGOT_BUFFER(faulty);
  for (int i = 0; i < database->phase_count; i++) {
    if (!ingot_calphad_selection_allows(selection, i, present)) continue;
    const ingot_status status = check_with_parent(selection, i, present, remarks, error);
    if (status == INGOT_OK) continue;
    if (status != INGOT_BAD_INPUT) return status;
    const char *name = database->phases[i].name;
    if (!first.size)
      INGOT_TRY(ingot_buffer_print(&first, error, "phase %s: %s", name, error->message));
    INGOT_TRY(ingot_buffer_print(&faulty, error, "%s%s", faulty.size ? "," : "", name));
  }
  INGOT_REQUIRE(!first.size, INGOT_BAD_INPUT, "%s; mend the file, or go on with --without %.400s",
                first.data, faulty.data);
  return remarks ? remark_on_faults(database, remarks, error) : INGOT_OK;
}
