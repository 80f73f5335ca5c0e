/* A group's leader is its lowest rank, and the master leads group 0. Each other leader repeats:
 * send a REPORT on its last item, receive its next ITEM or NO_ITEM. The master also sends each of
 * them exactly one HALT, early if the job must stop and otherwise at the end, so that no message is
 * left unmatched. */
#include "run/scheduler.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "base/stop.h"

#include <limits.h>
#include <math.h>

enum { REPORT, ITEM, HALT };
enum { IDLE, DONE, GAVE_UP }; /* what a report says */
static const uint64_t NO_ITEM = UINT64_MAX;

/* Probing is cheap, but on a crowded node it may yield the processor. */
static const double seconds_between_probes = 5e-4;

typedef struct {
  const ingot_job *job;
  const ingot_monitor *monitor;
  MPI_Comm group, leaders;
  bool is_leader, is_master, halted;
  double next_probe;

  /* The master's. */
  uint64_t next_item, done_count;
  int active_leaders;
  ingot_progress progress;
} scheduler;

int ingot_schedule_group_size(int ranks, uint64_t items, int most_ranks) {
  /* Amdahl's law with the serial share of a KKR-CPA cycle, and a cost of communication for each
   * doubling of the group (docs/validation/scaling.md). */
  const double serial = 0.12;
  const double doubling = 0.01;
  int best = 1;
  double shortest = INFINITY;
  for (int size = 1; size <= ranks && size <= most_ranks; size++) {
    const int groups = ranks / size;
    const double time =
        ceil((double)items / groups) * (serial + (1 - serial) / size + doubling * log2(size));
    if (time >= shortest) continue;
    shortest = time;
    best = size;
  }
  return best;
}

static bool is_finished(const ingot_job *job, uint64_t item) {
  return job->finished && job->finished[item];
}

static double amount_done(const scheduler *self) {
  const ingot_job *job = self->job;
  return job->item_count ? job->amount * (double)self->done_count / (double)job->item_count : 0;
}

static void halt(scheduler *self) {
  if (self->halted) return;
  self->halted = true;
  for (int leader = 1; leader < ingot_rank_count(self->leaders); leader++)
    MPI_Send(NULL, 0, MPI_BYTE, leader, HALT, self->leaders);
}

static uint64_t deal(scheduler *self, int report) {
  const ingot_job *job = self->job;
  self->done_count += report == DONE;
  if (report == GAVE_UP || ingot_stop_is_asked(self->monitor)) halt(self);
  while (self->next_item < job->item_count && is_finished(job, self->next_item)) self->next_item++;
  return self->halted || self->next_item == job->item_count ? NO_ITEM : self->next_item++;
}

static bool has_message(const scheduler *self, int source, int tag, MPI_Status *about) {
  /* Open MPI looks at its queues before it makes progress, so one probe can miss a message. */
  int waiting;
  MPI_Iprobe(source, tag, self->leaders, &waiting, about);
  if (!waiting) MPI_Iprobe(source, tag, self->leaders, &waiting, about);
  return waiting;
}

/* Answers every waiting report, and says whether there was one. */
static bool serve(scheduler *self) {
  bool served = false;
  if (ingot_stop_is_asked(self->monitor)) halt(self);
  for (MPI_Status about; has_message(self, MPI_ANY_SOURCE, REPORT, &about); served = true) {
    int report;
    MPI_Recv(&report, 1, MPI_INT, about.MPI_SOURCE, REPORT, self->leaders, MPI_STATUS_IGNORE);
    const uint64_t item = deal(self, report);
    MPI_Send(&item, 1, MPI_UINT64_T, about.MPI_SOURCE, ITEM, self->leaders);
    self->active_leaders -= item == NO_ITEM;
  }
  ingot_progress_update(&self->progress, amount_done(self));
  return served;
}

static void receive(const scheduler *self, uint64_t *values, int count, int tag) {
  MPI_Request request;
  MPI_Irecv(values, count, MPI_UINT64_T, 0, tag, self->leaders, &request);
  ingot_wait(&request);
}

static ingot_status poll(void *context, ingot_error *error) {
  scheduler *self = context;
  if (self->is_leader && ingot_seconds() >= self->next_probe) {
    if (self->is_master)
      serve(self);
    else if (has_message(self, 0, HALT, MPI_STATUS_IGNORE))
      self->halted = true;
    self->next_probe = ingot_seconds() + seconds_between_probes;
  }
  int stop = self->halted || ingot_stop_is_asked(self->monitor);
  MPI_Allreduce(MPI_IN_PLACE, &stop, 1, MPI_INT, MPI_LOR, self->group);
  INGOT_REQUIRE(!stop, INGOT_STOPPED, "stopped on request");
  return INGOT_OK;
}

static uint64_t next_item(scheduler *self, int report) {
  uint64_t item = NO_ITEM;
  if (self->is_master) {
    item = deal(self, report);
    serve(self);
  } else if (self->is_leader) {
    MPI_Send(&report, 1, MPI_INT, 0, REPORT, self->leaders);
    receive(self, &item, 1, ITEM);
  }
  MPI_Request request;
  MPI_Ibcast(&item, 1, MPI_UINT64_T, 0, self->group, &request);
  ingot_wait(&request);
  return item;
}

/* Serves until every leader has been told that nothing is left. */
static void serve_to_the_end(scheduler *self) {
  for (int naps = 0; self->active_leaders > 0; naps = serve(self) ? 0 : naps + (naps < INT_MAX))
    ingot_nap(naps);
  halt(self);
}

/* Every group starts with an item, without waiting for the master's first poll. */
static uint64_t first_item(scheduler *self) {
  uint64_t item = NO_ITEM;
  if (self->is_master) {
    item = deal(self, IDLE);
    for (int leader = 1; leader < ingot_rank_count(self->leaders); leader++) {
      const uint64_t dealt = deal(self, IDLE);
      MPI_Send(&dealt, 1, MPI_UINT64_T, leader, ITEM, self->leaders);
      self->active_leaders += dealt != NO_ITEM;
    }
  } else if (self->is_leader) {
    receive(self, &item, 1, ITEM);
  }
  MPI_Bcast(&item, 1, MPI_UINT64_T, 0, self->group);
  return item;
}

static ingot_status work_through(scheduler *self, ingot_error *error) {
  const ingot_job *job = self->job;
  const ingot_poller poller = {.call = poll, .context = self};
  ingot_status status = INGOT_OK;
  for (uint64_t item = first_item(self); item != NO_ITEM;
       item = next_item(self, status == INGOT_OK ? DONE : GAVE_UP)) {
    status = ingot_poll(&poller, error);
    if (status == INGOT_OK) status = job->work(job->context, item, self->group, &poller, error);
    status = ingot_agree(self->group, status, error);
  }
  if (self->is_master) {
    serve_to_the_end(self);
    ingot_progress_end(&self->progress, amount_done(self));
    if (status == INGOT_OK && self->done_count < job->item_count)
      status = INGOT_ERROR(INGOT_STOPPED, "stopped on request");
  } else if (self->is_leader) {
    receive(self, NULL, 0, HALT);
  }
  return status;
}

static void form_groups(scheduler *self, MPI_Comm comm) {
  const ingot_job *job = self->job;
  const int ranks = ingot_rank_count(comm);
  const int rank = ingot_rank(comm);
  int size = job->group_size ? job->group_size
                             : ingot_schedule_group_size(ranks, job->item_count - self->done_count,
                                                         job->most_ranks);
  MPI_Bcast(&size, 1, MPI_INT, 0, comm);
  /* Ranks that are left over join groups, unless that makes a group larger than an item can use. */
  int groups = size < ranks ? ranks / size : 1;
  while ((ranks + groups - 1) / groups > job->most_ranks) groups++;
  MPI_Comm_split(comm, (int)((int64_t)rank * groups / ranks), rank, &self->group);
  self->is_leader = ingot_rank(self->group) == 0;
  MPI_Comm_split(comm, self->is_leader ? 0 : MPI_UNDEFINED, rank, &self->leaders);
}

ingot_status ingot_schedule(MPI_Comm comm, const ingot_job *job, const ingot_monitor *monitor,
                            ingot_error *error) {
  scheduler self = {.job = job, .monitor = monitor, .is_master = ingot_rank(comm) == 0};
  if (self.is_master) {
    for (uint64_t item = 0; item < job->item_count; item++)
      self.done_count += is_finished(job, item);
    self.progress =
        ingot_progress_begin(monitor->log, job->label, job->unit, amount_done(&self), job->amount);
  }
  form_groups(&self, comm);
  const ingot_status status = work_through(&self, error);
  if (self.is_leader) MPI_Comm_free(&self.leaders);
  MPI_Comm_free(&self.group);
  return ingot_agree(comm, status, error);
}
