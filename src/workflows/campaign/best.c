/* In each pass every rank pools the best of its share of the rows that are far enough from all
 * taken so far. The pools are merged up a binary tree, and rank 0 takes from the merged one in
 * order. That equals one greedy pass over all rows, sorted. */
#include "workflows/campaign/best.h"

#include "base/parallel.h"
#include "base/stop.h"
#include "space/apart.h"

#include <limits.h>
#include <math.h>

/* The pool grows from pass to pass, since distinct rows may lie far down the order. */
enum { FIRST_POOL = 50000, LARGEST_POOL = 800000, POOL_GROWTH = 4, BLOCK_ROWS = 4096 };

/* A pooled row is its key, its point, and its fractions. */
enum { KEY, POINT, FIRST_FRACTION };

typedef struct {
  MPI_Comm comm;
  const ingot_space *space;
  const ingot_campaign_best_request *request;
  ingot_table candidates;
  ingot_apart taken;
} picking;

static void end_picking(picking *self) {
  ingot_table_free(&self->candidates);
  ingot_apart_free(&self->taken);
}

static void read_fractions(const picking *self, const ingot_table *rows, size_t row,
                           double *fractions) {
  for (int i = 0; i < self->space->element_count; i++)
    fractions[i] = ingot_table_numbers(rows, FIRST_FRACTION + i)[row];
}

static bool is_distinct(const picking *self, const ingot_table *rows, size_t row) {
  if (self->request->distance < 0) return true;
  double fractions[INGOT_ELEMENT_COUNT];
  read_fractions(self, rows, row, fractions);
  return ingot_apart_admits(&self->taken, fractions);
}

static bool has_value(const ingot_table *rows, size_t column, size_t row) {
  return rows->columns[column].type == INGOT_TEXT ? *ingot_table_text(rows, column, row) != '\0'
                                                  : !isnan(ingot_table_numbers(rows, column)[row]);
}

static ingot_status pool_block(picking *self, const ingot_table *block, uint64_t first,
                               ingot_shortlist *pool, ingot_error *error) {
  const ingot_campaign_best_request *request = self->request;
  ingot_table *candidates = &self->candidates;
  const size_t count = block->row_count;
  ingot_table_clear(candidates);
  INGOT_TRY(ingot_table_add_rows(candidates, count, error));
  if (request->sorted)
    INGOT_TRY(
        ingot_table_copy_cells(candidates, KEY, 0, block, request->column, NULL, count, error));
  for (int i = 0; i < self->space->element_count; i++)
    INGOT_TRY(ingot_table_copy_cells(candidates, FIRST_FRACTION + i, 0, block,
                                     INGOT_SPACE_FIRST_FRACTION + i, NULL, count, error));
  for (size_t row = 0; row < count; row++) {
    ingot_table_numbers(candidates, POINT)[row] =
        (double)(first + ingot_where_passed(request->where, row));
    if (request->sorted && !has_value(candidates, KEY, row)) continue;
    if (ingot_shortlist_admits(pool, candidates, row) && is_distinct(self, candidates, row))
      INGOT_TRY(ingot_shortlist_offer(pool, candidates, row, error));
  }
  return INGOT_OK;
}

/* Shares follow one another by rank, so that ties keep the order of their points. */
static ingot_status fill_pool(picking *self, const ingot_monitor *monitor, ingot_shortlist *pool,
                              ingot_error *error) {
  INGOT_TABLE(block);
  INGOT_TRY(ingot_table_add_columns(&block, &self->space->layout, error));
  INGOT_TRY(ingot_table_add_columns(&pool->rows, &self->candidates, error));
  const uint64_t size = self->space->size;
  const uint64_t share = size / (uint64_t)ingot_rank_count(self->comm) + 1;
  const uint64_t start = share * (uint64_t)ingot_rank(self->comm);
  const uint64_t end = start + share < size ? start + share : size;
  for (uint64_t first = start; first < end; first += BLOCK_ROWS) {
    INGOT_TRY(ingot_stop_check(monitor, error));
    ingot_table_clear(&block);
    const size_t count = end - first < BLOCK_ROWS ? end - first : BLOCK_ROWS;
    INGOT_TRY(ingot_campaign_rows_space_scan(self->space, first, count, &block, error));
    INGOT_TRY(pool_block(self, &block, first, pool, error));
  }
  return ingot_shortlist_settle(pool, error);
}

static ingot_status absorb(ingot_shortlist *pool, const ingot_buffer *packed, ingot_error *error) {
  const char *cursor = packed->data;
  INGOT_TRY(ingot_table_unpack(&pool->rows, &cursor, error));
  return ingot_shortlist_settle(pool, error);
}

/* Collective. Leaves the best of all pools on rank 0. */
static ingot_status merge_pools(MPI_Comm comm, ingot_shortlist *pool, ingot_error *error) {
  const int rank = ingot_rank(comm);
  const int ranks = ingot_rank_count(comm);
  for (int stride = 1; stride < ranks; stride *= 2) {
    const bool sends = rank % (2 * stride) == stride;
    const bool receives = rank % (2 * stride) == 0 && rank + stride < ranks;
    INGOT_BUFFER(packed);
    ingot_status status = sends ? ingot_table_pack(&pool->rows, &packed, error) : INGOT_OK;
    if (packed.size > INT_MAX) status = INGOT_ERROR(INGOT_FAILED, "the best rows are too large");
    INGOT_TRY(ingot_agree(comm, status, error));
    int size = (int)packed.size;
    if (sends) MPI_Send(&size, 1, MPI_INT, rank - stride, 0, comm);
    if (receives) {
      MPI_Recv(&size, 1, MPI_INT, rank + stride, 0, comm, MPI_STATUS_IGNORE);
      status = ingot_buffer_append(&packed, NULL, (size_t)size, error);
    }
    INGOT_TRY(ingot_agree(comm, status, error));
    if (sends) MPI_Send(packed.data, size, MPI_BYTE, rank - stride, 0, comm);
    if (receives) {
      MPI_Recv(packed.data, size, MPI_BYTE, rank + stride, 0, comm, MPI_STATUS_IGNORE);
      status = absorb(pool, &packed, error);
    }
    INGOT_TRY(ingot_agree(comm, status, error));
  }
  return INGOT_OK;
}

static ingot_status take(picking *self, const ingot_table *rows, size_t row, ingot_buffer *points,
                         ingot_error *error) {
  double fractions[INGOT_ELEMENT_COUNT];
  read_fractions(self, rows, row, fractions);
  const uint64_t point = (uint64_t)ingot_table_numbers(rows, POINT)[row];
  INGOT_TRY(ingot_buffer_append(points, &point, sizeof point, error));
  return self->request->distance < 0 ? INGOT_OK : ingot_apart_add(&self->taken, fractions, error);
}

/* On rank 0: takes from the pool, and packs whether to go on and the rows taken. */
static ingot_status take_from(picking *self, const ingot_shortlist *pool, ingot_buffer *points,
                              ingot_buffer *news, ingot_error *error) {
  const size_t wanted = self->request->count * sizeof(uint64_t);
  ingot_table_clear(&self->candidates);
  for (size_t row = 0; row < pool->rows.row_count && points->size < wanted; row++) {
    if (!is_distinct(self, &pool->rows, row)) continue;
    INGOT_TRY(take(self, &pool->rows, row, points, error));
    INGOT_TRY(ingot_table_append_row(&self->candidates, &pool->rows, row, error));
  }
  const char goes_on = (char)(pool->full && points->size < wanted);
  INGOT_TRY(ingot_buffer_append(news, &goes_on, 1, error));
  return ingot_table_pack(&self->candidates, news, error);
}

static ingot_status take_too(picking *self, const ingot_buffer *news, ingot_buffer *points,
                             ingot_error *error) {
  if (ingot_rank(self->comm) == 0) return INGOT_OK;
  const char *cursor = news->data + 1;
  ingot_table_clear(&self->candidates);
  INGOT_TRY(ingot_table_unpack(&self->candidates, &cursor, error));
  for (size_t row = 0; row < self->candidates.row_count; row++)
    INGOT_TRY(take(self, &self->candidates, row, points, error));
  return INGOT_OK;
}

static ingot_status lay_out(picking *self, ingot_error *error) {
  const ingot_campaign_best_request *request = self->request;
  const ingot_column number = {"", INGOT_NUMBER};
  INGOT_TRY(ingot_table_add_column(
      &self->candidates, request->sorted ? self->space->layout.columns[request->column] : number,
      error));
  for (int i = POINT; i < FIRST_FRACTION + self->space->element_count; i++)
    INGOT_TRY(ingot_table_add_column(&self->candidates, number, error));
  return INGOT_OK;
}

ingot_status ingot_campaign_best_points(MPI_Comm comm, const ingot_space *space,
                                        const ingot_campaign_best_request *request,
                                        const ingot_monitor *monitor, ingot_buffer *points,
                                        ingot_error *error) {
  INGOT_SCOPED(end_picking)
  picking self = {.comm = comm,
                  .space = space,
                  .request = request,
                  .taken = {.element_count = space->element_count, .distance = request->distance}};
  INGOT_TRY(ingot_agree(comm, lay_out(&self, error), error));
  for (uint64_t pool_size = request->distance < 0 ? request->count : FIRST_POOL;;) {
    INGOT_SCOPED(ingot_shortlist_free)
    ingot_shortlist pool = {.column = KEY, .direction = request->direction, .limit = pool_size};
    INGOT_BUFFER(news);
    INGOT_TRY(ingot_agree(comm, fill_pool(&self, monitor, &pool, error), error));
    INGOT_TRY(merge_pools(comm, &pool, error));
    INGOT_TRY(INGOT_ON_MASTER(comm, take_from(&self, &pool, points, &news, error)));
    INGOT_TRY(ingot_broadcast(comm, &news, error));
    INGOT_TRY(ingot_agree(comm, take_too(&self, &news, points, error), error));
    if (!*ingot_buffer_text(&news)) return INGOT_OK;
    if (pool_size < LARGEST_POOL) pool_size *= POOL_GROWTH;
  }
}
