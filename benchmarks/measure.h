/* Timing in reference seconds (docs/validation/benchmarks.md). */
#pragma once

/* User plus system time of this process. */
double measure_cpu_seconds(void);

/* This core's AVX2 single-precision FMA peak, measured now, in GFLOP/s. */
double measure_peak_gflops(void);

/* What one CPU second is worth in reference seconds on this core, measured now. */
double measure_reference_factor(void);
