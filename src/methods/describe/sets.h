/* The descriptor sets of `ingot describe`. Each sets up the evaluator for a space's elements. */
#pragma once

#include "run/method.h"

typedef ingot_status ingot_describe_set(const ingot_options *options, const ingot_space *space,
                                        ingot_evaluator *evaluator, ingot_error *error);

ingot_describe_set ingot_describe_hardness;
ingot_describe_set ingot_describe_phases;
ingot_describe_set ingot_describe_indent;

/* The columns of the default set and recipe, ended by a zeroed one. */
extern ingot_column ingot_describe_columns[];
