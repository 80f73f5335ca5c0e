/* The page: the answer first, and then sections that open on a click. */
#include "present/report/report.h"

#include "base/embedded.h"
#include "base/path.h"
#include "present/report/digest.h"
#include "present/report/finalists.h"
#include "present/report/funnel.h"

#include <inttypes.h>
#include <string.h>

INGOT_EMBEDDED(ingot_report_style);
INGOT_EMBEDDED(ingot_report_tables_script);
INGOT_EMBEDDED(ingot_report_maps_script);

enum { SHORTLIST_ROWS = 1000, STAGE_ROWS = 100, FEWEST_ON_MAP = 12 };

typedef struct {
  ingot_report_stages stages;
  ingot_report_finalists finalists;
  ingot_digest *digests; /* [stage] */
  ingot_page page;
  ingot_figure_finder *drawer_of;
} report;

static void end_report(report *self) {
  for (size_t i = 0; self->digests && i < self->stages.count; i++)
    ingot_digest_free(&self->digests[i]);
  ingot_report_finalists_free(&self->finalists);
  ingot_report_stages_free(&self->stages);
}

static ingot_status read_all(report *self, const char *path, ingot_error *error) {
  ingot_report_stages *stages = &self->stages;
  INGOT_TRY(ingot_report_stages_open(path, stages, error));
  INGOT_TRY(ingot_report_finalists_find(stages, &self->finalists, error));
  INGOT_ALLOCATE(&stages->arena, self->digests, stages->count);
  for (size_t i = 0; i < stages->count; i++) {
    self->digests[i].stage = &stages->all[i];
    INGOT_TRY(ingot_digest_fill(&self->digests[i], stages,
                                i + 1 == stages->count ? SHORTLIST_ROWS : STAGE_ROWS,
                                self->finalists.names, error));
  }
  return INGOT_OK;
}

static void write_head(report *self, const char *path) {
  ingot_page *page = &self->page;
  const char *title = ingot_notes_get(&self->stages.campaign, "title");
  if (!title || !*title) title = ingot_path_name(path);
  ingot_page_markup(
      page,
      "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><meta name=generator content=ingot>\n"
      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
  ingot_page_element(page, "title", title);
  ingot_page_markup(page, "\n<style>\n%.*s</style>\n<header>",
                    (int)INGOT_EMBEDDED_SIZE(ingot_report_style), ingot_report_style);
  ingot_page_element(page, "h1", title);
  ingot_page_markup(page, "\n<nav><a href=#funnel>Funnel</a> <a href=#shortlist>Shortlist</a> "
                          "<a href=#stages>Maps and stages</a> <a href=#checks>Checks</a> "
                          "<a href=#failures>Failures</a> <a href=#limits>Limits</a> "
                          "<a href=#making>How it was made</a></nav></header>\n");
}

static void begin_section(ingot_page *page, const char *id, const char *heading) {
  ingot_page_markup(page, "<details class=section id=%s><summary>%s</summary>\n", id, heading);
}

static void write_listed(report *self, const ingot_digest *digest) {
  ingot_page *page = &self->page;
  const size_t listed = digest->listed.rows.row_count;
  const uint64_t good = ingot_report_good_rows(digest->stage);
  if (listed == 0) {
    ingot_page_markup(page, "<p class=warning>No alloy is left.</p>\n");
    return;
  }
  if (listed < good) {
    ingot_page_markup(page, "<p>Of ");
    ingot_page_count(page, good);
    ingot_page_markup(page, " rows, these are the %s %zu%s",
                      digest->ranked_by ? "highest" : "first", listed,
                      digest->ranked_by ? " in " : "");
    if (digest->ranked_by) ingot_page_label_in_sentence(page, digest->ranked_by);
    ingot_page_markup(page, ". <code>ingot export</code> lists them all.</p>\n");
  }
  const ingot_report_leading leading =
      ingot_report_leading_columns(&self->stages, &digest->listed.rows);
  ingot_page_table_led(page, &digest->listed.rows, leading.columns, leading.count);
}

/* The shortlist carries the columns of every stage, and so the limits of each. */
static void write_limits(report *self) {
  ingot_page *page = &self->page;
  const ingot_report_stage *stages = self->stages.all;
  bool any = false;
  for (size_t i = 0; i < self->stages.count; i++) {
    const char *caveat = ingot_report_note(&stages[i], "caveat");
    for (size_t k = 0; k < i; k++)
      if (strcmp(ingot_report_note(&stages[k], "caveat"), caveat) == 0) caveat = "";
    if (!*caveat) continue;
    any = true;
    ingot_page_markup(page, "<p>");
    ingot_page_element(page, "b", stages[i].name);
    ingot_page_markup(page, ": ");
    ingot_page_text(page, caveat);
    ingot_page_markup(page, "</p>\n");
  }
  if (!any) ingot_page_markup(page, "<p>The methods state none.</p>");
}

static void write_checks(report *self) {
  ingot_page *page = &self->page;
  bool any = false;
  for (const ingot_digest *digest = self->digests; digest < self->digests + self->stages.count;
       digest++) {
    if (digest->compared_count + digest->uncompared_count == 0) continue;
    any = true;
    ingot_page_markup(page, "<p%s>", digest->disagreeing_count ? " class=warning" : "");
    ingot_page_element(page, "b", digest->stage->name);
    ingot_page_markup(page, ":");
    if (digest->compared_count)
      ingot_page_markup(
          page, " a phase fraction differs by more than %g in %" PRIu64 " of %" PRIu64 " rows.%s",
          INGOT_REPORT_TOLERANCE, digest->disagreeing_count, digest->compared_count,
          digest->disagreeing_count > INGOT_DIGEST_DISAGREEMENTS ? " These differ most." : "");
    if (digest->uncompared_count)
      ingot_page_markup(page,
                        " Not compared: %" PRIu64 " rows without both answers at one temperature.",
                        digest->uncompared_count);
    ingot_page_markup(page, "</p>\n");
    if (digest->disagreeing_count) ingot_page_table(page, &digest->disagreements.rows);
  }
  if (!any)
    ingot_page_markup(page, "<p>No stage checks predicted phase fractions with an engine.</p>");
}

static void write_failures(report *self) {
  ingot_page *page = &self->page;
  bool any = false;
  for (const ingot_digest *digest = self->digests; digest < self->digests + self->stages.count;
       digest++) {
    const ingot_result *result = digest->stage->result;
    const uint64_t failed = ingot_result_failed_count(result);
    const char *dropped = ingot_report_note(digest->stage, "dropped_failures");
    if (failed == 0 && !*dropped) continue;
    any = true;
    ingot_page_markup(page, "<p class=warning>");
    ingot_page_element(page, "b", digest->stage->name);
    ingot_page_markup(page, ": no result in ");
    ingot_page_text(page, dropped);
    if (*dropped)
      ingot_page_markup(page, " rows, which were not kept.</p>\n");
    else
      ingot_page_markup(page, "%" PRIu64 " of %" PRIu64 " rows.%s</p>\n", failed,
                        ingot_result_row_count(result),
                        failed > INGOT_DIGEST_FAILURES ? " These are the first." : "");
    if (digest->failures.row_count) ingot_page_table(page, &digest->failures);
  }
  if (!any) ingot_page_markup(page, "<p>Nothing: every row has a result.</p>");
}

static void write_map(ingot_page *page, const ingot_digest *digest) {
  static const char *const attributes[] = {"space", "main_column", "component_1", "component_2",
                                           "component_3"};
  ingot_page_markup(page, "<figure class=map");
  for (size_t i = 0; i < INGOT_COUNT(attributes); i++) {
    ingot_page_markup(page, " data-%s=\"", attributes[i]);
    ingot_page_text(page, ingot_report_note(digest->stage, attributes[i]));
    ingot_page_markup(page, "\"");
  }
  ingot_page_markup(page, "><script type=application/json>");
  ingot_page_json(page, &digest->sample);
  ingot_page_markup(page, "</script><figcaption>");
  if (digest->stride > 1)
    ingot_page_markup(page, "One row in %" PRIu64 " is drawn. ", digest->stride);
  ingot_page_markup(page, "Point at an alloy to see its values, click to pin it, or drag to select "
                          "several. <span class=legend></span></figcaption></figure>\n");
}

/* A method's own figure of a few alloys, where it has one for them. */
static void write_figure(ingot_page *page, const ingot_report_stage *stage,
                         ingot_figure_drawer *drawer) {
  const uint64_t good = ingot_report_good_rows(stage);
  if (!drawer || good == 0 || good > STAGE_ROWS) return;
  INGOT_SCOPED(ingot_options_destroy) ingot_options *defaults = NULL;
  INGOT_BUFFER(png);
  ingot_error none;
  if (ingot_options_create(&defaults, &none) == INGOT_OK &&
      ingot_figure_render(stage->result, drawer, defaults, INGOT_PLOT_PNG, &png, &none) == INGOT_OK)
    ingot_page_png(page, &png);
}

static void write_stages(report *self) {
  ingot_page *page = &self->page;
  for (size_t i = 0; i < self->stages.count; i++) {
    const ingot_report_stage *stage = &self->stages.all[i];
    const uint64_t good = ingot_report_good_rows(stage);
    const bool is_last = i + 1 == self->stages.count;
    ingot_page_markup(page, "<details class=stage%s><summary>", i == 0 || is_last ? " open" : "");
    ingot_page_element(page, "b", stage->name);
    ingot_page_element(page, "span", ingot_report_note(stage, "evaluator"));
    ingot_page_markup(page, "<span>");
    ingot_page_count(page, good);
    ingot_page_markup(page, " row%s</span></summary>\n", good == 1 ? "" : "s");
    if (self->digests[i].sample.row_count >= FEWEST_ON_MAP) write_map(page, &self->digests[i]);
    write_figure(page, stage, self->drawer_of(stage->result));
    if (is_last)
      ingot_page_markup(page, "<p>Its rows are the <a href=#shortlist>shortlist</a>.</p>\n");
    else
      write_listed(self, &self->digests[i]);
    ingot_page_markup(page, "</details>\n");
  }
}

static void write_notes(ingot_page *page, const ingot_notes *notes) {
  ingot_page_markup(page, "<dl>");
  for (const ingot_note *note = notes->first; note; note = note->next) {
    if (!*note->text || strcmp(note->name, "campaign") == 0 || strcmp(note->name, "columns") == 0)
      continue;
    ingot_page_element(page, "dt", note->name);
    ingot_page_element(page, "dd", note->text);
  }
  ingot_page_markup(page, "</dl>\n");
}

static void write_making(report *self) {
  ingot_page *page = &self->page;
  write_notes(page, &self->stages.campaign);
  const char *text = ingot_notes_get(&self->stages.campaign, "campaign");
  if (text) ingot_page_element(page, "pre", text);
  for (size_t i = 0; i < self->stages.count; i++) {
    ingot_page_markup(page, "<details>");
    ingot_page_element(page, "summary", self->stages.all[i].name);
    write_notes(page, ingot_result_notes(self->stages.all[i].result));
    ingot_page_markup(page, "</details>\n");
  }
}

static void write_shortlist(report *self) {
  write_listed(self, &self->digests[self->stages.count - 1]);
}

ingot_status ingot_report(const char *path, ingot_figure_finder *drawer_of,
                          const ingot_method *derived, ingot_buffer *html, ingot_error *error) {
  static const struct {
    const char *id, *heading;
    void (*write)(report *self);
  } sections[] = {{"shortlist", "The shortlist, with all its columns", write_shortlist},
                  {"stages", "Maps and stages", write_stages},
                  {"checks", "Where the surrogate and the checks disagree", write_checks},
                  {"failures", "What failed", write_failures},
                  {"limits", "The limits of the methods", write_limits},
                  {"making", "How it was made", write_making}};
  INGOT_SCOPED(end_report)
  report self = {.page = {.html = html, .error = error}, .drawer_of = drawer_of};
  ingot_page *page = &self.page;
  INGOT_TRY(read_all(&self, path, error));
  write_head(&self, path);
  ingot_report_write_answer(page, &self.finalists);
  begin_section(page, "funnel", "The funnel: what each stage asked and removed");
  ingot_report_write_funnel(page, &self.stages, derived);
  for (size_t i = 0; i < INGOT_COUNT(sections); i++) {
    ingot_page_markup(page, "</details>\n");
    begin_section(page, sections[i].id, sections[i].heading);
    sections[i].write(&self);
  }
  ingot_page_markup(page, "</details>\n<script>\n%.*s%.*s</script>\n</html>\n",
                    (int)INGOT_EMBEDDED_SIZE(ingot_report_tables_script),
                    ingot_report_tables_script, (int)INGOT_EMBEDDED_SIZE(ingot_report_maps_script),
                    ingot_report_maps_script);
  return page->status;
}
