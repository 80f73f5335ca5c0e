/* One self-contained HTML page about a campaign or a single result (docs/guide/report.md). */
#pragma once

#include "present/figures/figures.h"
#include "run/method.h"

/* Appends the page to `html`. Not collective. `derived` is the method whose columns a stage's
 * conditions could name too. */
ingot_status ingot_report(const char *path, ingot_figure_finder *drawer_of,
                          const ingot_method *derived, ingot_buffer *html, ingot_error *error);

/* Fills the empty `summary` with the first rows of the last stage, in the columns with which the
 * report's shortlist begins. Leaves it empty if all columns are few enough to read. */
ingot_status ingot_report_summary(const char *path, ingot_table *summary, ingot_error *error);
