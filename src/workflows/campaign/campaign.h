/* Campaigns: stages from a YAML file, into one HDF5 file (docs/guide/campaigns.md). */
#pragma once

#include "workflows/campaign/stage.h"

enum { INGOT_CAMPAIGN_MAX_STAGES = 100, INGOT_CAMPAIGN_MAX_BYTES = 1 << 20 };

/* A zeroed campaign is empty. */
typedef struct {
  ingot_arena arena;
  const char *path, *title;
  ingot_buffer text;
  ingot_campaign_stage *stages;
  size_t stage_count;
} ingot_campaign;

/* Reads `text`, on this rank alone. Checks its form and its keys, but not their values. */
ingot_status ingot_campaign_parse(ingot_campaign *campaign, ingot_error *error);

/* Collective. Reads the file, and checks and plans every stage without doing its work. Free the
 * campaign also when this fails. */
ingot_status ingot_campaign_load(MPI_Comm comm, const char *path, ingot_campaign *campaign,
                                 ingot_error *error);
void ingot_campaign_free(ingot_campaign *campaign);

/* Fills an empty table with a row a stage: points, core-hours, memory and file size. */
ingot_status ingot_campaign_estimate(const ingot_campaign *campaign, ingot_table *table,
                                     ingot_error *error);

/* Collective. Of the settings it reads the command, the output, resume and force. */
ingot_status ingot_campaign_run(MPI_Comm comm, ingot_campaign *campaign,
                                const ingot_run_settings *settings, const ingot_monitor *monitor,
                                ingot_error *error);

/* Logs how many rows each stage of the finished file has. Fails if a row has no result, or if no
 * alloy is left at the end. Not collective. */
ingot_status ingot_campaign_review(const ingot_campaign *campaign, const char *output, FILE *log,
                                   ingot_error *error);
