#include "base/sort.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
  const double left = *(const double *)a;
  const double right = *(const double *)b;
  return (left > right) - (left < right);
}

void ingot_sort(size_t count, double *values) {
  qsort(values, count, sizeof *values, ascending);
}

typedef struct {
  double score;
  size_t place;
} entry;

static int largest_first(const void *a, const void *b) {
  const entry *left = a;
  const entry *right = b;
  if (left->score != right->score) return left->score > right->score ? -1 : 1;
  return left->place < right->place ? -1 : 1;
}

ingot_status ingot_sort_places(size_t count, const double *scores, ingot_arena *arena,
                               size_t **order, ingot_error *error) {
  entry *entries;
  INGOT_ALLOCATE(arena, entries, count);
  INGOT_ALLOCATE(arena, *order, count);
  for (size_t i = 0; i < count; i++) entries[i] = (entry){.score = scores[i], .place = i};
  qsort(entries, count, sizeof *entries, largest_first);
  for (size_t i = 0; i < count; i++) (*order)[i] = entries[i].place;
  return INGOT_OK;
}
