#include "supervised/inputs.h"

ingot_status ingot_features_scale(const ingot_features *features, const double *condition_scales,
                                  ingot_matrix rows, ingot_arena *arena, ingot_scaling *scaling,
                                  ingot_error *error) {
  INGOT_TRY(ingot_scaling_fit(rows, INGOT_STANDARD, arena, scaling, error));
  for (size_t j = 0; j < rows.columns; j++) {
    const double fixed = j < features->count ? ingot_feature_scale(features->list[j])
                                             : condition_scales[j - features->count];
    if (fixed > 0) scaling->scales[j] = fixed;
  }
  return INGOT_OK;
}

ingot_status ingot_features_tabulate(const ingot_feature_plan *plan, const ingot_batch *alloys,
                                     ingot_arena *arena, ingot_matrix *inputs, ingot_error *error) {
  INGOT_TRY(
      ingot_matrix_create(arena, alloys->count, ingot_feature_plan_count(plan), inputs, error));
  for (size_t i = 0; i < alloys->count; i++)
    ingot_features_evaluate(plan, alloys->fractions + i * alloys->element_count,
                            ingot_matrix_row(*inputs, i));
  return INGOT_OK;
}

ingot_status ingot_features_matrix(const ingot_features *features, const ingot_batch *alloys,
                                   size_t condition_count, ingot_arena *arena, ingot_matrix *inputs,
                                   ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const ingot_feature_plan *plan;
  INGOT_TRY(ingot_feature_plan_create(features, alloys->element_count, alloys->elements, &scratch,
                                      &plan, error));
  INGOT_TRY(
      ingot_matrix_create(arena, alloys->count, features->count + condition_count, inputs, error));
  for (size_t i = 0; i < alloys->count; i++)
    ingot_features_evaluate(plan, alloys->fractions + i * alloys->element_count,
                            ingot_matrix_row(*inputs, i));
  return INGOT_OK;
}

/* Only the revised variant's domain is measured in principal components: the others' is stored. */
static ingot_status find_neighbours(const ingot_features *features, const double *condition_scales,
                                    ingot_matrix rows, ingot_arena *arena,
                                    ingot_neighbours *neighbours, ingot_error *error) {
  ingot_scaling scaling;
  INGOT_TRY(ingot_features_scale(features, condition_scales, rows, arena, &scaling, error));
  INGOT_TRY(ingot_neighbours_create(rows, scaling, arena, neighbours, error));
  if (features->variant != INGOT_DESCRIPTORS_REVISED) return INGOT_OK;
  return ingot_neighbours_reduce(neighbours, arena, error);
}

ingot_status ingot_features_survey(const ingot_features *features, const double *condition_scales,
                                   ingot_matrix rows, ingot_folds folds, ingot_arena *arena,
                                   ingot_neighbours *neighbours, double *distances,
                                   ingot_error *error) {
  const ingot_subset columns = {.count = rows.columns};
  for (int fold = 0; fold < folds.count; fold++) {
    INGOT_SCRATCH(scratch);
    ingot_subset training;
    ingot_subset held_out;
    ingot_matrix seen;
    ingot_matrix unseen;
    double *found;
    INGOT_TRY(ingot_folds_split(folds, fold, &scratch, &training, &held_out, error));
    INGOT_TRY(ingot_matrix_select(rows, training, columns, &scratch, &seen, error));
    INGOT_TRY(ingot_matrix_select(rows, held_out, columns, &scratch, &unseen, error));
    INGOT_ALLOCATE(&scratch, found, held_out.count);
    INGOT_TRY(find_neighbours(features, condition_scales, seen, &scratch, neighbours, error));
    INGOT_TRY(ingot_neighbours_distances(neighbours, ingot_simd_best(), unseen, found, error));
    for (size_t i = 0; i < held_out.count; i++) distances[held_out.indices[i]] = found[i];
  }
  return find_neighbours(features, condition_scales, rows, arena, neighbours, error);
}

ingot_status ingot_features_names(const ingot_features *features, size_t condition_count,
                                  ingot_arena *arena, const char ***names, ingot_error *error) {
  INGOT_ALLOCATE(arena, *names, features->count + condition_count);
  for (size_t j = 0; j < features->count; j++)
    INGOT_TRY(ingot_arena_print(arena, &(*names)[j], error, "%s",
                                ingot_feature_name_of(features->variant, features->list[j]).text));
  return INGOT_OK;
}

ingot_status ingot_features_labels(const ingot_features *features, size_t condition_count,
                                   ingot_arena *arena, const char ***labels, ingot_error *error) {
  INGOT_ALLOCATE(arena, *labels, features->count + condition_count);
  for (size_t j = 0; j < features->count; j++) {
    const int feature = features->list[j];
    const char **label = &(*labels)[j];
    if (feature < INGOT_ALL_DESCRIPTORS)
      *label = ingot_descriptor_label(feature);
    else if (feature < INGOT_FEATURE_FIRST_FRACTION)
      *label =
          feature == INGOT_FEATURE_CARBON_LIKE ? "B, C and P fraction" : "H, N, O and S fraction";
    else
      INGOT_TRY(ingot_arena_print(arena, label, error, "%s fraction",
                                  ingot_element_symbol(feature - INGOT_FEATURE_FIRST_FRACTION)));
  }
  return INGOT_OK;
}

ingot_status ingot_features_write(const ingot_features *features, hid_t file, const char *name,
                                  ingot_error *error) {
  INGOT_BUFFER(list);
  for (size_t j = 0; j < features->count; j++)
    INGOT_TRY(ingot_buffer_print(&list, error, "%s%s", j ? " " : "",
                                 ingot_feature_name_of(features->variant, features->list[j]).text));
  return ingot_h5_write_text(file, name, ingot_buffer_text(&list), error);
}

ingot_status ingot_features_read(const ingot_notes *notes, const char *name,
                                 ingot_descriptor_variant variant, ingot_features *features,
                                 ingot_error *error) {
  INGOT_SCRATCH(scratch);
  const char **names;
  size_t count;
  *features = (ingot_features){.variant = variant};
  INGOT_TRY(ingot_model_file_split_note(notes, name, ' ', &scratch, &names, &count, error));
  for (size_t i = 0; i < count; i++) {
    const int feature = ingot_feature_find(variant, names[i]);
    INGOT_REQUIRE(feature >= 0 && ingot_features_place(features, feature) < 0, INGOT_BAD_INPUT,
                  "the input '%.40s' is unknown or repeated", names[i]);
    features->list[features->count++] = feature;
  }
  return INGOT_OK;
}
