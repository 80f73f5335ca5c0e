#include "learn/folds.h"

#include <stdlib.h>

typedef struct {
  uint64_t place; /* shared by a group */
  size_t sample;
} shuffled_row;

static int by_place(const void *a, const void *b) {
  const shuffled_row *left = a;
  const shuffled_row *right = b;
  return (left->place > right->place) - (left->place < right->place);
}

ingot_status ingot_folds_deal(size_t sample_count, const uint64_t *groups, int wanted,
                              ingot_random *random, ingot_arena *arena, ingot_folds *folds,
                              ingot_error *error) {
  INGOT_SCRATCH(scratch);
  shuffled_row *entries;
  size_t *sizes;
  *folds = (ingot_folds){.sample_count = sample_count};
  INGOT_ALLOCATE(arena, folds->of, sample_count);
  INGOT_ALLOCATE(&scratch, entries, sample_count);
  INGOT_ALLOCATE(&scratch, sizes, (size_t)wanted);
  const uint64_t seed = ingot_random_bits(random);
  for (size_t i = 0; i < sample_count; i++) {
    ingot_random stream = ingot_random_stream(seed, groups ? groups[i] : i);
    entries[i] = (shuffled_row){.place = ingot_random_bits(&stream), .sample = i};
  }
  qsort(entries, sample_count, sizeof *entries, by_place);
  int fold = 0;
  for (size_t i = 0; i < sample_count; i++) {
    if (i == 0 || entries[i].place != entries[i - 1].place) {
      fold = 0;
      for (int other = 1; other < wanted; other++)
        if (sizes[other] < sizes[fold]) fold = other;
    }
    folds->of[entries[i].sample] = fold;
    folds->count += sizes[fold]++ == 0;
  }
  return INGOT_OK;
}

ingot_status ingot_folds_split(ingot_folds folds, int fold, ingot_arena *arena,
                               ingot_subset *training, ingot_subset *held_out, ingot_error *error) {
  size_t *indices;
  size_t count = 0;
  INGOT_ALLOCATE(arena, indices, folds.sample_count);
  for (size_t i = 0; i < folds.sample_count; i++)
    if (folds.of[i] != fold) indices[count++] = i;
  *training = (ingot_subset){.count = count, .indices = indices};
  *held_out = (ingot_subset){.count = folds.sample_count - count, .indices = indices + count};
  for (size_t i = 0; i < folds.sample_count; i++)
    if (folds.of[i] == fold) indices[count++] = i;
  return INGOT_OK;
}
