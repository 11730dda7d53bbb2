#include "question.h"

enum { DEFAULT_ROWS = 10 };
enum { FUNCTION, HANDLER, TASK, START, END, UNIT, TEXT_COUNT };

static bool answer(sl_trace *trace, const void *options, sl_format format, sl_destination to,
                   sl_error *error)
{
    sl_latency *latency = sl_latency_make(trace, options, error);
    bool done = latency && sl_write_latency(latency, format, to, error);
    sl_latency_free(latency);
    return done;
}

static int take_unit(const command *self, const char *text, sl_unit *unit)
{
    static const choice units[] = {{"time", SL_UNIT_NS},
                                   {"ns", SL_UNIT_NS},
                                   {"cycles", SL_UNIT_CYCLES},
                                   {"instructions", SL_UNIT_INSTRUCTIONS},
                                   {"insns", SL_UNIT_INSTRUCTIONS},
                                   {0}};
    int value = SL_UNIT_NONE;
    int status = take_choice(self, "--unit", text, units, &value);
    *unit = (sl_unit)value;
    return status;
}

static int run(const command *self, int argc, const char **argv)
{
    question_choices chosen = {0};
    char *texts[TEXT_COUNT] = {0};
    int requests = 0;
    /* clang-format off */
    struct poptOption own[] = {
        {"function", 0, POPT_ARG_STRING, &texts[FUNCTION], GIVEN_ONCE, "from its entry to its return", "NAME|all"},
        {"handler", 0, POPT_ARG_STRING, &texts[HANDLER], GIVEN_ONCE, "an exception, or the function that serves one", "NAME|all"},
        {"task", 0, POPT_ARG_STRING, &texts[TASK], GIVEN_ONCE, "its waits to run", "NAME|ID|all"},
        {"requests", 0, POPT_ARG_NONE, &requests, 0, "PCIe and NoC requests, up to their responses", NULL},
        {"start", 0, POPT_ARG_STRING, &texts[START], GIVEN_ONCE, "from this marker, function, exception or access", "POINT"},
        {"end", 0, POPT_ARG_STRING, &texts[END], GIVEN_ONCE, "to this one", "POINT"},
        {"unit", 0, POPT_ARG_STRING, &texts[UNIT], 0, "time, cycles or instructions; by default the most telling", "UNIT"},
        QUESTION_OPTIONS(chosen, "rows", "rows of each kind, or 0 for all; by default 10")};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    sl_latency_options options = {.size = sizeof options,
                                  .function = texts[FUNCTION],
                                  .handler = texts[HANDLER],
                                  .task = texts[TASK],
                                  .requests = requests,
                                  .start = texts[START],
                                  .end = texts[END],
                                  .rows = DEFAULT_ROWS,
                                  .maps = WORDS(chosen.map),
                                  .map_count = count_words(WORDS(chosen.map))};
    if (status == PROCEED)
        status = take_unit(self, texts[UNIT], &options.unit);
    if (status == PROCEED)
        status = take_rows(self, chosen.rows, &options.rows);
    if (status == PROCEED)
        status = request_ask(&request, self, answer, &options, question_format(&chosen));
    request_free(&request);
    question_free(&chosen);
    return status;
}

const command latency_command = {
    .name = "latency",
    .summary = "Measure functions, handlers, waits, requests, or any pair of events",
    .usage = "sightline latency CAPTURE... [OPTION...]",
    .examples = "  sightline latency my-capture\n"
                "  sightline latency my-capture --handler IRQ\n"
                "  sightline latency my-capture --start DMA_Start --end write:rx_buffer\n",
    .run = run,
};
