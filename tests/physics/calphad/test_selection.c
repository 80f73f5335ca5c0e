/* Which phases take part, what they count as, and which of a file's flaws an alloy is spared. */
#include "laboratory.h"

#include "physics/calphad/coverage.h"

#include <math.h>

/* Elements are A, B, C, D in that order. The solution S is ideal, and holds A and B. */
#define FOUR SOLUTION "ELEM C X 1 0 0 !\nELEM D X 1 0 0 !\n"
#define COMPOUND "PHASE CD %R 2 1 1 !\nCONST CD :C:D: !\n"

static ingot_status open_for(laboratory *lab, const char *text, size_t size, const char *elements) {
  lab_close(lab);
  ingot_tdb *database = &lab->database;
  ingot_error *error = &test_error;
  INGOT_TRY(ingot_tdb_read(text, size, database, error));
  INGOT_TRY(ingot_calphad_selection_create(database, NULL, &lab->arena, &lab->selection, error));
  INGOT_ALLOCATE(&lab->arena, lab->present, database->species_count);
  int indices[4];
  int count = 0;
  for (; elements[count]; count++) indices[count] = elements[count] - 'A';
  ingot_calphad_species_present(database, indices, count, lab->present);
  INGOT_TRY(
      ingot_calphad_selection_check(&lab->selection, lab->present, &database->remarks, error));
  return ingot_calphad_create(&lab->selection, INGOT_CALPHAD_ITERATIONS, ingot_simd_best(),
                              &lab->engine, error);
}

static ingot_status open_text(laboratory *lab, const char *text, const char *elements) {
  return open_for(lab, text, strlen(text), elements);
}

static bool takes_part(const laboratory *lab, const char *phase) {
  return ingot_calphad_selection_allows(&lab->selection,
                                        ingot_tdb_find_phase(&lab->database, phase), lab->present);
}

static void assert_ideal(laboratory *lab) {
  const double expected = INGOT_TDB_GAS_CONSTANT * 1000 * (0.75 * log(0.75) + 0.25 * log(0.25));
  assert_close(lab_solve(lab, (double[]){0.75, 0.25, 0, 0}, 1000).gibbs, expected, 1e-5);
}

TEST(a_flaw_costs_a_remark_unless_the_alloy_needs_its_statement) {
  const char *const flawed[] = {
      FOUR COMPOUND "PARA G(CD,C:D;0) 298.15 !.5E-3; 6000 N !",
      FOUR COMPOUND "PARA G(CD,C:D;0) 298.15 -5; 6000 N\nPARA G(S,A) 1 0; N !",
      FOUR COMPOUND "PARAMTER G(CD,C:D;0) 298.15 -5; 6000 N !",
      FOUR COMPOUND "PARA G(CD,C:D;0 298.15 -5; 6000 N !",
      FOUR COMPOUND "PARA G(S,A) 1 0; N !\nG(CD,C:D;0) 298.15 -5; 6000 N !",
      FOUR COMPOUND "PARA G CD,C:D 298.15 -5; 6000 N !",
      FOUR COMPOUND "FUNCTON F 298.15 -5; 6000 N !\nPARA G(CD,C:D) 1 F; N !",
      FOUR COMPOUND "FUNCTION F 298.15 -5; 600 Y ! -6; 6000 N !\nPARA G(CD,C:D) 1 F; N !",
      FOUR COMPOUND "FUNCTION F!\nPARA G(CD,C:D) 1 F; N !",
      FOUR COMPOUND "EXCESS_MODEL CD KOHLER !",
      FOUR COMPOUND "PHASE CD % 2 1 2 !",
      FOUR COMPOUND "TYPE_DEF % IF (C AND D) THEN GES A_P_D S MAGNETIC -1 .4 !",
      FOUR "PHASE T % 2 1 1 !CONST T :A:C: !PHASE O % 3 1 1 1 !CONST O :A,D:A,D:VA,C: !"
           "TYPE_DEF % GES A_P_D O DIS_PART T !PARA G(O,A:D:VA) 1 -5; N !",
      FOUR "PHASE CD % 0.75 0.25 !\nCONST CD :A:D: !",
      FOUR "PHASE CD % 2 1 1\nCONST CD :C:D: !",
      FOUR "PHASE CD % 3 1 1 1 !\nCONST CD :A:D: !",
      FOUR "PHASE CD % 1 1 !\nCONST CD :A:D: !",
      FOUR "PHASE CD % 2 1 1 !\nCONSTITEUNT CD :A:D: !",
      FOUR "PHASE CD % 2 1 1 !\nCONST DC :A:D: !\nPARA G(CD,A:D) 1 5; N !"};
  LABORATORY(lab);
  for (size_t i = 0; i < INGOT_COUNT(flawed); i++) {
    assert_ok(open_text(&lab, flawed[i], "AB"));
    assert_contains(ingot_buffer_text(&lab.database.remarks), "this run does not need it");
    assert_ideal(&lab);
    assert_refused(open_text(&lab, flawed[i], "ABCD"), INGOT_BAD_INPUT, "line ");
  }
}

TEST(zeroed_bytes_matter_only_in_a_statement_that_is_needed) {
  static const char harmless[] = FOUR "LIST_OF_REFERENCES\n \0\0R\0 ''\n!";
  static const char harmful[] = FOUR "PARA G(S,A) 1 -1\0\0; N !";
  static const char zeroed_tail[] = FOUR "\0\0\0\0";
  LABORATORY(lab);
  assert_ok(open_for(&lab, harmless, sizeof harmless - 1, "AB"));
  assert_ideal(&lab);
  assert_refused(open_for(&lab, harmful, sizeof harmful - 1, "AB"), INGOT_BAD_INPUT, "cannot read");
  assert_refused(open_for(&lab, zeroed_tail, sizeof zeroed_tail - 1, "AB"), INGOT_BAD_INPUT,
                 "truncated");
  assert_refused(open_for(&lab, "E\0L\0E\0M\0", 8, "AB"), INGOT_BAD_INPUT, "UTF-16");
}

TEST(a_rule_restores_or_rejects_a_phase_by_the_alloys_elements) {
  const struct {
    const char *rule, *elements;
    bool takes_part;
  } cases[] = {
      {"IF (A AND B) THEN TDB RESTORE_PHASE Z !DEFAULT_COM REJECT_PHASE Z", "AB", true},
      {"IF(A AND C) THEN TDB RESTORE_PH Z !DEFAULT_COM REJECT_PHASE Z", "AB", false},
      {"IF ((C OR B) AND NOT D) THEN TDB RESTORE PHASE Z !DEFAULT_COM REJ_PH Z", "AB", true},
      {"IF ((C OR B) AND NOT D) THEN TDB RESTORE PHASE Z !DEFAULT_COM REJ_PH Z", "ABD", false},
      {"IF (C) THEN TDB REJECT_PHASE @", "AB", true},
      {"IF (C) THEN TDB REJECT_PHASE @", "ABC", false},
      {"TDB REJECT_PHASE Z", "AB", false}};
  LABORATORY(lab);
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    char text[512];
    snprintf(text, sizeof text,
             "%sPHASE Z %%R 2 1 1 !CONST Z :A:B: !PARA G(Z,A:B) 1 -6E4; N !TYPE_DEF R %s !", FOUR,
             cases[i].rule);
    assert_ok(open_text(&lab, text, cases[i].elements));
    assert_int_equal(takes_part(&lab, "Z"), cases[i].takes_part);
    if (cases[i].takes_part)
      assert_close(lab_solve(&lab, (double[]){0.5, 0.5, 0, 0}, 1200).gibbs, -30000, 1e-5);
  }
}

TEST(dislocation_cores_and_idle_slags_are_left_out) {
  LABORATORY(lab);
  const char *text = FOUR "PHASE CORE % 1 1 !CONST CORE :A,B: !PARA G(CORE,A) 1 -9E3; N !"
                          "ATTACH_CONTRIBUTION CORE S PARENT_PHASE !";
  assert_ok(open_text(&lab, text, "AB"));
  assert_contains(ingot_buffer_text(&lab.database.remarks), "CORE is left out");
  assert_ideal(&lab);
  assert_refused(lab_open(&lab, text, "CORE", &test_error), INGOT_BAD_INPUT, "PARENT_PHASE");

  text = FOUR "SPECIES A+2 A/+2 !SPECIES D-2 D/-2 !PHASE LIQUID % 1 1 !CONST LIQUID :A: !"
              "PHASE SLAG:Y % 2 1 1 !CONST SLAG:Y :A+2:D-2,VA: !";
  assert_ok(open_text(&lab, text, "AB"));
  assert_refused(open_text(&lab, text, "AD"), INGOT_BAD_INPUT, "ionic liquid");
}

TEST(a_shortened_phase_name_is_remarked) {
  LABORATORY(lab);
  assert_ok(open_text(&lab,
                      FOUR "PHASE MU_PRIME % 2 7 6 !CONST MU_PRIME :A:B: !\n"
                           "PARA G(MU,A:B) 1 13; N !PARA G(MU,A:B:B) 1 5; N !",
                      "AB"));
  assert_contains(ingot_buffer_text(&lab.database.remarks),
                  "line 8: MU is not declared, and is taken as short for MU_PRIME");
  assert_close(lab_gibbs(&lab, "MU_PRIME", 1000, "A=1:B=1"), 1, 1e-9);
}

TEST(leaving_out_a_solution_leaves_out_its_ordered_model) {
  LABORATORY(lab);
  assert_ok(open_text(
      &lab, FOUR "PHASE O %O 2 .5 .5 !CONST O :A,B:A,B: !TYPE_DEF O GES A_P_D O DIS_PART S !",
      "AB"));
  assert_ok(ingot_calphad_selection_exclude(&lab.selection, "s", &test_error));
  assert_false(takes_part(&lab, "S") || takes_part(&lab, "O"));
  assert_refused(ingot_calphad_selection_exclude(&lab.selection, "Q", &test_error), INGOT_BAD_INPUT,
                 "no phase 'Q'");
}

/* The magnetic factor of bcc says less than the pure end members, which are the lattice's. */
TEST(an_unnamed_superstructure_is_guessed_from_its_end_members) {
  const struct {
    double a, b;
    ingot_calphad_phase_class class;
  } cases[] = {{0, 2000, INGOT_CALPHAD_CLASS_FCC},
               {8000, 0, INGOT_CALPHAD_CLASS_BCC},
               {5000, 5000, INGOT_CALPHAD_CLASS_REST}};
  LABORATORY(lab);
  for (size_t i = 0; i < INGOT_COUNT(cases); i++) {
    char text[1024];
    snprintf(text, sizeof text,
             "ELEM A X 1 0 0!ELEM B X 1 0 0!TYPE_DEF M GES A_P_D AB MAGNETIC -1 0.4!"
             "PHASE FCC %% 1 1!CONST FCC :A,B:!PAR G(FCC,A) 1 0;N!PAR G(FCC,B) 1 1000;N!"
             "PHASE BCC %% 1 1!CONST BCC :A,B:!PAR G(BCC,A) 1 4000;N!PAR G(BCC,B) 1 0;N!"
             "PHASE AB %%M 2 1 1!CONST AB :A,B:A,B:!PAR G(AB,A:A) 1 %g;N!PAR G(AB,B:B) 1 %g;N!",
             cases[i].a, cases[i].b);
    assert_ok(open_text(&lab, text, "AB"));
    assert_int_equal(lab.selection.classes[0], cases[i].class);
    assert_true(lab.selection.guessed[0] && !lab.selection.guessed[1]);
    assert_ok(ingot_calphad_selection_classify(&lab.selection, "AB=hcp", &test_error));
    assert_true(lab.selection.hcp[0] && !lab.selection.guessed[0]);
  }
}

TEST(a_pair_is_assessed_with_terms_in_the_melt_and_in_a_solid) {
  LABORATORY(lab);
  assert_ok(open_text(&lab,
                      FOUR COMPOUND
                      "PARA G(CD,C:D) 1 -5; N !PARA L(S,A,B) 1 0; N !"
                      "PHASE LIQUID % 1 1 !CONST LIQUID :A,B,C,D: !PARA L(LIQUID,C,D) 1 5; N !"
                      "PARA L(LIQUID,A,C) 1 5; N !PARA L(LIQUID,A,B,C) 1 5; N !",
                      "ABCD"));
  bool *assessed;
  assert_ok(ingot_calphad_assessed_pairs(&lab.selection, &lab.arena, &assessed, &test_error));
  for (int e = 0; e < 4; e++)
    for (int f = 0; f < 4; f++) assert_int_equal(assessed[4 * e + f], e + f == 5);
}

#define ORDERED                                                                                    \
  FOUR                                                                                             \
      "TYPE_DEF O GES A_P_D B2 DIS_PART S !\nPHASE B2 %O 2 .5 .5 !\nCONST B2 :A,B:A,B: !\n"        \
      "FUNCTION WHOLE 298.15 -25*T*LN(T); 6000 N !\n"                                              \
      "PARA G(B2,A:B;0) 298.15 WHOLE-100; 6000 N !\nPARA G(B2,B:A;0) 298.15 WHOLE-100; 6000 N !\n"

TEST(an_ordered_phase_has_whole_energies_in_all_end_members_or_in_none) {
  laboratory lab = {0};
  assert_ok(open_text(
      &lab,
      ORDERED "PARA G(B2,A:A;0) 298.15 WHOLE; 6000 N !\nPARA G(B2,B:B;0) 298.15 WHOLE; 6000 N !\n",
      "AB"));
  assert_ideal(&lab);
  assert_refused(open_text(&lab, ORDERED, "AB"), INGOT_BAD_INPUT, "some are whole energies");
  assert_ok(open_text(&lab, ORDERED, "A"));
  lab_close(&lab);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_flaw_costs_a_remark_unless_the_alloy_needs_its_statement),
      cmocka_unit_test(zeroed_bytes_matter_only_in_a_statement_that_is_needed),
      cmocka_unit_test(a_rule_restores_or_rejects_a_phase_by_the_alloys_elements),
      cmocka_unit_test(dislocation_cores_and_idle_slags_are_left_out),
      cmocka_unit_test(an_ordered_phase_has_whole_energies_in_all_end_members_or_in_none),
      cmocka_unit_test(a_shortened_phase_name_is_remarked),
      cmocka_unit_test(leaving_out_a_solution_leaves_out_its_ordered_model),
      cmocka_unit_test(an_unnamed_superstructure_is_guessed_from_its_end_members),
      cmocka_unit_test(a_pair_is_assessed_with_terms_in_the_melt_and_in_a_solid)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
