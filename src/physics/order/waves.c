#include "physics/order/waves.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ROOT_THIRD 0.57735026918962576

/* On hcp, z is in units of 2 pi / c in these tables. */
static const struct {
  ingot_crystal_lattice kind;
  double q[3];
  const char *structure;
} special_points[] = {{INGOT_CRYSTAL_FCC, {0}, "segregation"},
                      {INGOT_CRYSTAL_BCC, {0}, "segregation"},
                      {INGOT_CRYSTAL_HCP, {0}, "segregation"},
                      {INGOT_CRYSTAL_FCC, {0, 0, 1}, "L10 or L12"},
                      {INGOT_CRYSTAL_FCC, {0, .5, 1}, "D022"},
                      {INGOT_CRYSTAL_FCC, {.5, .5, .5}, "L11"},
                      {INGOT_CRYSTAL_FCC, {0, 2. / 3, 2. / 3}, "MoPt2"},
                      {INGOT_CRYSTAL_BCC, {0, 0, 1}, "B2"},
                      {INGOT_CRYSTAL_BCC, {.5, .5, .5}, "B32"},
                      {INGOT_CRYSTAL_BCC, {0, .5, .5}, "(110) layers"},
                      {INGOT_CRYSTAL_BCC, {0, 0, 2. / 3}, "C11b"},
                      {INGOT_CRYSTAL_HCP, {0, 0, 1}, "Bh"},
                      {INGOT_CRYSTAL_HCP, {.5, ROOT_THIRD / 2, 0}, "B19 or D019"},
                      {INGOT_CRYSTAL_HCP, {2. / 3, 0, 0}, "root-3 cell"},
                      {INGOT_CRYSTAL_HCP, {0, 0, .5}, "double layers"}};

static const struct {
  const char *names;
  int legs;
  double corners[8][3];
} tours[] = {[INGOT_CRYSTAL_FCC] = {"Γ X W L Γ K",
                                    5,
                                    {{0}, {0, 0, 1}, {0, .5, 1}, {.5, .5, .5}, {0}, {0, .75, .75}}},
             [INGOT_CRYSTAL_BCC] = {"Γ H P Γ N H",
                                    5,
                                    {{0}, {0, 0, 1}, {.5, .5, .5}, {0}, {0, .5, .5}, {0, 0, 1}}},
             [INGOT_CRYSTAL_HCP] = {"Γ M K Γ A L H A",
                                    7,
                                    {{0},
                                     {.5, ROOT_THIRD / 2, 0},
                                     {2. / 3, 0, 0},
                                     {0},
                                     {0, 0, .5},
                                     {.5, ROOT_THIRD / 2, .5},
                                     {2. / 3, 0, .5},
                                     {0, 0, .5}}}};

/* In neighbour distances. A longer wave gathers like atoms into plates. */
static const double lamellar_wavelength = 2.5;

/* In 2 pi / a: a wave is near segregation below `long_wave`, and takes a special point's name
 * within `near`, or half of that in the smaller zone of hcp. */
static const double long_wave = .3;
static const double near = .2;
static const double exact = .02;

static double layer_unit(const ingot_order_lattice *lattice) {
  return lattice->kind == INGOT_CRYSTAL_HCP ? 1 / lattice->crystal.vectors[2][2] : 1;
}

static void fold(const ingot_crystal *crystal, const double q[3], double folded[3]) {
  double shortest = INFINITY;
  for (int i = 0; i < 27; i++) {
    double trial[3] = {q[0], q[1], q[2]};
    for (int axis = 0, rest = i; axis < 3; axis++, rest /= 3)
      for (int x = 0; x < 3; x++) trial[x] += (rest % 3 - 1) * crystal->reciprocal[axis][x];
    if (dot3(trial, trial) >= shortest - 1e-9) continue;
    shortest = dot3(trial, trial);
    memcpy(folded, trial, sizeof trial);
  }
}

/* The image that points most nearly along a direction inside the irreducible wedge. */
static void turn_into_wedge(const ingot_order_lattice *lattice, const double q[3],
                            double turned[3]) {
  const double inside[3] = {lattice->kind == INGOT_CRYSTAL_HCP ? 9 : 1, 2, 3};
  double best = -INFINITY;
  for (int o = 0; o < lattice->crystal.operation_count; o++) {
    double image[3];
    for (int x = 0; x < 3; x++)
      image[x] = dot3(lattice->crystal.operations[o].cartesian[x], q) / (2 * M_PI);
    if (dot3(image, inside) <= best) continue;
    best = dot3(image, inside);
    for (int x = 0; x < 3; x++) turned[x] = fabs(round(image[x] * 1e9) / 1e9);
  }
}

static bool layers_are_opposed(const ingot_order_lattice *lattice, const ingot_order_wave *wave) {
  double complex overlap = 0;
  for (int i = 0; lattice->sites == 2 && i < wave->modes; i++)
    overlap += wave->mode[i] * conj(wave->mode[wave->modes + i]);
  return creal(overlap) < 0;
}

/* Fills in q and `clusters`, and returns the index of the special point near it, or -1. */
static int locate(const ingot_order_lattice *lattice, const ingot_order_wave *wave,
                  ingot_order_named_wave *named, double *distance) {
  double folded[3] = {0};
  double *q = named->q;
  fold(&lattice->crystal, wave->q, folded);
  turn_into_wedge(lattice, folded, q);
  const bool is_long = length3(q) < long_wave;
  const bool opposed = layers_are_opposed(lattice, wave);
  named->clusters = !opposed && length3(q) * lattice->shells[1].length < 1 / lamellar_wavelength;
  if (is_long && opposed) q[2] = layer_unit(lattice) - q[2];
  int found = -1;
  *distance = is_long && !opposed ? long_wave : near / lattice->sites;
  for (int i = 0; i < (int)INGOT_COUNT(special_points); i++) {
    const double *p = special_points[i].q;
    const double gap = hypot(hypot(q[0] - p[0], q[1] - p[1]), q[2] - p[2] * layer_unit(lattice));
    if (special_points[i].kind == lattice->kind && gap < *distance) {
      *distance = gap;
      found = i;
    }
  }
  return found;
}

bool ingot_order_special_point_near(const ingot_order_lattice *lattice,
                                    const ingot_order_wave *wave, double q[3]) {
  ingot_order_named_wave named = {{0}};
  double distance;
  const int index = locate(lattice, wave, &named, &distance);
  if (index < 0) return false;
  for (int x = 0; x < 3; x++) q[x] = 2 * M_PI * special_points[index].q[x];
  q[2] *= layer_unit(lattice);
  return true;
}

ingot_order_named_wave ingot_order_name_wave(const ingot_order_lattice *lattice,
                                             const ingot_order_wave *wave) {
  ingot_order_named_wave named = {.structure = "long period"};
  double distance;
  const int index = locate(lattice, wave, &named, &distance);
  if (index >= 0)
    snprintf(named.structure, sizeof named.structure, "%s%s", distance < exact ? "" : "near ",
             special_points[index].structure);
  return named;
}

const char *ingot_order_tour_names(ingot_crystal_lattice kind) {
  return tours[kind].names;
}

int ingot_order_tour_leg_count(ingot_crystal_lattice kind) {
  return tours[kind].legs;
}

void ingot_order_tour_point(const ingot_order_lattice *lattice, double place, double q[3]) {
  const int leg = (int)fmin(place, tours[lattice->kind].legs - 1);
  const double *from = tours[lattice->kind].corners[leg];
  const double *to = tours[lattice->kind].corners[leg + 1];
  for (int x = 0; x < 3; x++) q[x] = from[x] + (place - leg) * (to[x] - from[x]);
  q[2] *= layer_unit(lattice);
}

void ingot_order_plane_through(const ingot_order_lattice *lattice,
                               const ingot_order_named_wave *wave, double edges[2][3]) {
  const double *q = wave->q;
  memset(edges, 0, sizeof(double[2][3]));
  edges[1][2] = 2 * layer_unit(lattice);
  if (lattice->kind != INGOT_CRYSTAL_HCP) {
    edges[0][0] = q[0] > q[1] / 2 ? 2 : 0;
    edges[0][1] = 2;
  } else if (q[2] < exact) {
    edges[0][0] = 2;
    edges[1][1] = 4 * ROOT_THIRD;
    edges[1][2] = 0;
  } else if (q[1] > q[0] / 4) {
    edges[0][0] = 2;
    edges[0][1] = 2 * ROOT_THIRD;
  } else {
    edges[0][0] = 2;
  }
}
