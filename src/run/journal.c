#include "run/journal.h"

#include "base/parallel.h"
#include "io/file.h"
#include "io/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What stands before each part. */
typedef struct {
  uint64_t part, size, hash, head_size, head_hash;
  uint64_t own_hash; /* of the above */
  uint64_t dropped;
} heading;

typedef struct {
  char text[PATH_MAX + 24];
} file_path;

static file_path path_of(const ingot_journal *journal, uint64_t file) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s%" PRIu64, journal->stem.data, file);
  return path;
}

static ingot_status failure(const ingot_journal *journal, const char *action, uint64_t file,
                            ingot_error *error) {
  const char *cause = strerror(errno);
  return INGOT_ERROR(INGOT_FAILED, "cannot %s %s: %s", action, path_of(journal, file).text, cause);
}

static bool is_sound(const heading *found) {
  return found->own_hash == ingot_hash(found, offsetof(heading, own_hash));
}

static ingot_status open_to_read(ingot_journal *journal, uint64_t file, int *descriptor,
                                 ingot_error *error) {
  *descriptor = journal->writing;
  if (journal->is_writing && file == journal->own_file) return INGOT_OK;
  if (!journal->is_reading || journal->file_read != file) {
    if (journal->is_reading) close(journal->reading);
    journal->reading = ingot_file_open(path_of(journal, file).text, O_RDWR);
    journal->is_reading = journal->reading >= 0;
    journal->file_read = file;
  }
  *descriptor = journal->reading;
  return journal->is_reading ? INGOT_OK : failure(journal, "read", file, error);
}

static ingot_status scan(ingot_journal *journal, uint64_t file, ingot_error *error) {
  int descriptor;
  struct stat about;
  INGOT_TRY(ingot_buffer_append(&journal->files, &file, sizeof file, error));
  INGOT_TRY(open_to_read(journal, file, &descriptor, error));
  if (fstat(descriptor, &about) != 0) return failure(journal, "read", file, error);
  heading found;
  for (uint64_t at = 0; at + sizeof found <= (uint64_t)about.st_size;
       at += sizeof found + found.size) {
    if (!ingot_file_read_at(descriptor, &found, sizeof found, at))
      return failure(journal, "read", file, error);
    if (!is_sound(&found) || at + sizeof found + found.size > (uint64_t)about.st_size) break;
    const ingot_journal_entry entry = {
        .part = found.part, .size = found.size, .file = file, .offset = at};
    if (!found.dropped)
      INGOT_TRY(ingot_buffer_append(&journal->entries, &entry, sizeof entry, error));
  }
  return INGOT_OK;
}

ingot_status ingot_journal_open(MPI_Comm comm, const char *stem, const ingot_buffer *earlier,
                                ingot_journal *journal, ingot_error *error) {
  const uint64_t rank = (uint64_t)ingot_rank(comm);
  *journal = (ingot_journal){.own_file = rank, .stride = (uint64_t)ingot_rank_count(comm)};
  ingot_status status = ingot_buffer_print(&journal->stem, error, "%s", stem);
  const uint64_t *files = (const uint64_t *)earlier->data;
  for (size_t i = 0; i < earlier->size / sizeof *files && status == INGOT_OK; i++) {
    if (files[i] + 1 + rank > journal->own_file) journal->own_file = files[i] + 1 + rank;
    if (i % journal->stride == rank) status = scan(journal, files[i], error);
  }
  return ingot_agree(comm, status, error);
}

static void close_files(ingot_journal *journal) {
  if (journal->is_writing) close(journal->writing);
  if (journal->is_reading) close(journal->reading);
  journal->is_writing = journal->is_reading = false;
}

void ingot_journal_close(ingot_journal *journal) {
  close_files(journal);
  ingot_buffer_free(&journal->stem);
  ingot_buffer_free(&journal->entries);
  ingot_buffer_free(&journal->files);
}

/* NFS keeps a file that is deleted while it is open, and with it the folder. */
void ingot_journal_remove(ingot_journal *journal) {
  close_files(journal);
  const uint64_t *files = (const uint64_t *)journal->files.data;
  for (size_t i = 0; i < journal->files.size / sizeof *files; i++)
    unlink(path_of(journal, files[i]).text);
  ingot_buffer_clear(&journal->files);
  ingot_buffer_clear(&journal->entries);
}

/* A rank of a killed run may outlive its master and take a number, so no file is ever shared. */
static ingot_status create_own_file(ingot_journal *journal, ingot_error *error) {
  for (;; journal->own_file += journal->stride) {
    journal->writing =
        ingot_file_open(path_of(journal, journal->own_file).text, O_RDWR | O_CREAT | O_EXCL);
    if (journal->writing >= 0) break;
    if (errno != EEXIST) return failure(journal, "write", journal->own_file, error);
  }
  journal->is_writing = true;
  return ingot_buffer_append(&journal->files, &journal->own_file, sizeof journal->own_file, error);
}

ingot_status ingot_journal_append(ingot_journal *journal, uint64_t part, const ingot_buffer *bytes,
                                  bool flush, ingot_error *error) {
  if (!journal->is_writing) INGOT_TRY(create_own_file(journal, error));
  heading made = {.part = part, .size = bytes->size, .hash = ingot_hash(bytes->data, bytes->size)};
  memcpy(&made.head_size, bytes->data, sizeof made.head_size);
  made.head_hash = ingot_hash(bytes->data, made.head_size);
  made.own_hash = ingot_hash(&made, offsetof(heading, own_hash));
  const ingot_journal_entry entry = {
      .part = part, .size = made.size, .file = journal->own_file, .offset = journal->own_size};
  if (!ingot_file_write_at(journal->writing, &made, sizeof made, entry.offset) ||
      !ingot_file_write_at(journal->writing, bytes->data, made.size, entry.offset + sizeof made) ||
      (flush && !ingot_file_flush(journal->writing)))
    return failure(journal, "write", entry.file, error);
  journal->own_size += sizeof made + made.size;
  return ingot_buffer_append(&journal->entries, &entry, sizeof entry, error);
}

void ingot_journal_drop(ingot_journal *journal, const ingot_journal_entry *entry) {
  const uint64_t dropped = 1;
  int descriptor;
  ingot_error ignored;
  if (open_to_read(journal, entry->file, &descriptor, &ignored) == INGOT_OK)
    ingot_file_write_at(descriptor, &dropped, sizeof dropped,
                        entry->offset + offsetof(heading, dropped));
}

/* Reads the whole part into `bytes`, or with `head` only its head into that. */
static ingot_status read_checked(ingot_journal *journal, const ingot_journal_entry *entry,
                                 void *bytes, ingot_buffer *head, ingot_error *error) {
  int descriptor;
  heading found;
  INGOT_TRY(open_to_read(journal, entry->file, &descriptor, error));
  errno = ENODATA;
  bool read = ingot_file_read_at(descriptor, &found, sizeof found, entry->offset) &&
              is_sound(&found) && found.size == entry->size;
  if (read && head) {
    ingot_buffer_clear(head);
    INGOT_TRY(ingot_buffer_append(head, NULL, found.head_size, error));
    bytes = head->data;
  }
  const size_t size = head ? head->size : entry->size;
  read = read && ingot_file_read_at(descriptor, bytes, size, entry->offset + sizeof found);
  if (!read && errno != ENODATA) return failure(journal, "read", entry->file, error);
  const bool sound = read && ingot_hash(bytes, size) == (head ? found.head_hash : found.hash);
  INGOT_REQUIRE(sound, INGOT_BAD_INPUT, "%s is damaged; --resume redoes what is lost",
                path_of(journal, entry->file).text);
  return INGOT_OK;
}

ingot_status ingot_journal_read(ingot_journal *journal, const ingot_journal_entry *entry,
                                void *bytes, ingot_error *error) {
  return read_checked(journal, entry, bytes, NULL, error);
}

ingot_status ingot_journal_read_head(ingot_journal *journal, const ingot_journal_entry *entry,
                                     ingot_buffer *head, ingot_error *error) {
  return read_checked(journal, entry, NULL, head, error);
}
