#include "arguments.h"

#include "manual.h"
#include "petsc_options.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

/* popt returns an option's number: its group times this, plus its place, plus one. */
enum { GROUP_STRIDE = 1000, HELP = GROUP_STRIDE - 1 };

static int count_options(const ingot_option *options) {
  int count = 0;
  while (options[count].name) count++;
  return count;
}

/* popt starts all meanings after the widest value, so a long list of choices joins its meaning.
 * Returns what stands for the value. */
static const char *describe(const ingot_option *option, char meaning[CLI_MEANING_SIZE]) {
  enum { WIDEST_VALUE = 20 };
  const bool is_long = option->value && strlen(option->value) > WIDEST_VALUE;
  size_t length = 0;
  if (is_long) {
    for (const char *c = option->value; *c && length < CLI_MEANING_SIZE / 2; c++)
      length += (size_t)sprintf(meaning + length, *c == '|' ? " %c " : "%c", *c);
    length += (size_t)sprintf(meaning + length, ": ");
  }
  ingot_option_describe(option, meaning + length, CLI_MEANING_SIZE - length);
  return is_long ? "VALUE" : option->value;
}

/* One block, to be freed: --help and an entry for each group, then the groups' own tables, then the
 * options' meanings. Each table ends with a zeroed entry. NULL if memory is short. */
static struct poptOption *build_table(const ingot_command *command) {
  int groups = 0;
  int entries = 0;
  for (; command->groups[groups].options; groups++)
    entries += count_options(command->groups[groups].options) + 1;
  struct poptOption *table = calloc(groups + 2 + entries, sizeof *table + CLI_MEANING_SIZE);
  if (!table) return NULL;
  table[0] = (struct poptOption){.longName = "help",
                                 .shortName = 'h',
                                 .argInfo = POPT_ARG_NONE | POPT_ARGFLAG_DOC_HIDDEN,
                                 .val = HELP};
  struct poptOption *next = table + groups + 2;
  char *meaning = (char *)(next + entries);
  for (int group = 0; group < groups; group++, next++) {
    table[group + 1] = (struct poptOption){
        .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = next, .descrip = command->groups[group].title};
    const ingot_option *options = command->groups[group].options;
    for (int i = 0; options[i].name; i++, meaning += CLI_MEANING_SIZE) {
      const char *value = describe(&options[i], meaning);
      *next++ = (struct poptOption){.longName = options[i].name,
                                    .shortName = options[i].letter,
                                    .argInfo = options[i].value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                    .val = group * GROUP_STRIDE + i + 1,
                                    .descrip = meaning,
                                    .argDescrip = value};
    }
  }
  return table;
}

static ingot_status read_option(poptContext context, const ingot_option *option,
                                ingot_options *options, ingot_error *error) {
  char *value = option->value ? poptGetOptArg(context) : NULL;
  /* `-o --csv` has lost its file name; it does not ask for a file called --csv. */
  const ingot_status status =
      value && value[0] == '-' && value[1] == '-'
          ? CLI_ERROR(INGOT_BAD_INPUT, "--%s needs a value, and %s is an option", option->name,
                      value)
          : ingot_options_add(options, option->name, value, error);
  free(value);
  return status;
}

/* The option that begins most like `word`, as --maximize does for --maximise; NULL if none does. */
static const char *option_like(const ingot_command *command, const char *word) {
  const char *name = word + strspn(word, "-");
  const char *best = NULL;
  size_t longest = 3;
  for (const ingot_option_group *group = command->groups; group->options; group++)
    for (const ingot_option *option = group->options; option->name; option++) {
      size_t shared = 0;
      while (name[shared] && name[shared] == option->name[shared]) shared++;
      if (shared <= longest) continue;
      longest = shared;
      best = option->name;
    }
  return best;
}

static ingot_status read_words(const ingot_command *command, poptContext context,
                               ingot_options *options, bool *wants_help, ingot_error *error) {
  ingot_status status = INGOT_OK;
  int number;
  while ((number = poptGetNextOpt(context)) > 0) {
    *wants_help = number == HELP;
    if (*wants_help) return INGOT_OK;
    const ingot_option *group = command->groups[number / GROUP_STRIDE].options;
    status = read_option(context, &group[number % GROUP_STRIDE - 1], options, error);
    if (status != INGOT_OK) return status;
  }
  if (number == POPT_ERROR_BADOPT) {
    const char *word = poptBadOption(context, POPT_BADOPTION_NOALIAS);
    const char *like = option_like(command, word);
    if (like)
      return CLI_ERROR(INGOT_BAD_INPUT, "%s: unknown option; the nearest is --%s", word, like);
  }
  if (number != -1)
    return CLI_ERROR(INGOT_BAD_INPUT, "%s: %s; see `ingot %s --help`",
                     poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(number),
                     command->name);
  for (const char *argument; status == INGOT_OK && (argument = poptGetArg(context));)
    status = ingot_options_add(options, INGOT_ARGUMENT, argument, error);
  return status;
}

ingot_status cli_read_arguments(const ingot_command *command, int count, const char **words,
                                ingot_options *options, bool *wants_help, ingot_error *error) {
  ingot_status status = cli_take_petsc_options(command, &count, words, options, error);
  if (status != INGOT_OK) return status;
  struct poptOption *table = build_table(command);
  if (!table) return CLI_ERROR(INGOT_FAILED, "out of memory");
  poptContext context = poptGetContext("ingot", count, words, table, POPT_CONTEXT_NO_EXEC);
  status = read_words(command, context, options, wants_help, error);
  poptFreeContext(context);
  free(table);
  return status;
}

ingot_status cli_print_help(const ingot_command *command, FILE *out, ingot_error *error) {
  struct poptOption *table = build_table(command);
  if (!table) return CLI_ERROR(INGOT_FAILED, "out of memory");
  char usage[512];
  snprintf(usage, sizeof usage, "%s %s\n\n%s.", command->name, command->usage, command->summary);
  const char *program[] = {"ingot", NULL};
  poptContext context = poptGetContext("ingot", 1, program, table, 0);
  poptSetOtherOptionHelp(context, usage);
  poptPrintHelp(context, out, 0);
  poptFreeContext(context);
  free(table);
  fprintf(out, "\nExample:\n  ingot %s %s\n", command->name, command->example);
  return INGOT_OK;
}
