#include "supervised/labelled.h"

#include "base/checksum.h"
#include "base/parallel.h"
#include "base/text.h"
#include "chem/elements.h"
#include "chem/formula.h"
#include "io/file.h"
#include "learn/scores.h"

#include "base/path.h"
#include "base/sort.h"
#include "supervised/column.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* How many rows are named when they are left out: for a gap, and for a fault. */
enum { MOST_GAPS_LISTED = 5, MOST_FAULTS_LISTED = 50 };

const ingot_option ingot_labelled_options[] = {
    {"column", "COLUMN", "the column of alloy names"},
    INGOT_SHEET_OPTION,
    {"units", "molar|at|wt", "what the numbers of a composition mean"},
    {"elements", "Al,Co,...", "use only the alloys within these elements"},
    {0}};

typedef struct {
  ingot_composition alloy;
  const char *file;
  size_t line;
  double numbers[INGOT_LABELLED_MOST_FIELDS];
  const char *texts[INGOT_LABELLED_MOST_FIELDS];
  bool stated[INGOT_LABELLED_MOST_FIELDS]; /* the row gives its own unit */
  bool stray;
} record;

typedef struct {
  const ingot_options *options;
  const ingot_labelled_request *request;
  ingot_labelled *labelled;
  bool allowed[INGOT_ELEMENT_COUNT];
  ingot_buffer records;
} reader;

/* One file. */
typedef struct {
  const char *name;
  ingot_source source;
  ingot_labelled_column columns[INGOT_LABELLED_MOST_FIELDS];
  bool cased; /* some name has a small letter */
  size_t first_record, gaps, faults, foreign, literal_count;
  ingot_error first_fault;
  ingot_buffer literals; /* the first few names that were read as counts of atoms */
} table;

static void free_reader(reader *r) {
  ingot_buffer_free(&r->records);
}

static void free_table(table *t) {
  ingot_sheet_free(&t->source.sheet);
  ingot_buffer_free(&t->literals);
}

static size_t record_count(const reader *r) {
  return r->records.size / sizeof(record);
}

static ingot_status leave_out(const reader *r, table *t, size_t line, bool fault, const char *why,
                              ingot_error *error) {
  if (fault && !t->faults) ingot_error_set(&t->first_fault, "line %zu: %.800s", line, why);
  if (fault ? t->faults++ >= MOST_FAULTS_LISTED : t->gaps++ >= MOST_GAPS_LISTED) return INGOT_OK;
  return ingot_buffer_print(&r->labelled->remarks, error, "%s: line %zu is left out: %s\n", t->name,
                            line, why);
}

/* Symbols in their exact case, each with its count of atoms, and nothing else. */
static bool read_literally(const char *text, ingot_composition *compound) {
  ingot_error why;
  *compound = (ingot_composition){0};
  while (isupper((unsigned char)*text)) {
    char symbol[3] = {*text++};
    if (islower((unsigned char)*text)) symbol[1] = *text++;
    char digits[32] = {0};
    const size_t length = strspn(text, "0123456789.");
    const int z = ingot_element_find(symbol);
    double count = 1;
    if (z <= 0 || length >= sizeof digits || (*text == '0' && text[1] != '.')) return false;
    memcpy(digits, text, length);
    text += length;
    if (length && !ingot_text_number(digits, &count)) return false;
    if (ingot_composition_add(compound, z, count, &why) != INGOT_OK) return false;
  }
  return !*text && ingot_composition_normalise(compound, &why) == INGOT_OK;
}

static bool has_small_letters(const ingot_source *source) {
  if (source->name_column < 0) return false;
  for (size_t row = source->first_row; row < source->sheet.row_count; row++) {
    const char *name = ingot_sheet_text(&source->sheet, row, (size_t)source->name_column);
    if (strpbrk(name, "abcdefghijklmnopqrstuvwxyz")) return true;
  }
  return false;
}

/* Al7Cr, YB4 and C16 are in doubt as names of alloys, but plain in a table of compounds. */
static ingot_status read_alloy(table *t, size_t row, ingot_composition *alloy, ingot_error *error) {
  const ingot_source *source = &t->source;
  ingot_source_reading reading;
  const ingot_status status = ingot_source_read(source, row, &reading, error);
  if (status == INGOT_OK) *alloy = reading.alloy;
  if (status == INGOT_OK || !t->cased || source->units > INGOT_MOLAR || source->unit_column >= 0 ||
      ingot_sheet_fault(&source->sheet, row))
    return status;
  const char *name = ingot_sheet_text(&source->sheet, row, (size_t)source->name_column);
  if (!read_literally(name, alloy)) return status;
  if (t->literal_count++ >= MOST_GAPS_LISTED) return INGOT_OK;
  return ingot_buffer_print(&t->literals, error, " %s", name);
}

static ingot_status read_cells(const reader *r, const table *t, size_t row, record *next,
                               ingot_error *error) {
  for (size_t f = 0; f < r->request->field_count; f++) {
    const ingot_labelled_column *column = &t->columns[f];
    const char *cell = ingot_labelled_column_text(column, row);
    next->numbers[f] = NAN;
    next->texts[f] = "";
    if (!*cell) continue;
    INGOT_TRY(
        column->field->kind == INGOT_FIELD_TEXT
            ? ingot_arena_print(&r->labelled->arena, &next->texts[f], error, "%s", cell)
            : ingot_labelled_column_read(column, row, &next->numbers[f], &next->stated[f], error));
  }
  return INGOT_OK;
}

static ingot_status read_row(reader *r, table *t, size_t row, ingot_error *error) {
  const ingot_labelled_request *request = r->request;
  record next = {.file = t->name, .line = ingot_sheet_line(&t->source.sheet, row)};
  const ingot_field *missing = NULL;
  bool measured = false;
  for (size_t f = 0; f < request->field_count; f++) {
    const bool filled = *ingot_labelled_column_text(&t->columns[f], row);
    measured |= filled;
    if (!filled && !missing && !request->fields[f].optional) missing = &request->fields[f];
  }
  ingot_error why;
  if (read_alloy(t, row, &next.alloy, &why) != INGOT_OK) {
    const bool fault = measured || ingot_sheet_fault(&t->source.sheet, row);
    return leave_out(r, t, next.line, fault,
                     fault ? why.message : "it has no composition and no measurement", error);
  }
  for (int e = 0; e < next.alloy.element_count; e++) {
    if (r->allowed[next.alloy.elements[e]]) continue;
    t->foreign++;
    return INGOT_OK;
  }
  if (missing) {
    ingot_error_set(&why, "its %s is missing", missing->what);
    return leave_out(r, t, next.line, false, why.message, error);
  }
  if (read_cells(r, t, row, &next, &why) != INGOT_OK)
    return leave_out(r, t, next.line, true, why.message, error);
  if (request->accept &&
      request->accept(request->context, &next.alloy, next.numbers, next.texts, &why) != INGOT_OK)
    return leave_out(r, t, next.line, false, why.message, error);
  INGOT_REQUIRE(record_count(r) < request->most_rows, INGOT_BAD_INPUT,
                "too many rows: the limit is %zu", request->most_rows);
  return ingot_buffer_append(&r->records, &next, sizeof next, error);
}

/* The median of field `f` over the alloys nearest to record `own`, where the distance is the share
 * of atoms that would have to change; NaN if there are too few. */
static double median_nearby(const record *records, size_t count, size_t own, size_t f) {
  enum { NEIGHBOURS = 7 };
  double fractions[INGOT_ELEMENT_COUNT] = {0};
  const ingot_composition *alloy = &records[own].alloy;
  for (int e = 0; e < alloy->element_count; e++)
    fractions[alloy->elements[e]] = alloy->fractions[e];
  double overlaps[NEIGHBOURS] = {0}; /* falling */
  double values[NEIGHBOURS] = {0};
  size_t found = 0;
  for (size_t i = 0; i < count; i++) {
    if (i == own || !(records[i].numbers[f] > 0)) continue;
    const ingot_composition *other = &records[i].alloy;
    double overlap = 0;
    for (int e = 0; e < other->element_count; e++)
      overlap += fmin(fractions[other->elements[e]], other->fractions[e]);
    if (found == NEIGHBOURS && overlap <= overlaps[NEIGHBOURS - 1]) continue;
    size_t place = found < NEIGHBOURS ? found++ : NEIGHBOURS - 1;
    for (; place > 0 && overlaps[place - 1] < overlap; place--) {
      overlaps[place] = overlaps[place - 1];
      values[place] = values[place - 1];
    }
    overlaps[place] = overlap;
    values[place] = records[i].numbers[f];
  }
  ingot_sort(found, values);
  return found == NEIGHBOURS ? values[NEIGHBOURS / 2] : NAN;
}

/* Why a value that is `ratio` times that of like alloys cannot stand; false if it can. */
static bool is_stray(const ingot_labelled_column *column, double ratio, ingot_error *why) {
  const double suspect = log(4);     /* the least misfit that another unit may explain */
  const double explained = log(2.5); /* the most that may then remain */
  const double absurd = log(25);     /* a misfit that needs no explanation */
  const double misfit = fabs(log(ratio));
  if (!(misfit > suspect)) return false;
  for (const ingot_field_unit *unit = column->field->units; unit && unit->name; unit++) {
    if (unit->factor == 0 || fabs(log(ratio * unit->factor / column->unit.factor)) > explained)
      continue;
    ingot_error_set(why, "looks like a value in %s", unit->name);
    return true;
  }
  ingot_error_set(why, "is out of all proportion");
  return misfit > absurd;
}

/* Only the lowest and highest tenths of a column are looked at. */
static ingot_status mark_strays(const reader *r, table *t, size_t f, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  record *records = (record *)r->records.data + t->first_record;
  const size_t count = record_count(r) - t->first_record;
  const ingot_field *field = t->columns[f].field;
  double *sorted;
  size_t known = 0;
  INGOT_ALLOCATE(&scratch, sorted, count);
  for (size_t i = 0; i < count; i++)
    if (records[i].numbers[f] > 0) sorted[known++] = records[i].numbers[f];
  ingot_sort(known, sorted);
  for (size_t i = 0; known && i < count; i++) {
    const double value = records[i].numbers[f];
    if (records[i].stray || records[i].stated[f] || !(value > 0)) continue;
    if (value > sorted[known / 10] && value < sorted[known - 1 - known / 10]) continue;
    const double usual = median_nearby(records, count, i, f);
    ingot_error why;
    records[i].stray = is_stray(&t->columns[f], value / usual, &why);
    if (!records[i].stray) continue;
    ingot_error cause;
    ingot_error_set(&cause,
                    "its %s, %g, %.80s beside the %.3g of like alloys; to keep it, write its unit "
                    "in the cell",
                    field->what, value, why.message, usual);
    INGOT_TRY(leave_out(r, t, records[i].line, true, cause.message, error));
  }
  return INGOT_OK;
}

static ingot_status drop_strays(reader *r, table *t, ingot_error *error) {
  const size_t count = record_count(r);
  if (count == t->first_record) return INGOT_OK;
  for (size_t f = 0; f < r->request->field_count; f++)
    if (r->request->fields[f].smooth) INGOT_TRY(mark_strays(r, t, f, error));
  record *records = (record *)r->records.data;
  size_t kept = t->first_record;
  for (size_t i = kept; i < count; i++)
    if (!records[i].stray) records[kept++] = records[i];
  r->records.size = kept * sizeof *records;
  return INGOT_OK;
}

static ingot_status open_table(const reader *r, const char *path, const ingot_buffer *bytes,
                               table *t, ingot_error *error) {
  ingot_labelled *labelled = r->labelled;
  INGOT_TRY(ingot_arena_print(&labelled->arena, &t->name, error, "%s", ingot_path_name(path)));
  const ingot_checksum checksum = ingot_checksum_of(bytes->data, bytes->size);
  INGOT_REQUIRE(!strstr(ingot_buffer_text(&labelled->sources), checksum.hex), INGOT_BAD_INPUT,
                "this table is given twice");
  INGOT_TRY(ingot_buffer_print(&labelled->sources, error, "%s%s  %s",
                               labelled->sources.size ? "\n" : "", checksum.hex, t->name));
  INGOT_BUFFER(taken);
  ingot_source_request request;
  INGOT_TRY(ingot_source_request_read(r->options, &request, error));
  INGOT_TRY(ingot_source_open(&t->source, bytes, &request, &taken, error));
  for (const char *line = ingot_buffer_text(&taken); *line;) {
    const size_t length = strcspn(line, "\n");
    INGOT_TRY(
        ingot_buffer_print(&labelled->remarks, error, "%s: %.*s\n", t->name, (int)length, line));
    line += length + (line[length] != 0);
  }
  return INGOT_OK;
}

static ingot_status find_columns(const reader *r, table *t, ingot_error *error) {
  const ingot_labelled_request *request = r->request;
  for (size_t f = 0; f < request->field_count; f++)
    INGOT_TRY(ingot_labelled_column_find(&t->source, r->options, &request->fields[f],
                                         &t->columns[f], error));
  for (size_t f = 0; f < request->field_count; f++) {
    ingot_labelled_column *column = &t->columns[f];
    INGOT_TRY(ingot_labelled_column_choose_unit(&t->source, r->options, column, error));
    if (column->index < 0 || column->field->kind != INGOT_FIELD_NUMBER) continue;
    INGOT_TRY(ingot_buffer_print(&r->labelled->remarks, error, "%s: took the %s from '%s'%s%s\n",
                                 t->name, column->field->what, t->source.sheet.names[column->index],
                                 column->unit.name ? ", in " : "",
                                 column->unit.name ? column->unit.name : ""));
  }
  return INGOT_OK;
}

/* Faults in over a quarter of the rows are the table's, and what is left may be misread too. */
static ingot_status close_table(const reader *r, const table *t, ingot_error *error) {
  enum { TOLERATED = 2 };
  ingot_buffer *remarks = &r->labelled->remarks;
  const size_t kept = record_count(r) - t->first_record;
  INGOT_REQUIRE(t->faults <= (kept ? TOLERATED : 0) || 3 * t->faults <= kept + t->gaps + t->foreign,
                INGOT_BAD_INPUT, "%s (%zu rows have faults, and %zu can be used)",
                t->first_fault.message, t->faults, kept);
  if (t->literal_count)
    INGOT_TRY(ingot_buffer_print(
        remarks, error,
        "%s: read %zu names that an alloy would leave in doubt as counts of atoms, such as%s\n",
        t->name, t->literal_count, t->literals.data));
  if (t->foreign)
    INGOT_TRY(ingot_buffer_print(remarks, error, "%s: %zu rows are not within --elements\n",
                                 t->name, t->foreign));
  if (t->gaps + t->faults == 0) return INGOT_OK;
  return ingot_buffer_print(
      remarks, error,
      "%s: %zu rows are used; %zu are left out as incomplete or unsuitable, and %zu as faulty\n",
      t->name, kept, t->gaps, t->faults);
}

static ingot_status lacks_first_field(const reader *r, const ingot_buffer *bytes, bool *lacks,
                                      ingot_error *error) {
  INGOT_SCOPED(free_table) table t = {0};
  INGOT_BUFFER(remarks);
  ingot_source_request request;
  ingot_field field = r->request->fields[0];
  field.optional = true;
  INGOT_TRY(ingot_source_request_read(r->options, &request, error));
  INGOT_TRY(ingot_source_open(&t.source, bytes, &request, &remarks, error));
  INGOT_TRY(ingot_labelled_column_find(&t.source, r->options, &field, t.columns, error));
  *lacks = t.columns->index < 0;
  return INGOT_OK;
}

static ingot_status read_table(reader *r, const char *path, const ingot_buffer *bytes,
                               ingot_error *error) {
  INGOT_SCOPED(free_table) table t = {.first_record = record_count(r)};
  bool lacks = false;
  if (r->request->skips_tables) INGOT_TRY(lacks_first_field(r, bytes, &lacks, error));
  if (lacks) return INGOT_OK;
  INGOT_TRY(open_table(r, path, bytes, &t, error));
  INGOT_TRY(find_columns(r, &t, error));
  t.cased = r->request->compounds && has_small_letters(&t.source);
  for (size_t row = t.source.first_row; row < t.source.sheet.row_count; row++)
    INGOT_TRY(read_row(r, &t, row, error));
  INGOT_TRY(drop_strays(r, &t, error));
  return close_table(r, &t, error);
}

static ingot_status read_allowed(reader *r, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char *list = ingot_options_text(r->options, "elements");
  const char **symbols = NULL;
  size_t count = 0;
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++) r->allowed[z] = !list;
  if (list) INGOT_TRY(ingot_text_split(list, ',', &scratch, &symbols, &count, error));
  for (size_t i = 0; i < count; i++) {
    const int z = ingot_element_find_any_case(symbols[i]);
    INGOT_REQUIRE(z >= 0, INGOT_BAD_INPUT, "--elements: '%s' is not an element", symbols[i]);
    r->allowed[z] = true;
  }
  return INGOT_OK;
}

static ingot_status make_arrays(const reader *r, ingot_error *error) {
  ingot_labelled *labelled = r->labelled;
  const record *records = (const record *)r->records.data;
  const size_t count = record_count(r);
  INGOT_ALLOCATE(&labelled->arena, labelled->compositions, count);
  INGOT_ALLOCATE(&labelled->arena, labelled->names, count);
  INGOT_ALLOCATE(&labelled->arena, labelled->files, count);
  INGOT_ALLOCATE(&labelled->arena, labelled->lines, count);
  for (size_t i = 0; i < count; i++) {
    const ingot_composition *alloy = &records[i].alloy;
    char name[INGOT_NAME_MAX_LENGTH + 1];
    ingot_formula_write(alloy->element_count, alloy->elements, alloy->fractions, name);
    INGOT_TRY(ingot_arena_print(&labelled->arena, &labelled->names[i], error, "%s", name));
    labelled->compositions[i] = *alloy;
    labelled->files[i] = records[i].file;
    labelled->lines[i] = records[i].line;
  }
  for (size_t f = 0; f < r->request->field_count; f++) {
    INGOT_ALLOCATE(&labelled->arena, labelled->numbers[f], count);
    INGOT_ALLOCATE(&labelled->arena, labelled->texts[f], count);
    for (size_t i = 0; i < count; i++) {
      labelled->numbers[f][i] = records[i].numbers[f];
      labelled->texts[f][i] = records[i].texts[f];
    }
  }
  return ingot_labelled_batch(count, labelled->compositions, &labelled->arena, &labelled->alloys,
                              error);
}

ingot_status ingot_labelled_batch(size_t count, const ingot_composition *compositions,
                                  ingot_arena *arena, ingot_batch *batch, ingot_error *error) {
  bool present[INGOT_ELEMENT_COUNT] = {false};
  for (size_t i = 0; i < count; i++)
    for (int e = 0; e < compositions[i].element_count; e++)
      present[compositions[i].elements[e]] = true;
  int *elements;
  int width = 0;
  INGOT_ALLOCATE(arena, elements, INGOT_ELEMENT_COUNT);
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++)
    if (present[z]) elements[width++] = z;
  double *fractions;
  INGOT_ALLOCATE(arena, fractions, count * width);
  for (size_t i = 0; i < count; i++)
    for (int e = 0; e < width; e++)
      fractions[i * width + e] = ingot_composition_fraction(&compositions[i], elements[e]);
  *batch = (ingot_batch){
      .count = count, .element_count = width, .elements = elements, .fractions = fractions};
  return INGOT_OK;
}

ingot_status ingot_labelled_read(MPI_Comm comm, const ingot_options *options,
                                 const ingot_labelled_request *request, ingot_labelled *labelled,
                                 ingot_error *error) {
  INGOT_SCOPED(free_reader)
  reader r = {.options = options, .request = request, .labelled = labelled};
  INGOT_TRY(ingot_agree(comm, read_allowed(&r, error), error));
  for (size_t n = 0; n < ingot_options_count(options, request->option); n++) {
    INGOT_BUFFER(bytes);
    const char *path = ingot_options_nth(options, request->option, n);
    INGOT_TRY(ingot_file_share(comm, path, INGOT_SHEET_MAX_BYTES, &bytes, error));
    INGOT_TRY_AT(ingot_agree(comm, read_table(&r, path, &bytes, error), error), "%s", path);
  }
  return ingot_agree(comm, make_arrays(&r, error), error);
}

void ingot_labelled_free(ingot_labelled *labelled) {
  ingot_buffer_free(&labelled->sources);
  ingot_buffer_free(&labelled->remarks);
  ingot_arena_free(&labelled->arena);
}
