#include "supervised/jobs.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/stop.h"

#include <limits.h>
#include <string.h>

/* A job's checkpoint lists the pages of the results that it wrote to. */
enum { PAGE = 512 };

typedef struct {
  size_t offset;
  unsigned char bytes[PAGE];
} page;

static size_t page_size(const ingot_jobs *jobs, size_t offset) {
  return jobs->result_size - offset < PAGE ? jobs->result_size - offset : PAGE;
}

/* Moves what a job wrote to `pages`, and leaves the results zero again. */
static ingot_status take_pages(const ingot_jobs *jobs, ingot_buffer *pages, ingot_error *error) {
  static const unsigned char zeros[PAGE];
  for (size_t offset = 0; offset < jobs->result_size; offset += PAGE) {
    unsigned char *bytes = (unsigned char *)jobs->results + offset;
    const size_t size = page_size(jobs, offset);
    if (memcmp(bytes, zeros, size) == 0) continue;
    page taken = {.offset = offset};
    memcpy(taken.bytes, bytes, size);
    memset(bytes, 0, size);
    INGOT_TRY(ingot_buffer_append(pages, &taken, sizeof taken, error));
  }
  return INGOT_OK;
}

/* Adds the job's pages, from its checkpoint or by running it, to `finished`. Without
 * checkpoints the job's results stay where they are. */
static ingot_status complete(const ingot_training *training, const ingot_jobs *jobs, size_t job,
                             ingot_buffer *finished, ingot_error *error) {
  INGOT_BUFFER(pages);
  if (!training->has_store) {
    INGOT_TRY(ingot_stop_check(training->monitor, error));
    return jobs->run(jobs->context, job, error);
  }
  const ingot_record record = {.kind = INGOT_STEP, .index = training->job_count + job};
  INGOT_TRY(ingot_store_read(&training->store, record, true, &pages, error));
  if (pages.size) return ingot_buffer_append(finished, pages.data, pages.size, error);
  INGOT_TRY(ingot_stop_check(training->monitor, error));
  INGOT_TRY(jobs->run(jobs->context, job, error));
  INGOT_TRY(take_pages(jobs, &pages, error));
  INGOT_TRY(ingot_buffer_append(finished, pages.data, pages.size, error));

  return ingot_store_write(&training->store, record, &pages, false, error);
}

ingot_status ingot_jobs_run(ingot_training *training, const ingot_jobs *jobs, ingot_error *error) {
  INGOT_REQUIRE(jobs->result_size <= INT_MAX, INGOT_FAILED, "the fitted models are too large");
  INGOT_BUFFER(finished);
  const size_t rank = (size_t)ingot_rank(training->comm);
  const size_t ranks = (size_t)ingot_rank_count(training->comm);
  ingot_progress progress = ingot_progress_begin(ingot_training_log(training), jobs->label,
                                                 jobs->unit, 0, (double)jobs->count);
  ingot_status status = INGOT_OK;
  for (size_t job = rank; job < jobs->count && status == INGOT_OK; job += ranks) {
    ingot_progress_update(&progress, (double)job);
    status = complete(training, jobs, job, &finished, error);
  }
  training->job_count += jobs->count;
  status = ingot_agree(training->comm, status, error);
  ingot_progress_end(&progress, status == INGOT_OK ? (double)jobs->count : 0);
  INGOT_TRY(status);

  /* Or-ing with the other jobs' zeros changes no bit, as adding them might. */
  const page *pages = (const page *)finished.data;
  unsigned char *results = jobs->results;
  for (size_t p = 0; p < finished.size / sizeof *pages; p++)
    for (size_t i = 0; i < page_size(jobs, pages[p].offset); i++)
      results[pages[p].offset + i] |= pages[p].bytes[i];
  MPI_Allreduce(MPI_IN_PLACE, results, (int)jobs->result_size, MPI_BYTE, MPI_BOR, training->comm);
  return INGOT_OK;
}
