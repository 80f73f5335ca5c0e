#include "base/options.h"

#include "base/buffer.h"
#include "base/option_value.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name, *value;
  bool is_default;
  ingot_option_value read; /* once resolved */
} entry;

/* Arguments are kept apart, so that a long list of alloys is indexed at once. */
struct ingot_options {
  ingot_arena arena;
  ingot_buffer named, arguments; /* of entry */
};

static const entry *entries(const ingot_buffer *list, size_t *count) {
  *count = list->size / sizeof(entry);
  return (const entry *)list->data;
}

ingot_status ingot_options_create(ingot_options **options, ingot_error *error) {
  *options = calloc(1, sizeof **options);
  INGOT_REQUIRE(*options, INGOT_FAILED, "out of memory");
  return INGOT_OK;
}

void ingot_options_destroy(ingot_options **options) {
  if (!*options) return;
  ingot_arena_free(&(*options)->arena);
  ingot_buffer_free(&(*options)->named);
  ingot_buffer_free(&(*options)->arguments);
  free(*options);
  *options = NULL;
}

ingot_status ingot_options_add(ingot_options *options, const char *name, const char *value,
                               ingot_error *error) {
  INGOT_REQUIRE(*name || value, INGOT_BAD_INPUT, "an argument needs a value");
  entry added = {0};
  INGOT_TRY(ingot_arena_print(&options->arena, &added.name, error, "%s", name));
  if (value) INGOT_TRY(ingot_arena_print(&options->arena, &added.value, error, "%s", value));
  return ingot_buffer_append(*name ? &options->named : &options->arguments, &added, sizeof added,
                             error);
}

bool ingot_option_takes_file(const ingot_option *option) {
  return option->value && strncmp(option->value, "FILE", strlen("FILE")) == 0;
}

const ingot_option *ingot_option_find(const ingot_option *table, const char *name) {
  for (const ingot_option *option = table; option && option->name; option++)
    if (strcmp(option->name, name) == 0) return option;
  return NULL;
}

const ingot_option *ingot_options_declaration(const ingot_option *const *tables, const char *name) {
  const ingot_option *option = NULL;
  for (; *tables && !option; tables++) option = ingot_option_find(*tables, name);
  return option;
}

ingot_status ingot_options_check(const ingot_options *options, const ingot_option *const *tables,
                                 ingot_error *error) {
  size_t count;
  const entry *given = entries(&options->named, &count);
  for (size_t i = 0; i < count; i++) {
    const char *name = given[i].name;
    const ingot_option *option = ingot_options_declaration(tables, name);
    INGOT_REQUIRE(option, INGOT_BAD_INPUT, "--%s: no such option", name);
    INGOT_REQUIRE(!option->value == !given[i].value, INGOT_BAD_INPUT, "--%s %s", name,
                  option->value ? "needs a value" : "takes no value");
    INGOT_REQUIRE(option->repeats || ingot_options_count(options, name) == 1, INGOT_BAD_INPUT,
                  "--%s is given more than once", name);
  }
  return INGOT_OK;
}

size_t ingot_options_count(const ingot_options *options, const char *name) {
  if (!*name) return options->arguments.size / sizeof(entry);
  size_t count;
  size_t uses = 0;
  const entry *given = entries(&options->named, &count);
  for (size_t i = 0; i < count; i++)
    uses += !given[i].is_default && strcmp(given[i].name, name) == 0;
  return uses;
}

bool ingot_options_has(const ingot_options *options, const char *name) {
  return ingot_options_count(options, name) > 0;
}

const char *ingot_options_nth(const ingot_options *options, const char *name, size_t n) {
  size_t count;
  const entry *given = entries(*name ? &options->named : &options->arguments, &count);
  if (!*name) return n < count ? given[n].value : NULL;
  for (size_t i = 0; i < count; i++)
    if (strcmp(given[i].name, name) == 0 && n-- == 0) return given[i].value;
  return NULL;
}

const char *ingot_options_text(const ingot_options *options, const char *name) {
  return ingot_options_nth(options, name, 0);
}

static ingot_status spell_entries(const ingot_buffer *list, ingot_buffer *line,
                                  ingot_error *error) {
  size_t count;
  const entry *given = entries(list, &count);
  for (size_t i = 0; i < count; i++) {
    if (given[i].is_default) continue;
    if (*given[i].name) INGOT_TRY(ingot_buffer_print(line, error, " --%s", given[i].name));
    if (!given[i].value) continue;
    INGOT_TRY(ingot_buffer_print(line, error, " "));
    INGOT_TRY(ingot_text_shell_word(line, given[i].value, error));
  }
  return INGOT_OK;
}

ingot_status ingot_options_spell(const ingot_options *options, ingot_arena *arena,
                                 const char **text, ingot_error *error) {
  INGOT_BUFFER(line);
  INGOT_TRY(spell_entries(&options->arguments, &line, error));
  INGOT_TRY(spell_entries(&options->named, &line, error));
  return ingot_arena_print(arena, text, error, "%s", ingot_buffer_text(&line));
}

static ingot_status copy_entries(const ingot_buffer *list, const char *except, ingot_options *copy,
                                 ingot_error *error) {
  size_t count;
  const entry *given = entries(list, &count);
  for (size_t i = 0; i < count; i++)
    if (!given[i].is_default && (!except || strcmp(given[i].name, except) != 0))
      INGOT_TRY(ingot_options_add(copy, given[i].name, given[i].value, error));
  return INGOT_OK;
}

ingot_status ingot_options_copy(const ingot_options *options, const char *except,
                                ingot_options **copy, ingot_error *error) {
  INGOT_TRY(ingot_options_create(copy, error));
  INGOT_TRY(copy_entries(&options->arguments, except, *copy, error));
  return copy_entries(&options->named, except, *copy, error);
}

static ingot_status resolve(const ingot_option *option, ingot_options *options,
                            ingot_error *error) {
  const bool takes_default = option->fallback && !ingot_options_has(options, option->name);
  if (takes_default) INGOT_TRY(ingot_options_add(options, option->name, option->fallback, error));
  entry *first = NULL;
  entry *all = (entry *)options->named.data;
  for (size_t i = 0; i < options->named.size / sizeof *all; i++) {
    entry *use = &all[i];
    if (strcmp(use->name, option->name) != 0) continue;
    use->is_default = takes_default;
    INGOT_TRY(ingot_option_value_read(option, use->value, &options->arena, &use->read, error));
    if (!first) {
      first = use;
      continue;
    }
    INGOT_TRY(ingot_arena_print(&options->arena, &first->read.canonical, error, "%s,%s",
                                first->read.canonical, use->read.canonical));
  }
  return INGOT_OK;
}

ingot_status ingot_options_resolve(const ingot_options *given, const ingot_option *table,
                                   ingot_options **resolved, ingot_error *error) {
  INGOT_TRY(ingot_options_create(resolved, error));
  INGOT_TRY(copy_entries(&given->named, NULL, *resolved, error));
  for (const ingot_option *option = table; option && option->name; option++)
    INGOT_TRY_AT(resolve(option, *resolved, error), "--%s", option->name);
  return INGOT_OK;
}

static ingot_option_value value_of(const ingot_options *options, const char *name) {
  size_t count;
  const entry *given = entries(&options->named, &count);
  for (size_t i = 0; i < count; i++)
    if (strcmp(given[i].name, name) == 0) return given[i].read;
  return (ingot_option_value){0};
}

const double *ingot_options_values(const ingot_options *options, const char *name, size_t *count) {
  const ingot_option_value value = value_of(options, name);
  *count = value.count;
  return value.numbers;
}

double ingot_options_value_or(const ingot_options *options, const char *name, double usual) {
  const ingot_option_value value = value_of(options, name);
  return value.count ? value.numbers[0] : usual;
}

double ingot_options_value(const ingot_options *options, const char *name) {
  return ingot_options_value_or(options, name, NAN);
}

int ingot_options_whole(const ingot_options *options, const char *name) {
  return (int)ingot_options_value_or(options, name, -1);
}

const char *ingot_options_canonical(const ingot_options *options, const char *name) {
  return value_of(options, name).canonical;
}
