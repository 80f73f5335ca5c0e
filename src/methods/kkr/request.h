/* The options that set up an alloy for KKR-CPA, shared by the evaluators that solve one. */
#pragma once

#include "base/options.h"
#include "physics/kkr/study/study.h"
#include "run/evaluator.h"

/* Entries for a table of ingot_option. */
// clang-format off
#define INGOT_KKR_REQUEST_OPTIONS                                                                  \
  {"lattice", "fcc,bcc,hcp", "the lattices, a row for each; all if none is named"},                \
  {"a", "ANGSTROM", "the lattice constant, in place of the equilibrium",                           \
   .type = INGOT_OPTION_NUMBER, .unit = "angstrom", .lowest = 1.5, .highest = 10},                 \
  {"c-over-a", "R", "the axial ratio of hcp, in place of the ideal one",                           \
   .type = INGOT_OPTION_NUMBER, .lowest = 0.7, .highest = 2},                                      \
  {"xc", "pbesol|pbe|lda", "the functional", .type = INGOT_OPTION_CHOICE, .fallback = "pbesol"},   \
  {"spin", "auto|none|fm|dlm", "the magnetic state; auto takes the lowest found",                  \
   .type = INGOT_OPTION_CHOICE, .fallback = "auto"},                                               \
  {"moments", "Fe=2.5,Mn=-3", "starting moments for --spin fm or dlm"},                            \
  {"kmesh", "N", "the k-mesh, N x N x N for fcc and bcc", .type = INGOT_OPTION_INTEGER,            \
   .fallback = "24", .lowest = 6, .highest = 64},                                                  \
  {"lmax", "2|3|4", "the highest angular momentum", .type = INGOT_OPTION_INTEGER,                  \
   .fallback = "3", .lowest = 2, .highest = INGOT_KKR_MAX_L},                                      \
  {"contour", "N", "points on the energy contour", .type = INGOT_OPTION_INTEGER,                   \
   .fallback = "24", .lowest = 16, .highest = 96},                                                 \
  {"screening", "on|off", "screening of the species' charges", .type = INGOT_OPTION_CHOICE,        \
   .fallback = "on"},                                                                              \
  {"spheres", "auto|equal", "equal: the plain, rigid ASA of other codes",                          \
   .type = INGOT_OPTION_CHOICE, .fallback = "auto"},                                               \
  {"semicore", "on|off", "shallow core shells as bands", .type = INGOT_OPTION_CHOICE,              \
   .fallback = "on"},                                                                              \
  {"relativity", "on|off", "off: Schrodinger's equation throughout",                               \
   .type = INGOT_OPTION_CHOICE, .fallback = "on"},                                                 \
  {"potential-zero", "RY", "the potential between the spheres", .type = INGOT_OPTION_NUMBER,       \
   .fallback = "-0.6", .unit = "Ry", .lowest = -0.9, .highest = -0.4},                             \
  {"scf-iterations", "N", "the limit of one attempt at self-consistency",                          \
   .type = INGOT_OPTION_INTEGER, .fallback = "80", .lowest = 1, .highest = 10000},                 \
  {"cpa-iterations", "N", "the limit of the CPA loop at one energy",                               \
   .type = INGOT_OPTION_INTEGER, .fallback = "400", .lowest = 1, .highest = 10000}
// clang-format on

enum { INGOT_KKR_LATTICES = 3, INGOT_KKR_MOST_SUBLATTICES = 4 };

/* "fcc", "bcc" and "hcp", by ingot_crystal_lattice; ends with NULL. */
extern const char *const ingot_kkr_lattice_names[];

typedef struct {
  ingot_study study; /* without a cell or species */
  int lattice_count; /* one row for each */
  ingot_crystal_lattice lattices[INGOT_KKR_LATTICES];
  double c_over_a, tetragonal; /* of hcp and of L1_0; 0 for ideal */
  bool relaxes_ratio;
  bool adapts_zero;                    /* the potential zero follows the sizes of the elements */
  double moments[INGOT_ELEMENT_COUNT]; /* NaN where none is given */
  int sublattice_count;                /* 0 without --sublattices */
  ingot_composition sublattices[INGOT_KKR_MOST_SUBLATTICES];
} ingot_kkr_request;

/* From resolved options. Also reads `scan` and `sublattices`, for an evaluator that declares them.
 */
ingot_status ingot_kkr_request_read(const ingot_options *options, ingot_kkr_request *request,
                                    ingot_error *error);

bool ingot_kkr_request_has_lattice(const ingot_kkr_request *request, ingot_crystal_lattice lattice);

/* A rough cost of one study, as a mean over the lattices. */
double ingot_kkr_request_seconds(const ingot_kkr_request *request, int species);

/* The mean composition of --sublattices. */
ingot_status ingot_kkr_request_mean(const ingot_kkr_request *request, ingot_composition *mean,
                                    ingot_error *error);

/* The study of the batch's first composition. An error is the reason why its row has no result. */
ingot_status ingot_kkr_request_study(const ingot_kkr_request *request, const ingot_batch *batch,
                                     ingot_crystal_lattice lattice, ingot_study *study,
                                     ingot_error *error);

/* In the cube of fcc, the site that is left when three are alike; -1 if no three are. */
int ingot_kkr_l12_corner(const ingot_kkr_alloy *alloy);

/* Whether that lattice's axial ratio is to be found. */
bool ingot_kkr_request_relaxes(const ingot_kkr_request *request, ingot_crystal_lattice lattice);

/* ingot_study_run, or ingot_study_run_axial where the request relaxes the ratio. */
ingot_status ingot_kkr_request_run(const ingot_kkr_request *request, ingot_crystal_lattice lattice,
                                   const ingot_study *study, ingot_study_journal *journal,
                                   ingot_study_outcome *outcome, ingot_error *error);

/* A journal that polls, saves and resumes through `work`. */
static inline ingot_study_journal ingot_kkr_journal_for(const ingot_work *work) {
  return (ingot_study_journal){.comm = work->comm,
                               .poller = &work->poller,
                               .checkpoint = work->checkpoint,
                               .save = work->save,
                               .save_context = work->save_context};
}
