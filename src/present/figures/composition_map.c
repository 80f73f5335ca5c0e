#include "present/figures/composition_map.h"

#include "base/sort.h"
#include "chem/elements.h"
#include "learn/scores.h"

#include <math.h>

static ingot_status merge(size_t set_count, const ingot_alloy_set *sets, ingot_arena *arena,
                          ingot_batch *all, ingot_error *error) {
  int *elements;
  int count = 0;
  int places[INGOT_ELEMENT_COUNT] = {0}; /* counted from 1 */
  size_t rows = 0;
  double *row;
  INGOT_ALLOCATE(arena, elements, INGOT_ELEMENT_COUNT);
  for (const ingot_alloy_set *set = sets; set < sets + set_count; rows += set++->alloys.count)
    for (int e = 0; e < set->alloys.element_count; e++) {
      const int z = set->alloys.elements[e];
      if (!places[z]) {
        elements[count] = z;
        places[z] = ++count;
      }
    }
  INGOT_ALLOCATE(arena, row, rows * count);
  *all =
      (ingot_batch){.count = rows, .element_count = count, .elements = elements, .fractions = row};
  for (const ingot_alloy_set *set = sets; set < sets + set_count; set++) {
    const double *from = set->alloys.fractions;
    for (size_t i = 0; i < set->alloys.count; i++, row += count)
      for (int e = 0; e < set->alloys.element_count; e++)
        row[places[set->alloys.elements[e]] - 1] = *from++;
  }
  return INGOT_OK;
}

/* Each element's symbol stands at the median of the alloys of which it is over half, or, where
 * bounds keep it lower, near its most. */
static ingot_status name_regions(const ingot_composition_map *map, ingot_arena *arena,
                                 ingot_plot_layer *layer, ingot_error *error) {
  const ingot_batch *alloys = &map->alloys;
  const size_t width = (size_t)alloys->element_count;
  const char **names;
  double *places, *members;
  size_t count = 0;
  INGOT_ALLOCATE(arena, names, width);
  INGOT_ALLOCATE(arena, places, 2 * width);
  INGOT_ALLOCATE(arena, members, alloys->count);
  for (size_t e = 0; e < width; e++) {
    size_t rich = 0;
    double most = 0;
    for (size_t i = 0; i < alloys->count; i++) most = fmax(most, alloys->fractions[i * width + e]);
    const double plenty = fmin(.5, .8 * most);
    for (size_t axis = 0; axis < 2; axis++) {
      rich = 0;
      for (size_t i = 0; i < alloys->count; i++)
        if (alloys->fractions[i * width + e] > plenty)
          members[rich++] = (axis ? map->y : map->x)[i];
      ingot_sort(rich, members);
      places[axis * width + count] = members[rich / 2];
    }
    if (rich) names[count++] = ingot_element_symbol(alloys->elements[e]);
  }
  *layer = (ingot_plot_layer){.kind = INGOT_PLOT_TEXTS,
                              .count = count,
                              .x = places,
                              .y = places + width,
                              .texts = names,
                              .colour = INGOT_PLOT_BLACK};
  return INGOT_OK;
}

ingot_status ingot_composition_map_create(size_t set_count, const ingot_alloy_set *sets,
                                          const ingot_tsne_settings *settings, ingot_arena *arena,
                                          ingot_composition_map *map, ingot_error *error) {
  INGOT_TRY(merge(set_count, sets, arena, &map->alloys, error));
  const ingot_matrix points = {.rows = map->alloys.count,
                               .columns = (size_t)map->alloys.element_count,
                               .values = (double *)map->alloys.fractions};
  INGOT_ALLOCATE(arena, map->x, points.rows);
  INGOT_ALLOCATE(arena, map->y, points.rows);
  INGOT_ALLOCATE(arena, map->layers, set_count + 1);
  INGOT_TRY(ingot_tsne(points, settings, map->x, map->y, &map->divergence, error));
  for (size_t s = 0, first = 0; s < set_count; first += sets[s++].alloys.count) {
    const size_t count = sets[s].alloys.count;
    ingot_plot_layer *layer = &map->layers[s];
    *layer = (ingot_plot_layer){.kind = INGOT_PLOT_POINTS,
                                .label = sets[s].label,
                                .count = count,
                                .x = map->x + first,
                                .y = map->y + first,
                                .colour = s ? (int)s : INGOT_PLOT_GREY};
    if (!s) continue;
    layer->marker = count <= 10 ? INGOT_PLOT_STAR : (s - 1) % INGOT_PLOT_STAR;
    layer->size = count <= 10 ? 8 : count <= 200 ? 4.5 : 2.8;
  }
  map->panel = (ingot_plot_panel){.layers = map->layers,
                                  .layer_count = set_count + 1,
                                  .x = {.label = "t-SNE 1", .bare = true},
                                  .y = {.label = "t-SNE 2", .bare = true},
                                  .equal = true,
                                  .width = 320,
                                  .height = 320};
  return name_regions(map, arena, &map->layers[set_count], error);
}
