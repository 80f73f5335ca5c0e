/* The first alloys of the last stage, each with all its rows. */
#pragma once

#include "present/report/page.h"
#include "present/report/stages.h"

enum { INGOT_REPORT_MOST_FINALISTS = 5, INGOT_REPORT_MOST_PROPERTIES = 6 };

typedef struct {
  ingot_table rows;   /* with the last stage's columns; none that failed */
  ingot_table formed; /* those of the variant that forms */
  size_t variant_count;
  ingot_buffer failure; /* of the first of its rows that has no result */
} ingot_report_finalist;

typedef struct {
  const ingot_report_stages *stages;
  ingot_arena arena;
  size_t count;
  ingot_report_finalist all[INGOT_REPORT_MOST_FINALISTS];
  const char *names[INGOT_REPORT_MOST_FINALISTS + 1]; /* ends with NULL */
  bool has_more;
  bool spread;                   /* along a long Pareto front, in place of its first alloys */
  const ingot_column *ranked_by; /* if no stage has ranked the rows, and they are many */
} ingot_report_finalists;

/* Free the finalists also when this fails. */
ingot_status ingot_report_finalists_find(const ingot_report_stages *stages,
                                         ingot_report_finalists *self, ingot_error *error);
void ingot_report_finalists_free(ingot_report_finalists *self);

/* The answer: each finalist with its composition, rank, properties, phases, checks and trust. */
void ingot_report_write_answer(ingot_page *page, const ingot_report_finalists *finalists);

/* The columns of `rows` that the stages sorted by, required or exist for, the most telling first.
 */
typedef struct {
  const ingot_table *rows;
  size_t count;
  size_t columns[INGOT_REPORT_MOST_PROPERTIES];
} ingot_report_properties;

ingot_report_properties ingot_report_properties_asked(const ingot_report_stages *stages,
                                                      const ingot_table *rows);

/* The columns with which a table begins: the name, each of those properties with its interval and
 * what tells its rows apart, and the phases. */
typedef struct {
  size_t count;
  size_t columns[5 * INGOT_REPORT_MOST_PROPERTIES + 3];
} ingot_report_leading;

ingot_report_leading ingot_report_leading_columns(const ingot_report_stages *stages,
                                                  const ingot_table *rows);

/* The parts of the answer. */
void ingot_report_write_properties(ingot_page *page, const ingot_report_stages *stages,
                                   const ingot_report_finalist *finalist);
void ingot_report_write_phases(ingot_page *page, const ingot_report_stages *stages,
                               const ingot_report_finalist *finalist);
void ingot_report_write_verdicts(ingot_page *page, const ingot_report_stages *stages,
                                 const ingot_report_finalist *finalist);
