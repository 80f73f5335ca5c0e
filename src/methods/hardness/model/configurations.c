#include "methods/hardness/model/configurations.h"

#include "learn/scores.h"
#include "methods/hardness/model/recipes.h"

/* The last is ingot's, for the paper's two-layer network, which its ensemble does not hold. */
static const char *const architectures[INGOT_HARDNESS_ARCHITECTURES] = {"20s-15s-10r-1r",
                                                                        "25s-20s-15s-10r-1r",
                                                                        "20s-15s-10s-5r-1r",
                                                                        "20s-15s-10r-5r-1r",
                                                                        "25s-20s-15r-1r",
                                                                        "25s-20s-15s-10r-5r-1r",
                                                                        "40s-30s-20s-10r-1r",
                                                                        "60s-45s-30s-15r-1r",
                                                                        "40s-30s-20s-10s-5r-1r",
                                                                        "60s-40s-30s-20s-10r-1r",
                                                                        "40s-35s-25s-15s-10r-5r-1r",
                                                                        "20s-1r"};

#define BIT(descriptor) (1U << INGOT_##descriptor)
#define CORE (BIT(VEC) | BIT(E_DELTA) | BIT(H_CHEM) | BIT(H_EL))
#define COVALENT (CORE | BIT(R_COV_DELTA))
#define METALLIC (CORE | BIT(R_DELTA) | BIT(DENSITY_AVG))

/* "core" is VEC, E_delta, H_chem and H_el. The last two are ingot's. */
static const struct {
  const char *name;
  unsigned descriptors;
  size_t best_correlated;
} sets[INGOT_HARDNESS_DESCRIPTOR_SETS] = {
    {"core R_cov_delta density_avg", COVALENT | BIT(DENSITY_AVG)},
    {"core R_cov_delta G_delta", COVALENT | BIT(G_DELTA)},
    {"core R_cov_delta G_delta Vm_delta", COVALENT | BIT(G_DELTA) | BIT(VM_DELTA)},
    {"core R_cov_delta G_delta S_config", COVALENT | BIT(G_DELTA) | BIT(S_CONFIG)},
    {"core R_delta density_avg", METALLIC},
    {"core R_delta density_avg S_config", METALLIC | BIT(S_CONFIG)},
    {"core R_delta density_avg S_config Vm_delta", METALLIC | BIT(S_CONFIG) | BIT(VM_DELTA)},
    {"core R_delta density_avg S_config Vm_delta G_delta",
     METALLIC | BIT(S_CONFIG) | BIT(VM_DELTA) | BIT(G_DELTA)},
    {"the 6 best correlated", 0, 6},
    {"the 10 best correlated", 0, INGOT_HARDNESS_LARGEST_SET}};

/* Copies differ in their starting weights. */
static const struct {
  ingot_hardness_configuration configuration;
  int copies;
} published[] = {{{.architecture = 0, .set = 0}, 6}, {{.architecture = 0, .set = 1}, 5},
                 {{.architecture = 0, .set = 2}, 1}, {{.architecture = 0, .set = 3}, 1},
                 {{.architecture = 1, .set = 0}, 3}, {{.architecture = 1, .set = 4}, 1},
                 {{.architecture = 1, .set = 5}, 1}, {{.architecture = 1, .set = 6}, 1},
                 {{.architecture = 1, .set = 7}, 1}, {{.architecture = 2, .set = 0}, 1},
                 {{.architecture = 3, .set = 0}, 1}, {{.architecture = 4, .set = 0}, 1},
                 {{.architecture = 5, .set = 0}, 1}, {{.architecture = 6, .set = 0}, 2},
                 {{.architecture = 7, .set = 0}, 2}, {{.architecture = 8, .set = 0}, 2},
                 {{.architecture = 9, .set = 0}, 2}, {{.architecture = 10, .set = 0}, 1}};

ingot_features ingot_hardness_published_inputs(void) {
  ingot_features inputs = {.variant = INGOT_DESCRIPTORS_PUBLISHED};
  unsigned used = 0;
  for (int set = 0; set < INGOT_HARDNESS_DESCRIPTOR_SETS; set++) used |= sets[set].descriptors;
  for (int d = 0; d < INGOT_DESCRIPTOR_COUNT; d++)
    if (used >> d & 1) inputs.list[inputs.count++] = d;
  return inputs;
}

size_t ingot_hardness_configurations_published(ingot_hardness_configuration *list) {
  size_t count = 0;
  for (size_t i = 0; i < INGOT_COUNT(published); i++)
    for (int copy = 0; copy < published[i].copies; copy++)
      list[count++] = published[i].configuration;
  return count;
}

size_t ingot_hardness_configurations_all(ingot_hardness_configuration *list) {
  size_t count = 0;
  for (int architecture = 0; architecture < INGOT_HARDNESS_ARCHITECTURES; architecture++)
    for (int set = 0; set < INGOT_HARDNESS_DESCRIPTOR_SETS; set++)
      list[count++] = (ingot_hardness_configuration){.architecture = architecture, .set = set};
  return count;
}

const char *ingot_hardness_configuration_layers(ingot_hardness_configuration configuration) {
  return architectures[configuration.architecture];
}

const char *ingot_hardness_configuration_set_name(ingot_hardness_configuration configuration) {
  return sets[configuration.set].name;
}

size_t ingot_hardness_configuration_columns(ingot_hardness_configuration configuration,
                                            const ingot_features *inputs, ingot_matrix rows,
                                            const double *hv,
                                            size_t columns[INGOT_HARDNESS_LARGEST_SET]) {
  double strengths[INGOT_FEATURE_COUNT] = {0};
  size_t count = 0;
  for (size_t j = 0; j < inputs->count; j++) {
    if (sets[configuration.set].descriptors >> inputs->list[j] & 1) columns[count++] = j;
    strengths[j] = fabs(ingot_correlation(rows, j, hv));
  }
  while (count < sets[configuration.set].best_correlated) {
    size_t best = 0;
    for (size_t j = 1; j < inputs->count; j++)
      if (strengths[j] > strengths[best]) best = j;
    strengths[best] = -1;
    columns[count++] = best;
  }
  return count;
}
