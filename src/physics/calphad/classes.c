/* What a phase counts as. A TDB file has no field for the crystal structure, so this reads the
 * evidence in order of its weight: the model's suffix, the disordered part, a Strukturbericht
 * symbol in the name, a word of the name and, as a guess, the sublattices and their energies. */
#include "physics/calphad/selection.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *const ingot_calphad_phase_class_names[INGOT_CALPHAD_CLASS_COUNT] = {
    "fcc", "bcc", "sigma", "laves", "rest", "liquid"};

enum { SIGMA_SITES = 30, MOST_WORDS = 9 };

/* The structure factor p of Inden's magnetic model that is meant for bcc. */
static const double bcc_magnetic_factor = 0.4;

/* Two energies of a pure element that agree to this many J/mol at this temperature are one. */
static const double same_energy = 30;
static const double compared_at = 1000;

static const ingot_calphad_structure unknown = {.class = INGOT_CALPHAD_CLASS_REST};

/* A word stands between underscores or at an end of the name. One that ends in * may go on. */
typedef struct {
  ingot_calphad_structure structure;
  const char *words[MOST_WORDS];
} meaning;

static const meaning symbols[] = {
    {{.class = INGOT_CALPHAD_CLASS_FCC}, {"A1", "L12", "L1_2", "L10", "L1_0"}},
    {{.class = INGOT_CALPHAD_CLASS_BCC}, {"A2", "B2", "B32", "D03", "DO3", "L21", "L2_1"}},
    {{.class = INGOT_CALPHAD_CLASS_REST, .hcp = true}, {"A3"}},
    {{.class = INGOT_CALPHAD_CLASS_SIGMA}, {"D8B"}},
    {{.class = INGOT_CALPHAD_CLASS_LAVES}, {"C14", "C15", "C36", "LC14", "LC15", "LC36"}}};

static const meaning words[] = {
    {{.class = INGOT_CALPHAD_CLASS_LIQUID}, {"LIQ*", "MELT"}},
    {{.class = INGOT_CALPHAD_CLASS_REST}, {"DIAMOND*", "CBCC*", "ALPHA_MN", "BETA_MN", "HALITE"}},
    {{.class = INGOT_CALPHAD_CLASS_SIGMA}, {"SIGMA*"}},
    {{.class = INGOT_CALPHAD_CLASS_LAVES}, {"LAV*"}},
    {{.class = INGOT_CALPHAD_CLASS_REST, .hcp = true}, {"HCP*"}},
    {{.class = INGOT_CALPHAD_CLASS_FCC}, {"FCC*", "GAMMA_PRIME", "AUSTENITE"}},
    {{.class = INGOT_CALPHAD_CLASS_BCC}, {"BCC*", "HEUSLER", "FERRITE"}}};

static bool has_word(const char *name, const char *word) {
  const size_t length = strcspn(word, "*");
  for (const char *at = name; *at; at++)
    if ((at == name || at[-1] == '_') && !strncmp(at, word, length) &&
        (word[length] || !at[length] || at[length] == '_'))
      return true;
  return false;
}

static const ingot_calphad_structure *look_up(const char *name, const meaning *table,
                                              size_t count) {
  for (size_t i = 0; i < count; i++)
    for (const char *const *word = table[i].words; *word; word++)
      if (has_word(name, *word)) return &table[i].structure;
  return NULL;
}

/* Whether a word after the first is a Strukturbericht symbol, such as A4, B20 or D8M. */
static bool has_symbol(const char *name) {
  for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
    if (at[1] >= 'A' && at[1] <= 'E' && isdigit((unsigned char)at[2]) && strcspn(at + 1, "_") <= 4)
      return true;
  return false;
}

/* Sigma's thirty atoms are on sites of 2, 4, 8, 8 and 8, which models join in various ways. */
static bool has_sigma_sites(const ingot_tdb *database, const ingot_tdb_phase *phase) {
  const int count = ingot_calphad_ordering_sublattices(database, phase);
  double total = 0;
  for (int s = 0; s < count; s++) total += phase->sites[s];
  for (int s = 0; s < count; s++)
    if (fabs(remainder(SIGMA_SITES * phase->sites[s] / total, 2)) > 0.05) return false;
  return true;
}

/* False if the name and the suffix say nothing. */
static bool is_stated(const ingot_tdb *database, const ingot_tdb_phase *phase,
                      ingot_calphad_structure *structure) {
  *structure = unknown;
  if (phase->suffix == 'L' || phase->suffix == 'Y') {
    structure->class = INGOT_CALPHAD_CLASS_LIQUID;
    return true;
  }
  const ingot_calphad_structure *symbol = look_up(phase->name, symbols, INGOT_COUNT(symbols));
  const ingot_calphad_structure *word = look_up(phase->name, words, INGOT_COUNT(words));
  /* A name such as HCP_L12 borrows a cubic symbol for its ordering. */
  if (symbol && !(word && word->hcp)) {
    *structure = *symbol;
  } else if (!symbol && has_symbol(phase->name)) {
    return true;
  } else if (word) {
    /* Other systems have their own sigma, such as Cu16Mg6Si7. */
    const bool namesake = word->class == INGOT_CALPHAD_CLASS_SIGMA && phase->sublattice_count > 2 &&
                          !has_sigma_sites(database, phase);
    if (!namesake) *structure = *word;
  } else if (phase->suffix == 'F' || phase->suffix == 'B') {
    structure->class = phase->suffix == 'F' ? INGOT_CALPHAD_CLASS_FCC : INGOT_CALPHAD_CLASS_BCC;
  } else {
    return false;
  }
  return true;
}

/* The element that alone makes this end member, or -1. Its energy is then for `atoms`. */
static int pure_element(const ingot_tdb *database, const ingot_tdb_phase *phase,
                        const ingot_tdb_parameter *parameter, double *atoms) {
  if (parameter->kind != INGOT_TDB_ENERGY || parameter->member_count != phase->sublattice_count ||
      database->values[parameter->value].fault)
    return -1;
  int species = -1;
  *atoms = 0;
  for (int s = 0; s < phase->sublattice_count; s++) {
    const ingot_tdb_member *member = &parameter->members[s];
    if (member->sublattice != s) return -1;
    if (!database->species[member->species].part_count) continue;
    if (species >= 0 && species != member->species) return -1;
    species = member->species;
    *atoms += phase->sites[s];
  }
  return species;
}

/* A superstructure's pure end members are its lattice. This counts those that are the solution's.
 */
static int count_shared_elements(const ingot_tdb *database, const ingot_tdb_phase *phase,
                                 const ingot_tdb_phase *solution, ingot_tdb_memo *memo) {
  int shared = 0;
  for (int i = 0; i < phase->parameter_count; i++) {
    double atoms;
    const int element = pure_element(database, phase, &phase->parameters[i], &atoms);
    if (element < 0) continue;
    const double own = ingot_tdb_evaluate(memo, phase->parameters[i].value, compared_at) / atoms;
    for (int k = 0; k < solution->parameter_count; k++) {
      const ingot_tdb_parameter *other = &solution->parameters[k];
      if (pure_element(database, solution, other, &atoms) == element)
        shared +=
            fabs(ingot_tdb_evaluate(memo, other->value, compared_at) / atoms - own) < same_energy;
    }
  }
  return shared;
}

/* B2 and L1₀ both have two equal sublattices. Only bcc has three interstitial sites an atom. */
static ingot_calphad_phase_class guess_superstructure(const ingot_tdb *database,
                                                      const ingot_tdb_phase *phase,
                                                      ingot_tdb_memo *memo) {
  if (phase->sublattice_count > 2 && fabs(phase->sites[2] / phase->sites[0] - 6) < 1e-6)
    return INGOT_CALPHAD_CLASS_BCC;
  ingot_calphad_phase_class best = INGOT_CALPHAD_CLASS_REST;
  int most = 1;
  for (int i = 0; i < database->phase_count; i++) {
    const ingot_tdb_phase *solution = &database->phases[i];
    ingot_calphad_structure lattice;
    if (!is_stated(database, solution, &lattice) || lattice.class > INGOT_CALPHAD_CLASS_BCC ||
        ingot_calphad_ordering_sublattices(database, solution) > 1)
      continue;
    const int shared = count_shared_elements(database, phase, solution, memo);
    if (shared <= most) continue;
    most = shared;
    best = lattice.class;
  }
  return best;
}

static bool shares_a_constituent(const ingot_tdb_phase *phase) {
  for (int i = 0; i < phase->member_count && !phase->members[i].sublattice; i++)
    if (ingot_tdb_find_member(phase, 1, phase->members[i].species) >= 0) return true;
  return false;
}

static ingot_calphad_structure guess(const ingot_tdb *database, const ingot_tdb_phase *phase,
                                     ingot_tdb_memo *memo) {
  const int count = ingot_calphad_ordering_sublattices(database, phase);
  double total = 0;
  for (int s = 0; s < count; s++) total += phase->sites[s];
  ingot_calphad_structure structure = unknown;
  if (count > 2 && total == SIGMA_SITES && has_sigma_sites(database, phase))
    structure.class = INGOT_CALPHAD_CLASS_SIGMA;
  if (count == 2 && phase->sites[0] == phase->sites[1] &&
      (shares_a_constituent(phase) || phase->sublattice_count > 2))
    structure.class = guess_superstructure(database, phase, memo);
  if (count == 1 && phase->sublattice_count == 2 && phase->sites[1] == 3 * phase->sites[0] &&
      phase->structure == bcc_magnetic_factor)
    structure.class = INGOT_CALPHAD_CLASS_BCC;
  /* Files also give that magnetic factor to other phases. */
  structure.guessed =
      structure.class != INGOT_CALPHAD_CLASS_REST || phase->structure == bcc_magnetic_factor;
  return structure;
}

ingot_calphad_structure ingot_calphad_structure_of(const ingot_tdb *database, int phase,
                                                   ingot_tdb_memo *memo) {
  const ingot_tdb_phase *own = &database->phases[phase];
  const ingot_tdb_phase *parent = own->parent < 0 ? NULL : &database->phases[own->parent];
  ingot_calphad_structure structure;
  if (parent && is_stated(database, parent, &structure)) return structure;
  if (is_stated(database, own, &structure)) return structure;
  return guess(database, own, memo);
}

bool ingot_calphad_phase_is_gas(const ingot_tdb_phase *phase) {
  return phase->suffix == 'G' || has_word(phase->name, "GAS");
}
