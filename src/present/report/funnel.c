#include "present/report/funnel.h"

#include "run/where.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 16384 };

/* Counts the source's rows that are left after each of the stage's conditions in turn. */
static ingot_status count_left(const ingot_report_stage *stage, const ingot_method *derived,
                               ingot_buffer *counts, ingot_error *error) {
  const ingot_result *result = stage->sources[0]->result;
  INGOT_SCOPED(ingot_options_destroy) ingot_options *options = NULL;
  INGOT_TRY(ingot_options_create(&options, error));
  INGOT_TRY(ingot_options_add(options, "where", ingot_report_note(stage, "where"), error));
  INGOT_TRY(ingot_options_add(options, "rows",
                              *ingot_report_note(stage, "where_rows") ? "all" : "any", error));
  INGOT_TABLE(layout);
  INGOT_TRY(ingot_result_read(result, 0, 0, &layout, error));
  INGOT_SCOPED(ingot_where_free) ingot_where where;
  INGOT_TRY(ingot_where_create(options, &layout, derived, &where, error));
  const ingot_row_source source = ingot_row_source_of(result);
  const size_t tests = where.test_count;
  INGOT_TRY(ingot_buffer_append(counts, NULL, tests * sizeof(uint64_t), error));
  INGOT_TABLE(block);
  for (uint64_t first = 0; first < source.count; first += BLOCK_ROWS) {
    const size_t count = source.count - first < BLOCK_ROWS ? source.count - first : BLOCK_ROWS;
    if (!where.over_series) INGOT_TRY(ingot_result_read(result, first, count, &block, error));
    for (where.test_count = 1; where.test_count <= tests; where.test_count++) {
      INGOT_TABLE(kept);
      INGOT_TRY(where.over_series ? ingot_where_scan(&where, &source, first, count, &kept, error)
                                  : ingot_where_apply(&where, &block, 0, count, &kept, error));
      ((uint64_t *)counts->data)[where.test_count - 1] += kept.row_count;
    }
  }
  return INGOT_OK;
}

static void write_conditions(ingot_page *page, const ingot_report_stage *stage,
                             const ingot_method *derived) {
  const char *item = ingot_report_note(stage, "where");
  INGOT_BUFFER(counts);
  ingot_error uncounted;

  /* A stage with a method of its own judged rows that it did not keep. */
  const bool is_counted = *item && stage->source_count == 1 &&
                          !*ingot_report_note(stage, "alloys_tried") &&
                          count_left(stage, derived, &counts, &uncounted) == INGOT_OK;
  uint64_t before = is_counted ? ingot_report_good_rows(stage->sources[0]) : 0;
  for (size_t n = 0; *item; n++) {
    const size_t length = strcspn(item, ",");
    ingot_page_markup(page, "<li><code>");
    ingot_page_part(page, item, length);
    ingot_page_markup(page, "</code>");
    if (is_counted && n < counts.size / sizeof(uint64_t)) {
      const uint64_t left = ((const uint64_t *)counts.data)[n];
      ingot_page_markup(page, " removes ");
      ingot_page_count(page, before > left ? before - left : 0);
      before = left;
    }
    item += length + (item[length] == ',');
  }
  if (*ingot_report_note(stage, "where_rows"))
    ingot_page_markup(page, "<li>at every temperature or load");
}

static void write_settings(ingot_page *page, const ingot_report_stage *stage) {
  static const struct {
    const char *name, *before, *after;
  } notes[] = {{"maximize", "seeks the highest", ""},
               {"minimize", "seeks the lowest", ""},
               {"target", "aims at", ""},
               {"require", "requires", ""},
               {"sort", "sorts by", ""},
               {"distinct", "keeps distinct alloys, at least", " at.% apart"},
               {"top", "keeps the first", ""}};
  for (size_t i = 0; i < INGOT_COUNT(notes); i++) {
    const char *text = ingot_report_note(stage, notes[i].name);
    if (!*text) continue;
    ingot_page_markup(page, "<li>%s ", notes[i].before);
    ingot_page_element(page, "code", text);
    ingot_page_text(page, notes[i].after);
  }

  /* The options that the user gave, of which a stage of format version 1 tells only here. */
  const char *command = ingot_report_note(stage, "command");
  if (!*ingot_report_note(stage, "where") && !*ingot_report_note(stage, "top") &&
      !*ingot_report_note(stage, "objectives") && strstr(command, " --")) {
    ingot_page_markup(page, "<li>");
    ingot_page_element(page, "code", strstr(command, " --") + 1);
  }
}

/* The link is a path, whatever the folder is called. */
static void write_folder(ingot_page *page, const char *folder) {
  if (!*folder) return;
  ingot_page_markup(page, "<li>files in <a href=\"%s", *folder == '/' ? "file://" : "./");
  for (const char *c = folder; *c; c++)
    ingot_page_markup(page, isalnum((unsigned char)*c) || *c == '/' ? "%c" : "%%%02X",
                      (unsigned char)*c);
  ingot_page_markup(page, "/\">");
  ingot_page_text(page, folder);
  ingot_page_markup(page, "</a>");
}

static uint64_t rows_in(const ingot_report_stage *stage) {
  uint64_t rows = 0;
  for (size_t n = 0; n < stage->source_count; n++)
    rows += ingot_report_good_rows(stage->sources[n]);
  if (stage->source_count) return rows;
  const char *tried = ingot_report_note(stage, "alloys_tried");
  if (!*tried) tried = ingot_report_note(stage, "evaluations");
  return *tried ? strtoull(tried, NULL, 10) : ingot_result_row_count(stage->result);
}

/* With its job and its sources, unless those go without saying. */
static void write_stage_name(ingot_page *page, const ingot_report_stage *stage) {
  const char *job = ingot_report_note(stage, "evaluator");
  ingot_page_element(page, "b", stage->name);
  if (strcmp(job, stage->name) != 0) ingot_page_element(page, "small", job);
  if (stage->source_count == 0 || (stage->source_count == 1 && stage->sources[0] + 1 == stage))
    return;
  ingot_page_markup(page, "<small>from ");
  ingot_page_text(page, ingot_report_note(stage, "stage_sources"));
  ingot_page_markup(page, "</small>");
}

void ingot_report_write_funnel(ingot_page *page, const ingot_report_stages *stages,
                               const ingot_method *derived) {
  double most = 1;
  for (size_t i = 0; i < stages->count; i++)
    most = fmax(most, fmax((double)rows_in(&stages->all[i]),
                           (double)ingot_report_good_rows(&stages->all[i])));
  for (const ingot_report_stage *stage = stages->all; stage < stages->all + stages->count;
       stage++) {
    const uint64_t before = rows_in(stage);
    const uint64_t after = ingot_report_good_rows(stage);
    ingot_page_markup(page, "<div class=step><div>");
    write_stage_name(page, stage);
    ingot_page_markup(page, "</div><div><span class=bar style=\"width:%.1f%%\"></span>",
                      100 * log1p((double)after) / log1p(most));
    ingot_page_count(page, after);
    ingot_page_markup(page, " row%s", after == 1 ? "" : "s");
    if (after < before) {
      ingot_page_markup(page, "; ");
      ingot_page_count(page, before - after);
      ingot_page_markup(page, " removed");
    }
    ingot_page_markup(page, "</div><ul>");
    write_conditions(page, stage, derived);
    write_settings(page, stage);
    write_folder(page, ingot_report_note(stage, "folder"));
    ingot_page_markup(page, "</ul></div>\n");
  }
  ingot_page_markup(page, "<p class=caveat>The bars are on a logarithmic scale.</p>\n");
}
