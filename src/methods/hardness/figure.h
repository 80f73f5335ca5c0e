/* The picture of a result of `ingot hardness` (docs/guide/plots.md). */
#pragma once

#include "present/figures/figures.h"

ingot_figure_drawer ingot_hardness_draw;
