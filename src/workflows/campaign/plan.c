/* Checking a whole campaign before any work, and what it will cost. */
#include "base/parallel.h"
#include "io/file.h"
#include "workflows/campaign/campaign.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Measured on scans: the program with its libraries and one chunk, and the mean text cell. */
static const double base_megabytes = 60, text_cell_bytes = 32;

/* Messages about an option name it as --key, or quote its value. */
static bool mentions(const ingot_campaign_stage *stage, const char *key, const char *message,
                     bool by_value) {
  if (by_value) {
    const char *value = ingot_options_text(stage->options, key);
    return value && strlen(value) > 2 && strstr(message, value);
  }
  const char *named = strstr(message, "--");
  return named && strncmp(named + 2, key, strlen(key)) == 0 &&
         !isalnum((unsigned char)named[2 + strlen(key)]);
}

static ingot_campaign_mark mark_for(const ingot_campaign_stage *stage, const char *message) {
  for (int by_value = 0; by_value <= 1; by_value++)
    for (const ingot_campaign_mark *mark = stage->marks + 1; mark->key; mark++)
      if (mentions(stage, mark->key, message, by_value)) return *mark;
  return stage->marks[0];
}

static ingot_status plan_stage(MPI_Comm comm, ingot_campaign_stage *stage, ingot_error *error) {
  INGOT_BUFFER(identity);
  INGOT_TRY(stage->kind->plan(comm, stage, &identity, error));
  stage->exact =
      stage->kind != &ingot_campaign_selecting_stage && !ingot_options_has(stage->options, "where");
  for (size_t i = 0; i < stage->source_count; i++) {
    const ingot_campaign_stage *source = stage->sources[i];
    stage->exact = stage->exact && source->exact;
    /* A source's name shows in statuses and in the names of columns. */
    INGOT_TRY(ingot_buffer_print(&identity, error, "%s %s\n", source->name, source->key.hex));
  }
  stage->key = ingot_checksum_of(identity.data, identity.size);
  return INGOT_OK;
}

ingot_status ingot_campaign_load(MPI_Comm comm, const char *path, ingot_campaign *campaign,
                                 ingot_error *error) {
  *campaign = (ingot_campaign){.path = path};
  INGOT_TRY(ingot_file_share(comm, path, INGOT_CAMPAIGN_MAX_BYTES, &campaign->text, error));
  INGOT_TRY(ingot_agree(comm, ingot_campaign_parse(campaign, error), error));
  for (ingot_campaign_stage *stage = campaign->stages;
       stage < campaign->stages + campaign->stage_count; stage++) {
    const ingot_status status = ingot_agree(comm, plan_stage(comm, stage, error), error);
    if (status == INGOT_OK) continue;
    const ingot_campaign_mark mark = mark_for(stage, error->message);
    ingot_error_locate(error, "%s:%zu:%zu: stage %s", path, mark.line, mark.column, stage->name);
    return status;
  }
  return INGOT_OK;
}

void ingot_campaign_free(ingot_campaign *campaign) {
  for (size_t i = 0; i < campaign->stage_count; i++) {
    ingot_options_destroy(&campaign->stages[i].options);
    ingot_table_free(&campaign->stages[i].layout);
    ingot_table_free(&campaign->stages[i].own);
  }
  ingot_buffer_free(&campaign->text);
  ingot_arena_free(&campaign->arena);
  *campaign = (ingot_campaign){0};
}

static double file_megabytes(const ingot_campaign_stage *stage) {
  double bytes = 0;
  for (size_t i = 0; i < stage->layout.column_count; i++)
    bytes += stage->layout.columns[i].type == INGOT_TEXT ? text_cell_bytes : sizeof(double);
  return fmax(stage->rows * bytes, stage->file_bytes) / 1e6;
}

ingot_status ingot_campaign_estimate(const ingot_campaign *campaign, ingot_table *table,
                                     ingot_error *error) {
  enum { STAGE, JOB, BOUND, POINTS, HOURS, MEMORY, SIZE };
  static const ingot_column columns[] = {{"stage", INGOT_TEXT},
                                         {"job", INGOT_TEXT},
                                         {"figures", INGOT_TEXT},
                                         {"points", INGOT_NUMBER, "1"},
                                         {"core_hours", INGOT_NUMBER, "h"},
                                         {"memory_mb", INGOT_NUMBER, "MB a rank"},
                                         {"file_mb", INGOT_NUMBER, "MB"}};
  for (size_t i = 0; i < INGOT_COUNT(columns); i++)
    INGOT_TRY(ingot_table_add_column(table, columns[i], error));
  const size_t total = campaign->stage_count;
  INGOT_TRY(ingot_table_add_rows(table, total + 1, error));
  double *hours = ingot_table_numbers(table, HOURS);
  double *memory = ingot_table_numbers(table, MEMORY);
  double *size = ingot_table_numbers(table, SIZE);
  hours[total] = memory[total] = size[total] = 0;
  for (size_t row = 0; row < total; row++) {
    const ingot_campaign_stage *stage = &campaign->stages[row];
    INGOT_TRY(ingot_table_set_text(table, STAGE, row, stage->name, error));
    INGOT_TRY(ingot_table_set_text(
        table, JOB, row, stage->evaluator ? stage->evaluator->name : stage->kind->name, error));
    INGOT_TRY(ingot_table_set_text(table, BOUND, row, stage->exact ? "about" : "at most", error));
    ingot_table_numbers(table, POINTS)[row] = stage->points;
    hours[total] += hours[row] = stage->core_seconds / 3600;
    size[total] += size[row] = file_megabytes(stage);
    memory[row] = ceil(base_megabytes + stage->megabytes);
    memory[total] = fmax(memory[total], memory[row]);
  }
  return ingot_table_set_text(table, STAGE, total, "all stages", error);
}
