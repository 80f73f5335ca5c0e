#include "methods/sro/rows.h"

#include "chem/elements.h"
#include "methods/kkr/request.h"

#include <math.h>
#include <stdio.h>

enum { AREA = INGOT_ORDER_MAX_SPECIES * INGOT_ORDER_MAX_SPECIES };

/* The mean-field spinodal of a binary whose S is twice the 2 mRy by which it may be off. */
static const double weakest_resolved_kelvin = 160;
static const double near_curie = 1.2;      /* a ratio of temperatures */
static const double notable_rounding = .1; /* of a species' own concentration */

/* Where the groups of columns that a run may lack begin and end. */
enum { MONTE_CARLO = 2, MONTE_CARLO_END = 5, RANKING = 19, THERMAL = 23, CASE = 29, NOTE };

const ingot_column ingot_sro_columns[] = {
    {"lattice", INGOT_TEXT, NULL, "Lattice", INGOT_ROLE_VARIANT},
    {"spin", INGOT_TEXT, NULL, "Magnetic state"},
    [MONTE_CARLO] = {"transition_k", INGOT_NUMBER, "K", "Transition temperature"},
    {"transition_error_k", INGOT_NUMBER, "K", "Error of the transition", INGOT_ROLE_DETAIL},
    {"ordered_structure", INGOT_TEXT, NULL, "Structure below the transition"},
    [MONTE_CARLO_END] = {"spinodal_k", INGOT_NUMBER, "K", "Spinodal temperature"},
    {"spinodal_mf_k", INGOT_NUMBER, "K", "Spinodal in mean field", INGOT_ROLE_DETAIL},
    {"demixing_k", INGOT_NUMBER, "K", "Incoherent spinodal"},
    {"structure", INGOT_TEXT, NULL, "Structure of the softest wave"},
    {"mode", INGOT_TEXT, NULL, "Ordering or clustering"},
    {"pair", INGOT_TEXT, NULL, "Leading pair"},
    {"alpha_laue", INGOT_NUMBER, "Laue", "Peak of the diffuse intensity"},
    INGOT_TEMPERATURE_COLUMN,
    {"q_x", INGOT_NUMBER, "2pi/a", "Softest wave, x", INGOT_ROLE_DETAIL},
    {"q_y", INGOT_NUMBER, "2pi/a", "Softest wave, y", INGOT_ROLE_DETAIL},
    {"q_z", INGOT_NUMBER, "2pi/a", "Softest wave, z", INGOT_ROLE_DETAIL},
    {"a_angstrom", INGOT_NUMBER, "angstrom", "Lattice constant at the spinodal"},
    {"curie_k", INGOT_NUMBER, "K", "Curie point"},
    {"spinodal_error_k", INGOT_NUMBER, "K", "Error of the spinodal", INGOT_ROLE_DETAIL},
    /* Of these two, the first that a run has ranks its lattices. */
    [RANKING] = {"ranking_energy_ry", INGOT_PRECISE, "Ry", "Energy by which the lattices rank",
                 INGOT_ROLE_RANK},
    {"energy_ry", INGOT_PRECISE, "Ry", "Total energy at 0 K", INGOT_ROLE_RANK},
    {"polarisation_El", INGOT_NUMBER, "1", "Polarisation of El", INGOT_ROLE_DETAIL},
    {"alpha1_El_El", INGOT_NUMBER, "1", "Warren-Cowley parameter of El-El", INGOT_ROLE_DETAIL},
    [THERMAL] = {"alpha1_error", INGOT_NUMBER, "1", "Largest error of those", INGOT_ROLE_DETAIL},
    {"order_energy_mev", INGOT_NUMBER, "meV", "Energy of the order", INGOT_ROLE_DETAIL},
    {"order_entropy", INGOT_NUMBER, "J/(mol K)", "Configurational entropy"},
    {"order_entropy_error", INGOT_NUMBER, "J/(mol K)", "Error of the entropy", INGOT_ROLE_DETAIL},
    {"heat_capacity", INGOT_NUMBER, "J/(mol K)", "Configurational heat capacity"},
    {"heat_capacity_error", INGOT_NUMBER, "J/(mol K)", "Error of the heat capacity",
     INGOT_ROLE_DETAIL},
    [CASE] = {"case", INGOT_TEXT, NULL, "Lattice and temperature", INGOT_ROLE_SERIES},
    [NOTE] = {"note", INGOT_TEXT, NULL, "Note", INGOT_ROLE_NOTE},
    {0}};

ingot_status ingot_sro_add_columns(const ingot_space *space, bool monte_carlo, bool rivals,
                                   bool labelled, ingot_evaluator *evaluator, ingot_error *error) {
  for (int i = 0; i <= NOTE; i++) {
    const bool sampled = (i >= MONTE_CARLO && i < MONTE_CARLO_END) || (i >= THERMAL && i < CASE);
    if ((sampled && !monte_carlo) || (i == RANKING && !rivals) || (i == CASE && !labelled))
      continue;
    INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, ingot_sro_columns + i, 1, error));
  }
  return INGOT_OK;
}

ingot_sro_subject ingot_sro_subject_of(const ingot_batch *batch, const ingot_order_lattice *lattice,
                                       const ingot_response_alloy *alloy) {
  ingot_sro_subject subject = {.batch = batch, .lattice = lattice, .alloy = alloy};
  for (int e = 0, species = 0; e < batch->element_count; e++)
    subject.species[e] = batch->fractions[e] == 0 ? -1 : species++;
  if (!*alloy->summary.failure)
    subject.wave = ingot_order_name_wave(lattice, &alloy->summary.onsager.wave);
  return subject;
}

/* The row being filled. */
typedef struct {
  const ingot_sro_subject *subject;
  ingot_rows *rows;
  size_t index;
} row;

static void set_at(const row *r, size_t column, double value) {
  ingot_table_numbers(&r->rows->table, column)[r->index] = value;
}

static void set(const row *r, const char *name, double value) {
  set_at(r, ingot_table_find(&r->rows->table, name), value);
}

static ingot_status set_text(const row *r, const char *name, const char *text, ingot_error *error) {
  const int column = ingot_table_find(&r->rows->table, name);
  return column < 0 ? INGOT_OK
                    : ingot_table_set_text(&r->rows->table, column, r->index, text, error);
}

/* Each element's polarisation follows the energy, and then comes each pair's alpha1. */
static size_t first_polarisation(const row *r) {
  return ingot_table_find(&r->rows->table, "energy_ry") + 1;
}

static ingot_status note_if(bool applies, const row *r, const char *clause, ingot_error *error) {
  if (!applies) return INGOT_OK;
  INGOT_BUFFER(note);
  const ingot_table *table = &r->rows->table;
  const char *earlier = ingot_table_text(table, ingot_table_find(table, "note"), r->index);
  INGOT_TRY(ingot_buffer_print(&note, error, "%s%s%s", earlier, *earlier ? "; " : "", clause));
  return set_text(r, "note", note.data, error);
}

static ingot_status add_cautions(const row *r, ingot_error *error) {
  const ingot_response_summary *summary = &r->subject->alloy->summary;
  const double spinodal = summary->onsager.kelvin;
  INGOT_TRY(note_if(summary->onsager.flat, r,
                    "S(2) has a flat peak, so spinodal_k is rough and feels --kmesh", error));
  return note_if(spinodal < near_curie * summary->curie && near_curie * spinodal > summary->curie,
                 r, "the order sets in as the moments align, so it hangs on curie_k", error);
}

static ingot_status fill_spinodal(const row *r, ingot_error *error) {
  const ingot_sro_subject *subject = r->subject;
  const ingot_response_summary *summary = &subject->alloy->summary;
  set(r, "spinodal_k", summary->onsager.kelvin);
  set(r, "spinodal_error_k", summary->onsager.uncertainty);
  set(r, "spinodal_mf_k", summary->mean_field.kelvin);
  set(r, "a_angstrom", summary->a * INGOT_BOHR_ANGSTROM);
  set(r, "energy_ry", summary->energy);
  if (!isnan(summary->ranking_energy)) set(r, "ranking_energy_ry", summary->ranking_energy);
  set(r, "demixing_k", summary->demixing > 0 ? summary->demixing : NAN);
  set(r, "curie_k", summary->curie);
  set(r, "q_x", subject->wave.q[0]);
  set(r, "q_y", subject->wave.q[1]);
  set(r, "q_z", subject->wave.q[2]);
  for (int e = 0; e < subject->batch->element_count; e++)
    if (subject->species[e] >= 0)
      set_at(r, first_polarisation(r) + e, summary->onsager.polarisation[subject->species[e]]);
  if (!subject->from_file)
    INGOT_TRY(set_text(r, "spin", ingot_study_magnetic_order_name(summary->order), error));
  INGOT_TRY(add_cautions(r, error));
  const bool resolved = subject->from_file || summary->mean_field.kelvin >= weakest_resolved_kelvin;
  INGOT_TRY(note_if(!resolved, r, "a nearly ideal solution: S(2) is within its own error", error));
  INGOT_TRY(set_text(r, "structure", resolved ? subject->wave.structure : "unresolved", error));
  const bool unmixes = summary->unmixes;
  INGOT_TRY(note_if(unmixes && !subject->wave.clusters, r,
                    "it unmixes at demixing_k, before the coherent wave sets in", error));
  return set_text(r, "mode", unmixes || subject->wave.clusters ? "clustering" : "ordering", error);
}

/* From alpha as [species][species]. */
static ingot_status fill_pairs(const row *r, const double *alpha, ingot_order_pair leading,
                               ingot_error *error) {
  const ingot_batch *batch = r->subject->batch;
  const int n = r->subject->alloy->interactions.species;
  size_t column = first_polarisation(r) + batch->element_count;
  char name[16] = "";
  for (int e = 0; e < batch->element_count; e++)
    for (int f = e + 1; f < batch->element_count; f++, column++) {
      const int a = r->subject->species[e];
      const int b = r->subject->species[f];
      if (a >= 0 && b >= 0) set_at(r, column, (alpha[a * n + b] + alpha[b * n + a]) / 2);
      if (a == leading.first && b == leading.second)
        snprintf(name, sizeof name, "%s-%s", ingot_element_symbol(batch->elements[e]),
                 ingot_element_symbol(batch->elements[f]));
    }
  set(r, "alpha_laue", leading.alpha);
  return set_text(r, "pair", name, error);
}

/* The theory is Gaussian in the occupations, and nothing holds its probabilities within 0 and 1. */
static bool is_possible(const ingot_order_interactions *interactions, const double *alpha) {
  const int n = interactions->species;
  for (int ab = 0; ab < n * n; ab++) {
    const double c = interactions->concentrations[ab % n];
    const double probability = c + ((ab / n == ab % n) - c) * alpha[ab];
    if (probability < 0 || probability > 1) return false;
  }
  return true;
}

/* Onsager's theory gives the diffuse scattering. Sets the pair that leads it. */
static ingot_status fill_scattering(const row *r, const ingot_order_correlations *correlations,
                                    ingot_order_pair *leading, ingot_error *error) {
  *leading = ingot_order_dominant_pair(correlations, r->subject->alloy->summary.onsager.wave.q);
  INGOT_TRY(note_if(!correlations->resolved, r,
                    "the peak is sharper than the finest q-mesh, so alpha_laue is rough", error));
  return ingot_sro_attach_scattering(r->subject, correlations, *leading, r->rows, r->index, error);
}

static ingot_status fill_by_onsager(const row *r, double kelvin, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_response_alloy *alloy = r->subject->alloy;
  ingot_order_correlations correlations;
  ingot_error why;
  if (kelvin <= alloy->summary.onsager.kelvin) {
    ingot_error_set(&why,
                    "%g K is below the spinodal, %.0f K: the disordered alloy is unstable there; "
                    "--monte-carlo gives the order",
                    kelvin, alloy->summary.onsager.kelvin);
    return ingot_rows_fail(r->rows, r->index, why.message, error);
  }
  if (ingot_order_correlations_create(&scratch, &alloy->interactions, kelvin, &correlations, &why))
    return ingot_rows_fail(r->rows, r->index, why.message, error);
  const int count = (int)fmin(r->subject->lattice->shell_count, INGOT_SRO_SHELLS_LISTED + 1);
  double shells[(INGOT_SRO_SHELLS_LISTED + 1) * AREA];
  double near[2 * AREA];
  ingot_order_pair leading;
  ingot_order_alpha_shells(&correlations, count, shells);
  ingot_sro_near_shells(r->subject, shells, near);
  INGOT_TRY(note_if(!is_possible(&alloy->interactions, near), r,
                    "alpha1 implies a probability outside 0 to 1; --monte-carlo gives the order",
                    error));
  INGOT_TRY(fill_scattering(r, &correlations, &leading, error));
  INGOT_TRY(fill_pairs(r, near, leading, error));
  return ingot_sro_attach_shells(r->subject, kelvin, shells, count, r->rows, r->index, error);
}

static ingot_status fill_transition(const row *r, ingot_error *error) {
  const ingot_order_monte_carlo *result = r->subject->monte_carlo;
  const ingot_order_interactions *interactions = &r->subject->alloy->interactions;
  const bool found = !isnan(result->transition.value);
  bool rounded = false;
  for (int a = 0; a < interactions->species; a++)
    rounded |=
        fabs(result->concentrations[a] / interactions->concentrations[a] - 1) > notable_rounding;
  set(r, "transition_k", result->transition.value);
  set(r, "transition_error_k", result->transition.error);
  INGOT_TRY(set_text(r, "ordered_structure", found ? result->structure : "none", error));
  INGOT_TRY(note_if(!found, r, "Monte Carlo found no long-range order", error));
  INGOT_TRY(
      note_if(found && !result->unanimous, r, "the replicas formed different structures", error));
  INGOT_TRY(note_if(found && result->sluggish, r,
                    "several structures compete, so transition_k is rough; raise --sweeps", error));
  return note_if(rounded, r, "whole atoms miss a trace species' share by over 10%; raise --cells",
                 error);
}

/* Where there is no diffuse peak, the leading pair is the one that is furthest from random. */
static ingot_order_pair strongest_pair(int n, const double *alpha) {
  ingot_order_pair pair = {.first = 0, .second = 1, .alpha = NAN};
  for (int a = 0; a < n; a++)
    for (int b = a + 1; b < n; b++)
      if (fabs(alpha[a * n + b]) > fabs(alpha[pair.first * n + pair.second]))
        pair = (ingot_order_pair){.first = a, .second = b, .alpha = NAN};
  return pair;
}

/* Collective. */
static ingot_status fill_by_monte_carlo(const row *r, double kelvin, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_response_alloy *alloy = r->subject->alloy;
  ingot_order_monte_carlo *result = r->subject->monte_carlo;
  const int n = alloy->interactions.species;
  ingot_order_equilibrium state;
  INGOT_TRY(fill_transition(r, error));
  INGOT_TRY(ingot_order_monte_carlo_at(&scratch, result, kelvin, &state, error));
  set(r, "order_energy_mev", state.energy.value * INGOT_RYDBERG_MEV);
  set(r, "order_entropy", state.entropy.value * INGOT_GAS_CONSTANT);
  set(r, "order_entropy_error", state.entropy.error * INGOT_GAS_CONSTANT);
  set(r, "heat_capacity", state.heat_capacity.value * INGOT_GAS_CONSTANT);
  set(r, "heat_capacity_error", state.heat_capacity.error * INGOT_GAS_CONSTANT);
  double near[2 * AREA];
  double largest = 0;
  ingot_sro_near_shells(r->subject, state.alpha_error, near);
  for (int ab = 0; ab < n * n; ab++) largest = fmax(largest, ab / n == ab % n ? 0 : near[ab]);
  set(r, "alpha1_error", largest);

  ingot_sro_near_shells(r->subject, state.alpha, near);
  ingot_order_pair leading = strongest_pair(n, near);
  ingot_order_correlations correlations;
  ingot_error why;
  if (kelvin > fmax(alloy->summary.onsager.kelvin, result->transition.value) &&
      !ingot_order_correlations_create(&scratch, &alloy->interactions, kelvin, &correlations, &why))
    INGOT_TRY(fill_scattering(r, &correlations, &leading, error));
  INGOT_TRY(fill_pairs(r, near, leading, error));
  return ingot_sro_attach_shells(r->subject, kelvin, state.alpha, result->shell_count, r->rows,
                                 r->index, error);
}

static ingot_status add_row(const ingot_sro_subject *subject, double kelvin, ingot_rows *rows,
                            ingot_error *error) {
  const ingot_response_summary *summary = &subject->alloy->summary;
  const char *lattice = ingot_kkr_lattice_names[subject->lattice->kind];
  row r = {.subject = subject, .rows = rows};
  char label[64];
  snprintf(label, sizeof label, "%s %g K", lattice, kelvin);
  INGOT_TRY(ingot_rows_add(rows, 0, &r.index, error));
  set(&r, "temperature_k", kelvin);
  INGOT_TRY(set_text(&r, "lattice", lattice, error));
  INGOT_TRY(set_text(&r, "note", summary->note, error));
  INGOT_TRY(set_text(&r, "case", label, error));
  if (*summary->failure) return ingot_rows_fail(rows, r.index, summary->failure, error);
  INGOT_TRY(fill_spinodal(&r, error));
  return subject->monte_carlo ? fill_by_monte_carlo(&r, kelvin, error)
                              : fill_by_onsager(&r, kelvin, error);
}

ingot_status ingot_sro_add_rows(const ingot_sro_subject *subject, const double *temperatures,
                                size_t count, const ingot_work *work, ingot_rows *rows,
                                ingot_error *error) {
  size_t hottest = 0;
  for (size_t i = 0; i < count; i++) {
    INGOT_TRY(add_row(subject, temperatures[i], rows, error));
    INGOT_TRY(ingot_poll(&work->poller, error));
    if (temperatures[i] > temperatures[hottest]) hottest = i;
  }
  if (*subject->alloy->summary.failure) return INGOT_OK;
  if (subject->monte_carlo) return ingot_sro_attach_monte_carlo(subject, rows, hottest, error);
  return ingot_sro_attach_cooling(subject, temperatures[hottest], work, rows, hottest, error);
}
