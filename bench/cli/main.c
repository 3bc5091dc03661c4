// cubench: finds the command, parses its arguments, and turns its outcome into the exit code.
#include "bench/cli/print/help.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// g_print() would convert to the locale's character set, and turn a UTF-8 path into question marks.
static void print_bytes(const char *text)
{
    fputs(text, stdout);
}

static void print_error_bytes(const char *text)
{
    fputs(text, stderr);
}

// A closed pipe or a file size limit must fail the write, not end a run before it is saved. Unlike SIG_IGN, a handler
// is not passed on to the programs that cubench starts.
static void go_on(G_GNUC_UNUSED int number)
{
}

static bool asks_for_help(const char *const *words)
{
    for (; *words && !g_str_equal(*words, "--"); words++)
        if (g_str_equal(*words, "--help") || g_str_equal(*words, "-h"))
            return true;
    return false;
}

static ExitCode execute(const char *const *argv, GError **error)
{
    if (!argv[1]) {
        fail_with(error, EXIT_BAD_INPUT, "no command given; try 'cubench run suite.cfg', or 'cubench --help'");
        return EXIT_BAD_INPUT;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("cubench " CUBENCH_VERSION);
        return EXIT_PASSED;
    }
    if (argv[1][0] == '-' && asks_for_help(argv + 1)) {
        help_print_overview();
        return EXIT_PASSED;
    }
    const Command *command = command_find(argv[1], error);
    if (!command)
        return EXIT_BAD_INPUT;
    if (asks_for_help(argv + 2)) {
        help_print_command(command);
        return EXIT_PASSED;
    }
    g_auto(Arguments) arguments = {0};
    return arguments_parse(&arguments, command, argv, error) ? command->execute(&arguments, error) : EXIT_BAD_INPUT;
}

// A reader that has left, as `head` does, is no failure.
static bool finish_output(GError **error)
{
    const int cause = fflush(stdout) ? errno : 0;
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (!ferror(stdout) || (poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP))))
        return true;
    return fail_with(error, EXIT_MACHINE, "cannot write to standard output: %s",
                     cause ? g_strerror(cause) : "the output is incomplete");
}

static ExitCode report(const GError *error)
{
    // Editors find "suite.cfg:14:6: error: ..." only at the start of a line.
    const char *marker = strstr(error->message, ": error: ");
    const bool located = marker && marker < strchrnul(error->message, '\n');
    fprintf(stderr, "%s%s%s", located ? "" : "cubench: error: ", error->message,
            g_str_has_suffix(error->message, "\n") ? "" : "\n");
    return error->domain == CUBENCH_ERROR ? (ExitCode)error->code : EXIT_MACHINE;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_set_print_handler(print_bytes);
    g_set_printerr_handler(print_error_bytes);
    signal(SIGPIPE, go_on);
    signal(SIGXFSZ, go_on);

    g_autoptr(GError) error = NULL;
    const ExitCode code = execute((const char *const *)argv, &error);
    finish_output(error ? NULL : &error);
    return (int)(error ? report(error) : code);
}
