/* A space turns an index into a composition (docs/guide/spaces.md). */
#pragma once

#include "base/notes.h"
#include "base/options.h"
#include "base/table.h"
#include "space/source.h"

#include <mpi.h>
#include <stdint.h>

/* The first columns of a space's rows. `status` is empty for a point that has a composition, and
 * otherwise gives the line and the cause; its fractions are then NaN. */
enum { INGOT_SPACE_ALLOY, INGOT_SPACE_STATUS, INGOT_SPACE_FIRST_FRACTION };

#define INGOT_SPACE_MAX_POINTS UINT64_C(10000000000000)

enum { INGOT_SPACE_MAX_PARTS = 100000 };

typedef struct ingot_space ingot_space;

struct ingot_space {
  uint64_t size;
  uint64_t offset; /* of a --part in the whole, whose points `fill` counts */
  int element_count;
  int elements[INGOT_ELEMENT_COUNT];

  /* No rows. Its columns: alloy, status, x_El for each element, then what the space carries along:
   * a table's other columns, or share_1, share_2 (, share_3) for the components of a path or a
   * ternary, as fractions. Names are distinct. */
  ingot_table layout;

  /* `space` (list, table, path, ternary, grid or random) and whatever else fixes every point and
   * carried cell: two spaces with equal notes are equal. A path and a ternary have `component_1`
   * and so on, and `step` in at.%. */
  ingot_notes notes;

  /* What the user should be told about the reading, such as the unit taken; lines, or empty. */
  ingot_buffer remarks;

  /* Sets all rows of `rows`, which has the layout's columns, to the points from `first` on. A
   * space that filters leaves fewer rows. */
  ingot_status (*fill)(const ingot_space *space, uint64_t first, ingot_table *rows,
                       ingot_error *error);
  bool is_unnamed; /* `fill` leaves the names out, since they follow from the fractions */
  void (*release)(void *state);
  void *state;
};

extern const ingot_option ingot_space_options[];

/* What the option `units` says. */
ingot_status ingot_space_read_units(const ingot_options *options, ingot_units *units,
                                    ingot_error *error);

/* Collective. The space that `options` name; their arguments are alloy names. */
ingot_status ingot_space_create(MPI_Comm comm, const ingot_options *options, ingot_space **space,
                                ingot_error *error);

/* Collective. The space of `--table path`; `path` may be BOOK.xlsx:SHEET. */
ingot_status ingot_space_from_table(MPI_Comm comm, const char *path,
                                    const ingot_source_request *request, ingot_space **space,
                                    ingot_error *error);
void ingot_space_destroy(ingot_space **handle);

/* Replaces the rows of `rows` with `count` points from `first` on. A table with no columns gets the
 * layout's. */
ingot_status ingot_space_read(const ingot_space *space, uint64_t first, size_t count,
                              ingot_table *rows, ingot_error *error);

/* The same without the names of a space that `is_unnamed`, for a caller that keeps only some rows.
 */
ingot_status ingot_space_read_unnamed(const ingot_space *space, uint64_t first, size_t count,
                                      ingot_table *rows, ingot_error *error);

/* Names the rows from `first` on of a table that has the space's fractions from `first_fraction`
 * on, and the names in column 0. */
ingot_status ingot_space_name_rows(const ingot_space *space, ingot_table *rows, size_t first,
                                   size_t first_fraction, ingot_error *error);

/* The index in the layout at which the fractions end. */
static inline size_t ingot_space_first_carried(const ingot_space *space) {
  return INGOT_SPACE_FIRST_FRACTION + (size_t)space->element_count;
}

/* The index in the layout of the carried column with that name in any letter case, or -1. It holds
 * numbers if every cell of it is a number or empty, and text otherwise. */
int ingot_space_find_carried(const ingot_space *space, const char *name);

/* Whether the notes of a space, or of its result, are those of a list or a table: of alloys that
 * were chosen one by one, and have no shape. */
bool ingot_space_is_listed(const ingot_notes *notes);

/* Reads "3/10". */
bool ingot_space_read_part(const char *text, uint64_t *number, uint64_t *count);
