#include "physics/kkr/study/study.h"

#include "base/arena.h"
#include "chem/elements.h"
#include "physics/kkr/study/search.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COARSEST_MESH = 8, FIT_REACH = 3, MOST_CENTRINGS = 2 };

static const ingot_kkr_resolution coarse_resolution = {
    .tail_lmax = 8, .density_lmax = 12, .grid = 10};

/* In ln a. Four points and the minimum span 5.4% of a, enough to lift B over the k-mesh's noise. */
static const double fine_step = 0.018;
static const double centred = 1e-3;

/* The fit's misfit, as a share of the rise of E to the outer points, that a sound curve stays
 * under. Moments that change with the volume bend it in earnest. */
static const double noise = 0.02;
static const double kink = 0.04;

double ingot_study_kkr_alloy_fraction(const ingot_kkr_alloy *alloy, int z) {
  double fraction = 0;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++)
      if (alloy->sublattices[s].species[i].z == z)
        fraction += ingot_crystal_cell_share(&alloy->cell, s) *
                    alloy->sublattices[s].species[i].concentration;
  return fraction;
}

/* In cubic angstrom, as a close-packed metal. */
static double element_volume(int z) {
  const double molar = ingot_element_property(z, INGOT_MIEDEMA_VOLUME);
  if (molar > 0) return molar * INGOT_DALTON_ANGSTROM3_G_CM3;
  const double radius = ingot_element_property(z, INGOT_METALLIC_RADIUS);
  const double covalent = ingot_element_property(z, INGOT_COVALENT_RADIUS);
  return sqrt(32) * pow(radius > 0 ? radius : covalent > 0 ? 0.5 + covalent : 1.5, 3);
}

double ingot_study_guess_a(const ingot_kkr_alloy *alloy) {
  double volume = 0;
  double atoms = 0;
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++) {
    const double fraction = ingot_study_kkr_alloy_fraction(alloy, z);
    volume += fraction * element_volume(z);
    atoms += fraction;
  }
  return ingot_crystal_cell_a(&alloy->cell, volume / atoms) / INGOT_BOHR_ANGSTROM;
}

/* The default lies a little above the potential at the surface of a transition metal's sphere.
 * Larger atoms have a shallower one, and this follows it up to Cs. The energy of the true cells is
 * stationary in the choice, which only keeps the second-order term small. */
double ingot_study_potential_zero(const ingot_kkr_alloy *alloy) {
  const double usual_radius = 3.5;
  const double power = 2.5;
  const double radius = ingot_crystal_cell_radius(&alloy->cell, ingot_study_guess_a(alloy));
  return ingot_kkr_defaults().potential_zero * pow(fmin(usual_radius / radius, 1), power);
}

void ingot_study_search_note(ingot_study_search *search, const char *format, ...) {
  char clause[sizeof search->outcome->note];
  char *note = search->outcome->note;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(clause, sizeof clause, format, arguments);
  va_end(arguments);
  const size_t used = strlen(note);
  if (used + 2 + strlen(clause) >= sizeof clause) return;
  if (used) memcpy(note + used, "; ", 3);
  memcpy(note + strlen(note), clause, strlen(clause) + 1);
}

void ingot_study_search_fail(ingot_study_search *search, const ingot_study_branch *branch) {
  char *failure = search->outcome->failure;
  const size_t room = sizeof search->outcome->failure;
  double low = INFINITY;
  double high = 0;
  for (const ingot_study_branch_point *p = branch->points; p < branch->points + branch->count;
       p++) {
    if (p->pass != branch->pass) continue;
    const double a = p->entry.a * INGOT_BOHR_ANGSTROM;
    if (p->entry.status != INGOT_OK) {
      snprintf(failure, room, "%s (%s start, a = %.4f angstrom)", p->entry.failure,
               ingot_study_magnetic_start_name(branch->start), a);
      return;
    }
    low = fmin(low, a);
    high = fmax(high, a);
  }
  snprintf(failure, room, "the energy has no minimum between a = %.4f and %.4f angstrom", low,
           high);
}

static ingot_status scan(const ingot_study *study, ingot_study_branch *branch, ingot_error *error) {
  const double step = (study->scan_high - study->scan_low) / (study->scan_count - 1);
  for (int k = 0; k < study->scan_count; k++)
    INGOT_TRY(ingot_study_branch_sample(branch, study->scan_high - k * step, error));
  return INGOT_OK;
}

static bool any_moments(const ingot_study_branch *branch) {
  for (const ingot_study_branch_point *p = branch->points; p < branch->points + branch->count; p++)
    if (p->pass == branch->pass && p->order != INGOT_STUDY_ORDER_NONE) return true;
  return false;
}

/* How far the last point, which is at the fit's minimum, lies above the lowest. */
static double undercut(ingot_study_branch *branch) {
  return ingot_study_branch_last(branch)->entry.result.energy -
         ingot_study_branch_lowest(branch)->entry.result.energy;
}

/* The misfit as a share of the rise of E over `span`, in ln a. */
static double roughness(ingot_study_branch *branch, const ingot_study_eos *eos, double span) {
  return fmax(eos->misfit, undercut(branch) / 2) / (4.5 * eos->bulk * eos->volume * span * span);
}

static bool is_noisy(ingot_study_branch *branch, const ingot_study_eos *eos, double span) {
  return !any_moments(branch) &&
         (roughness(branch, eos, span) > noise || eos->bulk_slope < -2 || eos->bulk_slope > 12);
}

/* Fits, calculates at the minimum and fits again: what is reported is no interpolation. */
static ingot_status centre(ingot_study_branch *branch, int reach, ingot_study_eos *eos, bool *found,
                           ingot_error *error) {
  *found = ingot_study_branch_fit(branch, reach, eos);
  for (int round = 0; *found && round < MOST_CENTRINGS; round++) {
    const double a = ingot_crystal_cell_a(&branch->alloy.cell, eos->volume);
    INGOT_TRY(ingot_study_branch_sample(branch, a, error));
    *found = ingot_study_branch_last(branch)->entry.status == INGOT_OK &&
             ingot_study_branch_fit(branch, reach, eos);
    if (*found && fabs(log(ingot_crystal_cell_a(&branch->alloy.cell, eos->volume) / a)) < centred)
      break;
  }
  return INGOT_OK;
}

static ingot_study_branch_point *accept_curve(ingot_study_search *search,
                                              ingot_study_branch *branch, double span) {
  ingot_study_outcome *outcome = search->outcome;
  const ingot_study_eos *eos = &outcome->eos;
  if (is_noisy(branch, eos, span)) {
    snprintf(outcome->failure, sizeof outcome->failure,
             "E(V) is not smooth (misfit %.2g meV, dB/dP %.1f); raise --kmesh or --contour",
             eos->misfit * INGOT_RYDBERG_MEV, eos->bulk_slope);
    return NULL;
  }
  const double rough = roughness(branch, eos, span);
  outcome->fitted = true;
  outcome->kinked = rough > kink;
  if (rough > noise)
    ingot_study_search_note(
        search, "the moments bend E(V) (misfit %.2g meV), so the bulk modulus is %s",
        eos->misfit * INGOT_RYDBERG_MEV, outcome->kinked ? "left out" : "a mean");
  return rough > noise ? ingot_study_branch_lowest(branch) : ingot_study_branch_last(branch);
}

/* Leaves `*point` NULL if there is no minimum. */
static ingot_status find_equilibrium(ingot_study_search *search, ingot_study_branch *branch,
                                     double a, ingot_study_branch_point **point,
                                     ingot_error *error) {
  const ingot_study *study = search->study;
  ingot_study_eos *eos = &search->outcome->eos;
  double span = study->scan_count ? log(study->scan_high / study->scan_low) / 2 : 1.5 * fine_step;
  INGOT_TRY(study->scan_count
                ? scan(study, branch, error)
                : ingot_study_branch_walk(branch, a * exp(span), fine_step, 2, error));
  bool found;
  INGOT_TRY(
      centre(branch, study->scan_count ? INGOT_STUDY_MAX_SCAN : FIT_REACH, eos, &found, error));
  /* A wider curve rises further above the noise of a coarse k-mesh. */
  if (found && !study->scan_count && is_noisy(branch, eos, span)) {
    a = ingot_crystal_cell_a(&branch->alloy.cell, eos->volume);
    span *= 2;
    INGOT_TRY(ingot_study_branch_sample(branch, a * exp(span), error));
    INGOT_TRY(ingot_study_branch_sample(branch, a * exp(-span), error));
    INGOT_TRY(centre(branch, 2 * FIT_REACH, eos, &found, error));
  }
  if (found) *point = accept_curve(search, branch, span);
  return INGOT_OK;
}

static int by_lattice_constant(const void *one, const void *other) {
  const double a = ((const ingot_study_point *)one)->a;
  const double b = ((const ingot_study_point *)other)->a;
  return (a > b) - (a < b);
}

static void record_curve(ingot_study_search *search, const ingot_study_branch *branch) {
  ingot_study_outcome *outcome = search->outcome;
  for (const ingot_study_branch_point *p = branch->points; p < branch->points + branch->count;
       p++) {
    if (p->pass != branch->pass) continue;
    const bool converged = p->entry.status == INGOT_OK;
    outcome->curve[outcome->point_count++] =
        (ingot_study_point){.a = p->entry.a,
                            .energy = converged ? p->entry.result.energy : NAN,
                            .moment = converged ? fabs(p->entry.result.moment) : NAN};
    if (!converged)
      ingot_study_search_note(search, "a = %.4f angstrom is left out: %.90s",
                              p->entry.a * INGOT_BOHR_ANGSTROM, p->entry.failure);
  }
  qsort(outcome->curve, outcome->point_count, sizeof *outcome->curve, by_lattice_constant);
}

/* A magnetic start that has lost its moments at the minimum has found the non-magnetic state, whose
 * curve must not be fitted together with the magnetic points beyond. */
static ingot_status settle(ingot_study_search *search, ingot_study_branch **branch, double a,
                           ingot_study_branch_point **point, ingot_error *error) {
  const ingot_study *study = search->study;
  const size_t noted = strlen(search->outcome->note);
  ingot_study_branch_begin_pass(*branch, &study->settings);
  INGOT_TRY(find_equilibrium(search, *branch, a, point, error));
  if (study->spin != INGOT_STUDY_SPIN_AUTO || *branch == search->branches || !*point ||
      (*point)->order != INGOT_STUDY_ORDER_NONE)
    return INGOT_OK;
  a = (*point)->entry.a;
  *branch = search->branches;
  *point = NULL;
  search->outcome->note[noted] = 0;
  search->outcome->fitted = false;
  return settle(search, branch, a, point, error);
}

static ingot_status conclude(ingot_study_search *search, ingot_error *error) {
  const ingot_study *study = search->study;
  ingot_study_outcome *outcome = search->outcome;
  ingot_study_branch *branch;
  ingot_study_branch_point *point = NULL;
  double a;
  INGOT_TRY(ingot_study_search_choose(search, &branch, &a, error));
  if (!branch) return INGOT_OK;
  if (study->alloy.a == 0) {
    INGOT_TRY(settle(search, &branch, a, &point, error));
    record_curve(search, branch);
  } else {
    if (branch->settings != &study->settings) {
      ingot_study_branch_begin_pass(branch, &study->settings);
      INGOT_TRY(ingot_study_branch_sample(branch, a, error));
    }
    point = ingot_study_branch_lowest(branch);
  }
  if (*outcome->failure) return INGOT_OK;
  if (point && study->keep_state) INGOT_TRY(ingot_study_branch_restore(branch, point, error));
  if (!point || point->entry.status != INGOT_OK) {
    ingot_study_search_fail(search, branch);
    return INGOT_OK;
  }
  outcome->alloy = branch->alloy;
  outcome->alloy.a = point->entry.a;
  outcome->result = point->entry.result;
  outcome->order = point->order;
  if (study->keep_state) {
    outcome->state = point->state;
    point->state = NULL;
  }
  return INGOT_OK;
}

ingot_kkr_settings ingot_study_coarsened(ingot_kkr_settings settings) {
  if (settings.mesh > COARSEST_MESH)
    settings.mesh = settings.mesh / 2 > COARSEST_MESH ? (settings.mesh + 2) / 4 * 2 : COARSEST_MESH;
  memset(settings.divisions, 0, sizeof settings.divisions);
  settings.tolerance *= 5;
  settings.cell_energy = false;
  return settings;
}

ingot_kkr_settings ingot_study_thinned(ingot_kkr_settings settings) {
  settings.mesh = (int)fmax(2 * settings.mesh / 3., ingot_study_coarsened(settings).mesh);
  return settings;
}

ingot_status ingot_study_run(const ingot_study *study, ingot_study_journal *journal,
                             ingot_study_outcome *outcome, ingot_error *error) {
  *outcome = (ingot_study_outcome){.alloy = study->alloy};
  INGOT_SCRATCH(scratch);
  ingot_study_search *search;
  INGOT_ALLOCATE(&scratch, search, 1);
  search->study = study;
  search->outcome = outcome;
  search->journal = journal;
  search->coarse = ingot_study_coarsened(study->settings);
  search->coarse.cell_energy = study->settings.cell_energy;
  search->coarse.resolution = coarse_resolution;
  const ingot_status status = conclude(search, error);
  for (ingot_study_branch *b = search->branches; b < search->branches + search->branch_count; b++) {
    for (int i = 0; i < b->count; i++) outcome->iterations += b->points[i].entry.result.iterations;
    ingot_study_branch_free(b);
  }
  return status;
}

void ingot_study_outcome_free(ingot_study_outcome *outcome) {
  ingot_kkr_destroy(&outcome->state);
}
