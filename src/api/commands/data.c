/* ingot data fetch|list|export [NAME...] */
#include "api/command.h"
#include "base/checksum.h"
#include "databases/fetch.h"
#include "io/file.h"

#include <string.h>
#include <strings.h>

static const ingot_option data_options[] = {
    {"mirror", "URL", "fetch from this folder in place of the upstream; checksums still apply"},
    {"output", "FILE", "where `export` writes the built-in database, if not to the screen", 'o'},
    {"force", NULL, "replace that file, or a copy that differs from the published one"},
    {0}};

static void introduce(const ingot_catalogue_entry *entry, ingot_outcome *outcome) {
  fprintf(outcome->text, "%s: %s\n  by       %s\n  licence  %s\n  source   %s\n  SHA-256  %s\n",
          entry->name, entry->title, entry->credit, entry->licence, entry->url, entry->sha256);
}

static ingot_status list(const ingot_catalogue_entry *entry, ingot_outcome *outcome,
                         ingot_error *error) {
  static const char *const states[] = {"not fetched", "differs from the published file: ", ""};
  INGOT_SCRATCH(scratch);
  const char *path;
  ingot_copy_state state;
  INGOT_TRY(ingot_catalogue_search(entry->file, &scratch, &path, error));
  INGOT_TRY(ingot_copy_inspect(entry, path, &state, error));
  introduce(entry, outcome);
  fprintf(outcome->text, "  copy     %s%s\n", states[state], path ? path : "");
  return INGOT_OK;
}

static ingot_status fetch(ingot_catalogue_entry entry, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = outcome->options;
  INGOT_SCRATCH(scratch);
  const char *folder;
  const char *path;
  const char *mirror = ingot_options_text(options, "mirror");
  ingot_copy_state state;
  if (mirror)
    INGOT_TRY(ingot_arena_print(&scratch, &entry.url, error, "%s%s%s", mirror,
                                *mirror && mirror[strlen(mirror) - 1] == '/' ? "" : "/",
                                entry.file));
  INGOT_TRY(ingot_catalogue_folder(&scratch, &folder, error));
  INGOT_TRY(ingot_arena_print(&scratch, &path, error, "%s/%s", folder, entry.file));
  INGOT_TRY(ingot_copy_inspect(&entry, path, &state, error));
  introduce(&entry, outcome);
  if (state != INGOT_COPY_INTACT)
    INGOT_TRY(ingot_fetch(&entry, path, ingot_options_has(options, "force"), error));
  fprintf(outcome->text, "  %s %s\n", state == INGOT_COPY_INTACT ? "already " : "saved as", path);
  return INGOT_OK;
}

static void introduce_built_in(ingot_outcome *outcome) {
  const ingot_catalogue_entry *entry = &ingot_catalogue_built_in;
  size_t size;
  const char *text = ingot_catalogue_built_in_text(&size);
  fprintf(outcome->text, "%s: %s\n  by       %s\n  licence  %s\n  SHA-256  %s\n  copy     %s\n",
          entry->name, entry->title, entry->credit, entry->licence,
          ingot_checksum_of(text, size).hex, "part of ingot; `ingot data export` writes it out");
}

static ingot_status export_built_in(const ingot_options *options, ingot_outcome *outcome,
                                    ingot_error *error) {
  size_t size;
  const char *text = ingot_catalogue_built_in_text(&size);
  const char *path = ingot_options_text(options, "output");
  if (!path || !strcmp(path, "-")) {
    fwrite(text, 1, size, outcome->text);
    return INGOT_OK;
  }
  const bool force = ingot_options_has(options, "force");
  INGOT_TRY(ingot_file_check_output(path, force, error));
  return ingot_file_write(path, text, size, force, error);
}

static ingot_status run(const ingot_api_call *call, ingot_outcome *outcome, ingot_error *error) {
  const ingot_options *options = call->options;
  const size_t count = ingot_options_count(options, INGOT_ARGUMENT);
  const char *action = count ? ingot_options_nth(options, INGOT_ARGUMENT, 0) : "";
  const bool fetching = !strcmp(action, "fetch");
  const bool exporting = !strcmp(action, "export");
  INGOT_REQUIRE(fetching || exporting || !strcmp(action, "list"), INGOT_BAD_INPUT,
                "say `fetch` or `list`, or `export` for the built-in database");
  INGOT_REQUIRE(exporting || !ingot_options_has(options, "output"), INGOT_BAD_INPUT,
                "--output is for `ingot data export`");
  bool built_in = count == 1 && !fetching;
  for (size_t n = 1; n < count; n++) {
    const char *name = ingot_options_nth(options, INGOT_ARGUMENT, n);
    const bool own = !strcasecmp(name, ingot_catalogue_built_in.name);
    INGOT_REQUIRE(own || ingot_catalogue_find(name), INGOT_BAD_INPUT,
                  "there is no database '%s'; `ingot data list` names them", name);
    INGOT_REQUIRE(own || !exporting, INGOT_BAD_INPUT,
                  "only the built-in database is exported; `ingot data list %s` shows its file",
                  name);
    built_in = built_in || own;
  }
  if (exporting) return export_built_in(options, outcome, error);
  if (built_in) introduce_built_in(outcome);
  for (const ingot_catalogue_entry *entry = ingot_catalogue; entry->name; entry++) {
    bool wanted = count == 1;
    for (size_t n = 1; n < count; n++)
      wanted =
          wanted || ingot_catalogue_find(ingot_options_nth(options, INGOT_ARGUMENT, n)) == entry;
    if (!wanted) continue;
    /* What was fetched before a failure is still reported. */
    outcome->verdict =
        fetching ? fetch(*entry, outcome, &outcome->cause) : list(entry, outcome, &outcome->cause);
    if (outcome->verdict != INGOT_OK) break;
  }
  return INGOT_OK;
}

const ingot_api_command ingot_api_data_command = {
    .name = "data",
    .summary = "List, fetch or write out thermodynamic databases",
    .usage = "fetch|list|export [NAME...] [OPTION...]",
    .example = "fetch mc_ni",
    .groups = {{"Databases:", data_options}},
    .serial = true,
    .run = run};
