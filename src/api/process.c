#include "api/blas.h"
#include "api/launcher.h"
#include "base/parallel.h"

#include <ingot/process.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

static bool started_mpi;

static ingot_status launcher_mismatch(ingot_error *error) {
  return INGOT_ERROR(INGOT_FAILED,
                     "launcher mismatch: %ld tasks were started, but MPI would make each one rank "
                     "0 of 1; give srun an --mpi that ingot's MPI speaks (pmix for Open MPI, pmi2 "
                     "for MPICH), or use that MPI's own mpirun",
                     ingot_api_launcher_tasks());
}

static bool is_of_launcher(const char *entry) {
  static const char *const starts[] = {"PMI_", "PMIX_", "SLURM_"};
  for (size_t i = 0; i < INGOT_COUNT(starts); i++)
    if (strncmp(entry, starts[i], strlen(starts[i])) == 0) return true;
  return false;
}

/* Copies the list of variables, not their text, and has room for the NULL at its end. */
static char **copy_environment(bool with_launcher) {
  size_t count = 0;
  while (environ[count]) count++;
  char **copy = calloc(count + 1, sizeof *copy);
  for (size_t i = 0, kept = 0; copy && i < count; i++)
    if (with_launcher || !is_of_launcher(environ[i])) copy[kept++] = environ[i];
  return copy;
}

/* MPI starts in an environment of its own, which shows no launcher. The programs that this process
 * starts later, mpirun among them, get the first environment back. Both lists stay allocated, as
 * any environment does. */
static ingot_status start_alone(ingot_error *error) {
  static char **usual, **for_mpi;
  usual = copy_environment(true);
  for_mpi = copy_environment(false);
  INGOT_REQUIRE(usual && for_mpi, INGOT_FAILED, "out of memory");
  environ = for_mpi;
  /* Open MPI need not probe the fabric or fork a daemon, which saves 0.3 s. */
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  /* All such processes would share one session folder, which the first to end removes. */
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  MPI_Init(NULL, NULL);
  environ = usual;
  return INGOT_OK;
}

#ifdef OPEN_MPI
/* Ranks on one node talk through shared memory, so Open MPI need not load the fabrics' libraries,
 * which sleep for 0.2 s. A site's file may exclude shared memory in favour of its fabric, so both
 * layers are named, or neither if the environment or mpirun's --mca has chosen any. */
static void prefer_shared_memory(void) {
  if (getenv("OMPI_MCA_pml") || getenv("OMPI_MCA_btl") || getenv("OMPI_MCA_mtl")) return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", OMPI_MAJOR_VERSION >= 5 ? "self,sm" : "self,vader", 0);
}
#endif

static ingot_status start_launched(ingot_error *error) {
#ifdef OPEN_MPI
  /* Open MPI would abort. */
  if (!ingot_api_launcher_is_wired()) return launcher_mismatch(error);
  if (ingot_api_launcher_is_on_one_node()) prefer_shared_memory();
#endif
  MPI_Init(NULL, NULL);
  if (ingot_api_launcher_tasks() == 1 || ingot_rank_count(MPI_COMM_WORLD) > 1) return INGOT_OK;
  MPI_Finalize();
  return launcher_mismatch(error);
}

static ingot_status start(bool alone, ingot_error *error) {
  int running;
  MPI_Initialized(&running);
  if (running) return ingot_api_blas_reserve(error);
  /* Before MPI, which aborts or hangs when memory is short. */
  const ingot_status reserved = ingot_api_blas_reserve(error);
  if (alone) INGOT_TRY(reserved);
  /* HDF5 uses no shared file pointer, and the other ways to keep one make files of their own. */
  setenv("OMPI_MCA_sharedfp", "individual", 0);
  INGOT_TRY(alone ? start_alone(error) : start_launched(error));
  started_mpi = true;
  const ingot_status status = ingot_agree(MPI_COMM_WORLD, reserved, error);
  if (status != INGOT_OK) ingot_process_finish();
  return status;
}

ingot_status ingot_process_start(ingot_error *error) {
  return start(ingot_api_launcher_is_alone(), error);
}

ingot_status ingot_process_start_serial(ingot_error *error) {
  return start(ingot_api_launcher_is_alone() || !ingot_api_launcher_is_wired(), error);
}

ingot_status ingot_process_share_status(MPI_Comm comm, ingot_status status) {
  int code = (int)status;
  MPI_Request request;
  MPI_Ibcast(&code, 1, MPI_INT, 0, comm, &request);
  ingot_wait(&request);
  return (ingot_status)code;
}

void ingot_process_finish(void) {
  int ended;
  MPI_Finalized(&ended);
  if (!started_mpi || ended) return;
  /* A launcher ends all tasks when the first one fails: none leaves before all have spoken. */
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
