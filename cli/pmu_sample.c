#include "pmu.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

/* clang-format off */
static const struct poptOption options[] = {
    {"event", 'e', POPT_ARG_STRING, NULL, PMU_EVENT, "the events, as perf spells them; by default cycles, or else cpu-clock", "EVENT,..."},
    {"freq", 'F', POPT_ARG_STRING, NULL, PMU_FREQUENCY, "take this many samples a second", "N"},
    {"count", 'c', POPT_ARG_STRING, NULL, PMU_PERIOD, "take a sample every N events", "N"},
    {"call-chains", 'g', POPT_ARG_NONE, NULL, PMU_CALL_CHAINS, "keep each sample's callers, found by frame pointers", NULL},
    {"call-graph", 0, POPT_ARG_STRING, NULL, PMU_CALL_CHAINS, "the same, as perf spells it", "fp"},
    {"data", 'd', POPT_ARG_NONE, NULL, PMU_DATA, "keep the data address of a fault or a watchpoint", NULL},
    PMU_SUBJECT_OPTIONS,
    {"mmap-pages", 'm', POPT_ARG_STRING, NULL, PMU_PAGES, "the size of each CPU's ring, a power of two", "PAGES"},
    {"force", 0, POPT_ARG_NONE, NULL, PMU_FORCE, "go above the safe rate, which can lock up a device", NULL},
    {"output", 'o', POPT_ARG_STRING, NULL, PMU_OUTPUT, "write this file, whole or not at all; by default perf.data", "FILE"},
    {"json", 0, POPT_ARG_NONE, NULL, PMU_JSON, "say what was written as one JSON object", NULL},
    PMU_LAST_OPTIONS};
/* clang-format on */

static void print_summary(const sl_sampling_summary *summary, const char *path, sl_format format)
{
    char shown[PATH_MAX];
    snprintf(shown, sizeof shown, "%s", path);
    sl_make_printable(shown);
    if (format == SL_FORMAT_JSON)
        printf("{\"samples\":%" PRIu64 ",\"lost\":%" PRIu64 ",\"throttles\":%" PRIu64
               ",\"pauses\":%" PRIu64 ",\"safe_rate\":%" PRIu64 ",\"status\":%d}\n",
               summary->samples, summary->lost, summary->throttles, summary->pauses,
               summary->safe_rate, summary->status);
    else if (summary->is_started)
        fprintf(stderr, "sightline: wrote %" PRIu64 " sample%s to %s\n", summary->samples,
                summary->samples == 1 ? "" : "s", shown);
}

static int sample(const command *self, const pmu_request *request)
{
    const char *path = request->to.path ? request->to.path : "perf.data";
    sl_error error;
    defer_every_signal();
    sl_sampling *sampling = sl_sampling_open(&request->options, &error);
    bool done = sampling && sl_write_samples(sampling, path, &error);
    if (done)
        print_summary(sl_sampling_summary_of(sampling), path, request->format);
    int status = done ? sl_sampling_summary_of(sampling)->status : report_error(self, &error);
    sl_sampling_close(sampling);
    return status;
}

static int run(const command *self, int argc, const char **argv)
{
    return pmu_request_run(self, argc, argv, options, sample);
}

const command pmu_sample_command = {
    .name = "pmu sample",
    .summary = "Sample events at a safe rate, into a perf.data",
    .usage = "sightline pmu sample [-e EVENT,...] [-F N | -c N] [OPTION...] [-- COMMAND]",
    .examples = "  sightline pmu sample -g -o perf.data -- ./my-test\n"
                "  sightline pmu sample -e mem:counter:w -g -- ./my-test\n"
                "  sightline pmu sample -e l2d_cache_refill -c 10000 -a --duration 10s\n",
    .run = run,
};
