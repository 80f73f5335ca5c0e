/* The program: a command line in, one call of libingot, text and an exit status out. */
#include "arguments.h"
#include "manual.h"
#include "reference.h"
#include "signals.h"

#include <string.h>

static void print_commands(FILE *out) {
  fputs("ingot screens multi-principal-element alloys.\n\nUsage: ingot COMMAND ...\n\n", out);
  const ingot_command *command;
  for (size_t n = 0; (command = ingot_command_nth(n)); n++)
    fprintf(out, "  %-14s %s\n", command->name, command->summary);
  fputs("\n`ingot COMMAND --help` gives a command's options and an example.\n"
        "Any command runs in parallel under mpirun or srun.\n"
        "To begin, try `ingot microstructure CoCrFeMnNi AlCoCrFeNi2.1`.\n",
        out);
}

/* What the program says about itself. */
static const struct {
  const char *word;
  void (*print)(FILE *out);
} topics[] = {{"--help", print_commands},
              {"-h", print_commands},
              {"help", print_commands},
              {"--version", ingot_version_print},
              {"--manual", cli_print_manual},
              {"--manual=commands", cli_print_command_reference},
              {"--manual=columns", cli_print_column_reference}};

/* Everything that needs no MPI. Leaves `*command` NULL if nothing is left to do. */
static ingot_status understand(int argc, const char **argv, const ingot_command **command,
                               ingot_options **options, ingot_error *error) {
  const bool speaks = ingot_process_is_first();
  if (argc < 2) {
    if (speaks) print_commands(stderr);
    return CLI_ERROR(INGOT_BAD_INPUT, "name a command");
  }
  if (argc > 2 && strcmp(argv[1], "help") == 0) {
    argv[1] = argv[2];
    argv[2] = "--help";
  }
  for (size_t i = 0; i < sizeof topics / sizeof *topics; i++) {
    if (strcmp(argv[1], topics[i].word) != 0) continue;
    if (speaks) topics[i].print(stdout);
    return INGOT_OK;
  }
  const ingot_command *named = ingot_command_find(argv[1]);
  if (!named)
    return CLI_ERROR(INGOT_BAD_INPUT, "'%s' is not a command; `ingot --help` lists them", argv[1]);
  bool wants_help = false;
  ingot_status status = ingot_options_create(options, error);
  if (status == INGOT_OK)
    status = cli_read_arguments(named, argc - 1, argv + 1, *options, &wants_help, error);
  if (status != INGOT_OK) return status;
  if (wants_help) return speaks ? cli_print_help(named, stdout, error) : INGOT_OK;
  *command = named;
  return INGOT_OK;
}

static ingot_status complain(ingot_status status, const ingot_error *error, bool speaks) {
  if (status != INGOT_OK && speaks) ingot_error_print(error, stderr);
  return status;
}

static bool is_master(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

static ingot_status show(const ingot_outcome *outcome) {
  ingot_error error;
  const ingot_status printed = ingot_outcome_print(outcome, stdout, stderr, &error);
  if (printed != INGOT_OK) return complain(printed, &error, true);
  return ingot_outcome_verdict(outcome, &error);
}

static ingot_status run(const ingot_command *command, const ingot_options *options,
                        const ingot_monitor *monitor) {
  ingot_error error;
  ingot_outcome *outcome;
  ingot_status status =
      ingot_command_run(MPI_COMM_WORLD, command->name, options, monitor, &outcome, &error);
  if (status != INGOT_OK) return complain(status, &error, is_master());
  if (outcome && command->stoppable) cli_release_signals();
  if (outcome) status = show(outcome);
  ingot_outcome_destroy(&outcome);
  return ingot_process_share_status(MPI_COMM_WORLD, status);
}

int main(int argc, char **argv) {
  /* Lines, so that a launcher does not tear a message apart. */
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
  /* A file-size limit then shows as a failed write, with a message. */
  signal(SIGXFSZ, SIG_IGN);
  ingot_error error;
  const ingot_command *command = NULL;
  ingot_options *options = NULL;
  ingot_status status = understand(argc, (const char **)argv, &command, &options, &error);

  /* A launcher ends all tasks when the first one fails, so even bad usage waits for MPI: otherwise
   * the task that speaks could be ended before it has. */
  if (command || status != INGOT_OK) {
    const ingot_monitor monitor = {
        .log = stderr, .stop = command && command->stoppable ? cli_catch_signals() : NULL};
    const ingot_status started = ingot_process_start(&error);
    if (started != INGOT_OK)
      status = complain(started, &error, ingot_process_is_first());
    else
      status = command ? run(command, options, &monitor) : complain(status, &error, is_master());
    ingot_process_finish();
  } else if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("ingot: cannot write to standard output");
    status = INGOT_FAILED;
  }
  ingot_options_destroy(&options);
  return status;
}
