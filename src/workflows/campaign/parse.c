/* From a campaign's text to its stages. */
#include "base/text.h"
#include "chem/formula.h"
#include "workflows/campaign/campaign.h"
#include "workflows/campaign/entries.h"
#include "workflows/supercell/folder.h"

#include <string.h>
#include <strings.h>

static const ingot_option campaign_keys[] = {{"title"}, {"stages"}, {0}};
static const ingot_option stage_keys[] = {{"name"}, {"from"}, {"evaluate"}, {0}};
static const ingot_option alloys_key[] = {{"alloys", "NAME", .repeats = true}, {0}};

static bool has_any(const ingot_campaign_entry *entries, const char *const *keys) {
  for (; *keys; keys++)
    if (ingot_campaign_entries_find(entries, *keys)) return true;
  return false;
}

static ingot_status read_evaluator(const ingot_campaign_entry *entry, ingot_campaign_stage *stage,
                                   ingot_error *error) {
  const char *name;
  INGOT_TRY(ingot_campaign_document_text(entry->value, entry->key, &name, error));
  ingot_suggestion nearest = {.typed = name};
  for (const ingot_method *const *kind = ingot_methods; *kind; kind++) {
    if (strcasecmp((*kind)->name, name) == 0) stage->evaluator = *kind;
    ingot_suggestion_consider(&nearest, (*kind)->name);
  }
  INGOT_CAMPAIGN_REQUIRE_AT(strcasecmp(name, "design") != 0, entry->value,
                            "a search has no `evaluate`; `elements` makes a stage one");
  INGOT_CAMPAIGN_REQUIRE_AT(stage->evaluator, entry->value, "no method '%s'; the nearest is `%s`",
                            name, nearest.name);
  return INGOT_OK;
}

static ingot_status read_kind(const ingot_campaign_entry *entries, ingot_campaign_stage *stage,
                              ingot_error *error) {
  const ingot_campaign_entry *evaluate = ingot_campaign_entries_find(entries, "evaluate");
  if (!evaluate && ingot_campaign_entries_find(entries, "supercells"))
    stage->evaluator = &ingot_supercell_folder_method;
  stage->kind = evaluate || stage->evaluator ? &ingot_campaign_evaluating_stage
                : ingot_campaign_entries_find(entries, "elements")
                    ? &ingot_campaign_searching_stage
                    : &ingot_campaign_selecting_stage;
  return evaluate ? read_evaluator(evaluate, stage, error) : INGOT_OK;
}

static const ingot_campaign_stage *
find_stage(const ingot_campaign *campaign, const ingot_campaign_stage *before, const char *name) {
  for (const ingot_campaign_stage *stage = campaign->stages; stage < before; stage++)
    if (strcasecmp(stage->name, name) == 0) return stage;
  return NULL;
}

/* A stage without a name is called after what it does: kkr, then kkr-2. */
static ingot_status read_name(ingot_campaign *campaign, const ingot_campaign_entry *entry,
                              ingot_campaign_stage *stage, ingot_error *error) {
  const char *name = stage->evaluator ? stage->evaluator->name : stage->kind->name;
  if (!entry) {
    stage->name = name;
    for (int n = 2; find_stage(campaign, stage, stage->name); n++)
      INGOT_TRY(ingot_arena_print(&campaign->arena, &stage->name, error, "%s-%d", name, n));
    return INGOT_OK;
  }
  INGOT_TRY(ingot_campaign_document_text(entry->value, entry->key, &name, error));
  enum { LONGEST_NAME = 60 };
  const size_t length =
      strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
  INGOT_CAMPAIGN_REQUIRE_AT(
      !name[length] && length <= LONGEST_NAME && *name != '-', entry->value,
      "a stage's name is up to %d letters, digits, _ and -, without spaces; '%s' is not",
      LONGEST_NAME, name);
  INGOT_CAMPAIGN_REQUIRE_AT(!find_stage(campaign, stage, name), entry->value,
                            "an earlier stage is called '%s' too", name);
  return ingot_arena_print(&campaign->arena, &stage->name, error, "%s", name);
}

static ingot_status add_source(const ingot_campaign *campaign, const yaml_node_t *node,
                               const char *name, ingot_campaign_stage *stage, ingot_error *error) {
  ingot_suggestion nearest = {.typed = name};
  for (const ingot_campaign_stage *earlier = campaign->stages; earlier < stage; earlier++)
    ingot_suggestion_consider(&nearest, earlier->name);
  const ingot_campaign_stage *source = find_stage(campaign, stage, name);
  INGOT_CAMPAIGN_REQUIRE_AT(nearest.name, node,
                            "the first stage has no earlier one to take rows from");
  INGOT_CAMPAIGN_REQUIRE_AT(source, node, "no earlier stage '%s'; the nearest is `%s`", name,
                            nearest.name);
  for (size_t i = 0; i < stage->source_count; i++)
    INGOT_CAMPAIGN_REQUIRE_AT(stage->sources[i] != source, node, "'%s' is named twice", name);
  INGOT_CAMPAIGN_REQUIRE_AT(stage->source_count < INGOT_CAMPAIGN_STAGE_MAX_SOURCES, node,
                            "more sources than the limit of %d", INGOT_CAMPAIGN_STAGE_MAX_SOURCES);
  stage->sources[stage->source_count++] = source;
  return INGOT_OK;
}

static ingot_status read_sources(ingot_campaign *campaign,
                                 const ingot_campaign_entry_reader *reader, const yaml_node_t *node,
                                 const ingot_campaign_entry *entries, ingot_campaign_stage *stage,
                                 ingot_error *error) {
  const ingot_campaign_entry *from = ingot_campaign_entries_find(entries, "from");
  if (has_any(entries, (const char *[]){"alloys", "table", "path", "ternary", "grid", "random",
                                        "elements", NULL})) {
    INGOT_CAMPAIGN_REQUIRE_AT(!from, from->key_node,
                              "this stage has compositions of its own, so it takes no `from`");
    return INGOT_OK;
  }
  for (const ingot_option *option = ingot_space_options; option->name; option++) {
    const ingot_campaign_entry *stray = ingot_campaign_entries_find(entries, option->name);
    INGOT_CAMPAIGN_REQUIRE_AT(!stray, stray->key_node,
                              "`%s` belongs to a space, and this stage names none: "
                              "alloys, table, path, ternary, grid or random",
                              stray->key);
  }
  if (!from) {
    INGOT_CAMPAIGN_REQUIRE_AT(
        stage > campaign->stages, node,
        "the first stage needs `evaluate` and a space "
        "(alloys, table, path, ternary, grid or random), or `elements` to search");
    return add_source(campaign, node, stage[-1].name, stage, error);
  }
  for (size_t i = 0; i < ingot_campaign_document_item_count(from->value); i++) {
    const yaml_node_t *item = ingot_campaign_document_item(reader->document, from->value, i);
    const char *text, **names;
    size_t count;
    INGOT_TRY(ingot_campaign_document_text(item, "from", &text, error));
    INGOT_TRY(ingot_text_split(text, ',', reader->arena, &names, &count, error));
    for (size_t k = 0; k < count; k++)
      INGOT_TRY(add_source(campaign, item, names[k], stage, error));
  }
  INGOT_CAMPAIGN_REQUIRE_AT(stage->source_count, from->value, "`from` has no value");
  return INGOT_OK;
}

/* Keys that are real, but in the wrong place, deserve better than the nearest spelling. */
static ingot_status check_place(const ingot_campaign_entry *entry,
                                const ingot_campaign_stage *stage, ingot_error *error) {
  const ingot_campaign_entry alone[] = {*entry, {0}};
  const bool selects = stage->kind == &ingot_campaign_selecting_stage;
  INGOT_CAMPAIGN_REQUIRE_AT(
      !has_any(alone, (const char *[]){"output", "resume", "force", "csv", NULL}), entry->key_node,
      "--%s goes on the command line, for the whole campaign", entry->key);
  INGOT_CAMPAIGN_REQUIRE_AT(strcmp(entry->key, "plot") != 0, entry->key_node,
                            "draw a stage afterwards, with `ingot plot FILE.h5:%s`", stage->name);
  const bool misplaced =
      strcmp(entry->key, "sort") == 0 || (strcmp(entry->key, "where") == 0 && !stage->evaluator);
  INGOT_CAMPAIGN_REQUIRE_AT(selects || !misplaced, entry->key_node,
                            "`%s` needs a stage of its own, after this one", entry->key);
  return INGOT_OK;
}

/* YAML joins names that lack their dashes or brackets with spaces, and a name may hold spaces. */
static ingot_status check_apart(const ingot_campaign_entry_reader *reader,
                                const ingot_campaign_entry *entry, ingot_error *error) {
  for (size_t i = 0; i < ingot_campaign_document_item_count(entry->value); i++) {
    const yaml_node_t *item = ingot_campaign_document_item(reader->document, entry->value, i);
    const char *text, **words;
    size_t count;
    size_t alloys = 0;
    INGOT_TRY(ingot_campaign_document_text(item, entry->key, &text, error));
    INGOT_TRY(ingot_text_split(text, ' ', reader->arena, &words, &count, error));
    for (size_t k = 0; k < count; k++) {
      ingot_composition alloy;
      ingot_error ignored;
      alloys += ingot_formula_read(words[k], INGOT_MOLAR, &alloy, &ignored) == INGOT_OK &&
                alloy.element_count > 1;
    }
    INGOT_CAMPAIGN_REQUIRE_AT(
        alloys < 2 && item->start_mark.line == item->end_mark.line, item,
        "these would be read as one alloy; list several as [CoNi, CoCrNi], or "
        "begin each one's line with '- '");
  }
  return INGOT_OK;
}

static ingot_status read_options(const ingot_campaign_entry_reader *reader,
                                 const ingot_campaign_entry *entries, ingot_campaign_stage *stage,
                                 ingot_error *error) {
  const ingot_option *tables[INGOT_CAMPAIGN_STAGE_MAX_TABLES + 3] = {stage_keys, alloys_key};
  stage->kind->list_options(stage, tables + (stage->evaluator ? 2 : 1));
  INGOT_TRY(ingot_options_create(&stage->options, error));
  for (const ingot_campaign_entry *entry = entries; entry->key; entry++) {
    const ingot_option *option;
    INGOT_TRY(check_place(entry, stage, error));
    const ingot_status known = ingot_campaign_entry_declaration(entry, tables, &option, error);
    if (known != INGOT_OK && stage->kind == &ingot_campaign_selecting_stage)
      ingot_error_set(error, "%.800s (a stage without `evaluate` or `elements` selects rows)",
                      error->message);
    INGOT_TRY(known);
    if (option >= stage_keys && option < stage_keys + INGOT_COUNT(stage_keys)) continue;
    const ingot_option arguments = {INGOT_ARGUMENT, "NAME", .repeats = true};
    INGOT_TRY(ingot_campaign_entry_add(reader, entry, option == alloys_key ? &arguments : option,
                                       stage->options, error));
    if (option == alloys_key) INGOT_TRY(check_apart(reader, entry, error));
  }
  return INGOT_OK;
}

static ingot_campaign_mark mark_of(const char *key, const yaml_node_t *node) {
  return (ingot_campaign_mark){
      .key = key, .line = node->start_mark.line + 1, .column = node->start_mark.column + 1};
}

static ingot_status read_stage(ingot_campaign *campaign, const ingot_campaign_entry_reader *reader,
                               yaml_node_t *node, ingot_campaign_stage *stage, ingot_error *error) {
  const ingot_campaign_entry *entries;
  INGOT_TRY(ingot_campaign_entries_read(reader, node, "a stage", &entries, error));
  size_t count = 0;
  while (entries[count].key) count++;
  INGOT_ALLOCATE(&campaign->arena, stage->marks, count + 2);
  stage->marks[0] = mark_of("", node);
  for (size_t i = 0; i < count; i++)
    stage->marks[i + 1] = mark_of(entries[i].key, entries[i].key_node);
  INGOT_TRY(read_kind(entries, stage, error));
  INGOT_TRY(read_name(campaign, ingot_campaign_entries_find(entries, "name"), stage, error));
  INGOT_TRY(read_options(reader, entries, stage, error));
  return read_sources(campaign, reader, node, entries, stage, error);
}

static ingot_status read_campaign(ingot_campaign *campaign, yaml_document_t *document,
                                  ingot_error *error) {
  const ingot_campaign_entry_reader reader = {
      .document = document, .arena = &campaign->arena, .path = campaign->path};
  yaml_node_t *root = yaml_document_get_root_node(document);
  INGOT_REQUIRE(root, INGOT_BAD_INPUT, "1:1: the file is empty; a campaign has `stages`");
  INGOT_CAMPAIGN_REQUIRE_AT(root->type != YAML_SEQUENCE_NODE, root,
                            "put `stages:` above the list of stages");
  const ingot_campaign_entry *entries;
  INGOT_TRY(ingot_campaign_entries_read(&reader, root, "a campaign", &entries, error));
  const ingot_option *option;
  for (const ingot_campaign_entry *entry = entries; entry->key; entry++)
    INGOT_TRY(ingot_campaign_entry_declaration(entry, (const ingot_option *[]){campaign_keys, NULL},
                                               &option, error));

  const ingot_campaign_entry *title = ingot_campaign_entries_find(entries, "title");
  const ingot_campaign_entry *stages = ingot_campaign_entries_find(entries, "stages");
  const char *text = "";
  if (title) INGOT_TRY(ingot_campaign_document_text(title->value, "title", &text, error));
  INGOT_TRY(ingot_arena_print(&campaign->arena, &campaign->title, error, "%s", text));
  INGOT_CAMPAIGN_REQUIRE_AT(stages, root, "a campaign has `stages`");
  const size_t count = ingot_campaign_document_item_count(stages->value);
  INGOT_CAMPAIGN_REQUIRE_AT(stages->value->type == YAML_SEQUENCE_NODE && count > 0, stages->value,
                            "`stages` is a list; begin each stage with '- '");
  INGOT_CAMPAIGN_REQUIRE_AT(count <= INGOT_CAMPAIGN_MAX_STAGES, stages->value,
                            "more stages than the limit of %d", INGOT_CAMPAIGN_MAX_STAGES);
  INGOT_ALLOCATE(&campaign->arena, campaign->stages, count);
  campaign->stage_count = count;
  for (size_t i = 0; i < count; i++)
    INGOT_TRY(read_stage(campaign, &reader,
                         ingot_campaign_document_item(document, stages->value, i),
                         &campaign->stages[i], error));
  return INGOT_OK;
}

ingot_status ingot_campaign_parse(ingot_campaign *campaign, ingot_error *error) {
  yaml_document_t document;
  ingot_status status = ingot_campaign_document_load(&campaign->text, &document, error);
  if (status == INGOT_OK) {
    status = read_campaign(campaign, &document, error);
    yaml_document_delete(&document);
  }
  if (status != INGOT_OK) ingot_error_set(error, "%.200s:%.800s", campaign->path, error->message);
  return status;
}
