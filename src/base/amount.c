#include "base/amount.h"

#include "base/text.h"
#include "base/units.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 63 };

static const struct {
  ingot_unit unit;
  const char *spellings; /* each followed by | */
} units[] = {{{"K", "K", 1, 0}, "K|kelvin|"},
             {{"K", "°C", 1, INGOT_ZERO_CELSIUS}, "C|°C|ºC|℃|° C|oC|degC|deg C|celsius|"},
             {{"K", "°F", 5. / 9, INGOT_ZERO_CELSIUS - 32 * 5. / 9}, "F|°F|ºF|degF|fahrenheit|"},
             {{"N", "N", 1, 0}, "N|newton|newtons|"},
             {{"N", "mN", 1e-3, 0}, "mN|"},
             {{"N", "gf", INGOT_KILOGRAM_FORCE / 1000, 0}, "gf|g|"},
             {{"N", "kgf", INGOT_KILOGRAM_FORCE, 0}, "kgf|kg|kp|"},
             {{"g", "g", 1, 0}, "g|"},
             {{"g", "mg", 1e-3, 0}, "mg|"},
             {{"g", "kg", 1e3, 0}, "kg|"}};

const ingot_unit *ingot_unit_find(const char *base, const char *word, size_t length) {
  for (size_t i = 0; base && i < INGOT_COUNT(units); i++) {
    if (strcmp(units[i].unit.base, base) != 0) continue;
    for (const char *spelt = units[i].spellings; *spelt; spelt = strchr(spelt, '|') + 1)
      if (strcspn(spelt, "|") == length && strncasecmp(spelt, word, length) == 0)
        return &units[i].unit;
  }
  return NULL;
}

const ingot_unit *ingot_unit_of_heading(const char *base, const char *heading) {
  size_t end = strlen(heading);
  while (end > 0 && strchr(")] ", heading[end - 1])) end--;
  for (size_t start = 1; start < end; start++) {
    const unsigned char before = (unsigned char)heading[start - 1];
    const bool is_degree_sign = (unsigned char)heading[start] >= 0xC0;
    if (!is_degree_sign && (isalnum(before) || before >= 0x80)) continue;
    const ingot_unit *unit = ingot_unit_find(base, heading + start, end - start);
    if (unit) return unit;
  }
  return NULL;
}

bool ingot_amount_read(const char *text, const char *base, double *number,
                       const ingot_unit **unit) {
  text += strspn(text, " ");
  if (strcasecmp(text, "RT") == 0 && ingot_unit_find(base, "K", 1)) text = "25C"; /* the room's */

  /* The Vickers scale HV0.5 is a load in kilograms of force. */
  const ingot_unit *scale =
      strncasecmp(text, "HV", 2) == 0 ? ingot_unit_find(base, "kgf", 3) : NULL;
  if (scale) text += 2 + strspn(text + 2, " ");
  const size_t length = strspn(text, "0123456789+-.eE");
  if (length > LONGEST_NUMBER) return false;
  char digits[LONGEST_NUMBER + 1] = {0};
  memcpy(digits, text, length);
  if (!ingot_text_number(digits, number)) return false;

  const char *word = text + length + strspn(text + length, " ");
  *unit = scale;
  if (!*word) return true;
  if (scale) return false;
  *unit = ingot_unit_find(base, word, strlen(word));
  return *unit || (base && strcasecmp(word, base) == 0);
}

const char *ingot_unit_in_print(const char *unit) {
  static const char *const forms[][2] = {
      {"1", ""},           {"angstrom", "Å"},   {"angstrom^3", "Å³"},
      {"g/cm3", "g/cm³"},  {"g/cm^3", "g/cm³"}, {"MPa cm3/g", "MPa cm³/g"},
      {"mJ/m^2", "mJ/m²"}, {"mu_B", "µB"},      {"2pi/a", "2π/a"}};
  for (size_t i = 0; unit && i < INGOT_COUNT(forms); i++)
    if (strcmp(unit, forms[i][0]) == 0) return forms[i][1];
  return unit ? unit : "";
}
