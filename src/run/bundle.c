#include "run/bundle.h"

#include "base/parallel.h"
#include "base/stop.h"
#include "io/result_file.h"
#include "run/draft.h"

#include <string.h>

enum { MOST_COPIERS = 512 };

typedef struct {
  MPI_Comm comm;
  const ingot_bundle *bundle;
  const ingot_monitor *monitor;
  ingot_buffer places;  /* each member's group and path, with a zero after each */
  int copiers, spacing; /* how many ranks copy, and how far apart they are */
} copying;

/* The objects in a group of the result that are copied as they are. */
static const char *const small_groups[] = {"arrays", INGOT_LONG_CELLS_PATH};

/* What a result's file holds besides its cells; a stage is charged with all of its campaign's. */
static uint64_t small_bytes(const ingot_result *result) {
  bool has_any = false;
  for (size_t i = 0; i < INGOT_COUNT(small_groups); i++)
    has_any |= H5Lexists(result->group, small_groups[i], H5P_DEFAULT) > 0;
  INGOT_SCOPED(ingot_h5_close) hid_t file = H5Iget_file_id(result->group);
  hsize_t size = 0;
  if (!has_any || H5Fget_filesize(file, &size) < 0) return 0;
  for (size_t i = 0; i < result->layout.column_count; i++)
    size -= ingot_result_row_count(result) * result->shape.widths[i];
  return size;
}

static ingot_status measure(copying *self, uint64_t *size, ingot_error *error) {
  enum { ROOT_BYTES = 1 << 16 };
  uint64_t of_stages = 0; /* which share one file */
  *size = ROOT_BYTES;
  for (const ingot_note *note = self->bundle->notes.first; note; note = note->next)
    *size += strlen(note->text);
  for (const ingot_note *member = self->bundle->members.first; member; member = member->next) {
    INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
    INGOT_TRY(ingot_result_open(member->text, &result, error));
    *size += ingot_result_shape_size(&result->shape, &result->notes);
    const uint64_t small = small_bytes(result);
    if (!strstr(member->text, ":/"))
      *size += small;
    else if (small > of_stages)
      of_stages = small;
    INGOT_TRY(
        ingot_buffer_print(&self->places, error, "%s%c%s%c", member->name, 0, member->text, 0));
  }
  *size += of_stages;
  return INGOT_OK;
}

static ingot_status lay_out_member(const copying *self, const ingot_note *member, hid_t file,
                                   ingot_buffer *extents, ingot_error *error) {
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  INGOT_TRY(ingot_result_open(member->text, &result, error));
  INGOT_TRY(self->bundle->describe(self->bundle->context, member->name, &result->notes, error));
  INGOT_H5_HANDLE(links, H5Pcreate(H5P_LINK_CREATE), INGOT_FAILED, "out of memory");
  H5Pset_create_intermediate_group(links, 1);
  INGOT_H5_HANDLE(group, H5Gcreate2(file, member->name, links, H5P_DEFAULT, H5P_DEFAULT),
                  INGOT_FAILED, "cannot create %s", member->name);
  INGOT_TRY(ingot_result_lay_out(group, &result->shape, &result->notes, extents, error));
  for (size_t i = 0; i < INGOT_COUNT(small_groups); i++)
    INGOT_REQUIRE(H5Lexists(result->group, small_groups[i], H5P_DEFAULT) <= 0 ||
                      H5Ocopy(result->group, small_groups[i], group, small_groups[i], H5P_DEFAULT,
                              H5P_DEFAULT) >= 0,
                  INGOT_FAILED, "cannot copy %s", member->text);
  return INGOT_OK;
}

static ingot_status lay_out(void *context, hid_t file, ingot_buffer *extents, ingot_error *error) {
  const copying *self = context;
  const ingot_bundle *bundle = self->bundle;
  INGOT_TRY(ingot_h5_write_format(file, bundle->format, bundle->version, error));
  for (const ingot_note *member = bundle->members.first; member; member = member->next)
    INGOT_TRY(lay_out_member(self, member, file, extents, error));
  return ingot_h5_write_notes(file, &bundle->notes, error);
}

static ingot_status copy_member(const copying *self, const char *path, hid_t file,
                                const char *group, int *turn, ingot_error *error) {
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  INGOT_TRY(ingot_result_open(path, &result, error));
  INGOT_SCOPED(ingot_result_filler_close) ingot_result_filler filler;
  INGOT_TRY(ingot_result_filler_open(file, group, &result->shape, &filler, error));
  for (size_t first = 0, end; first < result->shape.block_count; first = end) {
    end = ingot_result_shape_step(&result->shape, first);
    *turn = (*turn + 1) % self->copiers;
    if (*turn * self->spacing != ingot_rank(self->comm)) continue;
    INGOT_TRY(ingot_stop_check(self->monitor, error));
    for (size_t column = 0; column < result->layout.column_count; column++) {
      const char *cells;
      INGOT_TRY(ingot_result_read_blocks(result, column, first, end, &cells, error));
      INGOT_TRY(ingot_result_fill(&filler, column, first, end, cells, error));
    }
  }
  return INGOT_OK;
}

static ingot_status fill(void *context, hid_t file, ingot_error *error) {
  const copying *self = context;
  int turn = 0;
  for (size_t at = 0; file >= 0 && at < self->places.size;) {
    const char *group = self->places.data + at;
    const char *path = group + strlen(group) + 1;
    at += strlen(group) + strlen(path) + 2;
    INGOT_TRY(copy_member(self, path, file, group, &turn, error));
  }
  return INGOT_OK;
}

/* Collective. As many ranks as have some megabytes each, by the size that rank 0 knows. */
static int choose_share_count(MPI_Comm comm, uint64_t size) {
  MPI_Bcast(&size, 1, MPI_UINT64_T, 0, comm);
  const uint64_t wanted = 1 + size / INGOT_DRAFT_SHARED_FROM;
  const int most = ingot_rank_count(comm) < MOST_COPIERS ? ingot_rank_count(comm) : MOST_COPIERS;
  return wanted < (uint64_t)most ? (int)wanted : most;
}

static void end_copying(copying *self) {
  ingot_buffer_free(&self->places);
}

ingot_status ingot_bundle_write(MPI_Comm comm, const ingot_bundle *bundle,
                                const ingot_monitor *monitor, const char *path,
                                ingot_error *error) {
  INGOT_SCOPED(end_copying) copying self = {.comm = comm, .bundle = bundle, .monitor = monitor};
  ingot_draft draft = {.lay_out = lay_out, .fill = fill, .context = &self};
  INGOT_TRY(INGOT_ON_MASTER(comm, measure(&self, &draft.size, error)));
  INGOT_TRY(ingot_broadcast(comm, &self.places, error));
  self.copiers = choose_share_count(comm, draft.size);
  self.spacing = ingot_rank_count(comm) / self.copiers;
  draft.writes =
      ingot_rank(comm) % self.spacing == 0 && ingot_rank(comm) / self.spacing < self.copiers;
  return ingot_draft_write(comm, &draft, path, error);
}

void ingot_bundle_free(ingot_bundle *bundle) {
  ingot_notes_free(&bundle->notes);
  ingot_notes_free(&bundle->members);
}

ingot_status ingot_check_stored(MPI_Comm comm, const char *path, ingot_error *error) {
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  INGOT_TRY(INGOT_ON_MASTER(comm, ingot_result_open(path, &result, error)));
  const int shares = choose_share_count(
      comm, result ? ingot_result_shape_size(&result->shape, &result->notes) : 0);
  ingot_status status = INGOT_OK;
  if (!result && ingot_rank(comm) < shares) status = ingot_result_open(path, &result, error);
  if (result) status = ingot_result_check(result, ingot_rank(comm), shares, error);
  return ingot_agree(comm, status, error);
}
