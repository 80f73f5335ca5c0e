#include "run/method.h"
#include "chem/elements.h"
#include "methods/kkr/arrays.h"
#include "methods/kkr/figure.h"
#include "methods/kkr/properties.h"
#include "methods/kkr/references.h"
#include "physics/kkr/study/axial.h"
#include "physics/kkr/study/free_energy.h"

#include <math.h>

enum { MOST_RANKS = 512, HOTTEST = 3000 };

static const ingot_option kkr_options[] = {
    INGOT_KKR_REQUEST_OPTIONS,
    {"scan", "LOW:HIGH:COUNT", "fit E(V) at these lattice constants, in place of a search"},
    {"relax-c-over-a", NULL, "find the axial ratio of hcp, and of L1_0"},
    {"sublattices", "A,B", "an ordered phase: B2 on bcc, L1_0 on fcc; takes the place of ALLOY"},
    {"formation", NULL, "add formation and mixing energies"},
    {"elastic", NULL, "add the elastic constants of cubic lattices, and the polycrystal's moduli"},
    {"faults", NULL, "add the stacking-fault energy of fcc, at room temperature or --temperature"},
    {"curie", NULL, "add the Curie point"},
    {"misfit", NULL, "add each element's misfit volume"},
    {"temperature", "T",
     "compare the lattices at this temperature, and give the properties at its lattice constant",
     .type = INGOT_OPTION_NUMBERS, .unit = "K", .lowest = 1, .highest = HOTTEST, .most = 1,
     .per_row = true},
    {"dos", NULL, "keep densities of states, for --plot and `ingot export --array dos`"},
    {0}};

typedef struct {
  ingot_kkr_request request;
  ingot_kkr_extras extras;
  ingot_row_condition temperature;
  ingot_kkr_references *references; /* NULL without --formation */
  size_t places[INGOT_KKR_COLUMN_COUNT];
} kkr;

static ingot_status fill_formation(const kkr *self, const ingot_study_outcome *outcome,
                                   ingot_crystal_lattice lattice, const ingot_kkr_row *row,
                                   ingot_error *error) {
  const ingot_kkr_formation f = ingot_kkr_formation_of(self->references, outcome, lattice);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_FORMATION, f.formation * INGOT_RYDBERG_MEV);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_MIXING, f.mixing * INGOT_RYDBERG_MEV);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_RELAXATION, f.relaxation * INGOT_RYDBERG_MEV);
  if (*f.failure) INGOT_TRY(ingot_rows_fail(row->rows, row->index, f.failure, error));
  return ingot_kkr_row_set_text(row, INGOT_KKR_COLUMN_REFERENCES, f.ground_states, error);
}

static ingot_status add_dos(const ingot_study_outcome *outcome, const ingot_work *work,
                            const ingot_kkr_row *row, ingot_error *error) {
  const ingot_status status = ingot_kkr_attach_dos(outcome, work, row->rows, row->index, error);
  if (status == INGOT_OK || status == INGOT_STOPPED) return status;
  const ingot_error why = *error;
  return ingot_kkr_row_fail(row, "density of states", why.message, error);
}

static ingot_status evaluate_lattice(const kkr *self, const ingot_work *work,
                                     ingot_crystal_lattice lattice, ingot_study_journal *journal,
                                     ingot_kkr_row *row, ingot_error *error) {
  INGOT_TRY(ingot_kkr_row_set_text(row, INGOT_KKR_COLUMN_LATTICE, ingot_kkr_lattice_names[lattice],
                                   error));
  const double kelvin =
      self->extras.temperature ? ingot_row_condition_at(&self->temperature, work, 0, 0) : NAN;
  if (self->extras.temperature) ingot_kkr_row_set(row, INGOT_KKR_COLUMN_TEMPERATURE, kelvin);
  ingot_study study;
  ingot_error why;
  if (ingot_kkr_request_study(&self->request, row->batch, lattice, &study, &why) != INGOT_OK)
    return ingot_rows_fail(row->rows, row->index, why.message, error);

  INGOT_SCOPED(ingot_study_outcome_free) ingot_study_outcome outcome = {0};
  INGOT_TRY(ingot_kkr_request_run(&self->request, lattice, &study, journal, &outcome, error));
  INGOT_TRY(ingot_kkr_attach_curve(&outcome, row->rows, row->index, error));
  INGOT_TRY(ingot_kkr_row_note(row, error, "%s", outcome.note));
  if (*outcome.failure) return ingot_rows_fail(row->rows, row->index, outcome.failure, error);

  INGOT_TRY(ingot_kkr_row_fill(row, &outcome, error));
  if (ingot_kkr_request_relaxes(&self->request, lattice))
    ingot_kkr_row_set(row, INGOT_KKR_COLUMN_AXIAL_RATIO,
                      ingot_study_axial_ratio(&outcome.alloy.cell));
  INGOT_TRY(ingot_kkr_attach_species(&outcome, row->rows, row->index, error));
  if (self->references) INGOT_TRY(fill_formation(self, &outcome, lattice, row, error));
  const ingot_kkr_subject subject = {.extras = &self->extras,
                                     .lattice = lattice,
                                     .study = &study,
                                     .ground = &outcome,
                                     .journal = journal,
                                     .has_rivals = self->request.lattice_count > 1,
                                     .kelvin = kelvin};
  INGOT_TRY(ingot_kkr_properties_fill(&subject, row, error));
  return self->extras.dos ? add_dos(&outcome, work, row, error) : INGOT_OK;
}

/* Fills `column` from the energies in `source`, which may be the same. Where one lattice has no
 * energy the lowest is unknown, and the column stays empty. */
static void compare_lattices(const kkr *self, ingot_kkr_column source, ingot_kkr_column column,
                             ingot_rows *rows) {
  const double *energies = ingot_table_numbers(&rows->table, self->places[source]);
  double *above = ingot_table_numbers(&rows->table, self->places[column]);
  double lowest = INFINITY;
  for (int i = 0; i < self->request.lattice_count; i++)
    if (isnan(energies[i]) || energies[i] < lowest) lowest = energies[i];
  for (int i = 0; i < self->request.lattice_count; i++)
    above[i] = (energies[i] - lowest) * INGOT_RYDBERG_MEV;
}

/* Warns on the row of the static ground state if another lattice is clearly lower when warm. */
static ingot_status note_change_of_lattice(const kkr *self, ingot_kkr_row *rows,
                                           ingot_error *error) {
  for (int i = 0; i < self->request.lattice_count; i++)
    if (*ingot_kkr_row_cell(&rows[i], INGOT_KKR_COLUMN_ABOVE_LOWEST, 0) == 0 &&
        *ingot_kkr_row_cell(&rows[i], INGOT_KKR_COLUMN_ROOM_ABOVE_LOWEST, 0) >
            INGOT_STUDY_LATTICE_ERROR_MEV)
      return ingot_kkr_row_note(&rows[i], error, "not the lowest lattice at room temperature");
  return INGOT_OK;
}

/* The free energy decides wherever the run has one. */
static void rank_lattices(const kkr *self, const ingot_kkr_row *rows) {
  const ingot_study *study = &self->request.study;
  const bool warm = study->alloy.a == 0 && ingot_kkr_can_heat(&study->settings);
  const ingot_kkr_column source = !warm                      ? INGOT_KKR_COLUMN_ABOVE_LOWEST
                                  : self->extras.temperature ? INGOT_KKR_COLUMN_THERMAL_ABOVE_LOWEST
                                                             : INGOT_KKR_COLUMN_ROOM_ABOVE_LOWEST;
  const int count = self->request.lattice_count;
  double energies[INGOT_KKR_LATTICES];
  for (int i = 0; i < count; i++) {
    const double handicap = warm ? ingot_study_handicap_mev(self->request.lattices[i]) : 0;
    energies[i] = *ingot_kkr_row_cell(&rows[i], source, 0) + handicap;
  }
  for (int i = 0; i < count && !isnan(energies[i]); i++) {
    int rank = 1;
    for (int other = 0; other < count; other++) rank += energies[other] < energies[i];
    ingot_kkr_row_set(&rows[i], INGOT_KKR_COLUMN_RANK, rank);
  }
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  const kkr *self = state;
  INGOT_SCOPED(ingot_study_journal_free) ingot_study_journal journal = ingot_kkr_journal_for(work);
  ingot_kkr_row filled[INGOT_KKR_LATTICES];
  for (int i = 0; i < self->request.lattice_count; i++) {
    filled[i] = (ingot_kkr_row){.rows = rows, .places = self->places, .batch = batch};
    INGOT_TRY(ingot_rows_add(rows, 0, &filled[i].index, error));
    INGOT_TRY(evaluate_lattice(self, work, self->request.lattices[i], &journal, &filled[i], error));
  }
  const ingot_kkr_column room = INGOT_KKR_COLUMN_ROOM_ABOVE_LOWEST;
  const ingot_kkr_column thermal = INGOT_KKR_COLUMN_THERMAL_ABOVE_LOWEST;
  compare_lattices(self, INGOT_KKR_COLUMN_ENERGY, INGOT_KKR_COLUMN_ABOVE_LOWEST, rows);
  compare_lattices(self, room, room, rows);
  if (self->extras.temperature) compare_lattices(self, thermal, thermal, rows);
  rank_lattices(self, filled);
  return note_change_of_lattice(self, filled, error);
}

static ingot_status prepare(void *state, const ingot_work *work, size_t index,
                            ingot_buffer *outcome, ingot_error *error) {
  return ingot_kkr_references_prepare(((kkr *)state)->references, work, index, outcome, error);
}

static ingot_status accept(void *state, size_t index, const ingot_buffer *outcome,
                           ingot_notes *notes, ingot_error *error) {
  return ingot_kkr_references_accept(((kkr *)state)->references, index, outcome, notes, error);
}

static ingot_kkr_extras extras_of(const ingot_options *options) {
  return (ingot_kkr_extras){.axial = ingot_options_has(options, "relax-c-over-a"),
                            .formation = ingot_options_has(options, "formation"),
                            .dos = ingot_options_has(options, "dos"),
                            .temperature = ingot_options_has(options, "temperature"),
                            .elastic = ingot_options_has(options, "elastic"),
                            .faults = ingot_options_has(options, "faults"),
                            .curie = ingot_options_has(options, "curie"),
                            .misfit = ingot_options_has(options, "misfit")};
}

static ingot_status check_extras(const ingot_kkr_request *request, const ingot_kkr_extras *extras,
                                 ingot_error *error) {
  const ingot_study *study = &request->study;
  const bool fcc = ingot_kkr_request_has_lattice(request, INGOT_CRYSTAL_FCC);
  INGOT_REQUIRE(!extras->faults || fcc, INGOT_BAD_INPUT, "--faults needs the fcc lattice");
  INGOT_REQUIRE(!extras->elastic || fcc ||
                    ingot_kkr_request_has_lattice(request, INGOT_CRYSTAL_BCC),
                INGOT_BAD_INPUT, "--elastic needs a cubic lattice, fcc or bcc");
  INGOT_REQUIRE(!(extras->faults || extras->misfit) || !request->sublattice_count, INGOT_BAD_INPUT,
                "--faults and --misfit are for random alloys, not for --sublattices");
  INGOT_REQUIRE(!extras->curie || study->spin == INGOT_STUDY_SPIN_AUTO ||
                    study->spin == INGOT_STUDY_SPIN_FM,
                INGOT_BAD_INPUT, "--curie needs ordered moments: --spin auto or fm");
  INGOT_REQUIRE(!(extras->elastic || extras->axial) ||
                    study->settings.spheres == INGOT_KKR_SPHERES_AUTO,
                INGOT_BAD_INPUT,
                "--spheres equal cannot give the energy of a change of shape, which --elastic and "
                "--relax-c-over-a need");
  INGOT_REQUIRE(
      !(extras->faults || extras->temperature) || ingot_kkr_can_heat(&study->settings),
      INGOT_BAD_INPUT,
      "--faults and --temperature are not calibrated for --spheres equal or --relativity off");
  if (!extras->axial) return INGOT_OK;
  INGOT_REQUIRE(study->alloy.a == 0 && !study->scan_count, INGOT_BAD_INPUT,
                "--relax-c-over-a finds the lattice constant too; leave out --a and --scan");
  INGOT_REQUIRE(ingot_kkr_request_has_lattice(request, INGOT_CRYSTAL_HCP) ||
                    (fcc && request->sublattice_count == 2),
                INGOT_BAD_INPUT, "--relax-c-over-a needs hcp, or fcc with two sublattices");
  return INGOT_OK;
}

/* The extras are counted in equilibria of one lattice. */
static void estimate_cost(const kkr *self, const ingot_space *space, ingot_evaluator *evaluator) {
  const ingot_kkr_extras *extras = &self->extras;
  const int species = (int)fmin(space->element_count, INGOT_KKR_MAX_SPECIES);
  const double equilibria = 1 + 2 * extras->elastic + 2 * extras->faults + 0.5 * extras->curie +
                            extras->misfit + extras->temperature + extras->axial;
  const double seconds =
      equilibria * self->request.lattice_count * ingot_kkr_request_seconds(&self->request, species);
  /* Never so little that points share a work item, which would cost them their checkpoints. */
  evaluator->seconds_per_point = fmax(seconds, 0.25);
  const double refinement = extras->elastic || extras->faults || extras->curie ? 4 : 1;
  evaluator->megabytes = 80 + 60 * refinement * pow(self->request.study.settings.mesh / 24., 3);
  evaluator->rows_per_call = self->request.lattice_count;
  evaluator->prerequisite_seconds = 4 * (double)evaluator->prerequisite_count;
  evaluator->most_ranks = MOST_RANKS;
}

static ingot_status describe(const kkr *self, ingot_evaluator *evaluator, ingot_error *error) {
  const ingot_study *study = &self->request.study;
  if (study->alloy.a > 0 && self->request.lattice_count > 1)
    INGOT_TRY(ingot_buffer_print(
        &evaluator->remarks, error,
        "one --a gives each lattice another volume; choose one with --lattice\n"));
  INGOT_TRY(ingot_notes_set(&evaluator->notes, "energy_functional", error, "%s",
                            study->settings.spheres == INGOT_KKR_SPHERES_AUTO
                                ? "full charge density"
                                : "atomic spheres"));
  const ingot_kkr_column shown = self->references     ? INGOT_KKR_COLUMN_FORMATION
                                 : study->alloy.a > 0 ? INGOT_KKR_COLUMN_ENERGY
                                                      : INGOT_KKR_COLUMN_A;
  return ingot_notes_set(&evaluator->notes, "main_column", error, "%s",
                         ingot_kkr_columns[shown].name);
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  (void)comm;
  kkr *self;
  INGOT_ALLOCATE(&evaluator->arena, self, 1);
  INGOT_TRY(ingot_kkr_request_read(options, &self->request, error));
  self->extras = extras_of(options);
  self->request.relaxes_ratio = self->extras.axial;
  INGOT_TRY(check_extras(&self->request, &self->extras, error));
  if (self->extras.temperature)
    self->temperature = ingot_evaluator_condition(evaluator, "temperature");
  evaluator->state = self;
  evaluator->evaluate = evaluate;
  evaluator->prepare = prepare;
  evaluator->accept = accept;
  if (self->extras.formation)
    INGOT_TRY(ingot_kkr_references_plan(&self->request, space, &evaluator->arena, &self->references,
                                        &evaluator->prerequisite_count, error));
  self->request.study.keep_state = true;
  estimate_cost(self, space, evaluator);
  INGOT_TRY(ingot_kkr_columns_add(&self->extras, space, evaluator, self->places, error));
  return describe(self, evaluator, error);
}

static ingot_status imply_alloy(const ingot_options *options, ingot_composition *alloy,
                                ingot_error *error) {
  ingot_kkr_request request;
  INGOT_TRY(ingot_kkr_request_read(options, &request, error));
  return request.sublattice_count ? ingot_kkr_request_mean(&request, alloy, error) : INGOT_OK;
}

const ingot_method ingot_kkr_method = {
    .name = "kkr",
    .summary = "Compute all-electron energies of disordered alloys by KKR-CPA",
    .example =
        "--path CrFeNi,Ti --to 20 --step 5 --lattice fcc,bcc --formation -o ti.h5 --plot ti.png",
    .options = kkr_options,
    .columns = ingot_kkr_columns,
    .create = create,
    .imply_alloy = imply_alloy,
    .uses_petsc = true,
    .draw = ingot_kkr_draw};
