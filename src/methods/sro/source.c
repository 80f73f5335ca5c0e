#include "methods/sro/source.h"

#include "base/parallel.h"

#include <math.h>
#include <stdio.h>

static ingot_response_model model_of(const ingot_options *options,
                                     const ingot_kkr_settings *settings) {
  ingot_response_model model = {.response = INGOT_RESPONSE_FULL,
                                .thermal = ingot_options_is_on(options, "thermal")};
  if (settings->spheres == INGOT_KKR_SPHERES_EQUAL) model.response = INGOT_RESPONSE_RIGID;
  if (ingot_options_has(options, "response"))
    model.response = (ingot_response_extent)ingot_options_whole(options, "response");
  return model;
}

/* Interactions belong to one lattice, so either the file or --lattice must name it. */
static ingot_status take_file_lattices(const ingot_options *options, ingot_sro_source *source,
                                       ingot_error *error) {
  ingot_kkr_request *request = &source->request;
  ingot_crystal_lattice named[INGOT_KKR_LATTICES];
  int count = 0;
  for (int i = 0; i < INGOT_KKR_LATTICES; i++)
    if (source->file.has_lattice[i]) named[count++] = (ingot_crystal_lattice)i;
  INGOT_REQUIRE(count || request->lattice_count == 1, INGOT_BAD_INPUT,
                "%s has no column `lattice`, so give --lattice with the one that it is for",
                source->file.path);
  if (ingot_options_has(options, "lattice")) return INGOT_OK;
  request->lattice_count = count;
  for (int i = 0; i < count; i++) request->lattices[i] = named[i];
  return INGOT_OK;
}

ingot_status ingot_sro_source_create(MPI_Comm comm, ingot_arena *arena,
                                     const ingot_options *options, ingot_notes *notes,
                                     ingot_sro_source *source, ingot_error *error) {
  *source = (ingot_sro_source){.arena = arena,
                               .sampling = {.seed = ingot_options_whole(options, "seed"),
                                            .replicas = ingot_options_whole(options, "replicas"),
                                            .cells = ingot_options_whole(options, "cells"),
                                            .sweeps = ingot_options_whole(options, "sweeps")}};
  INGOT_REQUIRE(source->sampling.cells % 2 == 0, INGOT_BAD_INPUT,
                "--cells must be even, as the smaller supercell has half as many");
  INGOT_TRY(ingot_kkr_request_read(options, &source->request, error));
  source->model = model_of(options, &source->request.study.settings);
  const char *path = ingot_options_text(options, "interactions");
  if (!path) return INGOT_OK;
  INGOT_TRY(ingot_sro_file_read(comm, arena, path, &source->file, error));
  INGOT_TRY(take_file_lattices(options, source, error));
  return ingot_notes_set(notes, "interactions_sha256", error, "%s", source->file.checksum.hex);
}

/* Made on first use, as a search sets up every evaluator and may never call this one. */
ingot_status ingot_sro_source_lattice(MPI_Comm comm, ingot_sro_source *source, int variant,
                                      const ingot_order_lattice **lattice, ingot_error *error) {
  const ingot_kkr_request *request = &source->request;
  ingot_order_lattice *own = &source->lattices[variant];
  ingot_status status = INGOT_OK;
  if (!own->shell_count)
    status =
        ingot_response_lattice_for(source->arena, request->lattices[variant], request->c_over_a,
                                   request->study.settings.mesh, own, error);
  *lattice = own;
  return ingot_agree(comm, status, error);
}

static ingot_status solve_from_file(ingot_arena *arena, const ingot_sro_source *source,
                                    const ingot_batch *batch, const ingot_order_lattice *lattice,
                                    ingot_response_alloy *alloy, ingot_error *error) {
  const double a = source->request.study.alloy.a;
  ingot_response_summary *summary = &alloy->summary;
  *summary = (ingot_response_summary){
      .energy = NAN, .ranking_energy = NAN, .a = a > 0 ? a : NAN, .curie = NAN};
  INGOT_TRY(ingot_sro_file_interactions(arena, &source->file, batch, lattice, &alloy->interactions,
                                        error));
  INGOT_TRY(ingot_order_spinodal_mean_field(&alloy->interactions, &summary->mean_field, error));
  return ingot_order_spinodal_onsager(&alloy->interactions, &summary->onsager, error);
}

ingot_status ingot_sro_source_solve(ingot_arena *arena, ingot_sro_source *source,
                                    const ingot_work *work, const ingot_batch *batch, int variant,
                                    ingot_response_alloy *alloy, ingot_error *error) {
  const ingot_order_lattice *lattice;
  ingot_study study;
  ingot_error why;
  *alloy = (ingot_response_alloy){0};
  INGOT_TRY(ingot_sro_source_lattice(work->comm, source, variant, &lattice, error));
  const ingot_status status =
      source->file.path
          ? solve_from_file(arena, source, batch, lattice, alloy, &why)
          : ingot_kkr_request_study(&source->request, batch, lattice->kind, &study, &why);
  if (status != INGOT_OK)
    snprintf(alloy->summary.failure, sizeof alloy->summary.failure, "%.500s", why.message);
  if (status != INGOT_OK || source->file.path) return INGOT_OK;
  INGOT_SCOPED(ingot_study_journal_free) ingot_study_journal journal = ingot_kkr_journal_for(work);
  return ingot_response_alloy_solve(arena, &study, lattice, source->model, &journal, alloy, error);
}

/* The sizes of the k-mesh and of the KKR matrix, relative to the usual ones. */
static double zone_of(const ingot_sro_source *source) {
  return pow(source->request.study.settings.mesh / 24., 3);
}

static double matrix_of(const ingot_sro_source *source) {
  return pow((source->request.study.settings.lmax + 1) / 4., 4);
}

double ingot_sro_source_seconds(const ingot_sro_source *source, int species) {
  const ingot_kkr_request *request = &source->request;
  if (source->file.path) return 1;
  const double zone = zone_of(source);
  const double hot_crystals = source->model.thermal ? 8 : 2;
  const double frozen_waves = source->model.response == INGOT_RESPONSE_FULL ? species * species : 0;
  double response = 0;
  for (int i = 0; i < request->lattice_count; i++)
    response += (request->lattices[i] == INGOT_CRYSTAL_HCP ? 4 : 1) *
                (hot_crystals + 5 * zone + zone * zone / 2) * pow(matrix_of(source), 2);
  return 1 + frozen_waves + response / request->lattice_count +
         ingot_kkr_request_seconds(request, species);
}

double ingot_sro_source_megabytes(const ingot_sro_source *source) {
  double sites = 1;
  for (int i = 0; i < source->request.lattice_count; i++)
    if (source->request.lattices[i] == INGOT_CRYSTAL_HCP) sites = 2;
  return 100 + sites * sites * matrix_of(source) * (25 * matrix_of(source) + 55 * zone_of(source));
}

double ingot_sro_monte_carlo_seconds(const ingot_sro_source *source, size_t temperatures) {
  const double seconds_a_swap = 2e-7;
  const ingot_order_sampling *s = &source->sampling;
  const double runs = 20 + .75 * (double)temperatures;
  return seconds_a_swap * 3 * pow(s->cells, 3) * s->sweeps * s->replicas * runs;
}
