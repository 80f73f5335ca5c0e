/* The parts of a workbook that all its sheets share: their list, the strings and the styles. */
#include "base/path.h"
#include "io/workbook_parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { MOST_PARTS = 10000, MOST_FORMAT_IDS = 1 << 16 };

/* A relationship: how one part names another. */
typedef struct {
  const char *id, *type, *part;
} relation;

typedef struct {
  ingot_workbook *book;
  const char *folder; /* of the part whose relations these are, with its slash */
  ingot_buffer relations;
  ingot_rich_text rich;
  unsigned char *formats; /* [id of a number format]: its ingot_number_style */
  bool in_formats, in_cell_styles;
} reader;

static void free_reader(reader *self) {
  ingot_buffer_free(&self->relations);
  ingot_buffer_free(&self->rich.text);
}

static ingot_status open_relation(void *context, const char *tag, const char **attributes,
                                  ingot_error *error) {
  reader *self = context;
  if (strcmp(tag, "Relationship") != 0) return INGOT_OK;
  INGOT_REQUIRE(self->relations.size < MOST_PARTS * sizeof(relation), INGOT_BAD_INPUT,
                "the workbook has more parts than the limit of %d", MOST_PARTS);
  ingot_arena *arena = &self->book->arena;
  const char *type = strrchr(ingot_xml_attribute(attributes, "Type"), '/');
  const char *target = ingot_xml_attribute(attributes, "Target");
  relation one;
  INGOT_TRY(ingot_arena_print(arena, &one.id, error, "%s", ingot_xml_attribute(attributes, "Id")));
  INGOT_TRY(ingot_arena_print(arena, &one.type, error, "%s", type ? type + 1 : ""));
  INGOT_TRY(ingot_arena_print(arena, &one.part, error, "%s%s", *target == '/' ? "" : self->folder,
                              target + (*target == '/')));
  return ingot_buffer_append(&self->relations, &one, sizeof one, error);
}

/* The first related part of that type and, unless `id` is NULL, that id; or NULL. */
static const char *related(const reader *self, const char *type, const char *id) {
  const relation *all = (const relation *)self->relations.data;
  for (size_t i = 0; i < self->relations.size / sizeof *all; i++)
    if (strcmp(all[i].type, type) == 0 && (!id || strcmp(all[i].id, id) == 0)) return all[i].part;
  return NULL;
}

static ingot_status read_relations(reader *self, const char *part, ingot_error *error) {
  ingot_arena *arena = &self->book->arena;
  const char *name = ingot_path_name(part);
  const char *list;
  INGOT_TRY(ingot_arena_print(arena, &self->folder, error, "%.*s", (int)(name - part), part));
  INGOT_TRY(ingot_arena_print(arena, &list, error, "%s_rels/%s.rels", self->folder, name));
  INGOT_REQUIRE(zip_name_locate(self->book->archive, list, ZIP_FL_NOCASE) >= 0, INGOT_BAD_INPUT,
                "this archive is not an Excel workbook; save the table as .xlsx or CSV");
  ingot_buffer_clear(&self->relations);
  return ingot_workbook_parse(self->book, list,
                              (ingot_xml_handlers){.open = open_relation, .context = self}, error);
}

static ingot_status open_in_list(void *context, const char *tag, const char **attributes,
                                 ingot_error *error) {
  reader *self = context;
  ingot_workbook *book = self->book;
  if (strcmp(tag, "workbookPr") == 0) {
    const char *setting = ingot_xml_attribute(attributes, "date1904");
    book->dates_from_1904 |= strcmp(setting, "1") == 0 || strcmp(setting, "true") == 0;
  }
  if (strcmp(tag, "sheet") != 0) return INGOT_OK;
  INGOT_REQUIRE(book->worksheets.size < MOST_PARTS * sizeof(ingot_worksheet), INGOT_BAD_INPUT,
                "the workbook has more sheets than the limit of %d", MOST_PARTS);
  ingot_worksheet one = {.part = related(self, "worksheet", ingot_xml_attribute(attributes, "id")),
                         .hidden = strstr(ingot_xml_attribute(attributes, "state"), "idden")};
  if (!one.part) return INGOT_OK; /* a chart */
  INGOT_TRY(ingot_arena_print(&book->arena, &one.name, error, "%s",
                              ingot_xml_attribute(attributes, "name")));
  return ingot_buffer_append(&book->worksheets, &one, sizeof one, error);
}

static ingot_status open_in_strings(void *context, const char *tag, const char **attributes,
                                    __attribute__((unused)) ingot_error *error) {
  ingot_rich_text_open(&((reader *)context)->rich, tag, attributes);
  return INGOT_OK;
}

static ingot_status close_in_strings(void *context, const char *tag, const char *text,
                                     ingot_error *error) {
  reader *self = context;
  if (strcmp(tag, "si") != 0) return ingot_rich_text_close(&self->rich, tag, text, error);
  ingot_buffer *texts = &self->book->texts;
  ingot_buffer *string = &self->rich.text;
  INGOT_TRY(ingot_buffer_append(&self->book->strings, &texts->size, sizeof texts->size, error));
  INGOT_TRY(ingot_buffer_append(texts, ingot_buffer_text(string), string->size + 1, error));
  ingot_buffer_clear(string);
  return INGOT_OK;
}

/* The formats that need no code (ECMA-376, part 1, 18.8.30). */
static ingot_number_style built_in_style(unsigned long id) {
  if (id == 9 || id == 10) return INGOT_SHOWN_PERCENT;
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return INGOT_SHOWN_TIME;
  const bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return date ? INGOT_SHOWN_DATE : INGOT_SHOWN_PLAIN;
}

/* Text in quotes or brackets, or after \, _ or *, is not part of the pattern. */
static ingot_number_style style_of_code(const char *code) {
  bool has[128] = {false};
  for (const char *c = code; c && *c; c = c ? c + 1 : c) {
    if (*c == '"' || *c == '[')
      c = strchr(c + 1, *c == '"' ? '"' : ']');
    else if (strchr("\\_*", *c) && c[1])
      c++;
    else if ((unsigned char)*c < sizeof has)
      has[tolower(*c)] = true;
  }
  if (has['%']) return INGOT_SHOWN_PERCENT;
  if (has['y'] || has['d']) return INGOT_SHOWN_DATE;
  if (has['0'] || has['#']) return INGOT_SHOWN_PLAIN;
  return has['h'] || has['s'] ? INGOT_SHOWN_TIME : has['m'] ? INGOT_SHOWN_DATE : INGOT_SHOWN_PLAIN;
}

static ingot_status open_in_styles(void *context, const char *tag, const char **attributes,
                                   ingot_error *error) {
  reader *self = context;
  self->in_formats |= strcmp(tag, "numFmts") == 0;
  self->in_cell_styles |= strcmp(tag, "cellXfs") == 0;
  const unsigned long id =
      strtoul(ingot_xml_attribute(attributes, "numFmtId"), NULL, 10) % MOST_FORMAT_IDS;
  if (self->in_formats && strcmp(tag, "numFmt") == 0)
    self->formats[id] = style_of_code(ingot_xml_attribute(attributes, "formatCode"));
  if (!self->in_cell_styles || strcmp(tag, "xf") != 0) return INGOT_OK;
  const ingot_number_style style = self->formats[id];
  return ingot_buffer_append(&self->book->styles, &style, sizeof style, error);
}

static ingot_status close_in_styles(void *context, const char *tag,
                                    __attribute__((unused)) const char *text,
                                    __attribute__((unused)) ingot_error *error) {
  reader *self = context;
  if (strcmp(tag, "numFmts") == 0) self->in_formats = false;
  if (strcmp(tag, "cellXfs") == 0) self->in_cell_styles = false;
  return INGOT_OK;
}

static ingot_status read_styles(reader *self, const char *part, ingot_error *error) {
  INGOT_ALLOCATE(&self->book->arena, self->formats, MOST_FORMAT_IDS);
  for (unsigned long id = 0; id < MOST_FORMAT_IDS; id++) self->formats[id] = built_in_style(id);
  return ingot_workbook_parse(
      self->book, part,
      (ingot_xml_handlers){.open = open_in_styles, .close = close_in_styles, .context = self},
      error);
}

ingot_status ingot_workbook_open(const void *bytes, size_t size, ingot_workbook *book,
                                 ingot_error *error) {
  zip_source_t *source = zip_source_buffer_create(bytes, size, 0, NULL);
  book->archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
  if (!book->archive) zip_source_free(source);
  INGOT_REQUIRE(book->archive, INGOT_BAD_INPUT, "the workbook is damaged or cut short");
  INGOT_SCOPED(free_reader) reader self = {.book = book};
  INGOT_TRY(read_relations(&self, "", error));
  const char *list = related(&self, "officeDocument", NULL);
  INGOT_REQUIRE(list && !strstr(list, ".bin") && !strstr(list, "document.xml"), INGOT_BAD_INPUT,
                "this is not an .xlsx workbook; save the table as .xlsx or CSV");
  INGOT_TRY(read_relations(&self, list, error));
  INGOT_TRY(ingot_workbook_parse(
      book, list, (ingot_xml_handlers){.open = open_in_list, .context = &self}, error));
  INGOT_REQUIRE(book->worksheets.size > 0, INGOT_BAD_INPUT, "the workbook has no sheet");
  const char *strings = related(&self, "sharedStrings", NULL);
  const char *styles = related(&self, "styles", NULL);
  /* Some writers announce shared strings that they then leave out. */
  if (strings && zip_name_locate(book->archive, strings, ZIP_FL_NOCASE) >= 0)
    INGOT_TRY(ingot_workbook_parse(
        book, strings,
        (ingot_xml_handlers){.open = open_in_strings, .close = close_in_strings, .context = &self},
        error));
  return styles ? read_styles(&self, styles, error) : INGOT_OK;
}

void ingot_workbook_close(ingot_workbook *book) {
  if (book->archive) zip_discard(book->archive);
  ingot_buffer_free(&book->worksheets);
  ingot_buffer_free(&book->strings);
  ingot_buffer_free(&book->texts);
  ingot_buffer_free(&book->styles);
  ingot_arena_free(&book->arena);
  *book = (ingot_workbook){0};
}
