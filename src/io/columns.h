/* A column's description as the attributes of its dataset (docs/reference/formats.md). */
#pragma once

#include "base/notes.h"
#include "base/table.h"

#include <stdbool.h>

ingot_status ingot_column_to_notes(const ingot_column *column, ingot_notes *notes,
                                   ingot_error *error);

/* The column borrows from its notes. One that was stored without a role, as in format version 1,
 * gets that which the methods of that version gave its name; `file_notes` are for this. */
ingot_status ingot_column_from_notes(const ingot_notes *notes, bool is_text,
                                     const ingot_notes *file_notes, ingot_column *column,
                                     ingot_error *error);
