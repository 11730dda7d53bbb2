#include "pmu.h"

/* clang-format off */
static const struct poptOption options[] = {
    {"yes", 0, POPT_ARG_NONE, NULL, PMU_YES, "accept that this machine may crash or hang", NULL},
    {"seed", 0, POPT_ARG_STRING, NULL, PMU_SEED, "which calls to make; by default 0", "N"},
    {"duration", 0, POPT_ARG_STRING, NULL, PMU_DURATION, "stop after this long, in ms or s; by default 10s, or a replay's end", "TIME"},
    {"calls", 0, POPT_ARG_STRING, NULL, PMU_CALLS, "stop sooner, after this many", "N"},
    {"rate", 0, POPT_ARG_STRING, NULL, PMU_RATE, "samples a second, of all events together; by default 4000", "N"},
    {"log", 0, POPT_ARG_STRING, NULL, PMU_LOG, "a new file, or a serial port; by default pmu-stress.log", "FILE"},
    {"replay", 0, POPT_ARG_STRING, NULL, PMU_REPLAY, "make the calls of this log again", "LOG"},
    {"reduce", 0, POPT_ARG_STRING, NULL, PMU_REDUCE, "cut this log down to the calls that matter; after a crash, run it again", "LOG"},
    {"output", 'o', POPT_ARG_STRING, NULL, PMU_OUTPUT, "the log that --reduce makes", "FILE"},
    {"json", 0, POPT_ARG_NONE, NULL, PMU_JSON, "one JSON object", NULL},
    PMU_LAST_OPTIONS};
/* clang-format on */

static int stress(const command *self, const pmu_request *request)
{
    sl_stress_options wanted = request->stress;
    if (request->options.command)
        return usage_error(self, "unexpected argument '%s'", request->options.command[0]);
    if (!request->to_reduce != !request->to.path)
        return usage_error(self, "--reduce and -o go together; a run's own log is named by --log");
    if (!!request->to_reduce + !!wanted.replay + request->has_seed > 1)
        return usage_error(self, "give only one of --seed, --replay and --reduce");
    wanted.size = sizeof wanted;
    wanted.duration_ns = request->options.duration_ns;
    wanted.listener = request->options.listener;
    wanted.replay = request->to_reduce ? request->to_reduce : wanted.replay;
    wanted.reduced = request->to.path;

    sl_error error;
    defer_every_signal();
    sl_stress *run = sl_stress_make(&wanted, &error);
    if (!run)
        return report_error(self, &error);
    const sl_stress_result *result = sl_stress_result_of(run);
    bool is_bad = result->verdict || (wanted.reduced && result->is_interrupted);
    bool done =
        sl_write_stress(run, request->format, (sl_destination){NULL, request->to.fd}, &error) ||
        error.kind == SL_ERROR_CLOSED;
    sl_stress_free(run);
    return !done ? report_error(self, &error) : is_bad ? EXIT_FAILED : EXIT_DONE;
}

static int run(const command *self, int argc, const char **argv)
{
    return pmu_request_run(self, argc, argv, options, stress);
}

const command pmu_stress_command = {
    .name = "pmu stress",
    .summary = "Test whether this device's kernel survives hard use of perf_event",
    .usage =
        "sightline pmu stress --yes [--seed N | --replay LOG | --reduce LOG -o FILE] [OPTION...]",
    .examples = "  sightline pmu stress --yes --seed 7 --duration 600s --log /data/7.log\n"
                "  sightline pmu stress --yes --replay /data/7.log --log /data/again.log\n"
                "  sightline pmu stress --yes --reduce /data/7.log -o /data/short.log\n",
    .run = run,
};
