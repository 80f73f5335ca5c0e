/* The picture of a result of `ingot indent` (docs/guide/plots.md). */
#pragma once

#include "present/figures/figures.h"

ingot_figure_drawer ingot_indent_draw;
