/* The picture of a result of `ingot calphad` (docs/guide/plots.md). */
#pragma once

#include "present/figures/figures.h"

ingot_figure_drawer ingot_calphad_draw;

/* Regions of the same stable phases, on a path or a ternary. */
ingot_figure_drawer ingot_calphad_draw_fields;
