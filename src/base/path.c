#include "base/path.h"

#include <string.h>
#include <strings.h>

const char *ingot_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *ingot_path_ending(const char *path) {
  const char *dot = strrchr(ingot_path_name(path), '.');
  return dot ? dot : path + strlen(path);
}

bool ingot_path_ends_in(const char *path, const char *ending) {
  return strcasecmp(ingot_path_ending(path), ending) == 0;
}
