/* A rank reads only its own journal. It writes its large parts into the result itself, and sends
 * small ones to the rank that writes their stripe, so that no write is short. */
#include "run/gather.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/stop.h"
#include "run/draft.h"
#include "run/long_cells.h"
#include "run/part.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  MPI_Comm comm;
  ingot_journal *journal;
  ingot_placing *placing;
  const ingot_monitor *monitor;
  ingot_notes notes;
  ingot_survey survey;
  ingot_result_filler filler;
  ingot_progress progress;
  ingot_buffer long_cells;

  /* Kept from stripe to stripe, since new memory costs more than the copying. */
  ingot_buffer parts, outgoing, cells, cursors, requests;
} gathering;

static void end_gathering(gathering *self) {
  ingot_buffer *buffers[] = {&self->long_cells, &self->parts,   &self->outgoing,
                             &self->cells,      &self->cursors, &self->requests};
  for (size_t i = 0; i < INGOT_COUNT(buffers); i++) ingot_buffer_free(buffers[i]);
  ingot_survey_free(&self->survey);
  ingot_notes_free(&self->notes);
  MPI_Comm_free(&self->comm);
}

static ingot_status make_room(ingot_buffer *buffer, size_t size, ingot_error *error) {
  return ingot_buffer_append(buffer, NULL, size > buffer->size ? size - buffer->size : 0, error);
}

static uint64_t rows_of(const ingot_survey *survey, uint64_t part) {
  return survey->first_rows[part + 1] - survey->first_rows[part];
}

static ingot_status pad_texts(gathering *self, size_t column, const char *text, uint64_t first_row,
                              uint64_t count, char *cells, ingot_error *error) {
  const size_t width = self->survey.shape.widths[column];
  const size_t longest = width - self->survey.is_cut[column];
  memset(cells, 0, count * width);
  for (uint64_t row = 0; row < count; row++, cells += width) {
    const size_t length = strlen(text);
    if (length <= longest)
      memcpy(cells, text, length + (length < width));
    else
      INGOT_TRY(ingot_long_cell_cut(&self->long_cells, column, first_row + row, text, width, cells,
                                    error));
    text += length + 1;
  }
  return INGOT_OK;
}

/* Gives the column's cells in all parts of the stripe, as the file has them. */
static ingot_status join_column(gathering *self, const ingot_stripe *stripe, size_t column,
                                const char **joined, ingot_error *error) {
  const ingot_survey *survey = &self->survey;
  const bool text = survey->shape.layout->columns[column].type == INGOT_TEXT;
  const size_t width = survey->shape.widths[column];
  ingot_part_cursor *cursor = (ingot_part_cursor *)self->cursors.data;
  if (!text && self->cursors.size == sizeof *cursor) {
    *joined = ingot_part_next_column(cursor, false);
    return INGOT_OK;
  }
  const uint64_t first = survey->first_rows[stripe->first_part];
  const uint64_t end = survey->first_rows[stripe->end_part];
  INGOT_TRY(make_room(&self->cells, (end - first) * width, error));
  for (uint64_t row = first; row < end; row += cursor++->head->row_count) {
    const char *packed = ingot_part_next_column(cursor, text);
    char *cells = self->cells.data + (row - first) * width;
    if (text)
      INGOT_TRY(pad_texts(self, column, packed, row, cursor->head->row_count, cells, error));
    else
      memcpy(cells, packed, cursor->head->row_count * width);
  }
  *joined = self->cells.data;
  return INGOT_OK;
}

/* Those of the stripe's parts that have rows lie one after another in `parts`. */
static ingot_status write_stripe(gathering *self, const ingot_stripe *stripe, ingot_error *error) {
  const ingot_survey *survey = &self->survey;
  const char *bytes = self->parts.data;
  ingot_buffer_clear(&self->cursors);
  for (uint64_t part = stripe->first_part; part < stripe->end_part; part++) {
    if (!rows_of(survey, part)) continue;
    const ingot_part_cursor cursor = ingot_part_begin(bytes);
    INGOT_TRY(ingot_buffer_append(&self->cursors, &cursor, sizeof cursor, error));
    bytes += survey->sizes[part];
  }
  for (size_t column = 0; column < survey->shape.layout->column_count; column++) {
    const char *cells;
    INGOT_TRY(join_column(self, stripe, column, &cells, error));
    if (survey->is_placed && survey->shape.layout->columns[column].type != INGOT_TEXT)
      INGOT_TRY(ingot_result_fill_checksums(&self->filler, column, stripe->first_block,
                                            stripe->end_block, (const uint64_t *)cells, error));
    else
      INGOT_TRY(ingot_result_fill(&self->filler, column, stripe->first_block, stripe->end_block,
                                  cells, error));
  }
  ingot_progress_update(&self->progress, (double)survey->first_rows[stripe->end_part]);
  return ingot_stop_check(self->monitor, error);
}

static ingot_status read_own(gathering *self, uint64_t part, char *bytes, ingot_error *error) {
  return ingot_journal_read(self->journal, ingot_survey_entry(&self->survey, part), bytes, error);
}

/* After a failure it sends nothing in place of the part, so that the other rank does not wait. */
static ingot_status send_part(gathering *self, uint64_t part, int rank, ingot_status status,
                              ingot_error *error) {
  const uint64_t size = self->survey.sizes[part];
  if (status == INGOT_OK) status = make_room(&self->outgoing, size, error);
  if (status == INGOT_OK) status = read_own(self, part, self->outgoing.data, error);
  MPI_Request request;
  MPI_Isend(self->outgoing.data, status == INGOT_OK ? (int)(size / sizeof size) : 0, MPI_UINT64_T,
            rank, 0, self->comm, &request);
  ingot_wait(&request);
  return status;
}

static ingot_status prepare_to_receive(gathering *self, const ingot_stripe *stripe,
                                       ingot_error *error) {
  size_t size = 0;
  for (uint64_t part = stripe->first_part; part < stripe->end_part; part++)
    size += rows_of(&self->survey, part) ? self->survey.sizes[part] : 0;
  INGOT_TRY(make_room(&self->parts, size, error));
  return make_room(&self->requests, (stripe->end_part - stripe->first_part) * sizeof(MPI_Request),
                   error);
}

/* Reads this rank's parts of its stripe, and asks for the others. */
static ingot_status begin_receiving(gathering *self, const ingot_stripe *stripe, size_t *count,
                                    ingot_error *error) {
  const ingot_survey *survey = &self->survey;
  ingot_status status = INGOT_OK;
  char *bytes = self->parts.data;
  for (uint64_t part = stripe->first_part; part < stripe->end_part; part++) {
    if (!rows_of(survey, part)) continue;
    if (survey->owners[part] != stripe->writer)
      MPI_Irecv(bytes, (int)(survey->sizes[part] / sizeof part), MPI_UINT64_T, survey->owners[part],
                0, self->comm, (MPI_Request *)self->requests.data + (*count)++);
    else if (status == INGOT_OK)
      status = read_own(self, part, bytes, error);
    bytes += survey->sizes[part];
  }
  return status;
}

/* Collective. A rank writes at most one of a round's stripes. */
static ingot_status write_round(gathering *self, const ingot_stripe *first, const ingot_stripe *end,
                                ingot_error *error) {
  const ingot_survey *survey = &self->survey;
  const int rank = ingot_rank(self->comm);
  const ingot_stripe *own = NULL;
  for (const ingot_stripe *stripe = first; stripe < end; stripe++)
    if (!stripe->stays && stripe->writer == rank) own = stripe;
  ingot_status status = own ? prepare_to_receive(self, own, error) : INGOT_OK;
  INGOT_TRY(ingot_agree(self->comm, status, error));
  size_t requests = 0;
  if (own) status = begin_receiving(self, own, &requests, error);
  for (const ingot_stripe *stripe = first; stripe < end; stripe++) {
    if (stripe->stays || stripe == own) continue;
    for (uint64_t part = stripe->first_part; part < stripe->end_part; part++)
      if (survey->owners[part] == rank && rows_of(survey, part))
        status = send_part(self, part, stripe->writer, status, error);
  }
  for (size_t i = 0; i < requests; i++) ingot_wait((MPI_Request *)self->requests.data + i);
  INGOT_TRY(ingot_agree(self->comm, status, error));
  return ingot_agree(self->comm, own ? write_stripe(self, own, error) : INGOT_OK, error);
}

static ingot_status write_own(gathering *self, const ingot_stripe *stripe, ingot_error *error) {
  INGOT_TRY(make_room(&self->parts, self->survey.sizes[stripe->first_part], error));
  INGOT_TRY(read_own(self, stripe->first_part, self->parts.data, error));
  return write_stripe(self, stripe, error);
}

static const ingot_stripe *stripes_of(const gathering *self, const ingot_stripe **end) {
  const ingot_stripe *first = (const ingot_stripe *)ingot_buffer_text(&self->survey.stripes);
  *end = first + self->survey.stripes.size / sizeof *first;
  return first;
}

static ingot_status write_stripes(gathering *self, ingot_status status, ingot_error *error) {
  const ingot_stripe *end;
  const ingot_stripe *first = stripes_of(self, &end);
  for (const ingot_stripe *stripe = first; stripe < end && status == INGOT_OK; stripe++)
    if (stripe->stays && stripe->writer == ingot_rank(self->comm))
      status = write_own(self, stripe, error);
  INGOT_TRY(ingot_agree(self->comm, status, error));
  for (uint64_t round = 0; first < end; round++) {
    const ingot_stripe *next = first;
    while (next < end && (next->stays || next->round == round)) next++;
    INGOT_TRY(write_round(self, first, next, error));
    first = next;
  }
  return INGOT_OK;
}

static ingot_status fill(void *context, hid_t file, ingot_error *error) {
  gathering *self = context;
  const ingot_result_shape *shape = &self->survey.shape;
  self->progress =
      ingot_progress_begin(ingot_rank(self->comm) ? NULL : self->monitor->log, "writing", "rows", 0,
                           (double)ingot_result_shape_rows(shape));
  ingot_status status =
      file < 0 ? INGOT_OK : ingot_result_filler_open(file, "/", shape, &self->filler, error);
  status = write_stripes(self, status, error);
  ingot_result_filler_close(&self->filler);
  if (status == INGOT_OK) ingot_progress_end(&self->progress, self->progress.total);
  return status;
}

static ingot_status lay_out(void *context, hid_t file, ingot_buffer *extents, ingot_error *error) {
  gathering *self = context;
  const ingot_survey *survey = &self->survey;
  INGOT_TRY(ingot_notes_set(&self->notes, "failed_rows", error, "%" PRIu64, survey->failed_count));
  if (survey->dropped_failures)
    INGOT_TRY(ingot_notes_set(&self->notes, "dropped_failures", error, "%" PRIu64,
                              survey->dropped_failures));
  return ingot_result_lay_out(file, &survey->shape, &self->notes, extents, error);
}

static ingot_status write_arrays_of(const gathering *self, hid_t file, uint64_t part,
                                    ingot_error *error) {
  const ingot_part_head *head = (const ingot_part_head *)self->parts.data;
  const char *cursor = self->parts.data + self->survey.sizes[part] - head->array_bytes;
  for (uint64_t i = 0; i < head->array_count; i++) {
    const ingot_attachment attached = ingot_part_next_array(&cursor);
    const uint64_t first = attached.row == INGOT_NO_ROW ? 0 : self->survey.first_rows[part];
    INGOT_TRY(ingot_result_write_array(file, first + attached.row, &attached.array, error));
  }
  return INGOT_OK;
}

/* Creating a dataset is collective under MPI-IO, so rank 0 alone does better with many small ones.
 */
static ingot_status write_arrays(gathering *self, hid_t file, ingot_error *error) {
  const ingot_survey *survey = &self->survey;
  const int rank = ingot_rank(self->comm);
  uint64_t largest = 0;
  for (uint64_t part = 0; part < survey->part_count; part++)
    if (survey->has_arrays[part] && survey->sizes[part] > largest) largest = survey->sizes[part];
  INGOT_TRY(INGOT_ON_MASTER(self->comm, make_room(&self->parts, largest, error)));
  ingot_status status = INGOT_OK;
  for (uint64_t part = 0; part < survey->part_count; part++) {
    const int owner = survey->owners[part];
    if (!survey->has_arrays[part]) continue;
    if (rank != 0 && rank == owner) status = send_part(self, part, 0, status, error);
    if (rank != 0) continue;
    int words = (int)(survey->sizes[part] / sizeof part);
    if (owner != 0) {
      MPI_Status about;
      MPI_Recv(self->parts.data, words, MPI_UINT64_T, owner, 0, self->comm, &about);
      MPI_Get_count(&about, MPI_UINT64_T, &words);
    } else if (status == INGOT_OK) {
      status = read_own(self, part, self->parts.data, error);
    }
    if (status == INGOT_OK && words > 0) status = write_arrays_of(self, file, part, error);
  }
  return ingot_agree(self->comm, status, error);
}

static ingot_status finish(void *context, hid_t file, ingot_error *error) {
  gathering *self = context;
  INGOT_TRY(write_arrays(self, file, error));
  return ingot_long_cells_write(self->comm, &self->long_cells, self->survey.shape.layout, file,
                                error);
}

static ingot_status gather(gathering *self, uint64_t part_count, const ingot_table *layout,
                           const ingot_notes *notes, const char *path, ingot_error *error) {
  INGOT_TRY(ingot_agree(self->comm, ingot_notes_merge(&self->notes, notes, error), error));
  INGOT_TRY(ingot_survey_take(self->comm, self->journal, part_count, layout, &self->survey, error));
  ingot_draft draft = {
      .size = ingot_result_shape_size(&self->survey.shape, notes) + self->survey.other_bytes,
      .begun = self->survey.is_placed ? (uint64_t)ingot_placing_bytes(self->placing) : 0,
      .lay_out = lay_out,
      .fill = fill,
      .finish = finish,
      .context = self};
  const ingot_stripe *end;
  for (const ingot_stripe *stripe = stripes_of(self, &end); stripe < end; stripe++)
    draft.writes |= stripe->writer == ingot_rank(self->comm);
  return ingot_draft_write(self->comm, &draft, path, error);
}

ingot_status ingot_gather(MPI_Comm comm, const ingot_store *store, uint64_t part_count,
                          const ingot_table *layout, const ingot_notes *notes,
                          const ingot_monitor *monitor, ingot_buffer *path, ingot_error *error) {
  INGOT_SCOPED(end_gathering)
  gathering self = {.journal = store->journal, .placing = store->placing, .monitor = monitor};
  MPI_Comm_dup(comm, &self.comm);
  INGOT_TRY(
      ingot_placing_conclude(comm, self.placing, self.journal, &self.survey.is_placed, error));
  INGOT_TRY(
      self.survey.is_placed
          ? ingot_agree(comm, ingot_buffer_print(path, error, "%s", self.placing->path.data), error)
          : ingot_store_draft(comm, store, path, error));
  return gather(&self, part_count, layout, notes, path->data, error);
}
