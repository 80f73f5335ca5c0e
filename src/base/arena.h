/* An arena owns many allocations and frees them together. An object keeps one as a member; a
 * function declares one with INGOT_SCRATCH. A zeroed arena is empty and ready. */
#pragma once

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct {
  struct ingot_arena_block *blocks;
  char *spare;
  size_t spare_size;
} ingot_arena;

/* Zeroed memory, aligned to 64 bytes when it is at least that long. NULL only when memory is
 * short, also for a count of zero. */
void *ingot_arena_allocate(ingot_arena *arena, size_t count, size_t size);
void ingot_arena_free(ingot_arena *arena);

/* Formats into new memory of the arena. */
ingot_status ingot_arena_print(ingot_arena *arena, const char **text, ingot_error *error,
                               const char *format, ...) INGOT_PRINTF(4);
ingot_status ingot_arena_vprint(ingot_arena *arena, const char **text, ingot_error *error,
                                const char *format, va_list arguments)
    __attribute__((format(printf, 4, 0)));

#define INGOT_SCRATCH(name) INGOT_SCOPED(ingot_arena_free) ingot_arena name = {0}

/* Points `pointer` at `count` zeroed items, or returns from the caller with an error. */
#define INGOT_ALLOCATE(arena, pointer, count)                                                      \
  do {                                                                                             \
    (pointer) = ingot_arena_allocate(arena, count, sizeof(__typeof__(*(pointer))));                \
    if (!(pointer)) return INGOT_ERROR(INGOT_FAILED, "out of memory");                             \
  } while (0)
