#include "api/launcher.h"

#include "base/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <ingot/process.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

static long variable(const char *name, long fallback) {
  const char *text = getenv(name);
  return text && *text ? strtol(text, NULL, 10) : fallback;
}

/* Open MPI's, or the Hydra of MPICH and Intel MPI. */
static bool is_under_mpirun(void) {
  return getenv("OMPI_COMM_WORLD_SIZE") || getenv("MPI_LOCALNRANKS");
}

/* A command typed in the shell of `srun --pty` inherits the variables of that step, but is not one
 * of its tasks. The tasks of a step started from that shell have no controlling terminal. */
static bool is_typed_in_step(void) {
  if (!getenv("SLURM_PTY_PORT") || is_under_mpirun()) return false;
  if (variable("SLURM_TASK_PID", 0) == getpid()) return false;
  const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

/* The innermost launcher counts: mpirun may itself run in a SLURM step. A batch script is no step,
 * so a serial run inside a larger allocation declares one task. */
long ingot_api_launcher_tasks(void) {
  if (is_typed_in_step()) return 1;
  return variable("OMPI_COMM_WORLD_SIZE",
                  variable("PMI_SIZE", variable("SLURM_STEP_NUM_TASKS", 1)));
}

bool ingot_api_launcher_is_on_one_node(void) {
  return variable("OMPI_COMM_WORLD_LOCAL_SIZE", 0) == ingot_api_launcher_tasks();
}

bool ingot_api_launcher_is_wired(void) {
  return getenv("PMIX_RANK") || getenv("PMI_RANK");
}

/* A step's PMI serves each task once, so the one task of a step does without: a script may then
 * call ingot again and again. */
bool ingot_api_launcher_is_alone(void) {
  if (ingot_api_launcher_tasks() > 1 || is_under_mpirun()) return false;
  return !ingot_api_launcher_is_wired() || getenv("SLURM_STEP_NUM_TASKS");
}

bool ingot_process_is_first(void) {
  return ingot_api_launcher_is_alone() ||
         variable("PMIX_RANK", variable("PMI_RANK", variable("SLURM_PROCID", 0))) == 0;
}

void ingot_api_launcher_drain(FILE *stream) {
  enum { MOST_NAPS = 2000 };
  struct stat about;
  fflush(stream);
  const int pipe = fileno(stream);
  if (!ingot_api_launcher_is_wired() || fstat(pipe, &about) != 0 || !S_ISFIFO(about.st_mode))
    return;
  int unread;
  for (int naps = 0; naps < MOST_NAPS && ioctl(pipe, FIONREAD, &unread) == 0 && unread > 0; naps++)
    ingot_nap(naps);
}

static bool is_full_device(const char *path) {
  const int device = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY);
  if (device < 0) return false;
  const bool full = write(device, "", 0) < 0 && errno == ENOSPC;
  close(device);
  return full;
}

static uint64_t free_bytes(const char *path) {
  struct statvfs disk;
  if (statvfs(path, &disk) != 0 || disk.f_blocks == 0) return UINT64_MAX;
  return (uint64_t)disk.f_frsize * (geteuid() == 0 ? disk.f_bfree : disk.f_bavail);
}

/* mpirun may still hold some of the output, so a disk that is nearly full is watched for a while.
 */
static bool fills_disk(const char *path) {
  enum { NEARLY_FULL_BYTES = 64 << 20, PAUSE_NS = 50000000, MOST_PAUSES = 100 };
  uint64_t room = free_bytes(path);
  for (int pauses = 0; room > 0 && room < NEARLY_FULL_BYTES && pauses < MOST_PAUSES; pauses++) {
    const uint64_t before = room;
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    room = free_bytes(path);
    if (room == before) break;
  }
  return room == 0;
}

/* On its own node Open MPI's mpirun is the parent of its ranks, and Linux shows its open files. */
ingot_status ingot_api_launcher_check_output(FILE *out, ingot_error *error) {
  struct stat own, parents;
  char path[64];
  snprintf(path, sizeof path, "/proc/%ld/fd/%d", (long)getppid(), STDOUT_FILENO);
  if (fileno(out) != STDOUT_FILENO || !is_under_mpirun() || fstat(STDOUT_FILENO, &own) != 0 ||
      S_ISREG(own.st_mode) || stat(path, &parents) != 0)
    return INGOT_OK;
  const bool full = S_ISREG(parents.st_mode) ? fills_disk(path)
                                             : S_ISCHR(parents.st_mode) && is_full_device(path);
  INGOT_REQUIRE(!full, INGOT_FAILED,
                "cannot write to standard output: no space is left where mpirun sends it");
  return INGOT_OK;
}
