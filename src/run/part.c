#include "run/part.h"

#include "io/result_file.h"

#include <string.h>

/* Everything starts on a multiple of eight bytes, so that numbers are read in place. */
static size_t padded(size_t size) {
  return (size + 7) / 8 * 8;
}

static ingot_status append_padded(ingot_buffer *bytes, const void *data, size_t size,
                                  ingot_error *error) {
  INGOT_TRY(ingot_buffer_append(bytes, data, size, error));
  return ingot_buffer_append(bytes, NULL, padded(size) - size, error);
}

static int class_of(size_t length) {
  const int bits = 64 - __builtin_clzll(length | 7);
  return bits - 3 < INGOT_LENGTH_CLASSES ? bits - 3 : INGOT_LENGTH_CLASSES - 1;
}

/* Neighbours often share their text, as a status does. */
static ingot_status pack_texts(const ingot_table *table, size_t column, ingot_buffer *bytes,
                               ingot_part_texts *texts, ingot_error *error) {
  const size_t start = bytes->size;
  const char *last = NULL;
  size_t length = 0;
  for (size_t row = 0; row < table->row_count; row++) {
    const char *text = ingot_table_text(table, column, row);
    if (text != last) length = strlen(text);
    last = text;
    const int class = class_of(length);
    texts->counts[class]++;
    if (length > texts->longest[class]) texts->longest[class] = (uint32_t)length;
    INGOT_TRY(ingot_buffer_append(bytes, text, length + 1, error));
  }
  texts->size = padded(bytes->size - start);
  return ingot_buffer_append(bytes, NULL, start + texts->size - bytes->size, error);
}

static ingot_status pack_columns(const ingot_table *table, ingot_buffer *bytes,
                                 ingot_error *error) {
  for (size_t column = 0, index = 0; column < table->column_count && table->row_count; column++) {
    if (table->columns[column].type != INGOT_TEXT) {
      INGOT_TRY(ingot_buffer_append(bytes, ingot_table_numbers(table, column),
                                    table->row_count * sizeof(double), error));
      continue;
    }
    ingot_part_texts texts = {0};
    INGOT_TRY(pack_texts(table, column, bytes, &texts, error));
    ((ingot_part_head *)bytes->data)->texts[index++] = texts;
  }
  return INGOT_OK;
}

typedef struct {
  uint64_t row, rank, shape[INGOT_ARRAY_MAX_RANK];
} array_head;

static ingot_status pack_array(const ingot_attachment *attachment, ingot_buffer *bytes,
                               ingot_error *error) {
  const ingot_array *array = &attachment->array;
  array_head head = {.row = attachment->row, .rank = (uint64_t)array->rank};
  for (int i = 0; i < array->rank; i++) head.shape[i] = array->shape[i];
  INGOT_TRY(append_padded(bytes, &head, sizeof head, error));
  const char *const texts[] = {array->name, array->unit, array->axes};
  for (size_t i = 0; i < INGOT_COUNT(texts); i++)
    INGOT_TRY(append_padded(bytes, texts[i], strlen(texts[i]) + 1, error));
  return append_padded(bytes, array->values, ingot_array_size(array) * sizeof(double), error);
}

ingot_status ingot_part_pack(const ingot_rows *rows, ingot_buffer *bytes, ingot_error *error) {
  const ingot_table *table = &rows->table;
  ingot_part_head head = {.size = sizeof head,
                          .row_count = table->row_count,
                          .dropped_failures = rows->dropped_failures,
                          .array_count = rows->attachments.size / sizeof(ingot_attachment)};
  for (size_t column = 0; column < table->column_count && table->row_count; column++)
    head.size += table->columns[column].type == INGOT_TEXT ? sizeof(ingot_part_texts) : 0;
  for (size_t row = 0; row < table->row_count; row++) {
    const char *status = ingot_table_text(table, table->column_count - 1, row);
    head.failed_count += status[0] != 'o' || status[1] != 'k' || status[2];
  }
  ingot_buffer_clear(bytes);
  INGOT_TRY(ingot_buffer_append(bytes, NULL, head.size, error));
  INGOT_TRY(pack_columns(table, bytes, error));
  const size_t arrays_start = bytes->size;
  for (size_t i = 0; i < head.array_count; i++)
    INGOT_TRY(pack_array((const ingot_attachment *)rows->attachments.data + i, bytes, error));
  head.array_bytes = bytes->size - arrays_start;
  memcpy(bytes->data, &head, sizeof head);
  return INGOT_OK;
}

ingot_part_cursor ingot_part_begin(const char *bytes) {
  const ingot_part_head *head = (const ingot_part_head *)bytes;
  return (ingot_part_cursor){.head = head, .texts = head->texts, .next = bytes + head->size};
}

const char *ingot_part_next_column(ingot_part_cursor *cursor, bool text) {
  const char *cells = cursor->next;
  const uint64_t rows = cursor->head->row_count;
  const uint64_t values =
      cursor->head->is_placed ? (rows + INGOT_BLOCK_ROWS - 1) / INGOT_BLOCK_ROWS : rows;
  cursor->next += text ? cursor->texts++->size : values * sizeof(double);
  return cells;
}

static const char *next_text(const char **cursor) {
  const char *text = *cursor;
  *cursor += padded(strlen(text) + 1);
  return text;
}

ingot_attachment ingot_part_next_array(const char **cursor) {
  const array_head *head = (const array_head *)*cursor;
  *cursor += sizeof *head;
  ingot_attachment attachment = {.row = head->row, .array = {.rank = (int)head->rank}};
  ingot_array *array = &attachment.array;
  for (int i = 0; i < array->rank; i++) array->shape[i] = head->shape[i];
  array->name = next_text(cursor);
  array->unit = next_text(cursor);
  array->axes = next_text(cursor);
  array->values = (const double *)*cursor;
  *cursor += ingot_array_size(array) * sizeof(double);
  return attachment;
}
