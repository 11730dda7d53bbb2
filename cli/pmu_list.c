#include "pmu.h"

static const struct poptOption options[] = {PMU_OUTPUT_OPTIONS, PMU_LAST_OPTIONS};

static int list(const command *self, const pmu_request *request)
{
    sl_error error;
    sl_pmu_list *offers = sl_pmu_list_make(&request->options, request->options.command,
                                           request->options.command_count, &error);
    bool done = offers && (sl_write_pmu_list(offers, request->format, request->to, &error) ||
                           error.kind == SL_ERROR_CLOSED);
    sl_pmu_list_free(offers);
    return done ? EXIT_DONE : report_error(self, &error);
}

static int run(const command *self, int argc, const char **argv)
{
    return pmu_request_run(self, argc, argv, options, list);
}

const command pmu_list_command = {
    .name = "pmu list",
    .summary = "Try each event, and list those that this kernel offers",
    .usage = "sightline pmu list [KIND|PATTERN...] [OPTION...]",
    .examples = "  sightline pmu list\n"
                "  sightline pmu list arm 'sched:*'\n",
    .run = run,
};
