#include "methods/describe/sets.h"

static ingot_describe_set *const sets[] = {ingot_describe_hardness, ingot_describe_phases,
                                           ingot_describe_indent};

static const ingot_option describe_options[] = {
    {"set", "hardness|phases|indent",
     "the model whose descriptors are given; the reference lists the columns of the first",
     .type = INGOT_OPTION_CHOICE, .fallback = "hardness"},
    {"recipe", "default|paper", "paper: as Beniwal et al. define them, with their slips",
     .type = INGOT_OPTION_CHOICE, .fallback = "default"},
    {0}};

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  (void)comm;
  evaluator->seconds_per_point = 1e-6;
  evaluator->batch_size = 512;
  INGOT_TRY(ingot_notes_set(&evaluator->notes, "descriptor_set", error, "%s",
                            ingot_options_canonical(options, "set")));
  return sets[ingot_options_whole(options, "set")](options, space, evaluator, error);
}

const ingot_method ingot_describe_method = {.name = "describe",
                                            .summary =
                                                "Compute the descriptors that the models read",
                                            .example = "Al0.5CoCrFeNi MoNbTaW",
                                            .options = describe_options,
                                            .columns = ingot_describe_columns,
                                            .create = create};
