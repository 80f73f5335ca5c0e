#include "learn/soap.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

/* The covariances need not see every gradient, and their eigenvectors drift slowly. */
enum { WORK_MATRICES = 3, STEPS_PER_SAMPLE = 4, STEPS_PER_REFRESH = 40 };
static const float mean_memory = .95f;
static const float square_memory = .99f;
static const float covariance_memory = .97f;

/* One side of a layer. The rows of `basis` are the eigenvectors of `covariance`. */
typedef struct {
  int size;
  float *covariance, *basis;
} side;

typedef struct {
  side left, right;       /* outputs; inputs and the bias */
  float *means, *squares; /* of the gradient in those bases */
  size_t state_count;
} layer;

static size_t state_count_of(size_t rows, size_t columns) {
  return 2 * (rows * rows + columns * columns + rows * columns);
}

static layer layer_at(const ingot_network *network, int index, float *state) {
  const int m = network->widths[index + 1];
  const int n = network->widths[index] + 1;
  float *right = state + 2 * m * m;
  float *moments = right + 2 * n * n;
  return (layer){.left = {.size = m, .covariance = state, .basis = state + m * m},
                 .right = {.size = n, .covariance = right, .basis = right + n * n},
                 .means = moments,
                 .squares = moments + m * n,
                 .state_count = state_count_of(m, n)};
}

ingot_status ingot_soap_create(ingot_arena *arena, const ingot_network *network, ingot_soap *soap,
                               ingot_error *error) {
  *soap = (ingot_soap){.network = network};
  for (int i = 0; i < network->layer_count; i++) {
    const size_t m = network->widths[i + 1];
    const size_t n = network->widths[i] + 1;
    const size_t most = m > n ? m : n;
    soap->state_count += state_count_of(m, n);
    if (most * most > soap->work_stride) soap->work_stride = most * most;
  }
  INGOT_ALLOCATE(arena, soap->state, soap->state_count);
  INGOT_ALLOCATE(arena, soap->work, WORK_MATRICES * soap->work_stride);
  float *state = soap->state;
  for (int i = 0; i < network->layer_count; i++) {
    const layer l = layer_at(network, i, state);
    for (int k = 0; k < l.left.size; k++) l.left.basis[k * l.left.size + k] = 1;
    for (int k = 0; k < l.right.size; k++) l.right.basis[k * l.right.size + k] = 1;
    state += l.state_count;
  }
  return INGOT_OK;
}

/* matrix = L matrix R' into the bases, or L' matrix R out of them. */
static void rotate(const layer *l, bool into, float *matrix, float *work) {
  const int m = l->left.size;
  const int n = l->right.size;
  cblas_sgemm(CblasRowMajor, into ? CblasNoTrans : CblasTrans, CblasNoTrans, m, n, m, 1,
              l->left.basis, m, matrix, n, 0, work, n);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, into ? CblasTrans : CblasNoTrans, m, n, n, 1, work, n,
              l->right.basis, n, 0, matrix, n);
}

static void sample(const layer *l, const float *gradient) {
  const int m = l->left.size;
  const int n = l->right.size;
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, m, m, n, 1 - covariance_memory, gradient, n,
              gradient, n, covariance_memory, l->left.covariance, m);
  cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, n, n, m, 1 - covariance_memory, gradient, n,
              gradient, n, covariance_memory, l->right.covariance, n);
}

/* One step of subspace iteration. The shift keeps the directions of a null space where they are. */
static void refresh(const side *s, float *work, float *more_work) {
  const int n = s->size;
  float trace = 0;
  for (int k = 0; k < n; k++) trace += s->covariance[k * n + k];
  if (!(trace > 0)) return;
  memcpy(work, s->basis, (size_t)n * n * sizeof *work);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1 / trace, work, n, s->covariance,
              n, 1e-7f, s->basis, n);
  LAPACKE_sgeqrf_work(LAPACK_COL_MAJOR, n, n, s->basis, n, more_work, work, n * n);
  LAPACKE_sorgqr_work(LAPACK_COL_MAJOR, n, n, n, s->basis, n, more_work, work, n * n);
}

static void step_layer(const ingot_soap *soap, const layer *l, const float *gradient,
                       float *parameters, float step, float shrinking) {
  /* Keeps the averages of a dead unit out of the slow subnormal range. */
  const float trickle = 1e-14f;
  const float epsilon = 1e-10f;
  const int m = l->left.size;
  const int n = l->right.size;
  const int inputs = n - 1;
  float *matrix = soap->work;
  float *work = matrix + soap->work_stride;
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < inputs; j++) matrix[i * n + j] = gradient[i * inputs + j] + trickle;
    matrix[i * n + inputs] = gradient[m * inputs + i] + trickle;
  }
  const bool early = soap->steps <= STEPS_PER_SAMPLE;
  if (early || soap->steps % STEPS_PER_SAMPLE == 0) sample(l, matrix);
  if (early || soap->steps % STEPS_PER_REFRESH == 0) {
    rotate(l, false, l->means, work);
    refresh(&l->left, work, work + soap->work_stride);
    refresh(&l->right, work, work + soap->work_stride);
    rotate(l, true, l->means, work);
  }
  rotate(l, true, matrix, work);
  for (int k = 0; k < m * n; k++) {
    l->means[k] += (1 - mean_memory) * (matrix[k] - l->means[k]);
    l->squares[k] += (1 - square_memory) * (matrix[k] * matrix[k] - l->squares[k]);
    /* After a refresh the squares are stale; the mean's own square bounds the step. */
    const float floor = (1 - mean_memory) * l->means[k] * l->means[k];
    matrix[k] = l->means[k] / (sqrtf(l->squares[k] + floor) + epsilon);
  }
  rotate(l, false, matrix, work);
  for (int i = 0; i < m; i++) {
    float *weights = parameters + i * inputs;
    for (int j = 0; j < inputs; j++) weights[j] = shrinking * weights[j] - step * matrix[i * n + j];
    parameters[m * inputs + i] -= step * matrix[i * n + inputs];
  }
}

void ingot_soap_step(ingot_soap *soap, const float *gradient, float rate, float decay) {
  const double steps = (double)++soap->steps;
  const float step =
      (float)(rate * sqrt(1 - pow(square_memory, steps)) / (1 - pow(mean_memory, steps)));
  float *state = soap->state;
  float *parameters = soap->network->parameters;
  for (int i = 0; i < soap->network->layer_count; i++) {
    const layer l = layer_at(soap->network, i, state);
    step_layer(soap, &l, gradient, parameters, step, 1 - rate * decay);
    state += l.state_count;
    gradient += l.left.size * l.right.size;
    parameters += l.left.size * l.right.size;
  }
}
