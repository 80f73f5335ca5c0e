/* A campaign's file: results as the groups stages/NAME of one HDF5 file
 * (docs/reference/formats.md). */
#pragma once

#include "io/hdf5.h"

#define INGOT_CAMPAIGN_FORMAT "ingot campaign"
enum { INGOT_CAMPAIGN_VERSION = 2 };

/* While a campaign is unfinished, FILE.h5.parts has a link with this and a stage's name to each
 * result that is ready. */
#define INGOT_FINISHED_STAGE_PREFIX "ingot-finished-"

/* Splits FILE.h5:STAGE. `*stage` is NULL for a path that names no stage, or is itself a file's.
 * A stage that an unfinished campaign has ready is a file of its own. */
ingot_status ingot_stages_split_path(const char *path, ingot_arena *arena, const char **file,
                                     const char **stage, ingot_error *error);

/* The group that holds a result: the root of a result file, or a campaign's stage. That is its last
 * if `stage` is NULL, and any group if `stage` starts with a slash. */
ingot_status ingot_stages_open_group(hid_t file, const char *stage, hid_t *group,
                                     ingot_error *error);

/* The attributes of a campaign's file. Other HDF5 files leave `notes` empty. */
ingot_status ingot_stages_read_notes(hid_t file, ingot_notes *notes, ingot_error *error);
