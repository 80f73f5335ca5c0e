#include "methods/phases/model/fit.h"

#include "base/parallel.h"
#include "learn/adam.h"
#include "learn/soap.h"
#include "methods/phases/model/setup.h"

#include <math.h>
#include <string.h>

enum { SLICE_TILES = INGOT_PHASES_SLICE / INGOT_TILE, MOST_PIECES = 12 };

typedef struct {
  void *bytes;
  size_t size;
} piece;

struct ingot_phases_fit {
  ingot_phases_settings settings;
  ingot_phases_model *model;
  const ingot_phases_labels *labels;
  ingot_subset training;
  ingot_simd path;
  size_t input_count, output_count, parameter_count;

  /* [row]: the scaled inputs, then the targets. The validation rows follow those for training. */
  float *rows;
  size_t training_count, validation_count;
  ingot_scaling scaling;
  ingot_subset samples;
  size_t *order, steps_per_epoch;

  float *units, *slopes;
  float *gradients; /* [slice]: the gradient, then the squared error */
  ingot_adam adam;
  ingot_soap soap;

  size_t epoch;
  float *best;
  double best_error;

  piece pieces[MOST_PIECES]; /* what a checkpoint holds; ended by an empty one */
};

static float *row_at(const ingot_phases_fit *fit, size_t row) {
  return fit->rows + row * (fit->input_count + fit->output_count);
}

static void encode_rows(ingot_phases_fit *fit, const ingot_phases_labels *labels, ingot_subset rows,
                        size_t first) {
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = ingot_subset_at(rows, i);
    double features[INGOT_PHASES_DESCRIPTOR_COUNT];
    float *to = row_at(fit, first + i);
    ingot_phases_features(fit->model, ingot_matrix_row(labels->fractions, row),
                          labels->kelvin ? labels->kelvin[row] : 0, features);
    ingot_phases_encode(fit->model, features, 1, to);
    for (size_t k = 0; k < fit->output_count; k++)
      to[fit->input_count + k] = (float)ingot_matrix_row(labels->targets, row)[k];
  }
}

/* Standardises by an even sample of the training rows. Fractions keep a scale of at least 0.1, or a
 * trace of a rare element would outweigh every other input. */
static ingot_status scale_rows(ingot_phases_fit *fit, ingot_arena *arena, ingot_error *error) {
  enum { MOST_SAMPLED = 50000 };
  INGOT_SCRATCH(scratch);
  const size_t count = fit->training_count < MOST_SAMPLED ? fit->training_count : MOST_SAMPLED;
  ingot_matrix sample;
  INGOT_TRY(ingot_matrix_create(&scratch, count, fit->input_count, &sample, error));
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < fit->input_count; j++)
      ingot_matrix_row(sample, i)[j] = row_at(fit, i * fit->training_count / count)[j];
  INGOT_TRY(ingot_scaling_fit(sample, INGOT_STANDARD, arena, &fit->scaling, error));
  double *offsets = fit->scaling.offsets;
  double *scales = fit->scaling.scales;
  for (size_t j = 0; fit->settings.recipe == INGOT_PHASES_DEFAULT && j < fit->input_count; j++)
    scales[j] = fmax(scales[j], .1);
  for (size_t i = 0; i < fit->training_count + fit->validation_count; i++)
    for (size_t j = 0; j < fit->input_count; j++)
      row_at(fit, i)[j] = (float)((row_at(fit, i)[j] - offsets[j]) / scales[j]);
  return INGOT_OK;
}

static ingot_status create_optimiser(ingot_phases_fit *fit, ingot_arena *arena,
                                     ingot_error *error) {
  const size_t size = fit->parameter_count * sizeof(float);
  ingot_phases_model *model = fit->model;
  piece *next = fit->pieces;
  *next++ = (piece){.bytes = &fit->epoch, .size = sizeof fit->epoch};
  *next++ = (piece){.bytes = &fit->best_error, .size = sizeof fit->best_error};
  *next++ = (piece){.bytes = fit->best, .size = size};
  *next++ = (piece){.bytes = model->network.parameters, .size = size};
  *next++ = (piece){.bytes = model->curve.values, .size = 2 * model->curve.rows * sizeof(double)};
  if (model->recipe == INGOT_PHASES_DEFAULT) {
    INGOT_TRY(ingot_soap_create(arena, &model->network, &fit->soap, error));
    *next++ = (piece){.bytes = &fit->soap.steps, .size = sizeof fit->soap.steps};
    *next = (piece){.bytes = fit->soap.state, .size = fit->soap.state_count * sizeof(float)};
    return INGOT_OK;
  }
  INGOT_TRY(ingot_adam_create(arena, fit->parameter_count, true, &fit->adam, error));
  *next++ = (piece){.bytes = &fit->adam.mean_fading, .size = sizeof(double)};
  *next++ = (piece){.bytes = &fit->adam.square_fading, .size = sizeof(double)};
  *next++ = (piece){.bytes = fit->adam.means, .size = size};
  *next++ = (piece){.bytes = fit->adam.squares, .size = size};
  *next = (piece){.bytes = fit->adam.peaks, .size = size};
  return INGOT_OK;
}

ingot_status ingot_phases_fit_create(const ingot_phases_settings *settings,
                                     const ingot_phases_labels *labels, ingot_subset training,
                                     ingot_subset validation, ingot_arena *arena,
                                     ingot_phases_model *model, ingot_phases_fit **fit,
                                     ingot_error *error) {
  INGOT_REQUIRE(training.count && validation.count, INGOT_BAD_INPUT,
                "too few rows are left for training and validation");
  ingot_phases_fit *f;
  INGOT_ALLOCATE(arena, f, 1);
  *fit = f;
  *f = (ingot_phases_fit){.model = model,
                          .labels = labels,
                          .training = training,
                          .path = ingot_simd_best(),
                          .training_count = training.count,
                          .validation_count = validation.count,
                          .best_error = INFINITY};
  INGOT_TRY(ingot_phases_samples(settings->recipe, labels, training, arena, &f->samples, error));
  f->settings = ingot_phases_complete(*settings, f->samples.count);
  INGOT_TRY(ingot_phases_set_up(&f->settings, labels, training, model, error));
  f->input_count = ingot_phases_input_count(model);
  f->output_count = (size_t)model->system.output_count;
  f->parameter_count = ingot_network_parameter_count(&model->network);
  f->steps_per_epoch = (f->samples.count + f->settings.batch - 1) / f->settings.batch;
  const size_t slice_size = SLICE_TILES * ingot_network_tile_size(&model->network);
  INGOT_ALLOCATE(arena, f->rows,
                 (training.count + validation.count) * (f->input_count + f->output_count));
  INGOT_ALLOCATE(arena, f->order, f->samples.count);
  INGOT_ALLOCATE(arena, f->units, slice_size);
  INGOT_ALLOCATE(arena, f->slopes, slice_size);
  INGOT_ALLOCATE(arena, f->gradients,
                 f->settings.batch / INGOT_PHASES_SLICE * (f->parameter_count + 1));
  INGOT_ALLOCATE(arena, f->best, f->parameter_count);
  encode_rows(f, labels, training, 0);
  encode_rows(f, labels, validation, training.count);
  INGOT_TRY(scale_rows(f, arena, error));
  return create_optimiser(f, arena, error);
}

size_t ingot_phases_fit_epochs_done(const ingot_phases_fit *fit) {
  return fit->epoch;
}

/* A training row, or in its place another alloy in the same equilibrium, which is written to
 * `drawn`. `random` is NULL for the row itself. */
static const float *sample_of(const ingot_phases_fit *fit, size_t row, ingot_random *random,
                              float *drawn) {
  const ingot_phases_labels *labels = fit->labels;
  if (!random || !labels->ties.usable_count) return row_at(fit, row);
  const size_t label = ingot_subset_at(fit->training, row);
  if (!labels->ties.usable[label]) return row_at(fit, row);
  double fractions[INGOT_PHASES_MAX_ELEMENTS], targets[INGOT_PHASES_MAX_OUTPUTS];
  double features[INGOT_PHASES_DESCRIPTOR_COUNT];
  ingot_phases_ties_draw(&labels->ties, &labels->system, label, random, fractions, targets);
  ingot_phases_features(fit->model, fractions, labels->kelvin[label], features);
  ingot_phases_encode(fit->model, features, 1, drawn);
  for (size_t j = 0; j < fit->input_count; j++)
    drawn[j] = (float)((drawn[j] - fit->scaling.offsets[j]) / fit->scaling.scales[j]);
  for (size_t k = 0; k < fit->output_count; k++) drawn[fit->input_count + k] = (float)targets[k];
  return drawn;
}

/* Runs a tile of rows. Leaves the outputs and their misses, and returns the sum of the squared
 * misses of the first `count`. */
static float run_rows(const ingot_phases_fit *fit, const size_t rows[INGOT_TILE], size_t count,
                      ingot_random *random, float *units, float *outputs, float *misses) {
  for (size_t i = 0; i < INGOT_TILE; i++) __builtin_prefetch(row_at(fit, rows[i]));
  for (size_t i = 0; i < INGOT_TILE; i++) {
    float drawn[INGOT_PHASES_DESCRIPTOR_COUNT + INGOT_PHASES_MAX_OUTPUTS];
    const float *row = sample_of(fit, rows[i], random, drawn);
    for (size_t j = 0; j < fit->input_count; j++) units[j * INGOT_TILE + i] = row[j];
    for (size_t k = 0; k < fit->output_count; k++)
      misses[k * INGOT_TILE + i] = row[fit->input_count + k];
  }
  ingot_phases_run_tile(fit->model, fit->path, units, outputs);
  float squares[INGOT_TILE] = {0};
  float sum = 0;
  for (size_t k = 0; k < fit->output_count * INGOT_TILE; k += INGOT_TILE)
    for (size_t i = 0; i < INGOT_TILE; i++) {
      misses[k + i] = outputs[k + i] - misses[k + i];
      squares[i] += misses[k + i] * misses[k + i];
    }
  for (size_t i = 0; i < count; i++) sum += squares[i];
  return sum;
}

/* Turns misses into the loss's derivatives by the last layer. The paper's loss is the mean squared
 * miss of a softmax. The default is the sparsemax loss, whose derivative is the miss itself, so
 * that a class which is wrongly zero still learns. */
static void find_slopes(const ingot_phases_fit *fit, const float *outputs, float *misses) {
  const size_t size = fit->output_count * INGOT_TILE;
  const float weight = 2 / (float)(fit->settings.batch * fit->output_count);
  for (size_t k = 0; k < size; k++) misses[k] *= weight;
  if (fit->settings.recipe != INGOT_PHASES_PAPER) return;
  for (size_t i = 0; i < INGOT_TILE; i++) {
    float mean = 0;
    for (size_t k = i; k < size; k += INGOT_TILE) mean += outputs[k] * misses[k];
    for (size_t k = i; k < size; k += INGOT_TILE) misses[k] = outputs[k] * (misses[k] - mean);
  }
}

/* The last batch of an epoch is filled up from its start. */
static void run_slice(const ingot_phases_fit *fit, size_t first, float *gradient) {
  const ingot_network *network = &fit->model->network;
  const size_t tile_size = ingot_network_tile_size(network);
  float outputs[INGOT_PHASES_MAX_OUTPUTS * INGOT_TILE];
  float squares = 0;
  ingot_random random =
      ingot_random_stream(~fit->settings.seed, ((uint64_t)fit->epoch << 32) + first);
  for (size_t tile = 0; tile < SLICE_TILES; tile++) {
    float *units = fit->units + tile * tile_size;
    float *slopes = fit->slopes + tile * tile_size;
    float *misses = slopes + ingot_network_output_offset(network);
    size_t rows[INGOT_TILE];
    for (size_t i = 0; i < INGOT_TILE; i++)
      rows[i] = fit->order[(first + tile * INGOT_TILE + i) % fit->samples.count];
    squares += run_rows(fit, rows, INGOT_TILE, &random, units, outputs, misses);
    find_slopes(fit, outputs, misses);
    INGOT_SIMD_SELECT(ingot_network_backward, fit->path)(network, units, slopes, false);
  }
  INGOT_SIMD_SELECT(ingot_network_gradient, fit->path)
  (network, fit->units, fit->slopes, SLICE_TILES, gradient);
  gradient[fit->parameter_count] = squares;
}

/* Leaves the batch's sums in the first slice. */
static void run_batch(MPI_Comm comm, const ingot_phases_fit *fit, size_t first) {
  const int slices = (int)(fit->settings.batch / INGOT_PHASES_SLICE);
  const int rank = ingot_rank(comm);
  const int ranks = ingot_rank_count(comm);
  const size_t size = fit->parameter_count + 1;
  for (int s = rank; s < slices; s += ranks)
    run_slice(fit, first + (size_t)s * INGOT_PHASES_SLICE, fit->gradients + s * size);
  for (int s = 0; ranks > 1 && s < slices; s++)
    MPI_Bcast(fit->gradients + s * size, (int)size, MPI_FLOAT, s % ranks, comm);
  float *restrict sum = fit->gradients;
  for (int s = 1; s < slices; s++) {
    const float *restrict part = fit->gradients + s * size;
    for (size_t i = 0; i < size; i++) sum[i] += part[i];
  }
}

/* The default recipe's rate rises over the first 2% of the steps and then falls to zero. */
static void take_step(ingot_phases_fit *fit, size_t step) {
  const double rate = fit->settings.rate;
  const double warming = .02;
  const double decay = .01;
  if (fit->settings.recipe == INGOT_PHASES_PAPER) {
    INGOT_SIMD_SELECT(ingot_adam_step, fit->path)
    (&fit->adam, fit->model->network.parameters, fit->gradients, (float)rate, 0);
    return;
  }
  const double done = ((double)(fit->epoch * fit->steps_per_epoch + step) + .5) /
                      (double)(fit->settings.epochs * fit->steps_per_epoch);
  ingot_soap_step(&fit->soap, fit->gradients, (float)(rate * fmin(done / warming, 1 - done)),
                  (float)decay);
}

static double validation_error(const ingot_phases_fit *fit) {
  float outputs[INGOT_PHASES_MAX_OUTPUTS * INGOT_TILE];
  double sum = 0;
  for (size_t first = 0; first < fit->validation_count; first += INGOT_TILE) {
    const size_t left = fit->validation_count - first;
    size_t rows[INGOT_TILE];
    for (size_t i = 0; i < INGOT_TILE; i++)
      rows[i] = fit->training_count + first + (i < left ? i : 0);
    sum += run_rows(fit, rows, left < INGOT_TILE ? left : INGOT_TILE, NULL, fit->units, outputs,
                    fit->slopes);
  }
  return sum / (double)(fit->validation_count * fit->output_count);
}

ingot_status ingot_phases_fit_epoch(MPI_Comm comm, ingot_phases_fit *fit, ingot_error *error) {
  INGOT_REQUIRE(fit->samples.count && fit->epoch < fit->settings.epochs, INGOT_FAILED,
                "no epoch is left to run");
  ingot_random random = ingot_random_stream(fit->settings.seed, 1 + fit->epoch);
  ingot_random_permutation(&random, fit->samples.count, fit->order);
  for (size_t i = 0; i < fit->samples.count; i++)
    fit->order[i] = ingot_subset_at(fit->samples, fit->order[i]);
  double squares = 0;
  for (size_t step = 0; step < fit->steps_per_epoch; step++) {
    run_batch(comm, fit, step * fit->settings.batch);
    squares += fit->gradients[fit->parameter_count];
    take_step(fit, step);
  }
  /* Ranks on unlike processors would round differently, and drift apart. */
  float *parameters = fit->model->network.parameters;
  MPI_Bcast(parameters, (int)fit->parameter_count, MPI_FLOAT, 0, comm);
  double *errors = ingot_matrix_row(fit->model->curve, fit->epoch++);
  errors[0] = squares / (double)(fit->steps_per_epoch * fit->settings.batch * fit->output_count);
  errors[1] = validation_error(fit);
  for (size_t i = 0; i < fit->parameter_count; i++)
    INGOT_REQUIRE(isfinite(parameters[i]), INGOT_FAILED,
                  "training diverged in epoch %zu; try a lower --rate", fit->epoch);
  if (errors[1] < fit->best_error) {
    fit->best_error = errors[1];
    memcpy(fit->best, parameters, fit->parameter_count * sizeof *fit->best);
  }
  return INGOT_OK;
}

ingot_status ingot_phases_fit_save(const ingot_phases_fit *fit, ingot_buffer *bytes,
                                   ingot_error *error) {
  for (const piece *p = fit->pieces; p->bytes; p++)
    INGOT_TRY(ingot_buffer_append(bytes, p->bytes, p->size, error));
  return INGOT_OK;
}

ingot_status ingot_phases_fit_restore(ingot_phases_fit *fit, const char *bytes, size_t size,
                                      ingot_error *error) {
  size_t expected = 0;
  for (const piece *p = fit->pieces; p->bytes; p++) expected += p->size;
  INGOT_REQUIRE(size == expected, INGOT_BAD_INPUT, "the checkpoint is of another network");
  for (const piece *p = fit->pieces; p->bytes; bytes += p++->size) memcpy(p->bytes, bytes, p->size);
  return INGOT_OK;
}

void ingot_phases_fit_finish(ingot_phases_fit *fit) {
  ingot_network *network = &fit->model->network;
  memcpy(network->parameters, fit->best, fit->parameter_count * sizeof *fit->best);
  ingot_network_absorb_scaling(network, fit->scaling.offsets, fit->scaling.scales);
}
