#include "workflows/campaign/rows_space.h"

#include "io/result.h"
#include "space/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Evaluators that look at every point when they are made need see no more than this to be checked.
 */
enum { MOST_STAND_INS = 1000 };

typedef struct {
  ingot_arena arena;
  const ingot_campaign_stage *stage;
  ingot_result *results[INGOT_CAMPAIGN_STAGE_MAX_SOURCES];
  ingot_table stored; /* the layout under the names that the sources use */
  bool filters;
  ingot_where where;
  uint64_t total; /* rows of all sources */
  const uint64_t *chosen;
} source_rows;

static void release(void *state) {
  source_rows *self = state;
  for (size_t i = 0; i < INGOT_CAMPAIGN_STAGE_MAX_SOURCES; i++)
    ingot_result_close(&self->results[i]);
  ingot_table_free(&self->stored);
  ingot_where_free(&self->where);
  ingot_arena_free(&self->arena);
  free(self);
}

static ingot_status carry_status(const char *stage, const char *status, ingot_table *rows,
                                 size_t row, ingot_error *error) {
  if (strcmp(status, "ok") == 0) return INGOT_OK;
  ingot_error worded;
  ingot_error_set(&worded, "stage %s: %s", stage, status);
  return ingot_table_set_text(rows, INGOT_SPACE_STATUS, row,
                              strncmp(status, "stage ", 6) == 0 ? status : worded.message, error);
}

static const char *maker_of(const ingot_campaign_stage *stage, const char *column) {
  for (size_t i = 0; i < stage->source_count; i++) {
    const ingot_campaign_stage *source = stage->sources[i];
    if (ingot_table_find(&source->layout, column) < 0) continue;
    return ingot_table_find(&source->own, column) >= 0 ? source->name : maker_of(source, column);
  }
  return stage->name;
}

/* The name of a source's column among the joined rows. Where another source has it as STAGE.NAME,
 * the plain name is a later method's, and the two must not share a column. */
static const char *joined_name(const ingot_campaign_stage *stage, size_t source, const char *name) {
  const ingot_campaign_stage *giver = stage->sources[source];
  if (stage->source_count == 1) return name;
  const char *maker =
      ingot_table_find(&giver->own, name) >= 0 ? giver->name : maker_of(giver, name);
  const size_t length = strlen(maker);
  for (size_t other = 0; other < stage->source_count; other++) {
    const ingot_table *layout = &stage->sources[other]->layout;
    for (size_t i = 0; i < layout->column_count; i++) {
      const char *qualified = layout->columns[i].name;
      if (strncmp(qualified, maker, length) == 0 && qualified[length] == '.' &&
          strcmp(qualified + length + 1, name) == 0 &&
          ingot_table_find(&giver->layout, qualified) < 0)
        return qualified;
    }
  }
  return name;
}

/* Appends rows of one source. */
static ingot_status append_from(const ingot_space *space, size_t source, uint64_t first,
                                size_t count, ingot_table *rows, ingot_error *error) {
  const source_rows *self = space->state;
  INGOT_TABLE(given);
  INGOT_TRY(ingot_result_read(self->results[source], first, count, &given, error));
  for (size_t i = 0; i < given.column_count; i++)
    given.columns[i].name = joined_name(self->stage, source, given.columns[i].name);
  const size_t start = rows->row_count;
  INGOT_TRY(ingot_table_add_rows(rows, count, error));
  for (size_t column = 0; column < rows->column_count; column++) {
    const int from = ingot_table_find(&given, self->stored.columns[column].name);
    const bool is_fraction =
        column >= INGOT_SPACE_FIRST_FRACTION && column < ingot_space_first_carried(space);
    if (from < 0 && is_fraction)
      memset(ingot_table_numbers(rows, column) + start, 0, count * sizeof(double));
    if (from >= 0 && column != INGOT_SPACE_STATUS)
      INGOT_TRY(
          ingot_table_copy_cells(rows, column, start, &given, (size_t)from, NULL, count, error));
    for (size_t row = 0; row < count && column == INGOT_SPACE_STATUS; row++)
      INGOT_TRY(carry_status(self->stage->sources[source]->name,
                             ingot_table_text(&given, from, row), rows, start + row, error));
  }
  return INGOT_OK;
}

static ingot_status append_points(const ingot_space *space, uint64_t first, size_t count,
                                  ingot_table *rows, ingot_error *error) {
  const source_rows *self = space->state;
  for (size_t source = 0; source < self->stage->source_count && count > 0; source++) {
    const uint64_t size = ingot_result_row_count(self->results[source]);
    if (first >= size) {
      first -= size;
      continue;
    }
    const size_t taken = size - first < count ? size - first : count;
    INGOT_TRY(append_from(space, source, first, taken, rows, error));
    count -= taken;
    first = 0;
  }
  return INGOT_OK;
}

static ingot_status read_stored(const void *space, uint64_t first, size_t count, ingot_table *rows,
                                ingot_error *error) {
  const source_rows *self = ((const ingot_space *)space)->state;
  if (rows->column_count == 0) INGOT_TRY(ingot_table_add_columns(rows, &self->stored, error));
  ingot_table_clear(rows);
  return append_points(space, first, count, rows, error);
}

ingot_status ingot_campaign_rows_space_scan(const ingot_space *space, uint64_t first, size_t count,
                                            ingot_table *rows, ingot_error *error) {
  source_rows *self = space->state;
  const ingot_row_source source = {.count = self->total, .read = read_stored, .context = space};
  return ingot_where_scan(&self->where, &source, first, count, rows, error);
}

static ingot_status fill(const ingot_space *space, uint64_t first, ingot_table *rows,
                         ingot_error *error) {
  const source_rows *self = space->state;
  const size_t count = rows->row_count;
  ingot_table_clear(rows);
  if (!self->filters) return append_points(space, first, count, rows, error);
  if (!self->chosen) return ingot_campaign_rows_space_scan(space, first, count, rows, error);
  for (size_t i = 0; i < count; i++)
    INGOT_TRY(ingot_campaign_rows_space_scan(space, self->chosen[first + i], 1, rows, error));
  return INGOT_OK;
}

static ingot_status fill_with_stand_ins(const ingot_space *space, uint64_t first, ingot_table *rows,
                                        ingot_error *error) {
  for (size_t row = 0; row < rows->row_count; row++) {
    const int element = space->elements[(first + row) % (uint64_t)space->element_count];
    INGOT_TRY(ingot_space_set_alloy(
        space, rows, row, NULL,
        &(ingot_composition){.element_count = 1, .elements = {element}, .fractions = {1}}, error));
  }
  return INGOT_OK;
}

static ingot_status lay_out(const ingot_campaign_stage *stage, ingot_space *space,
                            ingot_error *error) {
  for (size_t source = 0; source < stage->source_count; source++) {
    const ingot_table *layout = &stage->sources[source]->layout;
    for (size_t i = 0; i < layout->column_count; i++) {
      const int element = ingot_fraction_column_element(layout->columns[i].name);
      if (element >= 0) ingot_space_add_element(space, element);
    }
  }
  INGOT_TRY(ingot_space_lay_out(space, error));
  for (size_t source = 0; source < stage->source_count; source++) {
    const ingot_table *layout = &stage->sources[source]->layout;
    for (const ingot_column *column = layout->columns;
         column < layout->columns + layout->column_count; column++) {
      if (joined_name(stage, source, column->name) != column->name) continue;
      const int known = ingot_table_find(&space->layout, column->name);
      if (known < 0) INGOT_TRY(ingot_table_add_column(&space->layout, *column, error));
      INGOT_REQUIRE(known < 0 || (space->layout.columns[known].type == INGOT_TEXT) ==
                                     (column->type == INGOT_TEXT),
                    INGOT_BAD_INPUT, "--from: '%s' is text in one stage and numbers in another",
                    column->name);
    }
  }
  return INGOT_OK;
}

ingot_status ingot_campaign_rows_space_create(const ingot_campaign_stage *stage,
                                              ingot_space **created, ingot_error *error) {
  ingot_space *space = *created = calloc(1, sizeof *space);
  INGOT_REQUIRE(space, INGOT_FAILED, "out of memory");
  INGOT_TRY(ingot_space_hold(space, sizeof(source_rows), release, error));
  source_rows *self = space->state;
  self->stage = stage;
  INGOT_TRY(lay_out(stage, space, error));
  INGOT_TRY(ingot_table_add_columns(&self->stored, &space->layout, error));
  INGOT_TRY(ingot_notes_set(&space->notes, "space", error, "table"));
  if (!stage->sources[0]->result_path) {
    space->size = space->element_count
                      ? (uint64_t)fmin(ingot_campaign_stage_source_rows(stage), MOST_STAND_INS)
                      : 0;
    space->fill = fill_with_stand_ins;
    return INGOT_OK;
  }
  space->fill = fill;
  for (size_t i = 0; i < stage->source_count; i++) {
    INGOT_TRY(ingot_result_open(stage->sources[i]->result_path, &self->results[i], error));
    space->size += ingot_result_row_count(self->results[i]);
  }
  self->total = space->size;
  /* The key covers the sources and all that this stage does with them. */
  return ingot_notes_set(&space->notes, "table_checksum", error, "%s", stage->key.hex);
}

ingot_status ingot_campaign_rows_space_give_way(ingot_space *space, const ingot_table *own,
                                                ingot_error *error) {
  source_rows *self = space->state;
  for (size_t i = ingot_space_first_carried(space); i < space->layout.column_count; i++) {
    const char **name = &space->layout.columns[i].name;
    for (size_t k = 0; k < own->column_count; k++) {
      if (strcasecmp(own->columns[k].name, *name) != 0) continue;
      const char *maker = maker_of(self->stage, *name);
      const char *renamed = *name;
      do INGOT_TRY(ingot_arena_print(&self->arena, &renamed, error, "%s.%s", maker, renamed));
      while (ingot_table_find(&space->layout, renamed) >= 0 || ingot_table_find(own, renamed) >= 0);
      *name = renamed;
      break;
    }
  }
  return INGOT_OK;
}

ingot_status ingot_campaign_rows_space_filter(ingot_space *space, ingot_where **where,
                                              ingot_error *error) {
  source_rows *self = space->state;
  self->filters = true;
  *where = &self->where;
  INGOT_TRY(ingot_where_create(self->stage->options, &space->layout, ingot_method_derived(),
                               &self->where, error));
  for (size_t i = 0; i < self->where.test_count; i++)
    INGOT_REQUIRE(self->where.tests[i].column != INGOT_SPACE_STATUS, INGOT_BAD_INPUT,
                  "--where: only rows that are ok pass anyway, so leave the status out");
  ingot_where_require_text(&self->where, INGOT_SPACE_STATUS, "");
  return INGOT_OK;
}

ingot_status ingot_campaign_rows_space_add_derived(ingot_space *space, ingot_error *error) {
  const ingot_table *layout = &((const source_rows *)space->state)->where.layout;
  for (size_t i = space->layout.column_count; i < layout->column_count; i++)
    INGOT_TRY(ingot_table_add_column(&space->layout, layout->columns[i], error));
  return INGOT_OK;
}

void ingot_campaign_rows_space_choose(ingot_space *space, const uint64_t *points, size_t count) {
  ((source_rows *)space->state)->chosen = points;
  space->size = count;
}

const char *ingot_campaign_rows_space_source_note(const ingot_space *space, const char *name) {
  const source_rows *self = space->state;
  return self->results[0] ? ingot_result_note(self->results[0], name) : NULL;
}
