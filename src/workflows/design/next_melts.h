/* Which candidates a laboratory should make next (docs/guide/laboratory.md). */
#pragma once

#include "learn/matrix.h"
#include "workflows/design/choice.h"

typedef struct {
  ingot_matrix alloys;     /* [candidate][element]: fractions */
  ingot_matrix costs;      /* [candidate][aim]: as predicted; lower is better */
  ingot_matrix deviations; /* likewise: their standard deviations */
  ingot_matrix made;       /* [alloy][element]: those that were measured */
  double distance;         /* that any two proposals keep in some element's fraction */
} ingot_design_candidates;

/* Picks up to `wanted`, in the order in which to make them. The choice's rows are candidates. */
ingot_status ingot_design_next_melts(const ingot_design_candidates *candidates, size_t wanted,
                                     ingot_arena *arena, ingot_design_choice *choice,
                                     ingot_error *error);

/* The same among the trials that meet the requirements; none if there are none. */
ingot_status ingot_design_propose(const ingot_design_question *question, const ingot_table *trials,
                                  ingot_design_choice_rule rule, ingot_arena *arena,
                                  ingot_design_choice *choice, ingot_error *error);
