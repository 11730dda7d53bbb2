#include "request.h"

typedef struct choices {
    char *by;
    char *format;
    int json;
} choices;

static bool write_coverage(sl_trace *trace, const void *options, sl_format format,
                           sl_destination to, sl_error *error)
{
    sl_coverage *coverage = sl_coverage_make(trace, options, error);
    bool done = coverage && sl_write_coverage(coverage, format, to, error);
    sl_coverage_free(coverage);
    return done;
}

static int cover(capture_request *request, const command *self, const choices *chosen)
{
    static const choice formats[] = {
        {"text", SL_FORMAT_TEXT}, {"json", SL_FORMAT_JSON}, {"lcov", SL_FORMAT_LCOV}, {0}};
    static const choice tables[] = {{"file", SL_COVERAGE_BY_FILE},
                                    {"function", SL_COVERAGE_BY_FUNCTION},
                                    {"line", SL_COVERAGE_BY_LINE},
                                    {0}};
    sl_format format;
    int by = SL_COVERAGE_BY_FILE;
    if (take_format(self, chosen->format, chosen->json, formats, &format) != PROCEED ||
        take_choice(self, "--by", chosen->by, tables, &by) != PROCEED)
        return EXIT_USAGE;
    sl_coverage_options options = {.size = sizeof options, .by = (sl_coverage_table)by};
    return request_ask(request, self, write_coverage, &options, format);
}

static int run(const command *self, int argc, const char **argv)
{
    choices chosen = {0};
    /* clang-format off */
    struct poptOption own[] = {
        {"by", 0, POPT_ARG_STRING, &chosen.by, 0, "the text table's rows: file (the default), function or line", "WHAT"},
        {"format", 0, POPT_ARG_STRING, &chosen.format, 0, "text (the default), json or lcov", "FORMAT"},
        {"json", 0, POPT_ARG_NONE, &chosen.json, 0, "short for --format json", NULL},
        POPT_TABLEEND};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    if (status == PROCEED)
        status = cover(&request, self, &chosen);
    request_free(&request);
    return status;
}

const command coverage_command = {
    .name = "coverage",
    .summary = "Show which lines, functions and branch directions ran",
    .usage = "sightline coverage CAPTURE... [OPTION...]",
    .examples =
        "  sightline coverage my-snapshot --elf firmware.elf --by function\n"
        "  sightline coverage run1 run2 --elf firmware.elf --format lcov -o firmware.info\n",
    .omits = OMITS_TRANSFERS,
    .run = run,
};
