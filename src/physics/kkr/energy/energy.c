/* Kohn and Sham's functional of the wave functions that the cycle has found
 * (docs/theory/kkr-method.md). The cycle's kinetic energy is already theirs, but for the overlap of
 * the spheres. What changes is the interaction of the mean density, which is taken out of the
 * spheres and into the crystal:
 *
 *   E = E_spheres + (Hartree and xc on the grid) - (the same in spheres, and their Madelung energy)
 *       + (what smoothing hid near the nuclei) + overlap + relaxation + multipoles.
 *
 * The error of the functional is of second order in the potential that the spheres leave out, and
 * the relaxation is an estimate of it. The last term is that of a random alloy's local charges. */
#include "physics/kkr/energy/energy.h"

#include "base/parallel.h"
#include "physics/kkr/energy/overlap.h"
#include "physics/kkr/energy/periodic.h"
#include "physics/kkr/petsc.h"

#include <math.h>

/* Beyond this many electrons a site, the expansions have not converged in the cell's corners. */
static const double most_charge_error = 0.1;

/* Ruban and Skriver's beta (Phys. Rev. B 66, 024201). Charges and multipoles that vary with an
 * atom's neighbours make the screening energy so many times what one site has. It is derived from
 * this program's own supercells, by tests/physics/kkr/energy/test_long_screening.c. */
static const double screening_enhancement = 1.17;

static ingot_status evaluate(ingot_arena *arena, const ingot_kkr_expansion *expansion,
                             ingot_kkr_cycle *cycle, ingot_error *error) {
  INGOT_PETSC_EVENT("KKRCells");
  MPI_Comm comm = cycle->group.comm;
  ingot_kkr_state *state = cycle->state;
  ingot_kkr_smooth smooth = {0};
  INGOT_TRY(ingot_agree(
      comm, ingot_kkr_smooth_create(arena, &cycle->group, state, expansion, &smooth, error),
      error));
  ingot_reduce(comm, &smooth.core_energy, 1, MPI_SUM);
  ingot_kkr_periodic_energy periodic;
  INGOT_TRY(ingot_kkr_periodic_evaluate(comm, &smooth, &periodic, error));
  ingot_kkr_result *result = &state->result;
  result->cell_charge_error = periodic.charge_error;
  result->overlap_energy = ingot_kkr_overlap_energy(&smooth);
  result->nonspherical_energy = periodic.relaxation;
  result->multipole_energy = (screening_enhancement - 1) * result->screening_energy;
  const double in_spheres = smooth.sphere_energy + result->madelung_energy + result->shape_energy;
  const double in_cells = periodic.hartree + periodic.exchange + smooth.core_energy;
  result->energy = result->sphere_energy + (in_cells - in_spheres) + result->overlap_energy +
                   result->nonspherical_energy + result->multipole_energy;
  INGOT_REQUIRE(isfinite(result->energy) && fabs(periodic.charge_error) < most_charge_error,
                INGOT_FAILED, "the density of the true cells is off by %.2g electrons a site",
                periodic.charge_error);
  return INGOT_OK;
}

ingot_status ingot_kkr_cell_energy(ingot_kkr_cycle *cycle, ingot_error *error) {
  INGOT_SCRATCH(scratch);
  MPI_Comm comm = cycle->group.comm;
  ingot_kkr_expansion expansion;
  INGOT_TRY(ingot_kkr_expansion_compute(&scratch, cycle, &expansion, error));
  INGOT_TRY(ingot_agree(comm, evaluate(&scratch, &expansion, cycle, error), error));
  MPI_Bcast(&cycle->state->result.energy, 1, MPI_DOUBLE, 0, comm);
  return INGOT_OK;
}
