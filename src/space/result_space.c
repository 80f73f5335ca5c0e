/* The rows of a result file, read as they are needed. */
#include "base/checksum.h"
#include "io/result.h"
#include "space/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  ingot_result *result;
  ingot_buffer sources; /* of size_t: the file's column behind each of the layout's */
} stored;

static void release(void *state) {
  stored *self = state;
  ingot_result_close(&self->result);
  ingot_buffer_free(&self->sources);
  free(self);
}

static bool has_composition(const ingot_space *space, const ingot_table *rows, size_t row) {
  double total = 0;
  for (int i = 0; i < space->element_count; i++) {
    const double fraction = ingot_table_numbers(rows, INGOT_SPACE_FIRST_FRACTION + (size_t)i)[row];
    total += fraction >= 0 ? fraction : NAN;
  }
  return fabs(total - 1) < 1e-6;
}

/* A row that an earlier evaluator failed on still has its composition, and is tried afresh. */
static ingot_status fill(const ingot_space *space, uint64_t first, ingot_table *rows,
                         ingot_error *error) {
  const stored *self = space->state;
  const size_t *sources = (const size_t *)self->sources.data;
  INGOT_TABLE(given);
  INGOT_TRY(ingot_result_read(self->result, first, rows->row_count, &given, error));
  for (size_t column = 0; column < space->layout.column_count; column++)
    if (column != INGOT_SPACE_STATUS)
      INGOT_TRY(ingot_table_copy_cells(rows, column, 0, &given, sources[column], NULL,
                                       rows->row_count, error));
  for (size_t row = 0; row < rows->row_count; row++) {
    if (has_composition(space, rows, row)) continue;
    const char *cause = ingot_table_text(&given, sources[INGOT_SPACE_STATUS], row);
    if (!*cause || strcmp(cause, "ok") == 0) cause = "the stored fractions do not total 1";
    INGOT_TRY(ingot_table_set_text(rows, INGOT_SPACE_STATUS, row, cause, error));
    for (int i = 0; i < space->element_count; i++)
      ingot_table_numbers(rows, INGOT_SPACE_FIRST_FRACTION + (size_t)i)[row] = NAN;
  }
  return INGOT_OK;
}

static ingot_status lay_out(stored *self, ingot_space *space, ingot_error *error) {
  size_t count;
  const ingot_column *columns = ingot_result_columns(self->result, &count);
  INGOT_TRY(ingot_buffer_append(&self->sources, NULL, (count + 2) * sizeof(size_t), error));
  size_t *sources = (size_t *)self->sources.data;
  INGOT_SCRATCH(scratch);
  bool *placed;
  INGOT_ALLOCATE(&scratch, placed, count);
  for (size_t i = 0; i < count; i++) {
    const int element = ingot_fraction_column_element(columns[i].name);
    if (strcmp(columns[i].name, "status") == 0) sources[INGOT_SPACE_STATUS] = i;
    placed[i] = strcmp(columns[i].name, "alloy") == 0;
    if (placed[i]) sources[INGOT_SPACE_ALLOY] = i;
    if (element < 0 || columns[i].type == INGOT_TEXT) continue;
    sources[INGOT_SPACE_FIRST_FRACTION + ingot_space_add_element(space, element)] = i;
    placed[i] = true;
  }
  INGOT_TRY(ingot_space_lay_out(space, error));
  for (size_t i = 0; i < count; i++) {
    if (placed[i]) continue;
    sources[space->layout.column_count] = i;
    INGOT_TRY(ingot_space_carry(space, columns, count, i, error));
  }
  return INGOT_OK;
}

/* A result file's attributes say how every cell of it was made, and stand for the cells here. */
static ingot_status note_origin(const stored *self, ingot_space *space, ingot_error *error) {
  INGOT_BUFFER(origin);
  for (const ingot_note *note = ingot_result_notes(self->result)->first; note; note = note->next)
    if (strcmp(note->name, "command") != 0)
      INGOT_TRY(ingot_buffer_print(&origin, error, "%s=%s\n", note->name, note->text));
  return ingot_notes_set(&space->notes, "table_checksum", error, "%s",
                         ingot_checksum_of(origin.data, origin.size).hex);
}

ingot_status ingot_result_space_create(const char *path, const ingot_buffer *image,
                                       ingot_space *space, ingot_error *error) {
  INGOT_TRY(ingot_space_hold(space, sizeof(stored), release, error));
  stored *self = space->state;
  INGOT_TRY(image->size ? ingot_result_open_image(image->data, image->size, &self->result, error)
                        : ingot_result_open(path, &self->result, error));
  space->fill = fill;
  space->size = ingot_result_row_count(self->result);
  INGOT_TRY(lay_out(self, space, error));
  return note_origin(self, space, error);
}
