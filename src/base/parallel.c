#include "base/parallel.h"

#include <limits.h>
#include <stdint.h>
#include <time.h>

int ingot_rank(MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int ingot_rank_count(MPI_Comm comm) {
  int count;
  MPI_Comm_size(comm, &count);
  return count;
}

void ingot_nap(int naps) {
  const int spins = 200;
  const int longest_ns = 1000000;
  const int step_ns = 2000;
  if (naps < spins) return;
  const int steps = naps - spins;
  nanosleep(
      &(struct timespec){.tv_nsec = steps < longest_ns / step_ns ? steps * step_ns : longest_ns},
      NULL);
}

void ingot_wait(MPI_Request *request) {
  const double patience = 2e-3; /* seconds; a shorter wait is over before a sleeper would wake */
  const double begun = MPI_Wtime();
  for (int naps = 0;; naps += naps < INT_MAX && MPI_Wtime() - begun > patience) {
    int done;
    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    if (done) return;
    ingot_nap(naps);
  }
}

void ingot_reduce(MPI_Comm comm, double *values, size_t count, MPI_Op operation) {
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, operation, comm, &request);
  ingot_wait(&request);
}

ingot_status ingot_agree(MPI_Comm comm, ingot_status status, ingot_error *error) {
  struct {
    int severity, rank;
  } worst = {.severity = status == INGOT_OK        ? 0
                         : status == INGOT_STOPPED ? 1
                                                   : 2,
             .rank = ingot_rank(comm)};
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, &worst, 1, MPI_2INT, MPI_MAXLOC, comm, &request);
  ingot_wait(&request);
  if (worst.severity == 0) return INGOT_OK;
  int code = (int)status;
  MPI_Bcast(&code, 1, MPI_INT, worst.rank, comm);
  MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, worst.rank, comm);
  return (ingot_status)code;
}

ingot_status ingot_broadcast(MPI_Comm comm, ingot_buffer *buffer, ingot_error *error) {
  uint64_t size = buffer->size;
  MPI_Request request;
  MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, comm, &request);
  ingot_wait(&request);
  ingot_status status = INGOT_OK;
  if (ingot_rank(comm) != 0) {
    ingot_buffer_clear(buffer);
    status = ingot_buffer_append(buffer, NULL, size, error);
  }
  INGOT_TRY(ingot_agree(comm, status, error));
  for (uint64_t sent = 0; sent < size; sent += INT_MAX)
    MPI_Bcast(buffer->data + sent, size - sent < INT_MAX ? (int)(size - sent) : INT_MAX, MPI_BYTE,
              0, comm);
  return INGOT_OK;
}
