#include "base/progress.h"

#include "base/listener.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

double ingot_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

ingot_progress ingot_progress_begin(FILE *stream, const char *label, const char *unit, double done,
                                    double total) {
  const double now = ingot_seconds();
  const bool terminal = stream && isatty(fileno(stream));
  return (ingot_progress){.stream = stream,
                          .listener = ingot_listener_of(stream),
                          .label = label,
                          .unit = unit,
                          .total = total,
                          .done_at_start = done,
                          .start = now,
                          .next_report = now + (terminal ? 1 : 5),
                          .terminal = terminal};
}

static void print_duration(FILE *stream, double seconds) {
  const long whole = lround(seconds);
  if (whole >= 3600) fprintf(stream, "%ld:", whole / 3600);
  fprintf(stream, whole >= 3600 ? "%02ld:%02ld" : "%ld:%02ld", whole / 60 % 60, whole % 60);
}

static void report(ingot_progress *progress, double done, double elapsed) {
  FILE *stream = progress->stream;
  const double share = progress->total > 0 ? done / progress->total : 1;
  const double rate = (done - progress->done_at_start) / elapsed;
  fprintf(stream, "%s%s ", progress->terminal ? "\r" : "", progress->label);
  if (progress->terminal) {
    const int width = 16;
    const int filled = (int)(share * width);
    fprintf(stream, "[%.*s%*s] ", filled, "################", width - filled, "");
  }
  fprintf(stream, "%3.0f%%  %.0f/%.0f %s", floor(100 * share), done, progress->total,
          progress->unit);
  if (rate > 0) {
    fprintf(stream, rate >= 100 ? "  %.0f/s  " : "  %.2g/s  ", rate);
    print_duration(stream, (progress->total - done) / rate);
    fputs(" left", stream);
  }
  fputs(progress->terminal ? "\033[K" : "\n", stream);
  fflush(stream);
  progress->shown = true;
}

void ingot_progress_update(ingot_progress *progress, double done) {
  if (!progress->stream) return;
  if (progress->listener) {
    ingot_listener_tell(progress->listener, progress->label, progress->unit, done, progress->total);
    return;
  }
  const double now = ingot_seconds();
  const double elapsed = now - progress->start;
  if (now < progress->next_report) return;
  report(progress, done, elapsed);
  /* A log's lines thin out as the run goes on. */
  progress->next_report = now + (progress->terminal ? 0.2 : fmin(fmax(10, elapsed / 4), 600));
}

void ingot_progress_end(ingot_progress *progress, double done) {
  if (progress->listener)
    ingot_listener_end(progress->listener, progress->label, progress->unit, done, progress->total);
  if (!progress->shown) return;
  report(progress, done, ingot_seconds() - progress->start);
  if (progress->terminal) fputc('\n', progress->stream);
}
