#include "io/overwrite.h"

#include "base/path.h"
#include "io/stages.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool same_inode(const char *first, const char *second) {
  struct stat a, b;
  return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

bool ingot_overwrite_same_file(const char *first, const char *second) {
  char a[PATH_MAX], b[PATH_MAX];
  snprintf(a, sizeof a, "%s", first);
  snprintf(b, sizeof b, "%s", second);
  return same_inode(first, second) ||
         (strcmp(ingot_path_name(first), ingot_path_name(second)) == 0 &&
          same_inode(dirname(a), dirname(b)));
}

ingot_status ingot_overwrite_check(const char *output, const char *input, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *file, *stage;
  INGOT_TRY(ingot_stages_split_path(input, &scratch, &file, &stage, error));
  INGOT_REQUIRE(!same_inode(output, file), INGOT_BAD_INPUT,
                "%s is also an input, so it is not replaced; name another file to write", output);
  return INGOT_OK;
}

ingot_status ingot_overwrite_check_options(const char *output, const ingot_options *options,
                                           const ingot_option *declared, ingot_error *error) {
  for (const ingot_option *option = declared; option->name; option++) {
    const bool reads = ingot_option_takes_file(option) && strcmp(option->name, "output") != 0 &&
                       strcmp(option->name, "plot") != 0;
    for (size_t n = 0; reads && n < ingot_options_count(options, option->name); n++)
      INGOT_TRY(ingot_overwrite_check(output, ingot_options_nth(options, option->name, n), error));
  }
  return INGOT_OK;
}
