#include "cpu/cpu.h"
#include "host/run.h"
#include "system/memory.h"
#include "system/options.h"
#include "target/channel.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2, SLICE_NANOSECONDS = 1000000 };

typedef struct arguments {
    const char *platform, *socket, *jtag, *program;
    const char **options;
    size_t option_count;
} arguments;

static _Noreturn void print_help(void)
{
    puts("Usage: sightline-board [--platform P] [--jtag PORT] [--NAME=VALUE...] [PROGRAM]\n"
         "Run a bare-metal Arm ELF on a simulated board, and show its console.\n"
         "To record its trace, use 'sightline record --target board'.\n\n"
         "  --platform P   A built-in name, an XML file or a device tree; by default ls2085a\n"
         "  --jtag PORT    Wait for OpenOCD's remote_bitbang on 127.0.0.1; 0 takes a free port\n"
         "  --socket FD    Serve sightline on an inherited socket\n\n"
         "Options, given as --NAME=VALUE here, and as --board NAME=VALUE to sightline:");
    options_print(stdout);
    exit(EXIT_SUCCESS);
}

/* As --NAME VALUE or --NAME=VALUE. */
static bool take_value(char ***argument, const char *name, const char **value)
{
    const char *text = **argument;
    size_t size = strlen(name);
    if (strncmp(text, name, size) != 0 || (text[size] && text[size] != '='))
        return false;
    *value = text[size] ? text + size + 1 : *++*argument;
    if (!*value)
        errx(EXIT_USAGE, "%s needs a value", name);
    return true;
}

static void set_program(arguments *given, const char *path)
{
    if (given->program)
        errx(EXIT_USAGE, "'%s' is a second program, and the board runs one", path);
    given->program = path;
}

/* The board's own options are passed on unread, as the models know them. */
static void parse(arguments *given, char **argv)
{
    for (char **argument = argv + 1; *argument; argument++) {
        if (strcmp(*argument, "--") == 0) {
            for (argument++; *argument; argument++)
                set_program(given, *argument);
            break;
        }
        if (strcmp(*argument, "--help") == 0 || strcmp(*argument, "-h") == 0)
            print_help();
        if (strcmp(*argument, "--version") == 0)
            exit(printf("sightline-board %s\n", sl_version()) < 0);
        if (take_value(&argument, "--platform", &given->platform) ||
            take_value(&argument, "--socket", &given->socket) ||
            take_value(&argument, "--jtag", &given->jtag))
            continue;
        if (strncmp(*argument, "--", 2) == 0)
            given->options[given->option_count++] = *argument + 2;
        else
            set_program(given, *argument);
    }
    if (given->socket && given->jtag)
        errx(EXIT_USAGE, "give --socket or --jtag, not both");
    if (!given->program && !given->socket && !given->jtag)
        errx(EXIT_USAGE, "give a program to run; --help lists the options");
}

static uint64_t number_up_to(const char *name, const char *text, uint64_t most)
{
    uint64_t number;
    if (!sl_parse_number(text, &number) || number > most)
        errx(EXIT_USAGE, "%s takes a number up to %u, not '%s'", name, (unsigned)most, text);
    return number;
}

static void tell_progress(const board *self)
{
    sl_text text = {0};
    cpu_put_progress(self, &text);
    warnx("%s; --limit=INSTRUCTIONS sets the end", sl_text_string(&text));
    sl_text_free(&text);
}

static int run_alone(board *self)
{
    uint64_t due = sl_milliseconds_now() + SL_BOARD_QUIET_MS;
    for (run_for(self, SLICE_NANOSECONDS); !board_has_ended(self);
         run_for(self, SLICE_NANOSECONDS)) {
        if (sl_milliseconds_now() < due)
            continue;
        due = UINT64_MAX;
        tell_progress(self);
    }
    if (self->state == BOARD_EXITED)
        return (int)SL_MIN(cpu_exit_status(self), UINT8_MAX);
    warnx("%s", self->ending);
    return EXIT_FAILURE;
}

static int serve(board *self, const arguments *given)
{
    if (given->program)
        cpu_create(self, given->program);
    memory_finish(self);
    if (!given->program)
        board_advance(self, 0);
    if (given->socket)
        return serve_socket(self, (int)number_up_to("--socket", given->socket, INT_MAX));
    if (given->jtag)
        return serve_jtag(self, (uint16_t)number_up_to("--jtag", given->jtag, UINT16_MAX));
    return run_alone(self);
}

int main(int argc, char **argv)
{
    static arguments given;
    const char *preset = getenv("SIGHTLINE_PLATFORM");
    given.platform = preset && *preset ? preset : NULL;
    given.options = calloc((size_t)argc + 1, sizeof *given.options);
    if (!given.options)
        errx(EXIT_FAILURE, "out of memory");
    parse(&given, argv);

    sl_error error;
    sl_platform *platform = sl_platform_open(given.platform, &error);
    if (!platform)
        errx(EXIT_FAILURE, "%s", error.message);
    board *self = board_create(platform, given.options);
    int status = serve(self, &given);
    if (self->cpu)
        cpu_free(self);
    board_free(self);
    sl_platform_close(platform);
    free(given.options);
    return status;
}
