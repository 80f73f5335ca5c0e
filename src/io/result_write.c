/* Datasets are contiguous and unfiltered: a write that fails on one rank then leaves no other
 * waiting inside HDF5. */
#include "io/columns.h"
#include "io/result_file.h"
#include "io/seal.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <string.h>

/* A generous allowance for what HDF5 writes about one dataset. */
enum { DATASET_BYTES = 4096 };

uint64_t ingot_result_shape_size(const ingot_result_shape *shape, const ingot_notes *notes) {
  const size_t columns = shape->layout->column_count;
  uint64_t size = (columns + 8) * DATASET_BYTES + (columns + 1) * (shape->block_count + 1) * 8;
  for (size_t i = 0; i < columns; i++) size += ingot_result_shape_rows(shape) * shape->widths[i];
  for (const ingot_note *note = notes->first; note; note = note->next) size += strlen(note->text);
  return size;
}

hid_t ingot_result_cell_type(const ingot_result_shape *shape, size_t column) {
  return shape->layout->columns[column].type == INGOT_TEXT ? ingot_h5_character_type()
                                                           : H5Tcopy(H5T_NATIVE_DOUBLE);
}

/* A netCDF-4 dimension without values, by which xarray names an axis. */
static hid_t create_axis(hid_t group, const char *name, hsize_t length) {
  char mark[96];
  snprintf(mark, sizeof mark, "This is a netCDF dimension but not a netCDF variable.%10llu",
           (unsigned long long)length);
  INGOT_SCOPED(ingot_h5_close) hid_t extent = H5Screate_simple(1, &length, NULL);
  hid_t axis =
      H5Dcreate2(group, name, H5T_NATIVE_FLOAT, extent, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  if (H5DSset_scale(axis, mark) < 0) ingot_h5_close(&axis);
  return axis;
}

static ingot_status mark_as_text(hid_t group, hid_t dataset, const char *name, hsize_t width,
                                 ingot_error *error) {
  INGOT_BUFFER(letters);
  INGOT_TRY(ingot_buffer_print(&letters, error, "%s%%chars", name));
  INGOT_SCOPED(ingot_h5_close) hid_t axis = create_axis(group, letters.data, width);
  INGOT_REQUIRE(H5DSattach_scale(dataset, axis, 1) >= 0, INGOT_FAILED, "cannot create '%s'",
                letters.data);
  return ingot_h5_write_text(dataset, "_Encoding", "utf-8", error);
}

/* Its place in the file is set aside, and nothing is written there. */
static ingot_status create_empty(hid_t group, const char *name, hid_t type, int rank,
                                 const hsize_t *shape, hid_t *dataset, ingot_buffer *extents,
                                 ingot_error *error) {
  INGOT_H5_HANDLE(extent, H5Screate_simple(rank, shape, NULL), INGOT_FAILED, "out of memory");
  INGOT_H5_HANDLE(creation, H5Pcreate(H5P_DATASET_CREATE), INGOT_FAILED, "out of memory");
  H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  *dataset = H5Lexists(group, name, H5P_DEFAULT) > 0
                 ? H5Dopen2(group, name, H5P_DEFAULT)
                 : H5Dcreate2(group, name, type, extent, H5P_DEFAULT, creation, H5P_DEFAULT);
  INGOT_REQUIRE(*dataset >= 0, INGOT_FAILED, "cannot create '%s'", name);
  const ingot_extent place = {.offset = H5Dget_offset(*dataset),
                              .size = H5Dget_storage_size(*dataset)};
  return place.size ? ingot_buffer_append(extents, &place, sizeof place, error) : INGOT_OK;
}

ingot_status ingot_result_lay_out_numbers(hid_t group, const ingot_table *layout,
                                          uint64_t row_count, uint64_t *offsets,
                                          ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_BUFFER(extents);
  for (size_t i = 0; i < layout->column_count; i++) {
    if (layout->columns[i].type == INGOT_TEXT) continue;
    const char *name;
    INGOT_SCOPED(ingot_h5_close) hid_t dataset = H5I_INVALID_HID;
    INGOT_TRY(ingot_result_dataset_name(layout->columns[i].name, &scratch, &name, error));
    INGOT_TRY(create_empty(group, name, H5T_NATIVE_DOUBLE, 1, (hsize_t[]){row_count}, &dataset,
                           &extents, error));
    offsets[i] = H5Dget_offset(dataset);
  }
  return INGOT_OK;
}

static ingot_status create_column(hid_t group, const ingot_result_shape *shape, size_t index,
                                  const char *name, hid_t row_axis, ingot_buffer *extents,
                                  ingot_error *error) {
  const ingot_column *column = &shape->layout->columns[index];
  const bool text = column->type == INGOT_TEXT;
  const hsize_t lengths[] = {ingot_result_shape_rows(shape), shape->widths[index]};
  INGOT_H5_HANDLE(type, ingot_result_cell_type(shape, index), INGOT_FAILED, "out of memory");
  INGOT_SCOPED(ingot_h5_close) hid_t dataset = H5I_INVALID_HID;
  INGOT_TRY(create_empty(group, name, type, text ? 2 : 1, lengths, &dataset, extents, error));
  INGOT_REQUIRE(H5DSattach_scale(dataset, row_axis, 0) >= 0, INGOT_FAILED, "cannot create '%s'",
                name);
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  INGOT_TRY(ingot_column_to_notes(column, &notes, error));
  INGOT_TRY(ingot_h5_write_notes(dataset, &notes, error));
  return text ? mark_as_text(group, dataset, name, lengths[1], error) : INGOT_OK;
}

ingot_status ingot_result_lay_out(hid_t group, const ingot_result_shape *shape,
                                  const ingot_notes *notes, ingot_buffer *extents,
                                  ingot_error *error) {
  INGOT_TRY(ingot_h5_write_format(group, INGOT_RESULT_FORMAT, INGOT_RESULT_VERSION, error));
  for (const ingot_note *note = notes->first; note; note = note->next)
    if (strcmp(note->name, "format") != 0 && strcmp(note->name, "columns") != 0)
      INGOT_TRY(ingot_h5_write_text(group, note->name, note->text, error));
  INGOT_H5_HANDLE(row_axis, create_axis(group, "row", ingot_result_shape_rows(shape)), INGOT_FAILED,
                  "cannot create the row axis");
  INGOT_SCRATCH(scratch);
  INGOT_BUFFER(order);
  for (size_t i = 0; i < shape->layout->column_count; i++) {
    const char *name;
    INGOT_TRY(ingot_result_dataset_name(shape->layout->columns[i].name, &scratch, &name, error));
    INGOT_TRY(create_column(group, shape, i, name, row_axis, extents, error));
    INGOT_TRY(ingot_buffer_print(&order, error, "%s/", name));
  }
  INGOT_TRY(ingot_h5_write_text(group, "columns", ingot_buffer_text(&order), error));
  INGOT_TRY(ingot_h5_write_plain_array(group, INGOT_BLOCKS_PATH, H5T_NATIVE_UINT64, 1,
                                       (hsize_t[]){shape->block_count + 1}, shape->blocks, error));
  INGOT_SCOPED(ingot_h5_close) hid_t checksums = H5I_INVALID_HID;
  return create_empty(group, INGOT_CHECKSUMS_PATH, H5T_NATIVE_UINT64, 2,
                      (hsize_t[]){shape->block_count, shape->layout->column_count}, &checksums,
                      extents, error);
}

ingot_status ingot_result_write_long_cells(hid_t group, const char *column, size_t count,
                                           const uint64_t *rows, const char *texts,
                                           ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *name;
  const char *path;
  INGOT_TRY(ingot_result_dataset_name(column, &scratch, &name, error));
  INGOT_TRY(ingot_arena_print(&scratch, &path, error, "%s/%s/rows", INGOT_LONG_CELLS_PATH, name));
  INGOT_TRY(ingot_h5_write_plain_array(group, path, H5T_NATIVE_UINT64, 1, (hsize_t[]){count}, rows,
                                       error));
  hsize_t size = 0;
  for (size_t i = 0; i < count; i++) size += strlen(texts + size) + 1;
  INGOT_TRY(ingot_arena_print(&scratch, &path, error, "%s/%s/texts", INGOT_LONG_CELLS_PATH, name));
  return ingot_h5_write_plain_array(group, path, H5T_NATIVE_UCHAR, 1, &size, texts, error);
}

ingot_status ingot_result_write_array(hid_t group, uint64_t row, const ingot_array *array,
                                      ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *path;
  INGOT_TRY(ingot_result_array_path(row, array->name, &scratch, &path, error));
  hsize_t shape[INGOT_ARRAY_MAX_RANK];
  for (int i = 0; i < array->rank; i++) shape[i] = array->shape[i];
  INGOT_TRY(ingot_h5_write_plain_array(group, path, H5T_NATIVE_DOUBLE, array->rank, shape,
                                       array->values, error));
  INGOT_H5_HANDLE(dataset, H5Dopen2(group, path, H5P_DEFAULT), INGOT_FAILED, "cannot write '%s'",
                  path);
  INGOT_TRY(ingot_h5_write_text(dataset, "units", array->unit, error));
  return ingot_h5_write_text(dataset, "axes", array->axes, error);
}

ingot_status ingot_result_filler_open(hid_t file, const char *group,
                                      const ingot_result_shape *shape, ingot_result_filler *filler,
                                      ingot_error *error) {
  const size_t columns = shape->layout->column_count;
  *filler = (ingot_result_filler){.shape = shape};
  INGOT_H5_HANDLE(place, H5Gopen2(file, group, H5P_DEFAULT), INGOT_FAILED, "cannot open %s", group);
  INGOT_ALLOCATE(&filler->arena, filler->datasets, columns + 1);
  for (size_t i = 0; i <= columns; i++) filler->datasets[i] = H5I_INVALID_HID;
  for (size_t i = 0; i <= columns; i++) {
    const char *name = INGOT_CHECKSUMS_PATH;
    if (i < columns)
      INGOT_TRY(
          ingot_result_dataset_name(shape->layout->columns[i].name, &filler->arena, &name, error));
    filler->datasets[i] = H5Dopen2(place, name, H5P_DEFAULT);
    INGOT_REQUIRE(filler->datasets[i] >= 0, INGOT_FAILED, "cannot open '%s'", name);
  }
  return INGOT_OK;
}

void ingot_result_filler_close(ingot_result_filler *filler) {
  for (size_t i = 0; filler->datasets && i <= filler->shape->layout->column_count; i++)
    ingot_h5_close(&filler->datasets[i]);
  ingot_buffer_free(&filler->sums);
  ingot_arena_free(&filler->arena);
  filler->datasets = NULL;
}

/* [block][column] */
static ingot_status hold_sums(ingot_result_filler *filler, size_t block_count, uint64_t **sums,
                              ingot_error *error) {
  const size_t size = block_count * filler->shape->layout->column_count * sizeof **sums;
  if (filler->sums.size < size)
    INGOT_TRY(ingot_buffer_append(&filler->sums, NULL, size - filler->sums.size, error));
  *sums = (uint64_t *)filler->sums.data;
  return INGOT_OK;
}

ingot_status ingot_result_fill_checksums(ingot_result_filler *filler, size_t column, size_t first,
                                         size_t end, const uint64_t *checksums,
                                         ingot_error *error) {
  uint64_t *sums;
  INGOT_TRY(hold_sums(filler, end - first, &sums, error));
  for (size_t i = 0; i < end - first; i++)
    sums[i * filler->shape->layout->column_count + column] = checksums[i];
  return INGOT_OK;
}

ingot_status ingot_result_fill(ingot_result_filler *filler, size_t column, size_t first, size_t end,
                               const char *cells, ingot_error *error) {
  const ingot_result_shape *shape = filler->shape;
  const size_t columns = shape->layout->column_count;
  const uint64_t *blocks = shape->blocks;
  const uint64_t width = shape->widths[column];
  uint64_t *sums;
  INGOT_TRY(hold_sums(filler, end - first, &sums, error));
  for (size_t block = first; block < end; block++)
    sums[(block - first) * columns + column] =
        ingot_hash(cells + (blocks[block] - blocks[first]) * width,
                   (blocks[block + 1] - blocks[block]) * width);
  INGOT_H5_HANDLE(type, ingot_result_cell_type(shape, column), INGOT_FAILED, "out of memory");
  errno = EIO;
  INGOT_REQUIRE(
      ingot_h5_write_slab(filler->datasets[column], type, blocks[first],
                          blocks[end] - blocks[first], cells) &&
          (column + 1 < columns || ingot_h5_write_slab(filler->datasets[columns], H5T_NATIVE_UINT64,
                                                       first, end - first, sums)),
      INGOT_FAILED, "%s", strerror(errno));
  return INGOT_OK;
}
