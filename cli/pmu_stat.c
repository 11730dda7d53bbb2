#include "pmu.h"

/* clang-format off */
static const struct poptOption options[] = {
    {"event", 'e', POPT_ARG_STRING, NULL, PMU_EVENT, "the events, as perf spells them; may be repeated", "EVENT,..."},
    PMU_SUBJECT_OPTIONS,
    {"interval-print", 'I', POPT_ARG_STRING, NULL, PMU_INTERVAL, "also give the counts of each interval of this many ms", "MS"},
    {"record", 0, POPT_ARG_STRING, NULL, PMU_RECORD, "also keep the counts in this perf.data, to read beside a trace", "FILE"},
    PMU_OUTPUT_OPTIONS,
    PMU_LAST_OPTIONS};
/* clang-format on */

static int count(const command *self, const pmu_request *request)
{
    sl_error error;
    defer_every_signal();
    sl_counting *counting = sl_counting_open(&request->options, &error);
    if (!counting)
        return report_error(self, &error);
    bool done = sl_write_counts(counting, request->format, request->to, &error) ||
                error.kind == SL_ERROR_CLOSED;
    int status = done ? sl_counting_status_of(counting) : report_error(self, &error);
    sl_counting_close(counting);
    return status;
}

static int run(const command *self, int argc, const char **argv)
{
    return pmu_request_run(self, argc, argv, options, count);
}

const command pmu_stat_command = {
    .name = "pmu stat",
    .summary = "Count events in a command, a process or chosen CPUs",
    .usage = "sightline pmu stat [-e EVENT,...] [OPTION...] [-- COMMAND]",
    .examples = "  sightline pmu stat -e '{cycles,instructions},page-faults' -- ./my-test\n"
                "  sightline pmu stat -e mem:counter:w --json -o counts.json -- ./my-test\n"
                "  sightline pmu stat -e l2d_cache_refill -a -I 1000\n",
    .run = run,
};
