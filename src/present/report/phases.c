/* A finalist's phases in words. */
#include "present/report/finalists.h"

#include "base/column.h"
#include "present/report/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PHASES = 32 };

/* Less of a phase goes unsaid, and a share this near a simple fraction is called that. */
static const double least_share = 0.005;
static const double near_fraction = 0.025;

typedef struct {
  const char *name;
  double share;
} phase;

typedef struct {
  size_t count;
  phase phases[MOST_PHASES];      /* the largest first */
  const ingot_column *unassigned; /* a sum, such as what is ordered, that names no phase */
  double unassigned_share;
  size_t set_count; /* of separate phases, where the method lists them; several may share a name */
} mixture;

static bool is_part_of(const ingot_column *part, const ingot_column *whole) {
  const char *name = ingot_column_plain_name(whole);
  for (const char *item = part->of; item && *item; item += *item == ',') {
    const size_t length = strcspn(item, ",");
    if (length == strlen(name) && strncmp(item, name, length) == 0) return true;
    item += length;
  }
  return false;
}

static bool belongs(const ingot_table *rows, size_t leading, size_t column) {
  const ingot_column *own = &rows->columns[column];
  return own->role == INGOT_ROLE_PHASE_SHARE &&
         ingot_columns_find_sibling(rows->columns, rows->column_count, &rows->columns[leading],
                                    ingot_column_plain_name(own)) == (int)column;
}

static size_t count_sets(const ingot_table *rows, size_t leading, size_t row) {
  const int list = ingot_report_relative(rows, leading, INGOT_ROLE_PHASES);
  const char *text = list < 0 ? "" : ingot_table_text(rows, (size_t)list, row);
  size_t count = 0;
  while ((text = strchr(text, '='))) count += strtod(++text, NULL) >= least_share;
  return count;
}

static mixture mixture_of(const ingot_table *rows, size_t leading, size_t row) {
  mixture self = {.set_count = count_sets(rows, leading, row)};
  for (size_t i = 0; i < rows->column_count && self.count < MOST_PHASES; i++) {
    if (!belongs(rows, leading, i)) continue;
    const ingot_column *column = &rows->columns[i];
    double share = ingot_table_numbers(rows, i)[row];
    for (size_t k = 0; k < rows->column_count; k++)
      if (rows->columns[k].phase && is_part_of(&rows->columns[k], column) &&
          belongs(rows, leading, k))
        share -= ingot_table_numbers(rows, k)[row];
    if (!(share >= least_share)) continue;
    if (!column->phase && column->of) {
      self.unassigned = column;
      self.unassigned_share = share;
      continue;
    }
    size_t place = self.count++;
    for (; place > 0 && self.phases[place - 1].share < share; place--)
      self.phases[place] = self.phases[place - 1];
    self.phases[place] = (phase){
        .name = column->phase ? column->phase : ingot_column_plain_name(column), .share = share};
  }
  return self;
}

static void write_share(ingot_page *page, double share) {
  static const struct {
    double share;
    const char *words;
  } fractions[] = {{1. / 4, "one quarter"},
                   {1. / 3, "one third"},
                   {1. / 2, "half"},
                   {2. / 3, "two thirds"},
                   {3. / 4, "three quarters"}};
  for (size_t i = 0; i < INGOT_COUNT(fractions); i++)
    if (fabs(share - fractions[i].share) <= near_fraction) {
      ingot_page_markup(page, "%s", fractions[i].words);
      return;
    }
  ingot_page_markup(page, share > 1 - least_share ? "all" : "%.0f%%", 100 * share);
}

static void write_mixture(ingot_page *page, const mixture *self) {
  ingot_page_markup(page, "<b>");
  for (size_t n = 0; n < self->count; n++) {
    ingot_page_markup(page, "%s", n ? ", " : "");
    write_share(page, self->phases[n].share);
    ingot_page_markup(page, " ");
    ingot_page_text(page, self->phases[n].name);
  }
  if (self->unassigned) {
    ingot_page_markup(page, ", with ");
    write_share(page, self->unassigned_share);
    ingot_page_markup(page, " ");
    ingot_page_text(page, ingot_column_plain_name(self->unassigned));
  }
  if (self->set_count > self->count)
    ingot_page_markup(page, ", as %zu separate phases", self->set_count);
  ingot_page_markup(page, "</b>");
}

static bool are_alike(const mixture *one, const mixture *other) {
  if (one->count != other->count || one->set_count != other->set_count) return false;
  for (size_t n = 0; n < one->count; n++)
    if (strcmp(one->phases[n].name, other->phases[n].name) != 0 ||
        fabs(one->phases[n].share - other->phases[n].share) > near_fraction)
      return false;
  return true;
}

static void write_condition(ingot_page *page, const char *word, const ingot_table *rows,
                            ingot_report_condition at, size_t row) {
  if (at.column < 0) return;
  ingot_page_markup(page, " %s ", word);
  ingot_page_condition(page, ingot_report_condition_value(at, rows, row),
                       &rows->columns[at.column]);
}

/* For a method without shares of classes, its own list of phases, under their own names. */
static void write_list(ingot_page *page, const ingot_table *rows) {
  const int list = ingot_columns_find_role(rows->columns, rows->column_count, INGOT_ROLE_PHASES);
  if (list < 0) return;
  ingot_page_markup(page, "<p class=phases>");
  ingot_page_text(page, ingot_column_title(&rows->columns[list]));
  ingot_page_markup(page, ": <b>");
  size_t listed = 0;
  const char *item = ingot_table_text(rows, (size_t)list, 0);
  for (const char *sign; (sign = strchr(item, '='));) {
    char *end;
    const double share = strtod(sign + 1, &end);
    if (share >= least_share) {
      ingot_page_markup(page, "%s", listed++ ? ", " : "");
      write_share(page, share);
      ingot_page_markup(page, " ");
      ingot_page_part(page, item, (size_t)(sign - item));
    }
    item = end + (*end == ';');
  }
  ingot_page_markup(page, "</b>.</p>");
}

/* Of a series it tells the two ends, and one row between that is like neither. */
void ingot_report_write_phases(ingot_page *page, const ingot_report_stages *stages,
                               const ingot_report_finalist *finalist) {
  const ingot_table *rows = &finalist->formed;
  const int leading = ingot_report_leading_share(rows);
  if (leading < 0) {
    write_list(page, rows);
    return;
  }
  const ingot_report_condition at = ingot_report_condition_of(stages, rows, (size_t)leading);
  const size_t last = rows->row_count - 1;
  const mixture ends[] = {mixture_of(rows, (size_t)leading, 0),
                          mixture_of(rows, (size_t)leading, last)};
  if (!ends[0].count) return;
  size_t between = 0;
  for (size_t n = 0; n + 1 < last && !between; n += last / 50 + 1) {
    const size_t row = 1 + (last / 2 + n) % (last - 1); /* from the middle on */
    const mixture own = mixture_of(rows, (size_t)leading, row);
    if (!are_alike(&own, &ends[0]) && !are_alike(&own, &ends[1])) between = row;
  }
  const bool spans =
      ingot_report_condition_value(at, rows, last) > ingot_report_condition_value(at, rows, 0);
  ingot_page_markup(page, "<p class=phases>Phases: ");
  write_mixture(page, &ends[0]);
  if (spans && !between && are_alike(&ends[0], &ends[1])) {
    write_condition(page, "from", rows, at, 0);
    write_condition(page, "to", rows, at, last);
  } else {
    write_condition(page, "at", rows, at, 0);
    const size_t later[] = {between, last};
    for (size_t n = !between; spans && n < INGOT_COUNT(later); n++) {
      const mixture own = mixture_of(rows, (size_t)leading, later[n]);
      ingot_page_markup(page, "; ");
      write_mixture(page, &own);
      write_condition(page, "at", rows, at, later[n]);
    }
  }
  ingot_page_markup(page, ".</p>");
}
