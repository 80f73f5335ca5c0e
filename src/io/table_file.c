#include "io/table_file.h"

#include "base/path.h"
#include "io/csv.h"
#include "io/file.h"
#include "io/workbook_write.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct ingot_table_file {
  ingot_arena arena;
  const char *path;
  const char *rows_path, *packed_path; /* temporary: the CSV or the sheet's XML; the workbook */
  bool workbook, force;
  FILE *stream;
  uint64_t row_count;
  ingot_buffer text;
};

bool ingot_table_file_named(const char *path) {
  return ingot_path_ends_in(path, ".csv") || ingot_path_ends_in(path, ".xlsx");
}

ingot_status ingot_table_file_check_rows(const char *path, uint64_t row_count, ingot_error *error) {
  INGOT_REQUIRE(!ingot_path_ends_in(path, ".xlsx") || row_count <= INGOT_WORKBOOK_MAX_ROWS,
                INGOT_BAD_INPUT,
                "cannot write %s: a workbook holds at most %d rows; keep fewer with --where, or "
                "write .csv or .h5",
                path, INGOT_WORKBOOK_MAX_ROWS);
  return INGOT_OK;
}

static ingot_status write_failure(const ingot_table_file *file, ingot_error *error) {
  return INGOT_ERROR(INGOT_FAILED, "cannot write %s: %s", file->path, strerror(errno));
}

static ingot_status write_text(ingot_table_file *file, ingot_error *error) {
  const size_t size = file->text.size;
  if (fwrite(ingot_buffer_text(&file->text), 1, size, file->stream) != size)
    return write_failure(file, error);
  ingot_buffer_clear(&file->text);
  return INGOT_OK;
}

static ingot_status begin(ingot_table_file *file, const char *path, const ingot_table *layout,
                          ingot_error *error) {
  const long process = (long)getpid();
  INGOT_TRY(ingot_file_check_output(path, file->force, error));
  INGOT_TRY(ingot_arena_print(&file->arena, &file->path, error, "%s", path));
  INGOT_TRY(ingot_arena_print(&file->arena, &file->rows_path, error, "%s.%ld.tmp", path, process));
  INGOT_TRY(
      ingot_arena_print(&file->arena, &file->packed_path, error, "%s.%ld.zip", path, process));
  unlink(file->rows_path);
  const int descriptor = ingot_file_open(file->rows_path, O_WRONLY | O_CREAT | O_EXCL);
  file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
  if (!file->stream) return write_failure(file, error);
  INGOT_TRY(file->workbook ? ingot_worksheet_begin(layout, &file->text, error)
                           : ingot_csv_header(layout, &file->text, error));
  return write_text(file, error);
}

ingot_status ingot_table_file_create(const char *path, const ingot_table *layout, bool force,
                                     ingot_table_file **file, ingot_error *error) {
  *file = calloc(1, sizeof **file);
  INGOT_REQUIRE(*file, INGOT_FAILED, "out of memory");
  (*file)->workbook = ingot_path_ends_in(path, ".xlsx");
  (*file)->force = force;
  const ingot_status status = begin(*file, path, layout, error);
  if (status != INGOT_OK) ingot_table_file_close(file);
  return status;
}

ingot_status ingot_table_file_append(ingot_table_file *file, const ingot_table *rows,
                                     ingot_error *error) {
  INGOT_TRY(ingot_table_file_check_rows(file->path, file->row_count + rows->row_count, error));
  INGOT_TRY(file->workbook ? ingot_worksheet_rows(rows, file->row_count, &file->text, error)
                           : ingot_csv_rows(rows, &file->text, error));
  file->row_count += rows->row_count;
  return write_text(file, error);
}

ingot_status ingot_table_file_finish(ingot_table_file *file, ingot_error *error) {
  if (file->workbook) INGOT_TRY(ingot_worksheet_end(&file->text, error));
  INGOT_TRY(write_text(file, error));
  const int failed = fclose(file->stream);
  file->stream = NULL;
  if (failed) return write_failure(file, error);
  if (!file->workbook) return ingot_file_publish(file->rows_path, file->path, file->force, error);
  INGOT_TRY_AT(ingot_workbook_pack(file->rows_path, file->packed_path, error), "cannot write %s",
               file->path);
  return ingot_file_publish(file->packed_path, file->path, file->force, error);
}

void ingot_table_file_close(ingot_table_file **handle) {
  ingot_table_file *file = *handle;
  if (!file) return;
  if (file->stream) fclose(file->stream);
  if (file->rows_path) unlink(file->rows_path);
  if (file->packed_path) unlink(file->packed_path);
  ingot_buffer_free(&file->text);
  ingot_arena_free(&file->arena);
  free(file);
  *handle = NULL;
}
