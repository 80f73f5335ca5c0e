/* The seal at the end of every HDF5 file that ingot writes (docs/reference/formats.md): a checksum
 * of the bytes before it. It is checked before HDF5 reads any of them, as HDF5 can crash or hang on
 * damage. Long datasets that have checksums of their own are left out, so that a large file opens
 * at once. */
#pragma once

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* XXH3, in 64 bits. */
uint64_t ingot_hash(const void *bytes, size_t size);

typedef struct {
  uint64_t offset, size;
} ingot_extent;

ingot_status ingot_seal_image(ingot_buffer *bytes, ingot_error *error);

/* `left_out` holds extents in any order. */
ingot_status ingot_seal_file(const char *path, ingot_buffer *left_out, ingot_error *error);

/* Each refuses bytes that differ from their seal, and says whether there is one. */
ingot_status ingot_seal_check_image(const void *bytes, size_t size, bool *sealed,
                                    ingot_error *error);
ingot_status ingot_seal_check_file(const char *path, bool *sealed, ingot_error *error);
