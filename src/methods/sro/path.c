#include "methods/sro/path.h"

#include <math.h>
#include <string.h>

/* A prerequisite's outcome; the values of the interactions follow it. */
struct ingot_sro_record {
  ingot_response_summary summary;
  int variant, temperature_count;
  double curie; /* of the interactions */
  double fractions[INGOT_ELEMENT_COUNT];
};
typedef struct ingot_sro_record record;

ingot_status ingot_sro_path_prepare(const ingot_sro_path *path, const ingot_work *work,
                                    size_t index, ingot_buffer *outcome, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_TABLE(point);
  const ingot_space *space = path->space;
  const size_t variants = path->source->request.lattice_count;
  record head = {.variant = (int)(index % variants)};
  INGOT_TRY(ingot_space_read(space, index / variants, 1, &point, error));
  if (!point.row_count || *ingot_table_text(&point, INGOT_SPACE_STATUS, 0)) return INGOT_OK;
  for (int e = 0; e < space->element_count; e++)
    head.fractions[e] = *ingot_table_numbers(&point, INGOT_SPACE_FIRST_FRACTION + e);

  const ingot_batch batch = {.count = 1,
                             .element_count = space->element_count,
                             .elements = space->elements,
                             .fractions = head.fractions};
  ingot_response_alloy alloy;
  INGOT_TRY(
      ingot_sro_source_solve(&scratch, path->source, work, &batch, head.variant, &alloy, error));
  head.summary = alloy.summary;
  head.temperature_count = alloy.interactions.temperature_count;
  head.curie = alloy.interactions.curie;
  INGOT_TRY(ingot_buffer_append(outcome, &head, sizeof head, error));
  if (*head.summary.failure || path->count > INGOT_SRO_MOST_KEPT) return INGOT_OK;
  const size_t count = ingot_order_table_count(&alloy.interactions) *
                       ingot_order_interactions_size(&alloy.interactions);
  return ingot_buffer_append(outcome, alloy.interactions.values, count * sizeof(double), error);
}

ingot_status ingot_sro_path_accept(ingot_sro_path *path, const ingot_buffer *outcome,
                                   ingot_error *error) {
  if (outcome->size < sizeof(record)) return INGOT_OK;
  record head;
  memcpy(&head, outcome->data, sizeof head);
  if (!*head.summary.failure)
    path->highest_spinodal = fmax(path->highest_spinodal, ingot_response_onset(&head.summary));
  if (path->count > INGOT_SRO_MOST_KEPT) return INGOT_OK;
  INGOT_ALLOCATE(path->source->arena, path->kept[path->kept_count],
                 outcome->size / sizeof(record) + 1);
  memcpy(path->kept[path->kept_count++], outcome->data, outcome->size);
  return INGOT_OK;
}

bool ingot_sro_path_recall(const ingot_sro_path *path, const ingot_batch *batch, int variant,
                           ingot_response_alloy *alloy) {
  for (size_t i = 0; i < path->kept_count; i++) {
    record *kept = path->kept[i];
    bool same = kept->variant == variant;
    for (int e = 0; e < batch->element_count; e++)
      same &= kept->fractions[e] == batch->fractions[e];
    if (!same) continue;
    ingot_order_interactions *interactions = &alloy->interactions;
    alloy->summary = kept->summary;
    *interactions = (ingot_order_interactions){.lattice = &path->source->lattices[variant],
                                               .temperature_count = kept->temperature_count,
                                               .curie = kept->curie,
                                               .values = (double *)(kept + 1)};
    for (int e = 0; e < batch->element_count && !*kept->summary.failure; e++)
      if (batch->fractions[e] != 0)
        interactions->concentrations[interactions->species++] = batch->fractions[e];
    return true;
  }
  return false;
}
