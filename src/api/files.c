/* The files that a command reads and writes. */
#include "api/command.h"
#include "base/path.h"
#include "io/overwrite.h"
#include "io/table_file.h"

#include <string.h>
#include <strings.h>

static ingot_status check_output(const ingot_api_command *command, const ingot_options *options,
                                 const char *output, ingot_error *error) {
  for (size_t n = 0; output && n < ingot_options_count(options, INGOT_ARGUMENT); n++)
    INGOT_TRY(ingot_overwrite_check(output, ingot_options_nth(options, INGOT_ARGUMENT, n), error));
  for (size_t i = 0; output && i < INGOT_API_MOST_GROUPS && command->groups[i].options; i++)
    INGOT_TRY(ingot_overwrite_check_options(output, options, command->groups[i].options, error));
  return INGOT_OK;
}

static bool writes_hdf5(const ingot_api_command *command) {
  for (size_t i = 0; i < INGOT_API_MOST_GROUPS && command->groups[i].options; i++)
    for (const ingot_option *option = command->groups[i].options; option->name; option++)
      if (option->letter == 'o') return strstr(option->value, ".h5");
  return false;
}

static ingot_status check_ending(const char *output, ingot_error *error) {
  static const char *const others[] = {".csv", ".tsv", ".txt", ".xlsx", ".png", ".svg", ".pdf"};
  const char *ending = ingot_path_ending(output);
  for (size_t i = 0; i < INGOT_COUNT(others); i++)
    INGOT_REQUIRE(
        strcasecmp(ending, others[i]) != 0, INGOT_BAD_INPUT,
        "-o cannot write %s here; use --csv >FILE for a table, or --plot FILE for a picture",
        ending);
  return INGOT_OK;
}

ingot_status ingot_api_check_outputs(const ingot_api_command *command, const ingot_options *options,
                                     ingot_error *error) {
  const char *output = ingot_options_text(options, "output");
  const char *picture = ingot_options_text(options, "plot");
  INGOT_REQUIRE(!output || !picture || !ingot_overwrite_same_file(output, picture), INGOT_BAD_INPUT,
                "-o and --plot both name %s", output);
  INGOT_TRY(check_output(command, options, output, error));
  if (output && writes_hdf5(command) && !(command->writes_table && ingot_table_file_named(output)))
    INGOT_TRY(check_ending(output, error));
  return check_output(command, options, picture, error);
}

ingot_status ingot_api_only_argument(const ingot_options *options, const char *what,
                                     const char **argument, ingot_error *error) {
  *argument = ingot_options_text(options, INGOT_ARGUMENT);
  INGOT_REQUIRE(*argument, INGOT_BAD_INPUT, "name %s", what);
  INGOT_REQUIRE(ingot_options_count(options, INGOT_ARGUMENT) == 1, INGOT_BAD_INPUT,
                "'%s' is one argument too many", ingot_options_nth(options, INGOT_ARGUMENT, 1));
  return INGOT_OK;
}

ingot_status ingot_api_change_extension(const char *path, const char *extension, ingot_arena *arena,
                                        const char **changed, ingot_error *error) {
  const int stem = (int)(ingot_path_ending(path) - path);
  return ingot_arena_print(arena, changed, error, "%.*s.%s", stem, path, extension);
}
