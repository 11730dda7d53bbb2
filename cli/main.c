#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* In the order of the work: set up, record, read, ask, and share. */
static const command *const commands[] = {
    &topology_command,
    &template_command,
    &configure_command,
    &record_command,
    &collect_command,
    &import_command,
    &doctor_command,
    &stats_command,
    &decode_command,
    &history_command,
    &profile_command,
    &coverage_command,
    &latency_command,
    &bus_command,
    &diff_command,
    &report_command,
    &export_command,
    &pmu_command,
    NULL,
};

static const command sightline = {
    .name = "",
    .summary = "Configure, record, decode and explain Arm CoreSight trace",
    .usage = "sightline COMMAND [OPTION...] | --version",
    .examples =
        "  sightline record --set 'ETM.Enable Trace=true' --target board -o capture -- app.elf\n"
        "  sightline report capture -o report.html\n"
        "  sightline decode my-snapshot --elf firmware.elf\n",
};

/* The links that cli/links.cmake makes. */
static bool is_configurator(const char *path)
{
    static const char *const names[] = {"dddi.config", "etm.config", "noc.config", "pxdi.config",
                                        "stm.config",  "tc2.config", NULL};
    const char *slash = strrchr(path, '/');
    for (const char *const *name = names; *name; name++)
        if (strcmp(slash ? slash + 1 : path, *name) == 0)
            return true;
    return false;
}

static int run(int argc, const char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("sightline %s\n", sl_version());
        return EXIT_DONE;
    }
    const char *path = argc > 0 ? argv[0] : "";
    const command *link = is_configurator(path) ? &configure_command : decoder_named(path);
    return link ? link->run(link, argc, argv) : run_one_of(&sightline, commands, argc, argv);
}

int main(int argc, const char **argv)
{
    /* Both then show as failed writes, which leave no partial file. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Where a parent left it ignored, a command's status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    int status = run(argc, argv);
    if (fflush(stdout) == 0 || errno == EPIPE)
        return status;
    fprintf(stderr, "sightline: cannot write standard output: %s\n", strerror(errno));
    return EXIT_FAILED;
}
