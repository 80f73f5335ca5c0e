/* What a run says about its database: the notes of the result, and the remarks for the log. */
#include "methods/calphad/setup.h"

#include "databases/catalogue.h"

static bool may_be_named(const ingot_calphad_setup *setup, int phase) {
  return ingot_calphad_selection_allows(&setup->selection, phase, setup->present) ||
         ingot_calphad_selection_replaces(&setup->selection, phase, setup->present);
}

static bool is_built_in(const ingot_calphad_setup *setup) {
  return setup->database != &setup->own;
}

ingot_status ingot_calphad_note_caveat(const ingot_calphad_setup *setup, const char *what,
                                       ingot_notes *notes, ingot_error *error) {
  if (is_built_in(setup))
    return ingot_notes_set(notes, "caveat", error, "%s according to the built-in database", what);
  return ingot_notes_set(notes, "caveat", error, "%s according to the database %s", what,
                         setup->name);
}

static ingot_status note_source(const ingot_calphad_setup *setup, ingot_notes *notes,
                                ingot_error *error) {
  INGOT_TRY(ingot_notes_set(notes, "database", error, "%s", setup->name));
  INGOT_TRY(ingot_notes_set(notes, "database_sha256", error, "%s", setup->sha256));
  INGOT_TRY(ingot_calphad_note_caveat(setup, "Equilibrium", notes, error));
  const ingot_catalogue_entry *known =
      is_built_in(setup) ? &ingot_catalogue_built_in : ingot_catalogue_find(setup->sha256);
  if (!known) return INGOT_OK;
  INGOT_TRY(
      ingot_notes_set(notes, "database_credit", error, "%s: %s", known->title, known->credit));
  return ingot_notes_set(notes, "database_licence", error, "%s", known->licence);
}

static ingot_status note_limits(const ingot_calphad_setup *setup, ingot_evaluator *evaluator,
                                ingot_error *error) {
  const ingot_catalogue_limits *stated = ingot_catalogue_find_limits(setup->sha256);
  if (!stated) return INGOT_OK;
  const char *unit = stated->by_mass ? "wt%" : "at.%";
  INGOT_TRY(
      ingot_notes_set(&evaluator->notes, "database_limits", error, "%s %s", stated->limits, unit));
  return ingot_buffer_print(&evaluator->remarks, error,
                            "Its authors tested %s for %s (%s); outside that, in_domain is 0\n",
                            setup->name, stated->limits, unit);
}

static ingot_status list_class(const ingot_calphad_setup *setup, const char *label,
                               ingot_calphad_structure wanted, ingot_buffer *text,
                               ingot_error *error) {
  const ingot_calphad_selection *selection = &setup->selection;
  bool begun = false;
  for (int i = 0; i < setup->database->phase_count; i++) {
    if (selection->classes[i] != wanted.class || selection->hcp[i] != wanted.hcp ||
        !may_be_named(setup, i))
      continue;
    if (!begun) INGOT_TRY(ingot_buffer_print(text, error, "%s%s:", text->size ? "; " : "", label));
    begun = true;
    INGOT_TRY(ingot_buffer_print(text, error, " %s%s", setup->database->phases[i].name,
                                 selection->guessed[i] ? " (a guess)" : ""));
  }
  return INGOT_OK;
}

static ingot_status show_classes(const ingot_calphad_setup *setup, ingot_evaluator *evaluator,
                                 ingot_error *error) {
  INGOT_BUFFER(classes);
  for (int named = 0; named < INGOT_CALPHAD_CLASS_COUNT; named++) {
    const ingot_calphad_structure structure = {.class = named};
    const ingot_calphad_structure hcp = {.class = named, .hcp = true};
    INGOT_TRY(list_class(setup, "hcp", hcp, &classes, error));
    INGOT_TRY(
        list_class(setup, ingot_calphad_phase_class_names[named], structure, &classes, error));
  }
  INGOT_BUFFER(chosen);
  bool guessed = false;
  for (int i = 0; i < setup->database->phase_count; i++) {
    if (!setup->selection.chosen[i] || !may_be_named(setup, i)) continue;
    guessed = guessed || setup->selection.guessed[i];
    INGOT_TRY(ingot_buffer_print(&chosen, error, "%s%s", chosen.size ? "," : "",
                                 setup->database->phases[i].name));
  }
  ingot_notes *notes = &evaluator->notes;
  INGOT_TRY(ingot_notes_set(notes, "selected_phases", error, "%s", ingot_buffer_text(&chosen)));
  INGOT_TRY(ingot_notes_set(notes, "phase_classes", error, "%s", ingot_buffer_text(&classes)));
  if (!classes.size || is_built_in(setup)) return INGOT_OK;
  return ingot_buffer_print(&evaluator->remarks, error, "Phases by class: %s%s\n", classes.data,
                            guessed ? "; --class overrides a guess" : "");
}

/* Of several listed alloys, only those that need a faulty statement fail. */
static ingot_status check_phases(const ingot_calphad_setup *setup, bool row_by_row,
                                 ingot_buffer *remarks, ingot_error *error) {
  const ingot_status status =
      ingot_calphad_selection_check(&setup->selection, setup->present, remarks, error);
  if (status != INGOT_BAD_INPUT || !row_by_row) return status;
  const ingot_error fault = *error;
  return ingot_buffer_print(remarks, error, "An alloy fails if it needs %s\n", fault.message);
}

ingot_status ingot_calphad_setup_describe(const ingot_calphad_setup *setup, bool row_by_row,
                                          ingot_evaluator *evaluator, ingot_error *error) {
  ingot_buffer *remarks = &evaluator->remarks;
  INGOT_TRY(note_source(setup, &evaluator->notes, error));
  INGOT_TRY(ingot_buffer_print(remarks, error, "%s", ingot_buffer_text(&setup->database->remarks)));
  INGOT_TRY(check_phases(setup, row_by_row, remarks, error));
  INGOT_TRY(note_limits(setup, evaluator, error));
  return show_classes(setup, evaluator, error);
}

static ingot_status warn_at(const ingot_calphad_setup *setup, double temperature,
                            ingot_buffer *remarks, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_tdb *database = setup->database;
  ingot_tdb_memo memo;
  INGOT_TRY(ingot_tdb_memo_create(database->values, database->value_count, &scratch, &memo, error));
  for (int i = 0; i < database->phase_count; i++) {
    if (!may_be_named(setup, i)) continue;
    const ingot_tdb_phase *phase = &database->phases[i];
    for (const ingot_tdb_parameter *p = phase->parameters;
         p < phase->parameters + phase->parameter_count; p++)
      if (ingot_calphad_parameter_applies(p, setup->present) && !database->values[p->value].fault)
        ingot_tdb_evaluate(&memo, p->value, temperature);
  }
  if (!memo.extrapolated) return INGOT_OK;
  return ingot_buffer_print(remarks, error,
                            "%g K is outside the temperature ranges of some of the database (line "
                            "%d, for one), which are extrapolated\n",
                            temperature, memo.extrapolated->line);
}

ingot_status ingot_calphad_setup_warn_of_extrapolation(const ingot_calphad_setup *setup,
                                                       double coldest, double hottest,
                                                       ingot_buffer *remarks, ingot_error *error) {
  INGOT_TRY(warn_at(setup, coldest, remarks, error));
  return hottest > coldest ? warn_at(setup, hottest, remarks, error) : INGOT_OK;
}
