#include "api/outcome.h"

#include "api/frame.h"
#include "api/launcher.h"
#include "base/text.h"
#include "io/csv.h"
#include "methods/methods.h"
#include "present/export/export.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { TERMINAL_WIDTH = 130 };

ingot_status ingot_api_outcome_create(const ingot_options *options, ingot_outcome **outcome,
                                      ingot_error *error) {
  ingot_outcome *self = *outcome = calloc(1, sizeof *self);
  INGOT_REQUIRE(self, INGOT_FAILED, "out of memory");
  self->options = options;
  self->csv = ingot_options_has(options, "csv");
  self->text = open_memstream(&self->text_bytes, &self->text_size);
  self->remarks = open_memstream(&self->remark_bytes, &self->remark_size);
  INGOT_REQUIRE(self->text && self->remarks, INGOT_FAILED, "out of memory");
  return INGOT_OK;
}

static bool is_flushed(FILE *stream) {
  return fflush(stream) == 0 && !ferror(stream);
}

ingot_status ingot_api_outcome_seal(ingot_outcome *outcome, ingot_error *error) {
  INGOT_REQUIRE(is_flushed(outcome->text) && is_flushed(outcome->remarks), INGOT_FAILED,
                "out of memory");
  return INGOT_OK;
}

void ingot_outcome_destroy(ingot_outcome **outcome) {
  ingot_outcome *self = *outcome;
  if (!self) return;
  ingot_result_close(&self->result);
  ingot_table_free(&self->table);
  ingot_table_free(&self->summary);
  if (self->text) fclose(self->text);
  if (self->remarks) fclose(self->remarks);
  free(self->text_bytes);
  free(self->remark_bytes);
  free(self);
  *outcome = NULL;
}

ingot_status ingot_outcome_verdict(const ingot_outcome *outcome, ingot_error *error) {
  if (outcome->verdict != INGOT_OK) *error = outcome->cause;
  return outcome->verdict;
}

const ingot_result *ingot_outcome_result(const ingot_outcome *outcome) {
  return outcome->result;
}

ingot_status ingot_outcome_frame(const ingot_outcome *outcome, ingot_frame **frame,
                                 ingot_error *error) {
  *frame = NULL;
  if (outcome->result) return ingot_frame_read(outcome->result, outcome->options, frame, error);
  if (!outcome->table.column_count) return INGOT_OK;
  INGOT_SCOPED(ingot_frame_destroy) ingot_frame *made = NULL;
  INGOT_TRY(ingot_api_frame_create(&made, error));
  INGOT_TRY(ingot_api_frame_append(made, &outcome->table, true, error));
  return ingot_api_frame_give(&made, frame);
}

const char *ingot_outcome_text(const ingot_outcome *outcome) {
  return outcome->text_bytes;
}

const char *ingot_outcome_remarks(const ingot_outcome *outcome) {
  return outcome->remark_bytes;
}

void ingot_error_print(const ingot_error *error, FILE *log) {
  fputs("ingot: ", log);
  ingot_text_show(log, error->message);
  fputc('\n', log);
}

ingot_view ingot_api_view(const ingot_outcome *outcome) {
  return (ingot_view){
      .result = outcome->result, .options = outcome->options, .derived = ingot_method_derived()};
}

static ingot_status print_for_people(const ingot_outcome *self, FILE *out, ingot_error *error) {
  const ingot_view view = ingot_api_view(self);
  if (self->result && !self->summary.column_count) return ingot_export_overview(&view, out, error);
  const ingot_table *table = self->summary.column_count ? &self->summary : &self->table;
  return table->column_count ? ingot_export_aligned(table, TERMINAL_WIDTH, out, error) : INGOT_OK;
}

static ingot_status print_csv(const ingot_outcome *self, FILE *out, FILE *log, ingot_error *error) {
  if (self->result) {
    /* A remark that is known only at the end must wait until no half line is left to be sent. */
    ingot_view view = ingot_api_view(self);
    view.remarks = self->remarks;
    const size_t printed = self->remark_size;
    INGOT_TRY(ingot_export_csv(&view, out, error));
    if (is_flushed(out) && is_flushed(self->remarks)) fputs(self->remark_bytes + printed, log);
    return INGOT_OK;
  }
  if (!self->table.column_count) return INGOT_OK;
  INGOT_BUFFER(text);
  INGOT_TRY(ingot_csv_header(&self->table, &text, error));
  INGOT_TRY(ingot_csv_rows(&self->table, &text, error));
  fwrite(text.data, 1, text.size, out);
  return INGOT_OK;
}

static ingot_status print_output(const ingot_outcome *self, FILE *out, FILE *log,
                                 ingot_error *error) {
  INGOT_TRY(self->csv ? print_csv(self, out, log, error) : print_for_people(self, out, error));
  fputs(self->text_bytes, out);
  INGOT_REQUIRE(is_flushed(out), INGOT_FAILED, "cannot write to standard output: %s",
                strerror(errno));
  return ingot_api_launcher_check_output(out, error);
}

/* A table for people comes before the messages about it. CSV comes after them, since Open MPI 5
 * moves half a line of it into any message that arrives meanwhile (openpmix issue 3858). */
ingot_status ingot_outcome_print(const ingot_outcome *outcome, FILE *out, FILE *log,
                                 ingot_error *error) {
  if (!outcome->csv) INGOT_TRY(print_output(outcome, out, log, error));
  fputs(outcome->remark_bytes, log);
  if (outcome->verdict != INGOT_OK) ingot_error_print(&outcome->cause, log);
  if (!outcome->csv) return INGOT_OK;
  ingot_api_launcher_drain(log);
  return print_output(outcome, out, log, error);
}
