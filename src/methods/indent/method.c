#include "run/method.h"

#include "methods/indent/figure.h"

#include "methods/indent/training/parts.h"
#include "supervised/explanation.h"

#include <math.h>
#include <stdlib.h>

enum { LOAD, HV, LOW, HIGH, IN_DOMAIN, ROWS_A_BATCH = 256 };

static const ingot_option indent_options[] = {
    {"load", "N,N", "a row for each; also as 500gf, 0.5kgf or HV0.5", .type = INGOT_OPTION_NUMBERS,
     .fallback = "4.9", .unit = "N", .lowest = INGOT_INDENT_LEAST_LOAD,
     .highest = INGOT_INDENT_GREATEST_LOAD, .most = INGOT_INDENT_MOST_LOADS, .per_row = true},
    {"model", "FILE", "a model from `ingot train indent`, in place of the built-in one",
     .type = INGOT_OPTION_FILE},
    {0}};

static const ingot_column indent_columns[] = {
    {"load_n", INGOT_NUMBER, "N", "Load", INGOT_ROLE_CONDITION, .of = "load"},
    INGOT_INTERVAL_COLUMNS("hv_gpa", "GPa", "Vickers hardness"),
    INGOT_DOMAIN_COLUMN,
    {0}};

typedef struct {
  ingot_model_handle handle;
  const ingot_indent_model *model;
  ingot_row_condition loads;
} indent;

static void release(void *state) {
  ingot_model_file_close(&((indent *)state)->handle);
  free(state);
}

static ingot_status evaluate(void *state, const ingot_work *work, const ingot_batch *batch,
                             int variant, ingot_rows *rows, ingot_error *error) {
  (void)variant;
  INGOT_SCRATCH(scratch);
  const indent *in = state;
  const ingot_table *table = &rows->table;
  const size_t count = batch->count * in->loads.count;
  INGOT_TRY(ingot_poll(&work->poller, error));
  for (size_t i = 0, row; i < count; i++) {
    INGOT_TRY(ingot_rows_add(rows, i / in->loads.count, &row, error));
    ingot_table_numbers(table, LOAD)[row] =
        ingot_row_condition_at(&in->loads, work, i / in->loads.count, i % in->loads.count);
  }
  ingot_predictions out = {.values = ingot_table_numbers(table, HV),
                           .low = ingot_table_numbers(table, LOW),
                           .high = ingot_table_numbers(table, HIGH),
                           .in_domain = ingot_table_numbers(table, IN_DOMAIN)};
  INGOT_ALLOCATE(&scratch, out.distances, count);
  const size_t at_once = in->loads.values ? batch->count : 1; /* alloys that share their loads */
  for (size_t first = 0; first < batch->count; first += at_once) {
    const ingot_batch part = ingot_batch_part(batch, first, at_once);
    const ingot_predictions place = {.values = out.values + first,
                                     .low = out.low + first,
                                     .high = out.high + first,
                                     .in_domain = out.in_domain + first,
                                     .distances = out.distances + first};
    INGOT_TRY(ingot_indent_predict(in->model, &part, in->loads.count,
                                   ingot_table_numbers(table, LOAD) + first, place, error));
  }
  for (size_t row = 0; row < count; row++) {
    if (!isnan(out.values[row])) continue;
    ingot_error why = {"the model gives no positive hardness here"};
    ingot_indent_describe(batch, row / in->loads.count, (double[INGOT_INDENT_DESCRIPTORS]){0},
                          &why);
    INGOT_TRY(ingot_rows_fail(rows, row, why.message, error));
  }
  return INGOT_OK;
}

static ingot_status create(MPI_Comm comm, const ingot_options *options, const ingot_space *space,
                           ingot_evaluator *evaluator, ingot_error *error) {
  ingot_notes *notes = &evaluator->notes;
  const char *path = ingot_options_text(options, "model");
  indent *in = evaluator->state = calloc(1, sizeof *in);
  INGOT_REQUIRE(in, INGOT_FAILED, "out of memory");
  evaluator->release = release;
  evaluator->evaluate = evaluate;
  in->loads = ingot_evaluator_condition(evaluator, "load");
  INGOT_TRY(ingot_model_file_open(comm, &ingot_indent_format, path, &in->handle, error));
  in->model = in->handle.model;
  evaluator->seconds_per_point = 1e-4 * (double)in->loads.count;
  evaluator->rows_per_call = (double)in->loads.count;
  evaluator->megabytes = 2e-6 * sizeof(double) * pow((double)in->model->process.samples.count, 2);
  evaluator->batch_size = (ROWS_A_BATCH + in->loads.count - 1) / in->loads.count;
  for (int e = 0; e < space->element_count; e++) {
    const ingot_batch pure = {.count = 1,
                              .element_count = 1,
                              .elements = &space->elements[e],
                              .fractions = (const double[]){1}};
    double descriptors[INGOT_INDENT_DESCRIPTORS];
    ingot_error lack;
    evaluator->lacks[space->elements[e]] =
        ingot_indent_describe(&pure, 0, descriptors, &lack) != INGOT_OK;
  }
  INGOT_TRY(ingot_evaluator_add_columns(evaluator, space, indent_columns, IN_DOMAIN + 1, error));
  INGOT_TRY(ingot_evaluator_note_model(&in->model->notes, notes, error));
  if (!path)
    INGOT_TRY(ingot_notes_set(notes, "caveat", error,
                              "The model is for borides, carbides, nitrides, oxides and "
                              "intermetallics, and knows no crystal structure"));
  return in->loads.values ? ingot_notes_set(notes, "series_column", error, "load_n") : INGOT_OK;
}

/* The load follows the descriptors. */
static ingot_status name_features(const void *model, ingot_arena *arena,
                                  ingot_explained_names *names, ingot_error *error) {
  (void)model;
  *names = (ingot_explained_names){.feature_count = INGOT_INDENT_DESCRIPTORS + 1,
                                   .output_count = 1,
                                   .outputs = &indent_columns[HV].name,
                                   .unit = "GPa",
                                   .usual_count = 100};
  INGOT_ALLOCATE(arena, names->features, names->feature_count);
  INGOT_ALLOCATE(arena, names->labels, names->feature_count);
  for (int j = 0; j < INGOT_INDENT_DESCRIPTORS; j++) {
    const ingot_indent_label label = ingot_indent_descriptor_label(j);
    INGOT_TRY(ingot_arena_print(arena, &names->features[j], error, "%s", label.name));
    INGOT_TRY(ingot_arena_print(arena, &names->labels[j], error, "%s", label.words));
  }
  names->features[INGOT_INDENT_DESCRIPTORS] = indent_columns[LOAD].name;
  names->labels[INGOT_INDENT_DESCRIPTORS] = indent_columns[LOAD].label;
  return INGOT_OK;
}

static ingot_status find_features(const void *model, const ingot_batch *alloys,
                                  const ingot_table *rows, ingot_arena *arena,
                                  ingot_matrix *features, ingot_error *error) {
  (void)model;
  size_t loads;
  INGOT_TRY(ingot_table_require(rows, indent_columns[LOAD].name, &loads, error));
  INGOT_TRY(
      ingot_matrix_create(arena, alloys->count, INGOT_INDENT_DESCRIPTORS + 1, features, error));
  for (size_t i = 0; i < features->rows; i++) {
    double *row = ingot_matrix_row(*features, i);
    INGOT_TRY(ingot_indent_describe(alloys, i, row, error));
    row[INGOT_INDENT_DESCRIPTORS] = ingot_table_numbers(rows, loads)[i];
  }
  return INGOT_OK;
}

static ingot_status from_features(const void *any, ingot_matrix features, double *outputs,
                                  ingot_error *error) {
  static const size_t load = INGOT_INDENT_DESCRIPTORS;
  const ingot_indent_model *model = any;
  const ingot_subset rows = {.count = features.rows};
  INGOT_SCRATCH(scratch);
  size_t *own;
  double *deviations;
  INGOT_ALLOCATE(&scratch, own, rows.count);
  INGOT_ALLOCATE(&scratch, deviations, rows.count);
  for (size_t i = 0; i < rows.count; i++) own[i] = i;
  ingot_indent_points points = {.count = rows.count, .compound_of = own, .level_of = own};
  INGOT_TRY(ingot_matrix_select(features, rows, (ingot_subset){.count = load}, &scratch,
                                &points.compounds, error));
  INGOT_TRY(ingot_matrix_select(features, rows, (ingot_subset){.count = 1, .indices = &load},
                                &scratch, &points.levels, error));
  return ingot_indent_process_predict(&model->process, &points, outputs, deviations, error);
}

static const ingot_explanation by_features = {.format = &ingot_indent_format,
                                              .descriptor_set = "indent",
                                              .name = name_features,
                                              .describe = find_features,
                                              .predict = from_features};

const ingot_method ingot_indent_method = {
    .name = "indent",
    .summary = "Predict a compound's Vickers hardness against load, with a 90% interval",
    .example = "ReB2 --load 0.49,0.98,4.9 --plot load.png",
    .options = indent_options,
    .columns = indent_columns,
    .main_column = "hv_gpa",
    .create = create,
    .draw = ingot_indent_draw,
    .trainer = &ingot_indent_trainer,
    .explanation = &by_features};
