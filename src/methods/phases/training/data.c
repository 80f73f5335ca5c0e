/* Reading phase fractions from result files, and from the tables of other solvers. */
#include "base/amount.h"
#include "base/parallel.h"
#include "base/text.h"

#include "base/path.h"
#include "base/sort.h"
#include "chem/elements.h"
#include "io/result.h"
#include "io/sheet.h"
#include "learn/scores.h"
#include "methods/phases/training/parts.h"
#include "supervised/column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_ROWS = 10000000, BLOCK = 8192, MOST_TABLES = 1000 };
static const char *const option_of[] = {"data", "extra", "test"};
static const char *const usual_classes[] = {"fcc", "bcc", "sigma", "laves", "rest"};
static const char *const usual_shares[] = {"ordered", "liquid", "hcp", "b2", "l12"};

/* Why a row is left out. */
enum { KEPT, NOT_OK, EMPTY, OTHER_TEMPERATURE, FOREIGN, REPEATED, NO_FRACTIONS, VERDICT_COUNT };
static const char *const verdicts[] = {NULL,
                                       "whose status is not ok",
                                       "that lack a number",
                                       "at another temperature",
                                       "with an element that training lacks",
                                       "that repeat an earlier composition",
                                       "whose numbers are no fractions"};

typedef struct {
  const ingot_options *options;
  ingot_phases_data *data;
  ingot_space *spaces[MOST_TABLES];
  const char *paths[MOST_TABLES];
  double temperature; /* that --temperature chooses, or NaN */
  bool reads_ties;
  size_t *seen; /* an open hash table of rows, counted from 1 */
  size_t seen_size;
  ingot_buffer sources;
  ingot_arena arena;
} reader;

/* One table being read. */
typedef struct {
  const ingot_space *space;
  int columns[INGOT_PHASES_MAX_OUTPUTS], temperature; /* -1 for none */
  const ingot_unit *unit;                             /* of that column */
  double whole;                                       /* 1, or 100 for per cent */
  size_t counts[VERDICT_COUNT];
  int phases, compositions; /* columns of text, or -1 */
  size_t rows_read;
  ingot_error first_fault;
  size_t conflicts; /* repeats with other fractions */
} source;

static void free_reader(reader *r) {
  for (size_t t = 0; t < MOST_TABLES; t++) ingot_space_destroy(&r->spaces[t]);
  ingot_buffer_free(&r->sources);
  ingot_arena_free(&r->arena);
}

void ingot_phases_data_free(ingot_phases_data *data) {
  ingot_phases_ties_free(&data->labels.ties);
  ingot_notes_free(&data->notes);
  ingot_buffer_free(&data->remarks);
  ingot_arena_free(&data->arena);
}

int ingot_phases_find_column(const ingot_space *space, const char *name) {
  char prefixed[80];
  snprintf(prefixed, sizeof prefixed, "f_%s", name);
  int column = ingot_space_find_carried(space, name);
  if (column < 0) column = ingot_space_find_carried(space, prefixed);
  return column;
}

bool ingot_phases_row_is_ok(const ingot_space *space, const ingot_table *rows, size_t row) {
  const int status = ingot_space_find_carried(space, "input_status");
  if (*ingot_table_text(rows, INGOT_SPACE_STATUS, row)) return false;
  if (status < 0) return true;
  if (rows->columns[status].type == INGOT_TEXT)
    return strcasecmp(ingot_table_text(rows, (size_t)status, row), "ok") == 0;
  return isnan(ingot_table_numbers(rows, (size_t)status)[row]);
}

static int place_of(const ingot_phases_system *system, int element) {
  for (int e = 0; e < system->element_count; e++)
    if (system->elements[e] == element) return e;
  return -1;
}

bool ingot_phases_row_fractions(const ingot_phases_system *system, const ingot_space *space,
                                const ingot_table *rows, size_t row, double *fractions) {
  memset(fractions, 0, (size_t)system->element_count * sizeof *fractions);
  for (int e = 0; e < space->element_count; e++) {
    const double x = ingot_table_numbers(rows, INGOT_SPACE_FIRST_FRACTION + (size_t)e)[row];
    const int place = place_of(system, space->elements[e]);
    if (place < 0 && x != 0) return false;
    if (place >= 0) fractions[place] = x;
  }
  return true;
}

uint64_t ingot_phases_key(int count, const double *fractions) {
  uint64_t key = 0;
  for (int e = 0; e < count; e++) {
    ingot_random mixer = ingot_random_stream(key, (uint64_t)llround(fractions[e] * 1e6));
    key = ingot_random_bits(&mixer);
  }
  return key | 1;
}

double ingot_phases_cell(const ingot_table *rows, int column, size_t row) {
  double value;
  if (rows->columns[column].type != INGOT_TEXT)
    return ingot_table_numbers(rows, (size_t)column)[row];
  return ingot_sheet_decimal(ingot_table_text(rows, (size_t)column, row), &value) ? value : NAN;
}

/* The first row with the composition and the temperature of `row`, which may be `row` itself. */
static size_t first_like(reader *r, size_t row) {
  const uint64_t *keys = r->data->keys;
  const double *kelvin = r->data->labels.kelvin;
  size_t slot = keys[row] % r->seen_size;
  for (; r->seen[slot]; slot = (slot + 1) % r->seen_size) {
    const size_t other = r->seen[slot] - 1;
    if (keys[other] == keys[row] && !(fabs(kelvin[other] - kelvin[row]) > INGOT_PHASES_SAME_KELVIN))
      return other;
  }
  r->seen[slot] = row + 1;
  return row;
}

static int by_symbol(const void *a, const void *b) {
  return strcmp(ingot_element_symbol(*(const int *)a), ingot_element_symbol(*(const int *)b));
}

static ingot_status open_tables(MPI_Comm comm, reader *r, ingot_error *error) {
  ingot_phases_data *data = r->data;
  ingot_source_request request;
  INGOT_TRY(ingot_source_request_read(r->options, &request, error));
  INGOT_ALLOCATE(&data->arena, data->tables, MOST_TABLES);
  data->table_count = 0;
  for (ingot_phases_role role = 0; role <= INGOT_PHASES_CHECK; role++)
    for (size_t n = 0; n < ingot_options_count(r->options, option_of[role]); n++) {
      const size_t t = data->table_count++;
      INGOT_REQUIRE(t < MOST_TABLES, INGOT_BAD_INPUT, "more than %d tables", MOST_TABLES);
      const char *path = r->paths[t] = ingot_options_nth(r->options, option_of[role], n);
      data->tables[t] = (ingot_phases_table){.name = ingot_path_name(path), .role = role};
      INGOT_TRY(ingot_space_from_table(comm, path, &request, &r->spaces[t], error));
    }
  INGOT_REQUIRE(r->spaces[0], INGOT_BAD_INPUT, "name the labels with --data FILE");
  return INGOT_OK;
}

static ingot_status choose_elements(const reader *r, ingot_error *error) {
  ingot_phases_system *system = &r->data->labels.system;
  for (size_t t = 0; t < r->data->table_count && r->data->tables[t].role != INGOT_PHASES_CHECK; t++)
    for (int e = 0; e < r->spaces[t]->element_count; e++) {
      if (place_of(system, r->spaces[t]->elements[e]) >= 0) continue;
      INGOT_REQUIRE(system->element_count < INGOT_PHASES_MAX_ELEMENTS, INGOT_BAD_INPUT,
                    "a model has at most %d elements", INGOT_PHASES_MAX_ELEMENTS);
      system->elements[system->element_count++] = r->spaces[t]->elements[e];
    }
  qsort(system->elements, (size_t)system->element_count, sizeof *system->elements, by_symbol);
  return INGOT_OK;
}

static bool has_output(const ingot_phases_system *system, const char *name) {
  for (int k = 0; k < system->output_count; k++)
    if (strcasecmp(system->outputs[k], name) == 0) return true;
  return false;
}

static ingot_status choose_outputs(const reader *r, ingot_error *error) {
  ingot_phases_system *system = &r->data->labels.system;
  const char *named = ingot_options_text(r->options, "classes");
  const char **names = NULL;
  const size_t most = INGOT_PHASES_MAX_OUTPUTS - INGOT_COUNT(usual_shares);
  size_t count = 0;
  if (named) INGOT_TRY(ingot_text_split(named, ',', &r->data->arena, &names, &count, error));
  INGOT_REQUIRE(count <= most, INGOT_BAD_INPUT, "--classes takes at most %zu", most);
  for (size_t k = 0; k < count; k++) system->outputs[system->output_count++] = names[k];
  for (size_t k = 0; !named && k < INGOT_COUNT(usual_classes); k++)
    if (ingot_phases_find_column(r->spaces[0], usual_classes[k]) >= 0)
      system->outputs[system->output_count++] = usual_classes[k];
  system->class_count = system->output_count;
  INGOT_REQUIRE(system->class_count >= 2, INGOT_BAD_INPUT,
                "%s: name at least two columns of phase fractions, with --classes A,B",
                r->paths[0]);
  for (size_t k = 0; k < INGOT_COUNT(usual_shares); k++) {
    bool wanted = !has_output(system, usual_shares[k]);
    for (size_t t = 0; t < r->data->table_count; t++)
      wanted = wanted && ingot_phases_find_column(r->spaces[t], usual_shares[k]) >= 0;
    if (wanted) system->outputs[system->output_count++] = usual_shares[k];
  }
  return ingot_phases_check_outputs(system, error);
}

/* Whether a header is such as T, temperature_k or Temp (°C), and not T_solidus. */
static bool is_temperature(const char *header, const ingot_unit **unit) {
  static const char *const names[] = {"t", "temp", "temperature"};
  for (size_t i = 0; i < INGOT_COUNT(names); i++) {
    if (!ingot_header_is(header, names[i], "K")) continue;
    *unit = ingot_unit_of_heading("K", header);
    return true;
  }
  return false;
}

static void find_temperature(source *s) {
  const ingot_table *layout = &s->space->layout;
  s->temperature = ingot_space_find_carried(s->space, "temperature_k");
  for (size_t i = 0; s->temperature < 0 && i < layout->column_count; i++)
    if (is_temperature(layout->columns[i].name, &s->unit)) s->temperature = (int)i;
}

static ingot_status find_columns(const ingot_phases_system *system, source *s, ingot_error *error) {
  const ingot_table *layout = &s->space->layout;
  for (int k = 0; k < system->output_count; k++) {
    size_t column;
    s->columns[k] = ingot_phases_find_column(s->space, system->outputs[k]);
    if (s->columns[k] < 0)
      INGOT_TRY(ingot_table_require(layout, system->outputs[k], &column, error));
    INGOT_REQUIRE(s->columns[k] >= 0, INGOT_BAD_INPUT, "the column %s is not a phase fraction",
                  system->outputs[k]);
  }
  find_temperature(s);
  s->phases = ingot_space_find_carried(s->space, "phases");
  s->compositions = ingot_space_find_carried(s->space, "compositions");
  return INGOT_OK;
}

/* Rounded fractions are rescaled to total 1. The first row tells fractions from per cent. */
static ingot_status normalise(const ingot_phases_system *system, source *s, double *y,
                              ingot_error *error) {
  const double slack = .025;
  double total = 0;
  for (int k = 0; k < system->class_count; k++) total += y[k];
  if (!s->whole) s->whole = total > 50 ? 100 : 1;
  INGOT_REQUIRE(fabs(total / s->whole - 1) <= slack, INGOT_BAD_INPUT,
                "the classes total %g, not %g; --classes must name columns that cover every phase",
                total, s->whole);
  for (int k = 0; k < system->output_count; k++) {
    INGOT_REQUIRE(y[k] >= -1e-6 * total && y[k] <= (1 + slack) * total, INGOT_BAD_INPUT,
                  "%s is %g, which is no fraction", system->outputs[k], y[k]);
    y[k] = fmin(fmax(y[k] / total, 0), 1);
  }
  return INGOT_OK;
}

/* Solvers leave the cell of an absent phase empty. The other classes then make up the whole. */
static bool read_labels(const ingot_phases_system *system, const source *s, const ingot_table *rows,
                        size_t row, double *y) {
  const double rounding = .005;
  double total = 0;
  bool lacks_class = false;
  bool lacks_share = false;
  for (int k = 0; k < system->output_count; k++) {
    y[k] = ingot_phases_cell(rows, s->columns[k], row);
    if (isnan(y[k])) {
      y[k] = 0;
      *(k < system->class_count ? &lacks_class : &lacks_share) = true;
    }
    if (k < system->class_count) total += y[k];
  }
  const double whole = s->whole ? s->whole : total > 50 ? 100 : 1;
  return lacks_class ? fabs(total / whole - 1) <= rounding : !lacks_share;
}

/* Reads a row into the first free place of the labels, and gives the verdict. */
static int read_row(const reader *r, const source *s, const ingot_table *rows, size_t row) {
  const ingot_phases_labels *labels = &r->data->labels;
  const size_t next = labels->fractions.rows;
  if (!ingot_phases_row_is_ok(s->space, rows, row)) return NOT_OK;
  labels->kelvin[next] = r->temperature;
  if (s->temperature >= 0) {
    const double kelvin = ingot_unit_to_base(s->unit, ingot_phases_cell(rows, s->temperature, row));
    if (!(kelvin > 0)) return EMPTY;
    if (fabs(kelvin - r->temperature) > INGOT_PHASES_SAME_KELVIN) return OTHER_TEMPERATURE;
    if (isnan(r->temperature)) labels->kelvin[next] = kelvin;
  }
  if (!read_labels(&labels->system, s, rows, row, ingot_matrix_row(labels->targets, next)))
    return EMPTY;
  double *fractions = ingot_matrix_row(labels->fractions, next);
  return ingot_phases_row_fractions(&labels->system, s->space, rows, row, fractions) ? KEPT
                                                                                     : FOREIGN;
}

static int judge_row(reader *r, source *s, const ingot_table *rows, size_t row) {
  ingot_phases_labels *labels = &r->data->labels;
  const ingot_phases_system *system = &labels->system;
  const size_t next = labels->fractions.rows;
  double *y = ingot_matrix_row(labels->targets, next);
  const int verdict = read_row(r, s, rows, row);
  if (verdict != KEPT) return verdict;
  ingot_error why;
  if (normalise(system, s, y, &why) != INGOT_OK) {

    if (!s->counts[NO_FRACTIONS])
      ingot_error_set(&s->first_fault, "row %zu, %.80s: %.800s", s->rows_read + 1,
                      ingot_table_text(rows, INGOT_SPACE_ALLOY, row), why.message);
    return NO_FRACTIONS;
  }
  r->data->keys[next] =
      ingot_phases_key(system->element_count, ingot_matrix_row(labels->fractions, next));
  const size_t first = first_like(r, next);
  double difference = 0;
  for (int k = 0; k < system->class_count; k++)
    difference += fabs(y[k] - ingot_matrix_row(labels->targets, first)[k]);
  s->conflicts += difference > .1;
  if (first != next) return REPEATED;
  labels->fractions.rows++;
  labels->targets.rows++;
  return KEPT;
}

static ingot_status account(reader *r, size_t t, const source *s, ingot_error *error) {
  const ingot_phases_table *table = &r->data->tables[t];
  const char *checksum = ingot_notes_get(&s->space->notes, "table_checksum");
  ingot_buffer *remarks = &r->data->remarks;
  INGOT_TRY(ingot_buffer_print(remarks, error, "%s%s: took %zu rows",
                               ingot_buffer_text(&s->space->remarks), table->name, table->count));
  for (int verdict = NOT_OK; verdict < VERDICT_COUNT; verdict++)
    if (s->counts[verdict])
      INGOT_TRY(ingot_buffer_print(remarks, error, "; left out %zu %s", s->counts[verdict],
                                   verdicts[verdict]));
  INGOT_TRY(ingot_buffer_print(remarks, error, "\n"));
  /* Many such rows mean that a class is missing, and leaving them out would hide that phase. */
  INGOT_REQUIRE(100 * s->counts[NO_FRACTIONS] <= table->count, INGOT_BAD_INPUT, "%s",
                s->first_fault.message);
  if (s->counts[NO_FRACTIONS])
    INGOT_TRY(ingot_buffer_print(remarks, error, "%s: %s\n", table->name, s->first_fault.message));
  INGOT_REQUIRE(s->conflicts <= 2 + table->count / 10, INGOT_BAD_INPUT,
                "%zu rows repeat a composition with other fractions; a model is for one source, "
                "and needs a column of temperatures if there are several",
                s->conflicts);
  INGOT_REQUIRE(table->count, INGOT_BAD_INPUT,
                "no row can be used: %zu are not ok, %zu lack a number, %zu are at another "
                "temperature, %zu have other elements and %zu repeat an earlier table",
                s->counts[NOT_OK], s->counts[EMPTY], s->counts[OTHER_TEMPERATURE],
                s->counts[FOREIGN], s->counts[REPEATED]);
  return ingot_buffer_print(&r->sources, error, "%s--%s %s (%zu rows, sha256 %s)", t ? "; " : "",
                            option_of[table->role], table->name, table->count,
                            checksum ? checksum : "unknown");
}

static const char *text_of(const ingot_table *rows, int column, size_t row) {
  const bool is_text = column >= 0 && rows->columns[column].type == INGOT_TEXT;
  return is_text ? ingot_table_text(rows, (size_t)column, row) : "";
}

static ingot_status read_table(reader *r, size_t t, ingot_error *error) {
  ingot_phases_table *table = &r->data->tables[t];
  source s = {.space = r->spaces[t]};
  INGOT_TABLE(rows);
  INGOT_TRY(find_columns(&r->data->labels.system, &s, error));
  table->first = r->data->labels.fractions.rows;
  for (uint64_t first = 0; first < s.space->size; first += BLOCK) {
    const size_t count = s.space->size - first < BLOCK ? s.space->size - first : BLOCK;
    INGOT_TRY(ingot_space_read(s.space, first, count, &rows, error));
    for (size_t row = 0; row < count; row++, s.rows_read++) {
      const int verdict = judge_row(r, &s, &rows, row);
      s.counts[verdict]++;
      if (verdict == KEPT && r->reads_ties)
        INGOT_TRY(ingot_phases_ties_add(&r->data->labels.ties, &r->data->labels.system,
                                        text_of(&rows, s.phases, row),
                                        text_of(&rows, s.compositions, row), error));
    }
  }
  table->count = s.counts[KEPT];
  return account(r, t, &s, error);
}

/* A result file says which database it came from. Labels from two are refused. */
static ingot_status note_database(const reader *r, size_t t, ingot_error *error) {
  static const char *const copied[] = {"database",         "database_sha256", "database_credit",
                                       "database_licence", "selected_phases", "phase_classes"};
  INGOT_SCOPED(ingot_result_close) ingot_result *result = NULL;
  ingot_error ignored;
  if (r->data->tables[t].role == INGOT_PHASES_CHECK ||
      ingot_result_open(r->paths[t], &result, &ignored) != INGOT_OK)
    return INGOT_OK;
  const char *earlier = ingot_notes_get(&r->data->notes, "database_sha256");
  const char *checksum = ingot_result_note(result, "database_sha256");
  INGOT_REQUIRE(!earlier || !checksum || strcmp(earlier, checksum) == 0, INGOT_BAD_INPUT,
                "its labels come from another database than those before it");
  for (size_t i = 0; i < INGOT_COUNT(copied); i++)
    if (ingot_result_note(result, copied[i]))
      INGOT_TRY(ingot_notes_set(&r->data->notes, copied[i], error, "%s",
                                ingot_result_note(result, copied[i])));
  return INGOT_OK;
}

/* A model is for one temperature, or for a range that the labels fill. */
static ingot_status find_range(ingot_phases_data *data, ingot_error *error) {
  enum { LEAST_STEPS = 4 };
  INGOT_SCRATCH(scratch);
  ingot_phases_system *system = &data->labels.system;
  const double *kelvin = data->labels.kelvin;
  size_t rows = 0; /* those of --test come last */
  for (size_t t = 0; t < data->table_count; t++)
    if (data->tables[t].role != INGOT_PHASES_CHECK) rows += data->tables[t].count;
  double *sorted;
  size_t count = 0;
  INGOT_ALLOCATE(&scratch, sorted, rows);
  for (size_t row = 0; row < rows; row++)
    if (!isnan(kelvin[row])) sorted[count++] = kelvin[row];
  if (count == 0) return INGOT_OK;
  ingot_sort(count, sorted);
  const double span = sorted[count - 1] - sorted[0];
  system->coldest = sorted[0];
  system->hottest = span > INGOT_PHASES_SAME_KELVIN ? sorted[count - 1] : sorted[0];
  const bool ranges = ingot_phases_reads_temperature(system);
  for (size_t i = 1; ranges && i < count; i++)
    INGOT_REQUIRE(sorted[i] - sorted[i - 1] <= span / LEAST_STEPS + INGOT_PHASES_SAME_KELVIN,
                  INGOT_BAD_INPUT,
                  "the labels have too few temperatures for a model of their range: choose %g or "
                  "%g K with --temperature, or add labels between these",
                  sorted[i - 1], sorted[i]);
  for (size_t row = 0; row < data->labels.fractions.rows; row++) {
    INGOT_REQUIRE(!ranges || !isnan(kelvin[row]), INGOT_BAD_INPUT,
                  "the labels have several temperatures, so every table needs a column of them");
    INGOT_REQUIRE(ranges || !(fabs(kelvin[row] - system->coldest) > INGOT_PHASES_SAME_KELVIN),
                  INGOT_BAD_INPUT, "--test has labels at %g K; choose %g K with --temperature",
                  kelvin[row], system->coldest);
  }
  if (ranges)
    return ingot_notes_set(&data->notes, "temperature_k", error, "%.9g to %.9g", system->coldest,
                           system->hottest);
  return ingot_notes_set(&data->notes, "temperature_k", error, "%.9g", system->coldest);
}

static ingot_status read_tables(reader *r, ingot_error *error) {
  ingot_phases_data *data = r->data;
  ingot_phases_labels *labels = &data->labels;
  uint64_t rows = 0;
  for (size_t t = 0; t < data->table_count; t++) rows += r->spaces[t]->size;
  INGOT_REQUIRE(rows <= MOST_ROWS, INGOT_BAD_INPUT, "the tables have more than %d rows", MOST_ROWS);
  const char *chosen = ingot_options_text(r->options, "temperature");
  const ingot_unit *unit = NULL;
  INGOT_REQUIRE(!chosen || ingot_amount_read(chosen, "K", &r->temperature, &unit), INGOT_BAD_INPUT,
                "--temperature: '%.40s' is not one temperature, such as 1073 or 800C", chosen);
  r->temperature = ingot_unit_to_base(unit, r->temperature);
  INGOT_REQUIRE(!(r->temperature < 1), INGOT_BAD_INPUT, "--temperature must be at least 1 K");
  INGOT_TRY(choose_elements(r, error));
  INGOT_TRY(choose_outputs(r, error));
  labels->fractions.columns = (size_t)labels->system.element_count;
  labels->targets.columns = (size_t)labels->system.output_count;
  INGOT_ALLOCATE(&data->arena, labels->fractions.values, rows * labels->fractions.columns);
  INGOT_ALLOCATE(&data->arena, labels->targets.values, rows * labels->targets.columns);
  INGOT_ALLOCATE(&data->arena, data->keys, rows);
  INGOT_ALLOCATE(&data->arena, labels->kelvin, rows);
  INGOT_ALLOCATE(&r->arena, r->seen, r->seen_size = 2 * rows + 1);
  for (size_t t = 0; t < data->table_count; t++) {
    INGOT_TRY_AT(read_table(r, t, error), "%s", r->paths[t]);
    INGOT_TRY_AT(note_database(r, t, error), "%s", r->paths[t]);
  }
  INGOT_TRY(find_range(data, error));
  INGOT_TRY(ingot_phases_ties_finish(&labels->ties, labels->fractions, labels->targets, error));
  if (labels->ties.usable_count)
    INGOT_TRY(ingot_buffer_print(
        &data->remarks, error,
        "%zu rows give the compositions of their phases, and so label their whole tie-lines\n",
        labels->ties.usable_count));
  return ingot_notes_set(&data->notes, "data", error, "%s", r->sources.data);
}

ingot_status ingot_phases_data_read(MPI_Comm comm, const ingot_options *options, bool reads_ties,
                                    ingot_phases_data *data, ingot_error *error) {
  INGOT_SCOPED(free_reader)
  reader r = {.options = options, .data = data, .temperature = NAN, .reads_ties = reads_ties};
  INGOT_TRY(open_tables(comm, &r, error));
  return ingot_agree(comm, read_tables(&r, error), error);
}
