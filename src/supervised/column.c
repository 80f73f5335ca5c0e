#include "supervised/column.h"

#include "base/amount.h"
#include "base/sort.h"
#include "base/text.h"
#include "learn/scores.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
  char text[64];
} word;

/* Takes the first item off a list with | between its items; false at the end. */
static bool next_word(const char **list, word *item) {
  if (!*list || !**list) return false;
  const size_t length = strcspn(*list, "|");
  snprintf(item->text, sizeof item->text, "%.*s", (int)length, *list);
  *list += length + ((*list)[length] == '|');
  return true;
}

static bool is_among(const char *text, const char *list) {
  for (word item; next_word(&list, &item);)
    if (strcasecmp(text, item.text) == 0) return true;
  return false;
}

static bool mentions(const char *header, const char *list) {
  for (word item; next_word(&list, &item);)
    if (ingot_text_holds(header, item.text)) return true;
  return false;
}

/* Whether a run of letters is one of the list, or ends in one as HardnessGPa does. */
static bool has_word(const char *text, const char *list) {
  for (word item; next_word(&list, &item);) {
    const size_t length = strlen(item.text);
    for (const char *start = text; *start; start++) {
      if (strncasecmp(start, item.text, length) != 0) continue;
      const char *end = start + length;
      const bool begins = start == text || !isalpha((unsigned char)start[-1]) ||
                          (length > 2 && isupper((unsigned char)*start));
      if (begins && !isalpha((unsigned char)*end)) return true;
    }
  }
  return false;
}

static ingot_field_unit from_base(const ingot_unit *unit) {
  if (!unit) return (ingot_field_unit){0};
  return (ingot_field_unit){.name = unit->symbol, .factor = unit->scale, .offset = unit->offset};
}

/* The last word that is a unit, as in load_N or "Test force (gf), n = 5". */
static const ingot_unit *base_unit_in(const char *base, const char *text) {
  const ingot_unit *found = ingot_unit_of_heading(base, text);
  if (found) return found;
  while (*text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || (unsigned char)text[length] > 127) length++;
    const bool counts = text[length + strspn(text + length, " ")] == '=';
    const ingot_unit *unit = ingot_unit_find(base, text, length);
    if (unit && !counts) found = unit;
    text += length ? length : 1;
  }
  return found;
}

/* Without a name if the text states none. */
static ingot_field_unit unit_in(const ingot_field *field, const char *text) {
  if (field->base) return from_base(base_unit_in(field->base, text));
  ingot_field_unit found = {0};
  for (const ingot_field_unit *unit = field->units; unit && unit->name; unit++)
    if (has_word(text, unit->words)) found = *unit;
  return found;
}

/* The name of the first unit; NULL for a pure number. */
static const char *first_unit(const ingot_field *field) {
  return field->units ? field->units->name : field->base;
}

static bool is_other_unit(ingot_field_unit unit) {
  return unit.name && (unit.factor != 1 || unit.offset != 0);
}

static ingot_status refuse_columns(const ingot_sheet *sheet, const ingot_field *field, bool named,
                                   ingot_error *error) {
  INGOT_BUFFER(names);
  for (size_t i = 0; i < sheet->column_count; i++)
    INGOT_TRY(ingot_buffer_print(&names, error, "%s'%s'", i ? ", " : "", sheet->names[i]));
  const char *list = ingot_buffer_text(&names);
  INGOT_REQUIRE(!named, INGOT_BAD_INPUT, "no column has the name given by --%s; the columns are %s",
                field->option, list);
  INGOT_REQUIRE(field->option, INGOT_BAD_INPUT,
                "head the column that holds the %s '%.*s'; the columns are %s", field->what,
                (int)strcspn(field->names, "|"), field->names, list);
  return INGOT_ERROR(INGOT_BAD_INPUT,
                     "say which column holds the %s, with --%s COLUMN; the columns are %s",
                     field->what, field->option, list);
}

static ingot_status check_single(const ingot_sheet *sheet, size_t column, ingot_error *error) {
  for (size_t other = column + 1; other < sheet->column_count; other++)
    INGOT_REQUIRE(strcasecmp(sheet->names[other], sheet->names[column]) != 0, INGOT_BAD_INPUT,
                  "columns %zu and %zu are both headed '%s'; rename one", column + 1, other + 1,
                  sheet->names[column]);
  return INGOT_OK;
}

/* Beside its interval, a column is a prediction of ingot's, and must be asked for. */
static bool is_prediction(const ingot_sheet *sheet, const char *header) {
  char low[128];
  snprintf(low, sizeof low, "%s_low", header);
  return ingot_sheet_find(sheet, low) >= 0;
}

/* The runs of letters and digits, in lower case, with _ between them: "T (°C)" gives t_c. */
static word plain_words(const char *text) {
  word plain = {{0}};
  size_t length = 0;
  for (const char *at = text; *at && length + 2 < sizeof plain.text; at++) {
    if (!isalnum((unsigned char)*at)) continue;
    if (length && !isalnum((unsigned char)at[-1])) plain.text[length++] = '_';
    plain.text[length++] = (char)tolower((unsigned char)*at);
  }
  return plain;
}

bool ingot_header_is(const char *header, const char *name, const char *base) {
  const word own = plain_words(header);
  const word wanted = plain_words(name);
  const size_t length = strlen(wanted.text);
  if (strncmp(own.text, wanted.text, length) != 0) return false;
  if (own.text[length] != '_') return !own.text[length];
  const char *rest = own.text + length + 1;
  if (strncmp(rest, "in_", 3) == 0) rest += 3;
  if (strncmp(rest, "deg_", 4) == 0) rest += 4;
  return ingot_unit_find(base, rest, strlen(rest));
}

static int find_named(const ingot_sheet *sheet, const char *name, const char *base) {
  int index = ingot_sheet_find(sheet, name);
  for (size_t i = 0; i < sheet->column_count && index < 0; i++)
    if (ingot_header_is(sheet->names[i], name, base)) index = (int)i;
  return index;
}

static ingot_status find_index(const ingot_sheet *sheet, const ingot_options *options,
                               const ingot_field *field, int *index, ingot_error *error) {
  const size_t named = field->option ? ingot_options_count(options, field->option) : 0;
  const char *names = named ? NULL : field->names;
  *index = -1;
  for (size_t n = 0; n < named && *index < 0; n++)
    *index = ingot_sheet_find(sheet, ingot_options_nth(options, field->option, n));
  for (word name; *index < 0 && next_word(&names, &name);)
    if (!is_prediction(sheet, name.text)) *index = find_named(sheet, name.text, field->base);
  if (*index >= 0) return check_single(sheet, (size_t)*index, error);
  int found = 0;
  for (size_t i = 0; i < sheet->column_count && !named; i++) {
    const char *header = sheet->names[i];
    if (!mentions(header, field->signs) || mentions(header, field->excluded)) continue;
    if (is_prediction(sheet, header)) continue;
    *index = (int)i;
    found++;
  }
  if (found == 1 || (found == 0 && field->optional)) return INGOT_OK;
  return refuse_columns(sheet, field, named, error);
}

static int find_unit_column(const ingot_sheet *sheet, const ingot_field *field) {
  const char *endings = " unit|_unit| scale";
  const char *names = field->optional ? NULL : "scale|unit|units";
  int index = -1;
  for (word ending; index < 0 && next_word(&endings, &ending);) {
    char name[128];
    snprintf(name, sizeof name, "%s%s", field->what, ending.text);
    index = ingot_sheet_find(sheet, name);
  }
  for (word name; index < 0 && next_word(&names, &name);)
    index = ingot_sheet_find(sheet, name.text);
  return index;
}

static bool has_unit_row(const ingot_source *source, const ingot_labelled_column *column) {
  if (source->sheet.row_count == 0) return false;
  const char *cell = ingot_sheet_text(&source->sheet, 0, (size_t)column->index);
  ingot_source_reading reading;
  ingot_error ignored;
  return !isdigit((unsigned char)*cell) && unit_in(column->field, cell).name &&
         ingot_source_read(source, 0, &reading, &ignored) != INGOT_OK;
}

ingot_status ingot_labelled_column_find(ingot_source *source, const ingot_options *options,
                                        const ingot_field *field, ingot_labelled_column *column,
                                        ingot_error *error) {
  *column = (ingot_labelled_column){.field = field, .sheet = &source->sheet, .unit_index = -1};
  INGOT_TRY(find_index(&source->sheet, options, field, &column->index, error));
  if (column->index < 0 || !first_unit(field)) return INGOT_OK;
  column->unit_index = find_unit_column(&source->sheet, field);
  if (has_unit_row(source, column)) source->first_row = 1;
  return INGOT_OK;
}

const char *ingot_labelled_column_text(const ingot_labelled_column *column, size_t row) {
  if (column->index < 0) return "";
  const char *cell = ingot_sheet_text(column->sheet, row, (size_t)column->index);
  return is_among(cell, "-|–|—|?|na|n/a|n.a.|nd|n.d.|nan|null|none|#n/a") ? "" : cell;
}

/* A cell such as "557 ± 12 HV", taken apart. */
typedef struct {
  double number;         /* NaN if the cell is not one number */
  ingot_field_unit unit; /* that the cell or its row states */
} reading;

static reading read_number_and_unit(const ingot_labelled_column *column, size_t row) {
  const ingot_field *field = column->field;
  const char *cell = ingot_labelled_column_text(column, row);
  reading read = {.number = ingot_sheet_number(column->sheet, row, (size_t)column->index)};
  if (!isnan(read.number)) return read;
  const ingot_unit *unit;
  if (field->base && isalpha((unsigned char)*cell) &&
      ingot_amount_read(cell, field->base, &read.number, &unit))
    return (reading){.number = read.number, .unit = from_base(unit)};

  const size_t sign = strspn(cell, "+-");
  const size_t length = sign + strspn(cell + sign, "0123456789.,");
  char digits[64];
  snprintf(digits, sizeof digits, "%.*s", (int)length, cell);
  read.number = ingot_sheet_read_number(column->sheet, (size_t)column->index, digits);
  const char *rest = cell + length + strspn(cell + length, " ");
  const size_t plus_minus = !strncmp(rest, "±", 2) ? 2 : !strncmp(rest, "+/-", 3) ? 3 : 0;
  if (plus_minus) rest += plus_minus + strspn(rest + plus_minus, " 0123456789.,");

  /* A unit alone, such as "GPa" or "HV0.5", and not the rest of "300 HV - 350 HV". */
  if (field->base)
    read.unit = from_base(ingot_unit_find(field->base, rest, strlen(rest)));
  else if (isalpha((unsigned char)*rest) && !strpbrk(rest, " -"))
    read.unit = unit_in(field, rest);
  if (*rest && !read.unit.name) read.number = NAN;
  return read;
}

static reading read_cell(const ingot_labelled_column *column, size_t row) {
  reading read = read_number_and_unit(column, row);
  if (!read.unit.name && column->unit_index >= 0)
    read.unit =
        unit_in(column->field, ingot_sheet_text(column->sheet, row, (size_t)column->unit_index));
  return read;
}

/* Of the cells that state no unit. */
static ingot_status find_median(const ingot_source *source, const ingot_labelled_column *column,
                                double *median, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  double *values;
  size_t count = 0;
  INGOT_ALLOCATE(&scratch, values, source->sheet.row_count + 1);
  for (size_t row = source->first_row; row < source->sheet.row_count; row++) {
    const reading read = read_cell(column, row);
    if (!isnan(read.number) && !read.unit.name) values[count++] = read.number;
  }
  ingot_sort(count, values);
  *median = count ? values[count / 2] : NAN;
  return INGOT_OK;
}

/* Papers head a column of GPa with HV, too, so the numbers must look like those of the unit. */
static ingot_status check_typical(const ingot_source *source, const ingot_labelled_column *column,
                                  bool stated, ingot_error *error) {
  const ingot_field *field = column->field;
  const char *header = source->sheet.names[column->index];
  const double least = fmax(field->typical.least, stated ? 0 : field->typical.least_unstated);
  const char *remedy = field->unit_option ? "with --" : "in its header";
  const char *option = field->unit_option ? field->unit_option : "";
  double median;
  INGOT_TRY(find_median(source, column, &median, error));
  INGOT_REQUIRE(!(median < least || median > field->typical.most), INGOT_BAD_INPUT,
                "the column '%s', with values around %g, may be in %s or in another unit; say "
                "which %s%s",
                header, median, first_unit(field), remedy, option);
  INGOT_REQUIRE(stated || !is_other_unit(unit_in(field, source->sheet.title)), INGOT_BAD_INPUT,
                "the title speaks of another unit than %s, and the column '%s' has none; say which "
                "%s%s",
                first_unit(field), header, remedy, option);
  return INGOT_OK;
}

ingot_status ingot_labelled_column_choose_unit(const ingot_source *source,
                                               const ingot_options *options,
                                               ingot_labelled_column *column, ingot_error *error) {
  const ingot_field *field = column->field;
  if (column->index < 0 || !first_unit(field)) return INGOT_OK;
  const ingot_sheet *sheet = &source->sheet;
  const char *header = sheet->names[column->index];
  ingot_field_unit stated = unit_in(field, header);
  const ingot_field_unit below =
      unit_in(field, source->first_row ? ingot_sheet_text(sheet, 0, (size_t)column->index) : "");
  if (!stated.name || is_other_unit(below)) stated = below;
  INGOT_REQUIRE(!stated.name || stated.factor != 0, INGOT_BAD_INPUT,
                "the column '%s' is not on the %s scale", header, stated.name);
  const char *option = field->unit_option ? ingot_options_text(options, field->unit_option) : NULL;
  const ingot_field_unit given = unit_in(field, option ? option : "");
  INGOT_REQUIRE(!option || given.factor != 0, INGOT_BAD_INPUT, "--%s: '%.40s' is no unit of %s",
                field->unit_option, option, field->what);
  const bool has_typical = field->typical.most > 0;
  column->unit = is_other_unit(stated) || (stated.name && !has_typical) ? stated : given;
  if (column->unit.name || !has_typical) return INGOT_OK;
  column->unit = (ingot_field_unit){.name = first_unit(field), .factor = 1};
  return check_typical(source, column, stated.name != NULL, error);
}

static ingot_status read_flag(const ingot_labelled_column *column, size_t row, double *value,
                              ingot_error *error) {
  const char *cell = ingot_labelled_column_text(column, row);
  *value = is_among(cell, "1|1.0|1,0|yes|y|true|x");
  INGOT_REQUIRE(*value == 1 || is_among(cell, "0|0.0|0,0|no|n|false"), INGOT_BAD_INPUT,
                "'%.60s' under '%.60s' is neither 1 nor 0", cell,
                column->sheet->names[column->index]);
  return INGOT_OK;
}

ingot_status ingot_labelled_column_read(const ingot_labelled_column *column, size_t row,
                                        double *value, bool *stated, ingot_error *error) {
  const ingot_field *field = column->field;
  *stated = false;
  if (field->kind == INGOT_FIELD_FLAG) return read_flag(column, row, value, error);
  const char *cell = ingot_labelled_column_text(column, row);
  const reading read = read_cell(column, row);
  INGOT_REQUIRE(!isnan(read.number), INGOT_BAD_INPUT, "the %s '%.60s' is not one clear number",
                field->what, cell);
  *stated = read.unit.name != NULL;
  *value = read.number;
  if (first_unit(field)) {
    const ingot_field_unit unit = *stated ? read.unit : column->unit;
    const double divisor = field->divisor != 0 ? field->divisor : 1;
    INGOT_REQUIRE(unit.name, INGOT_BAD_INPUT,
                  "neither the %s '%.60s' nor its header '%s' has a unit, such as %s%s%s",
                  field->what, cell, column->sheet->names[column->index], first_unit(field),
                  field->unit_option ? "; give --" : "",
                  field->unit_option ? field->unit_option : "");
    INGOT_REQUIRE(unit.factor != 0, INGOT_BAD_INPUT, "the %s is not on the %s scale", field->what,
                  unit.name);
    *value = unit.factor / divisor * read.number + unit.offset / divisor;
  }
  const char *name = field->unit ? field->unit : first_unit(field) ? first_unit(field) : "";
  INGOT_REQUIRE(field->least == field->most || (*value >= field->least && *value <= field->most),
                INGOT_BAD_INPUT, "a %s of %g %s is not between %g and %g", field->what, *value,
                name, field->least, field->most);
  return INGOT_OK;
}
