#include "run/store.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/progress.h"
#include "io/file.h"
#include "io/seal.h"
#include "io/stages.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Only files with this prefix are ever deleted. */
#define PREFIX "ingot-"
#define LOCK PREFIX "lock"
#define DRAFT PREFIX "unfinished"
#define MANIFEST PREFIX "run"

typedef struct {
  uint64_t size, hash;
} seal;

static ingot_status path_of(const ingot_store *store, const char *name, ingot_buffer *path,
                            ingot_error *error) {
  return ingot_buffer_print(path, error, "%s/%s", store->folder.data, name);
}

ingot_status ingot_store_path(const ingot_store *store, const char *name, ingot_arena *arena,
                              const char **path, ingot_error *error) {
  return ingot_arena_print(arena, path, error, "%s/" PREFIX "%s", store->folder.data, name);
}

ingot_status ingot_store_draft(MPI_Comm comm, const ingot_store *store, ingot_buffer *path,
                               ingot_error *error) {
  INGOT_TRY(INGOT_ON_MASTER(comm, ingot_buffer_print(path, error, "%s/" DRAFT "-%ld-%.0f.h5",
                                                     store->folder.data, (long)getpid(),
                                                     ingot_seconds() * 1e6)));
  return ingot_broadcast(comm, path, error);
}

/* The input's checksum is in the name, since a rank of a killed run may outlive its master. */
static void record_stem(const ingot_store *store, ingot_record_kind kind, char stem[64]) {
  static const char *const kinds[] = {"part", "part-state", "shared", "shared-state",
                                      "step", "step-state", "numbers"};
  snprintf(stem, 64, PREFIX "%.16s-%s.", store->input.hex, kinds[kind]);
}

static ingot_status record_path(const ingot_store *store, ingot_record record, ingot_buffer *path,
                                ingot_error *error) {
  char stem[64];
  record_stem(store, record.kind, stem);
  ingot_buffer_clear(path);
  return ingot_buffer_print(path, error, "%s/%s%" PRIu64, store->folder.data, stem, record.index);
}

static void close_folder(DIR **folder) {
  if (*folder) closedir(*folder);
}

/* Deletes what starts with `prefix`, but for the lock and the manifest. The folder of a run that
 * wrote into this one goes too. */
static void delete_below(int parent, const char *name, const char *prefix, bool whole) {
  const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | (whole ? O_NOFOLLOW : 0));
  INGOT_SCOPED(close_folder) DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    const char *found = entry->d_name;
    if (strncmp(found, prefix, strlen(prefix)) != 0) continue;
    if (!whole && (strcmp(found, LOCK) == 0 || strcmp(found, MANIFEST) == 0)) continue;
    if (unlinkat(descriptor, found, 0) == 0) continue;
    delete_below(descriptor, found, PREFIX, true);
    unlinkat(descriptor, found, AT_REMOVEDIR);
  }
}

static void delete_files(const ingot_store *store, const char *prefix) {
  delete_below(AT_FDCWD, store->folder.data, prefix, false);
}

static void delete_file(const ingot_store *store, const char *name) {
  INGOT_BUFFER(path);
  ingot_error ignored;
  if (path_of(store, name, &path, &ignored) == INGOT_OK) unlink(path.data);
}

/* The manifest goes last, so that no record is ever there without it. */
static void empty_folder(const ingot_store *store) {
  delete_files(store, PREFIX);
  delete_file(store, MANIFEST);
}

/* A killed run's ranks can take a moment to die. A file system without locks is no obstacle. */
static ingot_status lock_folder(ingot_store *store, const char *output, ingot_error *error) {
  INGOT_BUFFER(path);
  INGOT_TRY(path_of(store, LOCK, &path, error));
  for (int tenths = 0; tenths < 50; tenths++) {
    int made;
    do made = mkdir(store->folder.data, 0777);
    while (made != 0 && errno == EINTR);
    INGOT_REQUIRE(made == 0 || errno == EEXIST, INGOT_FAILED, "cannot make %s: %s",
                  store->folder.data, strerror(errno));
    const int file = ingot_file_open(path.data, O_RDWR | O_CREAT);
    INGOT_REQUIRE(file >= 0, INGOT_FAILED, "cannot write in %s: %s", store->folder.data,
                  strerror(errno));
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    const bool free = fcntl(file, F_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
    if (free && ingot_file_exists(path.data)) {
      store->lock = file;
      store->owner = true;
      return INGOT_OK;
    }
    close(file);
    nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
  }
  return INGOT_ERROR(INGOT_BAD_INPUT, "another run is writing %s", output);
}

/* The manifest is the input's checksum and, on the next line, the command. */
static ingot_status claim_folder(ingot_store *store, const ingot_store_request *request,
                                 ingot_error *error) {
  INGOT_TRY(ingot_buffer_print(&store->folder, error, "%s" INGOT_PARTS_SUFFIX, request->output));
  INGOT_TRY(lock_folder(store, request->output, error));
  INGOT_BUFFER(path);
  INGOT_BUFFER(manifest);
  INGOT_TRY(path_of(store, MANIFEST, &path, error));
  if (ingot_file_exists(path.data)) {
    INGOT_TRY(ingot_file_read(path.data, SIZE_MAX, &manifest, error));
    const char *text = ingot_buffer_text(&manifest);
    const char *line_end = strchr(text, '\n');
    const bool same = strncmp(text, store->input.hex, strlen(store->input.hex)) == 0;
    if (same && request->resume) {
      delete_files(store, DRAFT);
      return INGOT_OK;
    }
    INGOT_REQUIRE(
        request->force || !same, INGOT_BAD_INPUT,
        "%s holds an unfinished run; give --resume to continue it or --force to discard it",
        store->folder.data);
    INGOT_REQUIRE(request->force || line_end, INGOT_BAD_INPUT,
                  "%s is damaged; give --force to start again", path.data);
    INGOT_REQUIRE(
        request->force, INGOT_BAD_INPUT,
        "%s holds an unfinished run made from other input or by another version (%.600s); "
        "give --force to discard it",
        store->folder.data, line_end + 1);
  }
  empty_folder(store);
  store->is_new = true;
  ingot_buffer_clear(&manifest);
  INGOT_TRY(ingot_buffer_print(&manifest, error, "%s\n%s", store->input.hex, request->command));
  return ingot_file_write(path.data, manifest.data, manifest.size, true, error);
}

/* TMPDIR is local to a node, so a run over several nodes uses the working folder. */
static ingot_status make_temporary_folder(ingot_store *store, bool one_node, ingot_error *error) {
  const char *parent = one_node ? getenv("TMPDIR") : ".";
  if (!parent || !*parent) parent = "/tmp";
  INGOT_TRY(ingot_buffer_print(&store->folder, error, "%s/.ingot-XXXXXX", parent));
  INGOT_REQUIRE(mkdtemp(store->folder.data), INGOT_FAILED,
                "cannot make a temporary folder in %s: %s", parent, strerror(errno));
  store->owner = true;
  return INGOT_OK;
}

static bool leads_its_node(MPI_Comm comm) {
  MPI_Comm node;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const bool leads = ingot_rank(node) == 0;
  MPI_Comm_free(&node);
  return leads;
}

static bool on_one_node(MPI_Comm comm) {
  double nodes = leads_its_node(comm);
  ingot_reduce(comm, &nodes, 1, MPI_SUM);
  return nodes == 1;
}

/* Appends, as uint64_t, the number of each of the folder's files of that kind. */
static ingot_status list_numbers(const ingot_store *store, ingot_record_kind kind,
                                 ingot_buffer *numbers, ingot_error *error) {
  const int descriptor = ingot_file_open(store->folder.data, O_RDONLY | O_DIRECTORY);
  INGOT_SCOPED(close_folder) DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
  INGOT_REQUIRE(folder, INGOT_FAILED, "cannot read %s: %s", store->folder.data, strerror(errno));
  char stem[64];
  record_stem(store, kind, stem);
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (strncmp(entry->d_name, stem, strlen(stem)) != 0) continue;
    char *end;
    const uint64_t number = strtoull(entry->d_name + strlen(stem), &end, 10);
    if (!*end) INGOT_TRY(ingot_buffer_append(numbers, &number, sizeof number, error));
  }
  return INGOT_OK;
}

static ingot_status prepare_journal(MPI_Comm comm, ingot_store *store, ingot_buffer *path,
                                    ingot_error *error) {
  INGOT_REQUIRE(!leads_its_node(comm) || access(store->folder.data, W_OK) == 0 || errno == EINTR,
                INGOT_FAILED,
                "rank %d cannot write in %s (%s); give -o a folder that all ranks share",
                ingot_rank(comm), store->folder.data, strerror(errno));
  store->journal = calloc(1, sizeof *store->journal);
  store->placing = calloc(1, sizeof *store->placing);
  INGOT_REQUIRE(store->journal && store->placing, INGOT_FAILED, "out of memory");
  char stem[64];
  record_stem(store, INGOT_PART, stem);
  return path_of(store, stem, path, error);
}

ingot_status ingot_store_open(MPI_Comm comm, const ingot_store_request *request, ingot_store *store,
                              ingot_error *error) {
  *store = (ingot_store){.input = request->input, .temporary = !request->output, .lock = -1};
  const bool one_node = store->temporary && on_one_node(comm);
  INGOT_TRY(INGOT_ON_MASTER(comm, store->temporary ? make_temporary_folder(store, one_node, error)
                                                   : claim_folder(store, request, error)));
  INGOT_TRY(ingot_broadcast(comm, &store->folder, error));
  INGOT_BUFFER(stem);
  INGOT_BUFFER(earlier);
  INGOT_TRY(ingot_agree(comm, prepare_journal(comm, store, &stem, error), error));
  INGOT_TRY(INGOT_ON_MASTER(comm, list_numbers(store, INGOT_PART, &earlier, error)));
  INGOT_TRY(ingot_broadcast(comm, &earlier, error));
  return ingot_journal_open(comm, stem.data, &earlier, store->journal, error);
}

/* Gives the file of placed numbers that an earlier run left a name of this run's, as a draft has.
 */
static ingot_status find_placed(const ingot_store *store, ingot_buffer *path, bool *found,
                                ingot_error *error) {
  INGOT_BUFFER(numbers);
  INGOT_BUFFER(earlier);
  const uint64_t own = (uint64_t)(ingot_seconds() * 1e3) << 22 | (uint64_t)getpid();
  INGOT_TRY(
      record_path(store, (ingot_record){.kind = INGOT_PLACED_NUMBERS, .index = own}, path, error));
  INGOT_TRY(list_numbers(store, INGOT_PLACED_NUMBERS, &numbers, error));
  if (numbers.size == 0) return INGOT_OK;
  const ingot_record record = {.kind = INGOT_PLACED_NUMBERS,
                               .index = *(const uint64_t *)numbers.data};
  INGOT_TRY(record_path(store, record, &earlier, error));
  *found = ingot_file_rename(earlier.data, path->data);
  return INGOT_OK;
}

/* What goes through the journals is kept until the result is whole, so the disk holds it twice. */
static ingot_status check_room(MPI_Comm comm, ingot_store *store, double table, double placed,
                               bool begun, ingot_error *error) {
  size_t count;
  const ingot_journal_entry *entries = ingot_journal_entries(store->journal, &count);
  double stored = 0;
  for (size_t i = 0; i < count; i++) stored += (double)entries[i].size;
  ingot_reduce(comm, &stored, 1, MPI_SUM);
  const double needed = table - (begun ? placed : 0) + fdim(table - placed, stored);
  if (INGOT_ON_MASTER(comm, ingot_file_check_room(store->folder.data, needed, error)) == INGOT_OK)
    return INGOT_OK;
  ingot_error_locate(error, "cannot write in %s", store->folder.data);
  if (stored > 0) return INGOT_FAILED;
  if (store->is_new) ingot_store_remove(store);
  const ingot_error cause = *error;
  return INGOT_ERROR(INGOT_BAD_INPUT,
                     "%.800s; keep fewer rows with --where, or give -o another disk",
                     cause.message);
}

/* Numbers are placed with plain writes, which NFS does not keep apart between nodes. */
ingot_status ingot_store_expect(MPI_Comm comm, ingot_store *store, const ingot_forecast *forecast,
                                FILE *log, ingot_error *error) {
  ingot_placing *placing = store->placing;
  *placing = (ingot_placing){.layout = forecast->layout,
                             .row_count = forecast->row_count,
                             .part_rows = forecast->part_rows,
                             .is_lasting = !store->temporary};
  const double placeable = ingot_placing_bytes(placing);
  placing->is_active = placeable > 0 && on_one_node(comm);
  INGOT_BUFFER(path);
  bool begun = false;
  if (placeable > 0) {
    INGOT_TRY(INGOT_ON_MASTER(comm, find_placed(store, &path, &begun, error)));
    INGOT_TRY(ingot_broadcast(comm, &path, error));
    MPI_Bcast(&begun, 1, MPI_C_BOOL, 0, comm);
  }
  const double placed = placing->is_active ? placeable : 0;
  INGOT_TRY(check_room(comm, store, forecast->least_bytes, placed, begun, error));
  if (placing->is_active || begun) INGOT_TRY(ingot_placing_open(comm, placing, path.data, error));
  double dropped = 0;
  INGOT_TRY(ingot_agree(comm, ingot_placing_check_parts(placing, store->journal, &dropped, error),
                        error));
  ingot_reduce(comm, &dropped, 1, MPI_SUM);
  if (dropped > 0 && log && ingot_rank(comm) == 0)
    fprintf(log, "ingot: %s is damaged; %.0f of its parts will be done again\n", store->folder.data,
            dropped);
  return INGOT_OK;
}

/* A file system without links costs only the name. */
void ingot_store_name(const ingot_store *store, const char *name, const char *path) {
  if (!name) {
    delete_files(store, INGOT_FINISHED_STAGE_PREFIX);
    return;
  }
  INGOT_BUFFER(link);
  ingot_error ignored;
  if (ingot_buffer_print(&link, &ignored, "%s/" INGOT_FINISHED_STAGE_PREFIX "%s",
                         store->folder.data, name) == INGOT_OK &&
      symlink(ingot_path_name(path), link.data) != 0)
    errno = 0;
}

void ingot_store_remove(ingot_store *store) {
  if (store->journal) ingot_journal_remove(store->journal);
  if (store->placing) ingot_placing_close(store->placing);
  if (!store->owner) return;
  empty_folder(store);
  /* NFS keeps a file that is deleted while it is open, and with it the folder. */
  if (store->lock >= 0) close(store->lock);
  delete_file(store, LOCK);
  rmdir(store->folder.data);
  store->owner = false;
}

void ingot_store_close(ingot_store *store) {
  if (store->temporary) ingot_store_remove(store);
  if (store->owner) close(store->lock);
  if (store->journal) ingot_journal_close(store->journal);
  if (store->placing) ingot_placing_close(store->placing);
  free(store->placing);
  store->placing = NULL;
  free(store->journal);
  store->journal = NULL;
  ingot_buffer_free(&store->folder);
  store->owner = false;
}

ingot_status ingot_store_write(const ingot_store *store, ingot_record record, ingot_buffer *bytes,
                               bool flush, ingot_error *error) {
  if (record.kind == INGOT_PART) {
    INGOT_TRY(ingot_placing_place(store->placing, record.index, bytes, error));
    return ingot_journal_append(store->journal, record.index, bytes, flush && !store->temporary,
                                error);
  }
  const seal end = {.size = bytes->size, .hash = ingot_hash(ingot_buffer_text(bytes), bytes->size)};
  INGOT_TRY(ingot_buffer_append(bytes, &end, sizeof end, error));
  INGOT_BUFFER(path);
  INGOT_TRY(record_path(store, record, &path, error));
  return flush && !store->temporary
             ? ingot_file_write(path.data, bytes->data, bytes->size, true, error)
             : ingot_file_write_unflushed(path.data, bytes->data, bytes->size, error);
}

void ingot_store_drop(const ingot_store *store, ingot_record record) {
  INGOT_BUFFER(path);
  ingot_error ignored;
  if (record_path(store, record, &path, &ignored) == INGOT_OK) unlink(path.data);
}

static ingot_status drop_damaged(const char *path, ingot_error *error) {
  unlink(path);
  return INGOT_ERROR(INGOT_BAD_INPUT,
                     "%s was damaged or cut short and has been dropped; --resume redoes its work",
                     path);
}

ingot_status ingot_store_read(const ingot_store *store, ingot_record record, bool optional,
                              ingot_buffer *bytes, ingot_error *error) {
  ingot_buffer_clear(bytes);
  INGOT_BUFFER(path);
  INGOT_TRY(record_path(store, record, &path, error));
  if (optional && !ingot_file_exists(path.data)) return INGOT_OK;
  INGOT_TRY(ingot_file_read(path.data, SIZE_MAX, bytes, error));
  seal end;
  if (bytes->size < sizeof end) return drop_damaged(path.data, error);
  bytes->size -= sizeof end;
  memcpy(&end, bytes->data + bytes->size, sizeof end);
  bytes->data[bytes->size] = '\0';
  const bool sound = end.size == bytes->size && end.hash == ingot_hash(bytes->data, bytes->size);
  return sound ? INGOT_OK : drop_damaged(path.data, error);
}

/* For a few records that follow many, which a pass over the folder would read again and again. */
static ingot_status look_up(const ingot_store *store, ingot_record first, uint64_t count,
                            bool *present, ingot_error *error) {
  INGOT_BUFFER(path);
  for (uint64_t i = 0; i < count; i++) {
    INGOT_TRY(record_path(store, (ingot_record){.kind = first.kind, .index = first.index + i},
                          &path, error));
    present[i] = ingot_file_exists(path.data);
  }
  return INGOT_OK;
}

static ingot_status read_folder(const ingot_store *store, ingot_record first, uint64_t count,
                                bool *present, ingot_error *error) {
  if (count < first.index) return look_up(store, first, count, present, error);
  INGOT_BUFFER(found);
  INGOT_TRY(list_numbers(store, first.kind, &found, error));
  const uint64_t *numbers = (const uint64_t *)found.data;
  for (size_t i = 0; i < found.size / sizeof *numbers; i++)
    if (numbers[i] - first.index < count) present[numbers[i] - first.index] = true;
  return INGOT_OK;
}

static void list_parts(MPI_Comm comm, const ingot_store *store, uint64_t first, uint64_t count,
                       bool *present) {
  size_t entry_count;
  const ingot_journal_entry *entries = ingot_journal_entries(store->journal, &entry_count);
  for (size_t i = 0; i < entry_count; i++)
    if (entries[i].part - first < count) present[entries[i].part - first] = true;
  MPI_Allreduce(MPI_IN_PLACE, present, (int)count, MPI_C_BOOL, MPI_LOR, comm);
}

ingot_status ingot_store_list(MPI_Comm comm, const ingot_store *store, ingot_record first,
                              uint64_t count, ingot_buffer *present, ingot_error *error) {
  INGOT_TRY(
      ingot_agree(comm, ingot_buffer_append(present, NULL, count * sizeof(bool), error), error));
  if (first.kind == INGOT_PART) {
    list_parts(comm, store, first.index, count, (bool *)present->data);
    return INGOT_OK;
  }
  INGOT_TRY(INGOT_ON_MASTER(comm, read_folder(store, first, count, (bool *)present->data, error)));
  INGOT_TRY(ingot_broadcast(comm, present, error));
  ingot_status status = INGOT_OK;
  INGOT_BUFFER(bytes);
  for (uint64_t i = ingot_rank(comm); i < count; i += ingot_rank_count(comm)) {
    if (!((const bool *)present->data)[i]) continue;
    const ingot_status found = ingot_store_read(
        store, (ingot_record){.kind = first.kind, .index = first.index + i}, false, &bytes, error);
    if (found != INGOT_OK) status = found;
  }
  return ingot_agree(comm, status, error);
}
