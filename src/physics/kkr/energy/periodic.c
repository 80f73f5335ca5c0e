/* Each site's expansion holds in its own cell. They are joined by weights w that sum to 1, are 1
 * within a site's core radius, and pass over smoothly at the faces of the cells:
 *
 *   n = sum over sites of [ w n_site + (1 - w) 2 u (n_site - unscattered) ].
 *
 * The second term is the distortion u of the waves in a sphere, where it reaches into another cell,
 * whose own expansion knows nothing of it. */
#include "physics/kkr/energy/periodic.h"

#include "base/parallel.h"
#include "physics/crystal/geometry.h"
#include "physics/crystal/grid.h"

/* In sphere radii. A site's weight is exp(-r^2 / range^2) / (r - core radius)^2. */
static const double usual_weight_range = 0.39;
static const double least_weight = 1e-7;
/* The step of the potential at a sphere's surface is smoothed over this width. */
static const double edge_width = 0.06;
static const double edge_reach = 4; /* in widths */

enum { MOST_NEAR = 64, SHARED_FIELDS = 5 };

typedef struct {
  int site;
  double position[3];
} centre;

typedef struct {
  ingot_arena arena;
  const ingot_kkr_smooth *smooth;
  const ingot_crystal *crystal;
  ingot_crystal_grid grid;
  ingot_buffer centres;
  /* At the irreducible points. `wells` is the potential that the waves were made in. */
  double *density[2], *total, *ions, *filling, *wells, *hartree;
  double *shared; /* holds those that fill_point sets, to be summed over the ranks at once */
  double complex *coefficients, *derived;
} fields;

static void release(fields *f) {
  ingot_buffer_free(&f->centres);
  ingot_arena_free(&f->arena);
}

/* The sites whose expansions reach into the cell. */
static ingot_status list_centres(const fields *f, ingot_buffer *list, ingot_error *error) {
  const ingot_crystal *crystal = f->crystal;
  double middle[3], corner[3];
  combine3(crystal->vectors, .5, .5, .5, middle);
  double reach = 0;
  for (int i = 0; i < 4; i++) {
    combine3(crystal->vectors, .5, i & 1 ? .5 : -.5, i & 2 ? .5 : -.5, corner);
    reach = fmax(reach, length3(corner) + f->smooth->mesh->radius);
  }
  for (int site = 0; site < crystal->cell.site_count; site++) {
    double offset[3];
    for (int i = 0; i < 3; i++) offset[i] = crystal->positions[site][i] - middle[i];
    for (lattice_walk w = lattice_walk_begin(crystal->vectors, offset, reach);
         lattice_walk_next(&w);) {
      const centre found = {
          .site = site, .position = {w.x[0] + middle[0], w.x[1] + middle[1], w.x[2] + middle[2]}};
      INGOT_TRY(ingot_buffer_append(list, &found, sizeof found, error));
    }
  }
  return INGOT_OK;
}

typedef struct {
  int site;
  double r[3], distance, weight;
} near_site;

static int find_near(const fields *f, const double point[3], near_site near[MOST_NEAR]) {
  const double tiny = 1e-12;
  const double wanted = f->smooth->state->settings.resolution.weight_range;
  const double range = (wanted ? wanted : usual_weight_range) * f->crystal->radius;
  const double reach = f->smooth->mesh->radius;
  int count = 0;
  double sum = 0;
  const centre *first = (const void *)ingot_buffer_text(&f->centres);
  const centre *end = first + f->centres.size / sizeof *first;
  for (const centre *c = first; c < end && count < MOST_NEAR; c++) {
    near_site *n = &near[count];
    for (int i = 0; i < 3; i++) n->r[i] = point[i] - c->position[i];
    const double square = dot3(n->r, n->r);
    if (square > reach * reach) continue;
    n->site = c->site;
    n->distance = sqrt(square);
    const double gap = fmax(n->distance - f->smooth->core_radius, tiny);
    n->weight = exp(-square / (range * range)) / (gap * gap);
    sum += n->weight;
    count++;
  }
  for (int i = 0; i < count; i++) near[i].weight /= sum;
  return count;
}

/* Methfessel and Paxton's step of first order, which leaves long waves as they are. */
static double smooth_step(double x) {
  return erfc(x) / 2 - x * exp(-x * x) / (2 * sqrt(M_PI));
}

static ingot_status fill_point(fields *f, int p, ingot_error *error) {
  const ingot_kkr_smooth *smooth = f->smooth;
  near_site near[MOST_NEAR];
  const int count = find_near(f, f->grid.r[p], near);
  INGOT_REQUIRE(count, INGOT_BAD_INPUT, "the cell has voids; fill them with Va");
  for (const near_site *n = near; n < near + count; n++) {
    const double beyond = (n->distance / f->crystal->radius - 1) / edge_width;
    if (n->weight < least_weight && beyond > edge_reach) continue;
    const ingot_kkr_smooth_value value = ingot_kkr_smooth_at(smooth, n->site, n->r);
    double factor = n->weight;
    if (beyond < edge_reach) {
      const double unscattered = value.unscattered / value.total;
      factor += (1 - n->weight) * 2 * value.distortion * (1 - unscattered);
      f->wells[p] += smooth_step(beyond) * (value.smooth_well - unscattered * value.well);
    }
    for (int spin = 0; spin < smooth->spins; spin++)
      f->density[spin][p] += factor * value.density[spin];
    f->filling[p] += n->weight * ingot_kkr_smooth_filling(smooth, n->distance);
    f->ions[p] += smooth->sites[f->crystal->cell.sublattice[n->site]].ion *
                  ingot_kkr_smooth_ion_shape(smooth, n->distance);
  }
  return INGOT_OK;
}

static double integral(const fields *f, const double *values) {
  double sum = 0;
  for (int p = 0; p < f->grid.count; p++) sum += f->grid.volumes[p] * values[p];
  return sum;
}

/* Gives each spin the electrons of Lloyd's formula, and returns how many a cell lacked. */
static double complete(fields *f) {
  const double least_density = 1e-8;
  const ingot_crystal_cell *cell = &f->crystal->cell;
  const double room = integral(f, f->filling);
  double lacked = 0;
  for (int spin = 0; spin < f->smooth->spins; spin++) {
    double lacking = -integral(f, f->density[spin]);
    for (int site = 0; site < cell->site_count; site++)
      lacking += f->smooth->sites[cell->sublattice[site]].electrons[spin];
    for (int p = 0; p < f->grid.count; p++) {
      f->density[spin][p] =
          fmax(f->density[spin][p] + lacking * f->filling[p] / room, least_density);
      f->total[p] += f->density[spin][p];
    }
    lacked += lacking;
  }
  return lacked;
}

/* V_G = 8 pi rho_G / G^2 */
static double solve_poisson(fields *f) {
  for (int p = 0; p < f->grid.count; p++) f->hartree[p] = f->total[p] + f->ions[p];
  ingot_crystal_grid_analyse(&f->grid, f->hartree, f->coefficients);
  f->coefficients[0] = 0;
  double energy = 0;
  for (int g = 1; g < f->grid.full_count; g++) {
    const double complex charge = f->coefficients[g];
    const double coulomb = 8 * M_PI / dot3(f->grid.waves[g], f->grid.waves[g]);
    energy += coulomb * (creal(charge) * creal(charge) + cimag(charge) * cimag(charge));
    f->coefficients[g] *= coulomb;
  }
  ingot_crystal_grid_synthesise(&f->grid, f->coefficients, f->hartree);
  return f->crystal->volume * energy / 2;
}

static ingot_status exchange_energy(fields *f, double *energy, ingot_error *error) {
  const int count = f->grid.count;
  const int spins = f->smooth->spins;
  const int pairs = 2 * spins - 1;
  double *gradients, *density, *products, *energies;
  INGOT_ALLOCATE(&f->arena, gradients, 3 * spins * count);
  INGOT_ALLOCATE(&f->arena, density, spins * count);
  INGOT_ALLOCATE(&f->arena, products, pairs * count);
  INGOT_ALLOCATE(&f->arena, energies, count);
  for (int spin = 0; spin < spins; spin++) {
    ingot_crystal_grid_analyse(&f->grid, f->density[spin], f->coefficients);
    for (int axis = 0; axis < 3; axis++) {
      for (int g = 0; g < f->grid.full_count; g++)
        f->derived[g] = f->grid.waves[g][axis] *
                        __builtin_complex(-cimag(f->coefficients[g]), creal(f->coefficients[g]));
      ingot_crystal_grid_synthesise(&f->grid, f->derived, gradients + (3 * spin + axis) * count);
    }
  }
  for (int p = 0; p < count; p++)
    for (int s = 0; s < spins; s++) {
      density[p * spins + s] = f->density[s][p];
      for (int t = s; t < spins; t++)
        for (int axis = 0; axis < 3; axis++)
          products[p * pairs + s + t] +=
              gradients[(3 * s + axis) * count + p] * gradients[(3 * t + axis) * count + p];
    }
  INGOT_TRY(ingot_xc_energy_density(f->smooth->state->settings.xc, spins, count, density, products,
                                    energies, error));
  *energy = integral(f, energies);
  return INGOT_OK;
}

/* The static response of an electron gas, with Lindhard's function chi and local exchange:
 * chi / (1 + (8 pi / q^2 - 2 pi / k_F^2) chi). */
static double screened_response(double fermi_wave_number, double q) {
  const double x = q / (2 * fermi_wave_number);
  const double logarithm = x == 1 ? 0 : log(fabs((1 + x) / (1 - x)));
  const double chi =
      fermi_wave_number / (2 * M_PI * M_PI) * (0.5 + (1 - x * x) / (4 * x) * logarithm);
  return chi / (1 + 8 * M_PI / (q * q) * (1 - x * x) * chi);
}

/* The potential of this density differs by dV from the one that made it, and the waves' response
 * lowers the energy by (1/2) dV chi dV. As dV is short-waved and lies between the atoms, chi is
 * taken from an electron gas of the density n0 there. At short waves the response is proportional
 * to the local density, so dV is weighted by sqrt(n / n0). */
static ingot_status relaxation_energy(fields *f, double *energy, ingot_error *error) {
  const ingot_crystal_grid *grid = &f->grid;
  double *change;
  INGOT_ALLOCATE(&f->arena, change, grid->count);
  INGOT_TRY(ingot_xc_local_potential(grid->count, f->total, change, error));
  double mean = 0;
  for (int p = 0; p < grid->count; p++) {
    change[p] += f->hartree[p] - f->wells[p];
    mean += grid->volumes[p] * f->total[p] * change[p];
  }
  mean /= integral(f, f->total);
  double square = 0;
  double weighted_square = 0;
  for (int p = 0; p < grid->count; p++) {
    change[p] -= mean;
    square += grid->volumes[p] * change[p] * change[p];
    change[p] *= sqrt(f->total[p]);
    weighted_square += grid->volumes[p] * change[p] * change[p];
  }
  const double gas_density = weighted_square / square;
  const double fermi_wave_number = cbrt(3 * M_PI * M_PI * gas_density);
  ingot_crystal_grid_analyse(grid, change, f->coefficients);
  double sum = 0;
  for (int g = 1; g < grid->full_count; g++)
    sum += screened_response(fermi_wave_number, length3(grid->waves[g])) *
           creal(f->coefficients[g] * conj(f->coefficients[g]));
  *energy = -f->crystal->volume * sum / (2 * gas_density);
  return INGOT_OK;
}

/* Fills this rank's share of the points, and leaves the others zero. */
static ingot_status fill_share(MPI_Comm comm, fields *f, ingot_error *error) {
  INGOT_TRY(ingot_crystal_grid_create(&f->arena, f->crystal,
                                      f->smooth->state->settings.resolution.grid, &f->grid, error));
  double **arrays[SHARED_FIELDS] = {&f->density[0], &f->density[1], &f->ions, &f->filling,
                                    &f->wells};
  INGOT_ALLOCATE(&f->arena, f->shared, SHARED_FIELDS * f->grid.count);
  for (int i = 0; i < SHARED_FIELDS; i++) *arrays[i] = f->shared + i * f->grid.count;
  INGOT_ALLOCATE(&f->arena, f->total, f->grid.count);
  INGOT_ALLOCATE(&f->arena, f->hartree, f->grid.count);
  INGOT_ALLOCATE(&f->arena, f->coefficients, f->grid.full_count);
  INGOT_ALLOCATE(&f->arena, f->derived, f->grid.full_count);
  INGOT_TRY(list_centres(f, &f->centres, error));
  const int ranks = ingot_rank_count(comm);
  for (int p = ingot_rank(comm); p < f->grid.count; p += ranks) INGOT_TRY(fill_point(f, p, error));
  return INGOT_OK;
}

ingot_status ingot_kkr_periodic_evaluate(MPI_Comm comm, const ingot_kkr_smooth *smooth,
                                         ingot_kkr_periodic_energy *energy, ingot_error *error) {
  INGOT_SCOPED(release) fields f = {.smooth = smooth, .crystal = &smooth->state->crystal};
  INGOT_TRY(ingot_agree(comm, fill_share(comm, &f, error), error));
  ingot_reduce(comm, f.shared, SHARED_FIELDS * (size_t)f.grid.count, MPI_SUM);
  const int sites = f.crystal->cell.site_count;
  energy->charge_error = complete(&f) / sites;
  energy->hartree = solve_poisson(&f) / sites;
  ingot_status status = exchange_energy(&f, &energy->exchange, error);
  if (status == INGOT_OK) status = relaxation_energy(&f, &energy->relaxation, error);
  INGOT_TRY(ingot_agree(comm, status, error));
  energy->exchange /= sites;
  energy->relaxation /= sites;
  return INGOT_OK;
}
