#include "physics/kkr/response/alloy.h"

#include "physics/kkr/petsc.h"
#include "physics/kkr/scf/fluctuations.h"
#include "physics/kkr/study/curie_point.h"
#include "physics/kkr/study/free_energy.h"
#include "physics/order/monte_carlo.h"
#include "physics/order/waves.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define OUTCOME(name) INGOT_SCOPED(ingot_study_outcome_free) ingot_study_outcome name = {0}

static const double notable_softness = 3e-3; /* Ry */

/* The incoherent spinodal is the rougher estimate, and counts only if it leads by this factor. */
static const double demixing_margin = 1.2;

/* At this multiple of the Curie point, neighbouring moments are correlated by only 6%. */
static const double uncorrelated = 2;

typedef struct {
  ingot_arena *arena;
  ingot_study study;
  const ingot_order_lattice *lattice;
  ingot_study_journal *journal;
  ingot_response_model model;
} job;

typedef struct {
  const ingot_study_outcome *cold;
  ingot_study_magnetic_order order;
  ingot_response_isotherms isotherms;
  ingot_order_interactions interactions;
} magnetic_state;

/* Multiples of 4 hold the special points of the cubic lattices. */
ingot_status ingot_response_lattice_for(ingot_arena *arena, ingot_crystal_lattice kind,
                                        double c_over_a, int k_mesh, ingot_order_lattice *lattice,
                                        ingot_error *error) {
  const int sampled = k_mesh < 12 ? 4 : (k_mesh + 4) / 8 * 4;
  const int graded = k_mesh < 40 ? 24 : 48;
  return ingot_order_lattice_create(arena, kind, c_over_a, sampled, graded, lattice, error);
}

double ingot_response_onset(const ingot_response_summary *summary) {
  return fmax(summary->onsager.kelvin, summary->onsager.flat ? summary->mean_field.kelvin / 2 : 0);
}

static ingot_status converge(const job *j, ingot_study_spin spin, ingot_study_outcome *outcome,
                             ingot_error *error) {
  ingot_study study = j->study;
  study.spin = spin;
  INGOT_TRY(ingot_study_run(&study, j->journal, outcome, error));
  if (*outcome->failure || outcome->order != INGOT_STUDY_ORDER_NONE ||
      outcome->alloy.spin == INGOT_KKR_NONMAGNETIC)
    return INGOT_OK;
  /* The moments have vanished, and one spin does for both. */
  study.spin = INGOT_STUDY_SPIN_NONE;
  study.alloy.a = outcome->alloy.a;
  const bool fitted = outcome->fitted;
  const ingot_study_eos eos = outcome->eos;
  ingot_study_outcome_free(outcome);
  INGOT_TRY(ingot_study_run(&study, j->journal, outcome, error));
  outcome->fitted = fitted;
  outcome->eos = eos;
  return INGOT_OK;
}

static void add_note(ingot_response_summary *summary, const char *clause) {
  const size_t length = strlen(summary->note);
  snprintf(summary->note + length, sizeof summary->note - length, "%s%s", length ? "; " : "",
           clause);
}

/* An ordering transition lies between the spinodals of Onsager's theory and of mean field. Where
 * the incoherent spinodal does too, a short Monte Carlo run says which comes first. A coherent wave
 * that is itself unmixing is no rival. */
static ingot_status find_demixing(const job *j, const double *misfits, ingot_response_alloy *alloy,
                                  ingot_error *error) {
  INGOT_SCRATCH(scratch);
  static const ingot_order_sampling quick = {
      .seed = 1, .replicas = 2, .cells = INGOT_ORDER_USUAL_CELLS, .sweeps = 96};
  ingot_response_summary *summary = &alloy->summary;
  INGOT_TRY(ingot_order_spinodal_incoherent(&alloy->interactions, misfits, summary->onsager.kelvin,
                                            &summary->demixing, error));
  const bool lamellar = ingot_order_name_wave(j->lattice, &summary->onsager.wave).clusters;
  const double surely = summary->demixing / (lamellar ? 1 : demixing_margin);
  summary->unmixes = surely > summary->onsager.kelvin;
  if (!summary->unmixes || lamellar || surely > summary->mean_field.kelvin) return INGOT_OK;
  ingot_order_monte_carlo result;
  INGOT_TRY(ingot_order_monte_carlo_run(j->journal->comm, &scratch, &alloy->interactions, &quick,
                                        INFINITY, j->journal->poller, &result, error));
  summary->unmixes = !(result.transition.value > surely);
  return INGOT_OK;
}

static ingot_status respond(const job *j, const ingot_study_outcome *cold, magnetic_state *state,
                            ingot_error *error) {
  INGOT_REQUIRE(!*cold->failure, INGOT_FAILED, "%s", cold->failure);
  const bool paramagnet =
      cold->alloy.spin != INGOT_KKR_COLLINEAR &&
      (j->study.spin == INGOT_STUDY_SPIN_AUTO || j->study.spin == INGOT_STUDY_SPIN_DLM);
  const ingot_response_crystal crystal = {.cold = cold,
                                          .expands = j->model.thermal && cold->fitted,
                                          .fluctuates = j->model.thermal && paramagnet &&
                                                        ingot_kkr_alloy_can_fluctuate(&cold->alloy),
                                          .comm = j->journal->comm,
                                          .poller = j->journal->poller};
  state->cold = cold;
  state->order = crystal.fluctuates ? INGOT_STUDY_ORDER_DLM : cold->order;
  return ingot_response_isotherms_compute(j->arena, &crystal, &j->study.settings, j->lattice,
                                          j->model.response, &state->isotherms,
                                          &state->interactions, error);
}

/* The magnetic state, the lattice constant and the cautions, at the spinodal. */
static void describe_crystal(const magnetic_state *hot, const magnetic_state *cooled,
                             ingot_response_alloy *alloy) {
  ingot_response_summary *summary = &alloy->summary;
  const double kelvin = summary->onsager.kelvin;
  const double aligned = ingot_order_alignment(&alloy->interactions, kelvin);
  const magnetic_state *leading = kelvin < alloy->interactions.curie ? cooled : hot;
  summary->order = leading->order;
  snprintf(summary->note, sizeof summary->note, "%s", leading->cold->note);
  summary->a = 0;
  double soft = 0;
  for (int i = 0; i < 2; i++) {
    const ingot_response_isotherms *isotherms = i ? &cooled->isotherms : &hot->isotherms;
    const double share = i ? aligned : 1 - aligned;
    summary->a += share * ingot_response_isotherms_at(isotherms, isotherms->a, kelvin);
    soft += share * ingot_response_isotherms_at(isotherms, isotherms->soft, kelvin);
  }
  if (leading->isotherms.shear_raised)
    add_note(summary, "the static lattice hardly resists a shear, so the relaxation is rough");
  if (soft <= notable_softness) return;
  char clause[100];
  snprintf(clause, sizeof clause,
           "a moment on the verge of forming or collapsing makes S(2) uncertain by up to %.0f mRy",
           1000 * soft);
  add_note(summary, clause);
}

/* The state `hot` gives way to `cooled` around the Curie point, unless they are the same. */
static ingot_status find_order(const job *j, const magnetic_state *hot,
                               const magnetic_state *cooled, ingot_response_alloy *alloy,
                               ingot_error *error) {
  INGOT_PETSC_STAGE("SRO spinodal");
  ingot_response_summary *summary = &alloy->summary;
  ingot_order_interactions *interactions = &alloy->interactions;
  const size_t value_count =
      INGOT_ORDER_TEMPERATURES * ingot_order_interactions_size(&hot->interactions);
  const size_t misfit_count = (size_t)INGOT_ORDER_TEMPERATURES * hot->interactions.species;
  double misfits[2 * INGOT_ORDER_TEMPERATURES * INGOT_ORDER_MAX_SPECIES];
  *interactions = hot->interactions;
  interactions->curie = hot == cooled ? 0 : summary->curie;
  INGOT_ALLOCATE(j->arena, interactions->values, 2 * value_count);
  for (int i = 0; i < 2; i++) {
    const magnetic_state *state = i ? cooled : hot;
    memcpy(interactions->values + i * value_count, state->interactions.values,
           value_count * sizeof(double));
    memcpy(misfits + i * misfit_count, state->isotherms.misfits, misfit_count * sizeof(double));
  }
  INGOT_TRY(ingot_order_spinodal_mean_field(interactions, &summary->mean_field, error));
  INGOT_TRY(ingot_order_spinodal_onsager(interactions, &summary->onsager, error));
  if (j->model.response == INGOT_RESPONSE_FULL) INGOT_TRY(find_demixing(j, misfits, alloy, error));
  describe_crystal(hot, cooled, alloy);
  return INGOT_OK;
}

/* Order that sets in far above the Curie point needs only the state `hot`. `aligned` may be NULL.
 */
static ingot_status cool(const job *j, const ingot_study_outcome *hot,
                         const ingot_study_outcome *aligned, ingot_response_alloy *alloy,
                         ingot_error *error) {
  const ingot_response_summary *summary = &alloy->summary;
  magnetic_state first;
  magnetic_state second;
  INGOT_TRY(respond(j, hot, &first, error));
  INGOT_TRY(find_order(j, &first, &first, alloy, error));
  const double onset = summary->unmixes ? summary->demixing : summary->onsager.kelvin;
  if (!aligned || onset >= uncorrelated * summary->curie) return INGOT_OK;
  INGOT_TRY(respond(j, aligned, &second, error));
  return find_order(j, &first, &second, alloy, error);
}

static ingot_status find_curie_point(const job *j, const ingot_study_outcome *ground,
                                     ingot_response_summary *summary, ingot_error *error) {
  ingot_study_solid warm;
  ingot_study_curie_point point;
  INGOT_TRY(ingot_study_heated_solid(&j->study, ground, INGOT_STUDY_ROOM_KELVIN, false, j->journal,
                                     &warm, error));
  INGOT_TRY(
      ingot_study_curie_highest(ground, &j->study.settings, &warm, j->journal, &point, error));
  summary->curie = point.kelvin;
  if (*point.failure)
    snprintf(summary->failure, sizeof summary->failure,
             "the Curie point, which --spin makes needless: %s", point.failure);
  return INGOT_OK;
}

ingot_status ingot_response_alloy_solve(ingot_arena *arena, const ingot_study *study,
                                        const ingot_order_lattice *lattice,
                                        ingot_response_model model, ingot_study_journal *journal,
                                        ingot_response_alloy *alloy, ingot_error *error) {
  *alloy =
      (ingot_response_alloy){.summary = {.failure = "one species alone has no chemical order"}};
  if (study->alloy.sublattices[0].count < 2) return INGOT_OK;
  job j = {.arena = arena, .study = *study, .lattice = lattice, .journal = journal, .model = model};
  j.study.keep_state = true;
  OUTCOME(ground);
  OUTCOME(paramagnet);
  INGOT_TRY(converge(&j, study->spin, &ground, error));
  const bool chooses = study->spin == INGOT_STUDY_SPIN_AUTO;
  const bool magnet = chooses && !*ground.failure && ground.alloy.spin == INGOT_KKR_COLLINEAR;
  ingot_response_summary *summary = &alloy->summary;
  *summary = (ingot_response_summary){
      .energy = ground.result.energy, .ranking_energy = NAN, .curie = chooses ? 0 : NAN};
  if (model.has_rivals && !*ground.failure) {
    ingot_study_free_energy room;
    INGOT_TRY(ingot_study_ranking_energy(&j.study, &ground, lattice->kind, journal, &room, error));
    if (!*room.failure) summary->ranking_energy = room.energy;
  }
  if (magnet) INGOT_TRY(find_curie_point(&j, &ground, summary, error));
  if (*summary->failure) return INGOT_OK;
  if (magnet) INGOT_TRY(converge(&j, INGOT_STUDY_SPIN_DLM, &paramagnet, error));
  const ingot_status status =
      cool(&j, magnet ? &paramagnet : &ground, magnet ? &ground : NULL, alloy, error);
  if (status == INGOT_OK || status == INGOT_STOPPED) return status;
  snprintf(summary->failure, sizeof summary->failure, "%.500s", error->message);
  return INGOT_OK;
}
