/* A row may give its composition twice: in two names, or in a name and element columns. They agree,
 * or one is plainly a label, or the row is refused with both. */
#include "chem/elements.h"
#include "space/source_parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In atomic fractions. An analysis may miss the nominal amount by `analysis_part` of it, plus
 * `trace`, and by `analysis_most` at most. */
static const double trace = 0.002;
static const double analysis_part = 0.25;
static const double analysis_most = 0.02;
static const double coarsest_rounding = 0.0075;
static const double impurities = 0.01; /* what a formula may leave out */
static const double additions = 0.05;  /* what the name of a system may leave out */

static const char *cell_text(const ingot_source *source, size_t row, int column) {
  return ingot_sheet_text(&source->sheet, row, (size_t)column);
}

static bool has_amounts(const char *name) {
  return strpbrk(name, "0123456789") || strstr(name, "\xE2\x82"); /* or subscript digits */
}

/* S1, B, IV and IN718 all spell elements. */
bool ingot_name_is_label(const char *text, const ingot_composition *alloy) {
  const size_t capitals = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  const bool code = !text[capitals + strspn(text + capitals, "0123456789")] && capitals <= 3;
  return code || !text[strspn(text, "IV")] || (alloy->element_count == 1 && has_amounts(text));
}

static bool is_near(double nominal, double found) {
  return fabs(nominal - found) <= fmin(analysis_most, analysis_part * fmax(nominal, found) + trace);
}

/* The share of `alloy` in elements that `other` lacks. */
static double share_outside(const ingot_composition *alloy, const ingot_composition *other) {
  double share = 0;
  for (int i = 0; i < alloy->element_count; i++)
    if (ingot_composition_find(other, alloy->elements[i]) < 0) share += alloy->fractions[i];
  return share;
}

static bool is_analysis_of(const ingot_composition *nominal, const ingot_composition *found) {
  for (int i = 0; i < nominal->element_count; i++)
    if (!is_near(nominal->fractions[i], ingot_composition_fraction(found, nominal->elements[i])))
      return false;
  return share_outside(nominal, found) == 0 && share_outside(found, nominal) <= impurities;
}

/* A name without amounts may name the system of an alloy. One that `repeats` over a series may also
 * name its base, or elements that this member lacks. */
static bool names_system(const char *text, const ingot_composition *named,
                         const ingot_composition *alloy, bool repeats) {
  if (has_amounts(text)) return false;
  const double unnamed = share_outside(alloy, named);
  return share_outside(named, alloy) == 0 ? repeats || unnamed <= additions
                                          : repeats && unnamed <= additions;
}

static ingot_status read_name(const ingot_source *source, size_t row, int column, ingot_units units,
                              ingot_source_reading *reading, ingot_error *error) {
  reading->column = column;
  reading->units = units;
  return ingot_formula_read(cell_text(source, row, column), units, &reading->alloy, error);
}

bool ingot_name_read_system(const char *text, ingot_composition *elements) {
  char joined[INGOT_NAME_MAX_LENGTH + 1];
  size_t length = 0;
  if (has_amounts(text)) return false;
  for (; *text && length < INGOT_NAME_MAX_LENGTH; text++)
    if (*text != '-' && (unsigned char)*text < 0x80) joined[length++] = *text;
  joined[length] = '\0';
  ingot_error ignored;
  return ingot_formula_read(joined, INGOT_UNITS_UNSTATED, elements, &ignored) == INGOT_OK;
}

static ingot_status choose_between_names(const ingot_source *source, size_t row,
                                         const ingot_source_reading *second,
                                         ingot_source_reading *first, ingot_error *error) {
  const char *one = cell_text(source, row, first->column);
  const char *other = cell_text(source, row, second->column);
  const bool repeats = source->repeats[row];
  if (ingot_name_is_label(other, &second->alloy)) return INGOT_OK;
  if (ingot_name_is_label(one, &first->alloy) ||
      (has_amounts(other) && names_system(one, &first->alloy, &second->alloy, repeats))) {
    *first = *second;
    return INGOT_OK;
  }
  INGOT_REQUIRE(is_analysis_of(&first->alloy, &second->alloy) ||
                    names_system(other, &second->alloy, &first->alloy, has_amounts(one)),
                INGOT_BAD_INPUT,
                "'%.80s' under '%.40s' conflicts with '%.80s' under '%.40s'; choose one column "
                "with --column",
                one, source->sheet.names[first->column], other,
                source->sheet.names[second->column]);
  return INGOT_OK;
}

/* Sets `*conflict` if a refusal comes of comparing, and not of reading. */
static ingot_status read_names(const ingot_source *source, size_t row, ingot_units stated,
                               ingot_source_reading *reading, bool *conflict, ingot_error *error) {
  const ingot_status status =
      read_name(source, row, source->name_column, stated ? stated : source->units, reading, error);
  ingot_source_reading second;
  ingot_error ignored;
  const int column = source->second_name_column;
  if (column < 0) return status;
  const ingot_units units = source->headers[column].units ? source->headers[column].units
                            : stated                      ? stated
                                                          : source->given_units;
  if (read_name(source, row, column, units, &second, &ignored) != INGOT_OK) return status;
  if (status == INGOT_OK) {
    *conflict = choose_between_names(source, row, &second, reading, error) != INGOT_OK;
    return *conflict ? INGOT_BAD_INPUT : INGOT_OK;
  }
  /* Amounts that cannot be read are not made up for by the name of their system. */
  const char *other = cell_text(source, row, column);
  const bool system =
      !has_amounts(other) && has_amounts(cell_text(source, row, source->name_column));
  if (system || ingot_name_is_label(other, &second.alloy)) return status;
  *reading = second;
  return INGOT_OK;
}

static bool has_column(const ingot_source *source, int element) {
  for (int i = 0; i < source->element_count; i++)
    if (source->headers[source->element_columns[i]].element == element) return true;
  return false;
}

/* Whether the cells are the alloy's fractions, by atoms or by mass, to their last digit. Elements
 * without a column are left out, as far as the cells' total leaves room for them. */
static bool cells_show(const ingot_source *source, const ingot_element_row *cells,
                       const ingot_composition *alloy, bool by_mass) {
  double shares[INGOT_ALLOY_MAX_ELEMENTS];
  memcpy(shares, alloy->fractions, (size_t)alloy->element_count * sizeof *shares);
  if (by_mass)
    ingot_mass_fractions(alloy->element_count, alloy->elements, alloy->fractions, shares);
  double shown = 0;
  double matched = 0;
  for (int i = 0; i < alloy->element_count; i++) {
    shown += has_column(source, alloy->elements[i]) ? shares[i] : 0;
    matched += cells->amounts[alloy->elements[i]];
  }
  const bool whole = ingot_amounts_total(cells->total, 1) || ingot_amounts_total(cells->total, 100);
  if ((whole && shown < 1 - impurities) || matched < cells->total * (1 - 1e-12)) return false;
  const double rounding = fmin(coarsest_rounding, cells->last_digit / cells->total) + 1e-8;
  for (int i = 0; i < alloy->element_count; i++)
    if (has_column(source, alloy->elements[i]) &&
        fabs(shares[i] / shown - cells->amounts[alloy->elements[i]] / cells->total) > rounding)
      return false;
  return true;
}

/* The name may be in its own unit, in none although the command gives one, or in the columns'. */
static bool name_agrees(const ingot_source *source, size_t row, const ingot_element_row *cells,
                        ingot_units of_cells, ingot_source_reading *name, bool *readable) {
  const int column = name->column;
  const ingot_units own = source->headers[column].units;
  const ingot_units others[] = {own, own ? own : of_cells};
  ingot_source_reading trial = *name;
  ingot_error ignored;
  bool has_trial = *readable;
  for (size_t i = 0;; i++) {
    const bool by_mass = has_trial && (of_cells == INGOT_WEIGHT_PERCENT || !of_cells) &&
                         cells_show(source, cells, &trial.alloy, true);
    const bool agrees = by_mass || (has_trial && of_cells != INGOT_WEIGHT_PERCENT &&
                                    cells_show(source, cells, &trial.alloy, false));
    if (agrees || (has_trial && !*readable)) *name = trial;
    *readable |= has_trial;
    if (agrees || i == INGOT_COUNT(others)) return agrees;
    has_trial = read_name(source, row, column, others[i], &trial, &ignored) == INGOT_OK;
  }
}

static ingot_status refuse_conflict(const char *name, const ingot_composition *columns,
                                    ingot_error *error) {
  char written[INGOT_NAME_MAX_LENGTH + 1];
  ingot_composition rounded = *columns;
  for (int i = 0; i < rounded.element_count; i++)
    rounded.fractions[i] = round(1e4 * rounded.fractions[i]) / 1e4;
  ingot_formula_write(rounded.element_count, rounded.elements, rounded.fractions, written);
  return INGOT_ERROR(INGOT_BAD_INPUT,
                     "the name '%.80s' conflicts with the element columns, which give %.160s; "
                     "--column NAME takes the names alone, and --column none the elements",
                     name, written);
}

/* `status` and `reading` are those of the name on entry. */
static ingot_status compare_with_columns(const ingot_source *source, size_t row, ingot_units units,
                                         ingot_status status, ingot_source_reading *reading,
                                         ingot_error *error) {
  ingot_element_row cells;
  ingot_error cause;
  ingot_status of_cells = ingot_element_row_read(source, row, units, &cells, &cause);
  if (of_cells == INGOT_OK && cells.total == 0) return status;
  bool readable = status == INGOT_OK;
  if (of_cells == INGOT_OK && name_agrees(source, row, &cells, units, reading, &readable))
    return INGOT_OK;
  const char *text = cell_text(source, row, reading->column);
  ingot_composition named = reading->alloy;
  ingot_error ignored;
  /* Ti-6Al-4V beside bare columns leaves the unit of both open. */
  if (!readable && !units && strchr(text, '-') &&
      ingot_formula_read(text, INGOT_WEIGHT_PERCENT, &named, &ignored) == INGOT_OK)
    return status;
  readable = readable ? !ingot_name_is_label(text, &named) : ingot_name_read_system(text, &named);
  reading->column = -1;
  reading->units = units;
  if (of_cells == INGOT_OK)
    of_cells = ingot_element_row_alloy(source, &cells, units, &reading->alloy, &cause);
  INGOT_REQUIRE(of_cells == INGOT_OK || !readable, INGOT_BAD_INPUT,
                "the element columns differ from the name '%.80s', and %s", text, cause.message);
  INGOT_REQUIRE(of_cells == INGOT_OK, INGOT_BAD_INPUT, "%s", cause.message);
  if (!readable || is_analysis_of(&named, &reading->alloy) ||
      names_system(text, &named, &reading->alloy, source->repeats[row]))
    return INGOT_OK;
  return refuse_conflict(text, &reading->alloy, error);
}

/* Whether a lone cell is the element's percentage, its fraction, or its ratio to another element.
 */
static bool amount_fits(const ingot_header *header, double amount, const ingot_composition *alloy) {
  double masses[INGOT_ALLOY_MAX_ELEMENTS];
  ingot_mass_fractions(alloy->element_count, alloy->elements, alloy->fractions, masses);
  const int index = ingot_composition_find(alloy, header->element);
  for (int by_mass = 0; by_mass < 2; by_mass++) {
    if (header->units && by_mass != (header->units == INGOT_WEIGHT_PERCENT)) continue;
    const double share = index < 0 ? 0 : by_mass ? masses[index] : alloy->fractions[index];
    if (is_near(share, amount / 100) && (index >= 0 || header->percent)) return true;
    if (!header->percent && is_near(share, amount)) return true;
  }
  for (int i = 0; i < alloy->element_count && index >= 0 && !header->percent; i++)
    if (i != index && is_near(alloy->fractions[index], amount * alloy->fractions[i])) return true;
  return false;
}

/* Columns for only some of the elements cannot stand in for the name, but can contradict it. */
static ingot_status check_lone_columns(const ingot_source *source, size_t row,
                                       const ingot_source_reading *name, ingot_error *error) {

  for (size_t column = 0; column < source->sheet.column_count; column++) {
    const ingot_header *header = &source->headers[column];
    if (header->element < 0) continue;
    const char *text = ingot_sheet_text(&source->sheet, row, column);
    const bool named = ingot_composition_find(&name->alloy, header->element) >= 0;
    const bool impurity = header->element == INGOT_Z_H || header->element == INGOT_Z_O;
    const bool counts = header->bare ? named && !ingot_element_has_homonym(header->element)
                                     : named || (!impurity && (header->units || header->fraction));
    double amount;
    if (!counts || ingot_element_cell_read(text, &amount) != INGOT_AMOUNT_GIVEN ||
        !has_amounts(text) || amount > 100)
      continue;
    INGOT_REQUIRE(amount_fits(header, amount, &name->alloy), INGOT_BAD_INPUT,
                  "the name '%.80s' conflicts with %.20s under '%.40s'; put the amounts into the "
                  "name, or take it as it is with --column '%.40s'",
                  cell_text(source, row, name->column), text, source->sheet.names[column],
                  source->sheet.names[name->column]);
  }
  return INGOT_OK;
}

ingot_status ingot_source_compare(const ingot_source *source, size_t row, ingot_units stated,
                                  ingot_source_reading *reading, ingot_error *error) {
  bool conflict = false;
  reading->alloy.element_count = 0;
  const ingot_status status = read_names(source, row, stated, reading, &conflict, error);
  if (conflict || !source->compares) return status;
  if (source->element_count == 0)
    return status == INGOT_OK ? check_lone_columns(source, row, reading, error) : status;
  return compare_with_columns(source, row, stated ? stated : source->element_units, status, reading,
                              error);
}

typedef struct {
  size_t filled, whole;  /* rows with amounts, and those of them that give an alloy */
  size_t named, covered; /* rows with a name, and those with a column for each element */
  size_t only_by_mass;   /* rows whose cells are the name's mass fractions */
} census;

static void count_row(const ingot_source *source, size_t row, const bool *headed, census *rows) {
  ingot_error ignored;
  ingot_source_reading name;
  const char *text = cell_text(source, row, source->name_column);
  const bool named =
      (read_name(source, row, source->name_column, source->units, &name, &ignored) == INGOT_OK ||
       ingot_name_read_system(text, &name.alloy)) &&
      name.alloy.element_count > 1 && !ingot_name_is_label(text, &name.alloy);
  bool covered = named;
  for (int i = 0; covered && i < name.alloy.element_count; i++)
    covered = headed[name.alloy.elements[i]];
  rows->named += named;
  rows->covered += covered;
  ingot_element_row cells;
  ingot_composition alloy;
  const bool read =
      ingot_element_row_read(source, row, source->element_units, &cells, &ignored) == INGOT_OK;
  if (read && cells.total == 0) return;
  rows->filled++;
  rows->whole += covered || (read && ingot_element_row_alloy(source, &cells, source->element_units,
                                                             &alloy, &ignored) == INGOT_OK);
  rows->only_by_mass += named && read && cells_show(source, &cells, &name.alloy, true) &&
                        !cells_show(source, &cells, &name.alloy, false);
}

ingot_status ingot_source_weigh_columns(ingot_source *source, ingot_status chosen,
                                        ingot_error *error) {
  bool headed[INGOT_ELEMENT_COUNT] = {false};
  for (size_t column = 0; column < source->sheet.column_count; column++)
    if (source->headers[column].element >= 0) headed[source->headers[column].element] = true;
  if (chosen != INGOT_OK) source->element_count = 0;
  census rows = {0};
  for (size_t row = source->first_row; row < source->sheet.row_count; row++)
    count_row(source, row, headed, &rows);
  if (chosen != INGOT_OK && 2 * rows.covered > rows.named) {
    const ingot_error cause = *error;
    return INGOT_ERROR(chosen, "%s; or take the names alone, with --column '%.40s'", cause.message,
                       source->sheet.names[source->name_column]);
  }
  if (rows.filled == 0 || 2 * rows.whole < rows.filled) source->element_count = 0;
  if (!source->element_units && 2 * rows.only_by_mass > rows.named)
    source->element_units = INGOT_WEIGHT_PERCENT;
  return INGOT_OK;
}

typedef struct {
  const char *text;
  size_t row;
} named_row;

static int by_text(const void *one, const void *other) {
  return strcmp(((const named_row *)one)->text, ((const named_row *)other)->text);
}

static bool compositions_differ(const ingot_source *source, size_t one, size_t other) {
  for (int i = 0; i < source->element_count; i++)
    if (strcmp(cell_text(source, one, (int)source->element_columns[i]),
               cell_text(source, other, (int)source->element_columns[i])) != 0)
      return true;
  const int second = source->second_name_column;
  return second >= 0 &&
         strcmp(cell_text(source, one, second), cell_text(source, other, second)) != 0;
}

ingot_status ingot_source_find_repeats(ingot_source *source, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t count = source->sheet.row_count;
  named_row *rows;
  INGOT_ALLOCATE(&scratch, rows, count);
  INGOT_ALLOCATE(&source->sheet.arena, source->repeats, count);
  for (size_t row = 0; row < count; row++)
    rows[row] = (named_row){.text = cell_text(source, row, source->name_column), .row = row};
  qsort(rows, count, sizeof *rows, by_text);
  for (size_t first = 0, end; first < count; first = end) {
    bool differ = false;
    for (end = first + 1; end < count && by_text(&rows[first], &rows[end]) == 0; end++)
      differ = differ || compositions_differ(source, rows[first].row, rows[end].row);
    for (size_t i = first; i < end; i++) source->repeats[rows[i].row] = differ && *rows[i].text;
  }
  return INGOT_OK;
}
