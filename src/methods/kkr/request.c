#include "methods/kkr/request.h"

#include "base/text.h"
#include "chem/elements.h"
#include "space/space.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const char *const ingot_kkr_lattice_names[] = {"fcc", "bcc", "hcp", NULL};
static const double least_a = 1.5;
static const double most_a = 10; /* angstrom */

static ingot_kkr_settings settings_of(const ingot_options *options) {
  ingot_kkr_settings settings = ingot_kkr_defaults();
  settings.xc = (ingot_xc)ingot_options_whole(options, "xc");
  settings.spheres = (ingot_kkr_spheres)ingot_options_whole(options, "spheres");
  settings.screening = ingot_options_is_on(options, "screening");
  settings.semicore = ingot_options_is_on(options, "semicore");
  settings.relativistic = ingot_options_is_on(options, "relativity");
  settings.potential_zero = ingot_options_value(options, "potential-zero");
  settings.mesh = ingot_options_whole(options, "kmesh");
  settings.lmax = ingot_options_whole(options, "lmax");
  settings.contour_points = ingot_options_whole(options, "contour");
  settings.max_iterations = ingot_options_whole(options, "scf-iterations");
  settings.max_cpa_iterations = ingot_options_whole(options, "cpa-iterations");
  return settings;
}

/* No items if the option is absent. */
static ingot_status read_list(const ingot_options *options, const char *name, char separator,
                              ingot_arena *arena, const char ***items, size_t *count,
                              ingot_error *error) {
  const char *text = ingot_options_text(options, name);
  *count = 0;
  if (!text) return INGOT_OK;
  INGOT_REQUIRE(*text, INGOT_BAD_INPUT, "--%s is empty", name);
  return ingot_text_split(text, separator, arena, items, count, error);
}

bool ingot_kkr_request_has_lattice(const ingot_kkr_request *request,
                                   ingot_crystal_lattice lattice) {
  for (int i = 0; i < request->lattice_count; i++)
    if (request->lattices[i] == lattice) return true;
  return false;
}

/* hcp and L1(0) each have their own limits. */
static ingot_status read_ratio(const ingot_options *options, double lowest, double highest,
                               double *ratio, ingot_error *error) {
  if (!ingot_options_has(options, "c-over-a")) return INGOT_OK;
  *ratio = ingot_options_value(options, "c-over-a");
  INGOT_REQUIRE(*ratio >= lowest && *ratio <= highest, INGOT_BAD_INPUT,
                "--c-over-a: %g is not between %g and %g, as this lattice needs", *ratio, lowest,
                highest);
  return INGOT_OK;
}

static ingot_status read_lattices(const ingot_options *options, ingot_arena *arena,
                                  ingot_kkr_request *request, ingot_error *error) {
  const char **names;
  size_t count;
  INGOT_TRY(read_list(options, "lattice", ',', arena, &names, &count, error));
  const bool four = request->sublattice_count == INGOT_KKR_MOST_SUBLATTICES;
  if (!count) {
    names = (const char **)ingot_kkr_lattice_names;
    count = INGOT_KKR_LATTICES - four;
  }
  for (size_t i = 0; i < count; i++) {
    int lattice = 0;
    while (lattice < INGOT_KKR_LATTICES &&
           strcasecmp(names[i], ingot_kkr_lattice_names[lattice]) != 0)
      lattice++;
    INGOT_REQUIRE(lattice < INGOT_KKR_LATTICES, INGOT_BAD_INPUT,
                  "--lattice: '%s' is none of fcc, bcc and hcp", names[i]);
    INGOT_REQUIRE(!ingot_kkr_request_has_lattice(request, lattice), INGOT_BAD_INPUT,
                  "--lattice names %s twice", names[i]);
    request->lattices[request->lattice_count++] = lattice;
  }
  if (ingot_kkr_request_has_lattice(request, INGOT_CRYSTAL_HCP)) {
    INGOT_REQUIRE(!four, INGOT_BAD_INPUT, "--sublattices: hcp has two, not four");
    return read_ratio(options, 1.3, 2, &request->c_over_a, error);
  }
  INGOT_REQUIRE(!ingot_options_has(options, "c-over-a") ||
                    (ingot_kkr_request_has_lattice(request, INGOT_CRYSTAL_FCC) &&
                     request->sublattice_count == 2),
                INGOT_BAD_INPUT, "--c-over-a needs hcp, or fcc with two sublattices");
  return read_ratio(options, 0.7, 1.4, &request->tetragonal, error);
}

static ingot_status read_sublattices(const ingot_options *options, ingot_arena *arena,
                                     ingot_kkr_request *request, ingot_error *error) {
  const char **names;
  size_t count;
  ingot_units units = INGOT_UNITS_UNSTATED;
  INGOT_TRY(ingot_space_read_units(options, &units, error));
  INGOT_TRY(read_list(options, "sublattices", ',', arena, &names, &count, error));
  INGOT_REQUIRE(count == 0 || count == 2 || count == INGOT_KKR_MOST_SUBLATTICES, INGOT_BAD_INPUT,
                "--sublattices takes two or four alloys, as in Ni,Al, and not %zu", count);
  for (size_t i = 0; i < count; i++)
    INGOT_TRY_AT(ingot_formula_read(names[i], units, &request->sublattices[i], error),
                 "--sublattices");
  request->sublattice_count = (int)count;
  return INGOT_OK;
}

static ingot_status read_moments(const ingot_options *options, ingot_arena *arena,
                                 ingot_kkr_request *request, ingot_error *error) {
  const char **items, **sides;
  size_t count, side_count;
  for (int z = 0; z < INGOT_ELEMENT_COUNT; z++) request->moments[z] = NAN;
  INGOT_TRY(read_list(options, "moments", ',', arena, &items, &count, error));
  request->study.own_moments = count;
  INGOT_REQUIRE(!count || request->study.spin >= INGOT_STUDY_SPIN_FM, INGOT_BAD_INPUT,
                "--moments needs --spin fm or --spin dlm");
  for (size_t i = 0; i < count; i++) {
    INGOT_TRY(ingot_text_split(items[i], '=', arena, &sides, &side_count, error));
    const int z = side_count == 2 ? ingot_element_find_any_case(sides[0]) : -1;
    INGOT_REQUIRE(
        z > 0 && isnan(request->moments[z]) && ingot_text_number(sides[1], &request->moments[z]) &&
            fabs(request->moments[z]) <= 8,
        INGOT_BAD_INPUT,
        "--moments: '%s' must give a further element a moment from -8 to 8, as in Mn=-3", items[i]);
  }
  return INGOT_OK;
}

static ingot_status read_volumes(const ingot_options *options, ingot_arena *arena,
                                 ingot_study *study, ingot_error *error) {
  if (ingot_options_has(options, "a"))
    study->alloy.a = ingot_options_value(options, "a") / INGOT_BOHR_ANGSTROM;
  const char **items;
  size_t count;
  INGOT_TRY(read_list(options, "scan", ':', arena, &items, &count, error));
  if (!count) return INGOT_OK;
  INGOT_REQUIRE(study->alloy.a == 0, INGOT_BAD_INPUT, "give --a or --scan, not both");
  double low, high, points;
  INGOT_REQUIRE(count == 3 && ingot_text_number(items[0], &low) &&
                    ingot_text_number(items[1], &high) && ingot_text_number(items[2], &points) &&
                    least_a <= low && low < high && high <= most_a && points == floor(points) &&
                    points >= 4 && points <= INGOT_STUDY_MAX_SCAN,
                INGOT_BAD_INPUT,
                "--scan takes LOW:HIGH:COUNT, as in 3.1:3.5:7, with %g to %g angstrom and 4 to %d "
                "points",
                least_a, most_a, INGOT_STUDY_MAX_SCAN);
  study->scan_low = low / INGOT_BOHR_ANGSTROM;
  study->scan_high = high / INGOT_BOHR_ANGSTROM;
  study->scan_count = (int)points;
  return INGOT_OK;
}

ingot_status ingot_kkr_request_read(const ingot_options *options, ingot_kkr_request *request,
                                    ingot_error *error) {
  INGOT_SCRATCH(scratch);
  *request = (ingot_kkr_request){0};
  request->study.spin = (ingot_study_spin)ingot_options_whole(options, "spin");
  request->study.settings = settings_of(options);
  request->adapts_zero = !ingot_options_has(options, "potential-zero") &&
                         request->study.settings.spheres == INGOT_KKR_SPHERES_AUTO;
  INGOT_TRY(read_sublattices(options, &scratch, request, error));
  INGOT_TRY(read_lattices(options, &scratch, request, error));
  INGOT_TRY(read_moments(options, &scratch, request, error));
  return read_volumes(options, &scratch, &request->study, error);
}

double ingot_kkr_request_seconds(const ingot_kkr_request *request, int species) {
  static const double by_spin[] = {4, 1, 2.5, 2.5};
  static const double by_lattice[] = {1, 1, 3};
  const ingot_study *study = &request->study;
  const ingot_kkr_settings *s = &study->settings;
  const double zone = pow(s->mesh / 24., 3) * pow((s->lmax + 1) / 4., 4);
  const double cycle = (0.1 + 0.08 * species + 0.2 * zone) * s->contour_points / 24;
  const double volumes = study->alloy.a > 0 ? 1 : study->scan_count ? 0.6 * study->scan_count : 3;
  double lattices = 0;
  for (int i = 0; i < request->lattice_count; i++)
    lattices += request->sublattice_count ? pow(request->sublattice_count, 1.8)
                                          : by_lattice[request->lattices[i]];
  return cycle * volumes * by_spin[study->spin] * lattices / request->lattice_count;
}
