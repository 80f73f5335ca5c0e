/* Equations of state and energy differences against AkaiKKR, with like settings and the tolerances
 * that come with its numbers. */
#include "chem/elements.h"
#include "chem/formula.h"
#include "shell.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PHASES = 80 };
static const double bohr = 0.529177210903;

typedef struct {
  char key[128];
  double a, bulk, energy;
} phase;

static phase phases[MOST_PHASES];
static int misses;

/* Each phase is computed once. */
static const phase *solve(const char *system, const char *lattice, const char *state,
                          const char *variant) {
  char key[sizeof phases->key];
  snprintf(key, sizeof key, "'%s' --lattice %s --spin %s %s --screening %s %s", system, lattice,
           strcmp(state, "NM") ? state : "none", strstr(variant, "--xc") ? "" : "--xc pbe",
           strcmp(variant, "screened") ? "off" : "on", *variant == '-' ? variant : "");
  phase *p = phases;
  while (*p->key && strcmp(p->key, key) != 0) p++;
  assert_true(p < phases + MOST_PHASES - 1);
  if (*p->key) return p;
  if (shell("ingot kkr %s --spheres equal --csv", key)) puts(shell_err);
  *p = (phase){"", shell_number(0, "a_angstrom"), shell_number(0, "bulk_gpa"),
               shell_number(0, "energy_ry")};
  memcpy(p->key, key, sizeof key);
  return p;
}

/* Rows that miss the advised tolerance, for the reasons in docs/validation/kkr.md. They must not
 * get worse. */
static double known_miss(const char *what, const char *system) {
  static const struct {
    const char *what, *system;
    double bound;
  } known[] = {{"Vegard%", "Cu0.5Zn0.5", 0.35},
               {"mRy", "Nb0.5Mo0.5 bcc NM", 1.3},
               {"mRy", "NbMoTaW bcc NM", 2.3}};
  for (size_t i = 0; i < INGOT_COUNT(known); i++)
    if (!strcmp(what, known[i].what) && !strcmp(system, known[i].system)) return known[i].bound;
  return 0;
}

static void judge(const char *what, const char *system, double off, double tolerance) {
  const bool within = fabs(off) <= tolerance;
  printf("  %s %+.2f%s", what, off, isinf(tolerance) ? " (untested)" : within ? "" : " MISS");
  misses += !within && !(fabs(off) <= known_miss(what, system));
}

static const char *text(const ingot_sheet *sheet, size_t row, const char *column) {
  const int found = ingot_sheet_find(sheet, column);
  return found < 0 ? "" : ingot_sheet_text(sheet, row, found);
}

static double number(const ingot_sheet *sheet, size_t row, const char *column) {
  return strtod(text(sheet, row, column), NULL);
}

/* In percent. A value nearer to the all-electron one than AkaiKKR's is never wrong. */
static void judge_ratio(const char *what, double ratio, double their_offset, double tolerance) {
  const double our_offset = 100 * (ratio * (1 + their_offset / 100) - 1);
  if (fabs(our_offset) < fabs(their_offset))
    printf("  %s %+.2f (nearer all-electron)", what, 100 * (ratio - 1));
  else
    judge(what, "", 100 * (ratio - 1), tolerance);
}

/* AkaiKKR's lattice constant against the all-electron one, in percent; 0 where there is none. An
 * element's hcp volume is taken to be its fcc volume. */
static double all_electron_offset(const char *system, const char *lattice, bool lda, double a) {
  INGOT_SHEET(sheet);
  assert_ok(ingot_sheet_load(test_data_path("kkr/all_electron_eos.csv"), &sheet, &test_error));
  const double volume = pow(a, 3) / (*lattice == 'f' ? 4 : *lattice == 'b' ? 2 : sqrt(2));
  for (size_t row = 0; row < sheet.row_count; row++)
    if (!strcmp(text(&sheet, row, "element"), system) &&
        (*text(&sheet, row, "lattice") == 'b') == (*lattice == 'b'))
      return 100 * (cbrt(volume / number(&sheet, row, lda ? "V0_LDA_A3" : "V0_PBE_A3")) - 1);
  return 0;
}

static const char *variant_options(const char *variant) {
  static const char *const options[][2] = {{"", ""},
                                           {"screened", "screened"},
                                           {"lda_vwn", "--xc lda"},
                                           {"zero-0.8", "--potential-zero -0.8"},
                                           {"lmax2", "--lmax 2"},
                                           {"lmax4", "--lmax 4"}};
  for (size_t i = 0; i < INGOT_COUNT(options); i++)
    if (!strcmp(variant, options[i][0])) return options[i][1];
  fail_msg("unknown variant %s", variant);
  return "";
}

/* The alloy's ratio to AkaiKKR's lattice constant, less the mean of its elements' ratios. */
static void judge_vegard(const ingot_sheet *sheet, size_t row, const ingot_composition *alloy,
                         double ratio) {
  const char *lattice = text(sheet, row, "lattice");
  int found = 0;
  for (size_t r = 0; r < sheet->row_count; r++) {
    const char *system = text(sheet, r, "system"), *state = text(sheet, r, "state");
    const double share = ingot_composition_fraction(alloy, ingot_element_find(system));
    if (share == 0 || strcmp(text(sheet, r, "lattice"), lattice) != 0 || !strcmp(state, "DLM"))
      continue;
    ratio -= share * solve(system, lattice, state, "")->a / number(sheet, r, "a0_A"), found++;
  }
  if (found == alloy->element_count)
    judge("Vegard%", text(sheet, row, "system"), 100 * ratio,
          strstr(text(sheet, row, "system"), "Hf") ? INFINITY : 0.3);
}

static void check_curves(const char *file) {
  INGOT_SHEET(sheet);
  assert_ok(ingot_sheet_load(test_data_path(file), &sheet, &test_error));
  misses = 0;
  for (size_t row = 0; row < sheet.row_count; row++) {
    const char *system = text(&sheet, row, "system"), *lattice = text(&sheet, row, "lattice");
    const char *state = text(&sheet, row, "state"), *variant = text(&sheet, row, "variant");
    const phase *p = solve(system, lattice, state, variant_options(variant));
    ingot_composition alloy;
    assert_ok(ingot_formula_read(system, INGOT_MOLAR, &alloy, &test_error));
    const bool sp = !strcmp(system, "Al") || !strcmp(system, "Zn"), hf = strstr(system, "Hf");
    const bool soft = alloy.element_count > 1 && *lattice == 'f' && *state != 'N';
    const double ratio = p->a / bohr / number(&sheet, row, "a0_bohr");
    printf("%-20s %s %-3s %-8s", system, lattice, state, variant);
    const double offset =
        *state == 'N' ? all_electron_offset(system, lattice, strstr(variant, "lda"), p->a / ratio)
                      : 0;
    judge_ratio("a%", ratio, offset, hf ? INFINITY : sp ? 2.5 : 1.5);
    judge_ratio("B%", p->bulk / number(&sheet, row, "B0_GPa"),
                number(&sheet, row, "B0_vs_all_electron_percent"),
                sp || hf || !strcmp(system, "Ta") ? INFINITY
                : soft                            ? 25
                                                  : 15);
    if (alloy.element_count > 1 && !*variant) judge_vegard(&sheet, row, &alloy, ratio);
    puts("");
    fflush(stdout);
  }
  assert_int_equal(misses, 0);
}

TEST(equations_of_state_match) {
  check_curves("kkr/akaikkr_eos.csv");
}

TEST(other_settings_match) {
  check_curves("kkr/akaikkr_variants_eos.csv");
}

static double mixing_energy(const char *subject, bool screened) {
  char system[40], lattice[8], state[8];
  assert_int_equal(sscanf(subject, "%39s %7s %7s", system, lattice, state), 3);
  ingot_composition alloy;
  assert_ok(ingot_formula_read(system, INGOT_MOLAR, &alloy, &test_error));
  double energy = solve(system, lattice, state, screened ? "screened" : "")->energy;
  for (int e = 0; e < alloy.element_count; e++)
    energy -= alloy.fractions[e] *
              solve(ingot_element_symbol(alloy.elements[e]), lattice, state, "")->energy;
  return energy;
}

/* "Al NM" with "bcc minus fcc", or "Fe bcc" with "DLM minus FM". */
static double difference(const char *subject, const char *definition, bool magnetic) {
  char system[40], fixed[8], sides[2][8];
  assert_int_equal(sscanf(subject, "%39s %7s", system, fixed), 2);
  assert_int_equal(sscanf(definition, "%7s minus %7s", sides[0], sides[1]), 2);
  double energies[2];
  for (int i = 0; i < 2; i++)
    energies[i] =
        solve(system, magnetic ? fixed : sides[i], magnetic ? sides[i] : fixed, "")->energy;
  return energies[0] - energies[1];
}

TEST(energy_differences_match) {
  INGOT_SHEET(sheet);
  assert_ok(
      ingot_sheet_load(test_data_path("kkr/akaikkr_energy_differences.csv"), &sheet, &test_error));
  misses = 0;
  for (size_t row = 0; row < sheet.row_count; row++) {
    const char *kind = text(&sheet, row, "quantity"), *subject = text(&sheet, row, "system");
    const char *screening = text(&sheet, row, "screening");
    const char *definition = text(&sheet, row, "definition");
    const bool mixing = !strcmp(kind, "mixing"), magnetic = !strcmp(kind, "magnetic");
    const double theirs = number(&sheet, row, "value_mRy_per_atom");
    const double ours = 1000 * (mixing ? mixing_energy(subject, strcmp(screening, "none") != 0)
                                       : difference(subject, definition, magnetic));
    double tolerance = mixing ? fmax(1, fabs(theirs) / 4) : 3;
    if (magnetic) tolerance = strstr(subject, "fcc") ? 0.7 : 1.5;
    printf("%-26s %-16s AkaiKKR %6.2f  ours %6.2f", subject, mixing ? screening : definition,
           theirs, ours);
    judge("mRy", subject, ours - theirs, strstr(subject, "Hf") ? INFINITY : tolerance);
    puts("");
  }
  assert_int_equal(misses, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {shell_test(equations_of_state_match),
                                     shell_test(other_settings_match),
                                     shell_test(energy_differences_match)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
