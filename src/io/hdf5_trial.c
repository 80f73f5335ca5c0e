#include "io/hdf5_trial.h"

#include "io/hdf5.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Processor time, so that a slow disk or a busy machine is not taken for a stall. */
enum { SECONDS_FOR_AN_OBJECT = 1, LARGEST_DATASET_READ = 1 << 26 };

static void restart_clock(void) {
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {.tv_sec = SECONDS_FOR_AN_OBJECT}}, NULL);
}

/* Values that lie in one piece hold no addresses to follow, and only their size is checked. */
static bool read_dataset(hid_t dataset) {
  INGOT_SCOPED(ingot_h5_close) hid_t type = H5Dget_type(dataset);
  INGOT_SCOPED(ingot_h5_close) hid_t extent = H5Dget_space(dataset);
  INGOT_SCOPED(ingot_h5_close) hid_t creation = H5Dget_create_plist(dataset);
  if (type < 0 || extent < 0 || creation < 0) return false;
  const double size = (double)H5Sget_simple_extent_npoints(extent) * (double)H5Tget_size(type);
  const double stored = (double)H5Dget_storage_size(dataset);
  if (H5Pget_layout(creation) == H5D_CONTIGUOUS)
    return stored == size || stored == 0 || H5Tis_variable_str(type) > 0;
  if (size <= 0 || size > LARGEST_DATASET_READ) return true;
  void *values = malloc((size_t)size);
  const bool read = !values || H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
  free(values);
  return read;
}

static herr_t read_object(hid_t place, const char *name,
                          __attribute__((unused)) const H5L_info_t *about,
                          __attribute__((unused)) void *context) {
  restart_clock();
  INGOT_SCOPED(ingot_h5_close) hid_t object = H5Oopen(place, name, H5P_DEFAULT);
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  ingot_error ignored;
  if (object < 0 || ingot_h5_read_notes(object, &notes, &ignored) != INGOT_OK) return -1;
  const char *format = ingot_notes_get(&notes, "format");
  int version;
  if (format) ingot_h5_check_format(object, format, 1, &version, &ignored);
  return H5Iget_type(object) != H5I_DATASET || read_dataset(object) ? 0 : -1;
}

/* The child dies in silence, without the handlers of MPI or of a host such as Python. */
static bool read_as_child(hid_t (*open_file)(const void *context), const void *context) {
  static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGPROF};
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  for (size_t i = 0; i < INGOT_COUNT(fatal); i++) signal(fatal[i], SIG_DFL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){.rlim_cur = 0, .rlim_max = 0});
  close(STDERR_FILENO);
  restart_clock();
  const hid_t file = open_file(context);
  return file >= 0 && read_object(file, ".", NULL, NULL) == 0 &&
         H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, read_object, NULL) >= 0;
}

/* The verdict comes through a pipe, since a host may reap its children itself. */
bool ingot_h5_survives_trial(hid_t (*open_file)(const void *context), const void *context) {
  int ends[2];
  if (pipe(ends) != 0) return true;
  const pid_t child = fork();
  if (child == 0) _exit(read_as_child(open_file, context) && write(ends[1], "", 1) == 1 ? 0 : 1);
  close(ends[1]);
  char verdict;
  ssize_t got;
  do got = read(ends[0], &verdict, 1);
  while (got < 0 && errno == EINTR);
  close(ends[0]);
  while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
  return child < 0 || got == 1;
}
