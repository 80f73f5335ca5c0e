#include "plot/colour.h"

#include "plot/plot.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Series from here on are for phases without a colour of their own. */
enum { FIRST_SPARE = 1000, SPARE_HUES = 17, SPARE_SHADES = 4 };

static double encode_srgb(double linear) {
  linear = fmin(fmax(linear, 0), 1);
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

/* Polar coordinates in Björn Ottosson's Oklab space (2020), with his matrices; hue in degrees. */
static ingot_plot_colour from_oklab(double lightness, double chroma, double hue) {
  const double a = chroma * cos(hue * M_PI / 180);
  const double b = chroma * sin(hue * M_PI / 180);
  const double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  return (ingot_plot_colour){encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                             encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                             encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

static ingot_plot_colour towards(ingot_plot_colour colour, double grey, double share) {
  return (ingot_plot_colour){colour.red + share * (grey - colour.red),
                             colour.green + share * (grey - colour.green),
                             colour.blue + share * (grey - colour.blue)};
}

/* Masataka Okabe and Kei Ito's colour-blind-safe set; then the same, darker and paler. */
ingot_plot_colour ingot_plot_colour_of_series(int series) {
  static const unsigned char set[][3] = {{0, 114, 178},   {213, 94, 0},  {0, 158, 115},
                                         {204, 121, 167}, {230, 159, 0}, {86, 180, 233},
                                         {240, 228, 66}};
  if (series < 0) return ingot_plot_colour_grey(series == INGOT_PLOT_BLACK ? 0.1 : 0.55);
  if (series >= FIRST_SPARE) {
    const int shade = (series - FIRST_SPARE) / SPARE_HUES;
    return from_oklab(0.42 + 0.12 * shade, shade % 2 ? 0.09 : 0.15,
                      360.0 * (series % SPARE_HUES) / SPARE_HUES);
  }
  const unsigned char *bytes = set[series % INGOT_COUNT(set)];
  const ingot_plot_colour colour = {bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0};
  switch (series / INGOT_COUNT(set) % 4) {
  case 1:
    return towards(colour, 0, 0.45);
  case 2:
    return towards(colour, 1, 0.55);
  case 3:
    return towards(colour, 0.5, 0.6);
  default:
    return colour;
  }
}

const char *ingot_plot_phase_label(const char *name) {
  static const struct {
    const char *name, *label;
  } known[] = {{"b2", "B2"},
               {"l12", "L1" INGOT_PLOT_SUB("2")},
               {"laves", "Laves"},
               {"single_phase", "single phase"}};
  for (size_t i = 0; i < INGOT_COUNT(known); i++)
    if (!strcmp(name, known[i].name)) return known[i].label;
  return name;
}

int ingot_plot_phase_colour(const char *name) {
  enum { BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, YELLOW, DARK, PALE = 2 * DARK };
  static const struct {
    int colour;
    const char *names[8];
  } known[] = {{BLUE, {"fcc", "FCC_A1", "A1_FCC", "A1"}},
               {SKY, {"l12", "FCC_L12", "L12_FCC", "FCC_4SL", "GAMMA_PRIME"}},
               {VERMILION, {"bcc", "BCC_A2", "A2_BCC", "A2"}},
               {ORANGE, {"b2", "BCC_B2", "B2_BCC", "BCC_4SL"}},
               {DARK + ORANGE, {"NIAL", "HEUSLER_L21"}},
               {GREEN, {"sigma", "SIGMA_D8B"}},
               {PURPLE, {"laves", "LAVES_C14", "C14_LAVES", "C14"}},
               {DARK + PURPLE, {"LAVES_C15", "C15_LAVES", "C15"}},
               {PALE + PURPLE, {"LAVES_C36", "C36_LAVES", "C36"}},
               {DARK + GREEN, {"hcp", "HCP_A3", "A3_HCP", "A3"}},
               {YELLOW, {"liquid", "L", "LIQ"}},
               {INGOT_PLOT_GREY, {"rest"}}};
  for (size_t i = 0; i < INGOT_COUNT(known); i++)
    for (const char *const *alias = known[i].names; *alias; alias++)
      if (!strcasecmp(name, *alias)) return known[i].colour;
  uint32_t hash = 2166136261U; /* Fowler, Noll and Vo's */
  for (; *name; name++) hash = (hash ^ (unsigned char)*name) * 16777619U;
  return FIRST_SPARE + (int)(hash % (SPARE_HUES * SPARE_SHADES));
}

/* A single phase stands out from the mixtures. */
ingot_plot_colour ingot_plot_colour_of_field(const char *name) {
  ingot_plot_colour sum = {0};
  int count = 0;
  for (; name; count++) {
    const char *plus = strstr(name, " + ");
    char phase[64];
    snprintf(phase, sizeof phase, "%.*s", plus ? (int)(plus - name) : (int)strlen(name), name);
    const ingot_plot_colour own = ingot_plot_colour_of_series(ingot_plot_phase_colour(phase));
    sum = (ingot_plot_colour){sum.red + own.red, sum.green + own.green, sum.blue + own.blue};
    name = plus ? plus + strlen(" + ") : NULL;
  }
  const ingot_plot_colour mean = {sum.red / count, sum.green / count, sum.blue / count};
  return towards(mean, 1, count == 1 ? 0.5 : count % 2 ? 0.76 : 0.88);
}

/* Pale enough to carry black text. */
ingot_plot_colour ingot_plot_colour_of_region(int region) {
  return towards(ingot_plot_colour_of_series(region), 1, 0.35);
}

/* Lightness is linear in the share, so the order survives greyscale print and colour blindness.
 * The chroma dips in the middle, where sRGB has no strong blue-green. */
ingot_plot_colour ingot_plot_colour_of_share(double share, bool diverging) {
  share = fmin(fmax(share, 0), 1);
  if (diverging) {
    const double away = fabs(2 * share - 1);
    return from_oklab(0.95 - 0.5 * away, 0.14 * away, share < 0.5 ? 255 : 30);
  }
  const double dip = share - 0.4;
  return from_oklab(0.32 + 0.6 * share, 0.095 + 0.2 * dip * dip, 300 - 197 * share);
}
