#include "learn/shapley.h"

#include <string.h>

/* A point against one background row. Features in which they agree are null players. */
typedef struct {
  const ingot_shapley *game;
  const double *point, *row;
  size_t *players, player_count, *order;
  ingot_matrix coalitions;
  double *worths, *values;
} contest;

static void credit(const contest *c, size_t feature, double weight, size_t with, size_t without) {
  const size_t width = c->game->output_count;
  weight /= (double)c->game->background.rows;
  for (size_t k = 0; k < width; k++)
    c->values[feature * width + k] +=
        weight * (c->worths[with * width + k] - c->worths[without * width + k]);
}

/* Coalition `to` is `from` with one more feature. */
static void extend(const contest *c, size_t to, size_t from, size_t feature) {
  double *row = ingot_matrix_row(c->coalitions, to);
  memcpy(row, ingot_matrix_row(c->coalitions, from), c->coalitions.columns * sizeof *row);
  row[feature] = c->point[feature];
}

static ingot_status play(contest *c, size_t count, ingot_error *error) {
  c->coalitions.rows = count;
  return c->game->predict(c->game->model, c->coalitions, c->worths, error);
}

/* A coalition of s among n players weighs s! (n - 1 - s)! / n!. */
static ingot_status enumerate(contest *c, ingot_error *error) {
  const size_t n = c->player_count;
  const size_t count = (size_t)1 << n;
  double weights[64] = {1 / (double)n};
  for (size_t s = 1; s < n; s++) weights[s] = weights[s - 1] * (double)s / (double)(n - s);
  memcpy(c->coalitions.values, c->row, c->coalitions.columns * sizeof(double));
  for (size_t set = 1; set < count; set++)
    extend(c, set, set & (set - 1), c->players[__builtin_ctzll(set)]);
  INGOT_TRY(play(c, count, error));
  for (size_t set = 0; set + 1 < count; set++) {
    const double weight = weights[__builtin_popcountll(set)];
    for (size_t absent = count - 1 - set; absent; absent &= absent - 1)
      credit(c, c->players[__builtin_ctzll(absent)], weight, set | (absent & -absent), set);
  }
  return INGOT_OK;
}

/* Coalitions 0 to n follow the order, and those after them its reverse, but for the ends. */
static ingot_status permute(contest *c, ingot_random *random, ingot_error *error) {
  const size_t n = c->player_count;
  const double weight = .5 / (double)c->game->permutation_count;
  ingot_random_permutation(random, n, c->order);
  memcpy(c->coalitions.values, c->row, c->coalitions.columns * sizeof(double));
  for (size_t i = 0; i < n; i++) extend(c, i + 1, i, c->players[c->order[i]]);
  for (size_t i = 0; i + 1 < n; i++)
    extend(c, n + 1 + i, i ? n + i : 0, c->players[c->order[n - 1 - i]]);
  INGOT_TRY(play(c, 2 * n, error));
  for (size_t i = 0; i < n; i++) {
    credit(c, c->players[c->order[i]], weight, i + 1, i);
    credit(c, c->players[c->order[n - 1 - i]], weight, i + 1 < n ? n + 1 + i : n, i ? n + i : 0);
  }
  return INGOT_OK;
}

ingot_status ingot_shapley_values(const ingot_shapley *game, const double *point,
                                  ingot_random *random, double *values, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t features = game->background.columns;
  const size_t sets =
      (size_t)1 << (features < game->most_enumerated ? features : game->most_enumerated);
  const size_t most = sets > 2 * features ? sets : 2 * features;
  contest c = {.game = game, .point = point, .values = values};
  INGOT_ALLOCATE(&scratch, c.players, features);
  INGOT_ALLOCATE(&scratch, c.order, features);
  INGOT_ALLOCATE(&scratch, c.worths, most * game->output_count);
  INGOT_TRY(ingot_matrix_create(&scratch, most, features, &c.coalitions, error));
  memset(values, 0, features * game->output_count * sizeof *values);
  for (size_t b = 0; b < game->background.rows; b++) {
    c.row = ingot_matrix_row(game->background, b);
    c.player_count = 0;
    for (size_t j = 0; j < features; j++)
      if (point[j] != c.row[j]) c.players[c.player_count++] = j;
    if (c.player_count > game->most_enumerated)
      for (size_t p = 0; p < game->permutation_count; p++) INGOT_TRY(permute(&c, random, error));
    else if (c.player_count)
      INGOT_TRY(enumerate(&c, error));
  }
  return INGOT_OK;
}
