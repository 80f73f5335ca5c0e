/* With x = ln r and M = 1 + (z - V) / c^2 (Koelling and Harmon),
 *
 *   d/dx (P, Q) = [1, b; c, -1] (P, Q),      b = r M,   c = l (l + 1) / (r M) + r (V - z).
 *
 * A step is the exponential of the fourth-order Magnus expansion. Its determinant is 1, so the
 * Wronskian is exact, and its adjugate takes the irregular solution back in. */
#include "physics/kkr/scattering/radial_waves.h"

#include "physics/atom/level.h"
#include "physics/kkr/scattering/lanes.h"

#include <math.h>

/* The mesh is taken in runs of so many points, one stage of a step at a time: whole steps are such
 * long chains of operations that the processor could not overlap them. */
enum { RUN = 32 };

typedef struct {
  lanes b, c;
} coefficients;

/* The matrix [a, b; c, -a], and its square, which is a number. */
typedef struct {
  lanes a, b, c, square;
} exponent;

typedef struct {
  lanes p, q;
} pair;

typedef struct {
  lanes step[2][2]; /* to the next point */
  pair regular;
  lanes weight; /* of P P in the density */
} point;
_Static_assert(sizeof(point) <= INGOT_KKR_WAVE_WORK, "the work array is too small");

typedef struct {
  lanes energy;
  ingot_doubles barrier;
  double inverse_c2;
} equation;

/* Returns 1 / b. */
static inline lanes set_coefficients(const equation *e, double r, double potential,
                                     coefficients *at) {
  const lanes excess = {r * (e->energy.re - potential), r * e->energy.im};
  const lanes b = {r + e->inverse_c2 * excess.re, e->inverse_c2 * excess.im};
  const lanes inverse = lanes_inverse(b);
  lanes_store(b, &at->b);
  lanes_store(lanes_subtract(lanes_weigh(e->barrier, inverse), excess), &at->c);
  return inverse;
}

static inline lanes weighted(double first, lanes a, double middle, lanes b, double last, lanes c) {
  return (lanes){first * a.re + middle * b.re + last * c.re,
                 first * a.im + middle * b.im + last * c.im};
}

static inline lanes cubic(lanes x, double c0, double c1, double c2, double c3) {
  const lanes inner = {c2 + c3 * x.re, c3 * x.im};
  return lanes_plus_product(lanes_of(c0), x, lanes_plus_product(lanes_of(c1), x, inner));
}

static inline void set_exponent(double h, const coefficients *from, const coefficients *half,
                                const coefficients *to, exponent *x) {
  const double less = h * (1 - h) / 6;
  const double more = h * (1 + h) / 6;
  lanes a =
      lanes_scale(h * h / 12, lanes_minus_product(lanes_multiply(to->b, from->c), from->b, to->c));
  a.re += h;
  const lanes b = weighted(more, from->b, 2 * h / 3, half->b, less, to->b);
  const lanes c = weighted(less, from->c, 2 * h / 3, half->c, more, to->c);
  lanes_store(a, &x->a);
  lanes_store(b, &x->b);
  lanes_store(c, &x->c);
  lanes_store(lanes_plus_product(lanes_multiply(a, a), b, c), &x->square);
}

static inline void fill_step(const exponent *x, lanes step[2][2]) {
  const lanes cosh = cubic(x->square, 1, 1 / 2., 1 / 24., 1 / 720.);
  const lanes sinh = cubic(x->square, 1, 1 / 6., 1 / 120., 1 / 5040.);
  lanes_store(lanes_plus_product(cosh, sinh, x->a), &step[0][0]);
  lanes_store(lanes_multiply(sinh, x->b), &step[0][1]);
  lanes_store(lanes_multiply(sinh, x->c), &step[1][0]);
  lanes_store(lanes_minus_product(cosh, sinh, x->a), &step[1][1]);
}

/* The power law that the equation has at the first point, taken at z = 0. */
static pair start(const ingot_kkr_sphere *sphere, equation e) {
  e.energy = lanes_of(0);
  coefficients at;
  set_coefficients(&e, sphere->mesh->r[0], sphere->potential[0], &at);
  pair y = {lanes_of(1), lanes_of(0)};
  for (int lane = 0; lane < LANES; lane++)
    y.q.re[lane] = (sqrt(fmax(1 + at.b.re[lane] * at.c.re[lane], 0)) - 1) / at.b.re[lane];
  return y;
}

/* The steps from `count` points on from `first`, and the weights of these and the next point. */
static void fill_run(const ingot_kkr_sphere *sphere, const double *halfway, equation e, int first,
                     int count, point *points) {
  const double *r = sphere->mesh->r + first;
  const double h = sphere->mesh->step;
  const double half_ratio = exp(h / 2);
  coefficients whole[RUN + 1];
  coefficients half[RUN];
  exponent exponents[RUN];
  for (int i = 0; i <= count; i++) {
    const lanes inverse = set_coefficients(&e, r[i], sphere->potential[first + i], &whole[i]);
    lanes weight = lanes_weigh(e.inverse_c2 * e.barrier, lanes_multiply(inverse, inverse));
    weight.re += 1;
    lanes_store(weight, &points[first + i].weight);
  }
  for (int i = 0; i < count; i++)
    set_coefficients(&e, r[i] * half_ratio, halfway[first + i], &half[i]);
  for (int i = 0; i < count; i++)
    set_exponent(h, &whole[i], &half[i], &whole[i + 1], &exponents[i]);
  for (int i = 0; i < count; i++) fill_step(&exponents[i], points[first + i].step);
}

static void go_out(const ingot_kkr_sphere *sphere, const double *halfway, const equation *e,
                   point *points) {
  const int steps = sphere->mesh->count - 1;
  pair y = start(sphere, *e);
  points[0].regular = y;
  for (int first = 0; first < steps; first += RUN) {
    const int count = steps - first < RUN ? steps - first : RUN;
    fill_run(sphere, halfway, *e, first, count, points);
    for (point *at = points + first; at < points + first + count; at++) {
      y = (pair){lanes_plus_product(lanes_multiply(at->step[0][0], y.p), at->step[0][1], y.q),
                 lanes_plus_product(lanes_multiply(at->step[1][0], y.p), at->step[1][1], y.q)};
      lanes_store(y.p, &at[1].regular.p);
      lanes_store(y.q, &at[1].regular.q);
    }
  }
}

/* R is scaled so that its Wronskian with H is 1. */
static void come_in(const ingot_atom_radial *mesh, double inverse_c2, const point *points, pair h,
                    ingot_kkr_wave *waves, int count) {
  const pair *last = &points[mesh->count - 1].regular;
  const lanes scale =
      lanes_inverse(lanes_minus_product(lanes_multiply(last->p, h.q), last->q, h.p));
  lanes norms[2] = {lanes_of(0), lanes_of(0)};
  for (int i = mesh->count - 1; i >= 0; i--) {
    const point *at = &points[i];
    if (i + 1 < mesh->count)
      h = (pair){lanes_minus_product(lanes_multiply(at->step[1][1], h.p), at->step[0][1], h.q),
                 lanes_minus_product(lanes_multiply(at->step[0][0], h.q), at->step[1][0], h.p)};
    const pair r = {lanes_multiply(scale, at->regular.p), lanes_multiply(scale, at->regular.q)};
    const pair left = {lanes_multiply(at->weight, r.p), lanes_scale(inverse_c2, r.q)};
    const lanes square = lanes_plus_product(lanes_multiply(left.p, r.p), left.q, r.q);
    const lanes mixed = lanes_plus_product(lanes_multiply(left.p, h.p), left.q, h.q);
    norms[0] = lanes_add(norms[0], lanes_scale(mesh->dr[i], square));
    norms[1] = lanes_add(norms[1], lanes_scale(mesh->dr[i], mixed));
    for (int lane = 0; lane < count; lane++) {
      if (waves[lane].squares) waves[lane].squares[i] = lanes_get(&square, lane);
      if (waves[lane].mixed) waves[lane].mixed[i] = lanes_get(&mixed, lane);
      if (waves[lane].values) waves[lane].values[i] = lanes_get(&r.p, lane);
    }
  }
  const lanes surface[2] = {lanes_multiply(scale, last->p), lanes_multiply(scale, last->q)};
  for (int lane = 0; lane < count; lane++)
    for (int j = 0; j < 2; j++) {
      waves[lane].regular[j] = lanes_get(&surface[j], lane);
      waves[lane].norms[j] = lanes_get(&norms[j], lane);
    }
}

void INGOT_SIMD_NAME(ingot_kkr_waves)(const ingot_kkr_sphere *sphere, const double *halfway,
                                      ingot_kkr_wave *waves, int count, void *work) {
  for (int first = 0; first < count; first += LANES) {
    const int used = count - first < LANES ? count - first : LANES;
    equation e = {.inverse_c2 = sphere->relativistic ? pow(INGOT_LIGHT_SPEED, -2) : 0};
    pair irregular = {lanes_of(0), lanes_of(0)};
    for (int lane = 0; lane < LANES; lane++) {
      const ingot_kkr_wave *wave = &waves[first + (lane < used ? lane : 0)];
      lanes_set(&e.energy, lane, wave->energy);
      ((double *)&e.barrier)[lane] = wave->l * (wave->l + 1);
      lanes_set(&irregular.p, lane, wave->irregular[0]);
      lanes_set(&irregular.q, lane, wave->irregular[1]);
    }
    go_out(sphere, halfway, &e, work);
    come_in(sphere->mesh, e.inverse_c2, work, irregular, waves + first, used);
  }
}
