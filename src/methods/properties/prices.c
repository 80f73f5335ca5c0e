#include "methods/properties/prices.h"

#include "base/text.h"
#include "chem/elements.h"
#include "io/sheet.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_CONCENTRATION = 10000 };

const char ingot_prices_source[] = "Wikipedia, Prices of chemical elements, as of 2025-01-03";

/* The prices are those of revision 1262554464, by way of the mendeleev package (MIT licence); its
 * quotations may be years older. The indices are from Gaultois et al., Chem. Mater. 25, 2911
 * (2013), by way of pymatgen (MIT licence). */
static const struct {
  int z;
  double price, concentration;
} built_in[] = {{INGOT_Z_LI, 81.4, 2900},  {INGOT_Z_BE, 857, 8000},    {INGOT_Z_B, 3.68, 2900},
                {INGOT_Z_C, 0.122, 500},   {INGOT_Z_N, 0.14, 1300},    {INGOT_Z_O, 0.154, 500},
                {INGOT_Z_MG, 2.32, 5300},  {INGOT_Z_AL, 1.79, 1600},   {INGOT_Z_SI, 1.7, 4700},
                {INGOT_Z_P, 2.69, 2000},   {INGOT_Z_CA, 2.21, 3900},   {INGOT_Z_SC, 3460, 5500},
                {INGOT_Z_TI, 11.1, 1100},  {INGOT_Z_V, 357, 3300},     {INGOT_Z_CR, 9.4, 3100},
                {INGOT_Z_MN, 1.82, 1600},  {INGOT_Z_FE, 0.424, 2400},  {INGOT_Z_CO, 32.8, 3100},
                {INGOT_Z_NI, 13.9, 1000},  {INGOT_Z_CU, 6, 1600},      {INGOT_Z_ZN, 2.55, 1600},
                {INGOT_Z_GA, 148, 5500},   {INGOT_Z_GE, 914, 5300},    {INGOT_Z_Y, 31, 9800},
                {INGOT_Z_ZR, 35.7, 3400},  {INGOT_Z_NB, 61.4, 8500},   {INGOT_Z_MO, 40.1, 2400},
                {INGOT_Z_RU, 10400, 3200}, {INGOT_Z_RH, 147000, 3200}, {INGOT_Z_PD, 49500, 3200},
                {INGOT_Z_AG, 521, 1200},   {INGOT_Z_IN, 167, 3300},    {INGOT_Z_SN, 18.7, 2600},
                {INGOT_Z_SB, 5.79, 7900},  {INGOT_Z_LA, 4.78, 9500},   {INGOT_Z_CE, 4.57, 9500},
                {INGOT_Z_ND, 57.5, 9500},  {INGOT_Z_GD, 28.6, 9500},   {INGOT_Z_TB, 658, 9500},
                {INGOT_Z_DY, 307, 9500},   {INGOT_Z_HO, 57.1, 9500},   {INGOT_Z_ER, 26.4, 9500},
                {INGOT_Z_HF, 900, 3400},   {INGOT_Z_TA, 298, 2300},    {INGOT_Z_W, 35.3, 7000},
                {INGOT_Z_RE, 3010, 3300},  {INGOT_Z_OS, 12000, 5500},  {INGOT_Z_IR, 55500, 5500},
                {INGOT_Z_PT, 27800, 5500}, {INGOT_Z_AU, 75430, 1100},  {INGOT_Z_PB, 2, 2700},
                {INGOT_Z_BI, 6.36, 5300}};

ingot_prices ingot_prices_built_in(void) {
  ingot_prices prices = {0};
  for (int z = INGOT_VACANCY + 1; z < INGOT_ELEMENT_COUNT; z++) {
    prices.prices[z] = NAN;
    prices.concentrations[z] = NAN;
  }
  for (size_t i = 0; i < INGOT_COUNT(built_in); i++) {
    prices.prices[built_in[i].z] = built_in[i].price;
    prices.concentrations[built_in[i].z] = built_in[i].concentration;
  }
  return prices;
}

static bool has_word(const char *heading, const char *word) {
  return ingot_text_holds_word(heading, word, strlen(word));
}

static bool has_any(const char *heading, const char *const *words) {
  while (*words && !has_word(heading, *words)) words++;
  return *words;
}

static const char *const element_words[] = {"element", "elements", "symbol", "metal", NULL};
static const char *const price_words[] = {"price", "prices", "cost", "usd", NULL};
static const char *const index_words[] = {"hhi", NULL};

/* The one column whose heading has any of the words, or -1 if there is none. */
static ingot_status find_column(const ingot_sheet *sheet, const char *const *words, int *column,
                                ingot_error *error) {
  *column = -1;
  for (size_t c = 0; c < sheet->column_count; c++) {
    if (!has_any(sheet->names[c], words)) continue;
    INGOT_REQUIRE(*column < 0, INGOT_BAD_INPUT,
                  "both '%.40s' and '%.40s' could be the %s: keep one", sheet->names[*column],
                  sheet->names[c], words[0]);
    *column = (int)c;
  }
  return INGOT_OK;
}

/* The kilograms that the price column's heading says a price is for. */
static ingot_status find_kilograms(const char *heading, double *kilograms, ingot_error *error) {
  static const char *const currencies[] = {"eur", "gbp", "cny", "rmb", "jpy", "inr", "chf", NULL};
  static const struct {
    const char *word;
    double kilograms;
  } units[] = {{"g", 1e-3}, {"gram", 1e-3}, {"lb", 0.45359237}, {"t", 1e3}, {"tonne", 1e3}};
  INGOT_REQUIRE(!has_any(heading, currencies) && !strstr(heading, "€") && !strstr(heading, "£"),
                INGOT_BAD_INPUT, "the prices under '%.40s' must be in US dollars", heading);
  INGOT_REQUIRE(!has_any(heading, (const char *const[]){"oz", "ounce", "ton", "mol", NULL}),
                INGOT_BAD_INPUT, "the prices under '%.40s' must be for a kg, a g, a lb or a tonne",
                heading);
  *kilograms = 1;
  for (size_t i = 0; i < INGOT_COUNT(units); i++)
    if (has_word(heading, units[i].word)) *kilograms = units[i].kilograms;
  return INGOT_OK;
}

typedef struct {
  int element, price, concentration; /* columns; the last may be -1 */
  double kilograms;
} layout;

static ingot_status read_row(const ingot_sheet *sheet, const layout *at, size_t row,
                             ingot_prices *prices, ingot_error *error) {
  const char *fault = ingot_sheet_fault(sheet, row);
  INGOT_REQUIRE(!fault, INGOT_BAD_INPUT, "%s", fault);
  const char *symbol = ingot_sheet_text(sheet, row, at->element);
  const int z = ingot_element_find_any_case(symbol);
  INGOT_REQUIRE(z > INGOT_VACANCY, INGOT_BAD_INPUT, "'%.40s' is not an element's symbol", symbol);
  INGOT_REQUIRE(!prices->replaced[z], INGOT_BAD_INPUT, "%s is listed twice", symbol);
  const char *cell = ingot_sheet_text(sheet, row, at->price);
  if (*cell) {
    const double price = ingot_sheet_read_number(sheet, at->price, cell + (*cell == '$'));
    INGOT_REQUIRE(price >= 0, INGOT_BAD_INPUT,
                  "the price of %s, '%.40s', is not a plain number of 0 or more", symbol, cell);
    prices->prices[z] = price / at->kilograms;
    prices->replaced[z] = true;
  }
  if (at->concentration < 0 || !*ingot_sheet_text(sheet, row, at->concentration)) return INGOT_OK;
  prices->concentrations[z] = ingot_sheet_number(sheet, row, at->concentration);
  INGOT_REQUIRE(prices->concentrations[z] >= 0 && prices->concentrations[z] <= MOST_CONCENTRATION,
                INGOT_BAD_INPUT, "the index of %s, '%.40s', is not a plain number from 0 to %d",
                symbol, ingot_sheet_text(sheet, row, at->concentration), MOST_CONCENTRATION);
  return INGOT_OK;
}

static bool is_header(const void *context, const char *const *cells, size_t count) {
  (void)context;
  for (size_t e = 0; e < count; e++)
    for (size_t p = 0; p < count; p++)
      if (e != p && has_any(cells[e], element_words) && has_any(cells[p], price_words)) return true;
  return false;
}

ingot_status ingot_prices_read(const ingot_buffer *bytes, ingot_prices *prices,
                               ingot_error *error) {
  INGOT_SHEET(sheet);
  const ingot_header_judge judge = {.knows = is_header};
  INGOT_TRY(ingot_sheet_parse(bytes->data, bytes->size, NULL, &judge, &sheet, error));
  layout at;
  INGOT_TRY(find_column(&sheet, element_words, &at.element, error));
  INGOT_TRY(find_column(&sheet, price_words, &at.price, error));
  INGOT_TRY(find_column(&sheet, index_words, &at.concentration, error));
  INGOT_REQUIRE(at.element >= 0 && at.price >= 0 && sheet.row_count > 0, INGOT_BAD_INPUT,
                "it needs rows under the columns `element` and `price_usd_kg`");
  INGOT_TRY(find_kilograms(sheet.names[at.price], &at.kilograms, error));
  for (size_t row = 0; row < sheet.row_count; row++)
    INGOT_TRY_AT(read_row(&sheet, &at, row, prices, error), "line %zu",
                 ingot_sheet_line(&sheet, row));
  return INGOT_OK;
}
