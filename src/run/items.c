#include "run/items.h"

#include "base/parallel.h"
#include "run/part.h"

#include <math.h>

/* A chunk should outweigh its dealing and its record, and be little to lose or to wait for. */
static const double shortest_chunk_seconds = 0.004, longest_chunk_seconds = 0.25;

/* Beyond this many, chunks grow: every rank lists them all, and this gives 10,000 ranks 100 each.
 */
static const double most_chunks = 1e6;
static const double chunks_wanted = 256, most_cells_in_chunk = 1 << 20, most_items = 1e8;

ingot_status ingot_items_cut(const ingot_space *space, const ingot_evaluator *evaluator,
                             ingot_cut *cut, ingot_error *error) {
  const double cost = evaluator->seconds_per_point;
  const double batch = (double)evaluator->batch_size;
  const double columns = (double)(space->layout.column_count + evaluator->layout.column_count);
  const double even_share = (double)space->size / chunks_wanted * cost;
  const double seconds = fmin(fmax(even_share, shortest_chunk_seconds), longest_chunk_seconds);
  const double points =
      fmax(fmin(seconds / cost, most_cells_in_chunk / columns), (double)space->size / most_chunks);
  cut->chunk_size = evaluator->variant_count > 1 || cost > longest_chunk_seconds
                        ? (uint64_t)batch
                        : (uint64_t)(batch * fmax(1, floor(points / batch)));
  const uint64_t chunks = (space->size + cut->chunk_size - 1) / cut->chunk_size;
  cut->item_count = chunks * (uint64_t)evaluator->variant_count;
  INGOT_REQUIRE((double)cut->item_count <= most_items, INGOT_BAD_INPUT,
                "%.3g points make %.3g work items for this method; the limit is %.0e",
                (double)space->size, (double)cut->item_count, most_items);
  return INGOT_OK;
}

static ingot_status make_part(void *context, uint64_t item, const ingot_work *work,
                              ingot_buffer *part, ingot_error *error) {
  ingot_items *items = context;
  ingot_assembly *assembly = &items->assembly;
  const ingot_evaluator *evaluator = assembly->evaluator;
  const uint64_t chunk_size = items->cut.chunk_size;
  const uint64_t variants = (uint64_t)evaluator->variant_count;
  ingot_rows_clear(&assembly->joined);
  const uint64_t first = item / variants * chunk_size;
  const uint64_t size = assembly->space->size;
  const uint64_t end = first + chunk_size < size ? first + chunk_size : size;
  for (uint64_t at = first; at < end; at += evaluator->batch_size) {
    if (at > first) INGOT_TRY(ingot_poll(&work->poller, error));
    const size_t count = end - at < evaluator->batch_size ? end - at : evaluator->batch_size;
    INGOT_TRY(ingot_assembly_add(assembly, work, at, count, (int)(item % variants), error));
  }
  return ingot_rank(work->comm) == 0 ? ingot_part_pack(&assembly->joined, part, error) : INGOT_OK;
}

ingot_status ingot_items_complete(ingot_items *items, const ingot_workers *workers,
                                  ingot_notes *notes, ingot_error *error) {
  const ingot_evaluator *evaluator = items->assembly.evaluator;
  INGOT_TRY(ingot_tasks_prepare(workers, evaluator, 0, notes, error));
  const int variants = evaluator->variant_count;
  const ingot_tasks tasks = {.first = {.kind = INGOT_PART, .index = 0},
                             .count = items->cut.item_count,
                             .make = make_part,
                             .context = items,
                             .keeps_checkpoints = items->cut.chunk_size == 1,
                             .most_ranks = evaluator->most_ranks,
                             .unit = variants > 1 ? "calculations" : "alloys",
                             .amount = (double)items->assembly.space->size * variants};
  return ingot_tasks_complete(workers, &tasks, error);
}
