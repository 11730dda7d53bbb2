#include "recording.h"

#include <string.h>

/* clang-format off */
static const struct poptOption options[] = {
    SETTINGS_OPTIONS,
    PLATFORM_OPTION,
    TARGET_OPTIONS("board, devmem, sysfs or openocd:HOST:PORT; by default SIGHTLINE_TARGET"),
    {"duration", 0, POPT_ARG_STRING, NULL, SETUP_DURATION, "stop after this long, in ns, us, ms or s; on the board, of simulated time", "TIME"},
    {"repeat-until-fail", 0, POPT_ARG_NONE, NULL, SETUP_REPEAT, "run until a run fails; keep that one in DIR, and the last good one in DIR.good", NULL},
    {"max-runs", 0, POPT_ARG_STRING, NULL, SETUP_MAX_RUNS, "with --repeat-until-fail, give up after this many", "N"},
    CAPTURE_OPTIONS,
    POPT_TABLEEND};
/* clang-format on */

static bool is_on_board(const setup_request *request)
{
    return request->target.name && strcmp(request->target.name, "board") == 0;
}

static int record_plan(const command *self, const setup_request *request, sl_plan *plan,
                       size_t warnings)
{
    bool runs_elf = !request->program && is_on_board(request) && request->options.image_count == 1;
    sl_record_options own = {.program = runs_elf ? &request->elves[0].path : request->program,
                             .program_count = runs_elf ? 1 : count_words(request->program),
                             .repeats_until_failure = request->is_given[SETUP_REPEAT]};
    if (request->is_given[SETUP_MAX_RUNS] && !own.repeats_until_failure)
        return usage_error(self, "--max-runs is for --repeat-until-fail");
    int status =
        take_duration(self, "--duration", last_value(request, SETUP_DURATION), &own.duration_ns);
    if (status == PROCEED)
        status =
            take_positive(self, "--max-runs", last_value(request, SETUP_MAX_RUNS), &own.max_runs);
    return status == PROCEED ? save_capture(self, request, own, plan, NULL, warnings) : status;
}

/* On the board, settings may name the program's symbols. */
static int record(const command *self, const setup_request *request)
{
    sl_plan_options with_program = request->options;
    if (!request->to.path)
        return usage_error(self, "record needs -o DIR, the capture to make");
    if (is_on_board(request) && request->program)
        request->elves[with_program.image_count++] =
            (sl_image){.path = request->program[0], .is_elf = true};
    return run_with_plan(self, request, &with_program, record_plan);
}

static int run(const command *self, int argc, const char **argv)
{
    return setup_request_run(self, argc, argv, options, record);
}

const command record_command = {
    .name = "record",
    .summary = "Configure trace, run a program, and save a capture that decodes as it is",
    .usage = "sightline record -c FILE... --target T -o DIR [OPTION...] [-- PROGRAM]",
    .examples =
        "  sightline record --set 'ETM.Enable Trace=true' --target board -o capture -- app.elf\n"
        "  sightline record -c my-settings.xml --target openocd:localhost:6666 --elf app.elf "
        "--duration 2s -o capture\n"
        "  sightline record -c my-settings.xml --target sysfs --repeat-until-fail -o capture -- "
        "./my-test\n",
    .run = run,
};
