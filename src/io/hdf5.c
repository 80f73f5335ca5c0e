#include "io/hdf5.h"

#include "io/file.h"
#include "io/hdf5_trial.h"
#include "io/seal.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* ingot words its own messages; HDF5 would print its call stack as well. */
static void silence(void) {
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

/* Marks a file that ends in a seal, so that the loss of the seal shows. */
static const char sealed_mark[] = "sealed";

/* Without locks, which NFS and Cray's DVS may lack: a file is written only under a temporary name.
 * With the oldest layout, which every reader knows. HDF5 2 defaults to a newer one, whose time
 * stamps would give equal models different checksums. */
static hid_t plain_access(void) {
  silence();
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
  H5Pset_file_locking(access, false, true);
  return access;
}

/* HDF5 gives up when a signal interrupts `open`. */
static hid_t open_on_disk(const char *path, unsigned flags) {
  INGOT_SCOPED(ingot_h5_close) hid_t access = plain_access();
  for (;;) {
    errno = 0;
    const hid_t file = flags == H5F_ACC_TRUNC ? H5Fcreate(path, flags, H5P_DEFAULT, access)
                                              : H5Fopen(path, flags, access);
    if (file >= 0 || errno != EINTR) return file;
  }
}

void ingot_h5_close(hid_t *handle) {
  if (*handle >= 0) H5Idec_ref(*handle);
  *handle = H5I_INVALID_HID;
}

bool ingot_h5_is_image(const void *bytes, size_t size) {
  static const char signature[8] = {'\211', 'H', 'D', 'F', '\r', '\n', '\032', '\n'};
  return size >= sizeof signature && memcmp(bytes, signature, sizeof signature) == 0;
}

ingot_status ingot_h5_create_image(hid_t *file, ingot_error *error) {
  INGOT_H5_HANDLE(access, plain_access(), INGOT_FAILED, "out of memory");
  H5Pset_fapl_core(access, 1 << 20, false);
  /* HDF5 tells open files apart by name, also in memory. */
  char name[48];
  snprintf(name, sizeof name, "ingot image %lld", (long long)access);
  *file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
  INGOT_REQUIRE(*file >= 0, INGOT_FAILED, "cannot build an HDF5 file in memory");
  return INGOT_OK;
}

ingot_status ingot_h5_save_image(hid_t file, ingot_buffer *bytes, ingot_error *error) {
  const ssize_t size = H5Fflush(file, H5F_SCOPE_GLOBAL) < 0 ? -1 : H5Fget_file_image(file, NULL, 0);
  INGOT_REQUIRE(size > 0, INGOT_FAILED, "cannot build an HDF5 file in memory");
  ingot_buffer_clear(bytes);
  INGOT_TRY(ingot_buffer_append(bytes, NULL, (size_t)size, error));
  INGOT_REQUIRE(H5Fget_file_image(file, bytes->data, bytes->size) == size, INGOT_FAILED,
                "cannot build an HDF5 file in memory");
  return ingot_seal_image(bytes, error);
}

/* What is to be read: `size` bytes in memory, or with 0 the file of that path. */
typedef struct {
  const char *bytes;
  size_t size;
} origin;

static hid_t open_origin(const void *context) {
  const origin *from = context;
  return from->size ? H5LTopen_file_image((void *)from->bytes, from->size, 0)
                    : open_on_disk(from->bytes, H5F_ACC_RDONLY);
}

bool ingot_h5_is_sealed(hid_t object) {
  return H5Aexists_by_name(object, "/", sealed_mark, H5P_DEFAULT) > 0;
}

static ingot_status open_checked(origin from, bool sealed, hid_t *file, ingot_error *error) {
  const bool safe = sealed || ingot_h5_survives_trial(open_origin, &from);
  INGOT_SCOPED(ingot_h5_close) hid_t opened = safe ? open_origin(&from) : H5I_INVALID_HID;
  INGOT_REQUIRE(opened >= 0 || from.size || H5Fis_hdf5(from.bytes) > 0, INGOT_BAD_INPUT,
                "not an HDF5 file");
  INGOT_REQUIRE(opened >= 0, INGOT_BAD_INPUT, "the file is damaged or cut short");
  INGOT_REQUIRE(sealed || !ingot_h5_is_sealed(opened), INGOT_BAD_INPUT,
                "the file is damaged, or another program has changed it; after a change on "
                "purpose, delete its attribute '%s'",
                sealed_mark);
  *file = opened;
  H5Iinc_ref(opened);
  return INGOT_OK;
}

ingot_status ingot_h5_open_image(const void *bytes, size_t size, hid_t *file, ingot_error *error) {
  silence();
  bool sealed;
  INGOT_TRY(ingot_seal_check_image(bytes, size, &sealed, error));
  INGOT_REQUIRE(ingot_h5_is_image(bytes, size), INGOT_BAD_INPUT, "not an HDF5 file");
  return open_checked((origin){.bytes = bytes, .size = size}, sealed, file, error);
}

ingot_status ingot_h5_open_embedded(const void *bytes, size_t size, hid_t *file,
                                    ingot_error *error) {
  silence();
  return open_checked((origin){.bytes = bytes, .size = size}, true, file, error);
}

ingot_status ingot_h5_open(const char *path, hid_t *file, ingot_error *error) {
  silence();
  INGOT_BUFFER(parts);
  INGOT_TRY(ingot_buffer_print(&parts, error, "%s" INGOT_PARTS_SUFFIX, path));
  INGOT_REQUIRE(ingot_file_exists(path) || !ingot_file_exists(parts.data), INGOT_BAD_INPUT,
                "its run has not finished; if that was stopped, repeat it with --resume");
  bool sealed;
  INGOT_TRY(ingot_seal_check_file(path, &sealed, error));
  return open_checked((origin){.bytes = path, .size = 0}, sealed, file, error);
}

ingot_status ingot_h5_write_format(hid_t file, const char *format, int version,
                                   ingot_error *error) {
  INGOT_TRY(ingot_h5_write_text(file, "format", format, error));
  if (H5Iget_type(file) == H5I_FILE)
    INGOT_TRY(ingot_h5_write_text(file, sealed_mark, "xxh3", error));
  INGOT_REQUIRE(H5LTset_attribute_int(file, ".", "format_version", &version, 1) >= 0, INGOT_FAILED,
                "cannot write the format version");
  return INGOT_OK;
}

ingot_status ingot_h5_check_format(hid_t file, const char *format, int newest, int *version,
                                   ingot_error *error) {
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  INGOT_TRY(ingot_h5_read_notes(file, &notes, error));
  const char *found = ingot_notes_get(&notes, "format");
  INGOT_REQUIRE(found, INGOT_BAD_INPUT, "not an %s file", format);
  INGOT_REQUIRE(strcmp(found, format) == 0, INGOT_BAD_INPUT,
                "an %s file, where an %s file is needed", found, format);
  INGOT_H5_HANDLE(attribute, H5Aopen(file, "format_version", H5P_DEFAULT), INGOT_BAD_INPUT,
                  "no format version");
  INGOT_H5_HANDLE(extent, H5Aget_space(attribute), INGOT_BAD_INPUT, "no format version");
  INGOT_REQUIRE(H5Sget_simple_extent_npoints(extent) == 1 &&
                    H5Aread(attribute, H5T_NATIVE_INT, version) >= 0 && *version >= 1,
                INGOT_BAD_INPUT, "no format version");
  INGOT_REQUIRE(*version <= newest, INGOT_BAD_INPUT,
                "format version %d needs a newer ingot; this one reads up to %d", *version, newest);
  return INGOT_OK;
}

hid_t ingot_h5_character_type(void) {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  return type;
}

ingot_status ingot_h5_write_text(hid_t object, const char *name, const char *text,
                                 ingot_error *error) {
  /* Variable length, so that h5py gives a str and the 64 kB limit on attributes does not apply. */
  INGOT_H5_HANDLE(type, H5Tcopy(H5T_C_S1), INGOT_FAILED, "out of memory");
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  INGOT_H5_HANDLE(extent, H5Screate(H5S_SCALAR), INGOT_FAILED, "out of memory");
  INGOT_H5_HANDLE(attribute, H5Acreate2(object, name, type, extent, H5P_DEFAULT, H5P_DEFAULT),
                  INGOT_FAILED, "cannot write the attribute '%s'", name);
  INGOT_REQUIRE(H5Awrite(attribute, type, (const void *)&text) >= 0, INGOT_FAILED,
                "cannot write the attribute '%s'", name);
  return INGOT_OK;
}

ingot_status ingot_h5_write_notes(hid_t object, const ingot_notes *notes, ingot_error *error) {
  for (const ingot_note *note = notes->first; note; note = note->next)
    INGOT_TRY(ingot_h5_write_text(object, note->name, note->text, error));
  return INGOT_OK;
}

typedef struct {
  ingot_notes *notes;
  ingot_error *error;
} note_reader;

static ingot_status read_note(hid_t object, const char *name, ingot_notes *notes,
                              ingot_error *error) {
  INGOT_H5_HANDLE(attribute, H5Aopen(object, name, H5P_DEFAULT), INGOT_BAD_INPUT, "damaged");
  INGOT_H5_HANDLE(type, H5Aget_type(attribute), INGOT_BAD_INPUT, "damaged");
  INGOT_H5_HANDLE(extent, H5Aget_space(attribute), INGOT_BAD_INPUT, "damaged");
  if (strcmp(name, sealed_mark) == 0) return INGOT_OK;
  if (H5Tis_variable_str(type) <= 0 || H5Sget_simple_extent_npoints(extent) != 1) return INGOT_OK;
  char *text = NULL;
  INGOT_REQUIRE(H5Aread(attribute, type, (void *)&text) >= 0, INGOT_BAD_INPUT, "damaged");
  const ingot_status status = ingot_notes_set(notes, name, error, "%s", text ? text : "");
  H5free_memory(text);
  return status;
}

static herr_t visit_attribute(hid_t object, const char *name, const H5A_info_t *about, void *data) {
  (void)about;
  const note_reader *reader = data;
  return read_note(object, name, reader->notes, reader->error) == INGOT_OK ? 0 : -1;
}

ingot_status ingot_h5_read_notes(hid_t object, ingot_notes *notes, ingot_error *error) {
  note_reader reader = {.notes = notes, .error = error};
  INGOT_REQUIRE(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_attribute, &reader) >=
                    0,
                INGOT_BAD_INPUT, "the attributes are damaged");
  return INGOT_OK;
}

static ingot_status write_array(hid_t place, const char *name, hid_t type, int rank,
                                const hsize_t *shape, const void *values, bool checked,
                                ingot_error *error) {
  INGOT_H5_HANDLE(extent, H5Screate_simple(rank, shape, NULL), INGOT_FAILED, "out of memory");
  INGOT_H5_HANDLE(links, H5Pcreate(H5P_LINK_CREATE), INGOT_FAILED, "out of memory");
  INGOT_H5_HANDLE(creation, H5Pcreate(H5P_DATASET_CREATE), INGOT_FAILED, "out of memory");
  H5Pset_create_intermediate_group(links, 1);
  /* Without time stamps, the same contents give the same bytes and checksum. */
  H5Pset_obj_track_times(creation, false);
  if (checked && H5Sget_simple_extent_npoints(extent) > 0) {
    H5Pset_chunk(creation, rank, shape);
    H5Pset_fletcher32(creation);
  }
  INGOT_H5_HANDLE(dataset, H5Dcreate2(place, name, type, extent, links, creation, H5P_DEFAULT),
                  INGOT_FAILED, "cannot create '%s'", name);
  INGOT_REQUIRE(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0, INGOT_FAILED,
                "cannot write '%s'", name);
  return INGOT_OK;
}

ingot_status ingot_h5_write_array(hid_t place, const char *name, hid_t type, int rank,
                                  const hsize_t *shape, const void *values, ingot_error *error) {
  return write_array(place, name, type, rank, shape, values, true, error);
}

ingot_status ingot_h5_write_plain_array(hid_t place, const char *name, hid_t type, int rank,
                                        const hsize_t *shape, const void *values,
                                        ingot_error *error) {
  return write_array(place, name, type, rank, shape, values, false, error);
}

ingot_status ingot_h5_read_array(hid_t place, const char *name, hid_t type, int rank, size_t limit,
                                 ingot_arena *arena, hsize_t *shape, void **values,
                                 ingot_error *error) {
  INGOT_H5_HANDLE(dataset, H5Dopen2(place, name, H5P_DEFAULT), INGOT_BAD_INPUT, "'%s' is missing",
                  name);
  INGOT_H5_HANDLE(extent, H5Dget_space(dataset), INGOT_BAD_INPUT, "'%s' is damaged", name);
  const hssize_t count = H5Sget_simple_extent_npoints(extent);
  INGOT_REQUIRE(H5Sget_simple_extent_ndims(extent) == rank && count >= 0 && (size_t)count <= limit,
                INGOT_BAD_INPUT, "'%s' has the wrong shape", name);
  H5Sget_simple_extent_dims(extent, shape, NULL);
  *values = ingot_arena_allocate(arena, (size_t)count, H5Tget_size(type));
  INGOT_REQUIRE(*values, INGOT_FAILED, "out of memory");
  INGOT_REQUIRE(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, *values) >= 0,
                INGOT_BAD_INPUT, "'%s' is damaged", name);
  return INGOT_OK;
}

typedef struct {
  hid_t in_memory, in_file;
} slab;

static void close_slab(slab *rows) {
  ingot_h5_close(&rows->in_memory);
  ingot_h5_close(&rows->in_file);
}

static slab select_rows(hid_t dataset, hsize_t first, hsize_t count) {
  slab rows = {.in_memory = H5I_INVALID_HID, .in_file = H5Dget_space(dataset)};
  hsize_t start[H5S_MAX_RANK] = {first};
  hsize_t shape[H5S_MAX_RANK];
  const int rank = H5Sget_simple_extent_dims(rows.in_file, shape, NULL);
  shape[0] = count;
  if (rank > 0 && H5Sselect_hyperslab(rows.in_file, H5S_SELECT_SET, start, NULL, shape, NULL) >= 0)
    rows.in_memory = H5Screate_simple(rank, shape, NULL);
  return rows;
}

bool ingot_h5_read_slab(hid_t dataset, hid_t type, hsize_t first, hsize_t count, void *values) {
  if (count == 0) return true;
  INGOT_SCOPED(close_slab) slab rows = select_rows(dataset, first, count);
  return H5Dread(dataset, type, rows.in_memory, rows.in_file, H5P_DEFAULT, values) >= 0;
}

bool ingot_h5_write_slab(hid_t dataset, hid_t type, hsize_t first, hsize_t count,
                         const void *values) {
  if (count == 0) return true;
  INGOT_SCOPED(close_slab) slab rows = select_rows(dataset, first, count);
  return H5Dwrite(dataset, type, rows.in_memory, rows.in_file, H5P_DEFAULT, values) >= 0;
}

ingot_status ingot_h5_create(const char *path, uint64_t size, hid_t *file, ingot_error *error) {
  /* HDF5 cannot close a file that it failed to write, and crashes on it in MPI_Finalize. So a trial
   * finds out first whether there is room. */
  const ingot_status room = ingot_file_reserve(path, size, error);
  unlink(path);
  INGOT_TRY(room);
  *file = open_on_disk(path, H5F_ACC_TRUNC);
  INGOT_REQUIRE(*file >= 0, INGOT_FAILED, "%s", strerror(errno));
  return INGOT_OK;
}

ingot_status ingot_h5_reopen(const char *path, hid_t *file, ingot_error *error) {
  *file = open_on_disk(path, H5F_ACC_RDWR);
  INGOT_REQUIRE(*file >= 0, INGOT_FAILED, "%s", strerror(errno));
  return INGOT_OK;
}

ingot_status ingot_h5_open_parallel(MPI_Comm comm, const char *path, hid_t *file,
                                    ingot_error *error) {
  INGOT_SCOPED(ingot_h5_close) hid_t access = plain_access();
  H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL);
  *file = H5Fopen(path, H5F_ACC_RDWR, access);
  INGOT_REQUIRE(*file >= 0, INGOT_FAILED, "MPI-IO cannot open it");
  return INGOT_OK;
}
