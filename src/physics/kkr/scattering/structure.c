/* The free Green function is -(the integral over t of (4 pi t)^(-3/2) exp(z t - x^2 / 4 t)). Cut at
 * t0, with q = k + G, it gives (Ham and Segall's form of Ewald's method)
 *
 *   kappa^l D_L = (4 pi i^l / volume) sum_G exp(-i q.offset) q^l Y_L(q) exp((z - q^2) t0) / (z -
 * q^2)
 *               - (2^-l / sqrt(4 pi)) sum_R exp(i k.R) X^l Y_L(X) I_l(X)  +  a term for the site
 * itself,
 *
 *   I_l = the integral up to t0 of t^(-3/2 - l) exp(z t - X^2 / 4 t) = sum_n z^n I_(l-n)(z = 0) /
 * n!.
 *
 * Far from the positive axis that would lose digits, and the plain sum of Hankel functions serves.
 */
#include "physics/kkr/scattering/structure_parts.h"

#include "physics/crystal/geometry.h"
#include "physics/kkr/scattering/bessel.h"

#include <stdlib.h>
#include <string.h>

enum { TERMS = 72 };
/* Terms are dropped below exp(-ewald_decay), or exp(-direct_decay) of the nearest neighbour's. */
static const double ewald_decay = 21;
static const double direct_decay = 16;
static const double direct_above = 6;      /* Im kappa x the neighbour distance */
static const double same_distance = 1e-12; /* bohr */
static const double highest_energy = 5;
static const double longest_split = 2.5;

static int by_distance(const void *a, const void *b) {
  const ingot_kkr_neighbour *x = a;
  const ingot_kkr_neighbour *y = b;
  return (x->length > y->length) - (x->length < y->length);
}

static int by_length(const void *a, const void *b) {
  const ingot_kkr_plane_wave *x = a;
  const ingot_kkr_plane_wave *y = b;
  return (x->length > y->length) - (x->length < y->length);
}

static void widen(int *reach, const int n[3]) {
  for (int i = 0; i < 3; i++)
    if (abs(n[i]) > *reach) *reach = abs(n[i]);
}

static double ewald_distance(const ingot_kkr_structure *s, double energy) {
  return sqrt(4 * s->split * (ewald_decay + fmax(energy, 0) * s->split));
}

static double ewald_wave_number(const ingot_kkr_structure *s, double energy) {
  return sqrt(ewald_decay / s->split + fmax(energy, 0));
}

/* moments[j] = I_(top - j) at z = 0. By parts, X^2 I_(p+1) / 4 = (p + 1/2) I_p + the end's term. */
static void fill_moments(double length, double split, int top, double *moments) {
  const double quarter = length * length / 4;
  const double gaussian = exp(-quarter / split);
  moments[top] = sqrt(M_PI / quarter) * erfc(sqrt(quarter / split));
  double end = gaussian / sqrt(split);
  for (int p = 0; p < top; p++) {
    moments[top - p - 1] = ((p + 0.5) * moments[top - p] + end) / quarter;
    end /= split;
  }
  end = gaussian * sqrt(split);
  for (int p = -1; p >= -TERMS; p--) {
    moments[top - p] = (quarter * moments[top - p - 1] - end) / (p + 0.5);
    end *= split;
  }
}

static bool is_listed(const lattice_walk *walk, bool diagonal) {
  const int *n = walk->n;
  return !diagonal || (n[2] ? n[2] : n[1] ? n[1] : n[0]) > 0;
}

static ingot_status list_neighbours(ingot_arena *arena, ingot_kkr_structure *s,
                                    ingot_kkr_pair *pair, ingot_error *error) {
  const double ewald_radius = ewald_distance(s, highest_energy);
  const double direct_radius = s->crystal->neighbour_distance * (1 + direct_decay / direct_above);
  const lattice_walk all =
      lattice_walk_begin(s->crystal->vectors, pair->offset, fmax(ewald_radius, direct_radius));
  for (lattice_walk w = all; lattice_walk_next(&w);) pair->count += is_listed(&w, pair == s->pairs);
  INGOT_ALLOCATE(arena, pair->neighbours, pair->count);
  ingot_kkr_neighbour *next = pair->neighbours;
  for (lattice_walk w = all; lattice_walk_next(&w);) {
    if (!is_listed(&w, pair == s->pairs)) continue;
    *next = (ingot_kkr_neighbour){
        .n = {w.n[0], w.n[1], w.n[2]}, .x = {w.x[0], w.x[1], w.x[2]}, .length = w.length};
    widen(&s->neighbour_reach, w.n);
    INGOT_ALLOCATE(arena, next->harmonics, s->harmonic_count + INGOT_KKR_HARMONICS_AT_ONCE);
    ingot_crystal_harmonics_at(&s->harmonics, w.x, next->harmonics);
    if (w.length <= ewald_radius) {
      INGOT_ALLOCATE(arena, next->moments, s->harmonics.lmax + TERMS + 1);
      fill_moments(w.length, s->split, s->harmonics.lmax, next->moments);
    }
    next++;
  }
  qsort(pair->neighbours, pair->count, sizeof *pair->neighbours, by_distance);
  for (next = pair->neighbours + 1; next < pair->neighbours + pair->count; next++)
    next->shares_radial = next->length - next[-1].length < same_distance;
  INGOT_ALLOCATE(arena, pair->phases, s->wave_count);
  for (int g = 0; g < s->wave_count; g++)
    pair->phases[g] = cexp(-I * dot3(s->waves[g].g, pair->offset));
  return INGOT_OK;
}

/* Every k is first brought within half a reciprocal vector of the origin along each. */
static double longest_k(const ingot_crystal *crystal) {
  double longest = 0;
  double corner[3];
  for (int i = 0; i < 4; i++) {
    combine3(crystal->reciprocal, .5, i & 1 ? .5 : -.5, i & 2 ? .5 : -.5, corner);
    longest = fmax(longest, length3(corner));
  }
  return longest;
}

static ingot_status list_waves(ingot_arena *arena, ingot_kkr_structure *s, ingot_error *error) {
  const lattice_walk all =
      lattice_walk_begin(s->crystal->reciprocal, (double[3]){0},
                         ewald_wave_number(s, highest_energy) + longest_k(s->crystal));
  for (lattice_walk w = all; lattice_walk_next(&w);) s->wave_count++;
  INGOT_ALLOCATE(arena, s->waves, s->wave_count);
  ingot_kkr_plane_wave *next = s->waves;
  for (lattice_walk w = all; lattice_walk_next(&w);) {
    *next++ = (ingot_kkr_plane_wave){.n = {w.n[0], w.n[1], w.n[2]},
                                     .g = {w.x[0], w.x[1], w.x[2]},
                                     .length = w.length,
                                     .gaussian = exp(-w.length * w.length * s->split)};
    widen(&s->wave_reach, w.n);
  }
  qsort(s->waves, s->wave_count, sizeof *s->waves, by_length);
  return INGOT_OK;
}

static ingot_status list_pairs(ingot_arena *arena, ingot_kkr_structure *s, ingot_error *error) {
  const ingot_crystal *crystal = s->crystal;
  s->pair_count = 1;
  for (int from = 0; from < crystal->cell.site_count; from++)
    for (int to = 0; to < crystal->cell.site_count; to++) {
      if (from == to) continue;
      s->pair_of[from][to] = s->pair_count;
      for (int i = 0; i < 3; i++)
        s->pairs[s->pair_count].offset[i] = crystal->positions[to][i] - crystal->positions[from][i];
      s->pair_count++;
    }
  for (int p = 0; p < s->pair_count; p++) INGOT_TRY(list_neighbours(arena, s, &s->pairs[p], error));
  INGOT_REQUIRE(s->wave_reach <= INGOT_KKR_MAX_REACH && s->neighbour_reach <= INGOT_KKR_MAX_REACH,
                INGOT_BAD_INPUT, "the cell is too long or too oblique for Ewald's sums");
  return INGOT_OK;
}

static ingot_status list_kept(ingot_arena *arena, ingot_kkr_structure *s, ingot_error *error) {
  const ingot_crystal *crystal = s->crystal;
  const int size = crystal->order * crystal->orbitals;
  INGOT_ALLOCATE(arena, s->kept, size);
  for (int i = 0; i < crystal->projector_count; i++) s->kept[crystal->projector[i].from] = 1;
  for (int e = 0; e < size; e++)
    if (s->kept[e]) s->kept[s->kept_count++] = e;
  return INGOT_OK;
}

static ingot_status create(ingot_arena *arena, const ingot_crystal *crystal, int capacity, int top,
                           double ewald, ingot_simd path, ingot_kkr_structure **structure,
                           ingot_error *error) {
  ingot_kkr_structure *s;
  INGOT_ALLOCATE(arena, s, 1);
  s->crystal = crystal;
  s->path = path;
  s->harmonics = ingot_crystal_harmonics_up_to(top);
  s->harmonic_count = (top + 1) * (top + 1);
  /* A plane wave costs more than a neighbour, so the cut favours real space. */
  s->split = fmin(1.6 * pow(crystal->volume, 2. / 3) / (4 * M_PI), longest_split) / ewald;
  INGOT_TRY(list_waves(arena, s, error));
  INGOT_TRY(list_pairs(arena, s, error));
  INGOT_TRY(list_kept(arena, s, error));
  const size_t room = (size_t)capacity + INGOT_KKR_WIDEST;
  INGOT_ALLOCATE(arena, s->k, room);
  INGOT_ALLOCATE(arena, s->weights, room);
  INGOT_ALLOCATE(arena, s->d, room * s->pair_count * s->harmonic_count * 4);
  INGOT_ALLOCATE(arena, s->work,
                 2 * INGOT_KKR_WIDEST *
                     (2 * crystal->order * (crystal->order + 1) + s->kept_count));
  *structure = s;
  return INGOT_OK;
}

ingot_status ingot_kkr_structure_create(ingot_arena *arena, const ingot_crystal *crystal,
                                        int capacity, double ewald, ingot_simd path,
                                        ingot_kkr_structure **structure, ingot_error *error) {
  INGOT_TRY(create(arena, crystal, capacity, 2 * crystal->lmax, ewald, path, structure, error));
  (*structure)->with_slopes = true;
  return INGOT_OK;
}

ingot_status ingot_kkr_structure_create_wide(ingot_arena *arena, const ingot_crystal *crystal,
                                             int capacity, int top, ingot_simd path,
                                             ingot_kkr_structure **structure, ingot_error *error) {
  return create(arena, crystal, capacity, top, 1, path, structure, error);
}

/* The kernel multiplies every sum by (i / kappa)^l, so the radial factors carry (-i)^l. */
static void set_direct(ingot_kkr_structure *s, ingot_kkr_neighbour *neighbour) {
  double complex h[INGOT_CRYSTAL_HARMONICS_MAX_L + 2];
  double complex scale = 1;
  ingot_kkr_hankel(s->kappa, neighbour->length, s->harmonics.lmax, h);
  for (int l = 0; l <= s->harmonics.lmax; l++, scale *= -I / neighbour->length) {
    neighbour->radial[l][0] = scale * h[l + 1];
    neighbour->radial[l][1] = scale * h[l] * (neighbour->length / 2);
  }
}

static void set_screened(const double complex *powers, int terms, int top,
                         ingot_kkr_neighbour *neighbour) {
  double complex integrals[INGOT_CRYSTAL_HARMONICS_MAX_L + 2] = {0};
  double complex scale = -1 / sqrt(4 * M_PI);
  for (int n = 0; n < terms; n++)
    for (int j = 0; j <= top + 1; j++) integrals[j] += powers[n] * neighbour->moments[j + n];
  for (int l = 0; l <= top; l++, scale *= -I / 2) {
    neighbour->radial[l][0] = scale * integrals[top - l];
    neighbour->radial[l][1] = scale * integrals[top - l + 1];
  }
}

/* Fills z^n / n! as far as it matters, and the site's own term. Returns the number of terms. */
static int set_series(ingot_kkr_structure *s, double complex powers[TERMS]) {
  const int terms = (int)fmin(TERMS, 16 + 3.2 * cabs(s->z) * s->split);
  double complex power = 1;
  double time = 1 / (4 * M_PI * sqrt(s->split));
  s->on_site[0] = I * s->kappa / sqrt(4 * M_PI);
  s->on_site[1] = s->on_site[0] / (2 * s->z);
  for (int n = 0; n < terms; n++) {
    powers[n] = power;
    s->on_site[0] -= power * time / (n - 0.5);
    s->on_site[1] -= power * time * s->split / (n + 0.5);
    power *= s->z / (n + 1);
    time *= s->split;
  }
  return terms;
}

void ingot_kkr_structure_set_energy(ingot_kkr_structure *s, double complex z) {
  s->z = z;
  s->kappa = csqrt(z);
  const double nearest = s->crystal->neighbour_distance;
  const double energy = fmin(creal(z), highest_energy);
  const bool direct = cimag(s->kappa) * nearest > direct_above;
  const double radius =
      direct ? nearest + direct_decay / cimag(s->kappa) : ewald_distance(s, energy);
  double complex powers[TERMS];
  s->on_site[0] = s->on_site[1] = 0;
  const int terms = direct ? 0 : set_series(s, powers);
  s->wave_limit = direct ? 0 : ewald_wave_number(s, energy);
  for (ingot_kkr_pair *pair = s->pairs; pair < s->pairs + s->pair_count; pair++)
    for (pair->used = 0; pair->used < pair->count; pair->used++) {
      ingot_kkr_neighbour *next = &pair->neighbours[pair->used];
      if (next->length > radius) break;
      if (next->shares_radial)
        memcpy(next->radial, next[-1].radial, sizeof next->radial);
      else if (direct)
        set_direct(s, next);
      else
        set_screened(powers, terms, s->harmonics.lmax, next);
    }
}

static void set_point(ingot_kkr_structure *s, int index, const double k[3], double weight) {
  double fractions[3];
  for (int i = 0; i < 3; i++) {
    const double fraction = dot3(k, s->crystal->vectors[i]) / (2 * M_PI);
    fractions[i] = fraction - rint(fraction);
  }
  combine3(s->crystal->reciprocal, fractions[0], fractions[1], fractions[2], s->k[index]);
  if (dot3(k, k) < dot3(s->k[index], s->k[index]) + 1e-9) memcpy(s->k[index], k, sizeof *s->k);
  s->weights[index] = weight;
}

void ingot_kkr_structure_set_points(ingot_kkr_structure *structure, double (*k)[3],
                                    const double *weights, int count) {
  structure->count = count;
  if (!count) return;
  for (int i = 0; i < count; i++) set_point(structure, i, k[i], weights[i]);
  for (int i = count; i % INGOT_KKR_WIDEST; i++) set_point(structure, i, k[count - 1], 0);
  INGOT_SIMD_SELECT(ingot_kkr_ewald, structure->path)(structure);
}

void ingot_kkr_structure_compute(ingot_kkr_structure *structure, double complex kappa_squared,
                                 double (*k)[3], const double *weights, int count) {
  ingot_kkr_structure_set_energy(structure, kappa_squared);
  ingot_kkr_structure_set_points(structure, k, weights, count);
}

const ingot_crystal *ingot_kkr_structure_crystal(const ingot_kkr_structure *structure) {
  return structure->crystal;
}

void ingot_kkr_structure_matrix(const ingot_kkr_structure *structure, int index,
                                double complex *matrix) {
  INGOT_SIMD_SELECT(ingot_kkr_matrix, structure->path)(structure, index, matrix);
}

void ingot_kkr_structure_paths(ingot_kkr_structure *structure, const double complex *m,
                               double complex *paths) {
  INGOT_SIMD_SELECT(ingot_kkr_paths, structure->path)(structure, m, NULL, paths);
}

void ingot_kkr_structure_sum(ingot_kkr_structure *structure, const double complex *m,
                             double complex *sums) {
  INGOT_SIMD_SELECT(ingot_kkr_paths, structure->path)(structure, m, sums, NULL);
}
