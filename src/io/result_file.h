/* How a result is stored (docs/reference/formats.md), and what its reader and its writers share.
 * Rows are in blocks, and each block of each column has a checksum. */
#pragma once

#include "io/hdf5.h"
#include "io/result.h"

#define INGOT_BLOCKS_PATH "%storage/blocks"
#define INGOT_CHECKSUMS_PATH "%storage/checksums"
#define INGOT_LONG_CELLS_PATH "%storage/long_cells"

enum { INGOT_BLOCK_ROWS = 4096 /* at most */ };

/* All that fixes where a result's cells lie. */
typedef struct {
  const ingot_table *layout;
  const uint64_t *widths; /* [column]: bytes a cell */
  size_t block_count;
  const uint64_t *blocks; /* [block]: its first row; and then the number of rows */
} ingot_result_shape;

static inline uint64_t ingot_result_shape_rows(const ingot_result_shape *shape) {
  return shape->blocks[shape->block_count];
}

/* The HDF5 type of a column's cells, which the caller closes. */
hid_t ingot_result_cell_type(const ingot_result_shape *shape, size_t column);

struct ingot_result {
  ingot_arena arena;
  const char *path;
  hid_t group; /* keeps its file open */
  uint64_t failed_count;
  bool has_arrays;
  ingot_notes notes;
  ingot_table layout;
  ingot_result_shape shape;
  struct ingot_stored_column *stored; /* [column] */
  hid_t checksums;                    /* below zero for a file without any */
};

typedef struct ingot_stored_column {
  const char *name;
  hid_t dataset;

  /* The blocks that were read last. */
  size_t first_block, end_block;
  ingot_buffer cells;

  /* Cells that do not fit the column, once one has been asked for. */
  bool has_long_cells;
  size_t long_count;
  const uint64_t *long_rows;
  const char **long_texts;
} ingot_stored_column;

/* Reads and checks a column's blocks from `first` up to `end`. `*cells` lasts until the column is
 * next read. */
ingot_status ingot_result_read_blocks(const ingot_result *result, size_t column, size_t first,
                                      size_t end, const char **cells, ingot_error *error);

/* The end of a run of blocks from `first` on that is some megabytes long. */
size_t ingot_result_shape_step(const ingot_result_shape *shape, size_t first);

/* A generous bound on the bytes of such a result, without its arrays and long cells. */
uint64_t ingot_result_shape_size(const ingot_result_shape *shape, const ingot_notes *notes);

/* Creates only the datasets of numbers, and sets offsets[column] to where each lies in the file. */
ingot_status ingot_result_lay_out_numbers(hid_t group, const ingot_table *layout,
                                          uint64_t row_count, uint64_t *offsets,
                                          ingot_error *error);

/* Creates the attributes, and those empty datasets that `group` lacks, and appends where the latter
 * lie to `extents`, for the seal. */
ingot_status ingot_result_lay_out(hid_t group, const ingot_result_shape *shape,
                                  const ingot_notes *notes, ingot_buffer *extents,
                                  ingot_error *error);

/* Stores the whole text of a column's cells that were cut. `texts` holds them one after another,
 * each with its zero. */
ingot_status ingot_result_write_long_cells(hid_t group, const char *column, size_t count,
                                           const uint64_t *rows, const char *texts,
                                           ingot_error *error);
ingot_status ingot_result_write_array(hid_t group, uint64_t row, const ingot_array *array,
                                      ingot_error *error);

/* Fills the datasets of a result that is laid out. Under MPI-IO, opening and closing are
 * collective.
 */
typedef struct {
  const ingot_result_shape *shape;
  hid_t *datasets; /* [column], and then the checksums */
  ingot_buffer sums;
  ingot_arena arena;
} ingot_result_filler;

ingot_status ingot_result_filler_open(hid_t file, const char *group,
                                      const ingot_result_shape *shape, ingot_result_filler *filler,
                                      ingot_error *error);
void ingot_result_filler_close(ingot_result_filler *filler);

/* Writes a column's blocks from `first` up to `end`. The columns of those blocks come in order, and
 * the last one brings their checksums with it. */
ingot_status ingot_result_fill(ingot_result_filler *filler, size_t column, size_t first, size_t end,
                               const char *cells, ingot_error *error);

/* In its stead for a column, other than the last, whose cells are already in the file. */
ingot_status ingot_result_fill_checksums(ingot_result_filler *filler, size_t column, size_t first,
                                         size_t end, const uint64_t *checksums, ingot_error *error);
