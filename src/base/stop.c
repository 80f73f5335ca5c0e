#include "base/stop.h"

#include "base/parallel.h"

bool ingot_stop_is_asked(const ingot_monitor *monitor) {
  return monitor && monitor->stop && *monitor->stop;
}

ingot_status ingot_stop_check(const ingot_monitor *monitor, ingot_error *error) {
  INGOT_REQUIRE(!ingot_stop_is_asked(monitor), INGOT_STOPPED, "stopped on request");
  return INGOT_OK;
}

bool ingot_stop_is_asked_of_any(MPI_Comm comm, const ingot_monitor *monitor) {
  double asked = ingot_stop_is_asked(monitor);
  ingot_reduce(comm, &asked, 1, MPI_MAX);
  return asked > 0;
}
