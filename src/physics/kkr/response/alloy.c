#include "physics/kkr/response/alloy.h"

#include "physics/kkr/magnetism/curie.h"
#include "physics/kkr/petsc.h"
#include "physics/kkr/scf/fluctuations.h"
#include "physics/order/monte_carlo.h"
#include "physics/order/waves.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define OUTCOME(name) INGOT_SCOPED(ingot_study_outcome_free) ingot_study_outcome name = {0}

static const double notable_softness = 3e-3; /* Ry */

/* The incoherent spinodal is the rougher estimate, and counts only if it leads by this factor. */
static const double demixing_margin = 1.2;

typedef struct {
  ingot_arena *arena;
  ingot_study study;
  const ingot_order_lattice *lattice;
  ingot_study_journal *journal;
  ingot_response_model model;
} job;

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
static ingot_status find_demixing(const job *j, const ingot_response_isotherms *isotherms,
                                  ingot_response_alloy *alloy, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  static const ingot_order_sampling quick = {
      .seed = 1, .replicas = 2, .cells = INGOT_ORDER_USUAL_CELLS, .sweeps = 96};
  ingot_response_summary *summary = &alloy->summary;
  INGOT_TRY(ingot_order_spinodal_incoherent(&alloy->interactions, isotherms->misfits,
                                            summary->onsager.kelvin, &summary->demixing, error));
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

static ingot_status find_order(const job *j, const ingot_study_outcome *cold,
                               ingot_response_alloy *alloy, ingot_error *error) {
  const bool paramagnet =
      cold->alloy.spin != INGOT_KKR_COLLINEAR &&
      (j->study.spin == INGOT_STUDY_SPIN_AUTO || j->study.spin == INGOT_STUDY_SPIN_DLM);
  const ingot_response_crystal crystal = {.cold = cold,
                                          .expands = j->model.thermal && cold->fitted,
                                          .fluctuates = j->model.thermal && paramagnet &&
                                                        ingot_kkr_alloy_can_fluctuate(&cold->alloy),
                                          .comm = j->journal->comm,
                                          .poller = j->journal->poller};
  ingot_response_summary *summary = &alloy->summary;
  ingot_response_isotherms isotherms;
  if (crystal.fluctuates) summary->order = INGOT_STUDY_ORDER_DLM;
  INGOT_TRY(ingot_response_isotherms_compute(j->arena, &crystal, &j->study.settings, j->lattice,
                                             j->model.response, &isotherms, &alloy->interactions,
                                             error));
  INGOT_PETSC_STAGE("SRO spinodal");
  INGOT_TRY(ingot_order_spinodal_mean_field(&alloy->interactions, &summary->mean_field, error));
  INGOT_TRY(ingot_order_spinodal_onsager(&alloy->interactions, &summary->onsager, error));
  if (j->model.response == INGOT_RESPONSE_FULL)
    INGOT_TRY(find_demixing(j, &isotherms, alloy, error));
  summary->a = ingot_response_isotherms_at(&isotherms, isotherms.a, summary->onsager.kelvin);
  alloy->interactions.soft =
      ingot_response_isotherms_at(&isotherms, isotherms.soft, summary->onsager.kelvin);
  if (isotherms.shear_raised)
    add_note(summary, "the static lattice hardly resists a shear, so the relaxation is rough");
  return INGOT_OK;
}

static ingot_status respond(const job *j, const ingot_study_outcome *outcome, double curie,
                            ingot_response_alloy *alloy, ingot_error *error) {
  ingot_response_summary *summary = &alloy->summary;
  *summary = (ingot_response_summary){.order = outcome->order, .curie = curie};
  snprintf(summary->failure, sizeof summary->failure, "%s", outcome->failure);
  snprintf(summary->note, sizeof summary->note, "%s", outcome->note);
  if (*summary->failure) return INGOT_OK;
  const ingot_status status = find_order(j, outcome, alloy, error);
  if (status == INGOT_OK && alloy->interactions.soft > notable_softness) {
    char clause[100];
    snprintf(
        clause, sizeof clause,
        "a moment on the verge of forming or collapsing makes S(2) uncertain by up to %.0f mRy",
        1000 * alloy->interactions.soft);
    add_note(summary, clause);
  }
  if (status == INGOT_OK || status == INGOT_STOPPED) return status;
  snprintf(summary->failure, sizeof summary->failure, "%.500s", error->message);
  return INGOT_OK;
}

/* Order that sets in above the Curie point does so in the paramagnet; otherwise the moments align
 * first. */
static ingot_status choose_state(const job *j, const ingot_study_outcome *ground,
                                 ingot_response_alloy *alloy, ingot_error *error) {
  OUTCOME(paramagnet);
  ingot_kkr_curie found;
  const ingot_status status =
      ingot_kkr_curie_compute(j->journal->comm, ground->state, j->journal->poller, &found, error);
  if (status == INGOT_STOPPED) return status;
  if (status != INGOT_OK) {
    snprintf(alloy->summary.failure, sizeof alloy->summary.failure,
             "the Curie point, which --spin makes needless: %.400s", error->message);
    return INGOT_OK;
  }
  const double curie = found.kt / INGOT_BOLTZMANN_RY;
  INGOT_TRY(converge(j, INGOT_STUDY_SPIN_DLM, &paramagnet, error));
  INGOT_TRY(respond(j, &paramagnet, curie, alloy, error));
  const ingot_response_summary *summary = &alloy->summary;
  const double onset = summary->unmixes ? summary->demixing : summary->onsager.kelvin;
  if (*summary->failure || onset >= curie) return INGOT_OK;
  return respond(j, ground, curie, alloy, error);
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
  INGOT_TRY(converge(&j, study->spin, &ground, error));
  const bool aligned = !*ground.failure && ground.alloy.spin == INGOT_KKR_COLLINEAR;
  if (study->spin == INGOT_STUDY_SPIN_AUTO && aligned)
    INGOT_TRY(choose_state(&j, &ground, alloy, error));
  else
    INGOT_TRY(respond(&j, &ground, study->spin == INGOT_STUDY_SPIN_AUTO ? 0 : NAN, alloy, error));
  alloy->summary.energy = ground.result.energy;
  return INGOT_OK;
}
