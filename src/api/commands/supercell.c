/* ingot supercell ALLOY -o POSCAR */
#include "api/command.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/stop.h"
#include "chem/elements.h"
#include "chem/formula.h"
#include "io/file.h"
#include "workflows/supercell/structure.h"

#include <math.h>
#include <string.h>

enum { FILE_NAME, SHELL, DISTANCE, PAIR, WANTED, REACHED };

/* A Warren-Cowley parameter that is off by more earns a remark. */
static const double notable_mismatch = .05;

static const ingot_option cell_options[] = {
    INGOT_SUPERCELL_OPTIONS, {"units", "molar|at|wt", "what the numbers in the name mean"}, {0}};

static const ingot_option output_options[] = {
    {"output", "FILE", "POSCAR, or a .vasp, .xyz, .lmp or .cif file, in place of ALLOY.vasp", 'o'},
    {"force", NULL, "replace existing files"},
    {"csv", NULL, "print the table as CSV"},
    {0}};

static const ingot_column columns[] = {
    {"file", INGOT_TEXT, NULL, "File"},
    {"shell", INGOT_NUMBER, "1", "Shell"},
    {"distance_angstrom", INGOT_NUMBER, "angstrom", "Distance"},
    {"pair", INGOT_TEXT, NULL, "Pair"},
    {"alpha_wanted", INGOT_NUMBER, "1", "Warren-Cowley parameter wanted"},
    {"alpha_reached", INGOT_NUMBER, "1", "Warren-Cowley parameter reached"}};

typedef struct {
  const ingot_api_call *call;
  ingot_outcome *outcome;
  ingot_arena arena;
  ingot_options *options; /* resolved */
  ingot_notes notes;
  ingot_supercell_request request;
  ingot_supercell_format format;
  const char **paths; /* [cell] */
  bool force;
  ingot_progress progress;
  int written;
} job;

static void end_job(job *self) {
  ingot_options_destroy(&self->options);
  ingot_notes_free(&self->notes);
  ingot_arena_free(&self->arena);
}

static ingot_status watch(void *context, ingot_error *error) {
  job *self = context;
  ingot_progress_update(&self->progress, self->written);
  return ingot_agree(self->call->comm, ingot_stop_check(self->call->monitor, error), error);
}

/* Several cells are numbered before the ending: POSCAR-1, or cell-1.xyz. */
static ingot_status name_files(job *self, const ingot_composition *alloy, ingot_error *error) {
  const char *path = ingot_options_text(self->call->options, "output");
  if (!path) {
    INGOT_BUFFER(name);
    for (int e = 0; e < alloy->element_count; e++)
      INGOT_TRY(ingot_buffer_print(&name, error, "%s", ingot_element_symbol(alloy->elements[e])));
    INGOT_TRY(ingot_arena_print(&self->arena, &path, error, "%s.vasp", name.data));
  }
  INGOT_TRY_AT(ingot_supercell_format_of(path, &self->format, error), "-o");
  const int stem = (int)(ingot_path_ending(path) - path);
  const int count = self->request.count;
  const int digits = 1 + (int)log10(count);
  INGOT_ALLOCATE(&self->arena, self->paths, count);
  self->paths[0] = path;
  for (int i = 0; i < count; i++) {
    if (count > 1)
      INGOT_TRY(ingot_arena_print(&self->arena, &self->paths[i], error, "%.*s-%0*d%s", stem, path,
                                  digits, i + 1, path + stem));
    if (ingot_rank(self->call->comm) == 0)
      INGOT_TRY(ingot_file_check_output(self->paths[i], self->force, error));
  }
  return INGOT_OK;
}

static ingot_status describe(const ingot_supercell_recipe *recipe, FILE *remarks,
                             ingot_error *error) {
  INGOT_BUFFER(formula);
  const ingot_order_supercell *cell = &recipe->cell;
  INGOT_TRY(ingot_supercell_formula(recipe, &formula, error));
  fprintf(remarks, "ingot: %s on %d sites of %s with a = %.4f angstrom\n", formula.data,
          cell->count, ingot_kkr_lattice_names[cell->lattice->kind], recipe->a);
  bool exact = true;
  for (int a = 0; a < recipe->species_count; a++)
    exact &=
        fabs(recipe->counts[a] - recipe->species[a].fraction * cell->count) < 1e-6 * cell->count;
  fprintf(remarks, "ingot: the composition is %s", exact ? "exact" : "rounded, in at.%:");
  for (int a = 0; !exact && a < recipe->species_count; a++)
    fprintf(remarks, "%s %s %.2f for %.2f", a ? "," : "",
            ingot_element_symbol(recipe->species[a].z), 100. * recipe->counts[a] / cell->count,
            100 * recipe->species[a].fraction);
  fputc('\n', remarks);
  if (recipe->kelvin < recipe->transition)
    fprintf(remarks,
            "ingot: %g K is below the transition at %.0f K, so the order is of long range\n",
            recipe->kelvin, recipe->transition);
  return INGOT_OK;
}

static ingot_status list_correlations(const ingot_supercell_structure *structure, const char *path,
                                      ingot_table *table, ingot_error *error) {
  const ingot_supercell_recipe *recipe = structure->recipe;
  for (int i = 1; i < recipe->cell.shell_count; i++)
    for (int a = 0; a < recipe->species_count; a++)
      for (int b = a + 1; b < recipe->species_count; b++) {
        const size_t row = table->row_count;
        char pair[16];
        snprintf(pair, sizeof pair, "%s-%s", ingot_element_symbol(recipe->species[a].z),
                 ingot_element_symbol(recipe->species[b].z));
        INGOT_TRY(ingot_table_add_rows(table, 1, error));
        INGOT_TRY(ingot_table_set_text(table, FILE_NAME, row, path, error));
        INGOT_TRY(ingot_table_set_text(table, PAIR, row, pair, error));
        ingot_table_numbers(table, SHELL)[row] = i;
        ingot_table_numbers(table, DISTANCE)[row] =
            recipe->a * recipe->cell.lattice->shells[i].length;
        ingot_table_numbers(table, WANTED)[row] =
            ingot_supercell_alpha(recipe, recipe->wanted, i, a, b);
        ingot_table_numbers(table, REACHED)[row] =
            ingot_supercell_alpha(recipe, structure->reached, i, a, b);
      }
  return INGOT_OK;
}

static ingot_status save(const job *self, const ingot_supercell_structure *structure,
                         ingot_error *error) {
  INGOT_BUFFER(text);
  INGOT_BUFFER(moments);
  const char *path = self->paths[self->written];
  FILE *remarks = self->outcome->remarks;
  INGOT_TRY(ingot_supercell_write(structure, self->format, &text, error));
  INGOT_TRY(ingot_file_write(path, text.data, text.size, self->force, error));
  if (!self->written) INGOT_TRY(ingot_supercell_write_moments(structure, &moments, error));
  if (moments.size) fprintf(remarks, "ingot: starting moments: %s\n", moments.data);
  const double mismatch = ingot_supercell_mismatch(structure);
  fprintf(remarks, "ingot: wrote %s; its first and second neighbours are within %.3f%s\n", path,
          mismatch, mismatch > notable_mismatch ? ", which more --atoms may better" : "");
  return list_correlations(structure, path, &self->outcome->table, error);
}

static ingot_status begin_job(job *self, ingot_composition *alloy, ingot_error *error) {
  const ingot_options *given = self->call->options;
  const char *name;
  ingot_units units = INGOT_UNITS_UNSTATED;
  INGOT_TRY(ingot_api_only_argument(given, "an alloy, such as CoCrNi", &name, error));
  INGOT_TRY(ingot_space_read_units(given, &units, error));
  INGOT_TRY(ingot_formula_read(name, units, alloy, error));
  INGOT_TRY(ingot_options_resolve(given, cell_options, &self->options, error));
  INGOT_REQUIRE(!ingot_options_has(given, "temperature") ||
                    !isnan(ingot_options_value(self->options, "temperature")),
                INGOT_BAD_INPUT, "--temperature: one alloy has no table to take a column from");
  INGOT_TRY(ingot_supercell_request_read(self->call->comm, &self->arena, self->options,
                                         &self->notes, &self->request, error));
  self->force = ingot_options_has(given, "force");
  for (size_t i = 0; i < INGOT_COUNT(columns); i++)
    INGOT_TRY(ingot_table_add_column(&self->outcome->table, columns[i], error));
  return ingot_agree(self->call->comm, name_files(self, alloy, error), error);
}

static ingot_status make_cells(job *self, const ingot_composition *alloy, ingot_error *error) {
  MPI_Comm comm = self->call->comm;
  const ingot_batch batch = ingot_composition_batch(alloy);
  const ingot_work work = {.comm = comm, .poller = {.call = watch, .context = self}};
  ingot_supercell_recipe recipe;
  INGOT_TRY(ingot_supercell_recipe_create(&self->arena, &self->request, &work, &batch,
                                          ingot_options_value(self->options, "temperature"),
                                          &recipe, error));
  INGOT_REQUIRE(!*recipe.failure, INGOT_FAILED, "%s", recipe.failure);
  INGOT_TRY(describe(&recipe, self->outcome->remarks, error));
  for (; self->written < self->request.count; self->written++) {
    INGOT_SCRATCH(scratch);
    ingot_supercell_structure structure;
    INGOT_TRY(ingot_supercell_structure_create(&scratch, &recipe,
                                               self->request.source.sampling.seed, self->written,
                                               &work.poller, &structure, error));
    INGOT_TRY(INGOT_ON_MASTER(comm, save(self, &structure, error)));
  }
  return INGOT_OK;
}

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  INGOT_SCOPED(end_job) job self = {.call = call, .outcome = outcome};
  ingot_composition alloy;
  INGOT_TRY(begin_job(&self, &alloy, error));
  self.progress = ingot_progress_begin(ingot_rank(call->comm) ? NULL : call->monitor->log,
                                       "supercell", "cells", 0, self.request.count);
  const ingot_status status = make_cells(&self, &alloy, error);
  ingot_progress_end(&self.progress, self.written);
  return status;
}

const ingot_api_command ingot_api_supercell_command = {
    .name = "supercell",
    .summary = "Write a random or partly ordered supercell for VASP, LAMMPS or ASE",
    .usage = "ALLOY [OPTION...]",
    .example = "CoCrNi --lattice fcc --atoms 108 --temperature 900 -o POSCAR",
    .groups = {{"The cell:", cell_options}, {"Output:", output_options}},
    .stoppable = true,
    .run = run};
