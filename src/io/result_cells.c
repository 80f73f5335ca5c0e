/* Reading a result's columns, in whole blocks whose checksums are checked. */
#include "io/result_file.h"
#include "io/seal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
  STEP_BYTES = 1 << 22,
  STEP_CELLS = 1 << 17,
  MOST_BLOCKS_A_STEP = 64,
  MOST_LONG_BYTES = 1 << 30
};

static size_t step(const ingot_result_shape *shape, size_t first, uint64_t row_bytes) {
  size_t end = first + 1;
  while (end < shape->block_count && end - first < MOST_BLOCKS_A_STEP &&
         (shape->blocks[end + 1] - shape->blocks[first]) * row_bytes <= STEP_BYTES)
    end++;
  return end;
}

size_t ingot_result_shape_step(const ingot_result_shape *shape, size_t first) {
  uint64_t row_bytes = 0;
  for (size_t i = 0; i < shape->layout->column_count; i++) row_bytes += shape->widths[i];
  return step(shape, first, row_bytes);
}

/* The last place in a rising list whose row is at most `row`; 0 if there is none. */
static size_t place_of(const uint64_t *rows, size_t count, uint64_t row) {
  size_t low = 0;
  for (size_t high = count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(rows[middle] <= row ? &low : &high) = middle;
  }
  return low;
}

static size_t block_of(const ingot_result_shape *shape, uint64_t row) {
  return place_of(shape->blocks, shape->block_count, row);
}

static ingot_status refuse_column(const ingot_result *result, size_t column, ingot_error *error) {
  return INGOT_ERROR(INGOT_BAD_INPUT, "%s: the column '%s' is damaged", result->path,
                     result->layout.columns[column].name);
}

static bool match_checksums(const ingot_result *result, size_t column, size_t first, size_t end,
                            const char *cells) {
  if (result->checksums < 0) return true;
  uint64_t sums[MOST_BLOCKS_A_STEP];
  const hsize_t counts[] = {end - first, 1};
  INGOT_SCOPED(ingot_h5_close) hid_t in_memory = H5Screate_simple(2, counts, NULL);
  INGOT_SCOPED(ingot_h5_close) hid_t in_file = H5Dget_space(result->checksums);
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){first, column}, NULL, counts, NULL);
  if (H5Dread(result->checksums, H5T_NATIVE_UINT64, in_memory, in_file, H5P_DEFAULT, sums) < 0)
    return false;
  const uint64_t *blocks = result->shape.blocks;
  for (size_t block = first; block < end; block++) {
    const size_t size = (blocks[block + 1] - blocks[block]) * result->shape.widths[column];
    if (ingot_hash(cells, size) != sums[block - first]) return false;
    cells += size;
  }
  return true;
}

ingot_status ingot_result_read_blocks(const ingot_result *result, size_t column, size_t first,
                                      size_t end, const char **cells, ingot_error *error) {
  ingot_stored_column *stored = &result->stored[column];
  const uint64_t *blocks = result->shape.blocks;
  const uint64_t width = result->shape.widths[column];
  if (first < stored->first_block || end > stored->end_block) {
    const uint64_t count = blocks[end] - blocks[first];
    stored->end_block = 0;
    if (stored->cells.size < count * width)
      INGOT_TRY(
          ingot_buffer_append(&stored->cells, NULL, count * width - stored->cells.size, error));
    INGOT_H5_HANDLE(type, ingot_result_cell_type(&result->shape, column), INGOT_FAILED,
                    "out of memory");
    if (!ingot_h5_read_slab(stored->dataset, type, blocks[first], count, stored->cells.data) ||
        !match_checksums(result, column, first, end, stored->cells.data))
      return refuse_column(result, column, error);
    stored->first_block = first;
    stored->end_block = end;
  }
  *cells = stored->cells.data + (blocks[first] - blocks[stored->first_block]) * width;
  return INGOT_OK;
}

ingot_status ingot_result_check(const ingot_result *result, int share, int shares,
                                ingot_error *error) {
  const ingot_result_shape *shape = &result->shape;
  int turn = 0;
  for (size_t first = 0, end; result->checksums >= 0 && first < shape->block_count; first = end) {
    end = ingot_result_shape_step(shape, first);
    const char *cells;
    for (size_t column = 0; column < result->layout.column_count && turn == share; column++)
      INGOT_TRY(ingot_result_read_blocks(result, column, first, end, &cells, error));
    turn = (turn + 1) % shares;
  }
  return INGOT_OK;
}

/* Gives the cells from `row` on: `*count` of them, or fewer, but at least one. */
static ingot_status read_some(const ingot_result *result, size_t column, uint64_t row,
                              size_t *count, const char **cells, ingot_error *error) {
  const ingot_result_shape *shape = &result->shape;
  const ingot_stored_column *stored = &result->stored[column];
  const size_t first = block_of(shape, row);
  size_t end = block_of(shape, row + *count - 1) + 1;
  const bool at_hand = first >= stored->first_block && first < stored->end_block;
  const size_t furthest = at_hand ? stored->end_block : step(shape, first, shape->widths[column]);
  if (end > furthest) end = furthest;
  INGOT_TRY(ingot_result_read_blocks(result, column, first, end, cells, error));
  *cells += (row - shape->blocks[first]) * shape->widths[column];
  if (*count > shape->blocks[end] - row) *count = shape->blocks[end] - row;
  return INGOT_OK;
}

static ingot_status find_stored(const ingot_result *result, const char *name, bool text,
                                uint64_t first, size_t count, size_t *column, ingot_error *error) {
  const uint64_t rows = ingot_result_row_count(result);
  INGOT_TRY(ingot_table_require(&result->layout, name, column, error));
  INGOT_REQUIRE((result->layout.columns[*column].type == INGOT_TEXT) == text, INGOT_BAD_INPUT,
                "the column '%s' holds %s", name, text ? "numbers" : "text");
  INGOT_REQUIRE(first <= rows && count <= rows - first, INGOT_BAD_INPUT,
                "%s has only %" PRIu64 " rows", result->path, rows);
  return INGOT_OK;
}

ingot_status ingot_result_numbers(const ingot_result *result, const char *column, uint64_t first,
                                  size_t count, double *values, ingot_error *error) {
  size_t stored;
  INGOT_TRY(find_stored(result, column, false, first, count, &stored, error));
  for (size_t done = 0, some; done < count; done += some) {
    const char *cells;
    some = count - done;
    INGOT_TRY(read_some(result, stored, first + done, &some, &cells, error));
    memcpy(values + done, cells, some * sizeof *values);
  }
  return INGOT_OK;
}

static ingot_status read_long_cells(const ingot_result *result, size_t column, ingot_error *error) {
  ingot_stored_column *stored = &result->stored[column];
  ingot_arena *arena = (ingot_arena *)&result->arena;
  const char *path;
  INGOT_TRY(ingot_arena_print(arena, &path, error, "%s/%s", INGOT_LONG_CELLS_PATH, stored->name));
  INGOT_H5_HANDLE(group, H5Gopen2(result->group, path, H5P_DEFAULT), INGOT_BAD_INPUT, "missing");
  hsize_t count;
  hsize_t size;
  void *rows;
  void *texts;
  INGOT_TRY(ingot_h5_read_array(group, "rows", H5T_NATIVE_UINT64, 1, MOST_LONG_BYTES, arena, &count,
                                &rows, error));
  INGOT_TRY(ingot_h5_read_array(group, "texts", H5T_NATIVE_UCHAR, 1, MOST_LONG_BYTES, arena, &size,
                                &texts, error));
  INGOT_ALLOCATE(arena, stored->long_texts, count);
  for (size_t i = 0, start = 0; i < count; i++) {
    stored->long_texts[i] = (char *)texts + start;
    start += strnlen(stored->long_texts[i], size - start) + 1;
    INGOT_REQUIRE(start <= size, INGOT_BAD_INPUT, "cut short");
  }
  stored->long_rows = rows;
  stored->long_count = count;
  return INGOT_OK;
}

/* Leaves `*text` alone if the row is not listed, as when a user has sorted the file. */
static ingot_status find_long_cell(const ingot_result *result, size_t column, uint64_t row,
                                   const char **text, ingot_error *error) {
  const ingot_stored_column *stored = &result->stored[column];
  const ingot_status status = stored->long_rows ? INGOT_OK : read_long_cells(result, column, error);
  if (status != INGOT_OK || !stored->long_rows) return refuse_column(result, column, error);
  const size_t at = place_of(stored->long_rows, stored->long_count, row);
  if (at < stored->long_count && stored->long_rows[at] == row) *text = stored->long_texts[at];
  return INGOT_OK;
}

static ingot_status read_texts(const ingot_result *result, uint64_t first, ingot_table *rows,
                               size_t column, ingot_error *error) {
  size_t stored;
  INGOT_TRY(find_stored(result, rows->columns[column].name, true, first, rows->row_count, &stored,
                        error));
  const size_t width = result->shape.widths[stored];
  INGOT_BUFFER(cell);
  INGOT_TRY(ingot_buffer_append(&cell, NULL, width, error));
  for (size_t row = 0; row < rows->row_count;) {
    const char *cells;
    size_t some = rows->row_count - row;
    INGOT_TRY(read_some(result, stored, first + row, &some, &cells, error));
    for (; some > 0; some--, row++, cells += width) {
      const bool full = cells[width - 1] != '\0';
      const char *text = full ? memcpy(cell.data, cells, width) : cells;
      if (full && result->stored[stored].has_long_cells)
        INGOT_TRY(find_long_cell(result, stored, first + row, &text, error));
      INGOT_TRY(ingot_table_set_text(rows, column, row, text, error));
    }
  }
  return INGOT_OK;
}

ingot_status ingot_result_read(const ingot_result *result, uint64_t first, size_t count,
                               ingot_table *rows, ingot_error *error) {
  if (rows->column_count == 0) INGOT_TRY(ingot_table_add_columns(rows, &result->layout, error));
  ingot_table_clear(rows);
  INGOT_TRY(ingot_table_add_rows(rows, count, error));
  for (size_t i = 0; i < rows->column_count; i++)
    INGOT_TRY(rows->columns[i].type == INGOT_TEXT
                  ? read_texts(result, first, rows, i, error)
                  : ingot_result_numbers(result, rows->columns[i].name, first, count,
                                         ingot_table_numbers(rows, i), error));
  return INGOT_OK;
}

ingot_status ingot_result_read_block(const ingot_result *result, uint64_t first, ingot_table *rows,
                                     ingot_error *error) {
  const uint64_t left = ingot_result_row_count(result) - first;
  const size_t most = STEP_CELLS / result->layout.column_count + 1;
  return ingot_result_read(result, first, left < most ? left : most, rows, error);
}

ingot_status ingot_result_select(const ingot_result *result, const char *name, ingot_table *rows,
                                 ingot_error *error) {
  size_t column;
  INGOT_TRY(ingot_table_require(&result->layout, name, &column, error));
  return ingot_table_add_column(rows, result->layout.columns[column], error);
}

ingot_status ingot_result_text(const ingot_result *result, const char *column, uint64_t row,
                               char *text, size_t size, ingot_error *error) {
  INGOT_TABLE(cell);
  INGOT_TRY(ingot_table_add_column(&cell, (ingot_column){column, INGOT_TEXT}, error));
  INGOT_TRY(ingot_result_read(result, row, 1, &cell, error));
  snprintf(text, size, "%s", ingot_table_text(&cell, 0, 0));
  return INGOT_OK;
}
