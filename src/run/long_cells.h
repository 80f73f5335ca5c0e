/* The few cells that are too long for their column. Their whole text is stored apart, so that they
 * do not widen every row (docs/reference/formats.md). */
#pragma once

#include "run/survey.h"

/* Fills `cell` with the start of `text` and dots, and notes the whole in `kept`. */
ingot_status ingot_long_cell_cut(ingot_buffer *kept, size_t column, uint64_t row, const char *text,
                                 size_t width, char *cell, ingot_error *error);

/* Collective. Rank 0 writes what all ranks have kept into the result `group`. */
ingot_status ingot_long_cells_write(MPI_Comm comm, ingot_buffer *kept, const ingot_table *layout,
                                    hid_t group, ingot_error *error);
