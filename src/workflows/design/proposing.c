/* `design --propose`: the trials as candidates for the next melts. */
#include "workflows/design/next_melts.h"

#include "base/column.h"
#include "supervised/measured.h"

#include <math.h>

/* A 90% interval is this many standard deviations wide. */
static const double interval_deviations = 3.29;

/* Without --distance, proposals come closer together where the region has no room for them. */
static const double least_distance = 0.001;

/* 0 for a column without an interval. */
static double deviation_of(const ingot_design_term *term, const ingot_table *trials, size_t row,
                           const int ends[2]) {
  if (ends[0] < 0 || ends[1] < 0) return 0;
  const double low = ingot_design_trial_value(trials, term->source->places[ends[0]], row);
  const double high = ingot_design_trial_value(trials, term->source->places[ends[1]], row);
  if (term->kind != INGOT_DESIGN_TARGET) return (high - low) / interval_deviations;
  return fabs(ingot_design_term_offset(term, high) - ingot_design_term_offset(term, low)) /
         interval_deviations;
}

/* Adds an objective's deviations, in quadrature, to those of the aim that it is a part of. */
static void add_deviations(const ingot_design_question *question, const ingot_design_term *term,
                           const ingot_table *trials, const size_t *rows, ingot_matrix deviations) {
  const ingot_table *own = &term->source->evaluator.layout;
  const ingot_column *column = &own->columns[term->own];
  const int ends[2] = {
      ingot_columns_find_relative(own->columns, own->column_count, column, INGOT_ROLE_LOW),
      ingot_columns_find_relative(own->columns, own->column_count, column, INGOT_ROLE_HIGH)};
  size_t aim = 0;
  while (aim + 1 < question->aim_count && question->aims[aim].column != term->column) aim++;
  for (size_t i = 0; i < deviations.rows; i++) {
    double *sum = &ingot_matrix_row(deviations, i)[aim];
    *sum = hypot(*sum, term->weight * deviation_of(term, trials, rows[i], ends));
  }
}

/* The measured alloys of every source, over the region's elements. */
static ingot_status list_made(const ingot_design_question *question, ingot_buffer *made,
                              ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_space *space = question->region.space;
  for (size_t s = 0; s < question->source_count; s++) {
    ingot_measured_point *points;
    size_t count;
    INGOT_TRY(ingot_measured_points_read(
        ingot_notes_get(&question->sources[s]->evaluator.notes, INGOT_MEASURED_POINTS_NOTE),
        &scratch, &points, &count, error));
    for (size_t i = 0; i < count * space->element_count; i++) {
      const double fraction = ingot_composition_fraction(&points[i / space->element_count].alloy,
                                                         space->elements[i % space->element_count]);
      INGOT_TRY(ingot_buffer_append(made, &fraction, sizeof fraction, error));
    }
  }
  return INGOT_OK;
}

ingot_status ingot_design_propose(const ingot_design_question *question, const ingot_table *trials,
                                  ingot_design_choice_rule rule, ingot_arena *arena,
                                  ingot_design_choice *choice, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  INGOT_BUFFER(made);
  const size_t width = (size_t)question->region.count;
  size_t *rows;
  size_t count = 0;
  INGOT_ALLOCATE(&scratch, rows, trials->row_count);
  for (size_t row = 0; row < trials->row_count; row++)
    if (ingot_design_trial_meets(question, trials, row)) rows[count++] = row;
  INGOT_TRY(list_made(question, &made, error));
  ingot_design_candidates c = {.made = {.rows = made.size / sizeof(double) / width,
                                        .columns = width,
                                        .values = (double *)made.data},
                               .distance = rule.distance};
  INGOT_TRY(ingot_matrix_create(&scratch, count, width, &c.alloys, error));
  INGOT_TRY(ingot_matrix_create(&scratch, count, question->aim_count, &c.costs, error));
  INGOT_TRY(ingot_matrix_create(&scratch, count, question->aim_count, &c.deviations, error));
  for (size_t i = 0; i < count; i++) {
    ingot_design_trial_point(question, trials, rows[i], ingot_matrix_row(c.alloys, i));
    ingot_design_trial_costs(question, trials, rows[i], ingot_matrix_row(c.costs, i));
  }
  for (const ingot_design_term *term = question->terms;
       term < question->terms + question->term_count; term++)
    if (term->source && term->kind != INGOT_DESIGN_REQUIREMENT)
      add_deviations(question, term, trials, rows, c.deviations);

  INGOT_TRY(ingot_design_next_melts(&c, rule.most, arena, choice, error));
  while (choice->count < rule.most && rule.may_crowd && c.distance > least_distance) {
    c.distance /= 2;
    INGOT_TRY(ingot_design_next_melts(&c, rule.most, arena, choice, error));
  }
  for (size_t i = 0; i < choice->count; i++) choice->rows[i] = rows[choice->rows[i]];
  return INGOT_OK;
}
