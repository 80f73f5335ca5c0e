#include "supervised/lattices.h"

#include <ctype.h>
#include <string.h>

int ingot_lattices_named(const char *label) {
  int found = 0;
  while (*label) {
    char word[8] = {0};
    const size_t length = strcspn(label, "+,;/& ");
    for (size_t i = 0; i < length && i < 3; i++) word[i] = (char)toupper((unsigned char)label[i]);
    if (!strcmp(word, "FCC") || !strcmp(word, "L12") || !strcmp(word, "A1"))
      found |= INGOT_LATTICE_FCC;
    else if (!strcmp(word, "BCC") || !strcmp(word, "B2") || !strcmp(word, "A2"))
      found |= INGOT_LATTICE_BCC;
    else if (length)
      found |= INGOT_LATTICE_OTHER;
    label += length + (label[length] != 0);
  }
  return found;
}
