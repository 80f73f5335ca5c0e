/* Finding columns and options among the sources. */
#include "workflows/design/sources.h"

#include "base/column.h"
#include "base/path.h"
#include "base/text.h"
#include "supervised/measured.h"

#include <string.h>
#include <strings.h>

static ingot_design_source *named(const ingot_design_sources *sources, const char *kind,
                                  size_t length) {
  for (size_t i = 0; i < sources->count; i++) {
    const char *name = sources->all[i].kind->name;
    if (strlen(name) == length && strncasecmp(name, kind, length) == 0) return &sources->all[i];
  }
  return NULL;
}

/* A source that cannot be set up with the options given for it may well be the one that was meant.
 */
static ingot_status blame_options(const ingot_design_sources *sources, const char *name,
                                  ingot_error *error) {
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++)
    INGOT_REQUIRE(source->available || !source->configured, INGOT_BAD_INPUT,
                  "no column '%s', and %s cannot be asked for it: %s", name, source->kind->name,
                  source->refusal.message);
  return INGOT_OK;
}

/* Offers the columns whose names or labels hold what was typed, or else the nearest name. */
static ingot_status offer_columns(const ingot_design_sources *sources, const char *name,
                                  ingot_error *error) {
  enum { MOST_OFFERED = 6 };
  INGOT_BUFFER(list);
  size_t offered = 0;
  ingot_suggestion nearest = {.typed = name};
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++) {
    const ingot_table *layout = &source->evaluator.layout;
    for (size_t i = 0; source->available && i < layout->column_count; i++) {
      const ingot_column *column = &layout->columns[i];
      const char *title = ingot_column_title(column);
      ingot_suggestion_consider(&nearest, column->name);
      if (offered < MOST_OFFERED &&
          (ingot_text_holds(column->name, name) || ingot_text_holds(title, name)))
        INGOT_TRY(ingot_buffer_print(&list, error, "%s %s (%s)", offered++ ? "," : "; there are",
                                     column->name, title));
    }
  }
  if (!offered && nearest.name)
    INGOT_TRY(ingot_buffer_print(&list, error, "; the nearest is %s", nearest.name));
  INGOT_TRY(ingot_buffer_print(&list, error, "; `ingot --manual=columns` lists all"));
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++)
    if (!source->available && *source->refusal.message)
      INGOT_TRY(ingot_buffer_print(&list, error, "; none from %s (%s)", source->kind->name,
                                   source->refusal.message));
  return INGOT_ERROR(INGOT_BAD_INPUT, "no column '%s'%s", name, ingot_buffer_text(&list));
}

ingot_status ingot_design_sources_find(const ingot_design_sources *sources, const char *name,
                                       ingot_design_source **source, size_t *column,
                                       ingot_error *error) {
  const char *dot = strchr(name, '.');
  *source = dot ? named(sources, name, (size_t)(dot - name)) : NULL;
  if (*source) {
    INGOT_REQUIRE((*source)->available, INGOT_BAD_INPUT, "%s: %s", name,
                  (*source)->refusal.message);
    INGOT_TRY_AT(ingot_table_require(&(*source)->evaluator.layout, dot + 1, column, error), "%s",
                 (*source)->kind->name);
    return INGOT_OK;
  }
  for (int exact = 1; exact >= 0; exact--)
    for (*source = sources->all; *source < sources->all + sources->count; ++*source) {
      const ingot_table *layout = &(*source)->evaluator.layout;
      for (*column = 0; *column < layout->column_count; ++*column)
        if ((exact ? strcmp : strcasecmp)(layout->columns[*column].name, name) == 0)
          return INGOT_OK;
    }
  INGOT_TRY(blame_options(sources, name, error));
  return offer_columns(sources, name, error);
}

static ingot_status check_option(const ingot_design_sources *sources,
                                 const ingot_design_source *checker,
                                 const ingot_design_source *owner, const char *name,
                                 ingot_error *error) {
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++)
    if ((source->used || source == checker) && ingot_option_find(source->kind->options, name))
      return INGOT_OK;
  INGOT_REQUIRE(owner->available || !*owner->refusal.message, INGOT_BAD_INPUT, "--%s is for %s: %s",
                name, owner->kind->name, owner->refusal.message);
  return INGOT_ERROR(INGOT_BAD_INPUT,
                     "--%s is for %s, and no objective or requirement names a column of that", name,
                     owner->kind->name);
}

static ingot_status check_model(const ingot_design_sources *sources, const char *model,
                                ingot_error *error) {
  const ingot_design_source *refuser = NULL;
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++) {
    if (source->used && !source->model && *source->refusal.message) refuser = source;
    if (source->model != model) continue;
    INGOT_REQUIRE(source->used, INGOT_BAD_INPUT,
                  "--model %s is for %s, and no objective or requirement names a column of that",
                  model, source->kind->name);
    return INGOT_OK;
  }
  INGOT_REQUIRE(!refuser, INGOT_BAD_INPUT, "%s", refuser->refusal.message);
  return INGOT_ERROR(INGOT_BAD_INPUT, "--model %s is left over: the search needs no further model",
                     model);
}

static ingot_status check_measured(const ingot_design_sources *sources, const char *path,
                                   ingot_error *error) {
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++) {
    const char *tables = ingot_notes_get(&source->evaluator.notes, INGOT_MEASURED_TABLES_NOTE);
    if (source->used && tables && strstr(tables, ingot_path_name(path))) return INGOT_OK;
  }
  return INGOT_ERROR(
      INGOT_BAD_INPUT,
      "--measured %s has no column that an objective or a requirement names; to learn one "
      "that ingot computes, such as density, from the table, name it measured.density",
      path);
}

ingot_status ingot_design_sources_check_use(const ingot_design_sources *sources,
                                            const ingot_design_source *checker,
                                            const ingot_options *options,
                                            const ingot_option *const *own, ingot_error *error) {
  for (const ingot_design_source *source = sources->all; source < sources->all + sources->count;
       source++)
    for (const ingot_option *option = source->kind->options; option && option->name; option++)
      if (ingot_options_has(options, option->name) && !ingot_options_declaration(own, option->name))
        INGOT_TRY(check_option(sources, checker, source, option->name, error));
  for (size_t n = 0; n < ingot_options_count(options, "measured"); n++)
    INGOT_TRY(check_measured(sources, ingot_options_nth(options, "measured", n), error));
  for (size_t n = 0; n < ingot_options_count(options, "model"); n++)
    INGOT_TRY(check_model(sources, ingot_options_nth(options, "model", n), error));
  return INGOT_OK;
}
