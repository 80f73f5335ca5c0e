/* An ordered phase with a disordered part adds G_ord(y) - G_ord(x) to that part's energy. The
 * elements' own energies cancel there only if every end member holds them, or none does. What an
 * end member has beyond its elements,
 *
 *   dG = G(A:B) - a G(A:A) - b G(B:B),   with a and b the shares of the sites,
 *
 * is then an ordering energy, and has next to no heat capacity. A file that mixes the two ways
 * gives dG that of a solid, and tens of kJ/mol that are not there. */
#include "physics/calphad/tdb/reader.h"

#include <math.h>

/* The heat capacity is -T G'' by a central difference, which is wide because a function may jump a
 * little between its ranges. In K. */
static const double middle = 1000;
static const double step = 300;

/* For a mole of sites. A solid has 3 R, and the least share of the sites is a quarter. */
static const double most_capacity = 0.5 * INGOT_TDB_GAS_CONSTANT;

typedef struct {
  ingot_tdb *database;
  const ingot_tdb_phase *phase;
  int ordering;       /* how many of its first sublattices order */
  double *capacities; /* [parameter] */
} ordered_phase;

static bool is_end_member(const ordered_phase *o, const ingot_tdb_parameter *parameter) {
  if (parameter->kind != INGOT_TDB_ENERGY || parameter->member_count != o->phase->sublattice_count)
    return false;
  for (int s = 0; s < parameter->member_count; s++)
    if (parameter->members[s].sublattice != s) return false;
  return true;
}

static bool is_pure(const ordered_phase *o, const ingot_tdb_parameter *end_member) {
  for (int s = 1; s < o->ordering; s++)
    if (end_member->members[s].species != end_member->members[0].species) return false;
  return true;
}

/* The share of the mixed end member's ordering sites that the pure one stands for. */
static double share_in(const ordered_phase *o, const ingot_tdb_parameter *pure,
                       const ingot_tdb_parameter *mixed) {
  for (int s = o->ordering; s < mixed->member_count; s++)
    if (pure->members[s].species != mixed->members[s].species) return 0;
  double own = 0;
  double all = 0;
  for (int s = 0; s < o->ordering; s++) {
    if (mixed->members[s].species == pure->members[0].species) own += o->phase->sites[s];
    all += o->phase->sites[s];
  }
  return own / all;
}

/* Those of a faulty value are NaN. */
static void find_capacities(const ordered_phase *o, ingot_tdb_memo *memo) {
  static const double weights[] = {1, -2, 1};
  const ingot_tdb_parameter *first = o->phase->parameters;
  for (int k = 0; k < 3; k++)
    for (const ingot_tdb_parameter *p = first; p < first + o->phase->parameter_count; p++) {
      if (!is_end_member(o, p)) continue;
      const double energy = memo->values[p->value].fault
                                ? NAN
                                : ingot_tdb_evaluate(memo, p->value, middle + (k - 1) * step);
      o->capacities[p - first] -= middle * weights[k] * energy / (step * step);
    }
}

static ingot_status check_end_members(const ordered_phase *o, ingot_error *error) {
  const ingot_tdb_parameter *all = o->phase->parameters;
  INGOT_BUFFER(list);
  for (int i = 0; i < o->phase->parameter_count; i++)
    if (is_end_member(o, &all[i]) && is_pure(o, &all[i]))
      INGOT_TRY(ingot_buffer_append(&list, &i, sizeof i, error));
  const int *pure = (const int *)list.data;
  double sites = 0;
  for (int s = 0; s < o->ordering; s++) sites += o->phase->sites[s];

  for (int i = 0; i < o->phase->parameter_count; i++) {
    if (!is_end_member(o, &all[i]) || is_pure(o, &all[i]) || all[i].repeated) continue;
    double excess = o->capacities[i];
    for (int j = i + 1; j < o->phase->parameter_count && all[j].repeated; j++)
      excess += o->capacities[j];
    for (size_t k = 0; k < list.size / sizeof *pure; k++) {
      const double share = share_in(o, &all[pure[k]], &all[i]);
      if (share > 0) excess -= share * o->capacities[pure[k]];
    }
    if (!(fabs(excess) > most_capacity * sites)) continue;
    ingot_tdb_value *value = &o->database->values[all[i].value];
    INGOT_TRY(ingot_arena_print(&o->database->arena, &value->fault, error,
                                "line %d: of this end member of %.40s and those of its elements, "
                                "some are whole energies and some ordering energies",
                                value->line, o->phase->name));
  }
  return INGOT_OK;
}

ingot_status ingot_tdb_check_ordering(ingot_tdb *database, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_tdb_memo memo;
  INGOT_TRY(ingot_tdb_memo_create(database->values, database->value_count, &scratch, &memo, error));
  for (int i = 0; i < database->phase_count; i++) {
    const ingot_tdb_phase *phase = &database->phases[i];
    if (phase->parent < 0 || phase->never_disorders || phase->fault) continue;
    ordered_phase o = {.database = database,
                       .phase = phase,
                       .ordering = phase->sublattice_count -
                                   database->phases[phase->parent].sublattice_count + 1};
    INGOT_ALLOCATE(&scratch, o.capacities, phase->parameter_count);
    find_capacities(&o, &memo);
    INGOT_TRY(check_end_members(&o, error));
  }
  return INGOT_OK;
}
