#include "bus_choices.h"

#include <unistd.h>

enum { TITLE, START, END, TEXT_COUNT };

static bool answer(sl_trace *trace, const void *options, sl_format format, sl_destination to,
                   sl_error *error)
{
    (void)format;
    return sl_write_report(trace, options, to, error);
}

static int write_report(capture_request *request, const command *self, char *const *texts,
                        const bus_choices *rules, char **map)
{
    if (!request->output && isatty(STDOUT_FILENO))
        return usage_error(self, "give the file to write with -o FILE");
    sl_bus_options bus;
    if (take_bus_choices(self, rules, map, &bus) != PROCEED)
        return EXIT_USAGE;
    sl_latency_options latency = {.size = sizeof latency,
                                  .start = texts[START],
                                  .end = texts[END],
                                  .maps = bus.maps,
                                  .map_count = bus.map_count};
    sl_report_options options = {
        .size = sizeof options, .title = texts[TITLE], .bus = &bus, .latency = &latency};
    return request_ask(request, self, answer, &options, SL_FORMAT_TEXT);
}

static int run(const command *self, int argc, const char **argv)
{
    char *texts[TEXT_COUNT] = {0};
    bus_choices rules = {0};
    char **map = NULL;
    /* clang-format off */
    struct poptOption own[] = {
        {"title", 0, POPT_ARG_STRING, &texts[TITLE], 0, "of the page; by default the capture's name", "TEXT"},
        BUS_OPTIONS(rules),
        {"map", 0, POPT_ARG_ARGV, &map, 0, "where virtual addresses are on the bus; may be repeated", "VIRTUAL=PHYSICAL+SIZE"},
        {"start", 0, POPT_ARG_STRING, &texts[START], GIVEN_ONCE, "measure from this point, as latency does", "POINT"},
        {"end", 0, POPT_ARG_STRING, &texts[END], GIVEN_ONCE, "up to this one", "POINT"},
        POPT_TABLEEND};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    if (status == PROCEED)
        status = write_report(&request, self, texts, &rules, map);
    request_free(&request);
    bus_choices_free(&rules);
    free_words(map);
    return status;
}

const command report_command = {
    .name = "report",
    .summary = "Write every answer as one HTML page",
    .usage = "sightline report CAPTURE... -o FILE [OPTION...]",
    .examples = "  sightline report my-capture -o report.html\n"
                "  sightline report my-capture --forbid 'write:config@!Core0' -o report.html\n",
    .run = run,
};
