#include "setup_request.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
static const struct poptOption options[] = {
    SETTINGS_OPTIONS,
    PLATFORM_OPTION,
    TARGET_OPTIONS("log, which only prints the steps; board, devmem, sysfs or openocd:HOST:PORT; by default SIGHTLINE_TARGET, or log"),
    {"elf", 0, POPT_ARG_STRING, NULL, SETUP_ELF, "symbols that may stand for addresses, moved by BIAS", "FILE[@BIAS]"},
    {"json", 0, POPT_ARG_NONE, NULL, SETUP_JSON, "write the whole plan as JSON, which collect --plan reads", NULL},
    {"output", 'o', POPT_ARG_STRING, NULL, SETUP_OUTPUT, "write this file, whole or not at all", "FILE"},
    {"strict", 0, POPT_ARG_NONE, NULL, SETUP_STRICT, "exit with status 3 if there is a warning", NULL},
    {"help", 'h', POPT_ARG_NONE, NULL, SETUP_HELP, "show this help", NULL},
    POPT_TABLEEND};
/* clang-format on */

static bool write_plan(const setup_request *request, const sl_plan *plan, sl_error *error)
{
    sl_format format = request->is_given[SETUP_JSON] ? SL_FORMAT_JSON : SL_FORMAT_TEXT;
    return sl_write_plan(plan, format, request->to, error) || error->kind == SL_ERROR_CLOSED;
}

static bool print_steps(const setup_request *request, const sl_plan *plan, size_t *warnings,
                        sl_error *error)
{
    if (!write_plan(request, plan, error))
        return false;
    for (size_t i = 0; sl_plan_warning_at(plan, i); i++)
        print_remark(warnings, sl_plan_warning_at(plan, i), true);
    for (size_t i = 0; sl_plan_note_at(plan, i); i++)
        print_remark(warnings, sl_plan_note_at(plan, i), false);
    fputs("sightline: nothing was programmed: the log target only prints the steps\n", stderr);
    return true;
}

static bool program_target(const setup_request *request, sl_plan *plan, size_t *warnings,
                           sl_error *error)
{
    const char *name = request->target.name;
    size_t heard = 0;
    sl_record_options own = {
        .size = sizeof own, .target = &request->target, .listener = {print_remark, NULL, &heard}};
    if (!sl_configure_trace(plan, &own, error))
        return false;
    *warnings += heard;
    if (strcmp(name, "board") == 0)
        fputs("sightline: the board took every step, and has exited; 'sightline record' runs a "
              "program on it\n",
              stderr);
    else
        fprintf(stderr, "sightline: %s is programmed; 'sightline collect' saves its trace\n", name);
    return (!request->is_given[SETUP_JSON] && !request->to.path) ||
           write_plan(request, plan, error);
}

static int run_plan(const command *self, const setup_request *request, sl_plan *plan,
                    size_t warnings)
{
    sl_error error;
    const char *name = request->target.name;
    if (!name || strcmp(name, "log") == 0 ? !print_steps(request, plan, &warnings, &error)
                                          : !program_target(request, plan, &warnings, &error))
        return report_error(self, &error);
    return request->is_given[SETUP_STRICT] && warnings ? EXIT_WARNED : EXIT_DONE;
}

static int configure(const command *self, const setup_request *request)
{
    return run_with_plan(self, request, &request->options, run_plan);
}

static int run(const command *self, int argc, const char **argv)
{
    return setup_request_run(self, argc, argv, options, configure);
}

const command configure_command = {
    .name = "configure",
    .summary = "Check settings, and program the whole trace path or print its steps",
    .usage = "sightline configure -c FILE... [OPTION...]",
    .examples =
        "  sightline configure --set 'ETM.Enable Trace=true' --set DataStream.Location=DDR\n"
        "  sightline configure -c my-settings.xml --platform my-board.dtb --elf vmlinux\n"
        "  sightline configure -c my-settings.xml --target openocd:localhost:6666 --json -o "
        "plan.json\n",
    .run = run,
};
