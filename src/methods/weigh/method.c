/* The charge for a melt: grams of each element (docs/guide/weigh.md). */
#include "run/method.h"

#include "base/amount.h"
#include "base/text.h"
#include "chem/elements.h"
#include "chem/oliynyk.h"

enum { MOST_EXCESS = 100 }; /* per cent */

static const ingot_option weigh_options[] = {
    {"mass", "GRAMS", "of the finished alloy", .type = INGOT_OPTION_NUMBER, .fallback = "10",
     .unit = "g", .lowest = 1e-3, .highest = 1e9},
    {"excess", "El=PERCENT,...", "more of elements that evaporate, in per cent of their own mass",
     .repeats = true},
    {0}};

static const ingot_column weigh_columns[] = {
    {"g_El", INGOT_NUMBER, "g", "El to weigh out"},
    {"total_g", INGOT_NUMBER, "g", "Charge, with the excess"},
    {"caution", INGOT_TEXT, NULL, "Caution", INGOT_ROLE_NOTE},
    {0}};

typedef struct {
  double mass;
  double excesses[INGOT_ELEMENT_COUNT]; /* by atomic number; a share of the element's mass */
} charge;

/* Names the metals that boil before the most refractory one has melted, as "Mn, Al". */
static ingot_status warn_of_boiling(const ingot_batch *batch, size_t row, ingot_buffer *text,
                                    ingot_error *error) {
  const double *x = batch->fractions + row * (size_t)batch->element_count;
  int refractory = INGOT_VACANCY;
  double hottest = 0;
  for (int e = 0; e < batch->element_count; e++) {
    const int z = batch->elements[e];
    const double melting = ingot_element_property(z, INGOT_MELTING_POINT);
    if (!(x[e] > 0 && melting > hottest) || ingot_element_is_nonmetal(z)) continue;
    refractory = z;
    hottest = melting;
  }
  int boiling = 0;
  ingot_buffer_clear(text);
  for (int e = 0; e < batch->element_count; e++) {
    const int z = batch->elements[e];
    if (!(x[e] > 0 && ingot_oliynyk(z, INGOT_OLIYNYK_BOILING_POINT) < hottest)) continue;
    INGOT_TRY(
        ingot_buffer_print(text, error, "%s%s", boiling++ ? " and " : "", ingot_element_symbol(z)));
  }
  if (boiling == 0) return INGOT_OK;
  return ingot_buffer_print(text, error, " boil%s below the melting point of %s",
                            boiling == 1 ? "s" : "", ingot_element_symbol(refractory));
}

/* grams = mass (1 + excess) x M / sum x M, with molar masses M. */
static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)work;
  (void)variant;
  const charge *c = state;
  const size_t count = (size_t)batch->element_count;
  INGOT_BUFFER(caution);
  INGOT_TRY(ingot_rows_add_each(rows, batch->count, error));
  for (size_t row = 0; row < batch->count; row++) {
    double shares[INGOT_ELEMENT_COUNT];
    double total = 0;
    ingot_mass_fractions(batch->element_count, batch->elements, batch->fractions + row * count,
                         shares);
    for (size_t e = 0; e < count; e++) {
      const double grams = c->mass * shares[e] * (1 + c->excesses[batch->elements[e]]);
      ingot_table_numbers(&rows->table, e)[row] = grams;
      total += grams;
    }
    ingot_table_numbers(&rows->table, count)[row] = total;
    INGOT_TRY(warn_of_boiling(batch, row, &caution, error));
    INGOT_TRY(
        ingot_table_set_text(&rows->table, count + 1, row, ingot_buffer_text(&caution), error));
  }
  return INGOT_OK;
}

/* "Mn=3" or "Mn=3%". */
static ingot_status read_excess(const char *item, int *z, double *percent, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **sides;
  size_t count;
  INGOT_TRY(ingot_text_split(item, '=', &scratch, &sides, &count, error));
  INGOT_REQUIRE(count == 2, INGOT_BAD_INPUT, "'%.40s' is not like Mn=3", item);
  *z = ingot_element_find_any_case(sides[0]);
  INGOT_REQUIRE(*z > INGOT_VACANCY, INGOT_BAD_INPUT, "'%.40s' is not an element", sides[0]);
  const ingot_unit *unit;
  INGOT_REQUIRE(ingot_amount_read(sides[1], "%", percent, &unit) && *percent >= 0 &&
                    *percent <= MOST_EXCESS,
                INGOT_BAD_INPUT, "the excess of %s must be 0 to %d per cent, not '%.40s'",
                ingot_element_symbol(*z), MOST_EXCESS, sides[1]);
  return INGOT_OK;
}

static ingot_status read_excesses(const ingot_options *options, const ingot_space *space, charge *c,
                                  ingot_buffer *remarks, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  bool given[INGOT_ELEMENT_COUNT] = {false};
  bool present[INGOT_ELEMENT_COUNT] = {false};
  for (int e = 0; e < space->element_count; e++) present[space->elements[e]] = true;
  for (size_t n = 0; n < ingot_options_count(options, "excess"); n++) {
    const char **items;
    size_t count;
    INGOT_TRY(ingot_text_split(ingot_options_nth(options, "excess", n), ',', &scratch, &items,
                               &count, error));
    for (size_t i = 0; i < count; i++) {
      int z;
      double percent;
      INGOT_TRY(read_excess(items[i], &z, &percent, error));
      INGOT_REQUIRE(!given[z], INGOT_BAD_INPUT, "%s is given twice", ingot_element_symbol(z));
      given[z] = true;
      c->excesses[z] = percent / 100;
      if (!present[z])
        INGOT_TRY(ingot_buffer_print(remarks, error,
                                     "no alloy holds %s, so its excess has no effect\n",
                                     ingot_element_symbol(z)));
    }
  }
  return INGOT_OK;
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  (void)comm;
  charge *c;
  INGOT_ALLOCATE(&evaluator->arena, c, 1);
  c->mass = ingot_options_value(options, "mass");
  INGOT_TRY_AT(read_excesses(options, space, c, &evaluator->remarks, error), "--excess");
  evaluator->state = c;
  evaluator->evaluate = evaluate;
  evaluator->seconds_per_point = 3e-7;
  evaluator->batch_size = 2048;
  return ingot_evaluator_add_columns(evaluator, space, weigh_columns,
                                     INGOT_COUNT(weigh_columns) - 1, error);
}

const ingot_method ingot_weigh_method = {.name = "weigh",
                                         .summary = "Give the grams of each element for a melt",
                                         .example = "CoCrFeMnNi --mass 30 --excess Mn=3",
                                         .options = weigh_options,
                                         .columns = weigh_columns,
                                         .main_column = "total_g",
                                         .create = create};
