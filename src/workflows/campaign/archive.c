#include "workflows/campaign/archive.h"

#include "io/stages.h"

#include <ingot/version.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  const char *file, *folder;
  ingot_campaign_archive *archive;
  ingot_error *error;
} listing;

static ingot_status list_group(hid_t folder, const char *name, const listing *self,
                               ingot_error *error) {
  INGOT_H5_HANDLE(group, H5Gopen2(folder, name, H5P_DEFAULT), INGOT_BAD_INPUT, "damaged");
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  INGOT_TRY(ingot_h5_read_notes(group, &notes, error));
  const char *key = ingot_notes_get(&notes, "stage_key");
  INGOT_REQUIRE(key, INGOT_BAD_INPUT, "damaged");
  return ingot_notes_set(&self->archive->paths, key, error, "%s:/%s/%s", self->file, self->folder,
                         name);
}

static herr_t visit(hid_t folder, const char *name, const H5L_info_t *about, void *data) {
  (void)about;
  const listing *self = data;
  return list_group(folder, name, self, self->error) == INGOT_OK ? 0 : -1;
}

ingot_status ingot_campaign_archive_read(const char *path, ingot_campaign_archive *archive,
                                         ingot_error *error) {
  INGOT_SCOPED(ingot_h5_close) hid_t file = H5I_INVALID_HID;
  INGOT_TRY(ingot_h5_open(path, &file, error));
  INGOT_TRY(ingot_stages_read_notes(file, &archive->root, error));
  INGOT_REQUIRE(archive->root.first, INGOT_BAD_INPUT, "not a campaign's file");
  static const char *const folders[] = {"superseded", "stages"};
  for (size_t i = 0; i < INGOT_COUNT(folders); i++) {
    listing self = {.file = path, .folder = folders[i], .archive = archive, .error = error};
    INGOT_REQUIRE(H5Lexists(file, folders[i], H5P_DEFAULT) <= 0 ||
                      H5Literate_by_name(file, folders[i], H5_INDEX_NAME, H5_ITER_INC, NULL, visit,
                                         &self, H5P_DEFAULT) >= 0,
                  INGOT_BAD_INPUT, "its stages are damaged");
  }
  return INGOT_OK;
}

void ingot_campaign_archive_free(ingot_campaign_archive *archive) {
  ingot_notes_free(&archive->root);
  ingot_notes_free(&archive->paths);
}

static ingot_checksum whole_checksum(const ingot_campaign *campaign) {
  ingot_checksum parts[INGOT_CAMPAIGN_MAX_STAGES + 1] = {
      ingot_checksum_of(campaign->text.data, campaign->text.size)};
  for (size_t i = 0; i < campaign->stage_count; i++) parts[i + 1] = campaign->stages[i].key;
  return ingot_checksum_of(parts, (campaign->stage_count + 1) * sizeof *parts);
}

bool ingot_campaign_archive_is_current(const ingot_campaign_archive *archive,
                                       const ingot_campaign *campaign) {
  const char *stored = ingot_notes_get(&archive->root, "input_checksum");
  return stored && strcmp(stored, whole_checksum(campaign).hex) == 0;
}

static ingot_status describe_stage(const void *context, const char *group, ingot_notes *notes,
                                   ingot_error *error) {
  const ingot_campaign *campaign = context;
  if (strncmp(group, "stages/", strlen("stages/")) != 0) return INGOT_OK;
  const ingot_campaign_stage *stage = campaign->stages;
  while (strcmp(stage->name, group + strlen("stages/")) != 0) stage++;
  INGOT_BUFFER(sources);
  for (size_t i = 0; i < stage->source_count; i++)
    INGOT_TRY(ingot_buffer_print(&sources, error, "%s%s", i ? "," : "", stage->sources[i]->name));
  INGOT_TRY(ingot_notes_set(notes, "stage_sources", error, "%s", ingot_buffer_text(&sources)));
  INGOT_TRY(ingot_notes_set(notes, "stage_name", error, "%s", stage->name));
  return ingot_notes_set(notes, "stage_key", error, "%s", stage->key.hex);
}

static bool is_used(const ingot_campaign *campaign, const char *key) {
  for (size_t i = 0; i < campaign->stage_count; i++)
    if (strcmp(campaign->stages[i].key.hex, key) == 0) return true;
  return false;
}

ingot_status ingot_campaign_archive_plan(const ingot_campaign *campaign,
                                         const ingot_campaign_archive *earlier,
                                         const ingot_run_settings *settings, ingot_bundle *bundle,
                                         ingot_error *error) {
  *bundle = (ingot_bundle){.format = INGOT_CAMPAIGN_FORMAT,
                           .version = INGOT_CAMPAIGN_VERSION,
                           .describe = describe_stage,
                           .context = campaign};
  INGOT_BUFFER(names);
  char group[128];
  for (size_t i = 0; i < campaign->stage_count; i++) {
    const ingot_campaign_stage *stage = &campaign->stages[i];
    snprintf(group, sizeof group, "stages/%s", stage->name);
    INGOT_TRY(ingot_notes_set(&bundle->members, group, error, "%s", stage->result_path));
    INGOT_TRY(ingot_buffer_print(&names, error, "%s%s", i ? "," : "", stage->name));
  }
  for (const ingot_note *stage = earlier->paths.first; stage && !settings->force;
       stage = stage->next) {
    snprintf(group, sizeof group, "superseded/%.16s", stage->name);
    if (!is_used(campaign, stage->name))
      INGOT_TRY(ingot_notes_set(&bundle->members, group, error, "%s", stage->text));
  }

  /* UTF-16, which libyaml also reads, is not text that an attribute can hold. */
  const bool is_utf8 = strlen(campaign->text.data) == campaign->text.size;
  const ingot_checksum input = whole_checksum(campaign);
  const char *const attributes[][2] = {
      {"title", campaign->title},     {"campaign", is_utf8 ? campaign->text.data : ""},
      {"command", settings->command}, {"ingot_version", ingot_version()},
      {"input_checksum", input.hex},  {"stages", names.data}};
  for (size_t i = 0; i < INGOT_COUNT(attributes); i++)
    INGOT_TRY(ingot_notes_set(&bundle->notes, attributes[i][0], error, "%s", attributes[i][1]));
  return INGOT_OK;
}
