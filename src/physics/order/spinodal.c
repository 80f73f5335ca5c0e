#include "physics/order/spinodal.h"

#include "physics/order/onsager.h"
#include "physics/order/waves.h"

#include <math.h>

enum { MOST_STEPS = 60, GRADES = INGOT_ORDER_GRADES };

/* As shares of the temperature. */
static const double cooling_tolerance = 2e-4;
static const double extrapolation_tolerance = .02;
static const double bisection_tolerance = 1e-3;
static const double mean_field_tolerance = 1e-4;
static const double onsager_tolerance = .02; /* of the last secant step, which is then far better */

static const double ideal_kelvin = 1e-3; /* a mean-field spinodal below this is none */
static const double least_kelvin = 20;   /* at which an incoherent spinodal is looked for */
static const double flat_share = .3; /* of the mean-field spinodal: only a flat peak gives less */
static const double first_guess = 1000; /* K */
static const double onsager_share = .7; /* of the mean-field spinodal, as a first guess */

/* Finds the spinodal of interactions that are held as they are. */
typedef ingot_status finder(ingot_order_stiffness *stiffness, ingot_order_spinodal *spinodal,
                            ingot_error *error);

static ingot_status in_mean_field(ingot_order_stiffness *stiffness, ingot_order_spinodal *spinodal,
                                  ingot_error *error) {
  (void)error;
  spinodal->wave = ingot_order_softest(stiffness);
  spinodal->kelvin = -spinodal->wave.stiffness / INGOT_BOLTZMANN_RY;
  return INGOT_OK;
}

/* Moves spinodal->kelvin to where the softest stiffness is `target`. Its square root is nearly
 * linear in the temperature, with about the slope `*slope`, which is updated. */
static ingot_status cool_until(ingot_order_stiffness *stiffness, const ingot_order_mesh *mesh,
                               double target, double *slope, ingot_order_spinodal *spinodal,
                               ingot_error *error) {
  INGOT_SCRATCH(scratch);
  double complex *waves;
  double too_cold = 0;
  double too_hot = INFINITY;
  double last_kelvin = 0;
  double last_excess = 0;
  INGOT_TRY(ingot_order_stiffness_sample(&scratch, stiffness, mesh, &waves, error));
  for (int step = 0; step < MOST_STEPS; step++) {
    const double kelvin = spinodal->kelvin;
    INGOT_TRY(ingot_order_onsager_solve(stiffness, mesh, waves, kelvin, error));
    spinodal->wave = ingot_order_softest(stiffness);
    const double softest = spinodal->wave.stiffness;
    const double excess = copysign(sqrt(fabs(softest)), softest) - sqrt(target);
    const double secant = (excess - last_excess) / (kelvin - last_kelvin);
    if (step && secant > 0) *slope = secant;
    *(excess > 0 ? &too_hot : &too_cold) = kelvin;
    double next = fmin(fmax(kelvin - excess / *slope, .75 * kelvin), 1.5 * kelvin);
    if (next < too_cold || next > too_hot) next = (too_cold + too_hot) / 2;
    spinodal->kelvin = next;
    if (step && fabs(next - kelvin) < cooling_tolerance * kelvin) return INGOT_OK;
    last_kelvin = kelvin;
    last_excess = excess;
  }
  return INGOT_ERROR(INGOT_FAILED, "the search for the spinodal did not converge near %.0f K",
                     spinodal->kelvin);
}

/* To x = 0 by the parabola through three points. Its quadratic term is the uncertainty. */
static void extrapolate(const double *x, const double *t, ingot_order_spinodal *spinodal) {
  const double coarse = (t[1] - t[0]) / (x[1] - x[0]);
  const double fine = (t[2] - t[1]) / (x[2] - x[1]);
  const double curvature = (fine - coarse) / (x[2] - x[0]) * x[1] * x[2];
  spinodal->kelvin = t[2] - fine * x[2] + curvature;
  spinodal->uncertainty = fabs(curvature);
}

/* On a finite mesh the sum rule keeps every stiffness positive. So each mesh is cooled only until
 * the correlation length is a fixed share of its supercell, which leaves an error of a / N +
 * b / N^2 wherever the peak lies, and the temperatures are extrapolated in 1 / N. A flat peak
 * needs a fourth mesh. */
static ingot_status with_onsager_field(ingot_order_stiffness *stiffness,
                                       ingot_order_spinodal *spinodal, ingot_error *error) {
  const double scale = ingot_order_onsager_scale(stiffness);
  if (scale < ideal_kelvin * INGOT_BOLTZMANN_RY) {
    *spinodal = (ingot_order_spinodal){.wave = ingot_order_softest(stiffness)};
    return INGOT_OK;
  }
  double x[GRADES + 1];
  double t[GRADES + 1];
  double slope = INGOT_BOLTZMANN_RY / sqrt(scale);
  spinodal->kelvin = scale / INGOT_BOLTZMANN_RY;
  for (int g = 0; g <= GRADES; g++) {
    const ingot_order_mesh *mesh = &stiffness->lattice->graded[g % GRADES];
    if (g == GRADES) INGOT_TRY(ingot_order_finest_mesh(stiffness->lattice, &mesh, error));
    x[g] = 1. / mesh->fineness;
    if (g)
      spinodal->kelvin =
          t[g - 1] - fmin(sqrt(2 * scale) * (x[g - 1] - x[g]) / slope, .1 * t[g - 1]);
    INGOT_TRY(cool_until(stiffness, mesh, 2 * scale * x[g] * x[g], &slope, spinodal, error));
    t[g] = spinodal->kelvin;
    if (g < GRADES - 1) continue;
    extrapolate(x + g - 2, t + g - 2, spinodal);
    spinodal->flat = g == GRADES || spinodal->kelvin < flat_share * scale / INGOT_BOLTZMANN_RY;
    if (spinodal->uncertainty < extrapolation_tolerance * spinodal->kelvin) break;
  }
  return INGOT_OK;
}

/* A wave that gains less over the special point beside it than S(2) is accurate to, is that point.
 */
static void round_wave(const ingot_order_stiffness *stiffness, ingot_order_wave *wave) {
  const double noise = .005;
  double q[3];
  if (!ingot_order_special_point_near(stiffness->lattice, wave, q)) return;
  const ingot_order_wave special = ingot_order_softest_at(stiffness, q);
  if (special.stiffness - wave->stiffness < noise * ingot_order_onsager_scale(stiffness))
    *wave = special;
}

static ingot_status find_at(const ingot_order_interactions *interactions, finder *find,
                            double kelvin, ingot_order_spinodal *spinodal, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  ingot_order_stiffness stiffness;
  INGOT_TRY(ingot_order_stiffness_create(&scratch, interactions, kelvin, &stiffness, error));
  INGOT_TRY(find(&stiffness, spinodal, error));
  INGOT_REQUIRE(isfinite(spinodal->kelvin), INGOT_FAILED, "the interactions are not finite");
  spinodal->kelvin = fmax(spinodal->kelvin, 0);
  round_wave(&stiffness, &spinodal->wave);
  ingot_order_polarisation(&stiffness, &spinodal->wave, spinodal->polarisation);
  return INGOT_OK;
}

/* The secant method on the electrons' temperature, and bisection where that overshoots, as it does
 * beside a Curie point. Its last step is `tolerance` at most. */
static ingot_status find_fixed_point(const ingot_order_interactions *interactions, finder *find,
                                     double kelvin, double tolerance,
                                     ingot_order_spinodal *spinodal, ingot_error *error) {
  double last_kelvin = 0;
  double last_found = 0;
  double too_cold = 0;
  double too_hot = INFINITY;
  for (int step = 0; step < MOST_STEPS; step++) {
    INGOT_TRY(find_at(interactions, find, kelvin, spinodal, error));
    const double found = spinodal->kelvin;
    if (interactions->temperature_count == 1 || found == kelvin) return INGOT_OK;
    const double slope = step ? fmin((found - last_found) / (kelvin - last_kelvin), .5) : 0;
    last_kelvin = kelvin;
    last_found = found;
    *(found > kelvin ? &too_cold : &too_hot) = kelvin;
    kelvin = fmax(kelvin + (found - kelvin) / (1 - slope), 0);
    if (kelvin < too_cold || kelvin > too_hot) kelvin = (too_cold + too_hot) / 2;
    spinodal->kelvin = kelvin;
    if (step && fabs(kelvin - last_kelvin) <= tolerance * kelvin) return INGOT_OK;
  }
  return INGOT_ERROR(INGOT_FAILED,
                     "the spinodal and the electrons' temperature did not meet (%.0f and %.0f K)",
                     last_found, last_kelvin);
}

ingot_status ingot_order_spinodal_mean_field(const ingot_order_interactions *interactions,
                                             ingot_order_spinodal *spinodal, ingot_error *error) {
  *spinodal = (ingot_order_spinodal){0};
  return find_fixed_point(interactions, in_mean_field, first_guess, mean_field_tolerance, spinodal,
                          error);
}

ingot_status ingot_order_spinodal_onsager(const ingot_order_interactions *interactions,
                                          ingot_order_spinodal *spinodal, ingot_error *error) {
  INGOT_TRY(find_at(interactions, in_mean_field, first_guess, spinodal, error));
  return find_fixed_point(interactions, with_onsager_field, onsager_share * spinodal->kelvin,
                          onsager_tolerance, spinodal, error);
}

/* The lowest eigenvalue of Z - S(0) - m m^T at that temperature. */
static ingot_status incoherent_stiffness(const ingot_order_interactions *interactions,
                                         const double *misfits, double kelvin, double *lowest,
                                         ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_order_mesh *mesh = &interactions->lattice->graded[0];
  ingot_order_stiffness s;
  double misfit[INGOT_ORDER_MAX_SPECIES];
  double modes[INGOT_ORDER_MAX_MODES] = {0};
  INGOT_TRY(ingot_order_stiffness_create(&scratch, interactions, kelvin, &s, error));
  INGOT_TRY(ingot_order_onsager_solve(&s, mesh, s.coarse, kelvin, error));
  ingot_order_interpolate(interactions, misfits, s.species, kelvin, misfit);
  for (int i = 0; i < s.modes; i++)
    for (int a = 0; a < s.species; a++) modes[i] += s.basis[a][i] * misfit[a];
  for (int i = 0; i < s.modes; i++)
    for (int j = 0; j < s.modes; j++) s.field[i * s.modes + j] -= modes[i] * modes[j];
  *lowest = ingot_order_uniform_stiffness(&s);
  return INGOT_OK;
}

ingot_status ingot_order_spinodal_incoherent(const ingot_order_interactions *interactions,
                                             const double *misfits, double coldest, double *kelvin,
                                             ingot_error *error) {
  double unstable = fmax(coldest, least_kelvin);
  double stable = INFINITY;
  double lowest;
  *kelvin = 0;
  INGOT_TRY(incoherent_stiffness(interactions, misfits, unstable, &lowest, error));
  if (lowest >= 0) return INGOT_OK;
  for (int step = 0; step < MOST_STEPS && stable > (1 + bisection_tolerance) * unstable; step++) {
    *kelvin = isinf(stable) ? 2 * unstable : (stable + unstable) / 2;
    INGOT_TRY(incoherent_stiffness(interactions, misfits, *kelvin, &lowest, error));
    *(lowest < 0 ? &unstable : &stable) = *kelvin;
  }
  return INGOT_OK;
}
