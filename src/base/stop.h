/* Heeding a monitor's request to stop. The monitor may be NULL. */
#pragma once

#include "base/error.h"

#include <ingot/monitor.h>
#include <mpi.h>

/* On this rank. */
bool ingot_stop_is_asked(const ingot_monitor *monitor);

/* INGOT_STOPPED if it is. */
ingot_status ingot_stop_check(const ingot_monitor *monitor, ingot_error *error);

/* Collective. */
bool ingot_stop_is_asked_of_any(MPI_Comm comm, const ingot_monitor *monitor);
