/* Which rows train, which choose the epoch, and which score. */
#include "learn/medoids.h"
#include "methods/phases/training/parts.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_ROWS = 20, MOST_CLUSTERS = 1000 };

/* 70/10/20, dealt in turn, so that a stratum of any size comes near those shares. */
static const ingot_phases_part turns[] = {
    INGOT_PHASES_TRAINING,   INGOT_PHASES_TRAINING, INGOT_PHASES_TEST,     INGOT_PHASES_TRAINING,
    INGOT_PHASES_VALIDATION, INGOT_PHASES_TRAINING, INGOT_PHASES_TRAINING, INGOT_PHASES_TEST,
    INGOT_PHASES_TRAINING,   INGOT_PHASES_TRAINING};

typedef struct {
  int order;
  uint64_t place;
  size_t row;
} shuffled_row;

static int by_order_and_place(const void *a, const void *b) {
  const shuffled_row *left = a;
  const shuffled_row *right = b;
  if (left->order != right->order) return left->order - right->order;
  return (left->place > right->place) - (left->place < right->place);
}

int ingot_phases_order(const ingot_phases_labels *labels, size_t row) {
  int order = 0;
  for (size_t e = 0; e < labels->fractions.columns; e++)
    order += ingot_matrix_row(labels->fractions, row)[e] > 0;
  return order;
}

/* A row's part depends on the seed and the table's compositions, not on the recipe, the order of
 * the rows or the other tables. */
static ingot_status deal_rows(const ingot_phases_data *data, const ingot_phases_table *table,
                              uint64_t seed, ingot_phases_part *parts, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  shuffled_row *entries;
  INGOT_ALLOCATE(&scratch, entries, table->count);
  for (size_t i = 0; i < table->count; i++) {
    const size_t row = table->first + i;
    ingot_random random = ingot_random_stream(seed, data->keys[row]);
    entries[i] = (shuffled_row){.order = ingot_phases_order(&data->labels, row),
                                .place = ingot_random_bits(&random),
                                .row = row};
  }
  qsort(entries, table->count, sizeof *entries, by_order_and_place);
  /* An alloy's temperatures stay together. */
  for (size_t i = 0, alloy = 0; i < table->count; i++) {
    alloy += i > 0 && entries[i].place != entries[i - 1].place;
    parts[entries[i].row] = turns[alloy % INGOT_COUNT(turns)];
  }
  return INGOT_OK;
}

/* Deals whole clusters of the first `rows` rows. They are numbered at random. */
static ingot_status deal_clusters(const ingot_phases_data *data, size_t rows, uint64_t seed,
                                  ingot_phases_part *parts, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = (size_t)fmin(MOST_CLUSTERS, fmax(10, sqrt((double)rows)));
  const ingot_matrix points = {.rows = rows,
                               .columns = data->labels.fractions.columns,
                               .values = data->labels.fractions.values};
  ingot_random random = ingot_random_stream(seed, 0);
  size_t medoids[MOST_CLUSTERS], *clusters;
  INGOT_ALLOCATE(&scratch, clusters, rows);
  INGOT_TRY(ingot_medoids_find(points, count, &random, medoids, clusters, error));
  for (size_t row = 0; row < rows; row++) parts[row] = turns[clusters[row] % INGOT_COUNT(turns)];
  return INGOT_OK;
}

static bool is_withheld(const ingot_phases_labels *labels, const ingot_phases_split *split,
                        size_t row) {
  return (split->highest_order && ingot_phases_order(labels, row) > split->highest_order) ||
         (split->left_out >= 0 && ingot_matrix_row(labels->fractions, row)[split->left_out] > 0);
}

ingot_status ingot_phases_divide(const ingot_phases_data *data, const ingot_phases_split *split,
                                 ingot_phases_part *parts, ingot_error *error) {
  const ingot_phases_table *end = data->tables + data->table_count;
  size_t fitted = 0;
  size_t usable = 0;
  for (const ingot_phases_table *table = data->tables; table < end; table++) {
    if (table->role != INGOT_PHASES_CHECK) fitted += table->count;
    if (table->role == INGOT_PHASES_DATA)
      INGOT_TRY(deal_rows(data, table, split->seed, parts, error));
  }
  if (split->by_medoids && fitted >= FEWEST_ROWS)
    INGOT_TRY(deal_clusters(data, fitted, split->seed, parts, error));
  for (const ingot_phases_table *table = data->tables; table < end; table++)
    for (size_t row = table->first; row < table->first + table->count; row++) {
      const bool withheld = is_withheld(&data->labels, split, row);
      if (table->role == INGOT_PHASES_CHECK)
        parts[row] = INGOT_PHASES_CHECKED;
      else if (table->role == INGOT_PHASES_EXTRA &&
               (withheld || parts[row] != INGOT_PHASES_TRAINING))
        parts[row] = INGOT_PHASES_UNUSED;
      else if (withheld)
        parts[row] = INGOT_PHASES_WITHHELD;
      else
        usable += table->role == INGOT_PHASES_DATA;
    }
  INGOT_REQUIRE(usable >= FEWEST_ROWS, INGOT_BAD_INPUT,
                "only %zu rows of --data are left to split; at least %d are needed", usable,
                FEWEST_ROWS);
  return INGOT_OK;
}
