/* Whole files. Nothing is written in place: a reader sees the old file or the whole new one. */
#pragma once

#include "base/buffer.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* An unfinished run keeps its work in a folder whose name is the output's and this. */
#define INGOT_PARTS_SUFFIX ".parts"

bool ingot_file_exists(const char *path);

/* Appends the file ("-" is standard input) to `bytes`; refuses one of more than `limit` bytes. */
ingot_status ingot_file_read(const char *path, size_t limit, ingot_buffer *bytes,
                             ingot_error *error);

/* Collective: rank 0 reads and every rank gets the bytes, or the error. */
ingot_status ingot_file_share(MPI_Comm comm, const char *path, size_t limit, ingot_buffer *bytes,
                              ingot_error *error);

/* To be asked before the work starts: can `path` be written, without replacing a file unless
 * `force` is set? */
ingot_status ingot_file_check_output(const char *path, bool force, ingot_error *error);

/* Writes a temporary file, flushes it to disk and renames it to `path`. */
ingot_status ingot_file_write(const char *path, const void *bytes, size_t size, bool force,
                              ingot_error *error);

/* Replaces `path` without waiting for the disk: safe against a kill, not against a power cut. */
ingot_status ingot_file_write_unflushed(const char *path, const void *bytes, size_t size,
                                        ingot_error *error);

/* Flushes `temporary` to disk and renames it to `path`. */
ingot_status ingot_file_publish(const char *temporary, const char *path, bool force,
                                ingot_error *error);

/* Refuses if the file system of `folder` has no room for `size` more bytes. */
ingot_status ingot_file_check_room(const char *folder, double size, ingot_error *error);

/* Refuses a size past the limit of `ulimit -f`. */
ingot_status ingot_file_check_length(uint64_t size, ingot_error *error);

/* Has the disk set aside `size` bytes for the file, or with 0 as many as it is long. Where the file
 * system cannot do that, only its free space is looked at. */
ingot_status ingot_file_reserve(const char *path, uint64_t size, ingot_error *error);

/* The system's calls, repeated when a signal interrupts them, as it can on Lustre. On failure they
 * give -1 or false, and set errno. */
int ingot_file_open(const char *path, int flags);
bool ingot_file_read_at(int file, void *bytes, size_t size, uint64_t offset);
bool ingot_file_write_at(int file, const void *bytes, size_t size, uint64_t offset);
bool ingot_file_flush(int file);
bool ingot_file_rename(const char *from, const char *to);

/* Has the disk begin on what was written, without waiting for it. */
void ingot_file_begin_flush(int file);

/* Closes a descriptor unless it is below zero, and leaves it so. */
void ingot_file_close(int *file);
