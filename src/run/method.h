/* How a method describes itself, once. Its command, help, campaign keys, attributes and the check
 * for --resume follow from this (docs/reference/architecture.md). */
#pragma once

#include "run/evaluator.h"
#include "run/inputs.h"
#include "space/space.h"

struct ingot_figure;
struct ingot_trainer;
struct ingot_explanation;

struct ingot_method {
  const char *name, *summary;
  const char *example; /* what follows `ingot NAME` */

  /* Each becomes the attribute option_NAME, except for files: note their checksums in `create`. */
  const ingot_option *options;

  /* All that it can give, ended by a zeroed one. A search looks for a column here. */
  const ingot_column *columns;
  const char *main_column; /* what figures show, unless `create` notes another */

  /* Collective. Sets up `evaluator` for the space's elements. The options are resolved
   * (base/options.h), and live as long as the evaluator. That arrives with batch_size,
   * variant_count and most_ranks at 1, and is freed by the caller also when this fails. */
  ingot_status (*create)(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                         ingot_evaluator *evaluator, ingot_error *error);

  /* May be NULL. For a run that names no compositions: fills the zeroed `alloy` if the method's own
   * options describe one. */
  ingot_status (*imply_alloy)(const ingot_options *options, ingot_composition *alloy,
                              ingot_error *error);

  bool uses_petsc; /* so its command takes PETSc's options */

  /* Its columns follow from the composition at little cost, and can be named wherever a column can
   *.. It gives one row for each alloy. */
  bool is_derived;

  /* Each may be NULL. `draw` adds panels to a figure of the method's result, or none for the
   * generic figure. */
  ingot_status (*draw)(struct ingot_figure *figure, ingot_error *error);
  const struct ingot_trainer *trainer;
  const struct ingot_explanation *explanation;
};

/* The option of a method that works at a temperature; `usual` is a text, or NULL. */
// clang-format off
#define INGOT_TEMPERATURE_OPTION(help, usual, hottest, most_values)                                \
  {"temperature", "T,T|T:T:STEP", help, .type = INGOT_OPTION_NUMBERS, .fallback = (usual),         \
   .unit = "K", .lowest = 1, .highest = (hottest), .most = (most_values), .per_row = true}

/* Entries for a table of columns. */
#define INGOT_TEMPERATURE_COLUMN                                                                   \
  {"temperature_k", INGOT_NUMBER, "K", "Temperature", INGOT_ROLE_CONDITION, .of = "temperature"}
#define INGOT_DOMAIN_COLUMN                                                                        \
  {"in_domain", INGOT_NUMBER, "1", "Within the model's domain", INGOT_ROLE_DOMAIN}
#define INGOT_INTERVAL_COLUMNS(name, unit, label)                                                  \
  {name, INGOT_NUMBER, unit, label},                                                               \
  {name "_low", INGOT_NUMBER, unit, label ", low end", INGOT_ROLE_LOW, .of = (name)},              \
  {name "_high", INGOT_NUMBER, unit, label ", high end", INGOT_ROLE_HIGH, .of = (name)}
// clang-format on

/* The entry of the method's columns that covers `name`, in any letter case, or NULL. */
const ingot_column *ingot_method_column(const ingot_method *method, const char *name);

/* Collective. Free the evaluator also when this fails. */
ingot_status ingot_evaluator_create(MPI_Comm comm, const ingot_method *method,
                                    const ingot_options *options, const ingot_space *space,
                                    ingot_evaluator *evaluator, ingot_error *error);

/* The rest is for `create`. */

/* Appends `count` described columns to the layout. In a name and its label, El stands for each
 * element of the space, and a second El for each later one. */
ingot_status ingot_evaluator_add_columns(ingot_evaluator *evaluator, const ingot_space *space,
                                         const ingot_column *columns, size_t count,
                                         ingot_error *error);

/* Copies into a result's notes those of a model that say which one it is. */
ingot_status ingot_evaluator_note_model(const ingot_notes *model, ingot_notes *notes,
                                        ingot_error *error);
