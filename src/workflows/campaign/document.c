#include "workflows/campaign/document.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { DEEPEST = 16, MOST_ANCHORS = 1000 }; /* the messages give both */

static ingot_status fault_at(yaml_mark_t mark, const char *problem, ingot_error *error) {
  return INGOT_ERROR(INGOT_BAD_INPUT, "%zu:%zu: %s", mark.line + 1, mark.column + 1, problem);
}

void ingot_campaign_document_fault(const yaml_node_t *node, ingot_error *error) {
  fault_at(node->start_mark, error->message, error);
}

static ingot_status syntax_fault(const yaml_parser_t *parser, const ingot_buffer *text,
                                 ingot_error *error) {
  INGOT_REQUIRE(parser->problem, INGOT_FAILED, "out of memory");
  yaml_mark_t mark = parser->problem_mark;
  const char *advice = "";
  if (parser->error == YAML_READER_ERROR) {
    mark = (yaml_mark_t){0};
    for (size_t i = 0; i < parser->problem_offset && i < text->size; i++)
      mark = text->data[i] == '\n' ? (yaml_mark_t){.line = mark.line + 1}
                                   : (yaml_mark_t){.line = mark.line, .column = mark.column + 1};
    advice = "; save the file as UTF-8 text";
  } else if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t') {
    advice = "; indent with spaces, not tabs";
  } else if (strstr(ingot_buffer_text(text), "\xC2\xA0")) {
    advice = "; the file has non-breaking spaces, which YAML does not take for spaces";
  }
  ingot_error_set(error, "not YAML: %s%s%s%s", parser->problem, parser->context ? " " : "",
                  parser->context ? parser->context : "", advice);
  return fault_at(mark, error->message, error);
}

static ingot_status start(yaml_parser_t *parser, const ingot_buffer *text, ingot_error *error) {
  INGOT_REQUIRE(yaml_parser_initialize(parser), INGOT_FAILED, "out of memory");
  yaml_parser_set_input_string(parser, (const unsigned char *)ingot_buffer_text(text), text->size);
  return INGOT_OK;
}

static bool has_anchor(const yaml_event_t *event) {
  return event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor != NULL
         : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor != NULL
         : event->type == YAML_MAPPING_START_EVENT  ? event->data.mapping_start.anchor != NULL
                                                    : false;
}

/* libyaml's time is quadratic in nesting and in anchors, so the limits are checked on its events.
 */
static ingot_status check_limits(const ingot_buffer *text, ingot_error *error) {
  INGOT_SCOPED(yaml_parser_delete) yaml_parser_t parser = {0};
  INGOT_TRY(start(&parser, text, error));
  for (int depth = 0, anchors = 0, documents = 0;;) {
    INGOT_SCOPED(yaml_event_delete) yaml_event_t event = {0};
    if (!yaml_parser_parse(&parser, &event)) return syntax_fault(&parser, text, error);
    if (event.type == YAML_STREAM_END_EVENT) return INGOT_OK;
    const bool opens =
        event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
    depth +=
        opens - (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT);
    documents += event.type == YAML_DOCUMENT_START_EVENT;
    anchors += has_anchor(&event);
    if (documents > 1 && (opens || (event.type == YAML_SCALAR_EVENT && event.data.scalar.length)))
      return fault_at(event.start_mark, "a second document; a file holds one campaign", error);
    if (depth > DEEPEST)
      return fault_at(event.start_mark, "nested deeper than the limit of 16", error);
    if (anchors > MOST_ANCHORS)
      return fault_at(event.start_mark, "more anchors than the limit of 1000", error);
  }
}

ingot_status ingot_campaign_document_load(const ingot_buffer *text, yaml_document_t *document,
                                          ingot_error *error) {
  INGOT_TRY(check_limits(text, error));
  INGOT_SCOPED(yaml_parser_delete) yaml_parser_t parser = {0};
  INGOT_TRY(start(&parser, text, error));
  return yaml_parser_load(&parser, document) ? INGOT_OK : syntax_fault(&parser, text, error);
}

ingot_status ingot_campaign_document_text(const yaml_node_t *node, const char *key,
                                          const char **text, ingot_error *error) {
  INGOT_CAMPAIGN_REQUIRE_AT(node->type == YAML_SCALAR_NODE, node, "`%s` takes a plain value here",
                            key);
  *text = (const char *)node->data.scalar.value;
  INGOT_CAMPAIGN_REQUIRE_AT(**text, node, "`%s` has no value", key);
  INGOT_CAMPAIGN_REQUIRE_AT(strlen(*text) == node->data.scalar.length, node,
                            "`%s` holds a zero byte", key);
  return INGOT_OK;
}

ingot_status ingot_campaign_document_key(const yaml_node_t *node, ingot_arena *arena,
                                         const char **key, ingot_error *error) {
  INGOT_CAMPAIGN_REQUIRE_AT(node->type == YAML_SCALAR_NODE && node->data.scalar.length <= 100, node,
                            "a key is one short word");
  const char *typed = (const char *)node->data.scalar.value;
  typed += strspn(typed, "-");
  char *clean;
  INGOT_ALLOCATE(arena, clean, strlen(typed) + 1);
  for (size_t i = 0; typed[i]; i++)
    clean[i] = (char)(strchr("_ ", typed[i]) ? '-' : tolower((unsigned char)typed[i]));
  *key = clean;
  return INGOT_OK;
}

size_t ingot_campaign_document_item_count(const yaml_node_t *node) {
  return node->type == YAML_SEQUENCE_NODE
             ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start)
             : 1;
}

yaml_node_t *ingot_campaign_document_item(yaml_document_t *document, yaml_node_t *node,
                                          size_t index) {
  return node->type == YAML_SEQUENCE_NODE
             ? yaml_document_get_node(document, node->data.sequence.items.start[index])
             : node;
}
