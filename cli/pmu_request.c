#include "pmu.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NS_PER_MS = 1000000 };

typedef struct parser {
    const command *self;
    pmu_request request;
    const char **events;
    char **texts; /* the options' values, which the request points into */
    size_t text_count;
    size_t warnings;
    bool is_strict;
} parser;

static int take_time(const parser *p, int option, const char *text, uint64_t *ns)
{
    sl_position position = {.unit = SL_UNIT_NS};
    sl_error error;
    uint64_t ms;
    if (option == PMU_INTERVAL && sl_parse_number(text, &ms) && ms < INT64_MAX / NS_PER_MS)
        position.value = ms * NS_PER_MS;
    else if (!sl_parse_position(text, &position, &error))
        position.value = 0;
    if (position.unit != SL_UNIT_NS || position.value < NS_PER_MS)
        return usage_error(p->self, "%s needs a time of 1ms or more, as in 100ms or 2s, not '%s'",
                           option == PMU_INTERVAL ? "-I" : "--duration", text);
    *ns = position.value;
    return PROCEED;
}

static int take_list(const parser *p, const char *option, const char *text, const char **list)
{
    if (*list)
        return usage_error(p->self, "give %s once, with commas between the numbers", option);
    *list = text;
    return PROCEED;
}

static int take_stress_option(parser *p, int option, const char *text)
{
    sl_stress_options *stress = &p->request.stress;
    stress->is_accepted |= option == PMU_YES;
    p->request.has_seed |= option == PMU_SEED;
    if (option == PMU_SEED)
        return take_number(p->self, "--seed", text, &stress->seed);
    if (option == PMU_CALLS)
        return take_positive(p->self, "--calls", text, &stress->calls);
    if (option == PMU_RATE)
        return take_positive(p->self, "--rate", text, &stress->rate);
    if (option == PMU_LOG)
        stress->log = text;
    if (option == PMU_REPLAY)
        stress->replay = text;
    if (option == PMU_REDUCE)
        p->request.to_reduce = text;
    return PROCEED;
}

static int take_option(parser *p, int option, const char *text)
{
    sl_pmu_options *options = &p->request.options;
    options->all_cpus |= option == PMU_ALL_CPUS;
    options->ignores_children |= option == PMU_NO_INHERIT;
    options->has_call_chains |= option == PMU_CALL_CHAINS;
    options->has_data_addresses |= option == PMU_DATA;
    options->is_forced |= option == PMU_FORCE;
    p->is_strict |= option == PMU_STRICT;
    switch (option) {
    case PMU_EVENT:
        p->events[options->event_count++] = text;
        return PROCEED;
    case PMU_CALL_CHAINS:
        return !text || strcmp(text, "fp") == 0
                   ? PROCEED
                   : usage_error(p->self,
                                 "call chains come only from frame pointers: give "
                                 "--call-graph fp, and build with -fno-omit-frame-pointer");
    case PMU_PID:
        return take_list(p, "-p", text, &options->pids);
    case PMU_TID:
        return take_list(p, "-t", text, &options->tids);
    case PMU_CPU:
        return take_list(p, "-C", text, &options->cpus);
    case PMU_DURATION:
        return take_time(p, option, text, &options->duration_ns);
    case PMU_INTERVAL:
        return take_time(p, option, text, &options->interval_ns);
    case PMU_FREQUENCY:
        return take_positive(p->self, "-F", text, &options->frequency);
    case PMU_PERIOD:
        return take_positive(p->self, "-c", text, &options->period);
    case PMU_PAGES:
        return take_positive(p->self, "-m", text, &options->ring_pages);
    case PMU_RECORD:
        options->record_path = text;
        return PROCEED;
    case PMU_JSON:
        p->request.format = SL_FORMAT_JSON;
        return PROCEED;
    case PMU_OUTPUT:
        p->request.to.path = text && strcmp(text, "-") != 0 ? text : NULL;
        if (!p->request.to.path && p->self == &pmu_sample_command)
            return usage_error(p->self, "samples go to a file, and not to standard output");
        return PROCEED;
    default:
        return take_stress_option(p, option, text);
    }
}

static int take_options(parser *p, poptContext context, const struct poptOption *groups)
{
    int option;
    while ((option = poptGetNextOpt(context)) > 0) {
        if (option == PMU_HELP)
            return print_command_help(p->self, context);
        char *text = poptGetOptArg(context);
        if (text)
            p->texts[p->text_count++] = text;
        int status = take_option(p, option, text);
        if (status != PROCEED)
            return status;
    }
    if (option != -1)
        return refuse_bad_option(p->self, context, option, groups);
    p->request.options.command = poptGetArgs(context);
    p->request.options.command_count = count_words(p->request.options.command);
    return PROCEED;
}

int pmu_request_run(const command *self, int argc, const char **argv,
                    const struct poptOption *table,
                    int (*act)(const command *, const pmu_request *))
{
    const struct poptOption groups[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)table, 0, NULL, NULL}, POPT_TABLEEND};
    const char **words = calloc((size_t)argc + 3, sizeof *words);
    if (words) {
        words[0] = "sightline";
        words[1] = "pmu";
        memcpy(words + 2, argv, (size_t)argc * sizeof *words);
    }
    parser p = {.self = self,
                .events = calloc((size_t)argc, sizeof(char *)),
                .texts = calloc((size_t)argc, sizeof(char *))};
    p.request = (pmu_request){.options = {.size = sizeof(sl_pmu_options),
                                          .root = getenv("SIGHTLINE_ROOT"),
                                          .listener = {print_remark, wants_stop, &p.warnings},
                                          .events = p.events,
                                          .command_line = words,
                                          .command_line_count = count_words(words)},
                              .format = SL_FORMAT_TEXT,
                              .to.fd = STDOUT_FILENO};
    /* As with perf, the options end at the command's first word. */
    unsigned order = strstr(self->usage, "COMMAND") ? POPT_CONTEXT_POSIXMEHARDER : 0;
    poptContext context = new_context(argc, argv, groups, order);
    poptSetOtherOptionHelp(context, self->usage);
    int status =
        words && p.events && p.texts ? take_options(&p, context, groups) : report_no_memory();
    if (status == PROCEED)
        status = act(self, &p.request);
    poptFreeContext(context);
    for (size_t i = 0; i < p.text_count; i++)
        free(p.texts[i]);
    free(p.texts);
    free(p.events);
    free(words);
    return status == EXIT_DONE && p.is_strict && p.warnings ? EXIT_WARNED : status;
}
