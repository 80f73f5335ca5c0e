/* The picture of a search (docs/guide/plots.md). */
#pragma once

#include "present/figures/figures.h"

ingot_figure_drawer ingot_design_draw;
