#include "workflows/supercell/recipe.h"

#include "chem/elements.h"
#include "physics/kkr/study/free_energy.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Four shells of fcc, five of bcc and seven of hcp are matched. */
enum { MOST_NEIGHBOURS = 60 };

static const int usual_atoms[] = {
    [INGOT_CRYSTAL_FCC] = 108, [INGOT_CRYSTAL_BCC] = 128, [INGOT_CRYSTAL_HCP] = 96};

/* A smaller moment, in Bohr magnetons, says nothing about its direction. */
static const double least_moment = .1;

ingot_status ingot_supercell_request_read(MPI_Comm comm, ingot_arena *arena,
                                          const ingot_options *options, ingot_notes *notes,
                                          ingot_supercell_request *request, ingot_error *error) {
  INGOT_TRY(ingot_sro_source_create(comm, arena, options, notes, &request->source, error));
  const ingot_kkr_request *kkr = &request->source.request;
  request->atoms = ingot_options_has(options, "atoms") ? ingot_options_whole(options, "atoms") : 0;
  request->count = ingot_options_whole(options, "count");
  INGOT_REQUIRE(kkr->lattice_count == 1 || kkr->study.alloy.a == 0, INGOT_BAD_INPUT,
                "--a belongs to one lattice: give --lattice fcc, bcc or hcp with it");
  INGOT_REQUIRE(!request->source.file.path || ingot_options_has(options, "temperature"),
                INGOT_BAD_INPUT, "--interactions needs --temperature");
  INGOT_REQUIRE(
      kkr->lattice_count > 1 || kkr->lattices[0] != INGOT_CRYSTAL_HCP || request->atoms % 2 == 0,
      INGOT_BAD_INPUT, "--atoms: a cell of hcp has an even number, such as %d", request->atoms + 1);
  return INGOT_OK;
}

INGOT_PRINTF(2) static ingot_status fail(ingot_supercell_recipe *recipe, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(recipe->failure, sizeof recipe->failure, format, arguments);
  va_end(arguments);
  return INGOT_OK;
}

/* The moments that KKR-CPA itself starts from. */
static void set_species(const ingot_kkr_request *kkr, const ingot_batch *batch,
                        ingot_supercell_recipe *recipe) {
  ingot_kkr_alloy alloy = {.cell = ingot_crystal_cell_of(INGOT_CRYSTAL_FCC, 0)};
  ingot_kkr_sublattice *site = alloy.sublattices;
  for (int e = 0; e < batch->element_count; e++)
    if (batch->fractions[e] > 0)
      site->species[site->count++] =
          (ingot_kkr_species){.z = batch->elements[e], .concentration = batch->fractions[e]};
  if (kkr->study.spin != INGOT_STUDY_SPIN_NONE && ingot_study_alloy_has_local_moments(&alloy))
    ingot_study_magnetic_start_apply(INGOT_STUDY_START_USUAL, &alloy);
  recipe->species_count = site->count;
  recipe->paramagnet = kkr->study.spin == INGOT_STUDY_SPIN_DLM;
  for (int a = 0; a < site->count; a++) {
    const ingot_kkr_species *species = &site->species[a];
    const double given = kkr->moments[species->z];
    recipe->species[a] =
        (ingot_supercell_species){.z = species->z,
                                  .fraction = species->concentration,
                                  .moment = isnan(given) ? species->moment : given};
  }
}

/* Starting moments take the directions of the state that was found, with its net moment up. */
static void follow_state(const ingot_study_outcome *outcome, ingot_supercell_recipe *recipe) {
  if (outcome->alloy.spin != INGOT_KKR_COLLINEAR) return;
  for (int a = 0; a < recipe->species_count; a++) {
    const double moment = outcome->result.species[0][a].moment;
    if (fabs(moment) < least_moment) continue;
    recipe->species[a].moment =
        copysign(recipe->species[a].moment, outcome->result.moment < 0 ? -moment : moment);
  }
}

/* Sets the lattice constant, and which of the request's lattices is the lowest. */
static ingot_status find_lattice(const ingot_kkr_request *kkr, const ingot_work *work,
                                 const ingot_batch *batch, int *variant,
                                 ingot_supercell_recipe *recipe, ingot_error *error) {
  double lowest = INFINITY;
  *variant = 0;
  recipe->a = kkr->study.alloy.a * INGOT_BOHR_ANGSTROM;
  for (int i = 0; kkr->study.alloy.a == 0 && i < kkr->lattice_count; i++) {
    INGOT_SCOPED(ingot_study_journal_free)
    ingot_study_journal journal = {.comm = work->comm, .poller = &work->poller};
    INGOT_SCOPED(ingot_study_outcome_free) ingot_study_outcome outcome = {0};
    ingot_study study;
    ingot_error why;
    if (ingot_kkr_request_study(kkr, batch, kkr->lattices[i], &study, &why) != INGOT_OK)
      return fail(recipe, "%.500s; --lattice and --a need no KKR-CPA", why.message);
    study.keep_state = true;
    INGOT_TRY(ingot_study_run(&study, &journal, &outcome, error));
    ingot_study_free_energy rank = {0};
    if (!*outcome.failure && kkr->lattice_count > 1)
      INGOT_TRY(
          ingot_study_ranking_energy(&study, &outcome, kkr->lattices[i], &journal, &rank, error));
    const char *failure = *outcome.failure ? outcome.failure : rank.failure;
    if (*failure)
      return fail(recipe, "%s: %.500s; --lattice and --a need no KKR-CPA",
                  ingot_kkr_lattice_names[kkr->lattices[i]], failure);
    if (rank.energy >= lowest) continue;
    lowest = rank.energy;
    *variant = i;
    recipe->a = outcome.alloy.a * INGOT_BOHR_ANGSTROM;
    set_species(kkr, batch, recipe);
    if (!kkr->study.own_moments) follow_state(&outcome, recipe);
  }
  return INGOT_OK;
}

/* The parameters that Monte Carlo gives in its own, larger cell. */
static ingot_status find_order(ingot_sro_source *source, const ingot_work *work,
                               const ingot_batch *batch, int variant, int *shell_count,
                               ingot_supercell_recipe *recipe, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_response_alloy alloy;
  ingot_order_monte_carlo result;
  ingot_order_equilibrium state;
  INGOT_TRY(ingot_sro_source_solve(&scratch, source, work, batch, variant, &alloy, error));
  if (*alloy.summary.failure) return fail(recipe, "%s", alloy.summary.failure);
  INGOT_TRY(ingot_order_monte_carlo_run(work->comm, &scratch, &alloy.interactions,
                                        &source->sampling, recipe->kelvin, &work->poller, &result,
                                        error));
  INGOT_TRY(ingot_order_monte_carlo_at(&scratch, &result, recipe->kelvin, &state, error));
  if (result.shell_count < *shell_count) *shell_count = result.shell_count;
  memcpy(recipe->wanted, state.alpha,
         sizeof(double) * *shell_count * recipe->species_count * recipe->species_count);
  recipe->transition = result.transition.value;
  return INGOT_OK;
}

ingot_status ingot_supercell_recipe_create(ingot_arena *arena, ingot_supercell_request *request,
                                           const ingot_work *work, const ingot_batch *batch,
                                           double kelvin, ingot_supercell_recipe *recipe,
                                           ingot_error *error) {
  ingot_sro_source *source = &request->source;
  *recipe = (ingot_supercell_recipe){.kelvin = kelvin, .transition = NAN};
  double fractions[INGOT_ELEMENT_COUNT];
  int n = 0;
  for (int e = 0; e < batch->element_count; e++)
    if (batch->fractions[e] > 0) fractions[n++] = batch->fractions[e];
  if (n > INGOT_ORDER_MAX_SPECIES)
    return fail(recipe, "the limit is %d species, and this has %d", INGOT_ORDER_MAX_SPECIES, n);
  if (request->atoms && request->atoms < n)
    return fail(recipe, "%d species do not fit on %d sites", n, request->atoms);
  set_species(&source->request, batch, recipe);

  int variant;
  const ingot_order_lattice *lattice;
  INGOT_TRY(find_lattice(&source->request, work, batch, &variant, recipe, error));
  if (*recipe->failure) return INGOT_OK;
  INGOT_TRY(ingot_sro_source_lattice(work->comm, source, variant, &lattice, error));
  const int atoms = request->atoms ? request->atoms : usual_atoms[lattice->kind];
  if (atoms % lattice->sites)
    return fail(recipe, "the alloy is hcp, whose cells have an even number of atoms");
  ingot_order_round_composition(n, fractions, atoms, recipe->counts);

  int shell_count = ingot_order_shells_within(lattice, MOST_NEIGHBOURS, INFINITY);
  INGOT_ALLOCATE(arena, recipe->wanted, shell_count * n * n);
  if (!isnan(kelvin) && n > 1)
    INGOT_TRY(find_order(source, work, batch, variant, &shell_count, recipe, error));
  const ingot_order_shape shape = ingot_order_shape_of(lattice, atoms / lattice->sites);
  return ingot_order_supercell_create(arena, lattice, &shape, shell_count, false, &recipe->cell,
                                      error);
}

ingot_status ingot_supercell_formula(const ingot_supercell_recipe *recipe, ingot_buffer *text,
                                     ingot_error *error) {
  for (int a = 0; a < recipe->species_count; a++)
    INGOT_TRY(ingot_buffer_print(text, error, "%s%d", ingot_element_symbol(recipe->species[a].z),
                                 recipe->counts[a]));
  return INGOT_OK;
}
