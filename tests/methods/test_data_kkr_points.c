/* Single volumes against AkaiKKR with like settings, to the tolerances that come with its numbers.
 * It lives in this layer for the table reader. A sample of the rows is run, or with the argument
 * `all` every row (docs/validation/kkr-method.md). */
#include "io/sheet.h"
#include "physics/kkr/samples.h"

#include <stdio.h>

static bool every_row;

enum { MOMENT, CHARGE, DOS, ENERGY, QUANTITY_COUNT };
static const char *const quantities[] = {"moment", "charge", "DOS", "energy"};

typedef struct {
  int count, misses;
  double sum, worst;
} tally;

typedef struct {
  const ingot_sheet *sheet;
  size_t index;
  tally *tallies;
  ingot_kkr_alloy alloy;
  ingot_kkr_settings settings;
} row;

/* Empty if the sheet has no such column. */
static const char *text(const row *r, const char *name) {
  const int column = ingot_sheet_find(r->sheet, name);
  return column < 0 ? "" : ingot_sheet_text(r->sheet, r->index, (size_t)column);
}

static bool is(const row *r, const char *name, const char *value) {
  return !strcmp(text(r, name), value);
}

static double number(const row *r, const char *name) {
  return strtod(text(r, name), NULL);
}

/* From a list such as "Fe:2.6;Co:1.8"; 0 if it is not there. */
static double listed(const row *r, const char *name, int z) {
  char key[8];
  snprintf(key, sizeof key, "%s:", ingot_element_symbol(z));
  const char *at = strstr(text(r, name), key);
  return at ? strtod(at + strlen(key), NULL) : 0;
}

/* The variants name a system whose concentrations only the main sheet gives. */
static const char *concentrations(const ingot_sheet *points, const char *system) {
  for (row r = {points}; r.index < points->row_count; r.index++)
    if (is(&r, "system", system)) return text(&r, "concentrations");
  fail_msg("no concentrations for %s", system);
  return "";
}

static void set_up(row *r, const ingot_sheet *points) {
  r->alloy = sample_alloy(is(r, "lattice", "fcc")   ? INGOT_CRYSTAL_FCC
                          : is(r, "lattice", "bcc") ? INGOT_CRYSTAL_BCC
                                                    : INGOT_CRYSTAL_HCP,
                          number(r, "a_bohr"),
                          is(r, "state", "NM")   ? INGOT_KKR_NONMAGNETIC
                          : is(r, "state", "FM") ? INGOT_KKR_COLLINEAR
                                                 : INGOT_KKR_DLM,
                          concentrations(points, text(r, "system")));
  ingot_kkr_settings *s = &r->settings;
  *s = ingot_kkr_defaults();
  s->spheres = INGOT_KKR_SPHERES_EQUAL;
  s->semicore = false;
  s->screening = is(r, "variant", "screened");
  s->relativistic = !is(r, "variant", "nrl_vwn_point");
  s->xc = strstr(text(r, "variant"), "vwn") ? INGOT_XC_LDA : INGOT_XC_PBE;
  s->lmax = is(r, "variant", "lmax2") ? 2 : is(r, "variant", "lmax4") ? 4 : 3;
  s->mesh = (int)number(r, "k_mesh");
  s->lifetime = 0.001; /* AkaiKKR's contour ends there, which lowers moments by about 0.03 */
  s->broadening = 0.0005;
  if (is(r, "variant", "zero-0.8")) s->potential_zero = -0.8;
}

static void compare(const row *r, int quantity, const char *of, double ours, double theirs,
                    double tolerance) {
  tally *t = &r->tallies[quantity];
  const double error = quantity == DOS ? fabs(ours / theirs - 1) : fabs(ours - theirs);
  t->count++, t->sum += error, t->worst = fmax(t->worst, error);
  if (error <= tolerance) return;
  t->misses++;
  printf("%s %s %s %s a = %s: %s %s is %.4f against %.4f\n", text(r, "system"), text(r, "lattice"),
         text(r, "state"), text(r, "variant"), text(r, "a_bohr"), quantities[quantity], of, ours,
         theirs);
}

static void compare_row(const row *r, const ingot_kkr_result *result) {
  const ingot_kkr_sublattice *site = r->alloy.sublattices;
  const bool fcc_alloy = site->count > 1 && is(r, "lattice", "fcc");
  bool only_3d = site->count > 1;
  for (int i = 0; i < site->count; i++) {
    const int z = site->species[i].z;
    const char *symbol = ingot_element_symbol(z);
    const double charge = listed(r, "species_excess_electrons", z);
    only_3d &= z >= 21 && z <= 30;
    if (site->count > 1)
      compare(r, CHARGE, symbol, result->species[0][i].charge, charge,
              fmax(0.02, 0.15 * fabs(charge)));
    if (r->alloy.spin == INGOT_KKR_NONMAGNETIC) continue;
    const double ours = result->species[0][i].moment, theirs = listed(r, "species_moments_muB", z);
    const bool signless = r->alloy.spin == INGOT_KKR_DLM;
    compare(r, MOMENT, symbol, signless ? fabs(ours) : ours, signless ? fabs(theirs) : theirs,
            fcc_alloy ? 0.15 : 0.05);
  }
  const double dos = number(r, "dos_EF_per_Ry_atom") + number(r, "dos_EF_up_per_Ry_atom") +
                     number(r, "dos_EF_down_per_Ry_atom");
  compare(r, DOS, "at E_F", result->dos[0] + result->dos[1], dos, only_3d ? 0.1 : 0.3);
  if (!r->settings.relativistic)
    compare(r, ENERGY, "in Ry", result->energy, number(r, "E_Ry_per_atom"), 0.015);
}

static void run_sheet(const ingot_sheet *sheet, const ingot_sheet *points, size_t stride,
                      tally *tallies) {
  for (row r = {sheet, 0, tallies}; r.index < sheet->row_count; r.index++) {
    if (!every_row && r.index % stride != 3) continue;
    set_up(&r, points);
    const ingot_kkr_result result = sample_result(&r.alloy, &r.settings);
    compare_row(&r, &result);
  }
}

TEST(points_agree_with_akaikkr) {
  INGOT_SHEET(points);
  INGOT_SHEET(variants);
  assert_ok(ingot_sheet_load(test_data_path("kkr/akaikkr_points.csv"), &points, &test_error));
  assert_ok(
      ingot_sheet_load(test_data_path("kkr/akaikkr_variants_points.csv"), &variants, &test_error));
  tally tallies[QUANTITY_COUNT] = {{0}};
  run_sheet(&points, &points, 29, tallies);
  run_sheet(&variants, &points, 13, tallies);
  for (const tally *t = tallies; t < tallies + QUANTITY_COUNT; t++)
    printf("%s: %d values, mean error %.4f, worst %.4f, %d outside the tolerance\n",
           quantities[t - tallies], t->count, t->sum / fmax(t->count, 1), t->worst, t->misses);
  /* The manual reports one moment and one energy outside the tolerances. */
  for (int q = 0; q < QUANTITY_COUNT; q++)
    assert_in_range(tallies[q].misses, 0, every_row && (q == MOMENT || q == ENERGY));
}

int main(int count, char **arguments) {
  if (count > 1 && !strcmp(arguments[1], "all")) every_row = true;
  test_start_mpi();
  const struct CMUnitTest tests[] = {cmocka_unit_test(points_agree_with_akaikkr)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
