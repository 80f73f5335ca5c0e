#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct ingot_arena_block {
  struct ingot_arena_block *next;
};

enum { CACHE_LINE = 64, SHARED_BLOCK_SIZE = 4096 };

/* Small items share a block, except where AddressSanitizer should see the end of each. */
#ifdef __SANITIZE_ADDRESS__
static const size_t shared_below = 0;
#else
static const size_t shared_below = CACHE_LINE;
#endif

static char *add_block(ingot_arena *arena, size_t bytes) {
  struct ingot_arena_block *block = calloc(1, bytes + CACHE_LINE);
  if (!block) return NULL;
  block->next = arena->blocks;
  arena->blocks = block;
  return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE);
}

void *ingot_arena_allocate(ingot_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - CACHE_LINE) return NULL;
  if (bytes >= shared_below) return add_block(arena, bytes);

  const size_t alignment = 16;
  bytes = bytes ? (bytes + alignment - 1) / alignment * alignment : alignment;
  if (bytes > arena->spare_size) {
    char *block = add_block(arena, SHARED_BLOCK_SIZE);
    if (!block) return NULL;
    arena->spare = block;
    arena->spare_size = SHARED_BLOCK_SIZE;
  }
  char *item = arena->spare;
  arena->spare += bytes;
  arena->spare_size -= bytes;
  return item;
}

void ingot_arena_free(ingot_arena *arena) {
  /* The arena may itself live in one of its blocks. */
  struct ingot_arena_block *block = arena->blocks;
  *arena = (ingot_arena){0};
  while (block) {
    struct ingot_arena_block *next = block->next;
    free(block);
    block = next;
  }
}

ingot_status ingot_arena_vprint(ingot_arena *arena, const char **text, ingot_error *error,
                                const char *format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
  va_end(copy);
  char *printed;
  INGOT_ALLOCATE(arena, printed, size);
  vsnprintf(printed, size, format, arguments);
  *text = printed;
  return INGOT_OK;
}

ingot_status ingot_arena_print(ingot_arena *arena, const char **text, ingot_error *error,
                               const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const ingot_status status = ingot_arena_vprint(arena, text, error, format, arguments);
  va_end(arguments);
  return status;
}
