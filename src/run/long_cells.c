#include "run/long_cells.h"

#include "base/parallel.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* In a buffer, each is followed by its text. */
typedef struct {
  uint64_t column, row;
  const char *text;
} long_cell;

ingot_status ingot_long_cell_cut(ingot_buffer *kept, size_t column, uint64_t row, const char *text,
                                 size_t width, char *cell, ingot_error *error) {
  const size_t shown = ingot_text_fitting(text, width - strlen("..."));
  for (size_t i = 0; i < width; i++) cell[i] = (char)(i < shown ? text[i] : '.');
  INGOT_TRY(ingot_buffer_append(kept, &(long_cell){column, row}, sizeof(long_cell), error));
  return ingot_buffer_append(kept, text, strlen(text) + 1, error);
}

static int by_place(const void *one, const void *other) {
  const long_cell *a = one;
  const long_cell *b = other;
  if (a->column != b->column) return a->column < b->column ? -1 : 1;
  return (a->row > b->row) - (a->row < b->row);
}

static ingot_status write_all(const ingot_buffer *all, const ingot_table *layout, hid_t group,
                              ingot_error *error) {
  INGOT_BUFFER(list);
  for (size_t at = 0; at < all->size;) {
    long_cell cell;
    memcpy(&cell, all->data + at, sizeof cell);
    cell.text = all->data + at + sizeof cell;
    at += sizeof cell + strlen(cell.text) + 1;
    INGOT_TRY(ingot_buffer_append(&list, &cell, sizeof cell, error));
  }
  long_cell *cells = (long_cell *)list.data;
  const size_t count = list.size / sizeof *cells;
  if (count) qsort(cells, count, sizeof *cells, by_place);
  for (size_t first = 0, end; first < count; first = end) {
    INGOT_BUFFER(rows);
    INGOT_BUFFER(texts);
    for (end = first; end < count && cells[end].column == cells[first].column; end++) {
      INGOT_TRY(ingot_buffer_append(&rows, &cells[end].row, sizeof cells->row, error));
      INGOT_TRY(ingot_buffer_append(&texts, cells[end].text, strlen(cells[end].text) + 1, error));
    }
    INGOT_TRY(ingot_result_write_long_cells(group, layout->columns[cells[first].column].name,
                                            end - first, (const uint64_t *)rows.data, texts.data,
                                            error));
  }
  return INGOT_OK;
}

static ingot_status prepare(size_t ranks, double size, ingot_buffer *places, ingot_buffer *all,
                            ingot_error *error) {
  INGOT_REQUIRE(size <= INT_MAX, INGOT_FAILED, "more than 2 GB of long cells");
  INGOT_TRY(ingot_buffer_append(places, NULL, 2 * ranks * sizeof(int), error));
  return ingot_buffer_append(all, NULL, (size_t)size, error);
}

ingot_status ingot_long_cells_write(MPI_Comm comm, ingot_buffer *kept, const ingot_table *layout,
                                    hid_t group, ingot_error *error) {
  double total = (double)kept->size;
  ingot_reduce(comm, &total, 1, MPI_SUM);
  if (total == 0) return INGOT_OK;
  const int ranks = ingot_rank_count(comm);
  INGOT_BUFFER(places);
  INGOT_BUFFER(all);
  INGOT_TRY(INGOT_ON_MASTER(comm, prepare((size_t)ranks, total, &places, &all, error)));
  int *sizes = (int *)places.data;
  int *starts = sizes ? sizes + ranks : NULL;
  const int size = (int)kept->size;
  MPI_Gather(&size, 1, MPI_INT, sizes, 1, MPI_INT, 0, comm);
  for (int rank = 1; sizes && rank < ranks; rank++)
    starts[rank] = starts[rank - 1] + sizes[rank - 1];
  MPI_Gatherv(kept->data, size, MPI_BYTE, all.data, sizes, starts, MPI_BYTE, 0, comm);
  return INGOT_ON_MASTER(comm, write_all(&all, layout, group, error));
}
