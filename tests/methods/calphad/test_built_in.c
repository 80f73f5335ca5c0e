/* The built-in database against what textbooks say, and the soundness of its binary systems. */
#include "databases/catalogue.h"
#include "physics/calphad/coverage.h"
#include "physics/calphad/laboratory.h"
#include "physics/calphad/melting.h"

#include <ctype.h>

enum { METALS = 16 };

static laboratory lab;

static int open_built_in(void **state) {
  (void)state;
  size_t size;
  const char *bytes = ingot_catalogue_built_in_text(&size);
  INGOT_BUFFER(text);
  assert_ok(ingot_buffer_append(&text, bytes, size, &test_error));
  assert_ok(lab_open(&lab, text.data, NULL, &test_error));
  return 0;
}

static int close_built_in(void **state) {
  (void)state;
  lab_close(&lab);
  return 0;
}

/* Reads "Cr2Zr". The fractions hold until the next call. */
static const double *alloy(const char *name) {
  static double x[METALS];
  memset(x, 0, sizeof x);
  while (*name) {
    char symbol[3] = {*name++};
    if (islower((unsigned char)*name)) symbol[1] = *name++;
    char *end = (char *)name;
    x[ingot_tdb_find_element(&lab.database, symbol)] =
        isdigit((unsigned char)*name) ? strtod(name, &end) : 1;
    name = end;
  }
  return x;
}

static void assert_field(const ingot_calphad_equilibrium *found, const char *expected) {
  INGOT_BUFFER(field);
  for (int k = 0; k < found->set_count; k++)
    assert_ok(ingot_buffer_print(&field, &test_error, "%s%s", k ? " + " : "",
                                 lab_name(&lab, &found->sets[k])));
  assert_string_equal(ingot_buffer_text(&field), expected);
}

TEST(it_is_read_without_a_remark_or_a_guess_and_has_every_pair) {
  assert_int_equal(lab.database.element_count, METALS);
  assert_string_equal(ingot_buffer_text(&lab.database.remarks), "");
  for (int i = 0; i < lab.database.phase_count; i++) assert_false(lab.selection.guessed[i]);
  bool *assessed;
  assert_ok(ingot_calphad_assessed_pairs(&lab.selection, &lab.arena, &assessed, &test_error));
  for (int i = 0; i < METALS * METALS; i++) assert_int_equal(assessed[i], i / METALS != i % METALS);
}

TEST(textbook_alloys_have_their_phases) {
  const struct {
    const char *alloy;
    double temperature;
    const char *field;
  } cases[] = {{"NbMoTaW", 1673, "BCC_A2"},
               {"VNbMoTaW", 1673, "BCC_A2"},
               {"HfNbTaTiZr", 1473, "BCC_A2"},
               {"CoCrFeMnNi", 1273, "FCC_A1"},
               {"CoCrNi", 1273, "FCC_A1"},
               {"CoCrCuFeNi", 1273, "FCC_A1 + FCC_A1"},
               {"AlCoCrFeNi2.1", 1473, "BCC_B2 + FCC_A1"},
               {"Fe70Cr19Ni11", 1323, "FCC_A1"},
               {"Cr47Fe53", 1000, "SIGMA"},
               {"FeAl", 1273, "BCC_B2"},
               {"Cr2Zr", 1000, "LAVES_C15"},
               {"Fe2Nb", 1273, "LAVES_C14"},
               {"Ni3Al", 1273, "FCC_L12"},
               {"Ni82Al18", 1073, "FCC_A1 + FCC_L12"},
               {"Ni86Al7Ti7", 1023, "FCC_A1 + FCC_L12"},
               {"Fe71Al19Ni10", 1073, "BCC_A2 + BCC_B2"},
               {"Fe68.3Al12.7Cr10Ni9", 973, "BCC_A2 + BCC_B2"},
               {"Ni2TiAl", 1273, "HEUSLER_L21"},
               {"Ti49Al51", 1273, "TIAL_L10"},
               {"Ti86Al10V4", 1073, "BCC_A2 + HCP_A3"},
               {"HfTiZr", 900, "HCP_A3"}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    const ingot_calphad_equilibrium found =
        lab_solve(&lab, alloy(cases[i].alloy), cases[i].temperature);
    assert_field(&found, cases[i].field);
  }
  assert_true(lab_solve(&lab, alloy("CrFe"), 1000).classes[INGOT_CALPHAD_CLASS_SIGMA] > 0.9);
}

TEST(the_parts_of_the_classes_follow_the_kind_of_order) {
  assert_close(lab_solve(&lab, alloy("Ni3Al"), 1273).l12, 1, 1e-9);
  assert_close(lab_solve(&lab, alloy("Ni2TiAl"), 1273).b2, 1, 1e-9);
  assert_close(lab_solve(&lab, alloy("HfTiZr"), 900).hcp, 1, 1e-9);
  const ingot_calphad_equilibrium gamma = lab_solve(&lab, alloy("Ti49Al51"), 1273);
  assert_close(gamma.ordered, 1, 1e-9);
  assert_close(gamma.l12 + gamma.b2 + gamma.classes[INGOT_CALPHAD_CLASS_BCC], 0, 0);
}

/* By the assessment on four sublattices: Dupin, Ansara and Sundman, Calphad 25, 279. */
TEST(chromium_raises_the_share_of_gamma_prime_as_assessed) {
  assert_close(lab_solve(&lab, alloy("Ni81.5Al10Cr8.5"), 1073).l12, 0.1547, 0.002);
  assert_close(lab_solve(&lab, alloy("Ni70Al10Cr20"), 1050).l12, 0.4300, 0.002);
  assert_close(lab_solve(&lab, alloy("Ni75Al15Cr10"), 1350).l12, 0.2997, 0.002);
}

TEST(the_equiatomic_alloy_with_aluminium_freezes_as_two_bcc_phases) {
  double solidus;
  assert_ok(ingot_calphad_solidus(lab.engine, alloy("AlCoCrFeNi"), &solidus, NULL, &test_error));
  const ingot_calphad_equilibrium found = lab_solve(&lab, alloy("AlCoCrFeNi"), solidus - 10);
  assert_field(&found, "BCC_A2 + BCC_B2");
}

TEST(compounds_melt_where_they_are_known_to) {
  const struct {
    const char *alloy;
    double kelvin;
  } cases[] = {{"W", 3695}, {"NiAl", 1950}, {"NiTi", 1583}, {"Ti5Si3", 2403}, {"Fe2Ti", 1700}};
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    double solidus;
    assert_ok(
        ingot_calphad_solidus(lab.engine, alloy(cases[i].alloy), &solidus, NULL, &test_error));
    assert_close(solidus, cases[i].kelvin, 40);
  }
}

TEST(a_binary_melt_neither_freezes_on_heating_nor_returns_on_cooling) {
  for (int pair = 0; pair < METALS * METALS; pair++)
    for (int tenth = 1; tenth < 10 && pair / METALS < pair % METALS; tenth += 2) {
      double x[METALS] = {0};
      x[pair / METALS] = 0.1 * tenth + 0.01;
      x[pair % METALS] = 1 - x[pair / METALS];
      bool molten = false;
      for (int kelvin = 300; kelvin <= 3700; kelvin += 200) {
        const double liquid = lab_solve(&lab, x, kelvin).classes[INGOT_CALPHAD_CLASS_LIQUID];
        assert_true(kelvin > 800 || liquid == 0);
        assert_true(!molten || liquid > 1 - 1e-9);
        molten = liquid > 1 - 1e-9;
      }
    }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_is_read_without_a_remark_or_a_guess_and_has_every_pair),
      cmocka_unit_test(textbook_alloys_have_their_phases),
      cmocka_unit_test(the_parts_of_the_classes_follow_the_kind_of_order),
      cmocka_unit_test(chromium_raises_the_share_of_gamma_prime_as_assessed),
      cmocka_unit_test(the_equiatomic_alloy_with_aluminium_freezes_as_two_bcc_phases),
      cmocka_unit_test(compounds_melt_where_they_are_known_to),
      cmocka_unit_test(a_binary_melt_neither_freezes_on_heating_nor_returns_on_cooling)};
  return cmocka_run_group_tests(tests, open_built_in, close_built_in);
}
