/* The report's first screen. */
#include "present/report/finalists.h"

#include "base/column.h"
#include "chem/elements.h"
#include "space/kinds.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static void write_composition(ingot_page *page, const ingot_table *rows) {
  int elements[INGOT_ELEMENT_COUNT] = {0};
  double fractions[2][INGOT_ELEMENT_COUNT] = {{0}};
  int count = 0;
  for (size_t i = 0; i < rows->column_count && count < INGOT_ELEMENT_COUNT; i++) {
    const int element = ingot_fraction_column_element(rows->columns[i].name);
    if (element < 0 || rows->columns[i].type == INGOT_TEXT || !(*ingot_table_numbers(rows, i) > 0))
      continue;
    elements[count] = element;
    fractions[0][count++] = *ingot_table_numbers(rows, i);
  }
  ingot_mass_fractions(count, elements, fractions[0], fractions[1]);
  ingot_page_markup(page, "<div class=composition><span><b></b><i>at.%%</i><i>wt.%%</i></span>");
  for (int e = 0; e < count; e++) {
    ingot_page_markup(page, "<span><b>%s</b>", ingot_element_symbol(elements[e]));
    for (int unit = 0; unit < 2; unit++) {
      const double percent = 100 * fractions[unit][e];
      ingot_page_markup(page, percent < 0.5 ? "<i>%.2g</i>" : "<i>%.1f</i>", percent);
    }
    ingot_page_markup(page, "</span>");
  }
  ingot_page_markup(page, "</div>");
}

/* The last stage's column for a name that an earlier one used, or NULL. */
static const ingot_column *column_named(const ingot_table *rows, const char *name, size_t length) {
  for (size_t i = 0; i < rows->column_count; i++)
    if (strlen(rows->columns[i].name) == length &&
        strncasecmp(rows->columns[i].name, name, length) == 0)
      return &rows->columns[i];
  return NULL;
}

static void write_extreme(ingot_page *page, const ingot_table *rows, bool lowest, const char *name,
                          size_t length) {
  const ingot_column *column = column_named(rows, name, length);
  ingot_page_markup(page, "%s ", lowest ? "lowest" : "highest");
  if (!column) {
    ingot_page_part(page, name, length);
    return;
  }
  const bool is_end = column->role == INGOT_ROLE_LOW || column->role == INGOT_ROLE_HIGH;
  const int owner =
      is_end && column->of
          ? ingot_columns_find_sibling(rows->columns, rows->column_count, column, column->of)
          : -1;
  ingot_page_label_in_sentence(page, owner < 0 ? column : &rows->columns[owner]);
  if (owner >= 0)
    ingot_page_markup(page, " at its interval's %s end",
                      column->role == INGOT_ROLE_LOW ? "low" : "high");
  if (column->type == INGOT_TEXT) return;
  ingot_page_markup(page, " (");
  ingot_page_amount(page, *ingot_table_numbers(rows, (size_t)(column - rows->columns)), column);
  ingot_page_markup(page, ")");
}

static void write_rank(ingot_page *page, const ingot_report_finalists *finalists, size_t n) {
  static const char *const ordinals[INGOT_REPORT_MOST_FINALISTS] = {"", "second ", "third ",
                                                                    "fourth ", "fifth "};
  const ingot_report_stage *ranking =
      ingot_report_ranking_stage(ingot_report_last(finalists->stages));
  const ingot_table *rows = &finalists->all[n].rows;
  const char *order = ranking ? ingot_report_note(ranking, "sort") : "";
  const char *objectives = ranking ? ingot_report_note(ranking, "objectives") : "";
  if (finalists->ranked_by) order = finalists->ranked_by->name;
  ingot_page_markup(page, "<p class=why>");
  if (*order) {
    const size_t length = strcspn(order, ":");
    ingot_page_markup(page, "The %s", ordinals[n]);
    write_extreme(page, rows, strcasecmp(order + length, ":asc") == 0, order, length);
    if (ranking && *ingot_report_note(ranking, "distinct") && n > 0)
      ingot_page_markup(page, " among distinct alloys");
  } else if (ranking && *ingot_report_note(ranking, "propose")) {
    ingot_page_markup(page, "The %sproposal for the next melts", n ? ordinals[n] : "first ");
  } else if (finalists->spread && n > 0) {
    ingot_page_markup(page, "On the Pareto front, %s",
                      n + 1 == finalists->count ? "at its other end" : "between its ends");
  } else if (strchr(objectives, ',')) {
    ingot_page_markup(page, "On the Pareto front, with the %s", ordinals[n]);
    write_extreme(page, rows, *objectives == '-', objectives + 1, strcspn(objectives + 1, ","));
  } else if (*objectives) {
    ingot_page_markup(page, "The find with the %s", ordinals[n]);
    write_extreme(page, rows, *objectives == '-', objectives + 1, strlen(objectives + 1));
  } else {
    ingot_page_markup(page, ranking ? "In the order of its stage" : "Not ranked");
  }
  ingot_page_markup(page, ".</p>");
}

/* A long name only repeats the composition, and shows on pointing at the number. */
static void write_name(ingot_page *page, size_t n, const char *name) {
  enum { LONGEST_SHOWN = 32 };
  ingot_page_markup(page, "<h2 class=number title=\"");
  ingot_page_text(page, name);
  ingot_page_markup(page, "\">%zu</h2><div>", n + 1);
  if (strlen(name) <= LONGEST_SHOWN) ingot_page_element(page, "h3", name);
}

static void write_footnote(ingot_page *page, const ingot_report_finalists *finalists) {
  const ingot_table *rows = &finalists->all[0].rows;
  ingot_page_markup(page, "<p class=caveat>");
  if (finalists->has_more)
    ingot_page_markup(page, "These %s the <a href=#shortlist>shortlist</a> of %" PRIu64 " rows. ",
                      finalists->spread ? "span" : "lead",
                      ingot_report_good_rows(ingot_report_last(finalists->stages)));
  if (ingot_columns_find_role(rows->columns, rows->column_count, INGOT_ROLE_LOW) >= 0)
    ingot_page_markup(page,
                      "A range in brackets is a 90%% interval: for alloys like those that the "
                      "model learned from, nine measurements in ten fall inside it. ");
  ingot_page_markup(
      page, "All of this is predicted, not measured; see the <a href=#limits>limits</a>.</p>\n");
}

void ingot_report_write_answer(ingot_page *page, const ingot_report_finalists *finalists) {
  ingot_page_markup(page, "<section id=answer>\n");
  if (!finalists->count) ingot_page_markup(page, "<p class=warning>No alloy is left.</p>\n");
  for (size_t n = 0; n < finalists->count; n++) {
    const ingot_report_finalist *finalist = &finalists->all[n];
    ingot_page_markup(page, "<article class=finalist>");
    write_name(page, n, finalists->names[n]);
    write_composition(page, &finalist->rows);
    write_rank(page, finalists, n);
    ingot_page_markup(page, "</div>\n<div>");
    ingot_report_write_properties(page, finalists->stages, finalist);
    ingot_page_markup(page, "</div>\n<div>");
    ingot_report_write_phases(page, finalists->stages, finalist);
    ingot_report_write_verdicts(page, finalists->stages, finalist);
    ingot_page_markup(page, "</div></article>\n");
  }
  if (finalists->count) write_footnote(page, finalists);
  ingot_page_markup(page, "</section>\n");
}
