#include "io/seal.h"

#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

/* A shorter file is covered whole, so that any damage shows before its first row is printed. */
enum { LONGEST_COVERED_WHOLE = 16 << 20 };

/* The last bytes of a file, after the extents that are left out. The hash covers those too. */
typedef struct {
  uint64_t extent_count, hash;
  char mark[8];
} seal;

static const char mark[8] = {'i', 'n', 'g', 'o', 't', 's', 'u', 'm'};

/* An open file, or bytes in memory. */
typedef struct {
  int file;
  const char *bytes;
  uint64_t size;
} medium;

uint64_t ingot_hash(const void *bytes, size_t size) {
  return XXH3_64bits(bytes, size);
}

static ingot_status fetch(const medium *from, uint64_t offset, void *bytes, size_t size,
                          ingot_error *error) {
  if (from->bytes) memcpy(bytes, from->bytes + offset, size);
  INGOT_REQUIRE(from->bytes || ingot_file_read_at(from->file, bytes, size, offset), INGOT_BAD_INPUT,
                "%s", strerror(errno));
  return INGOT_OK;
}

static void free_state(XXH3_state_t **state) {
  XXH3_freeState(*state);
}

static ingot_status refuse(ingot_error *error) {
  return INGOT_ERROR(INGOT_BAD_INPUT, "the file is damaged: it differs from its checksum");
}

/* Of the bytes up to `end`, without the extents, which rise. */
static ingot_status hash_around(const medium *from, uint64_t end, const ingot_extent *extents,
                                size_t count, uint64_t *hash, ingot_error *error) {
  INGOT_SCOPED(free_state) XXH3_state_t *state = XXH3_createState();
  INGOT_REQUIRE(state, INGOT_FAILED, "out of memory");
  XXH3_64bits_reset(state);
  uint64_t at = 0;
  for (size_t i = 0; i <= count; i++) {
    const ingot_extent gap = i < count ? extents[i] : (ingot_extent){.offset = end, .size = 0};
    if (gap.offset < at || gap.offset > end || gap.size > end - gap.offset) return refuse(error);
    while (at < gap.offset) {
      char block[1 << 16];
      const size_t size = gap.offset - at < sizeof block ? gap.offset - at : sizeof block;
      INGOT_TRY(fetch(from, at, block, size, error));
      XXH3_64bits_update(state, block, size);
      at += size;
    }
    at += gap.size;
  }
  *hash = XXH3_64bits_digest(state);
  return INGOT_OK;
}

static ingot_status check(const medium *from, bool *sealed, ingot_error *error) {
  enum { MOST_EXTENTS = 1 << 20 };
  seal end;
  *sealed = false;
  if (from->size < sizeof end) return INGOT_OK;
  const uint64_t covered = from->size - sizeof end;
  INGOT_TRY(fetch(from, covered, &end, sizeof end, error));
  *sealed = memcmp(end.mark, mark, sizeof mark) == 0;
  if (!*sealed) return INGOT_OK;
  if (end.extent_count > MOST_EXTENTS || end.extent_count > covered / sizeof(ingot_extent))
    return refuse(error);
  INGOT_BUFFER(extents);
  INGOT_TRY(ingot_buffer_append(&extents, NULL, end.extent_count * sizeof(ingot_extent), error));
  INGOT_TRY(fetch(from, covered - extents.size, extents.data, extents.size, error));
  uint64_t hash = 0;
  INGOT_TRY(
      hash_around(from, covered, (ingot_extent *)extents.data, end.extent_count, &hash, error));
  return hash == end.hash ? INGOT_OK : refuse(error);
}

ingot_status ingot_seal_check_image(const void *bytes, size_t size, bool *sealed,
                                    ingot_error *error) {
  return check(&(medium){.bytes = bytes, .size = size}, sealed, error);
}

ingot_status ingot_seal_check_file(const char *path, bool *sealed, ingot_error *error) {
  INGOT_SCOPED(ingot_file_close) int file = ingot_file_open(path, O_RDONLY);
  struct stat about;
  INGOT_REQUIRE(file >= 0 && fstat(file, &about) == 0, INGOT_BAD_INPUT, "%s", strerror(errno));
  char start[8];
  INGOT_REQUIRE(S_ISREG(about.st_mode) && ingot_file_read_at(file, start, sizeof start, 0),
                INGOT_BAD_INPUT, "not an HDF5 file");
  return check(&(medium){.file = file, .size = (uint64_t)about.st_size}, sealed, error);
}

ingot_status ingot_seal_image(ingot_buffer *bytes, ingot_error *error) {
  seal end = {.hash = ingot_hash(bytes->data, bytes->size)};
  memcpy(end.mark, mark, sizeof mark);
  return ingot_buffer_append(bytes, &end, sizeof end, error);
}

static int by_offset(const void *one, const void *other) {
  const uint64_t a = ((const ingot_extent *)one)->offset;
  const uint64_t b = ((const ingot_extent *)other)->offset;
  return (a > b) - (a < b);
}

ingot_status ingot_seal_file(const char *path, ingot_buffer *left_out, ingot_error *error) {
  INGOT_SCOPED(ingot_file_close) int file = ingot_file_open(path, O_RDWR);
  struct stat about;
  INGOT_REQUIRE(file >= 0 && fstat(file, &about) == 0, INGOT_FAILED, "%s", strerror(errno));
  ingot_extent *extents = (ingot_extent *)left_out->data;
  seal end = {0};
  if (about.st_size > LONGEST_COVERED_WHOLE) end.extent_count = left_out->size / sizeof *extents;
  if (end.extent_count) qsort(extents, end.extent_count, sizeof *extents, by_offset);
  memcpy(end.mark, mark, sizeof mark);
  const size_t listed = end.extent_count * sizeof *extents;
  const medium from = {.file = file, .size = (uint64_t)about.st_size + listed};
  INGOT_REQUIRE(ingot_file_write_at(file, extents, listed, (uint64_t)about.st_size), INGOT_FAILED,
                "%s", strerror(errno));
  INGOT_TRY(hash_around(&from, from.size, extents, end.extent_count, &end.hash, error));
  INGOT_REQUIRE(ingot_file_write_at(file, &end, sizeof end, from.size), INGOT_FAILED, "%s",
                strerror(errno));
  return INGOT_OK;
}
