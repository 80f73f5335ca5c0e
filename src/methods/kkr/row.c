#include "methods/kkr/row.h"

#include "chem/elements.h"
#include "methods/kkr/arrays.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const ingot_column ingot_kkr_columns[] = {
    {"lattice", INGOT_TEXT, NULL, "Lattice", INGOT_ROLE_VARIANT},
    {"spin", INGOT_TEXT, NULL, "Magnetic state"},
    {"a_angstrom", INGOT_NUMBER, "angstrom", "Static lattice constant"},
    {"c_over_a", INGOT_NUMBER, "1", "Axial ratio"},
    {"volume_a3", INGOT_NUMBER, "angstrom^3", "Volume of an atom"},
    {"bulk_gpa", INGOT_NUMBER, "GPa", "Bulk modulus"},
    {"energy_ry", INGOT_PRECISE, "Ry", "Total energy"},
    {"above_lowest_mev", INGOT_NUMBER, "meV", "Static energy above the lowest lattice"},
    {"moment_ub", INGOT_NUMBER, "mu_B", "Magnetic moment"},
    {"density_g_cm3", INGOT_NUMBER, "g/cm3", "Density of the static lattice"},
    {"a_room_angstrom", INGOT_NUMBER, "angstrom", "Lattice constant at room temperature"},
    {"density_room_g_cm3", INGOT_NUMBER, "g/cm3", "Density at room temperature"},
    {"above_lowest_room_mev", INGOT_NUMBER, "meV",
     "Free energy above the lowest lattice at room temperature"},
    {"lattice_rank", INGOT_NUMBER, "1", "Rank of the lattice, from 1 for the expected one",
     INGOT_ROLE_RANK},
    {"dos_fermi_ev", INGOT_NUMBER, "1/eV", "Density of states at the Fermi level",
     INGOT_ROLE_DETAIL},
    {"iterations", INGOT_NUMBER, "1", "Iterations", INGOT_ROLE_DETAIL},
    {"eform_mev", INGOT_NUMBER, "meV", "Formation energy"},
    {"emix_mev", INGOT_NUMBER, "meV", "Mixing energy"},
    {"erelax_mev", INGOT_NUMBER, "meV", "Relaxation energy", INGOT_ROLE_DETAIL},
    {"references", INGOT_TEXT, NULL, "Reference states", INGOT_ROLE_DETAIL},
    INGOT_TEMPERATURE_COLUMN,
    {"spin_thermal", INGOT_TEXT, NULL, "Magnetic state at that temperature"},
    {"a_thermal_angstrom", INGOT_NUMBER, "angstrom", "Lattice constant at that temperature"},
    {"above_lowest_thermal_mev", INGOT_NUMBER, "meV",
     "Free energy above the lowest lattice at that temperature"},
    {"c11_gpa", INGOT_NUMBER, "GPa", "Elastic constant c11"},
    {"c12_gpa", INGOT_NUMBER, "GPa", "Elastic constant c12"},
    {"c44_gpa", INGOT_NUMBER, "GPa", "Elastic constant c44"},
    {"stability", INGOT_TEXT, NULL, "Mechanical stability"},
    {"shear_gpa", INGOT_NUMBER, "GPa", "Shear modulus"},
    {"young_gpa", INGOT_NUMBER, "GPa", "Young's modulus"},
    {"poisson", INGOT_NUMBER, "1", "Poisson's ratio"},
    {"bulk_over_shear", INGOT_NUMBER, "1", "Pugh's ratio B/G"},
    {"cauchy_gpa", INGOT_NUMBER, "GPa", "Cauchy pressure"},
    {"sfe_mj_m2", INGOT_NUMBER, "mJ/m^2", "Stacking-fault energy"},
    {"curie_k", INGOT_NUMBER, "K", "Curie point"},
    {"misfit_El_a3", INGOT_NUMBER, "angstrom^3", "Misfit volume of El"},
    {"moment_El", INGOT_NUMBER, "mu_B", "Moment of El", INGOT_ROLE_DETAIL},
    {"charge_El", INGOT_NUMBER, "e", "Charge of El", INGOT_ROLE_DETAIL},
    {"note", INGOT_TEXT, NULL, "Note", INGOT_ROLE_NOTE},
    {0}};

static bool is_wanted(const ingot_kkr_extras *extras, ingot_kkr_column column) {
  if (column >= INGOT_KKR_COLUMN_FORMATION && column <= INGOT_KKR_COLUMN_REFERENCES)
    return extras->formation;
  if (column >= INGOT_KKR_COLUMN_TEMPERATURE && column <= INGOT_KKR_COLUMN_THERMAL_ABOVE_LOWEST)
    return extras->temperature;
  if (column >= INGOT_KKR_COLUMN_C11 && column <= INGOT_KKR_COLUMN_CAUCHY) return extras->elastic;
  if (column == INGOT_KKR_COLUMN_AXIAL_RATIO) return extras->axial;
  if (column == INGOT_KKR_COLUMN_FAULT) return extras->faults;
  if (column == INGOT_KKR_COLUMN_CURIE) return extras->curie;
  return column != INGOT_KKR_COLUMN_MISFITS || extras->misfit;
}

ingot_status ingot_kkr_columns_add(const ingot_kkr_extras *extras, const ingot_space *space,
                                   ingot_evaluator *evaluator,
                                   size_t places[INGOT_KKR_COLUMN_COUNT], ingot_error *error) {
  for (ingot_kkr_column column = 0; column < INGOT_KKR_COLUMN_COUNT; column++) {
    places[column] = evaluator->layout.column_count;
    if (is_wanted(extras, column))
      INGOT_TRY(
          ingot_evaluator_add_columns(evaluator, space, &ingot_kkr_columns[column], 1, error));
  }
  return INGOT_OK;
}

double *ingot_kkr_row_cell(const ingot_kkr_row *row, ingot_kkr_column column, int element) {
  return ingot_table_numbers(&row->rows->table, row->places[column] + element) + row->index;
}

ingot_status ingot_kkr_row_set_text(const ingot_kkr_row *row, ingot_kkr_column column,
                                    const char *text, ingot_error *error) {
  return ingot_table_set_text(&row->rows->table, row->places[column], row->index, text, error);
}

ingot_status ingot_kkr_row_note(ingot_kkr_row *row, ingot_error *error, const char *format, ...) {
  char clause[sizeof row->note / 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(clause, sizeof clause, format, arguments);
  va_end(arguments);
  const size_t used = strlen(row->note);
  if (*clause)
    snprintf(row->note + used, sizeof row->note - used, "%s%s", used ? "; " : "", clause);
  return ingot_kkr_row_set_text(row, INGOT_KKR_COLUMN_NOTE, row->note, error);
}

ingot_status ingot_kkr_row_fail(const ingot_kkr_row *row, const char *what, const char *why,
                                ingot_error *error) {
  if (*ingot_rows_failure(row->rows, row->index)) return INGOT_OK;
  ingot_error reason;
  ingot_error_set(&reason, "%s: %s", what, why);
  return ingot_rows_fail(row->rows, row->index, reason.message, error);
}

double ingot_kkr_alloy_density(const ingot_kkr_alloy *alloy) {
  double site_mass = 0;
  for (int z = 1; z < INGOT_ELEMENT_COUNT; z++)
    site_mass +=
        ingot_study_kkr_alloy_fraction(alloy, z) * ingot_element_property(z, INGOT_ATOMIC_WEIGHT);
  return INGOT_DALTON_ANGSTROM3_G_CM3 * site_mass /
         ingot_crystal_cell_site_volume(&alloy->cell, alloy->a * INGOT_BOHR_ANGSTROM);
}

/* Means over the sublattices. */
static void fill_element(const ingot_kkr_row *row, const ingot_study_outcome *outcome,
                         int element) {
  const ingot_kkr_alloy *alloy = &outcome->alloy;
  const int z = row->batch->elements[element];
  const double fraction = ingot_study_kkr_alloy_fraction(alloy, z);
  if (fraction == 0) return;
  double moment = 0;
  double charge = 0;
  for (int s = 0; s < INGOT_CRYSTAL_MAX_SITES; s++)
    for (int i = 0; i < alloy->sublattices[s].count; i++) {
      const ingot_kkr_species *species = &alloy->sublattices[s].species[i];
      if (species->z != z) continue;
      const double weight =
          ingot_crystal_cell_share(&alloy->cell, s) * species->concentration / fraction;
      const double own = outcome->result.species[s][i].moment;
      moment += weight * (outcome->order == INGOT_STUDY_ORDER_ANTIFERRO ? fabs(own) : own);
      charge += weight * outcome->result.species[s][i].charge;
    }
  *ingot_kkr_row_cell(row, INGOT_KKR_COLUMN_MOMENTS, element) =
      outcome->order == INGOT_STUDY_ORDER_NONE ? 0 : ingot_kkr_spin_sign(outcome) * moment;
  *ingot_kkr_row_cell(row, INGOT_KKR_COLUMN_CHARGES, element) = charge;
}

ingot_status ingot_kkr_row_fill(const ingot_kkr_row *row, const ingot_study_outcome *outcome,
                                ingot_error *error) {
  const ingot_kkr_result *result = &outcome->result;
  const double atoms = 1 - ingot_study_kkr_alloy_fraction(&outcome->alloy, INGOT_VACANCY);
  const double a = outcome->alloy.a * INGOT_BOHR_ANGSTROM;
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_A, a);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_VOLUME,
                    ingot_crystal_cell_site_volume(&outcome->alloy.cell, a) / atoms);
  if (outcome->fitted && !outcome->kinked)
    ingot_kkr_row_set(row, INGOT_KKR_COLUMN_BULK, outcome->eos.bulk * INGOT_RYDBERG_BOHR3_GPA);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_ENERGY, result->energy / atoms);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_MOMENT,
                    outcome->order == INGOT_STUDY_ORDER_NONE ? 0 : fabs(result->moment) / atoms);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_DENSITY, ingot_kkr_alloy_density(&outcome->alloy));
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_FERMI_DOS,
                    (result->dos[0] + result->dos[1]) / atoms * 1000 / INGOT_RYDBERG_MEV);
  ingot_kkr_row_set(row, INGOT_KKR_COLUMN_ITERATIONS, outcome->iterations);
  for (int e = 0; e < row->batch->element_count; e++) fill_element(row, outcome, e);
  return ingot_kkr_row_set_text(row, INGOT_KKR_COLUMN_SPIN,
                                ingot_study_magnetic_order_name(outcome->order), error);
}
