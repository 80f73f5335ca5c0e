#include "workflows/campaign/entries.h"

#include "base/text.h"
#include "io/file.h"
#include "io/stages.h"

#include <string.h>
#include <strings.h>

/* Aliases can repeat a value without making the file longer. */
enum { MOST_KEYS = 100, LONGEST_VALUE = 10000, MOST_ITEMS = 10000 };

ingot_status ingot_campaign_entries_read(const ingot_campaign_entry_reader *reader,
                                         yaml_node_t *node, const char *what,
                                         const ingot_campaign_entry **entries, ingot_error *error) {
  INGOT_CAMPAIGN_REQUIRE_AT(node->type == YAML_MAPPING_NODE, node,
                            "%s is made of `key: value` lines, with a space after each colon",
                            what);
  const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
  const size_t count = (size_t)(node->data.mapping.pairs.top - pairs);
  INGOT_CAMPAIGN_REQUIRE_AT(count <= MOST_KEYS, node, "more keys than the limit of %d", MOST_KEYS);
  ingot_campaign_entry *list;
  INGOT_ALLOCATE(reader->arena, list, count + 1);
  for (size_t i = 0; i < count; i++) {
    ingot_campaign_entry entry = {
        .key = NULL,
        .key_node = yaml_document_get_node(reader->document, pairs[i].key),
        .value = yaml_document_get_node(reader->document, pairs[i].value)};
    INGOT_TRY(ingot_campaign_document_key(entry.key_node, reader->arena, &entry.key, error));
    const ingot_campaign_entry *earlier = ingot_campaign_entries_find(list, entry.key);
    INGOT_CAMPAIGN_REQUIRE_AT(!earlier, entry.key_node,
                              "`%s` is already on line %zu; for several values, write a list",
                              entry.key, earlier->key_node->start_mark.line + 1);
    list[i] = entry;
  }
  *entries = list;
  return INGOT_OK;
}

const ingot_campaign_entry *ingot_campaign_entries_find(const ingot_campaign_entry *entries,
                                                        const char *key) {
  for (; entries->key; entries++)
    if (strcmp(entries->key, key) == 0) return entries;
  return NULL;
}

ingot_status ingot_campaign_entry_declaration(const ingot_campaign_entry *entry,
                                              const ingot_option *const *tables,
                                              const ingot_option **option, ingot_error *error) {
  ingot_suggestion nearest = {.typed = entry->key};
  for (; *tables; tables++)
    for (*option = *tables; (*option)->name; ++*option) {
      if (strcmp((*option)->name, entry->key) == 0) return INGOT_OK;
      ingot_suggestion_consider(&nearest, (*option)->name);
    }
  INGOT_CAMPAIGN_REQUIRE_AT(false, entry->key_node, "no key `%s` here; the nearest is `%s`",
                            entry->key, nearest.name);
}

static ingot_status add_switch(const ingot_campaign_entry *entry, ingot_options *options,
                               ingot_error *error) {
  static const char *const words[] = {"true", "false", "yes", "no", "on", "off", "1", "0"};
  const char *text;
  INGOT_TRY(ingot_campaign_document_text(entry->value, entry->key, &text, error));
  for (size_t i = 0; i < INGOT_COUNT(words); i++)
    if (strcasecmp(text, words[i]) == 0)
      return i % 2 ? INGOT_OK : ingot_options_add(options, entry->key, NULL, error);
  INGOT_CAMPAIGN_REQUIRE_AT(false, entry->value, "`%s` is true or false, not '%s'", entry->key,
                            text);
}

static ingot_status append_scalar(const ingot_campaign_entry *entry, const yaml_node_t *node,
                                  const char *before, ingot_buffer *value, ingot_error *error) {
  const char *text;
  INGOT_TRY(ingot_campaign_document_text(node, entry->key, &text, error));
  INGOT_CAMPAIGN_REQUIRE_AT(value->size + node->data.scalar.length <= LONGEST_VALUE, node,
                            "`%s` is longer than the limit of %d bytes", entry->key, LONGEST_VALUE);
  return ingot_buffer_print(value, error, "%s%s", value->size ? before : "", text);
}

static ingot_status append_item(const ingot_campaign_entry_reader *reader,
                                const ingot_campaign_entry *entry, const yaml_node_t *item,
                                ingot_buffer *value, ingot_error *error) {
  if (item->type != YAML_MAPPING_NODE) return append_scalar(entry, item, ",", value, error);
  for (const yaml_node_pair_t *pair = item->data.mapping.pairs.start;
       pair < item->data.mapping.pairs.top; pair++) {
    INGOT_TRY(append_scalar(entry, yaml_document_get_node(reader->document, pair->key), ",", value,
                            error));
    INGOT_TRY(append_scalar(entry, yaml_document_get_node(reader->document, pair->value), "=",
                            value, error));
  }
  return INGOT_OK;
}

/* A file beside the campaign's comes before one of that name in the working folder. */
static ingot_status locate_file(const ingot_campaign_entry_reader *reader, const char **value,
                                ingot_error *error) {
  const char *slash = strrchr(reader->path, '/');
  const char *beside;
  const char *file;
  const char *stage;
  if (!slash || **value == '/') return INGOT_OK;
  INGOT_TRY(ingot_arena_print(reader->arena, &beside, error, "%.*s/%s", (int)(slash - reader->path),
                              reader->path, *value));
  INGOT_TRY(ingot_stages_split_path(beside, reader->arena, &file, &stage, error));
  if (ingot_file_exists(file)) *value = beside;
  return INGOT_OK;
}

ingot_status ingot_campaign_entry_add(const ingot_campaign_entry_reader *reader,
                                      const ingot_campaign_entry *entry, const ingot_option *option,
                                      ingot_options *options, ingot_error *error) {
  if (!option->value) return add_switch(entry, options, error);
  const size_t count = ingot_campaign_document_item_count(entry->value);
  INGOT_CAMPAIGN_REQUIRE_AT(count > 0, entry->value, "`%s` has no value", entry->key);
  INGOT_CAMPAIGN_REQUIRE_AT(count <= MOST_ITEMS, entry->value,
                            "`%s` has more items than the limit of %d", entry->key, MOST_ITEMS);
  INGOT_BUFFER(joined);
  for (size_t i = 0; i < count; i++) {
    INGOT_TRY(append_item(reader, entry,
                          ingot_campaign_document_item(reader->document, entry->value, i), &joined,
                          error));
    if (!option->repeats && i + 1 < count) continue;
    const char *value = ingot_buffer_text(&joined);
    if (ingot_option_takes_file(option)) {
      INGOT_CAMPAIGN_REQUIRE_AT(strcmp(value, "-") != 0, entry->value,
                                "a campaign cannot read standard input, as it could not resume");
      INGOT_TRY(locate_file(reader, &value, error));
    }
    INGOT_TRY(ingot_options_add(options, option->name, value, error));
    ingot_buffer_clear(&joined);
  }
  return INGOT_OK;
}
