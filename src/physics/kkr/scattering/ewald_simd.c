/* The lattice sums of structure.c. Exponentials of lattice vectors are products of three powers,
 * plane waves are added GROUP at a time, and neighbours a shell at a time. */
#include "physics/crystal/geometry.h"
#include "physics/kkr/scattering/lanes.h"
#include "physics/kkr/scattering/structure_parts.h"

#include <string.h>

enum { GROUP = 4, REACH = INGOT_KKR_MAX_REACH };
enum { MOST_IN_SHELL = 48, AT_ONCE = INGOT_KKR_HARMONICS_AT_ONCE };
enum { VALUE, SLOPE }; /* by the energy */

typedef struct {
  lanes parts[2];
} entry;

typedef struct {
  ingot_doubles k[3];
  double longest;
  lanes turns[3][2 * REACH + 1];          /* exp(i n k.a_j) */
  ingot_doubles decays[3][2 * REACH + 1]; /* exp(-2 n k.b_j t0) */
  lanes scales[INGOT_KKR_MAX_PAIRS];      /* 4 pi exp((z - k^2) t0 - i k.offset) / volume */
} batch;

static int last_part(const ingot_kkr_structure *s) {
  return s->with_slopes ? SLOPE : VALUE;
}

static void fill_turns(const ingot_kkr_structure *s, double (*k)[3], batch *b) {
  for (int j = 0; j < 3; j++) {
    lanes turn = lanes_of(0);
    lanes *powers = b->turns[j] + REACH;
    for (int lane = 0; lane < LANES; lane++) {
      const double angle = dot3(k[lane], s->crystal->vectors[j]);
      turn.re[lane] = cos(angle);
      turn.im[lane] = sin(angle);
    }
    powers[0] = lanes_of(1);
    for (int n = 1; n <= s->neighbour_reach; n++) {
      powers[n] = lanes_multiply(powers[n - 1], turn);
      powers[-n] = (lanes){powers[n].re, -powers[n].im};
    }
  }
}

static void fill_decays(const ingot_kkr_structure *s, double (*k)[3], batch *b) {
  ingot_doubles decay[3] = {{0}};
  ingot_doubles gaussian = {0};
  b->longest = 0;
  for (int lane = 0; lane < LANES; lane++) {
    for (int j = 0; j < 3; j++) {
      b->k[j][lane] = k[lane][j];
      decay[j][lane] = exp(-2 * s->split * dot3(k[lane], s->crystal->reciprocal[j]));
    }
    gaussian[lane] = exp(-s->split * dot3(k[lane], k[lane]));
    b->longest = fmax(b->longest, length3(k[lane]));
  }
  for (int j = 0; j < 3; j++) {
    ingot_doubles *powers = b->decays[j] + REACH;
    powers[0] = lanes_of(1).re;
    for (int n = 1; n <= s->wave_reach; n++) {
      powers[n] = powers[n - 1] * decay[j];
      powers[-n] = 1 / powers[n];
    }
  }
  b->scales[0] =
      lanes_weigh(gaussian, lanes_of(4 * M_PI / s->crystal->volume * cexp(s->z * s->split)));
  for (int p = 1; p < s->pair_count; p++) {
    lanes phase = lanes_of(0);
    for (int lane = 0; lane < LANES; lane++)
      lanes_set(&phase, lane, cexp(-I * dot3(k[lane], s->pairs[p].offset)));
    b->scales[p] = lanes_multiply(b->scales[0], phase);
  }
}

/* ingot_crystal_harmonics_at for GROUP vectors in each lane. */
static void fill_harmonics(const ingot_crystal_harmonics *h, ingot_doubles q[GROUP][4],
                           ingot_doubles (*values)[GROUP]) {
  lanes around[GROUP];
  for (int g = 0; g < GROUP; g++) around[g] = lanes_of(1);
  for (int m = 0; m <= h->lmax; m++) {
    ingot_doubles older[GROUP], p[GROUP];
    for (int g = 0; g < GROUP; g++) {
      older[g] = (ingot_doubles){0};
      p[g] = older[g] + h->rise[m][m];
    }
    for (int l = m;; l++) {
      for (int g = 0; g < GROUP; g++) {
        values[l * (l + 1) - m][g] = p[g] * around[g].im;
        values[l * (l + 1) + m][g] = p[g] * around[g].re;
      }
      if (l == h->lmax) break;
      for (int g = 0; g < GROUP; g++) {
        const ingot_doubles next =
            h->rise[l + 1][m] * q[g][2] * p[g] - h->fall[l + 1][m] * q[g][3] * older[g];
        older[g] = p[g];
        p[g] = next;
      }
    }
    for (int g = 0; g < GROUP; g++)
      around[g] = lanes_multiply(around[g], (lanes){q[g][0], q[g][1]});
  }
}

/* An index of -1 pads the group. */
static void add_waves(const ingot_kkr_structure *s, const batch *b, const int indices[GROUP],
                      entry *d) {
  _Alignas(lanes) ingot_doubles q[GROUP][4], y[INGOT_CRYSTAL_HARMONICS_MAX][GROUP];
  entry terms[GROUP];
  for (int g = 0; g < GROUP; g++) {
    const ingot_kkr_plane_wave *wave = &s->waves[indices[g] < 0 ? 0 : indices[g]];
    ingot_doubles gaussian = lanes_of(indices[g] < 0 ? 0 : wave->gaussian).re;
    for (int j = 0; j < 3; j++) {
      q[g][j] = b->k[j] + wave->g[j];
      gaussian *= b->decays[j][REACH + wave->n[j]];
    }
    q[g][3] = q[g][0] * q[g][0] + q[g][1] * q[g][1] + q[g][2] * q[g][2];
    const lanes pole = lanes_inverse(lanes_subtract(lanes_of(s->z), (lanes){q[g][3]}));
    terms[g].parts[VALUE] = lanes_weigh(gaussian, pole);
    terms[g].parts[SLOPE] =
        lanes_multiply(terms[g].parts[VALUE], lanes_subtract(lanes_of(s->split), pole));
  }
  fill_harmonics(&s->harmonics, q, y);
  for (int p = 0; p < s->pair_count; p++, d += s->harmonic_count) {
    lanes scales[GROUP];
    for (int g = 0; g < GROUP; g++)
      scales[g] = lanes_multiply(b->scales[p],
                                 lanes_of(s->pairs[p].phases[indices[g] < 0 ? 0 : indices[g]]));
    for (int part = VALUE; part <= last_part(s); part++) {
      lanes f[GROUP];
      for (int g = 0; g < GROUP; g++) f[g] = lanes_multiply(scales[g], terms[g].parts[part]);
      for (int i = 0; i < s->harmonic_count; i++) {
        lanes sum = lanes_load(&d[i].parts[part]);
        for (int g = 0; g < GROUP; g++) sum = lanes_add(sum, lanes_weigh(y[i][g], f[g]));
        lanes_store(sum, &d[i].parts[part]);
      }
    }
  }
}

static bool reaches_a_lane(const batch *b, const ingot_kkr_plane_wave *wave, double limit) {
  if (wave->length + b->longest < limit) return true;
  const ingot_doubles x = b->k[0] + wave->g[0];
  const ingot_doubles y = b->k[1] + wave->g[1];
  const ingot_doubles z = b->k[2] + wave->g[2];
  const ingot_longs inside = x * x + y * y + z * z < limit * limit;
  int64_t any = 0;
  for (int lane = 0; lane < LANES; lane++) any |= inside[lane];
  return any;
}

static void sum_waves(const ingot_kkr_structure *s, const batch *b, entry *d) {
  int indices[GROUP];
  int held = 0;
  for (int g = 0; g < s->wave_count && s->waves[g].length < s->wave_limit + b->longest; g++) {
    if (reaches_a_lane(b, &s->waves[g], s->wave_limit)) indices[held++] = g;
    if (held == GROUP) {
      add_waves(s, b, indices, d);
      held = 0;
    }
  }
  if (!held) return;
  while (held < GROUP) indices[held++] = -1;
  add_waves(s, b, indices, d);
}

/* The neighbours from `first` on that are equally far, and so share their radial factors. */
static int shell_size(const ingot_kkr_pair *pair, int first) {
  const ingot_kkr_neighbour *near = pair->neighbours + first;
  int count = 1;
  while (count < MOST_IN_SHELL && first + count < pair->used && near[count].shares_radial) count++;
  return count;
}

/* The sum of exp(i k.R) X^l Y_L(X) over a shell. */
static void sum_shell(const ingot_kkr_structure *s, const batch *b, const ingot_kkr_neighbour *near,
                      int count, lanes *sums) {
  lanes phases[MOST_IN_SHELL];
  for (int g = 0; g < count; g++) {
    const int *n = near[g].n;
    const lanes turn = lanes_multiply(b->turns[0][REACH + n[0]], b->turns[1][REACH + n[1]]);
    lanes_store(lanes_multiply(turn, b->turns[2][REACH + n[2]]), &phases[g]);
  }
  for (int first = 0; first < s->harmonic_count; first += AT_ONCE) {
    lanes held[AT_ONCE];
    for (int i = 0; i < AT_ONCE; i++) held[i] = lanes_of(0);
    for (int g = 0; g < count; g++)
      for (int i = 0; i < AT_ONCE; i++)
        held[i] = lanes_add(held[i], lanes_scale(near[g].harmonics[first + i], phases[g]));
    for (int i = 0; i < AT_ONCE; i++) lanes_store(held[i], &sums[first + i]);
  }
}

/* In the diagonal pair R stands for -R too, and Y_L(-R) = (-1)^l Y_L(R). */
static void add_shell(const ingot_kkr_structure *s, const ingot_kkr_neighbour *near, bool diagonal,
                      const lanes *sums, entry *d) {
  for (int l = 0; l <= s->harmonics.lmax; l++)
    for (int part = VALUE; part <= last_part(s); part++) {
      const double complex radial = near->radial[l][part];
      const lanes factor =
          lanes_of(!diagonal ? radial
                   : l % 2   ? __builtin_complex(-2 * cimag(radial), 2 * creal(radial))
                             : 2 * radial);
      for (int i = l * l; i < (l + 1) * (l + 1); i++) {
        lanes *sum = &d[i].parts[part];
        if (diagonal)
          lanes_store(lanes_add(*sum, lanes_weigh(l % 2 ? sums[i].im : sums[i].re, factor)), sum);
        else
          lanes_store(lanes_plus_product(*sum, sums[i], factor), sum);
      }
    }
}

static void sum_neighbours(const ingot_kkr_structure *s, const batch *b, const ingot_kkr_pair *pair,
                           entry *d) {
  lanes sums[INGOT_CRYSTAL_HARMONICS_MAX + AT_ONCE];
  for (int first = 0, count; first < pair->used; first += count) {
    count = shell_size(pair, first);
    sum_shell(s, b, pair->neighbours + first, count, sums);
    add_shell(s, pair->neighbours + first, pair == s->pairs, sums, d);
  }
}

static void rescale(const ingot_kkr_structure *s, entry *d) {
  const double complex ratio = I / s->kappa;
  const double complex half_inverse = 0.5 / s->z;
  double complex scale = 1;
  for (int l = 0; l <= s->harmonics.lmax; l++, scale *= ratio)
    for (int i = l * l; i < (l + 1) * (l + 1); i++) {
      d[i].parts[VALUE] = lanes_multiply(lanes_of(scale), d[i].parts[VALUE]);
      d[i].parts[SLOPE] = lanes_minus_product(lanes_multiply(lanes_of(scale), d[i].parts[SLOPE]),
                                              lanes_of(l * half_inverse), d[i].parts[VALUE]);
    }
}

void INGOT_SIMD_NAME(ingot_kkr_ewald)(ingot_kkr_structure *structure) {
  const ingot_kkr_structure *s = structure;
  const int size = s->pair_count * s->harmonic_count;
  entry *d = (entry *)s->d;
  batch b;
  for (int first = 0; first < s->count; first += LANES, d += size) {
    memset(d, 0, size * sizeof *d);
    d[0] = (entry){{lanes_of(s->on_site[VALUE]), lanes_of(s->on_site[SLOPE])}};
    if (s->wave_limit > 0) {
      fill_decays(s, s->k + first, &b);
      sum_waves(s, &b, d);
    }
    fill_turns(s, s->k + first, &b);
    for (int p = 0; p < s->pair_count; p++) {
      sum_neighbours(s, &b, &s->pairs[p], d + p * s->harmonic_count);
      rescale(s, d + p * s->harmonic_count);
    }
  }
}
