#include "request.h"

enum { DEFAULT_ROWS = 30 };

typedef struct choices {
    char *by;
    char *format;
    char *rows;
    char *event;
    char *weight;
    int tree;
    int folded;
    int json;
} choices;

static bool write_profile(sl_trace *trace, const void *options, sl_format format, sl_destination to,
                          sl_error *error)
{
    sl_profile *profile = sl_profile_make(trace, options, error);
    bool done = profile && sl_write_profile(profile, format, to, error);
    sl_profile_free(profile);
    return done;
}

static int profile(capture_request *request, const command *self, const choices *chosen)
{
    static const choice formats[] = {
        {"text", SL_FORMAT_TEXT}, {"json", SL_FORMAT_JSON}, {"folded", SL_FORMAT_FOLDED}, {0}};
    static const choice groupings[] = {{"function", SL_BY_FUNCTION}, {"line", SL_BY_LINE},
                                       {"task", SL_BY_TASK},         {"core", SL_BY_CORE},
                                       {"tree", SL_BY_CALL_TREE},    {0}};
    static const choice weights[] = {{"instructions", SL_WEIGH_INSTRUCTIONS},
                                     {"cycles", SL_WEIGH_CYCLES},
                                     {"time", SL_WEIGH_TIME},
                                     {0}};
    const char *format_name = chosen->format || !chosen->folded ? chosen->format : "folded";
    sl_format format;
    int by = chosen->tree ? SL_BY_CALL_TREE : SL_BY_FUNCTION;
    int weight = SL_WEIGH_INSTRUCTIONS;
    size_t rows = DEFAULT_ROWS;
    if (take_format(self, format_name, chosen->json, formats, &format) != PROCEED ||
        take_choice(self, "--by", chosen->by, groupings, &by) != PROCEED ||
        take_choice(self, "--weight", chosen->weight, weights, &weight) != PROCEED ||
        take_rows(self, chosen->rows, &rows) != PROCEED)
        return EXIT_USAGE;
    if (chosen->tree && by != SL_BY_CALL_TREE)
        return usage_error(self, "--tree contradicts --by %s", chosen->by);
    if (chosen->folded && format != SL_FORMAT_FOLDED)
        return usage_error(self, "--folded contradicts --format %s", chosen->format);
    if (format == SL_FORMAT_FOLDED && by != SL_BY_FUNCTION && by != SL_BY_CALL_TREE)
        return usage_error(self, "folded stacks are by function; leave out --by");
    sl_profile_options options = {.size = sizeof options,
                                  .by = (sl_grouping)by,
                                  .rows = rows,
                                  .event = chosen->event,
                                  .weight = (sl_weight)weight};
    return request_ask(request, self, write_profile, &options, format);
}

static int run(const command *self, int argc, const char **argv)
{
    choices chosen = {0};
    /* clang-format off */
    struct poptOption own[] = {
        {"by", 0, POPT_ARG_STRING, &chosen.by, 0, "function (the default), line, task, core or tree", "WHAT"},
        {"tree", 0, POPT_ARG_NONE, &chosen.tree, 0, "short for --by tree: the tree of calls", NULL},
        {"weight", 0, POPT_ARG_STRING, &chosen.weight, 0, "order, shares and stacks by instructions (the default), cycles or time", "WHAT"},
        {"rows", 'n', POPT_ARG_STRING, &chosen.rows, 0, "rows of the text table, or 0 for all; by default 30", "N"},
        {"event", 0, POPT_ARG_STRING, &chosen.event, GIVEN_ONCE, "profile the samples of this event", "NAME"},
        {"format", 0, POPT_ARG_STRING, &chosen.format, 0, "text (the default), json or folded", "FORMAT"},
        {"json", 0, POPT_ARG_NONE, &chosen.json, 0, "short for --format json", NULL},
        {"folded", 0, POPT_ARG_NONE, &chosen.folded, 0, "short for --format folded: stacks for a flame graph", NULL},
        POPT_TABLEEND};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    if (status == PROCEED)
        status = profile(&request, self, &chosen);
    request_free(&request);
    return status;
}

const command profile_command = {
    .name = "profile",
    .summary = "Show where the instructions, cycles and time went",
    .usage = "sightline profile CAPTURE... [OPTION...]",
    .examples =
        "  sightline profile my-snapshot --elf firmware.elf\n"
        "  sightline profile my-snapshot --elf firmware.elf --by line --source Core1\n"
        "  sightline profile my-snapshot --weight time --folded | flamegraph.pl > flames.svg\n",
    .omits = OMITS_TRANSFERS,
    .run = run,
};
