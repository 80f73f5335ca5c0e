#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ingot_status ingot_notes_set(ingot_notes *notes, const char *name, ingot_error *error,
                             const char *format, ...) {
  const char *text;
  va_list arguments;
  va_start(arguments, format);
  const ingot_status printed = ingot_arena_vprint(&notes->arena, &text, error, format, arguments);
  va_end(arguments);
  INGOT_TRY(printed);

  ingot_note **place = &notes->first;
  while (*place && strcmp((*place)->name, name) != 0) place = &(*place)->next;
  if (!*place) {
    ingot_note *note;
    INGOT_ALLOCATE(&notes->arena, note, 1);
    INGOT_TRY(ingot_arena_print(&notes->arena, &note->name, error, "%s", name));
    *place = note;
  }
  (*place)->text = text;
  return INGOT_OK;
}

ingot_status ingot_notes_merge(ingot_notes *notes, const ingot_notes *more, ingot_error *error) {
  for (const ingot_note *note = more->first; note; note = note->next)
    INGOT_TRY(ingot_notes_set(notes, note->name, error, "%s", note->text));
  return INGOT_OK;
}

ingot_status ingot_notes_spell(const ingot_notes *notes, ingot_buffer *text, ingot_error *error) {
  for (const ingot_note *note = notes->first; note; note = note->next)
    INGOT_TRY(
        ingot_buffer_print(text, error, "%s %zu %s\n", note->name, strlen(note->text), note->text));
  return INGOT_OK;
}

const char *ingot_notes_get(const ingot_notes *notes, const char *name) {
  for (const ingot_note *note = notes->first; note; note = note->next)
    if (strcmp(note->name, name) == 0) return note->text;
  return NULL;
}

void ingot_notes_free(ingot_notes *notes) {
  ingot_arena_free(&notes->arena);
  notes->first = NULL;
}
