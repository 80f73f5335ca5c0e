#include "io/stages.h"

#include "io/file.h"

#include <dirent.h>
#include <string.h>

static ingot_status refuse_unfinished(const char *file, const char *stage, ingot_error *error) {
  INGOT_BUFFER(text);
  INGOT_TRY(ingot_buffer_print(&text, error, "%s" INGOT_PARTS_SUFFIX, file));
  const size_t prefix = strlen(INGOT_FINISHED_STAGE_PREFIX);
  DIR *folder = opendir(text.data);
  ingot_status status = INGOT_OK;
  ingot_buffer_clear(&text);
  for (const struct dirent *entry; folder && status == INGOT_OK && (entry = readdir(folder));)
    if (strncmp(entry->d_name, INGOT_FINISHED_STAGE_PREFIX, prefix) == 0)
      status =
          ingot_buffer_print(&text, error, "%s%s", text.size ? ", " : "", entry->d_name + prefix);
  if (folder) closedir(folder);
  INGOT_TRY(status);
  return INGOT_ERROR(
      INGOT_BAD_INPUT,
      "%s: its run has not finished the stage '%s'%s%s%s; if that was stopped, repeat "
      "it with --resume",
      file, stage, text.size ? " (only " : "", text.data, text.size ? ")" : "");
}

ingot_status ingot_stages_split_path(const char *path, ingot_arena *arena, const char **file,
                                     const char **stage, ingot_error *error) {
  const char *colon = strrchr(path, ':');
  *file = path;
  *stage = NULL;
  if (!colon || ingot_file_exists(path)) return INGOT_OK;
  const char *head;
  const char *parts;
  const char *finished;
  INGOT_TRY(ingot_arena_print(arena, &head, error, "%.*s", (int)(colon - path), path));
  INGOT_TRY(ingot_arena_print(arena, &parts, error, "%s" INGOT_PARTS_SUFFIX, head));
  INGOT_TRY(ingot_arena_print(arena, &finished, error, "%s/" INGOT_FINISHED_STAGE_PREFIX "%s",
                              parts, colon + 1));
  if (ingot_file_exists(head)) {
    *file = head;
    *stage = colon + 1;
  } else if (ingot_file_exists(finished)) {
    *file = finished;
  } else if (ingot_file_exists(parts)) {
    return refuse_unfinished(head, colon + 1, error);
  }
  return INGOT_OK;
}

ingot_status ingot_stages_read_notes(hid_t file, ingot_notes *notes, ingot_error *error) {
  INGOT_TRY(ingot_h5_read_notes(file, notes, error));
  const char *format = ingot_notes_get(notes, "format");
  if (!format || strcmp(format, INGOT_CAMPAIGN_FORMAT) != 0) {
    ingot_notes_free(notes);
    return INGOT_OK;
  }
  int version;
  INGOT_TRY(
      ingot_h5_check_format(file, INGOT_CAMPAIGN_FORMAT, INGOT_CAMPAIGN_VERSION, &version, error));
  INGOT_REQUIRE(ingot_notes_get(notes, "stages"), INGOT_BAD_INPUT,
                "the run that was writing it did not finish; repeat it with --resume");
  return INGOT_OK;
}

ingot_status ingot_stages_open_group(hid_t file, const char *stage, hid_t *group,
                                     ingot_error *error) {
  INGOT_SCOPED(ingot_notes_free) ingot_notes notes = {0};
  INGOT_TRY(ingot_stages_read_notes(file, &notes, error));
  const char *stages = ingot_notes_get(&notes, "stages");
  const char *name = "/";
  INGOT_REQUIRE(stages || !stage, INGOT_BAD_INPUT, "not a campaign's file, so it has no stage '%s'",
                stage);
  if (stages && !stage) stage = strrchr(stages, ',') ? strrchr(stages, ',') + 1 : stages;
  if (stage)
    INGOT_TRY(ingot_arena_print(&notes.arena, &name, error, "%s%s", *stage == '/' ? "" : "stages/",
                                stage));
  *group = stage && !*stage ? H5I_INVALID_HID : H5Gopen2(file, name, H5P_DEFAULT);
  INGOT_REQUIRE(*group >= 0, INGOT_BAD_INPUT, "no stage '%s'; there are %s", stage ? stage : "",
                stages ? stages : "none");
  return INGOT_OK;
}
