/* Which pairs of elements a database describes (docs/theory/calphad.md). */
#pragma once

#include "physics/calphad/selection.h"

/* A pair matters to an alloy if the product of its atomic fractions reaches this: an interaction of
 * 50 kJ/mol that is left out then moves the Gibbs energy by 50 J/mol. */
#define INGOT_CALPHAD_PAIR_MATTERS 1e-3

/* Makes assessed[element][element]. A pair is assessed if it has an energy parameter of its own in
 * a solid and, where the database has a melt, in that. */
ingot_status ingot_calphad_assessed_pairs(const ingot_calphad_selection *selection,
                                          ingot_arena *arena, bool **assessed, ingot_error *error);
