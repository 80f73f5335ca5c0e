/* Which checks of a finalist agree, and how far to trust it. */
#include "present/report/finalists.h"

#include "base/column.h"
#include "base/text.h"
#include "present/report/comparison.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NOTE = 110 };

/* Diffraction seldom shows a smaller share of a phase. */
static const double least_seen = 0.02;

static void write_maker(ingot_page *page, const ingot_column *column, const char *otherwise) {
  ingot_page_element(page, "code", column->method ? column->method : otherwise);
}

static void write_comparison(ingot_page *page, const ingot_report_stages *stages,
                             const ingot_table *rows) {
  const ingot_report_comparison pairs = ingot_report_comparison_of(stages, rows);
  if (!pairs.count) {
    const int leading = ingot_report_leading_share(rows);
    if (leading >= 0 && rows->columns[leading].surrogate_of)
      ingot_page_markup(page,
                        "<li class=open>The phases are a surrogate's, and no engine checked them.");
    return;
  }
  double largest = NAN;
  size_t worst_row = 0;
  size_t worst_pair = 0;
  for (size_t row = 0; row < rows->row_count; row++) {
    size_t pair;
    const double difference = ingot_report_difference(&pairs, rows, row, &pair);
    if (isnan(difference) || difference <= largest) continue;
    largest = difference;
    worst_row = row;
    worst_pair = pair;
  }
  const ingot_column *check = &rows->columns[pairs.checks[worst_pair]];
  const bool disagrees = largest > INGOT_REPORT_TOLERANCE;
  ingot_page_markup(page, "<li class=%s>", isnan(largest) ? "open" : disagrees ? "bad" : "good");
  write_maker(page, check, "The engine");
  if (isnan(largest)) {
    ingot_page_markup(page, " and the surrogate are not compared: their temperatures differ.");
  } else if (!disagrees) {
    ingot_page_markup(page, " agrees with the surrogate within %.2f.",
                      fmax(0.01, ceil(100 * largest) / 100));
  } else {
    ingot_page_markup(page, " disagrees with the surrogate: ");
    ingot_page_label_in_sentence(page, check);
    ingot_page_markup(page, " %.2f against %.2f.",
                      ingot_table_numbers(rows, pairs.checks[worst_pair])[worst_row],
                      ingot_table_numbers(rows, pairs.estimates[worst_pair])[worst_row]);
  }
}

/* A variant, such as a lattice, agrees with the phases if the share of its name is the larger part.
 */
static void write_variant(ingot_page *page, const ingot_report_finalist *finalist) {
  const ingot_table *rows = &finalist->formed;
  const int variant =
      ingot_columns_find_role(rows->columns, rows->column_count, INGOT_ROLE_VARIANT);
  if (variant < 0 || rows->columns[variant].type != INGOT_TEXT || finalist->variant_count < 2)
    return;
  const char *name = ingot_table_text(rows, (size_t)variant, 0);
  const int leading = ingot_report_leading_share(rows);
  const int share = leading < 0 ? -1
                                : ingot_columns_find_sibling(rows->columns, rows->column_count,
                                                             &rows->columns[leading], name);
  const bool is_known = share >= 0 && rows->columns[share].role == INGOT_ROLE_PHASE_SHARE;
  const bool agrees = is_known && *ingot_table_numbers(rows, (size_t)share) > 0.5;
  ingot_page_markup(page, "<li class=%s>", !is_known ? "open" : agrees ? "good" : "bad");
  write_maker(page, &rows->columns[variant], "The calculation");
  ingot_page_markup(page, " finds ");
  ingot_page_text(page, name);
  ingot_page_markup(page, " the lowest in energy%s.",
                    !is_known ? ""
                    : agrees  ? ", as the phases have it"
                              : ", unlike the phases");
}

/* 1 if a sample probably shows a phase that is absent at all temperatures of the equilibria, -1 if
 * it probably lacks one that is present at all of them, and otherwise 0. */
static int compare_with_sample(const ingot_table *rows, size_t probability, size_t share) {
  const bool is_expected = *ingot_table_numbers(rows, probability) > 0.5;
  for (size_t row = 0; row < rows->row_count; row++) {
    const double amount = ingot_table_numbers(rows, share)[row];
    if (is_expected ? amount >= least_seen : !(amount > INGOT_REPORT_TOLERANCE)) return 0;
  }
  return is_expected ? 1 : -1;
}

/* What a real sample is expected to show, against the equilibria. */
static void write_sample(ingot_page *page, const ingot_table *rows) {
  const int leading = ingot_report_leading_share(rows);
  const ingot_column *compared = NULL;
  size_t differences = 0;
  for (size_t i = 0; leading >= 0 && i < rows->column_count; i++) {
    const ingot_column *column = &rows->columns[i];
    const double chance =
        column->role == INGOT_ROLE_PROBABILITY ? *ingot_table_numbers(rows, i) : NAN;
    if (!column->of || isnan(chance)) continue;
    const int share = ingot_columns_find_sibling(rows->columns, rows->column_count,
                                                 &rows->columns[leading], column->of);
    if (share < 0 || rows->columns[share].role != INGOT_ROLE_PHASE_SHARE) continue;
    compared = column;
    const int difference = compare_with_sample(rows, i, (size_t)share);
    if (difference == 0) continue;
    if (differences++ == 0) {
      ingot_page_markup(page, "<li class=bad>Unlike these phases, ");
      write_maker(page, column, "a model");
      ingot_page_markup(page, " expects a sample");
    }
    ingot_page_markup(page, "%s %s ", differences > 1 ? " and" : "",
                      difference > 0 ? "with" : "without");
    ingot_page_text(page, column->of);
  }
  if (!compared) return;
  if (differences == 0) {
    ingot_page_markup(page, "<li class=good>");
    write_maker(page, compared, "A model");
    ingot_page_markup(page, " expects a sample to show these phases");
  }
  ingot_page_markup(page, ".");
}

/* Whether the column is the flag of a domain that holds all rows, or else one that does not. */
static bool is_domain(const ingot_table *rows, size_t column, bool inside) {
  if (rows->columns[column].role != INGOT_ROLE_DOMAIN) return false;
  const double *flags = ingot_table_numbers(rows, column);
  bool always = true;
  for (size_t row = 0; row < rows->row_count; row++) always &= flags[row] != 0;
  return !isnan(*flags) && always == inside;
}

/* Lists the methods that are inside their domains in all rows, or else the others. */
static void write_domains(ingot_page *page, const ingot_table *rows, bool inside) {
  size_t left = 0;
  for (size_t i = 0; i < rows->column_count; i++) left += is_domain(rows, i, inside);
  if (left == 0) return;
  ingot_page_markup(page, inside ? "<li class=good>Within the data behind "
                                 : "<li class=bad>Extrapolated, so not to be trusted: ");
  for (size_t i = 0; i < rows->column_count; i++) {
    if (!is_domain(rows, i, inside)) continue;
    if (rows->columns[i].method)
      write_maker(page, &rows->columns[i], "");
    else
      ingot_page_markup(page, "the models");
    left--;
    ingot_page_markup(page, left > 1 ? ", " : left ? " and " : ".");
  }
}

static void write_caution(ingot_page *page, const char *lead, const char *text) {
  const size_t length = ingot_text_fitting(text, LONGEST_NOTE);
  ingot_page_markup(page, "%s", lead);
  ingot_page_part(page, text, length);
  ingot_page_markup(page, text[length] ? "…" : ".");
}

void ingot_report_write_verdicts(ingot_page *page, const ingot_report_stages *stages,
                                 const ingot_report_finalist *finalist) {
  const ingot_table *rows = &finalist->formed;
  ingot_page_markup(page, "<ul>");
  write_comparison(page, stages, rows);
  write_variant(page, finalist);
  write_sample(page, rows);
  write_domains(page, rows, false);
  write_domains(page, rows, true);
  if (finalist->failure.size)
    write_caution(page, "<li class=bad>A row has no result: ", finalist->failure.data);
  for (size_t i = 0; i < rows->column_count; i++) {
    if (rows->columns[i].role != INGOT_ROLE_NOTE || !*ingot_table_text(rows, i, 0)) continue;
    ingot_page_markup(page, "<li class=open>");
    write_maker(page, &rows->columns[i], "Note");
    write_caution(page, ": ", ingot_table_text(rows, i, 0));
  }
  ingot_page_markup(page, "</ul>");
}
