#include "methods/methods.h"

#include "base/parallel.h"
#include "run/run.h"

#include <string.h>

/* The build defines INGOT_METHODS as METHOD(name) for each that src/CMakeLists.txt lists. */
#define METHOD(name) extern const ingot_method ingot_##name##_method;
INGOT_METHODS
#undef METHOD

#define METHOD(name) &ingot_##name##_method,
const ingot_method *const ingot_methods[] = {INGOT_METHODS NULL};
#undef METHOD

const ingot_method *ingot_method_find(const char *name) {
  const ingot_method *const *kind = ingot_methods;
  while (*kind && strcmp((*kind)->name, name) != 0) kind++;
  return *kind;
}

const ingot_method *ingot_method_derived(void) {
  const ingot_method *const *method = ingot_methods;
  while (*method && !(*method)->is_derived) method++;
  return *method;
}

static ingot_status read_settings(const ingot_method *kind, const ingot_options *options,
                                  ingot_arena *arena, ingot_run_settings *settings,
                                  ingot_error *error) {
  const char *spelt;
  INGOT_TRY(ingot_options_spell(options, arena, &spelt, error));
  INGOT_TRY(ingot_arena_print(arena, &settings->command, error, "ingot %s%s", kind->name, spelt));
  settings->name = kind->name;
  settings->options = options;
  settings->derived = ingot_method_derived();
  return ingot_run_read_options(options, settings, error);
}

static ingot_status imply_space(const ingot_method *kind, const ingot_options *options,
                                ingot_options **implied, ingot_error *error) {
  if (!kind->imply_alloy || ingot_options_has(options, INGOT_ARGUMENT)) return INGOT_OK;
  for (const ingot_option *option = ingot_space_options; option->name; option++)
    if (strcmp(option->name, "units") != 0 && ingot_options_has(options, option->name))
      return INGOT_OK;
  ingot_composition alloy = {0};
  INGOT_RESOLVE(resolved, options, kind->options);
  INGOT_TRY(kind->imply_alloy(resolved, &alloy, error));
  if (!alloy.element_count) return INGOT_OK;
  char name[INGOT_NAME_MAX_LENGTH + 1];
  ingot_formula_write(alloy.element_count, alloy.elements, alloy.fractions, name);
  INGOT_TRY(ingot_options_create(implied, error));
  return ingot_options_add(*implied, INGOT_ARGUMENT, name, error);
}

ingot_status ingot_evaluator_run(MPI_Comm comm, const ingot_method *kind,
                                 const ingot_options *options, const ingot_monitor *monitor,
                                 ingot_result **result, ingot_error *error) {
  *result = NULL;
  INGOT_SCRATCH(scratch);
  ingot_run_settings settings = {0};
  INGOT_TRY(ingot_agree(comm, read_settings(kind, options, &scratch, &settings, error), error));
  INGOT_SCOPED(ingot_space_destroy) ingot_space *space = NULL;
  INGOT_SCOPED(ingot_options_destroy) ingot_options *implied = NULL;
  INGOT_TRY(ingot_agree(comm, imply_space(kind, options, &implied, error), error));
  INGOT_TRY(ingot_space_create(comm, implied ? implied : options, &space, error));
  INGOT_SCOPED(ingot_evaluator_free) ingot_evaluator evaluator = {0};
  INGOT_TRY(ingot_evaluator_create(comm, kind, options, space, &evaluator, error));
  return ingot_run(comm, space, &evaluator, &settings, monitor, result, error);
}
