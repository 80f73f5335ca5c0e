/* A search under way, and the two ways in which its methods have work done. Either way all that is
 * finished is a record of the store, and a resumed search passes through the same steps again. */
#pragma once

#include "base/progress.h"
#include "run/tasks.h"
#include "workflows/design/choice.h"

typedef enum { INGOT_DESIGN_PSO, INGOT_DESIGN_BAYES, INGOT_DESIGN_RANDOM } ingot_design_method;

typedef struct {
  ingot_design_method method;
  uint64_t seed;
  size_t swarms, particles, iterations, starts, batch;
  uint64_t evaluations; /* in all */
  ingot_design_choice_rule rule;
} ingot_design_settings;

extern const ingot_option ingot_design_settings_options[];

ingot_status ingot_design_settings_read(const ingot_options *given,
                                        const ingot_design_question *question,
                                        ingot_design_settings *settings, ingot_error *error);

/* Makes a search that was sized for a surrogate small enough for the question's engine. */
void ingot_design_settings_afford(ingot_design_settings *settings,
                                  const ingot_design_question *question);

ingot_status ingot_design_settings_describe(const ingot_design_settings *settings,
                                            ingot_notes *notes, ingot_error *error);

typedef struct {
  uint64_t tried, met, failed;
} ingot_design_tally;

/* Counts in the rows from `first` on. */
void ingot_design_tally_add(ingot_design_tally *tally, const ingot_design_question *question,
                            const ingot_table *trials, size_t first);

typedef struct {
  const ingot_design_question *question;
  const ingot_design_settings *settings;
  const ingot_workers *workers;
  uint64_t next_step;

  /* On rank 0. */
  ingot_table history;
  ingot_design_tally tally;
  ingot_progress progress; /* over all rounds */
} ingot_design_search;

static inline size_t ingot_design_search_point_size(const ingot_design_search *search) {
  return (size_t)search->question->region.count * sizeof(double);
}

/* Collective. Deals tasks that each evaluate alloys on one rank, and then gives rank 0 their
 * outcomes in order. `tasks` needs neither `first` nor `most_ranks`. */
typedef ingot_status ingot_design_outcome_reader(void *context, uint64_t task, const char *outcome,
                                                 ingot_error *error);
ingot_status ingot_design_search_deal(ingot_design_search *search, ingot_tasks tasks,
                                      ingot_design_outcome_reader *read, ingot_error *error);

/* On rank 0: the points that an earlier attempt gave the next round; none if it did not get there.
 */
ingot_status ingot_design_search_recall(const ingot_design_search *search, ingot_buffer *points,
                                        ingot_error *error);

/* Collective. Adds the points of rank 0 to the history, with costly sources spread over the ranks.
 * Recalled points replace them. Every rank gets the points. */
ingot_status ingot_design_search_round(ingot_design_search *search, ingot_buffer *points,
                                       ingot_error *error);

/* Collective. Has the ranks evaluate one source for those of rank 0's trials from `first` on that
 * meet what `answered` sources can tell, or for all if that is SIZE_MAX. */
ingot_status ingot_design_search_consult(ingot_design_search *search,
                                         const ingot_design_source *source, size_t answered,
                                         ingot_table *trials, size_t first, ingot_error *error);

/* The methods. Each is collective, and leaves the history and the tally on rank 0. */
ingot_status ingot_design_search_pso(ingot_design_search *search, ingot_error *error);
ingot_status ingot_design_search_bayes(ingot_design_search *search, ingot_error *error);
ingot_status ingot_design_search_random(ingot_design_search *search, ingot_error *error);

/* The swarms that refine a front after the independent ones. */
static inline size_t ingot_design_refining_swarms(const ingot_design_question *question,
                                                  size_t swarms) {
  return question->aim_count > 1 ? (swarms + 1) / 2 : 0;
}

/* Up to this many random draws, the history has them all. */
enum { INGOT_DESIGN_WHOLE_HISTORY = 100000 };
