#include "physics/order/interactions.h"

#include <math.h>
#include <string.h>

static const double coldest = 300;
static const double ratio = 1.6;

double ingot_order_tabulated_temperature(int index) {
  return coldest * pow(ratio, index);
}

static void centre(double *line, int count, int stride) {
  double mean = 0;
  for (int i = 0; i < count; i++) mean += line[i * stride] / count;
  for (int i = 0; i < count; i++) line[i * stride] -= mean;
}

/* V(R) = -< exp(-i q.R) S(q) > over the zone. A bond on the boundary of the mesh's supercell shares
 * its value with its images. */
void ingot_order_interactions_set(ingot_order_interactions *interactions, int temperature,
                                  const double complex *s2) {
  const ingot_order_lattice *lattice = interactions->lattice;
  const ingot_crystal_zone *zone = &lattice->sampled.zone;
  const int n = interactions->species;
  const int order = lattice->sites * n;
  const size_t size = ingot_order_interactions_size(interactions);
  double *values = interactions->values + temperature * size;
  memset(values, 0, size * sizeof *values);
  for (int q = 0; q < zone->count; q++)
    ingot_order_add_to_shells(lattice, s2 + (size_t)q * order * order, n, zone->k[q],
                              -zone->weights[q], lattice->shell_count, values);
  for (int i = 0; i < lattice->shell_count; i++, values += n * n) {
    for (int ab = 0; ab < n * n; ab++)
      values[ab] *= lattice->bonds[lattice->shells[i].first].weight;
    for (int a = 0; a < n; a++) centre(values + a * n, n, 1);
    for (int b = 0; b < n; b++) centre(values + b, n, n);
  }
}

ingot_status ingot_order_interactions_add(ingot_order_interactions *interactions,
                                          const double complex *s2, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const size_t size = ingot_order_interactions_size(interactions);
  ingot_order_interactions more = {
      .lattice = interactions->lattice, .species = interactions->species, .temperature_count = 1};
  INGOT_ALLOCATE(&scratch, more.values, size);
  ingot_order_interactions_set(&more, 0, s2);
  for (size_t i = 0; i < ingot_order_table_count(interactions) * size; i++)
    interactions->values[i] += more.values[i % size];
  return INGOT_OK;
}

/* The correlation of neighbouring moments. Their mean m follows m^3 = 1 - (T / T_C)^(5/2), the main
 * term of Kuz'min's shape (Phys. Rev. Lett. 94, 107204), and gives m^2. Their fluctuations are
 * correlated as in the spherical model: by 1 - 1 / W at T_C, with Watson's integral W, and about as
 * 1 / T^2 from there to 2 T_C. */
double ingot_order_alignment(const ingot_order_interactions *interactions, double kelvin) {
  const double at_curie_point = 1 - 1 / 1.34;
  if (interactions->curie == 0) return 0;
  const double reduced = kelvin / interactions->curie;
  if (reduced >= 1) return at_curie_point / (reduced * reduced);
  const double square = pow(1 - pow(reduced, 2.5), 2. / 3);
  return square + (1 - square) * at_curie_point;
}

/* Cubic in the logarithm of the temperature. */
void ingot_order_interpolate(const ingot_order_interactions *interactions, const double *tables,
                             size_t size, double kelvin, double *values) {
  const int count = interactions->temperature_count;
  const int used = count < 4 ? count : 4;
  const double place = fmin(log(fmax(kelvin / coldest, 1)) / log(ratio), count - 1);
  const int first = (int)fmin(fmax(place - 1, 0), count - used);
  const double aligned = ingot_order_alignment(interactions, kelvin);
  memset(values, 0, size * sizeof *values);
  for (int i = first; i < first + used; i++) {
    double weight = 1;
    for (int j = first; j < first + used; j++)
      if (j != i) weight *= (place - j) / (i - j);
    for (size_t k = 0; k < size; k++) values[k] += weight * (1 - aligned) * tables[i * size + k];
    for (size_t k = 0; aligned > 0 && k < size; k++)
      values[k] += weight * aligned * tables[(count + i) * size + k];
  }
}

void ingot_order_interactions_at(const ingot_order_interactions *interactions, double kelvin,
                                 double *values) {
  ingot_order_interpolate(interactions, interactions->values,
                          ingot_order_interactions_size(interactions), kelvin, values);
}
